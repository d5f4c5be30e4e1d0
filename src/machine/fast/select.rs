//! Chooses the cell for each operation of a trace, or for two where the first only feeds the second.

use std::any::TypeId;

use super::actions::{
    self, Arithmetic, Branch, Choose, Compare, Compute, Constant, Extend, FaultIf, Field, Form,
    Goto, Insert, Jump, Lea, Load, Masked, Other, Signed, Store, WITHIN, WatchStack, addressing,
    passing_range,
};
use super::fields::Shifting;
use super::kind::{Kind, specialise};
use super::stubs::Stub;
use super::thread::{Cell, Thread};
use super::trace::Step;
use super::{blocks, pairs};
use crate::machine::Width::{W32, W64};
use crate::machine::{Alu, Cond, Op, Slot, Stack, Test, Value, Width};

const BLANK: Cell = Cell::BLANK;

macro_rules! for_test {
    ($action:ident, $test:expr) => {
        match passing_range($test) {
            Some(_) => specialise!($action [WITHIN] $test.width => Width, true => bool),
            None => specialise!($action []
                $test.cond => Cond, $test.width => Width, is_constant($test.b) => bool),
        }
    };
}

fn is_constant(value: Value) -> bool {
    matches!(value, Value::Const(_))
}

struct Selector<'a> {
    thread: &'a mut Thread,
    actions: Vec<TypeId>,
    /// What the next cell is made from.
    step: Step,
}

/// Appends a trace, and gives the index of its first cell.
pub(super) fn append(thread: &mut Thread, stack: &Stack, steps: &[Step], stubs: &[Stub]) -> u32 {
    let start = thread.cells.len();
    let mut selector = Selector {
        thread,
        actions: Vec::with_capacity(steps.len()),
        step: steps[0],
    };
    let mut rest = steps;
    while !rest.is_empty() {
        rest = &rest[selector.take_first(rest, stack)..];
    }
    for exit in start..selector.thread.cells.len() {
        let stub = selector.thread.steps[exit].stub;
        if let Some(stub) = stub.map(|number| &stubs[usize::from(number)]) {
            selector.lead_through(exit, stub, stack);
        }
    }
    let actions = selector.actions;
    pairs::fuse(&mut thread.cells[start..], &actions);
    // The spare cell, which is never carried out.
    thread.cells.push(BLANK);
    thread.steps.extend(steps.last());
    start as u32
}

impl Selector<'_> {
    /// Makes cells for as many steps as it says.
    fn take_first(&mut self, steps: &[Step], stack: &Stack) -> usize {
        if let [first, second, ..] = steps
            && first.feeds_next_alone
        {
            self.step = *second;
            if let Some(choice) = self.both(first.op, second.op) {
                self.push(choice);
                return 2;
            }
        }
        self.step = steps[0];
        let count = blocks::starting(steps).map_or(1, |(kind, cell, count)| {
            self.push((kind, cell));
            count
        });
        for step in &steps[..count] {
            self.step = *step;
            let choice = self.select(step.op, stack);
            self.push(choice);
        }
        count
    }

    /// The stub's last cell pays for the exit, so that no slice can end before it.
    fn lead_through(&mut self, exit: usize, stub: &Stub, stack: &Stack) {
        if stub.steps.is_empty() {
            return;
        }
        let first = self.thread.cells.len() as u32;
        for step in stub.steps.iter().rev() {
            self.take_first(std::slice::from_ref(step), stack);
        }
        let cell = &mut self.thread.cells[exit];
        cell.link = first;
        let tail = std::mem::take(&mut cell.tail);
        self.step = self.thread.steps[exit];
        self.push((Kind::of::<Goto>(), Cell { tail, ..BLANK }));
    }

    fn push(&mut self, (kind, cell): (Kind, Cell)) {
        self.thread.cells.push(Cell {
            handler: kind.handler,
            ..cell
        });
        self.thread.steps.push(self.step);
        self.actions.push(kind.action);
    }

    /// A slot that holds the value, which for a constant is the given spare one.
    fn slot(&mut self, value: Value, spare: usize) -> Slot {
        match value {
            Value::Slot(slot) => slot,
            Value::Const(0) => Slot::ZERO,
            Value::Const(constant) => {
                let mut cell = BLANK;
                (cell.to, cell.constant) = (Slot::SPARE[spare], constant);
                let stub = self.step.stub.take();
                self.push((Kind::of::<Constant>(), cell));
                self.step.stub = stub;
                cell.to
            }
        }
    }

    fn operands(&mut self, to: Slot, a: Value, b: Value) -> Cell {
        let mut cell = BLANK;
        (cell.to, cell.a) = (to, self.slot(a, 0));
        match b {
            Value::Slot(b) => cell.b = b,
            Value::Const(constant) => cell.constant = constant,
        }
        cell
    }

    /// As [`Self::operands`], but with the latest result first if the order is free.
    fn arithmetic_operands(&mut self, op: Alu, to: Slot, a: Value, b: Value) -> Cell {
        let latest = self.thread.cells.last().map(|cell| Value::Slot(cell.to));
        match op.commutes() && latest == Some(b) && !is_constant(a) {
            true => self.operands(to, b, a),
            false => self.operands(to, a, b),
        }
    }

    fn test(&mut self, to: Slot, test: Test) -> Cell {
        let mut cell = self.operands(to, test.a, test.b);
        if let Some(range) = passing_range(test) {
            (cell.constant, cell.extra) = range;
        }
        cell.tail = self.step.after.0;
        cell
    }

    fn choice(&mut self, test: Test, select: Op) -> Option<(Kind, Cell)> {
        let Op::Select {
            to, yes, no, width, ..
        } = select
        else {
            return None;
        };
        let (mut test, mut slots) = (test.in_usual_order(), [self.slot(yes, 1), self.slot(no, 2)]);
        if matches!(test.cond, Cond::Ne | Cond::Ge | Cond::GeU) {
            test = test.negated();
            slots.reverse();
        }
        let cell = Cell {
            link: u32::from_le_bytes([slots[0].0, slots[1].0, 0, 0]),
            tail: width.mask(),
            ..self.test(to, test)
        };
        Some((for_test!(Choose, test), cell))
    }

    /// One cell for two operations, if nothing but the second reads what the first writes.
    fn both(&mut self, first: Op, second: Op) -> Option<(Kind, Cell)> {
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
            ) if condition == to && yes != between && no != between => self.choice(test, second),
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

    fn jump(&mut self, target: Value, mask: u64) -> (Kind, Cell) {
        let mut cell = self.operands(Slot::ZERO, target, mask.into());
        cell.tail = self.step.after.0;
        (Kind::of::<Jump>(), cell)
    }

    fn copy(&mut self, to: Slot, from: Value, mask: u64) -> (Kind, Cell) {
        let mut cell = Cell { to, ..BLANK };
        match from {
            Value::Const(value) => cell.constant = value & mask,
            Value::Slot(slot) => (cell.a, cell.tail) = (slot, mask),
        }
        match is_constant(from) {
            true => (Kind::of::<Constant>(), cell),
            false => (Kind::of::<actions::Copy>(), cell),
        }
    }

    fn arithmetic(&mut self, op: Alu, width: Width, to: Slot, [a, b]: [Value; 2]) -> (Kind, Cell) {
        let kind = match (op, b) {
            (Alu::And, Value::Const(mask)) => return self.copy(to, a, mask & width.mask()),
            (Alu::And, _) => Kind::of::<Masked<{ Alu::And as usize }>>(),
            (Alu::Or, _) => Kind::of::<Masked<{ Alu::Or as usize }>>(),
            (Alu::Xor, _) => Kind::of::<Masked<{ Alu::Xor as usize }>>(),
            (Alu::Sub, Value::Slot(_)) => Kind::of::<Masked<{ Alu::Sub as usize }>>(),
            (Alu::Mul, Value::Slot(_)) => Kind::of::<Masked<{ Alu::Mul as usize }>>(),
            _ => specialise!(Arithmetic [] op => Alu, width => Width, is_constant(b) => bool),
        };
        let cell = Cell {
            tail: width.mask(),
            ..self.arithmetic_operands(op, to, a, b)
        };
        (kind, cell)
    }

    fn access(op: Op) -> Option<(Kind, Cell)> {
        let (Op::Load { place, .. } | Op::Store { place, .. }) = op else {
            return None;
        };
        let (form, mut cell) = addressing(place)?;
        let kind = match op {
            Op::Load { to, signed, .. } => {
                (cell.to, cell.extra) = (to, signed.map_or(0, Width::mask));
                specialise!(Load [] place.width => Width, form => Form, signed.is_some() => bool)
            }
            Op::Store { from, .. } => {
                match from {
                    Value::Slot(slot) => cell.to = slot,
                    Value::Const(0) => {}
                    Value::Const(constant) => cell.extra = constant,
                }
                specialise!(Store [] place.width => Width, form => Form, cell.extra != 0 => bool)
            }
            _ => return None,
        };
        Some((kind, cell))
    }

    fn select(&mut self, op: Op, stack: &Stack) -> (Kind, Cell) {
        let other = (Kind::of::<Other>(), BLANK);
        match op {
            Op::Move { to, from, width } => self.copy(to, from, width.mask()),
            Op::Extend {
                to,
                from,
                width: W32,
                into: W64,
            } => (Kind::of::<Extend>(), self.operands(to, from, 0.into())),
            _ if let Some(shifting) = Shifting::of(op) => (Kind::of::<Field>(), shifting.cell()),
            Op::Insert {
                to,
                from,
                width,
                shift,
            } => {
                let cell = self.operands(to, from, (width.mask() << shift).into());
                (Kind::of::<Insert>(), Cell { shift, ..cell })
            }
            Op::Alu {
                op,
                width,
                to,
                a,
                b,
            } => self.arithmetic(op, width, to, [a, b]),
            Op::Lea { to, address } => {
                let mut cell = self.operands(to, address.base.into(), address.index.into());
                (cell.constant, cell.extra) = (address.offset, 1 << address.shift);
                cell.tail = address.width.mask();
                (Kind::of::<Lea>(), cell)
            }
            Op::Compare { to, test } => {
                let test = test.in_usual_order();
                (for_test!(Compare, test), self.test(to, test))
            }
            Op::Select { condition, .. } => {
                let test = Test::new(Cond::Ne, W64, condition, 0);
                self.choice(test, op).unwrap_or(other)
            }
            Op::Load { .. } | Op::Store { .. } => Self::access(op).unwrap_or(other),
            Op::Branch { test, .. } => {
                let test = test.in_usual_order();
                (for_test!(Branch, test), self.test(Slot::ZERO, test))
            }
            Op::FaultIf { test, .. } => (for_test!(FaultIf, test), self.test(Slot::ZERO, test)),
            Op::Jump {
                target: Value::Const(_),
            } => {
                let tail = self.step.after.0;
                (Kind::of::<Goto>(), Cell { tail, ..BLANK })
            }
            Op::Jump { target } => self.jump(target, u64::MAX),
            Op::WatchStack => {
                let kind = specialise!(WatchStack [] stack.grows_up => bool);
                let to = stack.pointer;
                (kind, Cell { to, ..BLANK })
            }
            Op::Compute {
                to,
                function,
                args,
                width,
            } => {
                let slots = [0, 1, 2, 3].map(|index| self.slot(args[index], index).0);
                let cell = Cell {
                    to,
                    link: self.thread.functions.len() as u32,
                    extra: u32::from_le_bytes(slots).into(),
                    tail: width.mask(),
                    ..BLANK
                };
                self.thread.functions.push(function);
                (Kind::of::<Compute>(), cell)
            }
            Op::Extend { .. } | Op::Trap { .. } | Op::Halt => other,
        }
    }
}

impl Test {
    /// Turns `a > b` into `b < a` and the like, which leaves fewer kinds of cell to fuse.
    fn in_usual_order(self) -> Self {
        let cond = match self.cond {
            _ if is_constant(self.b) => return self,
            Cond::Gt => Cond::Lt,
            Cond::Le => Cond::Ge,
            Cond::GtU => Cond::LtU,
            Cond::LeU => Cond::GeU,
            _ => return self,
        };
        Test::new(cond, self.width, self.b, self.a)
    }
}
