//! Set-associative LRU caches.
//!
//! No cache changes what a program does, so an access is only written down as it is made. The
//! addresses then go through each level in a batch, in a loop that has nothing else to do. An access
//! to the newest line of its set changes no cache either, and need not be written down at all.

mod level;
mod names;
mod packed;
mod sparse;

use self::level::Cache;
use self::names::Names;
use super::config::LINE_WITHOUT_CACHES;
use super::{Hierarchy, Level};

const MOST_WAITING: usize = 1024;

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(8))]
pub(super) struct Access {
    /// Of its address.
    low: u32,
    page: u32,
}

impl Access {
    /// `page` is from [`Caches::name_page`].
    #[inline(always)]
    pub(super) fn new(address: u64, page: u32) -> Self {
        Self {
            low: address as u32,
            page,
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Geometry {
    sets: usize,
    ways: usize,
    line_shift: u32,
}

impl Geometry {
    fn line(self) -> u64 {
        1 << self.line_shift
    }
}

/// The levels that a machine has, nearest first, and what each has served.
#[derive(Clone, Debug)]
pub struct Caches {
    waiting_count: usize,
    waiting: [Access; MOST_WAITING],
    levels: Vec<Cache>,
    names: Names,
    /// By [`Level`], the accesses that were written down.
    served: [u64; 4],
}

/// Caches are equal if they hold the same lines in the same order. Nothing is waiting whenever
/// anyone but an engine can look.
impl PartialEq for Caches {
    fn eq(&self, other: &Self) -> bool {
        self.lines().eq(other.lines())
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
            waiting: [Access::default(); _],
            levels,
            names: Names::default(),
            served: [0; 4],
        }
    }

    fn lines(&self) -> impl Iterator<Item = Vec<u64>> {
        self.levels.iter().map(|cache| cache.lines(&self.names))
    }

    /// What an [`Access`] to this address must call its page, until the caches are emptied.
    pub(super) fn name_page(&mut self, address: u64) -> u32 {
        let name = self.names.give(address);
        if name > packed::LAST_NAME {
            for cache in &mut self.levels {
                cache.unpack(&self.names);
            }
        }
        name
    }

    /// Writes an access down, if there is room.
    #[inline(always)]
    pub(super) fn try_access(&mut self, access: Access) -> Option<()> {
        *self.waiting.get_mut(self.waiting_count)? = access;
        self.waiting_count += 1;
        Some(())
    }

    #[inline]
    pub(super) fn access(&mut self, access: Access) {
        if self.waiting_count == MOST_WAITING {
            self.settle();
        }
        self.try_access(access);
    }

    /// Takes each waiting access outwards until a level holds its line, placing it in each nearer
    /// one. An engine does this before anyone else can see the state.
    pub(super) fn settle(&mut self) {
        let mut count = std::mem::take(&mut self.waiting_count);
        for cache in &mut self.levels {
            if count == 0 {
                return;
            }
            let missed = cache.filter(&mut self.waiting[..count], &self.names);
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
            .map_or(1 << 8, |cache| cache.geometry.sets);
        ((1 << sets.trailing_zeros()) - 1) * self.line()
    }

    pub(super) fn empty(&mut self) {
        self.levels.iter_mut().for_each(Cache::empty);
        self.names.clear();
        self.served = [0; 4];
    }

    /// The nearest level's line size, in bytes.
    pub(super) fn line(&self) -> u64 {
        self.levels
            .first()
            .map_or(LINE_WITHOUT_CACHES, |cache| cache.geometry.line())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::machine::memory::PAGE;

    /// Page after page, each step also using the page of two steps before.
    #[test]
    fn counts_stay_exact_with_more_pages_than_packed_sets_can_name() {
        const PAGES: u64 = 70_000;
        let mut caches = Caches::new(&Hierarchy::default());
        for page in 2..PAGES + 2 {
            for address in [page * PAGE, (page - 2) * PAGE] {
                let page = caches.name_page(address);
                caches.access(Access::new(address, page));
            }
        }
        caches.settle();
        assert_eq!(caches.served(2 * PAGES), [PAGES - 2, 0, 0, PAGES + 2]);
    }
}
