//! Bounded runs of the visible tests, and the meter of work that bounds the whole search.

use std::borrow::Cow;
use std::cell::Cell;

use crate::asm::Assembled;
use crate::asm::Sources;
use crate::grading::binding::program::{Program, Submission};
use crate::grading::case::run::{Case, Run};
use crate::grading::marking::choice::Chosen;
use crate::grading::marking::grader::Grader;
use crate::grading::result::{Difference, Graded};
use crate::grading::setup::Setup;
use crate::grading::values::layout::Layout;
use crate::grading::values::streams::contents;
use crate::isa::Process;
use crate::machine::{Resource, Stop};

/// Work is counted in instructions of the exact engine. These are the prices of other things.
const RUN: u64 = 400;
const COMPILING: u64 = 2_000;
const FAST_INSTRUCTIONS_FOR_ONE: u64 = 6;
const BYTES_OF_MEMORY_FOR_ONE: u64 = 128;
const SOURCE_BYTE: u64 = 2;
const STATEMENT: u64 = 30;
/// Placing or comparing one value, beyond those that the price of a run covers.
const VALUE: u64 = 40;
const VALUES_IN_A_RUN: usize = 200;

/// The inputs of one test that are tried, besides one that is known to fail.
const MOST_INPUTS: usize = 10;
/// A run may take this long, or four times as long as the submission's longest.
const LEAST_PATIENCE: u64 = 150_000;

pub(crate) struct Input<'g> {
    /// Its place among the visible tests.
    pub test: usize,
    pub case: Case<'g>,
    /// The text that it expects to be printed.
    output: Vec<u8>,
    /// How many values it gives and expects.
    values: usize,
}

pub(crate) struct Trials<'g> {
    pub grader: &'g Grader,
    visible: &'g [Chosen<'g>],
    pub inputs: Vec<Input<'g>>,
    /// The most instructions that any run may take.
    pub patience: u64,
    spent: Cell<u64>,
}

/// How a run of one input ended.
#[derive(Clone, Copy)]
pub(crate) struct Outcome {
    pub is_right: bool,
    /// Whether it came to its end with no fault.
    pub ended: bool,
    pub was_cut_short: bool,
    pub length: u64,
    /// It grows as more of what was expected is there.
    pub closeness: f32,
}

impl<'g> Trials<'g> {
    /// The tests that `graded` shows to fail come first.
    pub(crate) fn new(grader: &'g Grader, visible: &'g [Chosen<'g>], graded: &Graded) -> Self {
        let layout = Layout::of(grader.isa().abi());
        let (mut inputs, mut longest) = (Vec::new(), 0);
        for (test, chosen) in visible.iter().enumerate() {
            let result = graded
                .tests
                .iter()
                .find(|it| !it.hidden && it.name == *chosen.test.name);
            let told = result
                .and_then(|it| it.repeat)
                .map_or(0, |it| it.number as usize - 1);
            let ended = result.filter(|it| it.passed || !it.differences.is_empty());
            longest = longest.max(ended.and_then(|it| it.cost).map_or(0, |it| it.instructions));
            let cases = chosen.cases.iter().enumerate();
            for (_, answer) in cases.filter(|&(at, _)| at < MOST_INPUTS || at == told) {
                let case = Case::new(&chosen.test, Cow::Borrowed(answer));
                let expected = (0..case.test.steps.len()).flat_map(|step| case.expectations(step));
                let mut values = 0;
                let wanted = expected.clone().flat_map(|expect| expect.values());
                for value in wanted.chain(case.test.inputs()) {
                    value.walk(&mut |_| values += 1);
                }
                let printed = expected.filter_map(|expect| expect.stdout.as_ref());
                let output = printed.flat_map(|text| contents(text, layout)).collect();
                let input = Input {
                    test,
                    case,
                    output,
                    values,
                };
                inputs.push((result.is_none_or(|it| it.passed), input));
            }
        }
        inputs.sort_by_key(|(passed, _)| *passed);
        Self {
            grader,
            visible,
            inputs: inputs.into_iter().map(|(_, input)| input).collect(),
            patience: LEAST_PATIENCE.max(4 * longest),
            spent: Cell::new(0),
        }
    }

    /// Whether two inputs start at the same function.
    pub(crate) fn call_alike(&self, one: usize, other: usize) -> bool {
        let called = |input: usize| self.inputs[input].case.test.steps[0].call.as_deref();
        called(one) == called(other)
    }

    /// Whether a test takes a function from the solution. Trials run the submission's own in its
    /// place, so only [`Self::grade`] can then tell which tests pass.
    pub(crate) fn any_borrows(&self) -> bool {
        let mut tests = self.visible.iter();
        tests.any(|chosen| !chosen.test.from_solution.is_empty())
    }

    pub(crate) fn spent(&self) -> u64 {
        self.spent.get()
    }

    pub(crate) fn spend(&self, work: u64) {
        self.spent.set(self.spent.get() + work);
    }

    pub(crate) fn assemble(&self, submission: &Submission) -> (Sources, Assembled) {
        let (sources, assembled) = self.grader.bound.assemble(submission);
        let text: usize = sources.files().iter().map(|file| file.text.len()).sum();
        self.spend(SOURCE_BYTE * text as u64);
        match &assembled {
            Ok(image) => {
                let bytes: usize = image.segments.iter().map(|it| it.bytes.len()).sum();
                self.spend(STATEMENT * image.lines().len() as u64 + bytes as u64 / 16);
            }
            Err(errors) => self.spend(text as u64 + COMPILING * errors.len() as u64),
        }
        (sources, assembled)
    }

    pub(crate) fn build(&self, submission: &Submission) -> Option<Program> {
        let (sources, image) = self.assemble(submission);
        let process = self.grader.bound.load(image.ok()?.into());
        self.spend(COMPILING);
        Some(Program { sources, process })
    }

    /// The real verdict on the visible tests, with budgets, rules and notes.
    pub(crate) fn grade(&self, submission: &Submission) -> Graded {
        const WATCHING: u64 = 6;
        let graded = self.grader.grade_on(submission, self.visible, true);
        let lengths = graded
            .tests
            .iter()
            .map(|it| it.cost.map_or(0, |cost| cost.instructions));
        for (length, chosen) in lengths.clone().zip(self.visible) {
            let each = RUN + length / FAST_INSTRUCTIONS_FOR_ONE;
            self.spend(COMPILING + each * chosen.cases.len() as u64);
        }
        self.spend(WATCHING * lengths.sum::<u64>().min(100_000));
        graded
    }

    /// On the fast engine.
    pub(crate) fn run(&self, program: &mut Program, input: usize, most: u64) -> Option<Run> {
        let run = self.run_with(program, input, |process| process.machine.run_until(most))?;
        self.spend((run.cost.instructions + 2 * run.cost.l1) / FAST_INSTRUCTIONS_FOR_ONE);
        Some(run)
    }

    /// `run_step` may pause where it gives up. Its instructions are not charged for.
    pub(crate) fn run_with(
        &self,
        program: &mut Program,
        input: usize,
        mut run_step: impl FnMut(&mut Process) -> Stop,
    ) -> Option<Run> {
        self.spend(RUN);
        let case = &self.inputs[input].case;
        let setup = Setup::new(&mut program.process, &program.sources, &case.test).ok()?;
        let values = self.inputs[input].values + setup.placed.len();
        self.spend(VALUE * values.saturating_sub(VALUES_IN_A_RUN) as u64);
        let run = program.finish_with(case, setup, |process| match run_step(process) {
            Stop::Paused => Stop::Limit(Resource::Instructions),
            stop => stop,
        });
        let state = program.process.state();
        self.spend(state.memory().touched() / BYTES_OF_MEMORY_FOR_ONE);
        self.spend(state.output.stdout.len() as u64);
        Some(run)
    }

    /// The machine must still hold the end of `run`.
    pub(crate) fn outcome(&self, process: &Process, input: usize, run: Option<&Run>) -> Outcome {
        let printed = &process.state().output.stdout;
        Outcome {
            is_right: run.is_some_and(Run::is_right),
            ended: run.is_some_and(|run| run.fault.is_none()),
            was_cut_short: run.is_some_and(|run| run.stop == Stop::Limit(Resource::Instructions)),
            length: run.map_or(0, |run| run.cost.instructions),
            closeness: run.map_or(0.0, |run| {
                closeness(run, &self.inputs[input].output, printed)
            }),
        }
    }

    pub(crate) fn outcome_of(&self, program: &mut Program, input: usize, most: u64) -> Outcome {
        let run = self.run(program, input, most);
        self.outcome(&program.process, input, run.as_ref())
    }

    /// The text that an input expects, and what has been printed, if they differ.
    pub(crate) fn outputs(&self, process: &Process, input: usize) -> Option<(String, String)> {
        let (expected, actual) = (&self.inputs[input].output, &process.state().output.stdout);
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        (!expected.is_empty() && expected != actual).then(|| (text(expected), text(actual)))
    }
}

/// The part of `expected` that `actual` starts with, and a little for the part that it ends with.
fn likeness(expected: &[u8], actual: &[u8]) -> f32 {
    let pairs = expected.iter().zip(actual);
    let start = pairs.take_while(|(a, b)| a == b).count();
    let pairs = expected.iter().rev().zip(actual.iter().rev());
    let end = pairs.take_while(|(a, b)| a == b).count();
    (0.8 * start as f32 + 0.2 * end as f32) / expected.len().max(1) as f32
}

fn closeness(run: &Run, expected: &[u8], printed: &[u8]) -> f32 {
    let missed = run
        .found
        .differences
        .iter()
        .map(|difference| match difference {
            Difference::Ram { cells, .. } | Difference::Stack { cells, .. } => {
                cells.wrong as f32 / cells.length.max(1) as f32
            }
            Difference::Value {
                expected, actual, ..
            } if expected.len() > 8 => 1.0 - likeness(expected.as_bytes(), actual.as_bytes()),
            Difference::Value { .. } => 1.0,
            Difference::Text { .. } => 0.0,
            Difference::Picture(pictures) => pictures.share_wrong(),
        });
    let missed = missed.sum::<f32>() + 0.3 * f32::from(run.broken_exit.is_some());
    let state = if run.compared {
        1.0 / (1.0 + 4.0 * missed)
    } else {
        0.0
    };
    let state = state * if expected.is_empty() { 1.0 } else { 0.2 };
    2.0 * run.step as f32 + likeness(expected, printed) + state
}
