//! `#if` and its kin. Students also write such lines as comments, so they count only in a file
//! that shows it is for cpp, and in which every one of them is well formed.

use super::cpp::without_comment;
use super::split_name;
use crate::asm::gnu::defines::is_one_value;
use crate::asm::gnu::driver::Driver;
use crate::asm::gnu::words::Words;
use crate::asm::gnu::{Kind, Statement, Style, Token, tokenize};
use crate::asm::{FileId, Parsed, Problem};

/// What a compiler for Linux defines as 1 when it preprocesses assembly.
const PREDEFINED: [&[u8]; 5] = [
    b"__ASSEMBLER__",
    b"__ELF__",
    b"__GNUC__",
    b"__linux__",
    b"__unix__",
];

/// Which of a file's lines are conditionals.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spelling {
    /// Space may follow the `#`.
    Loose,
    Tight,
    Comments,
}

impl Spelling {
    /// The directive and its condition, given what follows a line's `#`.
    fn read(self, text: &[u8]) -> Option<(&[u8], &[u8])> {
        let (name, rest) = match self {
            Self::Loose => split_name(text.trim_ascii_start()),
            Self::Tight => split_name(text),
            Self::Comments => return None,
        };
        matches!(
            name,
            b"if" | b"ifdef" | b"ifndef" | b"elif" | b"else" | b"endif"
        )
        .then(|| (name, without_comment(rest).trim_ascii()))
    }
}

impl Driver<'_> {
    pub(super) fn hash_condition(&mut self, text: &[u8], file: FileId) {
        if Spelling::Loose.read(text).is_none() {
            return;
        }
        if !self.preprocessor.spellings.contains_key(&file) {
            let spelling = self.spelling_of(file);
            self.preprocessor.spellings.insert(file, spelling);
        }
        let Some((name, condition)) = self.preprocessor.spellings[&file].read(text) else {
            return;
        };
        let conditions = &mut self.preprocessor.conditions;
        let matters = match name {
            b"endif" => {
                conditions.close();
                false
            }
            b"else" | b"elif" => conditions.next_branch() == Some(true),
            _ => conditions.open(self.origin),
        };
        let holds = match name {
            _ if !matters => return,
            b"else" => Ok(true),
            b"ifdef" | b"ifndef" => Ok(self.is_known_to_cpp(condition) == (name == b"ifdef")),
            _ => self.holds_for_cpp(condition),
        };
        match holds {
            Ok(holds) => self.preprocessor.conditions.decide(holds),
            Err(problem) => self.builder.error(problem),
        }
    }

    fn spelling_of(&self, file: FileId) -> Spelling {
        let file = self.sources.file(file);
        let hashed = || {
            file.lines()
                .filter_map(|line| line.trim_ascii_start().strip_prefix(b"#"))
        };
        let signs: [&[u8]; 5] = [
            b"define ",
            b"include ",
            b"ifdef ",
            b"ifndef ",
            b"if defined",
        ];
        let is_for_cpp = file.name.ends_with(".S")
            || hashed().any(|text| signs.iter().any(|sign| text.starts_with(sign)));
        let is_well_formed = |spelling: &Spelling| {
            let mut directives = hashed().filter_map(|text| spelling.read(text));
            let depth = directives.try_fold(0_usize, |depth, (name, condition)| match name {
                b"endif" => depth.checked_sub(1),
                b"else" => (depth > 0).then_some(depth),
                b"elif" => (depth > 0 && self.is_condition(condition)).then_some(depth),
                b"if" => self.is_condition(condition).then_some(depth + 1),
                _ => split_name(condition).1.is_empty().then_some(depth + 1),
            });
            depth == Some(0)
        };
        let has_tight = hashed().any(|text| Spelling::Tight.read(text).is_some());
        let mut spellings = [Spelling::Loose, Spelling::Tight].into_iter();
        let found = spellings.find(|it| is_for_cpp && has_tight && is_well_formed(it));
        found.unwrap_or(Spelling::Comments)
    }

    /// Whether it is one expression over names of the kind that macros have.
    fn is_condition(&self, condition: &[u8]) -> bool {
        let (line, mut tokens) = (&self.without_defined(condition), Vec::new());
        tokenize(line, &self.style, &mut false, &mut tokens);
        let names = tokens.iter().filter(|token| token.kind == Kind::Name);
        let is_macro = |name: &[u8]| {
            name.starts_with(b"__")
                || !name.iter().any(u8::is_ascii_lowercase) && !self.target.is_register(name)
        };
        !tokens.is_empty() && is_one_value(&tokens) && names.map(|it| it.text(line)).all(is_macro)
    }

    fn predefined(&self, name: &[u8]) -> Option<u32> {
        let own = self
            .target
            .predefined()
            .iter()
            .find(|(it, _)| it.as_bytes() == name);
        own.map(|&(_, value)| value)
            .or(PREDEFINED.contains(&name).then_some(1))
    }

    fn is_known_to_cpp(&self, name: &[u8]) -> bool {
        self.defines.contains(name)
            || self.preprocessor.switches.contains(name)
            || self.preprocessor.phrases.contains_key(name)
            || self.predefined(name).is_some()
    }

    /// Puts 1 or 0 for each `defined NAME` and `defined(NAME)`.
    fn without_defined(&self, mut text: &[u8]) -> Vec<u8> {
        let mut out = Vec::new();
        while !text.is_empty() {
            let (word, rest) = text.split_at(split_name(text).0.len().max(1));
            text = rest;
            if word != b"defined" {
                out.extend(word);
                continue;
            }
            let inside = rest.trim_ascii_start().strip_prefix(b"(");
            let (name, rest) = split_name(inside.unwrap_or(rest).trim_ascii_start());
            let closed = inside.and(rest.trim_ascii_start().strip_prefix(b")"));
            out.push(b'0' + u8::from(self.is_known_to_cpp(name)));
            text = closed.unwrap_or(rest);
        }
        out
    }

    fn holds_for_cpp(&mut self, condition: &[u8]) -> Parsed<bool> {
        let (line, mut tokens) = (self.without_defined(condition), Vec::new());
        let mut style = Style {
            c_precedence: true,
            ..self.style
        };
        tokenize(&line, &style, &mut false, &mut tokens);
        let replaced = self.substitute(Words {
            line: &line,
            tokens: &tokens,
        });
        let (line, mut tokens) = replaced.unwrap_or((line, tokens));
        // Any name that is left stands for 0.
        let number = |token: &Token| match (token.kind, token.text(&line)) {
            (Kind::Name, name) => self.predefined(name).unwrap_or(0).to_string().into_bytes(),
            (_, text) => text.to_vec(),
        };
        let line = tokens.iter().map(number).collect::<Vec<_>>().join(&b' ');
        tokenize(&line, &style, &mut false, &mut tokens);
        let unreadable = || Problem::new("this condition cannot be worked out");
        tokens.first().ok_or_else(unreadable)?;
        let mut statement = Statement {
            builder: self.builder,
            style: &mut style,
            line: &line,
            tokens: &tokens,
            at: 0,
        };
        let value = statement.lone_expr().ok().filter(|_| statement.at_end());
        let value = value.and_then(|value| statement.builder.try_constant(&value));
        Ok(value.ok_or_else(unreadable)? != 0)
    }
}
