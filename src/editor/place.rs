//! What may be written at a cursor. The notation itself tells, by reading the line with a word put in.

use super::book::Book;
use super::study::Study;
use crate::asm::outline::{HeadKind, Outline, Statement, Token, TokenKind};
use crate::asm::{Loc, Span};
use crate::isa::handbook::{DirectiveKind, Form, OperandKind};

/// A name that is nothing else in any syntax.
const PROBE: &str = "zq_";

pub(super) enum Place {
    /// That of a mnemonic, a directive or a macro.
    Head,
    /// An operand of an instruction, which may be of these kinds.
    Operand(Vec<OperandKind>),
    /// Inside the brackets of a memory operand. Square ones hold its label too.
    Address { takes_names: bool },
    /// A part of an expression, or an operand of a directive.
    Value,
    /// An operand of a macro.
    Anything,
}

/// The word around the cursor.
pub(super) fn word_at(study: &Study, book: &Book, loc: Loc, column: u32) -> Span {
    let line = study.sources.file(loc.file).line(loc.line);
    let is_letter = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_.@".contains(byte);
    let (before, after) = line.split_at(column as usize);
    let mut start = before.len() - before.iter().rev().take_while(is_letter).count();
    let registers = book.registers.iter().map(|it| it.names[0].as_str());
    let mut known = registers.chain(book.directives.iter().map(|it| it.name));
    if let Some(&sigil @ (b'$' | b'%')) = before[..start].last()
        && known.any(|name| name.as_bytes().starts_with(&[sigil]))
    {
        start -= 1;
    }
    let end = column + after.iter().take_while(is_letter).count() as u32;
    Span::new(loc, start as u32..end)
}

/// `None` in a comment or a string, and where a new name is given.
pub(super) fn place_of(study: &Study, book: &Book, word: Span) -> Option<Place> {
    let loc = word.loc;
    let line = study.sources.file(loc.file).line(loc.line);
    let is_inside = |it: &Span| it.start <= word.start && word.start < it.end;
    let mut defined = study.statements_on(loc).iter().flat_map(|it| &it.defines);
    let is_label = |span: Span| line.get(span.end as usize) == Some(&b':');
    if study.comments_on(loc).iter().any(is_inside)
        || defined.any(|it| is_inside(&it.span) && is_label(it.span))
    {
        return None;
    }
    let notation = study.sources.notation(loc.file)?;
    let mut in_comment = false;
    for earlier in study
        .sources
        .file(loc.file)
        .lines()
        .take(loc.line as usize - 1)
    {
        // Only such a line can open or close a block comment.
        if earlier.contains(&b'*') {
            Outline::of_line(earlier, loc, notation, &mut in_comment);
        }
    }
    let read = |probe: &str| {
        let text = [&line[..word.start as usize], probe.as_bytes()].concat();
        let mut outline = Outline::of_line(&text, loc, notation, &mut { in_comment });
        Some((outline.statements.pop()?, text))
    };
    let is_head =
        |statement: &Statement| statement.head.is_some_and(|it| it.span.start == word.start);
    let (statement, text) = read(PROBE)?;
    let mut data = book.directives.iter();
    let data = data.find(|it| matches!(it.kind, DirectiveKind::Integers(_)));
    let may_be_head = || {
        data.and_then(|it| read(it.name))
            .is_some_and(|it| is_head(&it.0))
    };
    // Where a label needs no colon, a lone word that is no mnemonic yet reads as one.
    if is_head(&statement) || statement.head.is_none() && may_be_head() {
        return Some(Place::Head);
    }
    if statement.tokens().next_back()?.span.start != word.start
        || statement
            .defines
            .iter()
            .any(|it| it.span.start == word.start)
    {
        return None;
    }
    let head = statement.head?;
    let is_macro = study.meaning(head.span).is_some();
    // What seemed a mnemonic may be a label with no colon.
    if head.kind != HeadKind::Instruction && !is_macro && may_be_head() {
        return Some(Place::Head);
    }
    match head.kind {
        _ if statement.tokens().next_back()?.kind == TokenKind::Parameter => None,
        HeadKind::Directive if statement.tokens().next_back()?.kind != TokenKind::Name => None,
        HeadKind::Directive => Some(Place::Value),
        HeadKind::Other => Some(Place::Anything),
        HeadKind::Instruction => in_instruction(book, &statement, &text),
    }
}

/// The probe is the last token of `statement`, whose line is `text`.
fn in_instruction(book: &Book, statement: &Statement, text: &[u8]) -> Option<Place> {
    let spelt = |span: Span| String::from_utf8_lossy(&text[span.range()]);
    let (current, earlier) = statement.operands.split_last()?;
    let (_, leading) = current.tokens.split_last()?;
    let mut open = Vec::new();
    let mut is_relocated = false;
    for token in leading {
        match &*spelt(token.span) {
            "(" if is_relocated => open.push(Place::Value),
            "(" => open.push(Place::Address { takes_names: false }),
            "[" => open.push(Place::Address { takes_names: true }),
            ")" | "]" => _ = open.pop(),
            _ => {}
        }
        is_relocated = token.kind == TokenKind::Keyword;
    }
    let is_value_mark = |token: &Token| {
        token.kind == TokenKind::Punctuation && !["*", "&"].contains(&&*spelt(token.span))
    };
    if let Some(inner) = open.pop() {
        return Some(inner);
    } else if leading.iter().any(is_value_mark) {
        return Some(Place::Value);
    }
    let suits = |index: usize, kinds: &[OperandKind]| {
        let is_register = |kind: &_| matches!(kind, OperandKind::Register { .. });
        match earlier[index].tokens[..] {
            [only] if only.kind == TokenKind::Register => (book.register(&spelt(only.span)))
                .is_none_or(|register| kinds.iter().any(|kind| register.is(kind))),
            // A name may stand for a register.
            [only] if only.kind == TokenKind::Name => true,
            _ => !kinds.iter().all(is_register),
        }
    };
    let forms = book.handbook.forms(&spelt(statement.head?.span));
    let kinds = |is_strict: bool| -> Vec<_> {
        let spellings = forms.iter().flat_map(Form::spellings);
        spellings
            .filter(|operands| operands.len() > earlier.len())
            .filter(|operands| {
                !is_strict || (0..earlier.len()).all(|it| suits(it, &operands[it].kinds))
            })
            .flat_map(|operands| operands[earlier.len()].kinds.clone())
            .collect()
    };
    let fitting = Some(kinds(true)).filter(|kinds| !kinds.is_empty());
    Some(Place::Operand(fitting.unwrap_or_else(|| kinds(false))))
}
