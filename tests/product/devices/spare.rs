//! Memory that MARS and RARS let a program use unasked.

use super::{PRINT_AND_EXIT, graded};
use crate::common::assert_found;

const SEVEN: &str = "[[test]]\nexpect.stdout = '7'";

fn stores_at(address: &str) -> String {
    format!("main: li $t0, {address}; li $t1, 7\nsw $t1, ($t0)\nlw $a0, ($t0); {PRINT_AND_EXIT}")
}

#[test]
fn it_passes_with_a_note_on_the_line_that_first_uses_it() {
    for address in ["0x10040000", "0x103ffffc", "0x90000400", "0xffff0100"] {
        let result = graded("mips", SEVEN, &stores_at(address));
        assert_eq!(result["passed"], true, "{result:#}");
        assert_found(&result["notes"], "bad-address", 2, &[address, "MARS"]);
    }
    let source = "li t0, 0x10050000; li t1, 7\nsw t1, (t0)\nlw a0, (t0); li a7, 1; ecall";
    let result = graded("riscv", SEVEN, source);
    assert_eq!(result["passed"], true, "{result:#}");
    assert_found(&result["notes"], "bad-address", 2, &["RARS"]);
}

#[test]
fn a_system_call_may_use_it() {
    let source = "lui $a0, 0x1004; li $a1, 9; li $v0, 8\nsyscall\nli $v0, 4; syscall";
    let result = graded("mips", &format!("{SEVEN}\ngiven.stdin = '7'"), source);
    assert_eq!(result["passed"], true, "{result:#}");
    assert_found(&result["notes"], "bad-address", 2, &["0x10040000"]);
}

#[test]
fn the_note_comes_however_late_the_run_gets_there() {
    let source = format!(
        "lui $t0, 0x1001; lui $t1, 0x1009; li $a0, 7\nfill: sw $a0, ($t0)
         addi $t0, $t0, 4; bne $t0, $t1, fill; {PRINT_AND_EXIT}"
    );
    let result = graded("mips", SEVEN, &source);
    assert_eq!(result["passed"], true, "{result:#}");
    assert_found(&result["notes"], "bad-address", 2, &["past the end"]);
}

#[test]
fn other_addresses_and_dialects_and_a_strict_lab_still_refuse() {
    let cases = [
        ("", "0x10400000"),
        ("", "0x0ffffffc"),
        ("", "-4"),
        ("dialect = 'spim'", "0x10040000"),
        ("rules.convention = 'strict'", "0x10040000"),
    ];
    for (key, address) in cases {
        let result = graded("mips", &format!("{key}\n{SEVEN}"), &stores_at(address));
        assert_eq!(result["passed"], false, "{key} {address}");
        assert_found(&result["problems"], "bad-address", 2, &[]);
    }
}

#[test]
fn a_loop_that_never_stops_faults_where_it_leaves_its_data() {
    // The first comes to the end of all memory, and the second runs out of instructions.
    for (access, step) in [("sw", 64), ("sb", 1)] {
        let source = format!(
            ".data; list: .space 40; .text; la $t0, list\nnext: {access} $0, ($t0)
             addi $t0, $t0, {step}; j next"
        );
        let lab = format!("limits.instructions = 3_000_000\n{SEVEN}");
        let result = graded("mips", &lab, &source);
        let words = ["0x10040000", "past the end of the program's data"];
        assert_found(&result["problems"], "bad-address", 2, &words);
        assert!(result["problems"][1].is_null() && result["notes"][0].is_null());
    }
}

#[test]
fn a_declared_display_raises_no_note_up_to_its_end() {
    let lab = format!("machine.display = {{ base = 0x10040000, width = 4, height = 4 }}\n{SEVEN}");
    let inside = graded("mips", &lab, &stores_at("0x1004003c"));
    assert!(inside["passed"] == true && inside["notes"][0].is_null());
    let source = stores_at("0x10040040").replace("li $t1, 7", "li $t1, 7; sw $0, -4($t0)");
    let beyond = graded("mips", &lab, &source);
    assert_found(&beyond["notes"], "bad-address", 2, &["end of the display"]);
}
