//! Lines that are dropped or moved.

use std::ops::Range;

use smallvec::smallvec;

use super::offers::Offers;
use super::{Change, RowKind, ideas};

/// How many rows a line may have strayed.
const FARTHEST: usize = 30;
const FARTHEST_FOR_LABEL: usize = 8;

impl Offers<'_> {
    pub(super) fn moves(&mut self, function: &Range<usize>) {
        let rows = &self.listing.rows;
        for index in function.clone() {
            let (row, own) = (&rows[index], self.leads.rows[index]);
            let is_label = row.kind == RowKind::Label;
            if is_label && (index == function.start || row.name().parse::<u32>().is_ok()) {
                continue;
            }
            if !is_label {
                self.offer(0.08, own, ideas::EXTRA, || {
                    smallvec![Change::Drop { row: index }]
                });
                self.exchanges(index, function);
                self.renamings(index, function);
            }
            let farthest = if is_label {
                FARTHEST_FOR_LABEL
            } else {
                FARTHEST
            };
            let first = index.saturating_sub(farthest).max(function.start + 1);
            // To move up by one row is to move the row above down.
            for gap in (first..=function.end.min(index + farthest))
                .filter(|gap| !(index..index + 3).contains(&(gap + 1)))
            {
                let passed = &rows[if gap < index {
                    gap..index
                } else {
                    index + 1..gap
                }];
                let labels = passed
                    .iter()
                    .filter(|row| row.kind == RowKind::Label)
                    .count();
                let turns = labels
                    + passed
                        .iter()
                        .filter(|row| row.acts.target.is_some())
                        .count();
                let is_edge = [gap - 1, gap]
                    .iter()
                    .filter_map(|&at| rows.get(at))
                    .any(|row| row.kind == RowKind::Label || row.acts.target.is_some());
                let is_at_label = rows[gap - 1..function.end.min(gap + 1)]
                    .iter()
                    .any(|row| row.kind == RowKind::Label);
                let (weight, idea) = match (is_label, passed.len()) {
                    (true, _) if labels == passed.len() => continue,
                    (true, count) if is_at_label => (0.08 / count as f32, ideas::LABEL),
                    (true, count) => (0.5 / count as f32, ideas::LABEL),
                    (false, 1) if labels == 1 => (0.5, ideas::MISPLACED),
                    (false, 1) => (0.15, ideas::SEQUENCE),
                    (false, count) if turns == 0 => (0.2 / count as f32, ideas::SEQUENCE),
                    (false, count) => (
                        if is_edge { 0.8 } else { 0.4 } / (count + 2) as f32,
                        ideas::MISPLACED,
                    ),
                };
                let suspicion = own.max(self.leads.gaps[gap] / 2.0);
                self.offer(weight, suspicion, idea, || {
                    smallvec![Change::Move { row: index, gap }]
                });
            }
        }
        self.frames(function);
        self.blocks(function);
    }

    /// A few rows that belong together, such as a test and its branch, or a call and what it needs.
    fn blocks(&mut self, function: &Range<usize>) {
        const LONGEST: usize = 4;
        let rows = &self.listing.rows;
        let is_edge = |gap: usize| {
            let is_label = |at: usize| rows[at].kind == RowKind::Label;
            gap == function.end
                || is_label(gap)
                || is_label(gap - 1)
                || !rows[gap - 1].acts.runs_straight()
        };
        for start in function.start + 1..function.end {
            let ends = (start + 2..=function.end).take(LONGEST - 1);
            for block in ends.filter(|&end| is_edge(end)).map(|end| start..end) {
                if rows[block.clone()]
                    .iter()
                    .any(|it| it.kind == RowKind::Label)
                {
                    continue;
                }
                let first = start.saturating_sub(FARTHEST / 2).max(function.start + 1);
                let gaps = (first..start).chain((block.end + 1..=function.end).take(FARTHEST / 2));
                for gap in gaps.filter(|&gap| is_edge(gap)) {
                    let passed = if gap < start {
                        start - gap
                    } else {
                        gap - block.end
                    };
                    let weight = if is_edge(start) { 0.2 } else { 0.05 } / (passed + 2) as f32;
                    let suspicion = self.leads.rows[start].max(self.leads.gaps[gap] / 2.0);
                    self.offer(weight, suspicion, ideas::MISPLACED, || {
                        block.clone().map(|row| Change::Move { row, gap }).collect()
                    });
                }
            }
        }
    }
}
