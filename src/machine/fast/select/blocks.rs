//! Finds the loads or stores of words side by side with which a function saves its registers.

use super::kind::{Kind, specialise};
use crate::machine::fast::actions::{Block, addressing};
use crate::machine::fast::cell::Draft;
use crate::machine::fast::trace::Step;
use crate::machine::{Address, Op, Place, Slot, Value, Width};

const LONGEST: usize = 5;

/// One access that may be part of a block.
#[derive(Clone, Copy)]
struct Word {
    place: Place,
    slot: Slot,
    stores: bool,
}

impl Word {
    fn of(step: &Step) -> Option<Self> {
        let (place, slot, stores) = match step.op {
            Op::Load {
                to,
                place,
                signed: None,
            } if to != place.address.base => (place, to, false),
            Op::Store {
                from: Value::Slot(from),
                place,
            } => (place, from, true),
            _ => return None,
        };
        let is_plain = addressing(place).is_some() && place.address.index == Slot::ZERO;
        (is_plain && place.width >= Width::W32).then_some(Self {
            place,
            slot,
            stores,
        })
    }

    fn is_like(self, other: Self) -> bool {
        let offset = other.place.address.offset;
        let address = Address {
            offset,
            ..self.place.address
        };
        (self.stores, self.place.width, address)
            == (other.stores, other.place.width, other.place.address)
    }

    fn offset(&self) -> i64 {
        self.place.address.width.signed(self.place.address.offset)
    }
}

/// A `Block` cell for the first few steps, and how many those are.
pub(super) fn starting(steps: &[Step]) -> Option<(Kind, Draft, usize)> {
    let first = Word::of(steps.first()?)?;
    let (mut words, mut count) = ([first; LONGEST], 1);
    for word in steps[1..].iter().take(LONGEST - 1).map_while(Word::of) {
        let reloads = !word.stores && words[..count].iter().any(|it| it.slot == word.slot);
        if reloads || !word.is_like(first) {
            break;
        }
        words[count] = word;
        count += 1;
    }
    (2..=count).rev().find_map(|count| block(words, count))
}

fn block(mut words: [Word; LONGEST], count: usize) -> Option<(Kind, Draft, usize)> {
    let words = &mut words[..count];
    words.sort_unstable_by_key(Word::offset);
    let Word { place, stores, .. } = words[0];
    let touch = |pair: &[Word]| pair[1].offset().abs_diff(pair[0].offset()) == place.width.bytes();
    words.windows(2).all(touch).then_some(())?;
    let kind = match place.width {
        Width::W32 => kind::<{ Width::W32 as usize }>(count, stores),
        _ => kind::<{ Width::W64 as usize }>(count, stores),
    };
    let slots = words.iter().rev();
    let cell = Draft {
        extra: slots.fold(0, |bytes, word| bytes << 8 | u64::from(word.slot.0)),
        ..addressing(place)?.1
    };
    Some((kind, cell, count))
}

fn kind<const WIDTH: usize>(count: usize, stores: bool) -> Kind {
    match count {
        2 => specialise!(Block [WIDTH 2] stores => bool),
        3 => specialise!(Block [WIDTH 3] stores => bool),
        4 => specialise!(Block [WIDTH 4] stores => bool),
        _ => specialise!(Block [WIDTH LONGEST] stores => bool),
    }
}
