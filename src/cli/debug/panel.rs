//! Draws a panel, such as the pipeline's diagram, as text.

use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::scroll::around;
use super::stepper::{Pane, Stepper};
use crate::report::one_line;
use crate::report::step::{Panel, PanelRow, Shade};

impl Stepper {
    pub(super) fn shown_panel(&self) -> Option<&Panel> {
        self.answer.panels.get(self.panel)
    }

    /// After the last comes none.
    pub(super) fn next_panel(&mut self) {
        if self.answer.panels.is_empty() {
            return self.say("This machine has no pipeline, or anything else to draw.");
        }
        self.panel = (self.panel + 1) % (self.answer.panels.len() + 1);
        self.focus = Pane::Source;
        self.close_window();
    }
}

pub(super) fn title(panel: &Panel) -> String {
    match panel.hint.is_empty() {
        true => panel.title.to_owned(),
        false => format!("{}, {}", panel.title, panel.hint),
    }
}

/// The rows that it needs under its title.
pub(super) fn height(panel: &Panel) -> usize {
    panel.height + usize::from(!panel.heads.is_empty())
}

pub(super) fn lines(panel: &Panel, height: u16, selected: Option<usize>) -> Vec<Line<'static>> {
    let Panel { heads, rows, .. } = panel;
    let name_width = rows.iter().map(|row| row.name.width()).max().unwrap_or(0);
    let width = |column: usize| {
        let cells = rows.iter().filter_map(|row| row.cells.get(column));
        let texts = cells.map(|(text, _)| text).chain(heads.get(column));
        texts.map(|text| text.width()).max().unwrap_or(0)
    };
    let columns = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let widths: Vec<_> = (0..columns).map(width).collect();
    let padded = |text: &str, width: usize| Span::from(format!(" {:>width$}", one_line(text)));
    let row = |row: &PanelRow| {
        let name = format!("{:name_width$}", one_line(&row.name));
        let lead = match row.is_current {
            true => ["▶".green().bold(), name.green().bold()],
            false => [" ".into(), name.into()],
        };
        let cells = row.cells.iter().zip(&widths);
        let cells = cells.map(|((text, shade), &width)| shaded(padded(text, width), *shade));
        let note = format!(" {}", one_line(&row.note)).dim();
        lead.into_iter().chain(cells).chain([note]).collect()
    };
    let head = (!heads.is_empty()).then(|| {
        let heads = heads.iter().zip(&widths);
        let heads = heads.map(|(head, &width)| padded(head, width).dim());
        Line::from_iter([padded("", name_width)].into_iter().chain(heads))
    });
    let current = rows.iter().position(|row| row.is_current);
    let room = usize::from(height).saturating_sub(head.iter().len());
    let shown = around(rows.len(), room, selected.or(current).unwrap_or(0));
    head.into_iter()
        .chain(rows[shown].iter().map(row))
        .collect()
}

fn shaded(text: Span<'_>, shade: Shade) -> Span<'_> {
    match shade {
        Shade::Plain => text,
        Shade::Accent => text.cyan(),
        Shade::Good => text.green(),
        Shade::Caution => text.yellow().bold(),
        Shade::Bad => text.red().bold(),
    }
}
