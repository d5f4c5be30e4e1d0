//! Whole programs, and what does not assemble.

use super::{run, run_files};

#[test]
#[rustfmt::skip]
fn programs_reach_linux_and_the_library() {
    for (source, stdin, stdout, status) in [
        ("_start: mov x0, 1 | adr x1, hi | mov x2, 2 | mov x8, 64 | svc 0 | mov x8, 93 | svc #0 | hi: .ascii \"hi\"", "", "hi", 2),
        ("_start: ldr x0, [sp] | mov w8, 94 | svc 0", "", "", 1),
        ("main: stp x29, x30, [sp, -32]! | adr x0, f | add x1, sp, 16 | bl scanf | ldr x1, [sp, 16] | neg x1, x1 | adr x0, f | bl printf | ldp x29, x30, [sp], 32 | mov w0, 7 | ret | f: .string \"%ld\"", "5000000000\n", "-5000000000", 7),
        ("main: str lr, [sp, -16]! | adrp x0, f | add x0, x0, :lo12:f | ldr d0, a | ldr s1, b | fcvt d1, s1 | bl printf | ldr lr, [sp], 16 | ret | a: .double 0r-7.5 | b: .single 0r2.5e-1 | .data | f: .asciz \"%g %g\"", "", "-7.5 0.25", 9),
        ("n .req x9 | main: ldr n, =0x123456789 | LSR X0, N, #32 | CMP x0, 1 | beq one | mov x0, 0 | one: ret", "", "", 1),
        ("main: adrp x0, :got:n | ldr x0, [x0, :got_lo12:n] | ldr w0, [x0] | ret | .data | n: .word 6", "", "", 6),
        ("main: mov x0, -1 | mov w0, w0 | lsr x0, x0, 30 | ret", "", "", 3),
        ("main: mov x1, 9 | sdiv x0, x1, xzr | ret", "", "", 0),
        ("lone: mov w0, 4 | ret", "", "", 4),
    ] {
        let ran = run_files(&[("program.s", source)], stdin);
        assert_eq!((&*ran.stdout, ran.status), (stdout, status), "{source}: {ran:?}");
    }
}

#[test]
#[rustfmt::skip]
fn messages_name_the_cause() {
    for (source, words) in [
        ("sqrdmulh v0.4s, v1.4s, v2.4s", "NEON"),
        ("add x0, w1, x2", "w1"),
        ("add x0, x0, 5000", "4095"),
        ("mov x0, 0x12345", "`ldr"),
        ("mul x0, x0, 3", "register"),
        ("push {x29, x30}", "stp"),
        ("adrp x0, a@PAGE | a: ret", "Apple"),
        ("mov r0, 1", "r0"),
        ("_start: mov x8, 1 | svc 0", "system call 1"),
        ("_start: ret", "no instruction"),
        ("main: adr x1, n | str wzr, [x1] | ret | n: .word 0", "read-only"),
    ] {
        run(source).assert_fails_with(words);
    }
}
