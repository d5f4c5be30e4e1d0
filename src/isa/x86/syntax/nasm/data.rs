//! `db`, `resb` and their kin, and the repeating of a statement with `times`.

use super::super::word::Word;
use super::super::written::Written;
use super::expression::{self, Scope};
use super::literals;
use crate::asm::gnu::{Kind, Statement};
use crate::asm::limits::ExpansionBudget;
use crate::asm::{BinaryOp, Builder, Expr, Parsed, Problem, SectionKind};

/// Part of what a statement puts in memory.
#[derive(Clone)]
pub(crate) enum Item {
    Bytes(Vec<u8>),
    Integer(usize, Expr),
    /// So many copies of some bytes.
    Fill(Expr, Vec<u8>),
    Instruction(Box<Written>),
}

#[derive(Clone, Copy)]
pub(crate) enum Keyword {
    Declare(usize),
    Reserve(usize),
}

impl Keyword {
    pub(crate) fn named(word: &Word) -> Option<Self> {
        let size = |letter: &u8| {
            let index = b"bwdqtoyz".iter().position(|known| known == letter)?;
            Some([1, 2, 4, 8, 10, 16, 32, 64][index])
        };
        match word.as_bytes() {
            [b'd', letter] => size(letter).map(Self::Declare),
            [b'r', b'e', b's', letter] => size(letter).map(Self::Reserve),
            _ => None,
        }
    }

    /// Takes the rest of the statement.
    pub(crate) fn items(
        self,
        statement: &mut Statement,
        scope: &mut Scope,
        budget: &mut ExpansionBudget,
    ) -> Parsed<Vec<Item>> {
        let (Self::Declare(size) | Self::Reserve(size)) = self;
        let mut items = match self {
            Self::Declare(_) => List {
                statement,
                scope,
                budget,
                size,
            }
            .values(0)?,
            Self::Reserve(_) => vec![Item::Fill(scope.expr(statement)?, vec![0; size])],
        };
        if matches!(self, Self::Declare(_)) && !statement.at_end() {
            return Err(statement.expected("a comma or the end of the line"));
        }
        statement.eat(Kind::Comma);
        statement.expect_end()?;
        if statement.builder.section_kind() == SectionKind::Zeroed
            && items
                .iter_mut()
                .map(Item::clear)
                .filter(|&held| held)
                .count()
                > 0
        {
            statement.builder.warn(
                Problem::new("`.bss` holds only zeros, so these values are lost")
                    .with_help("put data that has a starting value in `section .data`".to_owned()),
            );
        }
        Ok(items)
    }
}

struct List<'l, 'b, 'a> {
    statement: &'l mut Statement<'b, 'a>,
    scope: &'l mut Scope,
    budget: &'l mut ExpansionBudget,
    size: usize,
}

impl List<'_, '_, '_> {
    fn values(&mut self, depth: usize) -> Parsed<Vec<Item>> {
        let mut items = Vec::new();
        while !self.statement.at_end() {
            self.value(&mut items, depth)?;
            if !self.statement.eat(Kind::Comma) {
                break;
            }
        }
        Ok(items)
    }

    fn value(&mut self, items: &mut Vec<Item>, depth: usize) -> Parsed<()> {
        let token = self.statement.peek();
        let text = self.statement.text(token);
        let alone = matches!(
            self.statement.peek_at(1).kind,
            Kind::Comma | Kind::Close | Kind::End
        );
        let at = |problem: Problem| problem.at(token.columns());
        let item = if text == b"?" || (token.kind == Kind::String && alone) {
            self.statement.take();
            let mut bytes = if text == b"?" {
                vec![0]
            } else {
                literals::string(text).map_err(at)?
            };
            bytes.resize(bytes.len().next_multiple_of(self.size), 0);
            Item::Bytes(bytes)
        } else if let Some(float) = expression::float(self.statement) {
            Item::Bytes(literals::float(&float, self.size).map_err(at)?)
        } else {
            let value = self.scope.expr(self.statement)?;
            if self
                .statement
                .text(self.statement.peek())
                .eq_ignore_ascii_case(b"dup")
            {
                let repeated = self.duplicated(depth)?;
                items.extend(repeat(
                    value,
                    repeated,
                    self.statement.builder,
                    self.budget,
                )?);
                return Ok(());
            }
            self.integer(value).map_err(at)?
        };
        match (items.last_mut(), item) {
            (Some(Item::Bytes(before)), Item::Bytes(bytes)) => before.extend(bytes),
            (_, item) => items.push(item),
        }
        Ok(())
    }

    fn integer(&self, value: Expr) -> Parsed<Item> {
        if self.size > 8 {
            return Err(Problem::new("a whole number takes at most 8 bytes")
                .with_help("use `dq`, or write a float such as `1.0`".to_owned()));
        }
        let half = 1_i128 << (8 * self.size - 1);
        Ok(match value.as_number() {
            Some(number) if (-half..2 * half).contains(&number.into()) => {
                Item::Bytes(number.to_le_bytes()[..self.size].to_vec())
            }
            _ => Item::Integer(self.size, value),
        })
    }

    /// What follows the count in `3 dup (1, 2)`.
    fn duplicated(&mut self, depth: usize) -> Parsed<Vec<Item>> {
        const DEEPEST: usize = 8;
        if depth == DEEPEST {
            return Err(Problem::new(format!(
                "`dup` may be nested at most {DEEPEST} deep"
            )));
        }
        self.statement.take();
        if !self.statement.eat(Kind::Open) {
            let mut items = Vec::new();
            self.value(&mut items, depth + 1)?;
            return Ok(items);
        }
        let items = self.values(depth + 1)?;
        self.statement.expect(Kind::Close, "`)`")?;
        Ok(items)
    }
}

/// `count` copies of `items`.
pub(crate) fn repeat(
    count: Expr,
    mut items: Vec<Item>,
    builder: &mut Builder,
    budget: &mut ExpansionBudget,
) -> Parsed<Vec<Item>> {
    match &mut items[..] {
        [] => return Ok(items),
        [Item::Bytes(bytes)] => return Ok(vec![Item::Fill(count, std::mem::take(bytes))]),
        [Item::Instruction(written)] if written.is_fixed() => {
            return Ok(vec![Item::Fill(
                count,
                written.draft(builder)?.bytes.to_vec(),
            )]);
        }
        [Item::Fill(inner, _)] => {
            *inner = match (count.as_number(), inner.as_number()) {
                (Some(outer), Some(inner)) => Expr::Number(outer.saturating_mul(inner)),
                _ => Expr::binary(BinaryOp::Multiply, count, inner.clone()),
            };
            return Ok(items);
        }
        _ => {}
    }
    let count = builder
        .try_constant(&count)
        .and_then(|count| usize::try_from(count).ok());
    let count = count.ok_or_else(|| {
        Problem::new("to repeat this, the count must be known by this line, and not be negative")
    })?;
    let weight: usize = items.iter_mut().map(|item| item.share(builder)).sum();
    budget.spend(
        count.saturating_mul(items.len()),
        count.saturating_mul(weight),
    )?;
    Ok(items
        .iter()
        .cycle()
        .take(count * items.len())
        .cloned()
        .collect())
}

impl Item {
    pub(crate) fn emit(self, builder: &mut Builder) -> Parsed<()> {
        match self {
            Self::Bytes(bytes) => builder.bytes(&bytes),
            Self::Integer(size, value) => builder.integer(size, value),
            Self::Fill(count, pattern) => builder.fill(count, &pattern)?,
            Self::Instruction(written) => _ = written.emit(builder)?,
        }
        Ok(())
    }

    /// Makes copies of it cheap, and says how many bytes one still takes.
    fn share(&mut self, builder: &mut Builder) -> usize {
        let mut share = |value: &mut Expr| {
            let shared = builder.hidden_symbol("a repeated value");
            builder.define_symbol(shared, std::mem::replace(value, Expr::Symbol(shared)));
        };
        match self {
            Self::Bytes(_) => {}
            Self::Integer(_, value) | Self::Fill(value, _) => share(value),
            Self::Instruction(written) => written.unknown_values().for_each(share),
        }
        match self {
            Self::Bytes(bytes) | Self::Fill(_, bytes) => bytes.len(),
            Self::Integer(size, _) => *size,
            Self::Instruction(_) => size_of::<Written>(),
        }
    }

    /// Turns it into zeros, and says whether it held anything else.
    fn clear(&mut self) -> bool {
        match self {
            Self::Bytes(bytes) | Self::Fill(_, bytes) => {
                let held = bytes.iter().any(|&byte| byte != 0);
                bytes.fill(0);
                held
            }
            Self::Integer(_, value) => {
                *value = Expr::Number(0);
                true
            }
            Self::Instruction(_) => false,
        }
    }
}
