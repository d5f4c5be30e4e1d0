//! The keyboard's and the console's registers, polled.

use super::{PRINT_AND_EXIT, assert_prints, graded};
use crate::common::{Folder, GRADE, assert_found};

pub(super) const ECHO: &str = "main: lui $t0, 0xffff
key:   lw $t1, 0($t0)
       andi $t1, $t1, 1; beqz $t1, key; lbu $t2, 4($t0); beq $t2, '.', stop
ready: lw $t1, 8($t0); andi $t1, $t1, 1; beqz $t1, ready; sb $t2, 12($t0); j key
stop:  li $v0, 10; syscall";

#[test]
fn keys_are_echoed_on_each_isa_that_has_them() {
    assert_prints("mips", ECHO, "one\ntwo.", "one\ntwo");
    let source = "lui t0, 0xffff0; li t3, '.'
        key: lw t1, (t0); beqz t1, key; lw t2, 4(t0); beq t2, t3, stop; sw t2, 12(t0); j key
        stop: li a7, 10; ecall";
    assert_prints("riscv", source, "abc.", "abc");
    let wide = "dialect = 'rars'\n[[test]]\ngiven.stdin = 'abc.'\nexpect.stdout = 'abc'";
    assert_eq!(graded("riscv64", wide, source)["passed"], true);
}

#[test]
fn a_program_with_no_lab_reads_the_real_input() {
    let folder = Folder::new();
    folder.write("echo.s", ECHO);
    let ran = folder.run(GRADE, &["run", "echo.s", "--isa", "mips"], "a\nb.");
    assert_eq!((ran.status, &*ran.stdout), (0, "a\nb"));
}

#[test]
fn a_game_with_no_lab_and_no_limit_ends_some_time_after_its_input() {
    let folder = Folder::new();
    let game = "frame: lw $t0, 0xffff0000; li $t1, 9999; wait: addi $t1, $t1, -1; bnez $t1, wait
        addi $s0, $s0, 1; j frame";
    folder.write("game.s", game);
    let ran = folder.run(GRADE, &["run", "game.s", "--isa", "mips"], "");
    assert!(ran.stderr.contains("still looking for a key"), "{ran:?}");
}

#[test]
fn a_key_comes_by_the_count_of_instructions_and_waiting_for_it_is_no_endless_loop() {
    let count = |interval: u64| {
        let lab = format!(
            "machine.keyboard.interval = {interval}\n[[test]]\ngiven.stdin = 'a.'\nexpect.stdout = 'a'"
        );
        let result = graded("mips", &lab, ECHO);
        assert_eq!(result["passed"], true, "{result:#}");
        result["cost"]["instructions"].as_u64().unwrap()
    };
    assert_eq!(count(60_000) - count(600), 2 * (60_000 - 600));
}

#[test]
fn no_key_is_lost_on_a_slow_program_or_one_that_clears_the_ready_bit() {
    let source = format!(
        "lui $t0, 0xffff; li $s0, 3; li $a0, 0
         key: li $t3, 2000; slow: addi $t3, $t3, -1; bnez $t3, slow
         sw $0, ($t0); lw $t1, ($t0); beqz $t1, key
         lw $t2, 4($t0); sw $0, ($t0); mul $a0, $a0, 10; addi $t2, $t2, -48; add $a0, $a0, $t2
         addi $s0, $s0, -1; bnez $s0, key; {PRINT_AND_EXIT}"
    );
    assert_prints("mips", &source, "472", "472");
}

#[test]
fn waiting_for_a_key_that_never_comes_is_told_as_such() {
    let lab =
        |input| format!("limits.instructions = 20_000\n[[test]]\nexpect.stdout = 'x'\n{input}");
    let result = graded("mips", &lab("given.stdin = 'ab'"), ECHO);
    assert_found(
        &result["problems"],
        "endless-loop",
        2,
        &["none will come", "2 keys"],
    );
    let result = graded("mips", &lab(""), ECHO);
    assert_found(&result["problems"], "endless-loop", 2, &["input is empty"]);

    let sleeper =
        "lui $t0, 0xffff; li $a0, 16; li $v0, 32\nkey: syscall; lw $t1, ($t0); beqz $t1, key";
    let result = graded("mips", &lab(""), sleeper);
    assert_found(
        &result["problems"],
        "limit",
        2,
        &["still looking for a key"],
    );
}

#[test]
fn a_loop_that_has_nothing_to_do_with_keys_is_still_proven() {
    let source = "lui $t0, 0xffff; lw $t1, ($t0)\nhere: j here";
    let result = graded(
        "mips",
        "[[test]]\ngiven.stdin = 'ab'\nexpect.exit = 0",
        source,
    );
    assert_found(&result["problems"], "endless-loop", 2, &["can never end"]);
}

#[test]
fn the_console_names_its_line_and_notes_a_write_while_it_is_busy() {
    let source = "lui $t0, 0xffff; li $t1, 'a'; sw $t1, 12($t0)\nsw $t1, 12($t0)\nnop";
    let result = graded("mips", "[[test]]\nexpect.stdout = 'ab'", source);
    assert_found(&result["problems"], "wrong-output", 2, &[]);
    assert_found(&result["notes"], "bad-call", 2, &["busy"]);
}
