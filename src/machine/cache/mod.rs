//! Set-associative LRU caches.

mod farther;
mod nearest;
mod sets;

use self::nearest::{Placement, Way};
use self::sets::Sets;
use super::{CacheShape, Hierarchy, Level};

/// With no cache at all, the nearest is this one line, priced as RAM.
const NO_CACHE: CacheShape = CacheShape {
    size: 64,
    ways: 1,
    line: 64,
    cycles: 0,
};

/// A hit is only written down here. Where it goes is known early, which the time in its way is not,
/// and the host holds later loads back until it knows where each store goes.
#[derive(Clone, Debug)]
struct Hits([u32; 1024]);

/// Settled caches have no hits waiting, and what is left of earlier ones means nothing.
impl PartialEq for Hits {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// The levels that a machine has, and what each has served.
#[derive(Clone, Debug, PartialEq)]
pub struct Caches {
    /// The number of accesses so far, which is also the time.
    now: u64,
    /// Hits that the nearest cache has yet to see, by way, and how many there are.
    hits: Hits,
    pub(super) hit_count: usize,
    nearest: Sets<Way>,
    nearest_level: Level,
    /// Misses that the farther levels have yet to see. See [`Self::settle`].
    waiting: Vec<u64>,
    farther: Vec<(Level, Sets<u64>)>,
    /// By [`Level`], the accesses that missed the nearest cache.
    missed: [u64; 4],
}

impl Caches {
    pub(super) fn new(hierarchy: &Hierarchy) -> Self {
        let mut levels = Level::ALL
            .into_iter()
            .zip(hierarchy.caches)
            .filter_map(|(level, shape)| Some((level, shape?)));
        let (nearest_level, shape) = levels.next().unwrap_or((Level::Ram, NO_CACHE));
        let farther = levels
            .map(|(level, shape)| (level, Sets::new(shape)))
            .collect();
        Self {
            now: 0,
            hits: Hits([0; _]),
            hit_count: 0,
            nearest: Sets::new(shape),
            nearest_level,
            waiting: Vec::new(),
            farther,
            missed: [0; 4],
        }
    }

    #[inline(always)]
    pub(super) fn access(&mut self, address: u64) -> Placement {
        self.settle_hits();
        self.now += 1;
        let placement = self.nearest.touch(address, self.now);
        if placement.evicted.is_some() {
            self.waiting.push(address);
        }
        placement
    }

    /// An access to the line that [`Self::access`] placed in `way`, and that is still there. `count`
    /// stands in for `hit_count`, so that the fast engine can keep that in a register.
    #[inline(always)]
    pub(super) fn hit(&mut self, way: u32, count: &mut usize) -> Option<()> {
        *self.hits.0.get_mut(*count)? = way;
        *count += 1;
        Some(())
    }

    #[inline(always)]
    fn settle_hits(&mut self) {
        let (ways, mut now) = (&mut self.nearest.ways[..], self.now);
        for &way in &self.hits.0[..self.hit_count] {
            now += 1;
            ways[way as usize].used = now;
        }
        (self.now, self.hit_count) = (now, 0);
    }

    /// Takes each waiting miss outwards until a level holds its line, placing it in those between.
    /// An engine does this before anyone else can see the state.
    #[inline]
    pub(super) fn settle(&mut self) {
        self.settle_hits();
        if self.waiting.is_empty() {
            return;
        }
        for (level, sets) in &mut self.farther {
            let asked = self.waiting.len();
            sets.filter(&mut self.waiting);
            self.missed[*level as usize] += (asked - self.waiting.len()) as u64;
        }
        self.missed[Level::Ram as usize] += self.waiting.len() as u64;
        self.waiting.clear();
    }

    pub(super) fn served(&self) -> [u64; 4] {
        let mut served = self.missed;
        served[self.nearest_level as usize] += self.now - self.missed.iter().sum::<u64>();
        served
    }

    pub(super) fn empty(&mut self) {
        self.nearest.empty();
        self.farther.iter_mut().for_each(|(_, sets)| sets.empty());
        (self.now, self.missed) = (0, [0; 4]);
    }

    /// The nearest level's line size, in bytes.
    #[inline(always)]
    pub(super) fn line(&self) -> u64 {
        1 << self.nearest.line_shift
    }
}
