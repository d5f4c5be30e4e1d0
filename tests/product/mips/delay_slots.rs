//! `machine.delay_slots = true`.

use asmgrade::asm::{Role, SourceFile};
use asmgrade::grading::{Choice, Grader, Submission};
use asmgrade::lab::{Lab, Origin};
use asmgrade::replay::{Direction, Stride};
use asmgrade::report::step::{Command, Session};
use serde_json::Value;

use super::graded;
use crate::common::{Folder, assert_found, grade_source};

const SLOTS: &str = "suspects = false\nmachine.delay_slots = true";
const FACT: &str = "fact: beqz $a0, done|li $v0, 1|addiu $sp, $sp, -8|sw $ra, 4($sp)|sw $a0, 0($sp)\
                    |jal fact|addiu $a0, $a0, -1|lw $a0, 0($sp)|lw $ra, 4($sp)|mul $v0, $v0, $a0\
                    |jr $ra|addiu $sp, $sp, 8|done: jr $ra|nop";

/// The result of a call of the first label. A `|` in the source ends a line.
fn called(machine: &str, keys: &str, source: &str) -> Value {
    let label = source.split(':').next().unwrap();
    let lab = format!("{SLOTS}\n{machine}\n[[test]]\ncall = '{label}'\n{keys}");
    graded(&lab, &source.replace('|', "\n"))
}

#[track_caller]
fn assert_returns(value: i64, source: &str) {
    let result = called("", &format!("args = [3]\nexpect.return = {value}"), source);
    assert_eq!(result["passed"], true, "{result:#}");
}

#[test]
fn a_recursive_function_keeps_the_convention_with_work_in_its_slots() {
    let keys =
        "args = [5]\nexpect.return = 120\nrules.convention = 'strict'\nrules.recursive = ['fact']";
    let result = called("", keys, FACT);
    assert_eq!(result["passed"], true, "{result:#}");
    assert_eq!(result["notes"], serde_json::json!([]));
    assert_eq!(result["cost"]["instructions"], 5 * 12 + 4);
}

#[test]
fn a_branch_decides_before_its_slot_runs() {
    assert_returns(
        4,
        "f: li $v0, 0|a: addiu $v0, $v0, 1|bnez $a0, a|addiu $a0, $a0, -1|jr $ra",
    );
    assert_returns(0, "f: move $v0, $ra|jr $v0|li $v0, 0");
    assert_returns(
        7,
        "f: li $v0, 0|bge $a0, 2, a|addiu $v0, $v0, 7|li $v0, 9|a: jr $ra",
    );
}

#[test]
fn a_slot_sees_the_return_address_and_may_replace_it() {
    let source = "f: move $t9, $ra|la $t0, a|jal b|subu $v0, $ra, $t0|a: nop|b: jr $t9";
    assert_returns(0, source);
    assert_returns(
        1,
        "f: move $t9, $ra|jal b|move $ra, $t9|break|b: jr $ra|li $v0, 1",
    );
}

#[test]
fn a_likely_branch_cancels_its_slot_unless_it_is_taken() {
    assert_returns(1, "f: li $v0, 1|beql $a0, $0, a|li $v0, 2|a: jr $ra");
    assert_returns(
        2,
        "f: li $v0, 1|bnel $a0, $0, a|li $v0, 2|li $v0, 3|a: jr $ra",
    );
}

#[test]
fn a_slot_can_be_jumped_to_and_then_is_a_plain_instruction() {
    assert_returns(
        8,
        "f: j b|li $v0, 1|j f|b: addiu $v0, $v0, 3|sll $v0, $v0, 1|jr $ra",
    );
}

#[test]
fn a_checked_division_and_set_reorder_need_no_nop() {
    assert_returns(4, "f: li $t0, 12|div $v0, $t0, $a0|jr $ra");
    assert_returns(
        1,
        "f:|.set reorder|li $v0, 1|b a|li $v0, 2|a: jr $ra|li $v0, 3",
    );
    assert_returns(3, "f:|.set reorder|.set noreorder|jr $ra|li $v0, 3");
}

#[test]
fn a_mistake_is_laid_to_its_own_line() {
    for (source, kind, line, words) in [
        (
            "f: bnez $a0, a|j f|a: jr $ra",
            "bad-jump",
            1,
            "holds another branch",
        ),
        (
            "f: jr $ra|lw $v0, 0($0)",
            "bad-address",
            2,
            "delay slot of line 1",
        ),
        ("f: jr $ra|li $v0, 2", "wrong-return", 2, ""),
        (
            "f: nop|jal g|nop|jr $ra|nop|g: jr $ra",
            "lost-return-address",
            2,
            "this call",
        ),
        (
            "f: li $v0, 1|jr $ra|li $s0, 0",
            "clobbered-register",
            3,
            "s0",
        ),
        ("f: nop|a: bnez $a0, a|nop", "endless-loop", 2, "a0"),
        (
            "f: la $t0, f|addiu $t0, $t0, 3|jr $t0|nop",
            "bad-jump",
            3,
            "middle",
        ),
    ] {
        let result = called("", "args = [3]\nexpect.return = 1", source);
        assert_found(&result["problems"], kind, line, &[words]);
    }
}

#[test]
fn a_slot_that_looks_unmeant_gets_a_note() {
    let notes = |source| called("", "expect.return = 1", source)["notes"].take();
    let split = notes("f: li $v0, 1|jr $ra|la $t0, f");
    assert_found(&split, "assembly", 3, &["only the first"]);
    let labelled = notes("f: li $v0, 1|jr $ra|g: li $t0, 1|jr $ra");
    assert_found(&labelled, "assembly", 3, &["has a label"]);
    let meant = notes("f:|.set noreorder|jr $ra|li $v0, 1");
    assert_eq!(meant, serde_json::json!([]));
}

#[test]
fn a_ban_reaches_a_slot_and_no_further() {
    let keys = "args = [3]\nexpect.return = 9\nrules.forbid = ['mul']";
    let result = called("", keys, "f: jr $ra|mul $v0, $a0, $a0");
    assert_found(&result["problems"], "rule", 2, &["mul"]);
    let result = called("", keys, "f: jr $ra|li $v0, 9|g: mul $v0, $a0, $a0|jr $ra");
    assert_eq!(result["passed"], true, "{result:#}");
}

#[test]
fn a_function_from_the_solution_has_its_slots_too() {
    let folder = Folder::new();
    let test = "call = 'f'\nargs = [4]\nexpect.return = 25\nfrom_solution = ['fact']";
    let caller = "f: addiu $sp, $sp, -8|sw $ra, 4($sp)|jal fact|nop|lw $ra, 4($sp)\
                  |addiu $v0, $v0, 1|jr $ra|addiu $sp, $sp, 8|";
    let lab = format!("title = 't'\nisa = 'mips'\n{SLOTS}\n[[test]]\n{test}");
    folder.write("labs/t.toml", lab);
    folder.write("solutions/t.s", [caller, FACT].concat().replace('|', "\n"));
    folder.write("t.s", [caller, "fact: jr $ra"].concat().replace('|', "\n"));
    let ran = folder.grade(&["t", "t.s"]);
    assert_eq!(ran.status, 0, "{ran:?}");
}

#[test]
fn a_slot_takes_the_first_cycle_of_a_flush() {
    let source = "f: addiu $a0, $a0, -1|bnez $a0, f|lw $t0, 0($sp)|jr $ra|move $v0, $t0";
    for (pipeline, lost) in [
        ("{ flush = 1 }", [0, 0]),
        ("{ flush = 3 }", [0, 2 * 100]),
        ("{ flush = 3, predictor = '2-bit' }", [0, 2 * 3]),
        ("{ flush = 1, forwarding = false }", [2 * 100 + 1, 0]),
    ] {
        let keys = "args = [100]\nbudget.instructions = 302";
        let cost = &called(&format!("machine.pipeline = {pipeline}"), keys, source)["cost"];
        assert_eq!([&cost["stalls"], &cost["flushes"]], lost, "{pipeline}");
    }
}

#[test]
fn the_stepper_rests_at_a_slot_and_opens_the_frame_after_it() {
    let test = "[[test]]\ncall = 'fact'\nargs = [1]\nexpect.return = 1";
    let spec = format!("title = 't'\nisa = 'mips'\n{SLOTS}\n{test}");
    let lab = Lab::parse("t", Origin::BuiltIn, spec.as_bytes()).unwrap();
    let source = FACT.replace('|', "\n");
    let submission = Submission {
        files: vec![SourceFile::new("t.s", Role::Submission, source.as_bytes())],
        includes: None,
    };
    let opened = Session::of_test(&Grader::new(lab, None).unwrap(), &submission, &Choice::All);
    let mut session = opened
        .unwrap()
        .unwrap_or_else(|graded| panic!("{graded:?}"));
    let mut step = |_| {
        let (stride, direction) = (Stride::Into, Direction::Forwards);
        let answer = session.obey(Command::Go { stride, direction });
        let frames = answer.stack.iter().filter(|row| row.name == "fact");
        (answer.line.unwrap().line, frames.count())
    };
    let (lines, frames): (Vec<_>, Vec<_>) = (0..12).map(&mut step).unzip();
    assert_eq!(lines, [2, 3, 4, 5, 6, 7, 1, 2, 13, 14, 8, 9]);
    assert_eq!(frames, [1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 1, 1]);
}

#[test]
fn no_other_isa_has_them() {
    let lab = "title = 't'\nisa = 'riscv'\nmachine.delay_slots = true\n[[test]]\nexpect.exit = 0";
    let ran = grade_source(lab, "nop", &[]);
    assert_eq!(ran.status, 2);
    assert!(ran.stderr.contains("`riscv` has no delay slots"), "{ran:?}");
}

#[test]
fn a_loop_is_told_by_its_branches_and_what_they_read() {
    let source = "f: li $t0, 1|a: blt $t0, $0, b|li $t0, 1|j a|nop|b: jr $ra";
    let found = called("", "expect.return = 1", source)["problems"].take();
    assert_found(&found, "endless-loop", 2, &["`$t0` stays 1"]);
    assert_eq!(found[0]["related"][0]["line"], 4, "{found:#}");
}

#[test]
fn a_forgotten_nop_is_the_first_suspect() {
    let tests = "[[test]]\ncall = 'f'\nargs = [[4, 9], 2]\nexpect.return = 13";
    let lab = format!("title = 't'\nisa = 'mips'\nmachine.delay_slots = true\n{tests}");
    let source = "f: li $v0, 0|a: beqz $a1, b|lw $t0, 0($a0)|addu $v0, $v0, $t0\
                  |addiu $a0, $a0, 4|j a|addiu $a1, $a1, -1|b: jr $ra";
    let result = grade_source(&lab, &source.replace('|', "\n"), &["--format", "json"]).json();
    let question = result["suspects"][0]["question"].as_str().unwrap();
    assert!(question.contains("delay slot"), "{:#}", result["suspects"]);
}

#[test]
fn a_handler_hears_of_a_fault_in_a_slot_at_its_branch() {
    let source = "f: la $t0, a|a: b f|break|.ktext 0x80000180|mfc0 $v0, $14|mfc0 $t1, $13\
                  |subu $v0, $v0, $t0|srl $t1, $t1, 31|jr $ra|addu $v0, $v0, $t1";
    assert_returns(1, source);
}

#[test]
fn an_interrupt_waits_until_a_branch_is_over() {
    let source = "main: lui $t0, 0xffff|li $t1, 2|sw $t1, 0($t0)|li $t2, 3\
                  |a: bne $s0, $t2, a|addiu $s0, $s1, 0|li $v0, 10|syscall\
                  |.ktext 0x80000180|lw $a0, 4($t0)|mfc0 $k0, $14|andi $k0, $k0, 3\
                  |addu $a0, $a0, $k0|li $v0, 11|syscall|addiu $s1, $s1, 1|eret";
    let lab = format!("{SLOTS}\n[[test]]\ngiven.stdin = 'abc'\nexpect.stdout = 'abc'");
    let result = graded(&lab, &source.replace('|', "\n"));
    assert_eq!(result["passed"], true, "{result:#}");
}
