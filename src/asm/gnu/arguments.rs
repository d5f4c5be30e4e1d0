//! A macro's parameters, and the arguments that a use gives them.

use super::words::Words;
use super::{Kind, Token, literal};
use crate::asm::limits::MAX_PARAMETERS;
use crate::asm::{Parsed, Problem, shown};

#[derive(Default)]
pub(super) struct Parameter {
    pub name: Box<[u8]>,
    default: Box<[u8]>,
    required: bool,
    takes_rest: bool,
}

pub(super) struct Argument<'a> {
    /// Its tokens, of which there may be none.
    pub words: Words<'a>,
    /// The index of the first among all the arguments' tokens.
    first: usize,
}

impl<'a> Argument<'a> {
    /// GNU as takes the quotes off an argument.
    pub(crate) fn unquoted(&self) -> &'a [u8] {
        unquoted_from(self.words, 0)
    }
}

fn unquoted_from(words: Words<'_>, first: usize) -> &[u8] {
    let text = words.rest(first);
    let is_string = words.kind(first) == Kind::String && words.tokens.len() == first + 1;
    if is_string {
        literal::unquoted(text).unwrap_or(text)
    } else {
        text
    }
}

/// MARS lets one pair of brackets enclose the whole list.
pub(super) fn without_brackets(words: Words) -> Words {
    match words.tokens {
        [first, tokens @ .., last] if (first.kind, last.kind) == (Kind::Open, Kind::Close) => {
            Words { tokens, ..words }
        }
        _ => words,
    }
}

/// Cuts a list at its commas, and at spaces that stand between two values.
pub(super) fn split(words: Words, as_in_mars: bool) -> Vec<Argument> {
    let mut arguments = Vec::new();
    let mut push = |first: usize, end: usize| {
        if first < end || !as_in_mars {
            arguments.push(Argument {
                words: Words {
                    tokens: &words.tokens[first..end],
                    ..words
                },
                first,
            });
        }
    };
    let (mut first, mut depth) = (0, 0_usize);
    for (index, token) in words.tokens.iter().enumerate() {
        if depth == 0 && token.kind == Kind::Comma {
            push(first, index);
            first = index + 1;
        } else if depth == 0
            && index > first
            && starts_argument(&words.tokens[index - 1..], as_in_mars)
        {
            push(first, index);
            first = index;
        }
        match token.kind {
            Kind::Open | Kind::OpenSquare => depth += 1,
            Kind::Close | Kind::CloseSquare => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    if first < words.tokens.len() {
        push(first, words.tokens.len());
    }
    arguments
}

/// Whether the second of these tokens starts a new argument.
fn starts_argument(tokens: &[Token], as_in_mars: bool) -> bool {
    let is_value = |kind| {
        matches!(
            kind,
            Kind::Name | Kind::Number | Kind::Float | Kind::Char | Kind::String
        )
    };
    let (before, token) = (tokens[0], tokens[1]);
    let joins_next = tokens.get(2).is_some_and(|next| next.start == token.end);
    let starts = match token.kind {
        Kind::Percent | Kind::Dollar | Kind::Hash => joins_next,
        Kind::Minus | Kind::Plus => joins_next && as_in_mars,
        Kind::Open | Kind::OpenSquare => !as_in_mars,
        kind => is_value(kind),
    };
    starts
        && before.end < token.start
        && (is_value(before.kind) || matches!(before.kind, Kind::Close | Kind::CloseSquare))
}

pub(super) fn parameters(words: Words) -> Parsed<Vec<Parameter>> {
    let parameter = |argument: &Argument| {
        let words = argument.words;
        let end = 1 + usize::from(matches!(words.kind(0), Kind::Percent | Kind::Dollar));
        if !matches!(words.kind(end - 1), Kind::Name | Kind::Number) {
            return Err(Problem::new(format!(
                "`{}` cannot be the name of a parameter",
                shown(words.rest(0))
            )));
        }
        let qualifier = if words.kind(end) == Kind::Colon {
            words.text(end + 1)
        } else {
            b""
        };
        let assign = words
            .tokens
            .iter()
            .position(|token| token.kind == Kind::Assign);
        Ok(Parameter {
            name: words.span(0..end).into(),
            default: assign
                .map_or(&[][..], |assign| unquoted_from(words, assign + 1))
                .into(),
            required: qualifier == b"req",
            takes_rest: qualifier == b"vararg",
        })
    };
    let listed = split(without_brackets(words), true);
    if listed.len() > MAX_PARAMETERS {
        return Err(Problem::new(format!(
            "a macro may have at most {MAX_PARAMETERS} parameters"
        )));
    }
    listed.iter().map(parameter).collect()
}

/// The text for each parameter of a GNU macro, from arguments given by position or by name.
pub(super) fn bind<'a>(
    parameters: &'a [Parameter],
    given: &[Argument<'a>],
    all: Words<'a>,
    keeps_quotes: bool,
) -> Parsed<Vec<&'a [u8]>> {
    let mut texts: Vec<&[u8]> = parameters
        .iter()
        .map(|parameter| &*parameter.default)
        .collect();
    for (position, argument) in given.iter().enumerate() {
        let words = argument.words;
        let is_named = |parameter: &Parameter| *parameter.name == *words.text(0);
        let named = (words.kind(1) == Kind::Assign).then(|| parameters.iter().position(is_named));
        match (named.flatten(), parameters.get(position)) {
            (Some(index), _) => texts[index] = unquoted_from(words, 2),
            (None, Some(parameter)) if parameter.takes_rest => {
                texts[position] = all.rest(argument.first);
                break;
            }
            (None, Some(_)) if words.tokens.is_empty() => {}
            (None, Some(_)) if keeps_quotes => texts[position] = words.rest(0),
            (None, Some(_)) => texts[position] = argument.unquoted(),
            (None, None) => {
                return Err(Problem::new(format!(
                    "too many arguments: this macro takes {}, not {}",
                    parameters.len(),
                    given.len()
                )));
            }
        }
    }
    match parameters
        .iter()
        .zip(&texts)
        .find(|(parameter, text)| parameter.required && text.is_empty())
    {
        Some((missing, _)) => Err(Problem::new(format!(
            "this macro needs a value for `{}`",
            shown(&missing.name)
        ))),
        None => Ok(texts),
    }
}
