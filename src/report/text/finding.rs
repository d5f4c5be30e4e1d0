//! Tells a problem or a note, with its source lines.

use std::ops::Range;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};
use unicode_width::UnicodeWidthStr;

use super::clipped;
use crate::diagnose::{Excerpt, Finding};
use crate::report::page::{Page, Tone, WIDTH, break_line};
use crate::report::{one_line, outline, printable};

/// Findings told one after another.
const MOST_FINDINGS: usize = 25;
/// Bytes kept of a source line, on each side of the start of its underline.
const MOST_SOURCE: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Severity {
    Problem,
    Note,
}

pub fn findings<'a>(
    page: &mut Page,
    severity: Severity,
    all: impl IntoIterator<Item = &'a Finding>,
) {
    let mut all = all.into_iter();
    for found in all.by_ref().take(MOST_FINDINGS) {
        finding(
            page,
            severity,
            found.kind.name(),
            found,
            outline::advice(found),
        );
    }
    if let more @ 1.. = all.count() {
        page.gap();
        page.prose(
            2,
            Tone::Dim,
            &format!("and {more} more. Mend the ones above first."),
        );
    }
}

/// Tells one finding under the name `title`.
pub fn finding(
    page: &mut Page,
    severity: Severity,
    title: &str,
    found: &Finding,
    advice: Option<&str>,
) {
    let (tone, level) = match severity {
        Severity::Problem => (Tone::Bad, Level::ERROR),
        Severity::Note => (Tone::Caution, Level::WARNING),
    };
    page.gap();
    let lead = tone.of(format!("  {title}: "));
    page.paragraph(lead, 2, Tone::Strong, &clipped(&found.message, 12));
    excerpts(page, level, found);
    for detail in &found.details {
        page.paragraph(Tone::Plain.of("    "), 6, Tone::Plain, &clipped(detail, 6));
    }
    if let Some(advice) = advice {
        page.paragraph(
            Tone::Command.of("  help: "),
            8,
            Tone::Plain,
            &clipped(advice, 12),
        );
    }
}

fn excerpts(page: &mut Page, level: Level, found: &Finding) {
    let own = found
        .at
        .iter()
        .map(|at| (at, AnnotationKind::Primary, found.label.as_deref()));
    let related = found.related.iter();
    let related = related.map(|other| (&other.at, AnnotationKind::Context, Some(&*other.label)));
    let mut group = Group::with_level(level);
    let mut last_file = None;
    for (at, kind, label) in own.chain(related) {
        let new_file = last_file.replace(&at.file) != Some(&at.file);
        group = group.element(snippet(at, kind, label).path(new_file.then(|| one_line(&at.file))));
    }
    if last_file.is_some() {
        let renderer = match page.has_colour() {
            true => Renderer::styled(),
            false => Renderer::plain(),
        };
        page.laid_out(2, &renderer.term_width(WIDTH - 2).render(&[group]));
    }
}

fn snippet<'a>(
    at: &Excerpt,
    kind: AnnotationKind,
    label: Option<&str>,
) -> Snippet<'a, Annotation<'a>> {
    let [before, marked, after] =
        marked_parts(at).map(|part| printable(part).replace('\t', "    "));
    let gutter = 7 + at.line.to_string().len();
    let room = WIDTH.saturating_sub(gutter + before.width() + marked.width());
    let label = label.map(|label| wrapped(&one_line(label), room.max(20)));
    let span = before.len()..before.len() + marked.len();
    Snippet::source([before, marked, after].concat())
        .line_start(at.line as usize)
        .annotation(kind.span(span).label(label))
}

/// A source line before, in and after its underline.
pub(in crate::report) fn marked_parts(at: &Excerpt) -> [&str; 3] {
    let source = at.source.trim_end();
    let columns = at
        .columns
        .clone()
        .filter(|range| source.get(range.clone()).is_some());
    let Range { start, end } = columns.unwrap_or_else(|| statement(source));
    let first = source.ceil_char_boundary(start.saturating_sub(MOST_SOURCE));
    let last = source.floor_char_boundary(start + MOST_SOURCE);
    let end = end.min(last);
    [
        &source[first..start],
        &source[start..end],
        &source[end..last],
    ]
}

/// The part of a line that is worth underlining: not its indent, nor what looks like a comment.
fn statement(source: &str) -> Range<usize> {
    let start = source.len() - source.trim_start().len();
    let code = &source[start..];
    let unquoted = code.split(['"', '\'']).next().unwrap_or(code);
    let comment = ["#", ";", "//"]
        .iter()
        .filter_map(|mark| unquoted.find(mark))
        .min();
    let length = comment.filter(|&at| at > 0).unwrap_or(code.len());
    start..start + code[..length].trim_end().len()
}

fn wrapped(mut text: &str, columns: usize) -> String {
    let mut lines = Vec::new();
    while !text.is_empty() {
        let line;
        (line, text) = break_line(text, columns);
        lines.push(line);
    }
    lines.join("\n")
}
