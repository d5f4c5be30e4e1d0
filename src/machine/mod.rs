//! Micro-operations, the engines, memory, caches and cost. It knows no ISA and does no I/O.
//!
//! An ISA implements [`Program`]: it lowers the instruction at an address to [`Op`]s, and carries
//! out system calls through a [`Guest`]. [`Machine::run`] is the fast engine, which gives a
//! verdict. [`Machine::observe`] steps through the same run for an [`Observer`], at the same cost.

mod alu;
mod bus;
mod cache;
mod caching;
mod config;
mod cost;
mod decoded;
pub(crate) mod delay;
mod devices;
mod drift;
mod exactly;
mod fast;
mod files;
mod guest;
mod lazy_sets;
mod long_round;
mod lowering;
mod memory;
mod observer;
mod op;
mod pipeline;
mod real;
mod refusals;
mod slot;
mod stack;
mod stand_in;
mod starts;
mod state;
mod step;
mod stop;
mod transfer;
mod turn;
mod veil;
mod verdict;
mod world;

use std::sync::Arc;

pub use alu::{Alu, Cond, Width};
pub(crate) use cache::Caches;
pub use caching::{CacheId, CacheModel, CacheOptions, Policy, Replacement, Writes};
pub(crate) use caching::{Lookup, Outcome, Sets};
pub use config::{CacheShape, Hierarchy, Level, Limits};
pub(crate) use cost::{Charge, Cost, Measure, Prices};
pub use delay::Part;
pub(crate) use devices::{Beyond, Board, Interrupter, Occasion, Stray};
pub use devices::{Devices, Display, Picture};
pub use files::Files;
pub(crate) use files::OpenMode;
pub use guest::Guest;
pub(crate) use guest::{Errands, Favour};
pub(crate) use lowering::Flow;
pub use lowering::{Instruction, Lowering, Program};
pub use memory::{Memory, Permission};
pub(crate) use observer::{Effect, Observer};
pub use op::{Address, Failure, Function, Mode, Op, Place, Test, Value};
pub use pipeline::{Pipeline, PipelineShape, Predictor};
pub(crate) use pipeline::{Steering, Usage, Wait};
pub use real::{Precision, Real, RealOp};
pub use refusals::Request;
pub(crate) use refusals::{Refusals, Turns};
pub use slot::Slot;
pub(crate) use slot::{SlotSet, Slots};
pub use stack::Stack;
pub(crate) use stand_in::StandIn;
pub(crate) use starts::Starts;
pub use state::State;
pub(crate) use stop::{Fault, Reach};
pub use stop::{FaultKind, Resource, Stop};
pub(crate) use transfer::{Route, Transfer};
pub(crate) use veil::{Hidden, Veil};
pub(crate) use world::World;
pub use world::{Console, Output};

/// A program, and the addresses at which a run of it ends.
struct Code {
    program: Arc<dyn Program>,
    return_address: u64,
    stop_at: Option<u64>,
}

impl Code {
    #[inline(always)]
    fn check_stops(&self, pc: u64) -> Result<(), Stop> {
        if Some(pc) == self.stop_at {
            Err(Stop::Reached)
        } else if pc == self.return_address {
            Err(Stop::Returned)
        } else {
            Ok(())
        }
    }
}

/// One program on one shape of machine. What it has decoded is kept from run to run.
pub struct Machine {
    pub state: Box<State>,
    code: Code,
    stepper: step::Stepper,
    fast: fast::Engine,
}

impl Machine {
    /// A jump to `return_address` ends a run with [`Stop::Returned`].
    pub fn new(
        program: Arc<dyn Program>,
        return_address: u64,
        hierarchy: Hierarchy,
        limits: Limits,
    ) -> Self {
        Self {
            state: Box::new(State::new(hierarchy, limits)),
            code: Code {
                program,
                return_address,
                stop_at: None,
            },
            stepper: step::Stepper::default(),
            fast: fast::Engine::default(),
        }
    }

    /// Ends runs just before the instruction at this address, with [`Stop::Reached`].
    pub fn stop_at(&mut self, address: Option<u64>) {
        if self.code.stop_at != address {
            (self.code.stop_at, self.fast) = (address, fast::Engine::default());
        }
    }

    /// Like [`Self::run`], but looks for no endless loop, and pauses once the count of instructions
    /// reaches `until`.
    pub fn run_until(&mut self, until: u64) -> Stop {
        self.run_fast(until, None)
    }

    fn run_fast(&mut self, until: u64, mut prover: Option<&mut fast::Prover>) -> Stop {
        if self.state.is_overloaded {
            return Stop::Limit(Resource::Memory);
        }
        if self.state.needs_each_instruction() {
            return self.run_exactly(until, prover);
        }
        loop {
            let bound = until.min(self.state.limits.instructions);
            let exactly_until =
                match self
                    .fast
                    .run(&self.code, &mut self.state, bound, prover.as_deref_mut())
                {
                    Ok(count) => count.min(until),
                    Err(stop) => return stop,
                };
            match self.observe(exactly_until, &mut ()) {
                Stop::Paused if exactly_until < until => {}
                stop => return stop,
            }
        }
    }

    /// Steps until the run ends, the observer breaks, or the count of instructions reaches
    /// `until`. It looks for no endless loop.
    pub fn observe(&mut self, until: u64, observer: &mut impl Observer) -> Stop {
        if self.state.is_overloaded {
            return Stop::Limit(Resource::Memory);
        }
        self.stepper
            .run(&self.code, &mut self.state, until, observer)
    }

    /// Whether a word that was assembled as data runs if the program comes to it.
    pub(crate) fn runs_data(&self) -> bool {
        self.code.program.stand_in().is_some()
    }

    /// The instruction at an address, or why there is none.
    pub fn instruction_at(&self, pc: u64) -> Result<Instruction, Stop> {
        let mut lowering = Lowering::default();
        lowering.lower(&*self.code.program, pc, self.state.stack())?;
        Ok(lowering.instruction)
    }
}
