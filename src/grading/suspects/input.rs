//! One input of a visible test, and how near a run comes to what it expects.

use std::borrow::Cow;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::grading::case::run::{Case, Run};
use crate::grading::result::Difference;
use crate::grading::values::layout::Layout;
use crate::grading::values::streams::contents;
use crate::lab::{Form, Frozen, Test};
use crate::machine::{Resource, Stop};

pub(crate) struct Input<'g> {
    /// Its place among the visible tests.
    pub test: usize,
    pub case: Case<'g>,
    /// The text that it expects to be printed.
    pub output: Vec<u8>,
    /// That text less its white space, if any other byte in the output fails the test.
    pub marks: Option<Vec<u8>>,
    /// How many values it gives and expects.
    pub values: u64,
}

/// How a run of one input ended.
#[derive(Clone, Copy, Default)]
pub(crate) struct Outcome {
    pub is_right: bool,
    /// Whether it came to its end with no fault.
    pub ended: bool,
    pub was_cut_short: bool,
    pub length: u64,
    /// It grows as more of what was expected is there.
    pub closeness: f32,
    /// Two runs that go wrong in the same way have the same.
    pub fingerprint: u64,
}

/// How much of some output is as expected. White space is passed over.
#[derive(Clone, Copy, Default)]
pub(crate) struct Progress {
    /// The offset of the first byte that is wrong or, if none is, of the end.
    pub offset: usize,
    pub right_marks: usize,
}

impl Progress {
    /// Goes on through `printed`, and says whether all of it is right.
    pub(crate) fn advance(&mut self, marks: &[u8], printed: &[u8]) -> bool {
        while let Some(byte) = printed.get(self.offset) {
            if marks.get(self.right_marks) == Some(byte) {
                self.right_marks += 1;
            } else if !byte.is_ascii_whitespace() {
                return false;
            }
            self.offset += 1;
        }
        true
    }
}

impl<'g> Input<'g> {
    pub(crate) fn new(test: (usize, &'g Test), answer: &'g Frozen, layout: Layout) -> Self {
        let case = Case::new(test.1, Cow::Borrowed(answer));
        let expected = (0..case.test.steps.len()).flat_map(|step| case.expectations(step));
        let mut values = 0;
        let wanted = expected.clone().flat_map(|expect| expect.values());
        for value in wanted.chain(case.test.inputs()) {
            value.walk(&mut |value| {
                values += match &value.form {
                    Form::Text(text) => 1 + text.len() as u64 / 16,
                    Form::Bytes(run) => 1 + run.len() as u64 / 16,
                    _ => 1,
                }
            });
        }
        let texts = Vec::from_iter(expected.filter_map(|expect| expect.stdout.as_ref()));
        let output: Vec<_> = texts.iter().flat_map(|it| contents(it, layout)).collect();
        let is_plain = matches!(texts[..], [text] if !matches!(text.form, Form::Wording(_)))
            && case.test.steps.len() == 1
            && output.is_ascii();
        let marks = output
            .iter()
            .copied()
            .filter(|it| !it.is_ascii_whitespace());
        Self {
            test: test.0,
            marks: is_plain.then(|| marks.collect()),
            case,
            output,
            values,
        }
    }

    /// Where `printed` first goes wrong for good.
    pub(crate) fn first_wrong(&self, printed: &[u8]) -> Option<Progress> {
        let mut progress = Progress::default();
        (!progress.advance(self.marks.as_ref()?, printed)).then_some(progress)
    }

    pub(crate) fn outcome(&self, run: &Run, printed: &[u8]) -> Outcome {
        let messages = run.found.wrongs.iter().map(|it| &it.finding.message);
        let ending = (run.fault, run.step, run.broken_exit.is_some());
        let was_cut_short = run.stop == Stop::Limit(Resource::Instructions);
        let closeness = self.closeness(run, printed);
        let print = (ending, run.cost.instructions, closeness.to_bits(), printed);
        Outcome {
            is_right: run.is_right(),
            ended: run.fault.is_none(),
            was_cut_short,
            length: run.cost.instructions,
            closeness,
            fingerprint: messages.fold(FxBuildHasher.hash_one(print), |all, message| {
                FxBuildHasher.hash_one((all, message))
            }),
        }
    }

    fn closeness(&self, run: &Run, printed: &[u8]) -> f32 {
        let missed = run.found.differences.iter().map(share_wrong).sum::<f32>()
            + 0.3 * f32::from(run.broken_exit.is_some());
        let state = f32::from(run.compared) / (1.0 + 4.0 * missed);
        let state = state * if self.output.is_empty() { 1.0 } else { 0.2 };
        2.0 * run.step as f32 + likeness(&self.output, printed) + state
    }
}

/// The part of the longer text that both start with, and a little for the part that they end with.
fn likeness(expected: &[u8], actual: &[u8]) -> f32 {
    let (expected, actual) = (expected.trim_ascii_end(), actual.trim_ascii_end());
    let pairs = expected.iter().zip(actual);
    let start = pairs.take_while(|(a, b)| a == b).count();
    let pairs = expected.iter().rev().zip(actual.iter().rev());
    let end = pairs.take_while(|(a, b)| a == b).count();
    let excess = actual
        .len()
        .saturating_sub(expected.len())
        .min(expected.len());
    (0.7 * start as f32 + 0.3 * end as f32) / (expected.len() + excess / 2).max(1) as f32
}

fn share_wrong(difference: &Difference) -> f32 {
    match difference {
        Difference::Ram { cells, .. } | Difference::Stack { cells, .. } => {
            cells.wrong as f32 / cells.length.max(1) as f32
        }
        Difference::Value {
            expected, actual, ..
        } => {
            let number = |text: &str| text.split(' ').next()?.parse::<i128>().ok();
            match number(expected).zip(number(actual)) {
                // A number of the right size is nearer than junk or an address.
                Some((a, b)) => 0.5 + (a.abs_diff(b).max(1).ilog2().min(20) as f32) / 40.0,
                None if expected.len() > 8 => {
                    1.0 - likeness(expected.as_bytes(), actual.as_bytes())
                }
                None => 1.0,
            }
        }
        Difference::Text { .. } => 0.0,
        Difference::Picture(pictures) => pictures.share_wrong(),
    }
}
