//! What the pipeline needs to know of an instruction, read off its micro-operations.

use crate::machine::{Instruction, Op, Part, Slot, SlotSet, Value};

/// How an instruction chooses the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Steering {
    Onward,
    /// To this address, if a condition holds.
    Branch(u64),
    Jump(u64),
    /// To an address in a register or in memory.
    Computed,
    SystemCall,
    /// It stands for a whole function, which costs nothing.
    Library,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Usage {
    pub pc: u64,
    pub steering: Steering,
    /// Where it goes on if it does not branch.
    pub(super) onward: u64,
    /// Its address in units of its own length, by which a predictor's table knows it.
    pub(super) number: u64,
    pub(super) is_counted: bool,
    pub(super) part: Part,
    pub(super) reads: SlotSet,
    pub(super) writes: SlotSet,
    /// Those of `writes` that depend on what it loads.
    pub(super) loads: SlotSet,
}

/// What a value within one instruction was made from.
#[derive(Clone, Copy, Default)]
struct Origin {
    earlier: SlotSet,
    is_loaded: bool,
}

impl Usage {
    pub(in crate::machine) fn of(instruction: &Instruction) -> Self {
        let (onward, bytes) = (
            instruction.untaken.unwrap_or(instruction.next),
            instruction.bytes(),
        );
        let mut usage = Self {
            pc: instruction.pc,
            steering: steering(instruction, onward),
            onward,
            number: bytes.start / bytes.end.wrapping_sub(bytes.start).max(1),
            is_counted: instruction.count > 0,
            part: instruction.part,
            reads: SlotSet::default(),
            writes: SlotSet::default(),
            loads: SlotSet::default(),
        };
        if !usage.is_counted {
            return usage;
        }
        for (slot, origin) in usage.follow_values(&instruction.ops) {
            usage.writes.insert(slot);
            if origin.is_loaded {
                usage.loads.insert(slot);
            }
        }
        usage
    }

    /// Fills in `reads`, and gives each slot that is written. Flags that only go into the new flags
    /// are no reason to wait: they are kept, as the carry is by x86's `inc`.
    fn follow_values(&mut self, ops: &[Op]) -> Vec<(Slot, Origin)> {
        let mut written: Vec<(Slot, Origin)> = Vec::new();
        for op in ops {
            let mut made = Origin {
                is_loaded: matches!(op, Op::Load { .. }),
                ..Origin::default()
            };
            let origin_of = |slot| written.iter().find(|(known, _)| *known == slot);
            for (slot, _) in op.read() {
                let Some((_, origin)) = origin_of(slot) else {
                    made.earlier.insert(slot);
                    if slot.is_register() {
                        self.reads.insert(slot);
                    }
                    continue;
                };
                made.earlier.add(origin.earlier);
                made.is_loaded |= origin.is_loaded;
            }
            if let Op::Insert { to, .. } = *op {
                made.is_loaded |= origin_of(to).is_some_and(|(_, kept)| kept.is_loaded);
            }
            if op
                .written()
                .is_none_or(|to| to.is_register() || to == Slot::DISCARD)
            {
                self.reads.add(made.earlier);
            }
            if let Some(slot) = op.written() {
                written.retain(|(known, _)| *known != slot);
                written.push((slot, made));
            }
        }
        written
    }
}

/// A branch to the instruction itself repeats it, and one to the next only makes it conditional.
fn steering(instruction: &Instruction, onward: u64) -> Steering {
    if instruction.part == Part::Head {
        return Steering::Onward;
    }
    let has = |wanted: fn(&Op) -> bool| instruction.ops.iter().any(wanted);
    let leaves = |target: u64| target != onward && target != instruction.pc;
    let chosen = instruction.ops.iter().find_map(|op| match *op {
        Op::Branch { target, .. } if leaves(target) => Some(Steering::Branch(target)),
        Op::Jump {
            target: Value::Const(target),
        } if leaves(target) => Some(match instruction.branches {
            true => Steering::Branch(target),
            false => Steering::Jump(target),
        }),
        Op::Jump {
            target: Value::Slot(_),
        } => Some(Steering::Computed),
        Op::Trap { .. } if instruction.count == 0 => Some(Steering::Library),
        // After an access, a trap only serves a device.
        Op::Trap { .. } if !has(|op| matches!(op, Op::Load { .. } | Op::Store { .. })) => {
            Some(Steering::SystemCall)
        }
        _ => None,
    });
    chosen.unwrap_or(Steering::Onward)
}
