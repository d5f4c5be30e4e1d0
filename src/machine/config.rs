//! The shape of a machine, and its limits.

use super::{CacheOptions, PipelineShape, Prices};

/// What stands in for a line when there is no cache at all.
pub(super) const LINE_WITHOUT_CACHES: u64 = 64;

/// `line` is a power of two, and `size` a multiple of `ways * line`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CacheShape {
    pub size: u64,
    pub ways: u64,
    pub line: u64,
    pub cycles: u64,
}

impl CacheShape {
    pub fn sets(&self) -> u64 {
        self.size / (self.ways * self.line)
    }
}

/// What served an access.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    L1,
    L2,
    L3,
    Ram,
}

impl Level {
    pub const ALL: [Level; 4] = [Level::L1, Level::L2, Level::L3, Level::Ram];

    pub fn name(self) -> &'static str {
        ["L1", "L2", "L3", "RAM"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hierarchy {
    pub register_cycles: u64,
    /// L1, L2 and L3; any may be absent.
    pub caches: [Option<CacheShape>; 3],
    pub ram_cycles: u64,
    pub cache_options: CacheOptions,
    pub pipeline: Option<PipelineShape>,
}

impl Default for Hierarchy {
    fn default() -> Self {
        let cache = |size, ways, cycles| {
            Some(CacheShape {
                size,
                ways,
                line: 64,
                cycles,
            })
        };
        Self {
            register_cycles: 0,
            caches: [
                cache(32 << 10, 8, 5),
                cache(256 << 10, 8, 20),
                cache(8 << 20, 16, 100),
            ],
            ram_cycles: 200,
            cache_options: CacheOptions::default(),
            pipeline: None,
        }
    }
}

impl Hierarchy {
    pub fn prices(&self) -> Prices {
        let [l1, l2, l3] = self.caches.map(|cache| Some(cache?.cycles));
        let icache = self.cache_options.instruction_cache;
        let mut writes = [None; 4];
        let mut from_nearer = None;
        for (level, policy) in self.cache_options.policies.iter().enumerate() {
            if self.caches[level].is_some() {
                writes[level] = std::mem::replace(&mut from_nearer, policy.writes.cycles());
            }
        }
        Prices {
            stalls: self.pipeline.map(|_| 1),
            flushes: self.pipeline.map(|_| 1),
            registers: Some(self.register_cycles),
            l1,
            l2,
            l3,
            ram: Some(self.ram_cycles),
            l2_writes: writes[Level::L2 as usize],
            l3_writes: writes[Level::L3 as usize],
            ram_writes: from_nearer,
            icache: icache.map(|(shape, _)| shape.cycles),
            l2_fetches: icache.and(l2),
            l3_fetches: icache.and(l3),
            ram_fetches: icache.and(Some(self.ram_cycles)),
            ..Prices::default()
        }
    }
}

/// The most that one run may use. Sizes are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub instructions: u64,
    pub stack: u64,
    pub memory: u64,
    /// Standard output, standard error and files together.
    pub output: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            instructions: 10_000_000,
            stack: 1 << 20,
            memory: 64 << 20,
            output: 1 << 20,
        }
    }
}
