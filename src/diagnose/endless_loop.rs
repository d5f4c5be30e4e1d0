//! `endless-loop` and `limit`: shows the loop that a program was in.

use std::collections::{BTreeMap, VecDeque};

use super::scene::counted;
use super::{Finding, Kind, Moment, Scene, grouped};
use crate::machine::{Limits, Resource};

/// How many of the last instructions are remembered.
pub const REMEMBERED: u64 = 2048;
const RANGES_SHOWN: usize = 6;

/// The student's instructions that ran last, oldest first.
#[derive(Default)]
pub struct Trail(VecDeque<Moment>);

impl Trail {
    #[inline]
    pub fn push(&mut self, moment: Moment) {
        if self.0.len() as u64 == REMEMBERED {
            self.0.pop_front();
        }
        self.0.push_back(moment);
    }

    fn since(&self, step: u64) -> Vec<Moment> {
        self.0
            .iter()
            .copied()
            .filter(|moment| moment.step >= step)
            .collect()
    }

    /// `end` is the count of instructions when the loop was proven.
    pub fn endless_loop(&self, scene: &Scene<'_>, period: u64, end: u64) -> Finding {
        let round = self.since(end.saturating_sub(period + 1));
        let closing = closing_jump(&round).or(self.0.back().copied());
        let message = match period {
            1 => "the program can never end: this line jumps to itself".to_owned(),
            _ => format!(
                "the program can never end: every {} it is back in the very same state",
                counted(period, "instruction")
            ),
        };
        scene
            .blame(Finding::new(Kind::EndlessLoop, message), closing)
            .label("it goes round from here")
            .details(lines_of(scene, &round).map(|lines| format!("the loop runs through {lines}")))
            .help("each round must change what the loop's exit tests: look for a missing step, or for a jump back to before the counter is set")
    }

    pub fn limit(&self, scene: &Scene<'_>, resource: Resource, limits: &Limits) -> Finding {
        const LOOP: &str = "look for a loop whose exit is never taken: a counter that moves the wrong way or steps over its bound";
        let (message, help) = match resource {
            Resource::Instructions => (
                format!(
                    "the program was still running after {} instructions",
                    grouped(limits.instructions)
                ),
                LOOP,
            ),
            Resource::Output => (
                format!(
                    "the program wrote more than {}",
                    counted(limits.output, "byte")
                ),
                LOOP,
            ),
            Resource::Memory => (
                format!(
                    "the program needs more than its {} of memory",
                    counted(limits.memory, "byte")
                ),
                "check the size that is asked for, and whether it is asked for in a loop",
            ),
            Resource::Work => (
                "the program's system and library calls moved more bytes than a run may".to_owned(),
                LOOP,
            ),
        };
        let recent = self.since(0);
        let closing = closing_jump(&recent);
        let lines =
            lines_of(scene, &recent).filter(|_| closing.is_some() && resource != Resource::Memory);
        scene
            .blame(Finding::new(Kind::Limit, message), recent.last().copied())
            .label("it was stopped here")
            .related(
                closing.and_then(|moment| scene.excerpt(moment.pc)),
                "the loop goes round from here",
            )
            .details(lines.map(|lines| format!("at the end it was running {lines}")))
            .help(help)
    }
}

/// The backward jump that is taken least often, which closes the outermost loop.
fn closing_jump(moments: &[Moment]) -> Option<Moment> {
    let mut jumps: BTreeMap<u64, (u64, Moment)> = BTreeMap::new();
    for pair in moments.windows(2).filter(|pair| pair[1].pc <= pair[0].pc) {
        jumps.entry(pair[0].pc).or_insert((0, pair[0])).0 += 1;
    }
    jumps
        .into_values()
        .min_by_key(|&(count, _)| count)
        .map(|(_, moment)| moment)
}

/// Such as `lines 4–7 and 12`.
fn lines_of(scene: &Scene<'_>, moments: &[Moment]) -> Option<String> {
    let mut addresses: Vec<u64> = moments.iter().map(|moment| moment.pc).collect();
    addresses.sort_unstable();
    addresses.dedup();
    let mut runs: Vec<(u32, u32)> = Vec::new();
    let mut end = 0;
    for line in addresses.iter().filter_map(|&pc| scene.image.line_at(pc)) {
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
