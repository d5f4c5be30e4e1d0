//! The sixteen operations on a flexible operand, and those on bits.

use super::Lowerer;
use super::control::LEAVES_HANDLER;
use crate::isa::arm::registers::{LR, PC};
use crate::isa::nzcv::{C, Condition, Source, V};
use crate::machine::Width::{W32, W64};
use crate::machine::{Address, Alu, Flow, Slot, Test, Value, Width};

const SHIFTS: [Alu; 4] = [Alu::Shl, Alu::Shr, Alu::Sar, Alu::Ror];
const ADD: u32 = 4;
const MOV: u32 = 13;

/// The value, and above it the last bit that was shifted out. `kind` is an index of [`SHIFTS`].
fn shifted(value: u64, amount: u64, kind: u64) -> u64 {
    let amount = amount as u32 & 0xFF;
    let from_top = |doubled: u64| doubled >> 1 & W32.mask() | (doubled & 1) << 32;
    match kind {
        0 => value.unbounded_shl(amount) & 0x1_FFFF_FFFF,
        1 => from_top((value << 1).unbounded_shr(amount)),
        2 => from_top((W32.signed(value) << 1).unbounded_shr(amount) as u64),
        _ => {
            let rotated = u64::from((value as u32).rotate_right(amount));
            rotated | rotated >> 31 << 32
        }
    }
}

fn with_carry_out(value: u64, amount: u64, kind: u64, flags: u64) -> u64 {
    match amount & 0xFF {
        0 => flags,
        _ => flags & V | ((shifted(value, amount, kind) >> 32) * C),
    }
}

impl Lowerer<'_> {
    fn opcode(&self) -> u32 {
        self.field(21, 4)
    }

    /// Whether it only writes a register, so that under a condition it needs no branch.
    pub(super) fn is_plain_data(&self) -> bool {
        !self.is_set(20) && self.field(12, 4) != PC
    }

    pub(super) fn select_data(&mut self, test: Test) {
        let (holds, result, to) = (self.out.temporary(), self.out.temporary(), self.slot(12));
        self.operate(result);
        self.out.compare(holds, test);
        self.out.select(W32, to, holds, result, to);
        self.flags.result.take_if(|result| *result == to);
    }

    pub(super) fn data(&mut self) {
        let (to, sets_flags) = (self.slot(12), self.is_set(20));
        if (8..12).contains(&self.opcode()) {
            let discarded = self.out.temporary();
            self.operate(discarded);
        } else if self.field(12, 4) != PC {
            self.operate(to);
            self.flags.result.take_if(|result| *result == to);
            self.flags.result = sets_flags.then_some(to).or(self.flags.result);
        } else if sets_flags {
            self.out.fault_if(Test::ALWAYS, &LEAVES_HANDLER);
        } else if self.opcode() == MOV && self.word & 0x0200_0FFF == u32::from(LR.0) {
            self.out.set_flow(Flow::Return);
            self.out.jump(LR);
        } else {
            let target = self.out.temporary();
            self.operate(target);
            self.out.jump(target);
        }
    }

    fn operate(&mut self, to: Slot) {
        let (opcode, sets_flags) = (self.opcode(), self.is_set(20));
        if matches!(opcode, 2..=7 | 10 | 11) {
            return self.arithmetic(to);
        }
        let kept = sets_flags.then(|| self.flags_after_shift());
        let spare = if opcode == MOV {
            to
        } else {
            self.out.temporary()
        };
        let (first, second) = (self.read(16), self.flexible(spare));
        match opcode {
            0 | 8 => self.out.alu(Alu::And, W32, to, first, second),
            1 | 9 => self.out.alu(Alu::Xor, W32, to, first, second),
            12 => self.out.alu(Alu::Or, W32, to, first, second),
            MOV if second == to.into() && self.field(4, 8) != 0 => {}
            MOV => self.out.mov(W32, to, second),
            14 => {
                let others = match second {
                    Value::Const(bits) => Value::Const(!bits & W32.mask()),
                    _ => self.alu(Alu::Xor, W32, second, W32.mask()).into(),
                };
                self.out.alu(Alu::And, W32, to, first, others);
            }
            _ => self.out.alu(Alu::Xor, W32, to, second, W32.mask()),
        }
        if let Some(kept) = kept {
            let operands = [to.into(), kept.into()];
            self.flags.record(self.out, Source::Logical, W32, operands);
        }
    }

    fn arithmetic(&mut self, to: Slot) {
        let (opcode, sets_flags) = (self.opcode(), self.is_set(20));
        if opcode == ADD
            && !sets_flags
            && let Some(address) = self.scaled_sum().filter(|_| !self.is_set(25))
        {
            return self.out.lea(to, address);
        }
        let spare = self.out.temporary();
        let mut operands = [self.read(16), self.flexible(spare)];
        if matches!(opcode, 3 | 7) {
            operands.reverse();
        }
        let ([left, right], adds) = (operands, matches!(opcode, 4 | 5 | 11));
        let op = if adds { Alu::Add } else { Alu::Sub };
        if !(5..=7).contains(&opcode) {
            if sets_flags {
                let source = if adds { Source::Add } else { Source::Sub };
                self.flags.record(self.out, source, W32, operands);
            }
            return self.out.alu(op, W32, to, left, right);
        }
        let carry = self.flags.truth(self.out, Condition::CARRY_SET);
        let mut partial = self.alu(op, W32, left, right);
        if !adds {
            partial = self.alu(Alu::Sub, W32, partial, 1);
        }
        if sets_flags {
            let source = if adds { Source::Add } else { Source::SubAndOne };
            self.flags
                .record_with_carry(self.out, (source, carry), W32, operands);
        }
        self.out.alu(Alu::Add, W32, to, partial, carry);
    }

    /// `rn + (rm << constant)`, if the instruction's low bits say just that.
    pub(super) fn scaled_sum(&self) -> Option<Address> {
        let (Value::Slot(base), Value::Slot(index)) = (self.read(16), self.read(0)) else {
            return None;
        };
        let by = self.field(7, 5);
        let is_scaled = self.field(4, 3) == 0 && by > 0;
        is_scaled.then(|| Address::new(W32, base, 0).indexed(index, by as u8))
    }

    fn rotated_constant(&self) -> u32 {
        self.field(0, 8).rotate_right(2 * self.field(8, 4))
    }

    /// The flexible operand, which is put in `spare` if it takes any work.
    pub(super) fn flexible(&mut self, spare: Slot) -> Value {
        match self.is_set(25) {
            true => Value::Const(self.rotated_constant().into()),
            false => self.shifted_register(spare),
        }
    }

    pub(super) fn shifted_register(&mut self, to: Slot) -> Value {
        let (value, kind) = (self.read(0), self.field(5, 2));
        match (self.is_set(4), SHIFTS[kind as usize], self.field(7, 5)) {
            (true, ..) => {
                let arguments = [value, self.read(8), u64::from(kind).into()];
                self.out.compute(W32, to, &arguments, |value, by, kind, _| {
                    shifted(value, by, kind)
                });
            }
            (_, Alu::Shl, 0) => return value,
            // A zero stands for 32, or for `rrx`.
            (_, Alu::Shr, 0) => return Value::Const(0),
            (_, Alu::Sar, 0) => self.out.alu(Alu::Sar, W32, to, value, 31),
            (_, _, 0) => {
                let carry = self.flags.truth(self.out, Condition::CARRY_SET);
                let top = self.alu(Alu::Shl, W32, carry, 31);
                let rest = self.alu(Alu::Shr, W32, value, 1);
                self.out.alu(Alu::Or, W32, to, top, rest);
            }
            (_, op, by) => self.out.alu(op, W32, to, value, u64::from(by)),
        }
        to.into()
    }

    /// C as the flexible operand leaves it, and V as it was.
    fn flags_after_shift(&mut self) -> Slot {
        let old = self.flags.carry_and_overflow(self.out);
        let (value, kind) = (self.read(0), self.field(5, 2));
        let constant = |number: u32| Value::Const(number.into());
        let (value, amount, kind) = match (self.is_set(25), self.is_set(4), kind, self.field(7, 5))
        {
            (true, ..) if self.field(8, 4) == 0 => return old,
            (true, ..) => (constant(self.rotated_constant()), constant(1), 0),
            (_, true, ..) => (value, self.read(8), kind),
            (_, _, 0, 0) => return old,
            (_, _, 3, 0) => (value, constant(1), 1),
            (.., 0) => (value, constant(32), kind),
            (.., by) => (value, constant(by), kind),
        };
        let (flags, arguments) = (
            self.out.temporary(),
            [value, amount, constant(kind), old.into()],
        );
        self.out.compute(W64, flags, &arguments, with_carry_out);
        flags
    }

    pub(super) fn wide_constant(&self) -> u64 {
        (self.field(16, 4) << 12 | self.field(0, 12)).into()
    }

    pub(super) fn move_top(&mut self) {
        let to = self.slot(12);
        let low = self.alu(Alu::And, W32, to, 0xFFFF);
        self.out
            .alu(Alu::Or, W32, to, low, self.wide_constant() << 16);
    }

    pub(super) fn extend(&mut self, width: Width) {
        let (to, adds) = (self.slot(12), self.field(16, 4) != PC);
        let value = match self.field(10, 2) {
            0 => self.read(0),
            bytes => self
                .alu(Alu::Ror, W32, self.read(0), u64::from(8 * bytes))
                .into(),
        };
        let extended = if adds { self.out.temporary() } else { to };
        match self.is_set(22) {
            true => self.out.mov(width, extended, value),
            false => self.out.extend(width, W32, extended, value),
        }
        if adds {
            self.out.alu(Alu::Add, W32, to, self.read(16), extended);
        }
    }

    pub(super) fn extract_field(&mut self) {
        let (lowest, width) = (self.field(7, 5), self.field(16, 5) + 1);
        let above = u64::from(32_u32.saturating_sub(lowest + width));
        let raised = self.alu(Alu::Shl, W32, self.read(0), above);
        let op = if self.is_set(22) { Alu::Shr } else { Alu::Sar };
        self.out
            .alu(op, W32, self.slot(12), raised, u64::from(32 - width));
    }

    pub(super) fn insert_field(&mut self) {
        let (to, lowest) = (self.slot(12), self.field(7, 5));
        let mask = u32::MAX << lowest & u32::MAX >> (31 - self.field(16, 5));
        let kept = self.alu(Alu::And, W32, to, u64::from(!mask));
        if self.field(0, 4) == PC {
            return self.out.mov(W32, to, kept);
        }
        let raised = self.alu(Alu::Shl, W32, self.read(0), u64::from(lowest));
        let field = self.alu(Alu::And, W32, raised, u64::from(mask));
        self.out.alu(Alu::Or, W32, to, kept, field);
    }
}
