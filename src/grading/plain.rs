//! Runs a program that belongs to no lab, whole or by one call, on a live console.

use std::borrow::Cow;
use std::sync::Arc;

use super::binding::program::Program;
use super::case::explain::{Effort, Explanation};
use super::case::facts;
use super::case::run::{Case, Run};
use super::compare::ending;
use super::marking::choice::own_test;
use super::result::{Cost, Fact};
use super::setup::Setup;
use super::stage;
use super::values::place::Place;
use super::values::probe::Probe;
use crate::diagnose::{Extent, Finding, Misses, Profile};
use crate::isa::Process;
use crate::lab::{Form, Frozen, LabError, Test};
use crate::machine::{CacheId, Console, State, Stop};

/// A program that has run, and can be asked about its run.
pub struct Plain {
    program: Program,
    case: Case<'static>,
    run: Run,
}

#[derive(Debug)]
pub enum PlainError {
    /// `--args` is written wrongly.
    Args(LabError),
    /// A label that the call needs is missing.
    Label(Box<Finding>),
}

/// How a program ended.
#[derive(Clone, Debug)]
pub struct Ended {
    /// Its own exit status, 0 for a call that returned, and `None` after a fault.
    pub status: Option<i32>,
    pub cost: Cost,
    /// What a call gave.
    pub outcome: Vec<Fact>,
    /// A fault and its cause, or a called function's broken conventions.
    pub problems: Vec<Finding>,
    pub notes: Vec<Finding>,
}

/// Takes the output of a run that is played again.
#[derive(Debug)]
struct Silence;

impl Console for Silence {
    fn read_line(&self) -> Vec<u8> {
        Vec::new()
    }

    fn write(&self, _: u64, _: &[u8]) -> bool {
        true
    }
}

impl Plain {
    /// A faulting run of up to this many instructions is explained from its start.
    const WATCHED_WHOLE: u64 = 10_000_000;

    /// Runs the whole program with `argv` or, given a label and `--args`, that call.
    pub fn run(
        mut program: Program,
        call: Option<(&str, &str)>,
        argv: &[String],
        console: Arc<dyn Console>,
    ) -> Result<Self, PlainError> {
        let mut test = match call {
            Some((label, args)) => {
                own_test(program.process.isa, None, label, args).map_err(PlainError::Args)?
            }
            None => Test::of_one_step("run", None, Vec::new()),
        };
        test.given.argv = argv
            .iter()
            .map(|word| Form::Text(word.clone()).into())
            .collect();
        let setup =
            Setup::new(&mut program.process, &program.sources, &test).map_err(PlainError::Label)?;
        let mut case = Case {
            test: Cow::Owned(test),
            answer: Cow::Owned(Frozen::default()),
        };
        program.process.state_mut().output.console = Some(console);
        let mut run = program.finish(&case, setup);
        if matches!(run.stop, Stop::Exit(_)) {
            // With no test to pass, a function may well exit.
            run.found = Default::default();
        }
        let state = program.process.state_mut();
        case.test.to_mut().given.stdin = Some(Form::Bytes(state.world.input().to_vec()).into());
        state.output.console = Some(Arc::new(Silence));
        Ok(Self { program, case, run })
    }

    /// The machine as the run left it, until the run is asked about.
    pub fn process(&self) -> &Process {
        &self.program.process
    }

    /// With `with_notes` the whole run is watched, even if all went well. Ask this first.
    pub fn ended(&mut self, with_notes: bool) -> Ended {
        let Self { program, case, run } = self;
        let (process, test) = (&program.process, &*case.test);
        let status =
            ending::status(process, test, &run.stop).or((run.stop == Stop::Returned).then_some(0));
        let outcome = if test.calls() {
            facts::of_call(process, test, &run.setup, &run.stop, None)
        } else {
            Vec::new()
        };
        let is_short =
            run.cost.instructions <= Self::WATCHED_WHOLE && !matches!(run.stop, Stop::Limit(_));
        let extent = if with_notes || is_short {
            Extent::Whole
        } else {
            Extent::Ends
        };
        let Explanation { problems, notes } = match with_notes || !run.is_right() {
            true => program.explain(
                case,
                run,
                Effort {
                    extent: Some(extent),
                    profiles: false,
                },
            ),
            false => Explanation::default(),
        };
        Ended {
            status,
            cost: run.cost,
            outcome,
            problems,
            notes,
        }
    }

    /// For the stepper: the program with the input that it read, and the state just before it runs.
    pub fn stage(self) -> (Program, State, Vec<Place>) {
        let Self {
            mut program,
            case,
            run,
        } = self;
        let Program { process, sources } = &mut program;
        let mut setup = Setup::new(process, sources, &case.test).unwrap_or(run.setup);
        let places = stage::places(Probe::of(process), &case, &setup);
        setup.begin(process, 0);
        let start = process.state().clone();
        (program, start, places)
    }

    /// Why the nearest caches missed, for each that did.
    pub fn misses(&mut self) -> Vec<Misses> {
        let Self { program, case, run } = self;
        let caches = CacheId::nearest(program.process.state().hierarchy());
        let missed = caches.filter(|cache| run.cost.of(cache.misses()) > 0);
        let ask = |cache| program.inquire(case, run, |inquiry| inquiry.misses(cache));
        missed.filter_map(ask).collect()
    }

    /// The run's cost by line and by function.
    pub fn profile(&mut self) -> Profile {
        self.program
            .inquire(&self.case, &self.run, |inquiry| inquiry.profile())
    }
}
