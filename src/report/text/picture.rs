//! Draws the expected picture, the student's and their difference, side by side.

use crate::grading::result::Pictures;
use crate::machine::Picture;
use crate::report::page::{Page, Tone, WIDTH};
use crate::report::picture::{self, Legend};

/// Three of these fill a terminal's width, and leave half of its height for the rest.
const COLUMNS: u32 = 24;
const LINES: u32 = 12;
/// A picture that is not much higher is worth its further lines, to be seen whole.
const MOST_LINES: u32 = 16;
const HEADS: [&str; 3] = ["expected", "yours", "difference"];

pub(super) fn pictures(page: &mut Page, whole: &Pictures) {
    let rows_in_line = if page.has_colour() { 2 } else { 1 };
    let fits = whole.size.1 <= MOST_LINES * rows_in_line;
    let shown = whole.within(
        COLUMNS,
        if fits { MOST_LINES } else { LINES } * rows_in_line,
    );
    page.prose(2, Tone::Strong, &picture::title(&shown));
    let width = shown.expected.width() as usize;
    let column = width.max(HEADS[0].len()) + 2;
    page.line(HEADS.map(|head| Tone::Dim.of(format!("  {head:0$}", column - 2))));
    if page.has_colour() {
        let panels = [&shown.expected, &shown.actual, &picture::difference(&shown)];
        in_colour(page, &panels, column - width);
    } else {
        in_letters(page, &shown, column);
    }
}

/// One picture, as large as the page has room for.
pub fn display(page: &mut Page, whole: &Picture) {
    let shown = picture::shrunk(whole, WIDTH as u32 - 4, 4 * MOST_LINES);
    let title = format!("display, {} by {}", whole.width(), whole.height());
    page.prose(2, Tone::Strong, &title);
    if page.has_colour() {
        return in_colour(page, &[&shown], 0);
    }
    let legend = Legend::of([&shown]);
    for y in 0..shown.height() {
        page.line([Tone::Plain.of(format!("  {}", legend.row(&shown, y)))]);
    }
    page.prose(2, Tone::Dim, &legend.to_string());
}

fn in_colour(page: &mut Page, panels: &[&Picture], gap: usize) {
    for y in (0..panels[0].height()).step_by(2) {
        page.pad(2);
        for panel in panels {
            page.pixels((0..panel.width()).map(|x| picture::half_blocks(panel, x, y)));
            page.pad(gap);
        }
        page.end_line();
    }
}

fn in_letters(page: &mut Page, shown: &Pictures, column: usize) {
    let legend = Legend::of([&shown.expected, &shown.actual]);
    let (width, first) = (shown.expected.width(), shown.first_shown());
    let mark = |x, y| match shown.is_wrong(x, y) {
        true if (x, y) == first => '*',
        true => 'x',
        false => '.',
    };
    for y in 0..shown.expected.height() {
        let spelt = |picture: &Picture| legend.row(picture, y);
        let marks = (0..width).map(|x| mark(x, y)).collect();
        let panels = [spelt(&shown.expected), spelt(&shown.actual), marks];
        page.line(panels.map(|row| Tone::Plain.of(format!("  {row}")).padded(column)));
    }
    page.prose(2, Tone::Dim, &legend.to_string());
    page.prose(2, Tone::Dim, "x is a wrong pixel, and * the first");
}
