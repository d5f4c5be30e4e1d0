//! How runs start and end, and what they print.

use super::{Course, assert_says, verdicts};

const EXIT_5: &str = "f: li $a0, 5 | li $v0, 17 | syscall <<";

fn printing(text: &str) -> String {
    format!(".data | t: .asciiz \"{text}\" | .text | f: la $a0, t | li $v0, 4 | syscall")
}

#[test]
fn exiting_inside_a_call_fails_unless_it_is_expected() {
    Course::of_test("mips", "call = 'f'\nexpect.return = 17").fails(EXIT_5, "wrong-return");
    Course::of_test("mips", "call = 'f'\nexpect.return = 1")
        .fails("f: li $v0, 1 <<", "wrong-return");
    Course::of_test("mips", "call = 'f'\nexpect.exit = 5").passes(EXIT_5);
    Course::of_test("mips", "call = 'f'\nexpect.exit = 6").fails(EXIT_5, "wrong-return");
    Course::of_test("mips", "call = 'f'\nexpect.exit = 0")
        .fails("f: li $v0, 0 | jr $ra", "wrong-return");
}

#[test]
fn an_expected_fault_must_happen() {
    let course = Course::of_test(
        "tiny",
        "expect.fault = 'divide-by-zero'\nexpect.ram = { C = 1 }",
    );
    course.passes("ADDd 0 1 C | DIVi C 0 D");
    course.fails("ADDd 0 2 C << | DIVi C 0 D", "wrong-ram");
    course.fails("ADDd 0 1 C", "wrong-return");
    course.fails("ADDd 0 1 C | POP D <<", "stack-underflow");
}

#[test]
fn missing_stop_at_fails_that_test_alone() {
    let course = Course::new(
        "tiny",
        "[[test]]\nstop_at = 'there'\nexpect.stack = []\n[[test]]\nexpect.stack = []",
    );
    course.fails("HALT | there: HALT", "rule");
    assert_eq!(verdicts(&course.grade("HALT | there: HALT")), [false, true]);
    assert_eq!(verdicts(&course.grade("HALT")), [false, true]);
}

#[test]
fn a_label_that_only_expect_names_is_looked_up_after_a_clean_run() {
    let course = Course::of_test("tiny", "expect.ram = { total = 1 }");
    assert_says(
        &course.fails("ADDd 0 1 totl <<", "assembly"),
        "rename `totl` to `total`",
    );
    let faulted = course.fails("POP x", "stack-underflow");
    assert_eq!(faulted["problems"].as_array().unwrap().len(), 1);
}

#[test]
fn on_tiny_the_result_is_the_one_value_left() {
    let course = Course::of_test(
        "tiny",
        "steps = [{ call = 'f', args = [1], expect.return = 2 }, { call = 'f', args = [5], expect.return = 6 }]",
    );
    course.passes("f: PUSHi 1 | ADD | JMP 7");
    course.fails("f: PUSHi 2 | JMP 7", "wrong-stack");
    course.fails("f: POP x | JMP 7", "wrong-stack");
    course.fails("f: PUSHi 1 | SUB << | JMP 7", "wrong-return");
}

#[test]
fn steps_share_memory_but_not_registers_or_arguments() {
    let course = Course::of_test(
        "x86",
        "steps = [{ call = 'put', args = [7] }, { call = 'take', expect.return = 7 }]",
    );
    course.passes("section .data | v: dd 0 | section .text | put: mov eax, [esp+4] | mov [v], eax | ret | take: mov eax, [v] | ret");
    assert_says(
        &course.fails(
            "put: mov ecx, [esp+4] | ret | take: mov eax, ecx << | ret",
            "wrong-return",
        ),
        "put(7)",
    );
}

#[test]
fn a_step_expects_its_own_output_or_all_so_far() {
    let steps = |second| {
        format!(
            "steps = [{{ call = 'f', expect.stdout = 'a' }}, {{ call = 'g', expect.stdout = '{second}' }}]"
        )
    };
    let both = printing("a").replace("f:", "f: | g:") + "| jr $ra";
    Course::of_test("mips", &steps("a")).passes(&both);
    Course::of_test("mips", &steps("aa")).passes(&both);
    Course::of_test("mips", &steps("a")).fails(&(printing("a") + "| g: jr $ra"), "wrong-output");
}

#[test]
fn output_ignores_line_ends_and_trailing_space_only() {
    let course = Course::of_test("mips", "expect.stdout = \"a\\n\\n b\\n\"");
    for right in ["a\\n\\n b", "a \\r\\n\\t\\r\\n b \\n\\n\\n", "a\\r\\r b"] {
        course.passes(&printing(right));
    }
    for wrong in ["a\\n b", "a\\n\\nb", "\\na\\n\\n b", "a", "a\\n\\n b\\nc"] {
        course.fails(&(printing(wrong) + "<<"), "wrong-output");
    }
}

#[test]
fn wrong_output_names_the_call_that_printed_it() {
    let course = Course::of_test("mips", "given.stdin = [1, 2]\nexpect.stdout = '1 2'");
    let echo = "li $v0, 5 | syscall | move $a0, $v0 | li $v0, 1 | syscall";
    course.passes(&format!(
        "{echo} | li $a0, 32 | li $v0, 11 | syscall | {echo}"
    ));
    course.fails(
        &format!("{echo} | li $a0, 44 | li $v0, 11 | syscall << | {echo}"),
        "wrong-output",
    );
}

#[test]
fn files_are_given_and_compared() {
    let copy = |count| {
        format!(
            ".data | from: .asciiz \"in\" | to: .asciiz \"out\" | room: .space 8 | .text \
            | la $a0, from | li $a1, 0 | li $v0, 13 | syscall | move $a0, $v0 | la $a1, room | li $a2, 8 | li $v0, 14 | syscall \
            | la $a0, to | li $a1, 1 | li $v0, 13 | syscall | move $a0, $v0 | la $a1, room | li $a2, {count} | li $v0, 15 | syscall <<"
        )
    };
    let binary = Course::of_test(
        "mips",
        "given.files.in = { i32 = [1, 0x0a0a0a0a] }\nexpect.files.out = { i32 = [1, 0x0a0a0a0a] }",
    );
    binary.passes(&copy(8));
    binary.fails(&copy(7), "wrong-output");
    binary.fails("nop", "wrong-output");
    Course::of_test(
        "mips",
        "given.files.in = \"ab\\r\\n\"\nexpect.files.out = 'ab'",
    )
    .passes(&copy(4));
}

#[test]
fn a_whole_program_gets_its_arguments() {
    let course = Course::of_test("x86-64", "given.argv = ['a', 7]\nexpect.exit = 55");
    course.passes("main: mov rax, [rsi+16] | movzx eax, byte [rax] | ret");
}

#[test]
fn a_saved_register_that_the_test_wants_changed_is_not_clobbered() {
    let course = Course::of_test("mips", "call = 'f'\nexpect.registers = { s0 = 1 }");
    course.passes("f: li $s0, 1 | jr $ra");
    course.fails("f: li $s0, 1 | li $s1, 1 << | jr $ra", "clobbered-register");
}

#[test]
fn support_cannot_be_shadowed() {
    let course = Course::new(
        "mips",
        "support = \"judge: j f\"\n[[test]]\ncall = 'judge'\nexpect.return = 1",
    );
    course.passes("f: li $v0, 1 | jr $ra");
    course.fails(
        ".globl judge | judge: li $v0, 1 | jr $ra | f: li $v0, 0 << | jr $ra",
        "wrong-return",
    );
    assert_says(&course.fails("nop", "assembly"), "`f`");
}

#[test]
fn a_project_has_several_files_and_a_finding_names_its_own() {
    let course = Course::new(
        "mips",
        "submit = ['a.s', 'b.s']\n[[test]]\ncall = 'f'\nsame_as_solution = ['return']",
    );
    let (first, second) = ("f: j done\ndone: j g", |number| {
        format!("g: j done\ndone: li $v0, {number}\njr $ra")
    });
    course.0.write("solutions/case/a.s", first);
    course.0.write("solutions/case/b.s", second(1));
    course.0.write("a.s", first);
    course.0.write("b.s", second(2));
    let problem = &course.0.grade(&["case", "--format", "json"]).json()["tests"][0]["problems"][0];
    assert_eq!(
        (&problem["file"], &problem["line"]),
        (&"b.s".into(), &2.into())
    );
}

#[test]
fn a_student_can_try_a_case_of_their_own() {
    let course = Course::of_test("mips", "call = 'f'\nargs = [[0], 0]\nexpect.return = 0");
    let source = "f: sw $a1, ($a0) | addi $v0, $a1, 1 | jr $ra";
    for args in ["[[1, 2], -9]", "[1, 2], -9"] {
        let result = course
            .run(source, &["--call", "f", "--args", args, "--format", "json"])
            .json();
        let outcome = &result["tests"][0]["outcome"];
        assert_eq!(
            (&outcome[0]["value"], &outcome[1]["value"]),
            (&"-8".into(), &"[-9, 2]".into())
        );
    }
    assert_eq!(
        course
            .run(source, &["--call", "f", "--args", "[1.5]"])
            .status,
        2
    );
}

#[test]
fn a_step_can_pass_on_what_an_earlier_one_returned() {
    let steps = "steps = [{ call = 'new' }, { call = 'new' }, { call = 'set', args = [{ returned = 1 }, 7], expect.args = [[7]] }, { call = 'get', args = [{ returned = 2 }], expect.return = 0 }]";
    let program = |offset| {
        format!(
            "new: li $a0, 4 | li $v0, 9 | syscall | jr $ra | set: sw $a1, ($a0) | jr $ra | get: lw $v0, {offset}($a0) << | jr $ra"
        )
    };
    let course = Course::of_test("mips", steps);
    course.passes(&program(0));
    course.fails(&program(-4), "wrong-return");
}

#[test]
fn a_function_that_only_support_calls_may_be_unwritten() {
    for (isa, jump, f) in [
        ("mips", "j", "f: li $v0, 1 | jr $ra"),
        ("riscv", "j", "f: li a0, 1 | ret"),
        ("x86-64", "jmp", "f: mov eax, 1 | ret"),
    ] {
        let tests = ["try_g", "try_f"]
            .map(|call| format!("[[test]]\ncall = '{call}'\nexpect.return = 1\n"));
        let course = Course::new(
            isa,
            &format!(
                "support = \"try_f: {jump} f\\ntry_g: {jump} g\"\n{}",
                tests.concat()
            ),
        );
        assert_says(&course.fails(f, "assembly"), "`g`");
        assert_eq!(verdicts(&course.grade(f)), [false, true], "{isa}");
    }
}

#[test]
fn an_absent_file_fails_only_the_tests_that_need_it() {
    let tests = ["f", "h"]
        .map(|call| format!("[[test]]\ncall = '{call}'\nexpect.return = 1\n"))
        .concat();
    let spec = format!(
        "dialect = 'venus'\nsubmit = ['answer.s', 'b.s']\nsupport = '.import b.s'\n{tests}"
    );
    let (course, source) = (Course::new("riscv", &spec), "f: j g << | h: li a0, 1 | ret");
    course.fails(source, "assembly");
    assert_eq!(verdicts(&course.grade(source)), [false, true]);
}

#[test]
fn an_empty_program_does_not_start_in_support() {
    let course = Course::new("mips", "support = 'g: jr $ra'\n[[test]]\nexpect.exit = 0");
    assert_says(&course.fails("# to do", "assembly"), "no instructions");
}

#[test]
fn a_wrong_stack_is_told_apart_by_its_cause() {
    let course = Course::of_test("x86", "call = 'f'\nstop_at = 'g'\nexpect.stack = [1, 2]");
    for (source, words) in [
        ("push 2 << | push 1", "another order"),
        ("push 1 | push 3 <<", "depth is right"),
        ("push 1 | push 2 | push 3 <<", "3 was left behind"),
        (
            "push 1 << | mov dword [esp-4], 2",
            "beyond the stack pointer",
        ),
        ("push 1 | sub esp, 4 <<", "nothing was stored"),
    ] {
        assert_says(
            &course.fails(&format!("f: {source} | g: ret"), "wrong-stack"),
            words,
        );
    }
}

#[test]
fn a_whole_programs_stack_starts_where_the_givens_do() {
    for (isa, entry, push) in [
        ("x86", "main", "push eax"),
        ("x86", "_start", "push eax"),
        ("x86-64", "main", "push rax"),
        ("x86-64", "_start", "push rax"),
        ("riscv", "main", "addi sp, sp, -4 | sw a0, (sp)"),
    ] {
        let register = if isa == "riscv" { "a0" } else { "eax" };
        for (given, expected) in [("[]", "[5]"), ("[9, -1]", "[9, -1, 5]")] {
            let test = format!(
                "stop_at = 'done'\ngiven.stack = {given}\ngiven.registers.{register} = 5\nexpect.stack = {expected}"
            );
            Course::of_test(isa, &test).passes(&format!("{entry}: {push} | done: nop"));
        }
    }
}

#[test]
fn nothing_is_said_of_a_state_that_was_never_compared() {
    let spec =
        "rules.convention = 'strict'\n[[test]]\ncall = 'f'\nstop_at = 'g'\nexpect.registers.t0 = 1";
    let test = Course::new("mips", spec).fails("f: move $t0, $t1 | jr $ra | g: nop", "rule");
    assert_eq!(test["problems"].as_array().unwrap().len(), 1, "{test:#}");
}

#[test]
fn every_test_that_runs_away_names_a_line() {
    let spec = format!(
        "limits.instructions = 600_000\n{}",
        "[[test]]\nexpect.stack = []\n".repeat(4)
    );
    let result = Course::new("tiny", &spec).grade("again: ADDi r1 1 r1 | JMPi again");
    for test in result["tests"].as_array().unwrap() {
        let problem = &test["problems"][0];
        assert!(
            problem["kind"] == "limit" && problem["line"].is_u64(),
            "{test:#}"
        );
    }
}

#[test]
fn a_program_that_runs_off_its_end_does_not_go_on_into_support() {
    for (isa, source, support) in [
        ("mips", "main: li $t0, 1", "spoil: li $t0, 2"),
        ("riscv", "main: li t0, 1", "spoil: li t0, 2"),
    ] {
        let spec = format!("support = '{support}'\n[[test]]\nexpect.registers = {{ t0 = 1 }}");
        Course::new(isa, &spec).passes(source);
    }
}
