//! What a [`super::CacheModel`] tells whoever follows it.

use serde::{Deserialize, Serialize};

use crate::machine::{CacheShape, Hierarchy, Level, Measure};

/// One of a machine's caches, under its key in a spec.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CacheId {
    L1,
    L2,
    L3,
    Icache,
}

impl CacheId {
    pub(crate) const FOR_DATA: [Self; 3] = [Self::L1, Self::L2, Self::L3];
    pub(crate) const ALL: [Self; 4] = [Self::L1, Self::L2, Self::L3, Self::Icache];

    /// For use in a sentence.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Icache => "the instruction cache",
            _ => self.level().name(),
        }
    }

    pub(crate) fn level(self) -> Level {
        [Level::L1, Level::L2, Level::L3, Level::L1][self as usize]
    }

    pub(crate) fn misses(self) -> Measure {
        use Measure::{IcacheMisses, L1Misses, L2Misses, L3Misses};
        [L1Misses, L2Misses, L3Misses, IcacheMisses][self as usize]
    }

    /// The cache whose misses a measure counts.
    pub(crate) fn missed_in(measure: Measure) -> Option<Self> {
        Self::ALL.into_iter().find(|id| id.misses() == measure)
    }

    pub(crate) fn shape_in(self, hierarchy: &Hierarchy) -> Option<CacheShape> {
        match self {
            Self::Icache => Some(hierarchy.cache_options.instruction_cache?.0),
            _ => hierarchy.caches[self as usize],
        }
    }

    /// Those that an access or a fetch comes to first.
    pub(crate) fn nearest(hierarchy: &Hierarchy) -> impl Iterator<Item = Self> + use<> {
        let is_there = |id: &Self| id.shape_in(hierarchy).is_some();
        let for_data = Self::FOR_DATA.into_iter().find(is_there);
        for_data
            .into_iter()
            .chain(Some(Self::Icache).filter(is_there))
    }
}

/// Why a cache is asked for a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Load,
    /// A store that no nearer cache has taken.
    Store,
    Fetch,
    /// A write that a nearer cache passes on.
    Passed,
    /// Nobody waits for the line, and it is not counted.
    Background,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Hit,
    /// A write missed, and brought nothing in.
    Bypassed,
    /// The line was brought in, in place of the one with this number.
    Filled(Option<u64>),
}

/// One cache was asked for one line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lookup {
    pub cache: CacheId,
    pub address: u64,
    pub purpose: Purpose,
    pub outcome: Outcome,
}

impl Lookup {
    /// Whether a miss here is one of the cache's [`CacheId::misses`].
    pub(crate) fn is_counted(&self) -> bool {
        match self.purpose {
            Purpose::Load | Purpose::Store => true,
            Purpose::Fetch => self.cache == CacheId::Icache,
            Purpose::Passed | Purpose::Background => false,
        }
    }
}

pub(crate) trait Listener: FnMut(Lookup) {}

impl<F: FnMut(Lookup)> Listener for F {}
