//! Random tests against the solution, and shrinking.

use super::{Course, assert_says};

const ABSOLUTE: &str = "f: abs $v0, $a0 | jr $ra";

fn absolute() -> Course {
    let test = "name = 'any'\ncall = 'f'\nargs = [{ random = [-999, 999] }]\nrepeat = 40\nsame_as_solution = ['return']";
    Course::of_test("mips", test).solved_by(ABSOLUTE)
}

#[test]
fn a_failure_is_shrunk_to_a_command_that_repeats_it() {
    let (course, wrong) = (absolute(), "f: move $v0, $a0 | jr $ra");
    let shrunk = &course.fails(wrong, "wrong-return")["shrunk"];
    assert_eq!(shrunk["inputs"][0]["value"], "f(-1)");
    let mut options: Vec<_> = shrunk["options"]
        .as_array()
        .unwrap()
        .iter()
        .map(|word| word.as_str().unwrap())
        .collect();
    assert_eq!(course.run(ABSOLUTE, &options).status, 0);
    options.extend(["--format", "json"]);
    assert_says(
        &course.run(wrong, &options).json(),
        "returned -1, but 1 was expected",
    );
    assert_eq!(
        course
            .run(wrong, &["--test", "any", "--draws", "1000"])
            .status,
        2
    );
}

#[test]
fn the_seed_chooses_the_inputs_and_is_recorded() {
    let course = absolute();
    let with = |seed| {
        course
            .run(
                "f: li $v0, -1 | jr $ra",
                &["--seed", seed, "--format", "json"],
            )
            .json()
    };
    assert_eq!((with("5"), &with("5")["seed"]), (with("5"), &5.into()));
    assert_ne!(
        with("5")["tests"][0]["inputs"],
        with("6")["tests"][0]["inputs"]
    );
}

#[test]
fn sorted_lists_and_text_are_as_asked() {
    let test = "call = 'f'\nargs = [{ random = [0, 99], count = 3, sorted = true }, { random = 'x-z', count = 2 }]\nrepeat = 50\nexpect.return = 0";
    Course::of_test("mips", test).passes(
        "f: lw $t0, 0($a0) | lw $t1, 4($a0) | lw $t2, 8($a0) | slt $v0, $t1, $t0 | slt $t3, $t2, $t1 | or $v0, $v0, $t3 \
        | lb $t0, 1($a1) | slti $t3, $t0, 120 | or $v0, $v0, $t3 | lb $t0, 2($a1) | or $v0, $v0, $t0 | jr $ra",
    );
}

#[test]
fn ram_is_compared_over_what_was_given_or_else_reserved() {
    let program =
        |a, b| format!(".data | a: .word 0, {a} | b: .byte 1, 2, {b} | c: .word 0 | .text | nop");
    let course = Course::of_test(
        "mips",
        "given.ram = { a = [5] }\nsame_as_solution = ['ram.a', 'ram.b']",
    )
    .solved_by(&program(1, "3"));
    course.passes(&program(2, "3, 9"));
    course.fails(&program(1, "4"), "wrong-ram");
}

#[test]
fn a_structure_is_compared_by_its_shape_not_its_addresses() {
    let test = "call = 'f'\nargs = [{ to = [{ random = [1, 9] }, { to = [0, 0] }] }]\nsame_as_solution = ['return']";
    let prepend = |size, value| {
        format!(
            "f: move $t0, $a0 | li $a0, {size} | li $v0, 9 | syscall | li $a0, 8 | li $v0, 9 | syscall | li $t1, {value} | sw $t1, ($v0) << | sw $t0, 4($v0) | jr $ra"
        )
    };
    let course = Course::of_test("mips", test).solved_by(&prepend(0, 7));
    course.passes(&prepend(64, 7));
    course.fails(&prepend(0, 8), "wrong-return");
}

#[test]
fn a_return_address_on_the_stack_may_lie_anywhere() {
    let course = Course::of_test(
        "x86",
        "call = 'f'\nstop_at = 'g'\nsame_as_solution = ['stack']",
    )
    .solved_by("f: push 7 | call g | g: ret");
    course.passes("f: nop | push 7 | call g | g: ret");
    course.fails("f: push 8 << | call g | g: ret", "wrong-stack");
}

#[test]
fn a_broken_solution_is_the_labs_fault_and_is_not_quoted() {
    let ran = absolute()
        .solved_by("f: secret_word $v0")
        .run(ABSOLUTE, &[]);
    assert_eq!(ran.status, 2);
    assert!(
        ran.stderr.contains("case.s:1") && !ran.stderr.contains("secret_word"),
        "{ran:?}"
    );
    assert_eq!(
        absolute()
            .solved_by("f: lw $v0, ($0)")
            .run(ABSOLUTE, &[])
            .status,
        2
    );
}
