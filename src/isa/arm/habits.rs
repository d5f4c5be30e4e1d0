//! The slips that people make in 32-bit ARM.

use crate::isa::handbook::habits::Slip::*;
use crate::isa::handbook::habits::{Conditionals, Habits};
use crate::isa::nzcv::habits::{CONDITIONS, FAMILIES, LINES, REWRITES};

#[rustfmt::skip]
pub(super) const HABITS: Habits = Habits {
    families: &[FAMILIES, &[
        ("lsrs asrs", 1.0, Signedness),
        ("bx blx", 1.0, Call),
        ("sub rsb, push pop, mla mls, lsls lsrs, ldmia ldmdb, stmia stmdb", 0.6, Operation),
    ]],
    endings: &[("", "s", Condition), (".f32", ".f64", Width)],
    conditionals: &[Conditionals {
        starts: "b bl bx mov mvn add sub rsb mul and orr eor lsl lsr ldr str ldrb strb cmp pop",
        endings: &[""],
        conditions: CONDITIONS,
        is_optional: true,
    }],
    rewrites: &[REWRITES, &[
        ("ldr", "{0}, {1}", "ldr {0}, ={1}", 0.6, Address),
        ("ldr", "{0}, ={1}", "ldr {0}, {1}", 0.8, Address),
        ("ldr", "{0}, ={1}", "ldr {0}, ={1}\nldr {0}, [{0}]", 0.4, Address),
    ]],
    opposites: "push pop, str ldr, strb ldrb, sub add",
    copies: "mov",
    lines: &[LINES, &[
        ("bx lr | pop {pc} | mov r7, #1\nsvc #0", 0.5, NoExit),
        ("mov r7, #4 | mov r7, #3 | mov r7, #1", 0.1, NoLine),
        ("push {{r}} | pop {{r}}", 0.04, NoStack),
    ]],
    pushes: &[("push {{r}}", "pop {{r}}")],
    wrappers: &[("#", "")],
    scaled: Some(["{r}, lsl #{n}"; 2]),
    displaced: Some("{a}, #{k}"),
    ..Habits::NONE
};
