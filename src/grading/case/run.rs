//! One input of one test: the fast run that gives the verdict, and playing it again for observers.

use std::borrow::Cow;

use crate::asm::Sources;
use crate::diagnose::{self, Finding, Inquiry, Kind, Runner, Scene, Stage, Target};
use crate::grading::binding::program::Program;
use crate::grading::binding::{labels, overlap};
use crate::grading::compare::budget;
use crate::grading::compare::ending::{self, Ending};
use crate::grading::compare::{Blame, Comparison, Shortfall, result_of};
use crate::grading::result::{Budget, Cost};
use crate::grading::setup::Setup;
use crate::grading::values::layout::Layout;
use crate::grading::values::probe::Probe;
use crate::grading::values::registers;
use crate::isa::{Link, Process, Scalar};
use crate::lab::{Expect, Frozen, Test, Value};
use crate::machine::{Errands, Slots, State, Stop, Stray};

/// A test with nothing random left in it, and what the solution made of that input.
pub(crate) struct Case<'g> {
    pub test: Cow<'g, Test>,
    pub answer: Cow<'g, Frozen>,
}

impl<'g> Case<'g> {
    pub(crate) fn new(test: &'g Test, answer: Cow<'g, Frozen>) -> Self {
        let mut test = Cow::Borrowed(test);
        if test.is_random() {
            test.to_mut().fill(&answer.draws);
        }
        Self { test, answer }
    }

    /// Each key of `ram` that is given or expected, with its value.
    pub(crate) fn places(&self) -> Vec<overlap::Named<'_>> {
        let steps = 0..self.test.steps.len();
        let expected = steps.flat_map(|step| self.expectations(step));
        let tables = expected.map(|expect| &expect.ram);
        let all = tables.chain([&self.test.given.ram]);
        all.flat_map(|ram| ram.iter()).collect()
    }

    /// What the spec expects after a step, and then what the solution gave.
    pub(crate) fn expectations(&self, step: usize) -> impl Iterator<Item = &Expect> + Clone {
        std::iter::once(&self.test.steps[step].expect).chain(self.answer.expect.get(step))
    }
}

/// How far a case got, and all that the fast run shows to be wrong with it.
pub(crate) struct Run {
    pub setup: Setup,
    /// The first step to fail, or else the last.
    pub step: usize,
    pub stop: Stop,
    /// Where the program stood at the end.
    pub pc: u64,
    pub cost: Cost,
    pub errands: Errands,
    pub stray: Option<Stray>,
    /// Whether the simulator's spare memory was refused.
    pub is_fenced: bool,
    /// A fault, endless loop or limit that the test did not ask for.
    pub fault: Option<Kind>,
    /// Whether the step ended so that its state was compared.
    pub compared: bool,
    pub found: Shortfall,
    /// The registers at the return of a function that did not honour its ABI.
    pub broken_exit: Option<Box<Slots>>,
    pub budgets: Vec<Budget>,
    /// The state shortly before the limit on instructions, if the step came so far.
    late: Option<Box<State>>,
}

impl Run {
    /// Whether all is well but the cost.
    pub(crate) fn is_right(&self) -> bool {
        self.fault.is_none() && self.found.wrongs.is_empty() && self.broken_exit.is_none()
    }

    pub(crate) fn overspent(&self) -> impl Iterator<Item = &Budget> {
        self.budgets
            .iter()
            .filter(|budget| budget.used > budget.allowed)
    }

    /// The part of its test's points that it earns.
    pub(crate) fn share(&self) -> f64 {
        let shares = self.budgets.iter().map(budget::share);
        if self.is_right() {
            shares.fold(1.0, f64::min)
        } else {
            0.0
        }
    }

    pub(crate) fn passed(&self) -> bool {
        self.is_right() && self.overspent().next().is_none()
    }

    fn judge(&mut self, process: &Process, sources: &Sources, case: &Case<'_>) {
        let (test, step, stop) = (&*case.test, self.step, &self.stop);
        let expectations = case.expectations(step);
        let exit = expectations
            .clone()
            .find_map(|expect| expect.exit.as_deref().copied());
        let ending = ending::judge(process, test, step, stop, exit.is_some());
        self.compared = matches!(ending, Ending::Right);
        match ending {
            Ending::Right => {}
            Ending::Faulted(kind) => return self.fault = Some(kind),
            Ending::Wrong(finding) => return self.found.add(*finding, Blame::LastLine),
        }
        let probe = Probe::of(process);
        let mut comparison = Comparison {
            process,
            probe,
            test,
            setup: &self.setup,
            step,
            stop,
            found: Shortfall::default(),
        };
        for expect in expectations.clone() {
            match labels::check_after_run(probe, sources, expect) {
                Ok(()) => comparison.compare(expect),
                Err(finding) => comparison.found.add(*finding, Blame::Nothing),
            }
        }
        self.found = comparison.found;
        if let Some(finding) =
            exit.and_then(|exit| ending::judge_status(ending::status(process, test, stop), exit))
        {
            self.found.add(finding, Blame::LastLine);
        }
        if test.calls() && *stop == Stop::Returned && process.abi().convention.keeps_promises {
            let exit = as_promised(process, &self.setup.entry, expectations);
            self.broken_exit = (!diagnose::keeps_promises(process.abi(), &self.setup.entry, &exit))
                .then(|| Box::new(exit.into_owned()));
        }
    }
}

/// The registers at a return. Those that the test itself wants changed count as kept.
fn as_promised<'p, 'e>(
    process: &'p Process,
    entry: &Slots,
    expectations: impl Iterator<Item = &'e Expect>,
) -> Cow<'p, Slots> {
    let abi = process.abi();
    let mut exit = Cow::Borrowed(&process.state().slots);
    if abi.popped_result_address(entry[abi.stack_pointer], process.state()) {
        exit.to_mut()[abi.stack_pointer] -= abi.word.bytes();
    }
    for expect in expectations {
        let mut named: Vec<_> = expect
            .registers
            .iter()
            .flat_map(|(name, value)| registers::holding(abi, name, value))
            .map(|field| field.slot)
            .collect();
        if expect.stack.as_ref().is_some_and(|stack| !stack.is_empty()) {
            named.push(abi.stack_pointer);
        }
        for slot in named {
            let pops = slot == abi.stack_pointer && abi.link == Link::Stack;
            exit.to_mut()[slot] = entry[slot] + if pops { abi.word.bytes() } else { 0 };
        }
    }
    exit
}

impl Program {
    /// Runs a case unobserved. It fails if the program lacks something that the test must give.
    pub(crate) fn run(&mut self, case: &Case<'_>) -> Result<Run, Box<Finding>> {
        let setup = Setup::new(&mut self.process, &self.sources, &case.test)?;
        let run = self.finish(case, setup);
        if run.fault.is_none() || !self.process.state().has_overrun(&run.stop) {
            return Ok(run);
        }
        // It fails either way, and is best told of where it left its own memory.
        let setup = Setup::new(&mut self.process, &self.sources, &case.test)?;
        self.process.state_mut().world.devices.fence_if(true);
        Ok(Run {
            is_fenced: true,
            ..self.finish(case, setup)
        })
    }

    /// Runs a case that has been set up.
    pub(crate) fn finish(&mut self, case: &Case<'_>, setup: Setup) -> Run {
        let mut late = None;
        let run = self.finish_with(case, setup, |process| {
            process.machine.run_keeping(&mut late)
        });
        Run { late, ..run }
    }

    /// As [`Self::finish`], with each step carried out by `run_step`.
    pub(crate) fn finish_with(
        &mut self,
        case: &Case<'_>,
        setup: Setup,
        mut run_step: impl FnMut(&mut Process) -> Stop,
    ) -> Run {
        let Self { process, sources } = self;
        let mut run = Run {
            setup,
            step: 0,
            stop: Stop::Paused,
            pc: 0,
            cost: Cost::default(),
            errands: Errands::default(),
            stray: None,
            is_fenced: false,
            fault: None,
            compared: false,
            found: Shortfall::default(),
            broken_exit: None,
            budgets: Vec::new(),
            late: None,
        };
        for step in 0..case.test.steps.len() {
            run.setup.begin(process, step);
            (run.step, run.stop) = (step, run_step(process));
            run.setup.end(process, step);
            run.judge(process, sources, case);
            if !run.is_right() || run.stop != Stop::Returned {
                break;
            }
        }
        (run.pc, run.cost) = (process.state().pc, process.state().cost());
        run.stray = process.state().world.devices.stray();
        run.errands = process.state().output.errands.clone();
        if run.fault.is_none() && run.step + 1 == case.test.steps.len() {
            run.budgets = budget::account(&case.answer.budget, &run.cost);
        }
        run
    }

    /// Asks questions of a run, each of which plays it again.
    pub(crate) fn inquire<T>(
        &mut self,
        case: &Case<'_>,
        run: &Run,
        ask: impl FnOnce(&mut Inquiry<'_>) -> T,
    ) -> T {
        let Self { process, sources } = self;
        let (image, abi) = (process.image.clone(), process.abi());
        let scene = Scene {
            sources,
            image: &image,
            abi,
            values: &run.setup.placed,
        };
        let play = &mut |runner: &mut dyn Runner| play(process, sources, case, run, runner);
        ask(&mut Inquiry {
            scene,
            stop: &run.stop,
            instructions: run.cost.instructions,
            play,
        })
    }
}

/// Plays a case from the start to where `run` ended.
pub(crate) fn play(
    process: &mut Process,
    sources: &Sources,
    case: &Case<'_>,
    run: &Run,
    runner: &mut dyn Runner,
) {
    let console = process.state().output.console.clone();
    let Ok(mut setup) = Setup::new(process, sources, &case.test) else {
        return;
    };
    process.state_mut().world.devices.fence_if(run.is_fenced);
    process.state_mut().output.console = console;
    let given: Vec<_> = setup.given.iter().map(|field| field.slot).collect();
    for step in 0..=run.step {
        setup.begin(process, step);
        let expectations = case
            .expectations(step)
            .filter(|_| step < run.step || run.compared);
        let checked: Vec<_> = expectations
            .flat_map(|expect| checked(process, expect))
            .collect();
        let stage = Stage {
            called: case.test.calls(),
            given: &given,
            checked: &checked,
            callers_frame: callers_frame(process, case, &setup, step),
            late: run.late.as_deref().filter(|_| step == run.step),
        };
        if runner.run(&mut process.machine, &stage) != Stop::Returned {
            return;
        }
    }
}

/// Where the stack stops holding the arguments of a call that is ready to run. A test that gives or
/// checks the stack has a convention of its own.
fn callers_frame(process: &Process, case: &Case<'_>, setup: &Setup, step: usize) -> Option<u64> {
    let mut expectations = case.expectations(step);
    if !case.test.given.stack.is_empty() || expectations.any(|expect| expect.stack.is_some()) {
        return None;
    }
    let (abi, arguments) = (process.abi(), setup.calls.get(step)?.passed(process));
    let word = abi.word.bytes();
    // As if all were on the stack. Any that are in registers take no room below `stack_base`.
    let room = arguments
        .iter()
        .fold(0, |room: u64, argument| match argument.scalar {
            Scalar::Word | Scalar::F32 | Scalar::Stacked => room + word,
            Scalar::Long | Scalar::F64 => room.next_multiple_of(8) + 8,
        });
    let link = u64::from(abi.link == Link::Stack) * word;
    let entry = abi.addressing.address(process.state().stack_pointer());
    let end = entry.saturating_add(link + room.max(abi.convention.home_area));
    Some(end.min(abi.addressing.address(setup.stack_base)))
}

/// The registers and memory that `expect` looks at.
fn checked(process: &Process, expect: &Expect) -> Vec<Target> {
    let probe = Probe::of(process);
    let registers = expect
        .registers
        .iter()
        .flat_map(|(name, value)| registers::holding(process.abi(), name, value));
    let mut targets: Vec<_> = registers.map(Target::Register).collect();
    let result = expect
        .result
        .iter()
        .filter(|like| !like.by_value && !process.abi().convention.result_on_stack);
    targets.extend(result.flat_map(|like| result_of(process, like).1));
    for (key, value) in expect.ram.iter() {
        add_ranges(probe.layout, value, probe.address_of(key), &mut targets);
    }
    targets
}

fn add_ranges(layout: Layout, value: &Value, address: Option<u64>, targets: &mut Vec<Target>) {
    let Some(address) = address else { return };
    layout.leaves(value, address, &mut |start, leaf| {
        let end = start.saturating_add(layout.size(leaf));
        match targets.last_mut() {
            _ if leaf.checks_nothing() => {}
            Some(Target::Memory(last)) if last.end == start => last.end = end,
            _ => targets.push(Target::Memory(start..end)),
        }
    });
}
