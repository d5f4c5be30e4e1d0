//! The cells for operations that make a test.

use super::kind::{Kind, specialise};
use super::{Choice, Selector, is_constant};
use crate::machine::fast::actions::{Branch, Choose, Compare, FaultIf, WITHIN, passing_range};
use crate::machine::fast::cell::Draft;
use crate::machine::{Cond, Op, Slot, Test, Width};

macro_rules! for_test {
    ($action:ident, $test:expr) => {
        match passing_range($test) {
            Some(_) => specialise!($action [WITHIN] $test.width => Width, true => bool),
            None => specialise!($action []
                $test.cond => Cond, $test.width => Width, is_constant($test.b) => bool),
        }
    };
}

impl Selector<'_> {
    fn test(&mut self, to: Slot, test: Test) -> Draft {
        let mut cell = self.operands(to, test.a, test.b);
        if let Some(range) = passing_range(test) {
            (cell.constant, cell.extra) = range;
        }
        cell.tail = self.step.after.0;
        cell
    }

    pub(super) fn compare(&mut self, to: Slot, test: Test) -> Choice {
        let test = in_usual_order(test);
        (for_test!(Compare, test), self.test(to, test))
    }

    pub(super) fn branch(&mut self, test: Test) -> Choice {
        let mut test = in_usual_order(test);
        if matches!(test.cond, Cond::Eq | Cond::Ne)
            && self.is_latest(test.b)
            && !is_constant(test.a)
        {
            (test.a, test.b) = (test.b, test.a);
        }
        (for_test!(Branch, test), self.test(Slot::ZERO, test))
    }

    pub(super) fn fault_if(&mut self, test: Test) -> Choice {
        (for_test!(FaultIf, test), self.test(Slot::ZERO, test))
    }

    /// For an [`Op::Select`], with this test in place of its condition.
    pub(super) fn choose(&mut self, test: Test, select: Op) -> Option<Choice> {
        let Op::Select {
            to, yes, no, width, ..
        } = select
        else {
            return None;
        };
        let (mut test, mut slots) = (in_usual_order(test), [self.slot(yes, 1), self.slot(no, 2)]);
        if matches!(test.cond, Cond::Ne | Cond::Ge | Cond::GeU) {
            test = test.negated();
            slots.reverse();
        }
        let cell = Draft {
            link: u32::from_le_bytes([slots[0].0, slots[1].0, 0, 0]),
            tail: width.mask(),
            ..self.test(to, test)
        };
        Some((for_test!(Choose, test), cell))
    }
}

/// Turns `a > b` into `b < a` and the like, which leaves fewer kinds of cell to fuse.
fn in_usual_order(test: Test) -> Test {
    let cond = match test.cond {
        _ if is_constant(test.b) => return test,
        Cond::Gt => Cond::Lt,
        Cond::Le => Cond::Ge,
        Cond::GtU => Cond::LtU,
        Cond::LeU => Cond::GeU,
        _ => return test,
    };
    Test::new(cond, test.width, test.b, test.a)
}
