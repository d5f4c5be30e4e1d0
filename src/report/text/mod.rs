//! The report for a terminal or a plain file.

mod cost;
mod difference;
mod finding;

pub use cost::account;
pub use finding::{Severity, finding, findings};

use super::outline::{self, Failure, Outline};
use super::page::{Page, Tone, WIDTH};
use super::{account as ledger, counted, shell_words};
use crate::diagnose::{Finding, Kind};
use crate::grading::result::{Fact, Graded, TestResult, format_points};

/// Failures listed in a line each, under one heading.
const MOST_BRIEF: usize = 6;
/// Lines shown of one input.
const FACT_LINES: usize = 6;

/// The report without colour, with the commands that a student would type beside their file.
pub fn plain(graded: &Graded) -> String {
    render(graded, std::slice::from_ref(&graded.lab), false)
}

/// All that is known of one test, without colour or heading.
pub fn plain_test(graded: &Graded, test: &TestResult) -> String {
    let mut page = Page::new(false);
    let problems: Vec<_> = test.problems.iter().collect();
    let lab = std::slice::from_ref(&graded.lab);
    test_in_full(&mut page, graded, test, &problems, lab);
    findings(&mut page, Severity::Note, &test.notes);
    if let Some(cost) = &test.cost {
        page.gap();
        account(&mut page, cost, &graded.levels, &graded.isa);
    }
    page.finish()
}

/// The whole report. `invocation` is what follows `grade` in the commands that it suggests.
pub fn render(graded: &Graded, invocation: &[String], colour: bool) -> String {
    let mut page = Page::new(colour);
    let title = format!("{}: {}", graded.lab, graded.title);
    page.prose(0, Tone::Strong, &title);
    page.gap();
    verdicts(&mut page, graded);
    whole_submission(&mut page, graded);
    let outline = Outline::of(graded);
    for failure in &outline.failures {
        failure_in_full(&mut page, graded, failure, invocation);
    }
    untold(&mut page, &outline.untold);
    let tried = |test: &&TestResult| test.problems.is_empty() && !test.outcome.is_empty();
    for test in graded.tests.iter().filter(tried) {
        page.heading(Tone::Strong.of(&test.name));
        test_in_full(&mut page, graded, test, &[], invocation);
    }
    if !outline.notes.is_empty() {
        page.heading(Tone::Caution.of("Notes, which cost no points"));
        findings(&mut page, Severity::Note, outline.notes);
    }
    if let Some(test) = outline::test_to_debug(graded) {
        page.gap();
        page.line([Tone::Plain.of("Step through it, forwards and backwards:")]);
        command(&mut page, &debug_command(invocation, test));
    }
    if let Some((title, cost)) = ledger::total(graded) {
        page.heading(Tone::Strong.of(title));
        account(&mut page, &cost, &graded.levels, &graded.isa);
    }
    score(&mut page, graded);
    page.finish()
}

/// A command to copy. It is never wrapped, since a line break would end it.
pub fn command(page: &mut Page, words: &str) {
    page.line([Tone::Command.of(format!("    grade {words}"))]);
}

pub(super) fn debug_command(invocation: &[String], test: &TestResult) -> String {
    let own_case = invocation.iter().any(|word| word == "--call");
    let choice = ["--test".to_owned(), test.name.clone()];
    let words = invocation.iter().chain(choice.iter().filter(|_| !own_case));
    format!("debug {}", shell_words(words))
}

fn verdicts(page: &mut Page, graded: &Graded) {
    let name = |test: &TestResult| {
        let suffix = if test.hidden { " (hidden)" } else { "" };
        let name = Tone::Plain.of(format!("{}{suffix}", test.name));
        name.within(WIDTH / 2)
    };
    let points = |test: &TestResult| {
        let [score, most] = [test.score, test.max_score].map(format_points);
        Tone::Plain.of(format!("{score}/{most}"))
    };
    let tests = || graded.tests.iter();
    let names = tests().map(|test| name(test).width()).max();
    let scores = tests().map(|test| points(test).width()).max();
    let room = WIDTH.saturating_sub(9 + names.unwrap_or(0) + scores.unwrap_or(0));
    let row = |test: &TestResult| {
        let (mark, remark) = match test.passed {
            true => (Tone::Good.of("✓"), Tone::Dim.of(cost::summary(test))),
            false => (Tone::Bad.of("✗"), Tone::Bad.of(outline::kinds(test))),
        };
        vec![mark, name(test), points(test), remark.within(room)]
    };
    page.table("<<><", &tests().map(row).collect::<Vec<_>>());
}

fn whole_submission(page: &mut Page, graded: &Graded) {
    let Some(first) = graded.problems.first() else {
        return;
    };
    let title = match first.kind {
        Kind::Assembly => {
            let errors = counted(graded.problems.len() as u64, "error");
            format!("Your program does not assemble: {errors}")
        }
        _ => "A broken rule fails every test".to_owned(),
    };
    page.heading(Tone::Bad.of(title));
    findings(page, Severity::Problem, &graded.problems);
}

fn failure_in_full(page: &mut Page, graded: &Graded, failure: &Failure, invocation: &[String]) {
    let test = failure.test;
    page.heading(Tone::Bad.of(format!("✗ {}", test.name)));
    test_in_full(page, graded, test, &failure.problems, invocation);
    if !failure.repeats.is_empty() {
        page.gap();
        page.prose(2, Tone::Plain, "Failing in the same way:");
        let brief = |test: &&TestResult| (test.name.clone(), outline::brief(graded, test));
        briefly(page, failure.repeats.iter().map(brief));
    }
}

fn untold(page: &mut Page, failures: &[(&TestResult, &Finding)]) {
    if failures.is_empty() {
        return;
    }
    page.heading(Tone::Bad.of("Other failures: see one in full with --test NAME"));
    let brief = |(test, found): &(&TestResult, &Finding)| {
        let line = found.at.as_ref().map(|at| format!("line {}: ", at.line));
        (test.name.clone(), line.unwrap_or_default() + &found.message)
    };
    briefly(page, failures.iter().map(brief));
}

fn briefly(page: &mut Page, failures: impl ExactSizeIterator<Item = (String, String)>) {
    let more = failures.len().saturating_sub(MOST_BRIEF);
    for (name, what) in failures.take(MOST_BRIEF) {
        let lead = Tone::Strong.of(format!("    {name}: ")).within(WIDTH / 2);
        page.paragraph(lead, 6, Tone::Plain, &clipped(&what, 2));
    }
    if more > 0 {
        page.prose(4, Tone::Dim, &format!("and {more} more"));
    }
}

fn test_in_full(
    page: &mut Page,
    graded: &Graded,
    test: &TestResult,
    problems: &[&Finding],
    invocation: &[String],
) {
    if test.hidden && test.cost.is_none() && !problems.is_empty() {
        page.prose(
            2,
            Tone::Dim,
            "This test is hidden, so its input and values are not shown.",
        );
    }
    if let Some(repeat) = test.repeat.filter(|_| !problems.is_empty()) {
        let (number, of, seed) = (repeat.number, repeat.of, graded.seed);
        let which = format!("Random input {number} of {of}, with seed {seed}:");
        page.prose(2, Tone::Dim, &which);
    }
    facts(page, &test.inputs);
    difference::all(page, &test.differences);
    page.gap();
    facts(page, &test.outcome);
    findings(page, Severity::Problem, problems.iter().copied());
    cost::budgets(page, graded, test);
    if let Some(shrunk) = &test.shrunk {
        page.gap();
        page.prose(
            2,
            Tone::Strong,
            "The smallest input found that still fails:",
        );
        facts(page, &shrunk.inputs);
        difference::all(page, &shrunk.differences);
        page.gap();
        page.prose(2, Tone::Plain, "Repeat it with:");
        command(page, &shell_words(invocation.iter().chain(&shrunk.options)));
    }
}

/// Named values, one under another.
pub fn facts(page: &mut Page, facts: &[Fact]) {
    let name = |fact: &Fact| Tone::Dim.of(format!("  {}", fact.name)).within(WIDTH / 3);
    let widest = facts.iter().map(|fact| name(fact).width()).max();
    let indent = widest.unwrap_or(0).max(10) + 2;
    for fact in facts {
        let value = clipped(&fact.value, FACT_LINES);
        page.paragraph(name(fact).padded(indent), indent, Tone::Plain, &value);
    }
}

/// The start of `text`, to about so many lines of the page.
fn clipped(text: &str, lines: usize) -> String {
    let by_length = text.floor_char_boundary(lines * (WIDTH - 16));
    let by_lines = text.match_indices('\n').nth(lines - 1).map(|(at, _)| at);
    let end = by_length.min(by_lines.unwrap_or(text.len()));
    let ellipsis = if text[end..].trim().is_empty() {
        ""
    } else {
        " …"
    };
    format!("{}{ellipsis}", &text[..end])
}

fn score(page: &mut Page, graded: &Graded) {
    let passed = graded.tests.iter().filter(|test| test.passed).count();
    let tone = if graded.passed() {
        Tone::Good
    } else {
        Tone::Bad
    };
    let [score, most] = [graded.score, graded.max_score].map(format_points);
    let tests = counted(graded.tests.len() as u64, "test");
    page.gap();
    page.line([
        tone.of(format!("Score: {score}/{most}")),
        Tone::Plain.of(format!("  {passed} of {tests} passed")),
    ]);
}
