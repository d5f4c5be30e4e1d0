//! A register that is saved and restored: by a function, or round a call.

use std::ops::Range;

use smallvec::smallvec;

use super::offers::Offers;
use super::{Change, RowKind, ideas, numbers_in};
use crate::isa::{Duty, Link};
use crate::machine::{Flow, Slot};

/// How many rows a function's opening or closing may have.
const LONGEST_OPENING: usize = 8;

impl Offers<'_> {
    pub(super) fn saves(&mut self, function: &Range<usize>) {
        let (rows, abi) = (&self.listing.rows, self.reference.abi);
        if self.leads.rows[function.clone()]
            .iter()
            .all(|&row| row == 0.0)
        {
            return;
        }
        let own = &rows[function.clone()];
        let written = own.iter().fold(0, |all, row| all | row.acts.writes);
        let opening = own
            .iter()
            .take(2 * LONGEST_OPENING)
            .filter(|row| row.acts.stores);
        let stored = opening.fold(0, |all, row| all | row.acts.reads);
        let link = match abi.link {
            Link::Register(slot) => slot.register_bit(),
            _ => 0,
        };
        let owed = abi.with_duty(Duty::Saved) | link;
        for slot in Slot::each(written & owed & !stored).filter(|_| abi.convention.keeps_promises) {
            self.in_function(function, slot);
        }
        self.round_calls(function);
    }

    fn in_function(&mut self, function: &Range<usize>, slot: Slot) {
        let (rows, reference) = (&self.listing.rows, self.reference);
        let Some(name) = reference.name_of(slot, None) else {
            return;
        };
        let pointer = reference.abi.stack_pointer.register_bit();
        let on_stack = |at: &usize| {
            (rows[*at].acts.reads | rows[*at].acts.writes) & pointer != 0 && !rows[*at].acts.calls()
        };
        let entry = function.start + usize::from(rows[function.start].kind == RowKind::Label);
        let early = (entry..function.end).take(LONGEST_OPENING);
        let opened = early.clone().find(on_stack).unwrap_or(entry);
        let opening = (opened..function.end)
            .take(LONGEST_OPENING)
            .take_while(on_stack)
            .count();
        let returns = function
            .clone()
            .filter(|&at| rows[at].acts.flow == Flow::Return);
        // Each return, with how many rows before it release the frame.
        let closing = |at: usize| {
            (
                at,
                (entry..at)
                    .rev()
                    .take(LONGEST_OPENING)
                    .take_while(on_stack)
                    .count(),
            )
        };
        let returns: Vec<_> = returns
            .map(closing)
            .filter(|it| it.1 > 0 || opening == 0 || opened == entry)
            .collect();
        let pair = |this: &mut Self, weight, gap, back: usize, save: &str, restore: &str| {
            this.offer(weight, 2.0, ideas::NO_SAVE, || {
                let insert = |gap, text: &str| Change::Insert {
                    gap,
                    text: text.replace("{r}", name).into(),
                };
                let restores = returns
                    .iter()
                    .map(|&(at, closing)| insert(at - back.min(closing), restore));
                [insert(gap, save)].into_iter().chain(restores).collect()
            });
        };
        let saved_at = |at: usize| {
            let acts = &rows.get(at)?.acts;
            Slot::each(acts.reads & !pointer)
                .next()
                .filter(|_| acts.stores && on_stack(&at))
        };
        let longest = returns.iter().map(|it| it.1).max().unwrap_or(0);
        for (push, pop) in reference.habits.pushes {
            for gap in opened..=opened + opening {
                let (above, below) = (gap.checked_sub(1).and_then(saved_at), saved_at(gap));
                let is_in_order =
                    above.is_none_or(|it| it < slot) && below.is_none_or(|it| slot < it);
                let weight = if is_in_order { 0.4 } else { 0.15 }
                    * if push.contains("\npush") { 0.5 } else { 1.0 };
                for back in 0..=longest {
                    pair(self, weight, gap, back, push, pop);
                }
            }
        }
        let Some((store, load)) = reference.habits.frame.filter(|_| opening > 0) else {
            return;
        };
        let number = |at: usize| {
            Some(
                numbers_in(&rows[at], rows[at].operands.last()?)
                    .next()?
                    .value,
            )
        };
        let used: Vec<_> = function
            .clone()
            .filter(|at| on_stack(at) && rows[*at].acts.stores)
            .filter_map(number)
            .collect();
        let saves: Vec<_> = (opened + 1..opened + opening)
            .filter(|&at| rows[at].acts.stores)
            .filter_map(number)
            .collect();
        let size = number(opened).unwrap_or(0).abs().min(256);
        let free = (0..size)
            .step_by(reference.abi.word.bytes() as usize)
            .filter(|it| !used.contains(it));
        for offset in free {
            // Saves are mostly written in the order of their slots, with none left out between.
            let is_link = reference.abi.link == Link::Register(slot);
            let descends =
                saves.first() > saves.last() || saves.len() == 1 && is_link == (offset > saves[0]);
            let before = saves
                .iter()
                .filter(|&&other| (other > offset) == descends)
                .count();
            let neighbours = saves
                .iter()
                .filter(|&&other| (other - offset).abs() == 4)
                .count();
            let weight =
                [0.1, 0.8, 2.0][neighbours.min(2)] * if is_link && before == 0 { 2.0 } else { 1.0 };
            let [store, load] = [store, load].map(|it| it.replace("{k}", &offset.to_string()));
            pair(self, weight, opened + 1 + before, 1, &store, &load);
        }
    }

    /// Keeps a value from before a call until the row that needs it.
    fn round_calls(&mut self, function: &Range<usize>) {
        const FARTHEST: usize = 12;
        let (rows, reference) = (&self.listing.rows, self.reference);
        let holders = self.holders(&rows[function.clone()]);
        for call in function.clone().filter(|&at| rows[at].acts.calls()) {
            for &name in &holders {
                let bit = reference.bit(name);
                let slot = Slot::each(bit)
                    .next()
                    .filter(|_| bit != reference.abi.stack_pointer.register_bit());
                let Some(whole) = slot.and_then(|slot| reference.name_of(slot, None)) else {
                    continue;
                };
                let touches = |&at: &usize| (rows[at].acts.reads | rows[at].acts.writes) & bit != 0;
                let reader = (call + 1..function.end).take(FARTHEST).find(touches);
                if reader.is_some_and(|at| rows[at].acts.reads & bit == 0) {
                    continue;
                }
                let is_straight = |at: usize| {
                    rows[call + 1..at]
                        .iter()
                        .all(|row| row.kind != RowKind::Label && row.acts.target.is_none())
                };
                let after = reader.filter(|&at| is_straight(at)).unwrap_or(call + 1);
                let suspicion =
                    self.leads.rows[call].max(self.leads.gaps[after]) * self.need_of(bit);
                for (push, pop) in reference.habits.pushes {
                    for gap in (function.start + 1..=call).rev().take(5) {
                        self.offer(0.04, suspicion, ideas::KEPT, || {
                            let insert = |gap, text: &str| Change::Insert {
                                gap,
                                text: text.replace("{r}", whole).into(),
                            };
                            smallvec![insert(after, pop), insert(gap, push)]
                        });
                    }
                }
            }
        }
    }
}
