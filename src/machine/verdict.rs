//! A run to its end, which tells an endless loop from a long one.

use super::fast::Prover;
use super::long_round::LongRound;
use super::{Machine, Resource, State, Stop};

/// More instructions than an explanation looks back over.
const LATE: u64 = 4096;

impl Machine {
    /// Runs to the end, as fast as it can, and proves an endless loop if the state repeats.
    pub fn run(&mut self) -> Stop {
        self.run_keeping(&mut None)
    }

    /// As [`Self::run`]. If it comes within [`LATE`] of the limit on instructions, `late` gets the
    /// state at that point, from which the end can be played again without all that went before.
    pub(crate) fn run_keeping(&mut self, late: &mut Option<Box<State>>) -> Stop {
        self.fast.make_room();
        let mut prover = Prover::new(&self.state);
        *late = None;
        let has_drifted = match self.approach_limit(&mut prover, late) {
            Ok(has_drifted) => has_drifted,
            Err(stop) => return stop,
        };
        match self.run_fast(u64::MAX, Some(&mut prover)) {
            stop @ Stop::Limit(Resource::Instructions) if !has_drifted => {
                self.prove_beyond_limit().unwrap_or(stop)
            }
            stop => stop,
        }
    }

    /// Runs up to [`LATE`] before the limit, and says whether it has passed over a drifting loop.
    fn approach_limit(
        &mut self,
        prover: &mut Prover,
        late: &mut Option<Box<State>>,
    ) -> Result<bool, Stop> {
        /// The counts of instructions after which such a loop is looked for.
        const LOOKS: [u64; 2] = [200_000, 1_500_000];
        let start = self.state.instructions;
        let end = self.state.limits.instructions.saturating_sub(LATE);
        if end <= start + LATE || self.state.output.console.is_some() {
            return Ok(false);
        }
        let mut reach = |machine: &mut Self, count| match machine.run_fast(count, Some(prover)) {
            Stop::Paused => Ok(()),
            stop => Err(stop),
        };
        let mut has_drifted = false;
        for look in LOOKS.map(|count| start + count) {
            if !has_drifted && look < end / 2 {
                reach(self, look)?;
                has_drifted = self.drift_towards(end)?;
            }
        }
        reach(self, end)?;
        *late = Some(self.state.clone());
        Ok(has_drifted)
    }

    /// Looks hard for a loop with a long period, on a copy. Only a run that has failed pays for it.
    fn prove_beyond_limit(&mut self) -> Option<Stop> {
        const SHARE_OF_LIMIT: u64 = 10;
        let mut copy = self.silent_copy()?;
        self.fast.make_room();
        let further = copy.instructions / SHARE_OF_LIMIT;
        let (until, mut prover) = (
            copy.instructions + further,
            Prover::watching_for(&copy, further),
        );
        let stop = self
            .fast
            .run(&self.code, &mut copy, until, Some(&mut prover))
            .err();
        drop(copy);
        stop.filter(|stop| matches!(stop, Stop::EndlessLoop { .. }))
            .or_else(|| {
                Some(Stop::EndlessLoop {
                    period: self.shortest_period()?,
                })
            })
    }

    /// After how many instructions the state first comes back, if that is soon. A proven period may
    /// be a multiple of it. A copy is stepped on, for no longer than the run has taken.
    pub(crate) fn shortest_period(&mut self) -> Option<u64> {
        let mut copy = self.silent_copy()?;
        copy.limits.instructions = copy.instructions.saturating_mul(2);
        let mut round = LongRound::starting_at(&self.state);
        self.stepper
            .run(&self.code, &mut copy, u64::MAX, &mut round);
        round.period
    }

    /// `None` if running a copy would use the terminal.
    fn silent_copy(&self) -> Option<Box<State>> {
        self.state
            .output
            .console
            .is_none()
            .then(|| self.state.clone())
    }
}
