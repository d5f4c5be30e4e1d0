//! The cells that make a test.

use std::hint::select_unpredictable;

use super::{second, width, write};
use crate::machine::fast::cell::Cell;
use crate::machine::fast::thread::{Action, Turn};
use crate::machine::{Cond, Slot, State, Test, Value, Width};

/// In place of a condition: `a` lies no more than `extra` above the constant, wrapping round. That
/// is what most comparisons with a constant come to.
pub(crate) const WITHIN: usize = Cond::ALL.len();

/// The constant and `extra` for [`WITHIN`], if the test can be put so.
pub(crate) fn passing_range(test: Test) -> Option<(u64, u64)> {
    let Value::Const(b) = test.b else { return None };
    let mask = test.width.mask();
    let least = match test.cond {
        Cond::Lt | Cond::Ge | Cond::Le | Cond::Gt => mask / 2 + 1,
        _ => 0,
    };
    let rank = b.wrapping_sub(least) & mask;
    let (first, length) = match test.cond {
        Cond::Eq => (b, 0),
        Cond::Ne => (b.wrapping_add(1), mask - 1),
        Cond::Lt | Cond::LtU => (least, rank.checked_sub(1)?),
        Cond::Le | Cond::LeU => (least, rank),
        Cond::Ge | Cond::GeU => (b, mask - rank),
        Cond::Gt | Cond::GtU => (b.wrapping_add(1), (mask - rank).checked_sub(1)?),
        _ => return None,
    };
    Some((first, length))
}

#[inline(always)]
fn holds<const COND: usize, const WIDTH: usize, const CONSTANT: bool>(
    state: &State,
    cell: &Cell,
) -> bool {
    let is_narrow = !matches!(width(WIDTH), Width::W64);
    let (a, b) = (
        state.slots[cell.a()],
        second::<CONSTANT>(state, cell, is_narrow),
    );
    match COND {
        WITHIN => Cond::LeU.holds(width(WIDTH), a.wrapping_sub(b), cell.extra),
        _ => const { Cond::ALL[COND % WITHIN] }.holds(width(WIDTH), a, b),
    }
}

macro_rules! checks {
    ($($(#[$doc:meta])* $action:ident $gives:literal |$holds:ident, $state:pat_param, $cell:pat_param| $turn:expr;)*) => {$(
        $(#[$doc])*
        pub(crate) struct $action<const COND: usize, const WIDTH: usize, const CONSTANT: bool>;
        impl<const COND: usize, const WIDTH: usize, const CONSTANT: bool> Action
            for $action<COND, WIDTH, CONSTANT>
        {
            const GIVES: bool = $gives;
            const TAKES: [bool; 2] = [true, !CONSTANT && COND > Cond::Ne as usize];

            #[inline(always)]
            fn quickly(state: &mut State, cell: &Cell) -> Turn {
                let $holds = holds::<COND, WIDTH, CONSTANT>(state, cell);
                let ($state, $cell) = (state, cell);
                $turn
            }
        }
    )*};
}

checks! {
    Branch false |holds, _, _| if holds { Turn::Exit } else { Turn::Next };
    FaultIf false |holds, _, _| if holds { Turn::Slow } else { Turn::Next };
    Compare true |holds, state, cell| write(state, cell, holds.into());
    /// The low bytes of `link` name the slots to take if the test holds and if it does not.
    Choose true |holds, state, cell| {
        let [yes, no, ..] = cell.link.to_le_bytes();
        let (yes, no) = (state.slots[Slot(yes)], state.slots[Slot(no)]);
        write(state, cell, select_unpredictable(holds, yes, no) & cell.tail)
    };
}
