//! A program that runs at its own pace and takes keys as they are pressed, a frame at a time.

use std::ops::ControlFlow;

use super::binding::program::Program;
use super::launch::Launch;
use super::setup::Setup;
use crate::diagnose::{Extent, Finding, Inquiry, Runner, Scene, Stage};
use crate::lab::Test;
use crate::machine::{Instruction, Observer, State, Stop, Transfer};

/// By the program's own clock.
const FRAME_MILLISECONDS: u64 = 16;
/// Instructions in a millisecond: a pace at which games that were written for MARS can be played.
const PACE: u64 = 3000;
/// No run comes to it.
const NO_LIMIT: u64 = 1 << 60;

pub(crate) struct Live {
    program: Program,
}

/// Why a frame ended.
pub(crate) enum Beat {
    /// The next is due after this many milliseconds.
    Running(u64),
    /// A call wants more input than has been typed.
    Waiting,
    Ended(i32),
    Failed(Option<Box<Finding>>),
}

/// Pauses once the program's clock shows a time.
struct Until(u64);

impl Observer for Until {
    fn after(&mut self, state: &State, _: &Instruction, _: Option<Transfer>) -> ControlFlow<()> {
        match state.milliseconds() >= self.0 {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    }
}

impl Live {
    pub(crate) fn start(launch: Launch) -> Result<Self, Box<Finding>> {
        let limit = NO_LIMIT;
        let mut program = Launch { limit, ..launch }.load();
        let test = Test::of_one_step("run", None, Vec::new());
        Setup::new(&mut program.process, &program.sources, &test)?.begin(&mut program.process, 0);
        program.process.state_mut().set_pace(PACE);
        Ok(Self { program })
    }

    pub(crate) fn state(&self) -> &State {
        self.program.process.state()
    }

    /// What has been printed since this was last asked.
    pub(crate) fn take_output(&mut self) -> Vec<u8> {
        self.program.process.state_mut().output.drain()
    }

    pub(crate) fn advance(&mut self, keys: &[u8]) -> Beat {
        let process = &mut self.program.process;
        process.state_mut().type_keys(keys);
        process.state_mut().output.lacked_input_at = None;
        let start = process.machine.state.clone();
        let time = start.milliseconds();
        let until = &mut Until(time + FRAME_MILLISECONDS);
        let stop = process.machine.observe(u64::MAX, until);
        if let Some(lacked) = process.state().output.lacked_input_at {
            // The stub of a library function is not counted, so this stops before its call too.
            process.machine.state = start;
            process.machine.observe(lacked.saturating_sub(1), &mut ());
            return Beat::Waiting;
        }
        match stop {
            Stop::Paused => Beat::Running(process.state().milliseconds() - time),
            Stop::Exit(status) => Beat::Ended(status),
            Stop::Returned => Beat::Ended(process.isa.status_on_return(process.state())),
            stop => Beat::Failed(self.explain(&start, &stop).map(Box::new)),
        }
    }

    /// Only the last frame can be played again.
    fn explain(&mut self, start: &State, stop: &Stop) -> Option<Finding> {
        let Program { process, sources } = &mut self.program;
        let (image, abi) = (process.image.clone(), process.abi());
        let mut inquiry = Inquiry {
            scene: Scene {
                sources,
                image: &image,
                abi,
                values: &[],
            },
            stop,
            instructions: process.state().instructions(),
            play: &mut |runner: &mut dyn Runner| {
                process.state_mut().clone_from(start);
                runner.run(&mut process.machine, &Stage::default());
            },
        };
        inquiry.inspect(Extent::Ends).ending
    }
}
