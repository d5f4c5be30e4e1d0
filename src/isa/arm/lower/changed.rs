//! Carries out one word as it stands in memory: code that was overwritten, a store that overwrites
//! code, and data on the way to more code.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{BRANCH_TO_ITSELF, Code, is_harmless};
use crate::asm::{Line, LineKind};
use crate::isa::arm::process::has_board_memory;
use crate::isa::arm::table::word_at;
use crate::machine::Width::{W8, W32};
use crate::machine::{
    FaultKind, Favour, Guest, Lowering, Mode, Op, Place, Program, Reach, Stop, Width,
};

/// One word, to be lowered as if it had been assembled where it lies.
struct Word<'a>(&'a Code, u32);

impl Program for Word<'_> {
    fn lower(&self, pc: u64, out: &mut Lowering) -> Result<(), Stop> {
        self.0.lower_word(pc, self.1, out)
    }

    fn trap(&self, number: u32, guest: &mut Guest<'_>) -> Result<(), Stop> {
        self.0.trap(number, guest)
    }
}

/// Instructions that were fetched before a store changed them, by address. As in QEMU, fetching
/// runs ahead as far as the next branch, `svc` or `isb`.
#[derive(Clone, Debug, Default, PartialEq)]
struct Fetched(BTreeMap<u64, u32>);

const MOST_FETCHED_AHEAD: u64 = 512;
/// What looking at one of those is charged.
const WORK_PER_FETCH: u64 = 64;
const ISB: u32 = 0xF57F_F06F;

fn word_in_memory(guest: &Guest<'_>, address: u64) -> u32 {
    guest.state().memory().peek_number(address, 4) as u32
}

pub(super) fn step(code: &Code, guest: &mut Guest<'_>) -> Result<(), Stop> {
    let pc = guest.next - 4;
    let fetched = guest.world().kept::<Fetched>().0.remove(&pc);
    let word = fetched.unwrap_or_else(|| word_in_memory(guest, pc));
    let assembled = word_at(&code.image, pc);
    let is_changed = assembled != Some(word);
    if code.instruction_line(pc).is_some() {
        // It marks the program's end, as a breakpoint would, whatever has been stored there.
        if assembled == Some(BRANCH_TO_ITSELF) {
            return Err(Stop::Exit(0));
        }
        if is_changed {
            guest.favour(Favour::Rewrite);
        }
    } else if is_changed && !is_harmless(word) {
        let message = format!("the program ran into data, where it has stored {word:#010x}");
        let help = "keep data out of the program's way: after its last branch, or in `.data`";
        return Err(Stop::fault(FaultKind::BadJump, message).with_help(help.to_owned()));
    }
    let mut lowering = Lowering::default();
    let instruction = lowering.lower(&Word(code, word), pc, guest.state().stack())?;
    for op in &instruction.ops {
        if let Some(next) = perform(code, guest, op)? {
            guest.next = next;
            break;
        }
    }
    Ok(())
}

/// Gives where the program goes on, if the operation ends its instruction.
fn perform(code: &Code, guest: &mut Guest<'_>, op: &Op) -> Result<Option<u64>, Stop> {
    let slots = &guest.state().slots;
    match *op {
        Op::Load { to, place, signed } => {
            let value = guest.read_number(locate(guest, place, false)?, place.width)?;
            let extend = |into: Width| place.width.signed(value) as u64 & into.mask();
            guest.set(to, signed.map_or(value, extend));
        }
        Op::Store { from, place } => {
            let bytes = from.read(slots).to_le_bytes();
            let address = locate(guest, place, true)?;
            store(code, guest, address, &bytes[..place.width.bytes() as usize])?;
        }
        Op::Branch { test, target } => return Ok(test.holds(slots).then_some(target)),
        Op::Jump { target } => return Ok(Some(target.read(slots))),
        Op::FaultIf { test, failure } if test.holds(slots) => return Err(failure.into()),
        Op::Trap { number } => return code.trap(number, guest).map(|()| Some(guest.next)),
        Op::Halt => return Err(Stop::Exit(0)),
        _ => {
            if let Some((to, value)) = op.evaluate(slots) {
                guest.set(to, value);
            }
        }
    }
    Ok(None)
}

fn locate(guest: &Guest<'_>, place: Place, write: bool) -> Result<u64, Stop> {
    let (address, size) = (
        place.address.resolve(&guest.state().slots),
        place.width.bytes(),
    );
    if place.mode == Mode::Aligned && !address.is_multiple_of(size) {
        let reach = Reach {
            address,
            size,
            write,
        };
        return Err(Stop::reaching(FaultKind::Misaligned, reach));
    }
    Ok(address)
}

/// Only a whole program on a board may overwrite its code. A function that a test calls may not.
fn store(code: &Code, guest: &mut Guest<'_>, address: u64, bytes: &[u8]) -> Result<(), Stop> {
    let hit = (address..)
        .take(bytes.len())
        .find_map(|at| code.instruction_line(at));
    let Some(line) = hit.filter(|_| has_board_memory(guest.state())) else {
        return guest.write(address, bytes);
    };
    guest.note_overwritten(line.loc.line);
    let ahead = fetched_ahead(code, guest, address + bytes.len() as u64)?;
    for (at, &byte) in (address..).zip(bytes) {
        if code.instruction_line(at).is_none() {
            guest.write_number(at, W8, byte.into())?;
            continue;
        }
        let (start, old) = (at & !3, word_in_memory(guest, at & !3));
        let mut new = old.to_le_bytes();
        new[at as usize % 4] = byte;
        let new = u32::from_le_bytes(new);
        if new != old && ahead.contains(&start) {
            guest
                .world()
                .kept::<Fetched>()
                .0
                .entry(start)
                .or_insert(old);
        }
        guest.rewrite(start, W32, new.into());
    }
    Ok(())
}

/// The addresses that have been fetched beyond this instruction, of those below `end`.
fn fetched_ahead(code: &Code, guest: &mut Guest<'_>, end: u64) -> Result<Range<u64>, Stop> {
    let (start, mut lowering) = (guest.next, Lowering::default());
    let end = end.min(start + 4 * MOST_FETCHED_AHEAD);
    for pc in (start..end).step_by(4) {
        guest.work(WORK_PER_FETCH)?;
        let (word, next) = (word_in_memory(guest, pc), pc + 4);
        let leaves = |op: &Op| match *op {
            Op::Branch { target, .. } => target != next,
            _ => matches!(op, Op::Jump { .. } | Op::Trap { .. } | Op::Halt),
        };
        let lowered = lowering.lower(&Word(code, word), pc, guest.state().stack());
        if word == ISB || lowered.map_or(true, |it| it.ops.iter().any(leaves)) {
            return Ok(start..next);
        }
    }
    Ok(start..end)
}

impl Code {
    fn instruction_line(&self, address: u64) -> Option<&Line> {
        let line = self.image.line_at(address);
        line.filter(|line| line.kind == LineKind::Instruction)
    }
}
