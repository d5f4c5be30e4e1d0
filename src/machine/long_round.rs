//! Proves an endless loop through long code, of which the fast engine's windows see too little: one
//! round is stepped through, from the state at the limit back to that state.

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;

use super::{Instruction, Observer, Slot, Slots, State, Transfer};

/// The search goes on only while it keeps meeting new code, so a tight loop costs it next to nothing.
const STEPS_AT_FIRST: u64 = 1024;
const STEPS_FOR_EACH_STRETCH: u64 = 512;
/// A stretch of code is 64 bytes.
const STRETCH_BITS: u32 = 6;
/// How often all of memory may be compared.
const MOST_COMPARISONS: u32 = 16;

pub(super) struct LongRound<'a> {
    start: &'a State,
    /// The slots and the count of instructions when the rest of the state was last as at the start.
    seen: (Slots, u64),
    stretches: FxHashSet<u64>,
    comparisons: u32,
    pub period: Option<u64>,
}

impl<'a> LongRound<'a> {
    pub(crate) fn starting_at(start: &'a State) -> Self {
        Self {
            start,
            seen: (start.slots.clone(), start.instructions),
            stretches: FxHashSet::default(),
            comparisons: 0,
            period: None,
        }
    }

    fn meet(&mut self, state: &State) {
        let (slots, then) = &self.seen;
        let agree_below = |end: u8| state.slots.0[..end.into()] == slots.0[..end.into()];
        if state.instructions == *then || !agree_below(Slot::FIRST_FLAG) {
            return;
        }
        self.comparisons += 1;
        if state.memory() != self.start.memory() || state.world != self.start.world {
            return;
        }
        if agree_below(Slot::FIRST_TEMPORARY) && state.world.devices.is_quiet() {
            self.period = Some(state.instructions - then);
        }
        // The fast engine leaves out flags that nothing reads, so they may need a round to settle.
        self.seen = (state.slots.clone(), state.instructions);
    }
}

impl Observer for LongRound<'_> {
    fn after(&mut self, state: &State, done: &Instruction, _: Option<Transfer>) -> ControlFlow<()> {
        if state.pc == self.start.pc {
            self.meet(state);
        }
        if state.pc >> STRETCH_BITS != done.pc >> STRETCH_BITS {
            self.stretches.insert(state.pc >> STRETCH_BITS);
        }
        let earned = STEPS_AT_FIRST + STEPS_FOR_EACH_STRETCH * self.stretches.len() as u64;
        let is_spent = state.instructions - self.start.instructions > earned
            || self.comparisons == MOST_COMPARISONS;
        if self.period.is_some() || is_spent {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}
