//! Makes handlers out of actions: one cell each, or several for the price of one dispatch.

use std::any::TypeId;
use std::hint::cold_path;
use std::marker::PhantomData;

use super::actions::Formula;
use super::cell::Cell;
use super::tally::Tally;
use super::thread::{Action, Thread, Turn, UNLINKED};
use crate::machine::{Op, State, step};

/// A fixed sequence of actions, on as many consecutive cells.
pub(crate) trait Run {
    const CELLS: usize;
    const FIRST: TypeId;

    /// Whether these cells, which have these actions, start with the run's own.
    fn matches(actions: &[TypeId], cells: &[Cell]) -> bool;

    /// Carries out the first cells, and goes on with `then` unless one of them takes another way.
    fn carry_out(
        state: &mut State,
        cells: &[Cell],
        thread: &Thread,
        then: impl FnOnce(&mut State) -> usize,
    ) -> usize;
}

impl<A: Action> Run for A {
    const CELLS: usize = 1 + A::SKIPS;
    const FIRST: TypeId = TypeId::of::<A>();

    fn matches(actions: &[TypeId], _: &[Cell]) -> bool {
        actions.first() == Some(&Self::FIRST)
    }

    #[inline(always)]
    fn carry_out(
        state: &mut State,
        cells: &[Cell],
        thread: &Thread,
        then: impl FnOnce(&mut State) -> usize,
    ) -> usize {
        match A::quickly(state, &cells[0]) {
            Turn::Next => then(state),
            Turn::Slow => {
                cold_path();
                slow::<A>(state, cells, thread)
            }
            Turn::Exit => {
                cold_path();
                leave(state, cells, thread, cells[0].link)
            }
            Turn::Jump(pc) => {
                state.pc = pc;
                leave(state, cells, thread, thread.recall(pc).unwrap_or(UNLINKED))
            }
        }
    }
}

pub(crate) struct Then<A, B>(PhantomData<(A, B)>);

impl<A: Run, B: Run> Run for Then<A, B> {
    const CELLS: usize = A::CELLS + B::CELLS;
    const FIRST: TypeId = A::FIRST;

    fn matches(actions: &[TypeId], cells: &[Cell]) -> bool {
        A::matches(actions, cells) && B::matches(&actions[A::CELLS..], &cells[A::CELLS..])
    }

    #[inline(always)]
    fn carry_out(
        state: &mut State,
        cells: &[Cell],
        thread: &Thread,
        then: impl FnOnce(&mut State) -> usize,
    ) -> usize {
        A::carry_out(
            state,
            cells,
            thread,
            #[inline(always)]
            |state| B::carry_out(state, &cells[A::CELLS..], thread, then),
        )
    }
}

/// Two formulas, of which the second takes the first's value with no wait for its slot.
pub(crate) struct Fed<A, B>(PhantomData<(A, B)>);

impl<A: Formula, B: Formula> Run for Fed<A, B> {
    const CELLS: usize = 2;
    const FIRST: TypeId = TypeId::of::<A>();

    fn matches(actions: &[TypeId], cells: &[Cell]) -> bool {
        Then::<A, B>::matches(actions, cells) && cells[1].a() == cells[0].to()
    }

    #[inline(always)]
    fn carry_out(
        state: &mut State,
        cells: &[Cell],
        _: &Thread,
        then: impl FnOnce(&mut State) -> usize,
    ) -> usize {
        let (first, second) = (&cells[0], &cells[1]);
        let value = A::value(state.slots[first.a()], state, first);
        state.slots[first.to()] = value;
        state.slots[second.to()] = B::value(value, state, second);
        then(state)
    }
}

pub(crate) fn handler<R: Run>(state: &mut State, cells: &[Cell], thread: &Thread) -> usize {
    // Every trace is followed by a spare cell, so there always is a next one.
    let Some(next) = cells.get(R::CELLS) else {
        cold_path();
        return 0;
    };
    R::carry_out(
        state,
        cells,
        thread,
        #[inline(always)]
        |state| (next.handler)(state, &cells[R::CELLS..], thread),
    )
}

#[inline(always)]
fn leave(state: &mut State, cells: &[Cell], thread: &Thread, link: u32) -> usize {
    state.tally = state.tally.plus(Tally(cells[0].tail));
    if state.tally.has_expired() {
        cold_path();
        return cells.len();
    }
    let Some(first) = thread.cells.get(link as usize) else {
        return stay(cells);
    };
    (first.handler)(state, &thread.cells[link as usize..], thread)
}

/// Ends a slice at an exit that is not linked. As a call, it keeps the two tests of an exit apart.
#[cold]
#[inline(never)]
fn stay(cells: &[Cell]) -> usize {
    std::hint::black_box(cells.len())
}

#[inline(never)]
pub(crate) fn slow<A: Action>(state: &mut State, cells: &[Cell], thread: &Thread) -> usize {
    let [cell, next, ..] = cells else {
        cold_path();
        return 0;
    };
    match A::less_quickly(state, cell, thread) {
        Turn::Next => (next.handler)(state, &cells[1..], thread),
        _ => {
            cold_path();
            slower::<A>(state, cells, thread)
        }
    }
}

#[inline(never)]
fn slower<A: Action>(state: &mut State, cells: &[Cell], thread: &Thread) -> usize {
    let [cell, next, ..] = cells else {
        cold_path();
        return 0;
    };
    match A::slowly(state, cell) {
        Turn::Next => (next.handler)(state, &cells[1..], thread),
        _ => exactly(state, cells, thread),
    }
}

/// Carries a cell out as the exact engine would. One that cannot be leaves the state as it was.
#[inline(never)]
fn exactly(state: &mut State, cells: &[Cell], thread: &Thread) -> usize {
    let last = &thread.steps[thread.cells.len() - cells.len()];
    let is_done = match last.op {
        Op::Trap { .. } => false,
        Op::WatchStack if !last.skew.starts_within_stack(state) => false,
        ref op => step::perform(op, state).is_ok(),
    };
    match cells {
        [_, next, ..] if is_done => (next.handler)(state, &cells[1..], thread),
        _ => cells.len(),
    }
}
