//! Moving vectors and their lanes, and bitwise logic.

use iced_x86::Mnemonic;

use super::{Lowerer, lanes};
use crate::isa::x86::exec::flags::{CARRY, ZERO, flag_if};
use crate::isa::x86::exec::operand::{continued, plain, repeats_register};
use crate::isa::x86::registers::MXCSR;
use crate::machine::{Alu, Function, Slot, Value, Width};

impl Lowerer<'_> {
    pub(super) fn transfer(&mut self) -> Option<()> {
        use Mnemonic::*;
        use Width::{W8, W16, W32, W64};
        let same = repeats_register(self.instruction);
        match self.instruction.mnemonic() {
            Movaps | Movapd | Movups | Movupd | Movdqa | Movdqu | Lddqu => self.move_whole(),
            Movntps | Movntpd | Movntdq | Movntdqa => self.move_whole(),
            Movss => self.move_scalar(W32, !self.is_memory(1)),
            Movsd => self.move_scalar(W64, !self.is_memory(1)),
            Movd => self.move_scalar(W32, false),
            Movq => self.move_scalar(W64, false),
            Movlps | Movlpd => self.move_half(0, 0),
            Movhps | Movhpd => self.move_half(1, 1),
            Movlhps => self.move_half(1, 0),
            Movhlps => self.move_half(0, 1),
            Pextrb => self.extract(W8),
            Pextrw => self.extract(W16),
            Pextrd | Extractps => self.extract(W32),
            Pextrq => self.extract(W64),
            Pinsrb => self.insert(W8),
            Pinsrw => self.insert(W16),
            Pinsrd => self.insert(W32),
            Pinsrq => self.insert(W64),
            Pmovmskb => self.gather_signs(lanes::signs::<u8>),
            Movmskps => self.gather_signs(lanes::signs::<u32>),
            Movmskpd => self.gather_signs(lanes::signs::<u64>),
            // These do not depend on the register, so they are no use of it.
            Pxor | Xorps | Xorpd | Psubb | Psubw | Psubd | Psubq if same => self.fill(0),
            Pcmpeqb | Pcmpeqw | Pcmpeqd | Pcmpeqq if same => self.fill(u64::MAX),
            Pand | Andps | Andpd => self.vector_logic(Alu::And, false),
            Pandn | Andnps | Andnpd => self.vector_logic(Alu::And, true),
            Por | Orps | Orpd => self.vector_logic(Alu::Or, false),
            Pxor | Xorps | Xorpd => self.vector_logic(Alu::Xor, false),
            Ptest => {
                let ([a, b], [c, d]) = (self.halves(0), self.halves(1));
                let flags = self.compute(W64, &[a, b, c, d], |a, b, c, d| {
                    flag_if(a & c | b & d == 0, ZERO) | flag_if(!a & c | !b & d == 0, CARRY)
                });
                self.record_explicit(flags);
                Some(())
            }
            Ldmxcsr => {
                let value = self.read_operand(0);
                self.out.mov(W32, MXCSR, value);
                Some(())
            }
            Stmxcsr => {
                let to = self.operand(0);
                self.write(to, MXCSR);
                Some(())
            }
            _ => None,
        }
    }

    fn fill(&mut self, half: u64) -> Option<()> {
        self.set_halves(self.vector_register(0)?, [half.into(); 2]);
        Some(())
    }

    fn move_whole(&mut self) -> Option<()> {
        let [low, high] = self.halves(1);
        if let Some(to) = self.vector_register(0) {
            self.set_halves(to, [low, high]);
        } else {
            let address = self.vector_address();
            self.out.store(plain(address, Width::W64), low);
            self.out.store(continued(address, Width::W64), high);
        }
        Some(())
    }

    fn move_scalar(&mut self, width: Width, keep_rest: bool) -> Option<()> {
        let [value, _] = self.halves(1);
        match self.vector_register(0) {
            Some([low, _]) if keep_rest && width == Width::W32 => {
                self.out.insert(width, 0, low, value)
            }
            Some([low, _]) if keep_rest => self.out.mov(width, low, value),
            Some([low, high]) => {
                self.out.mov(width, low, value);
                self.out.mov(Width::W64, high, 0);
            }
            None => {
                let to = self.operand(0);
                self.write(to, value);
            }
        }
        Some(())
    }

    fn move_half(&mut self, to_half: usize, from_half: usize) -> Option<()> {
        let value = self.halves(1)[if self.is_memory(1) { 0 } else { from_half }];
        if let Some(to) = self.vector_register(0) {
            self.out.mov(Width::W64, to[to_half], value);
        } else {
            let to = self.operand(0);
            self.write(to, value);
        }
        Some(())
    }

    /// The half and the bit at which the lane named by the last operand starts.
    fn chosen_lane(&self, register: [Slot; 2], width: Width) -> (Slot, u64) {
        let bit = self.immediate(2) * u64::from(width.bits()) % 128;
        (register[bit as usize / 64], bit % 64)
    }

    fn extract(&mut self, width: Width) -> Option<()> {
        let (half, shift) = self.chosen_lane(self.vector_register(1)?, width);
        let shifted = self.alu(Alu::Shr, Width::W64, half, shift);
        let (to, lane) = (self.operand(0), self.copy(width, shifted));
        self.write(to, lane);
        Some(())
    }

    fn insert(&mut self, width: Width) -> Option<()> {
        let (half, shift) = self.chosen_lane(self.vector_register(0)?, width);
        let value = self.read_operand(1);
        self.out.insert(width, shift as u8, half, value);
        Some(())
    }

    fn gather_signs(&mut self, function: Function) -> Option<()> {
        let (to, from) = (self.operand(0).whole_slot()?, self.halves(1));
        self.out.compute(Width::W64, to, &from, function);
        Some(())
    }

    fn vector_logic(&mut self, op: Alu, invert_first: bool) -> Option<()> {
        let (to, from) = (self.vector_register(0)?, self.halves(1));
        for (to, from) in to.into_iter().zip(from) {
            let first = if invert_first {
                self.alu(Alu::Xor, Width::W64, to, u64::MAX)
            } else {
                to
            };
            self.out.alu(op, Width::W64, to, Value::Slot(first), from);
        }
        Some(())
    }
}
