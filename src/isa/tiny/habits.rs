//! The slips that people make in `tiny`.

use crate::isa::handbook::habits::Slip::*;
use crate::isa::handbook::habits::{Conditionals, EQUAL, Habits, LESS, MORE};

#[rustfmt::skip]
pub(super) const HABITS: Habits = Habits {
    families: &[&[
        ("add sub, addi subi, addd subd, push pop, load store", 0.6, Operation),
        ("mul add, mul div, muli divi", 0.25, Operation),
        ("add sub mul div, addi subi muli divi, addd subd muld divd", 0.1, Operation),
    ]],
    endings: &[("", "i", Cell), ("i", "d", Cell), ("", "d", Cell)],
    conditionals: &[Conditionals {
        starts: "b",
        endings: &["", "i"],
        conditions: &[("eq", EQUAL), ("ne", LESS | MORE), ("lt", LESS), ("le", LESS | EQUAL)],
        is_optional: false,
    }],
    swaps_comparisons: true,
    opposites: "push pop, sub add",
    lines: &[&[
        ("ADDd 0 0 {r}", 0.25, NoStart),
        ("ADDd 0 1 {r}", 0.1, NoStart),
        ("MULi {r} 2 {r} | DIVi {r} 2 {r} | ADDi {s} 1 {r} | SUBi {s} 1 {r}", 0.01, NoStep),
        ("ADDi {r} 1 {r} | SUBi {r} 1 {r}", 0.15, NoStep),
        ("ADDi {s} 0 {r}", 0.04, NoCopy),
        ("ADD {r} {s} {r}", 0.015, NoLine),
        ("SUB {r} {s} {r} | MUL {r} {s} {r}", 0.005, NoLine),
        ("ADDi {s} 0 *{r} | ADDi *{s} 0 {r}", 0.01, NoStore),
        ("PUSH {r} | POP {r} | PUSH 0x07 | POP 0x07", 0.08, NoStack),
        ("ADDd 0 {l} 0x07", 0.15, NoLine),
        ("JMPi {l}", 0.2, NoExit),
        ("JMP 0x07 | HALT", 0.5, NoExit),
        ("BEQ {r} {s} {l} | BLE {r} {s} {l} | BLT {r} {s} {l}", 0.002, NoGuard),
        ("BEQi {r} 0 {l} | BLEi {r} 0 {l}", 0.008, NoGuard),
    ]],
    pushes: &[("PUSH {r}", "POP {r}")],
    wrappers: &[("*", ""), ("&", "")],
    ..Habits::NONE
};
