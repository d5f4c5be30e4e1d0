//! Lowers an instruction to micro-operations.
//!
//! A load or store is a plain one. Devices are not mapped, code is read-only and addresses are not
//! wrapped, so the engine hands whatever is unusual to [`super::interpret`].

use std::sync::Arc;

use super::table::{Access, Action, Decoded, Operand};
use super::{Edition, LAST_RESULT, LINK, WORD, bytes, interpret, traps, word_of};
use crate::asm::{Image, LineKind};
use crate::machine::{
    Address, Alu, Cond, FaultKind, Flow, Guest, Lowering, Mode, Place, Program, Slot, StandIn,
    Stop, Test, Value, Width,
};

/// The trap that interprets a word of memory. Lower numbers are `TRAP`'s vectors.
const INTERPRET: u32 = 0x100;

pub(crate) struct Code {
    pub image: Arc<Image>,
    pub edition: Edition,
}

impl Program for Code {
    fn lower(&self, pc: u64, out: &mut Lowering) -> Result<(), Stop> {
        let line = self.image.line_at(pc).ok_or_else(|| self.nothing_at(pc))?;
        out.set_length(WORD.bytes());
        let word = word_of(&self.image, line).filter(|_| line.kind == LineKind::Instruction);
        match word.and_then(|word| Decoded::new(word, (pc / 2) as u16)) {
            Some(decoded) => self.describe(decoded, out),
            // Data may have changed by the time that it runs.
            None => out.trap(INTERPRET),
        }
        Ok(())
    }

    fn trap(&self, number: u32, guest: &mut Guest<'_>) -> Result<(), Stop> {
        match u8::try_from(number) {
            Ok(vector) => traps::call(self, vector, guest),
            Err(_) => interpret::step(self, guest),
        }
    }

    fn stand_in(&self) -> Option<StandIn> {
        Some(StandIn {
            trap: INTERPRET,
            length: WORD.bytes(),
            only_for: None,
        })
    }
}

impl Code {
    fn nothing_at(&self, pc: u64) -> Stop {
        let Some(last) = self.image.line_at(pc.wrapping_sub(1)) else {
            return Stop::of_kind(FaultKind::BadJump);
        };
        let message = match last.kind {
            LineKind::Instruction => "the program ran past its last instruction",
            _ => "the program ran through its data, and on past the end",
        };
        let help = "end a program with `HALT` and a subroutine with `RET`, before any data";
        Stop::fault(FaultKind::BadJump, message).with_help(help.to_owned())
    }

    fn describe(&self, decoded: Decoded, out: &mut Lowering) {
        let [first, second, third] = decoded.operands();
        let to = slot(first);
        match decoded.row.action {
            // This is how a register is cleared, so it is no use of what the register held.
            Action::Operate(Alu::And) if third == Operand::Number(0) => out.mov(WORD, to, 0),
            Action::Operate(Alu::Add) if third == Operand::Number(0) => {
                out.mov(WORD, to, value(second))
            }
            Action::Operate(op) => out.alu(op, WORD, to, value(second), value(third)),
            Action::Not => out.alu(Alu::Xor, WORD, to, value(second), WORD.mask()),
            Action::TakeAddress => out.mov(WORD, to, value(second)),
            Action::Load(access) => {
                let place = locate(access, second, third, out);
                out.load(to, place);
            }
            Action::Store(access) => {
                let place = locate(access, second, third, out);
                out.store(place, value(first));
            }
            Action::Branch => branch(decoded.conditions(), bytes(number(first)), out),
            Action::Jump | Action::Return | Action::Call => jump(decoded, first, out),
            Action::Trap => out.trap((decoded.word & 0xFF).into()),
            Action::LeaveRoutine => out.trap(INTERPRET),
        }
        if self.edition.sets_codes(decoded.row.action) {
            out.mov(WORD, LAST_RESULT, to);
        }
    }
}

pub(crate) fn slot(operand: Operand) -> Slot {
    match operand {
        Operand::Register(number) => Slot(number),
        Operand::Number(_) => Slot::ZERO,
    }
}

fn number(operand: Operand) -> u16 {
    match operand {
        Operand::Register(_) => 0,
        Operand::Number(number) => number,
    }
}

fn value(operand: Operand) -> Value {
    match operand {
        Operand::Register(number) => Slot(number).into(),
        Operand::Number(number) => u64::from(number).into(),
    }
}

fn locate(access: Access, base: Operand, offset: Operand, out: &mut Lowering) -> Place {
    let word = |pointer, offset: i64| Place {
        address: Address::new(Width::W64, Slot::ZERO, 2 * offset).indexed(pointer, 1),
        width: WORD,
        mode: Mode::Plain,
    };
    let labelled = word(Slot::ZERO, number(base).into());
    match access {
        Access::Direct => labelled,
        Access::Based => word(slot(base), (number(offset) as i16).into()),
        Access::Indirect => {
            let pointer = out.temporary();
            out.load(pointer, labelled);
            word(pointer, 0)
        }
    }
}

fn branch(conditions: u16, target: u64, out: &mut Lowering) {
    let cond = match conditions {
        0b000 => return,
        0b001 => Cond::Gt,
        0b010 => Cond::Eq,
        0b011 => Cond::Ge,
        0b100 => Cond::Lt,
        0b101 => Cond::Ne,
        0b110 => Cond::Le,
        _ => return out.jump(target),
    };
    out.branch(Test::new(cond, WORD, LAST_RESULT, 0), target);
}

fn jump(decoded: Decoded, operand: Operand, out: &mut Lowering) {
    let action = decoded.row.action;
    let target: Value = match operand {
        Operand::Number(address) if action == Action::Call => bytes(address).into(),
        _ => {
            let pointer = match action {
                Action::Return => LINK,
                _ => slot(operand),
            };
            let address = out.temporary();
            out.alu(Alu::Shl, Width::W32, address, pointer, 1);
            address.into()
        }
    };
    match action {
        Action::Call => {
            out.mov(WORD, LINK, u64::from(decoded.next));
            out.set_flow(Flow::Call);
        }
        Action::Return => out.set_flow(Flow::Return),
        _ => {}
    }
    out.jump(target);
}
