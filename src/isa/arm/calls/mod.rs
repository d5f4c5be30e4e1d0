//! What lies outside the processor: Linux, the C library, and ARMSim#'s calls.

mod armsim;
mod linux;

pub(crate) use linux::{BREAK_LIMIT, PLATFORM};

use super::table::word_at;
use crate::asm::{Image, LineKind};
use crate::isa::handbook::SystemCall;
use crate::machine::{Guest, Stop};

/// What a program runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum System {
    Linux,
    ArmSim,
    /// A board with no system, as in CPUlator.
    Bare,
}

impl System {
    /// As the program's calls show.
    pub(crate) fn of(image: &Image) -> Self {
        let lines = image.lines().iter();
        let code = lines.filter(|line| line.kind == LineKind::Instruction);
        let words = code.filter_map(|line| word_at(image, line.address));
        let mut calls = words.filter(|word| word >> 24 & 15 == 15).peekable();
        let needs_system = calls.peek().is_some() || !image.library_uses.is_empty();
        if calls.any(|word| armsim::is_its_own(word & 0xFF_FFFF)) {
            Self::ArmSim
        } else if needs_system {
            Self::Linux
        } else {
            Self::Bare
        }
    }
}

pub(crate) fn supervisor_call(
    guest: &mut Guest<'_>,
    system: System,
    number: u32,
) -> Result<(), Stop> {
    match system {
        System::ArmSim => armsim::call(guest, number),
        System::Bare if number == armsim::semihosting::NUMBER => armsim::call(guest, number),
        System::Linux | System::Bare => linux::call(guest, number),
    }
}

pub(crate) fn listed(system: Option<System>) -> Vec<SystemCall> {
    match system {
        Some(System::ArmSim) => armsim::listed(),
        _ => linux::listed(),
    }
}
