//! The lines that one cache holds.

use rand_core::Rng;
use rand_pcg::Pcg32;

use super::Replacement;
use crate::machine::CacheShape;

const HINTS: usize = 256;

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
    /// By the low bits of its number, where in `ways` a line was last found. It saves the search.
    hints: [u32; HINTS],
    draws: Pcg32,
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
            hints: [0; HINTS],
            draws: draws_for(replacement),
        }
    }

    pub(super) fn empty(&mut self) {
        for set in self.used.drain(..) {
            self.ends[set as usize] = 0;
        }
        self.ways.clear();
        (self.clock, self.hints, self.draws) = (0, [0; HINTS], draws_for(self.replacement));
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
        let is_it = |way: &Way| way.line == line && way.stamp != 0;
        let hint = line as usize % HINTS;
        if !self.ways.get(self.hints[hint] as usize).is_some_and(is_it) {
            let set = self.set_of(line);
            let way = self.held(set).iter().position(is_it)?;
            self.hints[hint] = (self.span(set).start + way) as u32;
        }
        let way = &mut self.ways[self.hints[hint] as usize];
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
            Replacement::Random { .. } => self.draws.next_u32() as usize % ways.len(),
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

fn draws_for(replacement: Replacement) -> Pcg32 {
    match replacement {
        Replacement::Random { seed } => Pcg32::new(seed, 0),
        _ => Pcg32::new(0, 0),
    }
}
