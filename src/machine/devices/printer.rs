//! The console's registers, which write standard output.

use crate::machine::{FaultKind, Guest, Stop};

/// How many instructions a character takes, as in MARS and RARS.
const BUSY_FOR: u64 = 5;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Printer {
    ready_at: u64,
    pub interrupts: bool,
    /// Whether it has yet to say that it is ready.
    owes_interrupt: bool,
}

impl Printer {
    pub(super) fn is_ready(&self, now: u64) -> bool {
        now >= self.ready_at
    }

    pub(super) fn interrupt_due(&self) -> Option<u64> {
        (self.interrupts && self.owes_interrupt).then_some(self.ready_at)
    }

    pub(super) fn announce(&mut self, now: u64) {
        (self.owes_interrupt, self.ready_at) = (false, self.ready_at.min(now));
    }

    pub(super) fn control(&mut self, now: u64, interrupts: bool, greets: bool) {
        if interrupts && !self.interrupts {
            self.owes_interrupt = greets || !self.is_ready(now);
        }
        self.interrupts = interrupts;
    }
}

pub(super) fn print(guest: &mut Guest<'_>, character: u8) -> Result<(), Stop> {
    let now = guest.state.instructions;
    if !guest.state.world.devices.printer.is_ready(now) {
        guest.note(
            FaultKind::BadCall,
            || "this writes to the console while it is busy, which can lose a character".to_owned(),
            "before each character, wait until bit 0 of the word at 0xffff0008 is set",
        );
    }
    let printer = &mut guest.state.world.devices.printer;
    (printer.ready_at, printer.owes_interrupt) = (now + BUSY_FOR, true);
    guest.print(&[character])
}
