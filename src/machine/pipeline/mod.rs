//! The cycles that five stages lose. It follows a run, and never changes what the run does.
//!
//! Nothing is simulated stage by stage: an instruction waits for at most the two before it, and a
//! wrong guess costs a fixed number of cycles.

mod paths;
mod predictor;
mod usage;
mod window;

pub(super) use paths::Paths;
use predictor::Guesser;
pub use predictor::Predictor;
pub(crate) use usage::{Steering, Usage};
pub(crate) use window::Wait;
use window::Window;

use super::Part;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PipelineShape {
    pub forwarding: bool,
    /// The cycles that a wrong guess loses, from 1 to 3.
    pub flush: u8,
    pub predictor: Predictor,
    /// Of the predictor's table, if it has one: a power of two.
    pub entries: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pipeline {
    shape: PipelineShape,
    guesser: Guesser,
    window: Window,
    stalls: u64,
    flushes: u64,
}

impl Pipeline {
    /// An empty one, whose predictor has learnt nothing.
    pub(super) fn new(shape: PipelineShape) -> Self {
        Self {
            shape,
            guesser: Guesser::new(shape.predictor, shape.entries),
            window: Window::default(),
            stalls: 0,
            flushes: 0,
        }
    }

    pub(crate) fn stalls(&self) -> u64 {
        self.stalls
    }

    pub(crate) fn flushes(&self) -> u64 {
        self.flushes
    }

    /// What an instruction would wait for, if it came next.
    pub(crate) fn wait_of(&self, usage: &Usage) -> Option<Wait> {
        self.window.wait_of(usage)
    }

    /// Takes in an instruction that is complete, and that went on to `to`.
    #[inline]
    pub(crate) fn retire(&mut self, usage: &Usage, to: u64) {
        let is_wrong = self.guesser.learn(usage, to);
        self.pass(usage, is_wrong);
    }

    fn pass(&mut self, usage: &Usage, is_wrong: bool) {
        if usage.is_counted {
            self.stalls += u64::from(self.window.issue(usage, self.shape.forwarding));
        } else if usage.steering == Steering::Library {
            self.window = Window::default();
        }
        // A delay slot takes the first of the cycles, which is lost only if the slot is cancelled.
        let lost = match usage.part {
            _ if !is_wrong => 0,
            Part::Head => 1,
            Part::Tail => self.shape.flush - 1,
            Part::Whole | Part::Slot => self.shape.flush,
        };
        self.window.idle(lost);
        self.flushes += u64::from(lost);
    }
}
