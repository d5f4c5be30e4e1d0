//! The close look at a run: feeds each kind's watcher, and gathers what they find.

use std::ops::ControlFlow;

use super::fault::Faulted;
use super::lost_return::{Astray, Custody};
use super::notebook::Notebook;
use super::promises::{self, Saved};
use super::scene::Position;
use super::shadow::{self, Shadow, WORD};
use super::stale_register::{self, Spoiled, StaleRegisters};
use super::trail::{REMEMBERED, Trail};
use super::uninitialised::{self, Uninitialised, Use};
use super::{
    Calls, Event, Extent, Finding, Frame, Inquiry, Kind, Moment, Scene, Stage, below_stack,
    endless_loop, stack_overflow,
};
use crate::isa::Link;
use crate::machine::{
    Effect, FaultKind, Flow, Instruction, Machine, Observer, Op, Reach, Slot, Slots, State, Stop,
};

/// How many instructions [`Extent::Ends`] watches at the start.
const HEAD: u64 = 10_000;

#[derive(Clone, Debug, Default)]
pub struct Inspection {
    /// Why a return went astray. It explains a failure, and must never make one.
    pub cause: Option<Finding>,
    /// The fault, endless loop or limit that ended the run.
    pub ending: Option<Finding>,
    pub notes: Vec<Finding>,
    /// The line that read an unset value which a checked result came from.
    pub unset_result: Option<Moment>,
    /// The student's line that ran last.
    pub last: Option<Moment>,
}

struct Inspector<'a> {
    scene: Scene<'a>,
    found: Inspection,
    notebook: Notebook,
    /// Conventions are judged until a part of the run is skipped, or a return goes astray.
    judging: bool,
    called: bool,
    position: Position,
    trail: Trail,
    /// The count of instructions from which the trail is kept.
    trail_start: u64,
    /// The line that last wrote the link cell.
    link_writer: Option<Moment>,
    calls: Calls,
    early_frames: Vec<Frame>,
    custody: Vec<Custody>,
    saved: Saved,
    stale: StaleRegisters,
    uninitialised: Uninitialised,
    register_writers: Slots<Option<Moment>>,
    stack_writers: Shadow<Option<Moment>>,
    /// Of the instruction that is running, or that ran last.
    pc: Option<u64>,
    stack_pointer_before: u64,
    link_written: bool,
}

impl Inquiry<'_> {
    pub fn inspect(&mut self, extent: Extent) -> Inspection {
        let (stop, instructions) = (self.stop, self.instructions);
        let (end, resume) = match extent {
            Extent::First(count) if count < instructions => (count, 0),
            Extent::Ends => (self.end(), instructions.saturating_sub(REMEMBERED)),
            _ => (self.end(), 0),
        };
        let mut inspector = Box::new(Inspector::new(self.scene));
        if Kind::of_stop(stop).is_some() {
            inspector.trail_start = instructions.saturating_sub(REMEMBERED);
        }
        self.replay(|machine, stage| {
            let reached = inspector.watch(machine, stage, resume, end);
            if reached != Stop::Returned && end >= instructions {
                inspector.found.ending = inspector.ending(machine, stop);
            }
            reached
        });
        Inspection {
            last: inspector.position.last,
            notes: inspector.notebook.into_findings(),
            ..inspector.found
        }
    }
}

impl<'a> Inspector<'a> {
    fn new(scene: Scene<'a>) -> Self {
        Self {
            scene,
            found: Inspection::default(),
            notebook: Notebook::default(),
            judging: false,
            called: false,
            position: Position::new(scene.image),
            trail: Trail::default(),
            trail_start: u64::MAX,
            link_writer: None,
            calls: Calls::new(scene.abi),
            early_frames: Vec::new(),
            custody: Vec::new(),
            saved: Saved::new(scene.abi),
            stale: StaleRegisters::new(scene.abi),
            uninitialised: Uninitialised::default(),
            register_writers: Slots::default(),
            stack_writers: Shadow::default(),
            pc: None,
            stack_pointer_before: 0,
            link_written: false,
        }
    }

    /// Watches one stage up to `end`, leaving out what lies between [`HEAD`] and `resume`.
    fn watch(&mut self, machine: &mut Machine, stage: &Stage<'_>, resume: u64, end: u64) -> Stop {
        let (abi, state) = (self.scene.abi, &machine.state);
        (self.judging, self.called, self.register_writers) =
            (abi.has_conventions, stage.called, Slots::default());
        self.calls.begin(state);
        self.custody = vec![Custody::default()];
        self.saved.enter(0, &state.slots);
        self.uninitialised.begin(abi, state, stage);
        self.stale.begin(self.uninitialised.set_registers());
        if resume > HEAD.max(state.instructions()) {
            let Stop::Paused = machine.observe(HEAD, self) else {
                return machine.run_until(end);
            };
            self.early_frames = self.calls.frames().to_vec();
            self.calls.skip();
            (self.judging, self.register_writers) = Default::default();
            machine.run_until(resume);
        }
        let stop = machine.observe(end, self);
        if self.judging && matches!(stop, Stop::Returned | Stop::Reached | Stop::Exit(_)) {
            let unset = stage
                .checked
                .iter()
                .find_map(|target| self.uninitialised.checked(target));
            self.found.unset_result = unset.and_then(|(origin, _)| origin.reader);
            self.note_unset(unset);
        }
        stop
    }

    fn ending(&self, machine: &Machine, stop: &Stop) -> Option<Finding> {
        let (scene, state, frames) = (&self.scene, &*machine.state, self.calls.frames());
        let last = self.position.last;
        let mut finding = match stop {
            Stop::EndlessLoop { period } => {
                endless_loop::proven(scene, &self.trail, *period, state.instructions())
            }
            Stop::Limit(resource) => {
                endless_loop::limit(scene, &self.trail, *resource, state.limits())
            }
            Stop::Fault(fault) if fault.kind == FaultKind::StackOverflow => {
                let early = if self.early_frames.is_empty() {
                    frames
                } else {
                    &self.early_frames
                };
                let mut finding =
                    scene.blame(stack_overflow::explain(scene, state, frames, early), last);
                finding
                    .related
                    .retain(|related| Some(&related.at) != finding.at.as_ref());
                return Some(finding.label("the stack ran out here"));
            }
            Stop::Fault(fault) => {
                let instruction = self.pc.and_then(|pc| machine.instruction_at(pc).ok());
                let (instruction, writers) = (instruction.as_ref(), &self.register_writers);
                Faulted {
                    scene,
                    state,
                    fault,
                    instruction,
                    writers,
                    trail: &self.trail,
                    last,
                }
                .explain()
            }
            _ => return None,
        };
        if self.found.cause.is_some() {
            finding.related.clear();
            finding.help = Some("this follows from the problem above".to_owned());
        }
        Some(finding.details(stack_overflow::chain(
            scene,
            frames,
            self.calls.is_complete(),
        )))
    }

    fn note(&mut self, kind: Kind, pc: u64, explain: impl FnOnce(&Scene<'_>) -> Finding) {
        self.notebook
            .note(&self.scene, kind, pc, true, || explain(&self.scene));
    }

    #[inline]
    fn note_unset(&mut self, found: Option<Use>) {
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

    fn stored(&mut self, state: &State, reach: Reach) {
        let (abi, stack) = (self.scene.abi, state.stack());
        if abi.link == Link::Memory(reach.address) {
            (self.link_written, self.link_writer) = (true, self.position.last);
        }
        let depth = stack.depth_at(reach.address / abi.unit);
        if depth.unsigned_abs() <= stack.limit {
            shadow::words(reach).for_each(|word| *self.stack_writers.at(word) = self.position.last);
        }
    }

    fn returned(&mut self, state: &State, frame: &Frame) {
        let (abi, depth) = (self.scene.abi, self.calls.frames().len());
        self.custody.truncate(depth);
        if let Some(caller) = self.custody.last_mut() {
            caller.callee_returned(state.pc);
        }
        // The function that a test calls is judged for the verdict, not here.
        if !self.judging || depth == 0 && self.called {
            return;
        }
        self.stale.returned(depth, frame, state);
        if !self.position.is_own {
            return;
        }
        let now = self.position.now();
        let by = promises::imbalance(abi, frame.stack_pointer, state.stack_pointer());
        // `ret 8` takes its arguments off, by a convention of its own.
        let pops_arguments =
            abi.link == Link::Stack && self.stack_pointer_before >= frame.stack_pointer;
        if by != 0 && !pops_arguments {
            let mover = self.register_writers[abi.stack_pointer];
            self.note(Kind::StackImbalance, now.pc, |scene| {
                promises::unbalanced(scene, frame.entry, by, Some(now), mover)
            });
        }
        let changed: Vec<Slot> = self.saved.changed(depth, &state.slots).collect();
        for slot in changed
            .into_iter()
            .filter(|&slot| state.slots[slot] != state.pc)
        {
            let writer = self.register_writers[slot].unwrap_or(now);
            self.note(Kind::ClobberedRegister, writer.pc, |scene| {
                promises::clobbered(scene, frame.entry, slot, Some(writer), Some(now))
            });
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
        if self.judging {
            self.uninitialised.before(instruction);
            let stale = self.stale.relied_on(state, instruction);
            self.note_stale(stale.filter(|_| self.position.is_own));
        }
    }

    #[inline]
    fn op(&mut self, state: &State, op: &Op) {
        self.calls.op(state, op);
        if let (Op::Store { from, place }, Some(frame), Some(custody)) =
            (op, self.calls.frames().last(), self.custody.last_mut())
        {
            let abi = self.scene.abi;
            if frame.return_address == Some(from.read(&state.slots).wrapping_mul(abi.unit)) {
                let address = place.address.resolve(&state.slots);
                if abi.link != Link::Memory(address) && abi.link != Link::Stack {
                    custody.copied_to(address, self.position.now());
                }
            }
        }
        if self.judging {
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
            self.stored(state, reach);
        } else if self.judging
            && let Some(distance) = below_stack::overhang(
                self.scene.abi,
                state,
                self.stack_pointer_before,
                reach.address,
            )
            && let Some(storing) = *self.stack_writers.at(reach.address / WORD)
        {
            let now = self.position.now();
            // One pseudo-instruction may release a frame and then read from it.
            let mover = self.register_writers[self.scene.abi.stack_pointer].unwrap_or_default();
            if self.scene.loc(mover.pc) != self.scene.loc(now.pc) {
                self.note(Kind::BelowStack, storing.pc, |scene| {
                    below_stack::explain(scene, storing, now, distance)
                });
            }
        }
    }

    fn effect(&mut self, state: &State, effect: &Effect) {
        let now = self.position.now();
        match *effect {
            Effect::Set(slot) => {
                self.register_writers[slot] = self.position.last;
                self.stale.wrote(slot.register_bit());
            }
            Effect::Destroyed(slot) => {
                self.register_writers[slot] = self.position.last;
                self.stale.destroyed(slot, now.pc);
            }
            Effect::Reached(reach) if reach.write => self.stored(state, reach),
            Effect::Used(slot, _) if self.judging => {
                let stale = self.stale.used(slot);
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
    fn after(&mut self, state: &State, instruction: &Instruction) -> ControlFlow<()> {
        let abi = self.scene.abi;
        let link_written = matches!(abi.link, Link::Register(slot) if instruction.writes & slot.register_bit() != 0);
        if (std::mem::take(&mut self.link_written) || link_written)
            && let (Some(frame), Some(custody)) =
                (self.calls.frames().last(), self.custody.last_mut())
        {
            custody.link_written(abi, frame, state, instruction, self.position.now());
        }
        self.stale.wrote(instruction.writes);
        self.calls.after(state, instruction)?;
        match self.calls.event() {
            Some(Event::Called) => {
                let depth = self.calls.frames().len() - 1;
                self.judging &= self.calls.is_complete();
                self.custody.resize(depth, Custody::default());
                self.custody.push(Custody::default());
                if self.judging {
                    self.saved.enter(depth, &state.slots);
                    self.stale.called(depth);
                }
            }
            Some(Event::Returned(frame)) => self.returned(state, &frame),
            Some(Event::Astray) => self.went_astray(state),
            None => {}
        }
        Slot::each(instruction.writes)
            .for_each(|slot| self.register_writers[slot] = self.position.last);
        ControlFlow::Continue(())
    }
}
