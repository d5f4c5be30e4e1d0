//! The close look at a run: holds each kind's watcher, and gathers what they find.

mod frames;
mod hooks;

use super::caller_frame::CallerFrames;
use super::fault::Faulted;
use super::lost_return::Custody;
use super::notebook::Notebook;
use super::promises::Saved;
use super::red_zone::RedZone;
use super::scene::Position;
use super::shadow::Shadow;
use super::stale_register::StaleRegisters;
use super::trail::{REMEMBERED, Trail};
use super::uninitialised::Uninitialised;
use super::{
    Calls, Extent, Finding, Frame, Inquiry, Kind, Moment, Scene, Stage, Target, devices,
    endless_loop, stack_overflow,
};
use crate::isa::Duty;
use crate::machine::{FaultKind, Machine, Slot, Slots, Stop};

/// How many instructions [`Extent::Ends`] watches at the start.
const HEAD: u64 = 10_000;

#[derive(Clone, Debug, Default)]
pub(crate) struct Inspection {
    /// Why a return went astray. It explains a failure, and must never make one.
    pub cause: Option<Finding>,
    /// The fault, endless loop or limit that ended the run.
    pub ending: Option<Finding>,
    pub notes: Vec<Finding>,
    /// The line that read an unset value which a checked result came from.
    pub unset_result: Option<Moment>,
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
    /// The registers that the test wants a value in.
    checked_registers: u128,
    caller_frames: CallerFrames,
    red_zone: RedZone,
    /// A register that every library call destroys, and no system call.
    library_sign: Option<Slot>,
    stale: StaleRegisters,
    uninitialised: Uninitialised,
    register_writers: Slots<Option<Moment>>,
    stack_writers: Shadow<Option<Moment>>,
    /// Of the instruction that is running, or that ran last.
    pc: Option<u64>,
    stack_pointer_before: u64,
    moves_stack: bool,
    link_written: bool,
    /// Whether the last operation was a system or library call.
    is_in_call: bool,
}

impl Inquiry<'_> {
    pub(crate) fn inspect(&mut self, extent: Extent) -> Inspection {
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
        if let Stop::Fault(fault) = stop
            && inspector.is_in_call
            && inspector.found.cause.is_none()
            && !matches!(fault.kind, FaultKind::BadJump | FaultKind::StackOverflow)
        {
            let ending = inspector.found.ending.take();
            inspector.found.ending = ending.map(|it| self.add_failed_call(it, fault.reach));
        }
        Inspection {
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
            checked_registers: 0,
            caller_frames: CallerFrames::new(scene.abi),
            red_zone: RedZone::default(),
            library_sign: scene
                .abi
                .arguments
                .first()
                .copied()
                .or(Slot::each(scene.abi.with_duty(Duty::Scratch)).next()),
            stale: StaleRegisters::new(scene.abi),
            uninitialised: Uninitialised::default(),
            register_writers: Slots::default(),
            stack_writers: Shadow::default(),
            pc: None,
            stack_pointer_before: 0,
            moves_stack: false,
            link_written: false,
            is_in_call: false,
        }
    }

    /// Watches one stage up to `end`, leaving out what lies between [`HEAD`] and `resume`.
    fn watch(&mut self, machine: &mut Machine, stage: &Stage<'_>, resume: u64, end: u64) -> Stop {
        let (abi, state) = (self.scene.abi, &machine.state);
        (self.judging, self.called, self.register_writers) = (
            abi.convention.keeps_promises,
            stage.called,
            Slots::default(),
        );
        self.calls.begin(state);
        self.custody = vec![Custody::default()];
        self.saved.enter(0, &state.slots);
        self.checked_registers = stage.checked.iter().fold(0, |set, target| match target {
            Target::Register(field) => set | field.slot.register_bit(),
            _ => set,
        });
        self.caller_frames.begin(state, stage);
        self.red_zone = RedZone::default();
        self.uninitialised.begin(abi, state, stage);
        let set = self.uninitialised.set_registers();
        // Of what start-up leaves in registers, a `main` is seldom after more than `argc` and `argv`.
        let known = abi.arguments.iter().take(2).chain(stage.given);
        let meant = known.fold(0, |set, slot| set | slot.register_bit());
        self.stale
            .begin(set, if stage.called { set } else { meant });
        if resume > HEAD.max(state.instructions()) {
            let Stop::Paused = machine.observe(HEAD, self) else {
                return machine.run_until(end);
            };
            self.early_frames = self.calls.frames().to_vec();
            self.calls.skip();
            (self.judging, self.register_writers) = Default::default();
            stage.skip_to(machine, resume);
        }
        let stop = machine.observe(end, self);
        if self.judging && matches!(stop, Stop::Returned | Stop::Reached | Stop::Exit(_)) {
            let unset = stage
                .checked
                .iter()
                .find_map(|target| self.uninitialised.checked(target));
            self.found.unset_result = unset.and_then(|(origin, _)| origin.reader);
            self.note_unset(unset);
            self.caller_frames.ended();
            self.note_trespasses();
        }
        stop
    }

    fn ending(&self, machine: &mut Machine, stop: &Stop) -> Option<Finding> {
        let shortest = matches!(stop, Stop::EndlessLoop { .. }).then(|| machine.shortest_period());
        let (scene, state, frames) = (&self.scene, &*machine.state, self.calls.frames());
        let last = self.position.last;
        let mut finding = match stop {
            Stop::EndlessLoop { period } => {
                let periods = [*period, shortest.flatten().unwrap_or(*period)];
                endless_loop::proven(scene, &self.trail, periods, state.instructions())
            }
            Stop::Limit(resource) => {
                endless_loop::limit(scene, &self.trail, *resource, state.limits(), frames.len())
            }
            Stop::Fault(fault) if fault.kind == FaultKind::StackOverflow => {
                let early = if self.early_frames.is_empty() {
                    frames
                } else {
                    &self.early_frames
                };
                let finding =
                    scene.blame(stack_overflow::explain(scene, state, frames, early), last);
                let at = finding.at.clone();
                return Some(finding.without_related(at).label("the stack ran out here"));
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
        finding = devices::add_waiting(scene, state, stop, finding);
        if self.found.cause.is_some() {
            finding = finding.following();
        }
        // A call that found no code opened no function.
        let frames = match (stop, frames.split_last()) {
            (Stop::Fault(fault), Some((newest, older)))
                if fault.kind == FaultKind::BadJump && newest.entry == state.pc =>
            {
                older
            }
            _ => frames,
        };
        Some(finding.details(stack_overflow::chain(
            scene,
            frames,
            self.calls.is_complete(),
        )))
    }
}
