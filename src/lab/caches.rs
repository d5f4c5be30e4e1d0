//! One cache of the `[machine]` table.

use schemars::JsonSchema;
use serde::Deserialize;

use super::hardware::Size;
use super::spanned::Either;
use super::{Budget, Mistake};
use crate::machine::{self, CacheId, CacheShape, Hierarchy, Measure, Policy, Writes};

const MOST_LINES: u64 = 1 << 22;

/// A cache, or `false` for none.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Either<Geometry>")]
#[schemars(!try_from, untagged)]
pub(super) enum Level {
    Present(bool),
    Changed(Geometry),
}

/// A set-associative cache.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Geometry {
    /// How much it holds: a multiple of `ways` × `line`.
    size: Option<Size>,
    /// The lines in each set; 1 is direct-mapped.
    ways: Option<u64>,
    /// The bytes in a line: a power of two.
    line: Option<Size>,
    /// What an access that it serves costs.
    cycles: Option<u64>,
    /// Which line leaves a full set; `"lru"` by default.
    replacement: Option<Replacement>,
    /// What `"random"` replacement draws from; 0 by default.
    seed: Option<u64>,
    /// When a store reaches the next level. Without this key, that costs nothing.
    write: Option<Write>,
    /// What each write to the next level costs; by default, that level's `cycles`.
    write_cycles: Option<u64>,
    /// Whether a store that misses brings its line in; `true` by default.
    write_allocate: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Replacement {
    /// The one that has gone unused for longest.
    #[serde(alias = "LRU")]
    Lru,
    /// The one that came in first.
    #[serde(alias = "FIFO")]
    Fifo,
    /// One drawn from `seed`, the same in every run.
    Random,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Write {
    /// When its line is evicted.
    #[serde(alias = "write-back")]
    Back,
    /// At once.
    #[serde(alias = "write-through")]
    Through,
}

impl Level {
    /// What was written of it, if it is there.
    pub(super) fn geometry(&self) -> Option<Geometry> {
        match *self {
            Self::Present(present) => present.then(Geometry::default),
            Self::Changed(geometry) => Some(geometry),
        }
    }
}

impl Geometry {
    pub(super) fn shape(&self, usual: CacheShape) -> CacheShape {
        CacheShape {
            size: self.size.map_or(usual.size, |size| size.0),
            ways: self.ways.unwrap_or(usual.ways),
            line: self.line.map_or(usual.line, |line| line.0),
            cycles: self.cycles.unwrap_or(usual.cycles),
        }
    }

    /// `beyond` is what the next level's accesses cost.
    pub(super) fn policy(&self, beyond: u64) -> Policy {
        let (seed, cycles) = (self.seed.unwrap_or(0), self.write_cycles.unwrap_or(beyond));
        Policy {
            replacement: match self.replacement {
                None | Some(Replacement::Lru) => machine::Replacement::Lru,
                Some(Replacement::Fifo) => machine::Replacement::Fifo,
                Some(Replacement::Random) => machine::Replacement::Random { seed },
            },
            writes: match self.write {
                None => Writes::Free,
                Some(Write::Back) => Writes::Back { cycles },
                Some(Write::Through) => Writes::Through { cycles },
            },
            writes_around: self.write_allocate == Some(false),
        }
    }

    /// The higher of its prices.
    pub(super) fn dearest(&self) -> u64 {
        self.cycles.max(self.write_cycles).unwrap_or(0)
    }

    /// A key that would do nothing.
    pub(super) fn idle_key(&self, takes_stores: bool) -> Option<&'static str> {
        let (has_write, has_price) = (self.write.is_some(), self.write_cycles.is_some());
        Some(
            if !takes_stores && (has_write || has_price || self.write_allocate.is_some()) {
                "nothing is stored in an instruction cache, so it has no `write` keys"
            } else if has_price && !has_write {
                "`write_cycles` needs `write = \"back\"` or `write = \"through\"`"
            } else if self.seed.is_some() && self.replacement != Some(Replacement::Random) {
                "`seed` needs `replacement = \"random\"`"
            } else {
                return None;
            },
        )
    }
}

pub(super) fn flaw(shape: CacheShape) -> Option<String> {
    let CacheShape {
        size, ways, line, ..
    } = shape;
    let set = ways.saturating_mul(line);
    Some(if !line.is_power_of_two() || !(4..=4096).contains(&line) {
        format!("a line must be a power of two from 4 to 4096 bytes, not {line}")
    } else if ways == 0 {
        "it needs at least one way".to_owned()
    } else if size < set || size % set != 0 {
        format!("{size} bytes are not a whole number of sets of {ways} ways × {line} bytes")
    } else if size / line > MOST_LINES {
        format!("it may have at most {MOST_LINES} lines")
    } else {
        return None;
    })
}

/// Bounds on what this machine cannot have. With no L1, every access is one of `l1_misses`.
pub(super) fn idle_budgets(budget: &Budget, hierarchy: &Hierarchy) -> Vec<Mistake> {
    let prices = hierarchy.prices();
    let lack = |measure: Measure| {
        let unwritten = |price: Option<u64>| {
            price.is_none().then_some(
            "the cache just before that level needs `write = \"back\"` or `write = \"through\"`")
        };
        match measure {
            Measure::L1Misses => None,
            Measure::L2Writes => unwritten(prices.l2_writes),
            Measure::L3Writes => unwritten(prices.l3_writes),
            Measure::RamWrites => unwritten(prices.ram_writes),
            _ => match CacheId::missed_in(measure)? {
                cache if cache.shape_in(hierarchy).is_some() => None,
                CacheId::Icache => Some("add `icache = true` to [machine]"),
                _ => Some("[machine] removes that cache"),
            },
        }
    };
    let idle = budget.entries().filter_map(|(measure, bound)| {
        let message = format!("this machine has no {}", measure.name());
        Some(Mistake::at(&bound.span, message).help(lack(measure)?))
    });
    idle.collect()
}

impl TryFrom<Either<Geometry>> for Level {
    type Error = &'static str;

    fn try_from(written: Either<Geometry>) -> Result<Self, Self::Error> {
        match written {
            Either::Bool(present) => Ok(Self::Present(present)),
            Either::Table(geometry) => Ok(Self::Changed(geometry)),
            _ => Err("expected false, or a table of `size`, `ways`, `line` and `cycles`"),
        }
    }
}
