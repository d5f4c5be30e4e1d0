//! The kinds of cell. Each takes its meaning from the shared [`Alu`], [`Cond`] and bus, with the
//! operation and the widths fixed at compile time.

use super::thread::{Action, Cell, Thread, Turn};
use crate::machine::step::perform;
use crate::machine::{Address, Alu, Cond, Op, Slot, Stack, State, Width};

const fn width(index: usize) -> Width {
    Width::ALL[index]
}

#[inline(always)]
fn second<const CONSTANT: bool>(state: &State, cell: &Cell) -> u64 {
    if CONSTANT {
        cell.constant
    } else {
        state.slots[cell.b]
    }
}

#[inline(always)]
fn write(state: &mut State, cell: &Cell, value: u64) -> Turn {
    state.slots[cell.to] = value;
    Turn::Next
}

#[inline(always)]
fn holds<const COND: usize, const WIDTH: usize, const CONSTANT: bool>(
    state: &State,
    cell: &Cell,
) -> bool {
    const { Cond::ALL[COND] }.holds(
        width(WIDTH),
        state.slots[cell.a],
        second::<CONSTANT>(state, cell),
    )
}

/// An addressing form: bit 0 is set for 64 bits, and bit 1 for an index.
#[inline(always)]
fn address<const FORM: usize>(state: &State, cell: &Cell) -> u64 {
    let width = if FORM & 1 == 0 {
        Width::W32
    } else {
        Width::W64
    };
    let (base, offset) = (state.slots[cell.a], cell.constant);
    Address::sum(
        width,
        base,
        if FORM & 2 == 0 {
            0
        } else {
            state.slots[cell.b] << cell.shift
        },
        offset,
    )
}

pub fn form_of(address: &Address) -> usize {
    usize::from(address.width == Width::W64) + 2 * usize::from(address.index != Slot::ZERO)
}

pub struct Constant;
impl Action for Constant {
    #[inline(always)]
    fn quickly(state: &mut State, cell: &Cell, _: &mut usize) -> Turn {
        write(state, cell, cell.constant)
    }
}

/// A move, with the mask of its width as the constant.
pub struct Copy;
impl Action for Copy {
    #[inline(always)]
    fn quickly(state: &mut State, cell: &Cell, _: &mut usize) -> Turn {
        write(state, cell, state.slots[cell.a] & cell.constant)
    }
}

/// The constant is the mask of the wider width.
pub struct Extend<const WIDTH: usize>;
impl<const WIDTH: usize> Action for Extend<WIDTH> {
    #[inline(always)]
    fn quickly(state: &mut State, cell: &Cell, _: &mut usize) -> Turn {
        write(
            state,
            cell,
            width(WIDTH).signed(state.slots[cell.a]) as u64 & cell.constant,
        )
    }
}

/// The constant is the mask of the bits that are replaced.
pub struct Insert;
impl Action for Insert {
    #[inline(always)]
    fn quickly(state: &mut State, cell: &Cell, _: &mut usize) -> Turn {
        write(
            state,
            cell,
            state.slots[cell.to] & !cell.constant
                | state.slots[cell.a] << cell.shift & cell.constant,
        )
    }
}

pub struct Arithmetic<const OP: usize, const WIDTH: usize, const CONSTANT: bool>;
impl<const OP: usize, const WIDTH: usize, const CONSTANT: bool> Action
    for Arithmetic<OP, WIDTH, CONSTANT>
{
    #[inline(always)]
    fn quickly(state: &mut State, cell: &Cell, _: &mut usize) -> Turn {
        let value = const { Alu::ALL[OP] }.apply(
            width(WIDTH),
            state.slots[cell.a],
            second::<CONSTANT>(state, cell),
        );
        write(state, cell, value)
    }
}

pub struct Lea<const FORM: usize>;
impl<const FORM: usize> Action for Lea<FORM> {
    #[inline(always)]
    fn quickly(state: &mut State, cell: &Cell, _: &mut usize) -> Turn {
        write(state, cell, address::<FORM>(state, cell))
    }
}

pub struct Compare<const COND: usize, const WIDTH: usize, const CONSTANT: bool>;
impl<const COND: usize, const WIDTH: usize, const CONSTANT: bool> Action
    for Compare<COND, WIDTH, CONSTANT>
{
    #[inline(always)]
    fn quickly(state: &mut State, cell: &Cell, _: &mut usize) -> Turn {
        write(
            state,
            cell,
            holds::<COND, WIDTH, CONSTANT>(state, cell).into(),
        )
    }
}

/// `shift` names the condition's slot, and the constant is the mask of the width.
pub struct Select;
impl Action for Select {
    #[inline(always)]
    fn quickly(state: &mut State, cell: &Cell, _: &mut usize) -> Turn {
        let condition = state.slots[Slot(cell.shift)] != 0;
        let chosen =
            std::hint::select_unpredictable(condition, state.slots[cell.a], state.slots[cell.b]);
        write(state, cell, chosen & cell.constant)
    }
}

pub struct Branch<const COND: usize, const WIDTH: usize, const CONSTANT: bool>;
impl<const COND: usize, const WIDTH: usize, const CONSTANT: bool> Action
    for Branch<COND, WIDTH, CONSTANT>
{
    #[inline(always)]
    fn quickly(state: &mut State, cell: &Cell, _: &mut usize) -> Turn {
        if holds::<COND, WIDTH, CONSTANT>(state, cell) {
            Turn::Exit
        } else {
            Turn::Next
        }
    }
}

pub struct FaultIf<const COND: usize, const WIDTH: usize, const CONSTANT: bool>;
impl<const COND: usize, const WIDTH: usize, const CONSTANT: bool> Action
    for FaultIf<COND, WIDTH, CONSTANT>
{
    #[inline(always)]
    fn quickly(state: &mut State, cell: &Cell, _: &mut usize) -> Turn {
        if holds::<COND, WIDTH, CONSTANT>(state, cell) {
            Turn::Slow
        } else {
            Turn::Next
        }
    }
}

pub struct Goto;
impl Action for Goto {
    #[inline(always)]
    fn quickly(_: &mut State, _: &Cell, _: &mut usize) -> Turn {
        Turn::Exit
    }
}

pub struct Jump;
impl Action for Jump {
    #[inline(always)]
    fn quickly(state: &mut State, cell: &Cell, _: &mut usize) -> Turn {
        Turn::Jump(state.slots[cell.a])
    }
}

/// `to` names the stack pointer, which is one of a stack that grows down unless `UP`.
pub struct WatchStack<const UP: bool>;
impl<const UP: bool> Action for WatchStack<UP> {
    #[inline(always)]
    fn quickly(state: &mut State, cell: &Cell, _: &mut usize) -> Turn {
        let stack = Stack {
            grows_up: UP,
            ..state.bus.stack
        };
        if stack.depth_at(state.slots[cell.to]) <= stack.deepest as i64 {
            Turn::Next
        } else {
            Turn::Slow
        }
    }

    fn slowly(state: &mut State, _: &[Cell], _: &Thread) -> bool {
        state.record_depth()
    }
}

/// With `SIGNED`, `extra` is the mask of the wider width.
pub struct Load<const WIDTH: usize, const FORM: usize, const SIGNED: bool>;
impl<const WIDTH: usize, const FORM: usize, const SIGNED: bool> Load<WIDTH, FORM, SIGNED> {
    #[inline(always)]
    fn finish(state: &mut State, cell: &Cell, value: u64) -> Turn {
        write(
            state,
            cell,
            if SIGNED {
                width(WIDTH).signed(value) as u64 & cell.extra
            } else {
                value
            },
        )
    }
}
impl<const WIDTH: usize, const FORM: usize, const SIGNED: bool> Action
    for Load<WIDTH, FORM, SIGNED>
{
    #[inline(always)]
    fn quickly(state: &mut State, cell: &Cell, hits: &mut usize) -> Turn {
        let address = address::<FORM>(state, cell);
        match state.bus.hit(address, width(WIDTH), None, hits) {
            Some(value) => Self::finish(state, cell, value),
            None => Turn::Slow,
        }
    }

    #[inline(always)]
    fn slowly(state: &mut State, cells: &[Cell], thread: &Thread) -> bool {
        let address = address::<FORM>(state, &cells[0]);
        match state.bus.in_known_page(address, width(WIDTH), None) {
            Some(value) => matches!(Self::finish(state, &cells[0], value), Turn::Next),
            None => Other::slowly(state, cells, thread),
        }
    }
}

/// It stores `to` or, with `CONSTANT`, `extra`.
pub struct Store<const WIDTH: usize, const FORM: usize, const CONSTANT: bool>;
impl<const WIDTH: usize, const FORM: usize, const CONSTANT: bool> Store<WIDTH, FORM, CONSTANT> {
    #[inline(always)]
    fn operands(state: &State, cell: &Cell) -> (u64, Option<u64>) {
        (
            address::<FORM>(state, cell),
            Some(if CONSTANT {
                cell.extra
            } else {
                state.slots[cell.to]
            }),
        )
    }
}
impl<const WIDTH: usize, const FORM: usize, const CONSTANT: bool> Action
    for Store<WIDTH, FORM, CONSTANT>
{
    #[inline(always)]
    fn quickly(state: &mut State, cell: &Cell, hits: &mut usize) -> Turn {
        let (address, value) = Self::operands(state, cell);
        match state.bus.hit(address, width(WIDTH), value, hits) {
            Some(_) => Turn::Next,
            None => Turn::Slow,
        }
    }

    #[inline(always)]
    fn slowly(state: &mut State, cells: &[Cell], thread: &Thread) -> bool {
        let (address, value) = Self::operands(state, &cells[0]);
        state
            .bus
            .in_known_page(address, width(WIDTH), value)
            .is_some()
            || Other::slowly(state, cells, thread)
    }
}

/// `link` picks the function, the bytes of `extra` name its arguments' slots, and the constant is
/// the mask of the width. It has no quick path, so that only its own handler saves registers.
pub struct Compute;
impl Action for Compute {
    #[inline(always)]
    fn quickly(_: &mut State, _: &Cell, _: &mut usize) -> Turn {
        Turn::Slow
    }

    #[inline(always)]
    fn slowly(state: &mut State, cells: &[Cell], thread: &Thread) -> bool {
        let cell = &cells[0];
        let argument =
            |index: usize| state.slots[Slot(cell.extra.to_le_bytes()[index])] & cell.constant;
        let value = thread.functions[cell.link as usize](
            argument(0),
            argument(1),
            argument(2),
            argument(3),
        );
        state.slots[cell.to] = value & cell.constant;
        true
    }
}

/// Whatever has no cell of its own is carried out as the exact engine would.
pub struct Other;
impl Action for Other {
    #[inline(always)]
    fn quickly(_: &mut State, _: &Cell, _: &mut usize) -> Turn {
        Turn::Slow
    }

    #[inline(never)]
    fn slowly(state: &mut State, cells: &[Cell], thread: &Thread) -> bool {
        let op = &thread.step_of(cells).op;
        !matches!(op, Op::Trap { .. }) && perform(op, state).is_ok()
    }
}
