//! The words from 0xffff0000 on, through which a program reaches the devices.

use super::{interrupts, keyboard, printer};
use crate::machine::{FaultKind, Guest, Mode, Op, Reach, State, Stop};

const BASE: u64 = 0xFFFF_0000;
const KEYBOARD_CONTROL: u64 = 0x00;
const KEYBOARD_DATA: u64 = 0x04;
const CONSOLE_CONTROL: u64 = 0x08;
const CONSOLE_DATA: u64 = 0x0C;
const LAB_BYTES: u64 = 0x10;
const TIME: u64 = 0x18;
const TIME_HIGH: u64 = 0x1C;
const COMPARE: u64 = 0x20;
const COMPARE_HIGH: u64 = 0x24;
const LENGTH: u64 = 0x28;

const READY: u32 = 1;
const INTERRUPTS: u32 = 2;

/// Where an access lies among the registers. On 64 bits, `lui` extends their address with its sign.
pub(super) fn offset_of(reach: Reach) -> Option<u64> {
    let offset = (reach.address & u64::from(u32::MAX)).checked_sub(BASE)?;
    let is_near = matches!((reach.address >> 32) as i32, 0 | -1);
    (is_near && offset + reach.size <= LENGTH).then_some(offset)
}

/// Carries out a load or store that memory has refused, if it is meant for a device.
#[cold]
pub(in crate::machine) fn serve(op: &Op, guest: &mut Guest<'_>) -> Option<Result<(), Stop>> {
    guest.state.world.devices.board?;
    let (Op::Load { place, .. } | Op::Store { place, .. }) = *op else {
        return None;
    };
    let reach = Reach {
        address: place.address.resolve(&guest.state.slots),
        size: place.width.bytes(),
        write: matches!(op, Op::Store { .. }),
    };
    let offset = offset_of(reach)?;
    if place.mode != Mode::Free && !offset.is_multiple_of(reach.size.min(4)) {
        return Some(Err(Stop::reaching(FaultKind::Misaligned, reach)));
    }
    let (mut words, shift) = (
        (offset & !3..offset + reach.size).step_by(4),
        offset % 4 * 8,
    );
    let mut outcome = Ok(());
    if let Op::Load { to, signed, .. } = *op {
        let read = words
            .zip([0, 32])
            .map(|(word, up)| u64::from(load(guest, word)) << up);
        let value = read.sum::<u64>() >> shift & place.width.mask();
        guest.state.slots[to] =
            signed.map_or(value, |into| place.width.signed(value) as u64 & into.mask());
    } else if let Op::Store { from, .. } = *op {
        let (mut bits, mut mask) = (
            from.read(&guest.state.slots) << shift,
            place.width.mask() << shift,
        );
        outcome = words.try_for_each(|word| {
            let stored = store(guest, word, (bits & mask) as u32, mask as u32);
            (bits, mask) = (bits >> 32, mask >> 32);
            stored
        });
    }
    interrupts::plan(guest.state);
    Some(outcome)
}

fn flags(is_ready: bool, interrupts: bool) -> u32 {
    (u32::from(is_ready) * READY) | (u32::from(interrupts) * INTERRUPTS)
}

fn load(guest: &mut Guest<'_>, word: u64) -> u32 {
    if matches!(word, KEYBOARD_CONTROL | KEYBOARD_DATA) {
        keyboard::look(guest);
    }
    let state = &mut *guest.state;
    let (now, devices) = (state.instructions, &mut state.world.devices);
    match word {
        KEYBOARD_CONTROL => flags(devices.keyboard.is_ready(), devices.keyboard.interrupts),
        KEYBOARD_DATA => devices.keyboard.take(now),
        CONSOLE_CONTROL => {
            let is_ready = devices.printer.is_ready(now);
            if !is_ready {
                devices.waited_at = now;
            }
            flags(is_ready, devices.printer.interrupts)
        }
        LAB_BYTES => devices.timers.lab_bytes,
        TIME => state.read_clock() as u32,
        TIME_HIGH => (state.read_clock() >> 32) as u32,
        COMPARE => devices.timers.compare as u32,
        COMPARE_HIGH => (devices.timers.compare >> 32) as u32,
        _ => 0,
    }
}

/// `mask` covers the bytes that are stored.
fn store(guest: &mut Guest<'_>, word: u64, bits: u32, mask: u32) -> Result<(), Stop> {
    let (now, devices) = (guest.state.instructions, &mut guest.state.world.devices);
    let (has_low_byte, interrupts) = (mask & 1 != 0, bits & INTERRUPTS != 0);
    match word {
        KEYBOARD_CONTROL if has_low_byte => {
            devices.keyboard.control(now, bits & READY != 0, interrupts)
        }
        KEYBOARD_DATA => devices.keyboard.key = devices.keyboard.key & !mask | bits,
        CONSOLE_CONTROL if has_low_byte => {
            let greets = devices.board.is_some_and(|board| board.console_greets);
            devices.printer.control(now, interrupts, greets);
        }
        CONSOLE_DATA if has_low_byte => return printer::print(guest, bits as u8),
        LAB_BYTES => devices.timers.lab_bytes = devices.timers.lab_bytes & !mask | bits,
        COMPARE | COMPARE_HIGH => set_compare(guest.state, (word - COMPARE) * 8, bits, mask),
        _ => {}
    }
    Ok(())
}

fn set_compare(state: &mut State, shift: u64, bits: u32, mask: u32) {
    let kept = state.world.devices.timers.compare & !(u64::from(mask) << shift);
    state.set_timer(kept | u64::from(bits) << shift);
}
