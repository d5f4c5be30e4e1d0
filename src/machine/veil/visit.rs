//! One stay behind a veil.

use std::collections::{BTreeMap, BTreeSet};

use super::clearance::Clearance;
use super::hidden::Hidden;
use crate::machine::step::perform;
use crate::machine::{
    Effect, FaultKind, Guest, Instruction, Lowering, Mode, Op, Place, Reach, Resource, Slot, State,
    Stop,
};

/// At this price a run may spend about as many instructions behind the veil as before it.
const WORK_PER_INSTRUCTION: u64 = 32;

/// What the hidden code keeps from one call to the next.
#[derive(Clone, Debug, Default, PartialEq)]
struct Memo {
    /// The hidden data or, during a visit, what memory held in its place.
    data: Vec<Vec<u8>>,
    /// How many unfinished calls come back to each landing.
    awaited: BTreeMap<u64, u64>,
    clearance: Clearance,
    /// The function that was called last.
    name: String,
}

struct Visit<'v> {
    hidden: &'v Hidden,
    state: &'v mut State,
    memo: Memo,
    written: u128,
    /// Kept only while a run is observed, as are `effects`.
    stores: Option<BTreeSet<(u64, u64)>>,
    effects: Vec<Effect>,
}

/// Runs the hidden code from `door` until it returns, or calls the open program.
pub(crate) fn enter(hidden: &Hidden, guest: &mut Guest<'_>, door: u64) -> Result<(), Stop> {
    let state = &mut *guest.state;
    let mut memo: Memo = std::mem::take(state.world.kept());
    let caller = match hidden.entries.get(&door) {
        Some(name) => {
            memo.name.clone_from(name);
            if memo.awaited.is_empty() {
                memo.clearance.leave();
            }
            Some((hidden.link)(state))
        }
        None if memo.awaited.contains_key(&door) => None,
        None => return Err(Stop::of_kind(FaultKind::BadJump)),
    };
    if memo.data.is_empty() {
        memo.data
            .extend(hidden.data.iter().map(|(_, bytes)| bytes.clone()));
    }
    let (errands, deepest) = (state.output.errands.clone(), state.stack().deepest);
    let mut visit = Visit {
        hidden,
        state,
        memo,
        written: 0,
        stores: guest.effects.is_some().then(BTreeSet::new),
        effects: Vec::new(),
    };
    visit.swap();
    let ended = visit.pay_for_swap().and_then(|()| visit.run(door, caller));
    visit.swap();
    let ended = ended.map_err(|stop| blame_arguments(stop, &visit.memo.name));
    if let Some(effects) = &mut guest.effects {
        effects.extend(visit.changes());
    }
    *visit.state.world.kept() = visit.memo;
    (guest.state.output.errands, guest.state.stack_mut().deepest) = (errands, deepest);
    ended.map(|next| guest.next = next)
}

impl Visit<'_> {
    fn guest(&mut self, next: u64) -> Guest<'_> {
        let effects = self.stores.is_some().then_some(&mut self.effects);
        Guest {
            state: self.state,
            effects,
            next,
        }
    }

    /// Exchanges the hidden data with what memory holds in its place.
    fn swap(&mut self) {
        let memory = self.state.memory_mut();
        for (&(address, _), bytes) in self.hidden.data.iter().zip(&mut self.memo.data) {
            let held = memory.peek_bytes(address, bytes.len() as u64);
            memory.poke(address, &std::mem::replace(bytes, held));
        }
    }

    fn pay_for_swap(&mut self) -> Result<(), Stop> {
        let work = self
            .memo
            .data
            .iter()
            .map(|run| 1 + run.len() as u64 / 16)
            .sum();
        self.guest(0).work(work)
    }

    /// Gives the address at which the open program goes on.
    fn run(&mut self, mut pc: u64, caller: Option<u64>) -> Result<u64, Stop> {
        let (hidden, mut lowering) = (self.hidden, Lowering::default());
        loop {
            if let Some(count) = self.memo.awaited.remove(&pc).filter(|&count| count > 1) {
                self.memo.awaited.insert(pc, count - 1);
            }
            let instruction = match hidden.code.get(&pc) {
                Some(instruction) => instruction,
                // Only the library's steps are uncounted.
                None => match lowering.lower(&*hidden.whole, pc, self.state.stack()) {
                    Ok(instruction) if instruction.count == 0 => instruction,
                    _ => return Ok(pc),
                },
            };
            self.guest(pc).work(WORK_PER_INSTRUCTION)?;
            self.written |= instruction.writes;
            pc = self.execute(instruction)?;
            if pc != instruction.next && hidden.landings.contains(&instruction.next) {
                *self.memo.awaited.entry(instruction.next).or_default() += 1;
            }
            if Some(pc) == caller {
                return Ok(pc);
            }
        }
    }

    fn execute(&mut self, instruction: &Instruction) -> Result<u64, Stop> {
        let names_data = self.hidden.naming_data.contains(&instruction.pc);
        for op in &instruction.ops {
            let mut is_cleared = names_data || self.memo.clearance.covers(op);
            match *op {
                Op::Load { to, place, signed } => {
                    let Reach { address, size, .. } = self.reach(place, false)?;
                    let is_hidden = self.hidden.hides(address, size);
                    let value = match is_hidden && !is_cleared {
                        true => 0,
                        false => self.state.memory().peek_number(address, size),
                    };
                    // Only a link from one constant to another passes the clearance on.
                    is_cleared = is_cleared && is_hidden && self.hidden.is_near(value)
                        || self.memo.clearance.holds(address, value);
                    self.state.slots[to] =
                        signed.map_or(value, |into| place.width.signed(value) as u64 & into.mask());
                }
                Op::Store { from, place } => {
                    let Reach { address, size, .. } = self.reach(place, true)?;
                    let value = from.read(&self.state.slots) & place.width.mask();
                    self.state.memory_mut().poke_number(address, size, value);
                    self.memo.clearance.store(address, value, is_cleared);
                    self.stores
                        .iter_mut()
                        .for_each(|stores| _ = stores.insert((address, size)));
                }
                Op::Branch { test, target } if test.holds(&self.state.slots) => return Ok(target),
                Op::Jump { target } => return Ok(target.read(&self.state.slots)),
                Op::Trap { number } => return self.trap(number, instruction.next),
                _ => perform(op, self.state)?,
            }
            if let Some(slot) = op.written() {
                self.memo.clearance.set(self.state, slot, is_cleared);
            }
        }
        Ok(instruction.next)
    }

    /// A call is shown the hidden data only if it may have been given an address of that.
    fn trap(&mut self, number: u32, next: u64) -> Result<u64, Stop> {
        let (hidden, withholds) = (self.hidden, self.memo.clearance.is_empty());
        let before = self.state.slots.clone();
        if withholds {
            self.pay_for_swap()?;
            self.swap();
        }
        let mut guest = self.guest(next);
        let ended = hidden.whole.trap(number, &mut guest).map(|()| guest.next);
        if withholds {
            self.swap();
        }
        for slot in registers().filter(|&slot| self.state.slots[slot] != before[slot]) {
            let is_cleared = !withholds && hidden.hides(self.state.slots[slot], 1);
            self.memo.clearance.set(self.state, slot, is_cleared);
        }
        ended
    }

    fn reach(&mut self, place: Place, write: bool) -> Result<Reach, Stop> {
        let (address, size) = (
            place.address.resolve(&self.state.slots),
            place.width.bytes(),
        );
        let reach = Reach {
            address,
            size,
            write,
        };
        if place.mode == Mode::Aligned && !address.is_multiple_of(size) {
            return Err(Stop::reaching(FaultKind::Misaligned, reach));
        }
        self.state.admit(reach).map(|()| reach)
    }

    /// What was printed and written, less the frames that are gone, and in an order that tells nothing.
    fn changes(&mut self) -> Vec<Effect> {
        let (mut changes, mut stores) = (Vec::new(), self.stores.take().unwrap_or_default());
        for effect in self.effects.drain(..) {
            match effect {
                Effect::Set(slot) | Effect::Destroyed(slot) => self.written |= slot.register_bit(),
                Effect::Reached(reach) if reach.write => {
                    _ = stores.insert((reach.address, reach.size))
                }
                Effect::Wrote { .. } => changes.push(effect),
                _ => {}
            }
        }
        let stack = self.state.stack();
        let gone = stack.depth_at(self.state.stack_pointer()) + 1..=stack.limit as i64;
        stores.retain(|&(address, _)| stack.grows_up || !gone.contains(&stack.depth_at(address)));
        for (address, size) in stores {
            match changes.last_mut() {
                Some(Effect::Reached(last)) if address <= last.address + last.size => {
                    last.size = last.size.max(address + size - last.address);
                }
                _ => changes.push(Effect::Reached(Reach {
                    address,
                    size,
                    write: true,
                })),
            }
        }
        let slots = registers();
        changes.extend(
            slots
                .filter(|slot| self.written & slot.register_bit() != 0)
                .map(Effect::Set),
        );
        changes
    }
}

fn registers() -> impl Iterator<Item = Slot> {
    (0..u128::BITS as u8).map(Slot)
}

fn blame_arguments(stop: Stop, name: &str) -> Stop {
    let help = format!("this happened inside the instructor's `{name}`: check what it is given");
    match stop {
        Stop::Limit(Resource::Work) => {
            let message = format!("the run spent too long in the instructor's `{name}`");
            let help = "check what it is given, and that the loop which calls it ends";
            Stop::fault(FaultKind::BadCall, message).with_help(help.to_owned())
        }
        stop => stop.with_help(help),
    }
}
