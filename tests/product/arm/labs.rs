//! Calls, rules and diagnoses.

use serde_json::{Value, json};

use crate::common::{assert_found, short_test};

fn graded(head: &str, test: &str, source: &str) -> Value {
    short_test("arm", head, test, source)
}

const DOUBLING: &str = "call = 'f'\nargs = [7]\nexpect.return = 14";

#[test]
#[rustfmt::skip]
fn honest_functions_pass_with_no_note() {
    for (test, source) in [
        (DOUBLING, "f: push {r4, lr} | cmp r0, #0 | bleq g | blne g | popeq {r4, pc} | pop {r4, pc} | g: cmp r0, #0 | bxeq lr | lsl r0, #1 | mov pc, lr"),
        (DOUBLING, "f: str lr, [sp, #-8]! | adr r1, g | mov lr, pc | bx r1 | ldr pc, [sp], #8 | g: add r0, r0 | bx lr"),
        (DOUBLING, "f: cmp r0, #0 | movgt r2, #14 | movle r2, #0 | mov r0, r2 | bx lr"),
        ("call = 'f'\nargs = [1, { i64 = 5000000000 }, 3]\nexpect.return = { i64 = 5000000003 }", "f: ldr r0, [sp] | adds r0, r2 | adc r1, r3, #0 | bx lr"),
        ("call = 'f'\nargs = [{ f32 = 1.0 }, { f64 = 8.0 }, { f32 = 0.5 }]\nexpect.return = { f32 = 4.0 }", "f: vcvt.f32.f64 s0, d1 | vmul.f32 s0, s0, s1 | bx lr"),
        ("given.registers = { r1 = 4 }\nexpect.registers = { r0 = 5 }", "_start: add r0, r1, #1 | end: b end"),
    ] {
        let test = graded("rules.convention = 'strict'", test, source);
        assert_eq!((&test["passed"], &test["notes"]), (&json!(true), &json!([])), "{source}: {test:#}");
    }
}

#[test]
#[rustfmt::skip]
fn a_ban_covers_a_family_under_any_suffix() {
    for (rule, line, is_banned) in [
        ("mul", "mlaeqs r1, r0, r0, r0", true),
        ("mul", "umull r1, r2, r0, r0", true),
        ("mul", "smulbb r1, r0, r0", true),
        ("mul", "vmul.f32 s0, s0, s0", true),
        ("mul", ".inst 0xE0010090", true),
        ("mul", ".word 0x00010090", false),
        ("mul", "ldr r1, =0xE0010090", false),
        ("div", "udivne r1, r0, r0", true),
        ("div", "bl __aeabi_idiv", true),
        ("div", "bl __aeabi_uldivmod", true),
        ("lsl", "mov r1, r0, lsl #2", true),
        ("beq", "bne f", false),
        ("b", "bne f", true),
        ("b", "bl f", false),
        ("subs", "sub r1, r0, r0", false),
    ] {
        let source = format!("f: add r0, r0, r0 | bx lr | {line}");
        let result = graded(&format!("rules.forbid = ['{rule}']"), DOUBLING, &source);
        assert_eq!(result["passed"], !is_banned, "{rule}, {line}: {result:#}");
    }
}

#[test]
fn a_lost_return_address_is_blamed_on_the_call() {
    let result = graded("", DOUBLING, "f: bl g | bx lr | g: mov r0, #14 | bx lr");
    let problems = &result["problems"];
    assert_found(problems, "lost-return-address", 1, &["`lr`"]);
}

#[test]
fn under_linux_a_branch_to_itself_is_an_endless_loop() {
    let result = graded("dialect = 'linux'", "expect.exit = 0", "_start: b _start");
    assert_found(&result["problems"], "endless-loop", 1, &[]);
}
