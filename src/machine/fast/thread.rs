//! Threaded code: each cell holds the function that carries it out and then calls the next cell's.
//!
//! An optimised build turns those calls into jumps. Nothing relies on that, since a slice of the
//! run is short enough for the host's stack either way.

use super::cell::Cell;
use super::trace::Step;
use crate::machine::{Function, State};

/// Takes the cells from its own onwards, and gives how many were left where the slice ended.
pub(crate) type Handler = fn(&mut State, &[Cell], &Thread) -> usize;

pub(crate) const UNLINKED: u32 = u32::MAX;
const JUMP_TARGETS: usize = 512;

pub(crate) struct Thread {
    pub cells: Vec<Cell>,
    /// What each cell was made from.
    pub steps: Vec<Step>,
    /// What `Compute` cells call.
    pub functions: Vec<Function>,
    /// Recent targets of computed jumps, and the cells at which they start.
    jump_targets: [(u64, u32); JUMP_TARGETS],
}

impl Default for Thread {
    fn default() -> Self {
        Self {
            cells: Vec::new(),
            steps: Vec::new(),
            functions: Vec::new(),
            jump_targets: [(0, UNLINKED); JUMP_TARGETS],
        }
    }
}

impl Thread {
    #[inline(always)]
    fn bucket(pc: u64) -> usize {
        (pc ^ pc >> 9) as usize % JUMP_TARGETS
    }

    pub(crate) fn remember(&mut self, pc: u64, link: u32) {
        self.jump_targets[Self::bucket(pc)] = (pc, link);
    }

    #[inline(always)]
    pub(crate) fn recall(&self, pc: u64) -> Option<u32> {
        let (known, link) = self.jump_targets[Self::bucket(pc)];
        (known == pc && link != UNLINKED).then_some(link)
    }
}

/// What a cell's quick path found.
pub(crate) enum Turn {
    Next,
    /// It needs a longer way, and has changed nothing.
    Slow,
    Exit,
    Jump(u64),
}

/// One kind of cell. The types that implement it hold nothing but constants.
pub(crate) trait Action: 'static {
    /// How many of the cells after its own its quick path stands in for.
    const SKIPS: usize = 0;
    /// Whether the next cell may have to wait for what it writes to `to`.
    const GIVES: bool = false;
    /// Whether it may have to wait for `a`, and for `b`.
    const TAKES: [bool; 2] = [false; 2];

    fn quickly(state: &mut State, cell: &Cell) -> Turn;

    /// A second try, kept out of the first so that it needs none of the first's registers.
    fn less_quickly(_state: &mut State, _cell: &Cell, _thread: &Thread) -> Turn {
        Turn::Slow
    }

    /// A third, kept apart for the same reason.
    fn slowly(_state: &mut State, _cell: &Cell) -> Turn {
        Turn::Slow
    }
}
