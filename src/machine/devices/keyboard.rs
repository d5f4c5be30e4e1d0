//! The keyboard, which types standard input. A key waits until it is read, and the next comes a
//! fixed count of instructions later, so no program is too slow for its input.

use super::{Devices, Interrupter, interrupts};
use crate::machine::{Guest, Limits, State};

/// A key whose interrupt did not lead to a read gives way after so many intervals.
const INTERVALS_UNREAD: u64 = 100;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Keyboard {
    interval: u64,
    /// The count of instructions from which the next key can come.
    due: u64,
    pub key: u32,
    stage: Stage,
    pub interrupts: bool,
    has_ended: bool,
    is_used: bool,
}

/// How far the program has got with the key.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Stage {
    Taken,
    Fresh,
    /// The program has found the keyboard ready.
    Seen,
    /// It has had the interrupt.
    Announced,
}

impl Default for Keyboard {
    fn default() -> Self {
        Self {
            interval: Devices::KEY_INTERVAL,
            due: Devices::KEY_INTERVAL,
            key: 0,
            stage: Stage::Taken,
            interrupts: false,
            has_ended: false,
            is_used: false,
        }
    }
}

impl Keyboard {
    pub(super) fn is_ready(&self) -> bool {
        self.stage != Stage::Taken
    }

    pub(super) fn interrupt_due(&self) -> Option<u64> {
        match self.stage {
            _ if !self.interrupts => None,
            Stage::Fresh | Stage::Seen => Some(0),
            Stage::Taken | Stage::Announced => (!self.has_ended).then_some(self.due),
        }
    }

    /// Whether there is a key to interrupt for.
    pub(super) fn announce(&mut self, now: u64) -> bool {
        let is_new = matches!(self.stage, Stage::Fresh | Stage::Seen);
        if is_new {
            (self.stage, self.due) = (Stage::Announced, now + INTERVALS_UNREAD * self.interval);
        }
        is_new
    }

    pub(super) fn hurry(&mut self, now: u64) {
        self.due = self.due.min(now);
    }

    pub(super) fn take(&mut self, now: u64) -> u32 {
        if self.is_ready() {
            (self.stage, self.due) = (Stage::Taken, now + self.interval);
        }
        self.key
    }

    /// Clearing the ready bit drops a key, as in MARS, but never one that the program knows nothing of.
    pub(super) fn control(&mut self, now: u64, is_ready: bool, interrupts: bool) {
        (self.interrupts, self.is_used) = (interrupts, true);
        if !is_ready && self.stage != Stage::Fresh {
            self.take(now);
        }
    }
}

/// Lets the next key in, if it is due.
pub(super) fn receive(guest: &mut Guest<'_>) {
    let (now, keyboard) = (
        guest.state.instructions,
        &guest.state.world.devices.keyboard,
    );
    let has_room = matches!(keyboard.stage, Stage::Taken | Stage::Announced);
    if !has_room || keyboard.has_ended || now < keyboard.due {
        return;
    }
    let lacked = guest.state.output.lacked_input_at;
    let key = guest.read_line(1).first().copied();
    let state = &mut *guest.state;
    state.output.lacked_input_at = lacked;
    // With no limit, a game that is never sent its last key would never end.
    if key.is_none() && state.limits.instructions == u64::MAX {
        state.limits.instructions = now + Limits::default().instructions;
    }
    let keyboard = &mut state.world.devices.keyboard;
    match key {
        Some(key) => (keyboard.key, keyboard.stage) = (key.into(), Stage::Fresh),
        None => keyboard.has_ended = true,
    }
}

/// The program looks at one of the keyboard's registers.
pub(super) fn look(guest: &mut Guest<'_>) {
    receive(guest);
    let state = &mut *guest.state;
    let (now, devices) = (state.instructions, &mut state.world.devices);
    devices.keyboard.is_used = true;
    match devices.keyboard.stage {
        Stage::Taken if devices.keyboard.has_ended => state.output.starved = Some((state.pc, now)),
        Stage::Taken => devices.waited_at = now,
        Stage::Fresh => devices.keyboard.stage = Stage::Seen,
        Stage::Seen | Stage::Announced => {}
    }
}

impl Devices {
    /// The usual count of instructions before a key.
    pub(crate) const KEY_INTERVAL: u64 = 1000;

    pub(crate) fn set_key_interval(&mut self, instructions: u64) {
        (self.keyboard.interval, self.keyboard.due) = (instructions, instructions);
    }

    pub(crate) fn uses_keyboard(&self) -> bool {
        self.keyboard.is_used
    }

    /// Whether the keyboard may interrupt, but has no key left.
    pub(crate) fn awaits_key_in_vain(&self) -> bool {
        self.keyboard.interrupts && self.keyboard.has_ended
    }

    /// Whether a key lies in the keyboard that the program has been told of, and has not read.
    pub(crate) fn has_unread_key(&self) -> bool {
        matches!(self.keyboard.stage, Stage::Seen | Stage::Announced)
    }

    /// The device's own flag, which stays up until the program attends to it.
    pub(crate) fn is_raised(&self, device: Interrupter, now: u64) -> bool {
        match device {
            Interrupter::Keyboard => self.keyboard.interrupts && self.keyboard.is_ready(),
            Interrupter::Console => self.printer.interrupts && self.printer.is_ready(now),
            Interrupter::Timer => !self.timers.is_set(),
            Interrupter::Counter => false,
        }
    }
}

impl State {
    /// Adds keys to the input of a program that is running.
    pub(crate) fn type_keys(&mut self, keys: &[u8]) {
        std::sync::Arc::make_mut(&mut self.world.input).extend(keys);
        self.world.devices.keyboard.has_ended &= keys.is_empty();
        interrupts::plan(self);
    }
}
