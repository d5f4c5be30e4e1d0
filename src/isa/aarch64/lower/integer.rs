//! Arithmetic, logic and moves.

use super::super::immediates::{ones, unpack_mask};
use super::{A, D, Lower, M, N, NONE, width_of};
use crate::isa::nzcv::{Condition, Source};
use crate::machine::{Alu, Cond, Function, Slot, Test, Value, Width};

const SHIFTS: [Alu; 4] = [Alu::Shl, Alu::Shr, Alu::Sar, Alu::Ror];

impl Lower<'_> {
    /// A step on the way to the result.
    pub(super) fn step(
        &mut self,
        op: Alu,
        width: Width,
        a: impl Into<Value>,
        b: impl Into<Value>,
    ) -> Slot {
        let to = self.out.temporary();
        self.out.alu(op, width, to, a, b);
        to
    }

    fn shifted_by(&mut self, op: Alu, value: Slot, amount: u32) -> Slot {
        match amount {
            0 => value,
            _ => self.step(op, self.width(), value, u64::from(amount)),
        }
    }

    fn shifted(&mut self) -> Slot {
        let op = SHIFTS[self.field(22, 2) as usize];
        self.shifted_by(op, self.register(M), self.field(10, 6))
    }

    /// `option` is the number of `uxtb` or one of its kin.
    pub(super) fn extended(&mut self, from: Slot, option: u32, into: Width) -> Slot {
        let width = width_of(option & 3);
        if width >= into {
            return from;
        }
        let to = self.out.temporary();
        match option & 4 {
            0 => self.out.mov(width, to, from),
            _ => self.out.extend(width, into, to, from),
        }
        to
    }

    fn sum(&mut self, to: Slot, left: Slot, right: Value) {
        let width = self.width();
        let (op, source) = match self.bit(30) {
            true => (Alu::Sub, Source::Sub),
            false => (Alu::Add, Source::Add),
        };
        if self.bit(29) {
            self.flags
                .record(self.out, source, width, [left.into(), right]);
            self.flags.result = (to != Slot::ZERO).then_some(to);
        }
        match right {
            _ if to == Slot::ZERO => {}
            NONE => self.out.mov(width, to, left),
            // A constant is always added, which is how the engine knows a frame.
            Value::Const(by) if op == Alu::Sub => {
                self.out
                    .alu(Alu::Add, width, to, left, by.wrapping_neg() & width.mask());
            }
            _ => self.out.alu(op, width, to, left, right),
        }
    }

    /// The stack pointer, unless the instruction sets the flags.
    fn destination(&self, sets_flags: bool) -> Slot {
        match sets_flags {
            true => self.register(D),
            false => self.register_or_sp(D),
        }
    }

    pub(super) fn sum_immediate(&mut self) {
        let addend = u64::from(self.field(10, 12)) << (12 * self.field(22, 1));
        self.sum(
            self.destination(self.bit(29)),
            self.register_or_sp(N),
            addend.into(),
        );
    }

    pub(super) fn sum_shifted(&mut self) {
        let right = self.shifted();
        self.sum(self.register(D), self.register(N), right.into());
    }

    pub(super) fn sum_extended(&mut self) {
        let right = self.extended(self.register(M), self.field(13, 3), self.width());
        let right = self.shifted_by(Alu::Shl, right, self.field(10, 3));
        self.sum(
            self.destination(self.bit(29)),
            self.register_or_sp(N),
            right.into(),
        );
    }

    pub(super) fn sum_with_carry(&mut self) {
        let (width, left, right) = (self.width(), self.register(N), self.register(M));
        let carry = self.flags.truth(self.out, Condition::CARRY_SET);
        let (source, addend) = match self.bit(30) {
            true => (
                Source::SubAndOne,
                self.step(Alu::Xor, width, right, width.mask()),
            ),
            false => (Source::Add, right),
        };
        if self.bit(29) {
            let operands = [left.into(), right.into()];
            self.flags
                .record_with_carry(self.out, (source, carry), width, operands);
        }
        let sum = self.step(Alu::Add, width, left, addend);
        self.out.alu(Alu::Add, width, self.register(D), sum, carry);
    }

    fn logic(&mut self, to: Slot, right: Value) {
        let (width, left) = (self.width(), self.register(N));
        match self.field(29, 2) {
            0 => self.out.alu(Alu::And, width, to, left, right),
            1 if left == Slot::ZERO => self.out.mov(width, to, right),
            1 => self.out.alu(Alu::Or, width, to, left, right),
            // This clears a register, and is no use of what it held.
            2 if right == left.into() => self.out.mov(width, to, NONE),
            2 => self.out.alu(Alu::Xor, width, to, left, right),
            _ => {
                let result = self.step(Alu::And, width, left, right);
                self.flags
                    .record(self.out, Source::Logical, width, [result.into(), NONE]);
                self.out.mov(width, to, result);
            }
        }
    }

    pub(super) fn logic_immediate(&mut self) {
        let mask = unpack_mask(self.field(10, 13)).unwrap_or(0) & self.width().mask();
        self.logic(self.destination(self.field(29, 2) == 3), mask.into());
    }

    pub(super) fn logic_shifted(&mut self) {
        let (width, mut right) = (self.width(), self.shifted());
        if self.bit(21) {
            right = self.step(Alu::Xor, width, right, width.mask());
        }
        self.logic(self.register(D), right.into());
    }

    pub(super) fn move_half(&mut self) {
        let (width, to) = (self.width(), self.register(D));
        let shift = 16 * self.field(21, 2);
        let value = u64::from(self.field(5, 16)) << shift;
        match self.field(29, 2) {
            0 => self.out.mov(width, to, !value & width.mask()),
            2 => self.out.mov(width, to, value),
            _ => {
                let kept = self.step(Alu::And, width, to, !(0xFFFF << shift) & width.mask());
                self.out.alu(Alu::Or, width, to, kept, value);
            }
        }
    }

    pub(super) fn bitfield(&mut self) {
        let (width, to, from) = (self.width(), self.register(D), self.register(N));
        let (bits, rotation, top) = (width.bits(), self.field(16, 6), self.field(10, 6));
        // The field has `count` bits, and moves from bit `source` to bit `target`.
        let (source, count, target) = match top.checked_sub(rotation) {
            Some(span) => (rotation, span + 1, 0),
            None => (0, top + 1, bits - rotation),
        };
        let part = Width::ALL
            .into_iter()
            .find(|part| (source, count, target) == (0, part.bits(), 0));
        let (kind, spare) = (self.field(29, 2), bits - count);
        match (kind, part) {
            (0, Some(part)) => self.out.extend(part, width, to, from),
            (2, Some(part)) => self.out.mov(part, to, from),
            (0 | 2, _) if target == spare => {
                self.out.alu(Alu::Shl, width, to, from, u64::from(target))
            }
            (0, _) => {
                let raised = self.shifted_by(Alu::Shl, from, spare - source);
                self.out
                    .alu(Alu::Sar, width, to, raised, u64::from(spare - target));
            }
            (2, _) => {
                let raised = self.shifted_by(Alu::Shl, from, spare - source);
                self.out
                    .alu(Alu::Shr, width, to, raised, u64::from(spare - target));
            }
            _ => {
                let mask = ones(count) << target;
                let moved = self.shifted_by(Alu::Ror, from, rotation);
                let moved = self.step(Alu::And, width, moved, mask);
                let kept = self.step(Alu::And, width, to, !mask & width.mask());
                self.out.alu(Alu::Or, width, to, kept, moved);
            }
        }
    }

    pub(super) fn extract(&mut self) {
        let (width, to, start) = (self.width(), self.register(D), self.field(10, 6));
        let (upper, lower) = (self.register(N), self.register(M));
        if upper == lower || start == 0 {
            return self.out.alu(Alu::Ror, width, to, lower, u64::from(start));
        }
        let upper = self.shifted_by(Alu::Shl, upper, width.bits() - start);
        let lower = self.shifted_by(Alu::Shr, lower, start);
        self.out.alu(Alu::Or, width, to, upper, lower);
    }

    fn plain(&mut self, op: Alu) {
        self.out.alu(
            op,
            self.width(),
            self.register(D),
            self.register(N),
            self.register(M),
        );
    }

    pub(super) fn shift(&mut self) {
        self.plain(SHIFTS[self.field(10, 2) as usize]);
    }

    pub(super) fn multiply_high(&mut self) {
        self.plain(if self.bit(23) {
            Alu::MulHighU
        } else {
            Alu::MulHigh
        });
    }

    /// A quotient by zero is zero.
    pub(super) fn divide(&mut self) {
        let (width, divisor) = (self.width(), self.register(M));
        let op = if self.bit(10) { Alu::Div } else { Alu::DivU };
        let divides = self.out.temporary();
        self.out
            .compare(divides, Test::new(Cond::Ne, width, divisor, NONE));
        let quotient = self.step(op, width, self.register(N), divisor);
        self.out
            .select(width, self.register(D), divides, quotient, NONE);
    }

    pub(super) fn multiply_add(&mut self) {
        let (width, to, addend) = (self.width(), self.register(D), self.register(A));
        let mut factors = [self.register(N), self.register(M)];
        if self.bit(21) {
            let option = if self.bit(23) { 2 } else { 6 };
            factors = factors.map(|factor| self.extended(factor, option, width));
        }
        if addend == Slot::ZERO && !self.bit(15) {
            return self.out.alu(Alu::Mul, width, to, factors[0], factors[1]);
        }
        let product = self.step(Alu::Mul, width, factors[0], factors[1]);
        let op = if self.bit(15) { Alu::Sub } else { Alu::Add };
        self.out.alu(op, width, to, addend, product);
    }

    pub(super) fn unary(&mut self, function: Function) {
        let width = self.width();
        let arguments = [self.register(N).into(), u64::from(width.bits()).into()];
        self.out
            .compute(width, self.register(D), &arguments, function);
    }

    pub(super) fn select(&mut self) {
        let (width, to) = (self.width(), self.register(D));
        let (yes, no) = (self.register(N), self.register(M));
        let no = match (self.bit(30), self.bit(10)) {
            (false, false) => no,
            (false, true) => self.step(Alu::Add, width, no, 1),
            (true, false) => self.step(Alu::Xor, width, no, width.mask()),
            (true, true) => self.step(Alu::Sub, width, Slot::ZERO, no),
        };
        let truth = self.truth();
        self.out.select(width, to, truth, yes, no);
    }

    pub(super) fn compare_if(&mut self) {
        let truth = self.truth();
        let right = match self.bit(11) {
            true => u64::from(self.field(M, 5)).into(),
            false => self.register(M).into(),
        };
        if self.bit(30) {
            let (otherwise, operands) = (self.field(0, 4).into(), [self.register(N).into(), right]);
            let width = self.width();
            return (self.flags).record_subtraction_if(
                self.out,
                (truth, otherwise),
                width,
                operands,
            );
        }
        self.sum(Slot::ZERO, self.register(N), right);
        let found = self.flags.all(self.out);
        self.flags_if(truth, found);
    }

    pub(super) fn address(&mut self) {
        let distance = self.signed(5, 19) << 2 | i64::from(self.field(29, 2));
        let address = match self.bit(31) {
            true => (self.pc & !0xFFF).wrapping_add_signed(distance << 12),
            false => self.pc.wrapping_add_signed(distance),
        };
        self.out.mov(Width::W64, self.register(D), address);
    }
}
