//! Each system call.

use super::{assert_passes, output, output_in, run_in};

#[test]
fn numbers_print_in_every_base() {
    let source = "li $a0, -2; li $v0, 1; syscall; li $v0, 34; syscall; li $v0, 36; syscall
        li $a0, 5; li $v0, 35; syscall";
    assert_eq!(output(source), format!("-20xfffffffe4294967294{:032b}", 5));
}

#[test]
fn numbers_are_read_by_line_or_by_word() {
    let source = "li $v0, 5; syscall; show $v0; li $v0, 5; syscall; show $v0
        li $v0, 6; syscall; mov.s $f12, $f0; li $v0, 2; syscall
        li $v0, 7; syscall; mov.d $f12, $f0; li $v0, 3; syscall
        li $v0, 12; syscall; show $v0";
    assert_eq!(
        output_in("mars", source, " -7 +8\r\n\n2.5\n1e10\nA"),
        "-7 8 2.51.0E1065"
    );
}

#[test]
fn a_string_keeps_its_line_end_if_there_is_room() {
    let source = ".data; line: .space 8; .text
        la $a0, line; li $a1, 8; li $v0, 8; syscall; li $v0, 4; syscall";
    assert_eq!(output_in("mars", source, "hi\r\n"), "hi\n");
    assert_eq!(output_in("mars", source, "0123456789\n"), "0123456");
    assert_eq!(output_in("mars", source, ""), "");
}

#[test]
fn the_heap_grows_in_words() {
    let source = "li $a0, 5; li $v0, 9; syscall; move $s0, $v0; li $v0, 9; syscall
        sw $s0, 4($v0); sub $t0, $v0, $s0; show $t0";
    assert_eq!(output(source), "8");
}

#[test]
fn an_exit_has_a_status() {
    let ran = run_in("mars", "li $a0, 42; li $v0, 17; syscall; show 1", "");
    assert_eq!((ran.status, ran.stdout.as_str()), (42, ""));
    assert_eq!(output("li $a0, 42; li $v0, 10; syscall; show 1"), "");
}

#[test]
fn files_are_read_written_and_appended_to() {
    let source = r#".data; from: .asciiz "in.txt"; to: .asciiz "out.txt"; buffer: .space 64
        .macro put (%flags)
            la $a0, to; li $a1, %flags; li $v0, 13; syscall
            move $a0, $v0; la $a1, buffer; move $a2, $s0; li $v0, 15; syscall
            li $v0, 16; syscall
        .end_macro
        .text
        la $a0, from; li $a1, 0; li $v0, 13; syscall
        move $a0, $v0; la $a1, buffer; li $a2, 64; li $v0, 14; syscall; move $s0, $v0
        li $v0, 14; syscall; move $s1, $v0
        put 1; put 9"#;
    let keys = r#"given.files = { "in.txt" = "abc", "out.txt" = "old" }
        expect.files = { "out.txt" = "abcabc" }
        expect.registers = { s0 = 3, s1 = 0 }"#;
    assert_passes(keys, source);
}

#[test]
fn a_file_of_the_host_cannot_be_opened() {
    let source = r#".data; name: .asciiz "program.s"; .text
        la $a0, name; li $a1, 0; li $v0, 13; syscall; show $v0
        li $a0, 7; la $a1, name; li $a2, 1; li $v0, 14; syscall; show $v0
        li $a0, 7; li $v0, 15; syscall; show $v0"#;
    assert_eq!(output(source), "-1 -1 -1");
}

#[test]
fn the_standard_streams_are_files_too() {
    let source = ".data; buffer: .space 64; .text
        li $a0, 0; la $a1, buffer; li $a2, 64; li $v0, 14; syscall
        move $a2, $v0; li $a0, 1; li $v0, 15; syscall";
    assert_eq!(output_in("mars", source, "one\ntwo\n"), "one\n");
}

#[test]
fn time_passes_only_by_calls() {
    let source = "li $v0, 30; syscall; move $s0, $a0; show $a1
        li $a0, 60000; li $v0, 32; syscall
        li $a1, 500; li $v0, 31; syscall; li $v0, 33; syscall
        li $v0, 30; syscall; subu $t0, $a0, $s0; show $t0";
    assert_eq!(output(source), "367 60501");
}

#[test]
fn a_seeded_stream_draws_what_java_draws() {
    let source = "li $a0, 3; li $a1, 42; li $v0, 40; syscall
        li $v0, 41; syscall; show $a0
        li $a0, 3; li $a1, 100; li $v0, 42; syscall; show $a0
        li $a0, 9; li $v0, 41; syscall
        li $a0, 3; li $a1, 64; li $v0, 42; syscall; show $a0
        li $a0, 3; li $v0, 43; syscall; mov.s $f12, $f0; li $v0, 2; syscall
        li $v0, 44; syscall; mov.d $f12, $f0; li $v0, 3; syscall";
    assert_eq!(
        output(source),
        "-1170105035 63 43 0.04793930.30871945533265976"
    );
}

#[test]
fn an_unseeded_stream_is_the_same_in_every_run() {
    let source =
        "li $a0, 0; li $v0, 41; syscall; show $a0; li $a0, 0; li $v0, 41; syscall; show $a0";
    let first = output(source);
    let (one, two) = first.split_once(' ').unwrap();
    assert_ne!(one, two);
    assert_eq!(first, output(source));
}

#[test]
fn dialogs_use_the_console() {
    let source = r#".data; ask: .asciiz "?"; answer: .space 4
        .macro dialog (%number); la $a0, ask; li $v0, %number; syscall; .end_macro
        .text
        dialog 50; show $a0
        dialog 51; show $a0; show $a1
        dialog 51; show $a1
        dialog 52; mov.s $f12, $f0; dialog 57
        dialog 53; mov.d $f12, $f0; dialog 58
        la $a1, answer; li $a2, 4; dialog 54; dialog 56
        la $a1, answer; dialog 59
        dialog 51; show $a1; dialog 55"#;
    assert_eq!(
        output_in("mars", source, "no\n12\nx\n1.5\n2\nlong\n"),
        "?\n1 ?\n12 0 ?\n-1 ?\n?1.5\n?\n?2.0\n?\n?-4\n?lon\n?\n-2 ?\n"
    );
}
