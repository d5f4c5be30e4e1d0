//! Gives a run of pushes, or of pops, one move of the stack pointer. Each would otherwise wait for
//! the one before.

use std::ops::Range;

use super::trace::Step;
use crate::machine::{Address, Alu, Mode, Op, Slot, Stack, State, Value, Width};

/// Larger moves are left alone, so that a run cannot leap the zone where overflow is seen.
const LARGEST_MOVE: i64 = 4096;

/// What the stack pointer's slot lacks of its true value at a step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Skew {
    pub by: i64,
    width: Width,
}

impl Skew {
    pub(crate) const NONE: Skew = Skew {
        by: 0,
        width: Width::W64,
    };

    /// Merged pushes record their depth before they store, which is right only if none can fault.
    pub(crate) fn starts_within_stack(self, state: &State) -> bool {
        self.by == 0 || state.stack().depth_at(self.undo(state.stack_pointer())) >= 0
    }

    pub(crate) fn undo(self, pointer: u64) -> u64 {
        pointer.wrapping_add_signed(self.by) & self.width.mask()
    }
}

/// `may_resume_at` says whether the code at an address reads no flag that the trace leaves stale.
pub(crate) fn merge(
    stack: &Stack,
    steps: &mut Vec<Step>,
    mut may_resume_at: impl FnMut(u64) -> bool,
) {
    if stack.grows_up {
        return;
    }
    let mut start = 0;
    while start < steps.len() {
        // If they may fault, the exact engine goes through the pushes again from their first instruction.
        let starts_instruction = start == 0
            || steps[start - 1].before.instructions() != steps[start].before.instructions();
        let rest = &steps[start..];
        let pushes = if starts_instruction {
            pushes(rest, stack.pointer)
        } else {
            0
        };
        let end = start + pushes.max(pops(rest, stack.pointer));
        let moves = steps[start..end]
            .iter()
            .filter(|step| moved(step.op, stack.pointer).is_some())
            .count();
        if moves < 2 || pushes > 0 && !may_resume_at(steps[start].pc) {
            start += 1;
            continue;
        }
        let merged = merged(&steps[start..end], stack.pointer);
        let length = merged.len();
        steps.splice(start..end, merged);
        start += length;
    }
}

/// How far an operation moves the stack pointer, and at what width.
fn moved(op: Op, pointer: Slot) -> Option<(i64, Width)> {
    match op {
        Op::Alu {
            op: Alu::Add,
            width,
            to,
            a: Value::Slot(a),
            b: Value::Const(by),
        } if to == pointer && a == pointer => Some((width.signed(by), width)),
        _ => None,
    }
}

fn moves_by(step: &Step, pointer: Slot, range: Range<i64>) -> bool {
    moved(step.op, pointer).is_some_and(|(by, _)| range.contains(&by))
}

/// How many of the first steps are whole pushes, or reserve room.
fn pushes(steps: &[Step], pointer: Slot) -> usize {
    let is_push = |step: &Step| {
        matches!(step.op, Op::Store { from, place } if from != pointer.into()
            && place.mode == Mode::Plain
            && place.address == Address::new(place.address.width, pointer, -(place.width.bytes() as i64)))
    };
    let mut length = 0;
    loop {
        let stores = usize::from(steps.get(length).is_some_and(is_push));
        match steps.get(length + stores..) {
            Some(
                [
                    moving,
                    Step {
                        op: Op::WatchStack, ..
                    },
                    ..,
                ],
            ) if moves_by(moving, pointer, -LARGEST_MOVE..0) => length += stores + 2,
            _ => return length,
        }
    }
}

/// How many of the first steps load from the stack, or release room.
fn pops(steps: &[Step], pointer: Slot) -> usize {
    let belongs = |step: &&Step| match step.op {
        Op::Load { to, place, .. } => {
            place.address.base == pointer && place.address.index != pointer && to != pointer
        }
        _ => moves_by(step, pointer, 1..LARGEST_MOVE),
    };
    steps.iter().take_while(belongs).count()
}

/// Pushes move the pointer first, and pops last.
fn merged(run: &[Step], pointer: Slot) -> Vec<Step> {
    let moves = || run.iter().filter_map(|step| moved(step.op, pointer));
    let (total, width) = moves().fold((0, Width::W64), |(total, _), (by, width)| {
        (total + by, width)
    });
    let op = Op::Alu {
        op: Alu::Add,
        width,
        to: pointer,
        a: pointer.into(),
        b: Value::Const(total as u64),
    };
    let whole_move = Step {
        op,
        feeds_next_alone: false,
        ..run[0]
    };
    let (mut steps, mut skew) = (
        Vec::new(),
        Skew {
            by: -total.min(0),
            width,
        },
    );
    if total < 0 {
        steps.extend([
            whole_move,
            Step {
                op: Op::WatchStack,
                skew,
                ..run[0]
            },
        ]);
    }
    for mut step in run.iter().copied() {
        skew.by += moved(step.op, pointer).map_or(0, |(by, _)| by);
        if let Op::Load { place, .. } | Op::Store { place, .. } = &mut step.op {
            place.address = place.address.plus(skew.by);
            steps.push(Step { skew, ..step });
        }
    }
    steps.extend((total > 0).then_some(whole_move));
    steps
}
