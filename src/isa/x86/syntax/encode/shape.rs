//! A quick first test of whether a form may take some operands. Most of a mnemonic's forms fail it.

use iced_x86::Register;

use super::super::instruction::Operand;
use super::forms::Slot;

const OTHER_REGISTER: u8 = 0x10;
const MEMORY: u8 = 0x20;
const CONSTANT: u8 = 0x40;
const ABSENT: u8 = 0x80;

/// A byte for each operand, with a bit for each kind that it is or may be. A general register's
/// bit is its size.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shape(u64);

fn kind_of(register: Register) -> u8 {
    match register.is_gpr() {
        true => register.size() as u8,
        false => OTHER_REGISTER,
    }
}

impl Shape {
    pub(crate) const ANY: Self = Self(u64::MAX);

    fn new(kinds: impl DoubleEndedIterator<Item = u8>) -> Self {
        let none = u64::from_le_bytes([ABSENT; 8]);
        Self(kinds.rfold(none, |later, kind| later << 8 | u64::from(kind)))
    }

    pub(crate) fn of_operands(operands: &[Operand]) -> Self {
        Self::new(operands.iter().map(|operand| match *operand {
            Operand::Register(register) => kind_of(register),
            Operand::Memory(_) => MEMORY,
            Operand::Immediate(_) => CONSTANT,
        }))
    }

    pub(crate) fn of_slots(slots: &[Slot]) -> Self {
        Self::new(slots.iter().map(|slot| match *slot {
            Slot::Register {
                first, or_memory, ..
            } => kind_of(first) | (MEMORY * u8::from(or_memory)),
            Slot::Memory | Slot::Offset => MEMORY,
            Slot::Immediate { .. } | Slot::One | Slot::Target(_) => CONSTANT,
        }))
    }

    pub(crate) fn admits(self, operands: Self) -> bool {
        operands.0 & !self.0 == 0
    }
}
