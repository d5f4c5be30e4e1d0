//! ARMv7's A32 with scalar VFP, as GNU as, ARMSim# and CPUlator take it.

mod calls;
mod habits;
mod handbook;
mod lower;
mod process;
mod registers;
mod syntax;
mod table;

use std::sync::Arc;

use self::calls::System;
use self::table::{Part, Row, Variant};
use super::handbook::Handbook;
use super::nzcv::{Condition, Flags};
use super::{
    Abi, Argument, Dialects, Field, Isa, Piece, Record, Returned, Scalar, distinct, runtime,
};
use crate::asm::outline::Notation;
use crate::asm::{Analysis, Image, Line, LineKind, Options, SourceFile, Sources, gnu};
use crate::machine::{Program, State};

/// With no system, each program's own calls choose one.
pub struct Arm(Option<System>);

pub const ARM: Arm = Arm(None);

impl Arm {
    /// The manual's list of instructions, in Markdown.
    pub fn manual() -> String {
        handbook::manual()
    }

    fn system(&self, image: &Image) -> System {
        self.0.unwrap_or_else(|| System::of(image))
    }
}

/// The name of the instruction in `word`: as it was written, if that is one of its spellings.
fn decoded_name(word: u32, written: &str) -> Option<String> {
    let row = table::decode(word)?;
    let is_it = |variant: &Variant| {
        std::ptr::eq(variant.row, row)
            || matches!(variant.row.parts, [Part::StackList | Part::FloatList])
    };
    if table::spelt(written.as_bytes()).is_some_and(|spelt| spelt.variants.iter().any(is_it)) {
        return Some(written.to_owned());
    }
    let variant = row
        .variants()
        .filter(|variant| word & variant.extra == variant.extra)
        .last()?;
    let condition = Some(Condition((word >> 28) as u8)).filter(|it| !it.is_always());
    let spelt = table::spelt(variant.names().next()?.as_bytes())?;
    Some(spelt.under(condition.map_or("", Condition::name)))
}

fn is_in_family(rule: &str, row: &Row) -> bool {
    let marks: &[&str] = match rule {
        "mul" => &["mul", "mla", "mls", "vfm", "vfnm", "smua", "smus", "umaal"],
        "div" => &["div"],
        _ => &[],
    };
    marks.iter().any(|mark| row.stem().contains(mark))
}

impl Isa for Arm {
    fn name(&self) -> &'static str {
        "arm"
    }

    fn dialects(&self) -> Dialects {
        &[
            ("auto", &ARM),
            ("linux", &Arm(Some(System::Linux))),
            ("armsim", &Arm(Some(System::ArmSim))),
            ("cpulator", &Arm(Some(System::Bare))),
        ]
    }

    fn abi(&self) -> &'static Abi {
        &registers::ABI
    }

    fn assemble(&self, sources: &mut Sources, options: Options) -> Analysis {
        let mut assembler = syntax::Assembler::new(self.0);
        gnu::assemble(sources, options, syntax::LAYOUT, &mut assembler)
    }

    fn notation(&self, file: &SourceFile) -> Arc<dyn Notation> {
        gnu::notation(syntax::style(file, self.0), &syntax::Words)
    }

    fn handbook(&self, _: &SourceFile) -> Box<dyn Handbook> {
        Box::new(handbook::Reference(self.0))
    }

    fn program(&self, image: Arc<Image>) -> Arc<dyn Program> {
        let system = self.system(&image);
        Arc::new(lower::Code::new(image, system))
    }

    fn boot(&self, state: &mut State, image: &Image, argv: Option<&[Vec<u8>]>) {
        process::boot(state, image, self.system(image), argv);
        if self.0.is_none() {
            process::unmap_devices(state);
        }
    }

    fn start(&self, state: &mut State, image: &Image) {
        process::start(state, image);
    }

    fn status_on_return(&self, state: &State) -> i32 {
        (state.slots[registers::r(0)] as u8).into()
    }

    fn pass(&self, state: &mut State, arguments: &[Argument]) {
        process::pass(state, arguments);
    }

    fn returned(&self, state: &State, scalar: Scalar) -> Returned {
        process::returned(state, scalar)
    }

    fn split(&self, record: &Record, before: &[Argument]) -> Option<Vec<Piece>> {
        Some(process::split(record, before))
    }

    fn record_result(&self, record: &Record) -> Option<Vec<(Piece, Field)>> {
        process::record_result(record)
    }

    fn flags(&self, state: &State) -> Vec<(&'static str, bool)> {
        Flags::named(state)
    }

    fn mnemonics(&self) -> Vec<String> {
        let plain = table::spellings();
        let spelt = plain
            .iter()
            .filter_map(|name| table::spelt(name.as_bytes()));
        let integers = spelt.filter(|it| !it.name.starts_with(['v', 'f']));
        let conditional =
            integers.flat_map(|it| Condition::names().map(move |name| it.under(name)));
        plain
            .iter()
            .map(|&name| name.to_owned())
            .chain(conditional)
            .collect()
    }

    fn library_functions(&self) -> Vec<&'static str> {
        runtime::library::names().collect()
    }

    /// Data never runs as an instruction that a rule would care about.
    fn decoded_mnemonics(&self, image: &Image, line: &Line) -> Vec<String> {
        let addresses = (line.address..line.end()).step_by(4);
        let addresses = addresses.take_while(|_| line.kind == LineKind::Instruction);
        let words = addresses.filter_map(|address| table::word_at(image, address));
        distinct(words.filter_map(|word| decoded_name(word, line.mnemonic.as_str())))
    }

    /// A rule with no condition, `s` or types covers the instruction under any.
    fn forbids(&self, rule: &str, mnemonic: &str) -> bool {
        let Some(found) = table::spelt(mnemonic.as_bytes()) else {
            return rule == mnemonic;
        };
        let named = table::spelt(rule.as_bytes());
        let named = named.filter(|it| it.condition.is_none() || it.condition == found.condition);
        found.variants.iter().any(|variant| {
            let covers = |its: &Variant| {
                std::ptr::eq(its.row, variant.row) && variant.extra & its.extra == its.extra
            };
            rule == variant.row.stem()
                || is_in_family(rule, variant.row)
                || named.is_some_and(|named| named.variants.iter().any(covers))
        })
    }

    fn opposite_branch(&self, mnemonic: &str) -> Option<String> {
        let spelt = table::spelt(mnemonic.as_bytes())?;
        let condition = spelt.condition.filter(|it| !it.is_always())?;
        Some(spelt.under(condition.opposite().name()))
    }
}
