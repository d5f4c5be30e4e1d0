//! Carries out one word as it stands in memory: data that runs, code that was overwritten, and a
//! load or store that reaches a device or the code.

use super::lower::{Code, slot};
use super::table::{Access, Action, Decoded, Operand};
use super::{LAST_RESULT, LINK, WORD, bytes, condition_codes, devices, traps};
use crate::machine::{FaultKind, Favour, Guest, Stop};

pub(crate) fn step(code: &Code, guest: &mut Guest<'_>) -> Result<(), Stop> {
    let at = guest.next - WORD.bytes();
    let word = guest.state().memory().peek_number(at, WORD.bytes()) as u16;
    let decoded = Decoded::new(word, (at / 2) as u16).ok_or_else(|| {
        let message = format!("the program ran into x{word:04X}, which is no instruction");
        let help = "keep data out of the program's way: after a `HALT`, a `RET` or a `BR`";
        Stop::fault(FaultKind::BadJump, message).with_help(help.to_owned())
    })?;
    // A small number that is kept in the program's way runs as a branch, and nobody means that.
    if !matches!(decoded.row.action, Action::Branch) && !is_as_assembled(code, at, word) {
        guest.favour(Favour::Rewrite);
    }
    let [first, second, third] = decoded.operands();
    let result = match decoded.row.action {
        Action::Operate(op) => {
            let (a, b) = (read(guest, second), read(guest, third));
            op.apply(WORD, a.into(), b.into()) as u16
        }
        Action::Not => !read(guest, second),
        Action::TakeAddress => read(guest, second),
        Action::Load(access) => {
            let address = locate(guest, access, second, third)?;
            devices::load(guest, address)?
        }
        Action::Store(access) => {
            let (address, value) = (locate(guest, access, second, third)?, read(guest, first));
            return devices::store(code, guest, address, value);
        }
        Action::Trap => return traps::call(code, word as u8, guest),
        Action::LeaveRoutine => return traps::leave(guest),
        Action::Branch | Action::Jump | Action::Return | Action::Call => {
            guest.next = bytes(destination(guest, decoded, first));
            return Ok(());
        }
    };
    guest.set(slot(first), result.into());
    if code.edition.sets_codes(decoded.row.action) {
        guest.set(LAST_RESULT, result.into());
    }
    Ok(())
}

fn is_as_assembled(code: &Code, at: u64, word: u16) -> bool {
    let segment = code.image.segment_at(at);
    let bytes = segment.and_then(|segment| segment.bytes.get((at - segment.base) as usize..));
    bytes.is_some_and(|bytes| bytes.starts_with(&word.to_le_bytes()))
}

fn read(guest: &mut Guest<'_>, operand: Operand) -> u16 {
    match operand {
        Operand::Register(_) => guest.get(slot(operand), WORD) as u16,
        Operand::Number(number) => number,
    }
}

fn locate(
    guest: &mut Guest<'_>,
    access: Access,
    base: Operand,
    offset: Operand,
) -> Result<u16, Stop> {
    let address = read(guest, base).wrapping_add(read(guest, offset));
    match access {
        Access::Indirect => devices::load(guest, address),
        Access::Direct | Access::Based => Ok(address),
    }
}

fn destination(guest: &mut Guest<'_>, decoded: Decoded, operand: Operand) -> u16 {
    let target = read(guest, operand);
    match decoded.row.action {
        Action::Branch if decoded.conditions() & condition_codes(guest.state()) == 0 => {
            decoded.next
        }
        Action::Return => guest.get(LINK, WORD) as u16,
        Action::Call => {
            guest.set(LINK, decoded.next.into());
            target
        }
        _ => target,
    }
}
