//! The lines that one cache holds.

use rand_core::Rng;
use rand_pcg::Pcg32;

use super::Replacement;
use crate::machine::CacheShape;
use crate::machine::lazy_sets::LazySets;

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

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Sets {
    pub shape: CacheShape,
    replacement: Replacement,
    line_shift: u32,
    sets: LazySets<Way>,
    clock: u64,
    /// By the low bits of its number, where among the ways a line was last found. It saves the search.
    hints: [u32; HINTS],
    draws: Pcg32,
}

impl Sets {
    pub(super) fn new(shape: CacheShape, replacement: Replacement) -> Self {
        Self {
            shape,
            replacement,
            line_shift: shape.line.trailing_zeros(),
            sets: LazySets::new(shape.sets() as usize, shape.ways as usize),
            clock: 0,
            hints: [0; HINTS],
            draws: draws_for(replacement),
        }
    }

    pub(super) fn empty(&mut self) {
        self.sets.empty();
        (self.clock, self.hints, self.draws) = (0, [0; HINTS], draws_for(self.replacement));
    }

    #[inline]
    pub(crate) fn line_of(&self, address: u64) -> u64 {
        address >> self.line_shift
    }

    #[inline]
    pub(crate) fn set_of(&self, line: u64) -> usize {
        let count = self.sets.count() as u64;
        match count.is_power_of_two() {
            true => (line & (count - 1)) as usize,
            false => (line % count) as usize,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.sets.bytes()
    }

    /// The lines in a set, by way.
    pub(crate) fn held(&self, set: usize) -> &[Way] {
        let ways = &self.sets.ways[self.sets.span(set)];
        &ways[..ways.partition_point(|way| way.stamp != 0)]
    }

    /// Uses a line, if it is here.
    #[inline]
    pub(super) fn touch(&mut self, line: u64) -> Option<&mut Way> {
        let is_it = |way: &Way| way.line == line && way.stamp != 0;
        let hint = line as usize % HINTS;
        if !self
            .sets
            .ways
            .get(self.hints[hint] as usize)
            .is_some_and(is_it)
        {
            let set = self.set_of(line);
            let way = self.held(set).iter().position(is_it)?;
            self.hints[hint] = (self.sets.span(set).start + way) as u32;
        }
        let way = &mut self.sets.ways[self.hints[hint] as usize];
        if self.replacement == Replacement::Lru {
            self.clock += 1;
            way.stamp = self.clock;
        }
        Some(way)
    }

    /// Brings in a line that is not here, and gives the one that made room for it.
    pub(super) fn fill(&mut self, line: u64, is_dirty: bool) -> Option<Way> {
        let set = self.set_of(line);
        let ways = self.sets.take(set);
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
