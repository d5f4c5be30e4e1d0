//! Plans the next interrupt, and hands interrupts and exceptions to the program's handler.

use super::{Entry, NEVER, Source, keyboard};
use crate::machine::{FaultKind, Guest, State, Stop};

fn due(state: &State, source: Source) -> Option<u64> {
    let devices = &state.world.devices;
    match source {
        Source::Keyboard => devices.keyboard.interrupt_due(),
        Source::Console => devices.printer.interrupt_due(),
        Source::Timer => state.timer_due(),
        Source::Counter => devices.timers.counter_due(),
    }
}

fn accepts(state: &State, source: Source) -> bool {
    let board = state.world.devices.board;
    board.is_some_and(|board| (board.accepts)(state, source))
}

/// The first interrupt that the processor would take, and when.
fn next(state: &State) -> Option<(u64, Source)> {
    let coming = |source| {
        let due = due(state, source).filter(|_| accepts(state, source))?;
        Some((due.max(state.instructions), source))
    };
    let all = Source::ALL.into_iter().filter_map(coming);
    all.min_by_key(|&(due, _)| due)
}

/// The alarm leaves room for the running instruction and one more. So a program gets on even if
/// its handler is always due, and the fast engine never ends a trap with an interrupt owed.
pub(super) fn plan(state: &mut State) {
    let now = state.instructions;
    if state.world.devices.timers.lab_bytes != 0 || due(state, Source::Counter).is_some() {
        let is_accepted = accepts(state, Source::Counter);
        state.world.devices.timers.run_counter(now, is_accepted);
    }
    state.world.devices.alarm = next(state).map_or(NEVER, |(due, _)| due.max(now + 2));
}

fn enter(state: &mut State, entry: Entry<'_>, resume: u64) -> Option<u64> {
    let handler = (state.world.devices.board?.enter)(state, entry, resume)?;
    state.world.devices.has_handled = true;
    Some(handler)
}

/// Takes the first interrupt that is due by the count `until`, and goes on in its handler.
fn interrupt(guest: &mut Guest<'_>, until: u64) -> Result<(), Stop> {
    let now = guest.state.instructions;
    while let Some((_, source)) = next(guest.state).filter(|&(due, _)| due <= until) {
        match source {
            Source::Keyboard => {
                guest.state.world.devices.keyboard.hurry(now);
                keyboard::receive(guest);
                if !guest.state.world.devices.keyboard.announce(now) {
                    continue;
                }
            }
            Source::Console => guest.state.world.devices.printer.announce(now),
            Source::Timer => guest.state.ring_timer(),
            Source::Counter => guest.state.world.devices.timers.run_counter(now, false),
        }
        let handler = enter(guest.state, Entry::Interrupt(source), guest.next);
        guest.next = handler.ok_or_else(|| unhandled(guest.state, source))?;
        break;
    }
    Ok(())
}

fn unhandled(state: &State, source: Source) -> Stop {
    let message = format!(
        "the {} interrupts the program here, but it has no handler",
        source.name()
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
    let handler = is_caught.then(|| enter(state, Entry::Exception(fault), state.pc));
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
        let is_shut_out = |&source: &Source| due(self, source).is_some() && !accepts(self, source);
        let source = Source::ALL.into_iter().find(is_shut_out)?;
        Some((source.name(), self.world.devices.board?.how_to_accept))
    }
}
