//! The rule of docs/reference/pipeline.md, on figures that were worked out from its words.

use super::{graded, lab};
use crate::common::grade_source;

const WHOLE: &str = "budget.instructions = 100_000";

/// Stalls and flushes.
#[track_caller]
fn lost(isa: &str, pipeline: &str, source: &str) -> [u64; 2] {
    let test = graded(isa, pipeline, WHOLE, source);
    assert_eq!(test["passed"], true, "{test:#}");
    ["stalls", "flushes"].map(|key| test["cost"][key].as_u64().unwrap())
}

/// The stalls of a function's body, with forwarding and without.
#[track_caller]
fn stalls(isa: &str, body: &str) -> [u64; 2] {
    let (head, tail) = match isa {
        "mips" => ("", "jr $ra"),
        "arm" => ("", "bx lr"),
        "lc3" => (".ORIG x3000|", "ADD R6, R6, #-1|RET|.END"),
        _ => ("", "ret"),
    };
    let source = format!("{head}f:|{body}|{tail}");
    ["true", "{ forwarding = false }"].map(|pipeline| {
        let test = format!("call = 'f'\nargs = [[1, 2, 3, 4]]\n{WHOLE}");
        let test = graded(isa, pipeline, &test, &source);
        assert_eq!(test["passed"], true, "{test:#}");
        test["cost"]["stalls"].as_u64().unwrap()
    })
}

#[test]
fn the_use_of_a_load_waits_on_every_isa() {
    assert_eq!(stalls("mips", "lw $t0, 0($a0)|addu $v0, $t0, $t0"), [1, 2]);
    assert_eq!(stalls("riscv64", "ld t0, 0(a0)|add a0, t0, t0"), [1, 2]);
    assert_eq!(stalls("arm", "ldr r1, [r0]|add r0, r1, r1"), [1, 2]);
    assert_eq!(stalls("aarch64", "ldr w1, [x0]|add w0, w1, w1"), [1, 2]);
    assert_eq!(stalls("x86-64", "mov eax, [rdi]|add eax, eax"), [1, 2]);
    assert_eq!(stalls("x86", "mov eax, [esp+4]|add eax, eax"), [1, 2]);
    assert_eq!(stalls("lc3", "LDR R0, R6, #0|ADD R0, R0, R0"), [1, 2]);
}

#[test]
fn only_what_comes_from_memory_is_late() {
    assert_eq!(stalls("arm", "ldr r1, [r0], #4|add r0, r0, #1"), [0, 2]);
    assert_eq!(stalls("x86-64", "add edx, [rdi]|mov eax, edx"), [1, 2]);
    assert_eq!(stalls("x86-64", "cmp edx, [rdi]|sete al"), [1, 2]);
    assert_eq!(stalls("x86-64", "add [rdi], edx|mov eax, [rdi]"), [0, 0]);
    assert_eq!(stalls("mips", "lw $t0, 0($a0)|sw $t0, 4($a0)"), [1, 2]);
}

#[test]
fn flags_are_waited_for_by_what_needs_them() {
    assert_eq!(stalls("x86-64", "cmp edi, 1|je g|g:"), [0, 2]);
    assert_eq!(stalls("x86-64", "cmp edi, 1|inc edx|dec ecx"), [0, 0]);
    assert_eq!(stalls("arm", "cmp r0, #1|moveq r1, #0"), [0, 2]);
    assert_eq!(stalls("arm", "cmp r0, #1|movs r1, #0"), [0, 0]);
    assert_eq!(stalls("aarch64", "cmp x0, 1|cset x1, eq"), [0, 2]);
}

#[test]
fn a_zero_register_is_never_waited_for_and_a_pseudo_instruction_is_its_parts() {
    assert_eq!(stalls("mips", "lw $0, 0($a0)|addu $v0, $0, $0"), [0, 0]);
    assert_eq!(stalls("aarch64", "ldr xzr, [x0]|add x1, xzr, xzr"), [0, 0]);
    assert_eq!(stalls("mips", "li $t0, 0x12345678"), [0, 2]);
    assert_eq!(stalls("mips", "blt $a0, $0, g|g:"), [0, 2]);
}

/// The inner branch is taken twice and then not, in each of four rounds. The outer one leaves
/// forwards after the last, and a jump goes back after the others.
const LOOPS: &str = "li t0, 4|a: li t1, 3|b: addi t1, t1, -1|bnez t1, b\
                     |addi t0, t0, -1|beqz t0, c|j a|c: nop";

#[test]
fn each_predictor_is_wrong_where_the_textbook_says() {
    let wrong = |keys: &str| lost("riscv", &format!("{{ flush = 1, {keys} }}"), LOOPS)[1];
    assert_eq!(wrong("predictor = 'not-taken'"), 8 + 1 + 3);
    assert_eq!(wrong("predictor = 'taken'"), 4 + 3);
    assert_eq!(wrong("predictor = 'backward-taken'"), 4 + 1);
    assert_eq!(wrong("predictor = '1-bit'"), 8 + 1);
    assert_eq!(wrong("predictor = '2-bit'"), 5 + 1);
    assert_eq!(wrong("predictor = '2-bit', entries = 1"), 3 * 3 + 2);
    assert_eq!(lost("riscv", "{ flush = 2 }", LOOPS), [0, 24]);
    assert_eq!(lost("riscv", "true", LOOPS), [0, 36]);
    assert_eq!(lost("riscv", "false", LOOPS), [0, 0]);
}

#[test]
fn a_system_call_flushes_unless_it_ends_the_program() {
    let source = "li $v0, 1|syscall|li $v0, 10|syscall";
    assert_eq!(lost("mips", "{ forwarding = false }", source), [0, 3]);
}

#[test]
fn a_repeated_or_conditional_instruction_is_no_branch() {
    let test = format!("call = 'f'\nargs = [{{ zeros = 32 }}]\n{WHOLE}");
    for (isa, source) in [
        ("x86-64", "f: mov ecx, 20|rep stosb|ret"),
        ("arm", "f: cmp r0, #0|moveq r1, #1|movne r1, #2|bx lr"),
    ] {
        for pipeline in ["true", "{ predictor = 'taken' }"] {
            let flushes = &graded(isa, pipeline, &test, source)["cost"]["flushes"];
            assert_eq!(flushes, 3, "only the return, in {source}");
        }
    }
}

#[test]
fn a_handler_for_exceptions_makes_no_branch_of_an_addition() {
    let source = "main: add $t0, $t1, $t2|add $t3, $t1, $t2|li $v0, 10|syscall\
                  |.ktext 0x80000180|eret";
    let pipeline = "{ forwarding = false, predictor = 'taken' }";
    assert_eq!(lost("mips", pipeline, source), [0, 0]);
}

#[test]
fn each_test_starts_with_an_empty_pipeline_and_an_untaught_predictor() {
    let twice = format!("{WHOLE}\n[[test]]\n{WHOLE}");
    let lab = lab("riscv", "{ predictor = '2-bit' }", &twice);
    let result = grade_source(&lab, &LOOPS.replace('|', "\n"), &["--format", "json"]).json();
    let cost = &result["tests"][1]["cost"];
    assert_eq!(*cost, result["tests"][0]["cost"]);
    assert_eq!(cost["cycles"], cost["instructions"].as_u64().unwrap() + 18);
}

#[test]
fn an_endless_loop_is_still_proven() {
    let source = "a: li t0, 1|bnez t0, a";
    let test = graded("riscv", "{ predictor = '2-bit' }", WHOLE, source);
    assert_eq!(test["problems"][0]["kind"], "endless-loop");
}

#[test]
fn a_pipeline_that_cannot_be_is_refused() {
    for (pipeline, test, words) in [
        ("{ flush = 0 }", WHOLE, "`flush` must be 1, 2 or 3"),
        ("{ flush = 259 }", WHOLE, "not 259"),
        ("{ predictor = 'twobit' }", WHOLE, "2-bit"),
        (
            "{ predictor = '2-bit', entries = 0 }",
            WHOLE,
            "power of two",
        ),
        ("{ predictor = '1-bit', entries = 8192 }", WHOLE, "to 4096"),
        ("{ entries = 16 }", WHOLE, "needs a predictor with a table"),
        ("{ forward = true }", WHOLE, "forwarding"),
        ("5", WHOLE, "expected true, or a table"),
        ("false", "budget.stalls = 0", "has no pipeline"),
    ] {
        let ran = grade_source(&lab("riscv", pipeline, test), "nop", &[]);
        assert_eq!(ran.status, 2, "{ran:?}");
        assert!(ran.stderr.contains(words), "{words} in {}", ran.stderr);
    }
}
