//! Picks a likely path through the code, and lowers it to one list of operations with side exits.
//! A trace depends on its first address alone, so every run of a program is cut up alike.

use super::frames::Skew;
use super::propagate::Propagator;
use super::tally::Tally;
use crate::machine::{Code, Lowering, Op, Stack, Stop, Value};

/// The most instructions in a trace.
pub(crate) const LONGEST: u64 = 48;
/// A loop is repeated within its trace while the trace is shorter than this.
const UNROLLED: usize = 12;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub op: Op,
    /// Of its instruction.
    pub pc: u64,
    pub next: u64,
    /// How many of the trace's instructions come before its own.
    pub nth: u8,
    /// The trace's cost if this operation faults, and if it is an exit that is taken.
    pub before: Tally,
    pub after: Tally,
    pub skew: Skew,
    /// Only the next step reads what it writes.
    pub feeds_next_alone: bool,
    /// The number of a side exit's stub.
    pub stub: Option<u16>,
}

/// Where the path goes after an instruction.
enum Onward {
    To(u64),
    /// The last operation left the trace.
    Left,
}

pub(crate) struct Trace {
    /// They end in a jump, a trap or a halt.
    pub steps: Vec<Step>,
    /// The address of each instruction.
    pub path: Vec<u64>,
}

pub(crate) fn form(code: &Code, stack: &Stack, start: u64) -> Result<Trace, Stop> {
    let mut steps = Vec::new();
    let (mut lowering, mut propagator) = (Lowering::default(), Propagator::default());
    let (mut pc, mut tally, mut visited) = (start, Tally::default(), Vec::new());
    loop {
        let lowered = code
            .check_stops(pc)
            .and_then(|()| lowering.lower(&*code.program, pc, stack));
        let instruction = match lowered {
            Ok(instruction) => instruction,
            Err(stop) if visited.is_empty() => return Err(stop),
            Err(_) => break,
        };
        visited.push(pc);
        let own = Tally::new(
            instruction.count.into(),
            instruction.register_accesses.into(),
            0,
        );
        let (mut onward, mut is_cut_short) = (Onward::To(instruction.next), false);
        for (index, &op) in instruction.ops.iter().enumerate() {
            let is_last = index + 1 == instruction.ops.len();
            let mut emit = |op| {
                steps.push(Step {
                    op,
                    pc,
                    next: instruction.next,
                    nth: visited.len() as u8 - 1,
                    before: tally,
                    after: tally.plus(own),
                    skew: Skew::NONE,
                    feeds_next_alone: false,
                    stub: None,
                })
            };
            match propagator.rewrite(op) {
                None => {}
                Some(Op::Jump {
                    target: Value::Const(target),
                }) => {
                    onward = Onward::To(target);
                    is_cut_short = !is_last;
                    break;
                }
                // A branch that closes the trace's loop is most often taken, so its other side exits.
                Some(Op::Branch { test, target }) if is_last && target == start => {
                    emit(Op::Branch {
                        test: test.negated(),
                        target: instruction.next,
                    });
                    onward = Onward::To(target);
                }
                Some(op @ (Op::Jump { .. } | Op::Trap { .. } | Op::Halt)) => {
                    emit(op);
                    onward = Onward::Left;
                    break;
                }
                Some(op) => emit(op),
            }
            if let Op::Load { place, .. } | Op::Store { place, .. } = op {
                tally = tally.plus(Tally::new(0, 0, place.mode.is_counted().into()));
            }
        }
        tally = tally.plus(own);
        if is_cut_short {
            lowering.memo = Default::default();
        }
        let Onward::To(next) = onward else {
            return Ok(Trace {
                steps,
                path: visited,
            });
        };
        // An inner loop gets a trace of its own.
        let ends = match next == start {
            true => visited.len() >= UNROLLED,
            false => !visited[1..].contains(&start) && visited.contains(&next),
        };
        pc = next;
        if ends || visited.len() as u64 == LONGEST {
            break;
        }
    }
    steps.push(Step {
        op: Op::Jump {
            target: Value::Const(pc),
        },
        pc,
        next: pc,
        nth: visited.len() as u8,
        before: tally,
        after: tally,
        skew: Skew::NONE,
        feeds_next_alone: false,
        stub: None,
    });
    Ok(Trace {
        steps,
        path: visited,
    })
}
