//! Faults, and a program's own exception handler.

use super::{output, tested};

#[test]
fn each_fault_has_its_kind_and_line() {
    let cases = [
        ("li $t0, 0x7fffffff", "addi $t0, $t0, 1", "overflow"),
        ("li $t0, 0x80000000", "neg $t0, $t0", "overflow"),
        ("li $t0, 0x10000", "mulo $t0, $t0, $t0", "overflow"),
        ("li $t0, 0", "rem $t1, $t0, $t0", "divide-by-zero"),
        ("li $t0, 9", "div $t1, $t0, 0", "divide-by-zero"),
        ("li $t0, 0", "teq $t0, $0, 7", "divide-by-zero"),
        ("li $t0, 0", "tlti $t0, 1", "bad-call"),
        ("nop", "break", "bad-call"),
        ("li $a0, -4; li $v0, 9", "syscall", "bad-call"),
        ("li $a1, 0; li $v0, 42", "syscall", "bad-call"),
        ("li $a0, 0; li $v0, 4", "syscall", "bad-address"),
        ("here: la $t0, here", "sw $0, ($t0)", "bad-address"),
        ("lui $t0, 0x1040", "sw $0, ($t0)", "bad-address"),
        ("lui $t0, 0x1001", "lh $t0, 1($t0)", "misaligned"),
        ("lui $t0, 0x1001", "jr $t0", "bad-jump"),
        ("li $a0, 0x7ffffff0; li $v0, 9", "syscall", "limit"),
    ];
    for (before, statement, kind) in cases {
        let result = tested("expect.exit = 0", &format!("{before}\n{statement}\nnop"));
        let problem = &result["problems"][0];
        assert!(
            problem["kind"] == kind && problem["line"] == 2,
            "{statement}: {problem:#}"
        );
    }
}

#[test]
fn dividing_by_zero_with_two_operands_changes_nothing() {
    let source =
        "li $t0, 17; li $t1, 5; div $t0, $t1; div $t0, $0; mflo $s0; mfhi $s1; show $s0; show $s1";
    assert_eq!(output(source), "3 2");
}

#[test]
fn memory_past_the_data_can_be_used_up_to_the_heap() {
    let source = "li $t0, 7; sw $t0, 0x1003fffc; sw $t0, -4($gp); lw $t1, 0x1003fffc; show $t1";
    assert_eq!(output(source), "7");
}

#[test]
fn a_handler_gets_the_exception_and_can_go_on() {
    let source = "main: li $t0, 0x7fffffff
        addi $t0, $t0, 1; teqi $0, 0; lw $t1, 0($0); sh $t1, 1($gp); break
        show $t0; jr $ra
        .ktext 0x80000180
        mfc0 $k0, $13; srl $k0, $k0, 2; show $k0
        mfc0 $k0, $14; addiu $k0, $k0, 4; mtc0 $k0, $14; eret";
    assert_eq!(output(source), "12 13 4 5 9 2147483647");
}
