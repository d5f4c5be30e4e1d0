//! The mistakes in a lab's spec, each at its line.

use super::page::Page;
use super::text::{Severity, finding};
use crate::diagnose::{Excerpt, Finding, Kind};
use crate::lab::{LabError, Span};

pub fn render(page: &mut Page, error: &LabError) {
    for mistake in &error.mistakes {
        let at = mistake.span.as_ref().and_then(|span| excerpt(error, span));
        let message = match at.is_some() || mistake.message.contains(&error.file) {
            true => mistake.message.clone(),
            false => format!("{}: {}", error.file, mistake.message),
        };
        let found = Finding::new(Kind::Assembly, message).at(at);
        finding(
            page,
            Severity::Problem,
            "error",
            &found,
            mistake.help.as_deref(),
        );
    }
}

/// The first line that `span` touches.
fn excerpt(error: &LabError, span: &Span) -> Option<Excerpt> {
    let before = error.text.get(..span.start)?;
    let start = before.rfind('\n').map_or(0, |at| at + 1);
    let source = error.text[start..].lines().next().unwrap_or_default();
    let column = |offset: usize| offset.saturating_sub(start).min(source.trim_end().len());
    Some(Excerpt {
        file: error.file.clone(),
        line: before.matches('\n').count() as u32 + 1,
        source: source.to_owned(),
        columns: Some(column(span.start)..column(span.end)),
    })
}
