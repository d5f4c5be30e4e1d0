//! The x87's own formats in memory: 80-bit floats, and 18 packed decimal digits.

use crate::isa::x86::exec::sse::lanes::{Float, round};

const BIAS: i64 = 16383;
const SPECIAL: u64 = 0x7fff;
const SIGN: u64 = 0x8000;
const WHOLE_BIT: u64 = 1 << 63;

/// Gives the significand, and the sign with the exponent.
pub fn from_double(bits: u64) -> (u64, u64) {
    let (value, sign) = (f64::from_bits(bits), (bits >> 48) & SIGN);
    if !value.is_finite() {
        return (WHOLE_BIT | bits << 11, sign | SPECIAL);
    }
    if value == 0.0 {
        return (0, sign);
    }
    let (fraction, exponent) = libm::frexp(value);
    (
        WHOLE_BIT | fraction.to_bits() << 11,
        sign | (BIAS + i64::from(exponent) - 1) as u64,
    )
}

pub fn to_double(significand: u64, sign_and_exponent: u64) -> u64 {
    let magnitude = match sign_and_exponent & SPECIAL {
        SPECIAL if significand << 1 == 0 => f64::INFINITY.to_bits(),
        SPECIAL => f64::INFINITY.to_bits() | f64::QUIET | significand << 1 >> 12,
        exponent => {
            libm::scalbn(significand as f64, (exponent as i64 - BIAS - 63) as i32).to_bits()
        }
    };
    (sign_and_exponent & SIGN) << 48 | magnitude
}

/// Gives the low 16 digits, and the other two with the sign.
pub fn to_decimal(bits: u64, rounding: u64) -> (u64, u64) {
    const INDEFINITE: (u64, u64) = (0xc0 << 56, 0xffff);
    let whole = round(f64::from_bits(bits), rounding).abs();
    if whole.is_nan() || whole >= 1e18 {
        return INDEFINITE;
    }
    let digit = |place: u32| u128::from(whole as u64 / 10u64.pow(place) % 10) << (4 * place);
    let digits: u128 = (0..18).map(digit).sum();
    (digits as u64, (digits >> 64) as u64 | (bits >> 48) & SIGN)
}

pub fn from_decimal(low: u64, high: u64) -> u64 {
    let digits = u128::from(high) << 64 | u128::from(low);
    let value = |place: u32| (digits >> (4 * place) & 0xf) as u64 * 10u64.pow(place);
    (high & SIGN) << 48 | ((0..18).map(value).sum::<u64>() as f64).to_bits()
}
