//! `from_solution`: the solution's functions, linked in place of a submission's own.

use std::collections::BTreeSet;

use crate::asm::{Image, LineKind, Options, Role, SegmentKind, SourceFile, Sources};
use crate::isa::Process;
use crate::lab::{self, Form, Lab, Mistake, Part, Spanned, Test};

/// The labels at which whole programs start.
const STARTS: [&str; 3] = ["main", "_start", "__start"];

/// A solution that is ready to be linked with any submission.
pub(crate) struct Lender {
    files: Vec<SourceFile>,
    /// Each set of functions that some test borrows.
    loans: BTreeSet<Vec<String>>,
    /// The data that the lab itself names, of which the submission's is the only copy.
    shared: Vec<String>,
    /// The functions that tests call.
    tested: Vec<String>,
}

impl Lender {
    /// `solution` is the image of `files`. `starter` is that of the starter with `support`.
    pub(crate) fn new(
        lab: &Lab,
        files: &[lab::SourceFile],
        solution: &Image,
        starter: Option<&Image>,
    ) -> Result<Self, Mistake> {
        let tests = || lab.spec.tests.iter();
        let is_code = |address| {
            solution
                .line_at(address)
                .is_some_and(|line| line.kind != LineKind::Data)
                && solution
                    .segment_at(address)
                    .is_some_and(|it| it.kind == SegmentKind::Code)
        };
        for name in tests().flat_map(|test| &test.from_solution) {
            let symbol = solution
                .symbol(name)
                .filter(|symbol| symbol.role == Role::Submission);
            if !symbol.is_some_and(|symbol| is_code(symbol.address)) {
                return Err(Mistake::at(
                    &name.span,
                    format!("the solution has no function `{name}` of its own"),
                ));
            }
        }
        let mut named: BTreeSet<&str> = tests().flat_map(|test| labels_of(test)).collect();
        named.extend(
            starter
                .iter()
                .flat_map(|image| image.labels())
                .map(|label| &*label.name),
        );
        named.extend(
            starter
                .iter()
                .flat_map(|image| &image.undefined)
                .map(|used| &*used.name),
        );
        let data = solution
            .labels()
            .iter()
            .filter(|label| !is_code(label.address));
        let shared = data.filter(|label| named.contains(&*label.name));
        let calls = tests()
            .flat_map(|test| &test.steps)
            .filter_map(|step| step.call.as_deref());
        let unit = |file: &lab::SourceFile| SourceFile::new(&file.name, Role::Support, &file.bytes);
        Ok(Self {
            files: files.iter().map(unit).collect(),
            loans: tests()
                .map(|test| test.lent())
                .filter(|lent| !lent.is_empty())
                .collect(),
            shared: shared.map(|label| label.name.clone()).collect(),
            tested: calls.cloned().chain(STARTS.map(String::from)).collect(),
        })
    }

    pub(crate) fn loans(&self) -> usize {
        self.loans.len()
    }

    /// Gives a process an understudy for each loan. One that cannot be linked is left out, so its
    /// tests run on the submission's own functions.
    pub(crate) fn lend(&self, sources: &Sources, process: &mut Process) {
        let options = Options {
            allow_undefined: true,
            ..Options::default()
        };
        let (isa, hierarchy, limits) = (
            process.isa,
            *process.state().hierarchy(),
            *process.state().limits(),
        );
        for lent in &self.loans {
            let mut sources = sources.grafted(&self.files, lent.clone(), self.shared.clone());
            if let Ok(mut whole) = isa.assemble(&mut sources, options).into_result() {
                whole.entry.clone_from(&process.image.entry);
                let whole = (whole, sources.graft());
                process.add_understudy(Process::grafted(
                    isa,
                    whole,
                    &self.tested,
                    hierarchy,
                    limits,
                ));
            }
        }
    }
}

/// The labels that a test gives, expects or points to.
fn labels_of(test: &Spanned<Test>) -> Vec<&str> {
    let expected = || test.steps.iter().map(|step| &step.expect);
    let tables = expected()
        .map(|expect| &expect.ram)
        .chain([&test.given.ram]);
    let mut names: Vec<&str> = tables
        .flat_map(|ram| ram.iter())
        .map(|(key, _)| key.as_str())
        .collect();
    for part in test.steps.iter().flat_map(|step| &step.same_as_solution) {
        if let Part::Ram(name) = &part.item {
            names.push(name);
        }
    }
    for value in test
        .inputs()
        .chain(expected().flat_map(|expect| expect.values()))
    {
        value.walk(&mut |value| {
            if let Form::Label(name) = &value.form {
                names.push(name);
            }
        });
    }
    names
}
