//! An edit that has been proven on its real source, with the lines that it points to.

use super::version::Version;
use crate::asm::Loc;
use crate::grading::edits::{Change, Edit, Idea, RowKind};
use crate::grading::result::Certainty;

/// Where a change is, as seen from a line that it points to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Side {
    On,
    Before,
    After,
    /// Another line moves to just after it.
    Gains,
}

#[derive(Clone)]
pub(crate) struct Pointer {
    pub loc: Loc,
    pub side: Side,
    /// How much of its mend's weight it gives the line.
    pub share: f32,
    pub idea: &'static Idea,
}

/// What was done about one slip or two.
#[derive(Clone, Default)]
pub(crate) struct Changes {
    pub pointers: Vec<Pointer>,
    /// For staff, one for each change.
    pub descriptions: Vec<String>,
}

pub(crate) struct Mend {
    pub changes: Changes,
    /// [`Certainty::MendsAll`] stands for every way of passing them all.
    pub reach: Certainty,
    /// How likely it is to be what a tutor would do.
    pub worth: f32,
}

pub(crate) struct Found {
    pub mends: Vec<Mend>,
    /// The lines at which an edit brings the failure nearer to passing, each with how much that counts.
    pub gains: Vec<(Loc, f32)>,
    /// How suspect each row is.
    pub suspicions: Vec<f32>,
}

impl Changes {
    /// Adds an edit of a version whose lines came from where `origin` says.
    pub(crate) fn and(
        mut self,
        version: &Version,
        edit: &Edit,
        origin: &dyn Fn(Loc) -> Loc,
    ) -> Self {
        let (listing, idea) = (&version.listing, edit.idea);
        let loc = |row: usize| origin(listing.rows[row].span.loc);
        for (index, change) in edit.changes.iter().enumerate() {
            let mut point = |row: usize, side, share: f32| {
                let share = share * if index == 0 { 1.0 } else { 0.8 };
                self.pointers.push(Pointer {
                    loc: loc(row),
                    side,
                    share,
                    idea,
                });
            };
            match *change {
                Change::Insert { gap, .. } => {
                    // What ends a block belongs to the line above.
                    let after = listing.row_after(gap);
                    let is_label = |row: usize| listing.rows[row].kind == RowKind::Label;
                    if let Some(row) = after {
                        point(row, Side::Before, if is_label(row) { 0.85 } else { 1.0 });
                    }
                    if gap > 0 && after.is_none_or(|row| loc(row) != loc(gap - 1)) {
                        point(gap - 1, Side::After, 0.9);
                    }
                }
                // Of two neighbours that change places, either is the one that moves.
                Change::Move { row, gap } if gap == row + 2 && loc(row) != loc(row + 1) => {
                    point(row, Side::On, 1.0);
                    point(row + 1, Side::On, 0.9);
                }
                Change::Move { row, gap }
                    if row < listing.code && listing.rows[row].kind != RowKind::Label =>
                {
                    point(row, Side::On, 1.0);
                    point(gap - 1, Side::Gains, 0.3);
                }
                _ => point(change.row(), Side::On, 1.0),
            }
            self.descriptions
                .push(change.describe(listing, &|row| loc(row).line));
        }
        self
    }
}

impl Mend {
    pub(crate) fn certainty(&self, pointer: &Pointer) -> Certainty {
        match (self.reach, self.changes.descriptions.len(), pointer.side) {
            (Certainty::MendsAll, 1, Side::On) => Certainty::MendsAll,
            (Certainty::MendsAll, 1, Side::Before | Side::After) => Certainty::MendsAllByAdding,
            (Certainty::MendsAll, ..) => Certainty::MendsAllWithAnother,
            (reach, ..) => reach,
        }
    }
}

/// What is left of a weight for so much oddness. Powers would differ from machine to machine.
pub(crate) fn discount(oddness: f32) -> f32 {
    const LEFT_BY_A_FIFTIETH: f32 = 0.972_5;
    let fiftieths = (50.0 * oddness).clamp(0.0, 250.0).round() as usize;
    (0..fiftieths).fold(1.0, |left, _| left * LEFT_BY_A_FIFTIETH)
}
