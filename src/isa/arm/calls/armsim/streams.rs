//! The calls that read and write through a handle.

use std::io::SeekFrom;

use super::{argument, give, report, text};
use crate::isa::arm::registers::r;
use crate::isa::runtime::Outcome;
use crate::machine::{Guest, OpenMode};

/// What reading one byte is charged.
const WORK_PER_BYTE: u64 = 16;
const LAST_STANDARD_HANDLE: u64 = 2;

/// To read, to write or to append, as `way` is 0, 1 or 2.
pub(super) fn open_file(guest: &mut Guest, name: &[u8], way: u64) -> Option<u64> {
    let mode = OpenMode {
        read: way == 0,
        write: way != 0,
        create: way != 0,
        truncate: way == 1,
        append: way == 2,
    };
    (way <= 2).then(|| guest.open(&String::from_utf8_lossy(name), mode))?
}

pub(super) fn is_standard(handle: u64) -> bool {
    handle <= LAST_STANDARD_HANDLE
}

pub(super) fn close_file(guest: &mut Guest, handle: u64) -> bool {
    is_standard(handle) || guest.close(handle).is_some()
}

fn is_open(guest: &Guest, handle: u64) -> bool {
    is_standard(handle) || guest.state().world.files.position(handle).is_some()
}

/// Takes a handle's next byte, if it is wanted.
fn take_if(guest: &mut Guest, handle: u64, wanted: impl Fn(u8) -> bool) -> Outcome<Option<u8>> {
    guest.work(WORK_PER_BYTE)?;
    let next = match handle {
        0 => guest.input().first().copied(),
        _ => guest.read_file(handle, 1).and_then(|mut bytes| bytes.pop()),
    };
    let taken = next.filter(|&byte| wanted(byte));
    if handle == 0 {
        guest.consume_input(taken.is_some().into());
    } else if next != taken {
        guest.world().files.seek(handle, SeekFrom::Current(-1));
    }
    Ok(taken)
}

/// Takes up to `most` bytes, for as long as they are wanted.
pub(super) fn take_while(
    guest: &mut Guest,
    handle: u64,
    most: u64,
    wanted: fn(u8) -> bool,
) -> Outcome<Vec<u8>> {
    let mut bytes = Vec::new();
    while (bytes.len() as u64) < most
        && let Some(byte) = take_if(guest, handle, wanted)?
    {
        bytes.push(byte);
    }
    Ok(bytes)
}

pub(super) fn open(guest: &mut Guest) -> Outcome<()> {
    let (name, way) = (text(guest, 0)?, argument(guest, 1));
    let handle = open_file(guest, &name, way);
    give(guest, handle, u32::MAX)
}

pub(super) fn close(guest: &mut Guest) -> Outcome<()> {
    let handle = argument(guest, 0);
    let is_closed = close_file(guest, handle);
    report(guest, is_closed)
}

pub(super) fn write(guest: &mut Guest, bytes: &[u8]) -> Outcome<()> {
    let handle = argument(guest, 0);
    let is_written = guest.write_to(handle, bytes)?;
    report(guest, is_written)
}

/// ARMSim# takes the character's address, and writes nothing for a zero.
pub(super) fn write_character(guest: &mut Guest) -> Outcome<()> {
    let address = argument(guest, 1);
    let character = guest.read_text(address, 1)?;
    write(guest, &character)
}

pub(super) fn write_text(guest: &mut Guest) -> Outcome<()> {
    let text = text(guest, 1)?;
    write(guest, &text)
}

pub(super) fn write_integer(guest: &mut Guest) -> Outcome<()> {
    let number = argument(guest, 1) as i32;
    write(guest, number.to_string().as_bytes())
}

pub(super) fn write_bytes(guest: &mut Guest) -> Outcome<()> {
    let [handle, address, count] = [0, 1, 2].map(|number| argument(guest, number));
    let bytes = guest.read(address, count)?;
    let is_written = guest.write_to(handle, &bytes)?;
    give(guest, is_written.then_some(count), 0)
}

pub(super) fn read_character(guest: &mut Guest) -> Outcome<()> {
    let handle = argument(guest, 0);
    if !is_open(guest, handle) {
        return report(guest, false);
    }
    // ARMSim# passes -1 through a character of 16 bits.
    let character = take_if(guest, handle, |_| true)?.map_or(0xFFFF, u64::from);
    give(guest, Some(character), 0)
}

pub(super) fn read_bytes(guest: &mut Guest) -> Outcome<()> {
    let [handle, address, room] = [0, 1, 2].map(|number| argument(guest, number));
    let bytes = take_while(guest, handle, room, |_| true)?;
    guest.write(address, &bytes)?;
    let count = is_open(guest, handle).then_some(bytes.len() as u64);
    give(guest, count, 0)
}

/// The part of the line that does not fit is dropped.
pub(super) fn read_text(guest: &mut Guest) -> Outcome<()> {
    let [handle, address, room] = [0, 1, 2].map(|number| argument(guest, number));
    if room == 0 {
        return give(guest, is_open(guest, handle).then_some(0), 0);
    }
    let mut line = take_while(guest, handle, u64::MAX, |byte| !b"\r\n".contains(&byte))?;
    take_if(guest, handle, |byte| byte == b'\r')?;
    let is_ended = take_if(guest, handle, |byte| byte == b'\n')?.is_some();
    if line.is_empty() && !is_ended {
        return give(guest, None, 0);
    }
    line.truncate(room as usize - 1);
    line.push(0);
    guest.write(address, &line)?;
    give(guest, Some(line.len() as u64), 0)
}

/// The character after the number is used up too, whatever it is. A failure leaves `r0` alone.
pub(super) fn read_integer(guest: &mut Guest) -> Outcome<()> {
    let handle = argument(guest, 0);
    take_while(guest, handle, u64::MAX, |byte| byte.is_ascii_whitespace())?;
    let mut written = take_while(guest, handle, 1, |byte| b"+-".contains(&byte))?;
    written.extend(take_while(guest, handle, u64::MAX, |byte| {
        byte.is_ascii_digit()
    })?);
    if take_if(guest, handle, |_| true)? == Some(b'\r') {
        take_if(guest, handle, |byte| byte == b'\n')?;
    }
    let number = String::from_utf8_lossy(&written).parse::<i32>().ok();
    if let Some(number) = number {
        guest.set(r(0), u64::from(number as u32));
    }
    report(guest, number.is_some())
}
