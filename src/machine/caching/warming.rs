//! A warm start: lines are read in before a test begins, at no cost.

use std::ops::Range;

use super::{CacheModel, Listener, Purpose};
use crate::machine::State;

/// How much of the stack is read in, on either side of the stack pointer.
const STACK_BYTES: u64 = 1 << 10;

/// What was read in, in order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Warmth {
    code: Vec<Range<u64>>,
    data: Vec<Range<u64>>,
}

impl State {
    /// For a machine that starts warm, and has not run yet. `stack_top` is a byte address.
    pub(crate) fn warm(&mut self, code: Vec<Range<u64>>, stack_top: u64, data: Vec<Range<u64>>) {
        let Some(model) = &mut self.bus.model else {
            return;
        };
        let (low, high) = self.bus.stack.bytes;
        let stack = stack_top.saturating_sub(STACK_BYTES).max(low)
            ..stack_top.saturating_add(STACK_BYTES).min(high);
        let stack = Some(stack).filter(|_| !model.ignores_stack);
        let data = stack.into_iter().chain(data).collect();
        model.warm(Warmth { code, data }, &mut |_| {});
    }
}

impl CacheModel {
    /// A model for following a run that is about to start. `tell` hears of its warming.
    pub(crate) fn for_start(state: &State, tell: &mut impl Listener) -> Self {
        let mut model = Self::new(state.hierarchy());
        if let Some(own) = state.cache_model() {
            model.warm(own.warmth.clone(), tell);
        }
        model
    }

    fn warm(&mut self, warmth: Warmth, tell: &mut impl Listener) {
        if self.first_for_data > 0 {
            self.read_in(0, &warmth.code, tell);
        }
        self.read_in(self.first_for_data, &warmth.data, tell);
        self.warmth = warmth;
    }

    /// Of a range that no cache could hold, only the end is read.
    fn read_in(&mut self, index: usize, ranges: &[Range<u64>], tell: &mut impl Listener) {
        let Some(line) = self.units.get(index).map(|unit| unit.sets.shape.line) else {
            return;
        };
        let sizes = self.units.iter().map(|unit| unit.sets.shape.size);
        let most = sizes.max().unwrap_or(0);
        for range in ranges.iter().filter(|range| !range.is_empty()) {
            let start = range.start.max(range.end.saturating_sub(most));
            for number in start / line..range.end.div_ceil(line) {
                let address = start.max(number * line);
                self.ask(index, address, Purpose::Background, tell);
            }
        }
    }
}
