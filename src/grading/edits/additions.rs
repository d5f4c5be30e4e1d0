//! A line that is added, or that is put in place of one that sets the same register.

use std::ops::Range;

use smallvec::smallvec;

use super::offers::Offers;
use super::place::{Addition, Place};
use super::{Change, FLAGS, Row, RowKind, ideas};

/// How many of the program's own lines are tried again elsewhere.
const MOST_COPIED: usize = 80;

impl Offers<'_> {
    pub(super) fn additions(&mut self, function: &Range<usize>) {
        let (rows, leads) = (&self.listing.rows, self.leads);
        let gaps = leads.gaps[function.start..=function.end].iter();
        let most = gaps.fold(0.0, |most, it| it.max(most));
        if most == 0.0 {
            return;
        }
        let mut all = self.phrased(&rows[function.clone()], most * Place::BEST);
        for index in function.clone().filter(|&at| leads.rows[at] > 0.0) {
            self.in_place_of(index, &all);
        }
        all.extend(self.copies(function));
        let back = rows[function.clone()]
            .iter()
            .filter(|row| row.acts.jumps_back());
        let loops: Vec<_> = back.filter_map(|row| row.acts.target).collect();
        let first = function.start + usize::from(rows[function.start].kind == RowKind::Label);
        for gap in first..=function.end {
            if leads.gaps[gap] == 0.0 || gap > 0 && rows[gap - 1].acts.leaves {
                continue;
            }
            let (before, after) = (&rows[function.start..gap], &rows[gap..function.end]);
            let place = Place::of(before, after, &loops, self.reference);
            let is_vain =
                |it: &Addition| it.only_sets && (it.subject | FLAGS) & leads.live[gap] == 0;
            for addition in all.iter().filter(|it| !is_vain(it)) {
                let weight = addition.weight * place.suits(addition) * self.likeness(addition, gap);
                self.offer(
                    weight,
                    leads.gaps[gap] * addition.need,
                    addition.idea,
                    || {
                        let text = addition.text.clone();
                        smallvec![Change::Insert { gap, text }]
                    },
                );
            }
        }
    }

    fn in_place_of(&mut self, index: usize, all: &[Addition]) {
        let acts = &self.listing.rows[index].acts;
        for addition in all {
            let is_exit = addition.idea == ideas::NO_EXIT;
            let (share, idea) = match acts.target {
                _ if is_exit && (acts.leaves || acts.target.is_some()) => (0.15, ideas::TARGET),
                None if !is_exit && addition.subject & acts.writes != 0 => (0.4, ideas::OPERATION),
                _ => continue,
            };
            self.offer(
                addition.weight * share,
                self.leads.rows[index],
                idea,
                || {
                    let text = addition.text.clone();
                    smallvec![Change::Replace { row: index, text }]
                },
            );
        }
    }

    /// The program's own lines again, and those that undo them.
    fn copies(&self, function: &Range<usize>) -> Vec<Addition> {
        let rows = self.listing.code();
        let plain = |row: &Row| Vec::from_iter(row.text.split_whitespace()).join(" ");
        let is_portable = |&at: &usize| {
            let row = &rows[at];
            row.kind == RowKind::Instruction
                && (function.contains(&at) || row.acts.target.is_none() || row.acts.calls())
        };
        let mut all: Vec<Addition> = Vec::new();
        for at in function
            .clone()
            .chain(0..function.start)
            .chain(function.end..rows.len())
            .filter(is_portable)
        {
            let (row, text, is_own) = (&rows[at], plain(&rows[at]), function.contains(&at));
            if let Some(known) = all.iter_mut().find(|known| *known.text == text) {
                known.copied.push(at);
                continue;
            } else if all.len() >= MOST_COPIED {
                break;
            }
            let on_stack = (row.acts.reads | row.acts.writes)
                & self.reference.abi.stack_pointer.register_bit()
                != 0;
            let idea = if on_stack && !row.acts.calls() {
                ideas::NO_STACK
            } else {
                ideas::NO_LINE
            };
            let mut add = |text: String, weight, copied| {
                all.push(Addition {
                    text: text.into(),
                    weight,
                    idea,
                    need: self.need_of(row.acts.writes),
                    subject: row.acts.writes,
                    only_sets: false,
                    copied,
                });
            };
            add(text, if is_own { 0.05 } else { 0.02 }, vec![at]);
            if let Some(undoing) = self.undoing(row).filter(|_| is_own) {
                add(undoing, if on_stack { 0.3 } else { 0.05 }, Vec::new());
            }
        }
        all
    }

    fn undoing(&self, row: &Row) -> Option<String> {
        let (head, mnemonic) = (row.head?, row.mnemonic());
        let stem = self.reference.stem(&mnemonic);
        let habits = self.reference.habits;
        let number = row
            .operands
            .last()
            .filter(|it| !row.is_bracketed(it))
            .and_then(|it| super::numbers_in(row, it).next());
        match (&row.operands[..], number) {
            ([_, _, _], Some(number)) => Some(number.changed(row, -number.value)),
            ([a, b], None) if self.reference.is_among(row, habits.copies) => {
                Some(row.with(&[(a.span, row.spelt(b.span)), (b.span, row.spelt(a.span))]))
            }
            _ => {
                let mut pairs = habits
                    .opposites
                    .split(", ")
                    .filter_map(|it| it.split_once(' '));
                let (one, other) = pairs.find(|&(one, other)| one == stem || other == stem)?;
                let other = if one == stem { other } else { one };
                Some(
                    row.with(&[(
                        head,
                        &self
                            .reference
                            .spelling(&format!("{other}{}", &mnemonic[stem.len()..]))?,
                    )]),
                )
            }
        }
    }

    /// A copy is likelier among the sort of lines that its original stands among.
    fn likeness(&self, addition: &Addition, gap: usize) -> f32 {
        let rows = self.listing.code();
        let head = |at: usize| rows.get(at).and_then(|row| Some(row.spelt(row.head?)));
        let alike = |a, b| head(a).is_some() && head(a) == head(b);
        let likeness = |&at: &usize| match alike(at.wrapping_sub(1), gap.wrapping_sub(1)) as u8
            + alike(at + 1, gap) as u8
        {
            _ if at == gap || at + 1 == gap => 0.3,
            0 => 1.0,
            1 => 2.5,
            _ => 6.0,
        };
        addition
            .copied
            .iter()
            .take(8)
            .map(likeness)
            .reduce(f32::max)
            .unwrap_or(1.0)
    }
}
