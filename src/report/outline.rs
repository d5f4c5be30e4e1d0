//! Chooses what a report tells in full, what briefly, and what only once.

use super::{counted, shell_words};
use crate::diagnose::{Finding, Kind};
use crate::grading::result::{Difference, Graded, Shrunk, TestResult};

/// Different mistakes told in full. Later ones often vanish with the first.
const MOST_FAILURES: usize = 3;
const MOST_NOTES: usize = 5;
const MOST_SUSPECTS: usize = 2;

/// The heading over the notes that explain no failure.
pub(crate) const NOTES: &str = "Notes, which cost no points";

/// A test told in full, and the others that fail at the same place in the same way.
pub(crate) struct Failure<'a> {
    pub test: &'a TestResult,
    pub problems: Vec<&'a Finding>,
    /// Notes on the same run that may well explain its problems.
    pub suspects: Vec<&'a Finding>,
    pub repeats: Vec<&'a TestResult>,
}

pub(crate) struct Outline<'a> {
    pub failures: Vec<Failure<'a>>,
    /// Failed tests beyond those, each with its first problem.
    pub untold: Vec<(&'a TestResult, &'a Finding)>,
    /// Tests that tell what a run gave, with nothing wrong: a student's own case.
    pub tried: Vec<&'a TestResult>,
    pub notes: Vec<&'a Finding>,
}

impl<'a> Outline<'a> {
    pub(crate) fn of(graded: &'a Graded) -> Self {
        let mut failures: Vec<Failure> = Vec::new();
        let mut untold = Vec::new();
        let (hidden, visible): (Vec<_>, Vec<_>) = graded.tests.iter().partition(|test| test.hidden);
        for test in visible.into_iter().chain(hidden) {
            let problems = own_problems(graded, test);
            let Some(&first) = problems.first() else {
                continue;
            };
            let concealed = test.hidden && first.at.is_none();
            let alike = |told: &&mut Failure| match concealed {
                true => told.problems.iter().any(|found| found.kind == first.kind),
                false => same_mistake(told.problems[0], first),
            };
            if let Some(told) = failures.iter_mut().find(alike) {
                // The list of tests already says all that is known of a hidden one.
                told.repeats.extend((!concealed).then_some(test));
            } else if failures.len() < MOST_FAILURES {
                failures.push(Failure {
                    test,
                    suspects: suspects(test, first),
                    problems,
                    repeats: Vec::new(),
                });
            } else {
                untold.push((test, first));
            }
        }
        let mut notes: Vec<&Finding> = Vec::new();
        let suspects: Vec<_> = failures
            .iter()
            .flat_map(|told| told.suspects.clone())
            .collect();
        for note in graded.tests.iter().flat_map(|test| &test.notes) {
            if notes.len() < MOST_NOTES
                && !notes
                    .iter()
                    .chain(&suspects)
                    .any(|told| same_mistake(told, note))
            {
                notes.push(note);
            }
        }
        let tried =
            |test: &&TestResult| own_problems(graded, test).is_empty() && !test.outcome.is_empty();
        Self {
            failures,
            untold,
            tried: graded.tests.iter().filter(tried).collect(),
            notes,
        }
    }
}

/// The test that the stepper opens on: the first visible one that ran and failed.
pub(crate) fn test_to_debug(graded: &Graded) -> Option<&TestResult> {
    let ran_and_failed = |test: &&TestResult| {
        !test.hidden && test.cost.is_some() && !own_problems(graded, test).is_empty()
    };
    graded.tests.iter().find(ran_and_failed)
}

/// The words after `grade` that open the stepper on a test, with its smallest failing input.
pub(crate) fn debug_command(invocation: &[String], test: &TestResult) -> String {
    let choice = match &test.shrunk {
        Some(shrunk) => shrunk.options.clone(),
        None if is_own_case(invocation) => Vec::new(),
        None => vec!["--test".to_owned(), test.name.clone()],
    };
    format!("debug {}", shell_words(invocation.iter().chain(&choice)))
}

/// What stands before [`repeat_command`].
pub(crate) fn repeat_lead(shrunk: &Shrunk) -> &'static str {
    match shrunk.options.iter().any(|word| word == "--draws") {
        true => "Repeat it with",
        false => "Run this test on the inputs in your copy of the lab with",
    }
}

/// The words after `grade` that try a shrunk input again.
pub(crate) fn repeat_command(invocation: &[String], shrunk: &Shrunk) -> String {
    shell_words(invocation.iter().chain(&shrunk.options))
}

pub(crate) fn is_own_case(invocation: &[String]) -> bool {
    invocation.iter().any(|word| word == "--call")
}

/// The heading over the problems of the whole submission, if it has any.
pub(crate) fn whole_submission(graded: &Graded) -> Option<String> {
    Some(match graded.problems.first()?.kind {
        Kind::Assembly => {
            let errors = counted(graded.problems.len() as u64, "error");
            format!("Your program does not assemble: {errors}")
        }
        _ => "A broken rule fails every test".to_owned(),
    })
}

/// What to say ahead of a failed test's inputs.
pub(crate) fn preface(graded: &Graded, test: &TestResult) -> Option<String> {
    match test.repeat {
        _ if test.passed => None,
        Some(repeat) => Some(format!(
            "Random input {} of {}, with seed {}:",
            repeat.number, repeat.of, graded.seed
        )),
        None => (test.hidden && test.cost.is_none())
            .then(|| "This test is hidden, so its input and values are not shown. Think of inputs that the other tests leave out.".to_owned()),
    }
}

/// A finding's message, after its line's number.
pub(crate) fn located(found: &Finding) -> String {
    let line = found.at.as_ref().map(|at| format!("line {}: ", at.line));
    line.unwrap_or_default() + &found.message
}

/// A test's problems, without those of the whole submission.
pub(crate) fn own_problems<'a>(graded: &Graded, test: &'a TestResult) -> Vec<&'a Finding> {
    let own = |found: &&Finding| !graded.problems.contains(found);
    test.problems.iter().filter(own).collect()
}

/// The kinds of a test's problems, each once.
pub(crate) fn kinds(test: &TestResult) -> String {
    let mut kinds: Vec<&str> = Vec::new();
    for found in &test.problems {
        if !kinds.contains(&found.kind.name()) {
            kinds.push(found.kind.name());
        }
    }
    kinds.join(", ")
}

/// What to try. The many errors of a file that does not assemble need no general advice each.
pub(crate) fn advice(found: &Finding) -> Option<&str> {
    let general = (found.kind != Kind::Assembly).then(|| found.kind.advice());
    found.help.as_deref().or(general)
}

/// The advice as it reads after `help:`. A finding's own is written so; a kind's is a sentence.
pub(crate) fn help(found: &Finding) -> Option<String> {
    found.help.clone().or_else(|| {
        let (first, rest) = advice(found)?.trim_end_matches('.').split_at(1);
        Some(first.to_lowercase() + rest)
    })
}

/// An assembler's warning has the kind of its errors, and must not look like one.
pub(crate) fn note_title(note: &Finding) -> String {
    match note.kind {
        Kind::Assembly => "warning".to_owned(),
        kind => format!("note, {kind}"),
    }
}

/// A test that fails like the one told in full, without the words that were just said.
pub(crate) fn repeat(graded: &Graded, told: &Failure, test: &TestResult) -> String {
    let brief = brief(graded, test);
    let rest = brief.strip_suffix(&told.problems[0].message);
    let rest = rest.map_or(&*brief, |call| call.trim_end_matches([':', ' ']));
    super::clipped(rest, 2)
}

/// A failure in a line.
pub(crate) fn brief(graded: &Graded, test: &TestResult) -> String {
    let wrong_value = test.differences.iter().find_map(|found| match found {
        Difference::Value {
            name,
            expected,
            actual,
        } => Some((name, expected, actual)),
        Difference::Ram { cells, .. } => {
            let cell = cells.shown.iter().find(|cell| cell.wrong)?;
            Some((&cell.place, cell.expected.as_ref()?, cell.actual.as_ref()?))
        }
        Difference::Stack { .. } | Difference::Text { .. } | Difference::Picture(_) => None,
    });
    let what = match (wrong_value, own_problems(graded, test).first()) {
        (Some((name, expected, actual)), _) => format!("{name} is {actual}, not {expected}"),
        (None, Some(found)) => found.message.clone(),
        (None, None) => String::new(),
    };
    match test.inputs.as_slice() {
        [only] if only.is_call() && only.value.len() < 30 => format!("{}: {what}", only.value),
        _ => what,
    }
}

fn suspects<'a>(test: &'a TestResult, first: &Finding) -> Vec<&'a Finding> {
    let ran_amiss = !matches!(first.kind, Kind::Assembly | Kind::Rule | Kind::OverBudget);
    let of_the_run = test
        .notes
        .iter()
        .filter(|note| ran_amiss && note.kind != Kind::Assembly);
    of_the_run.take(MOST_SUSPECTS).collect()
}

fn same_mistake(one: &Finding, other: &Finding) -> bool {
    let same_place = match (&one.at, &other.at) {
        (Some(one), Some(other)) => (&one.file, one.line) == (&other.file, other.line),
        (None, None) => one.kind != Kind::Assembly || one.message == other.message,
        _ => false,
    };
    one.kind == other.kind && same_place
}
