//! Set-associative LRU caches.

use super::{CacheShape, Hierarchy, Level};

/// The access size that is taken for a line when there is no cache at all.
const LINE_WITHOUT_CACHES: u64 = 64;

/// A set gets its tags when it is first used, so a cache costs what a run touches to make, to
/// copy and to empty, however large it is.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Cache {
    level: Level,
    line_shift: u32,
    ways: usize,
    sets: u64,
    /// For each set, where its tags end in `tags`; 0 if it is unused.
    set_ends: Vec<u32>,
    used_sets: Vec<u32>,
    /// Line numbers plus one, newest first in each set; 0 is an empty way.
    tags: Vec<u64>,
}

impl Cache {
    fn new(level: Level, shape: CacheShape) -> Self {
        let sets = shape.size / (shape.ways * shape.line);
        Self {
            level,
            line_shift: shape.line.trailing_zeros(),
            ways: shape.ways as usize,
            sets,
            set_ends: vec![0; sets as usize],
            used_sets: Vec::new(),
            tags: Vec::new(),
        }
    }

    /// Makes the line of `address` the newest of its set, and says whether it was there.
    #[inline(always)]
    fn touch(&mut self, address: u64) -> bool {
        let line = address >> self.line_shift;
        let set = if self.sets & (self.sets - 1) == 0 {
            line & (self.sets - 1)
        } else {
            line % self.sets
        };
        let end = match self.set_ends[set as usize] {
            0 => self.open_set(set as usize),
            end => end as usize,
        };
        let tag = line + 1;
        let mut carried = tag;
        for way in &mut self.tags[end - self.ways..end] {
            carried = std::mem::replace(way, carried);
            if carried == tag {
                return true;
            }
        }
        false
    }

    #[cold]
    fn open_set(&mut self, set: usize) -> usize {
        self.tags.resize(self.tags.len() + self.ways, 0);
        self.set_ends[set] = self.tags.len() as u32;
        self.used_sets.push(set as u32);
        self.tags.len()
    }

    fn empty(&mut self) {
        for set in self.used_sets.drain(..) {
            self.set_ends[set as usize] = 0;
        }
        self.tags.clear();
    }
}

/// The levels that a machine has, nearest first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Caches(Vec<Cache>);

impl Caches {
    pub fn new(hierarchy: &Hierarchy) -> Self {
        let levels = Level::ALL.into_iter().zip(hierarchy.caches);
        Self(
            levels
                .filter_map(|(level, shape)| Some(Cache::new(level, shape?)))
                .collect(),
        )
    }

    /// Looks outwards until a level holds the line, placing it in each nearer one.
    #[inline(always)]
    pub fn access(&mut self, address: u64) -> Level {
        for cache in &mut self.0 {
            if cache.touch(address) {
                return cache.level;
            }
        }
        Level::Ram
    }

    pub fn empty(&mut self) {
        self.0.iter_mut().for_each(Cache::empty);
    }

    pub(super) fn nearest(&self) -> Level {
        self.0.first().map_or(Level::Ram, |cache| cache.level)
    }

    /// The nearest level's line size, as a power of two.
    pub(super) fn line_shift(&self) -> u32 {
        self.0
            .first()
            .map_or(LINE_WITHOUT_CACHES.trailing_zeros(), |cache| {
                cache.line_shift
            })
    }

    /// The low bits of a line number that all lines of one set share in the nearest level.
    pub(super) fn set_mask(&self) -> u64 {
        self.0
            .first()
            .map_or(u64::MAX, |cache| (1 << cache.sets.trailing_zeros()) - 1)
    }
}
