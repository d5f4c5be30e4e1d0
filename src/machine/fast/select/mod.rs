//! Chooses the cell for each operation of a trace, or for two where the first only feeds the second.

mod blocks;
mod checks;
mod doubles;
mod fields;
mod kind;
mod singles;

use std::any::TypeId;

use self::kind::Kind;
use super::actions::{Constant, Goto, Other};
use super::cell::{BLANK, Cell, Draft};
use super::pairs;
use super::stubs::Stub;
use super::thread::Thread;
use super::trace::Step;
use crate::machine::{Alu, Slot, Stack, Value};

type Choice = (Kind, Draft);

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
    thread
        .cells
        .push(Cell::new(Kind::of::<Other>().handler, BLANK));
    thread.steps.extend(steps.last());
    start as u32
}

impl Selector<'_> {
    /// Makes cells for as many steps as it says.
    fn take_first(&mut self, steps: &[Step], stack: &Stack) -> usize {
        if let [first, second, ..] = steps {
            self.step = *second;
            let choice = match self.halves(first.op, second.op) {
                None if first.feeds_next_alone => self.both(first.op, second.op),
                choice => choice,
            };
            if let Some(choice) = choice {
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
        self.push((Kind::of::<Goto>(), Draft { tail, ..BLANK }));
    }

    fn push(&mut self, (kind, cell): Choice) {
        self.thread.cells.push(Cell::new(kind.handler, cell));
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

    fn operands(&mut self, to: Slot, a: Value, b: Value) -> Draft {
        let mut cell = BLANK;
        (cell.to, cell.a) = (to, self.slot(a, 0));
        match b {
            Value::Slot(b) => cell.b = b,
            Value::Const(constant) => cell.constant = constant,
        }
        cell
    }

    /// Whether the last cell wrote it.
    fn is_latest(&self, value: Value) -> bool {
        self.thread.cells.last().map(|cell| cell.to().into()) == Some(value)
    }

    /// As [`Self::operands`], but with the latest result first if the order is free.
    fn arithmetic_operands(&mut self, op: Alu, to: Slot, a: Value, b: Value) -> Draft {
        match op.commutes() && self.is_latest(b) && !is_constant(a) {
            true => self.operands(to, b, a),
            false => self.operands(to, a, b),
        }
    }
}
