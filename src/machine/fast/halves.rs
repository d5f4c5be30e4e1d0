//! Follows the 32-bit halves of slots through a trace. A value that was split between two registers,
//! or put in one half of a register, is then read where it was made.

use crate::machine::{Address, Alu, Op, Slot, Slots, Value, Width};
use Width::{W32, W64};

/// Two halves with the same name are equal.
type Name = u16;
const ZEROS: Name = 0;

pub(super) struct Halves {
    /// The low half's and the upper half's.
    names: Slots<[Name; 2]>,
    /// By name, a slot that may have it as its low half, and one that may have it as its upper.
    homes: Vec<[Slot; 2]>,
}

impl Default for Halves {
    fn default() -> Self {
        let mut names = Slots(std::array::from_fn(|slot| {
            [1, 2].map(|half| 2 * slot as Name + half)
        }));
        names[Slot::ZERO] = [ZEROS; 2];
        let own = (0..=u8::MAX).flat_map(|slot| [[Slot(slot); 2]; 2]);
        let homes = [[Slot::ZERO; 2]].into_iter().chain(own).collect();
        Self { names, homes }
    }
}

impl Halves {
    /// The halves of its result, if it only moves halves about.
    fn moved_by(&self, op: Op) -> Option<[Name; 2]> {
        let of = |value| match value {
            Value::Slot(slot) => Some(self.names[slot]),
            Value::Const(_) => None,
        };
        match op {
            Op::Move {
                from, width: W64, ..
            } => of(from),
            Op::Move {
                from, width: W32, ..
            } => Some([of(from)?[0], ZEROS]),
            Op::Alu {
                op: Alu::Shr,
                width: W64,
                a,
                b: Value::Const(32),
                ..
            } => Some([of(a)?[1], ZEROS]),
            Op::Insert {
                to,
                from,
                width: W32,
                shift: shift @ (0 | 32),
            } => {
                let mut names = self.names[to];
                names[usize::from(shift / 32)] = of(from)?[0];
                Some(names)
            }
            _ => None,
        }
    }

    /// A flag is no home, since reading one keeps its writes from being dropped.
    fn home(&self, name: Name, half: usize) -> Option<Slot> {
        let slot = self.homes[usize::from(name)][half];
        (self.names[slot][half] == name && slot.flag_bit() == 0).then_some(slot)
    }

    /// Gives an operation with the same result that may be cheaper, and takes note of that result.
    pub(super) fn rewrite(&mut self, op: Op) -> Op {
        let Some(to) = op.written() else { return op };
        let moved = self.moved_by(op);
        let cheaper = moved.and_then(|names| self.cheaper(op, to, names));
        let names = moved.unwrap_or_else(|| {
            let is_narrow = op.result_width().is_some_and(|width| width <= W32);
            [false, is_narrow].map(|is_zero| {
                self.homes.push([to; 2]);
                if is_zero {
                    ZEROS
                } else {
                    self.homes.len() as Name - 1
                }
            })
        });
        self.names[to] = names;
        for (half, name) in names.into_iter().enumerate() {
            if self.home(name, half).is_none() {
                self.homes[usize::from(name)][half] = to;
            }
        }
        cheaper.unwrap_or(op)
    }

    fn cheaper(&self, op: Op, to: Slot, [low, upper]: [Name; 2]) -> Option<Op> {
        let has = |names| move |slot: &Slot| self.names[*slot] == names;
        let copy = |from: Slot, width| Op::Move {
            to,
            from: from.into(),
            width,
        };
        if let Op::Move { from, .. } = op {
            let Value::Slot(from) = from else { return None };
            return has([low, upper])(&from).then(|| copy(from, W64));
        }
        let mut homes = [self.home(upper, 1), self.home(low, 0)]
            .into_iter()
            .flatten();
        if let Some(whole) = homes.find(has([low, upper])) {
            return Some(copy(whole, W64));
        }
        let base = self.home(low, 0)?;
        if upper == ZEROS {
            return Some(copy(base, W32));
        }
        // Unlike an insertion, this does not wait for what the slot held before.
        let index = self.home(upper, 0)?;
        let address = Address::new(W64, base, 0).indexed(index, 32);
        (has([low, ZEROS])(&base) && base != to).then_some(Op::Lea { to, address })
    }
}
