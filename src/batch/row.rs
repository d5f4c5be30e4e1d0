//! What is kept of each student while the rest of the class is graded.

use jiff::civil::DateTime;
use serde::Serialize;

use super::layout::Student;
use crate::diagnose::Kind;
use crate::grading::result::Graded;

/// Names that a message lists before it only counts.
const MOST_LISTED: usize = 8;
const LONGEST_QUOTE: usize = 160;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Graded,
    Missing,
    Ambiguous,
    Unreadable,
    /// A fault of ours.
    Error,
}

/// Why a submission has no score.
#[derive(Clone, Debug)]
pub struct Refusal {
    pub status: Status,
    pub reason: String,
}

#[derive(Clone)]
pub struct Row {
    pub student: Student,
    /// Which of the class's submissions this is. The members of a group share one.
    pub submission: usize,
    pub status: Status,
    /// Why there is no score, or what to know of the one there is.
    pub note: String,
    pub late: bool,
    pub time: Option<DateTime>,
    pub files: Vec<String>,
    pub marks: Option<Marks>,
    /// The feedback's path in the output folder.
    pub feedback: String,
}

#[derive(Clone)]
pub struct Marks {
    pub score: f64,
    /// Each test's score, and whether it passed.
    pub tests: Vec<(f64, bool)>,
    /// The cycles of all tests, if every answer is right.
    pub cycles: Option<u64>,
    /// The first problem of the first test that failed.
    pub mistake: Option<Mistake>,
}

#[derive(Clone)]
pub struct Mistake {
    pub kind: Kind,
    pub message: String,
    pub source: String,
}

impl Status {
    pub fn because(self, reason: impl Into<String>) -> Refusal {
        Refusal {
            status: self,
            reason: reason.into(),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Graded => "graded",
            Self::Missing => "missing",
            Self::Ambiguous => "ambiguous",
            Self::Unreadable => "unreadable",
            Self::Error => "error",
        }
    }
}

impl Row {
    pub fn who(&self) -> String {
        who(&self.student.name, &self.student.id)
    }
}

/// A student's name, and their id where that says more.
pub fn who(name: &str, id: &str) -> String {
    match name == id {
        true => id.to_owned(),
        false => format!("{name} ({id})"),
    }
}

impl Marks {
    pub fn of(graded: &Graded) -> Self {
        let mut problems = graded.tests.iter().flat_map(|test| &test.problems);
        let right = problems.clone().all(|found| found.kind == Kind::OverBudget);
        let cycles = graded.tests.iter().map(|test| Some(test.cost?.cycles));
        let mistake = problems.next().map(|found| Mistake {
            kind: found.kind,
            message: shortened(&found.message),
            source: shortened(found.at.as_ref().map_or("", |at| at.source.trim())),
        });
        Self {
            score: graded.score,
            tests: graded
                .tests
                .iter()
                .map(|it| (it.score, it.passed))
                .collect(),
            cycles: cycles.sum::<Option<u64>>().filter(|_| right),
            mistake,
        }
    }
}

/// `` `a`, `b` and 7 more ``.
pub fn listing<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    let mut names = names.into_iter();
    let first = names.by_ref().take(MOST_LISTED);
    let first: Vec<_> = first.map(|name| format!("`{}`", shortened(name))).collect();
    match names.count() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}

pub fn shortened(text: &str) -> String {
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
