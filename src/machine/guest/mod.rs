//! What a system or library call may do to the machine. All of it is checked and bounded, and none
//! of it touches a cache.

mod errands;
mod scanning;
mod streams;

use std::ops::Range;

use super::{Effect, FaultKind, Permission, Reach, Resource, Slot, State, Stop, Width, World};
pub(crate) use errands::{Errands, Favour};

/// The bytes that calls may move, for each instruction that the limit allows.
const WORK_PER_INSTRUCTION: u64 = 32;
/// Even a test that allows few instructions may move this much.
const LEAST_WORK: u64 = 16 << 20;
/// The most that one call tells an observer of its accesses. Only a format with tens of thousands
/// of conversions has more.
const MOST_EFFECTS: usize = 1 << 16;

pub struct Guest<'a> {
    pub(super) state: &'a mut State,
    /// Kept only while a run is observed.
    pub(super) effects: Option<&'a mut Vec<Effect>>,
    /// Where the program goes on: after the trapping instruction, unless the call changes it.
    pub next: u64,
}

impl Guest<'_> {
    #[inline]
    fn record(&mut self, effect: impl FnOnce() -> Effect) {
        if let Some(effects) = &mut self.effects {
            effects.push(effect());
        }
    }

    /// For looking without using: what is read here is never reported as unset or stale.
    pub fn state(&self) -> &State {
        self.state
    }

    pub fn world(&mut self) -> &mut World {
        &mut self.state.world
    }

    /// Uses the low `width` of a slot.
    pub fn get(&mut self, slot: Slot, width: Width) -> u64 {
        self.record(|| Effect::Used(slot, width));
        self.state.slots[slot] & width.mask()
    }

    pub fn set(&mut self, slot: Slot, value: u64) {
        self.record(|| Effect::Set(slot));
        self.state.set(slot, value);
    }

    /// Leaves junk in some registers, as a real library would.
    pub(crate) fn destroy(&mut self, junk: &[(Slot, u64)]) {
        if let Some(effects) = &mut self.effects {
            effects.extend(junk.iter().map(|&(slot, _)| Effect::Destroyed(slot)));
        }
        for &(slot, value) in junk {
            self.state.slots[slot] = value;
        }
    }

    /// Remarks on something that works here, but might not on a real machine.
    pub fn note(&mut self, kind: FaultKind, message: impl FnOnce() -> String, help: &'static str) {
        self.record(|| Effect::Note {
            kind,
            message: message(),
            help,
        });
    }

    /// Charges for work, in bytes or like steps. Reading and writing charge for themselves.
    pub fn work(&mut self, amount: u64) -> Result<(), Stop> {
        let state = &mut *self.state;
        state.work = state.work.saturating_add(amount);
        let allowed = state
            .limits
            .instructions
            .saturating_mul(WORK_PER_INSTRUCTION)
            .max(LEAST_WORK);
        if state.work > allowed {
            Err(Stop::Limit(Resource::Work))
        } else {
            Ok(())
        }
    }

    fn reach(&mut self, address: u64, size: u64, write: bool) -> Result<(), Stop> {
        if size > 0 {
            let reach = Reach {
                address,
                size,
                write,
            };
            self.state.admit(reach)?;
            self.work(size)?;
            self.record_reach(reach);
        }
        Ok(())
    }

    /// An access that carries on from the last one joins it, so a walk over a text is one effect.
    fn record_reach(&mut self, reach: Reach) {
        let Some(effects) = &mut self.effects else {
            return;
        };
        if let Some(Effect::Reached(last)) = effects.last_mut()
            && last.write == reach.write
            && (last.address..=last.address + last.size).contains(&reach.address)
        {
            last.size = last.size.max(reach.address + reach.size - last.address);
        } else if effects.len() < MOST_EFFECTS {
            effects.push(Effect::Reached(reach));
        }
    }

    /// Notes that the C function of this name is called, or a system call that does its work.
    pub fn called(&mut self, name: &'static str) {
        self.begin(name);
        self.state.output.errands.add_call(name);
    }

    /// Tells an observer which call this is, before its arguments are taken.
    pub fn begin(&mut self, name: &'static str) {
        self.record(|| Effect::Began(name));
    }

    /// Reads an argument that was passed on the stack.
    pub fn take(&mut self, address: u64, width: Width) -> Result<u64, Stop> {
        let value = self.read_number(address, width)?;
        if self
            .effects
            .as_ref()
            .is_some_and(|all| all.len() < MOST_EFFECTS)
        {
            self.record(|| Effect::Took { address, width });
        }
        Ok(value)
    }

    pub(crate) fn favour(&mut self, favour: Favour) {
        self.state.output.errands.add(favour);
    }

    pub fn read(&mut self, address: u64, size: u64) -> Result<Vec<u8>, Stop> {
        self.reach(address, size, false)?;
        Ok(self.state.memory().peek_bytes(address, size))
    }

    pub(crate) fn read_number(&mut self, address: u64, width: Width) -> Result<u64, Stop> {
        self.reach(address, width.bytes(), false)?;
        Ok(self.state.memory().peek_number(address, width.bytes()))
    }

    pub fn write(&mut self, address: u64, data: &[u8]) -> Result<(), Stop> {
        self.reach(address, data.len() as u64, true)?;
        self.state.memory_mut().poke(address, data);
        Ok(())
    }

    pub(crate) fn write_number(
        &mut self,
        address: u64,
        width: Width,
        value: u64,
    ) -> Result<(), Stop> {
        self.write(address, &value.to_le_bytes()[..width.bytes() as usize])
    }

    pub(crate) fn note_overwritten(&mut self, line: u32) {
        self.note(
            FaultKind::BadAddress,
            || format!("this overwrites the instruction of line {line}"),
            "unless the program is meant to change itself, check the address and the room at it",
        );
    }

    /// Overwrites an instruction, which the program's [`super::StandIn`] carries out from then on.
    pub(crate) fn rewrite(&mut self, address: u64, width: Width, value: u64) {
        let size = width.bytes();
        self.record_reach(Reach {
            address,
            size,
            write: true,
        });
        if self.state.memory().peek_number(address, size) != value {
            self.state.memory_mut().poke_number(address, size, value);
            self.state.world.rewritten.insert(address);
        }
    }

    /// Makes a range usable, and counts it towards the memory limit.
    pub(crate) fn allocate(&mut self, range: Range<u64>) -> Result<(), Stop> {
        let state = &mut *self.state;
        let size = state
            .world
            .heap_size
            .saturating_add(range.end - range.start);
        if size > state.limits.memory {
            return Err(Stop::Limit(Resource::Memory));
        }
        state.world.heap_size = size;
        state.map(range, Permission::ReadWrite);
        Ok(())
    }

    /// Gives back what [`Self::allocate`] gave. Its bytes are not cleared.
    pub fn release(&mut self, range: Range<u64>) {
        let world = &mut self.state.world;
        world.heap_size = world.heap_size.saturating_sub(range.end - range.start);
        self.state.unmap(range);
    }

    /// Allocates at [`World::heap_end`], and gives the old end.
    pub(crate) fn grow_heap(&mut self, size: u64) -> Result<u64, Stop> {
        let start = self.state.world.heap_end;
        let end = start.saturating_add(size);
        self.allocate(start..end)?;
        self.state.world.heap_end = end;
        Ok(start)
    }
}
