//! Puts a fault of the machine into the student's words.

use super::trail::Trail;
use super::{Finding, Kind, Moment, Scene};
use crate::asm::LineKind;
use crate::isa::{Duty, Link};
use crate::machine::{Fault, FaultKind, Flow, Instruction, Op, Part, Slot, Slots, State, Stop};

const REGISTERS_SHOWN: usize = 4;

impl From<FaultKind> for Kind {
    fn from(kind: FaultKind) -> Self {
        match kind {
            FaultKind::BadAddress => Kind::BadAddress,
            FaultKind::BadJump => Kind::BadJump,
            FaultKind::Misaligned => Kind::Misaligned,
            FaultKind::DivideByZero => Kind::DivideByZero,
            FaultKind::Overflow => Kind::Overflow,
            FaultKind::BadCall => Kind::BadCall,
            FaultKind::StackOverflow => Kind::StackOverflow,
            FaultKind::StackUnderflow => Kind::StackUnderflow,
        }
    }
}

impl Kind {
    /// The problem that it is for a run to end so, if it is one.
    pub(crate) fn of_stop(stop: &Stop) -> Option<Self> {
        match stop {
            Stop::Fault(fault) => Some(fault.kind.into()),
            Stop::EndlessLoop { .. } => Some(Kind::EndlessLoop),
            Stop::Limit(_) => Some(Kind::Limit),
            Stop::Exit(_) | Stop::Returned | Stop::Reached | Stop::Paused => None,
        }
    }
}

pub(crate) struct Faulted<'a> {
    pub scene: &'a Scene<'a>,
    pub state: &'a State,
    pub fault: &'a Fault,
    /// The faulting instruction or, after a bad jump, the one that ran before.
    pub instruction: Option<&'a Instruction>,
    /// The line that last wrote each register.
    pub writers: &'a Slots<Option<Moment>>,
    pub trail: &'a Trail,
    /// The student's line that ran last.
    pub last: Option<Moment>,
}

impl Faulted<'_> {
    pub(crate) fn explain(&self) -> Finding {
        let (scene, fault) = (self.scene, self.fault);
        let kind = Kind::from(fault.kind);
        let (message, help) = match (fault.kind, fault.reach) {
            (_, Some(reach)) => self.bad_access(reach),
            (FaultKind::BadJump, None) => self.bad_jump(),
            _ => (lowered(kind.meaning()), lowered(kind.advice())),
        };
        let finding = Finding::new(kind, fault.message.clone().unwrap_or(message))
            .help(fault.help.clone().unwrap_or(help));
        let mut finding = scene.blame(finding, self.last);
        let Some(instruction) = self.instruction else {
            return finding;
        };
        if scene.loc(instruction.pc).is_none() {
            let inside = scene
                .image
                .nearest_label(instruction.pc)
                .map_or("the function that it calls".to_owned(), |label| {
                    format!("`{}`", label.name)
                });
            return finding.details([format!(
                "it happened inside {inside}: check what this line passes to it"
            )]);
        }
        if let (Part::Slot, Some(branch)) = (instruction.part, scene.loc(instruction.next)) {
            finding = finding.details([format!(
                "it is in the delay slot of line {}, so it runs before that branch takes effect",
                branch.line
            )]);
        }
        for slot in self.culprits() {
            let (name, value) = (
                scene.register_name(slot, instruction.pc),
                self.state.slots[slot],
            );
            let is_pointer = slot == scene.abi.stack_pointer
                || value.abs_diff(self.state.stack_pointer()) < 1 << 20 && value >= 1 << 20;
            let value = if is_pointer {
                scene.hex(value)
            } else {
                scene.number(value)
            };
            let writer = self.writers[slot].and_then(|moment| scene.excerpt(moment.pc));
            finding = match writer.filter(|writer| Some(writer) != finding.at.as_ref()) {
                Some(writer) => {
                    finding.related(Some(writer), format!("`{name}` became {value} here"))
                }
                // The assembler's own register, which the line does not name.
                None if self.writers[slot].is_some()
                    && scene.abi.with_duty(Duty::Reserved) & slot.register_bit() != 0 =>
                {
                    finding
                }
                None => finding.details([format!("`{name}` is {value}")]),
            };
        }
        if fault.kind == FaultKind::Overflow
            && instruction.writes & scene.abi.stack_pointer.register_bit() != 0
        {
            finding.message =
                "the stack pointer has risen far past the start of the stack, until it overflowed"
                    .to_owned();
            finding.help = Some("more is released than was taken: look for a loop that pops, or returns, once too often".to_owned());
        }
        self.add_history(finding)
    }

    /// Shows the earlier line that let the fault come about.
    fn add_history(&self, finding: Finding) -> Finding {
        let (scene, steps) = (self.scene, &self.trail.0);
        let Some((last, earlier)) = steps.split_last() else {
            return finding;
        };
        if self.fault.kind == FaultKind::BadJump {
            return finding.related(
                last.linker.and_then(|moment| scene.excerpt(moment.pc)),
                "the address comes from here",
            );
        }
        let round_before = earlier
            .iter()
            .rposition(|step| step.moment.pc == last.moment.pc);
        let branch = earlier.iter().rposition(|step| step.fork.is_some());
        match (self.fault.kind, round_before, branch) {
            (FaultKind::BadAddress, Some(before), Some(branch))
                if before < branch && !self.is_in_call() =>
            {
                let values = self
                    .trail
                    .values_at(scene, branch)
                    .map_or_else(String::new, |values| format!(": {values}"));
                finding.related(
                    scene.excerpt(steps[branch].moment.pc),
                    format!("this let it go round again{values}"),
                )
            }
            _ => finding,
        }
    }

    fn is_in_call(&self) -> bool {
        let mut ops = self.instruction.iter().flat_map(|it| &it.ops);
        ops.any(|op| matches!(op, Op::Trap { .. }))
    }

    /// The registers that made the address, or else all that the instruction read.
    pub(super) fn culprits(&self) -> impl Iterator<Item = Slot> {
        let in_address = |op: &Op| match op {
            Op::Load { place, .. } | Op::Store { place, .. } => {
                place.address.base.register_bit() | place.address.index.register_bit()
            }
            _ => 0,
        };
        let set = self
            .instruction
            .map_or(0, |instruction| match self.fault.reach {
                Some(_) => instruction
                    .ops
                    .iter()
                    .fold(0, |set, op| set | in_address(op)),
                None if instruction.flow == Flow::Return && self.scene.abi.link == Link::Stack => 0,
                None => instruction.reads,
            });
        let is_integer = |slot: &Slot| {
            self.scene
                .abi
                .register(*slot)
                .is_some_and(|register| !register.float)
        };
        Slot::each(set).filter(is_integer).take(REGISTERS_SHOWN)
    }

    fn bad_jump(&self) -> (String, String) {
        let (scene, target) = (self.scene, self.state.pc);
        if self
            .instruction
            .is_some_and(|instruction| instruction.next == target)
        {
            let help = "end a function with a return, and a program with an exit";
            return (
                "the program runs on past this line, where there is no more code".to_owned(),
                help.to_owned(),
            );
        }
        if let Link::Memory(link) = scene.abi.link {
            let (cell, idioms) = (scene.hex(link), scene.abi.idioms);
            let unlinked = self
                .trail
                .0
                .last()
                .is_some_and(|step| step.flow == Flow::Return && step.linker.is_none());
            if let Some(jump) = idioms.jump_through_link
                && target == link
            {
                let help = format!("to go to the address that the cell holds, write {jump}");
                return (
                    format!("this jumps to cell {cell} itself, which holds no instruction"),
                    help,
                );
            } else if let Some(set_link) = idioms.set_link
                && target == 0
                && unlinked
                && scene.abi.linked_address(self.state) == 0
            {
                let help = format!(
                    "before jumping to a function, store the address to come back to: {set_link}"
                );
                return (
                    format!("this jumps to 0x00: no return address was ever stored in cell {cell}"),
                    help,
                );
            }
        }
        let place = match scene.image.line_at(target) {
            Some(line) if line.kind == LineKind::Instruction => "in the middle of an instruction",
            Some(_) => "which holds data, not code",
            None => "where there is no instruction",
        };
        (
            format!("this jumps to {}, {place}", scene.hex(target)),
            lowered(Kind::BadJump.advice()),
        )
    }
}

/// A sentence of the manual, in the style of a message.
pub(crate) fn lowered(sentence: &str) -> String {
    let (first, rest) = sentence.trim_end_matches('.').split_at(1);
    first.to_lowercase() + rest
}
