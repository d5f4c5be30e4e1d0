//! Branches that take effect one instruction late.
//!
//! Such a branch runs in three parts, so that neither engine needs to know of it. Its head is counted,
//! sets the link and keeps what the slot would overwrite. The slot comes next. Then its tail, which
//! is not counted, does all that a plain branch does, and so is what observers see as the branch.
//!
//! The slot and the tail run at addresses that no instruction has, but within their own lines. So a
//! jump to the slot's true address finds a plain instruction.

use std::ops::Range;

use super::{Flow, Instruction, Lowering, Op, Slot, Test, Value, Width};

/// The length of every instruction on a machine with delay slots.
pub(crate) const LENGTH: u64 = 4;
/// What is added to the address of a slot, and to that of a branch for its tail.
pub(crate) const MARK: u64 = LENGTH - 1;
/// No ISA with delay slots has so many registers. Flags would not do: the fast engine may drop one.
const FIRST_KEPT: u8 = Slot::FIRST_FLAG - 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Part {
    #[default]
    Whole,
    Head,
    Slot,
    Tail,
}

impl Instruction {
    /// Where it is encoded.
    pub(crate) fn bytes(&self) -> Range<u64> {
        let start = match self.part {
            Part::Whole => return self.pc..self.next,
            Part::Head => self.pc,
            Part::Slot | Part::Tail => self.pc - MARK,
        };
        start..start + LENGTH
    }

    /// What follows it in the text, which for the head of a branch is the tail.
    pub(crate) fn following(&self) -> u64 {
        match self.part {
            Part::Head => self.pc + MARK,
            _ => self.next,
        }
    }

    /// Whether a branch is still to take effect after it.
    pub(crate) fn is_within_branch(&self) -> bool {
        matches!(self.part, Part::Head | Part::Slot)
    }
}

/// A branch and its slot.
pub(crate) struct Delayed {
    ops: Vec<Op>,
    flow: Flow,
    /// When a "likely" branch is not taken, and so cancels its slot.
    cancels_if: Option<Test>,
    operands: Vec<Slot>,
    /// The register that it writes, as a set.
    link: u128,
    slot: Option<Vec<Op>>,
}

impl Delayed {
    /// `plain` is the branch as it would be lowered with no slot, if `next` were the address after it.
    pub(crate) fn new(plain: Lowering, next: u64, slot: Option<Lowering>) -> Self {
        let Instruction {
            mut ops,
            flow,
            untaken,
            ..
        } = plain.instruction;
        let mut cancels_if = None;
        // With no slot to cancel, a "likely" branch ends in a jump past the next instruction. One
        // that calls branches there instead.
        if untaken.is_some() && flow != Flow::Call {
            ops.pop();
        }
        for op in ops.iter_mut().filter(|_| untaken.is_some()) {
            match op {
                Op::Branch { test, target } if flow == Flow::Call => {
                    (cancels_if, *target) = (Some(*test), next);
                }
                Op::Branch { test, .. } => cancels_if = Some(test.negated()),
                _ => {}
            }
        }
        let read = ops.iter().flat_map(Op::read).map(|(slot, _)| slot);
        let mut operands: Vec<_> = read.filter(|it| it.0 < Slot::FIRST_TEMPORARY).collect();
        operands.dedup();
        let written = ops.iter().filter_map(Op::written);
        Self {
            link: written.fold(0, |set, slot| set | slot.register_bit()),
            slot: slot.map(|slot| slot.instruction.ops),
            operands,
            ops,
            flow,
            cancels_if,
        }
    }

    /// Whether the slot may change this. Only a trap knows what it sets.
    fn slot_writes(&self, slot: Slot) -> bool {
        let mut ops = self.slot.iter().flatten();
        ops.any(|op| op.written() == Some(slot) || matches!(op, Op::Trap { .. }))
    }

    /// Where an operand is kept for the tail, if it has to be.
    fn keeper(&self, operand: Slot) -> Option<Slot> {
        let index = self.operands.iter().position(|&it| it == operand)?;
        let is_lost = self.slot_writes(operand) || self.link & operand.register_bit() != 0;
        is_lost.then_some(Slot(FIRST_KEPT + index as u8))
    }

    pub(crate) fn lower_head(&self, out: &mut Lowering) {
        let tail = out.instruction.pc + MARK;
        for &operand in &self.operands {
            let keeper = self.keeper(operand).unwrap_or(Slot::ZERO);
            out.mov(Width::W32, keeper, operand);
        }
        let is_exit = |op: &&Op| matches!(op, Op::Branch { .. } | Op::Jump { .. });
        let before_exit = self.ops.iter().take_while(|op| !is_exit(op));
        before_exit.for_each(|&op| out.push(op));
        if let Some(test) = self.cancels_if {
            out.branch(test, tail);
        }
        let read = self
            .operands
            .iter()
            .fold(0, |set, it| set | it.register_bit());
        out.set_register_accesses(read.count_ones() + self.link.count_ones());
        out.instruction.next = tail + if self.slot.is_some() { LENGTH } else { 0 };
        out.instruction.part = Part::Head;
    }

    pub(crate) fn lower_tail(&self, out: &mut Lowering) {
        for mut op in self.ops.iter().copied() {
            for (value, _) in op.operands().0 {
                if let Value::Slot(operand) = value {
                    *operand = self.keeper(*operand).unwrap_or(*operand);
                }
            }
            let is_overwritten = |link: Slot| link.is_register() && self.slot_writes(link);
            if !op.written().is_some_and(is_overwritten) {
                out.push(op);
            }
        }
        out.set_register_accesses(0);
        out.set_flow(self.flow);
        let instruction = &mut out.instruction;
        instruction.next = instruction.pc - MARK + 2 * LENGTH;
        (instruction.count, instruction.part) = (0, Part::Tail);
    }
}

impl Lowering {
    /// Makes this the instruction in a delay slot, and gives the address of its branch's tail.
    pub(crate) fn fill_slot(&mut self) -> u64 {
        self.instruction.part = Part::Slot;
        self.instruction.next = self.instruction.pc - LENGTH;
        self.instruction.next
    }
}
