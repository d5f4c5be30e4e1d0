//! Caches with every option that a lab can choose, taken one access at a time.
//!
//! A machine with no option set uses the faster [`super::Caches`] instead, and a property test holds
//! the two equal there. An explanation follows any run on a model of its own, which tells it of
//! each [`Lookup`].

mod access;
mod options;
mod sets;

pub use options::{CacheOptions, Policy, Replacement, Writes};
use sets::Sets;

use super::{Cost, Hierarchy, Instruction, Level, Mode, Reach, Stack};

/// What stands in for a line when there is no cache at all.
const LINE_WITHOUT_CACHES: u64 = 64;

/// Why a cache is asked for a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Load,
    /// A store that no nearer cache has taken.
    Store,
    Fetch,
    /// A write that a nearer cache passes on.
    Passed,
    /// Nobody waits for the line, and it is not counted.
    Background,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Unit {
    /// The instruction cache has L1's.
    level: Level,
    policy: Policy,
    /// The index of the unit that its misses go to. Past the last lies RAM.
    next: usize,
    sets: Sets,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Counts {
    /// Each by [`Level`].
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
    counts: Counts,
}

impl CacheModel {
    pub fn new(hierarchy: &Hierarchy) -> Self {
        let options = &hierarchy.cache_options;
        let mut units = Vec::new();
        if let Some((shape, replacement)) = options.instruction_cache {
            units.push(Unit {
                level: Level::L1,
                policy: Policy::default(),
                next: 1 + usize::from(hierarchy.caches[0].is_some()),
                sets: Sets::new(shape, replacement),
            });
        }
        let first_for_data = units.len();
        let levels = Level::ALL.into_iter().zip(hierarchy.caches);
        for ((level, shape), policy) in levels.zip(options.policies) {
            let Some(shape) = shape else { continue };
            units.push(Unit {
                level,
                policy,
                next: units.len() + 1,
                sets: Sets::new(shape, policy.replacement),
            });
        }
        Self {
            units,
            first_for_data,
            ignores_stack: options.ignores_stack,
            counts: Counts::default(),
        }
    }

    pub(super) fn empty(&mut self) {
        self.units.iter_mut().for_each(|unit| unit.sets.empty());
        self.counts = Counts::default();
    }

    /// Loads and stores so far, by [`Level`].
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
    pub(crate) fn access(&mut self, reach: Reach, mode: Mode, stack: &Stack) {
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
            let level = self.ask(self.first_for_data, next, purpose);
            self.counts.served[level as usize] += 1;
            next = (next | in_line) + 1;
        }
    }

    /// An instruction that starts after `count` others. One that is tried again is fetched once.
    #[inline]
    pub(super) fn fetch(&mut self, instruction: &Instruction, count: u64) {
        if self.first_for_data == 0 || instruction.count == 0 || self.counts.fetched_at > count {
            return;
        }
        self.counts.fetched_at = count + 1;
        let in_line = self.units[0].sets.shape.line - 1;
        let mut next = instruction.pc;
        while next < instruction.next {
            let level = self.ask(0, next, Purpose::Fetch);
            self.counts.fetched[level as usize] += 1;
            next = (next | in_line).saturating_add(1);
        }
    }

    /// Gives the level that had the line.
    #[inline]
    fn ask(&mut self, index: usize, address: u64, purpose: Purpose) -> Level {
        let Some(unit) = self.units.get_mut(index) else {
            return Level::Ram;
        };
        let Unit { level, policy, .. } = *unit;
        let is_write = matches!(purpose, Purpose::Store | Purpose::Passed);
        let Some(way) = unit.sets.touch(unit.sets.line_of(address)) else {
            return self.miss(index, address, purpose);
        };
        match policy.writes {
            Writes::Back { .. } => way.is_dirty |= is_write,
            Writes::Through { .. } if is_write => self.pass_on(index, address),
            _ => {}
        }
        level
    }

    fn miss(&mut self, index: usize, address: u64, purpose: Purpose) -> Level {
        let Unit { policy, next, .. } = self.units[index];
        let onward = match purpose {
            Purpose::Passed if policy.writes_around => {
                self.pass_on(index, address);
                return Level::Ram;
            }
            Purpose::Store if policy.writes_around => return self.ask(next, address, purpose),
            Purpose::Store => Purpose::Load,
            Purpose::Passed => Purpose::Background,
            other => other,
        };
        let level = self.ask(next, address, onward);
        let is_write = onward != purpose;
        let sets = &mut self.units[index].sets;
        let is_dirty = is_write && matches!(policy.writes, Writes::Back { .. });
        let evicted = sets.fill(sets.line_of(address), is_dirty);
        if let Some(way) = evicted.filter(|way| way.is_dirty) {
            let start = way.line * sets.shape.line;
            self.pass_on(index, start);
        }
        if is_write && matches!(policy.writes, Writes::Through { .. }) {
            self.pass_on(index, address);
        }
        level
    }

    /// Sends a write from a cache to the level beyond it.
    fn pass_on(&mut self, index: usize, address: u64) {
        let Unit { policy, next, .. } = self.units[index];
        if policy.writes != Writes::Free {
            let level = self.units.get(next).map_or(Level::Ram, |unit| unit.level);
            self.counts.written[level as usize] += 1;
            self.ask(next, address, Purpose::Passed);
        }
    }
}
