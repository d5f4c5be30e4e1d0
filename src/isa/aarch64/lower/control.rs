//! Branches, and the system's registers.

use super::super::registers::LR;
use super::{D, Lower, N, NONE};
use crate::isa::nzcv::{Condition, Flags};
use crate::machine::Width::{W32, W64};
use crate::machine::{Alu, Cond, Flow, Slot, Test};

/// The counter gives the simulated time in nanoseconds.
const TICKS_PER_SECOND: u64 = 1_000_000_000;

impl Lower<'_> {
    pub(super) fn target(&self, at: u32, bits: u32) -> u64 {
        self.pc.wrapping_add_signed(4 * self.signed(at, bits))
    }

    fn link(&mut self) {
        self.out.mov(W64, LR, self.pc + 4);
        self.out.set_flow(Flow::Call);
    }

    pub(super) fn branch(&mut self) {
        if self.bit(31) {
            self.link();
        }
        self.out.jump(self.target(0, 26));
    }

    pub(super) fn branch_if(&mut self, result: Option<Slot>) {
        let (condition, target) = (Condition(self.field(0, 4) as u8), self.target(5, 19));
        if condition.is_always() {
            return self.out.jump(target);
        }
        let mut flags: Flags = self.flags;
        flags.result = result;
        let test = flags.test(self.out, condition);
        self.out.branch(test, target);
    }

    pub(super) fn branch_on_zero(&mut self) {
        let cond = if self.bit(24) { Cond::Ne } else { Cond::Eq };
        let test = Test::new(cond, self.width(), self.register(D), NONE);
        self.out.branch(test, self.target(5, 19));
    }

    pub(super) fn branch_on_bit(&mut self) {
        let cond = if self.bit(24) {
            Cond::SomeBits
        } else {
            Cond::NoBits
        };
        let bit: u64 = 1 << (self.field(31, 1) << 5 | self.field(19, 5));
        let test = Test::new(cond, self.width(), self.register(D), bit);
        self.out.branch(test, self.target(5, 14));
    }

    pub(super) fn branch_to_register(&mut self) {
        let mut target = self.register(N);
        if self.bit(21) {
            if target == LR {
                target = self.out.temporary();
                self.out.mov(W64, target, LR);
            }
            self.link();
        } else if self.bit(22) || target == LR {
            self.out.set_flow(Flow::Return);
        }
        self.out.jump(target);
    }

    pub(super) fn system_register(&mut self) {
        let register = self.register(D);
        match (self.bit(21), self.bit(15)) {
            (false, _) => {
                let flags = self.step(Alu::Shr, W32, register, 28);
                self.flags.record_explicit(self.out, flags.into());
            }
            (true, false) => {
                let flags = self.flags.all(self.out);
                self.out.alu(Alu::Shl, W32, register, flags, 28);
            }
            _ if self.field(5, 2) == 0 || register == Slot::ZERO => {
                self.out.mov(W64, register, TICKS_PER_SECOND);
            }
            _ => self.out.trap(self.field(D, 5)),
        }
    }
}
