//! The observer that notes what each running of an instruction depends on.

mod memory;

use std::ops::{ControlFlow, Range};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::seen::Seen;
use crate::diagnose::{Placed, Stage, Target};
use crate::grading::edits::Listing;
use crate::isa::{Abi, Duty, junk};
use crate::machine::{
    Effect, Instruction, Observer, Op, Reach, Route, Slot, SlotSet, Slots, State, Transfer,
};

/// One running of an instruction. Events are counted from 1, so that 0 is none.
#[derive(Default)]
pub(crate) struct Event {
    pub row: Option<usize>,
    pub sources: SmallVec<[u32; 4]>,
    pub branch: u32,
    /// The row of data that it reached.
    pub data: Option<usize>,
    pub reads: SlotSet,
    pub writes: SlotSet,
    /// The registers that held nothing as it started.
    pub unset: u128,
    is_used: bool,
}

pub(crate) struct Tracer<'t> {
    pub abi: &'static Abi,
    listing: &'t Listing,
    /// The addresses of each row, in order.
    places: &'t [(Range<u64>, usize)],
    values: &'t [Placed],
    pub rows: Vec<Seen>,
    pub events: Vec<Event>,
    /// The event that last wrote each.
    pub slots: Slots<u32>,
    memory: FxHashMap<u64, u32>,
    printers: Vec<(u64, u32)>,
    branch: u32,
    /// The registers that were never set, or that a call has destroyed.
    unset: u128,
    /// For each row, the last address that it reached.
    reached: Vec<u64>,
}

impl<'t> Tracer<'t> {
    pub(super) fn new(
        abi: &'static Abi,
        listing: &'t Listing,
        places: &'t [(Range<u64>, usize)],
        values: &'t [Placed],
    ) -> Self {
        Self {
            abi,
            listing,
            places,
            values,
            rows: vec![Seen::default(); listing.rows.len()],
            events: vec![Event::default()],
            slots: Slots::default(),
            memory: FxHashMap::default(),
            printers: Vec::new(),
            branch: 0,
            unset: 0,
            reached: vec![0; listing.rows.len()],
        }
    }

    /// A step of the test is about to run.
    pub(super) fn begin(&mut self, state: &State, stage: &Stage<'_>) {
        let judged = [Duty::Saved, Duty::Scratch, Duty::Result].map(|it| self.abi.with_duty(it));
        let is_empty = |slot: &Slot| match stage.called && self.abi.convention.starts_with_junk {
            true => state.slots[*slot] as u32 == junk(*slot) as u32,
            false => state.slots[*slot] == 0 && !stage.given.contains(slot),
        };
        let empty = Slot::each(judged.into_iter().sum()).filter(is_empty);
        self.unset = empty.map(Slot::register_bit).sum();
    }

    /// What the test and the caller look at afterwards has been put to use.
    pub(super) fn end(&mut self, stage: &Stage<'_>) {
        let kept = Slot::each(self.abi.with_duty(Duty::Saved)).filter(|_| stage.called);
        let kept = kept.chain([self.abi.stack_pointer]);
        let mut looked_at = Event::default();
        let named = stage.checked.iter().filter_map(|target| match target {
            Target::Register(field) => Some(field.slot),
            _ => None,
        });
        for slot in kept.chain(named) {
            looked_at.reads.insert(slot);
            self.needs(self.slots[slot]);
        }
        for event in Vec::from_iter(stage.checked.iter().flat_map(|it| self.writers(it))) {
            self.needs(event);
        }
        // A later step may be given this one's result.
        looked_at.reads.registers |= self.abi.with_duty(Duty::Result);
        looked_at.sources.push(self.now());
        self.events.push(looked_at);
    }

    pub(super) fn now(&self) -> u32 {
        self.events.len() as u32 - 1
    }

    fn event(&mut self) -> &mut Event {
        let now = self.now() as usize;
        &mut self.events[now]
    }

    fn note(&mut self, change: impl FnOnce(&mut Seen)) {
        if let Some(row) = self.event().row {
            change(&mut self.rows[row]);
        }
    }

    fn needs(&mut self, event: u32) {
        let event = &mut self.events[event as usize];
        if let Some(row) = event.row.filter(|_| !event.is_used) {
            self.rows[row].uses += 1;
            event.is_used = true;
        }
    }

    fn uses(&mut self, source: u32) {
        if source == 0 || source == self.now() || self.event().sources.contains(&source) {
            return;
        }
        self.event().sources.push(source);
        let (giver, taker) = (self.events[source as usize].row, self.event().row);
        if giver != taker {
            self.needs(source);
        }
        if let Some((giver, taker)) = giver.zip(taker).filter(|_| giver != taker) {
            let bit = 1_u8.unbounded_shl(giver.abs_diff(taker) as u32 - 1);
            self.rows[giver].neighbours |= bit;
            self.rows[taker].neighbours |= bit;
        }
    }

    fn reads(&mut self, slot: Slot, may_be_unset: bool) {
        let source = self.slots[slot];
        self.uses(source);
        if source != self.now() {
            self.event().reads.insert(slot);
        }
        let unset = self.unset & slot.register_bit();
        if unset != 0 && !may_be_unset {
            self.note(|seen| seen.unset |= unset);
        }
    }

    fn sets(&mut self, slot: Slot) {
        self.slots[slot] = self.now();
        self.unset &= !slot.register_bit();
        self.event().writes.insert(slot);
    }
}

impl Observer for Tracer<'_> {
    fn before(&mut self, _: &State, instruction: &Instruction) {
        self.events.push(Event {
            row: self.row_at(instruction.pc),
            branch: self.branch,
            unset: self.unset,
            ..Event::default()
        });
        self.note(|seen| seen.runs += 1);
    }

    fn op(&mut self, _: &State, op: &Op) {
        let clears = matches!(op, Op::Alu { a, b, .. } if a == b);
        let saves =
            matches!(op, Op::Store { place, .. } if place.address.base == self.abi.stack_pointer);
        for (slot, _) in op.read() {
            self.reads(slot, clears || saves);
        }
        if let Op::Insert { to, .. } = *op {
            self.reads(to, true);
        }
        if let Some(slot) = op.written() {
            self.sets(slot);
        }
        if let Op::Branch { .. } | Op::Jump { .. } | Op::Trap { .. } | Op::Halt = op {
            self.needs(self.now());
        }
    }

    fn accessed(&mut self, _: &State, reach: Reach) {
        self.reaches(reach);
    }

    fn effect(&mut self, _: &State, effect: &Effect) {
        match *effect {
            Effect::Used(slot, _) => self.reads(slot, false),
            Effect::Set(slot) => self.sets(slot),
            Effect::Destroyed(slot) => {
                self.sets(slot);
                self.unset |= slot.register_bit();
            }
            Effect::Reached(reach) => self.reaches(reach),
            Effect::Took { address, width } => self.reaches(Reach {
                address,
                size: width.bytes(),
                write: false,
            }),
            Effect::Wrote {
                file: None,
                ref range,
            } => self.printers.push((range.end, self.now())),
            _ => {}
        }
    }

    fn after(&mut self, _: &State, _: &Instruction, transfer: Option<Transfer>) -> ControlFlow<()> {
        if let Some(Transfer { route, taken, .. }) = transfer.filter(|it| it.route != Route::Trap) {
            self.branch = self.now();
            if route == Route::Branch {
                self.note(|seen| {
                    *if taken {
                        &mut seen.jumps
                    } else {
                        &mut seen.falls
                    } = true
                });
            }
        }
        ControlFlow::Continue(())
    }
}
