//! What a lab may choose about its caches, beyond their shapes.

use crate::machine::CacheShape;

/// Which line leaves a full set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Replacement {
    #[default]
    Lru,
    Fifo,
    Random {
        seed: u64,
    },
}

/// When what is stored in a cache reaches the next level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Writes {
    /// It is not followed, and costs nothing.
    #[default]
    Free,
    /// When its line is evicted.
    Back { cycles: u64 },
    /// At once.
    Through { cycles: u64 },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Policy {
    pub replacement: Replacement,
    pub writes: Writes,
    /// A store that misses goes on to the next level, and brings no line in.
    pub writes_around: bool,
}

/// With all of these at their defaults, a machine has no need of a [`super::CacheModel`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CacheOptions {
    /// For L1, L2 and L3.
    pub policies: [Policy; 3],
    /// It stands beside L1, and shares the levels beyond.
    pub instruction_cache: Option<(CacheShape, Replacement)>,
    /// A test begins with its code and data read in.
    pub starts_warm: bool,
    /// An access to the stack costs nothing, and touches no cache.
    pub ignores_stack: bool,
}

impl Writes {
    /// What each write that is passed on costs.
    pub(crate) fn cycles(self) -> Option<u64> {
        match self {
            Self::Free => None,
            Self::Back { cycles } | Self::Through { cycles } => Some(cycles),
        }
    }
}
