//! Arithmetic on the lanes of half a vector register.

use std::ops::{Add, Mul, Sub};

use crate::machine::Width;

/// A number that a vector holds several of.
pub(crate) trait Lane: Copy + PartialOrd {
    const BITS: u32 = 8 * size_of::<Self>() as u32;

    /// Takes the low bits.
    fn from_lane(bits: u64) -> Self;

    fn to_lane(self) -> u64;
}

macro_rules! integer_lanes {
    ($($integer:ty)*) => {$(
        impl Lane for $integer {
            fn from_lane(bits: u64) -> Self {
                bits as Self
            }

            fn to_lane(self) -> u64 {
                self as u64 & u64::MAX >> (64 - Self::BITS)
            }
        }
    )*};
}
integer_lanes!(u8 i8 u16 i16 u32 i32 u64 i64);

pub(crate) trait Float:
    Lane + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
{
    /// The bit that makes a NaN a quiet one.
    const QUIET: u64;
    /// The NaN that x86 gives for an invalid operation. Other processors give other ones.
    const INDEFINITE: u64;

    fn is_nan(self) -> bool {
        self.partial_cmp(&self).is_none()
    }
}

impl Lane for f32 {
    fn from_lane(bits: u64) -> Self {
        Self::from_bits(bits as u32)
    }

    fn to_lane(self) -> u64 {
        self.to_bits().into()
    }
}

impl Float for f32 {
    const QUIET: u64 = 1 << 22;
    const INDEFINITE: u64 = 0xffc0_0000;
}

impl Lane for f64 {
    fn from_lane(bits: u64) -> Self {
        Self::from_bits(bits)
    }

    fn to_lane(self) -> u64 {
        self.to_bits()
    }
}

impl Float for f64 {
    const QUIET: u64 = 1 << 51;
    const INDEFINITE: u64 = 0xfff8 << 48;
}

pub(crate) fn split<T: Lane>(half: u64) -> impl Iterator<Item = T> {
    (0..64 / T::BITS).map(move |lane| T::from_lane(half >> (lane * T::BITS)))
}

pub(crate) fn join<T: Lane>(lanes: impl Iterator<Item = T>) -> u64 {
    lanes.zip(0..).fold(0, |half, (value, lane)| {
        half | value.to_lane() << (lane * T::BITS)
    })
}

pub(crate) fn zip<T: Lane>(a: u64, b: u64, combine: impl Fn(T, T) -> T) -> u64 {
    join(split(a).zip(split(b)).map(|(a, b)| combine(a, b)))
}

/// Combines neighbours, across both halves of one register.
pub(crate) fn pairs<T: Lane>(low: u64, high: u64, combine: impl Fn(T, T) -> T) -> u64 {
    let mut lanes = split(low).chain(split(high));
    join(std::iter::from_fn(|| {
        Some(combine(lanes.next()?, lanes.next()?))
    }))
}

pub(crate) fn all_ones_if<T: Lane>(condition: bool) -> T {
    T::from_lane(u64::from(condition).wrapping_neg())
}

/// A result, with the NaN that x86 would give in place of the host's.
pub(crate) fn settled<T: Float>(a: T, b: T, result: T) -> T {
    match result.is_nan() {
        true => T::from_lane(nan_of::<T>(a.to_lane(), b.to_lane(), 0, 0)),
        false => result,
    }
}

/// The NaN that an operation on these gives, if it gives one.
pub(crate) fn nan_of<T: Float>(a: u64, b: u64, _: u64, _: u64) -> u64 {
    let given = [a, b].into_iter().find(|&bits| T::from_lane(bits).is_nan());
    given.map_or(T::INDEFINITE, |nan| nan | T::QUIET)
}

pub(crate) fn predicate<T: Float>(a: T, b: T, which: u64) -> T {
    let holds = match which % 4 {
        0 => a == b,
        1 => a < b,
        2 => a <= b,
        _ => a.is_nan() || b.is_nan(),
    };
    all_ones_if(holds != (which & 4 != 0))
}

pub(crate) fn widen(single: u64) -> f64 {
    match f32::from_lane(single) {
        nan if nan.is_nan() => {
            f64::from_bits((single >> 31) << 63 | 0xfff << 51 | (single & 0x7f_ffff) << 29)
        }
        number => number.into(),
    }
}

pub(crate) fn narrow(double: u64) -> u64 {
    match f64::from_bits(double) {
        nan if nan.is_nan() => (double >> 63) << 31 | 0x1ff << 22 | (double >> 29) & 0x7f_ffff,
        number => (number as f32).to_lane(),
    }
}

pub(crate) const TRUNCATE: u64 = 3;

/// Rounds to a whole number, by a mode that is numbered as in both control words.
pub(crate) fn round(value: f64, mode: u64) -> f64 {
    let rounded = match mode % 4 {
        0 => value.round_ties_even(),
        1 => value.floor(),
        2 => value.ceil(),
        _ => value.trunc(),
    };
    settled(value, value, rounded)
}

/// What does not fit becomes the most negative integer.
pub(crate) fn to_integer(value: f64, mode: u64, width: Width) -> u64 {
    let (rounded, least) = (round(value, mode), 1u64 << (width.bits() - 1));
    let fits = (-(least as f64)..least as f64).contains(&rounded);
    if fits {
        rounded as i64 as u64 & width.mask()
    } else {
        least
    }
}

/// Narrows the lanes of a whole register to half their width, saturating.
pub(crate) fn pack<From: Lane + Into<i64>, To: Lane>(
    low: u64,
    high: u64,
    least: i64,
    most: i64,
) -> u64 {
    let lanes = split::<From>(low).chain(split(high));
    join(lanes.map(|lane| To::from_lane(lane.into().clamp(least, most) as u64)))
}

/// Bit `n` of the result is the sign of lane `n` of a whole register.
pub(crate) fn signs<T: Lane>(low: u64, high: u64, _: u64, _: u64) -> u64 {
    let lanes = split::<T>(low).chain(split(high));
    lanes
        .zip(0..)
        .map(|(lane, index)| lane.to_lane() >> (T::BITS - 1) << index)
        .sum()
}
