//! Set-associative LRU caches.
//!
//! No cache changes what a program does, so an access is only written down as it is made. The
//! addresses then go through each level in a batch, in a loop that has nothing else to do. An access
//! to the newest line of its set changes no cache either, and need not be written down at all.

use super::{CacheShape, Hierarchy, Level};

/// What stands in for a line when there is no cache at all.
const LINE_WITHOUT_CACHES: u64 = 64;
const MOST_WAITING: usize = 1024;

/// A set gets its tags when it is first used, so a cache costs what a run touches to make, to
/// copy and to empty, however large it is.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Cache {
    level: Level,
    line_shift: u32,
    ways: usize,
    /// For each set, where its tags end in `tags`; 0 if it is unused.
    set_ends: Vec<u32>,
    used_sets: Vec<u32>,
    /// Line numbers plus one, newest first in each set; 0 is an empty way.
    tags: Vec<u64>,
}

impl Cache {
    fn new(level: Level, shape: CacheShape) -> Self {
        Self {
            level,
            line_shift: shape.line.trailing_zeros(),
            ways: shape.ways as usize,
            set_ends: vec![0; (shape.size / (shape.ways * shape.line)) as usize],
            used_sets: Vec::new(),
            tags: Vec::new(),
        }
    }

    /// Looks up each address in turn, moves those that miss to the front, and counts them.
    fn filter(&mut self, addresses: &mut [u64]) -> usize {
        let sets = self.set_ends.len() as u64;
        // The usual shapes get loops of their own, with nothing left to decide in them.
        match (self.ways, sets.is_power_of_two()) {
            (8, true) => self.filter_as(addresses, 8, |line| line & (sets - 1)),
            (16, true) => self.filter_as(addresses, 16, |line| line & (sets - 1)),
            (ways, true) => self.filter_as(addresses, ways, |line| line & (sets - 1)),
            (ways, false) => self.filter_as(addresses, ways, |line| line % sets),
        }
    }

    #[inline(always)]
    fn filter_as(
        &mut self,
        addresses: &mut [u64],
        ways: usize,
        set_of: impl Fn(u64) -> u64,
    ) -> usize {
        let (mut done, mut missed, shift) = (0, 0, self.line_shift);
        'opened: loop {
            let (set_ends, tags) = (&self.set_ends[..], &mut self.tags[..]);
            while let Some(&address) = addresses.get(done) {
                let line = address >> shift;
                let set = set_of(line) as usize;
                let end = set_ends[set] as usize;
                let Some(tags) = tags.get_mut(end.wrapping_sub(ways)..end) else {
                    self.open(set);
                    continue 'opened;
                };
                done += 1;
                addresses[missed] = address;
                missed += usize::from(!make_newest(tags, line + 1));
            }
            return missed;
        }
    }

    #[cold]
    fn open(&mut self, set: usize) {
        self.tags.resize(self.tags.len() + self.ways, 0);
        self.set_ends[set] = self.tags.len() as u32;
        self.used_sets.push(set as u32);
    }

    fn empty(&mut self) {
        for set in self.used_sets.drain(..) {
            self.set_ends[set as usize] = 0;
        }
        self.tags.clear();
    }
}

/// Says whether the tag was there before.
#[inline(always)]
fn make_newest(tags: &mut [u64], tag: u64) -> bool {
    let mut carried = tag;
    for way in tags {
        carried = std::mem::replace(way, carried);
        if carried == tag {
            return true;
        }
    }
    false
}

/// The levels that a machine has, nearest first, and what each has served.
#[derive(Clone, Debug)]
pub struct Caches {
    waiting_count: usize,
    waiting: [u64; MOST_WAITING],
    levels: Vec<Cache>,
    /// By [`Level`], the accesses that were written down.
    served: [u64; 4],
}

/// Caches are equal if they hold the same lines in the same order. Nothing is waiting whenever anyone but an engine can look.
impl PartialEq for Caches {
    fn eq(&self, other: &Self) -> bool {
        self.levels == other.levels
    }
}

impl Caches {
    pub(super) fn new(hierarchy: &Hierarchy) -> Self {
        let levels = Level::ALL.into_iter().zip(hierarchy.caches);
        let levels = levels
            .filter_map(|(level, shape)| Some(Cache::new(level, shape?)))
            .collect();
        Self {
            waiting_count: 0,
            waiting: [0; _],
            levels,
            served: [0; 4],
        }
    }

    /// Writes an access down, if there is room.
    #[inline(always)]
    pub(super) fn try_access(&mut self, address: u64) -> Option<()> {
        *self.waiting.get_mut(self.waiting_count)? = address;
        self.waiting_count += 1;
        Some(())
    }

    #[inline]
    pub(super) fn access(&mut self, address: u64) {
        if self.waiting_count == MOST_WAITING {
            self.settle();
        }
        self.try_access(address);
    }

    /// Takes each waiting access outwards until a level holds its line, placing it in each nearer
    /// one. An engine does this before anyone else can see the state.
    pub(super) fn settle(&mut self) {
        let mut count = std::mem::take(&mut self.waiting_count);
        for cache in &mut self.levels {
            if count == 0 {
                return;
            }
            let missed = cache.filter(&mut self.waiting[..count]);
            self.served[cache.level as usize] += (count - missed) as u64;
            count = missed;
        }
        self.served[Level::Ram as usize] += count as u64;
    }

    /// By [`Level`], given the number of all accesses.
    pub(super) fn served(&self, accesses: u64) -> [u64; 4] {
        let mut served = self.served;
        let nearest = self.levels.first().map_or(Level::Ram, |cache| cache.level);
        served[nearest as usize] += accesses - self.served.iter().sum::<u64>();
        served
    }

    /// The address bits that all lines of one set of the nearest level have in common.
    pub(super) fn set_bits(&self) -> u64 {
        let sets = self
            .levels
            .first()
            .map_or(1 << 8, |cache| cache.set_ends.len());
        ((1 << sets.trailing_zeros()) - 1) * self.line()
    }

    pub(super) fn empty(&mut self) {
        self.levels.iter_mut().for_each(Cache::empty);
        self.served = [0; 4];
    }

    /// The nearest level's line size, in bytes.
    pub(super) fn line(&self) -> u64 {
        self.levels
            .first()
            .map_or(LINE_WITHOUT_CACHES, |cache| 1 << cache.line_shift)
    }
}
