//! What is known of names and values part of the way through the source.

use super::Builder;
use super::section::Position;
use super::symbols::Definition;
use crate::asm::{BinaryOp, Expr};

/// A value before layout: a number, counted from a place unless it is a constant.
type Early = (i64, Option<Position>);

impl Builder {
    /// Whether this unit has defined `name` so far.
    pub(crate) fn is_defined(&self, name: &[u8]) -> bool {
        !matches!(self.definition_of(name), None | Some(Definition::Missing))
    }

    /// The value of `name`, if this unit has made it a constant that is known by now.
    pub(crate) fn constant_named(&self, name: &[u8]) -> Option<i64> {
        match self.definition_of(name)? {
            Definition::Expr(value) => self.try_constant(value),
            Definition::Missing | Definition::Label(_) => None,
        }
    }

    fn definition_of(&self, name: &[u8]) -> Option<&Definition> {
        let id = self.units.last()?.names.get(name)?;
        Some(&self.symbols[id.0 as usize].definition)
    }

    /// The value of `expr`, if what has been assembled so far fixes it.
    #[inline]
    pub(crate) fn try_constant(&self, expr: &Expr) -> Option<i64> {
        if let Expr::Number(number) = *expr {
            return Some(number);
        }
        // Definitions may be long chains or circles; the layout deals with those.
        let mut fuel = 400;
        match self.early(expr, &mut fuel)? {
            (number, None) => Some(number),
            (_, Some(_)) => None,
        }
    }

    fn early(&self, expr: &Expr, fuel: &mut u32) -> Option<Early> {
        *fuel = fuel.checked_sub(1)?;
        match expr {
            Expr::Number(number) => Some((*number, None)),
            Expr::Register(_) => None,
            Expr::Symbol(id) => match &self.symbols[id.0 as usize].definition {
                Definition::Missing => None,
                Definition::Label(at) => {
                    Some((at.offset as i64, Some(Position { offset: 0, ..*at })))
                }
                Definition::Expr(value) => self.early(value, fuel),
            },
            Expr::Unary(op, operand) => {
                let (number, from) = self.early(operand, fuel)?;
                from.is_none().then(|| (op.apply(number), None))
            }
            Expr::Binary(op, operands) => {
                let (left, left_from) = self.early(&operands[0], fuel)?;
                let (right, right_from) = self.early(&operands[1], fuel)?;
                let from = match (op, left_from, right_from) {
                    (_, None, None) => None,
                    (BinaryOp::Add | BinaryOp::Subtract, from, None)
                    | (BinaryOp::Add, None, from) => from,
                    (BinaryOp::Subtract, left, right) if left == right => None,
                    _ => return None,
                };
                Some((op.apply(left, right)?, from))
            }
        }
    }
}
