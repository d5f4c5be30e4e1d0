//! Whether a form can hold an instruction's operands.

use iced_x86::{Code, Register};

use super::super::instruction::{
    Immediate, Instruction, Memory, Operand, Origin, Reach, Syntax, Value,
};
use super::super::registers;
use super::forms::{self, Form, Slot};
use super::shape::Shape;

/// How much a constant's value matters to a match.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Constants {
    MustFit,
    MayBeCut,
}

#[derive(Clone, Copy)]
pub(crate) struct Matcher<'a> {
    pub instruction: &'a Instruction,
    pub address: u64,
    pub bits: u32,
    pub constants: Constants,
}

/// The forms that would take these operands, whatever the constants' values.
pub(crate) fn possible(
    instruction: &Instruction,
    bits: u32,
) -> impl Iterator<Item = &'static Form> {
    let matcher = Matcher {
        instruction,
        address: 0,
        bits,
        constants: Constants::MayBeCut,
    };
    matcher.accepted()
}

/// Whether `number`, taken as signed or as unsigned, survives being cut to `size` bytes.
pub(crate) fn fits(number: i64, size: u16) -> bool {
    size >= 8 || (-(1 << (8 * size - 1))..1 << (8 * size)).contains(&number)
}

pub(crate) fn sign_extend(number: i64, size: u16) -> i64 {
    let unused = 64 - 8 * size;
    number << unused >> unused
}

impl<'a> Matcher<'a> {
    /// The forms that take the operands, the preferred first.
    pub(crate) fn accepted(self) -> impl Iterator<Item = &'static Form> + use<'a> {
        let shape = Shape::of_operands(&self.instruction.operands);
        let forms = forms::of(self.instruction.operation.mnemonic, self.bits).iter();
        forms.filter(move |form| form.shape.admits(shape) && self.accepts(form))
    }

    pub(crate) fn accepts(&self, form: &Form) -> bool {
        let operands = &self.instruction.operands;
        if form.is_string {
            let implied = |operand: &Operand| match *operand {
                Operand::Register(Register::DX) => true,
                Operand::Register(register) => {
                    register
                        == registers::resized(Register::RAX, form.memory_size).unwrap_or_default()
                }
                Operand::Memory(memory) => is_string_address(&memory, form),
                Operand::Immediate(_) => false,
            };
            return !self.instruction.operation.any_size && operands.iter().all(implied);
        }
        form.slots.len() == operands.len()
            && (form.slots.iter().zip(operands))
                .all(|(&slot, operand)| self.holds(form, slot, operand))
            && self.suits_spelling(form)
    }

    fn suits_spelling(&self, form: &Form) -> bool {
        let Instruction {
            operation,
            operands,
            ..
        } = self.instruction;
        let source_size = || match operands.last() {
            Some(Operand::Register(register)) => register.size() as u16,
            _ => form.memory_size,
        };
        let is_absolute =
            |slot: &Slot| matches!(slot, Slot::Offset | Slot::Immediate { size: 8, .. });
        // In 64-bit code this short form would be a no-op, and leave the upper half alone.
        let is_no_op = form.code == Code::Xchg_r32_EAX
            && self.bits == 64
            && operands[0].register() == Some(Register::EAX);
        (operation.size == 0 || operation.size == form.size)
            && (operation.source_size == 0 || operation.source_size == source_size())
            && (!form.only_on_request || operation.size == 2)
            && form.is_far == (operation.reach == Reach::Far)
            && (!operation.absolute || form.slots.iter().any(is_absolute))
            && !is_no_op
    }

    fn holds(&self, form: &Form, slot: Slot, operand: &Operand) -> bool {
        match (slot, operand) {
            (Slot::Register { first, last, .. }, Operand::Register(register)) => {
                (first..=last).contains(register)
            }
            (_, Operand::Memory(memory)) => {
                slot.takes_memory()
                    && (memory.size == 0
                        || form.memory_size == 0
                        || memory.size == form.memory_size)
                    && (slot != Slot::Offset || self.is_offset(memory))
            }
            (Slot::Immediate { size, extended, .. }, Operand::Immediate(constant)) => {
                self.holds_constant(form, size, extended, constant)
            }
            (Slot::One, Operand::Immediate(count)) => {
                count.value.number == 1 && count.value.may_be_short() && count.size == 0
            }
            (Slot::Target(size), Operand::Immediate(target)) => {
                self.reaches(form, size, target.value)
            }
            _ => false,
        }
    }

    fn is_offset(&self, memory: &Memory) -> bool {
        let Value { number, origin } = memory.displacement;
        let needs_all_bits = self.instruction.operation.absolute
            || memory.displacement_size == 8
            || (origin == Origin::Constant && i32::try_from(number).is_err());
        !memory.has_registers() && (self.bits == 32 || needs_all_bits)
    }

    fn holds_constant(&self, form: &Form, size: u16, extended: u16, constant: &Immediate) -> bool {
        let Value { number, .. } = constant.value;
        let is_short = size == 1 && extended > 1;
        let wanted = if constant.size == 0 {
            extended
        } else {
            constant.size
        };
        if constant.strict && size != wanted.min(size.max(4)) {
            return false;
        }
        // A stated size is that of the field or of the operation.
        let suits = [0, size, extended].contains(&constant.size) || is_short && constant.size == 4;
        if !suits {
            return false;
        }
        if self.constants == Constants::MayBeCut {
            return !is_short || constant.size == 1;
        }
        let wants_all_bits = self.instruction.syntax == Syntax::Nasm
            && form.code == Code::Mov_rm64_imm32
            && self.instruction.memory().is_none()
            && constant.size != 4;
        if constant.value.is_address() {
            return size >= 4 && !wants_all_bits;
        }
        !(constant.strict && wants_all_bits)
            && (!is_short || constant.value.may_be_short())
            && fits(number, extended)
            && sign_extend(number, extended) == sign_extend(number, size)
    }

    /// The layout shortens the jumps that leave it the choice.
    fn reaches(&self, form: &Form, size: u16, target: Value) -> bool {
        let reach = self.instruction.operation.reach;
        if size > 1 {
            return reach != Reach::Short;
        }
        let has_no_other_form = !form.code.is_jmp_short() && !form.code.is_jcc_short();
        if self.constants == Constants::MayBeCut {
            return true;
        }
        let may_be_short = has_no_other_form || reach == Reach::Short;
        let address_size = form.code.op_code().address_size();
        let prefixes = self.instruction.prefixes.len() as u64
            + u64::from(address_size != 0 && address_size != self.bits);
        let next = self.address.wrapping_add(prefixes + 2);
        may_be_short && i8::try_from(target.number.wrapping_sub(next as i64)).is_ok()
    }
}

fn is_string_address(memory: &Memory, form: &Form) -> bool {
    let pointers = [Register::RSI, Register::RDI, Register::RBX];
    pointers.contains(&memory.base.full_register()) && [0, form.memory_size].contains(&memory.size)
}
