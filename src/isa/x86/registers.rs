//! Where each register lies among the machine's slots, and the two calling conventions.

use crate::isa::{Abi, Addressing, Convention, Duty, Field, Idioms, Link, Numbers, Register};
use crate::machine::{Slot, Width};

// The general registers are numbered as their encodings are.
pub(crate) const RAX: Slot = Slot(0);
pub(crate) const RCX: Slot = Slot(1);
pub(crate) const RDX: Slot = Slot(2);
pub(crate) const RBX: Slot = Slot(3);
pub(crate) const RSP: Slot = Slot(4);
pub(crate) const RBP: Slot = Slot(5);
pub(crate) const RSI: Slot = Slot(6);
pub(crate) const RDI: Slot = Slot(7);
pub(crate) const R8: Slot = Slot(8);
pub(crate) const R9: Slot = Slot(9);
pub(crate) const R10: Slot = Slot(10);
pub(crate) const R11: Slot = Slot(11);

/// The low and the high half of a vector register.
pub(crate) const fn xmm(number: usize) -> [Slot; 2] {
    [Slot(16 + number as u8), Slot(32 + number as u8)]
}

/// An x87 register, counted from the top of its stack.
pub(crate) const fn st(number: usize) -> Slot {
    Slot(48 + number as u8)
}

pub(crate) const X87_CONTROL: Slot = Slot(56);
/// The condition bits of the status word.
pub(crate) const X87_CONDITION: Slot = Slot(57);
/// A bit for each register that is in use.
pub(crate) const X87_IN_USE: Slot = Slot(58);
/// Bits 11 to 13 are the status word's top-of-stack field.
pub(crate) const X87_TOP: Slot = Slot(63);
/// Always what an empty register holds, which is quicker to choose from a slot than as a constant.
pub(crate) const X87_EMPTY: Slot = Slot(64);
pub(crate) const MXCSR: Slot = Slot(59);
/// The direction flag, as 0 or 1.
pub(crate) const BACKWARDS: Slot = Slot(60);

const CONVENTION: Convention = Convention {
    direction_flag: Some(BACKWARDS),
    ..Convention::C
};
/// The bits of `rflags` that a program can set and that change nothing here.
pub(crate) const IDLE_FLAGS: Slot = Slot(61);

/// What `rdrand` last gave.
pub(crate) const ENTROPY: Slot = Slot(62);

/// The record from which the status flags are worked out.
pub(crate) const FLAG_RECIPE: Slot = Slot(Slot::FIRST_FLAG);
pub(crate) const FLAG_LEFT: Slot = Slot(Slot::FIRST_FLAG + 1);
pub(crate) const FLAG_RIGHT: Slot = Slot(Slot::FIRST_FLAG + 2);

pub(crate) const FLAG_RECORD: [Slot; 3] = [FLAG_RECIPE, FLAG_LEFT, FLAG_RIGHT];

pub(crate) const INTEGER_ARGUMENTS: [Slot; 6] = [RDI, RSI, RDX, RCX, R8, R9];
pub(crate) const FLOAT_ARGUMENTS: usize = 8;

const RETURN_ADDRESS: u64 = 0x3eff_0000;

const fn general(names: &'static [&'static str], number: u8, width: Width, duty: Duty) -> Register {
    Register {
        names,
        slot: Slot(number),
        width,
        duty,
        float: false,
    }
}

const fn float(names: &'static [&'static str], slot: Slot, duty: Duty) -> Register {
    Register {
        names,
        slot,
        width: Width::W64,
        duty,
        float: true,
    }
}

const fn part(number: u8, width: Width, shift: u8) -> Field {
    Field {
        slot: Slot(number),
        width,
        shift,
    }
}

macro_rules! registers {
    ($width:ident; $($name:literal $number:literal $duty:ident),*;
     $($vector:literal $index:literal $vector_duty:ident),*) => {
        &[
            $(general(&[$name], $number, Width::$width, Duty::$duty),)*
            $(float(&[$vector], xmm($index)[0], Duty::$vector_duty),)*
            float(&["st0", "st(0)", "st"], st(0), Duty::Reserved),
        ]
    };
}

macro_rules! parts {
    ($($width:ident >> $shift:literal: $($name:literal $number:literal)*;)*) => {
        &[$($(($name, part($number, Width::$width, $shift)),)*)*]
    };
}

pub(crate) static CDECL: Abi = Abi {
    word: Width::W32,
    addressing: Addressing::of_bytes(Width::W32),
    registers: registers! {
        W32;
        "eax" 0 Result, "ebx" 3 Saved, "ecx" 1 Scratch, "edx" 2 Result,
        "esi" 6 Saved, "edi" 7 Saved, "ebp" 5 Saved, "esp" 4 StackPointer;
        "xmm0" 0 Result, "xmm1" 1 Scratch, "xmm2" 2 Scratch, "xmm3" 3 Scratch,
        "xmm4" 4 Scratch, "xmm5" 5 Scratch, "xmm6" 6 Scratch, "xmm7" 7 Scratch
    },
    parts: parts! {
        W16 >> 0: "ax" 0 "cx" 1 "dx" 2 "bx" 3 "sp" 4 "bp" 5 "si" 6 "di" 7;
        W8 >> 0: "al" 0 "cl" 1 "dl" 2 "bl" 3;
        W8 >> 8: "ah" 0 "ch" 1 "dh" 2 "bh" 3;
    },
    stack_pointer: RSP,
    link: Link::Stack,
    arguments: &[],
    red_zone: 0,
    convention: Convention {
        pops_result_address: true,
        ..CONVENTION
    },
    numbers: Numbers {
        strictest_alignment: 4,
        ..Numbers::C
    },
    has_console: true,
    idioms: IDIOMS,
    return_address: RETURN_ADDRESS,
    values: 0x3000_0000..0x3e00_0000,
};

pub(crate) static SYSTEM_V: Abi = Abi {
    word: Width::W64,
    addressing: Addressing::of_bytes(Width::W64),
    registers: registers! {
        W64;
        "rax" 0 Result, "rbx" 3 Saved, "rcx" 1 Scratch, "rdx" 2 Result,
        "rsi" 6 Scratch, "rdi" 7 Scratch, "rbp" 5 Saved, "rsp" 4 StackPointer,
        "r8" 8 Scratch, "r9" 9 Scratch, "r10" 10 Scratch, "r11" 11 Scratch,
        "r12" 12 Saved, "r13" 13 Saved, "r14" 14 Saved, "r15" 15 Saved;
        "xmm0" 0 Result, "xmm1" 1 Result, "xmm2" 2 Scratch, "xmm3" 3 Scratch,
        "xmm4" 4 Scratch, "xmm5" 5 Scratch, "xmm6" 6 Scratch, "xmm7" 7 Scratch,
        "xmm8" 8 Scratch, "xmm9" 9 Scratch, "xmm10" 10 Scratch, "xmm11" 11 Scratch,
        "xmm12" 12 Scratch, "xmm13" 13 Scratch, "xmm14" 14 Scratch, "xmm15" 15 Scratch
    },
    parts: parts! {
        W32 >> 0: "eax" 0 "ecx" 1 "edx" 2 "ebx" 3 "esp" 4 "ebp" 5 "esi" 6 "edi" 7
            "r8d" 8 "r9d" 9 "r10d" 10 "r11d" 11 "r12d" 12 "r13d" 13 "r14d" 14 "r15d" 15;
        W16 >> 0: "ax" 0 "cx" 1 "dx" 2 "bx" 3 "sp" 4 "bp" 5 "si" 6 "di" 7
            "r8w" 8 "r9w" 9 "r10w" 10 "r11w" 11 "r12w" 12 "r13w" 13 "r14w" 14 "r15w" 15;
        W8 >> 0: "al" 0 "cl" 1 "dl" 2 "bl" 3 "spl" 4 "bpl" 5 "sil" 6 "dil" 7
            "r8b" 8 "r9b" 9 "r10b" 10 "r11b" 11 "r12b" 12 "r13b" 13 "r14b" 14 "r15b" 15;
        W8 >> 8: "ah" 0 "ch" 1 "dh" 2 "bh" 3;
    },
    stack_pointer: RSP,
    link: Link::Stack,
    arguments: &INTEGER_ARGUMENTS,
    red_zone: 128,
    convention: CONVENTION,
    numbers: Numbers::C,
    has_console: true,
    idioms: IDIOMS,
    return_address: RETURN_ADDRESS,
    // Above 4 GiB, so that a pointer cut to 32 bits faults as it would on Linux.
    values: 0x5555_0000_0000..0x5555_4000_0000,
};

const IDIOMS: Idioms = Idioms {
    upper_dividend: Some(RDX),
    ..Idioms::NONE
};
