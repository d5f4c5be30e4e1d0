//! From an instruction to its bytes, with the choices that NASM and GNU as make.

mod choose;
mod emit;
mod explain;
pub(super) mod forms;
mod matcher;
mod mismatch;
mod shape;
mod shorthand;
mod wording;

use smallvec::SmallVec;

use super::avx512;
use super::instruction::Instruction;
use crate::asm::{Parsed, Problem};

pub(crate) type Bytes = SmallVec<[u8; 16]>;

pub(crate) struct Encoded {
    pub bytes: Bytes,
    pub field: Option<Field>,
    pub doubt: Option<Doubt>,
}

/// The 32 bits of an instruction that hold its target or its displacement.
#[derive(Clone, Copy)]
pub(crate) struct Field {
    pub start: u8,
    pub is_target: bool,
    pub from_rip: bool,
    /// The processor extends its sign, so that a number cannot wrap around.
    pub is_signed: bool,
}

pub(crate) enum Doubt {
    /// About the way the instruction is written, whatever its values.
    Size(Problem),
    /// A constant was cut to fit.
    Cut(Problem),
    /// An assembler lets it pass, and a linker refuses it.
    Unlinkable(Problem),
}

pub(crate) fn encode(written: &Instruction, address: u64, bits: u32) -> Parsed<Encoded> {
    let instruction = shorthand::expand(written, bits);
    let choice = choose::form(&instruction, address, bits)
        .map_err(|problem| avx512::explain(written).unwrap_or(problem))?;
    let (bytes, field) =
        emit::bytes(&instruction, choice.form, address, bits).ok_or_else(|| {
            avx512::explain(written).unwrap_or_else(|| explain::unencodable(&instruction, bits))
        })?;
    Ok(Encoded {
        bytes,
        field,
        doubt: choice.doubt,
    })
}
