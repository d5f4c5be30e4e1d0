//! RARS's trap handler: what the code at `utvec` is told, and how it lets interrupts in.

use super::calls::Trap;
use super::calls::rars::service;
use super::control::{self, UEPC};
use super::registers::A;
use crate::machine::{
    Board, Fault, FaultKind, Guest, Interrupter, Lowering, Occasion, Permission, State, Width,
};

const USTATUS: i64 = 0;
const UIE: i64 = 4;
const UTVEC: i64 = 5;
const UCAUSE: i64 = 0x42;
const UTVAL: i64 = 0x43;

const ENABLED: u64 = 1;
const WAS_ENABLED: u64 = 0x10;
/// RARS gives the highest of 32 bits on RV64 too, with its sign.
const INTERRUPT: i64 = i32::MIN as i64;

static NARROW: Board = Board {
    simulator: "RARS",
    // The data segment, and what the devices leave of their own.
    spare: &[0x1000_0000..0x1040_0000, 0xFFFF_0028..1 << 32],
    console_greets: false,
    accepts,
    catches: |state| is_open(state) && handler(state).is_some(),
    enter: |state, occasion, resume| enter(state, occasion, resume, Width::W32),
    how_to_accept: "set bit 0 of `ustatus`, and in `uie` bit 8 for the keyboard and console or bit 4 \
                    for the timer; leave the handler with `uret`",
    how_to_handle: "put its address in `utvec` before you let interrupts in",
};

static WIDE: Board = Board {
    enter: |state, occasion, resume| enter(state, occasion, resume, Width::W64),
    ..NARROW
};

pub(super) fn boot(state: &mut State, word: Width) {
    let board = if word == Width::W64 { &WIDE } else { &NARROW };
    state.world.devices.attach(board);
}

fn read(state: &State, csr: i64) -> u64 {
    control::slot(csr).map_or(0, |slot| state.slots[slot])
}

fn write(state: &mut State, csr: i64, value: u64) {
    if let Ok(slot) = control::slot(csr) {
        state.set(slot, value);
    }
}

/// An interrupt's bit in `uie` and code in `ucause`, and what `utval` holds for it.
fn line(device: Interrupter) -> Option<(u64, u64)> {
    match device {
        Interrupter::Keyboard => Some((8, 0x40)),
        Interrupter::Console => Some((8, 0x80)),
        Interrupter::Timer => Some((4, 0x10)),
        Interrupter::Counter => None,
    }
}

fn is_open(state: &State) -> bool {
    read(state, USTATUS) & ENABLED != 0
}

fn accepts(state: &State, device: Interrupter) -> bool {
    is_open(state) && line(device).is_some_and(|(bit, _)| read(state, UIE) >> bit & 1 != 0)
}

fn handler(state: &State) -> Option<u64> {
    let address = read(state, UTVEC) & !3;
    let region = state.memory().region_at(address)?;
    (region.permission == Permission::ReadOnly).then_some(address)
}

fn enter(state: &mut State, occasion: Occasion<'_>, resume: u64, word: Width) -> Option<u64> {
    let handler = handler(state)?;
    let (cause, value) = match occasion {
        Occasion::Interrupt(device) => {
            line(device).map(|(code, it)| (INTERRUPT as u64 | code, it))?
        }
        Occasion::Exception(fault) => exception(state, fault)?,
    };
    write(state, UCAUSE, cause & word.mask());
    write(state, UTVAL, value);
    write(state, UEPC, resume);
    write(
        state,
        USTATUS,
        read(state, USTATUS) & !ENABLED | WAS_ENABLED,
    );
    Some(handler)
}

/// Its code and value. A system call that exists and fails ends the run, as in RARS.
fn exception(state: &State, fault: &Fault) -> Option<(u64, u64)> {
    const ECALL: u64 = 0x73;
    const STORES: u64 = 0x20;
    let instruction = state.memory().peek_number(state.pc, 4);
    let misaligned = if instruction & STORES == 0 { 4 } else { 6 };
    match fault.reach {
        _ if instruction == ECALL => service(state.slots[A[7]]).is_none().then_some((8, 0)),
        Some(reach) => {
            let is_aligned = reach.address.is_multiple_of(reach.size.min(4));
            Some((misaligned + u64::from(is_aligned), reach.address))
        }
        None => (fault.kind == FaultKind::Misaligned).then_some((misaligned, 0)),
    }
}

/// Ends an instruction that has written a control register.
pub(super) fn lower_change(out: &mut Lowering, csr: i64) {
    if matches!(csr, USTATUS | UIE | UTVEC) {
        out.trap(Trap::ControlChanged.number());
    }
}

pub(super) fn leave(guest: &mut Guest<'_>) {
    let state = guest.processor();
    let status = read(state, USTATUS);
    let enabled = u64::from(status & WAS_ENABLED != 0);
    write(state, USTATUS, status & !(ENABLED | WAS_ENABLED) | enabled);
    guest.next = read(state, UEPC);
}
