//! Random encodings of every instruction that the tests cover.

use std::collections::BTreeMap;

use iced_x86::{
    Code, CpuidFeature, Decoder, DecoderOptions, FlowControl, Instruction, MemorySize, Mnemonic,
    OpKind, Register,
};

use super::Dice;
use crate::x86_exec::Bits;

const SAMPLES: usize = 400_000;
const KEPT_OF_EACH: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Integer,
    Vector,
    X87,
}

pub struct Encoded {
    pub instruction: Instruction,
    pub bytes: Vec<u8>,
}

/// The encodings that were found of each form.
pub fn pool(dice: &mut Dice, bits: Bits, wanted: Family) -> Vec<Vec<Encoded>> {
    let mut forms: BTreeMap<Code, Vec<Encoded>> = BTreeMap::new();
    for _ in 0..SAMPLES {
        let mut bytes = random_bytes(dice, bits, wanted);
        let instruction = Decoder::new(bits as u32, &bytes, DecoderOptions::NONE).decode();
        if family(&instruction) == Some(wanted) && is_comparable(&instruction, bits) {
            bytes.truncate(instruction.len());
            let kept = forms.entry(instruction.code()).or_default();
            if kept.len() < KEPT_OF_EACH {
                kept.push(Encoded { instruction, bytes });
            }
        }
    }
    forms.into_values().collect()
}

fn random_bytes(dice: &mut Dice, bits: Bits, family: Family) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(20);
    let (prefixes, escapes): (&[&[u8]], &[&[u8]]) = match family {
        Family::Integer => (
            &[&[], &[], &[], &[0x66], &[0xf3], &[0xf2]],
            &[&[], &[], &[0x0f], &[0x0f, 0x38]],
        ),
        Family::Vector => (
            &[&[], &[0x66], &[0x66], &[0xf3], &[0xf2]],
            &[&[0x0f], &[0x0f], &[0x0f, 0x38], &[0x0f, 0x3a]],
        ),
        Family::X87 => (
            &[&[]],
            &[
                &[0xd8],
                &[0xd9],
                &[0xda],
                &[0xdb],
                &[0xdc],
                &[0xdd],
                &[0xde],
                &[0xdf],
            ],
        ),
    };
    if family == Family::Integer && dice.one_in(20) {
        // The three-byte prefix of the bit manipulation instructions, and one of their op-codes.
        bytes.extend([
            0xc4,
            0xe2 + dice.below(2) as u8,
            dice.byte() & !4,
            0xf0 + dice.below(8) as u8,
        ]);
    } else {
        bytes.extend(*dice.pick(prefixes));
        if bits == Bits::B64 && dice.one_in(2) {
            bytes.push(0x40 + dice.below(16) as u8);
        }
        bytes.extend(*dice.pick(escapes));
        bytes.push(dice.byte());
    }
    bytes.push(dice.byte() | if dice.one_in(2) { 0xc0 } else { 0 });
    bytes.extend(dice.number().to_le_bytes());
    bytes.extend(dice.number().to_le_bytes());
    bytes
}

fn family(instruction: &Instruction) -> Option<Family> {
    use CpuidFeature::*;
    match instruction.cpuid_features().first()? {
        INTEL8086 | INTEL186 | INTEL386 | INTEL486 | X64 | CMOV | CX8 => Some(Family::Integer),
        POPCNT | LZCNT | BMI1 | BMI2 | MOVBE => Some(Family::Integer),
        SSE4_2 if instruction.mnemonic() == Mnemonic::Crc32 => Some(Family::Integer),
        SSE | SSE2 | SSE3 | SSSE3 | SSE4_1 => Some(Family::Vector),
        FPU | FPU387 => Some(Family::X87),
        _ => None,
    }
}

fn is_comparable(instruction: &Instruction, bits: Bits) -> bool {
    use Mnemonic::*;
    let left_out = match instruction.mnemonic() {
        // These fault on random values, or would change how the processor runs the test.
        Div | Idiv | Bound | Popf | Popfd | Popfq | Ldmxcsr | Fldcw | Fninit => true,
        Aam => instruction.immediate8() == 0,
        // Processors differ on these, or the manuals leave the result open.
        Rcpps | Rcpss | Rsqrtps | Rsqrtss | Stmxcsr | Fnstsw | Dpps | Dppd => true,
        Bswap | Shld | Shrd | Movsxd => {
            instruction.op0_register().size() == 2 || instruction.memory_size().size() == 2
        }
        // These use more than a double's precision, or leave holes in the stack.
        Fsin | Fcos | Fsincos | Fptan | Fpatan | F2xm1 | Fyl2x | Fyl2xp1 | Fscale | Fprem
        | Fprem1 => true,
        Fldpi | Fldl2e | Fldl2t | Fldlg2 | Fldln2 | Fbld | Ffree | Ffreep | Fincstp | Fdecstp => {
            true
        }
        Fld | Fild => matches!(
            instruction.memory_size(),
            MemorySize::Float80 | MemorySize::Int64
        ),
        // These are not supported.
        Lds | Les | Lfs | Lgs | Lss | Salc | Maskmovdqu | Mpsadbw | Addsubps | Addsubpd => true,
        Cvtpi2ps | Cvtpi2pd | Fldenv | Fnstenv | Fnsave | Frstor | Fstpnce => true,
        Fneni | Fndisi | Fnsetpm => true,
        Sldt | Str | Lar | Lsl | Verr | Verw | Smsw | Sgdt | Sidt | Arpl => true,
        Enter | Leave => matches!(instruction.code(), Code::Enterw_imm16_imm8 | Code::Leavew),
        _ => false,
    };
    let flows_on = match instruction.flow_control() {
        FlowControl::Next => true,
        FlowControl::ConditionalBranch => {
            !instruction.is_jcc_near()
                && instruction.op0_kind() != OpKind::NearBranch16
                && instruction.len() == 2
        }
        _ => false,
    };
    let stray_prefix = instruction.has_segment_prefix()
        || instruction.has_lock_prefix()
        || (instruction.has_rep_prefix() || instruction.has_repne_prefix())
            && !instruction.is_string_instruction();
    !left_out
        && flows_on
        && !stray_prefix
        && !instruction.is_privileged()
        && has_plain_operands(instruction, bits)
}

fn has_plain_operands(instruction: &Instruction, bits: Bits) -> bool {
    let is_stack_pointer = |register: Register| register.full_register() == Register::RSP;
    (0..instruction.op_count()).all(|index| match instruction.op_kind(index) {
        OpKind::Register => {
            let register = instruction.op_register(index);
            (register.is_gpr() || register.is_xmm() || register.is_st())
                && !is_stack_pointer(register)
        }
        OpKind::Memory => {
            let base = instruction.memory_base();
            base.is_gpr()
                && base.size() == bits.choose(4, 8)
                && !is_stack_pointer(base)
                && base != instruction.memory_index()
        }
        OpKind::MemorySegESI | OpKind::MemoryESEDI => bits == Bits::B32,
        OpKind::MemorySegSI | OpKind::MemoryESDI => false,
        _ => true,
    })
}
