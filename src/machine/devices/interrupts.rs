//! Plans the next interrupt, and hands interrupts and exceptions to the program's handler.

use super::{Interrupter, NEVER, Occasion, keyboard};
use crate::machine::{FaultKind, Guest, State, Stop};

fn due(state: &State, device: Interrupter) -> Option<u64> {
    let devices = &state.world.devices;
    match device {
        Interrupter::Keyboard => devices.keyboard.interrupt_due(),
        Interrupter::Console => devices.printer.interrupt_due(),
        Interrupter::Timer => state.timer_due(),
        Interrupter::Counter => devices.timers.counter_due(),
    }
}

fn accepts(state: &State, device: Interrupter) -> bool {
    let board = state.world.devices.board;
    board.is_some_and(|board| (board.accepts)(state, device))
}

/// The first interrupt that the processor would take, and when.
fn next(state: &State) -> Option<(u64, Interrupter)> {
    let coming = |device| {
        let due = due(state, device).filter(|_| accepts(state, device))?;
        Some((due.max(state.instructions), device))
    };
    let all = Interrupter::ALL.into_iter().filter_map(coming);
    all.min_by_key(|&(due, _)| due)
}

/// The alarm leaves room for the running instruction and one more. So a program gets on even if
/// its handler is always due, and the fast engine never ends a trap with an interrupt owed.
pub(super) fn plan(state: &mut State) {
    let now = state.instructions;
    if state.world.devices.timers.lab_bytes != 0 || due(state, Interrupter::Counter).is_some() {
        let is_accepted = accepts(state, Interrupter::Counter);
        state.world.devices.timers.run_counter(now, is_accepted);
    }
    state.world.devices.alarm = next(state).map_or(NEVER, |(due, _)| due.max(now + 2));
}

fn enter(state: &mut State, occasion: Occasion<'_>, resume: u64) -> Option<u64> {
    let handler = (state.world.devices.board?.enter)(state, occasion, resume)?;
    state.world.devices.has_handled = true;
    Some(handler)
}

/// Takes the first interrupt that is due by the count `until`, and goes on in its handler.
fn interrupt(guest: &mut Guest<'_>, until: u64) -> Result<(), Stop> {
    let now = guest.state.instructions;
    while let Some((_, device)) = next(guest.state).filter(|&(due, _)| due <= until) {
        match device {
            Interrupter::Keyboard => {
                guest.state.world.devices.keyboard.hurry(now);
                keyboard::receive(guest);
                if !guest.state.world.devices.keyboard.announce(now) {
                    continue;
                }
            }
            Interrupter::Console => guest.state.world.devices.printer.announce(now),
            Interrupter::Timer => guest.state.ring_timer(),
            Interrupter::Counter => guest.state.world.devices.timers.run_counter(now, false),
        }
        let handler = enter(guest.state, Occasion::Interrupt(device), guest.next);
        guest.next = handler.ok_or_else(|| unhandled(guest.state, device))?;
        break;
    }
    Ok(())
}

fn unhandled(state: &State, device: Interrupter) -> Stop {
    let message = format!(
        "the {} interrupts the program here, but it has no handler",
        device.name()
    );
    let help = state.world.devices.board.map(|it| it.how_to_handle.into());
    Stop::fault(FaultKind::BadCall, message).with_help(help)
}

/// The count of instructions has come to the alarm, between two instructions.
#[cold]
pub(in crate::machine) fn ring(state: &mut State, may_interrupt: bool) -> Result<(), Stop> {
    if may_interrupt {
        let (now, next) = (state.instructions, state.pc);
        let mut guest = Guest {
            state,
            effects: None,
            next,
        };
        interrupt(&mut guest, now)?;
        state.pc = guest.next;
    }
    plan(state);
    Ok(())
}

/// The address of the handler that takes this fault of the instruction at `state.pc`.
#[cold]
pub(in crate::machine) fn catch(state: &mut State, stop: Stop) -> Result<u64, Stop> {
    let (Stop::Fault(fault), Some(board)) = (&stop, state.world.devices.board) else {
        return Err(stop);
    };
    // The stack's limit is the lab's, and no exception of the processor's.
    let is_caught = fault.kind != FaultKind::StackOverflow && (board.catches)(state);
    let handler = is_caught.then(|| enter(state, Occasion::Exception(fault), state.pc));
    plan(state);
    handler.flatten().ok_or(stop)
}

/// A trap may have let interrupts in, or time pass.
#[inline]
pub(in crate::machine) fn after_trap(state: &mut State) {
    let devices = &state.world.devices;
    let may_come = devices.keyboard.interrupts
        || devices.printer.interrupts
        || devices.timers.is_set()
        || devices.timers.lab_bytes != 0;
    if may_come || !devices.is_quiet() {
        plan(state);
    }
}

impl Guest<'_> {
    /// Skips to the next interrupt, if one is to come.
    pub(crate) fn wait_for_interrupt(&mut self) -> Result<(), Stop> {
        interrupt(self, NEVER)
    }

    /// For the processor's own timer and status, which are no registers of the program's.
    pub(crate) fn processor(&mut self) -> &mut State {
        self.state
    }
}

impl State {
    /// A device that wants to interrupt but is shut out, and how a program lets it in.
    pub(crate) fn shut_out(&self) -> Option<(&'static str, &'static str)> {
        let is_shut_out =
            |&device: &Interrupter| due(self, device).is_some() && !accepts(self, device);
        let device = Interrupter::ALL.into_iter().find(is_shut_out)?;
        Some((device.name(), self.world.devices.board?.how_to_accept))
    }
}
