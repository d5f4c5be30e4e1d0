//! Runs `grade` and its peers side by side, and prints ratios of CPU time as Markdown tables.
//!
//! `cargo bench` measures everything; `cargo bench -- spim class` only the parts that are named.

mod assemblers;
mod cachegrind;
mod class;
mod commands;
#[path = "../../tests/common/mod.rs"]
mod common;
mod explaining;
mod lc3;
mod measure;
mod mistakes;
mod page;
mod pipeline;
mod spim;
mod tenfold;
mod term;
mod typing;

const PARTS: &[(&str, fn())] = &[
    ("cachegrind", cachegrind::measure),
    ("spim", spim::measure),
    ("lc3", lc3::measure),
    ("pipeline", pipeline::measure),
    ("assemblers", assemblers::measure),
    ("commands", commands::measure),
    ("explaining", explaining::measure),
    ("typing", typing::measure),
    ("class", class::measure),
    ("mistakes", mistakes::measure),
    ("page", page::measure),
    ("term", term::measure),
    ("tenfold", tenfold::measure),
];

fn main() {
    let wanted: Vec<String> = std::env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    for (name, measure) in PARTS {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            measure();
        }
    }
}
