//! RV32IMFD, as RARS, Venus, QtRvSim and GNU as take it.

mod advice;
mod calls;
mod control;
mod dialect;
mod float;
mod ieee;
mod lower;
mod process;
mod registers;
mod syntax;
mod table;

use std::sync::Arc;

use self::dialect::Dialect;
use self::registers::{A, ABI};
use self::table::SYNTAX;
use super::{Abi, Argument, Isa, Returned, Scalar, risc};
use crate::asm::{Assembled, Image, Line, Options, Sources, gnu};
use crate::machine::{Program, State};

pub struct RiscV;

impl RiscV {
    /// The manual's list of instructions, in Markdown.
    pub fn manual() -> String {
        SYNTAX.table.manual()
    }

    /// Each machine instruction's name, and the slots of its operands.
    pub fn instructions() -> impl Iterator<Item = (&'static str, &'static [risc::Slot])> {
        SYNTAX.table.instructions().map(|row| (row.name, row.slots))
    }
}

/// A mnemonic less the suffixes that give its sizes: `fcvt` for `fcvt.w.s`.
fn stem(mnemonic: &str) -> &str {
    mnemonic.split('.').next().unwrap_or(mnemonic)
}

impl Isa for RiscV {
    fn name(&self) -> &'static str {
        "riscv"
    }

    fn dialects(&self) -> &'static [&'static str] {
        Dialect::NAMES
    }

    fn abi(&self) -> &'static Abi {
        &ABI
    }

    fn assemble(
        &self,
        sources: &mut Sources,
        dialect: Option<&str>,
        options: Options,
    ) -> Assembled {
        let dialect = Dialect::named(dialect);
        gnu::assemble(
            sources,
            options,
            dialect.layout(),
            &mut syntax::Assembler::new(dialect),
        )
    }

    fn program(&self, image: Arc<Image>, dialect: Option<&str>) -> Arc<dyn Program> {
        Arc::new(lower::Code::new(image, Dialect::named(dialect)))
    }

    fn boot(
        &self,
        state: &mut State,
        image: &Image,
        dialect: Option<&str>,
        argv: Option<&[Vec<u8>]>,
    ) {
        process::boot(state, image, Dialect::named(dialect), argv);
    }

    fn start(&self, state: &mut State, image: &Image, _: Option<&str>) {
        risc::start(state, image, &ABI);
    }

    fn status_on_return(&self, state: &State) -> i32 {
        state.slots[A[0]] as i32
    }

    fn pass(&self, state: &mut State, arguments: &[Argument]) {
        process::pass(state, arguments);
    }

    fn returned(&self, state: &State, scalar: Scalar) -> Returned {
        process::returned(state, scalar)
    }

    fn mnemonics(&self) -> Vec<String> {
        let names = SYNTAX.table.mnemonics().flat_map(|name| [name, stem(name)]);
        let names: std::collections::BTreeSet<&str> = names.collect();
        names.into_iter().map(String::from).collect()
    }

    fn library_functions(&self) -> Vec<&'static str> {
        calls::library::names().collect()
    }

    fn decoded_mnemonics(&self, image: &Image, line: &Line) -> Vec<String> {
        SYNTAX.table.decoded_mnemonics(image, line)
    }

    fn forbids(&self, rule: &str, mnemonic: &str) -> bool {
        let family: &[&str] = match rule {
            "mul" => &["mul", "fmul", "fmadd", "fmsub", "fnmadd", "fnmsub"],
            "div" => &["div", "rem", "fdiv"],
            _ => &[],
        };
        rule == mnemonic
            || rule == stem(mnemonic)
            || family.iter().any(|start| mnemonic.starts_with(start))
    }

    fn opposite_branch(&self, mnemonic: &str) -> Option<String> {
        table::opposite_branch(&mnemonic.to_ascii_lowercase()).map(String::from)
    }
}
