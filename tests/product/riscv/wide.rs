//! RV64, and what RV32 says when it meets it.

use asmgrade::isa::riscv::LINUX_64;

use super::{assert_fails_with, run};
use crate::common::{Folder, GRADE, Ran, assert_generated, grade_source};

fn run_64(dialect: &str, source: &str, stdin: &str) -> Ran {
    let folder = Folder::new();
    folder.write("program.s", source);
    let arguments = ["run", "program.s", "--isa", "riscv64", "--dialect", dialect];
    folder.run(GRADE, &arguments, stdin)
}

fn passes(test: &str, source: &str) -> bool {
    let lab = format!("title = \"Lab\"\nisa = \"riscv64\"\n[[test]]\ncall = \"f\"\n{test}");
    let ran = grade_source(&lab, source, &[]);
    assert!(ran.status < 2, "{ran:?}");
    ran.status == 0
}

#[test]
fn the_manual_lists_what_differs() {
    assert_generated("docs/isas/riscv64.md", &LINUX_64.manual());
}

#[test]
fn a_later_label_may_be_named_like_a_register() {
    let source = "f: beq a0, zero, zero\nret\nzero: li a0, 9\nret";
    assert!(passes("args = [0]\nexpect.return = 9", source));
}

#[test]
fn narrow_arguments_arrive_sign_extended() {
    for (argument, bits) in [
        ("{ u32 = 0xFFFFFFFF }", -1),
        ("{ i32 = -5 }", -5),
        ("{ u16 = 0xFFFF }", 0xFFFF),
        ("{ i8 = -1 }", -1),
    ] {
        let expected = format!("expect.return = {{ i64 = {bits} }}");
        assert!(passes(
            &format!("args = [{argument}]\n{expected}"),
            "f: ret"
        ));
        let tenth = format!("args = [{}{argument}]\n{expected}", "0, ".repeat(9));
        assert!(passes(&tenth, "f: ld a0, 8(sp)\nret"));
    }
}

#[test]
fn only_a_wide_expectation_reads_the_upper_half() {
    let source = "f: li a0, 0xFFFFFFFF\nret";
    assert!(passes("expect.return = -1", source));
    assert!(!passes("expect.return = { i64 = -1 }", source));
}

#[test]
fn the_library_extends_the_sign_of_an_int() {
    let source = "main: addi sp, sp, -16\nsd ra, 8(sp)\ncall getchar\nli a7, 1\necall\n\
                  li a0, 0\nld ra, 8(sp)\naddi sp, sp, 16\nret";
    assert_eq!(run_64("linux", source, "").stdout, "-1");
    assert_fails_with(&run_64("rars", source, ""), "getchar");
}

#[test]
fn the_calls_of_rars_print_and_read_64_bits() {
    let source = "li a7, 5\necall\nli a7, 1\necall\nli a7, 34\necall\nli a7, 36\necall";
    for dialect in ["linux", "rars"] {
        assert_eq!(
            run_64(dialect, source, "-5000000000\n").stdout,
            "-50000000000xfffffffed5fa0e0018446744068709551616"
        );
    }
}

#[test]
fn a_linux_process_finds_its_arguments_and_gets_error_numbers() {
    let source = "_start: ld a0, 8(sp)\nli a7, 4\necall\nli a0, 9\nli a7, 57\necall\nli a7, 1\necall\n\
                  li a0, 0x103\nli a7, 93\necall";
    let ran = run_64("linux", source, "");
    assert_eq!((&*ran.stdout, ran.status), ("program-9", 3));
}

#[test]
fn only_rars_refuses_a_misaligned_doubleword() {
    let source = |offset| format!(".data\nx: .dword 1, 2\n.text\nla t0, x\nld t1, {offset}(t0)");
    assert_eq!(run_64("linux", &source(2), "").status, 0);
    assert_eq!(run_64("rars", &source(4), "").status, 0);
    assert_fails_with(&run_64("rars", &source(2), ""), "must be a multiple of 4");
}

#[test]
fn a_ban_covers_the_form_for_words() {
    let test = "args = [2]\nexpect.return = 4\nrules.forbid = [\"add\"]";
    assert!(passes(test, "f: slliw a0, a0, 1\nret"));
    assert!(!passes(test, "f: addw a0, a0, a0\nret"));
}

#[test]
fn rv32_names_what_belongs_to_rv64() {
    for line in [
        "ld a0, 0(sp)",
        "sraiw a0, a0, 1",
        "zext.w a0, a0",
        "slli a0, a0, 32",
        "li a0, 0x100000000",
        "fcvt.d.l fa0, a0",
        "amoadd.d.aq a0, a1, (sp)",
    ] {
        assert_fails_with(&run(line), "that belongs to 64-bit RISC-V");
    }
}

#[test]
fn a_conditional_store_needs_a_reservation_and_ends_it() {
    let attempt = |value| format!("li t1, {value}\nsc.w a0, t1, (t0)\necall\nlw a0, (t0)\necall\n");
    let source = format!(
        ".data\nx: .word 5\n.text\nla t0, x\nli a7, 1\n{}lr.w.aq t2, (t0)\n{}{}",
        attempt(6),
        attempt(7),
        attempt(8)
    );
    assert_eq!(run(&source).stdout, "150717");
    assert_eq!(run_64("linux", &source, "").stdout, "150717");
}
