//! The instruction sets. Each has a folder, implements [`Isa`], and stands in [`ALL`].

pub mod aarch64;
mod abi;
mod addressing;
pub mod arm;
mod convention;
mod fittings;
mod float_text;
mod grafting;
pub mod handbook;
mod ieee;
pub mod lc3;
pub mod mips;
mod nzcv;
mod process;
mod record;
pub mod risc;
pub mod riscv;
pub mod runtime;
pub(crate) mod services;
mod start;
mod survey;
pub(crate) mod tiny;
pub(crate) mod x86;

use std::sync::Arc;

pub(crate) use abi::Duty;
pub use abi::{Abi, Field, Link, Register};
pub use addressing::Addressing;
pub use convention::{Convention, Idioms, Numbers};
pub use fittings::{Fittings, Screen};
pub use process::Process;
pub(crate) use process::{junk, map_stack};
pub use record::{Class, Member};
pub(crate) use record::{Piece, Record};
pub use start::Start;

use self::handbook::Handbook;
use crate::asm::outline::Notation;
use crate::asm::{Analysis, Image, Line, Options, SourceFile, Sources};
use crate::machine::{Program, Slot, State, Width};

pub const ALL: &[&dyn Isa] = &[
    &tiny::Tiny,
    &mips::MARS,
    &riscv::RARS,
    &riscv::LINUX_64,
    &x86::BITS_32,
    &x86::BITS_64,
    &aarch64::Aarch64,
    &arm::ARM,
    &lc3::THIRD,
];

/// An ISA in its default dialect, by its name in any letter case.
pub fn named(name: &str) -> Option<&'static dyn Isa> {
    let is_meant = |isa: &&dyn Isa| isa.name().eq_ignore_ascii_case(name);
    ALL.iter().copied().find(is_meant)
}

/// Each dialect's name, and the ISA as that dialect has it.
pub type Dialects = &'static [(&'static str, &'static dyn Isa)];

impl dyn Isa {
    /// The same ISA in the dialect of this name, in any letter case.
    pub fn in_dialect(&self, name: &str) -> Option<&'static dyn Isa> {
        let mut dialects = self.dialects().iter();
        let found = dialects.find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|&(_, isa)| isa)
    }

    pub fn dialect_names(&self) -> Vec<&'static str> {
        self.dialects().iter().map(|&(name, _)| name).collect()
    }
}

/// The type of an argument or a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    /// An integer or pointer that fits a register.
    Word,
    /// 64 bits, which take a pair of registers on a 32-bit machine.
    Long,
    F32,
    F64,
    /// A word of a structure that goes on the stack, though registers may be free.
    Stacked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Argument {
    pub scalar: Scalar,
    /// A float's bits, or an integer, sign-extended.
    pub bits: u64,
}

/// A function's result, and the registers that hold it, lowest part first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Returned {
    pub bits: u64,
    pub fields: Vec<Field>,
}

impl Returned {
    pub(crate) fn in_fields(state: &State, fields: Vec<Field>) -> Self {
        let join = |high: u64, low: &Field| high.unbounded_shl(low.width.bits()) | low.read(state);
        Self {
            bits: fields.iter().rev().fold(0, join),
            fields,
        }
    }
}

/// An instruction set, in one of its dialects.
pub trait Isa: Sync {
    fn name(&self) -> &'static str;

    fn dialects(&self) -> Dialects {
        &[]
    }

    /// The same ISA and dialect under each way of passing arguments that courses teach.
    fn argument_styles(&self) -> Dialects {
        &[]
    }

    /// The same, but with branches that take effect one instruction late, if the ISA has such.
    fn with_delay_slots(&self) -> Option<&'static dyn Isa> {
        None
    }

    /// Whether a test's input may run on past the last datum, which some courses' templates rely on.
    fn lets_input_overrun(&self) -> bool {
        false
    }

    /// Whether its programs find a keyboard and a console at 0xffff0000.
    fn has_keyboard(&self) -> bool {
        false
    }

    fn abi(&self) -> &'static Abi;

    fn assemble(&self, sources: &mut Sources, options: Options) -> Analysis;

    /// How [`Self::assemble`] would read this file, which is enough to outline it.
    fn notation(&self, file: &SourceFile) -> Arc<dyn Notation>;

    /// The reference for this dialect, in the syntax that this unit is read in.
    fn handbook(&self, unit: &SourceFile) -> Box<dyn Handbook>;

    fn program(&self, image: Arc<Image>) -> Arc<dyn Program>;

    /// Prepares a machine whose segments are loaded: the stack (see [`map_stack`]), the memory past
    /// the last datum, the heap, start-up registers and, for a whole program, its arguments.
    /// `argv` leaves out the program's own name, and is `None` if only functions will be called.
    fn boot(&self, state: &mut State, image: &Image, argv: Option<&[Vec<u8>]>);

    /// Points a booted machine at the whole program's entry (see [`Start`]). A `main` gets
    /// [`Abi::return_address`] to return to. `given.stack` has been pushed already.
    fn start(&self, state: &mut State, image: &Image);

    /// Whether its usual tools start at the first instruction, even if there is a `main`.
    fn runs_from_top(&self) -> bool {
        false
    }

    /// The exit status of a program whose `main` has just returned.
    fn status_on_return(&self, state: &State) -> i32;

    /// Does what a caller does, short of the jump: it places the arguments and
    /// [`Abi::return_address`], and leaves the stack pointer as it is on entry to a function.
    fn pass(&self, state: &mut State, arguments: &[Argument]);

    /// The result of a function that has just returned.
    fn returned(&self, state: &State, scalar: Scalar) -> Returned;

    /// The pieces in which a structure is passed after the arguments `before`. With none, the
    /// address of a copy is passed.
    fn split(&self, record: &Record, _before: &[Argument]) -> Option<Vec<Piece>> {
        Some(record.in_words())
    }

    /// The registers in which a structure is returned. With none, the function is given an address
    /// for it before its arguments.
    fn record_result(&self, _record: &Record) -> Option<Vec<(Piece, Field)>> {
        None
    }

    /// The register that carries the address for a structure result, where no argument does.
    fn result_address_register(&self) -> Option<Slot> {
        None
    }

    fn set_stack_pointer(&self, state: &mut State, value: u64) {
        state.set(self.abi().stack_pointer, value);
    }

    /// The condition flags, by name, for a person to read.
    fn flags(&self, _state: &State) -> Vec<(&'static str, bool)> {
        Vec::new()
    }

    /// Pushes one word for the harness, at no cost.
    fn push(&self, state: &mut State, value: u64) {
        let abi = self.abi();
        let pointer = state.stack_pointer() - abi.word.bytes();
        state.set(abi.stack_pointer, pointer);
        state
            .memory_mut()
            .poke_number(pointer, abi.word.bytes(), value);
    }

    /// Every mnemonic that `forbid` may name, pseudo-instructions included, in lower case.
    fn mnemonics(&self) -> Vec<String>;

    /// The library functions that a program may call, which `allow` and `forbid` may name.
    fn library_functions(&self) -> Vec<&'static str> {
        Vec::new()
    }

    /// The machine instructions that a line's bytes decode to, by mnemonic. The line may be data.
    fn decoded_mnemonics(&self, image: &Image, line: &Line) -> Vec<String>;

    /// Whether `forbid = [rule]` covers a mnemonic, as written or as decoded. `mul` and `div` stand
    /// for their families, and size suffixes are ignored.
    fn forbids(&self, rule: &str, mnemonic: &str) -> bool;

    /// The conditional branch that tests the opposite, for `check --mutate`.
    fn opposite_branch(&self, mnemonic: &str) -> Option<String>;

    /// The width of the groups in which a listing shows an instruction's encoding.
    fn listing_group(&self) -> Width {
        Width::W32
    }
}

/// Each name once, in order. One line can repeat an instruction millions of times.
fn distinct(names: impl Iterator<Item = String>) -> Vec<String> {
    names.fold(Vec::new(), |mut known, name| {
        if !known.contains(&name) {
            known.push(name);
        }
        known
    })
}
