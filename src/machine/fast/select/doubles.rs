//! The pairs of operations that one cell can do.

use super::fields::Shifting;
use super::kind::{Kind, specialise};
use super::{Choice, Selector, is_constant};
use crate::machine::Width::{W32, W64};
use crate::machine::fast::actions::{Field, Signed};
use crate::machine::{Alu, Op, Value};

impl Selector<'_> {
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
