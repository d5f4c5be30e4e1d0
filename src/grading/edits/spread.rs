//! Changes to several lines that undo one slip.

use std::ops::Range;

use smallvec::SmallVec;

use super::offers::{Offers, distinct};
use super::{Change, ideas, numbers_in};
use crate::asm::outline::TokenKind;
use crate::isa::Duty;
use crate::machine::Slot;

impl Offers<'_> {
    /// Two neighbours that each have the other's operand.
    pub(super) fn exchanges(&mut self, index: usize, function: &Range<usize>) {
        let rows = &self.listing.rows;
        for later in index + 1..function.end.min(index + 5) {
            let (one, other) = (&rows[index], &rows[later]);
            let are_alike = one.mnemonic() == other.mnemonic();
            let suspicion = self.leads.rows[index].max(self.leads.rows[later]);
            for (at, a) in one.operands.iter().enumerate().take(3) {
                for (other_at, b) in other.operands.iter().enumerate().take(3) {
                    let (first, second) = (one.spelt(a.span), other.spelt(b.span));
                    let weight = match (are_alike && at == other_at, later - index) {
                        _ if first == second => continue,
                        (true, _) if one.operands.len() == 1 => 0.4,
                        _ if a.tokens[0].kind != b.tokens[0].kind => continue,
                        (true, _) => 0.15,
                        (false, 1) if at > 0 && other_at > 0 => 0.06,
                        (false, 1) => 0.02,
                        _ => continue,
                    };
                    self.offer(weight, suspicion, ideas::OPERAND, || {
                        let texts = [
                            (index, one.with(&[(a.span, second)])),
                            (later, other.with(&[(b.span, first)])),
                        ];
                        texts
                            .into_iter()
                            .map(|(row, text)| Change::Replace {
                                row,
                                text: text.into(),
                            })
                            .collect()
                    });
                }
            }
        }
    }

    /// Puts a value in another register, from the row that makes it to one of those that use it.
    pub(super) fn renamings(&mut self, index: usize, function: &Range<usize>) {
        const MOST_USES: usize = 6;
        let (rows, reference) = (&self.listing.rows, self.reference);
        let named = rows[index]
            .words(TokenKind::Register)
            .fold(0, |all, name| all | reference.bit(name));
        let made = named & rows[index].acts.writes & !rows[index].acts.reads;
        let taken = self
            .listing
            .code()
            .iter()
            .fold(0, |all, row| all | row.acts.reads | row.acts.writes);
        let free = |duty| {
            let mut all = reference.abi.registers.iter().rev();
            all.find(|it| {
                it.duty == duty
                    && !it.float
                    && taken & it.slot.register_bit() == 0
                    && reference.name_of(it.slot, None).is_some()
            })
        };
        let spares = [Duty::Scratch, Duty::Saved]
            .into_iter()
            .filter_map(free)
            .map(|it| (it.slot, 0.04, ideas::REUSED));
        let unset = Slot::each(self.leads.unset)
            .take(3)
            .map(|slot| (slot, 0.25, ideas::DESTINATION));
        let usual = self
            .conventional()
            .into_iter()
            .take(6)
            .map(|slot| (slot, 0.015, ideas::DESTINATION));
        let is_other = |it: &(Slot, _, _)| made.count_ones() == 1 && it.0.register_bit() != made;
        for (spare, weight, idea) in spares.chain(unset).chain(usual).filter(is_other) {
            let (mut changes, mut suspicion) = (SmallVec::new(), 0.0_f32);
            for (at, row) in (index..).zip(&rows[index..function.end]) {
                let tokens = row
                    .tokens()
                    .filter(|it| reference.bit(row.spelt(it.span)) == made);
                let parts = tokens.filter_map(|token| {
                    let bits = reference.register(row.spelt(token.span))?.bits;
                    Some((token.span, reference.name_of(spare, Some(bits))?))
                });
                let parts: Vec<_> = parts.collect();
                if parts.is_empty() || at > index && row.acts.reads & made == 0 {
                    continue;
                } else if changes.len() == MOST_USES {
                    break;
                }
                suspicion = suspicion.max(self.leads.rows[at]);
                changes.push(Change::Replace {
                    row: at,
                    text: row.with(&parts).into(),
                });
                if at > index {
                    self.offer(weight, suspicion, idea, || changes.clone());
                }
            }
        }
    }

    /// A larger frame, wherever it is made and released.
    pub(super) fn frames(&mut self, function: &Range<usize>) {
        let (rows, abi) = (&self.listing.rows, self.reference.abi);
        let moves_pointer = |&at: &usize| {
            rows[at].acts.writes == abi.stack_pointer.register_bit() && !rows[at].acts.stores
        };
        let sized = function.clone().filter(moves_pointer).filter_map(|at| {
            Some((
                at,
                rows[at]
                    .operands
                    .iter()
                    .find_map(|it| numbers_in(&rows[at], it).next())?,
            ))
        });
        let sized: Vec<_> = sized.collect();
        for size in distinct(sized.iter().map(|(_, number)| number.value.abs()), 2) {
            let alike = || {
                sized
                    .iter()
                    .filter(|(_, number)| number.value.abs() == size)
            };
            for more in [1, 4]
                .map(|words| i128::from(words * abi.stack_step()))
                .into_iter()
                .filter(|_| alike().count() > 1)
            {
                self.offer(0.4, 1.0, ideas::STACK, || {
                    let grown = alike().map(|&(row, number)| {
                        let text =
                            number.changed(&rows[row], (size + more) * number.value.signum());
                        Change::Replace {
                            row,
                            text: text.into(),
                        }
                    });
                    grown.collect()
                });
            }
        }
    }
}
