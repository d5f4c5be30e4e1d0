//! Renders a result, one file or folder a format.

mod account;
pub mod cells;
pub mod check;
mod diff;
#[cfg(feature = "host")]
pub mod file;
pub mod html;
pub mod listing;
pub mod misses;
pub(crate) mod outline;
pub mod page;
pub(crate) mod picture;
#[cfg(feature = "host")]
pub mod platform;
pub mod profile;
pub mod spec;
pub mod step;
pub mod text;
pub(crate) mod verdict;
mod workflow;

use std::borrow::Cow;
use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

pub use self::workflow::Escape;
pub use crate::diagnose::{counted, grouped};
use crate::grading::result::Graded;

/// The result as JSON, with a final line break.
pub fn json(graded: &Graded) -> String {
    let text = serde_json::to_string_pretty(graded).expect("a result has only text for keys");
    // JSON lets DEL and the C1 controls stand bare, but a terminal would obey them.
    let escaped = substitute(&text, acts_on_terminal, |out, character| {
        write!(out, "\\u{:04x}", character as u32)
    });
    Escape::Json.commands_in(format!("{escaped}\n"))
}

/// Makes visible every character that could drive a terminal. Tabs and line feeds stay.
pub fn printable(text: &str) -> Cow<'_, str> {
    substitute(text, acts_on_terminal, show_escaped)
}

/// Like [`printable`], for a place that holds one line. A tab becomes a space.
pub fn one_line(text: &str) -> Cow<'_, str> {
    let breaks = |character: char| character.is_control() || acts_on_terminal(character);
    substitute(text, breaks, |out, character| match character {
        '\t' => out.write_char(' '),
        _ => show_escaped(out, character),
    })
}

/// A line of source, with spaces up to each tab stop.
pub fn untabbed(line: &str) -> String {
    const TAB: usize = 8;
    let mut out = String::with_capacity(line.len());
    let mut pieces = line.split('\t').peekable();
    while let Some(piece) = pieces.next() {
        let piece = one_line(piece);
        out.push_str(&piece);
        if pieces.peek().is_some() {
            out.extend(std::iter::repeat_n(' ', TAB - piece.width() % TAB));
        }
    }
    out
}

/// The start of `text`, to about so many lines of a page.
fn clipped(text: &str, lines: usize) -> String {
    let by_length = text.floor_char_boundary(lines * (page::WIDTH - 16));
    let by_lines = text.match_indices('\n').nth(lines - 1).map(|(at, _)| at);
    let end = by_length.min(by_lines.unwrap_or(text.len()));
    let ellipsis = if text[end..].trim().is_empty() {
        ""
    } else {
        " …"
    };
    format!("{}{ellipsis}", &text[..end])
}

/// A command as a shell would need it typed.
pub fn shell_words<'a>(words: impl IntoIterator<Item = &'a String>) -> String {
    let quoted = words
        .into_iter()
        .map(|word| shell_word(word, cfg!(windows)));
    quoted.collect::<Vec<_>>().join(" ")
}

/// A POSIX shell reads it right in any case. `cmd.exe` knows only double quotes, so Windows gets
/// those wherever every shell takes them alike.
fn shell_word(word: &str, is_for_windows: bool) -> String {
    let bare = |c: char| c.is_alphanumeric() || "_-+=.,:/@%".contains(c);
    if !word.is_empty() && word.chars().all(bare) {
        word.to_owned()
    } else if is_for_windows && !word.contains(['"', '$', '`', '\\', '!', '%', '“', '”', '„'])
    {
        format!("\"{word}\"")
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// A path with `/` between its parts, which every system takes and no shell needs quoted.
#[cfg(feature = "host")]
pub(crate) fn with_slashes(path: impl AsRef<std::path::Path>) -> String {
    let path = path.as_ref().to_string_lossy();
    path.replace(std::path::MAIN_SEPARATOR, "/")
}

fn acts_on_terminal(character: char) -> bool {
    let reorders = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    reorders || (character.is_control() && !matches!(character, '\n' | '\t'))
}

fn show_escaped(out: &mut String, character: char) -> std::fmt::Result {
    match character {
        '\0' | '\t' | '\n' | '\r' => write!(out, "{}", character.escape_debug()),
        '\x01'..='\x7f' => write!(out, "\\x{:02x}", character as u32),
        _ => write!(out, "{}", character.escape_unicode()),
    }
}

fn substitute(
    text: &str,
    unwanted: impl Fn(char) -> bool,
    replace: impl Fn(&mut String, char) -> std::fmt::Result,
) -> Cow<'_, str> {
    let is_plain = text.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    if is_plain || !text.contains(&unwanted) {
        return Cow::Borrowed(text);
    }
    let mut out = String::with_capacity(text.len());
    for character in text.chars() {
        if unwanted(character) {
            replace(&mut out, character).expect("a string takes any text");
        } else {
            out.push(character);
        }
    }
    Cow::Owned(out)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_become_visible() {
        assert_eq!(
            printable("a\x1b[2J\u{9b}\u{202e}\r\n\té"),
            "a\\x1b[2J\\u{9b}\\u{202e}\\r\n\té"
        );
        assert_eq!(one_line("a\tb\nc"), "a b\\nc");
    }

    #[test]
    fn words_are_quoted_for_a_shell() {
        let words = ["it's $x", "", "labs/a.toml", "it's empty"];
        let quoted = |is_for_windows| words.map(|word| shell_word(word, is_for_windows)).join(" ");
        assert_eq!(
            quoted(false),
            r"'it'\''s $x' '' labs/a.toml 'it'\''s empty'"
        );
        assert_eq!(quoted(true), r#"'it'\''s $x' "" labs/a.toml "it's empty""#);
    }
}
