//! Running x86 and x86-64 programs.

mod conventions;
mod costs;
mod hostile;
mod instructions;
mod library;
mod linux;
mod manual;

use serde_json::Value;

use crate::common::{Folder, GRADE, Ran, grade_source};

/// Runs a program with no lab.
fn run(isa: &str, source: &str, stdin: &str) -> Ran {
    let folder = Folder::new();
    folder.write("program.s", source);
    folder.run(GRADE, &["run", "program.s", "--isa", isa], stdin)
}

/// The result of a lab's only test, whose keys are `keys`.
fn graded(isa: &str, keys: &str, source: &str) -> Value {
    let lab = format!("title = 'Lab'\nisa = '{isa}'\n[[test]]\nname = 'only'\n{keys}\n");
    grade_source(&lab, source, &["--format", "json"]).json()["tests"][0].take()
}

/// The result of calling `f`, which is to return `wanted`.
fn called(isa: &str, body: &str, wanted: i64) -> Value {
    graded(
        isa,
        &format!("call = 'f'\nexpect.return = {wanted}"),
        &format!("f: {body}\n"),
    )
}

#[track_caller]
fn assert_quiet_pass(test: &Value) {
    assert!(
        test["passed"] == true && test["notes"] == Value::Array(Vec::new()),
        "{test:#}"
    );
}

/// Checks that `list` has a finding of this kind, on this line, that mentions `words`.
#[track_caller]
fn assert_finding(test: &Value, list: &str, (kind, line, words): (&str, u64, &str)) {
    let fits = |finding: &Value| {
        finding["kind"] == kind && finding["line"] == line && finding.to_string().contains(words)
    };
    assert!(test[list].as_array().unwrap().iter().any(fits), "{test:#}");
}
