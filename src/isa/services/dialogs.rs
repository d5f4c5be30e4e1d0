//! Dialog boxes on the console: the text is a line of output, and the answer a line of input.

use super::console::{read_whole_line, store_text, with_newline};
use super::{Call, Precision};
use crate::machine::Stop;

/// What an input dialog reports in its second register.
#[derive(Clone, Copy)]
enum Status {
    Good = 0,
    NotANumber = -1,
    Cancelled = -2,
    Empty = -3,
    TooLong = -4,
}

pub(super) fn show(call: &mut Call, after: &[u8]) -> Result<(), Stop> {
    let message = call.text(0)?;
    call.guest.print(&[&message, after, b"\n"].concat())
}

pub(super) fn show_int(call: &mut Call) -> Result<(), Stop> {
    let number = call.signed(1).to_string();
    show(call, number.as_bytes())
}

pub(super) fn show_float(call: &mut Call, precision: Precision) -> Result<(), Stop> {
    let number = call.float_as_text(precision);
    show(call, number.as_bytes())
}

pub(super) fn show_string(call: &mut Call) -> Result<(), Stop> {
    let text = call.text(1)?;
    show(call, &text)
}

/// The end of the input stands for the Cancel button.
fn ask(call: &mut Call) -> Result<Result<Vec<u8>, Status>, Stop> {
    show(call, b"")?;
    Ok(match read_whole_line(call.guest) {
        None => Err(Status::Cancelled),
        Some(line) if line.is_empty() => Err(Status::Empty),
        Some(line) => Ok(line),
    })
}

/// Reports the status, and gives the number or zero.
fn ask_number(call: &mut Call, parse: impl Fn(&str) -> Option<u64>) -> Result<u64, Stop> {
    let answer = ask(call)?
        .and_then(|line| parse(String::from_utf8_lossy(&line).trim()).ok_or(Status::NotANumber));
    call.give_in(1, answer.err().unwrap_or(Status::Good) as u32)?;
    Ok(answer.unwrap_or(0))
}

pub(super) fn confirm(call: &mut Call) -> Result<(), Stop> {
    let answer = ask(call)?.unwrap_or_default();
    let button = match answer.trim_ascii().first() {
        Some(b'y' | b'Y' | b'0') => 0,
        Some(b'n' | b'N' | b'1') => 1,
        _ => 2,
    };
    call.give_in(0, button)
}

pub(super) fn input_int(call: &mut Call) -> Result<(), Stop> {
    let value = ask_number(call, |text| text.parse().ok().map(|n: i32| n as u64))?;
    call.give_in(0, value as u32)
}

pub(super) fn input_float(call: &mut Call, precision: Precision) -> Result<(), Stop> {
    let bits = ask_number(call, |text| precision.parse(text))?;
    call.give_float(precision, bits)
}

pub(super) fn input_string(call: &mut Call) -> Result<(), Stop> {
    let (address, room) = (call.argument(1), call.signed(2).try_into().unwrap_or(0));
    let status = match ask(call)? {
        Ok(line) => {
            let fits = (line.len() as u64) < room;
            store_text(call.guest, address, room, with_newline(line))?;
            if fits { Status::Good } else { Status::TooLong }
        }
        Err(status) => status,
    };
    call.give_in(1, status as u32)
}
