//! The display, the keyboard and console, interrupts, and the memory that simulators let pass.

mod display;
mod engines;
mod interrupts;
mod keyboard;
mod spare;

use serde_json::Value;

use crate::common::{first_test, grade_source};

/// Programs are written with `;` between their statements, and a new line where a line matters.
const PRINT_AND_EXIT: &str = "li $v0, 1; syscall; li $v0, 10; syscall";

/// `rest` is all of the spec after its `isa`.
fn graded(isa: &str, rest: &str, source: &str) -> Value {
    let lab = format!("title = 't'\nisa = '{isa}'\nsuspects = false\n{rest}");
    grade_source(&lab, source, &["--format", "json"]).json()["tests"][0].take()
}

/// The program must print `output` for `input`, with no note.
#[track_caller]
fn assert_prints(isa: &str, source: &str, input: &str, output: &str) {
    let test = format!("given.stdin = {input:?}\nexpect.stdout = {output:?}");
    let result = first_test(isa, &test, source);
    assert!(
        result["passed"] == true && result["notes"][0].is_null(),
        "{result:#}"
    );
}
