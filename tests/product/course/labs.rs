//! What every built-in lab owes a student.

use super::{findings, project, read, stems};
use crate::common::Folder;

/// Grades a file of the project against a built-in lab, which it must pass without a note.
fn assert_clean_pass(lab: &str, file: &str, seed: &str) {
    let file = project(file);
    let file = file.to_str().unwrap();
    let ran = Folder::new().grade(&[lab, file, "--seed", seed, "--format", "json"]);
    let result = ran.json();
    let found = [findings(&result, "problems"), findings(&result, "notes")].concat();
    assert!(found.is_empty(), "{file}, seed {seed}: {found:#?}");
    assert_eq!(ran.status, 0, "{file}, seed {seed}");
}

#[test]
fn the_tests_notice_small_changes_to_each_solution() {
    let labs = stems("labs");
    let mut args = vec!["check", "--mutate"];
    args.extend(labs.iter().map(String::as_str));
    let ran = Folder::new().grade(&args);
    assert_eq!(ran.status, 0, "{}{}", ran.stdout, ran.stderr);
}

#[test]
fn solutions_raise_no_notes_whatever_the_seed() {
    for lab in stems("labs") {
        for seed in ["0", "1"] {
            assert_clean_pass(&lab, &format!("solutions/{lab}.s"), seed);
        }
    }
}

#[test]
fn budgets_and_rules_admit_other_honest_solutions() {
    for lab in stems("tests/product/course/others") {
        assert_clean_pass(&lab, &format!("tests/product/course/others/{lab}.s"), "0");
    }
}

#[test]
fn starters_assemble_and_earn_nothing() {
    for lab in stems("labs") {
        let folder = Folder::new();
        let first_run = folder.grade(&[&lab]);
        assert_eq!(first_run.status, 1, "{lab}");
        assert!(first_run.stdout.contains("Your task"), "{lab}");

        let result = folder.grade(&[&lab, "--format", "json"]).json();
        assert_eq!(result["score"].as_f64(), Some(0.0), "{lab}");
        for problem in findings(&result, "problems") {
            assert_ne!(problem["kind"], "assembly", "{lab}: {problem}");
        }
    }
}

#[test]
fn each_lab_has_hints_and_both_visible_and_hidden_random_tests() {
    for lab in stems("labs") {
        let spec: toml::Table = read(&format!("labs/{lab}.toml")).parse().unwrap();
        assert!(spec["hints"].as_array().unwrap().len() >= 3, "{lab}");

        let tests = spec["test"].as_array().unwrap().iter();
        let (hidden, visible): (Vec<_>, Vec<_>) =
            tests.partition(|test| test.get("hidden").is_some());
        assert!(!hidden.is_empty() && !visible.is_empty(), "{lab}");
        for test in hidden {
            assert!(test.get("repeat").is_some(), "{lab}: {test}");
        }
    }
}

#[test]
fn the_manual_lists_each_lab() {
    let page = read("docs/students/course.md");
    for lab in stems("labs") {
        let spec: toml::Table = read(&format!("labs/{lab}.toml")).parse().unwrap();
        let [isa, title] = ["isa", "title"].map(|key| spec[key].as_str().unwrap());
        let row = format!("| `{lab}` | `{isa}` | {title} |");
        assert!(page.contains(&row), "docs/students/course.md lacks {row}");
    }
}
