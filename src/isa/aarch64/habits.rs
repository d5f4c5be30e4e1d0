//! The slips that people make in AArch64.

use crate::isa::handbook::habits::Slip::*;
use crate::isa::handbook::habits::{self, Conditionals, Habits};
use crate::isa::nzcv::habits::{CONDITIONS, FAMILIES, LINES, REWRITES};

/// The names of the registers alone say how wide they are.
const fn size(bits: u32) -> habits::Size {
    habits::Size {
        bits,
        suffix: "",
        keyword: "",
    }
}

#[rustfmt::skip]
pub(super) const HABITS: Habits = Habits {
    families: &[FAMILIES, &[
        ("sxtw uxtw, scvtf ucvtf, fcvtzs fcvtzu", 1.0, Signedness),
        ("br blr", 1.0, Call),
        ("adr adrp ldr", 0.6, Address),
        ("cbz cbnz, tbz tbnz, madd msub, ldp stp, scvtf fmov", 0.6, Operation),
        ("fadd fsub fmul fdiv, csel csinc", 0.1, Operation),
    ]],
    endings: &[("", "s", Condition)],
    conditionals: &[Conditionals { starts: "b. b", endings: &[""], conditions: CONDITIONS, is_optional: true }],
    rewrites: &[REWRITES, &[
        ("stp ldp", "{0}, {1}, [{2}, {3}]", "{op} {0}, {1}, [{2}, {3}]! | {op} {0}, {1}, [{2}], {3}", 0.8, Stack),
        ("stp ldp", "{0}, {1}, [{2}, {3}]!", "{op} {0}, {1}, [{2}, {3}] | {op} {0}, {1}, [{2}], {3}", 0.8, Stack),
        ("stp ldp", "{0}, {1}, [{2}], {3}", "{op} {0}, {1}, [{2}, {3}] | {op} {0}, {1}, [{2}, {3}]!", 0.8, Stack),
        ("ldp", "{0}, {1}, [{2}]", "ldp {0}, {1}, [{2}], #16 | ldp {0}, {1}, [{2}], #32", 0.8, Stack),
        ("ldr", "w{0}, [{1}]", "ldrsw x{0}, [{1}]", 0.6, Signedness),
        ("ldr", "w{0}, [{1}], {2}", "ldrsw x{0}, [{1}], {2}", 0.6, Signedness),
        ("ldr", "w{0}, [{1}, {2}, {3}]", "ldrsw x{0}, [{1}, {2}, {3}]", 0.6, Signedness),
        ("ldr str", "x{0}, [{1}]", "{op}b w{0}, [{1}]", 0.5, Size),
        ("adrp", "{0}, {1}", "adrp {0}, {1}\nadd {0}, {0}, :lo12:{1}", 0.8, Address),
    ]],
    opposites: "str ldr, strb ldrb, stp ldp, sub add",
    copies: "mov fmov",
    lines: &[LINES, &[
        ("cbz {r}, {l} | cbnz {r}, {l}", 0.008, NoGuard),
        ("strb wzr, [{r}] | str wzr, [{r}]", 0.04, NoStore),
        ("ldp x29, x30, [sp], #16 | ldp x29, x30, [sp], #32", 0.1, NoStack),
        ("mov x8, #64 | mov x8, #63", 0.1, NoLine),
        ("ret | mov x8, #93\nsvc #0", 0.5, NoExit),
    ]],
    pushes: &[("str {r}, [sp, #-16]!", "ldr {r}, [sp], #16")],
    frame: Some(("str {r}, [sp, #{k}]", "ldr {r}, [sp, #{k}]")),
    scaled: Some(["{r}, lsl #{n}"; 2]),
    displaced: Some("{a}, #{k}"),
    sizes: &[size(32), size(64)],
    ..Habits::NONE
};
