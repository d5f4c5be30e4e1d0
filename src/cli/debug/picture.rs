//! Draws the display, as small as it must be.

use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};

use crate::cli::terminal;
use crate::machine::Picture;
use crate::report::picture::{Legend, half_blocks, shrunk};

pub(super) fn lines(picture: &Picture, area: Rect) -> Vec<Line<'static>> {
    let has_colour = terminal::has_colour();
    let rows = u32::from(area.height) * if has_colour { 2 } else { 1 };
    let picture = shrunk(picture, area.width.into(), rows);
    if !has_colour {
        let legend = Legend::of([&picture]);
        let rows = (0..picture.height()).map(|y| legend.row(&picture, y));
        return rows.chain([legend.to_string()]).map(Line::from).collect();
    }
    let cell = |x, y| {
        let (upper, lower) = half_blocks(&picture, x, y);
        let lower = lower.map_or(Color::Reset, Color::Indexed);
        Span::styled("▀", Style::new().fg(Color::Indexed(upper)).bg(lower))
    };
    let line = |y| (0..picture.width()).map(|x| cell(x, y)).collect();
    (0..picture.height()).step_by(2).map(line).collect()
}
