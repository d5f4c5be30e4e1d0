//! Exact costs, which follow MARS's expansions.

use super::tested;
use crate::common::Folder;

/// The machine instructions that MARS 4.5 makes of each statement.
#[rustfmt::skip]
const LENGTHS: &[(usize, &[&str])] = &[
    (1, &[
        "li $t0, -5", "li $t0, 65535", "li $t0, 0xffffffff", "move $t0, $t1", "add $t0, $t1, 5",
        "and $t0, $t1, 65535", "sgt $t0, $t1, $t2", "beqz $t0, top", "la $t0, ($t1)",
        "lw $t0, -8", "l.s $f0, ($t1)", "lwc1 $f0, 4($t1)",
    ]),
    (2, &[
        "li $t0, 65536", "la $t0, word", "la $t0, 4($t1)", "lw $t0, word + 4", "sub $t0, $t1, 1",
        "mul $t0, $t1, 4", "beq $t0, 0, top", "blt $t0, 5, top", "bgt $t0, $t1, top",
        "sne $t0, $t1, $t2", "ulw $t0, ($t1)", "l.d $f0, word",
    ]),
    (3, &[
        "addu $t0, $t1, 1", "subu $sp, $sp, 8", "addi $t0, $t1, 32768", "andi $t0, $t1, -1",
        "ble $t0, 5, top", "bgt $t0, 5, top", "div $t0, $t1, 2", "seq $t0, $t1, $t2", "abs $t0, $t1",
        "la $t0, -4($t1)", "lw $t0, word($t1)", "sw $t0, 40000($t1)", "l.s $f0, 0($t1)",
        "rol $t0, $t1, 3",
    ]),
    (4, &[
        "div $t0, $t1, $t2", "remu $t0, $t1, $t2", "bge $t0, 100000, top", "sle $t0, $t1, 7",
        "ror $t0, $t1, $t2", "ld $t0, 8($t2)", "usw $t0, word",
    ]),
    (7, &["mulo $t0, $t1, $t2"]),
    (10, &["ush $t0, 2($t1)"]),
];

#[test]
fn pseudo_instructions_are_as_long_as_in_mars() {
    let cases = LENGTHS
        .iter()
        .flat_map(|(length, all)| all.iter().map(move |one| (*length, *one)));
    let folder = Folder::new();
    let statements: Vec<&str> = cases.clone().map(|(_, statement)| statement).collect();
    let source = format!(
        ".data\nword: .word 0\n.text\ntop:\n{}\nnop",
        statements.join("\n")
    );
    folder.write("all.s", source);
    let listing = folder.grade(&["asm", "all.s", "--isa", "mips"]).stdout;
    let mut address = 0x0040_0000;
    for (length, statement) in cases.chain([(1, "nop")]) {
        let line = listing
            .lines()
            .find(|line| line.ends_with(statement))
            .unwrap();
        assert!(
            line.starts_with(&format!("{address:08x}")),
            "the one before `{statement}`"
        );
        address += 4 * length;
    }
}

#[track_caller]
fn assert_cost(source: &str, wanted: [u64; 5]) {
    let result = tested("expect.exit = 0", source);
    let found =
        ["instructions", "registers", "l1", "ram", "cycles"].map(|key| &result["cost"][key]);
    assert_eq!(
        found,
        wanted.map(serde_json::Value::from).each_ref(),
        "{result:#}"
    );
}

#[test]
fn a_register_costs_once_for_reading_and_once_for_writing() {
    assert_cost("add $t0, $t0, $t0", [1, 2, 0, 0, 1]);
    assert_cost("add $0, $t1, $0; nop", [2, 1, 0, 0, 2]);
    assert_cost("mul $t0, $t1, $t2; movz $t0, $t1, $t2", [2, 6, 0, 0, 2]);
    assert_cost("mult $t1, $t2; mflo $t0", [2, 6, 0, 0, 2]);
    assert_cost(
        "c.eq.s $f0, $f1; bc1t on; on: add.d $f0, $f2, $f4",
        [3, 8, 0, 0, 3],
    );
}

#[test]
fn a_checked_division_skips_its_break() {
    assert_cost("li $t1, 1; div $t0, $t1, $t1", [4, 7, 0, 0, 4]);
}

#[test]
fn a_load_or_store_of_any_size_is_one_access() {
    let source =
        "lui $s0, 0x1001; lb $t0, ($s0); sdc1 $f0, 8($s0); swl $t0, 3($s0); lw $t0, 64($s0)";
    assert_cost(source, [5, 10, 2, 2, 415]);
}

#[test]
fn a_system_call_is_one_instruction_and_touches_no_cache() {
    let source = ".data; text: .asciiz \"hello\"; .text; la $a0, text; li $v0, 4; syscall";
    assert_cost(source, [4, 4, 0, 0, 4]);
}
