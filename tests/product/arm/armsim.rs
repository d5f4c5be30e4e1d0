//! ARMSim#'s calls, as its source carries them out.

use crate::common::short_test;

#[test]
#[rustfmt::skip]
fn the_calls_give_what_armsim_gives() {
    for (test, source) in [
        // A number ends at any other character, and a failure sets C and leaves `r0`.
        ("given.stdin = '12,-7 x'\nexpect.registers = { r4 = 12, r5 = -7, r6 = 1, r0 = 0 }", "swi 0x6c | mov r4, r0 | mov r0, #0 | swi 0x6c | mov r5, r0 | mov r0, #0 | swi 0x6c | movcs r6, #1"),
        ("given.stdin = \"long line\\nnext\\n\"\nexpect.stdout = 'lonnex'", "mov r4, #2 | 1: mov r0, #0 | ldr r1, =room | mov r2, #4 | swi 0x6a | mov r0, r1 | swi 2 | subs r4, #1 | bne 1b"),
        ("given.stdin = 'abcd'\nexpect.stdout = 'bcdb'\nexpect.registers = { r4 = 97, r5 = 3 }", "swi 0x61 | mov r4, r0 | mov r0, #0 | ldr r1, =room | mov r2, #3 | swi 0x62 | mov r0, #1 | swi 0x63 | mov r5, r0 | mov r0, #1 | swi 0x60"),
        ("expect.registers = { r0 = 0, r4 = 1 }", "mov r0, #0x80000000 | swi 0x12 | movcs r4, #1"),
        ("expect.stdout = '1.5E+1-2.5E-1'", "vmov.f64 d2, #15.0 | vmov.f32 s1, #-0.25 | mov r0, #2 | swi 0x6e | mov r0, #1 | mov r1, #1 | swi 0x7f"),
    ] {
        let source = format!("{source} | swi 0x11 | .data | room: .space 8");
        let test = short_test("arm", "", test, &source);
        assert_eq!(test["passed"], true, "{source}: {test:#}");
    }
}

#[test]
fn semihosting_opens_a_file_with_its_words_in_either_order() {
    for words in ["name, 6, 0", "name, 0, 6"] {
        let source = format!(
            ".macro angel operation, block | mov r0, #\\operation | ldr r1, =\\block | swi 0x123456 | .endm | \
             angel 1, opening | ldr r1, =reading | str r0, [r1] | angel 0xC, reading | mov r4, r0 | \
             angel 6, reading | mov r5, r0 | angel 5, writing | angel 2, reading | angel 4, name | angel 0x18, 0x20026 | \
             .data | opening: .word {words} | reading: .word 0, room, 8 | writing: .word 1, room, 3 | \
             room: .space 8 | name: .asciz \"in.txt\""
        );
        let test = "given.files = { 'in.txt' = 'abcde' }\nexpect.stdout = 'abcin.txt'\n\
                    expect.exit = 0\nexpect.registers = { r4 = 5, r5 = 3 }";
        let test = short_test("arm", "", test, &source);
        assert_eq!(test["passed"], true, "{words}: {test:#}");
    }
}
