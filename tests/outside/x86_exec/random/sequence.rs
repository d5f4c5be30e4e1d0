//! A short run of random instructions, made safe to execute, as NASM source.

use iced_x86::{FlowControl, Instruction, MemorySize, Mnemonic, OpKind, Register, RflagsBits};

use super::pool::Encoded;
use super::{BUFFER_SIZE, Dice};
use crate::x86_exec::Bits;

const MIDDLE: u64 = BUFFER_SIZE as u64 / 2;
pub const X87_DEPTH: i32 = 4;

pub struct Sequence {
    bits: Bits,
    pub source: String,
    /// The flags that the manuals leave undefined by now.
    pub undefined: u32,
    pub x87_depth: i32,
}

fn name(register: Register) -> String {
    format!("{register:?}").to_lowercase()
}

impl Sequence {
    pub fn new(bits: Bits) -> Self {
        let undefined = RflagsBits::C0 | RflagsBits::C1 | RflagsBits::C2 | RflagsBits::C3;
        Self {
            bits,
            source: String::new(),
            undefined,
            x87_depth: X87_DEPTH,
        }
    }

    fn line(&mut self, text: impl AsRef<str>) {
        self.source += text.as_ref();
        self.source.push('\n');
    }

    fn full(&self, register: Register) -> String {
        name(
            self.bits
                .choose(register.full_register32(), register.full_register()),
        )
    }

    fn point(&mut self, register: Register, offset: u64) {
        self.line(format!("mov {}, buffer + {offset}", self.full(register)));
    }

    /// Adds the instruction, unless its result would be undefined here.
    pub fn add(&mut self, dice: &mut Dice, encoded: &Encoded) {
        let (instruction, mut bytes) = (&encoded.instruction, encoded.bytes.clone());
        if instruction.rflags_read() & self.undefined != 0 || !self.admits_x87(instruction) {
            return;
        }
        if !self.aim_memory(dice, instruction) {
            return;
        }
        self.aim_implied(dice, instruction);
        if instruction.flow_control() == FlowControl::ConditionalBranch {
            // It branches over `not al`, which leaves the flags alone.
            bytes.splice(1.., [2, 0xf6, 0xd0]);
        } else if instruction.mnemonic() == Mnemonic::Enter {
            // The frame and the nesting must stay small.
            bytes.splice(bytes.len() - 2.., [0, dice.below(4) as u8]);
        }
        let bytes: Vec<String> = bytes.iter().map(u8::to_string).collect();
        self.line(format!("db {} ; {instruction}", bytes.join(", ")));
        self.track_flags(instruction);
    }

    fn admits_x87(&mut self, instruction: &Instruction) -> bool {
        let registers = (0..instruction.op_count()).map(|index| instruction.op_register(index));
        let deepest = registers
            .filter(|register| register.is_st())
            .map(Register::number)
            .max();
        let depth = self.x87_depth - instruction.fpu_stack_increment_info().increment();
        let fits = deepest.unwrap_or(0) < self.x87_depth as usize && (2..8).contains(&depth);
        if fits {
            self.x87_depth = depth;
        }
        fits
    }

    /// Sets a memory operand's registers so that it lies in the buffer.
    fn aim_memory(&mut self, dice: &mut Dice, instruction: &Instruction) -> bool {
        let is_memory = |index| instruction.op_kind(index) == OpKind::Memory;
        if !(0..instruction.op_count()).any(is_memory) || instruction.mnemonic() == Mnemonic::Lea {
            return true;
        }
        let (base, index) = (instruction.memory_base(), instruction.memory_index());
        let tests_bit = matches!(
            instruction.mnemonic(),
            Mnemonic::Bt | Mnemonic::Bts | Mnemonic::Btr | Mnemonic::Btc
        );
        let position = instruction.op1_register();
        if tests_bit && position.is_gpr() {
            if [base, index]
                .map(Register::full_register)
                .contains(&position.full_register())
            {
                return false;
            }
            self.line(format!(
                "mov {}, {}",
                name(position),
                dice.below(256) as i64 - 128
            ));
        }
        let mut offset = 32 + dice.below(64);
        if instruction.memory_size().size() == 16
            || instruction.memory_size() == MemorySize::Float64
        {
            offset &= !15;
        }
        if index != Register::None {
            let value = if instruction.mnemonic() == Mnemonic::Xlatb {
                0
            } else {
                dice.below(9)
            };
            self.line(format!("mov {}, {value}", name(index)));
            offset = offset.wrapping_sub(value * u64::from(instruction.memory_index_scale()));
        }
        let offset = offset.wrapping_sub(instruction.memory_displacement64());
        let offset = self.bits.choose(i64::from(offset as i32), offset as i64);
        self.line(format!("mov {}, buffer + {offset}", name(base)));
        true
    }

    fn aim_implied(&mut self, dice: &mut Dice, instruction: &Instruction) {
        if instruction.is_stack_instruction() {
            self.point(Register::RSP, MIDDLE);
        }
        let has_base = instruction.memory_base() != Register::None;
        if matches!(instruction.mnemonic(), Mnemonic::Enter | Mnemonic::Leave) && !has_base {
            self.point(Register::RBP, MIDDLE + 8 * dice.below(4));
        }
        if instruction.is_string_instruction() {
            self.point(Register::RSI, MIDDLE - 8 + dice.below(16));
            self.point(Register::RDI, MIDDLE - 8 + dice.below(16));
            self.line(format!("mov ecx, {}", dice.below(6)));
        }
    }

    fn track_flags(&mut self, instruction: &Instruction) {
        use Mnemonic::*;
        let shifts = matches!(
            instruction.mnemonic(),
            Shl | Sal | Shr | Sar | Rol | Ror | Rcl | Rcr | Shld | Shrd
        );
        let counted = shifts && instruction.op_register(instruction.op_count() - 1) == Register::CL;
        // With a count of zero these write nothing.
        if !counted && !instruction.is_string_instruction() {
            self.undefined &= !instruction.rflags_modified();
        }
        self.undefined |= instruction.rflags_undefined();
        let size = instruction
            .op0_register()
            .size()
            .max(instruction.memory_size().size());
        let may_empty = counted
            || instruction.op1_kind() == OpKind::Immediate8
                && usize::from(instruction.immediate8() % 32) >= 8 * size;
        if matches!(instruction.mnemonic(), Shl | Sal | Shr) && size < 4 && may_empty {
            self.undefined |= RflagsBits::CF;
        }
        if matches!(instruction.mnemonic(), Rcl | Rcr) && size < 4 && may_empty {
            self.undefined |= RflagsBits::OF;
        }
    }

    /// Adds a division whose quotient fits, prepared in one of the usual ways.
    pub fn add_division(&mut self, dice: &mut Dice) {
        const FORMS: [[&str; 4]; 4] = [
            ["al", "ah", "cl", "cbw"],
            ["ax", "dx", "cx", "cwd"],
            ["eax", "edx", "ecx", "cdq"],
            ["rax", "rdx", "rcx", "cqo"],
        ];
        let form = dice.below(self.bits.choose(3, 4)) as usize;
        let ([low, high, divisor, extend], unused) = (FORMS[form], 64 - (8 << form));
        let [dividend, by] =
            [dice.number(), dice.number()].map(|number| (number << unused) as i64 >> unused);
        let by = if by.unsigned_abs() < 4 { 7 } else { by };
        let signed = dice.one_in(2);
        self.line(format!("mov {low}, {dividend}\nmov {divisor}, {by}"));
        self.line(match (dice.one_in(2), signed) {
            (true, true) => extend.to_owned(),
            (true, false) => format!("xor {high}, {high}"),
            (false, _) => format!("mov {high}, {}", dice.below(by.unsigned_abs() / 4)),
        });
        if dice.one_in(3) {
            // This must not be taken for the extension of the new value.
            self.line(format!("mov {low}, {}", dice.below(100)));
        }
        self.line(format!("{} {divisor}", if signed { "idiv" } else { "div" }));
        self.undefined |= RflagsBits::OF
            | RflagsBits::SF
            | RflagsBits::ZF
            | RflagsBits::AF
            | RflagsBits::CF
            | RflagsBits::PF;
    }
}
