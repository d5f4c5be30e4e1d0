//! What MIPS adds to its table, to make a handbook.

use super::assembler::{self, SYNTAX};
use super::registers::{HI, LO};
use super::{ABI, Dialect, program};
use crate::isa::handbook::{Handbook, SystemCall, registers};
use crate::isa::risc::TableHandbook;
use crate::isa::services::Service;

#[rustfmt::skip]
const NOTES: &[(&str, &str)] = &[
    ("$at", "The assembler's own: pseudo-instructions overwrite it."),
    ("$v0", "It also takes the number of a system call."),
    ("$t0 $t1 $t2 $t3 $t4 $t5 $t6 $t7 $t8 $t9", "For temporary values."),
    ("$s0 $s1 $s2 $s3 $s4 $s5 $s6 $s7", "For values that must outlast a call."),
    ("$k0 $k1", "Kept for the handler of exceptions."),
    ("$gp", "The global pointer, which is set at start-up to an address among the data."),
    ("$fp", "The frame pointer."),
    ("$f12 $f14", "It carries a floating-point argument."),
    ("hi", "The high half of a product, or the remainder of a division; `mfhi` reads it."),
    ("lo", "The low half of a product, or the quotient of a division; `mflo` reads it."),
];

#[rustfmt::skip]
const SENTENCES: &[(&str, &str)] = &[
    ("blt", "Go to label if a < b, signed."),
    ("bltu", "Go to label if a < b, unsigned."),
    ("ble", "Go to label if a <= b, signed."),
    ("bleu", "Go to label if a <= b, unsigned."),
    ("bgt", "Go to label if a > b, signed."),
    ("bgtu", "Go to label if a > b, unsigned."),
    ("bge", "Go to label if a >= b, signed."),
    ("bgeu", "Go to label if a >= b, unsigned."),
    ("sgt", "rd = 1 if a > b, signed, or else 0."),
    ("sgtu", "rd = 1 if a > b, unsigned, or else 0."),
    ("sle", "rd = 1 if a <= b, signed, or else 0."),
    ("sleu", "rd = 1 if a <= b, unsigned, or else 0."),
    ("sge", "rd = 1 if a >= b, signed, or else 0."),
    ("sgeu", "rd = 1 if a >= b, unsigned, or else 0."),
    ("subi", "rd = rs - value; overflow is a fault."),
    ("subiu", "rd = rs - value, wrapping around."),
    ("neg", "rd = -rs; overflow is a fault."),
    ("negu", "rd = -rs, wrapping around."),
    ("rol", "rd = rs, rotated left by b bits."),
    ("ror", "rd = rs, rotated right by b bits."),
    ("mulo", "rd = a × b, signed; overflow is a fault."),
    ("mulou", "rd = a × b, unsigned; overflow is a fault."),
    ("rem mod", "rd = the remainder of a / b, signed; b = 0 is a fault."),
    ("remu modu", "rd = the remainder of a / b, unsigned; b = 0 is a fault."),
    ("dbg_print_char", "Print a as a character, keeping $a0 and $v0."),
    ("dbg_print_str", "Print the string at the address a, keeping $a0 and $v0."),
];

pub(crate) fn handbook(dialect: Dialect) -> impl Handbook {
    const NUMBERS: u64 = 64;
    let convention = program::convention(dialect);
    let call = |number| {
        let (name, sentence) = Service::numbered(number)?.help();
        Some(SystemCall {
            instruction: "syscall",
            register: "$v0".to_owned(),
            number,
            name,
            summary: convention.explain(sentence, &ABI),
        })
    };
    let mut registers = registers(&ABI, "", NOTES);
    for register in &mut registers {
        register
            .field
            .take_if(|field| [HI, LO].contains(&field.slot));
    }
    TableHandbook {
        syntax: &SYNTAX,
        sentences: SENTENCES,
        habits: &super::habits::HABITS,
        style: assembler::style(dialect),
        float_bits: 32,
        registers,
        system_calls: (0..NUMBERS).filter_map(call).collect(),
    }
}
