use super::{UTILS, WITH_SUPPORT, cursor, cut, lab, marked, marked_in};

fn offers(isa: &str, text: &str) -> Vec<String> {
    let (snapshot, at) = marked(isa, text);
    let items = snapshot.complete("a.s", at).items.into_iter();
    items.map(|item| item.label).collect()
}

const MIPS: &str = ".eqv N 4\n.eqv count $t3\n.data\nlist: .word 1\n.text\nloop: nop\n";
const RISCV: &str = ".eqv N 4\n.data\nlist: .word 1\n.text\nloop: nop\n";
const NASM: &str = "N equ 4\nsection .data\nlist dd 1\nsection .text\nmain: nop\n.again: nop\n";
const ATT: &str = "N = 4\n.data\nlist: .long 1\n.text\nloop: nop\n";
const LC3: &str = ".ORIG x3000\nLOOP HALT\n";

#[test]
fn what_is_offered_fits_the_place() {
    #[rustfmt::skip]
    let cases = [
        ("mips", MIPS, "ad‸", "addi addiu li .word", "$t0 loop"),
        ("mips", MIPS, "x: ‸", "addi", "$t0"),
        ("mips", MIPS, "add ‸", "$t0 $s0 count", "$f0 hi loop list addi N"),
        ("mips", MIPS, "add.s $f0, $‸", "$f2", "$t0 count"),
        ("mips", MIPS, "beq $t0, $t1, ‸", "loop", "$t0 list N"),
        ("mips", MIPS, "beq $t0 $t1 l‸", "loop", "$t0 list"),
        ("mips", MIPS, "la $a0, ‸", "list loop", "$t0"),
        ("mips", MIPS, "lw $t0, 4(‸)", "$sp", "loop $f0 list"),
        ("mips", MIPS, "sll $t0, $t0, ‸", "N", "$f0"),
        ("mips", MIPS, "move $1‸", "$10 $t0", "$t2"),
        ("mips", MIPS, ".word ‸", "N list", "$t0"),
        ("riscv", RISCV, "fadd.s fa0, fa1, fa2, ‸", "rtz", "a0 fa0"),
        ("riscv", RISCV, "call ‸", "loop", "fa0 printf"),
        ("riscv", RISCV, "lui a0, %hi(‸", "list", "a0"),
        ("riscv", RISCV, "addi x‸", "x5", "t0 ft0"),
        ("x86-64", NASM, "mov eax, ‸", "ebx list N dword", "rbx bl xmm0"),
        ("x86-64", NASM, "mov al, [r‸]", "rbx list rel", "bl ebx"),
        ("x86", NASM, "mov al, [ebx + ‸", "esi list", "rsi rel"),
        ("x86-64", NASM, "shl eax, ‸", "cl", "bl"),
        ("x86-64", NASM, "call ‸", "main printf", "eax fork"),
        ("x86-64", NASM, "jne .‸", ".again main", "rax list"),
        ("x86-64", NASM, "other: jne ‸", "main.again", ".again"),
        ("x86-64", NASM, "text d‸", "db dq", "rax"),
        ("x86-64", NASM, "%‸", "%define", "rax"),
        ("x86-64", NASM, "rep mo‸", "movsb", "rax"),
        ("x86-64 att", ATT, "mov‸", "movl movq", "%eax"),
        ("x86-64 att", ATT, "addl %‸", "%eax", "%rax eax"),
        ("x86-64 att", ATT, "movl $‸", "N list", "%eax"),
        ("x86-64 att", ATT, "leaq list(%‸", "%rip %rax", "%eax"),
        ("x86-64 intel", ATT, "inc ‸", "rax al", "%rax"),
        ("arm", ATT, "ld‸", "ldr ldmfd", "r0"),
        ("arm", ATT, "bne ‸", "loop", "r0 list"),
        ("aarch64", ATT, "fadd d0, d1, ‸", "d2", "x0 s2"),
        ("aarch64", ATT, "cbz x0, ‸", "loop", "x1 list"),
        ("riscv64", RISCV, "add‸", "addw addiw", "a0"),
        ("lc3", LC3, "  AD‸", "ADD .FILL", "R0"),
        ("lc3", LC3, "NEXT AD‸", "ADD", "R0"),
        ("lc3", LC3, "  BRnz ‸", "LOOP", "R0"),
        ("tiny", "top: ADD x y z\n", "LOAD x ‸", "r1", "x top"),
        ("tiny", "top: ADD x y z\n", "BEQ x y ‸", "top", "r1 x"),
        ("tiny", "top: ADD x y z\n", "PUSH *‸", "x r1", "top"),
    ];
    let mut wrong = Vec::new();
    for (isa, before, line, wanted, unwanted) in cases {
        let offered = offers(isa, &format!("{before}{line}"));
        let has = |word: &&str| offered.iter().any(|it| it == word);
        let missing = wanted.split(' ').filter(|it| !has(it));
        let words: Vec<_> = missing.chain(unwanted.split(' ').filter(has)).collect();
        wrong.extend((!words.is_empty()).then(|| format!("{isa}: {line}: {words:?}")));
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn nothing_is_offered_in_a_comment_a_string_a_number_or_a_new_name() {
    for line in [
        "nop # ad‸",
        "nop #‸",
        "/* a\n ad‸\n*/",
        "/* a\n\n‸\n*/",
        ".asciiz \"ad‸\"",
        ".asciiz \"a ‸",
        "li $t0, 1‸",
        ".eqv ad‸",
        "ad‸d_one: nop",
        "jr $ra, ‸",
    ] {
        assert_eq!(offers("mips", &format!("{MIPS}{line}")), [""; 0], "{line}");
    }
}

#[test]
fn an_item_replaces_the_word_with_its_sigil() {
    for (isa, line, word) in [
        ("mips", "add $t‸0, $t1", "$t0"),
        ("mips", ".as‸", ".as"),
        ("x86-64 att", "movl $N‸, %eax", "N"),
        ("x86-64 att", "movl $1, %e‸", "%e"),
    ] {
        let (snapshot, at) = marked(isa, line);
        assert_eq!(
            cut(&cursor(line).0, snapshot.complete("a.s", at).range),
            word
        );
    }
}

#[test]
fn a_mnemonic_comes_with_its_forms() {
    let (snapshot, at) = marked("riscv", "‸");
    let items = snapshot.complete("a.s", at).items;
    let addi = items.iter().find(|item| item.label == "addi").unwrap();
    assert_eq!(addi.detail, "addi rd, rs1, imm");
    let load = items.iter().find(|item| item.label == "lw").unwrap();
    assert!(load.doc.contains("Also `lw rd, "), "{load:?}");
}

#[test]
fn of_the_labs_names_only_those_that_it_shares_are_offered() {
    let editor = lab(WITH_SUPPORT, &[("utils.s", UTILS)]);
    let offers = |text| {
        let (snapshot, at) = marked_in(&editor, text);
        let items = snapshot.complete("a.s", at).items.into_iter();
        items.map(|item| item.label).collect::<Vec<_>>()
    };
    assert_eq!(offers("f: li $t0, ‸"), ["f", "helper"]);
    assert_eq!(
        offers(".include \"utils.s\"\nf: li $t0, ‸"),
        ["SIZE", "f", "helper"]
    );
}
