//! When the instructions around the present step are in each stage of the pipeline.

use std::collections::VecDeque;

use super::Replay;
use crate::asm::Loc;
use crate::machine::{Instruction, Pipeline, State, Steering, Wait};

/// How many instructions before the present step are shown, and how many after it.
const BEHIND: usize = 4;
const AHEAD: usize = 2;

/// One instruction's way through the pipeline. Cycles count from 1, and leave out those of memory.
#[derive(Clone, Debug)]
pub(crate) struct Passage {
    /// `None` in the lab's own code.
    pub line: Option<Loc>,
    /// It is not the first instruction of its statement.
    pub is_further_part: bool,
    pub has_run: bool,
    pub fetched: u64,
    pub decoded: u64,
    pub executed: u64,
    /// The register that it stalls for.
    pub awaited: Option<String>,
    pub flushed_before: u64,
    pub flushed_after: u64,
}

impl Passage {
    pub(crate) const MOST_SHOWN: usize = BEHIND + AHEAD;

    /// The cycle of its last stage.
    pub(crate) fn leaves(&self) -> u64 {
        self.executed + 2
    }
}

#[derive(Clone, Copy)]
struct Issue {
    pc: u64,
    wait: Option<Wait>,
    /// The instructions and the lost cycles before it, and the flushes among those.
    cycles: u64,
    flushes: u64,
}

impl Issue {
    fn of(pipeline: &Pipeline, instructions: u64, instruction: &Instruction) -> Self {
        Self {
            pc: instruction.pc,
            wait: pipeline.wait_of(instruction.usage()),
            cycles: instructions + pipeline.stalls() + pipeline.flushes(),
            flushes: pipeline.flushes(),
        }
    }
}

/// The latest instructions, the newest last. The oldest only tells when the next was fetched.
#[derive(Clone, Default)]
pub(super) struct Issues(VecDeque<Issue>);

impl Issues {
    /// The instruction is about to run.
    #[inline]
    pub(super) fn note(&mut self, state: &State, instruction: &Instruction) {
        if let Some(pipeline) = state.pipeline().filter(|_| instruction.count > 0) {
            if self.0.len() > BEHIND {
                self.0.pop_front();
            }
            let issue = Issue::of(pipeline, state.instructions(), instruction);
            self.0.push_back(issue);
        }
    }
}

impl Replay {
    /// Oldest first, or `None` on a machine with no pipeline.
    pub(crate) fn passages(&self) -> Option<Vec<Passage>> {
        let pipeline = self.state().pipeline()?;
        let past = &self.tracker.issues.0;
        let issues: Vec<_> = past.iter().copied().chain(self.coming(pipeline)).collect();
        let (scene, mut all) = (self.scene(), Vec::<Passage>::new());
        for (index, issue) in issues.iter().enumerate() {
            let before = all.last();
            let flushed_before = before.map_or(0, |before| before.flushed_after);
            let flushes_then = issues
                .get(index + 1)
                .map_or(pipeline.flushes(), |next| next.flushes);
            let (line, decoded) = (scene.loc(issue.pc), issue.cycles + 2);
            let wait = issue.wait.filter(|_| line.is_some());
            all.push(Passage {
                line,
                is_further_part: self.tracker.statements.at(issue.pc).is_none(),
                has_run: index < past.len(),
                fetched: before
                    .filter(|_| flushed_before == 0)
                    .map_or(decoded - 1, |before| before.decoded),
                decoded,
                executed: decoded + 1 + issue.wait.map_or(0, |wait| wait.cycles.into()),
                awaited: wait.map(|wait| match wait.slot.is_register() {
                    true => scene.register_name(wait.slot, issue.pc),
                    false => "the flags".to_owned(),
                }),
                flushed_before,
                flushed_after: flushes_then - issue.flushes,
            });
        }
        all.drain(..past.len().saturating_sub(BEHIND));
        Some(all)
    }

    /// The next instructions, as far as it is certain which they are.
    fn coming(&self, pipeline: &Pipeline) -> Vec<Issue> {
        let (mut pipeline, mut pc) = (pipeline.clone(), self.state().pc);
        let mut coming = Vec::new();
        for count in (self.state().instructions()..).take(AHEAD.min(self.steps_left())) {
            let instruction = self.process.machine.instruction_at(pc).ok();
            let Some(instruction) = instruction.filter(|it| it.count > 0) else {
                break;
            };
            coming.push(Issue::of(&pipeline, count, &instruction));
            if instruction.usage().steering != Steering::Onward {
                break;
            }
            pc = instruction.next;
            pipeline.retire(instruction.usage(), pc);
        }
        coming
    }

    /// In the present call.
    fn steps_left(&self) -> usize {
        usize::try_from(self.leg().last - self.step()).unwrap_or(usize::MAX)
    }
}
