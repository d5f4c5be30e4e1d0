//! The one value that grading makes and every report renders.

mod difference;
mod pictures;
mod suspect;

use std::path::Path;

use serde::{Deserialize, Serialize, Serializer};

pub use self::difference::Difference;
pub(crate) use self::difference::{Cell, Cells};
pub use self::pictures::Pictures;
pub use self::suspect::{Cause, Certainty, Suspect};
use crate::diagnose::Finding;
pub(crate) use crate::machine::Cost;
use crate::machine::{Measure, Prices};

/// Raised when a field of the JSON changes its meaning or goes away.
pub const FORMAT_VERSION: u32 = 1;

/// The result of grading one submission.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Graded {
    pub format_version: u32,
    /// The lab's name, such as `lab3`.
    pub lab: String,
    pub title: String,
    pub isa: String,
    pub seed: u64,
    /// The submission's files, as findings name them.
    pub files: Vec<String>,
    #[serde(serialize_with = "serialize_points")]
    pub score: f64,
    #[serde(serialize_with = "serialize_points")]
    pub max_score: f64,
    /// What the source alone shows to be wrong with the whole submission. Every test lists these
    /// too. They hold nothing from any test, so hidden tests keep them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<Finding>,
    /// At most three lines that may be at fault, the likeliest first. They depend on the visible
    /// tests alone. Only `with_suspects` fills them in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub suspects: Vec<Suspect>,
    #[serde(serialize_with = "Prices::serialize_set")]
    pub levels: Prices,
    pub tests: Vec<TestResult>,
}

/// One test. With `repeat`, it tells of the first input to fail, or else of the first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TestResult {
    pub name: String,
    pub passed: bool,
    #[serde(serialize_with = "serialize_points")]
    pub score: f64,
    #[serde(serialize_with = "serialize_points")]
    pub max_score: f64,
    pub hidden: bool,
    /// The one to read first comes first: a cause goes before its fault.
    pub problems: Vec<Finding>,
    pub notes: Vec<Finding>,
    /// `None` when nothing ran, and for a hidden test in the student's view.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost: Option<Cost>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub budgets: Vec<Budget>,
    /// The calls and the given state. A test that passed may leave them out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<Fact>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub differences: Vec<Difference>,
    /// What the run gave that nothing was expected of: all of it for a student's own case, and
    /// the output of a failed test.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outcome: Vec<Fact>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repeat: Option<Repeat>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shrunk: Option<Shrunk>,
}

/// A budget of a test, kept or not.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Budget {
    pub measure: Measure,
    pub used: u64,
    /// The most that earns full marks.
    pub allowed: u64,
    /// Where the points reach zero, if they slide.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub zero: Option<u64>,
}

/// A named value, written out: `call` is `fact(5)`, `A` is `[1, 2]`, `stdin` is `"7\n"`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fact {
    pub name: String,
    pub value: String,
}

/// Which of a test's random inputs the result tells of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Repeat {
    /// Counted from 1.
    pub number: u32,
    pub of: u32,
}

/// The smallest random input found that still fails.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shrunk {
    pub inputs: Vec<Fact>,
    pub differences: Vec<Difference>,
    /// The words that repeat it when put after `grade LAB FILE`, not quoted for a shell.
    /// For a reader whose copy has no answer for it, they run only its test.
    pub options: Vec<String>,
}

impl Graded {
    pub fn passed(&self) -> bool {
        self.tests.iter().all(|test| test.passed)
    }

    /// Names the files by their paths through `folder`, the submission's, as CI needs them.
    pub fn seen_from(mut self, folder: &Path) -> Self {
        let of_tests = self
            .tests
            .iter_mut()
            .flat_map(|test| test.problems.iter_mut().chain(&mut test.notes));
        let excerpts = self.problems.iter_mut().chain(of_tests).flat_map(|found| {
            found
                .at
                .iter_mut()
                .chain(found.related.iter_mut().map(|other| &mut other.at))
                .chain(found.misses.iter_mut().flat_map(|it| it.excerpts_mut()))
        });
        let excerpts = excerpts.chain(self.suspects.iter_mut().map(|suspect| &mut suspect.at));
        for name in excerpts.map(|at| &mut at.file).chain(&mut self.files) {
            *name = folder
                .strip_prefix(".")
                .unwrap_or(folder)
                .join(&name)
                .display()
                .to_string();
        }
        self
    }

    /// The student's view: a hidden test keeps its name, verdict, score and kinds of problem,
    /// and a suspect loses its edit.
    pub fn for_student(mut self) -> Self {
        for suspect in &mut self.suspects {
            suspect.edit = None;
        }
        for test in self.tests.iter_mut().filter(|test| test.hidden) {
            *test = test.concealed(&self.problems);
        }
        self
    }
}

impl TestResult {
    fn concealed(&self, public: &[Finding]) -> Self {
        let own = self.problems.iter().filter(|found| !public.contains(found));
        // Sorted and without repeats, since their order and number are values from the run.
        let kinds: std::collections::BTreeSet<_> = own.map(|found| found.kind).collect();
        let bare = kinds.iter().map(|&kind| Finding::new(kind, kind.meaning()));
        Self {
            name: self.name.clone(),
            passed: self.passed,
            score: self.score,
            max_score: self.max_score,
            hidden: true,
            problems: public.iter().cloned().chain(bare).collect(),
            ..Self::default()
        }
    }
}

impl Fact {
    /// The name by which a stored result tells a call from the other inputs.
    pub(crate) const CALL: &str = "call";

    pub(crate) fn is_call(&self) -> bool {
        self.name == Self::CALL
    }

    pub fn new(name: impl Into<String>, value: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            value: value.into(),
        }
    }
}

/// Points as people write them: `3`, `2.5`, `0.67`.
pub fn format_points(points: f64) -> String {
    // Adding zero turns the -0 of an empty sum into 0.
    ((points * 100.0).round() / 100.0 + 0.0).to_string()
}

/// A score out of `most`. One that falls short is never rounded up to full marks.
pub fn format_score(score: f64, most: f64) -> String {
    let just_short = ((most * 100.0).round() - 1.0).max(0.0) / 100.0;
    // Sums and scaling leave dust, which is no shortfall.
    let falls_short = most - score > 1e-7 * most.max(1.0);
    format_points(if falls_short {
        score.min(just_short)
    } else {
        score
    })
}

/// Writes whole points as an integer.
pub fn serialize_points<S: Serializer>(points: &f64, out: S) -> Result<S::Ok, S::Error> {
    match *points as i64 {
        whole if whole as f64 == *points => out.serialize_i64(whole),
        _ => out.serialize_f64(*points),
    }
}
