//! `forbid` and `allow`: instructions and library functions that a submission may not use.

use super::reach::Reached;
use crate::asm::{Line, LineKind, Loc, NameUse, Role, SegmentKind};
use crate::diagnose::{Finding, Kind, excerpt};
use crate::grading::binding::lines::student_line;
use crate::grading::binding::program::Program;
use crate::lab::{Rules, Spanned, Test};

const MOST_OFFENCES: usize = 20;

/// What is forbidden, either by the whole lab or by one test.
pub(crate) struct Ban<'r> {
    pub(super) forbid: &'r [Spanned<String>],
    allow: [&'r [Spanned<String>]; 2],
    pub(super) reserved: &'r [Spanned<String>],
    pub(super) bans_pseudos: bool,
    /// Whether any of those three rules out an instruction.
    pub(super) bans_code: bool,
    /// Whether a test calls a function, and whether it has a budget. Either rules out free work.
    pub(super) is_call: bool,
    pub(super) has_budget: bool,
    /// `this lab` or `this test`.
    pub(super) whose: &'static str,
}

impl<'r> Ban<'r> {
    pub(crate) fn of_lab(rules: &'r Rules) -> Self {
        Self {
            forbid: &rules.forbid,
            allow: [&rules.allow, &[]],
            reserved: &rules.reserved,
            bans_pseudos: rules.bans_pseudos(),
            bans_code: rules.bans_code(),
            is_call: false,
            has_budget: false,
            whose: "this lab",
        }
    }

    pub(crate) fn of_test(lab: &'r Rules, test: &'r Test, has_budget: bool) -> Self {
        Self {
            allow: [&lab.allow, &test.rules.allow],
            is_call: test.calls(),
            has_budget,
            whose: "this test",
            ..Self::of_lab(&test.rules)
        }
    }

    pub(super) fn allowed(&self) -> impl Iterator<Item = &'r Spanned<String>> + use<'r> {
        self.allow.into_iter().flatten()
    }

    /// The offences in the source, wherever they stand.
    pub(crate) fn written(&self, program: &Program) -> Vec<Finding> {
        let lines = program
            .process
            .image
            .lines()
            .iter()
            .filter(|line| line.kind == LineKind::Instruction);
        let lines = lines.take(if self.bans_code { usize::MAX } else { 0 });
        self.offences(program, lines.copied(), |_| true)
    }

    /// Whether only a run can show an offence, since data among the code may be instructions.
    pub(crate) fn may_be_hidden(&self, program: &Program) -> bool {
        let image = &program.process.image;
        let is_in_code = |line: &Line| {
            program.process.machine.runs_data()
                || image
                    .segment_at(line.address)
                    .is_some_and(|segment| segment.kind == SegmentKind::Code)
        };
        let is_own_data =
            |line: &&Line| line.role == Role::Submission && line.kind == LineKind::Data;
        self.bans_code && image.lines().iter().filter(is_own_data).any(is_in_code)
    }

    /// The offences among the instructions that were reached, however those were written.
    pub(crate) fn reached(&self, program: &Program, reached: &Reached) -> Vec<Finding> {
        let image = &program.process.image;
        let lines = reached.addresses().filter_map(|address| {
            let decoded = program.process.machine.instruction_at(address);
            let bytes = decoded.map_or(address..address, |instruction| instruction.bytes());
            Some(Line {
                address: bytes.start,
                size: bytes.end.wrapping_sub(bytes.start) as u32,
                ..*image.line_at(address)?
            })
        });
        let by_line = reached.by_line(image);
        // A name that is kept in data could be called from anywhere.
        let is_run = |loc| by_line.get(&loc).copied().unwrap_or(true);
        self.offences(program, lines, is_run)
    }

    fn offences(
        &self,
        program: &Program,
        lines: impl Iterator<Item = Line>,
        counts: impl Fn(Loc) -> bool,
    ) -> Vec<Finding> {
        let own =
            lines.filter(|line| line.role == Role::Submission && line.kind != LineKind::Padding);
        let instructions = own.filter_map(|line| self.in_line(program, &line));
        let uses = program
            .process
            .image
            .library_uses
            .iter()
            .filter(|used| used.role == Role::Submission);
        let functions =
            uses.filter_map(|used| self.in_use(program, used).filter(|_| counts(used.loc)));
        let mut found: Vec<_> = instructions.chain(functions).take(MOST_OFFENCES).collect();
        found.dedup_by(|later, earlier| later.at == earlier.at);
        found
    }

    fn in_line(&self, program: &Program, line: &Line) -> Option<Finding> {
        let (sources, whole) = (
            &program.sources,
            program.process.image.line_at(line.address)?,
        );
        let finding = self
            .against_mnemonic(program, line)
            .or_else(|| self.against_pseudo(program, whole))
            .or_else(|| self.against_registers(program, line, whole))?;
        Some(finding.at(student_line(sources, line.loc)).related(
            line.in_macro.map(|loc| excerpt(sources, loc)),
            "in this line of the macro",
        ))
    }

    fn against_mnemonic(&self, program: &Program, line: &Line) -> Option<Finding> {
        let process = &program.process;
        let covers = |rule: &Spanned<String>, mnemonic: &str| {
            process.isa.forbids(&rule.to_lowercase(), mnemonic)
        };
        let is_allowed = |mnemonic: &str| self.allowed().any(|rule| covers(rule, mnemonic));
        let rule_against = |mnemonic: &str| {
            self.forbid
                .iter()
                .find(|rule| covers(rule, mnemonic) && !is_allowed(mnemonic))
        };
        let (written, whose) = (line.mnemonic.as_str(), self.whose);
        let is_data = line.kind != LineKind::Instruction;
        let message = match rule_against(written).filter(|_| !is_data) {
            _ if self.forbid.is_empty() || !is_data && is_allowed(written) => return None,
            Some(rule) if rule.eq_ignore_ascii_case(written) => format!("{whose} forbids `{rule}`"),
            Some(rule) => format!("{whose} forbids `{rule}`, and `{written}` is a form of it"),
            None => {
                let decoded = process.isa.decoded_mnemonics(&process.image, line);
                let (rule, found) = decoded
                    .iter()
                    .find_map(|found| Some((rule_against(found)?, found)))?;
                match is_data {
                    true => format!(
                        "{whose} forbids `{rule}`, and this data runs as the instruction `{found}`"
                    ),
                    false => format!(
                        "{whose} forbids `{rule}`, and `{written}` is carried out with `{found}`"
                    ),
                }
            }
        };
        if is_the_labs(program, line) {
            return None;
        }
        Some(Finding::new(Kind::Rule, message).help("do the same work with other instructions"))
    }

    fn in_use(&self, program: &Program, used: &NameUse) -> Option<Finding> {
        if program.sources.lab_wrote(used.in_macro, &used.name) {
            return None;
        }
        let finding = self.against_naming(program, &used.name)?;
        Some(finding.at(student_line(&program.sources, used.loc)))
    }
}

/// Whether a macro of the lab holds this instruction. Another that hides in its bytes is not the lab's.
fn is_the_labs(program: &Program, part: &Line) -> bool {
    let Program { process, sources } = program;
    let decoded = |line| process.isa.decoded_mnemonics(&process.image, line);
    part.kind == LineKind::Instruction
        && sources.lab_wrote(part.in_macro, part.mnemonic.as_str())
        && process.image.line_at(part.address).is_some_and(|whole| {
            let meant = decoded(whole);
            decoded(part).iter().all(|found| meant.contains(found))
        })
}
