//! Budgets and points.

use super::{Course, assert_says};

fn padded(instructions: usize) -> String {
    format!(
        "f: {} move $v0, $a0 | jr $ra",
        "nop |".repeat(instructions - 2)
    )
}

#[test]
fn a_share_of_the_solution_is_rounded_up() {
    let course = Course::of_test(
        "mips",
        "call = 'f'\nargs = [1]\nbudget.instructions = '110%'",
    )
    .solved_by(&padded(11));
    course.passes(&padded(13));
    assert_says(
        &course.fails(&padded(14), "over-budget"),
        "the budget is 13",
    );
    let exact = Course::of_test(
        "mips",
        "call = 'f'\nargs = [1]\nbudget.instructions = '110%'",
    )
    .solved_by(&padded(10));
    exact.fails(&padded(12), "over-budget");
}

#[test]
fn points_slide_for_a_right_answer_only() {
    let test = "points = 10\ncall = 'f'\nargs = [1]\nexpect.return = 1\nbudget.instructions = { full = 4, zero = '400%' }";
    let course = Course::of_test("mips", test).solved_by(&padded(2));
    let scores =
        [4, 5, 7, 8, 9].map(|length| course.grade(&padded(length))["score"].as_f64().unwrap());
    assert_eq!(scores, [10.0, 7.5, 2.5, 0.0, 0.0]);
    assert_eq!(course.grade(&padded(5).replace("$a0", "$0"))["score"], 0);
}

#[test]
fn an_input_that_is_dear_does_not_hide_a_later_one_that_is_wrong() {
    let test = "call = 'f'\nargs = [{ random = [0, 20] }]\nrepeat = 300\nsame_as_solution = ['return']\nbudget.instructions = { full = 2, zero = 99 }";
    let course = Course::of_test("mips", test).solved_by(&padded(2));
    let test = course.fails(
        "f: move $v0, $a0 | bne $a0, 20, done | li $v0, 0 << | done: jr $ra",
        "wrong-return",
    );
    assert_eq!(
        (&test["score"], &test["repeat"]["number"]),
        (&0.into(), &1.into())
    );
}

#[test]
fn l1_misses_are_the_accesses_that_went_farther() {
    let course = Course::of_test("tiny", "budget.l1_misses = 1");
    course.passes("LOAD 0x100 r1 | LOAD 0x101 r1");
    course.fails("LOAD 0x100 r1 | LOAD 0x110 r1", "over-budget");
}

#[test]
fn each_test_starts_with_cold_caches_and_fresh_memory() {
    let test = "[[test]]\npoints = 0.1\nexpect.ram = { C = 1 }\n";
    let result = Course::new("tiny", &test.repeat(3)).passes("ADDi C 1 C");
    assert_eq!(result["tests"][2]["cost"], result["tests"][0]["cost"]);
    assert_eq!(
        (&result["tests"][2]["cost"]["ram"], &result["score"]),
        (&1.into(), &0.3.into())
    );
}
