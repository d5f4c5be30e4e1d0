//! Turns a run's verdict into findings with lines, within a bound on what explaining may cost.

use super::budget;
use super::compare::{Blame, Wrong};
use super::program::Program;
use super::run::{Case, Run};
use crate::diagnose::{self, Extent, Finding, Inquiry, Inspection, Kind};
use crate::lab::Measure;
use crate::machine::Stop;

/// How many more instructions of one submission may be watched closely.
pub struct Allowance {
    passing: u64,
    /// `None` until the first failure, which is always watched whole.
    failing: Option<u64>,
}

impl Allowance {
    const FOR_NOTES: u64 = 50_000;
    const FOR_LATER_FAILURES: u64 = 100_000;

    pub fn new() -> Self {
        Self {
            passing: Self::FOR_NOTES,
            failing: None,
        }
    }

    /// For a run that passed.
    pub fn for_notes(&mut self, run: &Run) -> Option<Extent> {
        let left = self.passing;
        self.passing = left.saturating_sub(run.cost.instructions.max(1));
        (left > 0).then_some(Extent::First(left))
    }

    pub fn for_failure(&mut self, run: &Run) -> Option<Extent> {
        let left = match self.failing {
            _ if matches!(run.stop, Stop::Limit(_)) => None,
            None => Some(Self::FOR_LATER_FAILURES),
            Some(left) => left.checked_sub(run.cost.instructions),
        };
        self.failing = left.or(self.failing);

        left.map(|_| Extent::Whole)
            .or(run.fault.map(|_| Extent::Ends))
    }
}

#[derive(Default)]
pub struct Explanation {
    pub problems: Vec<Finding>,
    pub notes: Vec<Finding>,
}

impl Program {
    /// With no `extent`, nothing is watched, and only the lines to blame are looked for.
    pub(super) fn explain(
        &mut self,
        case: &Case<'_>,
        run: &Run,
        extent: Option<Extent>,
    ) -> Explanation {
        let stack_unit = if self.process.abi().unit > 1 {
            "cells"
        } else {
            "bytes"
        };
        self.inquire(case, run, |inquiry| {
            let Inspection {
                cause,
                ending,
                mut notes,
                ..
            } = extent
                .map(|extent| inquiry.inspect(extent))
                .unwrap_or_default();
            let mut problems = Vec::from_iter(cause.filter(|_| !run.is_right()));
            problems.extend(
                run.fault
                    .map(|kind| ending.unwrap_or_else(|| Finding::new(kind, kind.meaning()))),
            );
            for Wrong { finding, blame } in &run.found.wrongs {
                let moment = match blame {
                    Blame::Writer(target) => inquiry.last_write(target),
                    Blame::LastLine => inquiry.last_line(),
                    Blame::Nothing => None,
                };
                problems.push(match moment {
                    Some(moment) => inquiry
                        .scene
                        .blame(labelled(finding.clone(), blame), moment),
                    None => unwritten(finding.clone(), blame),
                });
            }
            if let (Some(exit), Some(call)) = (&run.broken_exit, run.trial.calls.get(run.step)) {
                problems.extend(inquiry.broken_promises(&run.trial.entry, exit, call.target));
            }
            for (measure, spent) in run.overspent() {
                problems.push(costliest(
                    inquiry,
                    *measure,
                    budget::finding(*measure, spent, stack_unit),
                ));
            }
            let line = |finding: &Finding| finding.at.as_ref().map(|at| (at.file.clone(), at.line));
            notes.retain(|note| {
                !problems
                    .iter()
                    .any(|problem| problem.kind == note.kind && line(problem) == line(note))
            });
            Explanation { problems, notes }
        })
    }
}

fn labelled(finding: Finding, blame: &Blame) -> Finding {
    finding.label(match blame {
        Blame::Writer(diagnose::Target::Output { .. }) => "the text goes wrong here",
        Blame::Writer(_) => "last written here",
        _ => "the run ended here",
    })
}

fn unwritten(finding: Finding, blame: &Blame) -> Finding {
    let help = match (blame, finding.kind) {
        (Blame::Writer(diagnose::Target::Register(_)), Kind::WrongStack) => {
            "no instruction moved the stack pointer"
        }
        (Blame::Writer(diagnose::Target::Register(_)), Kind::WrongReturn) => {
            "no instruction wrote the register that carries the result"
        }
        (Blame::Writer(diagnose::Target::Register(_) | diagnose::Target::Memory(_)), _) => {
            "no instruction wrote there, so it still holds what it held at the start"
        }
        _ => return finding,
    };
    if finding.help.is_some() {
        finding
    } else {
        finding.help(help)
    }
}

fn costliest(inquiry: &mut Inquiry<'_>, measure: Measure, finding: Finding) -> Finding {
    let measure = match measure {
        Measure::Cycles => diagnose::Measure::Cycles,
        Measure::Instructions => diagnose::Measure::Instructions,
        Measure::Stack => diagnose::Measure::Stack,
        Measure::L1Misses => diagnose::Measure::L1Misses,
    };
    inquiry.costliest(measure, finding)
}
