//! A `nop` that was forgotten after a branch with a delay slot.

use smallvec::smallvec;

use super::{Change, Offers, ideas};

/// It is the commonest slip where there are slots.
const WEIGHT: f32 = 2.0;

impl Offers<'_> {
    pub(super) fn empty_slot(&mut self, index: usize) {
        let (rows, gap) = (&self.listing.rows, index + 1);
        let filler = self.reference.habits.filler;
        if rows[index].acts.has_slot && rows.get(gap).is_some_and(|row| row.mnemonic() != filler) {
            self.offer(WEIGHT, self.leads.rows[index], ideas::NO_NOP, || {
                let text = filler.into();
                smallvec![Change::Insert { gap, text }]
            });
        }
    }
}
