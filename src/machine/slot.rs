//! The register file: numbered slots, which an ISA assigns as it likes within each class.

use std::ops::{Index, IndexMut};

/// One of 256 values of 64 bits. A narrower value is always held zero-extended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot(pub u8);

impl Slot {
    /// Slots below this are the guest's registers: always exact, and counted in the cost.
    pub const FIRST_FLAG: u8 = 128;
    /// Slots from `FIRST_FLAG` up to this are flags and other uncounted state. The fast engine
    /// drops a write to one if no instruction can go on to read it.
    /// From here on they are temporaries, which live for one instruction.
    pub const FIRST_TEMPORARY: u8 = 192;
    /// Reads as zero. What is written to it is discarded.
    pub const ZERO: Slot = Slot(255);
    /// Where writes to `ZERO` go.
    pub(super) const DISCARD: Slot = Slot(254);
    /// The fast engine's own, for constants that have no place in a cell.
    pub(super) const SPARE: [Slot; 4] = [Slot(250), Slot(251), Slot(252), Slot(253)];

    pub fn is_register(self) -> bool {
        self.0 < Self::FIRST_FLAG
    }

    /// Its bit in a set of registers; none if it is no register.
    pub(crate) fn register_bit(self) -> u128 {
        1_u128.unbounded_shl(self.0.into())
    }

    /// Its bit in a set of flag slots; none if it is no flag.
    pub(crate) fn flag_bit(self) -> u64 {
        1_u64.unbounded_shl(self.0.wrapping_sub(Self::FIRST_FLAG).into())
    }

    /// The members of a set of registers.
    pub fn each(mut registers: u128) -> impl Iterator<Item = Slot> {
        std::iter::from_fn(move || {
            let lowest = (registers != 0).then(|| Slot(registers.trailing_zeros() as u8));
            registers &= registers.wrapping_sub(1);
            lowest
        })
    }
}

/// Some registers and flags. A temporary is in no set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SlotSet {
    pub registers: u128,
    pub flags: u64,
}

impl SlotSet {
    pub(crate) fn insert(&mut self, slot: Slot) {
        self.registers |= slot.register_bit();
        self.flags |= slot.flag_bit();
    }

    pub(super) fn add(&mut self, other: Self) {
        self.registers |= other.registers;
        self.flags |= other.flags;
    }

    /// The first slot that is in both.
    #[inline]
    pub(super) fn shared(&self, other: &Self) -> Option<Slot> {
        let flags = self.flags & other.flags;
        let flag = || (flags != 0).then(|| Slot(Slot::FIRST_FLAG + flags.trailing_zeros() as u8));
        Slot::each(self.registers & other.registers)
            .next()
            .or_else(flag)
    }
}

/// Something kept for every slot. An index is a byte, so it needs no bounds check.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slots<T = u64>(pub [T; 256]);

impl<T: Copy + Default> Default for Slots<T> {
    fn default() -> Self {
        Self([T::default(); 256])
    }
}

impl<T> Index<Slot> for Slots<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, slot: Slot) -> &T {
        &self.0[usize::from(slot.0)]
    }
}

impl<T> IndexMut<Slot> for Slots<T> {
    #[inline(always)]
    fn index_mut(&mut self, slot: Slot) -> &mut T {
        &mut self.0[usize::from(slot.0)]
    }
}
