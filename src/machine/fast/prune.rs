//! Drops the writes of a trace that nothing can see: most flags, and most temporaries.

use rustc_hash::FxHashMap;

use super::stubs::{Stub, Stubs};
use super::trace::Step;
use crate::machine::{Code, Lowering, Op, Slot, Stack, Value};

/// How many instructions past an exit are searched for a use of the flags.
const LOOK_AHEAD: u32 = 24;

/// A set of slots, by class.
#[derive(Clone, Copy, Default)]
struct Live {
    registers: u128,
    flags: u64,
    temporaries: u64,
}

impl Live {
    fn temporary_bit(slot: Slot) -> u64 {
        1_u64.unbounded_shl(slot.0.wrapping_sub(Slot::FIRST_TEMPORARY).into())
    }

    fn has(&self, slot: Slot) -> bool {
        self.registers & slot.register_bit() != 0
            || self.flags & slot.flag_bit() | self.temporaries & Self::temporary_bit(slot) != 0
    }

    fn add(&mut self, slot: Slot) {
        self.registers |= slot.register_bit();
        self.flags |= slot.flag_bit();
        self.temporaries |= Self::temporary_bit(slot);
    }

    fn remove(&mut self, slot: Slot) {
        self.registers &= !slot.register_bit();
        self.flags &= !slot.flag_bit();
        self.temporaries &= !Self::temporary_bit(slot);
    }
}

pub(super) struct Pruned {
    pub stubs: Vec<Stub>,
    /// The flag slots of which some write has been taken off the path.
    pub stale_flags: u64,
}

#[derive(Default)]
pub(crate) struct Pruner {
    /// By address and the flag slots asked about: those that may be read before they are written.
    answers: FxHashMap<(u64, u64), u64>,
    lowering: Lowering,
}

impl Pruner {
    pub(super) fn prune(&mut self, code: &Code, stack: &Stack, steps: &mut Vec<Step>) -> Pruned {
        let written_flags = steps
            .iter()
            .filter_map(|step| step.op.written())
            .fold(0, |set, slot| set | slot.flag_bit());
        let wanted = written_flags & !stack.pointer.flag_bit();
        let has_stand_in = code.program.stand_in().is_some();
        let (mut live, mut stubs, mut stale_flags) = (Live::default(), Stubs::default(), 0);
        let mut kept: Vec<Step> = Vec::with_capacity(steps.len());
        // The move that was kept last, if nothing reads its source afterwards.
        let mut last_use = None;
        // What is live past the step that was kept last, but for what that step writes.
        let mut beyond_next = Live::default();
        for mut step in steps.drain(..).rev() {
            let written = step.op.written();
            let may_stop = matches!(step.op, Op::Load { .. }) || written.is_none();
            if let Some(to) = written {
                if stubs.meet_write(&step, to, may_stop || live.has(to)) {
                    live.add(to);
                    beyond_next.add(to);
                    last_use = None;
                }
                if !may_stop && !live.has(to) {
                    stale_flags |= to.flag_bit();
                    continue;
                }
            }
            if let Some((to, from, width)) = last_use.take()
                && written == Some(from)
                && step.op.result_width().is_some_and(|result| result <= width)
                && let Some(target) = step.op.written_mut()
            {
                *target = to;
                kept.pop();
                live.remove(from);
                stale_flags |= from.flag_bit();
            } else {
                step.feeds_next_alone = written.is_some_and(|to| !beyond_next.has(to));
            }
            if let Op::Move {
                to,
                from: Value::Slot(from),
                width,
            } = step.op
            {
                last_use = (!live.has(from)).then_some((to, from, width));
            }
            match (step.op.written(), step.op) {
                (Some(to), Op::Insert { .. }) => live.add(to),
                (Some(to), _) => live.remove(to),
                (_, Op::Branch { target, .. }) => {
                    step.stub = stubs.meet_exit(self.flags_read(code, stack, target, wanted));
                }
                (
                    _,
                    Op::Jump {
                        target: Value::Const(target),
                    },
                ) => {
                    live.flags |= self.flags_read(code, stack, target, wanted);
                }
                (_, Op::Jump { .. } | Op::Trap { .. } | Op::Halt) => live.flags = u64::MAX,
                (_, Op::Store { .. }) if has_stand_in => live.flags = u64::MAX,
                _ => {}
            }
            if may_stop {
                live.registers = u128::MAX;
                live.add(stack.pointer);
            }
            beyond_next = live;
            step.op
                .read()
                .into_iter()
                .for_each(|(slot, _)| live.add(slot));
            kept.push(step);
        }
        steps.extend(kept.into_iter().rev());
        Pruned {
            stubs: stubs.all,
            stale_flags,
        }
    }

    pub(super) fn flags_read(&mut self, code: &Code, stack: &Stack, pc: u64, wanted: u64) -> u64 {
        if wanted == 0 {
            return 0;
        }
        let lowering = &mut self.lowering;
        *self
            .answers
            .entry((pc, wanted))
            .or_insert_with(|| search(code, stack, lowering, pc, wanted))
    }
}

/// Which of the `wanted` flag slots may be read, on some path from `start`, before being written.
fn search(code: &Code, stack: &Stack, lowering: &mut Lowering, start: u64, wanted: u64) -> u64 {
    let mut paths = vec![(start, wanted, Default::default())];
    let mut read = 0;
    let mut allowance = 0..LOOK_AHEAD;
    while let Some((pc, mut open, memo)) = paths.pop() {
        if open == 0 {
            continue;
        }
        lowering.memo = memo;
        let within_reach = allowance.next().is_some() && code.check_stops(pc).is_ok();
        let Some(Ok(instruction)) = within_reach.then(|| lowering.lower(&*code.program, pc, stack))
        else {
            read |= open;
            continue;
        };
        let mut next = Some(instruction.next);
        for op in &instruction.ops {
            read |= op
                .read()
                .iter()
                .fold(0, |set, (slot, _)| set | slot.flag_bit())
                & open;
            match *op {
                Op::Insert { to, .. } => read |= to.flag_bit() & open,
                Op::Branch { target, .. } => paths.push((target, open, Default::default())),
                Op::Jump {
                    target: Value::Const(target),
                } => next = Some(target),
                Op::Jump { .. } | Op::Trap { .. } | Op::Halt => (read, next) = (read | open, None),
                _ => open &= !op.written().map_or(0, Slot::flag_bit),
            }
        }
        paths.extend(next.map(|next| (next, open, lowering.memo)));
    }
    read
}
