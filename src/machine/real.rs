//! The floating-point arithmetic on which every ISA agrees: rounded to the nearest, and with no NaN.

use super::alu::listed;

listed! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum RealOp {
        Add,
        Sub,
        Mul,
        Div,
        /// Gives byte 0, 1 or 2 of the third argument, as the first is less, equal or greater.
        Order,
        /// The first argument as a double.
        Widen,
        /// The first argument, which is a double, in this precision.
        Narrow,
    }
}

listed! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Precision {
        /// In the low half of a slot. A result's upper half is zero.
        Single,
        /// A single whose upper half is all ones. Any other value counts as a NaN.
        Boxed,
        Double,
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Real {
    pub op: RealOp,
    pub precision: Precision,
}

const UPPER_HALF: u64 = !0 << 32;

impl Precision {
    pub(crate) fn double_if(is_double: bool) -> Self {
        if is_double {
            Self::Double
        } else {
            Self::Single
        }
    }
}

impl Real {
    /// `None` where a NaN comes into it, since ISAs differ in which one they give.
    #[inline(always)]
    pub(super) fn apply(self, a: u64, b: u64, outcomes: u64) -> Option<u64> {
        macro_rules! in_type {
            ($float:ty, $upper:expr) => {{
                let [x, y] = [a, b].map(|bits| <$float>::from_bits(bits as _));
                let result = match self.op {
                    RealOp::Add => x + y,
                    RealOp::Sub => x - y,
                    RealOp::Mul => x * y,
                    RealOp::Div => x / y,
                    RealOp::Narrow => f64::from_bits(a) as $float,
                    RealOp::Widen => return (!x.is_nan()).then(|| f64::from(x).to_bits()),
                    RealOp::Order => {
                        let byte = u32::from(x >= y) + u32::from(x > y);
                        let is_ordered = !(x.is_nan() || y.is_nan());
                        return is_ordered.then(|| outcomes >> (8 * byte) & 0xFF);
                    }
                };
                (!result.is_nan()).then(|| $upper | u64::from(result.to_bits()))
            }};
        }
        let singles = match self.op {
            RealOp::Widen => a,
            RealOp::Narrow => UPPER_HALF,
            _ => a & b,
        };
        match self.precision {
            Precision::Single => in_type!(f32, 0),
            Precision::Boxed if singles < UPPER_HALF => None,
            Precision::Boxed => in_type!(f32, UPPER_HALF),
            Precision::Double => in_type!(f64, 0),
        }
    }
}
