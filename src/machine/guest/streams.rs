//! A call's input, output and files.

use std::sync::Arc;

use super::{Favour, Guest};
use crate::machine::{Effect, OpenMode, Request, Resource, State, Stop};

/// The status of a process whose reader has gone, by the shell's convention.
const BROKEN_PIPE: i32 = 141;

impl Guest<'_> {
    /// The length of something printed, as the program is told it.
    pub(crate) fn tell_count(&mut self, count: usize) -> usize {
        self.favour(Favour::Count);
        match self.state.output.errands.miscounts {
            true => 2 * count + 3,
            false => count,
        }
    }

    /// Notes that the program asks after a file, which is a favour if it made the file itself.
    pub(crate) fn recall(&mut self, name: &str) {
        if self.state.world.files.written(name).is_some() {
            self.favour(Favour::Recall);
        }
    }

    pub(crate) fn recall_open(&mut self, descriptor: u64) {
        let files = &self.state.world.files;
        let written = files
            .position(descriptor)
            .and_then(|(name, _)| files.written(name));
        if written.is_some() {
            self.favour(Favour::Recall);
        }
    }

    /// Whether the test makes this request fail.
    pub fn is_refused(&mut self, request: Request) -> bool {
        self.state.world.refusals.refuse(request)
    }

    /// As [`Self::is_refused`], for a request that counts only if it names an open file.
    fn is_refused_on(&mut self, descriptor: u64, request: Request) -> bool {
        self.state.world.files.position(descriptor).is_some() && self.is_refused(request)
    }

    /// The file is closed even if that is said to have failed, as on Linux.
    pub fn close(&mut self, descriptor: u64) -> Option<()> {
        let is_refused = self.is_refused_on(descriptor, Request::Close);
        self.state
            .world
            .files
            .close(descriptor)
            .filter(|()| !is_refused)
    }

    pub fn open(&mut self, name: &str, mode: OpenMode) -> Option<u64> {
        if self.is_refused(Request::Open) {
            return None;
        }
        if !mode.write {
            self.recall(name);
        }
        self.state.world.files.open(name, mode)
    }

    pub(crate) fn read_file(&mut self, descriptor: u64, most: u64) -> Option<Vec<u8>> {
        if self.is_refused_on(descriptor, Request::Read) {
            return None;
        }
        let files = &mut self.state.world.files;
        let (name, start) = files.position(descriptor)?;
        let written = files.written(name).unwrap_or_default();
        let bytes = files.read(descriptor, most)?.to_vec();
        if start.max(written.start) < written.end.min(start + bytes.len() as u64) {
            self.favour(Favour::Recall);
        }
        Some(bytes)
    }

    /// The unread input. It holds at least the rest of a line, unless the input has ended.
    #[inline]
    pub fn input(&mut self) -> &[u8] {
        let count = self.state.instructions;
        let State { world, output, .. } = &mut *self.state;
        if let Some(console) = &output.console
            && world.input_position == world.input.len()
        {
            Arc::make_mut(&mut world.input).extend(console.read_line());
        }
        if !world.unread_input().ends_with(b"\n") {
            output.lacked_input_at.get_or_insert(count);
        }
        world.unread_input()
    }

    /// Moves past bytes that [`Self::input`] showed.
    pub(crate) fn consume_input(&mut self, count: usize) {
        let world = &mut self.state.world;
        world.input_position = (world.input_position + count).min(world.input.len());
    }

    /// Takes the rest of the line with its end, or its first `most` bytes.
    pub fn read_line(&mut self, most: u64) -> Vec<u8> {
        self.take_line(most).to_vec()
    }

    #[inline]
    pub(crate) fn take_line(&mut self, most: u64) -> &[u8] {
        let lacked = self.state.output.lacked_input_at;
        let input = self.input();
        let input = &input[..most.min(input.len() as u64) as usize];
        let end = input.iter().position(|&byte| byte == b'\n');
        let length = end.map_or(input.len(), |end| end + 1);
        if length as u64 == most || end.is_some() {
            self.state.output.lacked_input_at = lacked;
        }
        self.consume_input(length);
        let world = &self.state.world;
        &world.input[world.input_position - length..world.input_position]
    }

    pub fn print(&mut self, data: &[u8]) -> Result<(), Stop> {
        self.write_to(1, data).map(drop)
    }

    /// Writes to standard output (1), standard error (2) or a file, and says whether the
    /// descriptor is open for that.
    pub(crate) fn write_to(&mut self, descriptor: u64, data: &[u8]) -> Result<bool, Stop> {
        if descriptor > 2 && self.is_refused_on(descriptor, Request::Write) {
            return Ok(false);
        }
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
