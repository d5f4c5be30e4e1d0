//! Gives a trace's operations other slots than those that they were lowered with.

use crate::machine::turn::Turn;
use crate::machine::{Op, Slot};

const TEMPORARIES: u8 = Slot::SPARE[0].0 - Slot::FIRST_TEMPORARY;

pub(super) struct Renaming {
    /// What is owed to the ring, whose registers are renamed in place of being moved.
    pub turn: Turn,
    /// Instructions take the temporaries in rotation, so that a later one can still read a value.
    first_temporary: u8,
    taken: u8,
}

impl Renaming {
    pub(super) fn new() -> Self {
        Self {
            turn: Turn::NONE,
            first_temporary: 0,
            taken: 0,
        }
    }

    pub(super) fn begin_instruction(&mut self) {
        self.first_temporary =
            (self.first_temporary + std::mem::take(&mut self.taken)) % TEMPORARIES;
    }

    fn temporary(&self, number: u8) -> Slot {
        Slot(Slot::FIRST_TEMPORARY + (self.first_temporary + number) % TEMPORARIES)
    }

    pub(super) fn apply(&mut self, op: Op) -> Op {
        op.renamed(|slot| match slot.0.wrapping_sub(Slot::FIRST_TEMPORARY) {
            number @ ..TEMPORARIES => {
                self.taken = self.taken.max(number + 1);
                self.temporary(number)
            }
            _ => self.turn.source(slot),
        })
    }

    /// The moves that put the ring's registers in their own slots, as an exit needs them.
    pub(super) fn settle(&mut self) -> impl Iterator<Item = Op> + use<> {
        std::mem::replace(&mut self.turn, Turn::NONE).moves(self.temporary(self.taken))
    }
}
