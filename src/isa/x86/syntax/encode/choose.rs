//! Picks the form that an assembler would: the shortest that holds the operands.

use iced_x86::{Code, Mnemonic, Register};
use smallvec::SmallVec;

use super::super::instruction::{Instruction, Operand, Reach, Syntax};
use super::forms::{self, Form};
use super::matcher::{Constants, Matcher, possible};
use super::{Doubt, explain, mismatch, wording};
use crate::asm::Parsed;

pub(crate) struct Choice {
    pub form: &'static Form,
    pub doubt: Option<Doubt>,
}

pub(crate) fn form(instruction: &Instruction, address: u64, bits: u32) -> Parsed<Choice> {
    let matcher = |constants| Matcher {
        instruction,
        address,
        bits,
        constants,
    };
    if let Some(choice) = matcher(Constants::MustFit).best()? {
        return Ok(choice);
    }
    match matcher(Constants::MayBeCut).best()? {
        Some(Choice { form, .. }) => {
            let doubt = Some(explain::too_large(instruction, form, address)?);
            Ok(Choice { form, doubt })
        }
        None => Err(mismatch::explain(instruction, bits)),
    }
}

impl Matcher<'_> {
    fn best(&self) -> Parsed<Option<Choice>> {
        let instruction = self.instruction;
        let mut accepted = self.accepted();
        let Some(form) = accepted.nth(instruction.operation.second_form.into()) else {
            return Ok(None);
        };
        if self.size_is_plain(form) {
            let form = self.narrowed(form);
            return Ok(Some(Choice { form, doubt: None }));
        }
        let mut sizes: SmallVec<[u16; 8]> = (possible(instruction, self.bits))
            .map(|form| form.memory_size)
            .collect();
        sizes.sort_unstable();
        sizes.dedup();
        let (size, doubt) = match self.default_size(&sizes) {
            Some(size) => (
                size,
                explain::unsized_push(instruction, size).map(Doubt::Size),
            ),
            None if instruction.syntax == Syntax::Att => {
                let size = att_guess(instruction.operation.mnemonic, &sizes);
                let warning = explain::guessed_size(instruction, &sizes, size);
                (size, Some(Doubt::Size(warning)))
            }
            None => return Err(explain::missing_size(instruction, &sizes)),
        };
        let sized = self.accepted().find(|form| form.memory_size == size);
        Ok(sized.map(|form| Choice { form, doubt }))
    }

    /// A quick way to see that no memory operand leaves its size open.
    fn size_is_plain(&self, form: &Form) -> bool {
        let Instruction {
            operation,
            operands,
            ..
        } = self.instruction;
        let beside_equal_register = || {
            let extends = matches!(
                operation.mnemonic,
                Mnemonic::Movzx | Mnemonic::Movsx | Mnemonic::Crc32
            );
            let equal = |register: Register| {
                register != Register::CL && register.size() == usize::from(form.memory_size)
            };
            !extends && operands.iter().filter_map(Operand::register).any(equal)
        };
        match self.instruction.memory() {
            Some(memory) if memory.size == 0 && !form.is_string => {
                form.memory_size == 0 || beside_equal_register()
            }
            _ => true,
        }
    }

    fn default_size(&self, sizes: &[u16]) -> Option<u16> {
        use Mnemonic::*;
        let operation = self.instruction.operation;
        let gnu = self.instruction.syntax != Syntax::Nasm;
        let wide = self.instruction.operands[0].size() > 2;
        match (operation.mnemonic, sizes) {
            (_, &[only]) => Some(only),
            (Push | Pop | Call | Jmp, _) if operation.reach != Reach::Far => {
                Some(self.bits as u16 / 8)
            }
            (Call | Jmp, _) => Some(6),
            (Movzx | Movsx, _) if !wide => Some(1),
            (Cvtsi2sd | Cvtsi2ss | Vcvtsi2sd | Vcvtsi2ss, _) if !gnu => Some(4),
            (Fldenv | Fnstenv | Fstenv | Frstor | Fnsave | Fsave, _) => sizes.last().copied(),
            _ => None,
        }
    }

    /// NASM loads a 64-bit register through its lower half where that gives the same result.
    fn narrowed(&self, form: &'static Form) -> &'static Form {
        match self.instruction.operands[..] {
            [Operand::Register(_), Operand::Immediate(constant)]
                if matches!(form.code, Code::Mov_rm64_imm32 | Code::Mov_r64_imm64)
                    && self.instruction.syntax == Syntax::Nasm
                    && !constant.strict
                    && constant.size != 4
                    && !self.instruction.operation.absolute
                    && !constant.value.is_address()
                    && u32::try_from(constant.value.number).is_ok() =>
            {
                let mut forms = forms::of(Mnemonic::Mov, self.bits).iter();
                let narrow = forms.find(|form| form.code == Code::Mov_r32_imm32);
                narrow.unwrap_or(form)
            }
            _ => form,
        }
    }
}

/// What GNU as assumes where nothing gives a size.
fn att_guess(mnemonic: Mnemonic, sizes: &[u16]) -> u16 {
    if sizes.contains(&4) && !wording::is_x87(mnemonic) {
        4
    } else {
        sizes[0]
    }
}
