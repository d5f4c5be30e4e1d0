//! What each arithmetic operation and comparison means, for every engine.

/// Declares an enum with `ALL`, in which each variant stands at its own number.
macro_rules! listed {
    ($(#[$meta:meta])* pub enum $name:ident { $($(#[$doc:meta])* $variant:ident,)+ }) => {
        $(#[$meta])*
        pub enum $name {
            $($(#[$doc])* $variant,)+
        }

        impl $name {
            pub const ALL: [Self; [$(Self::$variant),+].len()] = [$(Self::$variant),+];
        }
    };
}
pub(super) use listed;

listed! {
    /// How much of its operands an operation reads. Its result is zero-extended from that width.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub enum Width {
        W8,
        W16,
        W32,
        W64,
    }
}

impl Width {
    pub(crate) fn of_bytes(bytes: u64) -> Option<Self> {
        Self::ALL.into_iter().find(|width| width.bytes() == bytes)
    }

    #[inline(always)]
    pub const fn bytes(self) -> u64 {
        1 << self as u32
    }

    #[inline(always)]
    pub const fn bits(self) -> u32 {
        8 << self as u32
    }

    #[inline(always)]
    pub const fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    /// By how much an operation of this width shifts or rotates, when it is given `count`.
    #[inline(always)]
    pub(super) fn shift_count(self, count: u64) -> u32 {
        count as u32 & (self.bits().max(32) - 1)
    }

    /// The low bits of `value`, as a signed number.
    #[inline(always)]
    pub const fn signed(self, value: u64) -> i64 {
        match self {
            Width::W8 => value as i8 as i64,
            Width::W16 => value as i16 as i64,
            Width::W32 => value as i32 as i64,
            Width::W64 => value as i64,
        }
    }
}

listed! {
    /// Nothing here faults. A shift or rotation takes its count modulo 32, or 64 at `W64`. A quotient
    /// by zero is all ones, a remainder by zero is the dividend, and overflow wraps.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Alu {
        Add,
        Sub,
        And,
        Or,
        Xor,
        Shl,
        Shr,
        Sar,
        Rol,
        Ror,
        Mul,
        /// The upper half of the signed product.
        MulHigh,
        MulHighU,
        Div,
        DivU,
        Rem,
        RemU,
    }
}

impl Alu {
    #[inline(always)]
    pub(crate) fn apply(self, width: Width, a: u64, b: u64) -> u64 {
        let (mask, bits) = (width.mask(), width.bits());
        let (signed_a, signed_b) = (width.signed(a), width.signed(b));
        let (a, b) = (a & mask, b & mask);
        let count = width.shift_count(b);
        let rotate_left = |by: u32| a << (by % bits) | a >> ((bits - by % bits) % bits);
        let result = match self {
            Alu::Add => a.wrapping_add(b),
            Alu::Sub => a.wrapping_sub(b),
            Alu::And => a & b,
            Alu::Or => a | b,
            Alu::Xor => a ^ b,
            Alu::Shl => a << count,
            Alu::Shr => a >> count,
            Alu::Sar => (signed_a >> count) as u64,
            Alu::Rol => rotate_left(count),
            Alu::Ror => rotate_left(bits - count % bits),
            Alu::Mul => a.wrapping_mul(b),
            Alu::MulHigh => ((i128::from(signed_a) * i128::from(signed_b)) >> bits) as u64,
            Alu::MulHighU => ((u128::from(a) * u128::from(b)) >> bits) as u64,
            Alu::Div if b == 0 => mask,
            Alu::Div => signed_a.wrapping_div(signed_b) as u64,
            Alu::DivU => a.checked_div(b).unwrap_or(mask),
            Alu::Rem if b == 0 => a,
            Alu::Rem => signed_a.wrapping_rem(signed_b) as u64,
            Alu::RemU => a.checked_rem(b).unwrap_or(a),
        };
        result & mask
    }

    pub(crate) fn commutes(self) -> bool {
        use Alu::{Add, And, Mul, MulHigh, MulHighU, Or, Xor};
        matches!(self, Add | And | Or | Xor | Mul | MulHigh | MulHighU)
    }
}

listed! {
    /// A test of two values. Those ending in `U` are unsigned. Each stands beside its opposite.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub enum Cond {
        Eq,
        Ne,
        Lt,
        Ge,
        Le,
        Gt,
        LtU,
        GeU,
        LeU,
        GtU,
        /// `a & b` is zero.
        NoBits,
        SomeBits,
        /// The signed `a + b` does not fit.
        AddOverflows,
        AddFits,
        /// The signed `a - b` does not fit.
        SubOverflows,
        SubFits,
    }
}

impl Cond {
    pub(crate) fn negated(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    #[inline(always)]
    pub fn holds(self, width: Width, a: u64, b: u64) -> bool {
        let (signed_a, signed_b) = (width.signed(a), width.signed(b));
        let (a, b) = (a & width.mask(), b & width.mask());
        let fits = |result: Option<i64>| result.is_some_and(|n| width.signed(n as u64) == n);
        match self {
            Cond::Eq => a == b,
            Cond::Ne => a != b,
            Cond::Lt => signed_a < signed_b,
            Cond::Ge => signed_a >= signed_b,
            Cond::Le => signed_a <= signed_b,
            Cond::Gt => signed_a > signed_b,
            Cond::LtU => a < b,
            Cond::GeU => a >= b,
            Cond::LeU => a <= b,
            Cond::GtU => a > b,
            Cond::NoBits => a & b == 0,
            Cond::SomeBits => a & b != 0,
            Cond::AddOverflows => !fits(signed_a.checked_add(signed_b)),
            Cond::AddFits => fits(signed_a.checked_add(signed_b)),
            Cond::SubOverflows => !fits(signed_a.checked_sub(signed_b)),
            Cond::SubFits => fits(signed_a.checked_sub(signed_b)),
        }
    }
}
