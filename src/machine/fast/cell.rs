//! An operation with its operands ready to use.

use super::thread::{Handler, UNLINKED};
use crate::machine::Slot;

/// A cell as it is filled in. Each action says what it takes the fields for.
#[derive(Clone, Copy)]
pub(crate) struct Draft {
    pub to: Slot,
    pub a: Slot,
    pub b: Slot,
    pub shift: u8,
    pub constant: u64,
    pub extra: u64,
    /// What is applied last: the mask of a result or of an address, or an exit's cost.
    pub tail: u64,
    /// The cell at which an exit's target starts. Other cells have their own uses for it.
    pub link: u32,
}

pub(crate) const BLANK: Draft = Draft {
    to: Slot::ZERO,
    a: Slot::ZERO,
    b: Slot::ZERO,
    shift: 0,
    constant: 0,
    extra: 0,
    tail: 0,
    link: UNLINKED,
};

#[derive(Clone, Copy)]
pub(crate) struct Cell {
    pub handler: Handler,
    /// The slots, the shift and the low half of the constant. A handler is limited by the host's
    /// loads, so one load and some shifts are quicker than a load for each.
    operands: u64,
    pub constant: u64,
    pub extra: u64,
    pub tail: u64,
    pub link: u32,
}

/// Whether [`Cell::small_constant`] gives this one whole.
pub(crate) fn is_small(constant: u64) -> bool {
    constant as i32 as u64 == constant
}

impl Cell {
    pub(crate) fn new(handler: Handler, draft: Draft) -> Self {
        let bytes = [draft.to.0, draft.shift, draft.b.0, draft.a.0];
        Self {
            handler,
            operands: draft.constant << 32 | u64::from(u32::from_le_bytes(bytes)),
            constant: draft.constant,
            extra: draft.extra,
            tail: draft.tail,
            link: draft.link,
        }
    }

    #[inline(always)]
    pub(crate) fn to(&self) -> Slot {
        Slot(self.operands as u8)
    }

    #[inline(always)]
    pub(crate) fn shift(&self) -> u8 {
        (self.operands >> 8) as u8
    }

    #[inline(always)]
    pub(crate) fn b(&self) -> Slot {
        Slot((self.operands >> 16) as u8)
    }

    #[inline(always)]
    pub(crate) fn a(&self) -> Slot {
        Slot((self.operands >> 24) as u8)
    }

    /// The same with another slot for `a` (0) or `b` (1).
    #[inline(always)]
    pub(crate) fn reading(&self, operand: usize, slot: Slot) -> Self {
        let shift = 24 - 8 * operand;
        Self {
            operands: self.operands & !(0xFF << shift) | u64::from(slot.0) << shift,
            ..*self
        }
    }

    /// The low half of the constant, extended by its sign.
    #[inline(always)]
    pub(crate) fn small_constant(&self) -> u64 {
        (self.operands as i64 >> 32) as u64
    }
}
