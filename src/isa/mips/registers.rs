//! The registers: their numbers, their names, their slots and their duties under o32.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::asm::packed;
use crate::isa::risc::Bank;
use crate::isa::{Duty, Register};
use crate::machine::{Slot, Width};

pub(crate) const ZERO: i64 = 0;
pub(crate) const AT: i64 = 1;
pub(crate) const V0: i64 = 2;
pub(crate) const V1: i64 = 3;
pub(crate) const A0: i64 = 4;
pub(crate) const GP: i64 = 28;
pub(crate) const SP: i64 = 29;
pub(crate) const FP: i64 = 30;
pub(crate) const RA: i64 = 31;

const COUNT: usize = 32;
/// The integer registers, by [`packed`] name.
static NUMBERS: LazyLock<FxHashMap<u128, u8>> = LazyLock::new(|| {
    let numbered = REGISTERS[..COUNT].iter().zip(0..);
    let names = numbered
        .flat_map(|(register, number)| register.names.iter().map(move |name| (name, number)));
    names
        .map(|(name, number)| (packed(name.as_bytes()), number))
        .collect()
});

pub(crate) const HI: Slot = Slot(64);
pub(crate) const LO: Slot = Slot(65);

pub(crate) const fn integer(number: i64) -> Slot {
    match number {
        ZERO => Slot::ZERO,
        _ => Slot(number as u8),
    }
}

pub(crate) const fn float(number: i64) -> Slot {
    Slot(COUNT as u8 + number as u8)
}

/// One of the eight results of floating-point comparisons.
pub(crate) const fn flag(number: i64) -> Slot {
    Slot(Slot::FIRST_FLAG + number as u8)
}

/// What the floating-point status register holds besides the flags.
pub(crate) const FLOAT_STATUS: Slot = flag(8);

/// A register of coprocessor 0.
pub(crate) const fn system(number: i64) -> Slot {
    Slot(FLOAT_STATUS.0 + 1 + number as u8)
}

const fn register(names: &'static [&'static str], slot: Slot, duty: Duty, float: bool) -> Register {
    Register {
        names,
        slot,
        width: Width::W32,
        duty,
        float,
    }
}

macro_rules! registers {
    ($($duty:ident $($number:literal $($name:literal)|+),+;)+ => $($float_duty:ident $($float:literal)+;)+) => {
        &[
            $($(register(
                &[$($name,)+ concat!("$", $number), concat!("$r", $number)],
                integer($number),
                Duty::$duty,
                false,
            ),)+)+
            $($(register(&[concat!("$f", $float)], float($float), Duty::$float_duty, true),)+)+
            register(&["hi"], HI, Duty::Scratch, false),
            register(&["lo"], LO, Duty::Scratch, false),
        ]
    };
}

/// The general registers in order, then the floating-point ones, then HI and LO.
pub(crate) const REGISTERS: &[Register] = registers! {
    Zero 0 "$zero";
    Scratch 1 "$at";
    Result 2 "$v0", 3 "$v1";
    Scratch 4 "$a0", 5 "$a1", 6 "$a2", 7 "$a3";
    Scratch 8 "$t0", 9 "$t1", 10 "$t2", 11 "$t3", 12 "$t4", 13 "$t5", 14 "$t6", 15 "$t7";
    Saved 16 "$s0", 17 "$s1", 18 "$s2", 19 "$s3", 20 "$s4", 21 "$s5", 22 "$s6", 23 "$s7";
    Scratch 24 "$t8", 25 "$t9";
    Reserved 26 "$k0" | "$kt0", 27 "$k1" | "$kt1", 28 "$gp";
    StackPointer 29 "$sp";
    Saved 30 "$fp" | "$s8";
    Link 31 "$ra";
    =>
    Result 0 1 2 3;
    Scratch 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19;
    Saved 20 21 22 23 24 25 26 27 28 29 30 31;
};

/// The register that an operand names, in any letter case.
pub(crate) fn named(name: &[u8]) -> Option<(Bank, u8)> {
    let bare = name.strip_prefix(b"$")?;
    let numbered = |bank, digits: &[u8]| {
        let number: u8 = str::from_utf8(digits).ok()?.parse().ok()?;
        (usize::from(number) < COUNT).then_some((bank, number))
    };
    match bare {
        [b'0'..=b'9', ..] => numbered(Bank::Integer, bare),
        [b'f' | b'F', b'0'..=b'9', ..] => numbered(Bank::Float, &bare[1..]),
        _ => Some((Bank::Integer, *NUMBERS.get(&packed(name))?)),
    }
}
