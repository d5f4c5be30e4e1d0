//! Picks a likely path through the code, and lowers it to one list of operations with side exits.
//! A trace depends on its first address alone, so every run of a program is cut up alike.

use super::frames::Skew;
use super::propagate::Propagator;
use super::renaming::Renaming;
use super::tally::Tally;
use crate::machine::turn::Turn;
use crate::machine::{Code, Instruction, Lowering, Op, Stack, State, Stop, Test, Value};

/// The most instructions in a trace.
pub(crate) const LONGEST: u64 = 48;
/// A loop is repeated within its trace while the trace is shorter than this, and at least once if
/// that fits.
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
    /// What is still owed to the ring of registers.
    pub(super) turn: Turn,
    /// Only the next step reads what it writes.
    pub feeds_next_alone: bool,
    /// The number of a side exit's stub.
    pub stub: Option<u16>,
}

impl Step {
    /// Makes the registers true, for a slice that ends at this step.
    pub(super) fn restore(&self, state: &mut State) {
        state.set(state.stack().pointer, self.skew.undo(state.stack_pointer()));
        self.turn.make(&mut state.slots);
    }
}

/// Where the path goes after an instruction.
enum Onward {
    To(u64),
    /// Some of its operations were skipped.
    Early(u64),
    /// The last operation left the trace.
    Left,
}

pub(crate) struct Trace {
    /// They end in a jump, a trap or a halt.
    pub steps: Vec<Step>,
    /// The address of each instruction.
    pub path: Vec<u64>,
}

/// The operations of a trace so far.
struct Builder {
    steps: Vec<Step>,
    propagator: Propagator,
    renaming: Renaming,
    /// What the next step is like, but for its operation.
    pattern: Step,
}

impl Builder {
    fn emit(&mut self, op: Op) {
        let turn = self.renaming.turn;
        self.steps.push(Step {
            op,
            turn,
            ..self.pattern
        });
    }

    fn settle(&mut self) {
        for op in self.renaming.settle() {
            self.propagator.rewrite(op).inspect(|&op| self.emit(op));
        }
    }

    /// `is_likely` says whether a branch to an address is mostly taken.
    fn add(&mut self, instruction: &Instruction, is_likely: impl Fn(u64) -> bool) -> Onward {
        let mut onward = Onward::To(instruction.next);
        self.renaming.begin_instruction();
        for (index, &op) in instruction.ops.iter().enumerate() {
            if let Some((ops, turn)) = instruction.turns.iter().find(|it| it.0.contains(&index)) {
                if index == ops.start {
                    self.renaming.turn = self.renaming.turn.then(*turn);
                }
                continue;
            }
            if matches!(
                op,
                Op::Branch { .. } | Op::Jump { .. } | Op::Trap { .. } | Op::Halt
            ) {
                self.settle();
            }
            let is_last = index + 1 == instruction.ops.len();
            match self.propagator.rewrite(self.renaming.apply(op)) {
                None => {}
                Some(Op::Jump {
                    target: Value::Const(target),
                }) if is_last => return Onward::To(target),
                Some(Op::Jump {
                    target: Value::Const(target),
                }) => return Onward::Early(target),
                Some(Op::Branch { test, target }) if is_last && is_likely(target) => {
                    self.emit(Op::Branch {
                        test: test.negated(),
                        target: instruction.next,
                    });
                    onward = Onward::To(target);
                }
                Some(op @ (Op::Jump { .. } | Op::Trap { .. } | Op::Halt)) => {
                    self.emit(op);
                    return Onward::Left;
                }
                Some(op) => self.emit(op),
            }
            if let Op::Load { place, .. } | Op::Store { place, .. } = op {
                let access = Tally::new(0, 0, place.mode.is_counted().into());
                let Step { before, after, .. } = &mut self.pattern;
                (*before, *after) = (before.plus(access), after.plus(access));
            }
        }
        onward
    }

    /// Goes on to an instruction with this cost of its own.
    fn advance(&mut self, pc: u64, next: u64, nth: usize, own: Tally) {
        let before = self.pattern.after;
        self.pattern = Step {
            pc,
            next,
            nth: nth as u8,
            before,
            after: before.plus(own),
            ..self.pattern
        };
    }
}

/// Whether the instruction at `pc` does nothing but fault, as the `break` that guards a division.
fn only_faults(code: &Code, stack: &Stack, pc: u64) -> bool {
    let mut lowering = Lowering::default();
    let lowered = lowering.lower(&*code.program, pc, stack);
    lowered.is_ok_and(|it| matches!(it.ops[..], [Op::FaultIf { test, .. }] if test == Test::ALWAYS))
}

pub(crate) fn form(code: &Code, stack: &Stack, start: u64) -> Result<Trace, Stop> {
    let mut trace = Builder {
        steps: Vec::new(),
        propagator: Propagator::default(),
        renaming: Renaming::new(),
        pattern: Step {
            op: Op::Halt,
            pc: start,
            next: start,
            nth: 0,
            before: Tally::default(),
            after: Tally::default(),
            skew: Skew::NONE,
            turn: Turn::NONE,
            feeds_next_alone: false,
            stub: None,
        },
    };
    let (mut lowering, mut pc, mut path) = (Lowering::default(), start, Vec::new());
    loop {
        let lowered = code
            .check_stops(pc)
            .and_then(|()| lowering.lower(&*code.program, pc, stack));
        let instruction = match lowered {
            Ok(instruction) => instruction,
            Err(stop) if path.is_empty() => return Err(stop),
            Err(_) => break,
        };
        let own = Tally::new(
            instruction.count.into(),
            instruction.register_accesses.into(),
            0,
        );
        let following = instruction.next;
        trace.advance(pc, following, path.len(), own);
        path.push(pc);
        // A branch that closes the trace's loop is most often taken, as is one over a fault.
        let skips_one = |target: u64| target.wrapping_sub(following) == following.wrapping_sub(pc);
        let is_likely =
            |target| target == start || skips_one(target) && only_faults(code, stack, following);
        pc = match trace.add(instruction, is_likely) {
            Onward::To(next) => next,
            Onward::Early(next) => {
                lowering.memo = Default::default();
                next
            }
            Onward::Left => {
                let steps = trace.steps;
                return Ok(Trace { steps, path });
            }
        };
        // An inner loop gets a trace of its own.
        let ends = match (pc == start, path[1..].contains(&start)) {
            (true, true) => path.len() >= UNROLLED,
            (true, false) => 2 * path.len() as u64 > LONGEST,
            (false, is_repeated) => !is_repeated && path.contains(&pc),
        };
        if ends || path.len() as u64 == LONGEST {
            break;
        }
    }
    trace.advance(pc, pc, path.len(), Tally::default());
    trace.settle();
    trace.emit(Op::Jump { target: pc.into() });
    let steps = trace.steps;
    Ok(Trace { steps, path })
}
