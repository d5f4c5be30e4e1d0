//! Has iced encode an instruction in the chosen form.

use std::cell::RefCell;

use iced_x86::{ConstantOffsets, Encoder, MandatoryPrefix, OpCodeOperandKind, OpKind, Register};

use super::super::instruction::{Instruction, Memory, Operand, Syntax};
use super::super::registers;
use super::forms::{Form, Slot};
use super::matcher::sign_extend;
use super::{Bytes, Field};

const OPERAND_SIZE: u8 = 0x66;
const ADDRESS_SIZE: u8 = 0x67;
const SEGMENTS: [u8; 6] = [0x26, 0x2E, 0x36, 0x3E, 0x64, 0x65];

/// `None` if the registers cannot stand together, or the address is no valid one.
pub(crate) fn bytes(
    instruction: &Instruction,
    form: &Form,
    address: u64,
    bits: u32,
) -> Option<(Bytes, Option<Field>)> {
    let mut iced = iced_x86::Instruction::new();
    iced.set_code(form.code);
    let implied = set_implied(&mut iced, instruction, form, bits);
    for (index, (&slot, operand)) in (implied..).zip(form.slots.iter().zip(&instruction.operands)) {
        set_operand(&mut iced, index, slot, operand, bits)?;
    }
    let memory = instruction.memory().filter(|_| !form.is_string);
    if let Some(memory) = memory {
        if !is_well_formed(memory) {
            return None;
        }
        set_memory(&mut iced, memory, form.slots.contains(&Slot::Offset), bits);
    }
    iced.set_segment_prefix(segment_prefix(instruction, form));
    let address = address.wrapping_add(instruction.prefixes.len() as u64);
    // `8(%rip)` counts from the instruction's end, and iced wants to be told the sum.
    if let Some(memory) =
        memory.filter(|memory| memory.base.is_ip() && !memory.displacement.is_address())
    {
        iced.set_memory_displacement64(address);
        let end = address.wrapping_add(run(&iced, address, bits)?.0.len() as u64);
        iced.set_memory_displacement64(end.wrapping_add_signed(memory.displacement.number));
    }
    let (mut bytes, offsets) = run(&iced, address, bits)?;
    order_prefixes(&mut bytes, instruction, form);
    let is_target = form.slots[..] == [Slot::Target(4)];
    let start = match is_target {
        true => Some(offsets.immediate_offset()),
        false => (offsets.displacement_size() == 4).then(|| offsets.displacement_offset()),
    };
    let field = start.map(|start| Field {
        start: (instruction.prefixes.len() + start) as u8,
        is_target,
        from_rip: iced.memory_base().is_ip(),
        is_signed: bits == 64,
    });
    Some((bytes, field))
}

fn run(iced: &iced_x86::Instruction, address: u64, bits: u32) -> Option<(Bytes, ConstantOffsets)> {
    thread_local! {
        /// For 32 and for 64 bits. Making one takes longer than using it.
        static ENCODERS: RefCell<[Encoder; 2]> = RefCell::new([32, 64].map(Encoder::new));
    }
    ENCODERS.with_borrow_mut(|encoders| {
        let encoder = &mut encoders[usize::from(bits == 64)];
        let outcome = encoder.encode(iced, address);
        let mut buffer = encoder.take_buffer();
        let bytes = Bytes::from_slice(&buffer);
        buffer.clear();
        encoder.set_buffer(buffer);
        outcome
            .ok()
            .map(|_| (bytes, encoder.get_constant_offsets()))
    })
}

/// Fills in the operands of a string instruction, and says how many there were.
fn set_implied(
    iced: &mut iced_x86::Instruction,
    instruction: &Instruction,
    form: &Form,
    bits: u32,
) -> u32 {
    use OpCodeOperandKind as Kind;
    let kinds = form.code.op_code().op_kinds();
    let implied = kinds.len() - form.slots.len();
    let narrow = bits == 32 || (instruction.memory()).is_some_and(|memory| memory.base.is_gpr32());
    for (index, kind) in (0..).zip(&kinds[..implied]) {
        let by_width = |kinds: [OpKind; 2]| kinds[usize::from(!narrow)];
        let kind = match kind {
            Kind::seg_rSI => by_width([OpKind::MemorySegESI, OpKind::MemorySegRSI]),
            Kind::es_rDI => by_width([OpKind::MemoryESEDI, OpKind::MemoryESRDI]),
            Kind::seg_rDI if bits == 32 => OpKind::MemorySegEDI,
            Kind::seg_rDI => OpKind::MemorySegRDI,
            Kind::seg_rBX_al => {
                iced.set_memory_base(if narrow { Register::EBX } else { Register::RBX });
                iced.set_memory_index(Register::AL);
                OpKind::Memory
            }
            _ => {
                let accumulator = registers::resized(Register::RAX, form.memory_size);
                let register = accumulator.filter(|_| *kind != Kind::dx);
                iced.set_op_register(index, register.unwrap_or(Register::DX));
                OpKind::Register
            }
        };
        iced.set_op_kind(index, kind);
    }
    implied as u32
}

fn set_operand(
    iced: &mut iced_x86::Instruction,
    index: u32,
    slot: Slot,
    operand: &Operand,
    bits: u32,
) -> Option<()> {
    match (slot, *operand) {
        (Slot::Register { first, .. }, Operand::Register(register)) => {
            // They differ only where NASM narrows a `mov`.
            let narrowed = registers::resized(register, first.size() as u16)
                .filter(|_| register.size() != first.size());
            iced.set_op_kind(index, OpKind::Register);
            iced.set_op_register(index, narrowed.unwrap_or(register));
        }
        (Slot::Target(_), Operand::Immediate(target)) if bits == 64 => {
            iced.set_op_kind(index, OpKind::NearBranch64);
            iced.set_near_branch64(target.value.number as u64);
        }
        (Slot::Target(_), Operand::Immediate(target)) => {
            iced.set_op_kind(index, OpKind::NearBranch32);
            iced.set_near_branch32(target.value.number as u32);
        }
        (_, Operand::Immediate(constant)) => {
            let follows_another = index == 1 && iced.op0_kind() == OpKind::Immediate16
                || index > 0 && iced.op_kind(index - 1) == OpKind::Immediate8;
            let kind = match slot {
                _ if follows_another => OpKind::Immediate8_2nd,
                Slot::Immediate { kind, .. } => kind,
                _ => OpKind::Immediate8,
            };
            iced.set_op_kind(index, kind);
            iced.try_set_immediate_i64(index, constant.value.number)
                .ok()?;
        }
        _ => iced.set_op_kind(index, OpKind::Memory),
    }
    Some(())
}

/// iced checks the rest, but takes this much for granted.
fn is_well_formed(memory: &Memory) -> bool {
    let is_pointer =
        |register: Register| register == Register::None || register.is_gpr() && !register.is_gpr8();
    let Memory { base, index, .. } = *memory;
    let sizes_agree = base == Register::None || !index.is_gpr() || base.size() == index.size();
    (is_pointer(base) || base.is_ip())
        && (is_pointer(index) || index.is_vector_register())
        && sizes_agree
}

fn set_memory(iced: &mut iced_x86::Instruction, memory: &Memory, is_offset: bool, bits: u32) {
    let is_address = memory.displacement.is_address();
    let from_rip = memory.relative && is_address && !memory.has_registers() && !is_offset;
    let base = if from_rip && bits == 64 {
        Register::RIP
    } else {
        memory.base
    };
    let general = [base, memory.index]
        .into_iter()
        .find(|register| register.is_gpr());
    let width = general.map_or(bits as u16 / 8, |register| register.size() as u16);
    let number = sign_extend(memory.displacement.number, width.max(2));
    let size = match memory.displacement_size {
        _ if !base.is_gpr() || !memory.displacement.may_be_short() => width,
        0 if number == 0 => 0,
        // iced lengthens a displacement that does not fit a byte.
        0 | 1 => 1,
        _ => width,
    };
    let unsigned = width == 4 && !memory.has_registers();
    iced.set_memory_base(base);
    iced.set_memory_index(memory.index);
    if memory.index != Register::None {
        iced.set_memory_index_scale(memory.scale.into());
    }
    iced.set_memory_displacement64(if unsigned {
        u64::from(number as u32)
    } else {
        number as u64
    });
    iced.set_memory_displ_size(size.into());
}

/// GNU as leaves out a segment that the instruction would use anyway.
fn segment_prefix(instruction: &Instruction, form: &Form) -> Register {
    let is_needed = |memory: &&Memory| {
        let usual = match memory.base.full_register() {
            Register::RSP | Register::RBP => Register::SS,
            Register::RDI if form.is_string => Register::ES,
            _ => Register::DS,
        };
        memory.segment != Register::None
            && (memory.segment != usual || instruction.syntax == Syntax::Nasm)
    };
    let mut memories = instruction.operands.iter().filter_map(Operand::memory);
    (memories.find(is_needed)).map_or(Register::None, |memory| memory.segment)
}

/// Adds the written prefixes. The processor takes any order, and each assembler has its own.
fn order_prefixes(bytes: &mut Bytes, instruction: &Instruction, form: &Form) {
    let is_made =
        |byte: &&u8| [OPERAND_SIZE, ADDRESS_SIZE].contains(byte) || SEGMENTS.contains(byte);
    let made = bytes.iter().take_while(is_made).count();
    if made < 2 && instruction.prefixes.is_empty() {
        return;
    }
    bytes.insert_from_slice(made, &instruction.prefixes);
    let nasm = instruction.syntax == Syntax::Nasm;
    let mandatory = form.code.op_code().mandatory_prefix() == MandatoryPrefix::P66;
    bytes[..made + instruction.prefixes.len()].sort_by_key(|&byte| match byte {
        0xF0 | 0xF2 | 0xF3 if nasm => 0,
        _ if SEGMENTS.contains(&byte) => 1,
        OPERAND_SIZE if nasm && !mandatory => 2,
        ADDRESS_SIZE => 3,
        _ => 4,
    });
}
