//! What the table's rows lower themselves with. Operands go by their position in the row.

use super::Dialect;
use super::registers::{RA, flag, float, integer};
use crate::isa::risc::MAX_OPERANDS;
use crate::machine::Width::{W32, W64};
use crate::machine::{Alu, Cond, Flow, Lowering, Slot, Test, Value};

/// Lowers one row of the table.
pub(crate) type Action = fn(&mut Step);

/// One decoded instruction, and where its micro-operations go.
pub(crate) struct Step<'a> {
    pub out: &'a mut Lowering,
    pub values: [i64; MAX_OPERANDS],
    /// Where the program goes on, and where a call comes back to.
    pub next: u64,
    pub dialect: Dialect,
}

impl Step<'_> {
    pub(crate) fn register(&self, operand: usize) -> Slot {
        integer(self.values[operand])
    }

    pub(crate) fn float(&self, operand: usize) -> Slot {
        float(self.values[operand])
    }

    pub(crate) fn constant(&self, operand: usize) -> u64 {
        self.values[operand] as u64 & W32.mask()
    }

    /// Writes the first operand.
    pub(crate) fn alu(&mut self, op: Alu, b: impl Into<Value>) {
        self.out.alu(op, W32, self.register(0), self.register(1), b);
    }

    /// Compares the register at `operand` with `b`.
    pub(crate) fn test(&self, cond: Cond, operand: usize, b: impl Into<Value>) -> Test {
        Test::new(cond, W32, self.register(operand), b)
    }

    /// Whether the floating-point flag at `operand` is as `wanted`.
    pub(crate) fn flag_is(&self, operand: usize, wanted: bool) -> Test {
        let cond = if wanted { Cond::Ne } else { Cond::Eq };
        Test::new(cond, W32, flag(self.values[operand]), 0)
    }

    /// The rest of the instruction happens only if `test` holds.
    pub(crate) fn only_if(&mut self, test: Test) {
        self.out.branch(test.negated(), self.next);
    }

    /// Puts the halves of 64 bits in two registers.
    pub(crate) fn split(&mut self, whole: Slot, low: Slot, high: Slot) {
        self.out.mov(W32, low, whole);
        self.out.alu(Alu::Shr, W64, high, whole, 32);
    }

    /// A temporary that holds two registers as the halves of 64 bits.
    pub(crate) fn join(&mut self, low: Slot, high: Slot) -> Slot {
        let whole = self.out.temporary();
        self.out.mov(W32, whole, low);
        self.out.insert(W32, 32, whole, high);
        whole
    }

    /// A temporary that holds the double at `operand`.
    pub(crate) fn double(&mut self, operand: usize) -> Slot {
        let (low, high) = self.pair(operand);
        self.join(low, high)
    }

    pub(crate) fn set_double(&mut self, operand: usize, whole: Slot) {
        let (low, high) = self.pair(operand);
        self.split(whole, low, high);
    }

    /// The two registers of a double. Only a word written as data can name an odd one.
    pub(crate) fn pair(&self, operand: usize) -> (Slot, Slot) {
        (self.float(operand), float(self.values[operand] | 1))
    }

    pub(crate) fn link(&mut self, register: Slot) {
        self.out.mov(W32, register, self.next);
        if register == integer(RA) {
            self.out.set_flow(Flow::Call);
        }
    }
}
