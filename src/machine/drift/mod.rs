//! Passes over the rounds of a loop that would run to the limit, and that changes nothing but some
//! registers, each by a fixed step. The state and the cost come out just as if they had run.

mod slopes;

use self::slopes::Slopes;
use super::{Code, Cost, Level, Lowering, Machine, Op, Reach, Slots, State, Stop};

const LONGEST_ROUND: u64 = 128;
/// Up to here, no count of the cost can overflow.
const FARTHEST: u64 = 1 << 52;
/// One to settle the flags, one to learn the steps, and one to prove them.
const REHEARSALS: usize = 3;
/// The rounds that are left to run, which set whatever a round writes before it reads it.
const LAST_ROUNDS: u64 = 2;

/// Goes round on a copy of the slots. It gives up at anything that has any other effect.
struct Rehearsal<'m> {
    code: &'m Code,
    state: &'m State,
    slots: Slots,
    lowering: Lowering,
}

impl Rehearsal<'_> {
    /// Gives the count of instructions. `check` sees each operation before it is carried out, and
    /// what it writes.
    fn round(&mut self, mut check: impl FnMut(&Op, &Slots, u64) -> Option<()>) -> Option<u64> {
        let (state, slots) = (self.state, &mut self.slots);
        let (mut pc, mut count) = (state.pc, 0);
        for _ in 0..LONGEST_ROUND {
            self.code.check_stops(pc).ok()?;
            let instruction = self
                .lowering
                .lower(&*self.code.program, pc, state.stack())
                .ok()?;
            (pc, count) = (instruction.next, count + u64::from(instruction.count));
            let mut ops = instruction.ops.iter();
            for op in ops.by_ref() {
                let value = result_of(op, slots, state)?;
                check(op, slots, value)?;
                match *op {
                    Op::Branch { test, target } if test.holds(slots) => pc = target,
                    Op::Jump { target } => pc = target.read(slots),
                    _ => {
                        op.written().inspect(|&to| slots[to] = value);
                        continue;
                    }
                }
                break;
            }
            if ops.next().is_some() {
                self.lowering.memo = Default::default();
            }
            if pc == state.pc {
                return Some(count).filter(|&count| count > 0);
            }
        }
        None
    }
}

/// What an operation writes, if anything. `None` if it changes more than a slot, or stops the run.
fn result_of(op: &Op, slots: &Slots, state: &State) -> Option<u64> {
    match *op {
        Op::Load { place, .. } | Op::Store { place, .. } => {
            let (address, size) = (place.address.resolve(slots), place.width.bytes());
            let write = matches!(op, Op::Store { .. });
            state
                .bus
                .check(Reach {
                    address,
                    size,
                    write,
                })
                .ok()?;
            let held = state.memory().peek_number(address, size);
            match *op {
                Op::Load { signed, .. } => Some(place.extended(held, signed)),
                Op::Store { from, .. } if from.read(slots) & place.width.mask() == held => Some(0),
                _ => None,
            }
        }
        Op::FaultIf { test, .. } if test.holds(slots) => None,
        Op::Trap { .. } | Op::Halt => None,
        _ => Some(op.evaluate(slots).map_or(0, |(_, value)| value)),
    }
}

/// A loop that is proven to go on.
struct Drift {
    /// The instructions of each rehearsal.
    lengths: [u64; REHEARSALS],
    /// What each later round adds to each slot.
    steps: Slots,
}

impl Drift {
    fn until(end: u64, code: &Code, state: &State) -> Option<Self> {
        let mut rehearsal = Rehearsal {
            code,
            state,
            slots: state.slots.clone(),
            lowering: Lowering::default(),
        };
        let first = rehearsal.round(|_, _, _| Some(()))?;
        let earlier = rehearsal.slots.clone();
        let second = rehearsal.round(|_, _, _| Some(()))?;
        let (start, memo) = (rehearsal.slots.clone(), rehearsal.lowering.memo);
        let rounds = (end - state.instructions) / second;
        let mut slopes = Slopes::between(&earlier, &start, rounds, state.stack().pointer);
        let third = rehearsal.round(|op, slots, value| slopes.follow(op, slots, value))?;
        (third == second && rehearsal.lowering.memo == memo).then_some(Self {
            lengths: [first, second, third],
            steps: slopes.steps(&start, &rehearsal.slots)?,
        })
    }
}

impl Machine {
    /// Gets near to a count of instructions, and says so, if the run is in such a loop until then.
    /// Otherwise it runs no more than a few rounds.
    pub(super) fn drift_towards(&mut self, end: u64) -> Result<bool, Stop> {
        let state = &self.state;
        let is_plain = end < FARTHEST
            && state.pipeline.is_none()
            && state.bus.model.is_none()
            && state.world.rewritten.is_empty()
            && state.world.devices.alarm() > end;
        let Some(drift) = is_plain
            .then(|| Drift::until(end, &self.code, state))
            .flatten()
        else {
            return Ok(false);
        };
        let (pc, mut before) = (state.pc, state.counts());
        for length in drift.lengths {
            before = self.state.counts();
            match self.observe(before.instructions + length, &mut ()) {
                Stop::Paused => {}
                stop => return Err(stop),
            }
        }
        let state = &mut *self.state;
        let after = state.counts();
        let served = |it: &Cost| [it.l1, it.l2, it.l3, it.ram];
        let mut served = served(&after)
            .into_iter()
            .zip(served(&before))
            .map(|(a, b)| a - b);
        let nearest = state.hierarchy.caches.iter().position(Option::is_some);
        let accesses = served
            .nth(nearest.unwrap_or(Level::Ram as usize))
            .unwrap_or(0);
        // A round that only hits leaves the caches as the next one will.
        if state.pc != pc || served.any(|farther| farther > 0) {
            return Ok(false);
        }
        let length = after.instructions - before.instructions;
        let rounds = (end.saturating_sub(after.instructions) / length).saturating_sub(LAST_ROUNDS);
        for (slot, step) in state.slots.0.iter_mut().zip(drift.steps.0) {
            *slot = slot.wrapping_add(step.wrapping_mul(rounds));
        }
        state.instructions += rounds * length;
        state.register_accesses += rounds * (after.registers - before.registers);
        state.bus.accesses += rounds * accesses;
        Ok(true)
    }
}
