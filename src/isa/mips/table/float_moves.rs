//! Moves to, from and among the floating-point registers. A double takes an even one and the next.

use super::arithmetic::move_if;
use super::memory::{load, place, store};
use super::{D, IF_TRUE, Row, S, coprocessor, opcode};
use crate::isa::mips::Dialect;
use crate::isa::mips::registers::{FLOAT_STATUS, flag};
use crate::isa::mips::slots::*;
use crate::isa::mips::step::Step;
use crate::isa::risc::instruction as row;
use crate::machine::Width::{self, W32, W64};
use crate::machine::{Alu, Cond, Mode, Place, Slot, Test};

#[rustfmt::skip]
pub(crate) const MOVES: &[Row] = &[
    row("lwc1", &[FT, OFFSET, BASE], opcode(0x31), |s| load(s, W32, s.float(0)), "ft = the float at base + offset"),
    row("swc1", &[FT, OFFSET, BASE], opcode(0x39), |s| store(s, W32, s.float(0)), "The float at base + offset = ft"),
    row("ldc1", &[DT, OFFSET, BASE], opcode(0x35), load_double, "dt = the double at base + offset"),
    row("sdc1", &[DT, OFFSET, BASE], opcode(0x3D), store_double, "The double at base + offset = dt"),
    row("mfc1", &[RT, FS], coprocessor(0), |s| s.out.mov(W32, s.register(0), s.float(1)), "rt = the bits of fs"),
    row("mtc1", &[RT, FS], coprocessor(4), |s| s.out.mov(W32, s.float(1), s.register(0)), "fs = the bits of rt"),
    row("cfc1", &[RT, CONTROL], coprocessor(2), read_status, "rt = the flags ($25), or the whole status register ($31)"),
    row("ctc1", &[RT, CONTROL], coprocessor(6), write_status, "The flags ($25), or the whole status register ($31), = rt"),
    row("mov.s", &[FD, FS], S | 0x06, |s| copy(s, W32), "fd = fs"),
    row("mov.d", &[DD, DS], D | 0x06, |s| copy(s, W64), "dd = ds"),
    row("movz.s", &[FD, FS, RT], S | 0x12, |s| copy_if(s, W32, s.test(Cond::Eq, 2, 0)), "fd = fs, if rt == 0"),
    row("movz.d", &[DD, DS, RT], D | 0x12, |s| copy_if(s, W64, s.test(Cond::Eq, 2, 0)), "dd = ds, if rt == 0"),
    row("movn.s", &[FD, FS, RT], S | 0x13, |s| copy_if(s, W32, s.test(Cond::Ne, 2, 0)), "fd = fs, if rt != 0"),
    row("movn.d", &[DD, DS, RT], D | 0x13, |s| copy_if(s, W64, s.test(Cond::Ne, 2, 0)), "dd = ds, if rt != 0"),
    row("movf", &[RD, RS, FLAG_TESTED], 0x01, |s| move_if(s, s.flag_is(2, false)), "rd = rs, if the flag is false"),
    row("movt", &[RD, RS, FLAG_TESTED], IF_TRUE | 0x01, |s| move_if(s, s.flag_is(2, true)), "rd = rs, if the flag is true"),
    row("movf.s", &[FD, FS, FLAG_TESTED], S | 0x11, |s| copy_if(s, W32, s.flag_is(2, false)), "fd = fs, if the flag is false"),
    row("movf.d", &[DD, DS, FLAG_TESTED], D | 0x11, |s| copy_if(s, W64, s.flag_is(2, false)), "dd = ds, if the flag is false"),
    row("movt.s", &[FD, FS, FLAG_TESTED], S | IF_TRUE | 0x11, |s| copy_if(s, W32, s.flag_is(2, true)), "fd = fs, if the flag is true"),
    row("movt.d", &[DD, DS, FLAG_TESTED], D | IF_TRUE | 0x11, |s| copy_if(s, W64, s.flag_is(2, true)), "dd = ds, if the flag is true"),
];

/// MARS wants a double on a multiple of 8, and SPIM on a multiple of 4.
fn halves(step: &mut Step) -> [(Slot, Place); 2] {
    let (low, high) = step.pair(0);
    let first = place(step, W32);
    let second = Place {
        address: first.address.plus(4),
        mode: Mode::Continued,
        ..first
    };
    [(low, first), (high, second)]
}

fn load_double(step: &mut Step) {
    if step.dialect == Dialect::Spim {
        for (half, place) in halves(step) {
            step.out.load(half, place);
        }
    } else {
        let whole = step.out.temporary();
        load(step, W64, whole);
        step.set_double(0, whole);
    }
}

fn store_double(step: &mut Step) {
    if step.dialect == Dialect::Spim {
        for (half, place) in halves(step) {
            step.out.store(place, half);
        }
    } else {
        let whole = step.double(0);
        store(step, W64, whole);
    }
}

/// The control register that holds the flags and nothing else. Any other is the status register.
const FLAGS_REGISTER: i64 = 25;

/// Each flag with its bit in the control register, and where the other bits are kept.
fn control_register(step: &Step) -> (impl Iterator<Item = (Slot, u64)> + use<>, Slot) {
    let (bits, rest) = match step.values[1] {
        FLAGS_REGISTER => ([0, 1, 2, 3, 4, 5, 6, 7], Slot::ZERO),
        _ => ([23, 25, 26, 27, 28, 29, 30, 31], FLOAT_STATUS),
    };
    ((0..8).map(flag).zip(bits), rest)
}

fn read_status(step: &mut Step) {
    let (flags, rest) = control_register(step);
    let (status, placed) = (step.out.temporary(), step.out.temporary());
    step.out.mov(W32, status, rest);
    for (flag, bit) in flags {
        step.out.alu(Alu::Shl, W32, placed, flag, bit);
        step.out.alu(Alu::Or, W32, status, status, placed);
    }
    step.out.mov(W32, step.register(0), status);
}

fn write_status(step: &mut Step) {
    let (flags, rest) = control_register(step);
    let mut others = W32.mask();
    for (flag, bit) in flags {
        step.out
            .compare(flag, step.test(Cond::SomeBits, 0, 1 << bit));
        others &= !(1 << bit);
    }
    step.out.alu(Alu::And, W32, rest, step.register(0), others);
}

fn copy(step: &mut Step, width: Width) {
    step.out.mov(W32, step.float(0), step.float(1));
    if width == W64 {
        step.out.mov(W32, step.pair(0).1, step.pair(1).1);
    }
}

fn copy_if(step: &mut Step, width: Width, test: Test) {
    step.only_if(test);
    copy(step, width);
}
