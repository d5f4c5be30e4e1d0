//! What RISC-V adds to its table, to make a handbook.

use super::{RiscV, calls};
use crate::isa::handbook::{Handbook, registers};
use crate::isa::risc::TableHandbook;

#[rustfmt::skip]
const NOTES: &[(&str, &str)] = &[
    ("gp", "The global pointer, which start-up code may point at the data."),
    ("tp", "The thread pointer, which is left to the system."),
    ("t0 t1 t2 t3 t4 t5 t6", "For temporary values."),
    ("s0", "The frame pointer, where one is kept."),
    ("s1 s2 s3 s4 s5 s6 s7 s8 s9 s10 s11", "For values that must outlast a call."),
    ("fa0 fa1 fa2 fa3 fa4 fa5 fa6 fa7", "It carries a floating-point argument."),
];

#[rustfmt::skip]
const SENTENCES: &[(&str, &str)] = &[
    ("jr", "go to the address in rs1, plus any offset."),
    ("scall", "an older name for `ecall`."),
    ("sbreak", "an older name for `ebreak`."),
    ("fmv.s.x", "an older name for `fmv.w.x`."),
    ("fmv.x.s", "an older name for `fmv.x.w`."),
    ("unimp", "stop with a fault, to mark code that must never run."),
    ("seqz", "rd = 1 if rs1 = 0, or else 0."),
    ("snez", "rd = 1 if rs1 ≠ 0, or else 0."),
    ("sltz", "rd = 1 if rs1 < 0, or else 0."),
    ("sgtz", "rd = 1 if rs1 > 0, or else 0."),
    ("seq", "rd = 1 if rs1 = rs2, or else 0."),
    ("sne", "rd = 1 if rs1 ≠ rs2, or else 0."),
    ("sgt", "rd = 1 if rs1 > rs2, signed, or else 0."),
    ("sgtu", "rd = 1 if rs1 > rs2, unsigned, or else 0."),
    ("sle", "rd = 1 if rs1 ≤ rs2, signed, or else 0."),
    ("sleu", "rd = 1 if rs1 ≤ rs2, unsigned, or else 0."),
    ("sge", "rd = 1 if rs1 ≥ rs2, signed, or else 0."),
    ("sgeu", "rd = 1 if rs1 ≥ rs2, unsigned, or else 0."),
    ("bgt", "go to the target if rs1 > rs2, signed."),
    ("bgtu", "go to the target if rs1 > rs2, unsigned."),
    ("ble", "go to the target if rs1 ≤ rs2, signed."),
    ("bleu", "go to the target if rs1 ≤ rs2, unsigned."),
    ("beqz", "go to the target if rs1 = 0."),
    ("bnez", "go to the target if rs1 ≠ 0."),
    ("bltz", "go to the target if rs1 < 0."),
    ("blez", "go to the target if rs1 ≤ 0."),
    ("bgtz", "go to the target if rs1 > 0."),
    ("bgez", "go to the target if rs1 ≥ 0."),
    ("sext.b", "rd = the low byte of rs1, extended with its sign."),
    ("sext.h", "rd = the low 16 bits of rs1, extended with its sign."),
    ("zext.b", "rd = the low byte of rs1, extended with zeros."),
    ("zext.h", "rd = the low 16 bits of rs1, extended with zeros."),
    ("sext.w", "rd = the low 32 bits of rs1, extended with their sign."),
    ("zext.w", "rd = the low 32 bits of rs1, extended with zeros."),
    ("fmv.s fmv.d", "fd = fs1."),
    ("fneg.s fneg.d", "fd = -fs1."),
    ("fabs.s fabs.d", "fd = the magnitude of fs1."),
    ("fgt.s fgt.d", "rd = 1 if fs1 > fs2, or else 0."),
    ("fge.s fge.d", "rd = 1 if fs1 ≥ fs2, or else 0."),
    ("csrw csrwi", "write a control register."),
    ("csrs csrsi", "set the given bits in a control register."),
    ("csrc csrci", "clear the given bits in a control register."),
    ("frcsr frsr", "rd = fcsr, the floating-point control and status register."),
    ("frrm", "rd = frm, the rounding mode."),
    ("frflags", "rd = fflags, the flags of floating-point exceptions."),
    ("fscsr fssr", "set fcsr, and give its old value in rd."),
    ("fsrm fsrmi", "set the rounding mode, and give the old one in rd."),
    ("fsflags fsflagsi", "set the flags of floating-point exceptions, and give the old ones in rd."),
    ("rdcycle", "rd = as much of the count of cycles as fits."),
    ("rdcycleh", "rd = the high half of the count of cycles."),
    ("rdinstret", "rd = as much of the count of instructions as fits."),
    ("rdinstreth", "rd = the high half of the count of instructions."),
    ("rdtime", "rd = as much of the timer as fits."),
    ("rdtimeh", "rd = the high half of the timer."),
];

pub(crate) fn handbook(isa: RiscV) -> impl Handbook {
    TableHandbook {
        syntax: isa.base.syntax,
        sentences: SENTENCES,
        habits: isa.base.habits,
        style: isa.dialect.style(),
        float_bits: 64,
        registers: registers(isa.base.abi, "", NOTES),
        system_calls: calls::listed(isa),
    }
}
