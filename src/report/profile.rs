//! Where a run's cycles went, by line and by function.

use super::page::{Page, Span, Tone};
use super::{grouped, untabbed};
use crate::diagnose::Profile;
use crate::machine::Cost;

const MOST_ROWS: usize = 15;
const NAME_WIDTH: usize = 30;

pub fn render(page: &mut Page, profile: &Profile, total: &Cost) {
    let first_file = profile.lines.first().map(|line| &line.at.file);
    let several_files = profile
        .lines
        .iter()
        .any(|line| Some(&line.at.file) != first_file);
    let lines = profile.lines.iter().map(|line| {
        let file = if several_files {
            format!("{}:", line.at.file)
        } else {
            String::new()
        };
        let source = untabbed(&line.at.source);
        let words: Vec<_> = source.split_whitespace().collect();
        (
            format!("{file}{:<3} {}", line.at.line, words.join(" ")),
            line.executions,
            line.cost,
        )
    });
    table(page, ["Costliest lines", "line", "runs"], lines, total);
    let functions = profile.functions.iter();
    let functions =
        functions.map(|function| (function.name.clone(), function.calls, function.cost));
    table(
        page,
        [
            "Functions, without those that they call",
            "function",
            "calls",
        ],
        functions,
        total,
    );
}

fn table(
    page: &mut Page,
    [title, what, times]: [&str; 3],
    rows: impl ExactSizeIterator<Item = (String, u64, Cost)>,
    total: &Cost,
) {
    let more = rows.len().saturating_sub(MOST_ROWS);
    let heads = [what, times, "cycles", "share", "L1", "L2", "L3", "RAM"];
    let mut table = vec![Vec::from(heads.map(|head| Tone::Dim.of(head)))];
    let row = |(name, times, cost): (String, u64, Cost)| -> Vec<Span> {
        let share = 100.0 * cost.cycles as f64 / total.cycles.max(1) as f64;
        let lead = [
            Tone::Plain.of(name).within(NAME_WIDTH),
            Tone::Plain.of(grouped(times)),
            Tone::Strong.of(grouped(cost.cycles)),
            Tone::Command.of(format!("{share:.0}%")),
        ];
        let served = [cost.l1, cost.l2, cost.l3, cost.ram].map(|count| match count {
            0 => Tone::Dim.of("·"),
            _ => Tone::Plain.of(grouped(count)),
        });
        lead.into_iter().chain(served).collect()
    };
    table.extend(rows.take(MOST_ROWS).map(row));
    table.extend((more > 0).then(|| vec![Tone::Dim.of(format!("and {more} more"))]));
    page.heading(Tone::Strong.of(title));
    page.table("<>>>>>>>", &table);
}
