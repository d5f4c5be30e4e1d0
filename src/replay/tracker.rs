//! What a view needs beyond the machine's state: the frames, and what the last line did.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::passages::Issues;
use super::stack::Words;
use crate::asm::{LineKind, Loc, Role};
use crate::diagnose::{Calls, Follower};
use crate::isa::{Abi, Process};
use crate::machine::delay::MARK;
use crate::machine::{
    Cost, Effect, Instruction, Level, Observer, Op, Part, Reach, Slot, State, Transfer, Value,
};

/// Accesses that are remembered, beyond which the older half is dropped.
const REMEMBERED: usize = 64;
/// How many words beyond the stack pointer still count as the stack's.
const BEYOND: i64 = 32;

/// The student's statements, by the address at which each starts. A replay rests only there, so it
/// passes through a pseudo-instruction's parts, and never shows the lab's own code.
pub(crate) struct Statements {
    own: FxHashMap<u64, Loc>,
    /// The addresses of the lab's instructions, in a few long runs.
    support: Vec<Range<u64>>,
}

impl Statements {
    pub(crate) fn of(Process { image, machine, .. }: &Process) -> Self {
        let (mut own, mut support) = (FxHashMap::default(), Vec::<Range<u64>>::new());
        let lines = image.lines().iter().filter(|line| line.size > 0);
        for line in lines.filter(|line| line.kind == LineKind::Instruction) {
            match support.last_mut() {
                _ if line.role == Role::Submission => _ = own.insert(line.address, line.loc),
                Some(run) if run.end == line.address => run.end = line.end(),
                _ => support.push(line.address..line.end()),
            }
        }
        let in_slot = |(address, &loc): (&u64, &Loc)| {
            let instruction = machine.instruction_at(address + MARK).ok()?;
            (instruction.part == Part::Slot).then_some((instruction.pc, loc))
        };
        let slots: Vec<_> = own.iter().filter_map(in_slot).collect();
        own.extend(slots);
        Self { own, support }
    }

    fn is_support(&self, pc: u64) -> bool {
        let first = self.support.partition_point(|run| run.end <= pc);
        self.support.get(first).is_some_and(|run| run.contains(&pc))
    }

    pub(crate) fn at(&self, pc: u64) -> Option<Loc> {
        self.own.get(&pc).copied()
    }

    pub(crate) fn lines(&self) -> impl Iterator<Item = Loc> {
        self.own.values().copied()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Access {
    pub reach: Reach,
    /// `None` for a system or library call, which touches no cache.
    pub level: Option<Level>,
    /// The step at which its statement began.
    pub statement: u64,
}

#[derive(Clone, Copy)]
pub(crate) struct Stored {
    pub from: Slot,
    /// The address of the instruction.
    pub by: u64,
    /// The stack's depth on entry to the function that stored it.
    pub frame_depth: i32,
}

/// The student's statement that began last.
#[derive(Clone, Copy)]
pub(crate) struct Latest {
    pub loc: Loc,
    pub step: u64,
    /// It has no cycles yet, since few of them are ever shown.
    pub counts_before: Cost,
    pub served_before: [u64; 4],
    /// The steps since then in the lab's own code.
    pub in_support: u64,
    /// A bit for each register that has been written since.
    written: u128,
}

impl Latest {
    pub(crate) fn wrote(&self, slot: Slot) -> bool {
        self.written & bit(slot) != 0
    }
}

fn bit(slot: Slot) -> u128 {
    1u128.unbounded_shl(slot.0.into())
}

#[derive(Clone)]
pub(crate) struct Tracker {
    abi: &'static Abi,
    pub statements: Arc<Statements>,
    pub leg: usize,
    pub calls: Calls,
    pub latest: Option<Latest>,
    /// The newest last.
    pub accesses: Vec<Access>,
    /// For each word of the stack that was stored to, oldest first, how it was.
    pub stored: Vec<Option<Stored>>,
    pub(super) issues: Issues,
    /// One for each cache that is shown. They last from call to call.
    pub followers: Vec<Follower>,
    depth: i64,
    pc: u64,
    storing: Slot,
    served: [u64; 4],
}

impl Tracker {
    pub(crate) fn new(abi: &'static Abi, statements: Arc<Statements>) -> Self {
        Self {
            abi,
            statements,
            leg: 0,
            calls: Calls::new(abi),
            latest: None,
            accesses: Vec::new(),
            stored: Vec::new(),
            issues: Issues::default(),
            followers: Vec::new(),
            depth: 0,
            pc: 0,
            storing: Slot::ZERO,
            served: [0; 4],
        }
    }

    pub(crate) fn begin(&mut self, leg: usize, state: &State) {
        let depth = Words::of(self.abi, state).depth(state.stack_pointer());
        *self = Self {
            leg,
            stored: vec![
                Some(Stored {
                    from: Slot::ZERO,
                    by: u64::MAX,
                    frame_depth: i32::MIN
                });
                depth.clamp(0, state.stack().limit as i64) as usize
            ],
            depth,
            served: state.served(),
            followers: std::mem::take(&mut self.followers),
            ..Self::new(self.abi, self.statements.clone())
        };
        self.calls.begin(state);
    }

    pub(crate) fn step(&self, state: &State) -> u64 {
        state.instructions() + self.leg as u64
    }

    /// The accesses of the latest statement.
    pub(crate) fn latest_accesses(&self) -> impl Iterator<Item = &Access> {
        let step = self.latest.map(|latest| latest.step);
        self.accesses
            .iter()
            .filter(move |access| Some(access.statement) == step)
    }

    pub(crate) fn weight(&self) -> usize {
        let followers: usize = self.followers.iter().map(Follower::weight).sum();
        size_of_val(self.calls.frames()) + size_of_val(&self.stored[..]) + followers
    }

    fn wrote(&mut self, slot: Slot) {
        if let Some(latest) = &mut self.latest {
            latest.written |= bit(slot);
        }
    }

    fn reached(&mut self, state: &State, reach: Reach, level: Option<Level>) {
        if self.accesses.len() == REMEMBERED {
            self.accesses.drain(..REMEMBERED / 2);
        }
        let statement = self.latest.map_or(u64::MAX, |latest| latest.step);
        self.accesses.push(Access {
            reach,
            level,
            statement,
        });
        if !reach.write {
            return;
        }
        let words = Words::of(self.abi, state);
        let ends = [
            reach.address,
            reach.address.wrapping_add(reach.size.max(1) - 1),
        ];
        let [one, other] = ends.map(|address| words.index(address));
        let frame = self.calls.frames().last();
        let frame_depth = frame.map_or(i32::MIN, |frame| words.depth(frame.stack_pointer) as i32);
        let most = self.depth.min(state.stack().limit as i64) + BEYOND;
        for index in one.min(other).max(0)..=one.max(other).min(most) {
            let index = index as usize;
            self.stored.resize(self.stored.len().max(index + 1), None);
            self.stored[index] = Some(Stored {
                from: self.storing,
                by: self.pc,
                frame_depth,
            });
        }
    }
}

impl Observer for Tracker {
    fn before(&mut self, state: &State, instruction: &Instruction) {
        self.pc = instruction.pc;
        self.followers
            .iter_mut()
            .for_each(|it| it.before(state, instruction));
        self.issues.note(state, instruction);
        if let Some(loc) = self.statements.at(instruction.pc) {
            self.latest = Some(Latest {
                loc,
                step: self.step(state),
                counts_before: state.counts(),
                served_before: state.served(),
                in_support: 0,
                written: 0,
            });
        } else if let Some(latest) = &mut self.latest
            && self.statements.is_support(instruction.pc)
        {
            latest.in_support += u64::from(instruction.count);
        }
    }

    fn op(&mut self, state: &State, op: &Op) {
        self.calls.op(state, op);
        self.followers.iter_mut().for_each(|it| it.op(state, op));
        self.storing = match *op {
            Op::Store {
                from: Value::Slot(slot),
                ..
            } => slot,
            _ => Slot::ZERO,
        };
        self.wrote(op.written().unwrap_or(Slot::ZERO));
    }

    fn accessed(&mut self, state: &State, reach: Reach) {
        self.followers
            .iter_mut()
            .for_each(|it| it.accessed(state, reach));
        let before = std::mem::replace(&mut self.served, state.served());
        let counted = |level: &Level| self.served[*level as usize] > before[*level as usize];
        self.reached(state, reach, Level::ALL.into_iter().rfind(counted));
    }

    fn effect(&mut self, state: &State, effect: &Effect) {
        match *effect {
            Effect::Set(slot) | Effect::Destroyed(slot) => self.wrote(slot),
            Effect::Reached(reach)
                if Words::of(self.abi, state).is_library_return(reach, self.depth) => {}
            Effect::Reached(reach) => self.reached(state, reach, None),
            _ => {}
        }
    }

    fn after(
        &mut self,
        state: &State,
        instruction: &Instruction,
        transfer: Option<Transfer>,
    ) -> ControlFlow<()> {
        let depth = Words::of(self.abi, state).depth(state.stack_pointer());
        // What was popped is forgotten, and so is a leaf's use of the red zone.
        if depth < std::mem::replace(&mut self.depth, depth) {
            self.stored.truncate(depth.max(0) as usize);
        }
        self.calls.after(state, instruction, transfer)
    }
}
