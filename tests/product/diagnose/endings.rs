use super::doubling;
use crate::common::{assert_found, first_test};

#[test]
fn a_loop_is_proven_early_and_its_exit_is_named() {
    for (isa, source, line, words) in [
        (
            "riscv",
            "f: li t0, 3 | a: beqz t0, b | j a | b: ret",
            2,
            "`t0` stays 3",
        ),
        (
            "x86-64",
            "f: mov ecx, 3 | a: cmp ecx, 0 | jne a | ret",
            3,
            "`ecx` stays 3",
        ),
        (
            "tiny",
            "f: POP N | a: BEQi N 0 b | JMPi a | b: JMP 7",
            2,
            "`N` stays 7",
        ),
        (
            "mips",
            "f: li $v0, 1 | syscall | j f",
            3,
            "nothing leads out",
        ),
    ] {
        let result = doubling(isa, source);
        assert_found(&result["problems"], "endless-loop", line, &[words]);
        assert!(
            result["cost"]["instructions"].as_u64().unwrap() < 1000,
            "{result:#}"
        );
    }
}

#[test]
fn a_loop_with_a_long_period_is_proven_too() {
    for rounds in [300, 100_000] {
        let result = doubling(
            "riscv",
            &format!("f: li t0, {rounds} | a: addi t0, t0, -1 | bnez t0, a | j f"),
        );
        assert_eq!(result["problems"][0]["kind"], "endless-loop");
    }
}

#[test]
fn state_outside_the_registers_is_no_loop() {
    let in_memory = "f: lw t0, 0(sp) | addi t0, t0, 1 | sw t0, 0(sp) | li t0, 0 | j f";
    assert_eq!(doubling("riscv", in_memory)["problems"][0]["kind"], "limit");
    let reading = "again: li $v0, 12\nsyscall\nbeq $v0, 'a', again";
    let test = format!("given.stdin = '{}b'\nexpect.exit = 0", "a".repeat(3000));
    assert_eq!(first_test("mips", &test, reading)["passed"], true);
}

#[test]
fn the_limit_shows_how_the_counter_moves() {
    let result = doubling(
        "riscv",
        "f: li t0, 1 | a: beqz t0, b | addi t0, t0, 2 | j a | b: ret",
    );
    assert_eq!(result["cost"]["instructions"], 10_000_000);
    assert_found(
        &result["problems"],
        "limit",
        4,
        &["`t0` goes 6666661 → 6666663 → 6666665"],
    );
}

#[test]
fn an_overflow_names_the_recursion_and_its_first_arguments() {
    let result = doubling("riscv", "f: addi sp, sp, -16 | addi a0, a0, -2 | call f");
    assert_found(
        &result["problems"],
        "stack-overflow",
        1,
        &["f(7) → f(5) → f(3) → f(1)"],
    );
}

#[test]
fn a_bad_address_is_told_by_what_lies_near_it() {
    let test = "call = 'f'\nargs = [[1, 2]]\nexpect.return = 0";
    for (source, words) in [
        ("f: lw a0, 12(a0)", "4 bytes past the end of argument 1"),
        ("f: lw a0, -4(a0)", "4 bytes before the start of argument 1"),
        ("f: li a0, 0; lw a0, 8(a0)", "8 bytes past a null pointer"),
        ("f: la a0, f; sw a0, 0(a0)", "read-only"),
    ] {
        assert_found(
            &first_test("riscv", test, source)["problems"],
            "bad-address",
            1,
            &[words],
        );
    }
}

#[test]
fn a_fault_in_support_is_laid_to_the_call_and_quotes_none_of_it() {
    let lab = "title = 't'\nisa = 'riscv'\nsupport = 'peek: lw a0, 0(a0) # secret'\n[[test]]\ncall = 'f'\nexpect.return = 0";
    let result = crate::common::grade_source(lab, "f: li a0, 0\nj peek", &["--format", "json"]);
    assert_found(
        &result.json()["tests"][0]["problems"],
        "bad-address",
        2,
        &["inside `peek`"],
    );
    assert!(!result.stdout.contains("secret"));
}

#[test]
fn over_a_budget_the_costliest_line_is_named_with_its_level() {
    let test = "expect.stack = []\nbudget.cycles = 100";
    let result = first_test(
        "tiny",
        test,
        "ADDd 0 1 r1\nADD 0x100 0x200 r1\nSTORE r1 0x101",
    );
    assert_found(
        &result["problems"],
        "over-budget",
        2,
        &["401 cycles in 1 run: 2 from RAM"],
    );
}

#[test]
fn an_endless_loop_is_told_with_its_shortest_round() {
    for (source, words) in [
        ("f: j f", "this line jumps to itself"),
        ("f: li t0, 1 | bnez t0, f", "every 2 instructions"),
        (
            "f: li t0, 0 | l: xori t0, t0, 1 | nop | j l",
            "every 6 instructions",
        ),
    ] {
        let test = crate::common::short_test("riscv", "", "call = 'f'\nexpect.return = 0", source);
        let message = test["problems"][0]["message"].as_str().unwrap();
        assert!(message.contains(words), "{message}");
    }
}
