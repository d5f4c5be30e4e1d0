//! The shape of a machine, its limits, and the cost of a run on it.

use serde::{Deserialize, Serialize};

/// `line` is a power of two, and `size` a multiple of `ways * line`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CacheShape {
    pub size: u64,
    pub ways: u64,
    pub line: u64,
    pub cycles: u64,
}

/// What served an access.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
        }
    }
}

impl Hierarchy {
    pub fn cycles(&self, level: Level) -> u64 {
        match self.caches.get(level as usize) {
            Some(cache) => cache.map_or(0, |cache| cache.cycles),
            None => self.ram_cycles,
        }
    }

    /// Prices counts of instructions, register accesses and accesses by [`Level`].
    pub fn cost(&self, instructions: u64, registers: u64, served: [u64; 4]) -> Cost {
        let memory =
            Level::ALL.map(|level| served[level as usize].saturating_mul(self.cycles(level)));
        let others = [instructions, registers.saturating_mul(self.register_cycles)];
        let cycles = memory
            .into_iter()
            .chain(others)
            .fold(0, u64::saturating_add);
        let [l1, l2, l3, ram] = served;
        Cost {
            instructions,
            cycles,
            registers,
            l1,
            l2,
            l3,
            ram,
            stack: 0,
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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cost {
    pub instructions: u64,
    pub cycles: u64,
    pub registers: u64,
    pub l1: u64,
    pub l2: u64,
    pub l3: u64,
    pub ram: u64,
    /// The greatest depth, in bytes or cells.
    pub stack: u64,
}

impl Cost {
    pub fn served(&self, level: Level) -> u64 {
        [self.l1, self.l2, self.l3, self.ram][level as usize]
    }
}
