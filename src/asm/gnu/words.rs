//! A statement as a row of tokens.

use std::ops::Range;

use super::{Kind, Token};

/// Tokens, and the line that they lie in.
#[derive(Clone, Copy)]
pub(super) struct Words<'a> {
    pub line: &'a [u8],
    pub tokens: &'a [Token],
}

impl<'a> Words<'a> {
    #[inline]
    pub(crate) fn kind(&self, index: usize) -> Kind {
        self.tokens.get(index).map_or(Kind::End, |token| token.kind)
    }

    #[inline]
    pub(crate) fn text(&self, index: usize) -> &'a [u8] {
        self.tokens
            .get(index)
            .map_or(&[], |token| token.text(self.line))
    }

    /// The text of a run of tokens, with what lies between them.
    pub(crate) fn span(&self, indices: Range<usize>) -> &'a [u8] {
        let tokens = self.tokens.get(indices).unwrap_or_default();
        let ends = tokens.first().zip(tokens.last());
        ends.map_or(&[], |(first, last)| {
            &self.line[first.start as usize..last.end as usize]
        })
    }

    pub(crate) fn rest(&self, from: usize) -> &'a [u8] {
        self.span(from..self.tokens.len())
    }

    /// The index of the first token that is not part of a label.
    pub(crate) fn after_labels(&self) -> usize {
        let mut index = 0;
        while self.kind(index + 1) == Kind::Colon {
            let is_label = match self.kind(index) {
                Kind::Name => !matches!(self.text(index), b".data" | b".text"),
                // `0:10` is ten zeros, in a list that goes on from the line before.
                Kind::Number => {
                    self.kind(index + 2) != Kind::Number || self.kind(index + 3) == Kind::Colon
                }
                _ => false,
            };
            if !is_label {
                break;
            }
            index += 2;
        }
        index
    }
}
