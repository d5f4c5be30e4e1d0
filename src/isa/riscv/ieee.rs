//! IEEE 754 arithmetic in any rounding mode, with its flags, done on integers.

pub const INEXACT: u64 = 1;
const UNDERFLOW: u64 = 2;
const OVERFLOW: u64 = 4;
const DIVIDED_BY_ZERO: u64 = 8;
pub const INVALID: u64 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Single,
    Double,
}

/// In the order of their numbers in `frm`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    NearestEven,
    TowardsZero,
    Down,
    Up,
    NearestAway,
}

#[derive(Clone, Copy, Debug)]
pub enum Magnitude {
    /// `digits` × 2^`exponent`. A value that is not exact has digits to spare, and an odd last one.
    Finite {
        digits: u128,
        exponent: i32,
    },
    Infinite,
    /// With the flags that it raises.
    NotANumber(u64),
}

#[derive(Clone, Copy, Debug)]
pub struct Number {
    pub negative: bool,
    pub magnitude: Magnitude,
}

use Magnitude::{Finite, Infinite, NotANumber};

const INVALID_RESULT: Number = Number {
    negative: false,
    magnitude: NotANumber(INVALID),
};

impl Format {
    pub fn fraction_bits(self) -> u32 {
        match self {
            Self::Single => 23,
            Self::Double => 52,
        }
    }

    pub fn sign(self) -> u64 {
        match self {
            Self::Single => 1 << 31,
            Self::Double => 1 << 63,
        }
    }

    fn infinity(self) -> u64 {
        self.sign() - (1 << self.fraction_bits())
    }

    pub fn canonical_nan(self) -> u64 {
        self.infinity() | 1 << (self.fraction_bits() - 1)
    }

    /// The exponent of the least value above zero.
    fn least_exponent(self) -> i32 {
        match self {
            Self::Single => -149,
            Self::Double => -1074,
        }
    }

    pub fn unpack(self, bits: u64) -> Number {
        let size = bits & !self.sign();
        let magnitude = if size > self.infinity() {
            NotANumber(if size < self.canonical_nan() {
                INVALID
            } else {
                0
            })
        } else if size == self.infinity() {
            Infinite
        } else {
            let scale = (size >> self.fraction_bits()).saturating_sub(1);
            let digits = (size - (scale << self.fraction_bits())).into();
            Finite {
                digits,
                exponent: self.least_exponent() + scale as i32,
            }
        };
        Number {
            negative: bits & self.sign() != 0,
            magnitude,
        }
    }

    /// The bits of the rounded number, and the flags.
    pub fn pack(self, number: Number, rounding: Rounding) -> (u64, u64) {
        let sign = if number.negative { self.sign() } else { 0 };
        let (digits, exponent) = match number.magnitude {
            NotANumber(flags) => return (self.canonical_nan(), flags),
            Infinite => return (sign | self.infinity(), 0),
            Finite { digits: 0, .. } => return (sign, 0),
            Finite { digits, exponent } => (digits, exponent),
        };
        let precision = self.fraction_bits();
        let surplus = digits.ilog2() as i32 - precision as i32;
        let dropped = surplus.max(self.least_exponent() - exponent);
        let (kept, inexact) = rounding.shorten(digits, dropped, number.negative);
        let scale = (exponent + dropped - self.least_exponent()) as u128;
        let size = (scale << precision) + kept;
        if size >= self.infinity().into() {
            let goes_up = rounding.shorten(3, 2, number.negative).0 == 1;
            return (
                sign | (self.infinity() - u64::from(!goes_up)),
                OVERFLOW | INEXACT,
            );
        }
        // A result is tiny if it would be so even with no lower bound on the exponent.
        let carried = rounding.shorten(digits, surplus, number.negative).0 >> (precision + 1);
        let tiny = dropped > surplus + carried as i32;
        let flags = if tiny { UNDERFLOW | INEXACT } else { INEXACT };
        (sign | size as u64, if inexact { flags } else { 0 })
    }

    pub fn divide(self, left: Number, right: Number, rounding: Rounding) -> (u64, u64) {
        let negative = left.negative != right.negative;
        let mut flags = 0;
        let magnitude = match (left.magnitude, right.magnitude) {
            _ if left.is_nan() || right.is_nan() => NotANumber(left.flags() | right.flags()),
            (Infinite, Infinite) | (Finite { digits: 0, .. }, Finite { digits: 0, .. }) => {
                NotANumber(INVALID)
            }
            (Infinite, _) => Infinite,
            (_, Finite { digits: 0, .. }) => {
                flags = DIVIDED_BY_ZERO;
                Infinite
            }
            (
                Finite { digits, exponent },
                Finite {
                    digits: divisor,
                    exponent: scale,
                },
            ) => {
                let (digits, exponent) = widened(digits, exponent);
                Finite {
                    digits: (digits / divisor) | u128::from(digits % divisor != 0),
                    exponent: exponent - scale,
                }
            }
            _ => Finite {
                digits: 0,
                exponent: 0,
            },
        };
        let (bits, raised) = self.pack(
            Number {
                negative,
                magnitude,
            },
            rounding,
        );
        (bits, flags | raised)
    }
}

impl Rounding {
    /// Drops the last `count` binary digits, and says whether any of them was set.
    pub fn shorten(self, digits: u128, count: i32, negative: bool) -> (u128, bool) {
        if count <= 0 {
            return (digits << -count, false);
        }
        // Two digits are kept below the last: the half, and whether anything lies under that.
        let guarded = if count == 1 {
            digits << 1
        } else {
            shifted(digits, count - 2)
        };
        let (kept, rest) = (guarded >> 2, guarded & 3);
        let up = match self {
            Self::NearestEven => rest > 2 || rest == 2 && kept & 1 == 1,
            Self::NearestAway => rest >= 2,
            Self::TowardsZero => false,
            Self::Down => rest != 0 && negative,
            Self::Up => rest != 0 && !negative,
        };
        (kept + u128::from(up), rest != 0)
    }
}

/// Shifts right, and sets the last digit if any that was lost was set.
fn shifted(digits: u128, count: i32) -> u128 {
    let kept = digits.unbounded_shr(count as u32);
    kept | u128::from(kept.unbounded_shl(count as u32) != digits)
}

/// The same value, with its first digit at bit 125. Zero gets an exponent below all others.
fn widened(digits: u128, exponent: i32) -> (u128, i32) {
    match digits.checked_ilog2() {
        Some(first) => (digits << (125 - first), exponent - (125 - first as i32)),
        None => (0, -10_000),
    }
}

impl Number {
    pub fn of_integer(value: i64) -> Self {
        Self {
            negative: value < 0,
            magnitude: Finite {
                digits: value.unsigned_abs().into(),
                exponent: 0,
            },
        }
    }

    pub fn is_nan(self) -> bool {
        matches!(self.magnitude, NotANumber(_))
    }

    /// What using it raises: `INVALID` for a signalling NaN.
    pub fn flags(self) -> u64 {
        match self.magnitude {
            NotANumber(flags) => flags,
            _ => 0,
        }
    }

    pub fn negated(self) -> Self {
        Self {
            negative: !self.negative,
            ..self
        }
    }

    pub fn times(self, other: Self) -> Self {
        let magnitude = match (self.magnitude, other.magnitude) {
            (NotANumber(_), _) | (_, NotANumber(_)) => NotANumber(self.flags() | other.flags()),
            (Infinite, Finite { digits: 0, .. }) | (Finite { digits: 0, .. }, Infinite) => {
                NotANumber(INVALID)
            }
            (Infinite, _) | (_, Infinite) => Infinite,
            (
                Finite { digits, exponent },
                Finite {
                    digits: factor,
                    exponent: scale,
                },
            ) => Finite {
                digits: digits * factor,
                exponent: exponent + scale,
            },
        };
        Self {
            negative: self.negative != other.negative,
            magnitude,
        }
    }

    /// The rounding mode gives only the sign of a zero.
    pub fn plus(self, other: Self, rounding: Rounding) -> Self {
        let (left, right) = match (self.magnitude, other.magnitude) {
            (NotANumber(_), _) | (_, NotANumber(_)) => {
                return Self {
                    magnitude: NotANumber(self.flags() | other.flags()),
                    ..self
                };
            }
            (Infinite, Infinite) if self.negative != other.negative => return INVALID_RESULT,
            (Infinite, _) => return self,
            (_, Infinite) => return other,
            (
                Finite { digits, exponent },
                Finite {
                    digits: addend,
                    exponent: scale,
                },
            ) => (widened(digits, exponent), widened(addend, scale)),
        };
        let exponent = left.1.max(right.1);
        let signed = |(digits, scale): (u128, i32), negative: bool| {
            let digits = shifted(digits, exponent - scale) as i128;
            if negative { -digits } else { digits }
        };
        let sum = signed(left, self.negative) + signed(right, other.negative);
        let negative = match sum {
            0 if self.negative == other.negative => self.negative,
            0 => rounding == Rounding::Down,
            _ => sum < 0,
        };
        Self {
            negative,
            magnitude: Finite {
                digits: sum.unsigned_abs(),
                exponent,
            },
        }
    }

    pub fn square_root(self) -> Self {
        match self.magnitude {
            NotANumber(_) | Finite { digits: 0, .. } => self,
            _ if self.negative => INVALID_RESULT,
            Infinite => self,
            Finite { digits, exponent } => {
                let (digits, exponent) = widened(digits, exponent);
                let digits = digits << (exponent & 1);
                let root = digits.isqrt();
                let magnitude = Finite {
                    digits: root | u128::from(root * root != digits),
                    exponent: exponent >> 1,
                };
                Self { magnitude, ..self }
            }
        }
    }
}
