//! AArch64, as GNU as takes it and Linux runs it. One table drives assembling, decoding and the
//! handbook.

mod habits;
mod handbook;
mod immediates;
mod lower;
mod platform;
mod process;
mod program;
mod records;
mod registers;
mod sentences;
mod syntax;
mod table;

use std::sync::Arc;

use self::registers::{ABI, low, x};
use self::table::TABLE;
use super::handbook::Handbook;
use super::nzcv::{Condition, Flags};
use super::runtime::library;
use super::{Abi, Argument, Field, Isa, Piece, Record, Returned, Scalar};
use crate::asm::outline::Notation;
use crate::asm::{Analysis, Image, Line, LineKind, Options, SourceFile, Sources, gnu};
use crate::machine::{Program, Slot, State, Width};

pub struct Aarch64;

impl Aarch64 {
    /// Each form's mnemonic, its fixed bits, and the bits that its operands fill.
    pub fn patterns() -> impl Iterator<Item = (&'static str, u32, u32)> {
        let forms = TABLE.forms.iter();
        forms.map(|form| (&*form.name, form.bits, form.open))
    }
}

/// The condition of `b.eq`, or of `beq`.
fn branch_condition(mnemonic: &str) -> Option<Condition> {
    let suffix = mnemonic.strip_prefix('b')?;
    Condition::named(suffix.strip_prefix('.').unwrap_or(suffix).as_bytes())
}

impl Isa for Aarch64 {
    fn name(&self) -> &'static str {
        "aarch64"
    }

    fn abi(&self) -> &'static Abi {
        &ABI
    }

    fn assemble(&self, sources: &mut Sources, options: Options) -> Analysis {
        let mut target = syntax::Assembler::default();
        gnu::assemble(sources, options, syntax::LAYOUT, &mut target)
    }

    fn notation(&self, _: &SourceFile) -> Arc<dyn Notation> {
        gnu::notation(syntax::STYLE, &syntax::Words)
    }

    fn handbook(&self, _: &SourceFile) -> Box<dyn Handbook> {
        Box::new(handbook::Reference)
    }

    fn program(&self, image: Arc<Image>) -> Arc<dyn Program> {
        Arc::new(program::Code::new(image))
    }

    fn boot(&self, state: &mut State, image: &Image, argv: Option<&[Vec<u8>]>) {
        process::boot(state, image, argv);
    }

    fn start(&self, state: &mut State, image: &Image) {
        process::start(state, image);
    }

    fn status_on_return(&self, state: &State) -> i32 {
        (state.slots[x(0)] as u8).into()
    }

    fn pass(&self, state: &mut State, arguments: &[Argument]) {
        process::pass(state, arguments);
    }

    fn returned(&self, state: &State, scalar: Scalar) -> Returned {
        Returned::in_fields(state, vec![result_field(scalar, 0)])
    }

    fn split(&self, record: &Record, before: &[Argument]) -> Option<Vec<Piece>> {
        records::split(record, before)
    }

    fn record_result(&self, record: &Record) -> Option<Vec<(Piece, Field)>> {
        let pieces = records::split(record, &[])?.into_iter().zip(0..);
        let place = |(piece, index): (Piece, u32)| (piece, result_field(piece.scalar, index));
        Some(pieces.map(place).collect())
    }

    fn result_address_register(&self) -> Option<Slot> {
        Some(x(8))
    }

    fn flags(&self, state: &State) -> Vec<(&'static str, bool)> {
        Flags::named(state)
    }

    fn mnemonics(&self) -> Vec<String> {
        TABLE.mnemonics()
    }

    fn library_functions(&self) -> Vec<&'static str> {
        library::names().collect()
    }

    /// An alias, such as `mov` or `cmp`, is an instruction of its own to those who write it.
    fn decoded_mnemonics(&self, image: &Image, line: &Line) -> Vec<String> {
        let written = match line.kind {
            LineKind::Instruction => TABLE.named(line.mnemonic.as_str()),
            _ => &[],
        };
        let addresses = (line.address.next_multiple_of(4)..line.end()).step_by(4);
        let words = addresses.filter_map(|address| program::word_at(image, address));
        let names = words.flat_map(|word| {
            let own = written.iter().find(|form| form.matches(word));
            let all = TABLE.forms.iter().filter(|form| form.matches(word));
            own.map_or_else(|| all.collect(), |form| vec![form])
        });
        super::distinct(names.map(|form| form.name.clone()))
    }

    fn forbids(&self, rule: &str, mnemonic: &str) -> bool {
        let family: &[&str] = match rule {
            "mul" => &["mul", "madd", "msub", "mneg", "mla", "mls"],
            "div" => &["div"],
            _ => &[],
        };
        rule == mnemonic
            || family.iter().any(|part| mnemonic.contains(part))
            || branch_condition(rule).is_some_and(|it| branch_condition(mnemonic) == Some(it))
    }

    fn opposite_branch(&self, mnemonic: &str) -> Option<String> {
        let mnemonic = mnemonic.to_ascii_lowercase();
        let opposite = match &*mnemonic {
            "cbz" => "cbnz",
            "cbnz" => "cbz",
            "tbz" => "tbnz",
            "tbnz" => "tbz",
            _ => {
                let condition = branch_condition(&mnemonic).filter(|it| !it.is_always())?;
                let stem = &mnemonic[..mnemonic.len() - 2];
                return Some(format!("{stem}{}", condition.opposite().name()));
            }
        };
        Some(opposite.to_owned())
    }
}

/// The register for part `index` of a result.
fn result_field(scalar: Scalar, index: u32) -> Field {
    let (slot, width) = match scalar {
        Scalar::F32 => (low(index), Width::W32),
        Scalar::F64 => (low(index), Width::W64),
        _ => (x(index), Width::W64),
    };
    Field {
        slot,
        width,
        shift: 0,
    }
}
