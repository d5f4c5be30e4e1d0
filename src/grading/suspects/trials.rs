//! Bounded runs of the visible tests, and the meter of work that bounds the whole search.

use std::cell::Cell;
use std::sync::Arc;

use super::input::{Input, Outcome};
use super::work;
use crate::asm::{Assembled, Image, Sources};
use crate::diagnose::{Finding, Kind};
use crate::grading::binding::bound_lab::BoundLab;
use crate::grading::binding::program::{Program, Submission};
use crate::grading::case::run::Run;
use crate::grading::marking::choice::Chosen;
use crate::grading::marking::grader::Grader;
use crate::grading::result::Graded;
use crate::grading::setup::Setup;
use crate::grading::values::layout::Layout;
use crate::isa::Process;
use crate::machine::{Hierarchy, Resource, Stop};

/// The inputs of one test that are tried, besides one that is known to fail.
const MOST_INPUTS: usize = 10;
/// A run may take this long, or four times as long as the submission's longest.
const LEAST_PATIENCE: u64 = 150_000;
const MOST_PATIENCE: u64 = 12_000_000;
/// A shorter run is over before compiling it would pay.
const STEPPED: u64 = 2_000;

pub(crate) struct Trials<'g> {
    pub grader: &'g Grader,
    visible: &'g [Chosen<'g>],
    pub inputs: Vec<Input<'g>>,
    /// The most instructions that any run may take.
    pub patience: u64,
    /// How many of the tests the submission passes.
    pub passed: usize,
    /// The lab with the plainest caches and no pipeline, since trials ask only for answers.
    plain: BoundLab,
    /// Whether the memory just past a program's own is refused, as it was in the failure.
    is_fenced: bool,
    spent: Cell<u64>,
}

impl<'g> Trials<'g> {
    /// The tests that `graded` shows to fail come first.
    pub(crate) fn new(grader: &'g Grader, visible: &'g [Chosen<'g>], graded: &Graded) -> Self {
        let layout = Layout::of(grader.isa().abi());
        let (mut inputs, mut longest) = (Vec::new(), 0);
        let results = || graded.tests.iter().filter(|it| !it.hidden);
        for (test, chosen) in visible.iter().enumerate() {
            let result = results().find(|it| it.name == *chosen.test.name);
            let told = result
                .and_then(|it| it.repeat)
                .map_or(0, |it| it.number as usize - 1);
            let ended = result.filter(|it| it.passed || !it.differences.is_empty());
            longest = longest.max(ended.and_then(|it| it.cost).map_or(0, |it| it.instructions));
            let cases = chosen.cases.iter().enumerate();
            for (_, answer) in cases.filter(|&(at, _)| at < MOST_INPUTS || at == told) {
                let input = Input::new((test, &chosen.test), answer, layout);
                inputs.push((result.is_none_or(|it| it.passed), input));
            }
        }
        inputs.sort_by_key(|(passed, _)| *passed);
        let mut plain = BoundLab {
            hierarchy: Hierarchy::default(),
            ..grader.bound.clone()
        };
        // The bound on a library's work follows from this limit.
        let patience = (4 * longest).clamp(LEAST_PATIENCE, MOST_PATIENCE);
        plain.limits.instructions = plain.limits.instructions.min(patience);
        let strays = |all: &[Finding]| all.iter().any(|it| it.kind == Kind::BadAddress);
        Self {
            grader,
            visible,
            inputs: inputs.into_iter().map(|(_, input)| input).collect(),
            patience,
            passed: results().filter(|it| it.passed).count(),
            plain,
            is_fenced: results().any(|it| strays(&it.problems))
                && !results().any(|it| strays(&it.notes)),
            spent: Cell::new(0),
        }
    }

    /// Whether two inputs start at the same function.
    pub(crate) fn call_alike(&self, one: usize, other: usize) -> bool {
        let called = |input: usize| self.inputs[input].case.test.steps[0].call.as_deref();
        called(one) == called(other)
    }

    pub(crate) fn spent(&self) -> u64 {
        self.spent.get()
    }

    pub(crate) fn spend(&self, work: u64) {
        self.spent.set(self.spent.get() + work);
    }

    pub(crate) fn assemble(&self, submission: &Submission) -> (Sources, Assembled) {
        let (sources, assembled) = self.plain.assemble(submission);
        self.spend(self.linkings() * work::assembling(&sources, &assembled));
        (sources, assembled)
    }

    /// A program is assembled again with each set of functions that it borrows.
    fn linkings(&self) -> u64 {
        let loans = self.plain.lender.as_ref().map_or(0, |it| it.loans());
        1 + 3 * loans as u64
    }

    pub(crate) fn load(&self, sources: Sources, image: Image) -> Program {
        self.spend(self.linkings() * work::MACHINE);
        let process = self.plain.load_for_tests(&sources, Arc::new(image));
        Program { sources, process }
    }

    pub(crate) fn build(&self, submission: &Submission) -> Option<Program> {
        let (sources, image) = self.assemble(submission);
        Some(self.load(sources, image.ok()?))
    }

    /// The real verdict on the visible tests, with budgets, rules and notes.
    pub(crate) fn grade(&self, submission: &Submission) -> Graded {
        /// The instructions of a verdict that observers see.
        const MOST_WATCHED: u64 = 300_000;
        let graded = self.grader.grade_on(submission, self.visible, true);
        let costs = graded.tests.iter().map(|it| it.cost.unwrap_or_default());
        for (cost, chosen) in costs.clone().zip(self.visible) {
            let each = work::real_run(&self.grader.bound.hierarchy, &cost);
            self.spend(work::COMPILING + each * chosen.cases.len() as u64);
        }
        let watched = costs.map(|cost| cost.instructions).sum::<u64>();
        self.spend(work::WATCHED_INSTRUCTION * watched.min(MOST_WATCHED));
        graded
    }

    /// On whichever engine is the quicker.
    pub(crate) fn run(&self, program: &mut Program, input: usize, most: u64) -> Option<Run> {
        let run = self.run_with(program, input, |Process { machine, .. }| {
            match machine.observe(most.min(STEPPED), &mut ()) {
                Stop::Paused => machine.run_until(most),
                stop => stop,
            }
        })?;
        let length = run.cost.instructions;
        self.spend(2 * length.min(STEPPED) + work::fast(length));
        self.spend(work::COMPILING * u64::from(length > STEPPED));
        Some(run)
    }

    /// `run_step` may pause where it gives up. Its instructions are not charged for.
    pub(crate) fn run_with(
        &self,
        program: &mut Program,
        input: usize,
        mut run_step: impl FnMut(&mut Process) -> Stop,
    ) -> Option<Run> {
        let Input { case, values, .. } = &self.inputs[input];
        let screen = self.plain.fittings.screen.as_ref();
        let pixels = screen.map_or(0, |it| u64::from(it.width * it.height));
        self.spend(work::RUN + work::VALUE * values + pixels / work::PIXELS_FOR_ONE);
        let setup = Setup::new(&mut program.process, &program.sources, &case.test).ok()?;
        self.spend(work::VALUE * setup.placed.len() as u64);
        let devices = &mut program.process.state_mut().world.devices;
        devices.fence_if(self.is_fenced);
        let mut run = program.finish_with(case, setup, |process| match run_step(process) {
            Stop::Paused => Stop::Limit(Resource::Instructions),
            stop => stop,
        });
        run.is_fenced = self.is_fenced;
        self.spend(work::traces(&program.process, &run.cost));
        Some(run)
    }

    /// The machine must still hold the end of `run`.
    pub(crate) fn outcome(&self, process: &Process, input: usize, run: Option<&Run>) -> Outcome {
        let printed = &process.state().output.stdout;
        run.map_or_else(Outcome::default, |run| {
            self.inputs[input].outcome(run, printed)
        })
    }

    pub(crate) fn outcome_of(&self, program: &mut Program, input: usize, most: u64) -> Outcome {
        let run = self.run(program, input, most);
        self.outcome(&program.process, input, run.as_ref())
    }
}
