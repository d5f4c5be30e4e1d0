//! Takes a whole trace of the fast engine through the pipeline at once.
//!
//! What a trace loses depends only on where it was left, on the window with which it was entered,
//! and on which guesses were wrong. Those mostly repeat, so the last outcomes are kept.

use rustc_hash::FxHashMap;

use super::{Pipeline, Steering, Usage, Window};

/// Past so many, all are forgotten, which bounds their memory.
const MOST_PATHS: usize = 1 << 13;
/// For each place at which a trace is left.
const CROSSINGS_KEPT: usize = 4;

struct Crossing {
    /// A bit for each instruction after which the wrong one was fetched.
    wrong: u64,
    entered: Window,
    left: Window,
    stalls: u64,
    flushes: u64,
}

struct Path {
    usages: Vec<Usage>,
    /// The positions of the instructions that may be followed by a wrong one.
    turns: Vec<usize>,
    /// By the position of the last instruction that ran.
    crossings: Vec<Vec<Crossing>>,
}

#[derive(Default)]
pub(in crate::machine) struct Paths(FxHashMap<u64, Path>);

impl Paths {
    /// The first `length` instructions of the trace at `start` have run, or all that it has, and the
    /// last of them went on to `to`. `list` gives all of them, which are at most 64.
    #[inline]
    pub(in crate::machine) fn follow(
        &mut self,
        pipeline: &mut Pipeline,
        start: u64,
        length: usize,
        to: u64,
        list: impl FnOnce() -> Vec<Usage>,
    ) {
        if let Some(path) = self.0.get_mut(&start) {
            return path.cross(pipeline, length, to);
        }
        if self.0.len() == MOST_PATHS {
            self.0.clear();
        }
        let path = self.0.entry(start).or_insert(Path::new(list()));
        path.cross(pipeline, length, to);
    }
}

impl Path {
    fn new(usages: Vec<Usage>) -> Self {
        let may_turn = |&index: &usize| {
            let (usage, next) = (&usages[index], usages.get(index + 1));
            usage.steering != Steering::Onward || next.is_some_and(|next| next.pc != usage.onward)
        };
        Self {
            turns: (0..usages.len()).filter(may_turn).collect(),
            crossings: usages.iter().map(|_| Vec::new()).collect(),
            usages,
        }
    }

    #[inline(always)]
    fn cross(&mut self, pipeline: &mut Pipeline, length: usize, to: u64) {
        let Some(last) = length.min(self.usages.len()).checked_sub(1) else {
            return;
        };
        let mut wrong = 0;
        for &index in self.turns.iter().take_while(|&&index| index < last) {
            let (usage, to) = (&self.usages[index], self.usages[index + 1].pc);
            wrong |= u64::from(pipeline.guesser.learn(usage, to)) << index;
        }
        wrong |= u64::from(pipeline.guesser.learn(&self.usages[last], to)) << last;
        let is_same = |known: &&Crossing| known.wrong == wrong && known.entered == pipeline.window;
        match self.crossings[last].iter().find(is_same) {
            Some(known) => {
                pipeline.window = known.left;
                pipeline.stalls += known.stalls;
                pipeline.flushes += known.flushes;
            }
            None => self.cross_anew(pipeline, last, wrong),
        }
    }

    #[inline(never)]
    fn cross_anew(&mut self, pipeline: &mut Pipeline, last: usize, wrong: u64) {
        let (entered, stalls, flushes) = (pipeline.window, pipeline.stalls, pipeline.flushes);
        for (index, usage) in self.usages[..=last].iter().enumerate() {
            pipeline.pass(usage, wrong >> index & 1 == 1);
        }
        let kept = &mut self.crossings[last];
        if kept.len() == CROSSINGS_KEPT {
            kept.remove(0);
        }
        kept.push(Crossing {
            wrong,
            entered,
            left: pipeline.window,
            stalls: pipeline.stalls - stalls,
            flushes: pipeline.flushes - flushes,
        });
    }
}
