//! x86 and x86-64, as Linux runs them.

mod exec;
mod platform;
mod processor;
mod program;
mod records;
mod registers;
mod rules;
mod startup;
pub(crate) mod syntax;

use std::sync::Arc;

use super::handbook::Handbook;
use super::runtime::library;
use super::{Abi, Argument, Dialects, Field, Isa, Piece, Record, Returned, Scalar};
use crate::asm::outline::Notation;
use crate::asm::{Analysis, Image, Line, LineKind, Options, SourceFile, Sources};
use crate::machine::{Program, State, Width};
use exec::flags;
use registers::{BACKWARDS, FLAG_RECORD, RAX, RDX, st, xmm};
use syntax::Syntax;

pub(crate) struct X86 {
    name: &'static str,
    abi: &'static Abi,
    /// With none, each file is read in the syntax that it looks to be in.
    syntax: Option<Syntax>,
}

pub(crate) const BITS_32: X86 = X86 {
    name: "x86",
    abi: &registers::CDECL,
    syntax: None,
};
pub(crate) const BITS_64: X86 = X86 {
    name: "x86-64",
    abi: &registers::SYSTEM_V,
    syntax: None,
};

macro_rules! dialects {
    ($isa:expr) => {
        dialects!($isa, "nasm" Nasm, "att" Att, "intel" Intel)
    };
    ($isa:expr, $($name:literal $syntax:ident),*) => {
        &[$(($name, &X86 { syntax: Some(Syntax::$syntax), ..$isa })),*]
    };
}

impl Isa for X86 {
    fn name(&self) -> &'static str {
        self.name
    }

    fn dialects(&self) -> Dialects {
        match self.abi.word {
            Width::W64 => dialects!(BITS_64),
            _ => dialects!(BITS_32),
        }
    }

    fn abi(&self) -> &'static Abi {
        self.abi
    }

    fn assemble(&self, sources: &mut Sources, options: Options) -> Analysis {
        syntax::assemble(self.abi.word.bits(), sources, self.syntax, options)
    }

    fn notation(&self, file: &SourceFile) -> Arc<dyn Notation> {
        syntax::notation(self.abi.word.bits(), file, self.syntax)
    }

    fn handbook(&self, unit: &SourceFile) -> Box<dyn Handbook> {
        let (syntax, _) = syntax::syntax_of(unit, self.syntax);
        Box::new(syntax::X86Handbook {
            abi: self.abi,
            syntax,
        })
    }

    fn program(&self, image: Arc<Image>) -> Arc<dyn Program> {
        Arc::new(program::Executable::new(image, self.abi))
    }

    fn boot(&self, state: &mut State, image: &Image, argv: Option<&[Vec<u8>]>) {
        startup::boot(state, self.abi, image, argv);
    }

    fn start(&self, state: &mut State, image: &Image) {
        startup::start(state, image);
        library::start(state, platform::of(self.abi.word), image);
    }

    fn status_on_return(&self, state: &State) -> i32 {
        (state.slots[RAX] as u8).into()
    }

    fn pass(&self, state: &mut State, arguments: &[Argument]) {
        // What a test has pushed must lie right above the arguments, with no padding between.
        let nothing_pushed = state.stack_pointer() >= state.stack().start;
        startup::pass(state, self.abi, arguments, nothing_pushed);
    }

    fn returned(&self, state: &State, scalar: Scalar) -> Returned {
        let (word, field) = (self.abi.word, |slot, width| Field {
            slot,
            width,
            shift: 0,
        });
        let fields = match (scalar, word) {
            (Scalar::Long, Width::W32) => vec![field(RAX, word), field(RDX, word)],
            (Scalar::Word | Scalar::Long | Scalar::Stacked, _) => vec![field(RAX, word)],
            (Scalar::F32 | Scalar::F64, Width::W32) => vec![field(st(0), Width::W64)],
            (Scalar::F32, _) => vec![field(xmm(0)[0], Width::W32)],
            (Scalar::F64, _) => vec![field(xmm(0)[0], Width::W64)],
        };
        let mut returned = Returned::in_fields(state, fields);
        if (scalar, word) == (Scalar::F32, Width::W32) {
            returned.bits = exec::sse::lanes::narrow(returned.bits);
        }
        returned
    }

    fn split(&self, record: &Record, before: &[Argument]) -> Option<Vec<Piece>> {
        Some(match self.abi.word {
            Width::W64 => records::split(record, before),
            _ => record.in_words(),
        })
    }

    fn record_result(&self, record: &Record) -> Option<Vec<(Piece, Field)>> {
        records::result(record).filter(|_| self.abi.word == Width::W64)
    }

    fn flags(&self, state: &State) -> Vec<(&'static str, bool)> {
        let [recipe, left, right] = FLAG_RECORD.map(|slot| state.slots[slot]);
        let set =
            flags::evaluate(recipe, left, right) | (state.slots[BACKWARDS] * flags::DIRECTION);
        flags::NAMES
            .map(|(name, flag)| (name, set & flag != 0))
            .to_vec()
    }

    fn mnemonics(&self) -> Vec<String> {
        syntax::mnemonics()
    }

    fn library_functions(&self) -> Vec<&'static str> {
        library::names().collect()
    }

    fn decoded_mnemonics(&self, image: &Image, line: &Line) -> Vec<String> {
        let instructions = program::decode(image, self.abi.word, line.address);
        let mut seen = rules::Seen::default();
        let names = instructions
            .take_while(|instruction| {
                instruction.ip() < line.end() && line.kind != LineKind::Padding
            })
            .filter(|instruction| !instruction.is_invalid() && seen.is_new(instruction))
            .flat_map(|instruction| rules::names(&instruction));
        super::distinct(names)
    }

    fn forbids(&self, rule: &str, mnemonic: &str) -> bool {
        rules::forbids(rule, mnemonic)
    }

    fn opposite_branch(&self, mnemonic: &str) -> Option<String> {
        syntax::opposite_branch(mnemonic)
    }

    fn listing_group(&self) -> Width {
        Width::W8
    }
}
