//! The clock, which moves with the count of instructions and with sleep, and what goes off by it.

use crate::machine::State;

/// Slow enough that seconds pass within the usual limit on instructions.
const INSTRUCTIONS_PER_MILLISECOND: u64 = 100;
const NANOSECONDS_PER_MILLISECOND: u64 = 1_000_000;
/// That of MARS's Digital Lab Sim.
const COUNTER_PERIOD: u64 = 30;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Timers {
    /// In milliseconds.
    pub compare: u64,
    is_set: bool,
    /// Bytes for the Digital Lab Sim. The highest turns its counter on.
    pub lab_bytes: u32,
    counter_due: Option<u64>,
    pace: Option<u64>,
}

impl Timers {
    fn pace(&self) -> u64 {
        self.pace.unwrap_or(INSTRUCTIONS_PER_MILLISECOND)
    }

    pub(super) fn is_set(&self) -> bool {
        self.is_set
    }

    pub(super) fn counter_due(&self) -> Option<u64> {
        self.counter_due
    }

    /// The counter starts a period whenever the processor is ready for its interrupt.
    pub(super) fn run_counter(&mut self, now: u64, is_accepted: bool) {
        let due = self.counter_due.unwrap_or(now + COUNTER_PERIOD);
        self.counter_due = (is_accepted && self.lab_bytes >> 24 != 0).then_some(due);
    }
}

impl State {
    fn milliseconds_slept(&self) -> u64 {
        self.world.nanoseconds / NANOSECONDS_PER_MILLISECOND
    }

    pub(crate) fn milliseconds(&self) -> u64 {
        self.milliseconds_slept() + self.instructions / self.world.devices.timers.pace()
    }

    /// Makes this many instructions take a millisecond.
    pub(crate) fn set_pace(&mut self, instructions: u64) {
        self.world.devices.timers.pace = Some(instructions);
    }

    /// The program looks at the clock.
    pub(crate) fn read_clock(&mut self) -> u64 {
        self.world.devices.waited_at = self.instructions;
        self.milliseconds()
    }

    /// Has the timer go off once, when the clock shows this many milliseconds.
    pub(crate) fn set_timer(&mut self, milliseconds: u64) {
        let timers = &mut self.world.devices.timers;
        (timers.compare, timers.is_set) = (milliseconds, true);
    }

    /// One that is set beyond any run's reach is how a program turns the timer off.
    pub(super) fn timer_due(&self) -> Option<u64> {
        const OUT_OF_REACH: u64 = u32::MAX as u64;
        let timers = &self.world.devices.timers;
        let left = timers.compare.saturating_sub(self.milliseconds_slept());
        (timers.is_set && timers.compare < OUT_OF_REACH).then(|| left * timers.pace())
    }

    /// The timer goes off, after a sleep if it is not yet time.
    pub(super) fn ring_timer(&mut self) {
        let early = (self.world.devices.timers.compare).saturating_sub(self.milliseconds());
        self.world.nanoseconds += early * NANOSECONDS_PER_MILLISECOND;
        self.world.devices.timers.is_set = false;
    }
}
