//! Whole programs, as each system runs them, and what does not assemble.

use crate::common::{Folder, GRADE, Ran, lines};

fn run(source: &str, stdin: &str) -> Ran {
    let folder = Folder::new();
    folder.write("program.s", lines(source));
    folder.run(GRADE, &["run", "program.s", "--isa", "arm"], stdin)
}

#[test]
#[rustfmt::skip]
fn each_system_is_told_by_the_programs_own_calls() {
    for (source, stdin, stdout, status) in [
        ("_start: mov r0, #1 | ldr r1, =hi | mov r2, #2 | mov r7, #4 | svc 0 | mov r7, #248 | svc #0 | .data | hi: .ascii \"hi\"", "", "hi", 2),
        ("#include <asm/unistd.h> | _start: mov r0, #9 | mov r7, #__NR_exit_group | svc 0", "", "", 9),
        ("_start: ldr r0, [sp] | swi 0x900001", "", "", 1),
        ("main: push {r4, lr} | mov r0, #-17 | mov r1, #5 | bl __aeabi_idivmod | mov r2, r1 | mov r1, r0 | adr r0, f | bl printf | mov r0, #259 & 0xFF | pop {r4, pc} | f: .asciz \"%d %d\"", "", "-3 -2", 3),
        ("MOV R0, #'a' ; put a in r0 | SWI 0 | again: MOV R0, #0 | SWI 0x6c | BCS done | ADD R1, R0, R0 | MOV R0, #1 | SWI 0x6b | B again | done: SWI 0x11", "4 -5\n", "a8-10", 0),
        ("mov r0, #8 | swi 0x12 | mov r1, r0 | mov r0, #0 | mov r2, #8 | swi 0x6a | mov r0, r1 | swi 2 | swi 0x11", "one\r\ntwo\n", "one", 0),
        ("_start: mov sp, #0x20000 | push {r0} | str r0, n | end: b end | n: .word 0", "", "", 0),
        ("main: mov r0, #1; add r0, r0, #2; bx lr", "", "", 3),
        ("n .req r0 | main: ldr r1, =n | ldr N, [r1] | bx lr | .data | n: .word 6", "", "", 6),
        ("_start: mov r1, #n | ldr r0, [r1] | bx r0 | n: .word end | end: b end", "", "", 0),
        ("main: ldr r0, d1 | b a1 | d1: .word 9 | a1: bx lr", "", "", 9),
    ] {
        let ran = run(source, stdin);
        assert_eq!((&*ran.stdout, ran.status), (stdout, status), "{source}: {ran:?}");
    }
}

#[test]
#[rustfmt::skip]
fn messages_name_the_cause() {
    for (source, words) in [
        (".thumb", "Thumb"),
        ("cbz r0, .", "only Thumb has it"),
        ("main: adr r0, on+1 | bx r0 | on: bx lr", "Thumb"),
        ("vadd.i32 d0, d1, d2", "NEON"),
        ("vadd.f32 q0, q1, q2", "NEON"),
        ("vadd s0, s1, s2", "`vadd.f32`"),
        ("_start: ldr r0, =0xFF200000 | str r0, [r0] | b .", "LEDs"),
        ("_start: ldr r0, =0x3F200000 | str r0, [r0] | b .", "GPIO"),
        ("ldr.w r0, [r1]", "Thumb"),
        ("ENTRY", "syntax of GNU as"),
        ("swi 0x201", "Embest"),
        ("_start: mov r7, #93 | svc 0", "`r7`"),
        ("_start: str r0, n | mov r7, #1 | svc 0 | n: .word 0", "read-only"),
        ("main: ldr r0, =0x12345678", "runs on past"),
        ("add r0, r0, #257", "0x101 does not fit"),
        ("mul r0, r0, #3", "takes no constant"),
        ("mov r0, x1", "AArch64"),
        ("mov r0, #r1", "takes no `#`"),
        ("mov r0, #1 # one", "`@`"),
        ("ldr r0, n | .data | n: .word 1", "`ldr rn, =label`"),
        ("ldr r0, =0x12345678 | .space 5000", "`.ltorg`"),
        ("main: mov r0, #n | bx lr | n: .word 1", "an address cannot be"),
        ("_start: mov r0, #n | svc 0 | n: .word 1", "an address cannot be"),
        ("push r4", "`{r4, lr}`"),
        ("b lr", "`bx`"),
        ("ret", "`bx lr`"),
        ("add r0 r1, r2", "a comma"),
        ("ldrd r1, r2, [r0]", "even register"),
    ] {
        run(source, "").assert_fails_with(words);
    }
}
