//! What lies outside the processor: system calls, the C library and a serial port.

mod heap;
pub(crate) mod library;
mod listing;
pub(super) mod rars;
pub(crate) mod serial;
mod venus;

pub(crate) use listing::listed;

use super::dialect::Dialect;
use super::registers::{A, FA};
use super::{RiscV, control, handler};
use crate::isa::runtime::Runtime;
use crate::isa::services::{Convention, FloatRegister, Style};
use crate::machine::{Guest, OpenMode, Stop, Width};

/// Why an instruction leaves the engine.
#[derive(Clone, Copy)]
pub(crate) enum Trap {
    System,
    SerialPort,
    /// A control register that lets interrupts in has been written.
    ControlChanged,
    LeaveHandler,
    Wait,
    /// With the address that was reached.
    Library(u64),
    Counter {
        rd: i64,
        csr: i64,
    },
}

impl Trap {
    pub(crate) fn number(self) -> u32 {
        match self {
            Self::System => 0,
            Self::SerialPort => 1,
            Self::ControlChanged => 1 | 1 << 2,
            Self::LeaveHandler => 1 | 2 << 2,
            Self::Wait => 1 | 3 << 2,
            Self::Library(address) => 2 | (address as u32) << 2,
            Self::Counter { rd, csr } => 3 | (rd as u32) << 2 | (csr as u32) << 7,
        }
    }

    pub(crate) fn numbered(number: u32) -> Self {
        let rest = i64::from(number >> 2);
        match number & 3 {
            0 => Self::System,
            1 => match rest {
                0 => Self::SerialPort,
                1 => Self::ControlChanged,
                2 => Self::LeaveHandler,
                _ => Self::Wait,
            },
            2 => Self::Library(rest as u64),
            _ => Self::Counter {
                rd: rest & 31,
                csr: rest >> 5,
            },
        }
    }
}

pub(crate) fn run(
    trap: Trap,
    isa: RiscV,
    runtime: Option<&Runtime>,
    guest: &mut Guest<'_>,
) -> Result<(), Stop> {
    match trap {
        Trap::System if isa.dialect == Dialect::Venus => venus::call(guest),
        Trap::System => rars::call(guest, isa, runtime.is_some()),
        Trap::SerialPort => serial::serve(guest),
        // Any trap has the next interrupt planned anew.
        Trap::ControlChanged => Ok(()),
        Trap::LeaveHandler => {
            handler::leave(guest);
            Ok(())
        }
        Trap::Wait => guest.wait_for_interrupt(),
        Trap::Library(address) => runtime.map_or(Ok(()), |runtime| runtime.reach(guest, address)),
        Trap::Counter { rd, csr } => {
            control::read_counter(guest, isa.word(), rd, csr);
            Ok(())
        }
    }
}

/// The shared services, with their arguments from register `a{first}` on.
const fn convention(word: Width, first: usize, style: Style) -> Convention {
    Convention {
        style,
        word,
        arguments: [A[first], A[first + 1], A[first + 2]],
        result: A[0],
        float_argument: FloatRegister::Boxed(FA[0]),
        float_result: FloatRegister::Boxed(FA[0]),
    }
}

fn argument(guest: &mut Guest<'_>, index: usize) -> u64 {
    guest.get(A[index], Width::W32)
}

/// Ends a call with a result in `a0`, or with -1 if there is none.
fn give(guest: &mut Guest<'_>, word: Width, result: Option<u64>) -> Result<(), Stop> {
    guest.set(A[0], result.unwrap_or(u64::MAX) & word.mask());
    Ok(())
}

/// The string that an argument points to.
fn text(guest: &mut Guest<'_>, index: usize) -> Result<Vec<u8>, Stop> {
    let address = argument(guest, index);
    guest.read_text(address, u64::MAX)
}

fn open(guest: &mut Guest<'_>, name: &[u8], mode: OpenMode) -> Option<u64> {
    guest.open(&String::from_utf8_lossy(name), mode)
}
