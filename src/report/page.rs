//! Lays out text for a terminal. Whatever goes on a page is made printable first.

use annotate_snippets::renderer::{Ansi256Color, AnsiColor, Style};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::{Escape, one_line, untabbed};

/// The columns that a page fills.
pub const WIDTH: usize = 80;

/// What a piece of text means, which decides its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Strong,
    Dim,
    Good,
    Bad,
    Caution,
    Command,
}

/// A piece of a line, or a cell of a table.
pub struct Span {
    tone: Tone,
    text: String,
}

impl Tone {
    pub fn of(self, text: impl AsRef<str>) -> Span {
        Span {
            tone: self,
            text: one_line(text.as_ref()).into_owned(),
        }
    }
}

impl Span {
    /// Cuts the text short if need be.
    pub fn within(mut self, columns: usize) -> Self {
        self.text = shortened(self.text, columns);
        self
    }

    /// Adds spaces up to `columns`.
    pub fn padded(mut self, columns: usize) -> Self {
        let spare = columns.saturating_sub(self.width());
        self.text.extend(std::iter::repeat_n(' ', spare));
        self
    }

    /// Puts the text between two borders.
    pub(crate) fn framed(self, tone: Tone, left: &str, right: &str) -> Self {
        tone.of(format!("{left}{}{right}", self.text))
    }

    pub fn width(&self) -> usize {
        self.text.width()
    }
}

/// Text being written, with or without colour.
pub struct Page {
    text: String,
    colour: bool,
}

impl Page {
    pub fn new(colour: bool) -> Self {
        let text = String::new();
        Self { text, colour }
    }

    pub fn has_colour(&self) -> bool {
        self.colour
    }

    pub fn finish(self) -> String {
        Escape::Text.commands_in(self.text)
    }

    pub fn line(&mut self, spans: impl IntoIterator<Item = Span>) {
        for span in spans {
            self.paint(span.tone, &span.text);
        }
        self.end_line();
    }

    /// Leaves one empty line, however often it is asked to.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    pub fn heading(&mut self, title: Span) {
        let title = title.within(WIDTH - 8);
        let rule = "─".repeat(WIDTH - 4 - title.width());
        self.gap();
        self.line([Tone::Dim.of("── "), title, Tone::Dim.of(format!(" {rule}"))]);
        self.gap();
    }

    /// Wraps `text` after `lead`, with its further lines indented by `indent`.
    pub fn paragraph(&mut self, lead: Span, indent: usize, tone: Tone, text: &str) {
        let mut room = WIDTH.saturating_sub(lead.width());
        self.paint(lead.tone, &lead.text);
        let mut margin = 0;
        for line in text.trim_end().split('\n') {
            let line = untabbed(line.trim_end());
            let mut rest = line.as_str();
            loop {
                let (first, later) = break_line(rest, room);
                self.pad(margin);
                self.paint(tone, first);
                self.end_line();
                (rest, margin, room) = (later, indent, WIDTH.saturating_sub(indent));
                if rest.is_empty() {
                    break;
                }
            }
        }
    }

    /// Wraps `text` with every line indented by `indent`.
    pub fn prose(&mut self, indent: usize, tone: Tone, text: &str) {
        self.paragraph(Tone::Plain.of(" ".repeat(indent)), indent, tone, text);
    }

    /// Lines up columns. `alignment` has a `<` or `>` for each. A row of one cell spans them all.
    pub fn table(&mut self, alignment: &str, rows: &[Vec<Span>]) {
        let mut widths = vec![0; alignment.len()];
        for row in rows.iter().filter(|row| row.len() > 1) {
            for (width, cell) in widths.iter_mut().zip(row) {
                *width = cell.width().max(*width);
            }
        }
        for row in rows {
            for ((cell, &width), side) in row.iter().zip(&widths).zip(alignment.chars()) {
                let spare = width.saturating_sub(cell.width());
                let before = if side == '>' { spare } else { 0 };
                self.pad(if width == 0 && row.len() > 1 {
                    0
                } else {
                    2 + before
                });
                self.paint(cell.tone, &cell.text);
                self.pad(spare - before);
            }
            self.end_line();
        }
    }

    /// Adds a line that a library laid out and coloured, from text that was already printable.
    pub(super) fn laid_out(&mut self, indent: usize, line: &str) {
        self.pad(indent);
        self.text.push_str(line);
        self.end_line();
    }

    /// Two pixels to a character, the upper and the lower, each by its number among 256 colours.
    pub(super) fn pixels(&mut self, pairs: impl Iterator<Item = (u8, Option<u8>)>) {
        for run in pairs.collect::<Vec<_>>().chunk_by(PartialEq::eq) {
            let (upper, lower) = run[0];
            let style = Ansi256Color(upper).on_default();
            let style = style.bg_color(lower.map(|it| Ansi256Color(it).into()));
            self.text += &format!("{style}{}{style:#}", "▀".repeat(run.len()));
        }
    }

    pub(super) fn pad(&mut self, columns: usize) {
        self.text.extend(std::iter::repeat_n(' ', columns));
    }

    pub(super) fn end_line(&mut self) {
        self.text.truncate(self.text.trim_end_matches(' ').len());
        self.text.push('\n');
    }

    /// `text` must be printable already.
    pub(super) fn paint(&mut self, tone: Tone, text: &str) {
        let style = match tone {
            _ if !self.colour || text.is_empty() => return self.text.push_str(text),
            Tone::Plain => Style::new(),
            Tone::Strong => Style::new().bold(),
            Tone::Dim => Style::new().dimmed(),
            Tone::Good => AnsiColor::Green.on_default().bold(),
            Tone::Bad => AnsiColor::Red.on_default().bold(),
            Tone::Caution => AnsiColor::Yellow.on_default().bold(),
            Tone::Command => AnsiColor::Cyan.on_default(),
        };
        self.text += &format!("{style}{text}{style:#}");
    }
}

/// Cuts text short with an ellipsis if it is wider than `columns`.
pub(super) fn shortened(mut text: String, columns: usize) -> String {
    if text.width() > columns {
        text.truncate(fitting(&text, columns.saturating_sub(1)));
        text.push('…');
    }
    text
}

/// Splits off as many whole words as fit in `columns`, or else as much of the first as does.
pub(super) fn break_line(text: &str, columns: usize) -> (&str, &str) {
    let end = fitting(text, columns.max(2));
    let (head, tail) = text.split_at(end);
    let space = if tail.is_empty() || tail.starts_with(' ') {
        None
    } else {
        head.rfind(' ').filter(|&at| !head[..at].trim().is_empty())
    };
    let (head, tail) = text.split_at(space.unwrap_or(end));
    (head, tail.trim_start())
}

/// The length in bytes of the longest start of `text` that fits in `columns`.
fn fitting(text: &str, columns: usize) -> usize {
    let mut used = 0;
    let overflows = |&(_, character): &(usize, char)| {
        used += character.width().unwrap_or(0);
        used > columns
    };
    let first = text.char_indices().find(overflows);
    first.map_or(text.len(), |(at, _)| at)
}
