//! Sets one test up for the stepper.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::binding::program::{Program, Submission};
use super::case::run::Case;
use super::marking::choice::{Choice, Chosen};
use super::marking::grader::Grader;
use super::result::{Graded, Suspect, TestResult};
use super::setup::Setup;
use super::values::layout::parse_address;
use super::values::place::Place;
use super::values::probe::Probe;
use super::values::show::as_list;
use crate::diagnose::argument_name;
use crate::lab::{Form, LabError, Mistake, Value};
use crate::machine::Starts;

/// The tests that a page replays, and the instructions of all but the first of them together.
const MOST_STAGED: usize = 6;
const MOST_FURTHER_INSTRUCTIONS: u64 = 500_000;

/// One input of one test, about to run.
pub struct Staged {
    /// Its machine stands at the first of `starts`, with the test's `stop_at`.
    pub program: Program,
    /// The state just before each step that the run came to, with the harness's work done.
    pub starts: Starts,
    pub places: Vec<Place>,
    /// The count of instructions at which it asks for input that has not been typed yet.
    pub waits_at: Option<u64>,
    pub result: TestResult,
    /// The first, as a student may see it, if this test fails.
    pub suspect: Option<Suspect>,
    /// Whether its input was drawn with another seed than the lab's own.
    pub is_reseeded: bool,
}

impl Grader {
    /// Stages the first chosen test that fails, or else the first, on the input that its result
    /// tells of. A hidden test is never staged. If nothing can run, it gives the result that says why.
    pub fn stage(
        &self,
        submission: &Submission,
        choice: &Choice,
    ) -> Result<Result<Staged, Box<Graded>>, LabError> {
        let mut chosen = self.choose(choice)?;
        chosen.retain(|chosen| !chosen.test.hidden);
        if chosen.is_empty() {
            return Err(self
                .lab
                .error(Mistake::new("a hidden test cannot be stepped through")));
        }
        let graded = self.grade_on(submission, &chosen, false);
        let graded = self.with_suspects(submission, graded).for_student();
        let first = ran(&graded, &chosen).into_iter().next();
        let staged = first
            .and_then(|test| self.stage_one(self.bound.build(submission).ok()?, &graded, test));
        Ok(match staged {
            Some(staged) => Ok(staged),
            // Hidden tests count towards the total that this report gives.
            None => Err(self
                .with_suspects(submission, self.grade_chosen(submission, choice)?)
                .for_student()
                .into()),
        })
    }

    /// Stages the tests that a page offers: those that fail, and then the costliest. It grades
    /// nothing: `graded` is the result of `choice`.
    pub fn stage_graded(
        &self,
        submission: &Submission,
        choice: &Choice,
        graded: &Graded,
    ) -> Vec<Staged> {
        let (Ok(chosen), (sources, Ok(image))) = (self.choose(choice), self.assemble(submission))
        else {
            return Vec::new();
        };
        let (graded, image) = (graded.clone().for_student(), Arc::new(image));
        let cost = |result: &TestResult| result.cost.unwrap_or_default();
        let mut tests = ran(&graded, &chosen);
        tests.sort_by_key(|(result, _)| {
            (!fails(&graded, result)).then_some(Reverse(cost(result).cycles))
        });
        let mut left = None;
        tests.retain(|(result, _)| {
            let after = left.map_or(Some(MOST_FURTHER_INSTRUCTIONS), |left: u64| {
                left.checked_sub(cost(result).instructions)
            });
            left = after.or(left);
            after.is_some()
        });
        let stage = |test| {
            let (sources, process) = (
                sources.clone(),
                self.bound.load_for_tests(&sources, image.clone()),
            );
            self.stage_one(Program { sources, process }, &graded, test)
        };
        tests
            .into_iter()
            .take(MOST_STAGED)
            .filter_map(stage)
            .collect()
    }

    fn stage_one(
        &self,
        mut program: Program,
        graded: &Graded,
        (result, chosen): Ran<'_>,
    ) -> Option<Staged> {
        let input = result.repeat.map_or(0, |repeat| repeat.number as usize - 1);
        let case = Case::new(&chosen.test, Cow::Borrowed(&chosen.cases[input]));
        let run = program.run(&case);
        let (last, is_fenced) = run.map_or((0, false), |run| (run.step, run.is_fenced));
        let Program { process, sources } = &mut program;
        let mut setup = Setup::new(process, sources, &case.test).ok()?;
        process.state_mut().world.devices.fence_if(is_fenced);
        let places = places(Probe::of(process), &case, &setup);
        setup.begin(process, 0);
        let mut starts = Starts::new(process.state().clone());
        for step in 1..=last {
            process.machine.run();
            let ended = process.machine.state.clone();
            setup.begin(process, step);
            starts.push(&ended, process.state());
        }
        starts.enter(0, process.state_mut());
        Some(Staged {
            program,
            starts,
            places,
            waits_at: None,
            result: result.clone(),
            suspect: graded.suspects.first().filter(|_| !result.passed).cloned(),
            is_reseeded: chosen.test.is_random() && self.seed != self.lab.spec.seed,
        })
    }
}

type Ran<'a> = (&'a TestResult, &'a Chosen<'a>);

fn fails(graded: &Graded, result: &TestResult) -> bool {
    result.problems.len() > graded.problems.len()
}

/// The visible tests that ran, those that fail first.
fn ran<'a>(graded: &'a Graded, chosen: &'a [Chosen<'a>]) -> Vec<Ran<'a>> {
    let all = graded.tests.iter().zip(chosen);
    let mut ran: Vec<_> = all
        .filter(|(result, chosen)| !chosen.test.hidden && result.cost.is_some())
        .collect();
    ran.sort_by_key(|(result, _)| !fails(graded, result));
    ran
}

/// Where a test expects a list, a place has the cells of that list, as in the report.
pub(super) fn places(probe: Probe<'_>, case: &Case<'_>, setup: &Setup) -> Vec<Place> {
    let layout = probe.layout;
    let checked = |name: String, address, expected: &Value| {
        let list = as_list(layout, expected);
        Place::of(layout, name, address, list.as_ref().unwrap_or(expected))
    };
    let mut places = Vec::new();
    for (number, (step, call)) in case.test.steps.iter().zip(&setup.calls).enumerate() {
        for (index, (arg, passed)) in step.args.iter().zip(&call.arguments).enumerate() {
            let Some(given) = arg.target() else { continue };
            let (name, address) = (argument_name(index), layout.address(passed.bits));
            let expected = case
                .expectations(number)
                .find_map(|expect| expect.args.get(index)?.target());
            places.push(match expected {
                Some(expected) if matches!(given.form, Form::Bytes(_)) => {
                    checked(name, address, expected)
                }
                _ => Place::of(layout, name, address, given),
            });
        }
    }
    let expected = (0..case.test.steps.len())
        .flat_map(|step| case.expectations(step))
        .flat_map(|expect| expect.ram.iter());
    let given = case.test.given.ram.iter().map(|entry| (entry, false));
    for ((key, value), is_expected) in given.chain(expected.map(|entry| (entry, true))) {
        let Some(address) = probe.address_of(key) else {
            continue;
        };
        let mut new = if is_expected {
            checked(key.item.clone(), address, value)
        } else {
            Place::of(layout, key.item.clone(), address, value)
        };
        if parse_address(key).is_some() {
            new = new.by_address(layout.addressing);
        }
        match places.iter_mut().find(|known| known.name == new.name) {
            Some(known) if known.range.end <= new.range.end => *known = new,
            Some(_) => {}
            None => places.push(new),
        }
    }
    let (mut nodes, mut texts) = (0, 0);
    let given = given_texts(case);
    for range in setup.placed.iter().map(|placed| placed.range.clone()) {
        if places.iter().any(|known| known.range.start == range.start) {
            continue;
        }
        places.push(if given.contains(&text_in(probe, &range)[..]) {
            texts += 1;
            Place::text(layout, format!("text{texts}"), range)
        } else {
            nodes += 1;
            let count = (range.end - range.start).div_ceil(layout.word);
            Place::numbers(format!("node{nodes}"), range.start, layout.word, count)
        });
    }
    places
}

/// Every text that a test gives, however deep, but for the empty one.
fn given_texts<'c>(case: &'c Case<'_>) -> FxHashSet<&'c [u8]> {
    let (test, mut texts) = (&*case.test, FxHashSet::default());
    let args = test.steps.iter().flat_map(|step| &step.args);
    let state = test.given.ram.values().chain(test.given.registers.values());
    for value in args.chain(state).chain(&test.given.stack) {
        value.walk(&mut |value| match &value.form {
            Form::Text(text) if !text.is_empty() => _ = texts.insert(text.as_bytes()),
            _ => {}
        });
    }
    texts
}

/// The characters in a range, without the zeros that end it.
fn text_in(probe: Probe<'_>, range: &Range<u64>) -> Vec<u8> {
    let (memory, unit) = (probe.state.memory(), probe.layout.unit());
    let bytes = memory.peek_bytes(range.start, range.end - range.start);
    let mut text: Vec<_> = bytes.into_iter().step_by(unit as usize).collect();
    text.truncate(
        text.iter()
            .rposition(|&byte| byte != 0)
            .map_or(0, |last| last + 1),
    );
    text
}
