//! What MIPS and RISC-V share: one [`Table`] of 32-bit instructions and pseudo-instructions, which
//! drives assembling, decoding and the manual's list.
//!
//! A statement's operands are tried against each form of its mnemonic in the table's order,
//! machine instructions first, and the first form that fits is encoded or expanded.

mod assembler;
mod code;
mod emitter;
pub(crate) mod habits;
mod handbook;
mod manual;
mod matching;
mod memory;
mod mismatch;
mod operands;
mod slot;
mod table;
mod vocabulary;

pub(crate) use assembler::Syntax;
pub(crate) use emitter::Emitter;
pub(crate) use handbook::TableHandbook;
pub use memory::start;
pub(crate) use memory::{map_statics, place_arguments};
pub(crate) use slot::{Absent, Given, Piece, piece};
pub use slot::{Bank, Kind, Operand, Slot};
pub(crate) use table::{Decoded, MAX_OPERANDS, Operands, Pseudo, instruction, pseudo};
pub use table::{Family, Instruction, Table};
