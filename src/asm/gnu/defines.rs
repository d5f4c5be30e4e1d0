//! Names for values: constants, and the text that `.eqv` and `#define` put in a name's place.

use rustc_hash::{FxHashMap, FxHashSet};

use super::driver::Driver;
use super::words::Words;
use super::{Kind, Token, tokenize};
use crate::asm::limits::MAX_NESTING;
use crate::asm::{FileId, Parsed, Problem, shown};

type Names = FxHashSet<Box<[u8]>>;

#[derive(Default)]
pub(super) struct Defines {
    texts: FxHashMap<Box<[u8]>, Box<[u8]>>,
    /// The constants that `.eqv` made, which MARS and RARS replace as text.
    numbers: Names,
    /// The names that each file with a `#define` defines by other means.
    taken: FxHashMap<FileId, Names>,
}

impl Defines {
    pub(crate) fn contains(&self, name: &[u8]) -> bool {
        self.texts.contains_key(name)
    }

    pub(crate) fn insert(&mut self, name: &[u8], text: &[u8]) {
        self.texts.insert(name.into(), text.into());
    }

    pub(crate) fn remove(&mut self, name: &[u8]) {
        self.texts.remove(name);
    }

    /// The indices of the signs that start a new value because of `.eqv`: `N -3` is two, as `5 -3` is.
    pub(crate) fn signs_of_values(&self, words: Words) -> Vec<usize> {
        if self.numbers.is_empty() {
            return Vec::new();
        }
        let is_number = |index| {
            matches!(words.kind(index), Kind::Number | Kind::Float | Kind::Char)
                || self.numbers.contains(words.text(index))
        };
        let mut depth = 0;
        let starts_value = |&index: &usize| {
            let (before, sign, after) = (
                words.tokens[index - 1],
                words.tokens[index],
                words.tokens[index + 1],
            );
            depth += i32::from(before.kind == Kind::Open) - i32::from(before.kind == Kind::Close);
            matches!(sign.kind, Kind::Plus | Kind::Minus)
                && depth == 0
                && before.end < sign.start
                && sign.end == after.start
                && is_number(index - 1)
                && is_number(index + 1)
        };
        (1..words.tokens.len() - 1).filter(starts_value).collect()
    }
}

impl Driver<'_> {
    /// `name = value` and `.equ`, with the value from token number `first` on.
    pub(super) fn assign(&mut self, name: &[u8], words: Words, first: usize) -> Parsed<()> {
        if name == b"." {
            return self.origin_directive(words, first);
        }
        let is_text = |index| match words.kind(index) {
            Kind::Float | Kind::String => true,
            Kind::Percent => index == first,
            Kind::Name => {
                self.target.is_register(words.text(index))
                    && !self.builder.is_defined(words.text(index))
            }
            _ => false,
        };
        if (first..words.tokens.len()).any(is_text) {
            self.defines
                .texts
                .insert(name.into(), words.rest(first).into());
            return Ok(());
        }
        self.defines.texts.remove(name);
        self.defines.numbers.remove(name);
        let mut statement = self.cursor(words, first);
        let value = statement.lone_expr()?;
        statement.skip_commas();
        statement.expect_end()?;
        self.builder.set_constant(name, value)
    }

    /// `.eqv`, whose value may be any text. One that is plainly a number becomes a constant.
    pub(super) fn equivalence(&mut self, name: &[u8], words: Words, first: usize) -> Parsed<()> {
        let indices = first..words.tokens.len();
        if indices.is_empty() {
            return Err(self
                .cursor(words, first)
                .expected("what the name stands for"));
        }
        let is_unknown = |index| {
            words.kind(index) == Kind::Name
                && self.builder.constant_named(words.text(index)).is_none()
        };
        let is_one_value = is_one_value(&words.tokens[first..]);
        if is_one_value && !indices.clone().any(is_unknown) {
            self.assign(name, words, first)?;
            if self.style.teaching {
                self.defines.numbers.insert(name.into());
            }
            return Ok(());
        }
        let is_sum = is_one_value
            && indices
                .clone()
                .skip(1)
                .any(|index| matches!(words.kind(index), Kind::Plus | Kind::Minus));
        let has_brackets = indices
            .clone()
            .any(|index| matches!(words.kind(index), Kind::Open | Kind::OpenSquare));
        let text = words.rest(first);
        let text = if is_sum && !has_brackets {
            [b"(", text, b")"].concat()
        } else {
            text.to_vec()
        };
        self.defines.texts.insert(name.into(), text.into());
        Ok(())
    }

    /// Acts on the `NAME value` of a `#define`, if that gives one value to a name that is free.
    pub(super) fn hash_define(&mut self, line: &[u8], file: FileId) {
        let mut tokens = Vec::new();
        tokenize(line, &self.style, &mut false, &mut tokens);
        let words = Words {
            line,
            tokens: &tokens,
        };
        let name = words.text(0);
        if words.kind(0) != Kind::Name || tokens.len() < 2 || tokens[0].end == tokens[1].start {
            return;
        }
        let is_address = self.style.hash_constants && words.kind(1) == Kind::OpenSquare;
        if (is_address || is_one_value(&tokens[1..])) && self.is_free(name, file) {
            self.defines.insert(name, words.rest(1));
        }
    }

    /// Whether a `#define` may take this name: it has no other meaning.
    pub(super) fn is_free(&mut self, name: &[u8], file: FileId) -> bool {
        if name.is_empty()
            || self.target.is_register(name)
            || self.target.is_mnemonic(name) && name[0].is_ascii_lowercase()
        {
            return false;
        }
        if !self.defines.taken.contains_key(&file) {
            let names = self.names_defined_in(file);
            self.defines.taken.insert(file, names);
        }
        !self.defines.taken[&file].contains(name) && !self.builder.is_defined(name)
    }

    fn names_defined_in(&self, file: FileId) -> Names {
        let mut tokens = Vec::new();
        let names = self.sources.file(file).lines().filter_map(|line| {
            tokenize(line, &self.style, &mut false, &mut tokens);
            let words = Words {
                line,
                tokens: &tokens,
            };
            match words.kind(1) {
                Kind::Colon | Kind::Assign => Some(words.text(0).into()),
                _ => names_its_operand(words.text(0)).then(|| words.text(1).into()),
            }
        });
        names.collect()
    }

    /// The statement with each defined name replaced, if it has any.
    pub(super) fn substitute(&mut self, words: Words) -> Option<(Vec<u8>, Vec<Token>)> {
        if self.defines.texts.is_empty() {
            return None;
        }
        let mut line = self.substitute_once(words)?;
        let mut tokens = Vec::new();
        for _ in 0..MAX_NESTING {
            tokenize(&line, &self.style, &mut false, &mut tokens);
            match self.substitute_once(Words {
                line: &line,
                tokens: &tokens,
            }) {
                Some(next) => line = next,
                None => return Some((line, tokens)),
            }
        }
        let statement = shown(words.rest(0));
        self.builder.abandon(Problem::new(format!(
            "a name in `{statement}` is defined in terms of itself"
        )));
        Some(Default::default())
    }

    fn substitute_once(&mut self, words: Words) -> Option<Vec<u8>> {
        let head = words.after_labels();
        if words.text(head).eq_ignore_ascii_case(b".macro") {
            return None;
        }
        let being_defined = match words.kind(head + 1) {
            Kind::Assign => Some(head),
            _ => names_its_operand(words.text(head)).then_some(head + 1),
        };
        let mut line = Vec::new();
        let mut copied = words.tokens.first()?.start as usize;
        let mut replaced = false;
        for (index, token) in words.tokens.iter().enumerate() {
            if token.kind == Kind::Name
                && being_defined != Some(index)
                && let Some(text) = self.defines.texts.get(token.text(words.line))
            {
                if let Err(problem) = self
                    .budget
                    .spend(0, text.len() + token.start as usize - copied)
                {
                    self.builder.abandon(problem);
                    return Some(Vec::new());
                }
                line.extend_from_slice(&words.line[copied..token.start as usize]);
                line.extend_from_slice(text);
                (copied, replaced) = (token.end as usize, true);
            }
        }
        let rest = &words.line[copied..words.tokens.last()?.end as usize];
        (replaced && self.afford(0, rest.len())).then(|| [&line, rest].concat())
    }
}

/// Whether this directive's first operand is a name itself, and not what the name stands for.
fn names_its_operand(directive: &[u8]) -> bool {
    let directives: [&[u8]; 7] = [
        b".eqv", b".equ", b".set", b".equiv", b".macro", b".ifdef", b".ifndef",
    ];
    directives
        .iter()
        .any(|known| known.eq_ignore_ascii_case(directive))
}

/// Whether the tokens have no comma or colon, and no two values side by side.
pub(super) fn is_one_value(tokens: &[Token]) -> bool {
    let is_value = |token: &Token| {
        matches!(
            token.kind,
            Kind::Name | Kind::Number | Kind::Float | Kind::Char | Kind::String
        )
    };
    let is_foreign = |token: &Token| {
        matches!(
            token.kind,
            Kind::Comma | Kind::Colon | Kind::Semicolon | Kind::Other
        )
    };
    !tokens.iter().any(is_foreign) && !tokens.windows(2).any(|pair| pair.iter().all(is_value))
}
