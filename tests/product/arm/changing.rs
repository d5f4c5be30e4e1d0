//! Programs that store into their own code. None may go on as if it had not.

use serde_json::json;

use crate::common::{Folder, GRADE, assert_found, lines, short_test};

/// Puts `mul r0, r2, r2` in the place of `mov r0, #1`.
const SQUARING: &str =
    "_start: mov r2, #7 | ldr r1, =0xE0000292 | str r1, spot | isb | spot: mov r0, #1 | end: b end";

#[test]
#[rustfmt::skip]
fn a_bare_program_runs_what_it_has_stored() {
    for (source, r0) in [
        (SQUARING, 49),
        // One byte of a loop that has run often.
        ("_start: mov r2, #200 | again: add r0, r0, #1 | cmp r2, #101 | moveq r1, #3 | strbeq r1, again | subs r2, #1 | bne again | b .", 400),
        // The new instruction reads flags that the old code had no use for.
        ("_start: mov r1, #0 | ldr r3, =0x03A00009 | cmp r1, #0 | str r3, spot | isb | spot: cmp r1, #1 | b .", 9),
        // A block that starts in data and ends in code, with write-back.
        ("_start: adr r4, n | ldr r2, =0xE3A00005 | stmia r4!, {r1, r2} | b spot | n: .word 0 | spot: mov r0, #1 | adr r5, n | sub r5, r4, r5 | add r0, r5 | b .", 13),
        // A branch, and then a load, where there was neither.
        ("_start: ldr r1, =0xEA000000 | str r1, a | ldr r1, =0xE59F0000 | str r1, c | isb | a: nop | b . | c: nop | b . | .word 77", 77),
        // With no branch between, the old instruction has been fetched, and runs once more.
        ("_start: mov r2, #2 | ldr r1, =0xE280000A | again: str r1, spot | nop | spot: add r0, r0, #1 | subs r2, #1 | bne again | b .", 11),
        // The place of the last branch is still the end.
        ("_start: mov r0, #3 | str r0, end | end: b end", 3),
        // A stack that grows down into the code.
        ("_start: ldr r1, =0xE3A00002 | ldr r2, =0xE2800004 | adr sp, end | push {r2} | push {r1} | isb | nop | nop | end: b end", 6),
    ] {
        let test = short_test("arm", "", &format!("expect.registers = {{ r0 = {r0} }}"), source);
        assert_eq!(test["passed"], true, "{source}: {test:#}");
    }
}

#[test]
fn a_failure_is_told_which_line_was_overwritten() {
    let test = short_test("arm", "", "expect.registers = { r0 = 1 }", SQUARING);
    let all = json!([test["problems"], test["notes"]]).to_string();
    assert!(
        all.contains("overwrites the instruction of line 5"),
        "{test:#}"
    );
}

#[test]
fn data_in_the_programs_way_runs_as_it_stands() {
    // The stored number is `andeq r2, r0, r1`.
    let source = "mov r0, #6 | mov r3, #0x2000 | add r3, #1 | str r3, n | movs r1, #0 | mov r1, #3 | n: .word 0 | swi 0x11";
    let test = short_test("arm", "", "expect.registers = { r2 = 2 }", source);
    assert_eq!(test["passed"], true, "{test:#}");
}

#[test]
#[rustfmt::skip]
fn a_stored_instruction_gets_round_no_rule() {
    let test = short_test("arm", "rules.forbid = ['mul']", "expect.registers = { r0 = 49 }", SQUARING);
    assert_found(&test["problems"], "rule", 5, &["stored itself"]);
    let source = ".ORIG x3000 | LD R1, WORD | ST R1, SPOT | SPOT ADD R0, R0, #0 | HALT | WORD .FILL x903F | .END";
    let test = short_test("lc3", "rules.forbid = ['not']", "expect.registers = { r0 = -1 }", source);
    assert_found(&test["problems"], "rule", 4, &["stored itself"]);
}

#[test]
#[rustfmt::skip]
fn everywhere_else_the_store_is_a_fault() {
    for (isa, source) in [
        ("arm", "_start: str r0, spot | spot: mov r7, #1 | svc 0"),
        ("arm", "str r0, spot | spot: swi 0x11"),
        ("arm", "main: str r0, spot | spot: bx lr"),
        ("arm", "str r0, spot | spot: bx lr"),
        ("aarch64", "main: adr x1, spot | str wzr, [x1] | spot: ret"),
        ("mips", "main: la $t0, spot | sw $0, ($t0) | spot: jr $ra"),
        ("riscv", "main: la t0, spot | sw x0, (t0) | spot: ret"),
        ("riscv64", "main: la t0, spot | sw x0, (t0) | spot: ret"),
        ("x86", "section .text write exec | main: mov byte [spot], 0x90 | spot: ret"),
        ("x86-64", ".section .mine, \"awx\" | main: movb $0x90, spot(%rip) | spot: ret"),
    ] {
        let folder = Folder::new();
        folder.write("program.s", lines(source));
        let ran = folder.run(GRADE, &["run", "program.s", "--isa", isa], "");
        assert!(ran.status != 0 && ran.stderr.contains("bad-address"), "{isa}, {source}: {ran:?}");
    }
}

#[test]
fn a_stack_among_the_code_holds_each_push_in_its_place() {
    let source = "_start: ldr sp, =room+12 | mov r0, #1 | mov r1, #2 | b go \
        | go: push {r0} | push {r1} | push {r0} \
        | ldr r2, =room | ldr r3, [r2, #8] | ldr r4, [r2, #4] | ldr r5, [r2] \
        | end: b end | room: nop | nop | nop | nop";
    let expected = "expect.registers = { r3 = 1, r4 = 2, r5 = 1 }";
    let test = short_test("arm", "", expected, source);
    assert_eq!(test["passed"], true, "{test:#}");
}
