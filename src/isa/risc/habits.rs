//! The slips that MIPS and RISC-V have in common.

use crate::isa::handbook::habits::Slip::*;
use crate::isa::handbook::habits::{
    Conditionals, EQUAL, Families, LESS, MORE, Phrase, Rewrite, UNSIGNED,
};

#[rustfmt::skip]
pub(crate) const FAMILIES: &[Families] = &[
    ("lb lbu, lh lhu, srl sra, srli srai, div divu, rem remu, slti sltiu", 1.0, Signedness),
    ("lw lb lbu, sw sb", 0.7, Size),
    ("lw lh lhu lb, sw sh sb, lbu lh lhu", 0.3, Size),
    ("la lw", 1.0, Address),
    ("la li lb lbu lw", 0.3, Address),
    ("j jal, b jal, j call, jr jalr", 1.0, Call),
    ("add sub, addi subi, sll srl, slli srli, and or, andi ori, div rem, divu remu, lw sw, lb sb, lbu sb, lh sh", 0.6, Operation),
    ("sll sra, slli srai, or xor and, ori xori andi, mul add, mul div, neg not, li lui", 0.25, Operation),
    ("add sub mul div rem and or xor slt sll, addi subi andi ori slli sll", 0.1, Operation),
];

#[rustfmt::skip]
pub(crate) const CONDITIONALS: &[Conditionals] = &[Conditionals {
    starts: "b s c. f",
    endings: &["", "z", "i", ".s", ".d"],
    conditions: &[
        ("eq", EQUAL), ("ne", LESS | MORE), ("lt", LESS), ("le", LESS | EQUAL), ("gt", MORE), ("ge", MORE | EQUAL),
        ("ltu", UNSIGNED | LESS), ("leu", UNSIGNED | LESS | EQUAL), ("gtu", UNSIGNED | MORE), ("geu", UNSIGNED | MORE | EQUAL),
    ],
    is_optional: false,
}];

#[rustfmt::skip]
pub(crate) const REWRITES: &[Rewrite] = &[
    ("move mv", "{0}, {1}", "addi {0}, {1}, 1 | addi {0}, {1}, -1", 0.3, OffByOne),
    ("move mv", "{0}, {1}", "addi {0}, {1}, 48 | addi {0}, {1}, -48", 0.3, Character),
    ("move mv", "{0}, {1}", "addi {0}, {1}, 4 | addi {0}, {1}, -4 | sll {0}, {1}, 2 | slli {0}, {1}, 2", 0.2, Size),
    ("move mv", "{0}, {1}", "add {0}, {0}, {1}", 0.4, Operation),
    ("move mv", "{0}, {1}", "neg {0}, {1}", 0.08, Operation),
    ("move mv", "{0}, {1}", "lw {0}, 0({1}) | lb {0}, 0({1}) | lbu {0}, 0({1}) | sw {1}, 0({0})", 0.4, Address),
    ("li", "{0}, {1}", "addi {0}, {0}, {1}", 0.2, Operation),
    ("addi addiu", "{0}, {1}, {2}", "lw {0}, {2}({1})", 0.3, Address),
    ("addi addiu", "{0}, {0}, {1}", "li {0}, {1}", 0.2, Operation),
    ("lw lb lbu", "{0}, {1}({2})", "addi {0}, {2}, {1}", 0.4, Address),
    ("jal", "{0}, {1}", "jal {1} | j {1}", 0.6, Call),
    ("add addu", "{0}, {1}, {2}", "lw {0}, 0({2})\nadd {0}, {1}, {0}", 0.05, Address),
    ("j b", "{0}", "jr {0}", 0.2, Call),
];

#[rustfmt::skip]
pub(crate) const LINES: &[Phrase] = &[
    ("li {r}, 0", 0.25, NoStart),
    ("li {r}, 1", 0.08, NoStart),
    ("li {r}, -1 | li {r}, 10 | li {r}, 4 | li {r}, 2", 0.02, NoStart),
    ("li {r}, {c}", 0.015, NoStart),
    ("addi {r}, {r}, 1 | addi {r}, {r}, -1 | addi {r}, {r}, 4", 0.15, NoStep),
    ("addi {r}, {r}, -4 | addi {r}, {r}, 2 | addi {r}, {r}, 8", 0.03, NoStep),
    ("addi {r}, {r}, 48 | addi {r}, {r}, -48", 0.08, NoConversion),
    ("addi {r}, {r}, 32 | addi {r}, {r}, -32 | addi {r}, {r}, -26 | neg {r}, {r} | andi {r}, {r}, 1 | andi {r}, {r}, 255", 0.015, NoConversion),
    ("add {r}, {r}, {s}", 0.015, NoLine),
    ("sub {r}, {r}, {s} | mul {r}, {r}, {s} | rem {r}, {r}, {s}", 0.004, NoLine),
    ("lw {r}, {m} | sw {r}, {m}", 0.015, NoStore),
    ("lw {r}, 0({r}) | lw {r}, 4({r})", 0.04, NoStore),
    ("lw {r}, 0({s}) | sw {r}, 0({s}) | sb {r}, 0({s}) | lb {r}, 0({s})", 0.004, NoStore),
    ("sw {r}, 4({s}) | lw {r}, 4({s})", 0.002, NoStore),
    ("la {r}, {d} | lw {r}, {d}", 0.012, NoCopy),
    ("addi {r}, {s}, -1 | addi {r}, {s}, 1", 0.004, NoStart),
    ("beq {r}, {s}, {l} | bge {r}, {s}, {l} | blt {r}, {s}, {l}", 0.0015, NoGuard),
    ("jal {u}", 0.2, NoLine),
    ("j {l}", 0.2, NoExit),
    ("beqz {r}, {l} | blez {r}, {l}", 0.008, NoGuard),
    ("bltz {r}, {l} | bgez {r}, {l} | bnez {r}, {l}", 0.002, NoGuard),
];
