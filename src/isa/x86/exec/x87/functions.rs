//! What the x87 computes, on the bits of doubles.

use std::f64::consts::LN_2;
use std::num::FpCategory;

use crate::isa::x86::exec::flags::{self, flag_if};
use crate::isa::x86::exec::sse::lanes::settled;
use crate::machine::Function;

const C0: u64 = 1 << 8;
const C1: u64 = 1 << 9;
const C2: u64 = 1 << 10;
const C3: u64 = 1 << 14;

macro_rules! functions {
    ($($name:ident |$a:ident, $b:pat_param| $body:expr;)*) => {$(
        pub(crate) const $name: Function = |a, b, _, _| {
            let (a, b) = (f64::from_bits(a), f64::from_bits(b));
            let ($a, $b) = (a, b);
            settled(a, b, $body).to_bits()
        };
    )*};
}

functions! {
    ROOT |a, _| a.sqrt();
    SINE |a, _| libm::sin(a);
    COSINE |a, _| libm::cos(a);
    TANGENT |a, _| libm::tan(a);
    POWER_OF_TWO_LESS_ONE |a, _| libm::expm1(a * LN_2);
    ANGLE |x, y| libm::atan2(y, x);
    SCALED_LOGARITHM |x, y| y * libm::log2(x);
    SCALED_LOGARITHM_OF_NEXT |x, y| y * (libm::log1p(x) / LN_2);
    SCALE |a, b| if b.is_nan() { b } else { libm::scalbn(a, b as i32) };
    REMAINDER |a, b| libm::fmod(a, b);
    NEAREST_REMAINDER |a, b| libm::remainder(a, b);
    SIGNIFICAND |a, _| 2.0 * libm::frexp(a).0;
    EXPONENT |a, _| if a == 0.0 || !a.is_finite() { libm::log2(a.abs()) } else { libm::ilogb(a).into() };
}

/// The condition bits stand where `sahf` will make the flags of `fcomi` from them.
pub(crate) const COMPARE: Function =
    |a, b, _, _| flags::of_floats(f64::from_bits(a), f64::from_bits(b)) << 8;

/// The low three bits of the quotient, which `fprem` (0) and `fprem1` (1) leave as conditions.
pub(crate) const QUOTIENT_BITS: Function = |a, b, nearest, _| {
    let (a, b) = (f64::from_bits(a).abs(), f64::from_bits(b).abs());
    let (remainder, quotient) = libm::remquo(a, b);
    let quotient = quotient.wrapping_sub((nearest == 0 && remainder < 0.0).into());
    flag_if(quotient & 1 != 0, C1) | flag_if(quotient & 2 != 0, C3) | flag_if(quotient & 4 != 0, C0)
};

/// `fxam`, given the top of the stack and the record of which registers are in use.
pub(crate) const EXAMINE: Function = |bits, stack, _, _| {
    let class = match f64::from_bits(bits).classify() {
        _ if stack & 1 == 0 => C3 | C0,
        FpCategory::Nan => C0,
        FpCategory::Infinite => C2 | C0,
        FpCategory::Zero => C3,
        FpCategory::Normal | FpCategory::Subnormal => C2,
    };
    class | flag_if(bits >> 63 != 0, C1)
};
