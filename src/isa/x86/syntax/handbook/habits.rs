//! The slips that people make in x86, in each syntax.

use crate::isa::handbook::habits::Slip::*;
use crate::isa::handbook::habits::{
    self, Conditionals, EQUAL, Families, Habits, LESS, MORE, Phrase, Rewrite, UNSIGNED, Widening,
};

#[rustfmt::skip]
const FAMILIES: &[Families] = &[
    ("shr sar, div idiv, mul imul, movzx movsx, movzbl movsbl, movzwl movswl, movzbq movsbq, movzwq movswq", 1.0, Signedness),
    ("cdq cqo cwd cdqe, cltd cqto cwtd cltq, movss movsd, movsb movsw movsd movsq, stosb stosd stosq, lodsb lodsd lodsq", 0.7, Size),
    ("lea mov", 1.0, Address),
    ("jmp call", 1.0, Call),
    ("add sub, inc dec, shl shr, sal sar, and or, rol ror, push pop, cmp test, neg not, cld std", 0.6, Operation),
    ("shl sar, sal shr, or xor and, mov add, mul add, imul add, mul div, cmp sub, and test, mov xchg, add adc, sub sbb, \
      shl rol, shr ror, ret leave, loop jmp jnz", 0.25, Operation),
    ("mov add sub imul and or xor cmp shl, imul idiv, inc dec neg not, addsd subsd mulsd divsd, addss subss mulss divss, \
      maxsd minsd, cvttsd2si cvtsd2si, fadd fsub fmul fdiv fsubr fdivr, faddp fsubp fmulp fdivp fsubrp fdivrp", 0.1, Operation),
    ("jmp je jne jl jle jg jge", 0.08, Condition),
];

#[rustfmt::skip]
const ANY_SYNTAX: Habits = Habits {
    families: &[FAMILIES],
    endings: &[("ss", "sd", Width)],
    conditionals: &[Conditionals {
        starts: "j set cmov",
        endings: &["", "l", "q"],
        conditions: &[
            ("e", EQUAL), ("ne", LESS | MORE), ("l", LESS), ("le", LESS | EQUAL), ("g", MORE), ("ge", MORE | EQUAL),
            ("b", UNSIGNED | LESS), ("be", UNSIGNED | LESS | EQUAL), ("a", UNSIGNED | MORE), ("ae", UNSIGNED | MORE | EQUAL),
            ("z", EQUAL), ("nz", LESS | MORE), ("s", LESS), ("ns", MORE | EQUAL), ("nge", LESS), ("ng", LESS | EQUAL),
            ("nle", MORE), ("nl", MORE | EQUAL), ("c", UNSIGNED | LESS), ("nc", UNSIGNED | MORE | EQUAL),
            ("na", UNSIGNED | LESS | EQUAL), ("nb", UNSIGNED | MORE | EQUAL),
        ],
        is_optional: false,
    }],
    opposites: "push pop, sub add",
    copies: "mov movsd movss",
    divisions: "div idiv",
    pushes: &[("push {r}", "pop {r}"), ("push {r}\npush {r}", "pop {r}\npop {r}")],
    ..Habits::NONE
};

#[rustfmt::skip]
const fn sizes(suffixes: [&'static str; 4], keywords: [&'static str; 4]) -> [habits::Size; 4] {
    const fn size(bits: u32, suffix: &'static str, keyword: &'static str) -> habits::Size {
        habits::Size { bits, suffix, keyword }
    }
    let ([b, w, l, q], [byte, word, dword, qword]) = (suffixes, keywords);
    [size(8, b, byte), size(16, w, word), size(32, l, dword), size(64, q, qword)]
}

#[rustfmt::skip]
pub(super) const ATT: Habits = Habits {
    rewrites: &[&[
        ("inc incl incq", "{0}", "add $2, {0} | add $4, {0} | add $8, {0}", 0.4, Size),
        ("dec decl decq", "{0}", "sub $2, {0} | sub $4, {0} | sub $8, {0}", 0.3, Size),
        ("mov movl movq", "{0}, {1}", "lea 1({0}), {1} | lea -1({0}), {1}", 0.15, OffByOne),
        ("xor xorl xorq", "%{0}dx, %{0}dx", "cltd | cqto", 0.6, Signedness),
        ("mov movl movq", "$0, %{0}dx", "cltd | cqto", 0.6, Signedness),
        ("movq movd", "{1}, %xmm{0}", "cvtsi2sd {1}, %xmm{0} | cvtsi2ss {1}, %xmm{0}", 0.6, Operation),
        ("mull mulq", "{0}", "imul {0}, %eax | imul {0}, %rax", 0.3, Operation),
        ("cltd cqto cdq cqo", "", "xor %edx, %edx", 0.3, Signedness),
        ("xor xorl xorq", "{0}, {0}", "mov $1, {0} | mov $-1, {0}", 0.3, OffByOne),
    ]],
    lines: &[&[
        ("mov $0, {r}", 0.25, NoStart),
        ("mov $1, {r}", 0.08, NoStart),
        ("mov $-1, {r} | mov $10, {r} | mov ${c}, {r}", 0.02, NoStart),
        ("xor %edx, %edx | cltd | cqto | xor %eax, %eax | cltq", 0.15, NoStart),
        ("inc {r} | dec {r} | add $4, {r} | add $8, {r}", 0.15, NoStep),
        ("sub $4, {r} | sub $8, {r} | add $2, {r} | sub $2, {r}", 0.03, NoStep),
        ("add $48, {r} | sub $48, {r}", 0.08, NoConversion),
        ("neg {r} | shl $1, {r} | shl $2, {r} | shl $3, {r} | shr $1, {r} | add $32, {r} | sub $32, {r}", 0.02, NoConversion),
        ("mov {s}, {r}", 0.04, NoCopy),
        ("add {s}, {r}", 0.015, NoLine),
        ("sub {s}, {r} | imul {s}, {r} | cmp {s}, {r}", 0.005, NoLine),
        ("cmp $0, {r}", 0.03, NoLine),
        ("mov {m}, {r} | mov {r}, {m}", 0.015, NoStore),
        ("mov ({r}), {r} | mov {w}({r}), {r} | movb $0, ({r})", 0.04, NoStore),
        ("mov {r}, ({s}) | mov ({s}), {r} | mov {r}, {w}({s})", 0.003, NoStore),
        ("mov ${d}, {r} | mov {d}, {r} | mov {r}, {d} | push ${d}", 0.012, NoCopy),
        ("call {u} | mov $4, %eax | mov $3, %eax | syscall | int $0x80", 0.1, NoLine),
        ("push {r} | pop {r} | push {m}", 0.04, NoStack),
        ("leave | add ${w}, %esp | add $8, %esp | add $12, %esp | sub $16, %esp | add $8, %rsp | sub $8, %rsp | sub $16, %rsp | \
          sub $32, %rsp | mov %esp, %ebp | mov %rsp, %rbp", 0.1, NoStack),
        ("jmp {l}", 0.2, NoExit),
        ("ret | mov $1, %eax\nxor %ebx, %ebx\nint $0x80 | mov $60, %eax\nxor %edi, %edi\nsyscall", 0.5, NoExit),
        ("test {r}, {r}\nje {l} | test {r}, {r}\njle {l}", 0.008, NoGuard),
        ("cmp {s}, {r}\nje {l} | cmp {s}, {r}\njge {l}", 0.001, NoGuard),
        ("je {l} | jne {l} | jl {l} | jg {l} | jge {l} | jle {l}", 0.008, NoGuard),
    ]],
    wrappers: &[("$", ""), ("(", ")"), ("*(", ")"), ("*", ""), ("", "(%rip)")],
    scaled: Some(["{r},{k}", ",{r},{k}"]),
    sizes: &sizes(["b", "w", "l", "q"], [""; 4]),
    widening: Some(Widening {
        stem: "mov",
        widening_stems: &["movs", "movz"],
        source_first: true,
        mnemonic: |signed, from, to| format!("mov{}{}{}", if signed { 's' } else { 'z' }, from.suffix, to.suffix),
    }),
    ..ANY_SYNTAX
};

#[rustfmt::skip]
const REWRITES: &[Rewrite] = &[
    ("inc", "{0}", "add {0}, 2 | add {0}, 4 | add {0}, 8", 0.4, Size),
    ("dec", "{0}", "sub {0}, 2 | sub {0}, 4 | sub {0}, 8", 0.3, Size),
    ("mov", "{0}, {1}", "lea {0}, [{1}+1] | lea {0}, [{1}-1]", 0.1, OffByOne),
    ("xor", "{0}dx, {0}dx", "cdq | cqo", 0.6, Signedness),
    ("mov", "{0}dx, 0", "cdq | cqo", 0.6, Signedness),
    ("movq movd", "xmm{0}, {1}", "cvtsi2sd xmm{0}, {1} | cvtsi2ss xmm{0}, {1}", 0.6, Operation),
    ("", "{0}, [rel {1}]", "{op} {0}, {1}", 0.8, Address),
    ("mul imul", "{0}", "imul eax, {0} | imul rax, {0}", 0.3, Operation),
    ("cdq cqo", "", "xor edx, edx", 0.3, Signedness),
    ("xor", "{0}, {0}", "mov {0}, 1 | mov {0}, -1", 0.3, OffByOne),
];

#[rustfmt::skip]
const LINES: &[Phrase] = &[
    ("mov {r}, 0", 0.25, NoStart),
    ("mov {r}, 1", 0.08, NoStart),
    ("mov {r}, -1 | mov {r}, 10 | mov {r}, {c}", 0.02, NoStart),
    ("xor edx, edx | cdq | cqo | xor eax, eax | cdqe", 0.15, NoStart),
    ("inc {r} | dec {r} | add {r}, 4 | add {r}, 8", 0.15, NoStep),
    ("sub {r}, 4 | sub {r}, 8 | add {r}, 2 | sub {r}, 2", 0.03, NoStep),
    ("add {r}, 48 | sub {r}, 48", 0.08, NoConversion),
    ("neg {r} | shl {r}, 1 | shl {r}, 2 | shl {r}, 3 | shr {r}, 1 | add {r}, 32 | sub {r}, 32", 0.02, NoConversion),
    ("mov {r}, {s}", 0.04, NoCopy),
    ("add {r}, {s}", 0.015, NoLine),
    ("sub {r}, {s} | imul {r}, {s} | cmp {r}, {s}", 0.005, NoLine),
    ("cmp {r}, 0", 0.03, NoLine),
    ("mov {r}, {m} | mov {m}, {r}", 0.015, NoStore),
    ("mov {r}, [{r}] | mov {r}, [{r}+{w}]", 0.04, NoStore),
    ("mov [{s}], {r} | mov {r}, [{s}] | mov [{s}+{w}], {r}", 0.003, NoStore),
    ("lea {r}, [{d}] | mov {r}, [{d}] | mov [{d}], {r} | mov {r}, {d} | push {d}", 0.012, NoCopy),
    ("call {u} | mov eax, 4 | mov eax, 3 | syscall | int 0x80", 0.1, NoLine),
    ("push {r} | pop {r} | push {m}", 0.04, NoStack),
    ("leave | add esp, {w} | add esp, 8 | add esp, 12 | sub esp, 16 | add rsp, 8 | sub rsp, 8 | sub rsp, 16 | sub rsp, 32 | \
      mov ebp, esp | mov rbp, rsp", 0.1, NoStack),
    ("jmp {l}", 0.2, NoExit),
    ("ret | mov eax, 1\nxor ebx, ebx\nint 0x80 | mov eax, 60\nxor edi, edi\nsyscall", 0.5, NoExit),
    ("test {r}, {r}\nje {l} | test {r}, {r}\njle {l}", 0.008, NoGuard),
    ("cmp {r}, {s}\nje {l} | cmp {r}, {s}\njge {l}", 0.001, NoGuard),
    ("je {l} | jne {l} | jl {l} | jg {l} | jge {l} | jle {l}", 0.008, NoGuard),
];

#[rustfmt::skip]
pub(super) const NASM: Habits = Habits {
    rewrites: &[REWRITES],
    lines: &[LINES, &[("mov byte [{r}], 0", 0.04, NoStore)]],
    wrappers: &[("[", "]"), ("dword [", "]"), ("qword [", "]"), ("byte [", "]")],
    scaled: Some(["{r}*{k}"; 2]),
    displaced: Some("{a}{+k}"),
    sizes: &sizes([""; 4], ["byte ", "word ", "dword ", "qword "]),
    widening: Some(Widening {
        stem: "mov",
        widening_stems: &["movs", "movz"],
        source_first: false,
        mnemonic: |signed, from, _| {
            format!("mov{}x{}", if signed { 's' } else { 'z' }, if from.bits == 32 { "d" } else { "" })
        },
    }),
    ..ANY_SYNTAX
};

#[rustfmt::skip]
pub(super) const INTEL: Habits = Habits {
    lines: &[LINES, &[("mov byte ptr [{r}], 0", 0.04, NoStore)]],
    wrappers: &[("[", "]"), ("dword ptr [", "]"), ("qword ptr [", "]"), ("byte ptr [", "]"), ("offset ", "")],
    sizes: &sizes([""; 4], ["byte ptr ", "word ptr ", "dword ptr ", "qword ptr "]),
    ..NASM
};
