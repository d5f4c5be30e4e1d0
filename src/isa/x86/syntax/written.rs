//! An instruction as it was parsed, whose values may have to wait for the layout.

use std::cell::Cell;
use std::ops::Range;

use iced_x86::Mnemonic;
use smallvec::SmallVec;

use super::encode::{Doubt, encode};
use super::instruction::{Instruction, MAX_OPERANDS, Operand, Origin, Reach, Syntax, Value};
use super::mnemonics;
use crate::asm::gnu::{Kind, Statement};
use crate::asm::limits::MAX_LAYOUT_PASSES;
use crate::asm::{Base, Builder, Deferred, Expr, Options, Parsed, Place, Problem};

/// What holds for the whole program.
#[derive(Clone, Copy)]
pub struct Mode {
    pub bits: u32,
    pub options: Options,
}

/// An operand, and the expression for its value if it has one.
pub type Argument = (Operand, Option<Expr>);

#[derive(Clone)]
pub struct Written {
    pub instruction: Instruction,
    /// The values that are not known yet, each with the index of its operand.
    unknown: SmallVec<[(usize, Expr); 1]>,
    pub columns: Range<u32>,
    mode: Mode,
}

impl Written {
    pub fn new(instruction: Instruction, mode: Mode) -> Self {
        Self {
            instruction,
            unknown: SmallVec::new(),
            columns: 0..0,
            mode,
        }
    }

    /// Takes the rest of the statement, as a list of what `operand` takes.
    pub fn take_operands(
        &mut self,
        statement: &mut Statement,
        mut operand: impl FnMut(&mut Statement, &mut Self) -> Parsed<()>,
    ) -> Parsed<()> {
        while !statement.at_end() {
            if !self.instruction.decorators.take(statement)? {
                operand(statement, self)?;
                self.instruction.decorators.take(statement)?;
            }
            if !statement.at_end() && !statement.eat(Kind::Comma) {
                return Err(statement.expected("a comma or the end of the line"));
            }
        }
        Ok(())
    }

    pub fn push(&mut self, (mut operand, expr): Argument, builder: &Builder) -> Parsed<()> {
        let operands = &mut self.instruction.operands;
        if operands.len() == MAX_OPERANDS {
            return Err(Problem::new("no instruction takes this many operands"));
        }
        if let (Some(value), Some(expr)) = (operand.value_mut(), expr) {
            match builder.try_constant(&expr) {
                Some(number) => *value = Value::constant(number),
                None => {
                    value.origin = Origin::Elsewhere;
                    self.unknown.push((operands.len(), expr));
                }
            }
        }
        operands.push(operand);
        Ok(())
    }

    /// For AT&T syntax, where the destination is written last.
    pub fn reverse(&mut self) {
        let operands = &mut self.instruction.operands;
        operands.reverse();
        for (index, _) in &mut self.unknown {
            *index = operands.len() - 1 - *index;
        }
    }

    pub fn unknown_values(&mut self) -> impl Iterator<Item = &mut Expr> {
        self.unknown.iter_mut().map(|(_, expr)| expr)
    }

    /// Whether its bytes are the same wherever it stands.
    pub fn is_fixed(&self) -> bool {
        self.unknown.is_empty() && !self.has_target()
    }

    fn has_target(&self) -> bool {
        matches!(self.instruction.operands[..], [Operand::Immediate(_)])
            && mnemonics::is_branch(self.instruction.operation.mnemonic)
    }

    /// Its bytes, with every value that is not known yet taken for an address.
    pub fn bytes(&self, builder: &mut Builder) -> Parsed<Vec<u8>> {
        let here = match self.instruction.operands[..] {
            [Operand::Immediate(target)] => target.value.number as u64,
            _ => 0,
        };
        let at = |problem: Problem| problem.at(self.columns.clone());
        let encoded = encode(&self.instruction, here, self.mode.bits).map_err(at)?;
        match encoded.doubt {
            Some(Doubt::Size(problem)) => builder.warn(at(problem)),
            Some(Doubt::Cut(problem)) if self.is_fixed() => builder.warn(at(problem)),
            _ => {}
        }
        Ok(encoded.bytes)
    }

    pub fn emit(self, builder: &mut Builder) -> Parsed<()> {
        let bytes = self.bytes(builder)?;
        if self.is_fixed() {
            builder.bytes(&bytes);
            return Ok(());
        }
        let full_size = bytes.len();
        let short_size = self.instruction.prefixes.len() + 2;
        let has_target = self.has_target();
        let relaxes = self.instruction.operation.reach == Reach::Any
            && !matches!(
                self.instruction.operation.mnemonic,
                Mnemonic::Call | Mnemonic::Xbegin
            )
            && full_size > short_size + 1;
        // NASM shortens a field for a constant that is defined later, and GNU as does not.
        let may_shorten = self.instruction.syntax == Syntax::Nasm;
        let waiting = Waiting {
            written: self,
            full_size,
            passes: Cell::new(0),
        };
        match (has_target, relaxes) {
            (true, true) => builder.defer(short_size, waiting),
            (true, false) => builder.defer_fixed(full_size, waiting),
            (false, _) => builder.defer(if may_shorten { 1 } else { full_size }, waiting),
        }
        Ok(())
    }
}

struct Waiting {
    written: Written,
    /// Its size if every value turns out to be a distant address.
    full_size: usize,
    passes: Cell<usize>,
}

impl Waiting {
    fn resolved(&self, place: &Place) -> Parsed<Instruction> {
        let mut instruction = self.written.instruction.clone();
        for (index, expr) in &self.written.unknown {
            let found = place.value(expr)?;
            let origin = match found.base {
                Base::Constant if instruction.syntax == Syntax::Nasm => Origin::Constant,
                Base::Constant => Origin::Late,
                // A jump that once needed the long form keeps it.
                Base::Section(section)
                    if section == place.section && place.size < self.full_size =>
                {
                    Origin::Nearby
                }
                _ => Origin::Elsewhere,
            };
            if let Some(value) = instruction.operands[*index].value_mut() {
                let number = found.number;
                *value = Value { number, origin };
            }
        }
        Ok(instruction)
    }
}

impl Deferred for Waiting {
    fn encode(&self, place: &Place, out: &mut Vec<u8>) -> Parsed<()> {
        let Written { mode, columns, .. } = &self.written;
        let at = |problem: Problem| problem.at(columns.clone());
        let encoded = encode(&self.resolved(place)?, place.address, mode.bits).map_err(at)?;
        match encoded.doubt {
            // A listing, like an assembler on its own, does not link.
            Some(Doubt::Unlinkable(problem)) if !mode.options.allow_undefined => {
                return Err(at(problem));
            }
            Some(Doubt::Cut(problem) | Doubt::Unlinkable(problem)) => place.warn(at(problem)),
            _ => {}
        }
        out.extend(encoded.bytes);
        Ok(())
    }

    fn size(&self, place: &Place, scratch: &mut Vec<u8>) -> usize {
        if self.written.has_target() {
            let next = (place.address + place.size as u64) as i64;
            let mut targets = self
                .written
                .unknown
                .iter()
                .filter_map(|(_, expr)| place.target(expr).ok());
            let is_near = targets.any(|target| {
                target.base == Base::Section(place.section)
                    && i8::try_from(target.number.wrapping_sub(next)).is_ok()
            });
            // Where jumps go on pushing one another out of reach, all become long, which settles it.
            self.passes.update(|passes| passes + 1);
            let stays = is_near && self.passes.get() < MAX_LAYOUT_PASSES - 8;
            return if stays { place.size } else { self.full_size };
        }
        let mut values = self
            .written
            .unknown
            .iter()
            .filter_map(|(_, expr)| place.value(expr).ok());
        if values.all(|value| value.is_address()) {
            return self.full_size;
        }
        self.encode(place, scratch)
            .map_or(self.full_size, |()| scratch.len())
    }
}
