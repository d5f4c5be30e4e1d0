//! What is measured of a run. A new figure is one line of the table here, and its count in
//! [`super::State::counts`]; prices, sums, profiles, the account and the JSON follow.

use std::ops::Index;

use serde::{Deserialize, Serialize, Serializer};

use super::Level;

/// How a figure bears on the cycles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    /// Each is one cycle.
    Cycle,
    /// Each costs what the machine says. A machine that has no price for it has none of it.
    Priced,
    /// Each is one cycle, on a machine that can lose any.
    Lost,
    /// The cycles themselves.
    Total,
    /// It costs nothing, and that of several runs is their greatest.
    Peak,
}

macro_rules! measures {
    (
        kept { $($(#[$doc:meta])* $kept:ident, $field:ident, $name:literal, $role:ident;)+ }
        optional { $($(#[$extra_doc:meta])* $extra:ident, $extra_field:ident, $extra_name:literal, $extra_role:ident;)+ }
        sums { $($sum:ident, $key:ident, $sum_name:literal, [$($part:ident),+];)+ }
    ) => {
        /// One figure of a [`Cost`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Measure {
            $($kept,)+
            $($extra,)+
            $($sum,)+
        }

        /// A number for each measure that is kept: what a run used or, as [`Prices`], what each costs.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(default, bound(
            serialize = "T: Serialize + Default + PartialEq",
            deserialize = "T: Deserialize<'de> + Default"
        ))]
        pub struct Cost<T = u64> {
            $($(#[$doc])* pub $field: T,)+
            $(
                $(#[$extra_doc])*
                #[serde(skip_serializing_if = "is_unused")]
                pub $extra_field: T,
            )+
        }

        impl Measure {
            const KEPT: &[(Measure, Role)] = &[
                $((Self::$kept, Role::$role),)+
                $((Self::$extra, Role::$extra_role),)+
            ];

            /// Whether only a lab that asks has it. It is left out of the JSON while it is 0.
            fn is_optional(self) -> bool {
                matches!(self, $(Self::$extra)|+)
            }

            /// Its key in a spec and in the JSON.
            pub fn key(self) -> &'static str {
                match self {
                    $(Self::$kept => stringify!($field),)+
                    $(Self::$extra => stringify!($extra_field),)+
                    $(Self::$sum => stringify!($key),)+
                }
            }

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$kept => $name,)+
                    $(Self::$extra => $extra_name,)+
                    $(Self::$sum => $sum_name,)+
                }
            }
        }

        impl Cost {
            #[inline]
            pub fn of(&self, measure: Measure) -> u64 {
                match measure {
                    $(Measure::$kept => self.$field,)+
                    $(Measure::$extra => self.$extra_field,)+
                    $(Measure::$sum => 0 $(+ self.$part)+,)+
                }
            }

            #[inline(always)]
            fn combined(&self, other: &Self, combine: impl Fn(Role, u64, u64) -> u64) -> Self {
                Self {
                    $($field: combine(Role::$role, self.$field, other.$field),)+
                    $($extra_field: combine(Role::$extra_role, self.$extra_field, other.$extra_field),)+
                }
            }
        }

        impl<T> Cost<T> {
            /// In the order of [`Measure::KEPT`].
            fn figures(&self) -> impl Iterator<Item = &T> {
                [$(&self.$field,)+ $(&self.$extra_field,)+].into_iter()
            }
        }
    };
}

measures! {
    kept {
        Instructions, instructions, "instructions", Cycle;
        Cycles, cycles, "cycles", Total;
        /// The cycles that the pipeline waited for operands, and that it lost to wrong guesses.
        Stalls, stalls, "stalls", Lost;
        Flushes, flushes, "flushes", Lost;
        Registers, registers, "registers", Priced;
        L1, l1, "L1 cache", Priced;
        L2, l2, "L2 cache", Priced;
        L3, l3, "L3 cache", Priced;
        Ram, ram, "RAM", Priced;
        /// The greatest depth, in bytes or cells.
        Stack, stack, "stack", Peak;
    }
    optional {
        /// Writes that the next nearer cache passed on, back or through.
        L2Writes, l2_writes, "writes to L2", Priced;
        L3Writes, l3_writes, "writes to L3", Priced;
        RamWrites, ram_writes, "writes to RAM", Priced;
        /// Fetches that the instruction cache served.
        Icache, icache, "instruction cache", Priced;
        L2Fetches, l2_fetches, "fetches from L2", Priced;
        L3Fetches, l3_fetches, "fetches from L3", Priced;
        RamFetches, ram_fetches, "fetches from RAM", Priced;
    }
    sums {
        L1Misses, l1_misses, "L1 misses", [l2, l3, ram];
        L2Misses, l2_misses, "L2 misses", [l3, ram];
        L3Misses, l3_misses, "L3 misses", [ram];
        IcacheMisses, icache_misses, "instruction cache misses", [l2_fetches, l3_fetches, ram_fetches];
    }
}

fn is_unused<T: Default + PartialEq>(figure: &T) -> bool {
    *figure == T::default()
}

/// The cycles that one of each costs. A cache that the machine lacks is `None`.
pub(crate) type Prices = Cost<Option<u64>>;

/// One row of the account of a run's cycles.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Charge {
    pub measure: Measure,
    pub count: u64,
    pub each: u64,
}

impl Charge {
    pub(crate) fn cycles(&self) -> u64 {
        self.count.saturating_mul(self.each)
    }
}

impl Cost {
    /// All that adds to the cycles on a machine with these prices.
    pub(crate) fn charges(self, prices: &Prices) -> impl Iterator<Item = Charge> {
        let table = Measure::KEPT.iter().zip(prices.figures());
        table.filter_map(move |(&(measure, role), &price)| {
            Some(Charge {
                measure,
                count: self.of(measure),
                each: if role == Role::Cycle { 1 } else { price? },
            })
        })
    }

    /// The same counts, with the cycles that they come to.
    pub(crate) fn priced(self, prices: &Prices) -> Self {
        let charges = self.charges(prices).map(|charge| charge.cycles());
        Self {
            cycles: charges.fold(0, u64::saturating_add),
            ..self
        }
    }

    /// That of two separate runs together.
    pub fn beside(self, other: Self) -> Self {
        self.combined(&other, |role, own, other| match role {
            Role::Peak => own.max(other),
            _ => own.saturating_add(other),
        })
    }

    /// Adds a part of one run, from the totals at its two ends. A peak adds what it rose by.
    #[inline]
    pub(crate) fn add_between(&mut self, start: &Self, end: &Self) {
        let part = end.combined(start, |_, end, start| end - start);
        *self = self.combined(&part, |_, own, part| own + part);
    }
}

impl Prices {
    /// Writes only the measures that a machine sets a price on.
    pub(crate) fn serialize_set<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let table = Measure::KEPT.iter().zip(self.figures());
        let set = table.filter(|((measure, role), price)| {
            price.is_some() || *role == Role::Priced && !measure.is_optional()
        });
        out.collect_map(set.map(|((measure, _), price)| (measure, price)))
    }
}

impl<T> Index<Level> for Cost<T> {
    type Output = T;

    fn index(&self, level: Level) -> &T {
        [&self.l1, &self.l2, &self.l3, &self.ram][level as usize]
    }
}
