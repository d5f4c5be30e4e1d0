//! Puts shifts, extensions and products by constants in the one form of a `Field` cell.

use crate::machine::fast::cell::{BLANK, Draft};
use crate::machine::{Alu, Op, Slot, Value, Width};

/// `to = (from * factor >> shift) & mask`, where the shift keeps the sign.
#[derive(Clone, Copy)]
pub(super) struct Shifting {
    to: Slot,
    from: Slot,
    /// How much of `from` matters.
    read: Width,
    factor: u64,
    shift: u32,
    mask: u64,
}

impl Shifting {
    pub(super) fn of(op: Op) -> Option<Self> {
        let (to, from, read) = match op {
            Op::Extend {
                to, from, width, ..
            }
            | Op::Alu {
                to, a: from, width, ..
            } => (to, from, width),
            _ => return None,
        };
        let Value::Slot(from) = from else { return None };
        let (unused, mask) = (64 - read.bits(), read.mask());
        let (factor, shift, mask) = match op {
            Op::Extend { into, .. } => (1 << unused, unused, into.mask()),
            Op::Alu {
                op,
                b: Value::Const(b),
                ..
            } => {
                let count = read.shift_count(b);
                match op {
                    Alu::Mul => (b, 0, mask),
                    Alu::Shl => (1 << count, 0, mask),
                    Alu::Shr => (1, count, mask >> count),
                    Alu::Sar => (1 << unused, (unused + count).min(63), mask),
                    _ => return None,
                }
            }
            _ => return None,
        };
        Some(Self {
            to,
            from,
            read,
            factor,
            shift,
            mask,
        })
    }

    /// Both at once, if `next` undoes some of this one's shift, or reads only its product.
    pub(super) fn then(self, next: Self) -> Option<Self> {
        let raised = next.factor.trailing_zeros();
        let only_raises = next.shift == 0 && next.factor.is_power_of_two();
        if next.from == self.to && only_raises && raised <= self.shift && self.shift > 0 {
            return Some(Self {
                to: next.to,
                shift: self.shift - raised,
                mask: (self.mask & next.read.mask()) << raised & next.mask,
                ..self
            });
        }
        let is_whole = self.shift == 0 && next.read.mask() & !self.mask == 0;
        (is_whole && next.from == self.to).then_some(Self {
            from: self.from,
            read: self.read,
            factor: self.factor.wrapping_mul(next.factor),
            ..next
        })
    }

    pub(super) fn cell(self) -> Draft {
        Draft {
            to: self.to,
            a: self.from,
            constant: self.factor,
            shift: self.shift as u8,
            tail: self.mask,
            ..BLANK
        }
    }
}
