//! The machine's state and frames at any step of a run. The stepper and the page both draw a
//! [`View`], and have no logic of their own about frames or costs.
//!
//! Runs are deterministic, so going back is going forwards from a checkpoint.

mod access_map;
mod caches;
mod checkpoints;
mod look;
mod memory;
mod passages;
mod passing;
mod places;
mod questions;
mod registers;
mod spot;
mod stack;
mod survey;
mod tracker;
mod travel;
mod view;
mod watch;
mod window;

use std::sync::Arc;

pub(crate) use access_map::{AccessMap, Band};
pub(crate) use caches::{HeldLine, LastVisit, SetRow, SetsView};
pub(crate) use passages::Passage;
pub use travel::{Direction, Stops, Stride};
pub use view::{Code, Mark, Meaning, Role, Room, StackRow, View};
pub(crate) use view::{Ending, Held, LastLine, MemoryRow, RegisterRow, Served, Site};
pub use watch::Change;
pub use window::{Format, WindowCell, WindowRow};

use self::caches::CacheSurvey;
use self::checkpoints::{Checkpoint, Checkpoints};
use self::survey::Survey;
use self::tracker::{Statements, Tracker};
use crate::asm::Sources;
use crate::diagnose::Scene;
use crate::grading::{Program, Staged};
use crate::isa::{Addressing, Process};
use crate::machine::{Cost, Starts, State, Stop};

/// One call of a test, or a whole program.
struct Leg {
    /// The count of instructions when it starts.
    after: u64,
    /// The step at which it is over.
    last: u64,
    stop: Stop,
    /// That of the run at its end. A faulting instruction is no step, but what it did is paid for.
    cost: Cost,
}

/// A run that can be at any of its steps. A step is an instruction, or the setting up of a call.
pub struct Replay {
    process: Process,
    sources: Sources,
    starts: Starts,
    legs: Vec<Leg>,
    survey: Survey,
    caches: Option<CacheSurvey>,
    has_output: bool,
    tracker: Tracker,
    checkpoints: Checkpoints,
}

impl Replay {
    pub fn new(staged: Staged) -> Self {
        let Staged {
            program: Program {
                mut process,
                sources,
            },
            starts,
            places,
            waits_at,
            result,
            ..
        } = staged;
        let given = caches::are_of_interest(process.state().hierarchy(), &result.budgets)
            .then(|| places.clone());
        let mut survey = Survey::new(&process, places);
        let mut legs = Vec::new();
        for index in 0..starts.count() {
            starts.enter(index, process.state_mut());
            let start = process.machine.state.clone();
            let after = start.instructions();
            survey.watch(&mut process, waits_at.unwrap_or(u64::MAX));
            process.machine.state = start;
            let stop = match waits_at {
                Some(count) => process.machine.run_until(count),
                None => process.machine.run(),
            };
            let last = process.state().instructions() + index as u64;
            let cost = process.state().cost();
            legs.push(Leg {
                after,
                last,
                stop,
                cost,
            });
        }
        let statements = Arc::new(Statements::of(&process));
        let mut replay = Self {
            survey,
            caches: None,
            has_output: !process.state().output.stdout.is_empty(),
            tracker: Tracker::new(process.abi(), statements),
            checkpoints: Checkpoints::new(legs.last().map_or(0, |leg| leg.last)),
            process,
            sources,
            starts,
            legs,
        };
        replay.caches = given.map(|given| replay.survey_caches(given));
        replay.begin(0);
        replay
    }

    pub fn step(&self) -> u64 {
        self.tracker.step(self.state())
    }

    pub fn last_step(&self) -> u64 {
        self.legs.last().map_or(0, |leg| leg.last)
    }

    pub fn state(&self) -> &State {
        self.process.state()
    }

    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// The cost of the whole run.
    pub fn total(&self) -> Cost {
        self.legs.last().map(|leg| leg.cost).unwrap_or_default()
    }

    pub fn process(&self) -> &Process {
        &self.process
    }

    pub fn addressing(&self) -> Addressing {
        self.process.abi().addressing
    }

    /// Whether the run prints anything, at any step.
    pub fn has_output(&self) -> bool {
        self.has_output
    }

    /// Goes to a step, or to the last if there are not so many.
    pub fn seek(&mut self, step: u64) {
        /// How far before a distant step a checkpoint is left, for the steps back that follow.
        const NEAR: u64 = 20_000;
        let step = step.min(self.last_step());
        let now = Some(self.step()).filter(|&now| now <= step);
        match self.checkpoints.latest_up_to(step) {
            Some(saved) if Some(saved.step()) > now => {
                self.process.state_mut().clone_from(&saved.state);
                self.tracker.clone_from(&saved.tracker);
            }
            None if now.is_none() => self.begin(0),
            _ => {}
        }
        if step - self.step() > 2 * NEAR {
            self.advance(step - NEAR);
            self.checkpoints.keep_near(self.checkpoint());
        }
        self.advance(step);
    }

    fn leg(&self) -> &Leg {
        &self.legs[self.tracker.leg]
    }

    fn scene(&self) -> Scene<'_> {
        Scene {
            sources: &self.sources,
            image: &self.process.image,
            abi: self.process.abi(),
            values: &[],
        }
    }

    fn begin(&mut self, leg: usize) {
        self.starts.enter(leg, self.process.state_mut());
        self.tracker.begin(leg, self.process.state());
        if leg == 0 && self.caches.is_some() {
            self.tracker.followers = caches::followers(self.process.state());
        }
    }

    fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            state: self.process.machine.state.clone(),
            tracker: self.tracker.clone(),
        }
    }

    /// Runs on to a later step, and leaves checkpoints on the way.
    fn advance(&mut self, step: u64) {
        while self.step() < step {
            let (now, leg) = (self.step(), self.tracker.leg);
            let due = self.checkpoints.next_due(now);
            if now == self.leg().last {
                self.begin(leg + 1);
            } else {
                let until = step.min(due).min(self.leg().last) - leg as u64;
                self.process.machine.observe(until, &mut self.tracker);
                assert!(
                    self.step() > now,
                    "a replay ended before the run that it repeats"
                );
            }
            if self.step() == due && self.checkpoints.lacks(due) {
                self.checkpoints.keep(self.checkpoint());
            }
        }
    }
}
