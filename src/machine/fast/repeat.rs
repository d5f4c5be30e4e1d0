//! Proves an endless loop: the state at one trace boundary is met again at a later one.
//!
//! It looks only in windows that open each time the count of instructions has doubled, and that
//! take a small, fixed share of the run.

use crate::machine::{Memory, Slots, State, World};

const FIRST_WINDOW: u64 = 128;
const SHORTEST_WINDOW: u64 = 128;
/// A window is this many times shorter than the run before it.
const WINDOW_SHARE: u64 = 256;
/// The bytes that a window may copy and compare, for each of its instructions and at the least.
const BYTES_PER_INSTRUCTION: u64 = 256;
const LEAST_BYTES: u64 = 256 << 10;

struct Sighting {
    pc: u64,
    slots: Slots,
    /// Taken only once the registers have repeated, with the count of instructions at that time.
    rest: Option<(Memory, World, u64)>,
    /// The slot and the byte that differed last time, which most likely do again.
    slot: usize,
    byte: usize,
    allowance: u64,
}

pub(crate) struct Prover {
    started: u64,
    opens: u64,
    closes: u64,
    shortest_window: u64,
    sighting: Option<Box<Sighting>>,
}

impl Prover {
    pub(crate) fn new(state: &State) -> Self {
        Self {
            started: state.instructions,
            opens: state.instructions + FIRST_WINDOW,
            closes: 0,
            shortest_window: SHORTEST_WINDOW,
            sighting: None,
        }
    }

    /// One that looks through most of so many instructions. It needs a round for the traces to fall
    /// into step, one to see the registers repeat, and one for the rest of the state.
    pub(crate) fn watching_for(state: &State, instructions: u64) -> Self {
        Self {
            opens: state.instructions + instructions / 3,
            shortest_window: instructions,
            ..Self::new(state)
        }
    }

    /// How many instructions may run before the next look.
    pub(crate) fn leeway(&self, state: &State) -> u64 {
        if self.sighting.is_some() {
            1
        } else {
            self.opens.saturating_sub(state.instructions).max(1)
        }
    }

    /// The loop's period, once it is proven.
    #[inline]
    pub(crate) fn look(&mut self, state: &State) -> Option<u64> {
        let now = state.instructions;
        match &mut self.sighting {
            Some(sighting) if now < self.closes => return sighting.meet(state),
            _ if now < self.opens => self.sighting = None,
            _ => {
                let elapsed = now - self.started;
                let length = (elapsed / WINDOW_SHARE).max(self.shortest_window);
                (self.opens, self.closes) = (now + elapsed, now + length);
                let allowance = LEAST_BYTES + length * BYTES_PER_INSTRUCTION;
                self.sighting = Some(Box::new(Sighting {
                    pc: state.pc,
                    slots: state.slots.clone(),
                    rest: None,
                    slot: 0,
                    byte: 0,
                    allowance,
                }));
            }
        }
        None
    }
}

impl Sighting {
    fn meet(&mut self, state: &State) -> Option<u64> {
        if state.pc != self.pc || state.slots.0[self.slot] != self.slots.0[self.slot] {
            return None;
        }
        if let Some(slot) = first_difference(&state.slots.0, &self.slots.0) {
            self.slot = slot;
            return None;
        }
        let now = state.memory();
        if self
            .rest
            .as_ref()
            .is_some_and(|(then, ..)| then.bytes.get(self.byte) != now.bytes.get(self.byte))
        {
            return None;
        }
        self.allowance = self.allowance.checked_sub(now.touched())?;
        let Some((memory, world, count)) = &self.rest else {
            self.rest = Some((now.clone(), state.world.clone(), state.instructions));
            return None;
        };
        if memory != now {
            self.byte = first_difference(&memory.bytes, &now.bytes).unwrap_or_default();
            return None;
        }
        let repeats = *world == state.world && world.devices.is_quiet();
        (repeats && state.instructions > *count).then(|| state.instructions - count)
    }
}

fn first_difference<T: PartialEq>(a: &[T], b: &[T]) -> Option<usize> {
    const CHUNK: usize = 64;
    let start = a
        .chunks(CHUNK)
        .zip(b.chunks(CHUNK))
        .position(|(a, b)| a != b)?
        * CHUNK;
    a[start..]
        .iter()
        .zip(&b[start..])
        .position(|(a, b)| a != b)
        .map(|offset| start + offset)
}
