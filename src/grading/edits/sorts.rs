//! An operand of another sort, such as a register for a constant.

use smallvec::smallvec;

use super::offers::{MOST_WORDS, Offers, distinct};
use super::{Change, Row, ideas};
use crate::asm::outline::{Operand, TokenKind};

impl<'a> Offers<'a> {
    /// Takes it from the same function, or from the names that nothing uses.
    pub(super) fn other_sorts(&mut self, index: usize, operand: &Operand, function: &'a [Row]) {
        let row = &self.listing.rows[index];
        let (Some(head), text) = (row.head, row.spelt(operand.span)) else {
            return;
        };
        if self.is_code_label(text) {
            return;
        }
        let sort = |row: &Row, operand: &Operand| {
            let last = operand
                .tokens
                .last()
                .map(|token| std::mem::discriminant(&token.kind));
            last.filter(|_| !row.is_bracketed(operand) && !row.spelt(operand.span).starts_with('*'))
        };
        let own = sort(row, operand);
        let others = function
            .iter()
            .filter(|row| row.acts.target.is_none() && !row.acts.calls());
        let others = others.flat_map(|row| row.operands.iter().map(move |it| (row, it)));
        let others = others.filter(|(row, other)| own.is_none() || sort(row, other) != own);
        let others = distinct(others.map(|(row, other)| row.spelt(other.span)), MOST_WORDS);
        let is_name = operand
            .tokens
            .last()
            .is_some_and(|it| it.kind == TokenKind::Name)
            && own.is_some();
        let unused = self
            .data_names
            .iter()
            .filter(|name| !is_name && self.unused_names.contains(name));
        let marked = |name: &&str| {
            format!(
                "{}{name}",
                if text.starts_with('$') && operand.tokens.len() > 1 {
                    "$"
                } else {
                    ""
                }
            )
        };
        for name in Vec::from_iter(unused.map(marked)) {
            self.replace(
                index,
                0.08,
                ideas::ADDRESS,
                row.with(&[(operand.span, &name)]),
            );
        }
        let twins = self
            .reference
            .twins(&row.mnemonic())
            .into_iter()
            .map(|twin| twin.0);
        let mut heads: Vec<_> = twins
            .filter_map(|twin| self.reference.spelling(&twin))
            .collect();
        heads.push(row.spelt(head).to_owned());
        for (new, spelt) in others
            .into_iter()
            .flat_map(|new| heads.iter().map(move |it| (new, it)))
        {
            self.offer(0.03, self.leads.rows[index], ideas::OPERAND, || {
                let text = row.with(&[(head, spelt), (operand.span, new)]).into();
                smallvec![Change::Replace { row: index, text }]
            });
        }
    }
}
