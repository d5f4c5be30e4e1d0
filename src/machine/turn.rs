//! A ring of eight registers that turns, as a stack of them does at each push and pop.

use super::{Op, Slot, Slots, Width};

const RING: u8 = 8;

/// Each register of the ring gets what was in the one that is `by` after it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Turn {
    first: Slot,
    by: u8,
}

impl Turn {
    pub(super) const NONE: Self = Self {
        first: Slot(0),
        by: 0,
    };

    pub(super) fn by_one(first: Slot, is_pop: bool) -> Self {
        let by = if is_pop { 1 } else { RING - 1 };
        Self { first, by }
    }

    /// Both turns, which must be of the same ring.
    pub(super) fn then(self, next: Self) -> Self {
        let by = (self.by + next.by) % RING;
        Self { by, ..next }
    }

    /// Where the value that is due to come to a slot lies until the turn is made.
    pub(super) fn source(self, slot: Slot) -> Slot {
        match slot.0.wrapping_sub(self.first.0) {
            place @ ..RING => Slot(self.first.0 + (place + self.by) % RING),
            _ => slot,
        }
    }

    pub(super) fn make(self, slots: &mut Slots) {
        slots.0[self.first.0.into()..][..RING.into()].rotate_left(self.by.into());
    }

    /// The moves that make it.
    pub(super) fn moves(self, spare: Slot) -> impl Iterator<Item = Op> {
        let cycles = self.by & self.by.wrapping_neg();
        (0..cycles).flat_map(move |cycle| {
            let start = Slot(self.first.0 + cycle);
            let next = move |&slot: &Slot| Some(self.source(slot)).filter(|&it| it != start);
            let ring = std::iter::successors(Some(start), next);
            let written = [spare].into_iter().chain(ring.clone());
            written.zip(ring.chain([spare])).map(|(to, from)| Op::Move {
                to,
                from: from.into(),
                width: Width::W64,
            })
        })
    }
}
