//! The forms of each mnemonic, read from iced's op-code tables when it is first used.

use std::sync::{LazyLock, OnceLock};

use iced_x86::{
    Code, DecoderOptions, EncodingKind, MandatoryPrefix, Mnemonic, OpCodeInfo,
    OpCodeOperandKind as Kind, OpKind, Register,
};
use smallvec::SmallVec;

use super::shape::Shape;

/// What one operand of a form may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Slot {
    /// A register from `first` to `last`, or memory if that is allowed too.
    Register {
        first: Register,
        last: Register,
        or_memory: bool,
    },
    Memory,
    /// Memory at a bare address, in the short forms of `mov` with the accumulator.
    Offset,
    /// A constant in a field of `size` bytes, which the processor sign-extends to `extended`.
    Immediate {
        size: u16,
        extended: u16,
        kind: OpKind,
    },
    /// The count of a shift by one.
    One,
    /// A jump's target, in a field of so many bytes.
    Target(u16),
}

impl Slot {
    pub(crate) fn takes_memory(self) -> bool {
        matches!(
            self,
            Self::Memory
                | Self::Offset
                | Self::Register {
                    or_memory: true,
                    ..
                }
        )
    }

    /// The size of the general register that this slot takes, unless it is a count or a port.
    fn general_size(self) -> Option<u16> {
        match self {
            Self::Register { first, .. } if first.is_gpr() => {
                (first != Register::CL && first != Register::DX).then(|| first.size() as u16)
            }
            _ => None,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Form {
    pub code: Code,
    pub slots: SmallVec<[Slot; 3]>,
    /// The operand size, as an AT&T suffix would give it.
    pub size: u16,
    /// The bytes that a memory operand covers; 0 if any size will do.
    pub memory_size: u16,
    /// The operands are implied, as in `movsb`.
    pub is_string: bool,
    /// A 16-bit form that no operand would select, such as `push` of a 16-bit constant.
    pub only_on_request: bool,
    pub is_far: bool,
    pub shape: Shape,
}

type Forms = OnceLock<Vec<Form>>;

static FORMS: LazyLock<Vec<[Forms; 2]>> =
    LazyLock::new(|| Mnemonic::values().map(|_| Default::default()).collect());

/// The forms that exist in code of this width, the ones that assemblers prefer first.
pub(crate) fn of(mnemonic: Mnemonic, bits: u32) -> &'static [Form] {
    FORMS[mnemonic as usize][usize::from(bits == 64)].get_or_init(|| {
        let mut forms: Vec<Form> = Code::values()
            .filter(|code| code.mnemonic() == mnemonic)
            .map(Code::op_code)
            .filter(|info| is_offered(info, bits))
            .filter_map(|info| Form::new(info, bits))
            .collect();
        forms.sort_by_key(|form| form.preference(bits));
        forms
    })
}

fn is_offered(info: &OpCodeInfo, bits: u32) -> bool {
    let obsolete = info.decoder_option() & !DecoderOptions::MPX != 0;
    info.is_instruction()
        && info.is_available_in_mode(bits)
        && !obsolete
        && info.encoding() != EncodingKind::EVEX
}

impl Form {
    fn new(info: &OpCodeInfo, bits: u32) -> Option<Self> {
        let is_string = info
            .op_kinds()
            .iter()
            .any(|kind| matches!(kind, Kind::seg_rSI | Kind::es_rDI | Kind::seg_rBX_al));
        let written = info
            .op_kinds()
            .iter()
            .filter(|&&kind| !is_string && kind != Kind::seg_rDI);
        let slots: SmallVec<[Slot; 3]> = written.map(|&kind| slot(kind)).collect::<Option<_>>()?;
        let memory_size = info.memory_size().size() as u16;
        let general_size = slots.iter().find_map(|slot| slot.general_size());
        let size = match info.operand_size() {
            0 => general_size.unwrap_or(memory_size),
            size => size as u16 / 8,
        };
        let siblings_differ_in_size_alone = matches!(
            info.mnemonic(),
            Mnemonic::Push | Mnemonic::Pop | Mnemonic::Ret | Mnemonic::Retf
        );
        let is_far = info.code().is_jmp_far_indirect() || info.code().is_call_far_indirect();
        // `loop` can count in a narrower register, but only `jecxz` and its kin say so by name.
        let narrow_count = info.code().is_loop() || info.code().is_loopcc();
        if narrow_count && info.address_size() != bits {
            return None;
        }
        Some(Self {
            code: info.code(),
            size,
            memory_size,
            is_string,
            only_on_request: size == 2 && siblings_differ_in_size_alone && general_size.is_none(),
            is_far,
            shape: if is_string {
                Shape::ANY
            } else {
                Shape::of_slots(&slots)
            },
            slots,
        })
    }

    /// Shorter is better, and of two equally long forms, the one with the smaller constant.
    fn preference(&self, bits: u32) -> (u16, u16) {
        let info = self.code.op_code();
        let constants: u16 = (self.slots.iter())
            .map(|slot| match *slot {
                Slot::Immediate { size, .. } | Slot::Target(size) => size,
                _ => 0,
            })
            .sum();
        let extras = [
            info.operand_size() == 16,
            info.operand_size() == 64 && !info.default_op_size64(),
            info.w() == 1,
            info.address_size() != 0 && info.address_size() != bits,
            info.mandatory_prefix() > MandatoryPrefix::PNP,
            info.is_group() || info.op_kinds().iter().any(|&kind| needs_mod_rm(kind)),
        ];
        let length = constants + info.table() as u16 + extras.map(u16::from).iter().sum::<u16>();
        (length, constants)
    }
}

fn needs_mod_rm(kind: Kind) -> bool {
    let in_op_code = matches!(
        kind,
        Kind::r8_opcode | Kind::r16_opcode | Kind::r32_opcode | Kind::r64_opcode | Kind::sti_opcode
    );
    match slot(kind) {
        Some(Slot::Register { first, last, .. }) => first != last && !in_op_code,
        other => other == Some(Slot::Memory),
    }
}

/// `None` for what only AVX-512, 16-bit or system code uses.
fn slot(kind: Kind) -> Option<Slot> {
    use Kind::*;
    use Register as R;
    let range = |first, last, or_memory| Slot::Register {
        first,
        last,
        or_memory,
    };
    let only = |register| range(register, register, false);
    let immediate = |size, extended, kind| Slot::Immediate {
        size,
        extended,
        kind,
    };
    Some(match kind {
        mem_offs => Slot::Offset,
        mem | mem_mpx | mem_mib | mem_vsib32x | mem_vsib64x | mem_vsib32y | mem_vsib64y => {
            Slot::Memory
        }
        r8_or_mem => range(R::AL, R::R15L, true),
        r16_or_mem => range(R::AX, R::R15W, true),
        r32_or_mem | r32_or_mem_mpx => range(R::EAX, R::R15D, true),
        r64_or_mem | r64_or_mem_mpx => range(R::RAX, R::R15, true),
        mm_or_mem => range(R::MM0, R::MM7, true),
        xmm_or_mem => range(R::XMM0, R::XMM15, true),
        ymm_or_mem => range(R::YMM0, R::YMM15, true),
        bnd_or_mem_mpx => range(R::BND0, R::BND3, true),
        r8_reg | r8_opcode => range(R::AL, R::R15L, false),
        r16_reg | r16_reg_mem | r16_rm | r16_opcode => range(R::AX, R::R15W, false),
        r32_reg | r32_reg_mem | r32_rm | r32_opcode | r32_vvvv => range(R::EAX, R::R15D, false),
        r64_reg | r64_reg_mem | r64_rm | r64_opcode | r64_vvvv => range(R::RAX, R::R15, false),
        seg_reg => range(R::ES, R::GS, false),
        mm_reg | mm_rm => range(R::MM0, R::MM7, false),
        xmm_reg | xmm_rm | xmm_vvvv | xmm_is4 | xmm_is5 => range(R::XMM0, R::XMM15, false),
        ymm_reg | ymm_rm | ymm_vvvv | ymm_is4 | ymm_is5 => range(R::YMM0, R::YMM15, false),
        cr_reg => range(R::CR0, R::CR15, false),
        dr_reg => range(R::DR0, R::DR15, false),
        bnd_reg => range(R::BND0, R::BND3, false),
        sti_opcode => range(R::ST0, R::ST7, false),
        es => only(R::ES),
        cs => only(R::CS),
        ss => only(R::SS),
        ds => only(R::DS),
        fs => only(R::FS),
        gs => only(R::GS),
        al => only(R::AL),
        cl => only(R::CL),
        ax => only(R::AX),
        dx => only(R::DX),
        eax => only(R::EAX),
        rax => only(R::RAX),
        st0 => only(R::ST0),
        imm8_const_1 => Slot::One,
        imm4_m2z | imm8 => immediate(1, 1, OpKind::Immediate8),
        imm8sex16 => immediate(1, 2, OpKind::Immediate8to16),
        imm8sex32 => immediate(1, 4, OpKind::Immediate8to32),
        imm8sex64 => immediate(1, 8, OpKind::Immediate8to64),
        imm16 => immediate(2, 2, OpKind::Immediate16),
        imm32 => immediate(4, 4, OpKind::Immediate32),
        imm32sex64 => immediate(4, 8, OpKind::Immediate32to64),
        imm64 => immediate(8, 8, OpKind::Immediate64),
        br32_1 | br64_1 => Slot::Target(1),
        br32_4 | br64_4 | xbegin_4 => Slot::Target(4),
        _ => return Option::None,
    })
}
