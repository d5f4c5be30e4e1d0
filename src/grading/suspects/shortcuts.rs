//! Tells from the failing run alone that an edit changes nothing, or does what another one does.

use std::sync::Arc;

use super::bench::Bench;
use super::seen::Part;
use crate::grading::edits::{Acts, Change, FLAGS, Leads, Listing, RowKind};

/// A text that is added, and the first of the gaps at which it does the same.
pub(crate) type Likeness = (Arc<str>, usize);

pub(crate) enum Shortcut {
    /// The failing run goes just as it did.
    Idle,
    /// It reads a register that never holds anything there.
    Senseless,
    Like(Likeness),
}

pub(crate) struct Shortcuts<'s> {
    pub listing: &'s Listing,
    pub parts: &'s [Part],
    pub leads: &'s Leads,
}

impl Shortcuts<'_> {
    pub(crate) fn of(&self, bench: &Bench<'_>, change: &Change) -> Option<Shortcut> {
        let rows = self.listing.code();
        match *change {
            Change::Insert { gap, ref text } => {
                let new = bench.acts(change)?;
                let next = (gap..rows.len()).find(|&at| rows[at].kind != RowKind::Label);
                if next.is_some_and(|next| self.reads_nothing(new, next)) {
                    return Some(Shortcut::Senseless);
                } else if new.only_sets_registers() && new.set() & self.leads.live[gap] == 0 {
                    return Some(Shortcut::Idle);
                }
                let passed = (0..gap).rev().take_while(|&at| self.commute(new, at));
                Some(Shortcut::Like((text.clone(), gap - passed.count())))
            }
            Change::Replace { row, .. } => {
                let is_senseless = self.reads_nothing(bench.acts(change)?, row);
                is_senseless.then_some(Shortcut::Senseless)
            }
            Change::Drop { .. } => None,
            Change::Move { row, gap } => {
                let mut passed = if gap < row { gap..row } else { row + 1..gap };
                let is_idle = rows[row].kind == RowKind::Instruction
                    && passed.all(|at| self.commute(&rows[row].acts, at));
                is_idle.then_some(Shortcut::Idle)
            }
        }
    }

    /// To store a register may be to save it, and to read one that it writes may be to clear it.
    fn reads_nothing(&self, new: &Acts, row: usize) -> bool {
        let (part, old) = (&self.parts[row], &self.listing.rows[row].acts);
        part.is_in_time && !new.stores && new.reads & !(new.writes | part.set | old.reads) != 0
    }

    /// Whether it makes no difference which of two neighbours runs first.
    fn commute(&self, one: &Acts, row: usize) -> bool {
        let (part, row) = (&self.parts[row], &self.listing.rows[row]);
        let other = &row.acts;
        let disturbs = |a: &Acts, b: &Acts| {
            a.writes & (b.reads | b.writes) != 0 || a.stores && (b.stores || b.loads)
        };
        let flags_matter = (part.live_before | part.live_after) & FLAGS != 0 || !part.is_in_time;
        row.kind == RowKind::Instruction
            && one.runs_straight()
            && other.runs_straight()
            && !(disturbs(one, other) || disturbs(other, one))
            && !(one.flags && other.flags && flags_matter)
    }
}
