//! The cells that load and store.

use super::{width, write};
use crate::machine::bus::{Attempt, Bus, key_mask, transfer};
use crate::machine::fast::cell::{BLANK, Cell, Draft, is_small};
use crate::machine::fast::thread::{Action, Thread, Turn};
use crate::machine::{Mode, Place, Slot, State, Width};

/// What an address has besides its constant.
pub(crate) enum Form {
    Based,
    /// A base and an index, whose scale is `link`.
    Indexed,
    /// An index alone, as on a machine whose addresses count halfwords.
    Doubled,
}

/// `None` for the rare access that no cell can make. The shift says whether it must be aligned.
pub(crate) fn addressing(place: Place) -> Option<(Form, Draft)> {
    let address = place.address;
    let is_doubled = place.width == Width::W16 && address.shift == 1;
    let form = match (address.base, address.index) {
        (Slot::ZERO, _) if is_doubled => Form::Doubled,
        (_, Slot::ZERO) => Form::Based,
        _ => Form::Indexed,
    };
    let cell = Draft {
        a: address.base,
        b: address.index,
        shift: (place.mode == Mode::Aligned).into(),
        link: 1_u32.checked_shl(address.shift.into())?,
        constant: address.offset,
        tail: key_mask(address.width, place.width),
        ..BLANK
    };
    let is_near = address.width < Width::W64 || is_small(address.offset);
    (is_near && place.mode.is_counted()).then_some((form, cell))
}

#[inline(always)]
fn sum<const FORM: usize>(state: &State, cell: &Cell) -> u64 {
    let (base, index) = (state.slots[cell.a()], state.slots[cell.b()]);
    cell.small_constant().wrapping_add(match FORM {
        _ if FORM == Form::Based as usize => base,
        _ if FORM == Form::Doubled as usize => index << 1,
        _ => base.wrapping_add(index.wrapping_mul(cell.link.into())),
    })
}

#[inline(always)]
fn attempt<const WIDTH: usize, const FORM: usize>(
    state: &State,
    cell: &Cell,
    write: bool,
) -> Attempt {
    Attempt {
        sum: sum::<FORM>(state, cell),
        key_mask: cell.tail,
        width: width(WIDTH),
        write,
        must_be_aligned: cell.shift() != 0,
    }
}

/// With `SIGNED`, `extra` is the mask of the wider width.
pub(crate) struct Load<const WIDTH: usize, const FORM: usize, const SIGNED: bool>;
impl<const WIDTH: usize, const FORM: usize, const SIGNED: bool> Load<WIDTH, FORM, SIGNED> {
    #[inline(always)]
    fn through(path: Path, state: &mut State, cell: &Cell) -> Turn {
        let attempt = attempt::<WIDTH, FORM>(state, cell, false);
        let Some(bytes) = path(&mut state.bus, attempt) else {
            return Turn::Slow;
        };
        match transfer(bytes, width(WIDTH), None) {
            value if SIGNED => write(state, cell, width(WIDTH).signed(value) as u64 & cell.extra),
            value => write(state, cell, value),
        }
    }
}

/// It stores `to` or, with `CONSTANT`, `extra`.
pub(crate) struct Store<const WIDTH: usize, const FORM: usize, const CONSTANT: bool>;
impl<const WIDTH: usize, const FORM: usize, const CONSTANT: bool> Store<WIDTH, FORM, CONSTANT> {
    #[inline(always)]
    fn through(path: Path, state: &mut State, cell: &Cell) -> Turn {
        let attempt = attempt::<WIDTH, FORM>(state, cell, true);
        let Some(bytes) = path(&mut state.bus, attempt) else {
            return Turn::Slow;
        };
        let value = if CONSTANT {
            cell.extra
        } else {
            state.slots[cell.to()]
        };
        transfer(bytes, width(WIDTH), Some(value));
        Turn::Next
    }
}

/// One of the bus's short paths.
type Path = fn(&mut Bus, Attempt) -> Option<&mut [u8]>;

macro_rules! accesses {
    ($($action:ident $loads:literal),*) => {$(
        impl<const WIDTH: usize, const FORM: usize, const FLAG: bool> Action for $action<WIDTH, FORM, FLAG> {
            const GIVES: bool = $loads;
            const TAKES: [bool; 2] = [$loads && FORM == Form::Based as usize, $loads && FORM != Form::Based as usize];

            #[inline(always)]
            fn quickly(state: &mut State, cell: &Cell) -> Turn {
                Self::through(Bus::in_newest_line, state, cell)
            }

            #[inline(always)]
            fn less_quickly(state: &mut State, cell: &Cell, _: &Thread) -> Turn {
                Self::through(Bus::in_whole_page, state, cell)
            }

            #[inline(always)]
            fn slowly(state: &mut State, cell: &Cell) -> Turn {
                Self::through(Bus::in_known_page, state, cell)
            }
        }
    )*};
}

accesses!(Load true, Store false);

/// Does the work of the next `COUNT` cells, which load or store words that lie side by side, if
/// none of them would change a cache. Otherwise it leaves that to them. It addresses the lowest
/// word, and the bytes of `extra` name the slots from there up.
pub(crate) struct Block<const WIDTH: usize, const COUNT: usize, const STORES: bool>;
impl<const WIDTH: usize, const COUNT: usize, const STORES: bool> Action
    for Block<WIDTH, COUNT, STORES>
{
    const SKIPS: usize = COUNT;

    #[inline(always)]
    fn quickly(state: &mut State, cell: &Cell) -> Turn {
        let lowest = attempt::<WIDTH, { Form::Based as usize }>(state, cell, STORES);
        let width = lowest.width;
        let Some(bytes) = state.bus.in_newest_lines(lowest, COUNT) else {
            return Turn::Slow;
        };
        for index in 0..COUNT {
            let word = &mut bytes[index * width.bytes() as usize..];
            let slot = &mut state.slots[Slot(cell.extra.to_le_bytes()[index])];
            match STORES {
                true => _ = transfer(word, width, Some(*slot)),
                false => *slot = transfer(word, width, None),
            }
        }
        Turn::Next
    }

    #[inline(always)]
    fn less_quickly(_: &mut State, _: &Cell, _: &Thread) -> Turn {
        Turn::Next
    }
}
