//! The slips that ARM and AArch64 have in common.

use crate::isa::handbook::habits::Slip::*;
use crate::isa::handbook::habits::{EQUAL, Families, LESS, MORE, Phrase, Rewrite, UNSIGNED};

#[rustfmt::skip]
pub(crate) const CONDITIONS: &[(&str, u8)] = &[
    ("eq", EQUAL), ("ne", LESS | MORE), ("lt", LESS), ("le", LESS | EQUAL), ("gt", MORE), ("ge", MORE | EQUAL),
    ("lo", UNSIGNED | LESS), ("ls", UNSIGNED | LESS | EQUAL), ("hi", UNSIGNED | MORE), ("hs", UNSIGNED | MORE | EQUAL),
    ("mi", LESS), ("pl", MORE | EQUAL), ("cc", UNSIGNED | LESS), ("cs", UNSIGNED | MORE | EQUAL),
];

#[rustfmt::skip]
pub(crate) const FAMILIES: &[Families] = &[
    ("ldrb ldrsb, ldrh ldrsh, lsr asr, sdiv udiv, smull umull, sxtb uxtb, sxth uxth", 1.0, Signedness),
    ("ldr ldrb ldrh, str strb strh", 0.7, Size),
    ("b bl", 1.0, Call),
    ("ldr str, ldrb strb, add sub, adds subs, lsl lsr, and orr eor, cmp tst", 0.6, Operation),
    ("mul add, mul sdiv, mov mvn, mov neg, cmp cmn, and bic, add adc, lsl asr", 0.25, Operation),
    ("add sub mul sdiv and orr eor lsl", 0.1, Operation),
];

#[rustfmt::skip]
pub(crate) const REWRITES: &[Rewrite] = &[
    ("mov", "{0}, {1}", "add {0}, {1}, #1 | sub {0}, {1}, #1", 0.3, OffByOne),
    ("mov", "{0}, {1}", "add {0}, {1}, #48 | sub {0}, {1}, #48", 0.3, Character),
    ("mov", "{0}, {1}", "add {0}, {0}, {1}", 0.4, Operation),
    ("mov", "{0}, {1}", "ldr {0}, [{1}] | ldrb {0}, [{1}] | str {1}, [{0}]", 0.5, Address),
    ("add", "{0}, {1}, {2}", "ldr {0}, [{1}, {2}]", 0.3, Address),
    ("add sub", "{0}, {1}, {2}", "{op} {0}, {1}, {2}, lsl #2 | {op} {0}, {1}, {2}, lsl #3", 0.3, Size),
    ("ldr ldrb", "{0}, [{1}]", "mov {0}, {1}", 0.5, Address),
    ("ldr", "{0}, [{1}, {2}]", "add {0}, {1}, {2}", 0.5, Address),
    ("", "{0}, [{1}]", "{op} {0}, [{1}], #1 | {op} {0}, [{1}], #4 | {op} {0}, [{1}], #8", 0.4, NoStep),
    ("", "{0}, [{1}, {2}]", "{op} {0}, [{1}], {2} | {op} {0}, [{1}, {2}]!", 0.6, NoStep),
    ("", "{0}, [{1}, {2}]!", "{op} {0}, [{1}], {2} | {op} {0}, [{1}, {2}]", 0.8, OffByOne),
    ("", "{0}, [{1}], {2}", "{op} {0}, [{1}, {2}]! | {op} {0}, [{1}, {2}] | {op} {0}, [{1}]", 0.6, OffByOne),
];

#[rustfmt::skip]
pub(crate) const LINES: &[Phrase] = &[
    ("mov {r}, #0", 0.25, NoStart),
    ("mov {r}, #1", 0.08, NoStart),
    ("add {r}, {r}, #1 | sub {r}, {r}, #1 | add {r}, {r}, #4 | add {r}, {r}, #8", 0.15, NoStep),
    ("add {r}, {r}, #48 | sub {r}, {r}, #48 | lsl {r}, {r}, #2", 0.08, NoConversion),
    ("mov {r}, {s}", 0.04, NoCopy),
    ("add {r}, {r}, {s} | cmp {r}, {s}", 0.015, NoLine),
    ("cmp {r}, #0 | svc #0", 0.05, NoLine),
    ("ldr {r}, {m} | str {r}, {m}", 0.015, NoStore),
    ("ldr {r}, [{r}]", 0.04, NoStore),
    ("ldr {r}, [{s}] | str {r}, [{s}] | strb {r}, [{s}]", 0.004, NoStore),
    ("ldr {r}, ={d}", 0.012, NoCopy),
    ("bl {u}", 0.2, NoLine),
    ("b {l}", 0.2, NoExit),
    ("beq {l} | bne {l} | blt {l} | bge {l} | ble {l}", 0.008, NoGuard),
];
