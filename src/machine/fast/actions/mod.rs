//! The kinds of cell. Each takes its meaning from the shared `Alu`, `Cond` and bus. What is common
//! is fixed at compile time, and the rest is told apart by constants, so that few kinds are left.

mod accesses;
mod checks;
mod values;

pub(crate) use self::accesses::{Block, Form, Load, Store, addressing};
pub(crate) use self::checks::{Branch, Choose, Compare, FaultIf, WITHIN, passing_range};
pub(crate) use self::values::{
    Arithmetic, Constant, Copy, Extend, Field, Guarded, Insert, Join, Lea, Masked, Signed, Split,
    TakeFrom,
};
use super::cell::Cell;
use super::thread::{Action, Thread, Turn};
use crate::machine::{Precision, Real, RealOp, Slot, Stack, State, Width};

#[inline(always)]
const fn width(index: usize) -> Width {
    Width::ALL[index]
}

#[inline(always)]
fn second<const CONSTANT: bool>(state: &State, cell: &Cell, is_small: bool) -> u64 {
    match (CONSTANT, is_small) {
        (true, true) => cell.small_constant(),
        (true, false) => cell.constant,
        (false, _) => state.slots[cell.b()],
    }
}

#[inline(always)]
fn write(state: &mut State, cell: &Cell, value: u64) -> Turn {
    state.slots[cell.to()] = value;
    Turn::Next
}

pub(crate) struct Goto;
impl Action for Goto {
    #[inline(always)]
    fn quickly(_: &mut State, _: &Cell) -> Turn {
        Turn::Exit
    }
}

/// The constant is a mask for the target.
pub(crate) struct Jump;
impl Action for Jump {
    #[inline(always)]
    fn quickly(state: &mut State, cell: &Cell) -> Turn {
        Turn::Jump(state.slots[cell.a()] & cell.constant)
    }
}

/// `to` names the stack pointer, which is one of a stack that grows down unless `UP`.
pub(crate) struct WatchStack<const UP: bool>;
impl<const UP: bool> Action for WatchStack<UP> {
    #[inline(always)]
    fn quickly(state: &mut State, cell: &Cell) -> Turn {
        let stack = Stack {
            grows_up: UP,
            ..state.bus.stack
        };
        if stack.depth_at(state.slots[cell.to()]) <= stack.deepest as i64 {
            Turn::Next
        } else {
            Turn::Slow
        }
    }
}

/// `link` picks the function, and `a`, `b`, the shift and the constant name its arguments' slots.
/// It has no quick path, so that only its own handler saves registers.
pub(crate) struct Compute<const WIDE: bool>;
impl<const WIDE: bool> Action for Compute<WIDE> {
    #[inline(always)]
    fn quickly(_: &mut State, _: &Cell) -> Turn {
        Turn::Slow
    }

    #[inline(always)]
    fn less_quickly(state: &mut State, cell: &Cell, thread: &Thread) -> Turn {
        let mask = if WIDE { u64::MAX } else { cell.tail };
        let value = thread.functions[cell.link as usize](
            state.slots[cell.a()] & mask,
            state.slots[cell.b()] & mask,
            state.slots[Slot(cell.shift())] & mask,
            state.slots[Slot(cell.small_constant() as u8)] & mask,
        );
        write(state, cell, value & mask)
    }
}

/// The constant is the third argument.
pub(crate) struct Float<const OP: usize, const PRECISION: usize>;
impl<const OP: usize, const PRECISION: usize> Action for Float<OP, PRECISION> {
    const GIVES: bool = true;
    const TAKES: [bool; 2] = [true; 2];

    #[inline(always)]
    fn quickly(state: &mut State, cell: &Cell) -> Turn {
        let real = const {
            Real {
                op: RealOp::ALL[OP],
                precision: Precision::ALL[PRECISION],
            }
        };
        match real.apply(state.slots[cell.a()], state.slots[cell.b()], cell.constant) {
            Some(value) => write(state, cell, value),
            None => Turn::Slow,
        }
    }
}

/// Whatever has no cell of its own.
pub(crate) struct Other;
impl Action for Other {
    #[inline(always)]
    fn quickly(_: &mut State, _: &Cell) -> Turn {
        Turn::Slow
    }
}
