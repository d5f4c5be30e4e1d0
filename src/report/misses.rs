//! Why a cache missed, by line and by array.

use super::page::{Page, Span, Tone};
use super::{grouped, untabbed};
use crate::diagnose::{MissCount, Misses};

const NAME_WIDTH: usize = 36;
const CONFLICTS_TOLD: usize = 5;

pub fn render(page: &mut Page, misses: &Misses) {
    page.heading(Tone::Strong.of(format!("Misses of {}", misses.cache.name())));
    page.prose(2, Tone::Plain, &misses.summary());
    let first_file = misses.lines.first().map(|line| &line.at.file);
    let has_one_file = misses
        .lines
        .iter()
        .all(|it| Some(&it.at.file) == first_file);
    let lines = misses.lines.iter().map(|line| {
        let file = match has_one_file {
            true => String::new(),
            false => format!("{}:", line.at.file),
        };
        let source = untabbed(&line.at.source);
        let words: Vec<_> = source.split_whitespace().collect();
        let name = format!("{file}{:<3} {}", line.at.line, words.join(" "));
        row(&name, line.count)
    });
    let arrays = misses.arrays.iter().map(|it| row(&it.name, it.count));
    let heads = |what| {
        let heads = [what, "hits", "cold", "capacity", "conflict"];
        Vec::from(heads.map(|head| Tone::Dim.of(head)))
    };
    let mut table = vec![heads("line")];
    table.extend(lines.chain([heads("label or argument")]).chain(arrays));
    page.table("<>>>>", &table);
    for rivalry in misses.rivalries(CONFLICTS_TOLD) {
        page.prose(2, Tone::Plain, &rivalry);
    }
}

fn row(name: &str, count: MissCount) -> Vec<Span> {
    let figures = [count.hits, count.cold, count.capacity, count.conflict];
    let figures = figures.map(|figure| match figure {
        0 => Tone::Dim.of("·"),
        _ => Tone::Plain.of(grouped(figure)),
    });
    let name = Tone::Plain.of(name).within(NAME_WIDTH);
    [name].into_iter().chain(figures).collect()
}
