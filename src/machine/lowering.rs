//! How an ISA describes one instruction to the engine.

use std::ops::Range;
use std::sync::OnceLock;

use super::turn::Turn;
use super::{
    Address, Alu, Failure, Function, Guest, Op, Part, Place, Precision, Real, RealOp, Slot, Stack,
    StandIn, Stop, Test, Usage, Value, Width,
};

/// A program's code and system calls, as its ISA understands them.
pub trait Program: Send + Sync {
    /// Describes the instruction at `pc`. Where there is none, it gives the reason that the run
    /// ends there, which is then not counted as an instruction. It must be a pure function of `pc`
    /// and [`Lowering::memo`]: the engine also asks about code that is never reached.
    fn lower(&self, pc: u64, out: &mut Lowering) -> Result<(), Stop>;

    /// Carries out [`Op::Trap`].
    fn trap(&self, number: u32, guest: &mut Guest<'_>) -> Result<(), Stop>;

    fn stand_in(&self) -> Option<StandIn> {
        None
    }
}

/// What an instruction's form says about calls. It is a hint for explanations, never for results.
/// One with a condition branches past its jump, and [`super::Transfer`] tells which way it went.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Flow {
    #[default]
    Plain,
    /// It leaves a return address where the ABI keeps one: `jal`, `call`.
    Call,
    /// The ISA's usual return: `jr $ra`, `ret`.
    Return,
}

/// One machine instruction.
#[derive(Clone, Debug, Default)]
pub struct Instruction {
    pub pc: u64,
    /// The address just after it or, around a delay slot, that of the next [`Part`].
    pub next: u64,
    pub ops: Vec<Op>,
    pub flow: Flow,
    pub part: Part,
    pub(super) branches: bool,
    /// Where it goes on when its condition fails, if that is not `next`.
    pub(super) untaken: Option<u64>,
    /// 1, or 0 for glue that the cost model does not count.
    pub count: u32,
    pub register_accesses: u32,
    /// The registers whose earlier values it reads, a bit for each slot.
    pub reads: u128,
    pub writes: u128,
    /// The flag slots that it reads or writes, a bit for each from `Slot::FIRST_FLAG` up.
    pub flags: u64,
    /// The operations that only make a turn, which the fast engine puts off.
    pub(super) turns: Vec<(Range<usize>, Turn)>,
    pub(super) usage: OnceLock<Box<Usage>>,
}

impl Instruction {
    /// It is worked out only where there is a pipeline.
    #[inline]
    pub(crate) fn usage(&self) -> &Usage {
        self.usage.get_or_init(|| Box::new(Usage::of(self)))
    }

    fn list_slots(&mut self, glance: Option<usize>) {
        for (index, op) in self.ops.iter().enumerate() {
            if glance == Some(index) {
                continue;
            }
            self.branches |= matches!(op, Op::Branch { .. });
            for (slot, _) in op.read() {
                self.reads |= slot.register_bit() & !self.writes;
                self.flags |= slot.flag_bit();
            }
            if let Some(slot) = op.written() {
                self.writes |= slot.register_bit();
                self.flags |= slot.flag_bit();
            }
        }
    }
}

/// Collects the micro-operations of one instruction.
#[derive(Debug, Default)]
pub struct Lowering {
    pub(super) instruction: Instruction,
    /// For the ISA's own use, such as which comparison last set the flags. It is carried from an
    /// instruction whose operations have all run to the one that follows it, and is zero
    /// otherwise, so lowering must be right with a zero memo too.
    pub memo: [u64; 4],
    stated_accesses: Option<u32>,
    /// The operation that [`Self::glance_at`] made.
    glance: Option<usize>,
    temporaries: u8,
}

impl Lowering {
    /// Lowers the instruction at `pc`, keeping the memo of the one before.
    pub(crate) fn lower(
        &mut self,
        program: &dyn Program,
        pc: u64,
        stack: &Stack,
    ) -> Result<&Instruction, Stop> {
        let mut ops = std::mem::take(&mut self.instruction.ops);
        ops.clear();
        self.instruction = Instruction {
            pc,
            next: pc.wrapping_add(4),
            ops,
            count: 1,
            ..Instruction::default()
        };
        (self.stated_accesses, self.glance, self.temporaries) = (None, None, 0);
        program.lower(pc, self)?;
        let instruction = &mut self.instruction;
        instruction.list_slots(self.glance);
        let usual = instruction.reads.count_ones() + instruction.writes.count_ones();
        instruction.register_accesses = self.stated_accesses.unwrap_or(usual);
        let ops = &mut instruction.ops;
        if let Some(last) = ops.iter().rposition(|op| may_deepen(op, stack)) {
            ops.insert(last + 1, Op::WatchStack);
        }
        Ok(&self.instruction)
    }

    /// The instruction's length in bytes, where it is not 4.
    pub fn set_length(&mut self, bytes: u64) {
        self.instruction.next = self.instruction.pc.wrapping_add(bytes);
    }

    pub(crate) fn set_flow(&mut self, flow: Flow) {
        self.instruction.flow = flow;
    }

    /// Says that going to this address is what the instruction does when it is not taken.
    pub(crate) fn set_untaken(&mut self, address: u64) {
        self.instruction.untaken = Some(address);
    }

    /// Overrides the usual count: each register slot that is read once, and each written once.
    pub(crate) fn set_register_accesses(&mut self, count: u32) {
        self.stated_accesses = Some(count);
    }

    /// A copy of a register that the memo lets an instruction read in place of the flags. That is
    /// no use of the register, since a cost may not depend on the memo. An instruction may take one.
    pub(crate) fn glance_at(&mut self, register: Slot) -> Slot {
        let copy = self.temporary();
        self.glance = Some(self.instruction.ops.len());
        self.mov(Width::W64, copy, register);
        copy
    }

    /// Leaves the instruction out of the count, as for the stub of a library function. It must
    /// trap, so that its work is bounded.
    pub(crate) fn set_uncounted(&mut self) {
        self.instruction.count = 0;
    }

    /// A fresh slot. An instruction may take 58.
    pub(crate) fn temporary(&mut self) -> Slot {
        let slot = Slot(Slot::FIRST_TEMPORARY + self.temporaries);
        assert!(
            slot < Slot::SPARE[0],
            "an instruction ran out of temporaries"
        );
        self.temporaries += 1;
        slot
    }

    pub fn push(&mut self, mut op: Op) {
        if let Some(to) = op.written_mut().filter(|to| **to == Slot::ZERO) {
            *to = Slot::DISCARD;
        }
        self.instruction.ops.push(op);
    }

    pub fn mov(&mut self, width: Width, to: Slot, from: impl Into<Value>) {
        self.push(Op::Move {
            to,
            from: from.into(),
            width,
        });
    }

    /// Moves eight registers from `first` on round by one: down for a pop, and up for a push. An
    /// ISA may have one such ring.
    pub fn turn(&mut self, first: Slot, is_pop: bool) {
        let (turn, spare) = (Turn::by_one(first, is_pop), self.temporary());
        let Instruction { ops, turns, .. } = &mut self.instruction;
        let start = ops.len();
        ops.extend(turn.moves(spare));
        turns.push((start..ops.len(), turn));
    }

    pub fn extend(&mut self, width: Width, into: Width, to: Slot, from: impl Into<Value>) {
        self.push(Op::Extend {
            to,
            from: from.into(),
            width,
            into,
        });
    }

    pub fn insert(&mut self, width: Width, shift: u8, to: Slot, from: impl Into<Value>) {
        self.push(Op::Insert {
            to,
            from: from.into(),
            width,
            shift,
        });
    }

    pub fn alu(
        &mut self,
        op: Alu,
        width: Width,
        to: Slot,
        a: impl Into<Value>,
        b: impl Into<Value>,
    ) {
        self.push(Op::Alu {
            op,
            width,
            to,
            a: a.into(),
            b: b.into(),
        });
    }

    pub fn lea(&mut self, to: Slot, address: Address) {
        self.push(Op::Lea { to, address });
    }

    pub fn compare(&mut self, to: Slot, test: Test) {
        self.push(Op::Compare { to, test });
    }

    pub fn select(
        &mut self,
        width: Width,
        to: Slot,
        condition: Slot,
        yes: impl Into<Value>,
        no: impl Into<Value>,
    ) {
        self.push(Op::Select {
            to,
            condition,
            yes: yes.into(),
            no: no.into(),
            width,
        });
    }

    /// Takes up to four arguments; the rest are zero.
    pub(crate) fn compute(&mut self, width: Width, to: Slot, given: &[Value], function: Function) {
        self.push(computing(width, to, None, given, function));
    }

    /// Floating-point arithmetic on the first two arguments. `nan` says what it gives otherwise.
    pub(crate) fn real(&mut self, real: Real, to: Slot, given: &[Value], nan: Function) {
        let width = match (real.precision, real.op) {
            (_, RealOp::Widen | RealOp::Narrow) | (Precision::Boxed | Precision::Double, _) => {
                Width::W64
            }
            (Precision::Single, _) => Width::W32,
        };
        self.push(computing(width, to, Some(real), given, nan));
    }

    /// Writes the outcome for less, equal, greater or unordered, as `a` compares with `b`.
    pub(crate) fn order(
        &mut self,
        precision: Precision,
        to: Slot,
        [a, b]: [Value; 2],
        outcomes: [u8; 4],
    ) {
        let (op, outcomes) = (RealOp::Order, u64::from(u32::from_le_bytes(outcomes)));
        let unordered: Function = |_, _, outcomes, _| outcomes >> 24;
        self.real(
            Real { op, precision },
            to,
            &[a, b, outcomes.into()],
            unordered,
        );
    }

    pub fn load(&mut self, to: Slot, place: Place) {
        self.push(Op::Load {
            to,
            place,
            signed: None,
        });
    }

    pub(crate) fn load_signed(&mut self, into: Width, to: Slot, place: Place) {
        self.push(Op::Load {
            to,
            place,
            signed: Some(into),
        });
    }

    pub fn store(&mut self, place: Place, from: impl Into<Value>) {
        self.push(Op::Store {
            from: from.into(),
            place,
        });
    }

    pub fn branch(&mut self, test: Test, target: u64) {
        self.push(Op::Branch { test, target });
    }

    pub fn jump(&mut self, target: impl Into<Value>) {
        self.push(Op::Jump {
            target: target.into(),
        });
    }

    pub(crate) fn fault_if(&mut self, test: Test, failure: &'static Failure) {
        self.push(Op::FaultIf { test, failure });
    }

    pub fn trap(&mut self, number: u32) {
        self.push(Op::Trap { number });
    }
}

fn computing(
    width: Width,
    to: Slot,
    real: Option<Real>,
    given: &[Value],
    function: Function,
) -> Op {
    let mut args = [Value::Const(0); 4];
    args[..given.len()].copy_from_slice(given);
    Op::Compute {
        to,
        real,
        function,
        args,
        width,
    }
}

fn may_deepen(op: &Op, stack: &Stack) -> bool {
    let releases = matches!(*op, Op::Alu { op: Alu::Add, width, a, b: Value::Const(by), .. }
        if a == stack.pointer.into() && (width.signed(by) < 0) == stack.grows_up);
    op.written() == Some(stack.pointer) && !releases
}
