//! Tells ARMSim#'s `;`, which starts a comment, from that of GNU as, which parts statements.

use super::STYLE;
use super::operands::shift_named;
use crate::asm::gnu::{Kind, Token, tokenize};
use crate::isa::arm::table;

/// Whether any `;` starts a line, or is followed by what cannot be a statement.
pub(crate) fn start_comments(text: &[u8]) -> bool {
    if memchr::memchr(b';', text).is_none() {
        return false;
    }
    let (mut tokens, mut in_comment) = (Vec::new(), false);
    text.split(|&byte| byte == b'\n').any(|line| {
        tokenize(line, &STYLE, &mut in_comment, &mut tokens);
        let mut pieces = tokens.split(|token| token.kind == Kind::Semicolon);
        let is_first_empty = pieces.next().is_some_and(<[Token]>::is_empty);
        pieces.any(|piece| !piece.is_empty() && (is_first_empty || !is_statement(line, piece)))
    })
}

fn is_statement(line: &[u8], tokens: &[Token]) -> bool {
    let is_value = |token: &Token| matches!(token.kind, Kind::Name | Kind::Number);
    let runs_on =
        |pair: &[Token]| pair.iter().all(is_value) && shift_named(pair[0].text(line)).is_none();
    let (head, operands) = match tokens {
        [_, colon, rest @ ..] if colon.kind == Kind::Colon => {
            return !rest.is_empty() && is_statement(line, rest);
        }
        [head, operands @ ..] => (head.text(line), operands),
        [] => return true,
    };
    let commas = operands.iter().filter(|it| it.kind == Kind::Comma).count();
    let fits = |variant: &table::Variant| {
        let needed = variant.row.parts.iter().filter(|part| !part.is_optional());
        needed.count() <= commas + usize::from(!operands.is_empty())
    };
    let is_directive = matches!(head, [b'.', letter, ..] if letter.is_ascii_alphabetic());
    let is_instruction = table::spelt(head).is_some_and(|spelt| spelt.variants.iter().any(fits));
    (is_directive || is_instruction) && !operands.windows(2).any(runs_on)
}
