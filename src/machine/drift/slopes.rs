//! Follows one round of a loop, knowing of each value by how much it grows from round to round.
//!
//! A value that grows may neither wrap nor change its sign. It is then a straight line however it
//! is read, so a comparison that comes out alike in the first round and the last does in all.

use crate::machine::{Address, Alu, Cond, Op, Slot, Slots, Test, Value, Width};

/// `None` for a value that follows no straight line.
type Slope = Option<i64>;

pub(super) struct Slopes {
    at_start: Slots<i64>,
    now: Slots<Slope>,
    is_written: Slots<bool>,
    /// Whether each slot brings in a value from the round before.
    is_carried: Slots<bool>,
    rounds: u64,
    stack_pointer: Slot,
}

impl Slopes {
    /// Guesses that each slot goes on for so many rounds as it did in the last.
    pub(super) fn between(
        earlier: &Slots,
        start: &Slots,
        rounds: u64,
        stack_pointer: Slot,
    ) -> Self {
        let steps = std::array::from_fn(|at| start.0[at].wrapping_sub(earlier.0[at]) as i64);
        Self {
            at_start: Slots(steps),
            now: Slots(steps.map(Some)),
            is_written: Slots::default(),
            is_carried: Slots::default(),
            rounds,
            stack_pointer,
        }
    }

    /// Takes in an operation that gives `result`. `None` if it may do otherwise in a later round.
    pub(super) fn follow(&mut self, op: &Op, slots: &Slots, result: u64) -> Option<()> {
        let kept = match *op {
            Op::Insert { to, .. } => Some(to),
            Op::WatchStack => Some(self.stack_pointer),
            _ => None,
        };
        let mut is_steady = true;
        for slot in op.read().into_iter().map(|(slot, _)| slot).chain(kept) {
            self.is_carried[slot] |= !self.is_written[slot];
            is_steady &= self.now[slot] == Some(0);
        }
        let slope = match *op {
            _ if is_steady => Some(0),
            Op::Branch { test, .. } | Op::FaultIf { test, .. } => Some(self.of_test(test, slots)?),
            Op::Load { .. } | Op::Store { .. } | Op::Jump { .. } | Op::WatchStack => return None,
            _ => self.of_result(op, slots).filter(|&slope| {
                let last = op
                    .result_width()
                    .and_then(|it| self.last(result, slope, it));
                last.is_some()
            }),
        };
        if let Some(to) = op.written() {
            (self.now[to], self.is_written[to]) = (slope, true);
        }
        Some(())
    }

    /// What a round adds to each slot, if some slot grows and the guess was right for all that are carried.
    pub(super) fn steps(&self, start: &Slots, end: &Slots) -> Option<Slots> {
        let mut steps = Slots::default();
        for slot in (0..=u8::MAX).map(Slot) {
            let step = self.at_start[slot];
            if self.now[slot] == Some(step) && start[slot].wrapping_add_signed(step) == end[slot] {
                steps[slot] = step as u64;
            } else if self.is_carried[slot] {
                return None;
            }
        }
        (steps != Slots::default()).then_some(steps)
    }

    fn of(&self, value: Value) -> Slope {
        match value {
            Value::Slot(slot) => self.now[slot],
            Value::Const(_) => Some(0),
        }
    }

    /// What `width` of a value has come to in the last round, if it gets there in a straight line.
    fn last(&self, value: u64, slope: i64, width: Width) -> Option<u64> {
        let first = width.signed(value);
        let last = first.checked_add(slope.checked_mul(self.rounds.try_into().ok()?)?)?;
        (width.signed(last as u64) == last && (first < 0) == (last < 0)).then_some(last as u64)
    }

    /// Zero, if the test comes out alike in every round.
    fn of_test(&self, test: Test, slots: &Slots) -> Slope {
        let Test { cond, width, a, b } = test;
        let last = |value: Value| self.last(value.read(slots), self.of(value)?, width);
        let ends = [[a.read(slots), b.read(slots)], [last(a)?, last(b)?]];
        let [first, last] = ends.map(|[a, b]| {
            let order = width.signed(a).cmp(&width.signed(b));
            (order, cond.holds(width, a, b))
        });
        let is_alike = match cond {
            Cond::NoBits | Cond::SomeBits => false,
            // The operands keep their signs, so a sum can overflow at one end only.
            Cond::AddOverflows | Cond::AddFits | Cond::SubOverflows | Cond::SubFits => {
                first.1 == last.1
            }
            _ => first == last,
        };
        is_alike.then_some(0)
    }

    /// It may be wrong by a multiple of what the result's width can count.
    fn of_result(&self, op: &Op, slots: &Slots) -> Slope {
        match *op {
            Op::Move { from, .. } => self.of(from),
            Op::Extend { from, width, .. } => {
                let slope = self.of(from)?;
                self.last(from.read(slots), slope, width).map(|_| slope)
            }
            Op::Alu {
                op, width, a, b, ..
            } => match (op, self.of(a)?, self.of(b)?) {
                (Alu::Add, a, b) => a.checked_add(b),
                (Alu::Sub, a, b) => a.checked_sub(b),
                (Alu::Mul, slope, 0) => slope.checked_mul(width.signed(b.read(slots))),
                _ => None,
            },
            Op::Lea {
                address: Address {
                    base, index, shift, ..
                },
                ..
            } => self.now[base]?.checked_add(self.now[index]?.checked_mul(1 << shift)?),
            Op::Compare { test, .. } => self.of_test(test, slots),
            _ => None,
        }
    }
}
