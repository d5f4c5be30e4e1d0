//! A cache of any shape. A set gets its tags when it is first used, so the cache costs what a run
//! touches to make, to copy and to empty, however large it is.

use super::names::Names;
use super::{Access, Geometry};

#[derive(Clone, Debug)]
pub(super) struct Sparse {
    /// For each set, where its tags end in `tags`; 0 if it is unused.
    set_ends: Vec<u32>,
    used_sets: Vec<u32>,
    /// Line numbers plus one, newest first in each set; 0 is an empty way.
    tags: Vec<u64>,
}

impl Sparse {
    pub(super) fn new(geometry: Geometry) -> Self {
        Self {
            set_ends: vec![0; geometry.sets],
            used_sets: Vec::new(),
            tags: Vec::new(),
        }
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
        let (mut done, mut missed, ways) = (0, 0, geometry.ways);
        'opened: loop {
            let (set_ends, tags) = (&self.set_ends[..], &mut self.tags[..]);
            while let Some(&access) = accesses.get(done) {
                let line = names.address(access) >> geometry.line_shift;
                let set = set_of(line) as usize;
                let end = set_ends[set] as usize;
                let Some(tags) = tags.get_mut(end.wrapping_sub(ways)..end) else {
                    self.open(set, ways);
                    continue 'opened;
                };
                done += 1;
                accesses[missed] = access;
                missed += usize::from(!make_newest(tags, line + 1));
            }
            return missed;
        }
    }

    #[cold]
    fn open(&mut self, set: usize, ways: usize) {
        self.tags.resize(self.tags.len() + ways, 0);
        self.set_ends[set] = self.tags.len() as u32;
        self.used_sets.push(set as u32);
    }

    /// The address of each line that it holds, by set and then oldest first.
    pub(super) fn lines(&self, geometry: Geometry) -> Vec<u64> {
        let ends = self.set_ends.iter().filter(|&&end| end != 0);
        ends.flat_map(|&end| self.tags[..end as usize].iter().rev().take(geometry.ways))
            .filter_map(|tag| Some(tag.checked_sub(1)? << geometry.line_shift))
            .collect()
    }

    pub(super) fn empty(&mut self) {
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
