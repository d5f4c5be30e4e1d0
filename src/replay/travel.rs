//! The stepper's moves: into, over, out and on, in either direction.

use std::collections::BTreeSet;

use super::Replay;
use crate::asm::Loc;

/// The steps that a search backwards looks at first, and how much more it takes in each time.
const FIRST_SEARCH: u64 = 256;
const WIDENING: u64 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forwards,
    Backwards,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stride {
    /// To the next line that runs.
    Into,
    /// The same, past any call.
    Over,
    /// To the caller.
    Out,
    /// To a breakpoint.
    Run,
}

impl Replay {
    /// Every move stops at a breakpoint, and at the ends of the run.
    pub fn travel(&mut self, stride: Stride, direction: Direction, breakpoints: &BTreeSet<Loc>) {
        let depth = self.tracker.calls.frames().len();
        let arrived = |replay: &Self| {
            let line = replay.tracker.statements.at(replay.state().pc);
            let rests = line.is_some() || replay.step() == replay.leg().last;
            let now = replay.tracker.calls.frames().len();
            let done = match stride {
                Stride::Into => true,
                Stride::Over => now <= depth,
                Stride::Out => now < depth,
                Stride::Run => false,
            };
            rests && done || line.is_some_and(|line| breakpoints.contains(&line))
        };
        match (stride, direction) {
            (Stride::Run, Direction::Forwards) if breakpoints.is_empty() => self.seek(u64::MAX),
            (Stride::Run, Direction::Backwards) if breakpoints.is_empty() => self.seek(0),
            (_, Direction::Forwards) => self.forwards_until(arrived),
            (_, Direction::Backwards) => self.backwards_until(arrived),
        }
    }

    /// Goes back to the student's line that ran last.
    pub fn step_back(&mut self) {
        self.travel(Stride::Into, Direction::Backwards, &BTreeSet::new());
    }

    /// Goes to a step or, if that is in the midst of a line, to where the line began.
    pub fn seek_line(&mut self, step: u64) {
        self.seek(step);
        let rests =
            self.tracker.statements.at(self.state().pc).is_some() || self.step() == self.leg().last;
        if let Some(latest) = self.tracker.latest.filter(|_| !rests) {
            self.seek(latest.step);
        }
    }

    /// The first line of that file, from `loc` on, that holds an instruction.
    pub fn instruction_from(&self, loc: Loc) -> Option<Loc> {
        let lines = self.tracker.statements.lines();
        lines
            .filter(|line| line.file == loc.file && *line >= loc)
            .min()
    }

    fn forwards_until(&mut self, arrived: impl Fn(&Self) -> bool) {
        while self.step() < self.last_step() {
            self.advance(self.step() + 1);
            if arrived(self) {
                return;
            }
        }
    }

    fn backwards_until(&mut self, arrived: impl Fn(&Self) -> bool) {
        let (mut end, mut length) = (self.step(), FIRST_SEARCH);
        let mut found = None;
        while found.is_none() && end > 0 {
            let start = end.saturating_sub(length);
            self.seek(start);
            for step in start..end {
                self.advance(step);
                found = arrived(self).then_some(step).or(found);
            }
            (end, length) = (start, length.saturating_mul(WIDENING));
        }
        self.seek(found.unwrap_or(0));
    }
}
