//! The slips that people make in RISC-V.

use crate::isa::handbook::habits::Slip::*;
use crate::isa::handbook::habits::{Families, Habits, Phrase};
use crate::isa::risc::habits::{self as risc, CONDITIONALS, REWRITES};

#[rustfmt::skip]
const FAMILIES: &[Families] = &[
    ("mulh mulhu, fcvt.s.w fcvt.s.wu, fcvt.d.w fcvt.d.wu", 1.0, Signedness),
    ("flw fld, fsw fsd", 0.7, Size),
    ("fcvt.s.w fmv.s.x fmv.w.x, fcvt.w.s fmv.x.s fmv.x.w, fmin.s fmax.s, fmin.d fmax.d", 0.6, Operation),
    ("mul mulh", 0.25, Operation),
    ("fadd.s fsub.s fmul.s fdiv.s, fadd.d fsub.d fmul.d fdiv.d", 0.1, Operation),
];

#[rustfmt::skip]
const LINES: &[Phrase] = &[
    ("mv {r}, {s}", 0.04, NoCopy),
    ("slli {r}, {r}, 2", 0.1, NoConversion),
    ("slli {r}, {r}, 1 | srli {r}, {r}, 1", 0.04, NoConversion),
    ("sb zero, 0({r}) | sw zero, 0({r}) | sw zero, 4({r})", 0.04, NoStore),
    ("fmv.s {f}, {g} | fmv.d {f}, {g} | fmv.s fa0, {f} | fmv.d fa0, {f}", 0.04, NoCopy),
    ("ret | li a7, 10\necall | li a0, 10\necall", 0.5, NoExit),
    ("ecall | li a7, 1 | li a7, 4 | li a7, 5 | li a7, 8 | li a7, 11", 0.1, NoLine),
    ("li a0, 10\nli a7, 11\necall | li a0, 32\nli a7, 11\necall | li a7, 1\necall | li a7, 4\necall", 0.02, NoLine),
    ("slli {r}, {s}, 2", 0.006, NoConversion),
];

#[rustfmt::skip]
pub(super) const HABITS_32: Habits = Habits {
    families: &[risc::FAMILIES, FAMILIES],
    endings: &[("", "i", Cell), (".s", ".d", Width)],
    conditionals: CONDITIONALS,
    rewrites: &[REWRITES],
    opposites: "sw lw, sb lb, sd ld, sub add, fsw flw, fsd fld",
    copies: "mv fmv.s fmv.d",
    lines: &[risc::LINES, LINES],
    pushes: &[("addi sp, sp, -16\nsw {r}, 0(sp)", "lw {r}, 0(sp)\naddi sp, sp, 16")],
    frame: Some(("sw {r}, {k}(sp)", "lw {r}, {k}(sp)")),
    ..Habits::NONE
};

#[rustfmt::skip]
pub(super) const HABITS_64: Habits = Habits {
    families: &[risc::FAMILIES, FAMILIES, &[
        ("lw lwu, srlw sraw, srliw sraiw, divw divuw, remw remuw, fcvt.d.l fcvt.d.lu", 1.0, Signedness),
        ("ld lw, sd sw", 1.0, Size),
        ("ld lb lbu, sd sb", 0.4, Size),
        ("fcvt.d.l fcvt.d.w, fcvt.l.d fcvt.w.d, fcvt.s.l fcvt.s.w", 0.8, Width),
        ("la ld", 1.0, Address),
        ("ld sd, addw subw, divw remw, slliw srliw, fcvt.d.l fmv.d.x, fcvt.l.d fmv.x.d", 0.6, Operation),
    ]],
    endings: &[("", "i", Cell), ("w", "iw", Cell), ("", "w", Width), (".s", ".d", Width)],
    rewrites: &[REWRITES, &[
        ("mv", "{0}, {1}", "ld {0}, 0({1}) | sd {1}, 0({0})", 0.4, Address),
        ("mv", "{0}, {1}", "addi {0}, {1}, 8 | addi {0}, {1}, -8 | slli {0}, {1}, 3 | sext.w {0}, {1}", 0.2, Size),
        ("addi", "{0}, {1}, {2}", "ld {0}, {2}({1})", 0.3, Address),
        ("ld", "{0}, {1}({2})", "addi {0}, {2}, {1}", 0.4, Address),
    ]],
    lines: &[risc::LINES, LINES, &[
        ("addi {r}, {r}, 8 | addi {r}, {r}, -8", 0.15, NoStep),
        ("slli {r}, {r}, 3", 0.1, NoConversion),
        ("ld {r}, {m} | sd {r}, {m}", 0.015, NoStore),
        ("ld {r}, 0({r}) | ld {r}, 8({r}) | sd zero, 0({r}) | sd zero, 8({r})", 0.04, NoStore),
        ("ld {r}, 0({s}) | sd {r}, 0({s}) | ld {r}, 8({s}) | sd {r}, 8({s})", 0.004, NoStore),
    ]],
    pushes: &[("addi sp, sp, -16\nsd {r}, 0(sp)", "ld {r}, 0(sp)\naddi sp, sp, 16")],
    frame: Some(("sd {r}, {k}(sp)", "ld {r}, {k}(sp)")),
    ..HABITS_32
};
