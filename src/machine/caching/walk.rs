//! The way of one request through the levels.

use super::{CacheModel, Listener, Lookup, Outcome, Purpose, Unit, Writes};
use crate::machine::Level;

impl CacheModel {
    /// Asks the unit at `index`, and those beyond it if need be. Gives the level that had the line.
    #[inline]
    pub(super) fn ask(
        &mut self,
        index: usize,
        address: u64,
        purpose: Purpose,
        tell: &mut impl Listener,
    ) -> Level {
        let Some(unit) = self.units.get_mut(index) else {
            return Level::Ram;
        };
        let Unit { id, policy, .. } = *unit;
        let Some(way) = unit.sets.touch(unit.sets.line_of(address)) else {
            return self.miss(index, address, purpose, tell);
        };
        tell(Lookup {
            cache: id,
            address,
            purpose,
            outcome: Outcome::Hit,
        });
        let is_write = matches!(purpose, Purpose::Store | Purpose::Passed);
        match policy.writes {
            Writes::Back { .. } => way.is_dirty |= is_write,
            Writes::Through { .. } if is_write => self.pass_on(index, address, tell),
            _ => {}
        }
        id.level()
    }

    #[inline(never)]
    fn miss(
        &mut self,
        index: usize,
        address: u64,
        purpose: Purpose,
        tell: &mut impl Listener,
    ) -> Level {
        let Unit {
            id, policy, next, ..
        } = self.units[index];
        let lookup = |outcome| Lookup {
            cache: id,
            address,
            purpose,
            outcome,
        };
        let onward = match purpose {
            Purpose::Store if policy.writes_around => {
                tell(lookup(Outcome::Bypassed));
                return self.ask(next, address, purpose, tell);
            }
            Purpose::Passed if policy.writes_around => {
                tell(lookup(Outcome::Bypassed));
                self.pass_on(index, address, tell);
                return Level::Ram;
            }
            Purpose::Store => Purpose::Load,
            Purpose::Passed => Purpose::Background,
            other => other,
        };
        let level = self.ask(next, address, onward, tell);
        let (sets, is_write) = (&mut self.units[index].sets, onward != purpose);
        let is_dirty = is_write && matches!(policy.writes, Writes::Back { .. });
        let evicted = sets.fill(sets.line_of(address), is_dirty);
        tell(lookup(Outcome::Filled(evicted.map(|way| way.line))));
        if let Some(way) = evicted.filter(|way| way.is_dirty) {
            let start = way.line * sets.shape.line;
            self.pass_on(index, start, tell);
        }
        if is_write && matches!(policy.writes, Writes::Through { .. }) {
            self.pass_on(index, address, tell);
        }
        level
    }

    /// Sends a write from a cache to the level beyond it.
    #[inline(never)]
    fn pass_on(&mut self, index: usize, address: u64, tell: &mut impl Listener) {
        let Unit { policy, next, .. } = self.units[index];
        if policy.writes != Writes::Free {
            let beyond = self.units.get(next);
            let level = beyond.map_or(Level::Ram, |unit| unit.id.level());
            self.counts.written[level as usize] += 1;
            self.ask(next, address, Purpose::Passed, tell);
        }
    }
}
