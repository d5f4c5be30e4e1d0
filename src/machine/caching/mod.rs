//! Caches with every option that a lab can choose, taken one access at a time.
//!
//! A machine with no option set uses the faster [`super::Caches`] instead, and a property test holds
//! the two equal there. An explanation follows any run on a model of its own, which tells it of
//! each [`Lookup`].

mod access;
mod lookup;
mod options;
mod sets;
mod walk;
mod warming;

pub use lookup::CacheId;
pub(crate) use lookup::{Listener, Lookup, Outcome, Purpose};
pub use options::{CacheOptions, Policy, Replacement, Writes};
pub(crate) use sets::Sets;
use warming::Warmth;

use super::config::LINE_WITHOUT_CACHES;
use super::{Cost, Hierarchy, Instruction, Mode, Reach, Stack};

#[derive(Clone, Debug, PartialEq, Eq)]
struct Unit {
    id: CacheId,
    policy: Policy,
    /// The index of the unit that its misses go to. Past the last lies RAM.
    next: usize,
    sets: Sets,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Counts {
    /// Each by [`super::Level`].
    served: [u64; 4],
    fetched: [u64; 4],
    written: [u64; 4],
    /// One more than the count of instructions at the last fetch.
    fetched_at: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CacheModel {
    /// The instruction cache if there is one, and then the others, nearest first.
    units: Vec<Unit>,
    /// Where loads and stores begin.
    first_for_data: usize,
    ignores_stack: bool,
    warmth: Warmth,
    counts: Counts,
}

impl CacheModel {
    pub fn new(hierarchy: &Hierarchy) -> Self {
        let options = &hierarchy.cache_options;
        let mut units = Vec::new();
        if let Some((shape, replacement)) = options.instruction_cache {
            units.push(Unit {
                id: CacheId::Icache,
                policy: Policy::default(),
                next: 1 + usize::from(hierarchy.caches[0].is_some()),
                sets: Sets::new(shape, replacement),
            });
        }
        let first_for_data = units.len();
        let levels = CacheId::FOR_DATA.into_iter().zip(hierarchy.caches);
        for ((id, shape), policy) in levels.zip(options.policies) {
            let Some(shape) = shape else { continue };
            units.push(Unit {
                id,
                policy,
                next: units.len() + 1,
                sets: Sets::new(shape, policy.replacement),
            });
        }
        Self {
            units,
            first_for_data,
            ignores_stack: options.ignores_stack,
            warmth: Warmth::default(),
            counts: Counts::default(),
        }
    }

    pub(super) fn empty(&mut self) {
        self.units.iter_mut().for_each(|unit| unit.sets.empty());
        (self.warmth, self.counts) = Default::default();
    }

    pub(crate) fn sets(&self, id: CacheId) -> Option<&Sets> {
        let unit = self.units.iter().find(|unit| unit.id == id);
        unit.map(|unit| &unit.sets)
    }

    /// Roughly what a copy takes.
    pub(crate) fn bytes(&self) -> usize {
        self.units.iter().map(|unit| unit.sets.bytes()).sum()
    }

    /// Loads and stores so far, by [`super::Level`].
    pub fn served(&self) -> [u64; 4] {
        self.counts.served
    }

    /// Adds the figures that only this model keeps.
    pub(super) fn complete(&self, cost: &mut Cost) {
        [_, cost.l2_writes, cost.l3_writes, cost.ram_writes] = self.counts.written;
        [
            cost.icache,
            cost.l2_fetches,
            cost.l3_fetches,
            cost.ram_fetches,
        ] = self.counts.fetched;
    }

    /// A load or store that has succeeded.
    #[inline]
    pub(crate) fn access(
        &mut self,
        reach: Reach,
        mode: Mode,
        stack: &Stack,
        tell: &mut impl Listener,
    ) {
        if mode == Mode::Free || self.ignores_stack && stack.holds(reach.address) {
            return;
        }
        let nearest = self.units.get(self.first_for_data);
        let in_line = nearest.map_or(LINE_WITHOUT_CACHES, |unit| unit.sets.shape.line) - 1;
        let purpose = match reach.write {
            true => Purpose::Store,
            false => Purpose::Load,
        };
        let mut next = match mode {
            Mode::Continued => (reach.address + in_line) & !in_line,
            _ => reach.address,
        };
        while next < reach.address + reach.size {
            let level = self.ask(self.first_for_data, next, purpose, tell);
            self.counts.served[level as usize] += 1;
            next = (next | in_line) + 1;
        }
    }

    /// An instruction that starts after `count` others. One that is tried again is fetched once.
    #[inline]
    pub(crate) fn fetch(
        &mut self,
        instruction: &Instruction,
        count: u64,
        tell: &mut impl Listener,
    ) {
        if self.first_for_data == 0 || instruction.count == 0 || self.counts.fetched_at > count {
            return;
        }
        self.counts.fetched_at = count + 1;
        let in_line = self.units[0].sets.shape.line - 1;
        let (mut next, end) = (instruction.bytes().start, instruction.bytes().end);
        while next < end {
            let level = self.ask(0, next, Purpose::Fetch, tell);
            self.counts.fetched[level as usize] += 1;
            next = (next | in_line).saturating_add(1);
        }
    }
}
