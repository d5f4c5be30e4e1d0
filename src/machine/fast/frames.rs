//! Gives a run of pushes, or of pops, one move of the stack pointer. Each would otherwise wait for
//! the one before.

use super::trace::Step;
use crate::machine::{Address, Alu, Mode, Op, Slot, Stack, Value, Width};

/// Larger moves are left alone, so that a run cannot leap the zone where overflow is seen.
const LARGEST_MOVE: i64 = 4096;

/// What the stack pointer's slot lacks of its true value at a step.
#[derive(Clone, Copy, Debug)]
pub struct Skew {
    pub by: i64,
    width: Width,
}

impl Skew {
    pub const NONE: Skew = Skew {
        by: 0,
        width: Width::W64,
    };

    pub fn undo(self, pointer: u64) -> u64 {
        pointer.wrapping_add_signed(self.by) & self.width.mask()
    }
}

pub fn merge(stack: &Stack, steps: &mut Vec<Step>) {
    if stack.grows_up {
        return;
    }
    let mut start = 0;
    while start < steps.len() {
        // On overflow, the exact engine goes through the pushes again from their first instruction.
        let starts_instruction = start == 0
            || steps[start - 1].before.instructions() != steps[start].before.instructions();
        let length = |pushes| {
            steps[start..]
                .iter()
                .take_while(|step| belongs(step.op, stack.pointer, pushes))
                .count()
        };
        let pushes = if starts_instruction { length(true) } else { 0 };
        let end = start + pushes.max(length(false));
        let moves = steps[start..end]
            .iter()
            .filter(|step| moved(step.op, stack.pointer).is_some())
            .count();
        if moves < 2 {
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

fn belongs(op: Op, pointer: Slot, pushes: bool) -> bool {
    let moves = if pushes {
        -LARGEST_MOVE..0
    } else {
        1..LARGEST_MOVE
    };
    match op {
        // A push cannot fault while the stack has room, so the depth is never recorded too early.
        Op::Store { from, place } => {
            pushes
                && place.address
                    == Address::new(place.address.width, pointer, -(place.width.bytes() as i64))
                && place.mode == Mode::Plain
                && from != pointer.into()
        }
        Op::Load { to, place, .. } => {
            !pushes
                && place.address.base == pointer
                && place.address.index != pointer
                && to != pointer
        }
        Op::WatchStack => pushes,
        _ => moved(op, pointer).is_some_and(|(by, _)| moves.contains(&by)),
    }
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
    let whole_move = Step { op, ..run[0] };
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
