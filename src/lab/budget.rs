//! What a test may cost.

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::Spanned;
use super::spanned::Either;
use crate::machine::Measure;

/// Declares the measures that a spec may bound, each under its [`Measure::key`].
macro_rules! budget {
    ($($(#[$doc:meta])* $key:ident: $measure:ident,)+) => {
        /// The most that a run may cost.
        #[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
        #[serde(
            default,
            deny_unknown_fields,
            expecting = "a table such as { cycles = 900 }"
        )]
        pub struct Budget {
            $($(#[$doc])* pub $key: Option<Spanned<Allowance>>,)+
        }

        impl Budget {
            pub fn entries(&self) -> impl Iterator<Item = (Measure, &Spanned<Allowance>)> {
                let all = [$((Measure::$measure, &self.$key)),+].into_iter();
                all.filter_map(|(measure, bound)| Some((measure, bound.as_ref()?)))
            }

            /// The same measures, each with the bound that `change` makes of its own.
            pub fn map(&self, change: impl Fn(Measure, Allowance) -> Allowance) -> Self {
                Self {
                    $($key: self.$key.as_ref().map(|bound| {
                        Spanned::new(change(Measure::$measure, bound.item), bound.span.clone())
                    }),)+
                }
            }
        }
    };
}

budget! {
    /// Instructions, plus each access at the price of the level that served it, plus stalls and flushes.
    cycles: Cycles,
    /// Machine instructions run.
    instructions: Instructions,
    /// Cycles that the pipeline waits for operands.
    stalls: Stalls,
    /// Cycles that the pipeline loses to wrongly guessed branches, jumps and calls.
    flushes: Flushes,
    /// The stack's greatest depth, in bytes (cells in `tiny`).
    stack: Stack,
    /// Accesses to memory that L1 did not serve.
    l1_misses: L1Misses,
    /// Accesses to memory that neither L1 nor L2 served.
    l2_misses: L2Misses,
    /// Accesses to memory that no cache served.
    l3_misses: L3Misses,
    /// Fetches that the instruction cache did not serve.
    icache_misses: IcacheMisses,
    /// Writes that L1 passed on to L2, back or through.
    l2_writes: L2Writes,
    /// Writes that the next nearer cache passed on to L3.
    l3_writes: L3Writes,
    /// Writes that the last cache passed on to RAM.
    ram_writes: RamWrites,
}

/// One bound, or two between which the points fall in a straight line.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "Either<Slope>")]
#[schemars(!try_from, untagged)]
pub enum Allowance {
    Most(Amount),
    Sliding(Slope),
}

/// Points that fall as the cost rises.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Slope {
    /// The most that earns full marks.
    pub full: Amount,
    /// The least that earns none.
    pub zero: Amount,
}

/// A number, or a share of the solution's figure such as `"120%"`.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "Either<IgnoredAny>")]
#[schemars(!try_from, untagged)]
pub enum Amount {
    Exactly(u64),
    /// In millionths, so that rounding up is exact.
    Share(#[schemars(with = "String")] u64),
}

impl Budget {
    pub fn is_empty(&self) -> bool {
        self.entries().next().is_none()
    }

    /// Whether it needs the solution's figures.
    pub(crate) fn is_relative(&self) -> bool {
        let amounts = self
            .entries()
            .flat_map(|(_, bound)| [Some(bound.full()), bound.zero()]);
        amounts
            .flatten()
            .any(|amount| matches!(amount, Amount::Share(_)))
    }
}

impl Allowance {
    pub fn full(&self) -> Amount {
        match *self {
            Self::Most(full) | Self::Sliding(Slope { full, .. }) => full,
        }
    }

    pub fn zero(&self) -> Option<Amount> {
        match self {
            Self::Most(_) => None,
            Self::Sliding(slope) => Some(slope.zero),
        }
    }
}

impl Amount {
    const WHOLE: u128 = 1_000_000;

    /// The bound, where the solution's own figure is `solution`.
    pub(crate) fn resolve(self, solution: u64) -> u64 {
        match self {
            Self::Exactly(amount) => amount,
            Self::Share(share) => {
                let amount = (u128::from(solution) * u128::from(share)).div_ceil(Self::WHOLE);
                u64::try_from(amount).unwrap_or(u64::MAX)
            }
        }
    }
}

impl<T> TryFrom<Either<T>> for Amount {
    type Error = &'static str;

    fn try_from(written: Either<T>) -> Result<Self, Self::Error> {
        let share = |text: &str| {
            let percent: f64 = text.trim().strip_suffix('%')?.trim().parse().ok()?;
            let parts = (percent * (Self::WHOLE / 100) as f64).round();
            (parts.is_finite() && parts > 0.0).then_some(Self::Share(parts as u64))
        };
        let amount = match written {
            Either::Whole(amount) => u64::try_from(amount).ok().map(Self::Exactly),
            Either::Text(text) => share(&text),
            _ => None,
        };
        amount
            .ok_or("expected a whole number, or a share of the solution's figure such as \"120%\"")
    }
}

impl TryFrom<Either<Slope>> for Allowance {
    type Error = &'static str;

    fn try_from(written: Either<Slope>) -> Result<Self, Self::Error> {
        use Amount::{Exactly, Share};
        match written {
            Either::Table(slope) => match (slope.full, slope.zero) {
                (Exactly(full), Exactly(zero)) | (Share(full), Share(zero)) if zero <= full => {
                    Err("`zero` must be more than `full`")
                }
                _ => Ok(Self::Sliding(slope)),
            },
            one => one.try_into().map(Self::Most),
        }
    }
}
