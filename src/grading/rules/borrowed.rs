//! The side of a [`Ban`] that covers others' work: functions, system calls and labels of `support`.

use super::deeds::{self, Deed, Deeds};
use super::forbid::Ban;
use super::functions::{does_work, is_string_function, plain_name, stands_for};
use crate::asm::{Loc, Role};
use crate::diagnose::{Finding, Kind};
use crate::grading::binding::lines::student_line;
use crate::grading::binding::program::Program;
use crate::grading::case::run::{Case, Run};
use crate::isa::runtime::library::linked_name;
use crate::lab::Spanned;
use crate::machine::Favour;

/// What `allow` names to let a budgeted test read the files that it wrote.
pub(crate) const OWN_FILES: &str = "files";

const WRITE_IT: &str = "write the loop that does its work yourself";

impl Ban<'_> {
    fn allows(&self, function: &str) -> bool {
        self.allowed()
            .any(|rule| plain_name(rule) == plain_name(function))
    }

    /// Why the source may not even name this function.
    pub(super) fn against_naming(&self, program: &Program, function: &str) -> Option<Finding> {
        let (isa, whose, name) = (program.process.isa, self.whose, linked_name(function));
        let is_named = |rule: &Spanned<String>| plain_name(rule) == plain_name(name);
        let is_replaced = |rule: &Spanned<String>| {
            let mut instructions = stands_for(name).iter();
            instructions.any(|mnemonic| isa.forbids(&rule.to_lowercase(), mnemonic))
        };
        let is_set_work = (self.is_call || self.has_budget) && is_string_function(name);
        let message = if self.allows(name) {
            return None;
        } else if is_set_work || self.forbid.iter().any(is_named) {
            format!("{whose} forbids the C library's `{name}`")
        } else if self.allowed().any(is_replaced) {
            return None;
        } else {
            let rule = self.forbid.iter().find(|rule| is_replaced(rule))?;
            format!("{whose} forbids `{rule}`, and the library's `{name}` does the same work")
        };
        Some(Finding::new(Kind::Rule, message).help(WRITE_IT))
    }

    fn against(&self, program: &Program, deed: &Deed) -> Option<Finding> {
        let unpaid = |what: String, help| {
            let message = format!("{what}, which this test's budget would not count");
            self.has_budget
                .then(|| Finding::new(Kind::Rule, message).help(help))
        };
        match *deed {
            Deed::Used(ref label) => self.labels(program).any(|known| known == label).then(|| {
                let message = format!("{} forbids the use of `{label}`", self.whose);
                Finding::new(Kind::Rule, message).help("do its work in your own code")
            }),
            Deed::Called(name) | Deed::Favoured(Favour::Text | Favour::Count, Some(name))
                if self.allows(name) =>
            {
                None
            }
            Deed::Called(name) => self.against_naming(program, name).or_else(|| {
                let finding = unpaid(format!("`{name}` does work for the program"), WRITE_IT);
                finding.filter(|_| does_work(name, self.is_call))
            }),
            Deed::Favoured(Favour::Rewrite, _) => self.bans_code.then(|| {
                let message = format!(
                    "{} restricts instructions, and the program runs one that it has stored itself",
                    self.whose
                );
                Finding::new(Kind::Rule, message).help("keep every store away from the code")
            }),
            Deed::Favoured(Favour::Recall, _) if self.allows(OWN_FILES) => None,
            Deed::Favoured(Favour::Recall, _) => unpaid(
                "the program goes back to a file that it wrote, and so has data moved for it"
                    .into(),
                "keep the data in memory, and move it with your own instructions",
            ),
            Deed::Favoured(Favour::Text, name) => unpaid(
                format!("`{}` copies or scans text in memory here", name?),
                "use it for numbers alone, and walk over text with your own loop",
            ),
            Deed::Favoured(Favour::Count, name) => unpaid(
                format!("the result rests on `{}` measuring what it prints", name?),
                "count the characters with your own loop",
            ),
        }
    }

    /// The labels of `support` that are forbidden.
    fn labels(&self, program: &Program) -> impl Iterator<Item = &str> {
        let image = &program.process.image;
        let names = self.forbid.iter().map(|rule| rule.as_str());
        names.filter(|&name| {
            image.symbol_in(Role::Support, name).is_some()
                && self.allowed().all(|rule| rule.as_str() != name)
        })
    }

    /// The offences among what a run had done for it.
    pub(crate) fn borrowed(&self, program: &Program, deeds: &Deeds) -> Vec<Finding> {
        let mut found: Vec<(Loc, Finding)> = deeds
            .iter()
            .filter_map(|(deed, &loc)| Some((loc, self.against(program, deed)?)))
            .collect();
        found.sort_by_key(|(loc, _)| *loc);
        found.dedup_by_key(|(loc, _)| *loc);
        let place =
            |(loc, finding): (Loc, Finding)| finding.at(student_line(&program.sources, loc));
        found.into_iter().map(place).collect()
    }
}

/// What a run had done for it. It is watched only if one of `bans` may cover some of that.
pub(crate) fn deeds_of(
    bans: [&Ban<'_>; 2],
    program: &mut Program,
    case: &Case<'_>,
    run: &Run,
) -> Deeds {
    if run.fault.is_some() {
        return Deeds::new();
    }
    let has_budget = bans.iter().any(|ban| ban.has_budget);
    let counts = has_budget && deeds::rests_on_counts(program, case, run);
    let labels = bans.iter().flat_map(|ban| ban.labels(program));
    let labels: Vec<String> = labels.map(String::from).collect();
    let is_covered = |name| {
        bans.iter()
            .any(|ban| ban.against(program, &Deed::Called(name)).is_some())
    };
    let is_favoured = run.errands.done(Favour::Recall) + run.errands.done(Favour::Text) > 0;
    let is_suspect = counts
        || has_budget && is_favoured
        || run.errands.done(Favour::Rewrite) > 0
        || !labels.is_empty()
        || run.errands.functions.iter().copied().any(is_covered);
    if !is_suspect {
        return Deeds::new();
    }
    let mut deeds = deeds::witness(program, case, run, &labels);
    deeds.retain(|deed, _| counts || !matches!(deed, Deed::Favoured(Favour::Count, _)));
    deeds
}
