//! The prices of all that the search does. One unit takes about as long as an operation of the
//! exact engine, so a bound on their sum is a bound on time that no clock has a part in.

use crate::asm::{Assembled, Sources};
use crate::grading::result::Cost;
use crate::isa::Process;
use crate::machine::{CacheOptions, Hierarchy};

/// Resetting the machine, setting a test up and comparing.
pub(super) const RUN: u64 = 350;
/// Placing or comparing one value.
pub(super) const VALUE: u64 = 6;
pub(super) const PIXELS_FOR_ONE: u64 = 4;
/// Making a machine, and lowering what a short run reaches.
pub(super) const MACHINE: u64 = 1_500;
/// Compiling what a long run reaches.
pub(super) const COMPILING: u64 = 6_000;
pub(super) const WATCHED_INSTRUCTION: u64 = 14;
/// Listing one row.
pub(super) const ROW: u64 = 150;
/// Checking a new line before it is assembled.
pub(super) const TEXT: u64 = 80;
/// Working out one edit's detours, for each row of code.
pub(super) const DETOURS_FOR_ROW: u64 = 1;
/// Passing an edit over with no run.
pub(super) const SHORTCUT: u64 = 15;

const FAST_INSTRUCTIONS_FOR_ONE: u64 = 2;

pub(super) fn assembling(sources: &Sources, assembled: &Assembled) -> u64 {
    const STATEMENT: u64 = 60;
    const ERROR: u64 = 1_000;
    let text: usize = sources.files().iter().map(|file| file.text.len()).sum();
    2 * text as u64
        + match assembled {
            Ok(image) => {
                let bytes: usize = image.segments.iter().map(|it| it.bytes.len()).sum();
                STATEMENT * image.lines().len() as u64 + bytes as u64 / 16
            }
            Err(errors) => 2 * text as u64 + ERROR * errors.len() as u64,
        }
}

/// Thinking of all the edits of so many rows, of which so many are kept.
pub(super) fn editing(rows: u64, kept: u64) -> u64 {
    const ROW: u64 = 2_500;
    const EDIT: u64 = 20;
    (ROW + 2 * rows) * rows + EDIT * kept
}

/// The instructions of a run on the fast engine.
pub(super) fn fast(instructions: u64) -> u64 {
    instructions / FAST_INSTRUCTIONS_FOR_ONE
}

/// All of a run but its instructions: the memory that it touched, its calls and its output.
pub(super) fn traces(process: &Process, cost: &Cost) -> u64 {
    const BYTES_OF_MEMORY_FOR_ONE: u64 = 128;
    const MISS: u64 = 4;
    let state = process.state();
    state.memory().touched() / BYTES_OF_MEMORY_FOR_ONE
        + cost.l1 / 2
        + MISS * (cost.l2 + cost.l3 + cost.ram)
        + state.library_work() / 2
        + state.output.stdout.len() as u64
}

/// A run on the lab's own machine, where a model of a pipeline or a cache sees every step.
pub(super) fn real_run(hierarchy: &Hierarchy, cost: &Cost) -> u64 {
    const MODELLED_INSTRUCTION: u64 = 5;
    let is_modelled =
        hierarchy.pipeline.is_some() || hierarchy.cache_options != CacheOptions::default();
    RUN + match is_modelled {
        true => MODELLED_INSTRUCTION * cost.instructions,
        false => fast(cost.instructions) + cost.l1 / 2,
    }
}

/// The work by which each part of the search has ended, for a program of full size.
pub(super) const FIRST_ROUND: u64 = 18_000_000;
pub(super) const SECOND_ROUND: u64 = 25_000_000;
pub(super) const PAIRS: u64 = 28_000_000;
