//! The faults that instructions raise by themselves.

use super::step::Step;
use crate::machine::{Failure, FaultKind, Test};

/// The codes that Linux gives a meaning in `break` and the trap instructions.
pub(crate) const OVERFLOW: i64 = 6;
pub(crate) const DIVIDE_BY_ZERO: i64 = 7;

pub(crate) static SUM_OVERFLOWS: Failure = Failure {
    kind: FaultKind::Overflow,
    message: "the sum does not fit in 32 signed bits",
    help: Some("`add` and `addi` stop on overflow; if it is meant to wrap, use `addu` or `addiu`"),
};

pub(crate) static DIFFERENCE_OVERFLOWS: Failure = Failure {
    kind: FaultKind::Overflow,
    message: "the difference does not fit in 32 signed bits",
    help: Some("`sub` and `neg` stop on overflow; if it is meant to wrap, use `subu` or `negu`"),
};

static RESULT_OVERFLOWS: Failure = Failure {
    kind: FaultKind::Overflow,
    message: "the result does not fit in 32 bits",
    help: None,
};

static DIVIDES_BY_ZERO: Failure = Failure {
    kind: FaultKind::DivideByZero,
    message: "this divides by zero",
    help: Some("test the divisor first, as with `beqz`"),
};

static TRAPPED: Failure = Failure {
    kind: FaultKind::BadCall,
    message: "this raises an exception, and the program has no handler for it",
    help: Some("to end a program, use `li $v0, 10` and `syscall`"),
};

impl Step<'_> {
    /// For `break` and the trap instructions, whose code may say what went wrong.
    pub(crate) fn trap_if(&mut self, test: Test, code: i64) {
        let failure = match code {
            OVERFLOW => &RESULT_OVERFLOWS,
            DIVIDE_BY_ZERO => &DIVIDES_BY_ZERO,
            _ => &TRAPPED,
        };
        self.out.fault_if(test, failure);
    }
}
