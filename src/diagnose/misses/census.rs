//! Plays a run again, and sorts one cache's misses by line, by array and by who caused them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::ControlFlow;

use rustc_hash::FxHashMap;

use super::history::Use;
use super::{
    ArrayId, ArrayMisses, Arrays, Conflict, Eviction, Follower, LineMisses, MissCount, MissKind,
    Misses, Spot,
};
use crate::diagnose::scene::Position;
use crate::diagnose::{Inquiry, Scene, excerpt};
use crate::machine::{CacheId, Instruction, Observer, Op, Reach, State, Stop, Transfer};

/// The length of each list in the answer.
const MOST_TOLD: usize = 10;
/// Pairs of arrays that first meet after so many others are not counted.
const MOST_PAIRS: usize = 1 << 16;

struct Pair {
    misses: u64,
    first: (Spot, Use),
}

struct Census {
    follower: Follower,
    arrays: Arrays,
    position: Position,
    by_address: FxHashMap<u64, MissCount>,
    by_array: FxHashMap<ArrayId, MissCount>,
    /// By the array that was evicted, and the one that evicted it.
    pairs: FxHashMap<[ArrayId; 2], Pair>,
}

impl Inquiry<'_> {
    /// `None` if the machine lacks that cache.
    pub(crate) fn misses(&mut self, cache: CacheId) -> Option<Misses> {
        let (scene, end, mut census) = (self.scene, self.end(), None);
        let mut has_begun = false;
        self.replay(|machine, _| {
            if !std::mem::replace(&mut has_begun, true) {
                census = Census::new(&scene, &machine.state, cache);
            }
            let watch = |census| machine.observe(end, census);
            census.as_mut().map_or(Stop::Paused, watch)
        });
        census.map(|census| census.finish(&scene))
    }
}

impl Census {
    fn new(scene: &Scene<'_>, state: &State, cache: CacheId) -> Option<Self> {
        Some(Self {
            follower: Follower::new(cache, state)?,
            arrays: Arrays::new(scene, state, []),
            position: Position::new(scene.image),
            by_address: FxHashMap::default(),
            by_array: FxHashMap::default(),
            pairs: FxHashMap::default(),
        })
    }

    #[inline]
    fn count_visits(&mut self) {
        while let Some(visit) = self.follower.visits.pop() {
            let (miss, array) = (visit.verdict.miss, self.arrays.at(visit.spot.address));
            let of_line = self.by_address.entry(self.follower.pc).or_default();
            of_line.add(miss);
            self.by_array.entry(array).or_default().add(miss);
            if let (Some(MissKind::Conflict), Some(first)) = (miss, visit.verdict.lost) {
                let key = [first.0, first.1.spot].map(|spot| self.arrays.at(spot.address));
                if self.pairs.len() < MOST_PAIRS || self.pairs.contains_key(&key) {
                    let new = Pair { misses: 0, first };
                    self.pairs.entry(key).or_insert(new).misses += 1;
                }
            }
        }
    }

    fn finish(self, scene: &Scene<'_>) -> Misses {
        let (arrays, sets) = (&self.arrays, self.follower.sets());
        let (mut total, mut by_line) = (MissCount::default(), BTreeMap::<_, MissCount>::new());
        for (&pc, &count) in &self.by_address {
            total += count;
            if let Some(loc) = scene.loc(pc) {
                *by_line.entry(loc).or_default() += count;
            }
        }
        let line = |(loc, count)| LineMisses {
            at: excerpt(scene.sources, loc),
            count,
        };
        let name = |id: ArrayId| arrays.name(id).to_owned();
        let array = |(id, count)| ArrayMisses {
            name: name(id),
            count,
        };
        let conflict = |([evicted, by], Pair { misses, first }): ([ArrayId; 2], Pair)| {
            let (victim, evictor) = first;
            // What a warm start read in has been used at no size.
            let size = Some(victim.size).filter(|&size| size > 0);
            let size = size.unwrap_or(evictor.spot.size);
            Conflict {
                evicted: name(evicted),
                by: name(by),
                misses,
                first: Eviction {
                    evicted: arrays.element(Spot { size, ..victim }),
                    by: arrays.element(evictor.spot),
                    set: sets.set_of(sets.line_of(victim.address)) as u64,
                    at: scene.excerpt(evictor.pc),
                },
            }
        };
        let rank = |count: &MissCount| [count.again(), count.misses()];
        Misses {
            cache: self.follower.cache,
            total,
            is_partial: self.follower.has_given_up(),
            stride: sets.shape.size / sets.shape.ways,
            lines: worst(by_line, rank).map(line).collect(),
            arrays: worst(self.by_array, rank).map(array).collect(),
            conflicts: worst(self.pairs, |it| [it.misses; 2])
                .map(conflict)
                .collect(),
        }
    }
}

/// By their misses that are not cold, and then by all. Those with none are left out.
fn worst<K: Ord + Copy, V>(
    all: impl IntoIterator<Item = (K, V)>,
    misses: impl Fn(&V) -> [u64; 2],
) -> impl Iterator<Item = (K, V)> {
    let mut all: Vec<_> = all
        .into_iter()
        .filter(|it| misses(&it.1) > [0; 2])
        .collect();
    all.sort_by_key(|(key, value)| (Reverse(misses(value)), *key));
    all.into_iter().take(MOST_TOLD)
}

impl Observer for Census {
    fn before(&mut self, state: &State, instruction: &Instruction) {
        self.position.advance(state, instruction);
        self.follower.pc = self.position.now().pc;
        self.follower.before(state, instruction);
        self.count_visits();
    }

    fn op(&mut self, state: &State, op: &Op) {
        self.follower.op(state, op);
    }

    fn accessed(&mut self, state: &State, reach: Reach) {
        self.follower.accessed(state, reach);
        self.count_visits();
    }

    fn after(&mut self, _: &State, _: &Instruction, _: Option<Transfer>) -> ControlFlow<()> {
        match self.follower.has_given_up() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    }
}
