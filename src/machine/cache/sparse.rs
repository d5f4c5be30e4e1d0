//! A cache of any shape.

use super::names::Names;
use super::{Access, Geometry};
use crate::machine::lazy_sets::LazySets;

/// Line numbers plus one, newest first in each set; 0 is an empty way.
#[derive(Clone, Debug)]
pub(super) struct Sparse(LazySets<u64>);

impl Sparse {
    pub(super) fn new(geometry: Geometry) -> Self {
        Self(LazySets::new(geometry.sets, geometry.ways))
    }

    /// Looks up each access in turn, moves those that miss to the front, and counts them.
    pub(super) fn filter(
        &mut self,
        geometry: Geometry,
        accesses: &mut [Access],
        names: &Names,
    ) -> usize {
        let sets = geometry.sets as u64;
        match sets.is_power_of_two() {
            true => self.filter_by(geometry, accesses, names, |line| line & (sets - 1)),
            false => self.filter_by(geometry, accesses, names, |line| line % sets),
        }
    }

    #[inline(always)]
    fn filter_by(
        &mut self,
        geometry: Geometry,
        accesses: &mut [Access],
        names: &Names,
        set_of: impl Fn(u64) -> u64,
    ) -> usize {
        let mut missed = 0;
        for index in 0..accesses.len() {
            let access = accesses[index];
            let line = names.address(access) >> geometry.line_shift;
            accesses[missed] = access;
            missed += usize::from(!make_newest(self.0.take(set_of(line) as usize), line + 1));
        }
        missed
    }

    /// The address of each line that it holds, by set and then oldest first.
    pub(super) fn lines(&self, geometry: Geometry) -> Vec<u64> {
        (0..self.0.count())
            .flat_map(|set| self.0.ways[self.0.span(set)].iter().rev())
            .filter_map(|tag| Some(tag.checked_sub(1)? << geometry.line_shift))
            .collect()
    }

    pub(super) fn empty(&mut self) {
        self.0.empty();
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
