//! Draws expected and actual state side by side.

use super::clipped;
use crate::grading::result::{Cell, Cells, Difference};
use crate::report::diff::{CellRow, Side, TextRow, cell_rows, ram_title, stack_title, text_rows};
use crate::report::page::{Page, Span, Tone};

/// The widest that a value in a table may be.
const VALUE_WIDTH: usize = 24;

pub(crate) fn all(page: &mut Page, differences: &[Difference]) {
    for difference in differences {
        page.gap();
        match difference {
            Difference::Value {
                name,
                expected,
                actual,
            } => value(page, name, expected, actual),
            Difference::Ram { name, cells } => ram(page, name, cells),
            Difference::Stack {
                expected_depth,
                actual_depth,
                pointer,
                cells,
            } => stack(page, [*expected_depth, *actual_depth], pointer, cells),
            Difference::Text {
                name,
                expected,
                actual,
            } => text(page, name, expected, actual),
            Difference::Picture(pictures) => super::picture::pictures(page, pictures),
        }
    }
}

fn value(page: &mut Page, name: &str, expected: &str, actual: &str) {
    page.prose(2, Tone::Strong, name);
    for (side, tone, text) in [
        ("expected", Tone::Good, expected),
        ("yours", Tone::Bad, actual),
    ] {
        let lead = Tone::Dim.of(format!("    {side:10}"));
        page.paragraph(lead, 14, tone, &clipped(text, super::FACT_LINES));
    }
}

fn ram(page: &mut Page, name: &str, cells: &Cells) {
    page.prose(2, Tone::Strong, &ram_title(name, cells));
    let has_before = cells.has_before();
    let widest = if has_before { 17 } else { VALUE_WIDTH };
    let shown =
        |tone: Tone, text: &Option<String>| tone.of(text.as_deref().unwrap_or("")).within(widest);
    let heads = [
        "",
        "",
        if has_before { "before" } else { "" },
        "expected",
        "yours",
    ];
    let mut rows = vec![Vec::from(heads.map(|head| Tone::Dim.of(head)))];
    rows.extend(cell_rows(cells).into_iter().map(|row| match row {
        CellRow::Fold(what) => vec![Tone::Dim.of(format!("   ⋮ {what}"))],
        CellRow::Cell(cell) => {
            let (expected, actual) = tones(cell);
            vec![
                mark(cell),
                Tone::Plain.of(&cell.place).within(18),
                shown(Tone::Dim, &cell.before),
                shown(expected, &cell.expected),
                shown(actual, &cell.actual),
            ]
        }
    }));
    page.table("<<>>>", &rows);
}

/// Two open boxes, filled from the bottom.
fn stack(page: &mut Page, depths: [usize; 2], pointer: &str, cells: &Cells) {
    let values = cells
        .shown
        .iter()
        .flat_map(|cell| [&cell.expected, &cell.actual]);
    let widest = values
        .flatten()
        .map(|text| Tone::Plain.of(text).width())
        .max();
    let width = widest.unwrap_or(0).clamp(8, VALUE_WIDTH);
    let boxed = |tone: Tone, text: &Option<String>| match text {
        Some(text) => Tone::Plain
            .of(text)
            .within(width)
            .padded(width)
            .framed(tone, "│ ", " │"),
        None => Tone::Plain.of(""),
    };
    let blank = || Tone::Plain.of("");
    page.prose(2, Tone::Strong, &stack_title(depths[0], depths[1]));
    let heads = ["", "", "  expected", "  yours"];
    let mut rows = vec![Vec::from(heads.map(|head| Tone::Dim.of(head)))];
    rows.extend(cell_rows(cells).into_iter().rev().map(|row| match row {
        CellRow::Fold(what) => vec![Tone::Dim.of(format!("   ⋮ {what}"))],
        CellRow::Cell(cell) => {
            let (expected, actual) = tones(cell);
            let top = if cell.index + 1 == depths[1] {
                "← top"
            } else {
                ""
            };
            vec![
                mark(cell),
                Tone::Dim.of(&cell.place),
                boxed(expected, &cell.expected),
                boxed(actual, &cell.actual),
                Tone::Command.of(top),
            ]
        }
    }));
    let floor = || Tone::Plain.of(format!("└{}┘", "─".repeat(width + 2)));
    let empty = Tone::Command.of(if depths[1] == 0 { "← empty" } else { "" });
    rows.push(vec![blank(), blank(), floor(), floor(), empty]);
    page.table("<<<<<", &rows);
    page.prose(2, Tone::Dim, &format!("your {pointer}"));
}

fn text(page: &mut Page, name: &str, expected: &str, actual: &str) {
    page.line([
        Tone::Strong.of(format!("  {name}")).within(40),
        Tone::Good.of("   - expected"),
        Tone::Bad.of("   + yours"),
    ]);
    let mut pointed = false;
    for row in text_rows(expected, actual) {
        let TextRow::Line {
            side,
            number,
            same,
            rest,
        } = row
        else {
            page.line([Tone::Dim.of("       ⋮")]);
            continue;
        };
        let (sign, tone) = match side {
            Side::Both => (' ', Tone::Plain),
            Side::Expected => ('-', Tone::Good),
            Side::Actual => ('+', Tone::Bad),
        };
        let (number, same) = (Tone::Dim.of(format!("{number:8} ")), Tone::Plain.of(same));
        let (shared, column) = (same.width(), number.width() + 2 + same.width());
        page.line([number, tone.of(format!("{sign} ")), same, tone.of(rest)]);
        if side == Side::Actual && !std::mem::replace(&mut pointed, true) && shared > 0 {
            page.line([Tone::Bad.of(format!("{:column$}^ first difference", ""))]);
        }
    }
    if actual.is_empty() {
        page.line([Tone::Bad.of("         + "), Tone::Dim.of("(nothing)")]);
    }
}

fn tones(cell: &Cell) -> (Tone, Tone) {
    match cell.wrong {
        true => (Tone::Good, Tone::Bad),
        false => (Tone::Plain, Tone::Plain),
    }
}

fn mark(cell: &Cell) -> Span {
    Tone::Bad.of(if cell.wrong { "✗" } else { " " })
}
