//! How well a place in the code suits each sort of missing line.

use std::sync::Arc;

use super::{Idea, Reference, Row, RowKind, ideas};
use crate::machine::Flow;

/// So many rows away is as good as anywhere.
const FAR: usize = 4;

/// A line that may be missing.
pub(super) struct Addition {
    pub text: Arc<str>,
    pub weight: f32,
    /// How much more urgent it is for setting what is unset, or reading what is unread.
    pub need: f32,
    pub idea: &'static Idea,
    /// The register that it is about, and whether it does no more than set that.
    pub subject: u128,
    pub only_sets: bool,
    /// The rows that it is a copy of.
    pub copied: Vec<usize>,
}

/// How many rows a gap is from the things that some lines belong next to.
pub(super) struct Place {
    to_loop: usize,
    from_entry: usize,
    to_repeat: usize,
    to_call: usize,
    from_call: usize,
    /// Whether it follows a label, a branch or a load, as a test mostly does.
    opens_block: bool,
    ends_block: bool,
    /// Whether a neighbour gives a register its first value.
    among_starts: bool,
    /// Whether it parts rows that make or release a frame.
    in_frame: bool,
    /// Whether it parts a comparison from its branch.
    in_test: bool,
    /// The registers that the row above writes, and that the row below reads.
    made: u128,
    wanted: u128,
}

impl Place {
    /// The most that a place can suit a line.
    pub(super) const BEST: f32 = 1.7;

    /// `loops` holds the addresses at which loops start.
    pub(super) fn of(before: &[Row], after: &[Row], loops: &[u64], reference: &Reference) -> Self {
        let to = |is: &dyn Fn(&Row) -> bool| after.iter().take(FAR).position(is).unwrap_or(FAR);
        let pointer = reference.abi.stack_pointer.register_bit();
        let on_stack = |row: &Row| {
            (row.acts.reads | row.acts.writes) & pointer != 0 && row.acts.flow == Flow::Plain
        };
        let mut beyond_frame = after.iter().skip_while(|row| on_stack(row));
        let is_closing = beyond_frame
            .next()
            .is_some_and(|it| it.acts.flow == Flow::Return);
        let (above, below) = (before.last(), after.first());
        let is_opening = before.iter().skip(1).all(on_stack) && below.is_some_and(on_stack);
        let calls = |row: &Row| row.acts.calls();
        Self {
            to_loop: to(&|row| {
                row.kind == RowKind::Label && loops.contains(&row.acts.addresses.start)
            }),
            from_entry: before.iter().skip(1).skip_while(|it| on_stack(it)).count(),
            to_repeat: to(&|row| row.acts.jumps_back()),
            to_call: match is_closing {
                true => 0,
                false => to(&|row| {
                    calls(row)
                        || row.acts.leaves && !row.acts.jumps_back()
                        || reference.is_among(row, reference.habits.divisions)
                }),
            },
            from_call: (before.iter().rev().take(FAR).position(calls)).unwrap_or(FAR),
            opens_block: above.is_none_or(|row| {
                row.kind == RowKind::Label || row.acts.target.is_some() || row.acts.loads
            }),
            ends_block: below.is_none_or(|row| row.kind == RowKind::Label),
            among_starts: above.into_iter().chain(below).any(|row| {
                row.acts.writes != 0
                    && row.acts.reads & !row.acts.writes == 0
                    && row.text.ends_with(['0', '1'])
            }),
            in_frame: is_opening || is_closing && above.is_some_and(on_stack),
            in_test: above.is_some_and(|row| row.acts.flags && row.acts.writes == 0)
                && below.is_some_and(|row| row.acts.flags && row.acts.target.is_some()),
            made: above.map_or(0, |row| row.acts.writes),
            wanted: below.map_or(0, |row| row.acts.reads),
        }
    }

    pub(super) fn suits(&self, addition: &Addition) -> f32 {
        let nearness = |rows: usize| [1.0, 0.8, 0.6, 0.4, 0.25][rows.min(FAR)];
        let either = |is: bool, yes: f32, no: f32| if is { yes } else { no };
        let (idea, subject) = (addition.idea, addition.subject);
        let own = match () {
            _ if idea == ideas::NO_EXIT => return f32::from(self.ends_block),
            _ if idea == ideas::NO_STACK => {
                let is_end = self.in_frame || self.from_call == 0;
                return either(is_end, 1.3, nearness(self.to_call.min(self.from_call + 1)));
            }
            _ if idea == ideas::NO_GUARD => either(self.opens_block, 1.0, 0.3),
            _ if idea == ideas::NO_START => {
                nearness(self.to_loop.min(self.to_call).min(self.from_entry))
                    * either(self.among_starts, 1.3, 1.0)
            }
            _ if idea == ideas::NO_STEP => {
                nearness(self.to_repeat.min(if self.ends_block { 2 } else { 3 })).max(either(
                    subject & self.made != 0,
                    0.6,
                    0.0,
                ))
            }
            _ if idea == ideas::NO_COPY => {
                let to_others = self.to_loop.min(self.from_entry).min(2) + 1;
                nearness(self.to_call.min(self.from_call).min(to_others))
            }
            _ if idea == ideas::NO_CONVERSION || idea == ideas::NO_STORE => {
                either(subject & self.made != 0, 1.3, 0.5)
            }
            _ => nearness(self.to_call.min(self.from_call + 1).min(2)),
        };
        own * either(subject & self.wanted != 0, 1.3, 1.0)
            * either(self.in_frame || self.in_test, 0.35, 1.0)
    }
}
