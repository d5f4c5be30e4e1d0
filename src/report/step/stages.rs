//! The pipeline's stage diagram: a row for each instruction, and a column for each cycle.

use super::panel::{Panel, PanelRow, Shade};
use crate::replay::{Passage, Replay};
use crate::report::{grouped, one_line};

/// With these, a row fits 80 columns.
const MOST_CYCLES: u64 = 13;
const NAME_WIDTH: usize = 23;

pub(super) fn panel(replay: &Replay) -> Option<Panel> {
    let all = replay.passages()?;
    let last = all.last().map_or(0, Passage::leaves);
    let is_cut = |passage: &&Passage| passage.has_run && last - passage.fetched >= MOST_CYCLES;
    let shown: Vec<_> = all.iter().skip_while(is_cut).collect();
    let first = shown.first().map_or(1, |passage| passage.fetched);
    let next = shown.iter().position(|passage| !passage.has_run);
    let row = |(index, passage): (usize, &&Passage)| PanelRow {
        name: name(replay, passage),
        cells: (first..=last).map(|cycle| cell(passage, cycle)).collect(),
        note: note(passage),
        is_current: Some(index) == next,
    };
    Some(Panel {
        title: "Pipeline",
        hint: format!("from cycle {}; -- is a stall, xx a flush", grouped(first)),
        heads: (first..=last).map(|it| (it % 100).to_string()).collect(),
        rows: shown.iter().enumerate().map(row).collect(),
        height: Passage::MOST_SHOWN,
        ..Panel::default()
    })
}

fn name(replay: &Replay, passage: &Passage) -> String {
    let text = match passage.line {
        None => "the lab's code".to_owned(),
        Some(loc) if passage.is_further_part => format!("{:<3} (its next part)", loc.line),
        Some(loc) => {
            let sources = replay.sources();
            let outline = sources.line_outline(loc);
            let statement = outline.statements.iter().find_map(|statement| {
                let head = statement.head?.span;
                Some(
                    statement
                        .operands
                        .last()
                        .map_or(head, |last| head.through(last.span)),
                )
            });
            let code = statement.map_or_else(|| sources.line_text(loc), |it| sources.spanned(it));
            let words: Vec<_> = code.split_whitespace().collect();
            format!("{:<3} {}", loc.line, one_line(&words.join(" ")))
        }
    };
    match text.chars().count() > NAME_WIDTH {
        true => text.chars().take(NAME_WIDTH - 1).chain(['…']).collect(),
        false => format!("{text:NAME_WIDTH$}"),
    }
}

fn cell(passage: &Passage, cycle: u64) -> (String, Shade) {
    let Passage {
        fetched,
        decoded,
        executed,
        ..
    } = *passage;
    let stage = if passage.has_run {
        Shade::Accent
    } else {
        Shade::Good
    };
    let (text, shade) = match cycle {
        _ if (fetched - passage.flushed_before..fetched).contains(&cycle) => ("xx", Shade::Bad),
        _ if cycle < fetched || cycle > passage.leaves() => ("  ", Shade::Plain),
        _ if cycle == fetched => ("IF", stage),
        _ if cycle == decoded => ("ID", stage),
        _ if cycle < executed => ("--", Shade::Caution),
        _ => (["EX", "ME", "WB"][(cycle - executed) as usize], stage),
    };
    (text.to_owned(), shade)
}

fn note(passage: &Passage) -> String {
    let waits = passage.awaited.iter().map(|it| format!("waits for {it}"));
    let turns = (passage.flushed_after > 0).then(|| format!("flushes {}", passage.flushed_after));
    waits.chain(turns).collect::<Vec<_>>().join(", ")
}
