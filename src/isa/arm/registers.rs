//! The registers, by name and by slot, and the AAPCS as data.

use crate::isa::nzcv::Flags;
use crate::isa::{Abi, Addressing, Convention, Duty, Field, Idioms, Link, Numbers, Register};
use crate::machine::{Slot, Width};

/// `pc` has no slot: it is a constant to each instruction.
pub(crate) const PC: u32 = 15;
pub(crate) const SP: Slot = r(13);
pub(crate) const LR: Slot = r(14);
pub(crate) const ARGUMENTS: [Slot; 4] = [r(0), r(1), r(2), r(3)];
pub(crate) const FLOAT_ARGUMENTS: [Slot; 8] = [d(0), d(1), d(2), d(3), d(4), d(5), d(6), d(7)];
/// Q and the four GE bits, where they lie in the status register.
pub(crate) const STICKY: Slot = Slot(Flags::FIRST_FREE);
pub(crate) const FPSCR: Slot = Slot(Flags::FIRST_FREE + 1);

pub(crate) const fn r(number: u32) -> Slot {
    Slot(number as u8)
}

pub(crate) const fn d(number: u32) -> Slot {
    Slot(16 + number as u8)
}

/// The half of a double register that single register `number` is.
pub(crate) const fn s(number: u32) -> Field {
    Field {
        slot: d(number / 2),
        width: Width::W32,
        shift: (number % 2 * 32) as u8,
    }
}

#[rustfmt::skip]
const CORE: [&[&str]; 15] = [
    &["r0", "a1"], &["r1", "a2"], &["r2", "a3"], &["r3", "a4"], &["r4", "v1"], &["r5", "v2"],
    &["r6", "v3"], &["r7", "v4"], &["r8", "v5"], &["r9", "v6", "sb"], &["r10", "v7", "sl"],
    &["r11", "fp", "v8"], &["r12", "ip"], &["sp", "r13"], &["lr", "r14"],
];

macro_rules! numbered {
    ($letter:literal) => {
        numbered!($letter: 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27
            28 29 30 31)
    };
    ($letter:literal: $($number:literal)*) => { [$(concat!($letter, $number)),*] };
}

static DOUBLES: [&str; 32] = numbered!("d");

const fn register(index: usize) -> Register {
    let Some(number) = index.checked_sub(CORE.len()) else {
        return Register {
            names: CORE[index],
            slot: r(index as u32),
            width: Width::W32,
            duty: match index {
                0 | 1 => Duty::Result,
                4..=11 => Duty::Saved,
                13 => Duty::StackPointer,
                14 => Duty::Link,
                _ => Duty::Scratch,
            },
            float: false,
        };
    };
    Register {
        names: std::slice::from_ref(&DOUBLES[number]),
        slot: d(number as u32),
        width: Width::W64,
        duty: match number {
            0..=3 => Duty::Result,
            8..=15 => Duty::Saved,
            _ => Duty::Scratch,
        },
        float: true,
    }
}

static REGISTERS: [Register; 47] = {
    let mut registers = [register(0); 47];
    let mut index = 0;
    while index < registers.len() {
        registers[index] = register(index);
        index += 1;
    }
    registers
};

static SINGLES: [(&str, Field); 32] = {
    let (names, mut singles) = (numbered!("s"), [("", s(0)); 32]);
    let mut index = 0;
    while index < singles.len() {
        singles[index] = (names[index], s(index as u32));
        index += 1;
    }
    singles
};

#[rustfmt::skip]
const DEVICES: &[(u64, u64, &str)] = &[
    (0xC000_0000, 0xC9FF_FFFF, "the DE1-SoC board has its video memory"),
    (0xFF20_0000, 0xFF20_001F, "the DE1-SoC board has its LEDs"),
    (0xFF20_0020, 0xFF20_003F, "the DE1-SoC board has its seven-segment displays"),
    (0xFF20_0040, 0xFF20_005F, "the DE1-SoC board has its switches and push buttons"),
    (0xFF20_1000, 0xFF20_100F, "the DE1-SoC board has its JTAG UART"),
    (0xFF20_0060, 0xFF20_FFFF, "the DE1-SoC board has its ports, timers, audio and video"),
    (0xFF70_8000, 0xFFD0_FFFF, "the DE1-SoC board has its processor's own ports and timers"),
    (0xFFFE_C000, 0xFFFE_DFFF, "the DE1-SoC board has its private timer and interrupt controller"),
    (0x101F_1000, 0x101F_10FF, "QEMU's Versatile board has its UART"),
    (0x2020_0000, 0x2020_00FF, "a Raspberry Pi has its GPIO pins"),
    (0x3F00_3000, 0x3F00_BFFF, "a Raspberry Pi has its timers, interrupts and mailbox"),
    (0x3F20_0000, 0x3F20_00FF, "a Raspberry Pi has its GPIO pins"),
    (0x3F20_1000, 0x3F21_5FFF, "a Raspberry Pi has its serial ports"),
    (0xFE00_3000, 0xFE00_BFFF, "a Raspberry Pi has its timers, interrupts and mailbox"),
    (0xFE20_0000, 0xFE20_00FF, "a Raspberry Pi has its GPIO pins"),
];

pub(crate) static ABI: Abi = Abi {
    word: Width::W32,
    addressing: Addressing::of_bytes(Width::W32),
    registers: &REGISTERS,
    parts: &SINGLES,
    stack_pointer: SP,
    link: Link::Register(LR),
    arguments: &ARGUMENTS,
    red_zone: 0,
    convention: Convention::C,
    numbers: Numbers::C,
    has_console: true,
    idioms: Idioms {
        devices: DEVICES,
        ..Idioms::NONE
    },
    return_address: 0x4FFF_FFF0,
    values: 0x5000_0000..0x6000_0000,
};

/// A register as a source names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Named {
    Core(u32),
    Single(u32),
    Double(u32),
    /// NEON's.
    Quad,
}

/// It is worked out and not looked up, because every operand comes this way.
pub(crate) fn named(name: &[u8]) -> Option<Named> {
    let digit = |byte: u8| u32::from(byte - b'0');
    let number = match *name.get(1..)? {
        [ones @ b'0'..=b'9'] => digit(ones),
        [tens @ b'1'..=b'3', ones @ b'0'..=b'9'] => 10 * digit(tens) + digit(ones),
        [second] => {
            let letters = [name[0], second].map(|letter| letter.to_ascii_lowercase());
            let special = [b"sb", b"sl", b"fp", b"ip", b"sp", b"lr", b"pc"];
            let index = special.iter().position(|known| **known == letters)?;
            return Some(Named::Core(9 + index as u32));
        }
        _ => return None,
    };
    Some(match (name[0].to_ascii_lowercase(), number) {
        (b'r', ..16) => Named::Core(number),
        (b'a', 1..=4) => Named::Core(number - 1),
        (b'v', 1..=8) => Named::Core(number + 3),
        (b's', ..32) => Named::Single(number),
        (b'd', ..32) => Named::Double(number),
        (b'q', ..16) => Named::Quad,
        _ => return None,
    })
}
