//! Another way of addressing: an address for a value or the reverse, a scale, or an offset.

use super::ideas;
use super::offers::Offers;
use crate::asm::outline::{Operand, Token, TokenKind};

impl Offers<'_> {
    pub(super) fn other_addressing(&mut self, index: usize, operand: &Operand) {
        let (row, habits) = (&self.listing.rows[index], self.reference.habits);
        let text = row.spelt(operand.span);
        if self.is_code_label(text) && row.acts.target.is_some() {
            return;
        }
        let put = |this: &mut Self, weight, idea, span, new: &str| {
            this.replace(index, weight, idea, row.with(&[(span, new)]));
        };
        let (lowered, is_bracketed) = (text.to_ascii_lowercase(), row.is_bracketed(operand));
        let is_number = matches!(
            operand.tokens[..],
            [Token {
                kind: TokenKind::Number(_) | TokenKind::Character(_),
                ..
            }]
        );
        for (open, close) in habits.wrappers {
            if lowered.starts_with(open)
                && lowered.ends_with(close)
                && text.len() > open.len() + close.len()
            {
                let inner = &text[open.len()..text.len() - close.len()];
                let star = if open.len() > 1 && open.starts_with('*') {
                    "*"
                } else {
                    ""
                };
                let inner = format!("{star}{inner}");
                put(self, 0.8, ideas::ADDRESS, operand.span, &inner);
            } else if !is_bracketed
                && (!is_number || row.acts.loads && close.is_empty())
                && operand.tokens.len() == 1
            {
                put(
                    self,
                    0.6,
                    ideas::ADDRESS,
                    operand.span,
                    &format!("{open}{text}{close}"),
                );
            }
        }
        let registers = operand
            .tokens
            .iter()
            .filter(|it| it.kind == TokenKind::Register);
        let registers: Vec<_> = registers.map(|it| it.span).collect();
        if !is_bracketed {
            return;
        }
        let has = |is: fn(TokenKind) -> bool| operand.tokens.iter().any(|it| is(it.kind));
        let has_name = has(|kind| kind == TokenKind::Name);
        let is_scaled = text.contains('*') || text.matches(',').count() == 2;
        // An address that is relative to the program counter has no index.
        let is_indexed = registers
            .iter()
            .any(|&it| self.reference.bit(row.spelt(it)) != 0);
        if let (Some([beside, alone]), Some(&last), false) =
            (habits.scaled, registers.last(), is_scaled)
            && (registers.len() == 2 || has_name && is_indexed)
        {
            let phrase = if registers.len() == 2 { beside } else { alone };
            for (shift, scale) in [("1", "2"), ("2", "4"), ("3", "8")] {
                let scaled = phrase.replace("{r}", row.spelt(last));
                let scaled = scaled.replace("{n}", shift).replace("{k}", scale);
                put(self, 0.7, ideas::SIZE, last, &scaled);
            }
        }
        if let [base, scaled] = registers[..] {
            let text = row.with(&[(base, row.spelt(scaled)), (scaled, row.spelt(base))]);
            self.replace(index, 0.3, ideas::ORDER, text);
        }
        let numbers = super::numbers_in(row, operand).count();
        for offset in [1, -1, 4, -4, 8, -8]
            .into_iter()
            .filter(|_| numbers == usize::from(is_scaled))
        {
            let moved = match (
                text.strip_suffix(']').zip(habits.displaced),
                text.split_once('('),
            ) {
                (Some((open, phrase)), _) => {
                    let phrase = phrase.replace("{+k}", &format!("{offset:+}"));
                    phrase
                        .replace("{k}", &offset.to_string())
                        .replace("{a}", open)
                        + "]"
                }
                (_, Some(("", _))) => format!("{offset}{text}"),
                (_, Some((name, rest))) => format!("{name}{offset:+}({rest}"),
                _ => continue,
            };
            put(self, 0.2, ideas::OFFSET, operand.span, &moved);
        }
    }
}
