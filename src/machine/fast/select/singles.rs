//! The cell for one operation.

use super::fields::Shifting;
use super::kind::{Kind, specialise};
use super::{Choice, Selector, is_constant};
use crate::machine::Width::{W32, W64};
use crate::machine::fast::actions::{
    self, Arithmetic, Compute, Constant, Extend, Field, Float, Form, Goto, Insert, Jump, Lea, Load,
    Masked, Other, Store, TakeFrom, WatchStack, addressing,
};
use crate::machine::fast::cell::{BLANK, Draft, is_small};
use crate::machine::{Alu, Cond, Op, Precision, RealOp, Slot, Stack, Test, Value, Width};

impl Selector<'_> {
    pub(super) fn jump(&mut self, target: Value, mask: u64) -> Choice {
        let mut cell = self.operands(Slot::ZERO, target, mask.into());
        cell.tail = self.step.after.0;
        (Kind::of::<Jump>(), cell)
    }

    fn copy(&mut self, to: Slot, from: Value, mask: u64) -> Choice {
        let mut cell = Draft { to, ..BLANK };
        match from {
            Value::Const(value) => cell.constant = value & mask,
            Value::Slot(slot) => (cell.a, cell.tail) = (slot, mask),
        }
        match is_constant(from) {
            true => (Kind::of::<Constant>(), cell),
            false => (Kind::of::<actions::Copy>(), cell),
        }
    }

    fn arithmetic(&mut self, op: Alu, width: Width, to: Slot, [a, b]: [Value; 2]) -> Choice {
        let kind = match (op, b) {
            (Alu::And, Value::Const(mask)) => return self.copy(to, a, mask & width.mask()),
            (Alu::Add, Value::Const(by)) if width == W64 && !is_small(by) => {
                let b = self.slot(b, 1).into();
                return self.arithmetic(op, width, to, [a, b]);
            }
            (Alu::And, _) => Kind::of::<Masked<{ Alu::And as usize }>>(),
            (Alu::Or, _) => Kind::of::<Masked<{ Alu::Or as usize }>>(),
            (Alu::Xor, _) => Kind::of::<Masked<{ Alu::Xor as usize }>>(),
            (Alu::Sub, Value::Slot(_)) if self.is_latest(b) && !is_constant(a) => {
                let (cell, tail) = (self.operands(to, b, a), width.mask());
                return (Kind::of::<TakeFrom>(), Draft { tail, ..cell });
            }
            (Alu::Sub, Value::Slot(_)) => Kind::of::<Masked<{ Alu::Sub as usize }>>(),
            (Alu::Mul, Value::Slot(_)) => Kind::of::<Masked<{ Alu::Mul as usize }>>(),
            _ => specialise!(Arithmetic [] op => Alu, width => Width, is_constant(b) => bool),
        };
        let cell = Draft {
            tail: width.mask(),
            ..self.arithmetic_operands(op, to, a, b)
        };
        (kind, cell)
    }

    fn access(&mut self, op: Op) -> Option<Choice> {
        let (Op::Load { mut place, .. } | Op::Store { mut place, .. }) = op else {
            return None;
        };
        let address = &mut place.address;
        if address.base == Slot::ZERO && address.width == W64 && !is_small(address.offset) {
            address.base = self.slot(std::mem::take(&mut address.offset).into(), 0);
        }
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

    pub(super) fn select(&mut self, op: Op, stack: &Stack) -> Choice {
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
                (Kind::of::<Insert>(), Draft { shift, ..cell })
            }
            Op::Alu {
                op,
                width,
                to,
                a,
                b,
            } => self.arithmetic(op, width, to, [a, b]),
            Op::Lea { to, address }
                if (address.shift, address.offset, address.width) == (32, 0, W64) =>
            {
                self.join(to, [address.base.into(), address.index.into()], W64)
            }
            Op::Lea { to, address } => {
                let mut cell = self.operands(to, address.base.into(), address.index.into());
                (cell.constant, cell.extra) = (address.offset, 1 << address.shift);
                cell.tail = address.width.mask();
                (Kind::of::<Lea>(), cell)
            }
            Op::Compare { to, test } => self.compare(to, test),
            Op::Select { condition, .. } => {
                let test = Test::new(Cond::Ne, W64, condition, 0);
                self.choose(test, op).unwrap_or(other)
            }
            Op::Load { .. } | Op::Store { .. } => self.access(op).unwrap_or(other),
            Op::Branch { test, .. } => self.branch(test),
            Op::FaultIf { test, .. } => self.fault_if(test),
            Op::Jump {
                target: Value::Const(_),
            } => {
                let tail = self.step.after.0;
                (Kind::of::<Goto>(), Draft { tail, ..BLANK })
            }
            Op::Jump { target } => self.jump(target, u64::MAX),
            Op::WatchStack => {
                let kind = specialise!(WatchStack [] stack.grows_up => bool);
                let to = stack.pointer;
                (kind, Draft { to, ..BLANK })
            }
            Op::Compute {
                to,
                real: Some(real),
                args: [a, b, Value::Const(constant), _],
                ..
            } => {
                let b = self.slot(b, 1).into();
                let cell = self.operands(to, a, b);
                let kind = specialise!(Float [] real.op => RealOp, real.precision => Precision);
                (kind, Draft { constant, ..cell })
            }
            Op::Compute { real: Some(_), .. } => other,
            Op::Compute {
                to,
                function,
                args,
                width,
                real: None,
            } => {
                let [a, b, c, d] = [0, 1, 2, 3].map(|index| self.slot(args[index], index));
                let cell = Draft {
                    to,
                    a,
                    b,
                    shift: c.0,
                    constant: d.0.into(),
                    link: self.thread.functions.len() as u32,
                    tail: width.mask(),
                    ..BLANK
                };
                self.thread.functions.push(function);
                match width {
                    W64 => (Kind::slow::<Compute<true>>(), cell),
                    _ => (Kind::slow::<Compute<false>>(), cell),
                }
            }
            Op::Extend { .. } | Op::Trap { .. } | Op::Halt => other,
        }
    }
}
