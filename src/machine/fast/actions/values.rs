//! The cells that only compute a value.

use super::{second, width, write};
use crate::machine::fast::cell::Cell;
use crate::machine::fast::thread::{Action, Turn};
use crate::machine::{Alu, Slot, State, Width};

/// A cell that writes `to` with a function of `a`, and perhaps of other slots.
trait Formula: 'static {
    const READS: bool = true;

    fn value(a: u64, state: &State, cell: &Cell) -> u64;
}

impl<F: Formula> Action for F {
    const GIVES: bool = F::READS;
    const TAKES: [bool; 2] = [F::READS, false];

    #[inline(always)]
    fn quickly(state: &mut State, cell: &Cell) -> Turn {
        write(state, cell, F::value(state.slots[cell.a()], state, cell))
    }
}

pub(crate) struct Constant;
impl Formula for Constant {
    const READS: bool = false;

    #[inline(always)]
    fn value(_: u64, _: &State, cell: &Cell) -> u64 {
        cell.constant
    }
}

/// A move, or an `And` with a constant.
pub(crate) struct Copy;
impl Formula for Copy {
    #[inline(always)]
    fn value(a: u64, _: &State, cell: &Cell) -> u64 {
        a & cell.tail
    }
}

/// From 32 bits to 64.
pub(crate) struct Extend;
impl Formula for Extend {
    #[inline(always)]
    fn value(a: u64, _: &State, _: &Cell) -> u64 {
        Width::W32.signed(a) as u64
    }
}

/// Any shift or product by a constant, any extension, and many pairs of them.
pub(crate) struct Field;
impl Formula for Field {
    #[inline(always)]
    fn value(a: u64, _: &State, cell: &Cell) -> u64 {
        let raised = a.wrapping_mul(cell.constant) as i64;
        raised.wrapping_shr(cell.shift().into()) as u64 & cell.tail
    }
}

/// The constant is the mask of the bits that are replaced.
pub(crate) struct Insert;
impl Formula for Insert {
    #[inline(always)]
    fn value(a: u64, state: &State, cell: &Cell) -> u64 {
        state.slots[cell.to()] & !cell.constant | a << cell.shift() & cell.constant
    }
}

/// `b` is raised to the upper half, and added to what the mask leaves of `a`.
pub(crate) struct Join;
impl Formula for Join {
    #[inline(always)]
    fn value(a: u64, state: &State, cell: &Cell) -> u64 {
        (a & cell.tail).wrapping_add(state.slots[cell.b()] << 32)
    }
}

/// Writes the low half of `a` to `to`, and the upper half to `b`.
pub(crate) struct Split;
impl Action for Split {
    const TAKES: [bool; 2] = [true, false];

    #[inline(always)]
    fn quickly(state: &mut State, cell: &Cell) -> Turn {
        let whole = state.slots[cell.a()];
        state.slots[cell.b()] = whole >> 32;
        write(state, cell, whole & Width::W32.mask())
    }
}

/// `b - a`, for where `a` is the later result.
pub(crate) struct TakeFrom;
impl Formula for TakeFrom {
    #[inline(always)]
    fn value(a: u64, state: &State, cell: &Cell) -> u64 {
        Alu::Sub.apply(Width::W64, state.slots[cell.b()], a) & cell.tail
    }
}

/// A quotient, or zero if the slot that the shift names is zero.
pub(crate) struct Guarded<const SIGNED: bool, const WIDTH: usize>;
impl<const SIGNED: bool, const WIDTH: usize> Formula for Guarded<SIGNED, WIDTH> {
    #[inline(always)]
    fn value(a: u64, state: &State, cell: &Cell) -> u64 {
        let op = if SIGNED { Alu::Div } else { Alu::DivU };
        match state.slots[Slot(cell.shift())] {
            0 => 0,
            _ => op.apply(width(WIDTH), a, state.slots[cell.b()]),
        }
    }
}

/// A constant that is added at 64 bits must be small.
pub(crate) struct Arithmetic<const OP: usize, const WIDTH: usize, const CONSTANT: bool>;
impl<const OP: usize, const WIDTH: usize, const CONSTANT: bool> Formula
    for Arithmetic<OP, WIDTH, CONSTANT>
{
    #[inline(always)]
    fn value(a: u64, state: &State, cell: &Cell) -> u64 {
        let (op, width) = (const { Alu::ALL[OP] }, width(WIDTH));
        let is_small = matches!(op, Alu::Add) || !matches!(width, Width::W64);
        op.apply(width, a, second::<CONSTANT>(state, cell, is_small))
    }
}

/// For any width, an operation whose low bits depend on no higher ones. `Or` and `Xor` take `b`
/// or the constant, whichever is not zero.
pub(crate) struct Masked<const OP: usize>;
impl<const OP: usize> Formula for Masked<OP> {
    #[inline(always)]
    fn value(a: u64, state: &State, cell: &Cell) -> u64 {
        let op = const { Alu::ALL[OP] };
        let b = match op {
            Alu::Or | Alu::Xor => state.slots[cell.b()] | cell.constant,
            _ => state.slots[cell.b()],
        };
        op.apply(Width::W64, a, b) & cell.tail
    }
}

/// An operation on 32 bits, whose result is extended to 64.
pub(crate) struct Signed<const OP: usize, const CONSTANT: bool>;
impl<const OP: usize, const CONSTANT: bool> Formula for Signed<OP, CONSTANT> {
    #[inline(always)]
    fn value(a: u64, state: &State, cell: &Cell) -> u64 {
        let word = Arithmetic::<OP, { Width::W32 as usize }, CONSTANT>::value(a, state, cell);
        Extend::value(word, state, cell)
    }
}

/// `extra` is the scale of the index.
pub(crate) struct Lea;
impl Formula for Lea {
    #[inline(always)]
    fn value(a: u64, state: &State, cell: &Cell) -> u64 {
        let scaled = state.slots[cell.b()].wrapping_mul(cell.extra);
        a.wrapping_add(scaled).wrapping_add(cell.constant) & cell.tail
    }
}
