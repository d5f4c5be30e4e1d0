//! Grading, through the real binary.

mod budgets;
mod cache_options;
mod checking;
mod failing;
mod hidden;
mod home;
mod lending;
mod linked;
mod misses;
mod records;
mod recursion;
mod rules;
mod runs;
mod solution;
mod spelling;
mod start;
mod suspects;
mod tricks;
mod values;
mod wording;

use serde_json::Value;

use crate::common::{Folder, Ran};

/// A lab and its solution in a scratch folder.
struct Course(Folder);

impl Course {
    /// `spec` is all that follows `title` and `isa`.
    fn new(isa: &str, spec: &str) -> Self {
        let folder = Folder::new();
        folder.write(
            "labs/case.toml",
            format!("title = 't'\nisa = '{isa}'\n{spec}"),
        );
        Self(folder)
    }

    fn of_test(isa: &str, test: &str) -> Self {
        Self::new(isa, &format!("[[test]]\n{test}"))
    }

    fn solved_by(self, solution: &str) -> Self {
        self.0.write("solutions/case.s", lines(solution));
        self
    }

    fn run(&self, source: &str, args: &[&str]) -> Ran {
        self.0.write("answer.s", lines(source));
        self.0.grade(&[&["case", "answer.s"], args].concat())
    }

    fn grade(&self, source: &str) -> Value {
        self.run(source, &["--format", "json"]).json()
    }

    /// The lab must be refused in these words.
    #[track_caller]
    fn is_refused(&self, words: &str) {
        let ran = self.run("", &[]);
        let said = ran.stderr.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(ran.status == 2 && said.contains(words), "{ran:?}");
    }

    /// The course that a student has, with no solution.
    #[track_caller]
    fn at_home(&self) -> Self {
        let packed = self
            .0
            .grade(&["package", "--for", "students", "--out", "out"]);
        assert_eq!(packed.status, 0, "{packed:?}");
        let home = Folder::new();
        home.write("labs/case.toml", self.0.read("out/labs/case.toml"));
        Self(home)
    }

    #[track_caller]
    fn passes(&self, source: &str) -> Value {
        let result = self.grade(source);
        let tests = result["tests"].as_array().unwrap();
        assert!(
            tests.iter().all(|test| test["passed"] == true),
            "{result:#}"
        );
        result
    }

    /// The first test must have a problem of this kind, at the line that ends in `<<` if one does.
    /// It gives that test's result.
    #[track_caller]
    fn fails(&self, source: &str, kind: &str) -> Value {
        let test = self.grade(source)["tests"][0].take();
        let marked = source
            .split('|')
            .position(|line| line.trim_end().ends_with("<<"));
        let is_it = |problem: &Value| {
            problem["kind"] == kind && marked.is_none_or(|index| problem["line"] == index + 1)
        };
        assert!(
            test["problems"].as_array().unwrap().iter().any(is_it),
            "{test:#}"
        );
        assert_eq!(test["passed"], false);
        test
    }
}

/// Programs are written on one line here, with `|` between their own.
fn lines(source: &str) -> String {
    source.replace("<<", "").replace('|', "\n")
}

#[track_caller]
fn assert_says(test: &Value, words: &str) {
    assert!(test.to_string().contains(words), "no {words:?} in {test:#}");
}

fn verdicts(result: &Value) -> Vec<bool> {
    result["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|test| test["passed"] == true)
        .collect()
}
