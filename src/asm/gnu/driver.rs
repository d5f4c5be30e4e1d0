//! Reads the lines of a unit, and cuts them into statements.

use super::data::List;
use super::defines::Defines;
use super::macros::{Macros, Recording};
use super::preprocess::Preprocessor;
use super::sections::History;
use super::words::Words;
use super::{Kind, Statement, Style, Target, notation, tokenize};
use crate::asm::limits::{ExpansionBudget, MAX_LINE_BYTES, MAX_NESTING};
use crate::asm::{Builder, Conditions, FileId, Loc, Origin, Problem, Sources};

/// Reads `units`, and any that they import, into a builder that another front end may share.
pub(crate) fn read_units(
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
        next += 1;
        if builder.has_laid_out(unit) {
            continue;
        }
        builder.begin_unit(unit, sources.file(unit).role);
        let style = target.begin_unit(sources.file(unit));
        sources.set_notation(unit, notation(style, target.vocabulary()));
        let mut driver = Driver {
            style,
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
            preprocessor: Preprocessor::default(),
            macros: Macros::default(),
            recording: None,
            conditions: Conditions::default(),
            history: History::default(),
            list: None,
            aligns_data: true,
        };
        driver.read_file(unit, None);
        driver.check_all_closed();
        driver.target.end_unit(driver.builder);
        if !driver.style.library {
            builder.withhold_library();
        }
    }
}

/// The first line, and the rest if a line feed ends it.
fn first_line(text: &[u8]) -> (&[u8], Option<&[u8]>) {
    match memchr::memchr(b'\n', text) {
        Some(end) => (&text[..end], Some(&text[end + 1..])),
        None => (text, None),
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
    pub preprocessor: Preprocessor,
    pub macros: Macros,
    pub recording: Option<Recording>,
    pub conditions: Conditions,
    pub history: History,
    /// The data directive that a line of bare values would continue.
    pub list: Option<List>,
    /// Cleared by `.align 0`, until the next section.
    pub aligns_data: bool,
}

impl Driver<'_> {
    pub(crate) fn read_file(&mut self, file: FileId, caller: Option<Loc>) {
        let text = self.sources.file(file).text.clone();
        self.open_files.push(file);
        let open = self.preprocessor.conditions.depth();
        self.read(&text, Lines::File(file), caller);
        self.preprocessor.conditions.close_to(open);
        self.open_files.pop();
    }

    /// Assembles `text`. `caller` is the line that used the outermost macro, if there is one.
    pub(crate) fn read(&mut self, text: &[u8], lines: Lines, caller: Option<Loc>) {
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
        let (mut unread, mut count) = (Some(text), 0);
        while let Some(text) = unread.filter(|_| !self.is_stopping()) {
            let (mut line, index);
            ((line, unread), index, count) = (first_line(text), count, count + 1);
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
                let used = self.preprocess(text, line, origin, lines);
                if used > 0 {
                    count += memchr::memchr_iter(b'\n', &text[..used]).count();
                    (line, unread) = first_line(&text[used..]);
                }
            }
            tokenize(line, &self.style, &mut in_comment, &mut tokens);
            let words = Words {
                line,
                tokens: &tokens,
            };
            if self.preprocessor.conditions.is_skipping() || self.use_phrase(words, origin) {
                continue;
            }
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
    pub(crate) fn is_assembling(&self) -> bool {
        self.recording.is_none()
            && !self.conditions.is_skipping()
            && !self.preprocessor.conditions.is_skipping()
    }

    pub(crate) fn is_stopping(&self) -> bool {
        self.leaving != Leaving::No || self.builder.should_stop()
    }

    pub(crate) fn begin_statement(&mut self, origin: Origin) {
        self.origin = origin;
        self.builder.begin_statement(origin);
    }

    /// Charges for text that is about to be produced, and says whether it may be.
    pub(crate) fn afford(&mut self, lines: usize, bytes: usize) -> bool {
        let spent = self.budget.spend(lines, bytes);
        spent
            .map_err(|problem| self.builder.abandon(problem))
            .is_ok()
    }

    pub(crate) fn cursor<'w>(&mut self, words: Words<'w>, at: usize) -> Statement<'_, 'w> {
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
        let condition = self.conditions.close_to(0);
        let condition =
            condition.map(|origin| (origin, Problem::new("this `.if` has no `.endif`")));
        if let Some((origin, problem)) = recording.or(condition)
            && !self.is_stopping()
        {
            self.begin_statement(origin);
            self.builder.abandon(problem);
        }
    }
}
