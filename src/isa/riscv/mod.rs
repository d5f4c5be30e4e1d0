//! RV32IMAFD and RV64IMAFD, as RARS, Venus, QtRvSim and GNU as take it.

mod advice;
mod atomic;
mod base;
mod calls;
mod control;
mod dialect;
mod float;
mod habits;
mod handbook;
mod handler;
mod lower;
mod process;
mod records;
mod registers;
mod syntax;
mod table;

use std::sync::Arc;

use self::base::{Base, RV32, RV64};
use self::dialect::Dialect;
use self::registers::A;
use super::handbook::Handbook;
use super::{Abi, Argument, Dialects, Field, Isa, Piece, Record, Returned, Scalar, risc, runtime};
use crate::asm::outline::Notation;
use crate::asm::{Analysis, Image, Line, Options, SourceFile, Sources, gnu};
use crate::machine::{Program, State, Width};

#[derive(Clone, Copy)]
pub struct RiscV {
    base: Base,
    dialect: Dialect,
}

pub const RARS: RiscV = RiscV::new(RV32, Dialect::Rars);
pub const VENUS: RiscV = RiscV::new(RV32, Dialect::Venus);
const QTRVSIM: RiscV = RiscV::new(RV32, Dialect::QtRvSim);
pub const LINUX_64: RiscV = RiscV::new(RV64, Dialect::Linux);
const RARS_64: RiscV = RiscV::new(RV64, Dialect::Rars);

impl RiscV {
    const fn new(base: Base, dialect: Dialect) -> Self {
        Self { base, dialect }
    }

    fn word(&self) -> Width {
        self.base.abi.word
    }

    /// The manual's list of instructions, in Markdown. That of RV64 has only what differs.
    pub fn manual(&self) -> String {
        table::manual(self.word())
    }

    /// Each machine instruction's name, and the slots of its operands.
    pub fn instructions(
        &self,
    ) -> impl Iterator<Item = (&'static str, &'static [risc::Slot])> + use<> {
        let rows = self.base.syntax.table.instructions();
        rows.map(|row| (row.name, row.slots))
    }
}

/// A mnemonic less the suffixes that give its sizes: `fcvt` for `fcvt.w.s`.
fn stem(mnemonic: &str) -> &str {
    mnemonic.split('.').next().unwrap_or(mnemonic)
}

impl Isa for RiscV {
    fn name(&self) -> &'static str {
        self.base.name
    }

    fn dialects(&self) -> Dialects {
        match self.word() {
            Width::W64 => &[("linux", &LINUX_64), ("rars", &RARS_64)],
            _ => &[("rars", &RARS), ("venus", &VENUS), ("qtrvsim", &QTRVSIM)],
        }
    }

    fn lets_input_overrun(&self) -> bool {
        self.dialect == Dialect::QtRvSim
    }

    fn has_keyboard(&self) -> bool {
        self.dialect == Dialect::Rars
    }

    fn abi(&self) -> &'static Abi {
        self.base.abi
    }

    fn assemble(&self, sources: &mut Sources, options: Options) -> Analysis {
        gnu::assemble(
            sources,
            options,
            self.dialect.layout(),
            &mut syntax::Assembler::new(*self),
        )
    }

    fn notation(&self, _: &SourceFile) -> Arc<dyn Notation> {
        gnu::notation(self.dialect.style(), self.base.syntax)
    }

    fn handbook(&self, _: &SourceFile) -> Box<dyn Handbook> {
        Box::new(handbook::handbook(*self))
    }

    fn program(&self, image: Arc<Image>) -> Arc<dyn Program> {
        Arc::new(lower::Code::new(image, *self))
    }

    fn boot(&self, state: &mut State, image: &Image, argv: Option<&[Vec<u8>]>) {
        process::boot(state, image, *self, argv);
    }

    fn start(&self, state: &mut State, image: &Image) {
        risc::start(state, image, self.base.abi);
        runtime::library::start(state, self.base.platform, image);
    }

    fn runs_from_top(&self) -> bool {
        true
    }

    fn status_on_return(&self, state: &State) -> i32 {
        (state.slots[A[0]] & self.base.platform.data.exit_status.mask()) as i32
    }

    fn pass(&self, state: &mut State, arguments: &[Argument]) {
        process::pass(state, self.base.abi, arguments);
    }

    fn returned(&self, state: &State, scalar: Scalar) -> Returned {
        process::returned(state, self.word(), scalar)
    }

    fn split(&self, record: &Record, before: &[Argument]) -> Option<Vec<Piece>> {
        records::split(record, self.word(), before)
    }

    fn record_result(&self, record: &Record) -> Option<Vec<(Piece, Field)>> {
        records::result(record, self.word())
    }

    fn mnemonics(&self) -> Vec<String> {
        let names = self
            .base
            .syntax
            .table
            .mnemonics()
            .flat_map(|name| [name, stem(name)]);
        let names: std::collections::BTreeSet<&str> = names.collect();
        names.into_iter().map(String::from).collect()
    }

    fn library_functions(&self) -> Vec<&'static str> {
        runtime::library::names().collect()
    }

    fn decoded_mnemonics(&self, image: &Image, line: &Line) -> Vec<String> {
        self.base.syntax.table.decoded_mnemonics(image, line)
    }

    fn forbids(&self, rule: &str, mnemonic: &str) -> bool {
        let family: &[&str] = match rule {
            "mul" => &["mul", "fmul", "fmadd", "fmsub", "fnmadd", "fnmsub"],
            "div" => &["div", "rem", "fdiv"],
            _ => &[],
        };
        rule == mnemonic
            || rule == stem(mnemonic)
            || mnemonic.strip_suffix('w') == Some(rule) && !rule.starts_with("csr")
            || family.iter().any(|start| mnemonic.starts_with(start))
    }

    fn opposite_branch(&self, mnemonic: &str) -> Option<String> {
        table::opposite_branch(&mnemonic.to_ascii_lowercase()).map(String::from)
    }
}
