//! What an ISA supplies, for its programs to have the devices of a teaching simulator.

use std::ops::Range;

use crate::machine::{Fault, State};

/// What can interrupt a program, the most urgent first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interrupter {
    Keyboard,
    Console,
    /// It goes off once, at a time that the program sets.
    Timer,
    /// It goes off every few instructions.
    Counter,
}

impl Interrupter {
    pub(crate) const ALL: [Self; 4] = [Self::Keyboard, Self::Console, Self::Timer, Self::Counter];

    pub(super) fn name(self) -> &'static str {
        ["keyboard", "console", "timer", "counter"][self as usize]
    }
}

/// Why a handler is entered.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Occasion<'a> {
    Interrupt(Interrupter),
    Exception(&'a Fault),
}

/// What `accepts` reads may change only in a trap, after which the next interrupt is planned anew.
#[derive(Debug)]
pub(crate) struct Board {
    pub simulator: &'static str,
    /// Memory that the simulator lets a program use without asking for it.
    pub spare: &'static [Range<u64>],
    /// Whether a console that is ready interrupts as soon as it is allowed to.
    pub console_greets: bool,
    /// Whether the processor would take this interrupt now.
    pub accepts: fn(&State, Interrupter) -> bool,
    /// Whether a fault at `state.pc` would go to a handler.
    pub catches: fn(&State) -> bool,
    /// Records the cause and the address to come back to, and gives the handler's, if there is one.
    pub enter: fn(&mut State, Occasion<'_>, u64) -> Option<u64>,
    /// How a program lets interrupts in, and how it provides a handler.
    pub how_to_accept: &'static str,
    pub how_to_handle: &'static str,
}

impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}
