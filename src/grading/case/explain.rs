//! Turns a run's verdict into findings with lines, within a bound on what explaining may cost.

use super::painter;
use super::run::{Case, Run};
use crate::diagnose::{
    Extent, Finding, Inquiry, Inspection, Kind, Misprint, MixUp, Moment, Target, ran_out,
};
use crate::grading::binding::program::Program;
use crate::grading::compare::budget;
use crate::grading::compare::{Blame, Clue, Wrong};
use crate::grading::result::Difference;
use crate::machine::Stop;

/// How many more instructions of one submission may be watched, for each purpose.
pub(crate) struct Allowance {
    notes: u64,
    failures: Purse,
    runaways: Purse,
    profiles: Purse,
}

/// The first run is free, however long it is.
struct Purse {
    is_opened: bool,
    left: u64,
}

/// How closely to look at one run.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// With none, only the lines to blame are looked for.
    pub extent: Option<Extent>,
    /// Whether to find the costliest lines of a run that is over a budget.
    pub profiles: bool,
}

#[derive(Default)]
pub(crate) struct Explanation {
    pub problems: Vec<Finding>,
    pub notes: Vec<Finding>,
}

impl Purse {
    fn pays(&mut self, instructions: u64) -> bool {
        let price = if std::mem::replace(&mut self.is_opened, true) {
            instructions
        } else {
            0
        };
        self.left
            .checked_sub(price)
            .inspect(|&left| self.left = left)
            .is_some()
    }
}

impl Allowance {
    pub(crate) fn new() -> Self {
        let purse = |left| Purse {
            is_opened: false,
            left,
        };
        Self {
            notes: 50_000,
            failures: purse(100_000),
            runaways: purse(1_000_000),
            profiles: purse(5_000_000),
        }
    }

    /// A hidden test shows no notes, so none are looked for where it passes.
    pub(crate) fn spend(&mut self, run: &Run, is_strict: bool, is_hidden: bool) -> Effort {
        let length = run.cost.instructions;
        let ran_out = matches!(run.fault, Some(Kind::Limit | Kind::StackOverflow));
        let extent = match run.is_right() {
            true if is_strict => Some(Extent::Whole),
            true if is_hidden || self.notes == 0 => None,
            true => {
                let left = self.notes;
                self.notes = left.saturating_sub(length);
                Some(Extent::First(left))
            }
            false if !ran_out && self.failures.pays(length) => Some(Extent::Whole),
            // Telling of these takes as long as running them, and they mostly end alike.
            false if ran_out || run.fault == Some(Kind::EndlessLoop) => {
                self.runaways.pays(length).then_some(Extent::Ends)
            }
            false => run.fault.map(|_| Extent::Ends),
        };
        Effort {
            extent,
            profiles: run.overspent().next().is_some() && self.profiles.pays(length),
        }
    }
}

impl Program {
    pub(crate) fn explain(&mut self, case: &Case<'_>, run: &Run, effort: Effort) -> Explanation {
        let stack_unit = &format!("{}s", self.process.abi().addressing.noun());
        let limits = *self.process.state().limits();
        self.inquire(case, run, |inquiry| {
            let inspection = effort.extent.map(|extent| inquiry.inspect(extent));
            let Inspection {
                cause,
                ending,
                mut notes,
                unset_result,
            } = inspection.unwrap_or_default();
            let mut problems = Vec::from_iter(cause.filter(|_| !run.is_right()));
            let briefly = |kind: Kind| {
                let message = match run.stop {
                    Stop::Limit(resource) => ran_out(resource, &limits),
                    _ => kind.meaning().to_owned(),
                };
                Finding::new(kind, message).at(inquiry.scene.excerpt(run.pc))
            };
            problems.extend(
                run.fault
                    .map(|kind| ending.unwrap_or_else(|| briefly(kind))),
            );
            let traces = effort.extent == Some(Extent::Whole) && !case.test.hidden;
            let wrongs: Vec<_> = run
                .found
                .wrongs
                .iter()
                .map(|wrong| with_line(inquiry, run, wrong, traces))
                .collect();
            let origin = unset_result.and_then(|moment| from_unset(inquiry, run, moment));
            problems
                .extend(origin.filter(|origin| wrongs.iter().all(|wrong| wrong.at != origin.at)));
            problems.extend(wrongs);
            if let (Some(exit), Some(call)) = (&run.broken_exit, run.setup.calls.get(run.step)) {
                problems.extend(inquiry.broken_promises(&run.setup.entry, exit, call.target));
            }
            if !run.is_right() && effort.extent.is_some() && !case.test.hidden {
                if let Some(mix_up) = inquiry.mix_up() {
                    lay_to(mix_up, run, &mut problems, &mut notes);
                }
                // Only a call that refused its arguments leaves a note of this kind.
                let refusal = notes.iter_mut().find(|note| note.kind == Kind::BadAddress);
                if let Some(note) = refusal.filter(|_| traces) {
                    *note = inquiry.add_arguments(note.clone());
                }
            }
            if let Some(stray) = run.stray.and_then(|stray| inquiry.scene.stray(stray)) {
                notes.insert(notes.partition_point(|it| it.step < stray.step), stray);
            }
            for spent in run.overspent() {
                let finding = budget::finding(spent, stack_unit);
                problems.push(if effort.profiles {
                    inquiry.costliest(spent.measure, spent.allowed, finding)
                } else {
                    finding
                });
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

/// Puts a mix-up of a jump and a call first, since what else was found comes from it.
fn lay_to(mix_up: MixUp, run: &Run, problems: &mut Vec<Finding>, notes: &mut Vec<Finding>) {
    let lost_there = |cause: &Finding| {
        let first = problems.first();
        first.is_some_and(|first| first.kind == Kind::LostReturnAddress && first.at == cause.at)
    };
    let cause = match mix_up {
        MixUp::CallForJump(cause) if lost_there(&cause) => Finding {
            help: cause.help,
            ..problems.remove(0)
        },
        // Such a call is harmless as long as every return finds its way.
        MixUp::CallForJump(_) if run.fault.is_none() && run.broken_exit.is_none() => return,
        MixUp::CallForJump(cause) | MixUp::JumpForCall(cause) => cause,
    };
    notes.retain(|note| note.step < cause.step);
    let results = problems.drain(..).map(Finding::following);
    *problems = std::iter::once(cause).chain(results).collect();
}

/// A wrong value that came from one that was never set went wrong where that was read.
fn from_unset(inquiry: &Inquiry<'_>, run: &Run, moment: Moment) -> Option<Finding> {
    let is_value = |kind| {
        matches!(
            kind,
            Kind::WrongReturn | Kind::WrongRegister | Kind::WrongRam
        )
    };
    let wrong = run
        .found
        .wrongs
        .iter()
        .find(|wrong| is_value(wrong.finding.kind) && wrong.blame != Blame::LastLine)?;
    let finding = Finding::new(
        wrong.finding.kind,
        "the answer goes wrong here: it is computed from a value that was never set",
    );
    Some(inquiry.scene.blame(
        finding.help("give it a value before this line reads it"),
        moment,
    ))
}

fn with_line(inquiry: &mut Inquiry<'_>, run: &Run, wrong: &Wrong, traces: bool) -> Finding {
    let mut finding = wrong.finding.clone();
    let targets = match &wrong.blame {
        Blame::Writer(targets) => targets,
        Blame::Painter(targets) => return painter::with_line(inquiry, run, finding, targets),
        Blame::Nothing => return finding,
        Blame::LastLine => {
            let moment = inquiry.last_line();
            let finding = inquiry
                .scene
                .blame(finding.label("the run ended here"), moment);
            return match traces && matches!(run.stop, Stop::Exit(_)) {
                true => inquiry.add_arguments(finding),
                false => finding,
            };
        }
    };
    let misprint =
        misprint(run).filter(|_| finding.kind == Kind::WrongOutput && finding.help.is_none());
    finding.help = finding.help.or(misprint.map(Misprint::help));
    for (target, clue) in targets {
        let Some(moment) = inquiry.last_write(target) else {
            continue;
        };
        let label = match misprint {
            Some(Misprint::Short | Misprint::Blank) => "this is the last that was printed",
            _ => clue.label(),
        };
        let finding = inquiry.scene.blame(finding.label(label), moment);
        let mut finding = match misprint {
            Some(misprint) if traces => inquiry.add_printing(finding, target, moment, misprint),
            None if traces && *clue == Clue::Value => inquiry.add_history(finding, target, moment),
            _ => finding,
        };
        let general = || "work back from this line to where the value goes wrong".to_owned();
        finding.help.get_or_insert_with(general);
        return finding;
    }
    let unwritten = match (targets.first().map(|(target, _)| target), finding.kind) {
        _ if finding.help.is_some() => return finding,
        (Some(Target::Register(field)), Kind::WrongReturn) => {
            let name = inquiry.scene.register_name(field.slot, run.pc);
            format!("no instruction wrote `{name}`, the register that carries the result")
        }
        (Some(Target::Register(_) | Target::Memory(_)), _) => {
            "no instruction wrote there, so it still holds what it held at the start".to_owned()
        }
        _ => return finding,
    };
    finding.help(unwritten)
}

fn misprint(run: &Run) -> Option<Misprint> {
    run.found.differences.iter().find_map(|found| match found {
        Difference::Text {
            expected, actual, ..
        } => Some(Misprint::of(expected.as_bytes(), actual.as_bytes())),
        _ => None,
    })
}
