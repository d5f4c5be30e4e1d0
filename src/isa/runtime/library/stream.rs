//! `FILE`: a descriptor, two indicators and the bytes put back. Nothing is buffered, so output
//! appears in the order of the calls, however it is mixed with system calls.

use super::VARIABLES;
use crate::isa::runtime::call::{Call, Outcome, bad_address};
use crate::isa::runtime::linux::Errno;
use crate::isa::runtime::platform::{ERRNO, STREAMS};
use crate::machine::Width;

const MOST_STREAMS: usize = 128;
/// How far apart the pointers to streams are. Nothing is stored behind them.
const SPACING: u64 = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Status {
    pub descriptor: u64,
    pub at_end: bool,
    pub failed: bool,
    put_back: Option<u8>,
    closed: bool,
}

#[derive(Clone, Debug, PartialEq)]
struct Streams(Vec<Status>);

impl Default for Streams {
    fn default() -> Self {
        Self(
            (0..3)
                .map(|descriptor| Status {
                    descriptor,
                    ..Status::default()
                })
                .collect(),
        )
    }
}

fn streams<'c>(call: &'c mut Call) -> &'c mut Vec<Status> {
    &mut call.guest.world().kept::<Streams>().0
}

/// An open stream.
#[derive(Clone, Copy)]
pub(crate) struct Stream(usize);

impl Stream {
    pub(crate) fn address(index: usize) -> u64 {
        STREAMS + SPACING * index as u64
    }

    /// Gives the address of a new stream on `descriptor`, or zero if all are in use.
    pub(crate) fn open(call: &mut Call, descriptor: u64) -> u64 {
        let (streams, status) = (
            streams(call),
            Status {
                descriptor,
                ..Status::default()
            },
        );
        let index = streams
            .iter()
            .position(|stream| stream.closed)
            .unwrap_or(streams.len());
        match streams.get_mut(index) {
            Some(unused) => *unused = status,
            None if index < MOST_STREAMS => streams.push(status),
            None => return 0,
        }
        Self::address(index)
    }

    /// The stream that the call's next argument points to.
    pub(crate) fn argument(call: &mut Call) -> Outcome<Self> {
        let address = call.pointer()?;
        Self::at(call, address)
    }

    /// The stream that the variable `stdin`, `stdout` or `stderr` points to.
    pub(crate) fn standard(call: &mut Call, variable: u64) -> Outcome<Self> {
        let address = call.load(variable, call.word)?;
        Self::at(call, address)
    }

    fn at(call: &mut Call, address: u64) -> Outcome<Self> {
        let index = (address.wrapping_sub(STREAMS) / SPACING) as usize;
        let status = streams(call)
            .get(index)
            .filter(|_| Self::address(index) == address);
        let variable = || VARIABLES.iter().find(|(_, at)| *at == address);
        let why = match status {
            Some(status) if !status.closed => return Ok(Self(index)),
            Some(_) => "a stream that is closed".to_owned(),
            None if address == 0 => "a null pointer, as `fopen` returns when it fails".to_owned(),
            None => match variable() {
                Some((name, _)) => format!("the address of `{name}`, not the pointer stored there"),
                None => format!("{address:#x}, which `fopen` did not return"),
            },
        };
        Err(bad_address(format!(
            "`{}` needs a `FILE *`, but was given {why}",
            call.name
        )))
    }

    pub(crate) fn status<'c>(self, call: &'c mut Call) -> &'c mut Status {
        &mut streams(call)[self.0]
    }

    pub(crate) fn close(self, call: &mut Call) -> bool {
        let status = self.status(call);
        status.closed = true;
        let descriptor = status.descriptor;
        call.close_file(descriptor).is_ok()
    }

    fn fail(self, call: &mut Call, error: Errno) -> Outcome<()> {
        self.status(call).failed = true;
        call.store(ERRNO, Width::W32, error as u64)
    }

    /// Reads up to `count` bytes, and fewer only at the end or on an error.
    pub(crate) fn read(self, call: &mut Call, count: u64) -> Outcome<Vec<u8>> {
        let status = self.status(call);
        let descriptor = status.descriptor;
        let mut bytes = Vec::from_iter(status.put_back.take_if(|_| count > 0));
        while (bytes.len() as u64) < count {
            match call.read_file(descriptor, count - bytes.len() as u64)? {
                Ok(more) if more.is_empty() => {
                    self.status(call).at_end = true;
                    break;
                }
                Ok(more) => bytes.extend(more),
                Err(error) => return self.fail(call, error).map(|()| bytes),
            }
        }
        Ok(bytes)
    }

    pub(crate) fn get(self, call: &mut Call) -> Outcome<Option<u8>> {
        let status = self.status(call);
        let (put_back, descriptor) = (status.put_back.take(), status.descriptor);
        if put_back.is_some() {
            return Ok(put_back);
        }
        match call.read_byte(descriptor)? {
            Ok(None) => self.status(call).at_end = true,
            Ok(byte) => return Ok(byte),
            Err(error) => self.fail(call, error)?,
        }
        Ok(None)
    }

    pub(crate) fn unget(self, call: &mut Call, byte: u8) {
        let status = self.status(call);
        (status.put_back, status.at_end) = (Some(byte), false);
    }

    /// Reads through the end of the line, but no more than `most` bytes.
    pub(crate) fn read_line(self, call: &mut Call, most: u64) -> Outcome<Vec<u8>> {
        let mut line = Vec::new();
        while (line.len() as u64) < most && line.last() != Some(&b'\n') {
            let status = self.status(call);
            let more = match (status.put_back.take(), status.descriptor) {
                (Some(byte), _) => Ok(vec![byte]),
                (None, descriptor) => call.read_file_line(descriptor, most - line.len() as u64)?,
            };
            match more {
                Ok(more) if more.is_empty() => {
                    self.status(call).at_end = true;
                    break;
                }
                Ok(more) => line.extend(more),
                Err(error) => return self.fail(call, error).map(|()| line),
            }
        }
        Ok(line)
    }

    /// Says whether the bytes were written.
    pub(crate) fn write(self, call: &mut Call, bytes: &[u8]) -> Outcome<bool> {
        let descriptor = self.status(call).descriptor;
        match call.write_file(descriptor, bytes)? {
            Ok(_) => Ok(true),
            Err(error) => self.fail(call, error).map(|()| false),
        }
    }

    /// Moves as `lseek` does, and gives the new position.
    pub(crate) fn seek(self, call: &mut Call, offset: i64, whence: u64) -> Option<u64> {
        let Status {
            descriptor,
            put_back,
            ..
        } = *self.status(call);
        let unread = whence == 1 && put_back.is_some();
        let position = call
            .seek_file(descriptor, offset.wrapping_sub(unread.into()), whence)
            .ok()?;
        self.status(call).put_back = None;
        Some(position)
    }
}
