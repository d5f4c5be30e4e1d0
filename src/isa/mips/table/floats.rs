//! Floating-point arithmetic, conversions and comparisons.

use super::control::skip_next;
use super::float_math::{Float, value, word};
use super::{D, IF_TRUE, Row, S, coprocessor};
use crate::isa::mips::Dialect;
use crate::isa::mips::registers::flag;
use crate::isa::mips::slots::*;
use crate::isa::mips::step::Step;
use crate::isa::risc::instruction as row;
use crate::machine::Width::{self, W32, W64};
use crate::machine::{Alu, Function, Lowering, Precision, Real, RealOp, Slot, Value};

const W: u32 = coprocessor(0x14);
const BRANCH: u32 = coprocessor(0x08);
const LIKELY: u32 = 1 << 17;
const SIGN: u64 = 1 << 31;

/// The rows of arithmetic, each for floats and for doubles, and then those written out in full.
macro_rules! arithmetic {
    (
        binary: $($name:literal $bits:literal $op:ident $sign:literal,)+
        to_word: $($rounding:literal $code:literal $round:ident $how:literal,)+
        others: $($other:expr,)+
    ) => {&[
        $(
            row(concat!($name, ".s"), &[FD, FS, FT], S | $bits,
                |s| basic::<f32>(s, W32, RealOp::$op),
                concat!("fd = fs ", $sign, " ft")),
            row(concat!($name, ".d"), &[DD, DS, DT], D | $bits,
                |s| basic::<f64>(s, W64, RealOp::$op),
                concat!("dd = ds ", $sign, " dt")),
        )+
        $($other,)+
        $(
            row(concat!($rounding, ".w.s"), &[FD, FS], S | $code,
                |s| compute(s, W32, W32, |a, _, _, _| word(value::<f32>(a).$round())),
                concat!("fd = fs as an integer, rounded ", $how)),
            row(concat!($rounding, ".w.d"), &[FD, DS], D | $code,
                |s| compute(s, W32, W64, |a, _, _, _| word(value::<f64>(a).$round())),
                concat!("fd = ds as an integer, rounded ", $how)),
        )+
    ]};
}

#[rustfmt::skip]
pub(crate) const ARITHMETIC: &[Row] = arithmetic! {
    binary: "add" 0x00 Add "+", "sub" 0x01 Sub "-", "mul" 0x02 Mul "×", "div" 0x03 Div "/",
    to_word:
        "cvt" 0x24 trunc "towards zero",
        "trunc" 0x0D trunc "towards zero",
        "ceil" 0x0E ceil "up",
        "floor" 0x0F floor "down",
    others:
        row("sqrt.s", &[FD, FS], S | 0x04, |s| compute(s, W32, W32, square_root::<f32>), "fd = the square root of fs"),
        row("sqrt.d", &[DD, DS], D | 0x04, |s| compute(s, W64, W64, square_root::<f64>), "dd = the square root of ds"),
        row("abs.s", &[FD, FS], S | 0x05, |s| change_sign(s, W32, Alu::And, SIGN - 1), "fd = fs without its sign"),
        row("abs.d", &[DD, DS], D | 0x05, |s| change_sign(s, W64, Alu::And, SIGN - 1), "dd = ds without its sign"),
        row("neg.s", &[FD, FS], S | 0x07, |s| change_sign(s, W32, Alu::Xor, SIGN), "fd = -fs"),
        row("neg.d", &[DD, DS], D | 0x07, |s| change_sign(s, W64, Alu::Xor, SIGN), "dd = -ds"),
        row("cvt.s.d", &[FD, DS], D | 0x20, |s| compute(s, W32, W64, convert::<f64, f32>), "fd = ds as a float"),
        row("cvt.d.s", &[DD, FS], S | 0x21, |s| compute(s, W64, W32, convert::<f32, f64>), "dd = fs as a double"),
        row("cvt.s.w", &[FD, FS], W | 0x20, |s| compute(s, W32, W32, from_word::<f32>), "fd = the integer in fs, as a float"),
        row("cvt.d.w", &[DD, FS], W | 0x21, |s| compute(s, W64, W32, from_word::<f64>), "dd = the integer in fs, as a double"),
        row("round.w.s", &[FD, FS], S | 0x0C, |s| compute(s, W32, W32, round::<f32>(s.dialect)), "fd = fs as the nearest integer"),
        row("round.w.d", &[FD, DS], D | 0x0C, |s| compute(s, W32, W64, round::<f64>(s.dialect)), "fd = ds as the nearest integer"),
};

macro_rules! comparisons {
    ($($name:literal $condition:literal $meaning:literal,)+) => {&[
        row("bc1t", &[FLAG_TESTED, NEAR], BRANCH | IF_TRUE, |s| branch_on_flag(s, true), "Go to label if the flag is true"),
        row("bc1f", &[FLAG_TESTED, NEAR], BRANCH, |s| branch_on_flag(s, false), "Go to label if the flag is false"),
        row("bc1tl", &[FLAG_TESTED, NEAR], BRANCH | LIKELY | IF_TRUE, |s| { branch_on_flag(s, true); skip_next(s) }, "As `bc1t`, or else skip an instruction"),
        row("bc1fl", &[FLAG_TESTED, NEAR], BRANCH | LIKELY, |s| { branch_on_flag(s, false); skip_next(s) }, "As `bc1f`, or else skip an instruction"),
        $(
            row(concat!("c.", $name, ".s"), &[FLAG_SET, FS, FT], S | 0x30 | $condition,
                |s| set_flag(s, W32, $condition), concat!("The flag = ", $meaning)),
            row(concat!("c.", $name, ".d"), &[FLAG_SET, DS, DT], D | 0x30 | $condition,
                |s| set_flag(s, W64, $condition), concat!("The flag = ", $meaning)),
        )+
    ]};
}

pub(crate) const COMPARISONS: &[Row] = comparisons! {
    "eq" 2 "whether they are equal",
    "lt" 12 "whether the first is less",
    "le" 14 "whether the first is less or equal",
    "seq" 10 "whether they are equal",
    "olt" 4 "whether the first is less",
    "ole" 6 "whether the first is less or equal",
    "un" 1 "whether either is NaN",
    "ngle" 9 "whether either is NaN",
    "ueq" 3 "whether they are equal, or either is NaN",
    "ngl" 11 "whether they are equal, or either is NaN",
    "ult" 5 "whether the first is less, or either is NaN",
    "nge" 13 "whether the first is less, or either is NaN",
    "ule" 7 "whether the first is less or equal, or either is NaN",
    "ngt" 15 "whether the first is less or equal, or either is NaN",
    "f" 0 "false",
    "sf" 8 "false",
};

fn change_sign(step: &mut Step, width: Width, op: Alu, mask: u64) {
    let (mut to, mut from) = (step.float(0), step.float(1));
    if width == W64 {
        step.out.mov(W32, to, from);
        (to, from) = (step.pair(0).1, step.pair(1).1);
    }
    step.out.alu(op, W32, to, from, mask);
}

fn source(step: &mut Step, width: Width, operand: usize) -> Value {
    match width {
        W64 => step.double(operand).into(),
        _ => step.float(operand).into(),
    }
}

/// The first operand = whatever `write` puts in the slot that it is given.
fn produce(step: &mut Step, width: Width, write: impl FnOnce(&mut Lowering, Slot)) {
    if width == W64 {
        let result = step.out.temporary();
        write(step.out, result);
        step.set_double(0, result);
    } else {
        let result = step.float(0);
        write(step.out, result);
    }
}

/// The first operand = a function of the second.
fn compute(step: &mut Step, to: Width, from: Width, function: Function) {
    let source = source(step, from, 1);
    produce(step, to, |out, result| {
        out.compute(to.max(from), result, &[source], function)
    });
}

fn basic<F: Float>(step: &mut Step, width: Width, op: RealOp) {
    let sources = [1, 2].map(|operand| source(step, width, operand));
    let precision = Precision::double_if(width == W64);
    let nan: Function = |_, _, _, _| F::nearest(f64::NAN);
    produce(step, width, |out, result| {
        out.real(Real { op, precision }, result, &sources, nan)
    });
}

fn square_root<F: Float>(a: u64, _: u64, _: u64, _: u64) -> u64 {
    F::nearest(value::<F>(a).sqrt())
}

fn convert<From: Float, To: Float>(a: u64, _: u64, _: u64, _: u64) -> u64 {
    To::nearest(value::<From>(a))
}

fn from_word<F: Float>(a: u64, _: u64, _: u64, _: u64) -> u64 {
    F::nearest((a as i32).into())
}

fn round<F: Float>(dialect: Dialect) -> Function {
    match dialect {
        Dialect::Mars => |a, _, _, _| word(value::<F>(a).round_ties_even()),
        Dialect::Spim => |a, _, _, _| word((value::<F>(a) + 0.5).trunc()),
    }
}

/// The low three bits of `condition` accept less, equal and unordered, from the top.
fn set_flag(step: &mut Step, width: Width, condition: u8) {
    let sources = [1, 2].map(|operand| source(step, width, operand));
    let outcomes = [condition >> 2 & 1, condition >> 1 & 1, 0, condition & 1];
    let (precision, to) = (Precision::double_if(width == W64), flag(step.values[0]));
    step.out.order(precision, to, sources, outcomes);
}

fn branch_on_flag(step: &mut Step, wanted: bool) {
    step.out.branch(step.flag_is(0, wanted), step.constant(1));
}
