//! Draws the source, the output and the lists of values.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Block, Borders, Paragraph};
use unicode_width::UnicodeWidthStr;

use super::scroll::around;
use super::stepper::{Pane, Stepper};
use super::{panel, picture, window};
use crate::asm::Loc;
use crate::replay::Mark;
use crate::report::step::{self, Row, RunState};
use crate::report::{one_line, untabbed};

pub(crate) const BORDER: Style = Style::new().dim();
/// The most that a name or a value may widen its column.
const WIDEST_NAME: usize = 16;
const WIDEST_VALUE: usize = 18;

pub(crate) fn draw(frame: &mut Frame, area: Rect, stepper: &Stepper, pane: Pane) {
    let memory = stepper.answer.window.as_ref();
    let name = match pane {
        Pane::Source => {
            &stepper
                .session
                .replay()
                .sources()
                .file(stepper.cursor.file)
                .name
        }
        Pane::Window => &memory.map(window::title).unwrap_or_default(),
        Pane::Panel => &stepper.shown_panel().map(panel::title).unwrap_or_default(),
        Pane::Stack => "Stack, newest first",
        Pane::Registers => "Registers",
        Pane::Memory => "Memory",
        Pane::Output => "Output",
    };
    let focused = stepper.focus == pane;
    let title = Line::from(format!(" {} ", one_line(name))).reset().bold();
    let title = if focused {
        title.cyan().reversed()
    } else {
        title
    };
    let block = Block::new()
        .borders(Borders::TOP)
        .border_style(BORDER)
        .title(title);
    let inner = block.inner(area);
    frame.render_widget(block, area);
    let selected = focused.then_some(stepper.selected);
    match pane {
        Pane::Source => frame.render_widget(Paragraph::new(source(stepper, inner.height)), inner),
        Pane::Output => frame.render_widget(
            Paragraph::new(output(stepper, inner.height, selected)),
            inner,
        ),
        Pane::Window => frame.render_widget(
            Paragraph::new(memory.map(window::lines).unwrap_or_default()),
            inner,
        ),
        Pane::Panel => {
            let lines = |shown: &step::Panel| match &shown.picture {
                Some(picture) => picture::lines(picture, inner),
                None => panel::lines(shown, inner.height, selected),
            };
            let lines = stepper.shown_panel().map(lines).unwrap_or_default();
            frame.render_widget(Paragraph::new(lines), inner);
        }
        _ => values(
            frame,
            inner,
            stepper.rows(pane),
            selected,
            pane != Pane::Stack,
        ),
    }
}

fn source(stepper: &Stepper, height: u16) -> Vec<Line<'static>> {
    let (sources, cursor) = (stepper.session.replay().sources(), stepper.cursor);
    let (answer, suspect) = (&stepper.answer, stepper.session.suspect());
    let count = sources.file(cursor.file).line_count() as usize;
    let digits = count.to_string().len();
    let row = |index: usize| {
        let loc = Loc {
            line: index as u32 + 1,
            ..cursor
        };
        let line = step::Line::of(sources, loc);
        let is_next = answer.line.as_ref() == Some(&line);
        let text = untabbed(&sources.line_text(loc));
        let number = format!("{:digits$}", loc.line);
        let is_selected = loc == cursor && stepper.focus == Pane::Source && !is_next;
        Line::from_iter([
            if answer.breakpoints.contains(&line) {
                "●".red()
            } else if suspect == Some(line) {
                "?".yellow().bold()
            } else {
                " ".into()
            },
            if is_selected {
                number.reversed()
            } else {
                number.dim()
            },
            match (is_next, answer.state == RunState::Ended) {
                (true, false) => "▶".green().bold(),
                (true, true) => "■".red(),
                _ => " ".into(),
            },
            if is_next {
                text.green().bold()
            } else {
                text.into()
            },
        ])
    };
    around(count, height.into(), cursor.line as usize - 1)
        .map(row)
        .collect()
}

fn output(stepper: &Stepper, height: u16, selected: Option<usize>) -> Vec<Line<'static>> {
    let lines: Vec<_> = stepper.answer.output.lines().collect();
    let shown = around(lines.len(), height.into(), selected.unwrap_or(lines.len()));
    lines[shown]
        .iter()
        .map(|line| Line::from(untabbed(line)))
        .collect()
}

/// Lists values. With `in_columns`, they flow on into as many columns as fit.
fn values(frame: &mut Frame, area: Rect, items: &[Row], selected: Option<usize>, in_columns: bool) {
    let cells = || items.iter().filter(|item| !item.is_heading);
    let widest =
        |text: fn(&Row) -> &String| cells().map(|item| text(item).width()).max().unwrap_or(0);
    let name_width = widest(|item| &item.name).min(WIDEST_NAME);
    let value_width = widest(|item| &item.value).min(WIDEST_VALUE);
    let height = usize::from(area.height).max(1);
    let fitting = if in_columns {
        usize::from(area.width) / (name_width + value_width + 3)
    } else {
        1
    };
    let columns = fitting.min(items.len().div_ceil(height)).max(1);
    let active = || items.iter().position(|item| item.mark == Mark::Written);
    let used = || items.iter().position(|item| item.mark == Mark::Read);
    let shown = around(
        items.len(),
        columns * height,
        selected.or_else(active).or_else(used).unwrap_or(0),
    );
    let row = |index: usize| {
        let item = &items[index];
        let [name, value, note] =
            [&item.name, &item.value, &item.note].map(|text| one_line(text).into_owned());
        let value = format!("{value:>value_width$}");
        let line = match item.mark {
            _ if item.is_heading => Line::from_iter([name.cyan().bold(), format!(" {note}").dim()]),
            mark => Line::from_iter([
                if mark == Mark::Written {
                    "*".yellow().bold()
                } else if item.is_watched {
                    "●".red()
                } else {
                    " ".into()
                },
                format!("{name:name_width$.name_width$} ").dim(),
                if mark == Mark::Written {
                    value.yellow().bold()
                } else {
                    value.into()
                },
                format!(" {note}").dim(),
            ]),
        };
        if selected == Some(index) {
            line.reversed()
        } else {
            line
        }
    };
    let lines: Vec<_> = shown.map(row).collect();
    let areas = Layout::horizontal(vec![Constraint::Fill(1); columns]).split(area);
    for (lines, &area) in lines.chunks(height).zip(areas.iter()) {
        frame.render_widget(Paragraph::new(lines.to_vec()), area);
    }
}
