//! RISC-V programs, run through the real binary.

mod labs;
mod programs;
mod simulators;
mod wide;

use asmgrade::isa::riscv::RARS;
use serde_json::Value;

use crate::common::{Folder, GRADE, Ran, assert_generated, grade_source};

fn run_as(dialect: &str, source: &str, stdin: &str) -> Ran {
    let folder = Folder::new();
    folder.write("program.s", source);
    folder.run(
        GRADE,
        &[
            "run",
            "program.s",
            "--isa",
            "riscv",
            "--dialect",
            dialect,
            "--limit",
            "100000",
        ],
        stdin,
    )
}

fn run(source: &str) -> Ran {
    run_as("rars", source, "")
}

/// The result of the first test of a RISC-V lab.
fn first_test(lab: &str, source: &str) -> Value {
    let lab = format!("title = \"Lab\"\nisa = \"riscv\"\n{lab}");
    grade_source(&lab, source, &["--format", "json"]).json()["tests"][0].take()
}

#[track_caller]
fn assert_passes(lab: &str, source: &str) {
    let test = first_test(lab, source);
    assert_eq!(test["passed"], true, "{test:#}");
}

#[track_caller]
fn assert_fails_with(ran: &Ran, wanted: &str) {
    let told = ran.stderr.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(ran.status == 1 && told.contains(wanted), "{ran:?}");
}

#[test]
fn the_manual_lists_the_instructions_of_the_table() {
    assert_generated("docs/isas/riscv.md", &RARS.manual());
}
