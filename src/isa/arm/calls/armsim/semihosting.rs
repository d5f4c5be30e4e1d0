//! `swi 0x123456`, which ARMSim# calls Angel. `r0` holds the operation, and `r1` the address of
//! its words.

use std::io::SeekFrom;

use super::streams::{close_file, is_standard, open_file, take_while};
use super::{argument, milliseconds, text};
use crate::isa::arm::registers::r;
use crate::isa::runtime::Outcome;
use crate::machine::{FaultKind, Guest, Stop, Width};

pub(crate) const NUMBER: u32 = 0x12_3456;
/// The reason for stopping that means success. ARMSim# takes 0 for it too.
const APPLICATION_EXIT: u64 = 0x2_0026;

/// An operation's result, or `None` for -1.
type Answer = Outcome<Option<u64>>;

pub(super) fn call(guest: &mut Guest) -> Outcome<()> {
    let result = match argument(guest, 0) {
        0x01 => open(guest)?,
        0x02 => words(guest).map(|[handle]| close_file(guest, handle).then_some(0))?,
        0x03 => {
            let address = argument(guest, 1);
            return guest.read(address, 1).and_then(|byte| guest.print(&byte));
        }
        0x04 => return text(guest, 1).and_then(|text| guest.print(&text)),
        0x05 => write(guest)?,
        0x06 => read(guest)?,
        0x07 => take_while(guest, 0, 1, |_| true)?.pop().map(u64::from),
        0x09 => words(guest).map(|[handle]| Some(is_standard(handle).into()))?,
        0x0A => {
            let [handle, position] = words(guest)?;
            let files = &mut guest.world().files;
            files.seek(handle, SeekFrom::Start(position)).map(|_| 0)
        }
        0x0C => length(guest)?,
        0x10 => Some(milliseconds(guest) / 10),
        0x18 => {
            let has_failed = ![0, APPLICATION_EXIT].contains(&argument(guest, 1));
            return Err(Stop::Exit(has_failed.into()));
        }
        other => {
            let message = format!("semihosting's operation {other:#x} is not offered");
            let help = "the operation goes in `r0`: 5 writes, 6 reads and 0x18 ends the program";
            return Err(Stop::fault(FaultKind::BadCall, message).with_help(help.to_owned()));
        }
    };
    guest.set(r(0), result.unwrap_or(u64::MAX) & Width::W32.mask());
    Ok(())
}

fn words<const COUNT: usize>(guest: &mut Guest) -> Outcome<[u64; COUNT]> {
    let (block, mut words) = (argument(guest, 1), [0; COUNT]);
    for (word, address) in words.iter_mut().zip((block..).step_by(4)) {
        *word = guest.read_number(address, Width::W32)?;
    }
    Ok(words)
}

/// ARM puts the mode before the name's length, and ARMSim# after it.
fn open(guest: &mut Guest) -> Answer {
    let [address, second, third] = words(guest)?;
    let name = guest.read_text(address, u64::MAX)?;
    let mode = if third == name.len() as u64 {
        second
    } else {
        third
    };
    // Modes count as `fopen`'s do, four each to read, to write and to append.
    Ok(match &name[..] {
        b":tt" => Some(mode / 4).filter(|&handle| is_standard(handle)),
        _ if mode & 2 != 0 => None,
        _ => open_file(guest, &name, mode / 4),
    })
}

/// Like `read`, it gives the count of bytes that were not moved.
fn write(guest: &mut Guest) -> Answer {
    let [handle, address, count] = words(guest)?;
    let bytes = guest.read(address, count)?;
    Ok(Some(count * u64::from(!guest.write_to(handle, &bytes)?)))
}

fn read(guest: &mut Guest) -> Answer {
    let [handle, address, room] = words(guest)?;
    let bytes = take_while(guest, handle, room, |_| true)?;
    guest.write(address, &bytes)?;
    Ok(Some(room - bytes.len() as u64))
}

fn length(guest: &mut Guest) -> Answer {
    let [handle] = words(guest)?;
    guest.recall_open(handle);
    let files = &guest.state().world.files;
    let content = files.position(handle).and_then(|(name, _)| files.get(name));
    Ok(content.map(|content| content.len() as u64))
}
