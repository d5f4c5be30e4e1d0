//! String instructions. A repeated one does a single round, and then branches to itself.

use iced_x86::{Mnemonic, OpKind};

use super::Lowerer;
use super::conditions::Known;
use super::flags::Source;
use super::operand::Operand;
use crate::isa::x86::registers::{BACKWARDS, RCX, RDI, RSI};
use crate::machine::{Address, Alu, Cond, Slot, Test, Width};

/// The register that an operand goes through, and how much of it is the address.
fn pointer(kind: OpKind) -> Option<(Slot, Width)> {
    Some(match kind {
        OpKind::MemorySegESI => (RSI, Width::W32),
        OpKind::MemorySegRSI => (RSI, Width::W64),
        OpKind::MemoryESEDI => (RDI, Width::W32),
        OpKind::MemoryESRDI => (RDI, Width::W64),
        _ => return None,
    })
}

/// Whether a string instruction compares or copies; nothing for those that use ports.
fn compares(mnemonic: Mnemonic) -> Option<bool> {
    use Mnemonic::*;
    match mnemonic {
        Movsb | Movsw | Movsd | Movsq | Stosb | Stosw | Stosd | Stosq => Some(false),
        Lodsb | Lodsw | Lodsd | Lodsq => Some(false),
        Cmpsb | Cmpsw | Cmpsd | Cmpsq | Scasb | Scasw | Scasd | Scasq => Some(true),
        _ => None,
    }
}

impl Lowerer<'_> {
    pub(super) fn string(&mut self) -> Option<()> {
        let instruction = self.instruction;
        let compares = compares(instruction.mnemonic())?;
        let pointers = [instruction.op0_kind(), instruction.op1_kind()].map(pointer);
        let (_, address_width) = pointers[0].or(pointers[1])?;
        let (first, second) = (self.string_operand(0)?, self.string_operand(1)?);
        let repeated = instruction.has_repe_prefix() || instruction.has_repne_prefix();
        let exhausted = Test::new(Cond::Eq, address_width, RCX, 0);
        if repeated {
            self.out.branch(exhausted, instruction.next_ip());
        }

        let width = self.memory_width();
        let compared = if compares {
            let (left, right) = (self.read(first), self.read(second));
            self.record(Source::Sub, width, left, right);
            Some(Test::new(Cond::Eq, width, left, right))
        } else {
            let value = self.read(second);
            self.write(first, value);
            None
        };
        let step = self.out.temporary();
        self.out.select(
            address_width,
            step,
            BACKWARDS,
            width.bytes().wrapping_neg(),
            width.bytes(),
        );
        for (slot, _) in pointers.into_iter().flatten() {
            self.out.alu(Alu::Add, address_width, slot, slot, step);
        }

        if repeated {
            self.after = Known::NOTHING;
            self.out.alu(Alu::Sub, address_width, RCX, RCX, 1);
            if let Some(equal) = compared {
                let stop = if instruction.has_repne_prefix() {
                    equal
                } else {
                    equal.negated()
                };
                self.out.branch(stop, instruction.next_ip());
            }
            self.out.branch(exhausted.negated(), instruction.ip());
        }
        Some(())
    }

    fn string_operand(&mut self, index: u32) -> Option<Operand> {
        match self.instruction.op_kind(index) {
            OpKind::Register => Some(self.operand(index)),
            kind => pointer(kind).map(|(slot, width)| {
                Operand::memory(Address::new(width, slot, 0), self.memory_width())
            }),
        }
    }
}
