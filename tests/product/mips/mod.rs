//! MIPS, through the real binary.

mod calls;
mod costs;
mod delay_slots;
mod dialects;
mod errors;
mod faults;
mod services;
mod syntax;

use asmgrade::isa::mips::Mips;
use serde_json::Value;

use crate::common::{Folder, Ran, assert_generated, grade_source};

/// Lets a test say `show $t0`, which prints a number and a space.
const SHOW: &str = ".macro show (%value); add $a0, $zero, %value; li $v0, 1; syscall; li $a0, 32; li $v0, 11; syscall; .end_macro; ";

/// The source keeps its line numbers.
fn run_in(dialect: &str, source: &str, stdin: &str) -> Ran {
    let folder = Folder::new();
    folder.write("program.s", [SHOW, source].concat());
    let args = ["run", "program.s", "--isa", "mips", "--dialect", dialect];
    folder.run(crate::common::GRADE, &args, stdin)
}

/// What a program prints, which must end well.
#[track_caller]
fn output_in(dialect: &str, source: &str, stdin: &str) -> String {
    let ran = run_in(dialect, source, stdin);
    assert_eq!(ran.status, 0, "{ran:?}");
    ran.stdout.trim_end_matches(' ').to_owned()
}

#[track_caller]
fn output(source: &str) -> String {
    output_in("mars", source, "")
}

/// The result of a lab's first test. `lab` is the spec from just after its `isa`.
fn graded(lab: &str, source: &str) -> Value {
    let lab = format!("title = 'Case'\nisa = 'mips'\n{lab}");
    grade_source(&lab, source, &["--format", "json"]).json()["tests"][0].take()
}

/// The result of a lab with one test, which has these keys.
fn tested(keys: &str, source: &str) -> Value {
    graded(&format!("[[test]]\nname = 'only'\n{keys}"), source)
}

#[track_caller]
fn assert_passes(keys: &str, source: &str) {
    let result = tested(keys, source);
    assert_eq!(result["passed"], true, "{result:#}");
}

#[test]
fn the_manual_lists_the_table() {
    assert_generated("docs/isas/mips.md", &Mips::manual());
}
