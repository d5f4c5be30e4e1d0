//! Rewrites each operation of a trace by what is known from those before it: constants and copies.

use super::halves::Halves;
use crate::machine::{Address, Alu, Op, Slot, Slots, Value, Width};

#[derive(Clone, Copy, Default)]
enum Known {
    #[default]
    Nothing,
    Const(u64),
    /// Its low `width` equals that of `of`, as long as `of` is at this version.
    Copy {
        of: Slot,
        version: u16,
        width: Width,
    },
}

#[derive(Default)]
pub(crate) struct Propagator {
    known: Slots<Known>,
    versions: Slots<u16>,
    /// Holds the value of each slot that is known to be constant.
    constants: Slots,
    halves: Halves,
    /// Whether each slot is known to be 32 bits, extended by their sign.
    extended: Slots<bool>,
}

impl Propagator {
    /// `None` if the operation can never have an effect.
    pub(crate) fn rewrite(&mut self, mut op: Op) -> Option<Op> {
        let is_constant = !matches!(op, Op::Insert { .. })
            && op
                .read()
                .iter()
                .all(|&(slot, _)| self.constant(slot).is_some());
        let rewritten = match op {
            Op::Branch { test, target } if is_constant => {
                test.holds(&self.constants).then_some(Op::Jump {
                    target: target.into(),
                })?
            }
            Op::FaultIf { test, .. } if is_constant && !test.holds(&self.constants) => return None,
            _ => match is_constant.then(|| op.evaluate(&self.constants)).flatten() {
                Some((to, value)) => Op::Move {
                    to,
                    from: value.into(),
                    width: Width::W64,
                },
                None => {
                    self.substitute(&mut op);
                    self.unextended(simplified(op))
                }
            },
        };
        if self.changes_nothing(rewritten) {
            return None;
        }
        let low_half = self.low_half_after(rewritten);
        let rewritten = self.halves.rewrite(rewritten);
        self.learn(rewritten, low_half);
        Some(rewritten).filter(|op| !is_idle(*op))
    }

    /// Extending what is already extended is a move.
    fn unextended(&self, op: Op) -> Op {
        match op {
            Op::Extend {
                to,
                from: from @ Value::Slot(slot),
                width: Width::W32,
                into: width @ Width::W64,
            } if self.extended[slot] => Op::Move { to, from, width },
            _ => op,
        }
    }

    /// What is known of a slot's low half once either of its halves has been replaced.
    fn low_half_after(&self, op: Op) -> Known {
        let Op::Insert {
            to,
            from,
            width: width @ Width::W32,
            shift,
        } = op
        else {
            return Known::Nothing;
        };
        match (shift, from, self.known[to]) {
            (0, Value::Slot(of), _) if of != to => {
                let version = self.versions[of];
                Known::Copy { of, version, width }
            }
            (
                32,
                _,
                Known::Copy {
                    of,
                    version,
                    width: known,
                },
            ) if known >= width => Known::Copy { of, version, width },
            _ => Known::Nothing,
        }
    }

    /// Only for a register, since the writes of a flag are moved about later.
    fn changes_nothing(&self, op: Op) -> bool {
        match op {
            Op::Move {
                to,
                from: Value::Const(value),
                width,
            } => to.is_register() && self.constant(to) == Some(value & width.mask()),
            _ => false,
        }
    }

    fn constant(&self, slot: Slot) -> Option<u64> {
        match self.known[slot] {
            Known::Const(value) => Some(value),
            _ => (slot == Slot::ZERO).then_some(0),
        }
    }

    /// The best slot to read the low `used` of this one from. Copies are few, so chains are short.
    fn original(&self, mut slot: Slot, used: Width) -> Slot {
        while let Known::Copy { of, version, width } = self.known[slot]
            && self.versions[of] == version
            && used <= width
        {
            slot = of;
        }
        slot
    }

    fn substitute(&self, op: &mut Op) {
        let is_constant = |value: Value| match value {
            Value::Slot(slot) => self.constant(slot).is_some(),
            Value::Const(_) => true,
        };
        if let Op::Alu { op, a, b, .. } = op
            && op.commutes()
            && is_constant(*a)
        {
            std::mem::swap(a, b);
        }
        let takes_constant = !matches!(op, Op::Select { .. } | Op::Compute { .. });
        let (mut values, address) = op.operands();
        let last = values.len().wrapping_sub(1);
        for (index, (value, width)) in values.iter_mut().enumerate() {
            // Only the last operand has a place for a constant in a cell.
            if let Value::Slot(slot) = **value {
                let constant = self
                    .constant(slot)
                    .filter(|_| takes_constant && index == last);
                **value = constant.map_or_else(|| self.original(slot, *width).into(), Value::Const);
            }
        }
        if let Some(address) = address {
            self.substitute_address(address);
        }
    }

    fn substitute_address(&self, address: &mut Address) {
        for (slot, shift) in [(&mut address.base, 0), (&mut address.index, address.shift)] {
            *slot = self.original(*slot, address.width);
            if let Some(value) = self.constant(*slot) {
                address.offset = address.offset.wrapping_add(value << shift);
                *slot = Slot::ZERO;
            }
        }
    }

    fn learn(&mut self, op: Op, low_half: Known) {
        let Some(to) = op.written().filter(|_| !is_idle(op)) else {
            return;
        };
        self.versions[to] += 1;
        self.known[to] = low_half;
        self.extended[to] = match op {
            Op::Move {
                from: Value::Slot(from),
                width: Width::W64,
                ..
            } => self.extended[from],
            Op::Extend { width, into, .. } => width < into && into == Width::W64,
            Op::Load { place, signed, .. } => {
                signed == Some(Width::W64) && place.width < Width::W64
            }
            _ => false,
        };
        match op {
            Op::Move {
                from: Value::Const(value),
                width,
                ..
            } => {
                self.constants[to] = value & width.mask();
                self.known[to] = Known::Const(value & width.mask());
            }
            Op::Move {
                from: Value::Slot(from),
                width,
                ..
            } if from != to => {
                // Reading the register in place of a temporary or a flag may leave those unused.
                let (copy, of) = if to.is_register() && !from.is_register() && from != Slot::ZERO {
                    self.known[to] = Known::Nothing;
                    (from, to)
                } else {
                    (to, from)
                };
                self.known[copy] = Known::Copy {
                    of,
                    version: self.versions[of],
                    width,
                };
            }
            _ => {}
        }
    }
}

fn is_idle(op: Op) -> bool {
    matches!(op, Op::Move { to, from, width: Width::W64 } if from == to.into() && to.is_register())
}

fn simplified(op: Op) -> Op {
    match op {
        Op::Alu {
            op,
            width,
            to,
            a,
            b: Value::Const(b),
        } => match (op, b & width.mask()) {
            (Alu::Add | Alu::Sub | Alu::Or | Alu::Xor | Alu::Shl | Alu::Shr | Alu::Sar, 0) => {
                Op::Move { to, from: a, width }
            }
            (Alu::Sub, _) => Op::Alu {
                op: Alu::Add,
                width,
                to,
                a,
                b: b.wrapping_neg().into(),
            },
            _ => Op::Alu {
                op,
                width,
                to,
                a,
                b: b.into(),
            },
        },
        Op::Lea { to, address } if address.index == Slot::ZERO => simplified(Op::Alu {
            op: Alu::Add,
            width: address.width,
            to,
            a: address.base.into(),
            b: address.offset.into(),
        }),
        _ => op,
    }
}
