//! The lines that one cache holds.

use super::Replacement;
use crate::machine::CacheShape;

/// A line in its place. It stays in that way of its set until it is evicted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Way {
    /// The address divided by the size of a line.
    pub line: u64,
    /// When it was last used or, unless that decides, brought in. 0 in an empty way.
    pub stamp: u64,
    pub is_dirty: bool,
}

/// A set gets its ways when it is first used, so a cache costs what a run touches.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Sets {
    pub shape: CacheShape,
    replacement: Replacement,
    line_shift: u32,
    /// For each set, where its ways end in `ways`; 0 if it is unused.
    ends: Vec<u32>,
    used: Vec<u32>,
    ways: Vec<Way>,
    clock: u64,
    draws: u64,
}

impl Sets {
    pub(super) fn new(shape: CacheShape, replacement: Replacement) -> Self {
        Self {
            shape,
            replacement,
            line_shift: shape.line.trailing_zeros(),
            ends: vec![0; shape.sets() as usize],
            used: Vec::new(),
            ways: Vec::new(),
            clock: 0,
            draws: 0,
        }
    }

    pub(super) fn empty(&mut self) {
        for set in self.used.drain(..) {
            self.ends[set as usize] = 0;
        }
        self.ways.clear();
        (self.clock, self.draws) = (0, 0);
    }

    #[inline]
    pub(crate) fn line_of(&self, address: u64) -> u64 {
        address >> self.line_shift
    }

    #[inline]
    pub(crate) fn set_of(&self, line: u64) -> usize {
        let count = self.ends.len() as u64;
        match count.is_power_of_two() {
            true => (line & (count - 1)) as usize,
            false => (line % count) as usize,
        }
    }

    /// Where the ways of a set lie in `ways`. It is empty if the set is unused.
    #[inline]
    fn span(&self, set: usize) -> std::ops::Range<usize> {
        let end = self.ends[set] as usize;
        end.saturating_sub(self.shape.ways as usize)..end
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.ends[..]) + size_of_val(&self.ways[..])
    }

    /// The lines in a set, by way.
    pub(crate) fn held(&self, set: usize) -> &[Way] {
        let ways = &self.ways[self.span(set)];
        &ways[..ways.partition_point(|way| way.stamp != 0)]
    }

    /// Uses a line, if it is here.
    #[inline]
    pub(super) fn touch(&mut self, line: u64) -> Option<&mut Way> {
        let span = self.span(self.set_of(line));
        let mut held = self.ways[span].iter_mut().take_while(|way| way.stamp != 0);
        let way = held.find(|way| way.line == line)?;
        if self.replacement == Replacement::Lru {
            self.clock += 1;
            way.stamp = self.clock;
        }
        Some(way)
    }

    /// Brings in a line that is not here, and gives the one that made room for it.
    pub(super) fn fill(&mut self, line: u64, is_dirty: bool) -> Option<Way> {
        let set = self.set_of(line);
        if self.ends[set] == 0 {
            let end = self.ways.len() + self.shape.ways as usize;
            self.ways.resize(end, Way::default());
            self.ends[set] = end as u32;
            self.used.push(set as u32);
        }
        let span = self.span(set);
        let ways = &mut self.ways[span];
        let is_full = ways.last().is_some_and(|way| way.stamp != 0);
        let place = match self.replacement {
            _ if !is_full => ways.partition_point(|way| way.stamp != 0),
            Replacement::Random { seed } => {
                self.draws += 1;
                (draw(seed, self.draws) % ways.len() as u64) as usize
            }
            _ => (0..ways.len()).min_by_key(|&way| ways[way].stamp)?,
        };
        self.clock += 1;
        let new = Way {
            line,
            stamp: self.clock,
            is_dirty,
        };
        Some(std::mem::replace(&mut ways[place], new)).filter(|_| is_full)
    }
}

/// The `count`th number of SplitMix64. Grades rest on it, so no library's update may change it.
fn draw(seed: u64, count: u64) -> u64 {
    let mut bits = seed.wrapping_add(count.wrapping_mul(0x9E37_79B9_7F4A_7C15));
    bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ bits >> 31
}
