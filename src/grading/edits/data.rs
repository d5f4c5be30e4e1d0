//! Other data: another directive, size, value or text.

use smallvec::smallvec;

use super::numbers::{near, numbers_in};
use super::offers::{Offers, distinct};
use super::{Change, Idea, RowKind, ideas};
use crate::asm::Span;
use crate::asm::outline::TokenKind;
use crate::isa::handbook::DirectiveKind::{self, Floats, Integers, Space, Text};

/// The values of a long list that are looked at.
const MOST_VALUES: usize = 4;

fn confusion(old: DirectiveKind, new: DirectiveKind) -> Option<(f32, &'static Idea)> {
    match (old, new) {
        (Text, Text) => Some((1.0, ideas::TERMINATOR)),
        _ if old == new => None,
        (Integers(_), Integers(_)) | (Floats(_), Floats(_)) | (Space(_), Space(_)) => {
            Some((0.6, ideas::SIZE))
        }
        (Integers(_), Floats(_)) | (Floats(_), Integers(_)) => Some((0.5, ideas::DATA)),
        (Integers(_), Space(_)) | (Space(_), Integers(_)) => Some((0.15, ideas::DATA)),
        _ => None,
    }
}

impl Offers<'_> {
    pub(super) fn other_data(&mut self, index: usize) {
        let (row, directives) = (&self.listing.rows[index], &self.reference.directives);
        let Some(head) = row.head else { return };
        let name = row.mnemonic();
        let own = directives
            .iter()
            .find(|it| it.name == name)
            .map(|it| it.kind);
        let others = directives.iter().filter(|it| it.name != name);
        for summary in distinct(others.clone().map(|it| it.summary), usize::MAX) {
            let other = others.clone().find(|it| it.summary == summary);
            if let Some((own, other)) = own.zip(other)
                && let Some((weight, idea)) = confusion(own, other.kind)
            {
                self.replace(index, weight, idea, row.with(&[(head, other.name)]));
            }
        }
        for operand in row.operands.iter().take(MOST_VALUES) {
            for number in numbers_in(row, operand) {
                let value = number.value;
                let guesses = match own {
                    Some(Space(_)) => {
                        let larger = [
                            (value * 4, 0.8),
                            (value * 8, 0.4),
                            (value + 1, 0.5),
                            (value + 64, 0.2),
                        ];
                        larger
                            .map(|(size, weight)| (size, weight, ideas::ROOM))
                            .into()
                    }
                    _ => {
                        let share = if row.operands.len() > 2 { 0.1 } else { 0.8 };
                        near(value)
                            .into_iter()
                            .map(|it| (it.0, it.1 * share, it.2))
                            .collect()
                    }
                };
                self.guess(index, number, guesses);
            }
        }
        for token in row.tokens().take(2 * MOST_VALUES) {
            match token.kind {
                TokenKind::String => {
                    self.other_texts(index, token.span);
                    self.other_conversions(index, token.span);
                }
                TokenKind::Name if row.acts.addresses.is_empty() => {
                    for name in self.data_names.clone() {
                        self.replace(index, 0.2, ideas::OPERAND, row.with(&[(token.span, name)]));
                    }
                }
                _ => {}
            }
        }
        self.other_ends(index, own);
    }

    /// Adds to a row's end, pads before it, or puts a length where it is measured.
    fn other_ends(&mut self, index: usize, own: Option<DirectiveKind>) {
        let (rows, suspicion) = (&self.listing.rows, self.leads.rows[index]);
        let (row, text) = (&rows[index], &rows[index].text);
        if own == Some(Integers(1)) {
            self.replace(index, 1.0, ideas::TERMINATOR, format!("{text}, 0"));
            self.replace(index, 0.4, ideas::TEXT, format!("{text}, 10"));
            if let [_, .., last] = &row.operands[..] {
                let before = format!("10, {}", row.spelt(last.span));
                self.replace(index, 0.4, ideas::TEXT, row.with(&[(last.span, &before)]));
            }
        } else if row.acts.addresses.is_empty() {
            for change in ["- 1", "+ 1", "/ 4", "/ 8"]
                .into_iter()
                .filter(|_| text.contains('-'))
            {
                let Some(last) = row.operands.last() else {
                    continue;
                };
                let worked = format!("({}) {change}", row.spelt(last.span));
                self.replace(index, 0.3, ideas::ROOM, row.with(&[(last.span, &worked)]));
            }
            let earlier = (self.listing.code + 1..index).rev().take(4);
            for gap in earlier.filter(|&gap| rows[gap].kind == RowKind::Data) {
                self.offer(0.5, suspicion, ideas::MISPLACED, || {
                    smallvec![Change::Move { row: index, gap }]
                });
            }
        } else if !row.acts.addresses.start.is_multiple_of(4)
            && self
                .reference
                .directives
                .iter()
                .any(|it| it.name == ".balign")
        {
            self.replace(index, 0.9, ideas::ALIGNMENT, format!(".balign 4\n{text}"));
        }
    }

    /// Another conversion in a format for `printf` or `scanf`.
    fn other_conversions(&mut self, index: usize, span: Span) {
        const CONVERSIONS: [&str; 10] = ["d", "ld", "u", "lu", "c", "s", "x", "f", "lf", "lld"];
        let row = &self.listing.rows[index];
        let written = row.spelt(span);
        for (at, _) in written.match_indices('%').take(MOST_VALUES) {
            let (start, rest) = written.split_at(at + 1);
            let mut own = CONVERSIONS.iter();
            let Some((old, rest)) = own.find_map(|it| Some((it, rest.strip_prefix(it)?))) else {
                continue;
            };
            for new in CONVERSIONS {
                let is_resized = new.trim_start_matches('l') == old.trim_start_matches('l');
                let text = row.with(&[(span, &format!("{start}{new}{rest}"))]);
                self.replace(
                    index,
                    if is_resized { 0.7 } else { 0.25 },
                    ideas::FORMAT,
                    text,
                );
            }
        }
    }

    /// Puts what was expected for a text that was printed where the output goes wrong.
    fn other_texts(&mut self, index: usize, span: Span) {
        let (row, Some((expected, actual))) = (&self.listing.rows[index], &self.leads.output)
        else {
            return;
        };
        let written = row.spelt(span);
        let (Some(quote), Some(inner)) = (written.get(..1), written.get(1..written.len() - 1))
        else {
            return;
        };
        for end in [" ", "\\n"] {
            self.replace(
                index,
                0.2,
                ideas::TEXT,
                row.with(&[(span, &format!("{quote}{inner}{end}{quote}"))]),
            );
        }
        let own = inner.replace("\\n", "\n").replace("\\t", "\t");
        let same = expected
            .bytes()
            .zip(actual.bytes())
            .take_while(|(a, b)| a == b)
            .count();
        // Lines are compared without the space at their ends.
        let printed = actual.match_indices(own.trim_end()).map(|(at, _)| at);
        for start in printed
            .filter(|&at| (at..=at + own.len()).contains(&same))
            .take(1)
        {
            for length in own.len().saturating_sub(6).max(1)..own.len() + 8 {
                let Some(wanted) = expected.get(start..start + length) else {
                    continue;
                };
                let digits = |text: &str| text.matches(|it: char| it.is_ascii_digit()).count();
                // Spelling out a computed answer would mend one test by luck.
                if digits(wanted) == digits(&own)
                    && !wanted.contains([quote, "\\"].map(|it| it.chars().next().unwrap_or(' ')))
                {
                    let weight = 0.5 * strsim::normalized_levenshtein(wanted, &own).max(0.1) as f32;
                    let new = format!(
                        "{quote}{}{quote}",
                        wanted.replace('\n', "\\n").replace('\t', "\\t")
                    );
                    self.replace(index, weight, ideas::TEXT, row.with(&[(span, &new)]));
                }
            }
        }
    }
}
