//! Assembles 100,000 different lines in each syntax, against nasm and GNU as.

use std::collections::HashSet;

use crate::common::{Folder, GRADE};
use crate::measure::{compare, succeed, timed};

const LINES: usize = 100_000;

struct Syntax {
    name: &'static str,
    isa: &'static str,
    peer: &'static [&'static str],
    /// It returns at once, so that only assembling is timed.
    head: &'static str,
    /// Eight of them.
    registers: &'static str,
    /// Repeated, with what [`vary`] puts in its braces.
    block: &'static str,
}

/// Cuts the number of a repeat into registers and a constant, so that no two lines are alike.
fn vary(block: &str, registers: &str, number: usize) -> String {
    let register = |digits: usize| registers.split(' ').nth(digits % 8).unwrap().to_owned();
    let values = [
        ("{n}", number.to_string()),
        ("{a}", register(number)),
        ("{b}", register(number / 8)),
        ("{c}", register(number / 64)),
        ("{s}", (number / 64).to_string()),
        ("{t}", (number / 512).to_string()),
    ];
    let fill = |text: String, (name, value): (&str, String)| text.replace(name, &value);
    values.into_iter().fold(block.to_owned(), fill)
}

const SYNTAXES: [Syntax; 8] = [
    Syntax {
        name: "MIPS",
        isa: "mips",
        peer: &["mipsel-linux-gnu-as", "-mips32"],
        head: ".text\nmain: jr $ra\n",
        registers: "$t0 $t1 $t2 $t3 $s0 $s1 $a0 $v0",
        block: "part{n}: lw {a}, {s}0({b})\n addiu {a}, {b}, {n}\n li {a}, 100{n}\n xori {b}, {a}, {s} # flip\n\
                 bne {a}, {b}, part{n}\n slti {a}, {b}, {s}\n sw {a}, -{s}0({b})\n jal part{n}\n",
    },
    Syntax {
        name: "RISC-V",
        isa: "riscv",
        peer: &["riscv64-linux-gnu-as", "-march=rv32imfd", "-mno-relax"],
        head: ".text\nmain: ret\n",
        registers: "t0 t1 t2 t3 s0 s1 a0 a1",
        block: "part{n}: lw {a}, {s}0({b})\n addi {a}, {b}, {s}\n li {a}, 100{n}\n xori {b}, {a}, {s} # flip\n\
                 bne {a}, {b}, part{n}\n slti {a}, {b}, {s}\n sw {a}, -{s}0({b})\n call part{n}\n",
    },
    Syntax {
        name: "ARM",
        isa: "arm",
        peer: &["arm-linux-gnueabihf-as"],
        head: ".text\nmain: mov r0, #0\nbx lr\n",
        registers: "r0 r1 r2 r3 r4 r5 r6 r10",
        block: "part{n}: ldr {a}, [{b}, #{s}0]\n add {a}, {b}, #{s}\n movw {a}, #{n}\n ands {a}, {b}, {c}, lsl #{t} // scale\n\
                 bne part{n}\n subgt {a}, {b}, #{s}\n strb {a}, [{b}, #-{s}]\n bl part{n}\n",
    },
    Syntax {
        name: "64-bit RISC-V",
        isa: "riscv64",
        peer: &["riscv64-linux-gnu-as", "-march=rv64imafd", "-mno-relax"],
        head: ".text\nmain: li a0, 0\nret\n",
        registers: "t0 t1 t2 t3 s0 s1 a0 a1",
        block: "part{n}: ld {a}, {s}0({b})\n addiw {a}, {b}, {s}\n li {a}, 50000000{n}\n xori {b}, {a}, {s} # flip\n\
                 bne {a}, {b}, part{n}\n slti {a}, {b}, {s}\n sd {a}, -{s}0({b})\n call part{n}\n",
    },
    Syntax {
        name: "AArch64",
        isa: "aarch64",
        peer: &["aarch64-linux-gnu-as"],
        head: ".text\nmain: mov w0, 0\nret\n",
        registers: "x0 x1 x2 x3 x9 x10 x19 x20",
        block: "part{n}: ldr {a}, [{b}, {s}]\n add {a}, {b}, {s}\n mov {a}, {n}\n ands {a}, {b}, {c}, lsl {t} // scale\n\
                 b.ne part{n}\n sub {a}, {b}, {s}\n str {a}, [{b}, -{s}]\n bl part{n}\n",
    },
    Syntax {
        name: "NASM",
        isa: "x86-64",
        peer: &["nasm", "-felf64"],
        head: "section .text\nmain: xor eax, eax\nret\n",
        registers: "r8 r9 r10 r11 r12 r13 r14 r15",
        block: "part{n}: mov {a}d, [{b}+{s}]\n add {a}d, {n}\n lea {c}, [{a}+{b}*4+{t}]\n cmp dword [{a}], {n} ; test\n\
                 jne part{n}\n push qword [{a}+{n}]\n imul {a}d, {b}d, {s}\n call part{n}\n",
    },
    Syntax {
        name: "AT&T",
        isa: "x86-64",
        peer: &["as"],
        head: ".text\nmain: xorl %eax, %eax\nret\n",
        registers: "%r8 %r9 %r10 %r11 %r12 %r13 %r14 %r15",
        block: "part{n}: movl {s}({b}), {a}d\n addl ${n}, {a}d\n leaq {t}({a},{b},4), {c}\n cmpl ${n}, ({a}) # test\n\
                 jne part{n}\n pushq {n}({a})\n imull ${s}, {b}d, {a}d\n call part{n}\n",
    },
    Syntax {
        name: "Intel",
        isa: "x86-64",
        peer: &["as"],
        head: ".intel_syntax noprefix\nmain: xor eax, eax\nret\n",
        registers: "r8 r9 r10 r11 r12 r13 r14 r15",
        block: "part{n}: mov {a}d, DWORD PTR [{b}+{s}]\n add {a}d, {n}\n lea {c}, [{a}+{b}*4+{t}]\n cmp DWORD PTR [{a}], {n} # test\n\
                 jne part{n}\n push QWORD PTR [{a}+{n}]\n imul {a}d, {b}d, {s}\n call part{n}\n",
    },
];

pub fn measure() {
    let folder = Folder::new();
    for Syntax {
        name,
        isa,
        peer,
        head,
        registers,
        block,
    } in SYNTAXES
    {
        let blocks =
            (0..LINES / block.lines().count()).map(|number| vary(block, registers, number));
        let body: String = blocks.collect();
        let statements = body.lines().filter_map(|line| line.rsplit(':').next());
        assert_eq!(statements.collect::<HashSet<_>>().len(), LINES);
        folder.write("long.s", head.to_owned() + &body);
        let arguments = [&peer[1..], &["long.s", "-o", "long.o"]].concat();
        let (theirs, _) = timed(9, || succeed(&folder, peer[0], &arguments, ""));
        let (ours, _) = timed(9, || {
            succeed(&folder, GRADE, &["run", "long.s", "--isa", isa], "")
        });
        let peer = if peer[0] == "nasm" { "nasm" } else { "GNU as" };
        compare(
            &format!("Assembling 100,000 lines of {name}"),
            ours.cpu,
            peer,
            theirs.cpu,
        );
    }
}
