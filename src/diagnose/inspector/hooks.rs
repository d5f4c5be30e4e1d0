//! Passes each event of a run to the watchers that it concerns.

use std::ops::ControlFlow;

use super::Inspector;
use crate::diagnose::lost_return::{Astray, Custody};
use crate::diagnose::shadow::WORD;
use crate::diagnose::stale_register::{self, Spoiled};
use crate::diagnose::uninitialised::{self, Use};
use crate::diagnose::{Event, Finding, Kind, Scene};
use crate::isa::Link;
use crate::machine::{Effect, Flow, Instruction, Observer, Op, Part, Reach, Slot, State, Transfer};

impl Inspector<'_> {
    pub(super) fn note(
        &mut self,
        kind: Kind,
        pc: u64,
        explain: impl FnOnce(&Scene<'_>) -> Finding,
    ) {
        self.notebook
            .note(&self.scene, kind, pc, true, || explain(&self.scene));
    }

    #[inline]
    pub(super) fn note_unset(&mut self, found: Option<Use>) {
        if let Some(found) = found {
            let now = self.position.now();
            self.note(Kind::Uninitialised, found.0.line(now).pc, |scene| {
                uninitialised::explain(scene, found, now)
            });
        }
    }

    #[inline]
    fn note_stale(&mut self, found: Option<(Slot, Spoiled)>) {
        if let Some((slot, cause)) = found {
            let now = self.position.now();
            let explain = || stale_register::explain(&self.scene, now, slot, cause);
            self.notebook.note(
                &self.scene,
                Kind::StaleRegister,
                now.pc,
                cause.overwritten,
                explain,
            );
        }
    }

    fn leaves_trail(&self, state: &State) -> bool {
        state.instructions() >= self.trail_start && self.position.is_own
    }

    fn add_to_trail(&mut self, state: &State, instruction: &Instruction) {
        self.trail.push(self.position.now(), state, instruction);
        if let (Flow::Return, Some(step)) = (instruction.flow, self.trail.0.last_mut()) {
            step.linker = match self.scene.abi.link {
                Link::Register(slot) => self.register_writers[slot],
                Link::Stack => *self.stack_writers.at(state.stack_pointer() / WORD),
                Link::Memory(_) => self.link_writer,
            };
        }
    }

    fn went_astray(&mut self, state: &State) {
        if let (None, Some(frame), Some(custody)) = (
            &self.found.cause,
            self.calls.frames().last(),
            self.custody.last(),
        ) {
            let depth = self.calls.frames().len() - 1;
            let changed = self
                .judging
                .then(|| self.saved.changed(depth, &state.slots));
            let misrestored: Vec<u64> = changed
                .into_iter()
                .flatten()
                .map(|slot| state.slots[slot])
                .collect();
            let stack_mover = self.register_writers[self.scene.abi.stack_pointer];
            let astray = Astray {
                scene: &self.scene,
                state,
                frame,
                custody,
                returning: self.position.now(),
                stack_mover,
                misrestored: &misrestored,
            };
            let word = self.scene.abi.word.bytes();
            let last_writer = |address: u64| {
                let words = address / WORD..(address + word).div_ceil(WORD);
                words
                    .filter_map(|word| *self.stack_writers.at(word))
                    .max_by_key(|moment| moment.step)
            };
            let cause = astray.explain(last_writer);
            // A callee that left the stack unbalanced is where the trouble began.
            let follows = cause
                .as_ref()
                .is_some_and(|cause| cause.kind == Kind::StackImbalance);
            let earlier = self
                .notebook
                .first(Kind::StackImbalance)
                .filter(|_| follows);
            self.found.cause = earlier.cloned().or(cause);
            self.judging &= self.found.cause.is_none();
        }
    }
}

impl Observer for Inspector<'_> {
    #[inline]
    fn before(&mut self, state: &State, instruction: &Instruction) {
        self.position.advance(state, instruction);
        (self.pc, self.stack_pointer_before) = (Some(instruction.pc), state.stack_pointer());
        if self.leaves_trail(state) {
            self.add_to_trail(state, instruction);
        }
        self.judging &= !state.world.devices.has_handled();
        if self.judging {
            self.moves_stack =
                instruction.writes & self.scene.abi.stack_pointer.register_bit() != 0;
            self.caller_frames.before(instruction);
            self.uninitialised.before(instruction);
            let stale = self.stale.relied_on(state, instruction);
            self.note_stale(stale.filter(|_| self.position.is_own));
        }
    }

    #[inline]
    fn op(&mut self, state: &State, op: &Op) {
        self.calls.op(state, op);
        self.is_in_call = matches!(op, Op::Trap { .. });
        if let (Op::Store { from, place }, Some(frame), Some(custody)) =
            (op, self.calls.frames().last(), self.custody.last_mut())
        {
            let abi = self.scene.abi;
            if frame.return_address == Some(abi.addressing.address(from.read(&state.slots))) {
                let address = place.address.resolve(&state.slots);
                if abi.link != Link::Memory(address) && abi.link != Link::Stack {
                    custody.copied_to(address, self.position.now());
                }
            }
        }
        if self.judging {
            self.caller_frames.op(op);
            let unset = self.uninitialised.op(state, op, self.position.now());
            self.note_unset(unset);
        }
    }

    #[inline]
    fn accessed(&mut self, state: &State, reach: Reach) {
        if !reach.write && self.leaves_trail(state) {
            self.trail.loaded(state, reach);
        }
        if reach.write {
            self.stored(state, reach, false);
        } else if self.judging {
            self.loaded(state, reach);
        }
    }

    fn effect(&mut self, state: &State, effect: &Effect) {
        let now = self.position.now();
        match *effect {
            Effect::Set(slot) => {
                self.register_writers[slot] = self.position.last;
                self.stale.set_by_call(slot);
                self.caller_frames.replaced(slot);
            }
            Effect::Destroyed(slot) => {
                self.register_writers[slot] = self.position.last;
                self.stale.destroyed(slot, now.pc);
                self.caller_frames.replaced(slot);
                if self.judging && Some(slot) == self.library_sign {
                    self.calls_library(state);
                }
            }
            Effect::Reached(reach) if reach.write => self.stored(state, reach, true),
            Effect::Reached(reach) if self.judging && self.is_on_stack(state, reach) => {
                self.caller_frames.loaded(state, reach)
            }
            Effect::Used(slot, _) if self.judging => {
                let stale = self.stale.passed(slot);
                self.note_stale(stale);
            }
            Effect::Note {
                kind,
                ref message,
                help,
            } => {
                self.note(kind.into(), now.pc, |scene| {
                    scene.blame(Finding::new(kind.into(), message).help(help), now)
                });
            }
            _ => {}
        }
        if self.judging {
            let unset = self.uninitialised.effect(effect);
            self.note_unset(unset);
        }
    }

    #[inline]
    fn after(
        &mut self,
        state: &State,
        instruction: &Instruction,
        transfer: Option<Transfer>,
    ) -> ControlFlow<()> {
        let abi = self.scene.abi;
        let link_written = matches!(abi.link, Link::Register(slot) if instruction.writes & slot.register_bit() != 0);
        if (std::mem::take(&mut self.link_written) || link_written)
            && instruction.part != Part::Head
            && let (Some(frame), Some(custody)) =
                (self.calls.frames().last(), self.custody.last_mut())
        {
            custody.link_written(
                abi,
                frame,
                state,
                Transfer::made(transfer),
                self.position.now(),
            );
        }
        if instruction.flow != Transfer::made(transfer) {
            self.trail.not_taken(instruction.pc);
        }
        self.stale.wrote(instruction.writes);
        if self.judging {
            self.caller_frames.after(state);
        }
        self.calls.after(state, instruction, transfer)?;
        match self.calls.event() {
            Some(Event::Called) => {
                let depth = self.calls.frames().len() - 1;
                self.judging &= self.calls.is_complete();
                self.custody.resize(depth, Custody::default());
                self.custody.push(Custody::default());
                if self.judging {
                    self.saved.enter(depth, &state.slots);
                    self.stale.called(depth);
                    self.caller_frames.called(depth, state);
                    self.red_zone.calls(
                        depth.saturating_sub(1),
                        self.stack_pointer_before,
                        instruction.pc,
                    );
                }
            }
            Some(Event::Returned(frame)) => self.returned(state, &frame),
            Some(Event::Astray) => self.went_astray(state),
            None => {}
        }
        if !self.caller_frames.found.is_empty() {
            self.note_trespasses();
        }
        Slot::each(instruction.writes)
            .for_each(|slot| self.register_writers[slot] = self.position.last);
        ControlFlow::Continue(())
    }
}
