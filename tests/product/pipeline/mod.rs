//! Stalls and flushes: the rule on each ISA, an independent model, and what reports say of them.

mod diagram;
mod model;
mod reports;
mod rule;
mod slots;
mod stages;

pub use model::shape;
use serde_json::Value;

use crate::common::grade_source;

fn lab(isa: &str, pipeline: &str, test: &str) -> String {
    let head = format!("title = 't'\nisa = '{isa}'\nsuspects = false");
    format!("{head}\nmachine.pipeline = {pipeline}\n[[test]]\n{test}")
}

/// The result of a lab with one test. A `|` in the source ends a line.
fn graded(isa: &str, pipeline: &str, test: &str, source: &str) -> Value {
    let (lab, source) = (lab(isa, pipeline, test), source.replace('|', "\n"));
    grade_source(&lab, &source, &["--format", "json"]).json()["tests"][0].take()
}
