//! What is wrong with a lab, as plain data.

use std::fmt;

use super::Span;
use crate::text::nearest_loosely;

/// Why a lab cannot be used.
#[derive(Clone, Debug, PartialEq)]
pub struct LabError {
    /// The spec's path, as the user would write it.
    pub file: String,
    /// The text that the mistakes' spans point into.
    pub text: String,
    pub mistakes: Vec<Mistake>,
}

/// One thing to mend.
#[derive(Clone, Debug, PartialEq)]
pub struct Mistake {
    /// `None` when no line is to blame, as for a file that cannot be read.
    pub span: Option<Span>,
    pub message: String,
    pub help: Option<String>,
}

impl Mistake {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            span: None,
            message: message.into(),
            help: None,
        }
    }

    /// An empty span belongs to a value that no one wrote, and names no line.
    pub fn at(span: &Span, message: impl Into<String>) -> Self {
        Self {
            span: Some(span.clone()).filter(|span| span.end > 0),
            ..Self::new(message)
        }
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Suggests the valid name nearest to `wrong`, or else lists them all if they are few.
    pub(crate) fn suggest<S: AsRef<str>>(
        self,
        wrong: &str,
        valid: impl IntoIterator<Item = S>,
    ) -> Self {
        const FEW: usize = 24;
        let valid: Vec<S> = valid.into_iter().collect();
        let names = || valid.iter().map(AsRef::as_ref);
        match nearest_loosely(wrong, names()) {
            Some(near) => self.help(format!("did you mean `{near}`?")),
            None if (1..=FEW).contains(&valid.len()) => {
                let names: Vec<_> = names().map(|name| format!("`{name}`")).collect();
                self.help(format!("the choices are {}", names.join(", ")))
            }
            None => self,
        }
    }

    /// Puts the TOML reader's complaint into a lab author's words.
    pub(super) fn from_toml(error: &toml::de::Error) -> Self {
        let message = error.message().trim();
        let span = error.span();
        let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
        let mistake = match quoted.split_first() {
            _ if message.contains("toml_private_datetime") => {
                Self::new("expected a value, not a date").help("text goes in quotes")
            }
            Some((&"test", _)) if message.starts_with("missing field") => {
                Self::new("a lab needs at least one [[test]]")
            }
            _ if message == "invalid type: map, expected a sequence" => {
                Self::new("found a table, expected a list")
                    .help("a list goes in [brackets], and each test starts with [[test]]")
            }
            Some((key, valid)) if message.starts_with("unknown field") => {
                let unknown = Self::new(format!("`{key}` is not a key here"));
                match home_of(key) {
                    Some(home) => unknown.help(home),
                    None => unknown.suggest(key, valid),
                }
            }
            Some((word, valid)) if message.starts_with("unknown variant") => {
                Self::new(format!("`{word}` is not a choice here")).suggest(word, valid)
            }
            Some((key, _)) if message.starts_with("missing field") => {
                Self::new(format!("`{key}` is missing"))
            }
            _ if message.contains("recursion") => Self::new("values are nested too deeply")
                .help("at most 80 brackets and braces may be open at once"),
            _ => Self::new(in_plain_words(message)),
        };
        Self { span, ..mistake }
    }
}

/// Where a key belongs that is valid only elsewhere.
fn home_of(key: &str) -> Option<String> {
    match key {
        "title" | "isa" | "dialect" | "task" | "starter" | "hints" | "support" | "submit"
        | "seed" => Some(format!("`{key}` goes at the top, before the first [table]")),
        "return" | "stdout" | "exit" | "fault" => Some(format!("did you mean `expect.{key}`?")),
        "l1i" | "i1" | "instruction_cache" => Some("did you mean `icache`?".to_owned()),
        "write_back" | "write_through" | "write_policy" => {
            Some("a cache takes `write = \"back\"` or `write = \"through\"`".to_owned())
        }
        "associativity" => Some("did you mean `ways`?".to_owned()),
        "stdin" | "argv" => Some(format!("did you mean `given.{key}`?")),
        _ => None,
    }
}

fn in_plain_words(message: &str) -> String {
    const WORDS: [(&str, &str); 13] = [
        (" as i128", ""),
        ("invalid type: ", "found "),
        ("invalid value: ", "found "),
        ("found map", "found a table"),
        ("found sequence", "found a list"),
        ("found string", "found the text"),
        ("found integer", "found the number"),
        ("found floating point", "found the number"),
        ("expected a sequence", "expected a list"),
        ("expected a string", "expected text in quotes"),
        ("expected a boolean", "expected true or false"),
        ("expected u64", "expected a whole number, 0 or more"),
        ("expected f64", "expected a number"),
    ];
    let reword = |text: String, (from, to): &(&str, &str)| text.replace(from, to);
    WORDS.iter().fold(message.to_owned(), reword)
}

impl LabError {
    /// An error that no line of a spec is to blame for.
    pub fn plain(file: impl Into<String>, mistake: Mistake) -> Self {
        Self {
            file: file.into(),
            text: String::new(),
            mistakes: vec![mistake],
        }
    }

    /// The line of a mistake, counted from 1.
    pub fn line_of(&self, mistake: &Mistake) -> Option<usize> {
        let before = self.text.as_bytes().get(..mistake.span.as_ref()?.start)?;
        Some(1 + before.iter().filter(|&&byte| byte == b'\n').count())
    }
}

impl fmt::Display for LabError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, mistake) in self.mistakes.iter().enumerate() {
            write!(out, "{}{}", if index > 0 { "\n" } else { "" }, self.file)?;
            if let Some(line) = self.line_of(mistake) {
                write!(out, ":{line}")?;
            }
            write!(out, ": {}", mistake.message)?;
            if let Some(help) = &mistake.help {
                write!(out, " ({help})")?;
            }
        }
        Ok(())
    }
}

impl std::error::Error for LabError {}
