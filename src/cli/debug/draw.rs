//! Draws the stepper. It fits 80 by 24, and uses more room if there is any.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Borders, Paragraph, Wrap};

use super::keys::FOOTER;
use super::stepper::{Pane, Stepper};
use super::{overlay, panel, panes};
use crate::machine::{Level, Measure};
use crate::report::step::{Notice, RunState, Tone};
use crate::report::{grouped, one_line};

/// The rows under the cost: at least so many, so that the panes seldom move.
const LEAST_STATUS_ROWS: usize = 3;
const MOST_STATUS_ROWS: usize = 8;

pub(crate) fn draw(frame: &mut Frame, stepper: &Stepper) {
    let said = said(stepper);
    // Wrapping at words leaves some of each row empty.
    let room = usize::from(frame.area().width).saturating_sub(8).max(1);
    let wraps = |line: &Line| {
        if line.width() <= room + 8 {
            1
        } else {
            line.width().div_ceil(room)
        }
    };
    let needed = said
        .iter()
        .map(wraps)
        .sum::<usize>()
        .clamp(LEAST_STATUS_ROWS, MOST_STATUS_ROWS);
    let rows = [
        Constraint::Length(1),
        Constraint::Fill(1),
        Constraint::Length(needed as u16 + 1),
        Constraint::Length(2),
    ];
    let [top, body, bottom, keys] = Layout::vertical(rows).areas(frame.area());
    title(frame, top, stepper);
    for (pane, area) in arrange(body, stepper) {
        panes::draw(frame, area, stepper, pane);
    }
    status(frame, bottom, stepper, said);
    frame.render_widget(Paragraph::new(Vec::from(FOOTER.map(key_row))), keys);
    if let Some(shown) = &stepper.overlay {
        overlay::draw(frame, body.union(bottom), shown);
    }
}

/// The stack takes the right side, since it is tall. The source has the rest, above the values.
fn arrange(body: Rect, stepper: &Stepper) -> Vec<(Pane, Rect)> {
    let lower = &stepper.panes()[2..];
    let stack_width = (body.width * 9 / 20).min(48);
    let sides =
        Layout::horizontal([Constraint::Fill(1), Constraint::Length(stack_width)]).spacing(1);
    let wide = lower
        .last()
        .filter(|pane| matches!(pane, Pane::Window | Pane::Panel));
    let is_picture = wide == Some(&Pane::Panel)
        && (stepper.shown_panel()).is_some_and(|shown| shown.picture.is_some());
    let height = match (wide, stepper.shown_panel()) {
        _ if lower.is_empty() => 0,
        (Some(Pane::Panel), Some(shown)) if !is_picture => {
            (panel::height(shown) + 1).min(body.height.div_ceil(2).into()) as u16
        }
        _ => (body.height / 3).clamp(6, 12),
    };
    let stacked = Layout::vertical([Constraint::Fill(1), Constraint::Length(height)]);
    if is_picture {
        let [left, side] = sides.areas(body);
        let [source, below] = stacked.areas(left);
        let beside = Some(stepper.beside).filter(|pane| stepper.panes().contains(pane));
        return vec![
            (Pane::Source, source),
            (Pane::Panel, side),
            (beside.unwrap_or(Pane::Stack), below),
        ];
    }
    if let Some(&wide) = wide {
        let [above, below] = stacked.areas(body);
        let [source, side] = sides.areas(above);
        let beside = Some(stepper.beside).filter(|pane| lower.contains(pane));
        return vec![
            (Pane::Source, source),
            (beside.unwrap_or(Pane::Stack), side),
            (wide, below),
        ];
    }
    let (source, stack, below) = if lower.len() > 1 {
        let [above, below] = stacked.areas(body);
        let [source, stack] = sides.areas(above);
        (source, stack, below)
    } else {
        let [left, stack] = sides.areas(body);
        let [source, below] = stacked.areas(left);
        (source, stack, below)
    };
    let share = |&pane: &Pane| Constraint::Fill(if pane == Pane::Registers { 5 } else { 3 });
    let areas = Layout::horizontal(lower.iter().map(share))
        .spacing(1)
        .split(below);
    let lower = lower.iter().copied().zip(areas.iter().copied());
    [(Pane::Source, source), (Pane::Stack, stack)]
        .into_iter()
        .chain(lower)
        .collect()
}

fn title(frame: &mut Frame, area: Rect, stepper: &Stepper) {
    let [step, last] = [stepper.answer.step, stepper.answer.last_step].map(grouped);
    let stale = if stepper.is_stale {
        " before your last save,"
    } else {
        ""
    };
    let place = format!("{stale} step {step} of {last} ");
    let widths = [Constraint::Fill(1), Constraint::Length(place.len() as u16)];
    let [left, right] = Layout::horizontal(widths).areas(area);
    frame.render_widget(
        Line::from(format!(" {}", one_line(stepper.session.title())))
            .bold()
            .reversed(),
        left,
    );
    frame.render_widget(Line::from(place).reversed(), right);
}

/// What there is to say of this step, or the line that is being typed.
fn said(stepper: &Stepper) -> Vec<Line<'static>> {
    if let Some(prompt) = &stepper.prompt {
        let typed = one_line(&prompt.typed).into_owned();
        return vec![Line::from_iter([
            prompt.question.words().cyan(),
            typed.into(),
            "▏".bold(),
        ])];
    }
    let answer = &stepper.answer;
    let notice = |notice: &Notice| {
        let (title, text) = (
            format!("{}: ", one_line(&notice.title)),
            one_line(&notice.text).into_owned(),
        );
        match notice.tone {
            Tone::Problem => Line::from_iter([title.red().bold(), text.into()]),
            Tone::Note => Line::from_iter([title.yellow().bold(), text.into()]),
            Tone::Info => Line::from(text).yellow(),
        }
    };
    let status = Some(&answer.status).filter(|status| !status.is_empty());
    let status = status.map(|status| Line::from(one_line(status).into_owned()));
    let wait = (answer.state == RunState::Waiting)
        .then(|| Line::from("Press i to type a line, or I to end the input.").yellow());
    status
        .into_iter()
        .chain(wait)
        .chain(answer.notices.iter().map(notice))
        .collect()
}

/// The running cost and what is watched, over `lines`.
fn status(frame: &mut Frame, area: Rect, stepper: &Stepper, lines: Vec<Line>) {
    let answer = &stepper.answer;
    let mut heading = vec![" ".into(), answer.cost.total.as_str().bold(), " ".into()];
    for level in Level::ALL {
        let part = answer
            .cost
            .parts
            .iter()
            .find(|part| part.name.starts_with(level.name()));
        if let Some(part) = part {
            heading.extend([
                format!(" {} ", level.name()).dim(),
                format!("{} ", part.count).into(),
            ]);
        }
    }
    for lost in [Measure::Stalls, Measure::Flushes] {
        let part = answer.cost.parts.iter().find(|part| part.key == lost.key());
        if let Some(part) = part {
            heading.extend([
                format!(" {} ", part.name).dim(),
                format!("{} ", part.count).into(),
            ]);
        }
    }
    let watched: Vec<_> = answer
        .watches
        .iter()
        .map(|watch| one_line(&watch.name))
        .collect();
    if !watched.is_empty() {
        heading.extend([
            " watching ".dim(),
            format!("{} ", watched.join(", ")).into(),
        ]);
    }
    let block = Block::new()
        .borders(Borders::TOP)
        .border_style(panes::BORDER)
        .title(Line::from(heading).reset());
    frame.render_widget(
        Paragraph::new(lines).wrap(Wrap { trim: true }).block(block),
        area,
    );
}

fn key_row(keys: &[(&'static str, &'static str)]) -> Line<'static> {
    let spans = |&(key, meaning): &(&'static str, &str)| {
        [key.cyan().bold(), Span::from(format!(" {meaning}  "))]
    };
    keys.iter().flat_map(spans).collect()
}
