//! Reads lines, cuts them into statements, and hands each to whatever it is for.

use std::ops::Range;

use super::conditions::Conditions;
use super::data::List;
use super::defines::Defines;
use super::expression::label_number;
use super::macros::{Macros, Recording};
use super::sections::History;
use super::{Kind, Statement, Style, Target, Token, tokenize};
use crate::asm::limits::{ExpansionBudget, MAX_LINE_BYTES, MAX_NESTING};
use crate::asm::{
    Builder, FileId, LineKind, Loc, Origin, Parsed, Problem, SectionKind, Sources, shown,
};

/// Reads `units`, and any that they import, into a builder that another front end may share.
pub fn read_units(
    sources: &mut Sources,
    mut units: Vec<FileId>,
    builder: &mut Builder,
    target: &mut dyn Target,
    budget: &mut ExpansionBudget,
) {
    let mut next = 0;
    while let Some(&unit) = units.get(next)
        && !builder.should_stop()
    {
        builder.begin_unit(unit, sources.file(unit).role);
        let mut driver = Driver {
            style: target.begin_unit(sources.file(unit)),
            sources,
            units: &mut units,
            builder,
            target,
            budget,
            origin: Origin::default(),
            depth: 0,
            leaving: Leaving::No,
            open_files: Vec::new(),
            defines: Defines::default(),
            macros: Macros::default(),
            recording: None,
            conditions: Conditions::default(),
            history: History::default(),
            list: None,
            aligns_data: true,
        };
        driver.read_file(unit, None);
        driver.check_all_closed();
        if !driver.style.library {
            builder.withhold_library();
        }
        next += 1;
    }
}

/// Where the lines of some text came from.
#[derive(Clone, Copy)]
pub(super) enum Lines<'a> {
    File(FileId),
    /// The lines of a body, which the text goes through once or more.
    Body(&'a [Loc]),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Leaving {
    No,
    Macro,
    Unit,
}

/// The state of reading one unit.
pub(super) struct Driver<'a> {
    pub sources: &'a mut Sources,
    pub units: &'a mut Vec<FileId>,
    pub builder: &'a mut Builder,
    pub target: &'a mut dyn Target,
    pub budget: &'a mut ExpansionBudget,
    pub style: Style,
    pub origin: Origin,
    pub depth: usize,
    pub leaving: Leaving,
    pub open_files: Vec<FileId>,
    pub defines: Defines,
    pub macros: Macros,
    pub recording: Option<Recording>,
    pub conditions: Conditions,
    pub history: History,
    /// The data directive that a line of bare values would continue.
    pub list: Option<List>,
    /// Cleared by `.align 0`, until the next section.
    pub aligns_data: bool,
}

/// A statement's tokens, of which there is at least one, and their line.
#[derive(Clone, Copy)]
pub(super) struct Words<'a> {
    pub line: &'a [u8],
    pub tokens: &'a [Token],
}

impl<'a> Words<'a> {
    pub fn kind(&self, index: usize) -> Kind {
        self.tokens.get(index).map_or(Kind::End, |token| token.kind)
    }

    pub fn text(&self, index: usize) -> &'a [u8] {
        self.tokens
            .get(index)
            .map_or(&[], |token| token.text(self.line))
    }

    /// The text of a run of tokens, with what lies between them.
    pub fn span(&self, indices: Range<usize>) -> &'a [u8] {
        let tokens = self.tokens.get(indices).unwrap_or_default();
        let ends = tokens.first().zip(tokens.last());
        ends.map_or(&[], |(first, last)| {
            &self.line[first.start as usize..last.end as usize]
        })
    }

    pub fn rest(&self, from: usize) -> &'a [u8] {
        self.span(from..self.tokens.len())
    }

    /// The index of the first token that is not part of a label.
    pub fn after_labels(&self) -> usize {
        let mut index = 0;
        while self.kind(index + 1) == Kind::Colon {
            let is_label = match self.kind(index) {
                Kind::Name => !matches!(self.text(index), b".data" | b".text"),
                // `0:10` is ten zeros, in a list that goes on from the line before.
                Kind::Number => {
                    self.kind(index + 2) != Kind::Number || self.kind(index + 3) == Kind::Colon
                }
                _ => false,
            };
            if !is_label {
                break;
            }
            index += 2;
        }
        index
    }
}

impl Driver<'_> {
    pub fn read_file(&mut self, file: FileId, caller: Option<Loc>) {
        let text = self.sources.file(file).text.clone();
        self.open_files.push(file);
        self.read(&text, Lines::File(file), caller);
        self.open_files.pop();
    }

    /// Assembles `text`. `caller` is the line that used the outermost macro, if there is one.
    pub fn read(&mut self, text: &[u8], lines: Lines, caller: Option<Loc>) {
        if self.depth >= MAX_NESTING {
            let message = format!(
                "macros and includes are nested more than {MAX_NESTING} deep, which is the limit"
            );
            let help = "a macro that uses itself needs an `.if` that ends it".to_owned();
            return self.builder.abandon(Problem::new(message).with_help(help));
        }
        self.depth += 1;
        let mut tokens = Vec::new();
        let mut in_comment = false;
        let mut comment_opened = Origin::default();
        for (index, line) in text.split(|&byte| byte == b'\n').enumerate() {
            if self.is_stopping() {
                break;
            }
            let (own, verbatim) = match lines {
                Lines::File(file) => (
                    Loc {
                        file,
                        line: index as u32 + 1,
                    },
                    caller.is_none(),
                ),
                Lines::Body(locs) => (locs[index % locs.len()], false),
            };
            let origin = Origin {
                loc: caller.unwrap_or(own),
                in_macro: caller.and(Some(own)),
                verbatim,
            };
            if line.len() > MAX_LINE_BYTES {
                self.begin_statement(origin);
                let message = format!(
                    "this line is longer than {} MiB, which is the limit",
                    MAX_LINE_BYTES >> 20
                );
                self.builder.abandon(Problem::new(message));
                break;
            }
            if !in_comment {
                comment_opened = origin;
                if line.trim_ascii_start().starts_with(b"#") && self.is_assembling() {
                    self.begin_statement(origin);
                    self.hash_define(line, own.file);
                    self.hash_include(line);
                }
            }
            tokenize(line, &self.style, &mut in_comment, &mut tokens);
            for tokens in tokens.split(|token| token.kind == Kind::Semicolon) {
                if !tokens.is_empty() && !self.is_stopping() {
                    self.begin_statement(origin);
                    self.statement(Words { line, tokens });
                }
            }
        }
        if in_comment && !self.is_stopping() {
            self.begin_statement(comment_opened);
            self.builder
                .error(Problem::new("this `/*` comment is never closed by `*/`"));
        }
        self.depth -= 1;
    }

    /// Whether statements are acted on, and not skipped or recorded.
    fn is_assembling(&self) -> bool {
        self.recording.is_none() && !self.conditions.skipping()
    }

    pub fn is_stopping(&self) -> bool {
        self.leaving != Leaving::No || self.builder.should_stop()
    }

    pub fn begin_statement(&mut self, origin: Origin) {
        self.origin = origin;
        self.builder.begin_statement(origin);
    }

    /// Charges for text that is about to be produced, and says whether it may be.
    pub fn afford(&mut self, lines: usize, bytes: usize) -> bool {
        let spent = self.budget.spend(lines, bytes);
        spent
            .map_err(|problem| self.builder.abandon(problem))
            .is_ok()
    }

    fn statement(&mut self, words: Words) {
        let done = if self.recording.is_some() {
            self.record(words)
        } else if self.conditions.skipping() {
            self.skipped_statement(words)
        } else if let Some((line, tokens)) = self.substitute(words) {
            self.begin_statement(Origin {
                verbatim: false,
                ..self.origin
            });
            self.labelled(Words {
                line: &line,
                tokens: &tokens,
            })
        } else {
            self.labelled(words)
        };
        if let Err(problem) = done {
            self.builder.error(problem);
        }
    }

    fn labelled(&mut self, words: Words) -> Parsed<()> {
        let (labels, tokens) = words.tokens.split_at(words.after_labels());
        for label in labels.iter().step_by(2) {
            let name = label.text(words.line);
            let defined = match label.kind {
                Kind::Name => self.builder.define_label(name),
                _ if name.iter().all(u8::is_ascii_digit) => {
                    self.builder.define_numbered(label_number(name));
                    Ok(())
                }
                _ => Err(Problem::new("a label's name cannot start with a digit")),
            };
            if let Err(problem) = defined {
                self.builder.error(problem.at(label.columns()));
            }
        }
        let commas = tokens
            .iter()
            .take_while(|token| token.kind == Kind::Comma)
            .count();
        match &tokens[commas..] {
            [] => Ok(()),
            tokens => self.unlabelled(Words { tokens, ..words }),
        }
    }

    fn unlabelled(&mut self, words: Words) -> Parsed<()> {
        let first = words.text(0);
        if words.kind(0) == Kind::Name {
            if words.kind(1) == Kind::Assign {
                return self.assign(first, words, 2);
            }
            if self.use_macro(words)? {
                return Ok(());
            }
            if first.starts_with(b".") {
                return self.directive(words);
            }
        }
        let in_code = self.builder.section_kind() == SectionKind::Code;
        if words.kind(0) == Kind::Name
            && words.text(1).starts_with(b".")
            && !(in_code && self.target.is_mnemonic(first))
            && List::named(words.text(1), &self.style).is_some()
        {
            let name = shown(first);
            self.builder.define_label(first).ok();
            return Err(Problem::new(format!("the label `{name}` needs a colon"))
                .at(words.tokens[0].columns())
                .with_help(format!("write `{name}:`")));
        }
        // In MARS, values with no directive before them are words.
        let starts_number = matches!(words.kind(0), Kind::Number | Kind::Minus | Kind::Char);
        let implied = || List::named(b".word", &self.style).filter(|_| starts_number && !in_code);
        if let Some(list) = self.list.or_else(implied).filter(|_| self.style.teaching)
            && (words.kind(0) != Kind::Name || !(in_code || self.target.is_mnemonic(first)))
        {
            return self.data_list(list, words, 0);
        }
        self.instruction(words)
    }

    fn instruction(&mut self, words: Words) -> Parsed<()> {
        self.list = None;
        if words.kind(0) != Kind::Name {
            return Err(self
                .cursor(words, 0)
                .expected("an instruction, a label or a directive"));
        }
        let kind = self.builder.section_kind();
        let misplaced =
            kind != SectionKind::Code && (self.style.teaching || kind == SectionKind::Discarded);
        if misplaced && self.target.is_mnemonic(words.text(0)) {
            let section = shown(self.builder.section_name());
            // Going on as if the line were there spares an error for each instruction that follows.
            self.builder.switch_section(b".text", SectionKind::Code)?;
            return Err(Problem::new(format!(
                "this instruction is in `{section}`, where it cannot run"
            ))
            .with_help("put `.text` before the code".to_owned()));
        }
        if self.style.instruction_alignment > 1 {
            self.builder
                .align_instruction(self.style.instruction_alignment)?;
        }
        self.builder.mark(words.text(0), LineKind::Instruction);
        let Words { line, tokens } = words;
        let (builder, style) = (&mut *self.builder, &mut self.style);
        let done = self.target.instruction(&mut Statement {
            builder,
            style,
            line,
            tokens,
            at: 1,
        });
        done.map_err(|problem| self.explain_unknown(words, problem))
    }

    /// A first word that is no mnemonic may be a slip of a kind that the ISA cannot see.
    fn explain_unknown(&self, words: Words, problem: Problem) -> Problem {
        let name = words.text(0);
        if self.target.is_mnemonic(name) {
            return problem;
        }
        let first_on_line = words.line[..words.tokens[0].start as usize].trim_ascii_end();
        let help = if first_on_line.ends_with(b";") {
            Some("`;` separates instructions here; a comment starts with `#`".to_owned())
        } else if self.target.is_mnemonic(words.text(1)) && words.tokens.len() > 2
            || words.tokens.len() == 1 && !problem.has_help()
        {
            Some(format!("if it is a label, write `{}:`", shown(name)))
        } else {
            self.macros.suggest(name)
        };
        match help {
            Some(help) => problem.with_help(help),
            None => problem,
        }
    }

    pub fn cursor<'w>(&mut self, words: Words<'w>, at: usize) -> Statement<'_, 'w> {
        Statement {
            builder: self.builder,
            style: &mut self.style,
            line: words.line,
            tokens: words.tokens,
            at,
        }
    }

    fn check_all_closed(&mut self) {
        let recording = self.recording.take().map(|recording| recording.unclosed());
        if let Some((origin, problem)) = recording.or_else(|| self.conditions.unclosed())
            && !self.is_stopping()
        {
            self.begin_statement(origin);
            self.builder.abandon(problem);
        }
    }
}
