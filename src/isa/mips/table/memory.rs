//! Loads and stores.

use super::{Row, opcode};
use crate::isa::mips::slots::*;
use crate::isa::mips::step::Step;
use crate::isa::risc::{Slot as Field, instruction as row};
use crate::machine::Width::{self, W8, W16, W32};
use crate::machine::{Address, Alu, Cond, Mode, Place, Slot, Test};

const ACCESS: &[Field] = &[RT, OFFSET, BASE];

#[rustfmt::skip]
pub(crate) const ACCESSES: &[Row] = &[
    row("lw", ACCESS, opcode(0x23), |s| load(s, W32, s.register(0)), "rt = the word at base + offset"),
    row("sw", ACCESS, opcode(0x2B), |s| store(s, W32, s.register(0)), "The word at base + offset = rt"),
    row("lh", ACCESS, opcode(0x21), |s| load_signed(s, W16), "rt = the half at base + offset, with its sign"),
    row("lhu", ACCESS, opcode(0x25), |s| load(s, W16, s.register(0)), "rt = the half at base + offset, unsigned"),
    row("sh", ACCESS, opcode(0x29), |s| store(s, W16, s.register(0)), "The half at base + offset = the low half of rt"),
    row("lb", ACCESS, opcode(0x20), |s| load_signed(s, W8), "rt = the byte at base + offset, with its sign"),
    row("lbu", ACCESS, opcode(0x24), |s| load(s, W8, s.register(0)), "rt = the byte at base + offset, unsigned"),
    row("sb", ACCESS, opcode(0x28), |s| store(s, W8, s.register(0)), "The byte at base + offset = the low byte of rt"),
    row("ll", ACCESS, opcode(0x30), |s| load(s, W32, s.register(0)), "As `lw`"),
    row("sc", ACCESS, opcode(0x38), store_conditional, "As `sw`, and then rt = 1"),
    row("lwl", ACCESS, opcode(0x22), |s| partial(s, Side::Left, load_byte), "Fill rt from the top, with the bytes from the address down to a word's start"),
    row("lwr", ACCESS, opcode(0x26), |s| partial(s, Side::Right, load_byte), "Fill rt from the bottom, with the bytes from the address up to a word's end"),
    row("swl", ACCESS, opcode(0x2A), |s| partial(s, Side::Left, store_byte), "Store the bytes that `lwl` would load"),
    row("swr", ACCESS, opcode(0x2E), |s| partial(s, Side::Right, store_byte), "Store the bytes that `lwr` would load"),
];

fn address(step: &Step) -> Address {
    Address::new(W32, step.register(2), step.values[1])
}

/// What the second and third operands name.
pub(super) fn place(step: &Step, width: Width) -> Place {
    Place {
        address: address(step),
        width,
        mode: Mode::Aligned,
    }
}

pub(super) fn load(step: &mut Step, width: Width, to: Slot) {
    let place = place(step, width);
    step.out.load(to, place);
}

fn load_signed(step: &mut Step, width: Width) {
    let place = place(step, width);
    step.out.load_signed(W32, step.register(0), place);
}

pub(super) fn store(step: &mut Step, width: Width, from: Slot) {
    let place = place(step, width);
    step.out.store(place, from);
}

fn store_conditional(step: &mut Step) {
    store(step, W32, step.register(0));
    step.out.mov(W32, step.register(0), 1);
}

enum Side {
    Left,
    Right,
}

/// Moves a byte at a time, so that it touches nothing else in the word. It costs one access.
fn partial(step: &mut Step, side: Side, move_byte: fn(&mut Step, Place, u8)) {
    let (start, offset_in_word) = (step.out.temporary(), step.out.temporary());
    step.out.lea(start, address(step));
    step.out.alu(Alu::And, W32, offset_in_word, start, 3);
    for done in 0..4 {
        let (distance, byte) = match side {
            Side::Left => (-i64::from(done), 3 - done),
            Side::Right => (done.into(), done),
        };
        let place = Place {
            address: Address::new(W32, start, distance),
            width: W8,
            mode: if done == 0 { Mode::Plain } else { Mode::Free },
        };
        move_byte(step, place, 8 * byte);
        step.only_if(Test::new(
            Cond::Ne,
            W32,
            offset_in_word,
            u64::from(3 - byte),
        ));
    }
}

fn load_byte(step: &mut Step, place: Place, shift: u8) {
    let byte = step.out.temporary();
    step.out.load(byte, place);
    step.out.insert(W8, shift, step.register(0), byte);
}

fn store_byte(step: &mut Step, place: Place, shift: u8) {
    let byte = step.out.temporary();
    step.out
        .alu(Alu::Shr, W32, byte, step.register(0), u64::from(shift));
    step.out.store(place, byte);
}
