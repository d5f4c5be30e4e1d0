//! Shifts and rotations.

use iced_x86::Mnemonic;

use super::Lowerer;
use super::flags::{self, CARRY, OVERFLOW, Recipe, Source, flag_if, sign_bit};
use super::operand::{argument_width, width_argument};
use crate::machine::{Alu, Function, Slot, Value, Width};

/// Rotates through the carry, and gives the result with the new carry above it.
fn through_carry<const LEFT: bool>(value: u64, count: u64, carry: u64, width: u64) -> u128 {
    let bits = argument_width(width).bits() + 1;
    let count = count as u32 % bits;
    let left = if LEFT { count } else { bits - count };
    let whole = u128::from(carry) << (bits - 1) | u128::from(value);
    (whole << left | whole >> (bits - left)) & ((1 << bits) - 1)
}

fn rotated<const LEFT: bool>(value: u64, count: u64, carry: u64, width: u64) -> u64 {
    through_carry::<LEFT>(value, count, carry, width) as u64
}

fn carried<const LEFT: bool>(value: u64, count: u64, carry: u64, width: u64) -> u64 {
    (through_carry::<LEFT>(value, count, carry, width) >> argument_width(width).bits()) as u64
}

/// The two flags that a rotation sets: its carry, and whether the sign changed.
fn rotation_flags(value: u64, result: u64, carry: u64, width: u64) -> u64 {
    carry & CARRY
        | flag_if(
            (value ^ result) & sign_bit(argument_width(width)) != 0,
            OVERFLOW,
        )
}

fn double_left(value: u64, filler: u64, count: u64, width: u64) -> u64 {
    let bits = argument_width(width).bits();
    ((u128::from(value) << bits | u128::from(filler)) << (count % 64) >> bits) as u64
}

fn double_right(value: u64, filler: u64, count: u64, width: u64) -> u64 {
    ((u128::from(filler) << argument_width(width).bits() | u128::from(value)) >> (count % 64))
        as u64
}

impl Lowerer<'_> {
    pub(super) fn shift(&mut self) -> Option<()> {
        use Mnemonic::*;
        match self.instruction.mnemonic() {
            Shl | Sal => self.plain_shift(Alu::Shl, Source::ShiftLeft),
            Shr => self.plain_shift(Alu::Shr, Source::ShiftRight),
            Sar => self.plain_shift(Alu::Sar, Source::ShiftSigned),
            Rol => self.rotate(Alu::Rol),
            Ror => self.rotate(Alu::Ror),
            Rcl => self.rotate_through_carry(rotated::<true>, carried::<true>),
            Rcr => self.rotate_through_carry(rotated::<false>, carried::<false>),
            Shld => self.double_shift(double_left, Alu::Rol),
            Shrd => self.double_shift(double_right, Alu::Ror),
            Shlx => self.flagless_shift(Alu::Shl),
            Shrx => self.flagless_shift(Alu::Shr),
            Sarx => self.flagless_shift(Alu::Sar),
            Rorx => self.flagless_shift(Alu::Ror),
            _ => return None,
        }
        Some(())
    }

    /// The last operand, cut to the bits that the processor looks at.
    fn shift_count(&mut self, width: Width) -> Value {
        let mask = u64::from(width.bits().max(32) - 1);
        match self.read_operand(self.instruction.op_count() - 1) {
            Value::Const(count) => Value::Const(count & mask),
            count => self.alu(Alu::And, Width::W8, count, mask).into(),
        }
    }

    /// A count of zero leaves the flags alone.
    fn record_shift(&mut self, count: Value, recipe: Recipe, left: Value, right: Value) {
        match count {
            Value::Const(0) => {}
            Value::Const(_) => self.record(recipe.source, recipe.width, left, right),
            Value::Slot(count) => self.record_if(count, recipe, left, right),
        }
    }

    fn record_shift_flags(&mut self, count: Value, flags: Slot) {
        let recipe = Recipe {
            source: Source::Explicit,
            width: Width::W16,
        };
        self.record_shift(count, recipe, flags.into(), 0.into());
    }

    fn plain_shift(&mut self, op: Alu, source: Source) {
        let (to, value) = self.one_operand();
        let (width, count) = (to.width(), self.shift_count(to.width()));
        self.record_shift(count, Recipe { source, width }, value, count);
        self.alu_into(to, op, value, count);
        self.after.result = to
            .whole_slot()
            .filter(|_| matches!(count, Value::Const(1..)));
    }

    fn flagless_shift(&mut self, op: Alu) {
        let (to, value) = (self.operand(0), self.read_operand(1));
        let count = self.shift_count(to.width());
        self.alu_into(to, op, value, count);
    }

    /// The last bit to leave a rotation, in bit 0.
    fn bit_rotated_out(&mut self, op: Alu, width: Width, rotated: Slot) -> Slot {
        if op == Alu::Rol {
            rotated
        } else {
            self.alu(Alu::Rol, width, rotated, 1)
        }
    }

    fn carry_and_overflow(
        &mut self,
        width: Width,
        value: Value,
        result: Slot,
        carry: Slot,
    ) -> Slot {
        let [value, result, carry] =
            [value, result.into(), carry.into()].map(|part| self.copy(width, part).into());
        self.compute(
            Width::W64,
            &[value, result, carry, width_argument(width)],
            rotation_flags,
        )
    }

    fn finish_rotation(
        &mut self,
        width: Width,
        count: Value,
        value: Value,
        result: Slot,
        carry: Slot,
    ) {
        let changed = self.carry_and_overflow(width, value, result, carry);
        let flags = self.flags_with(CARRY | OVERFLOW, changed);
        self.record_shift_flags(count, flags);
    }

    fn rotate(&mut self, op: Alu) {
        let (to, value) = self.one_operand();
        let (width, count) = (to.width(), self.shift_count(to.width()));
        let result = self.alu(op, width, value, count);
        let carry = self.bit_rotated_out(op, width, result);
        self.finish_rotation(width, count, value, result, carry);
        self.write(to, result);
    }

    fn rotate_through_carry(&mut self, rotated: Function, carried: Function) {
        let (to, value) = self.one_operand();
        let (width, count) = (to.width(), self.shift_count(to.width()));
        let arguments = [value, count, self.carry().into(), width_argument(width)];
        let result = self.compute(width, &arguments, rotated);
        let carry = self.compute(width, &arguments, carried);
        self.finish_rotation(width, count, value, result, carry);
        self.write(to, result);
    }

    /// The bits that leave are those that the rotation `like` would move round.
    fn double_shift(&mut self, shifted: Function, like: Alu) {
        let ((to, value), filler) = (self.one_operand(), self.read_operand(1));
        let (width, count) = (to.width(), self.shift_count(to.width()));
        let result = self.compute(
            width,
            &[value, filler, count, width_argument(width)],
            shifted,
        );
        let rotated = self.alu(like, width, value, count);
        let carry = self.bit_rotated_out(like, width, rotated);
        let arguments = [
            self.carry_and_overflow(width, value, result, carry).into(),
            result.into(),
            width_argument(width),
        ];
        let flags = self.compute(Width::W64, &arguments, |others, result, width, _| {
            others | flags::of_result(result, argument_width(width))
        });
        self.record_shift_flags(count, flags);
        self.write(to, result);
    }
}
