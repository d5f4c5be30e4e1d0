//! The functions that a compiler's output calls: its own helpers, and a little of the C library.

use super::{Trap, argument, give, heap, text};
use crate::asm::Image;
use crate::isa::riscv::float::BOX;
use crate::isa::riscv::registers::{A, FA, RA};
use crate::machine::{FaultKind, Flow, Guest, Lowering, Stop, Width};

/// Where the first function seems to lie. Each takes four bytes.
const BASE: u64 = 0x003F_0000;

type Function = fn(&mut Guest<'_>) -> Result<(), Stop>;

#[rustfmt::skip]
const FUNCTIONS: &[(&str, Function)] = &[
    ("__divdi3", |guest| divide(guest, |a, b| (a as i64).wrapping_div(b as i64) as u64)),
    ("__moddi3", |guest| divide(guest, |a, b| (a as i64).wrapping_rem(b as i64) as u64)),
    ("__udivdi3", |guest| divide(guest, |a, b| a / b)),
    ("__umoddi3", |guest| divide(guest, |a, b| a % b)),
    ("__ashldi3", |guest| shift(guest, u64::wrapping_shl)),
    ("__lshrdi3", |guest| shift(guest, u64::wrapping_shr)),
    ("__ashrdi3", |guest| shift(guest, |a, by| (a as i64).wrapping_shr(by) as u64)),
    ("__clzsi2", |guest| on_word(guest, u32::leading_zeros)),
    ("__ctzsi2", |guest| on_word(guest, u32::trailing_zeros)),
    ("__popcountsi2", |guest| on_word(guest, u32::count_ones)),
    ("__bswapsi2", |guest| on_word(guest, u32::swap_bytes)),
    ("__clzdi2", |guest| on_long(guest, |a| a.leading_zeros().into())),
    ("__ctzdi2", |guest| on_long(guest, |a| a.trailing_zeros().into())),
    ("__popcountdi2", |guest| on_long(guest, |a| a.count_ones().into())),
    ("__bswapdi2", |guest| on_long(guest, u64::swap_bytes)),
    ("__floatdidf", |guest| to_float(guest, |a| (a as i64 as f64).to_bits())),
    ("__floatundidf", |guest| to_float(guest, |a| (a as f64).to_bits())),
    ("__floatdisf", |guest| to_float(guest, |a| boxed(a as i64 as f32))),
    ("__floatundisf", |guest| to_float(guest, |a| boxed(a as f32))),
    ("__fixdfdi", |guest| from_float(guest, |a| f64::from_bits(a) as i64 as u64)),
    ("__fixunsdfdi", |guest| from_float(guest, |a| f64::from_bits(a) as u64)),
    ("__fixsfdi", |guest| from_float(guest, |a| f32::from_bits(a as u32) as i64 as u64)),
    ("__fixunssfdi", |guest| from_float(guest, |a| f32::from_bits(a as u32) as u64)),
    ("sqrt", |guest| on_float(guest, |a| f64::from_bits(a).sqrt().to_bits())),
    ("sqrtf", |guest| on_float(guest, |a| boxed(f32::from_bits(a as u32).sqrt()))),
    ("memcpy", copy),
    ("memmove", copy),
    ("memset", fill),
    ("memcmp", compare_memory),
    ("strlen", |guest| text(guest, 0).and_then(|text| give(guest, Some(text.len() as u64)))),
    ("strcpy", copy_text),
    ("strcmp", |guest| text(guest, 0).and_then(|a| text(guest, 1).and_then(|b| give(guest, Some(a.cmp(&b) as u64))))),
    ("malloc", |guest| heap::malloc(guest, 0).and_then(|block| give(guest, Some(block)))),
    ("calloc", |guest| heap::calloc(guest, 0).and_then(|block| give(guest, Some(block)))),
    ("realloc", |guest| heap::realloc(guest, 0).and_then(|block| give(guest, Some(block)))),
    ("free", |guest| heap::free(guest, 0)),
    ("putchar", put_character),
    ("puts", |guest| text(guest, 0).and_then(|text| guest.print(&[&text, &b"\n"[..]].concat())).and_then(|()| give(guest, Some(0)))),
    ("exit", |guest| Err(Stop::Exit(argument(guest, 0) as i32))),
];

pub fn names() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.iter().map(|(name, _)| *name)
}

pub fn address_of(name: &str) -> Option<u64> {
    let index = names().position(|known| known == name)?;
    Some(BASE + 4 * index as u64)
}

/// Lowers the function at `pc`, if the program names one that lies there. So a function cannot be
/// reached by its number, unseen by a lab's rules.
pub fn lower(image: &Image, pc: u64, out: &mut Lowering) -> bool {
    let index = (pc.wrapping_sub(BASE) / 4) as usize;
    let named = |(name, _): &(&str, _)| image.library_uses.iter().any(|used| used.name == *name);
    let found = pc.is_multiple_of(4) && FUNCTIONS.get(index).is_some_and(named);
    if found {
        out.set_uncounted();
        out.set_flow(Flow::Return);
        out.trap(Trap::Library(index).number());
    }
    found
}

pub fn call(index: usize, guest: &mut Guest<'_>) -> Result<(), Stop> {
    // The call is not counted, and a function that returns to itself must still end.
    guest.work(32)?;
    guest.next = guest.get(RA, Width::W32);
    FUNCTIONS[index].1(guest)
}

fn boxed(value: f32) -> u64 {
    BOX | u64::from(value.to_bits())
}

fn long(guest: &mut Guest<'_>, first: usize) -> u64 {
    argument(guest, first) | argument(guest, first + 1) << 32
}

fn give_long(guest: &mut Guest<'_>, value: u64) -> Result<(), Stop> {
    guest.set(A[1], value >> 32);
    give(guest, Some(value))
}

fn on_word(guest: &mut Guest<'_>, function: fn(u32) -> u32) -> Result<(), Stop> {
    let result = function(argument(guest, 0) as u32);
    give(guest, Some(result.into()))
}

fn on_long(guest: &mut Guest<'_>, function: impl Fn(u64) -> u64) -> Result<(), Stop> {
    let result = function(long(guest, 0));
    give_long(guest, result)
}

fn divide(guest: &mut Guest<'_>, function: fn(u64, u64) -> u64) -> Result<(), Stop> {
    match long(guest, 2) {
        0 => Err(Stop::of_kind(FaultKind::DivideByZero)),
        divisor => on_long(guest, |dividend| function(dividend, divisor)),
    }
}

fn shift(guest: &mut Guest<'_>, function: fn(u64, u32) -> u64) -> Result<(), Stop> {
    let count = argument(guest, 2) as u32;
    on_long(guest, |value| function(value, count))
}

fn to_float(guest: &mut Guest<'_>, function: fn(u64) -> u64) -> Result<(), Stop> {
    let result = function(long(guest, 0));
    guest.set(FA[0], result);
    Ok(())
}

fn from_float(guest: &mut Guest<'_>, function: fn(u64) -> u64) -> Result<(), Stop> {
    let result = function(guest.get(FA[0], Width::W64));
    give_long(guest, result)
}

fn on_float(guest: &mut Guest<'_>, function: fn(u64) -> u64) -> Result<(), Stop> {
    let result = function(guest.get(FA[0], Width::W64));
    guest.set(FA[0], result);
    Ok(())
}

fn copy(guest: &mut Guest<'_>) -> Result<(), Stop> {
    let [to, from, size] = [0, 1, 2].map(|index| argument(guest, index));
    let data = guest.read(from, size)?;
    guest.write(to, &data)
}

fn fill(guest: &mut Guest<'_>) -> Result<(), Stop> {
    const PIECE: u64 = 256;
    let [to, byte, size] = [0, 1, 2].map(|index| argument(guest, index));
    let piece = [byte as u8; PIECE as usize];
    let mut starts = (0..size).step_by(piece.len());
    starts.try_for_each(|start| guest.write(to + start, &piece[..PIECE.min(size - start) as usize]))
}

fn compare_memory(guest: &mut Guest<'_>) -> Result<(), Stop> {
    let [left, right, size] = [0, 1, 2].map(|index| argument(guest, index));
    let order = guest.read(left, size)?.cmp(&guest.read(right, size)?);
    give(guest, Some(order as u64))
}

fn copy_text(guest: &mut Guest<'_>) -> Result<(), Stop> {
    let (to, mut text) = (argument(guest, 0), text(guest, 1)?);
    text.push(0);
    guest.write(to, &text)
}

fn put_character(guest: &mut Guest<'_>) -> Result<(), Stop> {
    let byte = argument(guest, 0) as u8;
    guest.print(&[byte])
}
