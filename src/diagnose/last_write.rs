//! Finds the student's line that last wrote a part of the final state.

use super::scene::Position;
use super::{Calls, Inquiry, Moment, Target};
use crate::machine::{Effect, Instruction, Observer, Op, Reach, Slot, State, Width};

/// Most results are written just before the end, so that much is searched first.
const TAIL: u64 = 200;
/// Each further search takes in this many times more.
const WIDENING: u64 = 32;

struct Watcher<'a> {
    target: &'a Target,
    position: Position,

    found: Option<Moment>,
}

impl Watcher<'_> {
    fn record_if(&mut self, hit: bool) {
        if hit {
            self.found = self.position.last;
        }
    }

    fn wrote_register(&mut self, slot: Slot, shift: u8, width: Width) {
        if let Target::Register(field) = self.target {
            self.record_if(
                slot == field.slot
                    && width.mask() << shift & field.width.mask() << field.shift != 0,
            );
        }
    }
}

impl Observer for Watcher<'_> {
    fn before(&mut self, state: &State, instruction: &Instruction) {
        self.position.advance(state, instruction);
    }

    #[inline]
    fn op(&mut self, _: &State, op: &Op) {
        match (self.target, *op) {
            (
                Target::Register(_),
                Op::Insert {
                    to, width, shift, ..
                },
            ) => self.wrote_register(to, shift, width),
            (Target::Register(_), _) => {
                self.wrote_register(op.written().unwrap_or(Slot::ZERO), 0, Width::W64)
            }
            _ => {}
        }
    }

    fn accessed(&mut self, _: &State, reach: Reach) {
        if let Target::Memory(range) = self.target {
            self.record_if(
                reach.write
                    && reach.address < range.end
                    && range.start < reach.address + reach.size,
            );
        }
    }

    fn effect(&mut self, state: &State, effect: &Effect) {
        match (effect, self.target) {
            (Effect::Set(slot) | Effect::Destroyed(slot), _) => {
                self.wrote_register(*slot, 0, Width::W64)
            }
            (Effect::Reached(reach), _) => self.accessed(state, *reach),
            (
                Effect::Wrote { file, range },
                Target::Output {
                    file: wanted,
                    offset,
                },
            ) => self.record_if(file == wanted && range.contains(offset)),
            _ => {}
        }
    }
}

impl Inquiry<'_> {
    /// What the lab's code or a library wrote is laid to the student's line that ran last.
    pub(crate) fn last_write(&mut self, target: &Target) -> Option<Moment> {
        self.search_backwards(target, |watcher| watcher.found)
    }

    /// The address of the call that the function running at a moment came from. The run must be
    /// watched from its start, so a late moment gets no answer.
    pub(crate) fn call_site_at(&mut self, moment: Moment) -> Option<u64> {
        const LATEST: u64 = 1_000_000;
        let mut calls = (moment.step <= LATEST).then(|| Calls::new(self.scene.abi))?;
        self.replay(|machine, _| {
            calls.begin(&machine.state);
            machine.observe(moment.step, &mut calls)
        });
        calls.frames().last()?.call_site
    }

    /// The student's line that ran last.
    pub(crate) fn last_line(&mut self) -> Option<Moment> {
        self.search_backwards(&Target::Memory(0..0), |watcher| watcher.position.last)
    }

    fn search_backwards(
        &mut self,
        target: &Target,
        answer: fn(&Watcher<'_>) -> Option<Moment>,
    ) -> Option<Moment> {
        let mut tail = TAIL;
        loop {
            let start = self.instructions.saturating_sub(tail);
            let mut watcher = Watcher {
                target,
                position: Position::new(self.scene.image),
                found: None,
            };
            self.replay_from(start, &mut watcher);
            match answer(&watcher) {
                None if start > 0 => tail = tail.saturating_mul(WIDENING),
                found => return found,
            }
        }
    }
}
