//! Follows one cache through a run, on a model of its own, so that the run's own caches may be any.

use super::arrays::Spot;
use super::history::{History, Use, Verdict};
use crate::machine::{
    CacheId, CacheModel, Instruction, Lookup, Mode, Observer, Op, Reach, Sets, State,
};

/// An access, or a fetch, that came to the cache.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Visit {
    pub spot: Spot,
    pub verdict: Verdict,
}

#[derive(Clone, Debug)]
pub(crate) struct Follower {
    pub cache: CacheId,
    model: CacheModel,
    history: History,
    /// That of the access under way.
    mode: Mode,
    /// The instruction that answers for what follows.
    pub pc: u64,
    /// Those of the instruction that began last.
    pub visits: Vec<Visit>,
    /// The last of all.
    pub latest: Option<Visit>,
}

impl Follower {
    /// For a run that is about to start, if its machine has that cache.
    pub(crate) fn new(cache: CacheId, state: &State) -> Option<Self> {
        let mut history = History::new(cache.shape_in(state.hierarchy())?);
        let model = CacheModel::for_start(state, &mut |lookup: Lookup| {
            if lookup.cache == cache {
                let (address, size) = (lookup.address, 0);
                let spot = Spot { address, size };
                history.note(Use { spot, pc: 0 }, lookup.outcome);
            }
        });
        Some(Self {
            cache,
            model,
            history,
            mode: Mode::Plain,
            pc: 0,
            visits: Vec::new(),
            latest: None,
        })
    }

    pub(crate) fn sets(&self) -> &Sets {
        let sets = self.model.sets(self.cache);
        sets.expect("a follower is made only for a cache that is there")
    }

    /// The last use of the line with this number.
    pub(crate) fn last_use(&self, line: u64) -> Option<Spot> {
        self.history.last_use(line)
    }

    /// Whether the run has touched too many lines for any more visits to be told.
    pub(crate) fn has_given_up(&self) -> bool {
        self.history.is_full()
    }

    /// Roughly its bytes.
    pub(crate) fn weight(&self) -> usize {
        self.history.bytes() + self.model.bytes()
    }

    #[inline]
    fn follow(&mut self, size: u64, act: impl FnOnce(&mut CacheModel, &mut dyn FnMut(Lookup))) {
        act(&mut self.model, &mut |lookup| {
            if lookup.cache != self.cache {
                return;
            }
            let (address, pc) = (lookup.address, self.pc);
            let spot = Spot { address, size };
            let verdict = self.history.note(Use { spot, pc }, lookup.outcome);
            if lookup.is_counted() {
                self.latest = verdict.map(|verdict| Visit { spot, verdict });
                self.visits.extend(self.latest);
            }
        });
    }
}

impl Observer for Follower {
    #[inline]
    fn before(&mut self, state: &State, instruction: &Instruction) {
        self.visits.clear();
        self.follow(0, |model, mut tell| {
            model.fetch(instruction, state.instructions(), &mut tell)
        });
    }

    #[inline]
    fn op(&mut self, _: &State, op: &Op) {
        if let Op::Load { place, .. } | Op::Store { place, .. } = op {
            self.mode = place.mode;
        }
    }

    fn accessed(&mut self, state: &State, reach: Reach) {
        let mode = self.mode;
        self.follow(reach.size, |model, mut tell| {
            model.access(reach, mode, state.stack(), &mut tell)
        });
    }
}
