//! The decimal adjustments of 32-bit code.

use iced_x86::Mnemonic;

use super::Lowerer;
use super::division::DIVIDE_BY_ZERO;
use super::flags::{self, ADJUST, CARRY, flag_if};
use super::operand::Operand;
use crate::isa::x86::registers::RAX;
use crate::machine::{Alu, Cond, Function, Test, Width};

fn low_digit_overflowed(value: u64, flags: u64) -> bool {
    value & 0xf > 9 || flags & ADJUST != 0
}

/// `daa` with a sign of 1, and `das` with -1. The flags come back above the low 16 bits.
fn packed<const SIGN: i64>(value: u64, flags: u64, _: u64, _: u64) -> u64 {
    let low = low_digit_overflowed(value, flags);
    let high = value > 0x99 || flags & CARRY != 0;
    let correction = flag_if(low, 0x06) + flag_if(high, 0x60);
    let result = value.wrapping_add_signed(SIGN * correction as i64) & 0xff;
    let borrowed = SIGN < 0 && low && value < 6;
    let flags = flags::of_result(result, Width::W8)
        | flag_if(low, ADJUST)
        | flag_if(high || borrowed, CARRY);
    flags << 16 | result
}

/// `aaa` and `aas`, likewise.
fn unpacked<const SIGN: i64>(value: u64, flags: u64, _: u64, _: u64) -> u64 {
    let adjusts = low_digit_overflowed(value, flags);
    let result = value.wrapping_add_signed(SIGN * flag_if(adjusts, 0x106) as i64) & 0xff0f;
    (flags::of_result(result, Width::W8) | flag_if(adjusts, ADJUST | CARRY)) << 16 | result
}

impl Lowerer<'_> {
    pub(super) fn decimal(&mut self) -> Option<()> {
        let (al, ah) = (Operand::register(RAX, Width::W8), Operand::high_byte(RAX));
        match self.instruction.mnemonic() {
            Mnemonic::Daa => self.adjust(Width::W8, packed::<1>),
            Mnemonic::Das => self.adjust(Width::W8, packed::<-1>),
            Mnemonic::Aaa => self.adjust(Width::W16, unpacked::<1>),
            Mnemonic::Aas => self.adjust(Width::W16, unpacked::<-1>),
            Mnemonic::Aam => {
                let base = self.immediate(0);
                self.out
                    .fault_if(Test::new(Cond::Eq, Width::W8, base, 0), &DIVIDE_BY_ZERO);
                self.alu_into(ah, Alu::DivU, RAX.into(), base.into());
                let ones = self.alu_into(al, Alu::RemU, RAX.into(), base.into());
                self.record_result(Width::W8, ones);
            }
            Mnemonic::Aad => {
                let tens = self.read(ah);
                let tens = self.alu(Alu::Mul, Width::W8, tens, self.immediate(0));
                let sum = self.alu_into(al, Alu::Add, RAX.into(), tens.into());
                self.write(ah, 0);
                self.record_result(Width::W8, sum);
            }
            _ => return None,
        }
        Some(())
    }

    fn adjust(&mut self, width: Width, function: Function) {
        let arguments = [self.copy(width, RAX).into(), self.status_flags().into()];
        let outcome = self.compute(Width::W32, &arguments, function);
        self.write(Operand::register(RAX, width), outcome);
        let flags = self.alu(Alu::Shr, Width::W32, outcome, 16);
        self.record_explicit(flags);
    }
}
