//! Tells what a statement is: labels, and then an assignment, a macro, a directive, more data or an
//! instruction.

use super::data::List;
use super::driver::Driver;
use super::expression::label_number;
use super::words::Words;
use super::{Kind, Statement};
use crate::asm::{LineKind, Origin, Parsed, Problem, SectionKind, shown};

impl Driver<'_> {
    pub(super) fn statement(&mut self, words: Words) {
        let done = if self.recording.is_some() {
            self.record(words)
        } else if self.conditions.is_skipping() {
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

    pub(super) fn labelled(&mut self, words: Words) -> Parsed<()> {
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
            tokens => {
                let words = Words { tokens, ..words };
                let done = self.unlabelled(words);
                if done.is_err() && self.may_start_with_label(words) {
                    self.suspect_label(words, true);
                }
                done
            }
        }
    }

    fn may_start_with_label(&self, words: Words) -> bool {
        let (first, second) = (words.text(0), words.text(1));
        words.kind(0) == Kind::Name
            && (second.is_empty()
                || self.target.is_mnemonic(second)
                || !self.target.is_mnemonic(first))
    }

    pub(super) fn suspect_label(&mut self, words: Words, is_refused: bool) {
        let columns = words.tokens[0].columns();
        self.builder
            .suspect_label(words.text(0), columns, is_refused);
    }

    fn unlabelled(&mut self, words: Words) -> Parsed<()> {
        let first = words.text(0);
        if words.kind(0) == Kind::Name {
            if words.kind(1) == Kind::Assign {
                return self.assign(first, words, 2);
            }
            if words.text(1).eq_ignore_ascii_case(b".req")
                && self.target_directive(b".req", words)?
            {
                return Ok(());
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
            self.builder.define_label(first).ok();
            return Err(Problem::missing_colon(first).at(words.tokens[0].columns()));
        }
        // In MARS, values with no directive before them are words.
        let starts_number = matches!(words.kind(0), Kind::Number | Kind::Minus | Kind::Char);
        let implied = || (starts_number && !in_code).then(|| List::named(b".word", &self.style))?;
        if let Some(list) = self.list.or_else(implied).filter(|_| self.style.teaching)
            && (words.kind(0) != Kind::Name || !(in_code || self.target.is_mnemonic(first)))
        {
            if words.kind(0) == Kind::Name && words.tokens.len() == 1 {
                self.suspect_label(words, false);
            }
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
            let last = words.tokens[words.tokens.len() - 1];
            let rest = words.line[last.end as usize..].trim_ascii_start();
            if last.kind == Kind::Comma && matches!(rest, [b'#', b'-' | b'0'..=b'9', ..]) {
                return problem
                    .with_help("`#` starts a comment, so leave it off a constant".to_owned());
            }
            return problem;
        }
        let first_on_line = words.line[..words.tokens[0].start as usize].trim_ascii_end();
        let help = if first_on_line.ends_with(b";") {
            let mark = if self.style.hash_constants { "//" } else { "#" };
            Some(format!(
                "`;` separates instructions here; a comment starts with `{mark}`"
            ))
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
}
