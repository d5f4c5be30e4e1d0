//! VFP's arithmetic on bits. Each function's last argument is the instruction, which has the size.
//! A single is worked on as a double, which rounds to the same result.

use super::IS_DOUBLE;
use crate::isa::ieee::Format;

fn format(word: u64) -> Format {
    match word as u32 & IS_DOUBLE {
        0 => Format::Single,
        _ => Format::Double,
    }
}

fn value(bits: u64, word: u64) -> f64 {
    match format(word) {
        Format::Single => f32::from_bits(bits as u32).into(),
        Format::Double => f64::from_bits(bits),
    }
}

fn rounded(value: f64, word: u64) -> u64 {
    match format(word) {
        Format::Single => (value as f32).to_bits().into(),
        Format::Double => value.to_bits(),
    }
}

/// Hosts differ in the NaN that they give. ARM's is the first operand that signals, or else the
/// first NaN, or else a positive one.
fn settled(result: f64, operands: &[u64], word: u64) -> u64 {
    if !result.is_nan() {
        return rounded(result, word);
    }
    let quiet = 1 << (format(word).fraction_bits() - 1);
    let nans = operands.iter().filter(|&&bits| value(bits, word).is_nan());
    let first = nans.min_by_key(|&&bits| bits & quiet);
    first.map_or(format(word).canonical_nan(), |bits| bits | quiet)
}

pub(crate) fn sign(word: u64) -> u64 {
    format(word).sign()
}

pub(crate) fn negate(a: u64, word: u64) -> u64 {
    a ^ sign(word)
}

pub(crate) fn add(a: u64, b: u64, word: u64) -> u64 {
    settled(value(a, word) + value(b, word), &[a, b], word)
}

pub(crate) fn multiply(a: u64, b: u64, word: u64) -> u64 {
    settled(value(a, word) * value(b, word), &[a, b], word)
}

pub(crate) fn nan_of_two(a: u64, b: u64, _: u64, word: u64) -> u64 {
    settled(f64::NAN, &[a, b], word)
}

pub(crate) fn square_root(a: u64, _: u64, _: u64, word: u64) -> u64 {
    settled(value(a, word).sqrt(), &[a], word)
}

pub(crate) fn fused(a: u64, b: u64, addend: u64, word: u64) -> u64 {
    let [x, y, z] = [a, b, addend].map(|bits| value(bits, word));
    let result = match format(word) {
        Format::Single => (x as f32).mul_add(y as f32, z as f32).into(),
        Format::Double => x.mul_add(y, z),
    };
    // Infinity times zero is invalid, whichever quiet NaN is added to it.
    let is_invalid = (x * y).is_nan() && !x.is_nan() && !y.is_nan();
    let is_quiet = addend >> (format(word).fraction_bits() - 1) & 1 == 1;
    let operands = [addend, a, b];
    settled(
        result,
        &operands[usize::from(is_invalid && is_quiet)..],
        word,
    )
}

/// What eight bits of an instruction stand for.
pub(crate) fn expanded(bits: u32) -> f64 {
    let exponent = ((bits >> 4 & 7) ^ 4) as i32 - 3;
    let magnitude = f64::from(16 + (bits & 15)) / 16.0 * 2_f64.powi(exponent);
    if bits & 0x80 == 0 {
        magnitude
    } else {
        -magnitude
    }
}

pub(crate) fn constant(_: u64, _: u64, _: u64, word: u64) -> u64 {
    rounded(expanded((word >> 12 & 0xF0 | word & 15) as u32), word)
}

fn integer(bits: u64, is_signed: bool) -> f64 {
    match is_signed {
        true => (bits as i32).into(),
        false => (bits as u32).into(),
    }
}

/// It saturates, and takes a NaN for zero.
fn truncated(value: f64, is_signed: bool) -> u64 {
    match is_signed {
        true => value as i32 as u64,
        false => (value as u32).into(),
    }
}

pub(crate) fn from_integer(a: u64, _: u64, _: u64, word: u64) -> u64 {
    rounded(integer(a, word & 0x80 != 0), word)
}

pub(crate) fn to_integer(a: u64, _: u64, _: u64, word: u64) -> u64 {
    let value = match word & 0x80 {
        0 => value(a, word).round_ties_even(),
        _ => value(a, word),
    };
    truncated(value, word >> 16 & 1 == 1)
}

/// What one is, in a fixed-point number.
fn scale(word: u64) -> f64 {
    (1_u64 << (32 - ((word & 15) << 1 | word >> 5 & 1))) as f64
}

pub(crate) fn from_fixed(_: u64, _: u64, a: u64, word: u64) -> u64 {
    rounded(integer(a, word >> 16 & 1 == 0) / scale(word), word)
}

pub(crate) fn to_fixed(_: u64, _: u64, a: u64, word: u64) -> u64 {
    truncated(value(a, word) * scale(word), word >> 16 & 1 == 0)
}
