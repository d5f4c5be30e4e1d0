//! The x87's stack. `st(0)` is always the same slot, so a push or a pop turns all eight.
//! An empty register holds the NaN that reading it gives.

use crate::isa::x86::exec::Lowerer;
use crate::isa::x86::exec::sse::lanes::Float;
use crate::isa::x86::registers::{X87_CONDITION, X87_CONTROL, X87_EMPTY, X87_IN_USE, X87_TOP, st};
use crate::machine::Width::{W8, W16, W32, W64};
use crate::machine::{Alu, Cond, Guest, Slot, Test, Value};

pub(crate) const EMPTY: u64 = f64::INDEFINITE;
const LAST_IN_USE: u64 = 0x80;
/// One step of the status word's top-of-stack field.
const TOP_STEP: u64 = 1 << 11;

/// Each slot of the unit, and its value after `finit`.
pub(crate) fn initial() -> impl Iterator<Item = (Slot, u64)> {
    let words = [
        (X87_CONTROL, 0x37f),
        (X87_CONDITION, 0),
        (X87_IN_USE, 0),
        (X87_TOP, 0),
        (X87_EMPTY, EMPTY),
    ];
    (0..8).map(|number| (st(number), EMPTY)).chain(words)
}

/// Pushes the result of a library call.
pub(crate) fn give(guest: &mut Guest, value: u64) {
    let slots = &guest.state().slots;
    let (in_use, top) = (slots[X87_IN_USE], slots[X87_TOP]);
    for number in (1..8).rev() {
        guest.set(st(number), guest.state().slots[st(number - 1)]);
    }
    let is_full = in_use >= LAST_IN_USE;
    guest.set(st(0), if is_full { EMPTY } else { value });
    guest.set(X87_IN_USE, Alu::Shl.apply(W8, in_use, 1) | 1);
    guest.set(X87_TOP, Alu::Sub.apply(W16, top, TOP_STEP));
}

impl Lowerer<'_> {
    /// A push on a full stack loses its value.
    pub(super) fn push_float(&mut self, value: impl Into<Value>) {
        let value = self.copy(W64, value);
        let is_full = self.out.temporary();
        self.turn(false);
        self.out
            .compare(is_full, Test::new(Cond::GeU, W32, X87_IN_USE, LAST_IN_USE));
        self.out.select(W64, st(0), is_full, X87_EMPTY, value);
        let doubled = self.alu(Alu::Add, W32, X87_IN_USE, X87_IN_USE);
        self.out.alu(Alu::Or, W8, X87_IN_USE, doubled, 1);
    }

    pub(super) fn pop_float(&mut self) {
        self.turn(true);
        self.out.alu(Alu::Shr, W8, X87_IN_USE, X87_IN_USE, 1);
        self.out.mov(W64, st(7), EMPTY);
    }

    fn turn(&mut self, is_pop: bool) {
        let op = if is_pop { Alu::Add } else { Alu::Sub };
        self.out.turn(st(0), is_pop);
        self.out.alu(op, W16, X87_TOP, X87_TOP, TOP_STEP);
    }

    /// `fincstp` and `fdecstp`, which turn the stack round and free nothing.
    pub(super) fn turn_stack(&mut self, upwards: bool) {
        let op = if upwards { Alu::Ror } else { Alu::Rol };
        self.turn(upwards);
        self.out.alu(op, W8, X87_IN_USE, X87_IN_USE, 1);
    }

    /// The top-of-stack field, in its place in the status word.
    pub(super) fn top_field(&mut self) -> Slot {
        self.alu(Alu::And, W32, X87_TOP, 7 * TOP_STEP)
    }

    pub(super) fn set_float(&mut self, number: usize, value: impl Into<Value>) {
        self.out
            .alu(Alu::Or, W32, X87_IN_USE, X87_IN_USE, 1 << number);
        self.out.mov(W64, st(number), value);
    }

    pub(super) fn free_float(&mut self, number: usize) {
        self.out.mov(W64, st(number), EMPTY);
        self.out
            .alu(Alu::And, W32, X87_IN_USE, X87_IN_USE, !(1 << number));
    }
}
