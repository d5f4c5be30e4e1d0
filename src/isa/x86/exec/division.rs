//! Division, and its two faults.

use super::Lowerer;
use super::arithmetic::halves;
use super::conditions::UpperHalf;
use super::operand::{argument_width, width_argument};
use crate::isa::x86::registers::RAX;
use crate::machine::{Alu, Cond, Failure, FaultKind, Function, Slot, Test, Value, Width};

pub(crate) static DIVIDE_BY_ZERO: Failure = Failure {
    kind: FaultKind::DivideByZero,
    message: "the divisor is zero",
    help: None,
};

macro_rules! quotient_too_big {
    ($quotient:literal, $dividend:literal, $advice:literal) => {
        &Failure {
            kind: FaultKind::Overflow,
            message: concat!("the quotient does not fit in ", $quotient),
            help: Some(concat!(
                "the number that is divided is ",
                $dividend,
                ": ",
                $advice
            )),
        }
    };
}

fn quotient_too_big(width: Width, signed: bool) -> &'static Failure {
    match (width, signed) {
        (Width::W8, false) => quotient_too_big!(
            "al",
            "all of ax",
            "clear ah first, or divide by a wider register"
        ),
        (Width::W8, true) => {
            quotient_too_big!("al", "all of ax", "extend al into it with `cbw` first")
        }
        (Width::W16, false) => quotient_too_big!("ax", "dx:ax", "clear dx first"),
        (Width::W16, true) => {
            quotient_too_big!("ax", "dx:ax", "extend ax into dx with `cwd` first")
        }
        (Width::W32, false) => quotient_too_big!("eax", "edx:eax", "clear edx first"),
        (Width::W32, true) => quotient_too_big!(
            "eax",
            "edx:eax",
            "extend eax into edx with `cdq` (`cltd`) first"
        ),
        (Width::W64, false) => quotient_too_big!("rax", "rdx:rax", "clear rdx first"),
        (Width::W64, true) => quotient_too_big!(
            "rax",
            "rdx:rax",
            "extend rax into rdx with `cqo` (`cqto`) first"
        ),
    }
}

fn unsigned_quotient(high: u64, low: u64, divisor: u64, width: u64) -> u64 {
    let dividend = u128::from(high) << argument_width(width).bits() | u128::from(low);
    dividend.checked_div(divisor.into()).unwrap_or(0) as u64
}

fn signed_quotient(high: u64, low: u64, divisor: u64, width: u64) -> Option<i64> {
    let width = argument_width(width);
    let dividend = i128::from(width.signed(high)) << width.bits() | i128::from(low);
    let quotient = i64::try_from(dividend.checked_div(width.signed(divisor).into())?).ok()?;
    (width.signed(quotient as u64) == quotient).then_some(quotient)
}

impl Lowerer<'_> {
    pub(super) fn divide(&mut self, signed: bool) {
        let (operand, divisor) = self.one_operand();
        let width = operand.width();
        let [low, high] = halves(width);
        self.out
            .fault_if(Test::new(Cond::Eq, width, divisor, 0), &DIVIDE_BY_ZERO);
        let simple = if signed {
            UpperHalf::Sign(width)
        } else {
            UpperHalf::Zero
        };
        let quotient = if self.before.upper_half == Some(simple) && width > Width::W8 {
            let quotient = self.narrow_quotient(width, divisor, signed);
            let remainder = if signed { Alu::Rem } else { Alu::RemU };
            self.alu_into(high, remainder, RAX.into(), divisor);
            quotient
        } else {
            let upper = self.read(high);
            let quotient = self.wide_quotient(width, upper, divisor, signed);
            let product = self.alu(Alu::Mul, width, quotient, divisor);
            self.alu_into(high, Alu::Sub, RAX.into(), product.into());
            quotient
        };
        self.write(low, quotient);
    }

    fn narrow_quotient(&mut self, width: Width, divisor: Value, signed: bool) -> Slot {
        if !signed {
            return self.alu(Alu::DivU, width, RAX, divisor);
        }
        // Two negative numbers give a negative quotient only when it has overflowed.
        let quotient = self.alu(Alu::Div, width, RAX, divisor);
        let both = self.alu(Alu::And, width, RAX, divisor);
        let all = self.alu(Alu::And, width, both, quotient);
        self.out.fault_if(
            Test::new(Cond::Lt, width, all, 0),
            quotient_too_big(width, true),
        );
        quotient
    }

    fn wide_quotient(&mut self, width: Width, upper: Value, divisor: Value, signed: bool) -> Slot {
        let arguments = [upper, RAX.into(), divisor, width_argument(width)];
        let (too_big, quotient): (_, Function) = if signed {
            let fits = self.compute(width, &arguments, |high, low, divisor, width| {
                signed_quotient(high, low, divisor, width).is_some().into()
            });
            (
                Test::new(Cond::Eq, width, fits, 0),
                |high, low, divisor, width| {
                    signed_quotient(high, low, divisor, width).unwrap_or(0) as u64
                },
            )
        } else {
            (
                Test::new(Cond::GeU, width, upper, divisor),
                unsigned_quotient,
            )
        };
        self.out.fault_if(too_big, quotient_too_big(width, signed));
        self.compute(width, &arguments, quotient)
    }
}
