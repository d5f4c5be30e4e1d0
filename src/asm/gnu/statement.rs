//! A cursor over the tokens of one statement.

use std::ops::Range;

use super::{Kind, Style, Token, literal};
use crate::asm::{Builder, Parsed, Problem, shown};

/// One instruction or directive, less its labels. The cursor starts just after its first word.
pub(crate) struct Statement<'b, 'a> {
    pub builder: &'b mut Builder,
    /// A change holds from the next line to the end of the unit.
    pub style: &'b mut Style,
    /// The line that the tokens' columns refer to.
    pub line: &'a [u8],
    /// All of the statement's tokens, of which there is at least one.
    pub tokens: &'a [Token],
    /// The index of the next token. Set it back to try another reading.
    pub at: usize,
}

impl<'a> Statement<'_, 'a> {
    /// The first word, as it was written.
    pub(crate) fn mnemonic(&self) -> &'a [u8] {
        self.text(self.tokens[0])
    }

    #[inline]
    pub(crate) fn text(&self, token: Token) -> &'a [u8] {
        token.text(self.line)
    }

    #[inline]
    pub(crate) fn peek(&self) -> Token {
        self.peek_at(0)
    }

    /// The token that lies `ahead` of the next one.
    #[inline]
    pub(crate) fn peek_at(&self, ahead: usize) -> Token {
        self.tokens
            .get(self.at + ahead)
            .copied()
            .unwrap_or_else(|| {
                let last = self.tokens[self.tokens.len() - 1];
                Token {
                    kind: Kind::End,
                    start: last.end,
                    end: last.end,
                }
            })
    }

    #[inline]
    pub(crate) fn take(&mut self) -> Token {
        let token = self.peek();
        self.at = (self.at + 1).min(self.tokens.len());
        token
    }

    #[inline]
    pub(crate) fn at_end(&self) -> bool {
        self.at >= self.tokens.len()
    }

    /// Takes the next token if it is of this kind.
    #[inline]
    pub(crate) fn eat(&mut self, kind: Kind) -> bool {
        let found = self.peek().kind == kind;
        self.at += usize::from(found);
        found
    }

    /// Takes any commas, and says whether anything follows them.
    pub(crate) fn skip_commas(&mut self) -> bool {
        while self.eat(Kind::Comma) {}
        !self.at_end()
    }

    /// Takes a token of this kind, which an error describes as `what`.
    pub(crate) fn expect(&mut self, kind: Kind, what: &str) -> Parsed<Token> {
        if self.peek().kind == kind {
            Ok(self.take())
        } else {
            Err(self.expected(what))
        }
    }

    pub(crate) fn expect_end(&self) -> Parsed<()> {
        if self.at_end() {
            Ok(())
        } else {
            Err(self.expected("the end of the line"))
        }
    }

    /// "expected `what`, but found …", at the next token.
    pub(crate) fn expected(&self, what: &str) -> Problem {
        let token = self.peek();
        let text = self.text(token);
        let found = match token.kind {
            Kind::End => return Problem::new(format!("expected {what}, but the line ends")),
            Kind::Other if !text[0].is_ascii_graphic() => match str::from_utf8(text)
                .ok()
                .and_then(|text| text.chars().next())
            {
                Some(character) => format!("the character U+{:04X}", u32::from(character)),
                None => format!("the byte {:#04x}", text[0]),
            },
            _ => format!("`{}`", shown(text)),
        };
        Problem::new(format!("expected {what}, but found {found}")).at(token.columns())
    }

    /// The columns from token number `first` to the last that was taken.
    pub(crate) fn columns_from(&self, first: usize) -> Range<u32> {
        match self.tokens.get(first..self.at) {
            Some([first, .., last]) => first.start..last.end,
            Some([only]) => only.columns(),
            _ => 0..0,
        }
    }

    /// Takes all that is left, as it was written.
    pub(crate) fn take_rest(&mut self) -> &'a [u8] {
        let first = std::mem::replace(&mut self.at, self.tokens.len());
        let columns = self.columns_from(first);
        &self.line[columns.start as usize..columns.end as usize]
    }

    pub(crate) fn name(&mut self) -> Parsed<&'a [u8]> {
        let token = self.expect(Kind::Name, "a name")?;
        Ok(self.text(token))
    }

    /// Takes a string, and appends its bytes to `out`.
    pub(crate) fn string(&mut self, out: &mut Vec<u8>) -> Parsed<()> {
        let token = self.expect(Kind::String, "text in double quotes")?;
        let inside =
            literal::unquoted(self.text(token)).map_err(|problem| problem.at(token.columns()))?;
        literal::unescape(inside, self.style, out);
        Ok(())
    }

    /// Takes a string without its escapes undone, or else tokens up to a comma or a space.
    pub(crate) fn word(&mut self, what: &str) -> Parsed<&'a [u8]> {
        let first = self.peek();
        if matches!(first.kind, Kind::End | Kind::Comma) {
            return Err(self.expected(what));
        }
        let mut end = self.take().end;
        if first.kind == Kind::String {
            return literal::unquoted(self.text(first));
        }
        while self.peek().start == end && !matches!(self.peek().kind, Kind::End | Kind::Comma) {
            end = self.take().end;
        }
        Ok(&self.line[first.start as usize..end as usize])
    }

    /// Takes a floating-point number, or an integer constant, as an `f32` or an `f64`.
    pub(crate) fn float<F: std::str::FromStr>(&mut self) -> Parsed<F> {
        /// The lexer cuts a number such as `-0f1.5e-3` in odd places.
        const MOST_PIECES: usize = 6;
        let first = self.at;
        let is_piece = |kind| {
            matches!(
                kind,
                Kind::Plus | Kind::Minus | Kind::Number | Kind::Float | Kind::Name
            )
        };
        let mut end = self.peek().start;
        while self.at < first + MOST_PIECES
            && is_piece(self.peek().kind)
            && self.peek().start == end
        {
            let token = self.take();
            let is_sign = self.at == first + 1 && matches!(token.kind, Kind::Plus | Kind::Minus);
            end = if is_sign {
                self.peek().start
            } else {
                token.end
            };
        }
        let piece = |&token: &Token| {
            if token.kind == Kind::Minus {
                b"-"
            } else {
                self.text(token)
            }
        };
        let written: Vec<u8> = self.tokens[first..self.at]
            .iter()
            .flat_map(piece)
            .copied()
            .collect();
        if let Some(value) = literal::float(&written) {
            return Ok(value);
        }
        self.at = first;
        let integer = self.constant()?;
        integer
            .to_string()
            .parse()
            .map_err(|_| self.expected("a number"))
    }
}
