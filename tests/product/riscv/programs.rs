//! Whole programs, as RARS runs them.

use super::{assert_fails_with, run, run_as};

#[test]
fn the_console_calls_read_and_print() {
    let source = r#"
        .data
name:   .space 16
        .text
        li a7, 5; ecall
        slli a0, a0, 1
        li a7, 1; ecall
        li a7, 34; ecall
        la a0, name; li a1, 16; li a7, 8; ecall
        li a7, 4; ecall
        li a7, 6; ecall
        fadd.s fa0, fa0, fa0
        li a7, 2; ecall
        fcvt.d.s fa0, fa0
        li a7, 3; ecall
        li a0, 3; li a7, 93; ecall"#;
    let ran = run_as("rars", source, "21\nAda\n1.25\n");
    assert_eq!(
        (ran.stdout.as_str(), ran.status),
        ("420x0000002aAda\n2.52.5", 3)
    );
}

#[test]
fn a_program_starts_and_ends_in_each_of_the_usual_ways() {
    let print = |digit: u8| format!("li a0, {digit}\nli a7, 1\necall\n");
    assert_eq!(
        run(&format!("helper: {}ret\nmain: {}", print(1), print(2))).stdout,
        "2"
    );
    assert_eq!(run(&format!("{}main: {}", print(1), print(2))).stdout, "12");
    assert_eq!(
        run(&format!("main: {}_start: {}", print(1), print(2))).stdout,
        "2"
    );
    assert_eq!(run("main: li a0, 7\nret").status, 7);
    assert_eq!(run("ebreak\nli a0, 4\nli a7, 93\necall").status, 4);
}

#[test]
fn memory_is_where_rars_has_it() {
    let source = ".data\n.word 5\n.text\nlw a0, 0x10010000\nsw a0, 0x1003fffc, t0\nli a7, 34\necall\n\
                  mv a0, sp\necall\nmv a0, gp\necall\nli a0, 4\nli a7, 9\necall\nli a7, 34\necall";
    assert_eq!(
        run(source).stdout,
        "0x000000050x7fffeffc0x100080000x10040000"
    );
    assert_eq!(
        run("la a0, __global_pointer$\nli a7, 34\necall").stdout,
        "0x10008000"
    );
}

#[test]
fn a_double_may_lie_at_any_multiple_of_four() {
    let source = "li t0, 3\nfcvt.d.w ft0, t0\nfsd ft0, -8(sp)\nfld fa0, -8(sp)\nli a7, 3\necall";
    assert_eq!(run(source).stdout, "3.0");
    assert_eq!(run(&source.replace("a7, 3", "a7, 2")).stdout, "NaN");
}

#[test]
fn the_counters_count() {
    assert_eq!(
        run("rdinstret t0\nnop\nnop\nrdcycle t1\nsub a0, t1, t0\nli a7, 1\necall").stdout,
        "3"
    );
    assert_eq!(
        run("li t1, 50\nwait: rdtime t0\nblt t0, t1, wait").status,
        0
    );
}

#[test]
fn faults_say_what_to_do() {
    assert_fails_with(&run("li a0, 10\necall"), "needs the dialect `venus`");
    assert_fails_with(&run("li a7, 99\necall"), "no system call 99");
    assert_fails_with(&run("lw t0, 2(sp)"), "misaligned");
    assert_fails_with(&run("fld f0, -6(sp)"), "multiple of 4");
    assert_fails_with(&run("nop\n.word -1"), "no instruction");
    assert_fails_with(&run("fsrmi 6\nfadd.s f0, f0, f0"), "rounding mode");
    assert_fails_with(&run("csrw cycle, t0"), "can only be read");
}

#[test]
fn habits_from_other_machines_are_answered() {
    for (line, help) in [
        ("addi $t0, $t0, 1", "has no `$`"),
        ("li T0, 1", "lower case"),
        ("li t7, 1", "t0 to t6"),
        ("subi t0, t0, 1", "negative constant"),
        ("x: beq t0, 5, x", "compares two registers"),
        ("x: sw t0, x", "spare register"),
        ("lw t0, t1", "in parentheses"),
        ("addi t0, t0, t1", "use `add`"),
        ("addi t0, t0, 5000", "-2048 to 2047"),
        ("sw t0, 5000(sp)", "-2048 to 2047"),
        ("lui t0, 0x10010004", "upper 20 bits"),
        ("x: jalr ra, x", "use `jal`"),
        ("li t0, #5", "starts a comment"),
        ("lw t0, 4[sp]", "round parentheses"),
        ("jal", "takes 1 or 2 operands"),
        ("ld t0, 0(sp)", "64-bit"),
        ("syscall", "`ecall`"),
    ] {
        assert_fails_with(&run(line), help);
    }
}

#[test]
fn only_a_compilers_output_may_call_the_library() {
    let call = "li a0, 5\ncall exit\n";
    assert_fails_with(&run(call), "`exit` is not defined");
    assert_eq!(run(&format!("{call}.ident \"cc\"")).status, 5);
}
