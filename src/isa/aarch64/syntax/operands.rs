//! Reads a statement's operands, whatever its mnemonic will make of them.

use std::ops::Range;

use smallvec::SmallVec;

use super::super::registers::Named;
use super::super::table::{Arg, Form};
use super::memory::{Memory, Offset};
use super::vectors::Vectors;
use super::{Assembler, advice, keyword};
use crate::asm::gnu::{Kind, Statement};
use crate::asm::{Expr, Parsed, Problem, UnaryOp, Value, shown};
use crate::isa::nzcv::Condition;

/// The shifts by their numbers, and then the extensions by theirs.
#[rustfmt::skip]
const MODIFIERS: [&str; 13] = [
    "lsl", "lsr", "asr", "ror", "msl", "uxtb", "uxth", "uxtw", "uxtx", "sxtb", "sxth", "sxtw", "sxtx",
];
pub(crate) const LSL: u32 = 0;
pub(crate) const ROR: u32 = 3;
pub(crate) const MSL: u32 = 4;
pub(crate) const FIRST_EXTENSION: u32 = 5;

#[rustfmt::skip]
const RELOCATIONS: [&str; 11] = [
    "lo12", "pg_hi21", "got", "got_lo12", "abs_g0", "abs_g0_nc", "abs_g1", "abs_g1_nc", "abs_g2", "abs_g2_nc", "abs_g3",
];
/// More than any instruction has.
const MOST_OPERANDS: usize = 6;

#[derive(Clone, Copy)]
pub(crate) struct Modifier {
    pub kind: u32,
    pub amount: Option<i64>,
}

#[derive(Clone, Copy)]
pub(crate) enum Operand {
    Register(Named),
    Number(Value),
    Real(f64),
    Modifier(Modifier),
    Condition(Condition),
    Keyword(&'static str),
    Memory(Memory),
    Vectors(Vectors),
}

impl Operand {
    /// Puts in the value that it was waiting for.
    pub(crate) fn settle(&mut self, value: Value) {
        match self {
            Self::Memory(memory) => memory.offset = Offset::Number(value),
            Self::Modifier(modifier) => modifier.amount = Some(value.number),
            _ => *self = Self::Number(value),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Written {
    pub operand: Operand,
    pub columns: Range<u32>,
}

pub(crate) type WrittenList = SmallVec<[Written; 4]>;
/// An operand's index, and what gives its value once the layout has settled.
pub(crate) type Pending = (usize, Expr);

fn position(names: &[&str], word: &[u8]) -> Option<usize> {
    names
        .iter()
        .position(|name| name.as_bytes().eq_ignore_ascii_case(word))
}

pub(crate) fn is_operator(word: &[u8]) -> bool {
    position(&MODIFIERS, word)
        .or(position(&RELOCATIONS, word))
        .is_some()
}

/// A constant, or else a stand-in while `later` gets the expression.
pub(crate) fn value(statement: &Statement, expr: Expr, later: &mut Option<Expr>) -> Value {
    let known = statement.builder.try_constant(&expr);
    if known.is_none() {
        *later = Some(expr);
    }
    Value::constant(known.unwrap_or(0))
}

/// Takes a shift or an extension, with its amount only if no space parts them, as in `sxtw2`.
pub(crate) fn take_modifier(statement: &mut Statement) -> Option<Modifier> {
    let text = statement.text(statement.peek());
    let (letters, digits) = text.split_at(
        text.iter()
            .take_while(|it| it.is_ascii_alphabetic())
            .count(),
    );
    let kind = position(&MODIFIERS, letters)? as u32;
    let amount = match digits {
        [] => None,
        _ => Some(str::from_utf8(digits).ok()?.parse().ok()?),
    };
    statement.take();
    Some(Modifier { kind, amount })
}

impl Assembler {
    pub(super) fn operands(
        &mut self,
        statement: &mut Statement,
        forms: &[Form],
        pending: &mut Vec<Pending>,
    ) -> Parsed<WrittenList> {
        let mut list = WrittenList::new();
        while !statement.at_end() && list.len() < MOST_OPERANDS {
            if !list.is_empty() {
                let is_apples = statement.peek().kind == Kind::At;
                let help =
                    "`@PAGE` and `@PAGEOFF` are Apple's; on Linux write `label` and `:lo12:label`";
                let comma = statement.expect(Kind::Comma, "a comma");
                comma.map_err(|problem| problem.with_help(is_apples.then(|| help.to_owned())))?;
            }
            let (first, mut later) = (statement.at, None);
            let quarter = quarter_ahead(statement);
            let operand = self.operand(statement, forms, &list, &mut later)?;
            let columns = statement.columns_from(first);
            pending.extend(later.map(|expr| (list.len(), expr)));
            let shift = quarter.map(|quarter| {
                let amount = Some(16 * quarter);
                Operand::Modifier(Modifier { kind: LSL, amount })
            });
            for operand in [operand].into_iter().chain(shift) {
                let columns = columns.clone();
                list.push(Written { operand, columns });
            }
        }
        Ok(list)
    }

    fn operand(
        &mut self,
        statement: &mut Statement,
        forms: &[Form],
        before: &[Written],
        later: &mut Option<Expr>,
    ) -> Parsed<Operand> {
        let wanted = || forms.iter().filter_map(|form| form.args.get(before.len()));
        let (kind, text) = (statement.peek().kind, statement.text(statement.peek()));
        // Where a label is due, it may be named like a register.
        let takes_label =
            || wanted().any(|arg| matches!(arg, Arg::Target(..) | Arg::Near | Arg::Page));
        match kind {
            Kind::OpenSquare => return self.memory(statement, later).map(Operand::Memory),
            Kind::OpenCurly => return self.list(statement).map(Operand::Vectors),
            Kind::Assign => return self.literal(statement, forms, before, later),
            Kind::Name if !takes_label() => {
                if let Some(register) = self.take_register(statement) {
                    return Ok(Operand::Register(register));
                }
                if let Some(vector) = self.vector(statement)? {
                    return Ok(Operand::Vectors(vector));
                }
                if let Some(word) = keyword(wanted(), text) {
                    statement.take();
                    return Ok(word);
                }
                if before.is_empty()
                    && !statement.builder.is_defined(text)
                    && let Some(help) = advice::explain_name(&shown(text))
                {
                    return Err(statement.expected("a register").with_help(help));
                }
                if before.len() >= 2
                    && let Some(modifier) = take_modifier(statement)
                {
                    let amount = (!statement.at_end()).then(|| self.immediate(statement));
                    let amount = amount
                        .transpose()?
                        .map(|it| value(statement, it, later).number);
                    return Ok(Operand::Modifier(Modifier {
                        amount: amount.or(modifier.amount),
                        ..modifier
                    }));
                }
            }
            _ => {}
        }
        if wanted().any(|arg| matches!(arg, Arg::RealConstant | Arg::RealZero)) {
            statement.eat(Kind::Hash);
            return statement.float().map(Operand::Real);
        }
        let expr = self
            .immediate(statement)
            .map_err(|problem| advice::for_operand(problem, kind))?;
        Ok(Operand::Number(value(statement, expr, later)))
    }

    /// The `=value` of an `ldr`, which becomes the value's address in a pool.
    fn literal(
        &mut self,
        statement: &mut Statement,
        forms: &[Form],
        before: &[Written],
        later: &mut Option<Expr>,
    ) -> Parsed<Operand> {
        let sign = statement.take();
        let bytes = match (&*forms[0].name, before.last().map(|it| it.operand)) {
            ("ldr", Some(Operand::Register(Named::Integer { wide: true, .. }))) => 8,
            ("ldr", Some(Operand::Register(Named::Scalar { size, .. }))) => 1 << size,
            ("ldr" | "ldrsw", _) => 4,
            _ => {
                let help = "write `ldr` to get a label's address or a large constant".to_owned();
                return Err(Problem::new("only `ldr` takes `=`")
                    .at(sign.columns())
                    .with_help(help));
            }
        };
        statement.eat(Kind::Hash);
        let expr = statement.expr()?;
        let expr = statement
            .builder
            .try_constant(&expr)
            .map_or(expr, Expr::Number);
        *later = Some(self.literals.add(statement.builder, expr, bytes));
        Ok(Operand::Number(Value::constant(0)))
    }

    /// An expression, after any `#` and any operator such as `:lo12:`.
    pub(super) fn immediate(&mut self, statement: &mut Statement) -> Parsed<Expr> {
        statement.eat(Kind::Hash);
        let first = statement.at;
        if !statement.eat(Kind::Colon) {
            return statement.expr();
        }
        let name = statement.name()?;
        statement.expect(Kind::Colon, "`:`")?;
        let Some(index) = position(&RELOCATIONS, name) else {
            return Err(Problem::new(format!("`:{}:` is not offered", shown(name)))
                .at(statement.columns_from(first))
                .with_help("`adrp` goes with `:lo12:`, and `:got:` with `:got_lo12:`".to_owned()));
        };
        let (name, mut expr) = (RELOCATIONS[index], statement.expr()?);
        if name.starts_with("got") {
            expr = self.offset_table.add(statement.builder, expr, 8);
        }
        let part: fn(i64) -> i64 = match name.trim_end_matches("_nc") {
            "lo12" | "got_lo12" => |address| address & 0xFFF,
            "abs_g0" => |address| address & 0xFFFF,
            "abs_g1" => |address| address >> 16 & 0xFFFF,
            "abs_g2" => |address| address >> 32 & 0xFFFF,
            "abs_g3" => |address| address >> 48 & 0xFFFF,
            _ => return Ok(expr),
        };
        Ok(Expr::unary(UnaryOp::Apply(part), expr))
    }
}

/// Which 16 bits an `:abs_g1:` or its like takes, which settles the shift too.
fn quarter_ahead(statement: &Statement) -> Option<i64> {
    let colon = usize::from(statement.peek().kind == Kind::Hash);
    if statement.peek_at(colon).kind != Kind::Colon {
        return None;
    }
    let index = position(&RELOCATIONS, statement.text(statement.peek_at(colon + 1)))?;
    let digit = RELOCATIONS[index].strip_prefix("abs_g")?.bytes().next()?;
    Some(i64::from(digit & 3))
}
