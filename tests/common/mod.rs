//! Runs the real binary in a scratch folder.

// Each suite uses its own part of these helpers.
#![allow(dead_code)]

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub const GRADE: &str = env!("CARGO_BIN_EXE_grade");

/// A folder that is removed when dropped.
pub struct Folder(tempfile::TempDir);

/// How a process ended, and what it printed.
#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    pub fn grade(&self, args: &[&str]) -> Ran {
        self.run(GRADE, args, "")
    }

    /// Runs any program in this folder.
    pub fn run(&self, program: &str, args: &[&str], stdin: &str) -> Ran {
        let mut child = Command::new(program)
            .args(args)
            .current_dir(self.path())
            .env("NO_COLOR", "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap_or_else(|error| panic!("cannot start {program}: {error}"));
        let mut pipe = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            // A program may end without reading all of its input.
            scope.spawn(move || pipe.write_all(stdin.as_bytes()).ok());
            child.wait_with_output().unwrap()
        });
        Ran {
            status: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }
}

impl Ran {
    /// Holds that it failed, and that standard error says `words`, however it is wrapped.
    #[track_caller]
    pub fn assert_fails_with(&self, words: &str) {
        let said = self.stderr.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(
            self.status != 0 && said.contains(words),
            "{words}: {self:?}"
        );
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self:?}"))
    }
}

/// Grades `source` against the spec `lab`, with further arguments such as `--format json`.
pub fn grade_source(lab: &str, source: &str, args: &[&str]) -> Ran {
    let folder = Folder::new();
    folder.write("labs/case.toml", lab);
    folder.write("answer.s", source);
    folder.grade(&[&["labs/case.toml", "answer.s"], args].concat())
}

/// Holds a generated page of the manual equal to its source. `UPDATE_DOCS=1` rewrites the page.
pub fn assert_generated(page: &str, wanted: &str) {
    const START: &str = "<!-- generated -->\n";
    const END: &str = "<!-- end of generated -->";
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(page);
    let text = fs::read_to_string(&path).unwrap();
    let (head, rest) = text.split_once(START).unwrap();
    let (found, tail) = rest.split_once(END).unwrap();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(path, [head, START, wanted, END, tail].concat()).unwrap();
    } else {
        assert!(found == wanted, "{page} is stale: rerun with UPDATE_DOCS=1");
    }
}

/// Settings for a property test that tries the same cases every time.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(2027),
        failure_persistence: None,
        ..Default::default()
    }
}

/// The first test's result for a submission, in a lab of `isa` whose one test is `test`.
pub fn first_test(isa: &str, test: &str, source: &str) -> serde_json::Value {
    let lab = format!("title = 't'\nisa = '{isa}'\n[[test]]\n{test}");
    grade_source(&lab, source, &["--format", "json"]).json()["tests"][0].take()
}

/// `|` parts the lines of a short source.
pub fn lines(source: &str) -> String {
    source.replace(" | ", "\n") + "\n"
}

/// As [`first_test`], for a short source, with further keys in `head` and no search for suspects.
pub fn short_test(isa: &str, head: &str, test: &str, source: &str) -> serde_json::Value {
    let lab = format!("title = 't'\nisa = '{isa}'\nsuspects = false\n{head}\n[[test]]\n{test}");
    grade_source(&lab, &lines(source), &["--format", "json"]).json()["tests"][0].take()
}

/// Holds that one of `findings` has this kind and line, and says all of `words`.
#[track_caller]
pub fn assert_found(findings: &serde_json::Value, kind: &str, line: u32, words: &[&str]) {
    let is_it = |finding: &serde_json::Value| {
        let text = finding.to_string();
        finding["kind"] == kind
            && finding["line"] == line
            && words.iter().all(|word| text.contains(word))
    };
    let all = findings.as_array().unwrap();
    assert!(
        all.iter().any(is_it),
        "no {kind} on line {line} with {words:?} in {findings:#}"
    );
}
