//! The fast engine. It compiles the code that a run reaches, a trace at a time, to threaded code:
//! `trace` picks the path, `propagate`, `prune`, `stubs` and `frames` tidy it, `select` makes the
//! cells, and `pairs` fuses them.

mod actions;
mod cell;
mod frames;
mod halves;
mod pairs;
mod piped;
mod propagate;
mod prune;
mod renaming;
mod repeat;
mod run;
mod select;
mod stubs;
mod tally;
mod thread;
mod trace;

use rustc_hash::FxHashMap;

pub(super) use self::repeat::Prover;
pub(super) use self::tally::Tally;
use self::thread::Thread;
use super::pipeline::Paths;
use super::{Code, Op, StandIn, State, Stop, Value, devices, step};

/// The instructions that run between returns to the loop below. Without optimisation every cell
/// takes a frame of the host's stack until then. In a browser every handler does, a slow access
/// takes up to four, and a worker's stack holds only some thousands.
const SLICE: u64 = cfg_select! {
    debug_assertions => 32,
    target_family = "wasm" => 64,
    _ => 4096,
};
/// Past this many cells, nothing more is compiled, and the exact engine takes over. It leaves room
/// for one more trace below a power of two, where the lists would double.
const MOST_CELLS: usize = (1 << 19) - (1 << 12);

/// How a slice of the run ended.
enum Left {
    /// By this cell, whose target is fixed, so that it can be linked.
    ByExit(usize),
    Otherwise,
    /// Just before some pushes, one of which may fault.
    ForExactEngine,
    /// Just before an instruction that needs a device, spare memory or the program's handler.
    ForDevice,
}

#[derive(Default)]
pub(super) struct Engine {
    thread: Box<Thread>,
    /// The first cell of the trace that starts at each address.
    traces: FxHashMap<u64, u32>,
    pruner: prune::Pruner,
    paths: Paths,
}

impl Engine {
    /// Starts afresh if an earlier run has used up the cells.
    pub(super) fn make_room(&mut self) {
        if self.thread.cells.len() > MOST_CELLS {
            *self = Self::default();
        }
    }

    /// Runs whole traces for as long as none could pass `until`. `Ok` gives the count of instructions
    /// up to which the exact engine is to take over.
    pub(super) fn run(
        &mut self,
        code: &Code,
        state: &mut State,
        until: u64,
        mut prover: Option<&mut Prover>,
    ) -> Result<u64, Stop> {
        let mut exit_taken: Option<usize> = None;
        loop {
            let alarm = state.world.devices.alarm();
            let room = (until.min(alarm))
                .saturating_sub(state.instructions)
                .saturating_sub(trace::LONGEST);
            let is_stale = !state.world.rewritten.is_empty();
            if room == 0 || self.thread.cells.len() > MOST_CELLS || is_stale {
                return Ok(alarm.max(state.instructions + 1));
            }
            let start = match self.trace_at(code, state) {
                Ok(start) => start,
                Err(_) if code.program.stand_in().is_some() => return Ok(state.instructions + 1),
                Err(stop) => return Err(stop),
            };
            if let Some(exit) = exit_taken {
                self.thread.cells[exit].link = start;
            }
            let leeway = prover.as_ref().map_or(SLICE, |prover| prover.leeway(state));
            let left = if state.pipeline.is_some() {
                self.run_piped(code, state, start)
            } else {
                let last = self.run_slice(state, start, room.min(leeway).min(SLICE));
                self.leave(code, state, last)
            };
            exit_taken = match left? {
                Left::ByExit(exit) => Some(exit),
                Left::Otherwise => None,
                Left::ForExactEngine => return Ok(state.instructions + 1),
                Left::ForDevice => match prover.and_then(|prover| prover.look(state)) {
                    Some(period) => return Err(Stop::EndlessLoop { period }),
                    None => return Ok(state.instructions + 1),
                },
            };
            if let Some(period) = prover.as_mut().and_then(|prover| prover.look(state)) {
                return Err(Stop::EndlessLoop { period });
            }
        }
    }

    #[inline]
    fn trace_at(&mut self, code: &Code, state: &State) -> Result<u32, Stop> {
        if let Some(start) = self.thread.recall(state.pc) {
            return Ok(start);
        }
        let start = match self.traces.get(&state.pc) {
            Some(&start) => start,
            None => self.compile(code, state)?,
        };
        self.thread.remember(state.pc, start);
        Ok(start)
    }

    #[inline(never)]
    fn compile(&mut self, code: &Code, state: &State) -> Result<u32, Stop> {
        let stack = state.stack();
        let mut steps = trace::form(code, stack, state.pc)?.steps;
        let pruned = self.pruner.prune(code, stack, &mut steps);
        let may_resume_at = |pc| self.pruner.flags_read(code, stack, pc, pruned.stale_flags) == 0;
        frames::merge(stack, &mut steps, may_resume_at);
        let start = select::append(&mut self.thread, stack, &steps, &pruned.stubs);
        self.traces.insert(state.pc, start);
        Ok(start)
    }

    /// Runs up to the first exit at or after `instructions`, and gives the cell that it came to.
    #[inline(always)]
    fn run_slice(&self, state: &mut State, start: u32, instructions: u64) -> usize {
        let initial = Tally::expiring_after(instructions);
        state.tally = initial;
        let cells = &self.thread.cells[start as usize..];
        let left = (cells[0].handler)(state, cells, &self.thread);
        state.tally.since(initial).pay(state);
        state.bus.caches.settle();
        self.thread.cells.len() - left
    }

    /// Does what the last cell of a slice left undone.
    #[inline(always)]
    fn leave(&self, code: &Code, state: &mut State, index: usize) -> Result<Left, Stop> {
        let last = &self.thread.steps[index];
        match last.op {
            Op::Branch { target, .. }
            | Op::Jump {
                target: Value::Const(target),
            } => {
                state.pc = target;
                return Ok(Left::ByExit(index));
            }
            Op::Jump { .. } => return Ok(Left::Otherwise),
            _ => {}
        }
        last.before.pay(state);
        state.pc = last.pc;
        if matches!(last.op, Op::WatchStack) && last.skew.by != 0 {
            last.restore(state);
            return Ok(Left::ForExactEngine);
        }
        let trap = |number, state: &mut State| {
            step::trap(&*code.program, number, state, last.next).map(|next| state.pc = next)
        };
        let outcome = match last.op {
            Op::Trap { number } => trap(number, state),
            op => {
                let performed = step::perform(&op, state);
                // A stand-in does the whole instruction again, so it needs the true registers.
                last.restore(state);
                performed.or_else(|stop| trap(StandIn::after(&*code.program, stop)?, state))
            }
        };
        if let (Err(stop), false) = (&outcome, matches!(last.op, Op::Trap { .. }))
            && devices::may_take(state, stop)
        {
            return Ok(Left::ForDevice);
        }
        if matches!(outcome, Ok(()) | Err(Stop::Exit(_))) {
            last.after.since(last.before).pay(state);
        }
        outcome.map(|()| Left::Otherwise)
    }
}
