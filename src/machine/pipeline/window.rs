//! The results that are still on their way, and who must wait for them.

use super::usage::Usage;
use crate::machine::Slot;
use crate::machine::SlotSet;

/// A load's value can be forwarded a cycle later than a sum can.
const LOAD_DELAY: u8 = 1;
/// A register is written in the first half of the fifth stage, and read in the second of the second.
const WRITE_BACK_DELAY: u8 = 2;

/// The results of one instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Promise {
    slots: SlotSet,
    has_load: bool,
    by: u64,
    /// How long the next instruction would wait for one.
    cycles: u8,
}

/// Why an instruction stalls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Wait {
    pub cycles: u8,
    /// The address of the instruction that it waits for.
    pub on: u64,
    pub slot: Slot,
    /// Whether that instruction loads anything.
    pub is_for_load: bool,
}

/// The promises of the last two instructions, the newer first. One that is kept is forgotten, so
/// windows that have the same effect are mostly equal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Window([Promise; 2]);

impl Window {
    /// The newer promise is never due before the older.
    #[inline]
    pub(super) fn wait_of(&self, usage: &Usage) -> Option<Wait> {
        self.0.iter().find_map(|promise| {
            Some(Wait {
                slot: promise.slots.shared(&usage.reads)?,
                cycles: promise.cycles,
                on: promise.by,
                is_for_load: promise.has_load,
            })
        })
    }

    /// Lets an instruction in, and gives the cycles that it stalled.
    #[inline]
    pub(super) fn issue(&mut self, usage: &Usage, forwarding: bool) -> u8 {
        let stalled = self.wait_of(usage).map_or(0, |wait| wait.cycles);
        self.idle(stalled + 1);
        let (slots, cycles) = match forwarding {
            true => (usage.loads, LOAD_DELAY),
            false => (usage.writes, WRITE_BACK_DELAY),
        };
        let own = match slots == SlotSet::default() {
            true => Promise::default(),
            false => Promise {
                slots,
                has_load: usage.loads != SlotSet::default(),
                by: usage.pc,
                cycles,
            },
        };
        self.0 = [own, self.0[0]];
        stalled
    }

    #[inline]
    pub(super) fn idle(&mut self, cycles: u8) {
        for promise in &mut self.0 {
            match promise.cycles > cycles {
                true => promise.cycles -= cycles,
                false => *promise = Promise::default(),
            }
        }
    }
}
