//! Runs with a pipeline, which has to hear of every trace.

use super::{Engine, Left, trace};
use crate::machine::{Code, Lowering, Op, Stack, State, Stop, Usage};

const _: () = assert!(
    trace::LONGEST <= 64,
    "a path has a bit for each instruction"
);

impl Engine {
    /// Runs one trace.
    pub(super) fn run_piped(
        &mut self,
        code: &Code,
        state: &mut State,
        start: u32,
    ) -> Result<Left, Stop> {
        // A trace that could be left with nothing counted would run on into the next.
        let first = &self.thread.steps[start as usize];
        if first.after.instructions() == 0 && !matches!(first.op, Op::Trap { .. }) {
            return Ok(Left::ForExactEngine);
        }
        let from = state.pc;
        let last = self.run_slice(state, start, 1);
        let left = self.leave(code, state, last);
        let is_complete = matches!(
            left,
            Ok(Left::ByExit(_) | Left::Otherwise) | Err(Stop::Exit(_))
        );
        let length = usize::from(self.thread.steps[last].nth) + usize::from(is_complete);
        if let Some(pipeline) = &mut state.pipeline {
            let list = || usages(code, &state.bus.stack, from);
            self.paths.follow(pipeline, from, length, state.pc, list);
        }
        left
    }
}

/// Each instruction is lowered on its own, as the exact engine does it.
#[cold]
fn usages(code: &Code, stack: &Stack, start: u64) -> Vec<Usage> {
    let usage = |pc| {
        let mut lowering = Lowering::default();
        Ok(*lowering.lower(&*code.program, pc, stack)?.usage())
    };
    trace::form(code, stack, start)
        .and_then(|trace| trace.path.into_iter().map(usage).collect())
        .expect("the trace has been formed before")
}
