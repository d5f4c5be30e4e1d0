//! Branches, jumps, system calls and traps.

use super::{Row, by_rt, opcode};
use crate::isa::mips::Dialect;
use crate::isa::mips::registers::{RA, integer};
use crate::isa::mips::slots::*;
use crate::isa::mips::step::Step;
use crate::isa::risc::{Slot as Field, instruction as row};
use crate::machine::Cond::{self, Eq, Ge, GeU, Gt, Le, Lt, LtU, Ne};
use crate::machine::Width::W32;
use crate::machine::{Flow, Test};

const ON_TWO: &[Field] = &[RS, RT, NEAR];
const ON_ONE: &[Field] = &[RS, NEAR];
const TRAP_ON_TWO: &[Field] = &[RS, RT, TRAP_CODE];
const TRAP_ON_ONE: &[Field] = &[RS, SIGNED];
const COPROCESSOR_0: u32 = opcode(0x10);

#[rustfmt::skip]
pub(crate) const BRANCHES: &[Row] = &[
    row("beq", ON_TWO, opcode(0x04), |s| on_two(s, Eq), "Go to label if rs == rt"),
    row("bne", ON_TWO, opcode(0x05), |s| on_two(s, Ne), "Go to label if rs != rt"),
    row("blez", ON_ONE, opcode(0x06), |s| on_sign(s, Le), "Go to label if rs <= 0"),
    row("bgtz", ON_ONE, opcode(0x07), |s| on_sign(s, Gt), "Go to label if rs > 0"),
    row("bltz", ON_ONE, by_rt(0x00), |s| on_sign(s, Lt), "Go to label if rs < 0"),
    row("bgez", ON_ONE, by_rt(0x01), |s| on_sign(s, Ge), "Go to label if rs >= 0"),
    row("j", &[FAR], opcode(0x02), |s| s.out.jump(s.constant(0)), "Go to label"),
    row("jal", &[FAR], opcode(0x03), call, "Call label: $ra = the next instruction's address"),
    row("jr", &[RS], 0x08, jump_to_register, "Go to the address in rs"),
    row("jalr", &[LINK, RS], 0x09, call_register, "Call the address in rs; rd, or else $ra, = the next instruction's address"),
    row("bltzal", ON_ONE, by_rt(0x10), |s| call_on_sign(s, Lt, s.next), "Call label if rs < 0"),
    row("bgezal", ON_ONE, by_rt(0x11), |s| call_on_sign(s, Ge, s.next), "Call label if rs >= 0"),
    row("beql", ON_TWO, opcode(0x14), |s| { on_two(s, Eq); skip_next(s) }, "As `beq`, or else skip an instruction"),
    row("bnel", ON_TWO, opcode(0x15), |s| { on_two(s, Ne); skip_next(s) }, "As `bne`, or else skip an instruction"),
    row("blezl", ON_ONE, opcode(0x16), |s| { on_sign(s, Le); skip_next(s) }, "As `blez`, or else skip an instruction"),
    row("bgtzl", ON_ONE, opcode(0x17), |s| { on_sign(s, Gt); skip_next(s) }, "As `bgtz`, or else skip an instruction"),
    row("bltzl", ON_ONE, by_rt(0x02), |s| { on_sign(s, Lt); skip_next(s) }, "As `bltz`, or else skip an instruction"),
    row("bgezl", ON_ONE, by_rt(0x03), |s| { on_sign(s, Ge); skip_next(s) }, "As `bgez`, or else skip an instruction"),
    row("bltzall", ON_ONE, by_rt(0x12), |s| call_on_sign(s, Lt, s.next + 4), "As `bltzal`, or else skip an instruction"),
    row("bgezall", ON_ONE, by_rt(0x13), |s| call_on_sign(s, Ge, s.next + 4), "As `bgezal`, or else skip an instruction"),
];

#[rustfmt::skip]
pub(crate) const SYSTEM: &[Row] = &[
    row("syscall", &[], 0x0C, |s| s.out.trap(0), "Make the system call whose number is in $v0"),
    row("break", &[BREAK_CODE], 0x0D, |s| s.trap_if(Test::ALWAYS, s.values[0]), "Raise an exception"),
    row("teq", TRAP_ON_TWO, 0x34, |s| trap_on_two(s, Eq), "Raise an exception if rs == rt"),
    row("tne", TRAP_ON_TWO, 0x36, |s| trap_on_two(s, Ne), "Raise an exception if rs != rt"),
    row("tge", TRAP_ON_TWO, 0x30, |s| trap_on_two(s, Ge), "Raise an exception if rs >= rt"),
    row("tgeu", TRAP_ON_TWO, 0x31, |s| trap_on_two(s, GeU), "Raise an exception if rs >= rt, unsigned"),
    row("tlt", TRAP_ON_TWO, 0x32, |s| trap_on_two(s, Lt), "Raise an exception if rs < rt"),
    row("tltu", TRAP_ON_TWO, 0x33, |s| trap_on_two(s, LtU), "Raise an exception if rs < rt, unsigned"),
    row("teqi", TRAP_ON_ONE, by_rt(0x0C), |s| trap_on_one(s, Eq), "Raise an exception if rs == i16"),
    row("tnei", TRAP_ON_ONE, by_rt(0x0E), |s| trap_on_one(s, Ne), "Raise an exception if rs != i16"),
    row("tgei", TRAP_ON_ONE, by_rt(0x08), |s| trap_on_one(s, Ge), "Raise an exception if rs >= i16"),
    row("tgeiu", TRAP_ON_ONE, by_rt(0x09), |s| trap_on_one(s, GeU), "Raise an exception if rs >= i16, unsigned"),
    row("tlti", TRAP_ON_ONE, by_rt(0x0A), |s| trap_on_one(s, Lt), "Raise an exception if rs < i16"),
    row("tltiu", TRAP_ON_ONE, by_rt(0x0B), |s| trap_on_one(s, LtU), "Raise an exception if rs < i16, unsigned"),
    row("mfc0", &[RT, CONTROL], COPROCESSOR_0, |s| s.read_control(), "rt = a register of coprocessor 0"),
    row("mtc0", &[RT, CONTROL], COPROCESSOR_0 | 4 << 21, |s| s.write_control(), "A register of coprocessor 0 = rt"),
    row("eret", &[], COPROCESSOR_0 | 1 << 25 | 0x18, |s| s.leave_handler(), "Leave the exception handler, for the address in register 14 of coprocessor 0"),
    row("sync", &[SYNC_CODE], 0x0F, |_| {}, "Do nothing"),
    row("pref", &[HINT, OFFSET, BASE], opcode(0x33), |_| {}, "Do nothing"),
    row("cache", &[HINT, OFFSET, BASE], opcode(0x2F), |_| {}, "Do nothing"),
];

fn on_two(step: &mut Step, cond: Cond) {
    step.out
        .branch(step.test(cond, 0, step.register(1)), step.constant(2));
}

fn on_sign(step: &mut Step, cond: Cond) {
    step.out.branch(step.test(cond, 0, 0), step.constant(1));
}

/// A "likely" branch that is not taken cancels its delay slot, which SPIM does even with none.
pub(super) fn skip_next(step: &mut Step) {
    step.out.set_untaken(step.next + 4);
    step.out.jump(step.next + 4);
}

fn call(step: &mut Step) {
    step.link(integer(RA));
    step.out.jump(step.constant(0));
}

fn jump_to_register(step: &mut Step) {
    if step.values[0] == RA {
        step.out.set_flow(Flow::Return);
    }
    step.out.jump(step.register(0));
}

fn call_register(step: &mut Step) {
    let target = step.out.temporary();
    step.out.mov(W32, target, step.register(1));
    step.link(step.register(0));
    step.out.jump(target);
}

/// MARS sets `$ra` only if the call is made, and SPIM in any case.
fn call_on_sign(step: &mut Step, cond: Cond, otherwise: u64) {
    let value = step.out.temporary();
    step.out.mov(W32, value, step.register(0));
    if step.dialect == Dialect::Spim {
        step.link(integer(RA));
    }
    if otherwise != step.next {
        step.out.set_untaken(otherwise);
    }
    step.out
        .branch(Test::new(cond.negated(), W32, value, 0), otherwise);
    step.link(integer(RA));
    step.out.jump(step.constant(1));
}

fn trap_on_two(step: &mut Step, cond: Cond) {
    step.trap_if(step.test(cond, 0, step.register(1)), step.values[2]);
}

fn trap_on_one(step: &mut Step, cond: Cond) {
    step.trap_if(step.test(cond, 0, step.constant(1)), 0);
}
