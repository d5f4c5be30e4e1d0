//! Makes handlers out of actions: one cell each, or several for the price of one dispatch.

use std::any::TypeId;
use std::marker::PhantomData;

use super::tally::Tally;
use super::thread::{Action, Cell, Handler, Thread, Turn, UNLINKED};
use crate::machine::State;

/// Why a run of cells ended early, and at which of them.
pub enum Detour {
    Slow(usize, Handler),
    Exit(usize),
    Jump(usize, u64),
}

/// A fixed sequence of actions, on as many consecutive cells.
pub trait Run {
    const CELLS: usize;

    /// Whether these actions start with the run's own.
    fn matches(actions: &[TypeId]) -> bool;

    fn carry_out(
        state: &mut State,
        cells: &[Cell],
        at: usize,
        hits: &mut usize,
    ) -> Result<(), Detour>;
}

impl<A: Action> Run for A {
    const CELLS: usize = 1;

    fn matches(actions: &[TypeId]) -> bool {
        actions.first() == Some(&TypeId::of::<A>())
    }

    #[inline(always)]
    fn carry_out(
        state: &mut State,
        cells: &[Cell],
        at: usize,
        hits: &mut usize,
    ) -> Result<(), Detour> {
        match A::quickly(state, &cells[at], hits) {
            Turn::Next => Ok(()),
            Turn::Slow => {
                std::hint::cold_path();
                Err(Detour::Slow(at, slow::<A>))
            }
            Turn::Exit => Err(Detour::Exit(at)),
            Turn::Jump(pc) => Err(Detour::Jump(at, pc)),
        }
    }
}

pub struct Then<A, B>(PhantomData<(A, B)>);

impl<A: Run, B: Run> Run for Then<A, B> {
    const CELLS: usize = A::CELLS + B::CELLS;

    fn matches(actions: &[TypeId]) -> bool {
        A::matches(actions) && B::matches(&actions[A::CELLS..])
    }

    #[inline(always)]
    fn carry_out(
        state: &mut State,
        cells: &[Cell],
        at: usize,
        hits: &mut usize,
    ) -> Result<(), Detour> {
        A::carry_out(state, cells, at, hits)?;
        B::carry_out(state, cells, at + A::CELLS, hits)
    }
}

pub fn handler<R: Run>(
    state: &mut State,
    cells: &[Cell],
    thread: &Thread,
    mut hits: usize,
) -> usize {
    // Every trace is followed by a spare cell, so there always is a next one.
    let Some(next) = cells.get(R::CELLS) else {
        return 0;
    };
    let (at, link) = match R::carry_out(state, cells, 0, &mut hits) {
        Ok(()) => return (next.handler)(state, &cells[R::CELLS..], thread, hits),
        Err(Detour::Slow(at, slow)) => return slow(state, &cells[at..], thread, hits),
        Err(Detour::Exit(at)) => (at, cells[at].link),
        Err(Detour::Jump(at, pc)) => {
            state.pc = pc;
            (at, thread.recall(pc).unwrap_or(UNLINKED))
        }
    };
    state.tally = state.tally.plus(Tally(cells[at].extra));
    match thread.cells.get(link as usize..) {
        Some(onward @ [first, ..]) if !state.tally.has_expired() => {
            (first.handler)(state, onward, thread, hits)
        }
        _ => {
            state.bus.caches.hit_count = hits;
            cells.len() - at
        }
    }
}

#[inline(never)]
fn slow<A: Action>(state: &mut State, cells: &[Cell], thread: &Thread, hits: usize) -> usize {
    state.bus.caches.hit_count = hits;
    match cells {
        [_, next, ..] if A::slowly(state, cells, thread) => {
            (next.handler)(state, &cells[1..], thread, state.bus.caches.hit_count)
        }
        _ => cells.len(),
    }
}
