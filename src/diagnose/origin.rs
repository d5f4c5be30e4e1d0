//! Follows a value back through moves, loads and stores to the line that computed it.

use super::scene::Position;
use super::shadow::{self, Shadow, WORD};
use super::{Inquiry, Moment, Target};
use crate::machine::{Alu, Effect, Instruction, Observer, Op, Reach, Slot, Slots, State, Value};

/// How many of the last instructions are followed.
const FOLLOWED: u64 = 2_000;

struct Follower {
    position: Position,
    slots: Slots<Option<Moment>>,
    memory: Shadow<Option<Moment>>,
}

impl Follower {
    fn of(&self, value: Value) -> Option<Moment> {
        match value {
            Value::Slot(slot) if slot != Slot::ZERO => self.slots[slot],
            _ => self.position.last,
        }
    }

    fn store(&mut self, reach: Reach, origin: Option<Moment>) {
        shadow::words(reach).for_each(|word| *self.memory.at(word) = origin);
    }
}

impl Observer for Follower {
    fn before(&mut self, state: &State, instruction: &Instruction) {
        self.position.advance(state, instruction);
    }

    fn op(&mut self, state: &State, op: &Op) {
        let is_zero = |value| value == Value::Const(0) || value == Value::Slot(Slot::ZERO);
        let origin = match *op {
            Op::Store { from, place } => {
                let address = place.address.resolve(&state.slots).min(i64::MAX as u64);
                return self.store(
                    Reach {
                        address,
                        size: place.width.bytes(),
                        write: true,
                    },
                    self.of(from),
                );
            }
            Op::Load { place, .. } => *self.memory.at(place.address.resolve(&state.slots) / WORD),
            Op::Move { from, .. } | Op::Extend { from, .. } | Op::Insert { from, .. } => {
                self.of(from)
            }
            Op::Alu {
                op: Alu::Add | Alu::Or,
                a,
                b,
                ..
            } if is_zero(a) || is_zero(b) => self.of(if is_zero(a) { b } else { a }),
            _ => self.position.last,
        };
        if let Some(to) = op.written() {
            self.slots[to] = origin;
        }
    }

    fn effect(&mut self, _: &State, effect: &Effect) {
        match *effect {
            Effect::Set(slot) | Effect::Destroyed(slot) => self.slots[slot] = self.position.last,
            Effect::Reached(reach) if reach.write => self.store(reach, self.position.last),
            _ => {}
        }
    }
}

impl Inquiry<'_> {
    /// The line that computed what a target holds, if that was near the end of the run.
    pub fn origin(&mut self, target: &Target) -> Option<Moment> {
        let start = self.instructions.saturating_sub(FOLLOWED);
        let position = Position::new(self.scene.image);
        let mut follower = Follower {
            position,
            slots: Slots::default(),
            memory: Shadow::default(),
        };
        self.replay_from(start, &mut follower);
        match target {
            Target::Register(field) => follower.slots[field.slot],
            Target::Memory(range) => *follower.memory.at(range.start / WORD),
            Target::Output { .. } => None,
        }
    }
}
