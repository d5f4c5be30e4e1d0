//! The questions that can be asked of a finished run, each answered by playing it again.

use std::ops::Range;

use super::Scene;
use crate::isa::Field;
use crate::machine::{Machine, Observer, Slot, State, Stop};

/// A part of the final state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    Register(Field),
    Memory(Range<u64>),
    /// A byte of a file or, with none named, of standard output.
    Output {
        file: Option<String>,
        offset: u64,
    },
}

/// One call of a test, or its whole program.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stage<'a> {
    pub called: bool,
    /// The registers that the test sets.
    pub given: &'a [Slot],
    /// What the test looks at afterwards.
    pub checked: &'a [Target],
    /// The address from which the stack holds nothing that the test passes or expects.
    pub callers_frame: Option<u64>,
    /// A state that the stage came to when it first ran.
    pub late: Option<&'a State>,
}

impl Stage<'_> {
    /// Gets to a count of instructions as quickly as it can.
    pub(super) fn skip_to(&self, machine: &mut Machine, count: u64) -> Stop {
        let ahead = machine.state.instructions()..=count;
        if let Some(late) = self.late.filter(|it| ahead.contains(&it.instructions())) {
            (*machine.state).clone_from(late);
        }
        machine.run_until(count)
    }
}

/// Runs the stages of a test, each on a machine that is ready for it. The test goes on to its next
/// stage only after [`Stop::Returned`].
pub(crate) trait Runner {
    fn run(&mut self, machine: &mut Machine, stage: &Stage<'_>) -> Stop;
}

/// How much of a run to watch closely.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extent {
    /// So many instructions, and nothing after them.
    First(u64),
    Whole,
    /// The start and the end, which is enough to tell of a fault.
    Ends,
}

pub(crate) struct Inquiry<'a> {
    pub scene: Scene<'a>,
    /// How the run ended.
    pub stop: &'a Stop,
    /// The count of instructions at that point.
    pub instructions: u64,
    /// Sets the test up afresh, and gives each stage to the runner.
    pub play: &'a mut dyn FnMut(&mut dyn Runner),
}

impl<F: FnMut(&mut Machine, &Stage<'_>) -> Stop> Runner for F {
    fn run(&mut self, machine: &mut Machine, stage: &Stage<'_>) -> Stop {
        self(machine, stage)
    }
}

impl Inquiry<'_> {
    /// The count at which a replay must pause. Only a loop would not end by itself.
    pub(super) fn end(&self) -> u64 {
        match self.stop {
            Stop::EndlessLoop { .. } | Stop::Paused => self.instructions,
            _ => u64::MAX,
        }
    }

    pub(super) fn replay(&mut self, mut run: impl FnMut(&mut Machine, &Stage<'_>) -> Stop) {
        (self.play)(&mut run);
    }

    /// Runs fast up to a count of instructions, and observes the rest.
    pub(super) fn replay_from(&mut self, start: u64, observer: &mut impl Observer) {
        let end = self.end();
        self.replay(|machine, stage| match stage.skip_to(machine, start) {
            Stop::Paused => machine.observe(end, observer),
            stop => stop,
        });
    }
}
