//! AVX-512 can never run here, so it is recognised only to be refused.

use iced_x86::{Code, EncodingKind, Mnemonic, Register};

use super::instruction::{Instruction, Operand};
use super::registers;
use super::word::Word;
use crate::asm::gnu::{Kind, Statement};
use crate::asm::{Parsed, Problem};

fn refusal(what: &str) -> Problem {
    Problem::new(format!(
        "{what} belongs to AVX-512, which this machine does not have"
    ))
    .with_help(
        "use SSE, with `xmm` registers; for a compiler, leave out `-march` and `-mavx512f`"
            .to_owned(),
    )
}

/// Refuses `{k1}`, `{z}`, `{1to8}` or `{rn-sae}`, if one comes next.
#[inline]
pub(crate) fn refuse_braces(statement: &Statement) -> Parsed<()> {
    let token = statement.peek();
    if token.kind != Kind::Other || statement.text(token) != b"{" {
        return Ok(());
    }
    Err(refusal("a mask, broadcast or rounding mode in braces").at(token.columns()))
}

/// The refusal of an instruction that no form takes, if AVX-512 is the reason.
pub(crate) fn explain(instruction: &Instruction) -> Option<Problem> {
    let mut used = instruction.operands.iter().flat_map(Operand::registers);
    let mnemonic = instruction.operation.mnemonic;
    let name = match used.find(|&register| owns_register(register)) {
        Some(register) => registers::name(register),
        None if owns_mnemonic(mnemonic) => Word::of_variant(mnemonic),
        None => return None,
    };
    Some(refusal(&format!("`{name}`")))
}

fn owns_register(register: Register) -> bool {
    register.is_k() || register.is_zmm() || register.is_vector_register() && register.number() >= 16
}

fn owns_mnemonic(mnemonic: Mnemonic) -> bool {
    let mut codes = Code::values().filter(|code| code.mnemonic() == mnemonic);
    codes.all(|code| matches!(code.encoding(), EncodingKind::EVEX | EncodingKind::MVEX))
}
