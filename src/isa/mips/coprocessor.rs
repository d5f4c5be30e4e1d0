//! Coprocessor 0: what a handler at `.ktext 0x80000180` is told, and how it lets interrupts in.

use super::Dialect;
use super::assembler::SYNTAX;
use super::memory::{KERNEL_TEXT, SPARE_IN_MARS};
use super::registers::{integer, system};
use super::step::Step;
use crate::machine::Width::W32;
use crate::machine::delay::{LENGTH, MARK};
use crate::machine::{Alu, Board, Fault, FaultKind, Guest, Interrupter, Occasion, Slot, State};

const HANDLER: u64 = 0x8000_0180;

const BAD_ADDRESS: Slot = system(8);
/// It holds what Count is ahead of the clock.
const COUNT: Slot = system(9);
const COMPARE: Slot = system(11);
const STATUS: Slot = system(12);
const CAUSE: Slot = system(13);
const RETURN_ADDRESS: Slot = system(14);

const ENABLED: u64 = 1;
const IN_HANDLER: u64 = 2;
const IN_SLOT_BIT: u64 = 31;
/// That bit, the exception's code, and the lines of the devices.
const CAUSE_FIELDS: u64 = 0x8000_FF7C;
/// How often Count goes up, in milliseconds.
const TICK: u64 = 10;

static MARS: Board = Board {
    simulator: "MARS",
    spare: SPARE_IN_MARS,
    console_greets: false,
    accepts: |state, _| is_open(state),
    catches,
    enter: |state, occasion, resume| enter(state, occasion, resume, Dialect::Mars),
    how_to_accept: "set bit 0 of the Status register, `$12`, and leave the handler with `eret`",
    how_to_handle: "put one after `.ktext 0x80000180`, or leave the device's interrupts off",
};

static SPIM: Board = Board {
    simulator: "SPIM",
    spare: &[],
    console_greets: true,
    accepts: |state, device| {
        is_open(state) && state.slots[STATUS] & line(Dialect::Spim, device) != 0
    },
    enter: |state, occasion, resume| enter(state, occasion, resume, Dialect::Spim),
    how_to_accept: "set bit 0 and the device's bit in the Status register, `$12`, and leave the handler with `eret`",
    ..MARS
};

pub(super) fn boot(state: &mut State, dialect: Dialect) {
    let (board, status) = match dialect {
        Dialect::Mars => (&MARS, 0xFF11),
        Dialect::Spim => (&SPIM, 0x3000_FF10),
    };
    state.world.devices.attach(board);
    state.set(STATUS, status);
}

/// A device's bit in Cause, and in Status.
fn line(dialect: Dialect, device: Interrupter) -> u64 {
    match (dialect, device) {
        (Dialect::Mars, Interrupter::Keyboard) => 0x100,
        (Dialect::Mars, Interrupter::Console) => 0x200,
        (Dialect::Spim, Interrupter::Keyboard) => 0x800,
        (_, Interrupter::Console | Interrupter::Counter) => 0x400,
        (_, Interrupter::Timer) => 0x8000,
    }
}

fn is_open(state: &State) -> bool {
    state.slots[STATUS] & (ENABLED | IN_HANDLER) == ENABLED
}

fn has_handler(state: &State) -> bool {
    state.memory().region_at(HANDLER).is_some()
}

/// A fault in the handler itself ends the run, where the simulators would go round for ever.
fn catches(state: &State) -> bool {
    state.pc < KERNEL_TEXT && has_handler(state)
}

fn enter(state: &mut State, occasion: Occasion<'_>, resume: u64, dialect: Dialect) -> Option<u64> {
    has_handler(state).then_some(())?;
    // A fault in a delay slot is reported at its branch.
    let is_in_slot = matches!(occasion, Occasion::Exception(_)) && resume & MARK == MARK;
    let cause = match occasion {
        Occasion::Interrupt(device) => line(dialect, device),
        Occasion::Exception(fault) => {
            let code = exception_code(state, fault)?;
            if let Some(reach) = fault.reach {
                state.set(BAD_ADDRESS, reach.address);
            }
            code << 2 | u64::from(is_in_slot) << IN_SLOT_BIT
        }
    };
    state.slots[CAUSE] = state.slots[CAUSE] & !CAUSE_FIELDS | cause;
    state.slots[STATUS] |= IN_HANDLER;
    state.set(
        RETURN_ADDRESS,
        resume - u64::from(is_in_slot) * (MARK + LENGTH),
    );
    Some(HANDLER)
}

fn exception_code(state: &State, fault: &Fault) -> Option<u64> {
    let word = state.memory().peek_number(state.pc & !MARK, 4) as u32;
    let name = SYNTAX.table.decode(word, state.pc as u32)?.instruction.name;
    Some(match (fault.reach, name) {
        (Some(reach), _) => 4 + u64::from(reach.write),
        (None, "syscall") => 8,
        (None, "break") => 9,
        (None, _) if name.starts_with('t') => 13,
        (None, _) if fault.kind == FaultKind::Overflow => 12,
        (None, _) => return None,
    })
}

/// What is left to do of an instruction for the coprocessor. No trap but `syscall` is numbered 0.
#[derive(Clone, Copy)]
enum Errand {
    Read = 1,
    Write = 2,
    Return = 3,
}

impl Step<'_> {
    fn hand_over(&mut self, errand: Errand) {
        let [register, control] = [0, 1].map(|operand| self.values[operand] as u32 & 31);
        self.out.trap(errand as u32 | register << 8 | control << 16);
    }

    pub(super) fn read_control(&mut self) {
        let control = system(self.values[1]);
        self.out.mov(W32, self.register(0), control);
        if control == COUNT || control == CAUSE && self.dialect == Dialect::Spim {
            self.hand_over(Errand::Read);
        }
    }

    pub(super) fn write_control(&mut self) {
        self.out.mov(W32, system(self.values[1]), self.register(0));
        self.hand_over(Errand::Write);
    }

    pub(super) fn leave_handler(&mut self) {
        self.out
            .alu(Alu::And, W32, STATUS, STATUS, !IN_HANDLER & W32.mask());
        self.hand_over(Errand::Return);
    }
}

pub(super) fn trap(number: u32, guest: &mut Guest<'_>) {
    let [errand, register, control, _] = number.to_le_bytes();
    let (control, state) = (system(control.into()), guest.processor());
    if errand == Errand::Return as u8 {
        guest.next = state.slots[RETURN_ADDRESS];
    } else if errand == Errand::Read as u8 {
        let value = match control {
            COUNT => (state.read_clock() / TICK + state.slots[COUNT]) & W32.mask(),
            _ => state.slots[CAUSE] & !lines_attended_to(state),
        };
        guest.set(integer(register.into()), value);
    } else if control == COUNT || control == COMPARE {
        let ticks = state.read_clock() / TICK;
        if control == COUNT {
            state.slots[COUNT] = state.slots[COUNT].wrapping_sub(ticks) & W32.mask();
        }
        let ahead = state.slots[COMPARE].wrapping_sub(ticks + state.slots[COUNT] + 1) & W32.mask();
        state.set_timer((ticks + ahead + 1) * TICK);
    }
}

/// SPIM takes a device's bit out of Cause once the handler has seen to the device.
fn lines_attended_to(state: &State) -> u64 {
    let all = [
        Interrupter::Keyboard,
        Interrupter::Console,
        Interrupter::Timer,
    ]
    .into_iter();
    let lowered = all.filter(|&it| !state.world.devices.is_raised(it, state.instructions()));
    lowered.map(|device| line(Dialect::Spim, device)).sum()
}
