//! An instruction as it was parsed, whose values may have to wait for the layout.

use std::cell::Cell;
use std::ops::Range;

use smallvec::SmallVec;

use super::avx512::refuse_braces;
use super::encode::{Bytes, Doubt, Encoded, encode};
use super::instruction::{Instruction, MAX_OPERANDS, Operand, Origin, Reach, Syntax, Value};
use super::mnemonics;
use super::waiting::{Patch, Whole};
use crate::asm::gnu::{Kind, Statement};

use crate::asm::{Builder, Expr, Options, Parsed, Place, Problem};

/// What holds for the whole program.
#[derive(Clone, Copy)]
pub(crate) struct Mode {
    pub bits: u32,
    pub options: Options,
}

/// An operand, and the expression for its value if it has one.
pub(crate) type Argument = (Operand, Option<Expr>);

#[derive(Clone)]
pub(crate) struct Written {
    pub instruction: Instruction,
    /// The values that are not known yet, each with the index of its operand.
    unknown: SmallVec<[(usize, Expr); 1]>,
    pub columns: Range<u32>,
    pub mode: Mode,
}

impl Written {
    pub(crate) fn new(instruction: Instruction, mode: Mode) -> Self {
        Self {
            instruction,
            unknown: SmallVec::new(),
            columns: 0..0,
            mode,
        }
    }

    /// Takes the rest of the statement, as a list of what `operand` takes.
    pub(crate) fn take_operands(
        &mut self,
        statement: &mut Statement,
        mut operand: impl FnMut(&mut Statement, &mut Self) -> Parsed<()>,
    ) -> Parsed<()> {
        while !statement.at_end() {
            refuse_braces(statement)?;
            operand(statement, self)?;
            refuse_braces(statement)?;
            if !statement.at_end() && !statement.eat(Kind::Comma) {
                return Err(statement.expected("a comma or the end of the line"));
            }
        }
        Ok(())
    }

    pub(crate) fn push(&mut self, (mut operand, expr): Argument, builder: &Builder) -> Parsed<()> {
        let operands = &mut self.instruction.operands;
        if operands.len() == MAX_OPERANDS {
            return Err(Problem::new("no instruction takes this many operands"));
        }
        if let (Some(value), Some(expr)) = (operand.value_mut(), expr) {
            match builder.try_constant(&expr) {
                Some(number) => *value = Value::constant(number),
                None => {
                    value.origin = Origin::Address;
                    self.unknown.push((operands.len(), expr));
                }
            }
        }
        operands.push(operand);
        Ok(())
    }

    /// For AT&T syntax, where the destination is written last.
    pub(crate) fn reverse(&mut self) {
        let operands = &mut self.instruction.operands;
        operands.reverse();
        for (index, _) in &mut self.unknown {
            *index = operands.len() - 1 - *index;
        }
    }

    pub(crate) fn unknown_values(&mut self) -> impl Iterator<Item = &mut Expr> {
        self.unknown.iter_mut().map(|(_, expr)| expr)
    }

    /// Whether its bytes are the same wherever it stands.
    pub(crate) fn is_fixed(&self) -> bool {
        self.unknown.is_empty() && !self.has_target()
    }

    fn has_target(&self) -> bool {
        matches!(self.instruction.operands[..], [Operand::Immediate(_)])
            && mnemonics::is_branch(self.instruction.operation.mnemonic)
    }

    /// Whether some form takes its operands, with no size left to guess.
    pub(crate) fn has_form(&self) -> bool {
        self.encoded()
            .is_ok_and(|encoded| !matches!(encoded.doubt, Some(Doubt::Size(_))))
    }

    fn encoded(&self) -> Parsed<Encoded> {
        let here = match self.instruction.operands[..] {
            [Operand::Immediate(target)] => target.value.number as u64,
            _ => 0,
        };
        encode(&self.instruction, here, self.mode.bits)
    }

    /// Encodes it with every value that is not known yet taken for an address, and passes on
    /// the warnings that those values cannot change.
    pub(crate) fn draft(&self, builder: &mut Builder) -> Parsed<Encoded> {
        let at = |problem: Problem| problem.at(self.columns.clone());
        let encoded = self.encoded().map_err(at)?;
        if let Some(Doubt::Size(problem) | Doubt::Cut(problem)) = &encoded.doubt {
            builder.warn(at(problem.clone()));
        }
        Ok(encoded)
    }

    /// Gives its bytes, if they were known at once and raised no doubt.
    pub(crate) fn emit(mut self, builder: &mut Builder) -> Parsed<Option<Bytes>> {
        let Encoded {
            bytes,
            field,
            doubt,
        } = self.draft(builder)?;
        if self.is_fixed() {
            builder.bytes(&bytes);
            return Ok(doubt.is_none().then_some(bytes));
        }
        let full_size = bytes.len();
        // NASM shortens a field for a constant that is defined later, and GNU as does not.
        let may_shorten = self.instruction.syntax == Syntax::Nasm && !self.has_target();
        let only_field_waits = matches!(self.unknown[..], [(index, _)] if self.has_target() || self.instruction.operands[index].memory().is_some());
        match field {
            Some(field) if only_field_waits && !may_shorten => {
                let patch = Patch {
                    bytes,
                    field,
                    value: self.unknown.remove(0).1,
                    passes: Cell::new(0),
                };
                match patch.short_size() {
                    Some(size) if self.instruction.operation.reach == Reach::Any => {
                        builder.defer(size, patch)
                    }
                    _ => builder.defer_fixed(full_size, patch),
                }
            }
            _ => {
                let least = if may_shorten { 1 } else { full_size };
                builder.defer(
                    least,
                    Whole {
                        written: self,
                        full_size,
                    },
                );
            }
        }
        Ok(None)
    }

    pub(crate) fn has_only_addresses(&self, place: &Place) -> bool {
        let is_address = |expr| place.value(expr).is_ok_and(|value| value.is_address());
        self.unknown.iter().all(|(_, expr)| is_address(expr))
    }

    pub(crate) fn encoded_at(&self, place: &Place) -> Parsed<Encoded> {
        let mut instruction = self.instruction.clone();
        for (index, expr) in &self.unknown {
            let found = place.value(expr)?;
            let origin = match instruction.syntax {
                _ if found.is_address() => Origin::Address,
                Syntax::Nasm => Origin::Constant,
                Syntax::Att | Syntax::Intel => Origin::Late,
            };
            if let Some(value) = instruction.operands[*index].value_mut() {
                let number = found.number;
                *value = Value { number, origin };
            }
        }
        encode(&instruction, place.address, self.mode.bits)
    }
}
