//! Integer arithmetic, logic and comparisons.

use super::{Row, opcode};
use crate::isa::mips::registers::{HI, LO};
use crate::isa::mips::slots::*;
use crate::isa::mips::step::Step;
use crate::isa::mips::traps::{DIFFERENCE_OVERFLOWS, SUM_OVERFLOWS};
use crate::isa::risc::{Slot as Field, instruction as row};
use crate::machine::Width::{W8, W16, W32, W64};
use crate::machine::{Alu, Cond, Function, Slot, Test, Value};

const THREE: &[Field] = &[RD, RS, RT];
const WITH_SIGNED: &[Field] = &[RT, RS, SIGNED];
const WITH_UNSIGNED: &[Field] = &[RT, RS, UNSIGNED];
const BY_CONSTANT: &[Field] = &[RD, RT, SHIFT];
const BY_REGISTER: &[Field] = &[RD, RT, RS];
const TWO: &[Field] = &[RS, RT];
const SPECIAL2: u32 = opcode(0x1C);
const SPECIAL3: u32 = opcode(0x1F);

#[rustfmt::skip]
pub(crate) const SUMS: &[Row] = &[
    row("add", THREE, 0x20, |s| add(s, s.register(2).into()), "rd = rs + rt; overflow is a fault"),
    row("addu", THREE, 0x21, |s| s.alu(Alu::Add, s.register(2)), "rd = rs + rt"),
    row("addi", WITH_SIGNED, opcode(0x08), |s| add(s, s.constant(2).into()), "rt = rs + i16; overflow is a fault"),
    row("addiu", WITH_SIGNED, opcode(0x09), |s| s.alu(Alu::Add, s.constant(2)), "rt = rs + i16"),
    row("sub", THREE, 0x22, subtract, "rd = rs - rt; overflow is a fault"),
    row("subu", THREE, 0x23, |s| s.alu(Alu::Sub, s.register(2)), "rd = rs - rt"),
    row("movz", THREE, 0x0A, |s| move_if(s, s.test(Cond::Eq, 2, 0)), "rd = rs, if rt == 0"),
    row("movn", THREE, 0x0B, |s| move_if(s, s.test(Cond::Ne, 2, 0)), "rd = rs, if rt != 0"),
];

#[rustfmt::skip]
pub(crate) const COMPARISONS: &[Row] = &[
    row("slt", THREE, 0x2A, |s| set_if(s, Cond::Lt, s.register(2)), "rd = 1 if rs < rt, or else 0"),
    row("sltu", THREE, 0x2B, |s| set_if(s, Cond::LtU, s.register(2)), "rd = 1 if rs < rt unsigned, or else 0"),
    row("slti", WITH_SIGNED, opcode(0x0A), |s| set_if(s, Cond::Lt, s.constant(2)), "rt = 1 if rs < i16, or else 0"),
    row("sltiu", WITH_SIGNED, opcode(0x0B), |s| set_if(s, Cond::LtU, s.constant(2)), "rt = 1 if rs < i16 unsigned, or else 0"),
];

#[rustfmt::skip]
pub(crate) const LOGIC: &[Row] = &[
    row("and", THREE, 0x24, |s| s.alu(Alu::And, s.register(2)), "rd = rs & rt"),
    row("or", THREE, 0x25, |s| s.alu(Alu::Or, s.register(2)), "rd = rs | rt"),
    row("xor", THREE, 0x26, |s| s.alu(Alu::Xor, s.register(2)), "rd = rs ^ rt"),
    row("nor", THREE, 0x27, nor, "rd = ~(rs | rt)"),
    row("andi", WITH_UNSIGNED, opcode(0x0C), |s| s.alu(Alu::And, s.constant(2)), "rt = rs & u16"),
    row("ori", WITH_UNSIGNED, opcode(0x0D), |s| s.alu(Alu::Or, s.constant(2)), "rt = rs | u16"),
    row("xori", WITH_UNSIGNED, opcode(0x0E), |s| s.alu(Alu::Xor, s.constant(2)), "rt = rs ^ u16"),
    row("lui", &[RT, UNSIGNED], opcode(0x0F), |s| s.out.mov(W32, s.register(0), s.constant(1) << 16), "rt = u16 << 16"),
    row("sll", BY_CONSTANT, 0x00, |s| s.alu(Alu::Shl, s.constant(2)), "rd = rt << bits"),
    row("srl", BY_CONSTANT, 0x02, |s| s.alu(Alu::Shr, s.constant(2)), "rd = rt >> bits, filling with zeros"),
    row("sra", BY_CONSTANT, 0x03, |s| s.alu(Alu::Sar, s.constant(2)), "rd = rt >> bits, keeping the sign"),
    row("rotr", BY_CONSTANT, 1 << 21 | 0x02, |s| s.alu(Alu::Ror, s.constant(2)), "rd = rt, rotated right by bits"),
    row("sllv", BY_REGISTER, 0x04, |s| s.alu(Alu::Shl, s.register(2)), "rd = rt << rs"),
    row("srlv", BY_REGISTER, 0x06, |s| s.alu(Alu::Shr, s.register(2)), "rd = rt >> rs, filling with zeros"),
    row("srav", BY_REGISTER, 0x07, |s| s.alu(Alu::Sar, s.register(2)), "rd = rt >> rs, keeping the sign"),
    row("rotrv", BY_REGISTER, 1 << 6 | 0x06, |s| s.alu(Alu::Ror, s.register(2)), "rd = rt, rotated right by rs"),
    row("clz", &[RD_TWICE, RS_OR_FIRST], SPECIAL2 | 0x20, |s| unary(s, |a, _, _, _| (a as u32).leading_zeros().into()), "rd = how many zeros rs starts with"),
    row("clo", &[RD_TWICE, RS_OR_FIRST], SPECIAL2 | 0x21, |s| unary(s, |a, _, _, _| (a as u32).leading_ones().into()), "rd = how many ones rs starts with"),
    row("seb", &[RD, RT_OR_FIRST], SPECIAL3 | 0x420, |s| s.out.extend(W8, W32, s.register(0), s.register(1)), "rd = the low byte of rt, with its sign"),
    row("seh", &[RD, RT_OR_FIRST], SPECIAL3 | 0x620, |s| s.out.extend(W16, W32, s.register(0), s.register(1)), "rd = the low half of rt, with its sign"),
    row("wsbh", &[RD, RT_OR_FIRST], SPECIAL3 | 0x0A0, |s| unary(s, |a, _, _, _| (a as u32).swap_bytes().rotate_left(16).into()), "rd = rt, with the bytes of each half swapped"),
];

#[rustfmt::skip]
pub(crate) const PRODUCTS: &[Row] = &[
    row("mul", THREE, SPECIAL2 | 0x02, multiply_into_register, "rd = rs × rt; it also sets HI and LO"),
    row("mult", TWO, 0x18, |s| multiply(s, Alu::MulHigh, 0), "HI, LO = the high and low words of rs × rt"),
    row("multu", TWO, 0x19, |s| multiply(s, Alu::MulHighU, 0), "HI, LO = the high and low words of rs × rt, unsigned"),
    row("madd", TWO, SPECIAL2, |s| accumulate(s, Alu::Add, true), "Add rs × rt to HI and LO"),
    row("maddu", TWO, SPECIAL2 | 0x01, |s| accumulate(s, Alu::Add, false), "Add rs × rt, unsigned, to HI and LO"),
    row("msub", TWO, SPECIAL2 | 0x04, |s| accumulate(s, Alu::Sub, true), "Take rs × rt from HI and LO"),
    row("msubu", TWO, SPECIAL2 | 0x05, |s| accumulate(s, Alu::Sub, false), "Take rs × rt, unsigned, from HI and LO"),
    row("div", TWO, 0x1A, |s| divide(s, Alu::Div, Alu::Rem), "LO = rs / rt, and HI = the remainder; nothing if rt == 0"),
    row("divu", TWO, 0x1B, |s| divide(s, Alu::DivU, Alu::RemU), "LO = rs / rt unsigned, and HI = the remainder; nothing if rt == 0"),
    row("mfhi", &[RD], 0x10, |s| s.out.mov(W32, s.register(0), HI), "rd = HI"),
    row("mflo", &[RD], 0x12, |s| s.out.mov(W32, s.register(0), LO), "rd = LO"),
    row("mthi", &[RS], 0x11, |s| s.out.mov(W32, HI, s.register(0)), "HI = rs"),
    row("mtlo", &[RS], 0x13, |s| s.out.mov(W32, LO, s.register(0)), "LO = rs"),
];

fn add(step: &mut Step, b: Value) {
    // `add rd, rs, $zero` is how many programs copy, and a copy must not count as a use.
    let is_zero = |value| matches!(value, Value::Slot(Slot::ZERO) | Value::Const(0));
    if !is_zero(step.register(1).into()) && !is_zero(b) {
        let overflows = step.test(Cond::AddOverflows, 1, b);
        step.out.fault_if(overflows, &SUM_OVERFLOWS);
    }
    step.alu(Alu::Add, b);
}

fn subtract(step: &mut Step) {
    let overflows = step.test(Cond::SubOverflows, 1, step.register(2));
    step.out.fault_if(overflows, &DIFFERENCE_OVERFLOWS);
    step.alu(Alu::Sub, step.register(2));
}

pub(super) fn move_if(step: &mut Step, test: Test) {
    step.only_if(test);
    step.out.mov(W32, step.register(0), step.register(1));
}

fn set_if(step: &mut Step, cond: Cond, b: impl Into<Value>) {
    step.out.compare(step.register(0), step.test(cond, 1, b));
}

fn nor(step: &mut Step) {
    let either = step.out.temporary();
    step.out
        .alu(Alu::Or, W32, either, step.register(1), step.register(2));
    step.out
        .alu(Alu::Xor, W32, step.register(0), either, W32.mask());
}

fn unary(step: &mut Step, function: Function) {
    step.out
        .compute(W32, step.register(0), &[step.register(1).into()], function);
}

/// Multiplies the operand at `first` by the next.
fn multiply(step: &mut Step, high: Alu, first: usize) {
    let (a, b) = (step.register(first), step.register(first + 1));
    step.out.alu(high, W32, HI, a, b);
    step.out.alu(Alu::Mul, W32, LO, a, b);
}

/// The simulators set HI and LO too, and programs rely on it. Only the named registers cost.
fn multiply_into_register(step: &mut Step) {
    multiply(step, Alu::MulHigh, 1);
    let [to, a, b] = [0, 1, 2].map(|operand| step.register(operand));
    step.out.mov(W32, to, LO);
    let costs = [to.is_register(), a.is_register(), b.is_register() && b != a];
    step.out
        .set_register_accesses(costs.map(u32::from).iter().sum());
}

fn accumulate(step: &mut Step, op: Alu, is_signed: bool) {
    let [a, b] = [0, 1].map(|operand| match is_signed {
        true => {
            let wide = step.out.temporary();
            step.out.extend(W32, W64, wide, step.register(operand));
            wide
        }
        false => step.register(operand),
    });
    let (total, product) = (step.join(LO, HI), step.out.temporary());
    step.out.alu(Alu::Mul, W64, product, a, b);
    step.out.alu(op, W64, total, total, product);
    step.split(total, LO, HI);
}

fn divide(step: &mut Step, quotient: Alu, remainder: Alu) {
    step.only_if(step.test(Cond::Ne, 1, 0));
    let (a, b) = (step.register(0), step.register(1));
    step.out.alu(quotient, W32, LO, a, b);
    step.out.alu(remainder, W32, HI, a, b);
}
