//! Copies of the machine at even steps, within a budget of memory.

use std::collections::BTreeMap;

use super::tracker::Tracker;
use crate::machine::State;

/// How many checkpoints a long run has, if they fit.
const WANTED: u64 = 64;
const SHORTEST_INTERVAL: u64 = 1024;
const BUDGET_BYTES: u64 = 48 << 20;

pub(crate) struct Checkpoint {
    /// Boxed, since a state is too large to move about on the host's stack.
    pub state: Box<State>,
    pub tracker: Tracker,
}

impl Checkpoint {
    pub(crate) fn step(&self) -> u64 {
        self.tracker.step(&self.state)
    }

    /// Roughly its bytes. A cache holds a tag for each line in use, and no more than it has lines.
    fn weight(&self) -> u64 {
        let state = &self.state;
        let touched = state.memory().touched();
        let caches = state.hierarchy().caches.into_iter().flatten();
        let tags = caches.map(|cache| {
            (cache.ways * touched).min(cache.size) / cache.line * 8 + cache.sets() * 4
        });
        let output = state.output.stdout.len() + state.output.stderr.len();
        touched + tags.sum::<u64>() + (output + self.tracker.weight()) as u64
    }
}

pub(crate) struct Checkpoints {
    interval: u64,
    kept: BTreeMap<u64, Checkpoint>,
    /// One shortly before the step that was last sought from afar.
    near: Option<Checkpoint>,
}

impl Checkpoints {
    pub(crate) fn new(steps: u64) -> Self {
        Self {
            interval: (steps / WANTED).max(SHORTEST_INTERVAL),
            kept: BTreeMap::new(),
            near: None,
        }
    }

    pub(crate) fn next_due(&self, step: u64) -> u64 {
        (step / self.interval + 1) * self.interval
    }

    pub(crate) fn lacks(&self, step: u64) -> bool {
        !self.kept.contains_key(&step)
    }

    /// Over the budget, every other checkpoint goes.
    pub(crate) fn keep(&mut self, checkpoint: Checkpoint) {
        self.kept.insert(checkpoint.step(), checkpoint);
        while self.kept.values().map(Checkpoint::weight).sum::<u64>() > BUDGET_BYTES {
            self.interval *= 2;
            self.kept
                .retain(|step, _| step.is_multiple_of(self.interval));
        }
    }

    pub(crate) fn keep_near(&mut self, checkpoint: Checkpoint) {
        self.near = Some(checkpoint);
    }

    pub(crate) fn latest_up_to(&self, step: u64) -> Option<&Checkpoint> {
        let even = self.kept.range(..=step).next_back().map(|(_, saved)| saved);
        let near = self.near.as_ref().filter(|near| near.step() <= step);
        even.into_iter()
            .chain(near)
            .max_by_key(|saved| saved.step())
    }
}
