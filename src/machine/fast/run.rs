//! Makes handlers out of actions: one cell each, or several for the price of one dispatch.

use std::any::TypeId;
use std::hint::cold_path;
use std::marker::PhantomData;

use super::cell::Cell;
use super::tally::Tally;
use super::thread::{Action, Thread, Turn, UNLINKED};
use crate::machine::{Op, Slot, State, step};

/// An operand of a run's first cell, and the slot that it is known to name.
type Feed = Option<(usize, Slot)>;

/// A fixed sequence of actions, on as many consecutive cells.
pub(crate) trait Run {
    const CELLS: usize;
    const FIRST: TypeId;
    /// As its last action's.
    const GIVES: bool;
    /// As its first action's.
    const TAKES: [bool; 2];

    /// Whether these cells, which have these actions, start with the run's own.
    fn matches(actions: &[TypeId], cells: &[Cell]) -> bool;

    /// Carries out the first cells, and goes on with `then` unless one of them takes another way.
    fn carry_out(
        state: &mut State,
        cells: &[Cell],
        thread: &Thread,
        feed: Feed,
        then: impl FnOnce(&mut State) -> usize,
    ) -> usize;
}

impl<A: Action> Run for A {
    const CELLS: usize = 1 + A::SKIPS;
    const FIRST: TypeId = TypeId::of::<A>();
    const GIVES: bool = A::GIVES;
    const TAKES: [bool; 2] = A::TAKES;

    fn matches(actions: &[TypeId], _: &[Cell]) -> bool {
        actions.first() == Some(&Self::FIRST)
    }

    #[inline(always)]
    fn carry_out(
        state: &mut State,
        cells: &[Cell],
        thread: &Thread,
        feed: Feed,
        then: impl FnOnce(&mut State) -> usize,
    ) -> usize {
        let cell = match feed {
            Some((operand, slot)) => &cells[0].reading(operand, slot),
            None => &cells[0],
        };
        match A::quickly(state, cell) {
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

/// No operand of the second run is known to be the first's result.
pub(crate) const UNFED: usize = 2;

/// One run and then another, whose operand `FED` is the result of the first. The compiler can then
/// see that it is, and hands the value on with no wait for its slot.
pub(crate) struct Then<A, B, const FED: usize = UNFED>(PhantomData<(A, B)>);
pub(crate) type Fed<A, B> = Then<A, B, 0>;

/// Whether an operand of one cell is what the cell before it wrote.
pub(crate) fn is_fed(before: &Cell, cell: &Cell, operand: usize) -> bool {
    operand == UNFED || [cell.a(), cell.b()][operand] == before.to()
}

impl<A: Run, B: Run, const FED: usize> Run for Then<A, B, FED> {
    const CELLS: usize = A::CELLS + B::CELLS;
    const FIRST: TypeId = A::FIRST;
    const GIVES: bool = B::GIVES;
    const TAKES: [bool; 2] = A::TAKES;

    fn matches(actions: &[TypeId], cells: &[Cell]) -> bool {
        A::matches(actions, cells)
            && B::matches(&actions[A::CELLS..], &cells[A::CELLS..])
            && is_fed(&cells[A::CELLS - 1], &cells[A::CELLS], FED)
    }

    #[inline(always)]
    fn carry_out(
        state: &mut State,
        cells: &[Cell],
        thread: &Thread,
        feed: Feed,
        then: impl FnOnce(&mut State) -> usize,
    ) -> usize {
        let result = if FED == UNFED {
            None
        } else {
            Some((FED, cells[A::CELLS - 1].to()))
        };
        A::carry_out(
            state,
            cells,
            thread,
            feed,
            #[inline(always)]
            |state| B::carry_out(state, &cells[A::CELLS..], thread, result, then),
        )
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
        None,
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
