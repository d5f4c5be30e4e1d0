//! Instructions and register accesses in one word, so that one addition counts both.

use crate::machine::State;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally(pub u64);

impl Tally {
    pub fn new(instructions: u64, registers: u64) -> Self {
        Self(instructions << 32 | registers)
    }

    /// A tally that turns negative once it has counted so many instructions.
    pub fn expiring_after(instructions: u64) -> Self {
        Self::new((1 << 31) - instructions, 0)
    }

    #[inline(always)]
    pub fn has_expired(self) -> bool {
        (self.0 as i64) < 0
    }

    #[inline(always)]
    pub fn plus(self, other: Tally) -> Self {
        Self(self.0.wrapping_add(other.0))
    }

    pub fn since(self, start: Tally) -> Self {
        Self(self.0.wrapping_sub(start.0))
    }

    pub fn pay(self, state: &mut State) {
        state.instructions += self.0 >> 32;
        state.register_accesses += self.0 & u64::from(u32::MAX);
    }
}
