//! Set-associative LRU caches. Each way holds the time of its last use, so a hit is one store.

use super::{CacheShape, Hierarchy, Level};

/// What stands in for a line when there is no cache at all.
const LINE_WITHOUT_CACHES: u64 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Way {
    line: u64,
    used: u64,
}

const EMPTY: Way = Way {
    line: u64::MAX,
    used: 0,
};

/// A set gets its ways when it is first used, so a cache costs what a run touches to make, to
/// copy and to empty, however large it is.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Cache {
    level: Level,
    line_shift: u32,
    ways_in_set: usize,
    sets: u64,
    /// For each set, where it ends in `ways`; 0 if it is unused.
    set_ends: Vec<u32>,
    used_sets: Vec<u32>,
    ways: Vec<Way>,
}

/// Where a line now lies in a cache.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub way: u32,
    /// On a miss, the address of the line that made room; nonsense if the way was empty.
    pub evicted: Option<u64>,
}

impl Cache {
    fn new(level: Level, shape: CacheShape) -> Self {
        let sets = shape.size / (shape.ways * shape.line);
        Self {
            level,
            line_shift: shape.line.trailing_zeros(),
            ways_in_set: shape.ways as usize,
            sets,
            set_ends: vec![0; sets as usize],
            used_sets: Vec::new(),
            ways: Vec::new(),
        }
    }

    #[inline(always)]
    fn touch(&mut self, address: u64, now: u64) -> Placement {
        // With the usual number of ways known to the compiler, the searches unroll.
        match self.ways_in_set {
            8 => self.touch_set_of(8, address, now),
            ways => self.touch_set_of(ways, address, now),
        }
    }

    #[inline(always)]
    fn touch_set_of(&mut self, count: usize, address: u64, now: u64) -> Placement {
        let line = address >> self.line_shift;
        let set = if self.sets & (self.sets - 1) == 0 {
            line & (self.sets - 1)
        } else {
            line % self.sets
        };
        let start = match self.set_ends[set as usize] {
            0 => self.open_set(set as usize),
            end => end as usize,
        } - count;
        let ways = &mut self.ways[start..][..count];
        let found = ways.iter().position(|way| way.line == line);
        let index = found.unwrap_or_else(|| oldest(ways));
        let old = std::mem::replace(&mut ways[index], Way { line, used: now });
        Placement {
            way: (start + index) as u32,
            evicted: found.is_none().then_some(old.line << self.line_shift),
        }
    }

    #[cold]
    fn open_set(&mut self, set: usize) -> usize {
        self.ways.resize(self.ways.len() + self.ways_in_set, EMPTY);
        self.set_ends[set] = self.ways.len() as u32;
        self.used_sets.push(set as u32);
        self.ways.len()
    }

    fn empty(&mut self) {
        for set in self.used_sets.drain(..) {
            self.set_ends[set as usize] = 0;
        }
        self.ways.clear();
    }
}

#[inline(always)]
fn oldest(ways: &[Way]) -> usize {
    let mut best = (ways[0].used, 0);
    for (index, way) in ways.iter().enumerate().skip(1) {
        best = std::hint::select_unpredictable(way.used < best.0, (way.used, index), best);
    }
    best.1
}

/// The levels that a machine has, and what each has served.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Caches {
    /// With no cache at all, this is one line that is priced as RAM.
    nearest: Cache,
    farther: Vec<Cache>,
    /// The number of accesses so far, which is also the time.
    now: u64,
    /// By [`Level`], the accesses that missed the nearest cache.
    missed: [u64; 4],
}

impl Caches {
    pub(super) fn new(hierarchy: &Hierarchy) -> Self {
        let levels = Level::ALL.into_iter().zip(hierarchy.caches);
        let mut caches = levels.filter_map(|(level, shape)| Some(Cache::new(level, shape?)));
        let one_line = CacheShape {
            size: LINE_WITHOUT_CACHES,
            ways: 1,
            line: LINE_WITHOUT_CACHES,
            cycles: 0,
        };
        let nearest = caches
            .next()
            .unwrap_or_else(|| Cache::new(Level::Ram, one_line));
        Self {
            nearest,
            farther: caches.collect(),
            now: 0,
            missed: [0; 4],
        }
    }

    /// Looks outwards until a level holds the line, placing it in each nearer one.
    #[inline(always)]
    pub(super) fn access(&mut self, address: u64) -> Placement {
        self.now += 1;
        let placement = self.nearest.touch(address, self.now);
        if placement.evicted.is_some() {
            let serving = self.farther.iter_mut().find_map(|cache| {
                cache
                    .touch(address, self.now)
                    .evicted
                    .is_none()
                    .then_some(cache.level)
            });
            self.missed[serving.unwrap_or(Level::Ram) as usize] += 1;
        }
        placement
    }

    /// An access to the line that [`Self::access`] placed in `way`, and that is still there.
    #[inline(always)]
    pub(super) fn hit(&mut self, way: u32) -> Option<()> {
        let way = self.nearest.ways.get_mut(way as usize)?;
        self.now += 1;
        way.used = self.now;
        Some(())
    }

    pub(super) fn served(&self) -> [u64; 4] {
        let mut served = self.missed;
        served[self.nearest.level as usize] += self.now - self.missed.iter().sum::<u64>();
        served
    }

    pub(super) fn empty(&mut self) {
        self.farther
            .iter_mut()
            .chain([&mut self.nearest])
            .for_each(Cache::empty);
        (self.now, self.missed) = (0, [0; 4]);
    }

    /// The nearest level's line size, in bytes.
    #[inline(always)]
    pub(super) fn line(&self) -> u64 {
        1 << self.nearest.line_shift
    }
}
