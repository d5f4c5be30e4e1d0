//! The sets of a cache. Each gets its ways when it is first used, so a cache costs what a run
//! touches to make, to copy and to empty, however large it is.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct LazySets<Way> {
    ways_in_set: usize,
    /// For each set, where its ways end in `ways`; 0 if it is unused.
    ends: Vec<u32>,
    used: Vec<u32>,
    pub ways: Vec<Way>,
}

impl<Way: Clone + Default> LazySets<Way> {
    pub(super) fn new(sets: usize, ways_in_set: usize) -> Self {
        Self {
            ways_in_set,
            ends: vec![0; sets],
            used: Vec::new(),
            ways: Vec::new(),
        }
    }

    #[inline(always)]
    pub(super) fn count(&self) -> usize {
        self.ends.len()
    }

    /// Where the ways of a set lie in `ways`. It is empty if the set is unused.
    #[inline(always)]
    pub(super) fn span(&self, set: usize) -> Range<usize> {
        let end = self.ends[set] as usize;
        end.saturating_sub(self.ways_in_set)..end
    }

    /// The ways of a set, which is used from now on.
    #[inline(always)]
    pub(super) fn take(&mut self, set: usize) -> &mut [Way] {
        if self.ends[set] == 0 {
            self.open(set);
        }
        let span = self.span(set);
        &mut self.ways[span]
    }

    #[cold]
    fn open(&mut self, set: usize) {
        self.ways
            .resize(self.ways.len() + self.ways_in_set, Way::default());
        self.ends[set] = self.ways.len() as u32;
        self.used.push(set as u32);
    }

    pub(super) fn empty(&mut self) {
        for set in self.used.drain(..) {
            self.ends[set as usize] = 0;
        }
        self.ways.clear();
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.ends[..]) + size_of_val(&self.ways[..])
    }
}
