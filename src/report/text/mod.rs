//! The report for a terminal or a plain file.

mod cost;
mod difference;
mod failure;
mod finding;
mod glance;
mod lead;
mod picture;

pub use cost::{account, summary};
pub(super) use finding::marked_parts;
pub use finding::{Severity, finding, findings};
pub use glance::{glance, tightened};
pub use lead::{Lead, as_sentence};
pub use picture::display;

use self::failure::Teller;
use super::page::{Page, Tone, WIDTH};
use super::{clipped, counted, outline};
use crate::grading::result::{Fact, Graded, TestResult, format_points, format_score};

/// Lines shown of one input.
const FACT_LINES: usize = 6;

/// The report without colour, with the commands that a student would type beside their file.
pub fn plain(graded: &Graded) -> String {
    render(graded, std::slice::from_ref(&graded.lab), false)
}

/// All that is known of one test, without colour or heading. It opens with `lead`, if given.
pub fn plain_test(graded: &Graded, test: &TestResult, lead: Option<&Lead>) -> String {
    let mut page = Page::new(false);
    if let Some(lead) = lead {
        lead.tell(&mut page, true);
        page.heading(Tone::Bad.of(format!("✗ {}", test.name)));
    }
    let teller = Teller {
        graded,
        invocation: std::slice::from_ref(&graded.lab),
        lead,
    };
    teller.test(&mut page, test, &[], &Vec::from_iter(&test.problems));
    teller.findings(&mut page, Severity::Note, &Vec::from_iter(&test.notes));
    let is_due = test.passed || cost::is_over(test) && !cost::is_told_in_place(graded, test);
    if let Some(cost) = test.cost.filter(|_| is_due) {
        page.gap();
        account(&mut page, &cost, &graded.levels, &graded.isa);
    }
    page.finish()
}

/// The whole report. `invocation` is what follows `grade` in the commands that it suggests.
pub fn render(graded: &Graded, invocation: &[String], colour: bool) -> String {
    render_with_cost(graded, invocation, colour, false)
}

/// Unless `with_cost` asks for it, cost is shown only for a pass or for a budget that is overspent.
pub fn render_with_cost(
    graded: &Graded,
    invocation: &[String],
    colour: bool,
    with_cost: bool,
) -> String {
    let mut page = Page::new(colour);
    title(&mut page, graded);
    let lead = Lead::of(graded);
    // A student's own case has nothing to be judged against.
    let is_scored = !outline::is_own_case(invocation);
    if let Some(lead) = &lead {
        lead.tell(&mut page, true);
        page.heading(Tone::Strong.of("Tests"));
    }
    if is_scored {
        page.gap();
        verdicts(&mut page, graded);
    }
    let teller = Teller {
        graded,
        invocation,
        lead: lead.as_ref(),
    };
    teller.all(&mut page);
    if with_cost || graded.passed() || graded.tests.iter().any(cost::is_over) {
        cost::total(&mut page, graded);
    }
    if is_scored {
        page.gap();
        score(&mut page, graded);
    }
    page.finish()
}

fn title(page: &mut Page, graded: &Graded) {
    let title = Tone::Strong
        .of(format!("{}: {}", graded.lab, graded.title))
        .within(WIDTH);
    let files = Tone::Dim.of(format!("  {}", graded.files.join(", ")));
    let files = Some(files).filter(|files| title.width() + files.width() <= WIDTH);
    page.line([title].into_iter().chain(files));
}

/// The failures and the notes.
pub(super) fn body(page: &mut Page, graded: &Graded, invocation: &[String]) {
    let teller = Teller {
        graded,
        invocation,
        lead: None,
    };
    teller.all(page);
}

/// A command to copy. It is never wrapped, since a line break would end it.
pub fn command(page: &mut Page, words: &str) {
    page.line([Tone::Command.of(format!("    grade {words}"))]);
}

fn verdicts(page: &mut Page, graded: &Graded) {
    let name = |test: &TestResult| {
        let suffix = if test.hidden { " (hidden)" } else { "" };
        let name = Tone::Plain.of(format!("{}{suffix}", test.name));
        name.within(WIDTH / 2)
    };
    let points = |test: &TestResult| {
        let (score, most) = (
            format_score(test.score, test.max_score),
            format_points(test.max_score),
        );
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

/// Named values, one under another.
pub fn facts(page: &mut Page, facts: &[Fact]) {
    facts_within(page, facts, FACT_LINES);
}

fn facts_within(page: &mut Page, facts: &[Fact], lines: usize) {
    let name = |fact: &Fact| Tone::Dim.of(format!("  {}", fact.name)).within(WIDTH / 3);
    let widest = facts.iter().map(|fact| name(fact).width()).max();
    let indent = widest.unwrap_or(0).max(10) + 2;
    for fact in facts {
        let value = clipped(&fact.value, lines);
        page.paragraph(name(fact).padded(indent), indent, Tone::Plain, &value);
    }
}

fn score(page: &mut Page, graded: &Graded) {
    let passed = graded.tests.iter().filter(|test| test.passed).count();
    let tone = if graded.passed() {
        Tone::Good
    } else {
        Tone::Bad
    };
    let (score, most) = (
        format_score(graded.score, graded.max_score),
        format_points(graded.max_score),
    );
    let tests = counted(graded.tests.len() as u64, "test");
    page.line([
        tone.of(format!("Score: {score}/{most}")),
        Tone::Plain.of(format!("  {passed} of {tests} passed")),
    ]);
}
