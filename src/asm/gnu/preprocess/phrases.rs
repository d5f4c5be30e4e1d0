//! A preprocessor's macros that take arguments, or stand for several statements.

use std::rc::Rc;

use crate::asm::gnu::Kind;
use crate::asm::gnu::driver::{Driver, Lines};
use crate::asm::gnu::words::Words;
use crate::asm::{Origin, Parsed, Problem, shown};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Arguments {
    None,
    /// As in C, where the name alone is not replaced.
    Exactly(usize),
    /// As in m4, where any that is left out is empty.
    Any,
}

pub(super) enum Piece {
    Text(Vec<u8>),
    Argument(usize),
}

pub(super) struct Phrase {
    pub arguments: Arguments,
    pub pieces: Vec<Piece>,
}

impl Phrase {
    fn fill<'a>(&'a self, given: &'a [Vec<u8>]) -> impl Iterator<Item = &'a [u8]> + Clone {
        self.pieces.iter().map(|piece| match piece {
            Piece::Text(text) => text,
            Piece::Argument(index) => given.get(*index).map_or(&[][..], Vec::as_slice),
        })
    }
}

/// The arguments that follow a `(`, and the length up to just after their `)`. One pair of m4's
/// quotes is taken off whatever has them.
pub(super) fn arguments(text: &[u8]) -> Option<(Vec<Vec<u8>>, usize)> {
    let (mut all, mut argument) = (Vec::new(), Vec::new());
    let (mut brackets, mut quotes, mut in_string) = (0, 0, false);
    for (at, &byte) in text.iter().enumerate() {
        let is_bare = quotes == 0 && !in_string;
        match byte {
            b'`' if !in_string => quotes += 1,
            b'\'' if quotes > 0 => quotes -= 1,
            b'"' if quotes == 0 => in_string = !in_string || text[..at].ends_with(b"\\"),
            b',' | b')' if is_bare && brackets == 0 => {
                all.push(argument.trim_ascii().to_vec());
                if byte == b')' {
                    return Some((all, at + 1));
                }
                argument.clear();
                continue;
            }
            b'(' if is_bare => brackets += 1,
            b')' if is_bare => brackets -= 1,
            _ => {}
        }
        let is_outer_quote = is_bare != (quotes == 0 && !in_string) && byte != b'"';
        argument.extend((!is_outer_quote).then_some(byte));
    }
    None
}

impl Driver<'_> {
    pub(super) fn define_phrase(&mut self, name: &[u8], phrase: Phrase) {
        self.forget(name);
        let phrases = &mut self.preprocessor.phrases;
        phrases.insert(name.into(), Rc::new(phrase));
    }

    /// If the line uses a phrase, assembles it with the first replaced, and says so.
    #[inline]
    pub(in crate::asm::gnu) fn use_phrase(&mut self, words: Words, origin: Origin) -> bool {
        if self.preprocessor.phrases.is_empty() {
            return false;
        }
        let used = (0..words.tokens.len()).find_map(|index| {
            let phrase = self.preprocessor.phrases.get(words.text(index))?;
            let lacks_arguments = matches!(phrase.arguments, Arguments::Exactly(_))
                && words.kind(index + 1) != Kind::Open;
            (!lacks_arguments).then(|| (index, phrase.clone()))
        });
        let Some((index, phrase)) = used else {
            return false;
        };
        self.begin_statement(origin);
        if let Err(problem) = self.replace(words, index, &phrase) {
            self.builder.error(problem);
        }
        true
    }

    fn replace(&mut self, words: Words, index: usize, phrase: &Phrase) -> Parsed<()> {
        let (name, whole) = (words.tokens[index], words.rest(0));
        let start = words.tokens[0].start;
        let before = &whole[..(name.start - start) as usize];
        let mut after = &whole[(name.end - start) as usize..];
        let opened = match phrase.arguments {
            Arguments::None => None,
            Arguments::Exactly(_) => after.trim_ascii_start().strip_prefix(b"("),
            Arguments::Any => after.strip_prefix(b"("),
        };
        let (mut given, name) = (Vec::new(), shown(words.text(index)));
        if let Some(inside) = opened {
            let unclosed = || Problem::new(format!("the arguments of `{name}` have no `)`"));
            let (found, length) = arguments(inside).ok_or_else(unclosed)?;
            (given, after) = (found, &inside[length..]);
        }
        if let Arguments::Exactly(wanted) = phrase.arguments
            && given.len() != wanted.max(1)
        {
            let (noun, found) = (
                if wanted == 1 { "argument" } else { "arguments" },
                given.len(),
            );
            let message = format!("the macro `{name}` takes {wanted} {noun}, not {found}");
            return Err(Problem::new(message));
        }
        let parts = [before]
            .into_iter()
            .chain(phrase.fill(&given))
            .chain([after]);
        if self.afford(phrase.pieces.len(), parts.clone().map(<[u8]>::len).sum()) {
            let text = parts.collect::<Vec<_>>().concat();
            let Origin { loc, in_macro, .. } = self.origin;
            if self.afford(memchr::memchr_iter(b'\n', &text).count(), 0) {
                let own = [in_macro.unwrap_or(loc)];
                self.read(&text, Lines::Body(&own), in_macro.and(Some(loc)));
            }
        }
        Ok(())
    }
}
