//! What a system or library call may do to the machine. All of it is checked and bounded, and none
//! of it touches a cache.

use std::ops::Range;
use std::sync::Arc;

use super::{Effect, FaultKind, Permission, Reach, Resource, Slot, State, Stop, Width, World};

/// The bytes that calls may move, for each instruction that the limit allows.
const WORK_PER_INSTRUCTION: u64 = 32;
/// Even a test that allows few instructions may move this much.
const LEAST_WORK: u64 = 16 << 20;
/// The status of a process whose reader has gone, by the shell's convention.
const BROKEN_PIPE: i32 = 141;

pub struct Guest<'a> {
    pub(super) state: &'a mut State,
    /// Kept only while a run is observed.
    pub(super) effects: Option<&'a mut Vec<Effect>>,
    /// Where the program goes on: after the trapping instruction, unless the call changes it.
    pub next: u64,
}

impl Guest<'_> {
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

    /// Leaves junk in a slot, as a real library would.
    pub fn destroy(&mut self, slot: Slot, junk: u64) {
        self.record(|| Effect::Destroyed(slot));
        self.state.set(slot, junk);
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
            self.state.bus.check(reach)?;
            self.work(size)?;
            self.record(|| Effect::Reached(reach));
        }
        Ok(())
    }

    pub fn read(&mut self, address: u64, size: u64) -> Result<Vec<u8>, Stop> {
        self.reach(address, size, false)?;
        Ok(self.state.memory().peek_bytes(address, size))
    }

    pub fn read_number(&mut self, address: u64, width: Width) -> Result<u64, Stop> {
        self.reach(address, width.bytes(), false)?;
        Ok(self.state.memory().peek_number(address, width.bytes()))
    }

    /// The bytes before the first zero, or the first `most` of them.
    pub fn read_text(&mut self, address: u64, most: u64) -> Result<Vec<u8>, Stop> {
        let memory = self.state.memory();
        let mut text = Vec::new();
        let mut ended = false;
        while !ended && (text.len() as u64) < most {
            let at = address + text.len() as u64;
            let Some(region) = memory.region_at(at) else {
                let reach = Reach {
                    address: at,
                    size: 1,
                    write: false,
                };
                return self.state.bus.check(reach).map(|()| text);
            };
            let mut buffer = [0; 64];
            let size = (region.range.end - at)
                .min(most - text.len() as u64)
                .min(64);
            let part = &mut buffer[..size as usize];
            memory.peek(at, part);
            let zero = part.iter().position(|&byte| byte == 0);
            text.extend(&part[..zero.unwrap_or(part.len())]);
            ended = zero.is_some();
        }
        self.reach(address, text.len() as u64 + u64::from(ended), false)?;
        Ok(text)
    }

    pub fn write(&mut self, address: u64, data: &[u8]) -> Result<(), Stop> {
        self.reach(address, data.len() as u64, true)?;
        self.state.memory_mut().poke(address, data);
        Ok(())
    }

    pub fn write_number(&mut self, address: u64, width: Width, value: u64) -> Result<(), Stop> {
        self.write(address, &value.to_le_bytes()[..width.bytes() as usize])
    }

    /// Makes a range usable, and counts it towards the memory limit.
    pub fn allocate(&mut self, range: Range<u64>) -> Result<(), Stop> {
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
    pub fn grow_heap(&mut self, size: u64) -> Result<u64, Stop> {
        let start = self.state.world.heap_end;
        let end = start.saturating_add(size);
        self.allocate(start..end)?;
        self.state.world.heap_end = end;
        Ok(start)
    }

    /// The unread input. It holds at least the rest of a line, unless the input has ended.
    pub fn input(&mut self) -> &[u8] {
        let State { world, output, .. } = &mut *self.state;
        if let Some(console) = &output.console
            && world.input_position == world.input.len()
        {
            Arc::make_mut(&mut world.input).extend(console.read_line());
        }
        &world.input[world.input_position..]
    }

    /// Moves past bytes that [`Self::input`] showed.
    pub fn consume_input(&mut self, count: usize) {
        let world = &mut self.state.world;
        world.input_position = (world.input_position + count).min(world.input.len());
    }

    /// Takes the rest of the line with its end, or its first `most` bytes.
    pub fn read_line(&mut self, most: u64) -> Vec<u8> {
        let input = self.input();
        let input = &input[..most.min(input.len() as u64) as usize];
        let line = input
            .split_inclusive(|&byte| byte == b'\n')
            .next()
            .unwrap_or_default()
            .to_vec();
        self.consume_input(line.len());
        line
    }

    pub fn print(&mut self, data: &[u8]) -> Result<(), Stop> {
        self.write_to(1, data).map(drop)
    }

    /// Writes to standard output (1), standard error (2) or a file, and says whether the
    /// descriptor is open for that.
    pub fn write_to(&mut self, descriptor: u64, data: &[u8]) -> Result<bool, Stop> {
        let State {
            world,
            output,
            limits,
            ..
        } = &mut *self.state;
        let hole = match (descriptor, &output.console) {
            (1 | 2, Some(console)) if console.write(descriptor, data) => return Ok(true),
            (1 | 2, Some(_)) => return Err(Stop::Exit(BROKEN_PIPE)),
            (1 | 2, None) => 0,
            _ => match world.files.prepare_write(descriptor) {
                Some(hole) => hole,
                None => return Ok(false),
            },
        };
        let room = limits
            .output
            .saturating_sub(output.kept_bytes)
            .checked_sub(hole);
        let room = room.ok_or(Stop::Limit(Resource::Output))?;
        let fitting = &data[..room.min(data.len() as u64) as usize];
        output.kept_bytes += hole + fitting.len() as u64;
        let (file, start) = match world.files.position(descriptor) {
            Some((name, position)) => (Some(name), position),
            None => (None, output.stdout.len() as u64),
        };
        if let Some(effects) = self.effects.as_mut().filter(|_| descriptor != 2) {
            let range = start..start + fitting.len() as u64;
            effects.push(Effect::Wrote {
                file: file.map(String::from),
                range,
            });
        }
        match descriptor {
            1 => output.stdout.extend(fitting),
            2 => output.stderr.extend(fitting),
            _ => world.files.write(descriptor, fitting),
        }
        if fitting.len() < data.len() {
            Err(Stop::Limit(Resource::Output))
        } else {
            Ok(true)
        }
    }
}
