//! Another register or name, and operands that change places.

use smallvec::smallvec;

use super::offers::{MOST_WORDS, Offers, distinct};
use super::{Change, Row, RowKind, ideas};
use crate::asm::outline::{Operand, Token, TokenKind};
use crate::isa::{Duty, Link};
use crate::machine::Slot;

impl<'a> Offers<'a> {
    pub(super) fn is_code_label(&self, name: &str) -> bool {
        let mut code = self.listing.code().iter();
        code.any(|row| row.kind == RowKind::Label && row.name() == name)
    }

    /// The registers that carry arguments, results and the return address.
    pub(super) fn conventional(&self) -> Vec<Slot> {
        let abi = self.reference.abi;
        let results = abi.registers.iter().filter(|it| it.duty == Duty::Result);
        let link = match abi.link {
            Link::Register(slot) => Some(slot),
            _ => None,
        };
        let all = results
            .map(|it| it.slot)
            .chain(abi.arguments.iter().copied().take(4));
        let hidden = Slot::each(self.leads.unset | self.reference.service_registers);
        distinct(all.chain(link).chain(hidden), MOST_WORDS)
    }

    pub(super) fn other_operands(&mut self, index: usize) {
        let row = &self.listing.rows[index];
        let function = &self.listing.rows[self.listing.function_of(index)];
        for (at, operand) in row.operands.iter().enumerate().take(4) {
            for token in &operand.tokens {
                match token.kind {
                    TokenKind::Register => self.other_registers(index, token, function),
                    TokenKind::Name => self.other_names(index, token, function),
                    _ => {}
                }
            }
            self.other_addressing(index, operand);
            self.other_sorts(index, operand, function);
            for later in row.operands.iter().take(4).skip(at + 1) {
                self.swap(index, operand, later);
            }
        }
    }

    fn swap(&mut self, index: usize, one: &Operand, other: &Operand) {
        let row = &self.listing.rows[index];
        let exchanged = |a, b| row.with(&[(a, row.spelt(b)), (b, row.spelt(a))]);
        let compares = row.acts.writes == 0 && !row.acts.stores;
        let idea = if compares {
            ideas::COMPARED
        } else {
            ideas::ORDER
        };
        let weight = if row.operands.len() == 2 { 0.7 } else { 0.4 };
        self.replace(index, weight, idea, exchanged(one.span, other.span));
        let register = |operand: &Operand| {
            let mut tokens = operand.tokens.iter();
            tokens
                .find(|it| it.kind == TokenKind::Register)
                .map(|it| it.span)
        };
        if let Some((a, b)) = register(one).zip(register(other))
            && (a, b) != (one.span, other.span)
        {
            self.replace(index, 0.4, idea, exchanged(a, b));
        }
    }

    fn other_registers(&mut self, index: usize, token: &Token, function: &'a [Row]) {
        let (row, reference) = (&self.listing.rows[index], self.reference);
        let old = row.spelt(token.span);
        let Some(own) = reference.register(old) else {
            return;
        };
        let slot = |name| Some(reference.register(name)?.field?.slot);
        let used = function
            .iter()
            .flat_map(|row| row.words(TokenKind::Register));
        let used = distinct(used, 2 * MOST_WORDS).into_iter();
        let zero = reference
            .abi
            .registers
            .iter()
            .filter(|it| it.duty == Duty::Zero);
        let slots = used.clone().filter_map(slot).chain(self.conventional());
        let floats = reference
            .habits
            .lines
            .iter()
            .copied()
            .flatten()
            .filter(|_| own.float);
        let floats = floats
            .flat_map(|phrase| phrase.0.split([' ', ',']))
            .filter_map(slot);
        let nearby =
            &self.listing.rows[index.saturating_sub(3)..self.listing.rows.len().min(index + 4)];
        let nearby = nearby
            .iter()
            .fold(0, |all, row| all | row.acts.reads | row.acts.writes);
        let (bit, times) = (
            reference.bit(old),
            row.words(TokenKind::Register)
                .filter(|it| *it == old)
                .count(),
        );
        let is_written = row.acts.writes & bit != 0 && row.acts.reads & bit == 0;
        for other in distinct(
            slots.chain(zero.map(|it| it.slot)).chain(floats),
            MOST_WORDS + 8,
        ) {
            let is_like = |name: &&str| {
                reference
                    .register(name)
                    .is_some_and(|it| (it.bits, it.float) == (own.bits, own.float))
            };
            let spelt = used
                .clone()
                .filter(is_like)
                .find(|&name| slot(name) == Some(other));
            let Some(new) = spelt.or(reference.name_of(other, Some(own.bits)).filter(is_like))
            else {
                continue;
            };
            let is_alike = strsim::hamming(old, new).is_ok_and(|apart| apart == 1);
            let is_near = nearby & other.register_bit() != 0;
            let weight = 0.05 * if is_alike { 2.0 } else { 1.0 } * if is_near { 2.0 } else { 1.0 };
            let (idea, need) = match is_written {
                true => (ideas::DESTINATION, self.need_of(other.register_bit())),
                false => (ideas::OPERAND, self.use_for(other.register_bit())),
            };
            self.rename(index, token, new, (weight, need), times, idea);
        }
    }

    /// Puts `new` for one token and, from the first of several alike, for them all.
    fn rename(
        &mut self,
        index: usize,
        token: &Token,
        new: &str,
        (weight, need): (f32, f32),
        times: usize,
        idea: &'static super::Idea,
    ) {
        let row = &self.listing.rows[index];
        let old = row.spelt(token.span);
        if old == new {
            return;
        }
        let mut offer = |weight, parts: &[_]| {
            self.offer(weight, self.leads.rows[index] * need, idea, || {
                let text = row.with(parts).into();
                smallvec![Change::Replace { row: index, text }]
            });
        };
        offer(weight, &[(token.span, new)]);
        let alike = row
            .tokens()
            .filter(|it| times > 1 && row.spelt(it.span) == old);
        let parts: Vec<_> = alike.map(|it| (it.span, new)).collect();
        if parts.first().is_some_and(|first| first.0 == token.span) {
            offer(weight * 1.5, &parts);
        }
    }

    fn other_names(&mut self, index: usize, token: &Token, function: &'a [Row]) {
        let row = &self.listing.rows[index];
        let old = row.spelt(token.span);
        if !self.is_code_label(old) && !row.acts.calls() {
            let times = row.words(TokenKind::Name).filter(|it| *it == old).count();
            for new in self.data_names.clone() {
                self.rename(
                    index,
                    token,
                    new,
                    (0.15 * self.want_of(new), 1.0),
                    times,
                    ideas::OPERAND,
                );
            }
            return;
        }
        let is_label = |row: &&Row| row.kind == RowKind::Label;
        let own = function
            .iter()
            .filter(is_label)
            .map(|label| (label.name(), 0.25));
        let entries = self
            .listing
            .functions
            .iter()
            .map(|rows| &self.listing.rows[rows.start]);
        let entries = entries.filter(is_label).map(|label| (label.name(), 0.1));
        let rest = self
            .listing
            .code()
            .iter()
            .filter(is_label)
            .map(|label| (label.name(), 0.02));
        let all: Vec<_> = match row.acts.calls() {
            true => entries.chain(rest).collect(),
            false => own.chain(rest).collect(),
        };
        for name in distinct(all.iter().map(|it| it.0), 2 * MOST_WORDS) {
            let weight = all.iter().find(|it| it.0 == name).map_or(0.0, |it| it.1);
            self.rename(
                index,
                token,
                name,
                (weight, self.want_of(name)),
                1,
                ideas::TARGET,
            );
        }
    }
}
