//! The part of m4 that courses use to name registers and to write small macros.

use super::phrases::{Arguments, Phrase, Piece, arguments};
use super::split_name;
use crate::asm::gnu::driver::Driver;
use crate::asm::{Parsed, Problem};

impl Driver<'_> {
    /// Carries out the built-in macro that starts `text`, if one does, and gives its length.
    pub(super) fn m4_builtin(&mut self, text: &[u8], line_length: usize) -> Option<usize> {
        let (name, rest) = split_name(&text[..line_length]);
        if name == b"dnl" && !rest.starts_with(b":") {
            return Some(line_length);
        }
        if !matches!(name, b"define" | b"undefine" | b"include") {
            return None;
        }
        let opened = line_length - rest.trim_ascii_start().strip_prefix(b"(")?.len();
        let Some((given, length)) = arguments(&text[opened..]) else {
            let help = "m4's quotes are a backtick to open, and `'` to close".to_owned();
            let problem = Problem::new("this `(` is never closed");
            self.builder.abandon(problem.with_help(help));
            return Some(line_length);
        };
        if let Err(problem) = self.m4_call(name, &given) {
            self.builder.error(problem);
        }
        let end = opened + length;
        let (next, rest) = split_name(&text[end..]);
        let comment = memchr::memchr(b'\n', rest).unwrap_or(rest.len());
        Some(end + if next == b"dnl" { 3 + comment } else { 0 })
    }

    fn m4_call(&mut self, builtin: &[u8], given: &[Vec<u8>]) -> Parsed<()> {
        let name = &given[0];
        match builtin {
            b"include" => return self.include_path(&String::from_utf8_lossy(name)),
            b"undefine" => self.forget(name),
            _ => self.m4_define(name, &given[1..].join(&b", "[..])),
        }
        Ok(())
    }

    fn m4_define(&mut self, name: &[u8], text: &[u8]) {
        if !self.preprocessor.phrases.contains_key(&b"eval"[..]) {
            // The assembler works out any expression by itself.
            let (arguments, pieces) = (Arguments::Exactly(1), pieces(b"($1)"));
            self.define_phrase(b"eval", Phrase { arguments, pieces });
        }
        if text.iter().any(|byte| b"$;\n(".contains(byte)) {
            let (arguments, pieces) = (Arguments::Any, pieces(text));
            self.define_phrase(name, Phrase { arguments, pieces });
        } else {
            self.forget(name);
            self.defines.insert(name, text);
        }
    }
}

/// Cuts a macro's text at `$1` to `$9`.
fn pieces(text: &[u8]) -> Vec<Piece> {
    let mut all = Vec::new();
    for (index, part) in text.split(|&byte| byte == b'$').enumerate() {
        match part {
            _ if index == 0 => all.push(Piece::Text(part.to_vec())),
            [digit @ b'1'..=b'9', rest @ ..] => all.extend([
                Piece::Argument(usize::from(digit - b'1')),
                Piece::Text(rest.to_vec()),
            ]),
            _ => all.push(Piece::Text([b"$", part].concat())),
        }
    }
    all
}
