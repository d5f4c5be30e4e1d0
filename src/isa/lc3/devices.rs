//! Loads and stores at any address: memory, the program's own code, and the console's registers.

use super::lower::Code;
use super::{DEVICES, WORD, bytes};
use crate::asm::LineKind;
use crate::machine::{FaultKind, Guest, Stop};

const KEYBOARD_STATUS: u16 = 0xFE00;
const KEYBOARD_DATA: u16 = 0xFE02;
const DISPLAY_STATUS: u16 = 0xFE04;
const DISPLAY_DATA: u16 = 0xFE06;
const MACHINE_CONTROL: u16 = 0xFFFE;

const READY: u16 = 0x8000;
const INTERRUPTS_ON: u16 = 0x4000;

/// What the keyboard's data register holds until the next key.
#[derive(Clone, Debug, Default, PartialEq)]
struct LastKey(u8);

pub(crate) fn load(guest: &mut Guest<'_>, address: u16) -> Result<u16, Stop> {
    Ok(match address {
        ..DEVICES => guest.read_number(bytes(address), WORD)? as u16,
        KEYBOARD_STATUS if guest.input().is_empty() => 0,
        KEYBOARD_STATUS | DISPLAY_STATUS | MACHINE_CONTROL => READY,
        KEYBOARD_DATA => {
            take_key(guest);
            guest.world().kept::<LastKey>().0.into()
        }
        DISPLAY_DATA => 0,
        _ => return Err(no_device(address)),
    })
}

pub(crate) fn store(
    code: &Code,
    guest: &mut Guest<'_>,
    address: u16,
    value: u16,
) -> Result<(), Stop> {
    match address {
        ..DEVICES => store_in_memory(code, guest, bytes(address), value),
        DISPLAY_DATA => show(guest, &[value as u8]),
        MACHINE_CONTROL if value & READY == 0 => Err(Stop::Exit(0)),
        KEYBOARD_STATUS | DISPLAY_STATUS if value & INTERRUPTS_ON != 0 => {
            let message = "this turns on a device's interrupts, which `grade` does not simulate";
            let help = "wait for bit 15 of the status register, or use `GETC` and `OUT`";
            Err(Stop::fault(FaultKind::BadCall, message).with_help(help.to_owned()))
        }
        KEYBOARD_STATUS | KEYBOARD_DATA | DISPLAY_STATUS | MACHINE_CONTROL => Ok(()),
        _ => Err(no_device(address)),
    }
}

fn store_in_memory(
    code: &Code,
    guest: &mut Guest<'_>,
    address: u64,
    value: u16,
) -> Result<(), Stop> {
    let line = code.image.line_at(address);
    let Some(line) = line.filter(|line| line.kind == LineKind::Instruction) else {
        return guest.write_number(address, WORD, value.into());
    };
    guest.note_overwritten(line.loc.line);
    guest.rewrite(address, WORD, value.into());
    Ok(())
}

/// `None` once the input has ended.
pub(crate) fn take_key(guest: &mut Guest<'_>) -> Option<u8> {
    let key = *guest.input().first()?;
    guest.consume_input(1);
    guest.world().kept::<LastKey>().0 = key;
    Some(key)
}

/// The display starts a new line at a carriage return too.
pub(crate) fn show(guest: &mut Guest<'_>, text: &[u8]) -> Result<(), Stop> {
    let shown = |&byte: &u8| if byte == b'\r' { b'\n' } else { byte };
    guest.print(&text.iter().map(shown).collect::<Vec<_>>())
}

fn no_device(address: u16) -> Stop {
    let message = format!("x{address:04X} is neither memory nor a device that `grade` simulates");
    let help = "memory ends at xFDFF; after it come KBSR, KBDR, DSR and DDR, at xFE00 to xFE06. \
                Check that the register that holds the address was set";
    Stop::fault(FaultKind::BadAddress, message).with_help(help.to_owned())
}
