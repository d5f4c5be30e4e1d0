//! A run for a verdict on a machine that must see every instruction.

use super::fast::Prover;
use super::{Machine, Stop};

impl Machine {
    /// Runs on the exact engine up to a count of instructions, and lets `prover` look on the way.
    pub(super) fn run_exactly(&mut self, until: u64, mut prover: Option<&mut Prover>) -> Stop {
        loop {
            let leeway = prover
                .as_ref()
                .map_or(u64::MAX, |it| it.leeway(&self.state));
            let pause = until.min(self.state.instructions.saturating_add(leeway));
            match self.observe(pause, &mut ()) {
                Stop::Paused if pause < until => {}
                stop => return stop,
            }
            if let Some(period) = prover.as_mut().and_then(|it| it.look(&self.state)) {
                return Stop::EndlessLoop { period };
            }
        }
    }
}
