//! ARMSim#'s `swi` calls. One that can fail sets C if it does, and clears it otherwise.

mod reals;
pub(super) mod semihosting;
mod streams;

use std::ops::RangeInclusive;

use super::BREAK_LIMIT;
use crate::isa::arm::registers::r;
use crate::isa::handbook::SystemCall;
use crate::isa::nzcv::{C, Flags};
use crate::isa::runtime::Outcome;
use crate::isa::runtime::linux::time;
use crate::machine::{FaultKind, Guest, Request, Stop, Width};

type Call = (
    u32,
    &'static str,
    &'static str,
    fn(&mut Guest) -> Outcome<()>,
);

#[rustfmt::skip]
const CALLS: &[Call] = &[
    (0x00, "print_char", "Prints the character in `r0`.", print_character),
    (0x02, "print_string", "Prints the text at `r0`.", print_text),
    (0x11, "exit", "Ends the program.", |_| Err(Stop::Exit(0))),
    (0x12, "malloc", "Gives in `r0` the address of `r0` new bytes.", allocate),
    (0x13, "free_all", "Gives back all that 0x12 gave.", release_all),
    (0x60, "write_char", "Writes the character at `r1` to handle `r0`.", streams::write_character),
    (0x61, "read_char", "Reads a byte from handle `r0` into `r0`, or 0xffff at the end.", streams::read_character),
    (0x62, "read_bytes", "Reads from handle `r0` into the `r2` bytes at `r1`, and gives their count in `r0`.", streams::read_bytes),
    (0x63, "write_bytes", "Writes the `r2` bytes at `r1` to handle `r0`, and gives their count in `r0`.", streams::write_bytes),
    (0x66, "open", "Opens the file whose name is at `r0`, to read, write or append as `r1` is 0, 1 or 2, and gives a handle in `r0`.", streams::open),
    (0x68, "close", "Closes handle `r0`.", streams::close),
    (0x69, "write_string", "Writes the text at `r1` to handle `r0`, where 1 is the console.", streams::write_text),
    (0x6A, "read_string", "Reads a line from handle `r0` into the `r2` bytes at `r1`, and gives in `r0` the count of bytes stored, with the zero.", streams::read_text),
    (0x6B, "write_int", "Writes `r1` as a signed number to handle `r0`.", streams::write_integer),
    (0x6C, "read_int", "Reads a number from handle `r0` into `r0`.", streams::read_integer),
    (0x6D, "time", "Gives the simulated milliseconds in `r0`.", tell_time),
    (0x6E, "print_double", "Prints the `d` register whose number is in `r0`.", |guest| reals::print(guest, Width::W64)),
    (0x6F, "print_float", "Prints the `s` register whose number is in `r0`.", |guest| reals::print(guest, Width::W32)),
    (0x7E, "write_double", "Writes the `d` register whose number is in `r1` to handle `r0`.", |guest| reals::write(guest, Width::W64)),
    (0x7F, "write_float", "Writes the `s` register whose number is in `r1` to handle `r0`.", |guest| reals::write(guest, Width::W32)),
    (semihosting::NUMBER, "semihosting", "Does operation `r0` with the words at `r1`: 1 opens, 2 closes, 5 writes, 6 reads, and 0x18 ends the program.", semihosting::call),
];

/// The calls of the Embest board's plug-in.
const BOARD: RangeInclusive<u32> = 0x200..=0x208;

/// Whether a Linux program would have no reason to write this number.
pub(crate) fn is_its_own(number: u32) -> bool {
    number != 0 && CALLS.iter().any(|call| call.0 == number) || BOARD.contains(&number)
}

pub(crate) fn call(guest: &mut Guest<'_>, number: u32) -> Outcome<()> {
    let Some(&(_, name, _, run)) = CALLS.iter().find(|call| call.0 == number) else {
        let message = match BOARD.contains(&number) {
            true => format!(
                "`swi {number:#x}` works the Embest board's lights, keys or screen, which are not simulated"
            ),
            false => format!("`swi {number:#x}` is none of the calls of ARMSim# that are offered"),
        };
        return Err(Stop::fault(FaultKind::BadCall, message));
    };
    guest.begin(name);
    run(guest)
}

pub(crate) fn listed() -> Vec<SystemCall> {
    let describe = |&(number, name, summary, _): &Call| SystemCall {
        instruction: "swi",
        register: String::new(),
        number: number.into(),
        name,
        summary: summary.to_owned(),
    };
    CALLS.iter().map(describe).collect()
}

fn argument(guest: &mut Guest, number: u32) -> u64 {
    guest.get(r(number), Width::W32)
}

fn text(guest: &mut Guest, number: u32) -> Outcome<Vec<u8>> {
    let address = argument(guest, number);
    guest.read_text(address, u64::MAX)
}

fn report(guest: &mut Guest, succeeded: bool) -> Outcome<()> {
    let others = Flags::of_state(guest.state()) & !C;
    Flags::give(guest, others | (C * u64::from(!succeeded)));
    Ok(())
}

fn give(guest: &mut Guest, result: Option<u64>, otherwise: u32) -> Outcome<()> {
    guest.set(r(0), result.map_or(otherwise, |it| it as u32).into());
    report(guest, result.is_some())
}

fn print_character(guest: &mut Guest) -> Outcome<()> {
    let character = guest.get(r(0), Width::W8) as u8;
    guest.print(&[character])
}

fn print_text(guest: &mut Guest) -> Outcome<()> {
    let text = text(guest, 0)?;
    guest.print(&text)
}

fn allocate(guest: &mut Guest) -> Outcome<()> {
    guest.called("malloc");
    let size = argument(guest, 0).next_multiple_of(4);
    let is_granted = size < 1 << 31 && !guest.is_refused(Request::Allocate);
    let block = is_granted.then(|| guest.grow_heap(size)).transpose()?;
    give(guest, block, 0)
}

fn release_all(guest: &mut Guest) -> Outcome<()> {
    let end = std::mem::replace(&mut guest.world().heap_end, BREAK_LIMIT);
    guest.release(BREAK_LIMIT..end);
    Ok(())
}

fn milliseconds(guest: &mut Guest) -> u64 {
    time::elapsed(guest) / (1000 * time::MICROSECOND)
}

fn tell_time(guest: &mut Guest) -> Outcome<()> {
    let now = milliseconds(guest);
    guest.set(r(0), now & Width::W32.mask());
    Ok(())
}
