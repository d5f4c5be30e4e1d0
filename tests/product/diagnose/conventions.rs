use serde_json::json;

use super::doubling;
use crate::common::assert_found;

#[test]
fn odd_but_correct_programs_pass_without_a_note() {
    for (isa, source) in [
        ("riscv", "f: j g | g: slli a0, a0, 1 | ret"),
        ("riscv", "f: mv t0, ra | jal g | g: add a0, a0, a0 | jr t0"),
        (
            "riscv",
            "f: sw a0, -16(sp) | addi sp, sp, -16 | lw t0, 0(sp) | addi sp, sp, 16 | add a0, a0, t0 | ret",
        ),
        (
            "riscv",
            "f: andi t0, t1, 0 | add a0, a0, a0 | or a0, a0, t0 | ret",
        ),
        (
            "riscv",
            "f: addi sp, sp, -16 | sw ra, 0(sp) | jal same | lw ra, 0(sp) | addi sp, sp, 16 | add a0, a0, a0 | same: ret",
        ),
        (
            "mips",
            "f: li $t0, 9 | move $t9, $ra | again: addi $t0, $t0, -1 | beqz $t0, out | jal again | out: add $v0, $a0, $a0 | jr $t9",
        ),
        (
            "mips",
            "f: begin | push $s0 | add $v0, $a0, $a0 | pop $s0 | end | jr $ra",
        ),
        (
            "x86",
            "f: push dword [esp+4] | call g | ret | g: mov eax, [esp+4] | add eax, eax | ret 4",
        ),
        (
            "x86",
            "f: call here | here: pop ecx | mov eax, [esp+4] | add eax, eax | ret",
        ),
        (
            "x86",
            "f: mov eax, [esp+4] | push g | ret | g: add eax, eax | ret",
        ),
        (
            "x86-64",
            "f: cmp edi, 7 | sete al | movzx eax, al | imul eax, 14 | ret",
        ),
        ("x86-64", "f: push rax | lea eax, [rdi+rdi] | pop rcx | ret"),
        (
            "tiny",
            "f: POP A | ADDd 0 on P | JMP P | on: ADD A A A | PUSH A | JMP 7",
        ),
    ] {
        let result = doubling(isa, source);
        assert_eq!(
            (&result["passed"], &result["notes"]),
            (&json!(true), &json!([])),
            "{source}: {result:#}"
        );
    }
}

#[test]
fn a_lost_return_address_names_the_line_that_overwrote_it() {
    for (isa, source, line, words) in [
        (
            "riscv",
            "f: nop | jal g | jal g | ret | g: ret",
            2,
            "this call overwrites `ra`",
        ),
        (
            "riscv",
            "f: addi sp, sp, -16 | sw ra, 0(sp) | jal g | addi sp, sp, 16 | ret | g: ret",
            3,
            "restore `ra`",
        ),
        (
            "riscv",
            "f: addi sp, sp, -16 | sw ra, 0(sp) | sw a0, 0(sp) | lw ra, 0(sp) | addi sp, sp, 16 | ret",
            3,
            "on the stack",
        ),
        ("mips", "f: li $31, 8 | jr $31", 1, "`$31`"),
        ("x86", "f: mov byte [esp+3], 1 | ret", 1, "on the stack"),
        (
            "tiny",
            "f: ADDd 0 back 7 | JMPi g | back: JMP 7 | g: JMP 7",
            1,
            "PUSH 0x07",
        ),
    ] {
        let problems = &doubling(isa, source)["problems"];
        assert_found(&json!([problems[0]]), "lost-return-address", line, &[words]);
    }
}

#[test]
fn an_unbalanced_stack_shows_the_push_that_is_left() {
    let problems =
        &doubling("x86", "f: push ebx | mov ebx, 1 | push 5 | pop ebx | ret")["problems"];
    assert_found(problems, "stack-imbalance", 5, &["4 bytes lower", "push 5"]);
}

#[test]
fn registers_restored_in_the_wrong_order_say_so() {
    let problems = &doubling(
        "x86-64",
        "f: push rbx | push rbp | lea eax, [rdi+rdi] | pop rbx | pop rbp | ret",
    )["problems"];
    assert_found(
        problems,
        "clobbered-register",
        4,
        &["the value that `rbp` had"],
    );
}

#[test]
fn a_clobber_is_found_long_after_the_notes_have_stopped() {
    let source = "f: li t0, 100000 | a: addi t0, t0, -1 | bnez t0, a | li s1, 100000 | li t0, 100000 | b: addi t0, t0, -1 | bnez t0, b | add a0, a0, a0 | ret";
    assert_found(
        &doubling("riscv", source)["problems"],
        "clobbered-register",
        4,
        &["s1"],
    );
}

#[test]
fn what_only_the_student_calls_gets_notes_and_passes() {
    for (callee, kind, line) in [
        ("g: li s1, 3 | ret", "clobbered-register", 12),
        ("g: addi sp, sp, -4 | ret", "stack-imbalance", 13),
    ] {
        let caller = "f: addi sp, sp, -16 | sw ra, 0(sp) | sw s0, 4(sp) | sw s1, 8(sp) | mv s0, sp | jal g | mv sp, s0 | lw ra, 0(sp) | lw s0, 4(sp) | lw s1, 8(sp); addi sp, sp, 16 | add a0, a0, a0; ret";
        let result = doubling("riscv", &format!("{caller} | {callee}"));
        assert_eq!(result["passed"], true, "{result:#}");
        assert_found(&result["notes"], kind, line, &["`g`"]);
    }
}

#[test]
fn a_register_that_a_call_changed_is_stale() {
    let result = doubling(
        "x86-64",
        "f: mov ecx, edi | call g | lea eax, [rcx+rcx] | ret | g: mov ecx, 1 | ret",
    );
    assert_found(
        &result["notes"],
        "stale-register",
        3,
        &["`g` changed `rcx`"],
    );
}

#[test]
fn data_below_the_red_zone_is_noted() {
    let result = doubling(
        "x86-64",
        "f: mov [rsp-132], edi | mov eax, [rsp-132] | add eax, eax | ret",
    );
    assert_found(&result["notes"], "below-stack", 1, &["132 bytes"]);
}

#[test]
fn an_unset_value_names_the_line_that_read_it() {
    for (isa, source, line, words) in [
        (
            "riscv",
            "f: mv t1, t0 | addi t1, t1, 1 | beqz t1, f | add a0, a0, a0 | ret",
            2,
            "a branch",
        ),
        (
            "riscv",
            "f: addi sp, sp, -16 | lw t0, 4(sp) | addi sp, sp, 16 | bnez t0, f | add a0, a0, a0 | ret",
            2,
            "nothing was stored",
        ),
        (
            "x86-64",
            "f: cmp ecx, 0 | je f | lea eax, [rdi+rdi] | ret",
            1,
            "`ecx`",
        ),
        ("mips", "f: nop | lw $v0, 0($t3) | jr $ra", 2, "an address"),
    ] {
        assert_found(
            &doubling(isa, source)["notes"],
            "uninitialised",
            line,
            &[words],
        );
    }
}
