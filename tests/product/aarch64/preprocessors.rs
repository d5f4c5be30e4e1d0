//! Files that courses pass through m4 or C's preprocessor.

use super::{run, run_files};
use crate::common::{assert_found, short_test};

#[test]
#[rustfmt::skip]
fn m4s_macros_are_expanded() {
    for (source, status) in [
        ("define(n_r, w9) | define(`five', `5')dnl it's five | dnl mov | main: mov n_r, five | mov w0, n_r | ret", 5),
        ("define(grow, `add $1, $1, $2 // once | add $1, $1, $2') | main: mov x0, 1 | again: grow(x0, (1 + 2)) | ret", 7),
        ("define(leave, ` | mov w0, 3 | ret | ') | define(twice, `$1; $1') | main: twice(`cmp x0, 0') | leave", 3),
        ("define(n, 4) | define(size, eval(n * 8)) | main: mov x0, size | undefine(`n') | b n | n: ret", 32),
        ("define(r, x1) | main: mov r, 2 | define(r, x0) | add r, x1, 1 | ret", 3),
    ] {
        let ran = run(source);
        assert_eq!(ran.status, status, "{source}: {ran:?}");
    }
    let files = [("a.asm", "include(`names.m4') | main: mov result, 8 | ret"), ("names.m4", "define(result, w0)")];
    assert_eq!(run_files(&files, "").status, 8);
}

#[test]
#[rustfmt::skip]
fn cpps_directives_are_followed() {
    for (source, status) in [
        ("#define SET(to, value) mov to, value // set | #define DONE ret | main: SET(w0, (2 + 3)) | DONE", 5),
        ("#define FUNCTION(name) .global name; \\ |   name: | #define R(n) w ## n | FUNCTION(main) | mov R(0), 6 | ret", 6),
        ("#define ENTER stp x29, x30, [sp, -16]! | #define TOP [sp, 8] | main: ENTER | ldr x1, TOP | add sp, sp, 16 | mov w0, 2 | br x1", 2),
        (".macro give n | #if defined(__APPLE__) | mov w0, \\n@PAGE | #elif defined __aarch64__ && __linux__ | mov w0, \\n | #else | no | #endif | .endm | main: give 9 | ret", 9),
        ("#include <sys/syscall.h> | _start: mov x0, __NR_write | mov x8, SYS_exit | svc 0", 64),
        ("#define LEVEL 2 | #define ON | main: mov w0, 1 | #if LEVEL > 1 | # ifndef ON | no | # endif | add w0, w0, 2 | #endif /* LEVEL */ | #undef ON | #ifdef ON | no | #endif | ret", 3),
    ] {
        let ran = run(source);
        assert_eq!(ran.status, status, "{source}: {ran:?}");
    }
    let header = "#ifndef NAMES_H | #define NAMES_H | #define RESULT 4 | #endif";
    let program = "#include \"names.h\" | #include \"names.h\" | #include \"c.h\" | main: mov w0, RESULT | #if 0 | no | #endif | ret";
    let files = [("a.S", program), ("names.h", header), ("c.h", "int f(void);")];
    assert_eq!(run_files(&files, "").status, 4);
}

#[test]
#[rustfmt::skip]
fn comments_that_look_like_conditions_leave_out_no_code() {
    for (name, above, below) in [
        ("a.s", "#if 0", "#endif"),
        ("a.S", "#if count > 0", "#endif"),
        ("a.S", "#if X0 == 0", "#endif"),
        ("a.S", "#if N is zero", "#endif"),
        ("a.S", "# if N", "# endif"),
        ("a.S", "#if N", "#else"),
    ] {
        let source = format!("main: mov w0, 1 | {above} | add w0, w0, 1 | {below} | ret");
        assert_eq!(run_files(&[(name, &source)], "").status, 2, "{source}");
    }
}

#[test]
#[rustfmt::skip]
fn a_mistake_is_told_at_the_line_that_uses_the_macro() {
    for (source, line, words) in [
        ("define(two, `nop | mov $1, 1') | f: nop | two(q) | ret", 4, "`q`"),
        ("#define M(a, b) \\ | mov a, b | f: M(x0)", 3, "takes 2 arguments, not 1"),
        ("#define M(a) mov a, 1 | f: M(x0", 2, "no `)`"),
        ("f: nop | define(a, `nop) | ret", 2, "never closed"),
        ("define(again, `again($1)') | f: again(1)", 2, "limit"),
        ("define(wide, `wide($1$1)') | f: wide(1)", 2, "limit"),
    ] {
        let test = short_test("aarch64", "", "call = 'f'\nexpect.return = 0", source);
        assert_found(&test["problems"], "assembly", line, &[words]);
    }
}
