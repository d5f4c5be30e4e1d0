//! `endless-loop` and `limit`: shows the loop that a program was in, and the exit it never takes.

use std::collections::{BTreeMap, BTreeSet};

use super::trail::{Footprint, Trail};
use super::{Finding, Kind, Scene, counted, grouped};
use crate::machine::{Flow, Limits, Part, Resource};

const RANGES_SHOWN: usize = 6;
/// So many open calls are taken for a recursion.
const DEEP: usize = 12;

/// `end` is the count of instructions when the loop was proven, with a period of `found`.
pub(crate) fn proven(
    scene: &Scene<'_>,
    trail: &Trail,
    [found, shortest]: [u64; 2],
    end: u64,
) -> Finding {
    let start = trail
        .0
        .partition_point(|step| step.moment.step + found + 1 < end);
    let round = Round::new(scene, trail, &trail.0[start..]);
    let message = match shortest {
        1 => "the program can never end: this line jumps to itself".to_owned(),
        _ => format!(
            "the program can never end: every {} it is back in the very same state",
            counted(shortest, "instruction")
        ),
    };
    let finding = Finding::new(Kind::EndlessLoop, message);
    let lines = round.lines().filter(|_| shortest > 1);
    let finding = finding.details(lines.map(|lines| format!("the loop runs through {lines}")));
    let finding = match round.exit() {
        Some((exit, label)) => scene.blame(finding, exit.moment).label(label).help(
            "each round must change what the exit tests: look for a missing step, or for a jump back to before the counter is set",
        ),
        None => scene
            .blame(finding, round.closing().or(trail.0.last()).map(|step| step.moment))
            .label("it goes round from here")
            .help("nothing leads out of this loop: check where this line goes, or add a branch that leaves"),
    };
    round.add_closing(finding)
}

/// Says which limit ended a run.
pub(crate) fn ran_out(resource: Resource, limits: &Limits) -> String {
    match resource {
        Resource::Instructions => format!(
            "the program was still running after {} instructions",
            grouped(limits.instructions)
        ),
        Resource::Output => format!(
            "the program wrote more than {}",
            counted(limits.output, "byte")
        ),
        Resource::Memory => format!(
            "the program needs more than its {} of memory",
            counted(limits.memory, "byte")
        ),
        Resource::Work => {
            "the program's system and library calls moved more bytes than a run may".to_owned()
        }
    }
}

/// `open_calls` counts the functions that were running.
pub(crate) fn limit(
    scene: &Scene<'_>,
    trail: &Trail,
    resource: Resource,
    limits: &Limits,
    open_calls: usize,
) -> Finding {
    let round = Round::new(scene, trail, &trail.0);
    let advice = match round.exit() {
        _ if open_calls >= DEEP => {
            "check that each call comes nearer to the base case, and that no work is repeated"
        }
        Some(_) => {
            "each round must bring what the exit tests nearer to leaving the loop: follow those values through one round"
        }
        None => "look for what should lead out of the loop, and at where each jump in it goes",
    };
    let help = match resource {
        Resource::Memory => {
            "check the size that is asked for, and whether it is asked for in a loop"
        }
        _ => advice,
    };
    let message = ran_out(resource, limits);
    let stood = trail.0.last().map(|step| step.moment);
    let finding = scene
        .blame(Finding::new(Kind::Limit, message), stood)
        .label("it was stopped here")
        .help(help);
    if round.closing().is_none() {
        return finding;
    }
    let finding = match round.exit() {
        Some((exit, label)) if scene.excerpt(exit.moment.pc) == finding.at => finding.label(label),
        Some((exit, label)) => finding.related(scene.excerpt(exit.moment.pc), label),
        None => finding,
    };
    round.add_closing(finding).details(
        round
            .lines()
            .map(|lines| format!("at the end it was running {lines}")),
    )
}

/// A stretch of the trail that goes round.
struct Round<'a> {
    scene: &'a Scene<'a>,
    trail: &'a Trail,
    steps: &'a [Footprint],
    addresses: BTreeSet<u64>,
}

impl<'a> Round<'a> {
    fn new(scene: &'a Scene<'a>, trail: &'a Trail, steps: &'a [Footprint]) -> Self {
        Self {
            scene,
            trail,
            steps,
            addresses: steps.iter().map(|step| step.moment.pc).collect(),
        }
    }

    /// The backward jump that is taken least often, which closes the outermost loop. Calls and
    /// returns go backwards too, so they come last.
    fn closing(&self) -> Option<&'a Footprint> {
        let mut jumps: BTreeMap<u64, (u64, &Footprint)> = BTreeMap::new();
        for pair in self
            .steps
            .windows(2)
            .filter(|pair| pair[1].moment.pc <= pair[0].moment.pc && pair[1].part != Part::Tail)
        {
            jumps.entry(pair[0].moment.pc).or_insert((0, &pair[0])).0 += 1;
        }
        let rank = |&(count, step): &(u64, &Footprint)| {
            (step.flow != Flow::Plain, step.flow == Flow::Call, count)
        };
        jumps.into_values().min_by_key(rank).map(|(_, step)| step)
    }

    /// A branch that could lead farthest past the end of the loop and never does, with words for it.
    fn exit(&self) -> Option<(&'a Footprint, String)> {
        let end = self
            .closing()
            .filter(|step| step.flow == Flow::Plain)?
            .moment
            .pc;
        let way_out = |step: &'a Footprint| {
            let side = step
                .fork?
                .into_iter()
                .find(|side| !self.addresses.contains(side) && *side > end)?;
            (step.moment.pc <= end).then_some((side, step))
        };
        let (_, exit) = self
            .steps
            .iter()
            .filter_map(way_out)
            .max_by_key(|&(side, _)| side)?;
        let history = self.trail.history_of(self.scene, exit.moment.pc);
        Some((
            exit,
            format!(
                "the loop never leaves here{}",
                history.map_or_else(String::new, |history| format!(": {history}"))
            ),
        ))
    }

    fn add_closing(&self, finding: Finding) -> Finding {
        let Some(closing) = self.closing() else {
            return finding;
        };
        let linker = closing
            .linker
            .and_then(|moment| self.scene.excerpt(moment.pc));
        finding
            .related(
                self.scene.excerpt(closing.moment.pc),
                "it goes round from here",
            )
            .related(linker, "the address that it returns to comes from here")
    }

    /// Such as `lines 4–7 and 12`.
    fn lines(&self) -> Option<String> {
        let mut runs: Vec<(u32, u32)> = Vec::new();
        let mut end = 0;
        for line in self
            .addresses
            .iter()
            .filter_map(|&pc| self.scene.image.line_at(pc))
        {
            match runs.last_mut() {
                Some(run) if line.address <= end && line.loc.line >= run.1 => run.1 = line.loc.line,
                _ => runs.push((line.loc.line, line.loc.line)),
            }
            end = line.end();
        }
        let noun = if matches!(runs[..], [(first, last)] if first == last) {
            "line"
        } else {
            "lines"
        };
        let show = |&(first, last): &(u32, u32)| {
            if first == last {
                first.to_string()
            } else {
                format!("{first}–{last}")
            }
        };
        let mut parts: Vec<String> = runs.iter().take(RANGES_SHOWN).map(show).collect();
        parts.extend((runs.len() > RANGES_SHOWN).then(|| "more".to_owned()));
        let last = parts.pop()?;
        Some(if parts.is_empty() {
            format!("{noun} {last}")
        } else {
            format!("{noun} {} and {last}", parts.join(", "))
        })
    }
}
