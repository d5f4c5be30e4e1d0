//! An include reaches the submission's own files, and no others.

use super::{SOLUTION, course};
use crate::common::Folder;

/// Whether `file`, which only includes `path`, gets at it.
fn reaches(folder: &Folder, file: &str, path: &str) -> bool {
    folder.write(file, format!(".include \"{path}\"\n"));
    let json = folder.grade(&["twice", file, "--format", "json"]).json();
    let refusal = &json["tests"][0]["problems"][0];
    !(refusal["file"] == file.rsplit('/').next().unwrap() && refusal["kind"] == "assembly")
}

#[test]
fn a_students_own_files_are_reached() {
    let folder = course();
    for name in ["body.s", "parts/body.s", "s01/body.s"] {
        folder.write(name, SOLUTION);
    }
    assert!(reaches(&folder, "mine.s", "body.s"));
    assert!(reaches(&folder, "mine.s", "parts/body.s"));
    assert!(reaches(&folder, "s01/twice.s", "body.s"));
}

#[test]
fn the_course_and_classmates_are_not() {
    let folder = course();
    for name in [
        "s02/body.s",
        "class/s02.s",
        "class/s03/twice.s",
        ".git/twice.s",
        "solutions/other.s",
    ] {
        folder.write(name, SOLUTION);
    }
    let absolute = folder.path().join("s02/body.s");
    let barred = [
        ("mine.s", "solutions/twice.s"),
        ("mine.s", "solutions/other.s"),
        ("mine.s", "labs/twice.toml"),
        ("mine.s", ".git/twice.s"),
        ("solutions/mine.s", "twice.s"),
        ("s01/twice.s", "../s02/body.s"),
        ("s01/twice.s", absolute.to_str().unwrap()),
        ("class/s01.s", "s02.s"),
        ("class/s01.s", "s03/twice.s"),
    ];
    for (file, path) in barred {
        assert!(!reaches(&folder, file, path), "{file} reaches {path}");
    }
}

#[cfg(unix)]
#[test]
fn links_lead_nowhere_new() {
    let folder = course();
    folder.write("s01/body.s", SOLUTION);
    let link = |name, to| std::os::unix::fs::symlink(to, folder.path().join(name)).unwrap();
    link("s01/own.s", "body.s");
    link("s01/file.s", "../solutions/twice.s");
    folder.write("s02/body.s", SOLUTION);
    link("s01/folder", "../s02");
    link("near.s", "solutions/twice.s");
    assert!(reaches(&folder, "s01/twice.s", "own.s"));
    assert!(!reaches(&folder, "s01/twice.s", "file.s"));
    assert!(!reaches(&folder, "s01/twice.s", "folder/body.s"));
    assert!(!reaches(&folder, "mine.s", "near.s"));
}
