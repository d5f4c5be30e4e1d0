//! Graded calls, files and rules.

use super::{assert_passes, first_test};

#[test]
fn the_ninth_argument_is_on_the_stack_and_floats_have_their_own_registers() {
    let lab = "[[test]]\nname = \"t\"\ncall = \"f\"\nargs = [1, { f32 = 0.5 }, 2, 3, 4, 5, 6, 7, 8, 9]\nexpect.return = { f32 = 17.5 }";
    assert_passes(
        lab,
        "f: lw t0, 0(sp)\nadd t0, t0, a7\nfcvt.s.w ft0, t0\nfadd.s fa0, fa0, ft0\nret",
    );
}

#[test]
fn cost_counts_expanded_instructions_and_one_access_for_a_double() {
    let lab = "[[test]]\nname = \"t\"\ncall = \"f\"\nargs = [{ f64 = [1.5] }]\nexpect.return = { f64 = 1.5 }";
    let cost = &first_test(lab, "f: li t0, 0x12345\nfld fa0, 0(a0)\nret")["cost"];
    assert_eq!(
        [
            &cost["instructions"],
            &cost["registers"],
            &cost["ram"],
            &cost["l1"]
        ],
        [4, 6, 1, 0]
    );
}

#[test]
fn the_file_calls_of_rars_and_of_linux_work_on_the_tests_files() {
    let lab = "[[test]]\nname = \"t\"\ngiven.files = { in = \"abcdef\" }\nexpect.files = { out = \"cdef\" }";
    let source = r#"
        .data
from:   .asciz "in"
to:     .asciz "out"
buffer: .space 16
        .text
        la a0, from; li a1, 0; li a7, 1024; ecall; mv s0, a0
        li a1, 2; li a2, 0; li a7, 62; ecall
        mv a0, s0; la a1, buffer; li a2, 16; li a7, 63; ecall; mv s1, a0
        mv a0, s0; li a7, 57; ecall
        li a0, -100; la a1, to; li a2, 0x241; li a7, 56; ecall
        la a1, buffer; mv a2, s1; li a7, 64; ecall"#;
    assert_passes(lab, source);
}

#[test]
fn forbid_covers_a_family_however_it_is_reached() {
    let lab = "rules.forbid = [\"div\"]\n[[test]]\nname = \"t\"\ncall = \"f\"\nargs = [7, 2]\nexpect.return = 1";
    for body in [
        "remu a0, a0, a1",
        ".word 0x02b56533",
        ".macro m\nrem a0, a0, a1\n.end_macro\nm",
    ] {
        assert_eq!(
            first_test(lab, &format!("f:\n{body}\nret"))["problems"][0]["kind"],
            "rule",
            "{body}"
        );
    }
    assert_passes(lab, "f: andi a0, a0, 1\nret");
}

#[test]
fn the_library_does_not_stand_in_for_what_a_student_must_write() {
    let lab = "support = \"check: tail strlen\"\n[[test]]\nname = \"t\"\ncall = \"check\"\nargs = [\"abc\"]\nexpect.return = 3";
    assert_eq!(first_test(lab, ".ident \"cc\"")["passed"], false);
}
