//! Where a run's cycles went, by line and by function.

use super::page::{Page, Span, Tone};
use super::{grouped, untabbed};
use crate::diagnose::Profile;
use crate::machine::{Cost, Measure};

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
    let columns = columns(total);
    let heads = [what, times, "cycles", "share"].into_iter();
    let heads = heads.chain(columns.iter().map(|&(head, _)| head));
    let mut table = vec![heads.map(|head| Tone::Dim.of(head)).collect()];
    let row = |(name, times, cost): (String, u64, Cost)| -> Vec<Span> {
        let share = 100.0 * cost.cycles as f64 / total.cycles.max(1) as f64;
        let lead = [
            Tone::Plain.of(name).within(NAME_WIDTH),
            Tone::Plain.of(grouped(times)),
            Tone::Strong.of(grouped(cost.cycles)),
            Tone::Command.of(format!("{share:.0}%")),
        ];
        let served = columns.iter().map(|&(_, measure)| match cost.of(measure) {
            0 => Tone::Dim.of("·"),
            count => Tone::Plain.of(grouped(count)),
        });
        lead.into_iter().chain(served).collect()
    };
    table.extend(rows.take(MOST_ROWS).map(row));
    table.extend((more > 0).then(|| vec![Tone::Dim.of(format!("and {more} more"))]));
    page.heading(Tone::Strong.of(title));
    page.table(&format!("<>>>{}", ">".repeat(columns.len())), &table);
}

/// Where the pipeline lost any cycles, the levels that served nothing make room for those.
fn columns(total: &Cost) -> Vec<(&'static str, Measure)> {
    let lost = [("stalls", Measure::Stalls), ("flushes", Measure::Flushes)];
    let levels = [
        ("L1", Measure::L1),
        ("L2", Measure::L2),
        ("L3", Measure::L3),
        ("RAM", Measure::Ram),
    ];
    if total.stalls + total.flushes == 0 {
        return levels.into();
    }
    let used = levels.into_iter().filter(|&(_, level)| total.of(level) > 0);
    lost.into_iter().chain(used).collect()
}
