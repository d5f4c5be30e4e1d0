//! Sets a program with no lab up for the stepper, with the input that it has been given so far.

use std::io::{BufRead, Cursor};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use super::binding::devices;
use super::binding::program::Program;
use super::plain::{Plain, PlainError};
use super::result::TestResult;
use super::stage::Staged;
use super::values::layout::Layout;
use crate::asm::{Image, Sources};
use crate::isa::{Fittings, Isa, Process, Screen};
use crate::lab::{Hardware, Mistake};
use crate::machine::{Console, Hierarchy, Instruction, Limits, Observer, Starts, State, Transfer};

/// An assembled program, and how to run it.
#[derive(Clone)]
pub struct Launch {
    pub isa: &'static dyn Isa,
    pub sources: Sources,
    pub image: Arc<Image>,
    pub hierarchy: Hierarchy,
    pub fittings: Fittings,
    /// In instructions.
    pub limit: u64,
    /// A label and its arguments, in place of the whole program.
    pub call: Option<(String, String)>,
    pub argv: Vec<String>,
    pub input: Vec<u8>,
    /// Until it has, a read past the end of `input` waits.
    pub input_ended: bool,
}

/// Hands out prepared input, and notices when it runs out.
#[derive(Debug)]
struct Script {
    input: Mutex<Cursor<Vec<u8>>>,
    has_ended: bool,
    is_awaited: AtomicBool,
}

impl Script {
    fn is_awaited(&self) -> bool {
        self.is_awaited.load(Ordering::Relaxed)
    }
}

impl Console for Script {
    fn read_line(&self) -> Vec<u8> {
        let mut line = Vec::new();
        let mut input = self.input.lock().unwrap_or_else(PoisonError::into_inner);
        if !matches!(input.read_until(b'\n', &mut line), Ok(1..)) {
            self.is_awaited.store(!self.has_ended, Ordering::Relaxed);
        }
        line
    }

    /// Nothing that follows a wait is shown, so the run may as well end.
    fn write(&self, _: u64, _: &[u8]) -> bool {
        !self.is_awaited()
    }
}

/// Finds the instruction that asks for more input than there is.
struct Waiter {
    script: Arc<Script>,
    /// The count before the last instruction that counts. A library function's stub does not.
    at: u64,
}

impl Observer for Waiter {
    fn before(&mut self, state: &State, instruction: &Instruction) {
        if instruction.count > 0 {
            self.at = state.instructions();
        }
    }

    fn after(&mut self, _: &State, _: &Instruction, _: Option<Transfer>) -> ControlFlow<()> {
        match self.script.is_awaited() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    }
}

impl Launch {
    pub fn new(isa: &'static dyn Isa, sources: Sources, image: Arc<Image>) -> Self {
        Self {
            isa,
            sources,
            image,
            hierarchy: Hierarchy::default(),
            fittings: Fittings::default(),
            limit: Limits::default().instructions,
            call: None,
            argv: Vec::new(),
            input: Vec::new(),
            input_ended: false,
        }
    }

    /// The same on a lab's machine, if its ISA can have that.
    pub fn on(self, machine: &Hardware) -> Result<Self, Mistake> {
        Ok(Self {
            hierarchy: machine.hierarchy(),
            fittings: devices::fittings(self.isa, machine)?,
            ..self
        })
    }

    /// Adds a display, or says why there can be none like it.
    pub(crate) fn connect(&mut self, screen: Screen) -> Result<(), String> {
        devices::flaw(Layout::of(self.isa.abi()), &screen).map_or(Ok(()), Err)?;
        devices::locate(&self.load().process, &screen)
            .ok_or_else(|| format!("the program has no label `{}`", screen.base))?;
        self.fittings.screen = Some(screen);
        Ok(())
    }

    pub fn load(&self) -> Program {
        let limits = Limits {
            instructions: self.limit,
            ..Limits::default()
        };
        let mut process = Process::new(self.isa, self.image.clone(), self.hierarchy, limits);
        process.fittings.clone_from(&self.fittings);
        Program {
            sources: self.sources.clone(),
            process,
        }
    }

    pub fn stage(&self) -> Result<Staged, PlainError> {
        let script = self.script(&self.input);
        let call = self.call.as_ref();
        let call = call.map(|(label, args)| (label.as_str(), args.as_str()));
        let mut plain = Plain::run(self.load(), call, &self.argv, script.clone())?;
        let problems = match script.is_awaited() {
            true => Vec::new(),
            false => plain.ended(false).problems,
        };
        let (mut program, start, places) = plain.stage();
        let waits_at = script.is_awaited().then(|| {
            // The staged machine holds the input, so its console is asked only for more.
            let script = self.script(&[]);
            program.process.state_mut().output.console = Some(script.clone());
            let mut waiter = Waiter { script, at: 0 };
            program.process.machine.observe(u64::MAX, &mut waiter);
            program.process.state_mut().clone_from(&start);
            waiter.at
        });
        Ok(Staged {
            program,
            starts: Starts::new(start),
            places,
            waits_at,
            result: TestResult {
                passed: problems.is_empty(),
                problems,
                ..TestResult::default()
            },
            suspect: None,
            is_reseeded: false,
        })
    }

    fn script(&self, input: &[u8]) -> Arc<Script> {
        Arc::new(Script {
            input: Mutex::new(Cursor::new(input.to_vec())),
            has_ended: self.input_ended,
            is_awaited: AtomicBool::new(false),
        })
    }
}
