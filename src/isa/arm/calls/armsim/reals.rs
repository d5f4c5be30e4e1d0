//! The calls that print a floating-point register, which they take by its number.

use super::{argument, streams};
use crate::isa::arm::registers::{d, s};
use crate::isa::runtime::Outcome;
use crate::machine::{FaultKind, Guest, Stop, Width};

/// Prints the single or double whose number is in `r0`.
pub(super) fn print(guest: &mut Guest, width: Width) -> Outcome<()> {
    let text = shown(value(guest, width, 0)?);
    guest.print(text.as_bytes())
}

/// Writes the one whose number is in `r1` to handle `r0`.
pub(super) fn write(guest: &mut Guest, width: Width) -> Outcome<()> {
    let text = shown(value(guest, width, 1)?);
    streams::write(guest, text.as_bytes())
}

fn value(guest: &mut Guest, width: Width, holder: u32) -> Outcome<f64> {
    match (width, argument(guest, holder) as u32) {
        (Width::W64, number @ ..16) => Ok(f64::from_bits(guest.get(d(number), width))),
        (Width::W32, number @ ..32) => {
            Ok(f32::from_bits(s(number).read(guest.state()) as u32).into())
        }
        (_, number) => {
            let message =
                format!("`r{holder}` must hold a register's number, and it holds {number}");
            Err(Stop::fault(FaultKind::BadCall, message))
        }
    }
}

/// With up to three decimals and a signed exponent, as `1.5E+2`.
fn shown(value: f64) -> String {
    let text = format!("{value:.3e}");
    let Some((digits, exponent)) = text.split_once('e') else {
        return text.replace("inf", "Infinity");
    };
    let digits = digits.trim_end_matches('0').trim_end_matches('.');
    let sign = if exponent.starts_with('-') { "" } else { "+" };
    format!("{digits}E{sign}{exponent}")
}
