//! The slips that people make on the LC-3.

use crate::isa::handbook::habits::Slip::*;
use crate::isa::handbook::habits::{Conditionals, EQUAL, Habits, LESS, MORE};

#[rustfmt::skip]
pub(super) const HABITS: Habits = Habits {
    families: &[&[
        ("ld lea, ld ldi, st sti", 1.0, Address),
        ("lea ldi", 0.3, Address),
        ("br jsr, brnzp jsr, jmp jsrr", 1.0, Call),
        ("out puts, getc in", 0.8, Service),
        ("add and, ld st, ldr str, ldi sti, ret halt", 0.6, Operation),
    ]],
    conditionals: &[Conditionals {
        starts: "br",
        endings: &[""],
        conditions: &[
            ("z", EQUAL), ("np", LESS | MORE), ("n", LESS), ("nz", LESS | EQUAL), ("p", MORE), ("zp", MORE | EQUAL),
            ("nzp", LESS | EQUAL | MORE),
        ],
        is_optional: true,
    }],
    rewrites: &[&[
        ("add", "{0}, {1}, {2}", "LDR {0}, {1}, {2}", 0.4, Address),
        ("ldr", "{0}, {1}, {2}", "ADD {0}, {1}, {2}", 0.4, Address),
    ]],
    opposites: "st ld, str ldr",
    lines: &[&[
        ("AND {r}, {r}, #0", 0.25, NoStart),
        ("ADD {r}, {r}, #1 | ADD {r}, {r}, #-1", 0.15, NoStep),
        ("ADD {r}, {r}, #2 | ADD {r}, {r}, #0 | NOT {r}, {r}", 0.04, NoLine),
        ("ADD {r}, {s}, #0", 0.04, NoCopy),
        ("ADD {r}, {r}, {s}", 0.015, NoLine),
        ("LD {r}, {d} | ST {r}, {d} | LEA {r}, {d}", 0.015, NoStore),
        ("LDR {r}, {r}, #0", 0.04, NoStore),
        ("LDR {r}, {s}, #0 | STR {r}, {s}, #0", 0.004, NoStore),
        ("LDR R7, R6, #0 | LDR R7, R6, #1 | LDR R7, R5, #2 | LDR R5, R6, #0 | LDR R5, R5, #1", 0.04, NoStack),
        ("JSR {u}", 0.2, NoLine),
        ("BR {l}", 0.2, NoExit),
        ("RET | HALT", 0.5, NoExit),
        ("BRz {l} | BRn {l} | BRnz {l} | BRp {l}", 0.03, NoGuard),
        ("OUT | PUTS | GETC", 0.05, NoLine),
    ]],
    pushes: &[("ADD R6, R6, #-1\nSTR {r}, R6, #0", "LDR {r}, R6, #0\nADD R6, R6, #1")],
    ..Habits::NONE
};
