//! The slips that people make in MIPS.

use crate::isa::handbook::habits::Habits;
use crate::isa::handbook::habits::Slip::*;
use crate::isa::risc::habits::{CONDITIONALS, FAMILIES, LINES, REWRITES};

#[rustfmt::skip]
pub(super) const HABITS: Habits = Habits {
    families: &[FAMILIES, &[
        ("srlv srav, mult multu", 1.0, Signedness),
        ("add addu, addi addiu, sub subu", 0.3, Signedness),
        ("l.s l.d, s.s s.d, lwc1 ldc1, swc1 sdc1", 0.7, Size),
        ("addu subu, sllv srlv, mfhi mflo, rol ror, bc1t bc1f, mtc1 mfc1, cvt.s.w cvt.w.s, cvt.d.w cvt.w.d, movn movz", 0.6, Operation),
        ("addu subu mul or, mult div, and nor, add.s sub.s mul.s div.s, add.d sub.d mul.d div.d", 0.1, Operation),
    ]],
    endings: &[("", "i", Cell), (".s", ".d", Width)],
    conditionals: CONDITIONALS,
    rewrites: &[REWRITES],
    opposites: "sw lw, sb lb, sub add, s.s l.s",
    copies: "move mov.s mov.d",
    filler: "nop",
    lines: &[LINES, &[
        ("move {r}, {s}", 0.04, NoCopy),
        ("sll {r}, {r}, 2", 0.1, NoConversion),
        ("mflo {r} | mfhi {r} | sll {r}, {r}, 1 | srl {r}, {r}, 1", 0.04, NoConversion),
        ("sb $zero, 0({r}) | sw $zero, 0({r}) | sw $zero, 4({r})", 0.04, NoStore),
        ("beq {r}, 10, {l} | beq {r}, 1, {l}", 0.004, NoGuard),
        ("cvt.s.w {f}, {f} | cvt.d.w {f}, {f} | cvt.w.s {f}, {f}", 0.15, NoConversion),
        ("mov.s {f}, {g} | mov.d {f}, {g} | mov.s $f12, {f} | mov.d $f12, {f}", 0.04, NoCopy),
        ("jr $ra | li $v0, 10\nsyscall", 0.5, NoExit),
        ("syscall | li $v0, 1 | li $v0, 4 | li $v0, 5 | li $v0, 8 | li $v0, 11", 0.1, NoLine),
        ("li $a0, 10\nli $v0, 11\nsyscall | li $a0, 32\nli $v0, 11\nsyscall | li $v0, 1\nsyscall | li $v0, 4\nsyscall", 0.02, NoLine),
        ("addi $sp, $sp, 4 | addi $sp, $sp, -4 | addi $sp, $sp, 8 | addi $sp, $sp, -8", 0.05, NoStack),
        ("sll {r}, {s}, 2", 0.006, NoConversion),
        ("sw {r}, {d}", 0.012, NoStore),
    ]],
    pushes: &[("addi $sp, $sp, -4\nsw {r}, 0($sp)", "lw {r}, 0($sp)\naddi $sp, $sp, 4")],
    frame: Some(("sw {r}, {k}($sp)", "lw {r}, {k}($sp)")),
    ..Habits::NONE
};
