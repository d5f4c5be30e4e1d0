//! How well a place in the code suits each sort of missing line.

use super::{Idea, Reference, Row, RowKind, ideas};
use crate::machine::Flow;

/// How many rows a gap is from the things that some lines belong next to.
pub(crate) struct Place {
    to_loop: usize,
    from_entry: usize,
    to_repeat: usize,
    to_call: usize,
    from_call: usize,
    ends_block: bool,
    /// Whether a neighbour gives a register its first value.
    among_starts: bool,
}

impl Place {
    /// `loops` holds the addresses at which loops start.
    pub(crate) fn of(before: &[Row], after: &[Row], loops: &[u64], reference: &Reference) -> Self {
        const FAR: usize = 4;
        let to = |is: &dyn Fn(&Row) -> bool| after.iter().take(FAR).position(is).unwrap_or(FAR);
        Self {
            to_loop: to(&|row| {
                row.kind == RowKind::Label && loops.contains(&row.acts.addresses.start)
            }),
            from_entry: before.len().saturating_sub(1),
            to_repeat: to(&|row| row.acts.jumps_back()),
            to_call: to(&|row| {
                row.acts.calls()
                    || row.acts.flow == Flow::Return
                    || row.acts.leaves
                    || reference.is_among(row, reference.habits.divisions)
            }),
            from_call: before
                .iter()
                .rev()
                .take(FAR)
                .position(|row| row.acts.calls())
                .unwrap_or(FAR),
            among_starts: before.last().into_iter().chain(after.first()).any(|row| {
                row.acts.writes != 0
                    && row.acts.reads & !row.acts.writes == 0
                    && row.text.ends_with(['0', '1'])
            }),
            ends_block: after.first().is_none_or(|row| row.kind == RowKind::Label),
        }
    }

    pub(crate) fn suits(&self, idea: &Idea) -> f32 {
        let nearness = |rows: usize| [1.0, 0.8, 0.6, 0.4, 0.25][rows.min(4)];
        match idea {
            _ if idea == ideas::NO_EXIT => f32::from(self.ends_block),
            _ if idea == ideas::NO_START => {
                nearness(self.to_loop.min(self.to_call + 1).min(self.from_entry))
                    * if self.among_starts { 1.3 } else { 1.0 }
            }
            _ if idea == ideas::NO_STEP => {
                nearness(self.to_repeat.min(if self.ends_block { 2 } else { 3 }))
            }
            _ if idea == ideas::NO_COPY => nearness(
                self.to_call
                    .min(self.from_call)
                    .min(self.to_loop + 1)
                    .min(self.from_entry + 1)
                    .min(3),
            ),
            _ => nearness(self.to_call.min(self.from_call + 1).min(2)),
        }
    }
}
