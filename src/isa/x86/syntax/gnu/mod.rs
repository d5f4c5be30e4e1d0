//! GNU as: what x86 adds to the shared statements, in AT&T and in Intel syntax.

mod att;
mod memo;
mod terms;
mod vocabulary;

use super::instruction::{Instruction, Reach, Syntax};
use super::word::Word;
use super::written::{Mode, Written};
use super::{check_width, detect, floats, intel, mnemonics, registers};
use crate::asm::gnu::{Kind, Semicolon, Statement, Style, Target, Vocabulary};
use crate::asm::{LineKind, Parsed, Problem, SourceFile, shown};
use crate::isa::runtime::linux::Numbering;
use memo::Memo;
use terms::Terms;

/// Reads one unit.
pub(crate) struct Gnu {
    mode: Mode,
    syntax: Syntax,
    terms: Terms,
    memo: Memo,
    /// AT&T's `noprefix`: registers need no `%`.
    bare_registers: bool,
}

impl Gnu {
    pub(crate) fn new(mode: Mode, syntax: Syntax) -> Self {
        Self {
            mode,
            syntax,
            terms: Terms::new(mode.bits),
            memo: Memo::default(),
            bare_registers: false,
        }
    }

    /// Takes the prefixes and the mnemonic. `None` if there are only prefixes, which are then
    /// emitted for the next instruction.
    fn operation(&mut self, statement: &mut Statement) -> Parsed<Option<Instruction>> {
        let mut instruction = Instruction::new(self.syntax, Default::default());
        let mut token = statement.tokens[0];
        let mut word = Word::new(statement.text(token));
        while let Some(prefix) = mnemonics::prefix(&word) {
            instruction.add_prefix(prefix);
            if statement.at_end() {
                statement.builder.bytes(&instruction.prefixes);
                return Ok(None);
            }
            token = statement.expect(Kind::Name, "an instruction")?;
            word = Word::new(statement.text(token));
            statement
                .builder
                .mark(word.as_bytes(), LineKind::Instruction);
        }
        instruction.operation = mnemonics::gnu(&word).ok_or_else(|| {
            let (name, second) = (
                statement.text(token),
                Word::new(statement.text(statement.peek())),
            );
            unknown(name, &second, |meant| self.would_take(meant, statement)).at(token.columns())
        })?;
        Ok(Some(instruction))
    }

    fn operands(&mut self, instruction: Instruction, statement: &mut Statement) -> Parsed<Written> {
        let mut written = Written::new(instruction, self.mode);
        if self.syntax == Syntax::Att {
            att::operands(
                statement,
                &mut written,
                &mut self.terms,
                self.bare_registers,
            )?;
        } else {
            let mut expression = |statement: &mut Statement| self.terms.expr(statement, true);
            intel::operands(statement, &mut written, false, &mut expression)?;
        }
        Ok(written)
    }

    /// Whether the rest of the statement would assemble after this mnemonic.
    fn would_take(&mut self, mnemonic: &Word, statement: &mut Statement) -> bool {
        let Some(operation) = mnemonics::gnu(mnemonic) else {
            return false;
        };
        let first = statement.at;
        let written = self.operands(Instruction::new(self.syntax, operation), statement);
        statement.at = first;
        written.is_ok_and(|written| written.has_form())
    }

    /// `.long` and `.quad`, where a value has a suffix such as `@GOTOFF`.
    fn suffixed_data(&mut self, name: &[u8], statement: &mut Statement) -> Parsed<()> {
        statement.builder.mark(name, LineKind::Data);
        while statement.skip_commas() {
            let value = self.terms.expr(statement, false)?;
            statement
                .builder
                .integer(if name == b".quad" { 8 } else { 4 }, value);
        }
        Ok(())
    }
}

impl Target for Gnu {
    fn begin_unit(&mut self, file: &SourceFile) -> Style {
        let comments = detect::semicolons_start_comments(&file.text, self.syntax);
        Style {
            semicolon: if comments {
                Semicolon::Comments
            } else {
                Semicolon::Separates
            },
            ..Style::GNU
        }
    }

    fn instruction(&mut self, statement: &mut Statement) -> Parsed<()> {
        let columns = statement.tokens[0].start..statement.tokens[statement.tokens.len() - 1].end;
        let text = &statement.line[columns.start as usize..columns.end as usize];
        if let Some(bytes) = self.memo.get(text) {
            statement.builder.bytes(bytes);
            return Ok(());
        }
        let Some(instruction) = self.operation(statement)? else {
            return Ok(());
        };
        let has_prefix = !instruction.prefixes.is_empty();
        (self.terms.saw_name, self.terms.saw_linkage) = (false, false);
        let mut written = self.operands(instruction, statement)?;
        if self.terms.saw_linkage && written.instruction.operation.reach == Reach::Any {
            written.instruction.operation.reach = Reach::Near;
        }
        written.columns = columns;
        let bytes = written
            .emit(statement.builder)
            .map_err(|problem| match self.syntax {
                Syntax::Att if !self.bare_registers => att::blame_bare_register(statement, problem),
                _ => problem,
            })?;
        if let Some(bytes) = bytes.filter(|_| !has_prefix && !self.terms.saw_name) {
            self.memo.insert(text, &bytes);
        }
        Ok(())
    }

    fn directive(&mut self, name: &[u8], statement: &mut Statement) -> Parsed<bool> {
        match name {
            b".intel_syntax" => {
                self.syntax = Syntax::Intel;
                self.memo.clear();
            }
            b".att_syntax" => {
                self.syntax = Syntax::Att;
                self.memo.clear();
                self.bare_registers = statement.take_rest() == b"noprefix";
            }
            b".code16" | b".code16gcc" => check_width(16, self.mode)?,
            b".code32" => check_width(32, self.mode)?,
            b".code64" => check_width(64, self.mode)?,
            b".intel_mnemonic" | b".att_mnemonic" => {}
            b".long" | b".int" | b".quad"
                if statement.tokens.iter().any(|token| token.kind == Kind::At) =>
            {
                self.suffixed_data(name, statement)?;
            }
            b".tfloat" => {
                statement.builder.mark(name, LineKind::Data);
                while statement.skip_commas() {
                    let text = String::from_utf8_lossy(statement.word("a number")?);
                    let value = floats::parse(&text, 10).ok_or_else(|| {
                        Problem::new(format!("`{}` is not a number", shown(text.as_bytes())))
                    })?;
                    statement.builder.bytes(&value);
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn predefined(&self) -> &'static [(&'static str, u32)] {
        match self.mode.bits {
            64 => &[("__x86_64__", 1), ("__LP64__", 1)],
            _ => &[("__i386__", 1)],
        }
    }

    fn linux_calls(&self) -> Vec<(&'static str, u64)> {
        match self.mode.bits {
            64 => Numbering::X86_64.calls(),
            _ => Numbering::I386.calls(),
        }
    }

    fn vocabulary(&self) -> &'static dyn Vocabulary {
        match self.syntax {
            Syntax::Att => &vocabulary::Words::Att,
            _ => &vocabulary::Words::Intel,
        }
    }

    fn is_mnemonic(&self, name: &[u8]) -> bool {
        is_mnemonic(&Word::new(name))
    }

    fn is_register(&self, name: &[u8]) -> bool {
        self.syntax == Syntax::Intel && registers::find(name).is_some()
    }
}

pub(crate) fn is_mnemonic(word: &Word) -> bool {
    mnemonics::gnu(word).is_some() || mnemonics::prefix(word).is_some()
}

fn unknown(name: &[u8], second: &Word, fits: impl FnMut(&Word) -> bool) -> Problem {
    let word = &Word::new(name);
    let nasm = [word, second].into_iter().find_map(|word| {
        Some(match word.as_bytes() {
            b"db" => ".byte` or `.ascii",
            b"dw" => ".word",
            b"dd" => ".long",
            b"dq" => ".quad",
            b"resb" | b"resw" | b"resd" | b"resq" => ".zero",
            b"equ" => ".equ",
            b"section" | b"segment" => ".section",
            b"global" | b"globl" => ".globl",
            b"extern" => ".extern",
            _ => return None,
        })
    });
    if word.as_bytes() == b"movzlq" {
        return Problem::new("there is no instruction `movzlq`")
            .with_help("`movl` to a register already clears its upper half".to_owned());
    }
    match nasm {
        Some(directive) => Problem::new(format!("there is no instruction `{}`", shown(name)))
            .with_help(format!(
                "this file is in the syntax of GNU as, which has `{directive}` for this"
            )),
        None => {
            let suffixed = mnemonics::EVERYDAY
                .iter()
                .flat_map(|name| ["", "l", "q", "b", "w"].map(|suffix| format!("{name}{suffix}")));
            mnemonics::unknown(name, suffixed, fits)
        }
    }
}
