//! Goes back through a failing run, for each row's part in the failure.

use super::seen::Part;
use super::tracer::Tracer;
use crate::grading::case::run::Run;
use crate::grading::compare::Blame;
use crate::grading::edits::FLAGS;
use crate::isa::Duty;
use crate::machine::{Resource, Slot, SlotSet, Stop};

/// What is left of an event's bearing on a failure for a value that it used, and for the branch
/// that led to it.
const THROUGH_VALUE: f32 = 0.97;
const THROUGH_BRANCH: f32 = 0.85;

impl Tracer<'_> {
    /// After the event `misprint`, the output is wrong whatever else happens.
    pub(super) fn parts(&self, run: &Run, misprint: Option<u32>, is_whole: bool) -> Vec<Part> {
        let mut parts = vec![Part::default(); self.rows.len()];
        self.slice(&self.roots(run, misprint, is_whole), &mut parts);
        // What an endless loop has not read by now, it is taken never to read.
        let goes_on = !is_whole && run.stop != Stop::Limit(Resource::Instructions);
        let mut live = SlotSet {
            registers: if goes_on { u128::MAX } else { 0 },
            flags: 0,
        };
        let folded = |set: SlotSet| set.registers | if set.flags == 0 { 0 } else { FLAGS };
        let last = misprint.unwrap_or(self.now()) as usize;
        for event in self.events[..=last].iter().rev() {
            let after = folded(live);
            live.registers = live.registers & !event.writes.registers | event.reads.registers;
            live.flags = live.flags & !event.writes.flags | event.reads.flags;
            if let Some(part) = event.row.map(|row| &mut parts[row]) {
                part.is_in_time = true;
                part.live_after |= after;
                part.live_before |= folded(live);
                part.set |= !event.unset;
            }
        }
        parts
    }

    fn roots(&self, run: &Run, misprint: Option<u32>, is_whole: bool) -> Vec<u32> {
        if let Some(event) = misprint {
            return vec![event];
        }
        let blames = run.found.wrongs.iter().map(|wrong| &wrong.blame);
        let targets = blames.filter_map(|blame| match blame {
            Blame::Writer(targets) => Some(targets),
            _ => None,
        });
        let writers = targets.flatten().flat_map(|it| self.writers(&it.0));
        let mut roots: Vec<_> = writers.filter(|&event| event != 0 && is_whole).collect();
        if let Some(exit) = &run.broken_exit {
            let kept = Slot::each(self.abi.with_duty(Duty::Saved));
            let changed = kept.filter(|&slot| exit[slot] != run.setup.entry[slot]);
            let changed = changed.chain([self.abi.stack_pointer]);
            roots.extend(changed.map(|slot| self.slots[slot]));
        }
        if roots.is_empty() {
            roots.push(self.now());
        }
        roots
    }

    fn slice(&self, roots: &[u32], parts: &mut [Part]) {
        let mut bearings = vec![0.0_f32; self.events.len()];
        roots.iter().for_each(|&root| bearings[root as usize] = 1.0);
        for (index, event) in self.events.iter().enumerate().rev() {
            let bearing = bearings[index];
            for row in event.row.into_iter().chain(event.data) {
                parts[row].bearing = parts[row].bearing.max(bearing);
            }
            let values = event.sources.iter().map(|&source| (source, THROUGH_VALUE));
            for (source, share) in values.chain([(event.branch, THROUGH_BRANCH)]) {
                // However long a loop ran, what set it up still counts.
                let passed = (bearing * share).max(bearing.min(0.3));
                bearings[source as usize] = bearings[source as usize].max(passed);
            }
        }
    }
}
