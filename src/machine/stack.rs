//! Where the stack lies, and how deep it has been.

use super::{FaultKind, Slot};

/// How far beyond its limit an address still counts as the stack's. A stack pointer farther away
/// than this belongs to a stack of the program's own making.
const OVERFLOW_ZONE: u64 = 16 << 20;
const UNDERFLOW_ZONE: u64 = 64 << 10;

/// All but `bytes` are in the stack pointer's own unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stack {
    pub pointer: Slot,
    pub grows_up: bool,
    /// Where depth is counted from.
    pub start: u64,
    /// The greatest depth that is allowed.
    pub limit: u64,
    /// The greatest depth so far.
    pub deepest: u64,
    /// In a flat memory, how far beyond the limit the pointer still counts as the stack's. There,
    /// an address that is not mapped says nothing of the stack.
    pub flat_zone: Option<u64>,
    /// The address of the first byte that is set aside for it, and that after the last.
    pub bytes: (u64, u64),
}

impl Default for Stack {
    fn default() -> Self {
        Self {
            pointer: Slot::ZERO,
            grows_up: false,
            start: 0,
            limit: 0,
            deepest: 0,
            flat_zone: None,
            bytes: (0, 0),
        }
    }
}

impl Stack {
    #[inline]
    pub(crate) fn holds(&self, address: u64) -> bool {
        (self.bytes.0..self.bytes.1).contains(&address)
    }

    /// Negative on the far side of the start.
    #[inline(always)]
    pub(crate) fn depth_at(&self, pointer: u64) -> i64 {
        let down = self.start.wrapping_sub(pointer) as i64;
        if self.grows_up {
            down.wrapping_neg()
        } else {
            down
        }
    }

    /// Records the pointer's new value, and says whether it is allowed.
    #[inline(always)]
    pub(super) fn watch(&mut self, pointer: u64) -> bool {
        let depth = self.depth_at(pointer);
        if (self.deepest as i64..=self.limit as i64).contains(&depth) {
            self.deepest = depth as u64;
        }
        !self.overflows(depth)
    }

    fn overflows(&self, depth: i64) -> bool {
        let zone = self.flat_zone.unwrap_or(OVERFLOW_ZONE);
        (self.limit as i64 + 1..(self.limit + zone) as i64).contains(&depth)
    }

    /// What it is to use `address`, which is not mapped.
    pub(super) fn fault_at(&self, address: u64) -> FaultKind {
        match self.depth_at(address) {
            _ if self.grows_up || self.flat_zone.is_some() => FaultKind::BadAddress,
            depth if self.overflows(depth) => FaultKind::StackOverflow,
            depth if depth <= 0 && depth.unsigned_abs() < UNDERFLOW_ZONE => {
                FaultKind::StackUnderflow
            }
            _ => FaultKind::BadAddress,
        }
    }
}
