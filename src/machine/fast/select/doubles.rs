//! The pairs of operations that one cell can do.

use super::fields::Shifting;
use super::kind::{Kind, specialise};
use super::{Choice, Selector, is_constant};
use crate::machine::Width::{W32, W64};
use crate::machine::fast::actions::{Field, Guarded, Join, Signed, Split};
use crate::machine::fast::cell::Draft;
use crate::machine::{Alu, Op, Slot, Value, Width};

impl Selector<'_> {
    /// The cell that fills both halves of a slot, or that parts them.
    pub(super) fn halves(&mut self, first: Op, second: Op) -> Option<Choice> {
        let Op::Move {
            to,
            from: from @ Value::Slot(_),
            width,
        } = first
        else {
            return None;
        };
        match second {
            Op::Insert {
                to: whole,
                from: upper @ Value::Slot(_),
                width: W32,
                shift: 32,
            } if whole == to && upper != to.into() && width >= W32 => {
                Some(self.join(to, [from, upper], W32))
            }
            Op::Alu {
                op: Alu::Shr,
                width: W64,
                to: upper,
                a,
                b: Value::Const(32),
            } if a == from && from != to.into() && upper != to && width == W32 => {
                Some((Kind::of::<Split>(), self.operands(to, from, upper.into())))
            }
            _ => None,
        }
    }

    /// `width` is how much of the first value is taken.
    pub(super) fn join(&mut self, to: Slot, [low, upper]: [Value; 2], width: Width) -> Choice {
        let (cell, tail) = (self.operands(to, low, upper), width.mask());
        (Kind::of::<Join>(), Draft { tail, ..cell })
    }

    /// Nothing but the second may read what the first writes.
    pub(super) fn both(&mut self, first: Op, second: Op) -> Option<Choice> {
        let (one, two) = (Shifting::of(first), Shifting::of(second));
        if let Some(both) = one.zip(two).and_then(|(one, two)| one.then(two)) {
            return Some((Kind::of::<Field>(), both.cell()));
        }
        let between = Value::Slot(first.written()?);
        match (first, second) {
            (
                Op::Alu {
                    op: op @ (Alu::Div | Alu::DivU),
                    width,
                    a,
                    b: b @ Value::Slot(_),
                    ..
                },
                Op::Select {
                    to,
                    condition,
                    yes,
                    no: Value::Const(0),
                    width: kept,
                },
            ) if yes == between && between != condition.into() && kept == width => Some((
                specialise!(Guarded [] op == Alu::Div => bool, width => Width),
                Draft {
                    shift: condition.0,
                    ..self.operands(to, a, b)
                },
            )),
            (
                Op::Alu {
                    op,
                    width: W32,
                    a,
                    b,
                    ..
                },
                Op::Extend {
                    to,
                    from,
                    width: W32,
                    into: W64,
                },
            ) if from == between => Some((
                specialise!(Signed [] op => Alu, is_constant(b) => bool),
                self.arithmetic_operands(op, to, a, b),
            )),
            (
                Op::Compare { to, test },
                Op::Select {
                    condition, yes, no, ..
                },
            ) if condition == to && yes != between && no != between => self.choose(test, second),
            (
                Op::Alu {
                    op: Alu::And,
                    width,
                    a,
                    b: Value::Const(mask),
                    ..
                },
                Op::Jump { target },
            ) if target == between => Some(self.jump(a, mask & width.mask())),
            _ => None,
        }
    }
}
