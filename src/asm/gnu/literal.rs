//! The values of numbers, characters and strings.

use super::Style;
use super::lexer::{DOUBLE_QUOTES, SINGLE_QUOTES};
use crate::asm::{Parsed, Problem, shown};

/// An integer of up to 128 bits.
pub(super) fn wide_integer(text: &[u8], style: &Style) -> Parsed<u128> {
    let (radix, digits) = match text {
        [b'0', b'x' | b'X', digits @ ..] => (16, digits),
        [b'0', b'b' | b'B', digits @ ..] => (2, digits),
        [b'0', b'o' | b'O', digits @ ..] => (8, digits),
        // MARS reads 08 and 09 as decimal.
        [b'0', ..] if style.octal && text.iter().all(|digit| *digit < b'8') => (8, text),
        _ => (10, text),
    };
    let not_a_number = || {
        let hexadecimal = text
            .iter()
            .all(|byte| byte.is_ascii_hexdigit() || b"hH".contains(byte));
        let help = if hexadecimal {
            "a hexadecimal number starts with `0x`"
        } else {
            "a name cannot start with a digit"
        };
        Problem::new(format!("`{}` is not a number", shown(text))).with_help(help.to_owned())
    };
    if digits.is_empty() {
        return Err(not_a_number());
    }
    digits.iter().try_fold(0u128, |value, &digit| {
        let digit = char::from(digit).to_digit(radix).ok_or_else(not_a_number)?;
        let value = value
            .checked_mul(radix.into())
            .and_then(|value| value.checked_add(digit.into()));
        value.ok_or_else(|| too_large(text))
    })
}

pub(super) fn integer(text: &[u8], style: &Style) -> Parsed<i64> {
    let value = u64::try_from(wide_integer(text, style)?).map_err(|_| too_large(text))?;
    Ok(value as i64)
}

/// GNU as lets a mark such as `0f`, `0d` or `0r` come first, and Java lets `f` or `d` come last.
pub(super) fn float<F: std::str::FromStr>(text: &[u8]) -> Option<F> {
    let marks = ['f', 'F', 'd', 'D'];
    let text = str::from_utf8(text).ok()?;
    let unmarked = || {
        let is_mark = |letter: char| "dfrs".contains(letter.to_ascii_lowercase());
        text.strip_suffix(marks)
            .or_else(|| text.strip_prefix('0')?.strip_prefix(is_mark))
    };
    text.parse().ok().or_else(|| unmarked()?.parse().ok())
}

fn too_large(text: &[u8]) -> Problem {
    Problem::new(format!("`{}` does not fit in 64 bits", shown(text)))
}

pub(super) fn character(text: &[u8], style: &Style) -> Parsed<i64> {
    let inside = SINGLE_QUOTES
        .iter()
        .find_map(|quote| text.strip_prefix(*quote))
        .unwrap_or(text);
    let closed = SINGLE_QUOTES
        .iter()
        .find_map(|quote| inside.strip_suffix(*quote));
    // GNU as needs no closing quote.
    let inside = closed
        .filter(|closed| !matches!(closed, [] | [b'\\']))
        .unwrap_or(inside);
    let mut bytes = Vec::new();
    unescape(
        inside,
        &Style {
            keep_unknown_escapes: false,
            ..*style
        },
        &mut bytes,
    );
    let mut characters = str::from_utf8(&bytes).unwrap_or_default().chars();
    match (&bytes[..], characters.next(), characters.next()) {
        ([byte], ..) => Ok(i64::from(*byte)),
        (_, Some(character), None) => Ok(u32::from(character).into()),
        _ => Err(
            Problem::new(format!("{} holds more than one character", shown(text)))
                .with_help("text goes in double quotes".to_owned()),
        ),
    }
}

/// What stands between a string's quotes.
pub(super) fn unquoted(text: &[u8]) -> Parsed<&[u8]> {
    let inside = DOUBLE_QUOTES
        .iter()
        .find_map(|quote| text.strip_prefix(*quote))
        .unwrap_or(text);
    let quotes = if text.starts_with(b"\"") {
        &DOUBLE_QUOTES[..1]
    } else {
        &DOUBLE_QUOTES
    };
    let escaped = |inside: &&[u8]| {
        inside
            .iter()
            .rev()
            .take_while(|&&byte| byte == b'\\')
            .count()
            % 2
            == 1
    };
    let closed = quotes.iter().find_map(|quote| inside.strip_suffix(*quote));
    closed.filter(|inside| !escaped(inside)).ok_or_else(|| {
        let curly = inside.windows(3).any(|three| three == DOUBLE_QUOTES[2])
            || inside.ends_with(DOUBLE_QUOTES[4]);
        let help = if curly {
            "it ends with a curly quote; type a plain `\"`"
        } else {
            "end it with `\"` on the same line"
        };
        Problem::new("this text has no closing quote").with_help(help.to_owned())
    })
}

pub(super) fn unescape(mut text: &[u8], style: &Style, out: &mut Vec<u8>) {
    while let Some(at) = text.iter().position(|&byte| byte == b'\\') {
        out.extend_from_slice(&text[..at]);
        text = escape(&text[at + 1..], style, out);
    }
    out.extend_from_slice(text);
}

/// Writes what the escape at the start of `text` stands for, and gives the rest.
fn escape<'a>(text: &'a [u8], style: &Style, out: &mut Vec<u8>) -> &'a [u8] {
    let Some((&first, rest)) = text.split_first() else {
        out.push(b'\\');
        return text;
    };
    let digits = |text: &'a [u8], radix: u32, most: usize| {
        let values = text
            .iter()
            .take(most)
            .map_while(|&byte| char::from(byte).to_digit(radix));
        let (count, value) = values.fold((0, 0), |(count, value), digit| {
            (count + 1, value * radix + digit)
        });
        (count > 0).then(|| (value, &text[count..]))
    };
    let numeric = match first {
        b'x' | b'X' => digits(rest, 16, 2),
        _ => digits(text, 8, 3),
    };
    if let Some((value, rest)) = numeric {
        out.push(value as u8);
        return rest;
    }
    if first == b'u'
        && let Some((code, rest)) = digits(rest, 16, 4)
        && let Some(character) = char::from_u32(code)
    {
        out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
        return rest;
    }
    let byte = match first {
        b'n' => b'\n',
        b't' => b'\t',
        b'r' => b'\r',
        b'b' => 8,
        b'v' => 11,
        b'f' => 12,
        b'\\' | b'"' | b'\'' => first,
        _ => {
            out.extend(style.keep_unknown_escapes.then_some(b'\\'));
            first
        }
    };
    out.push(byte);
    rest
}
