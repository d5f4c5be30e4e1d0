//! What ARM adds to the shared assembler.

mod addresses;
mod advice;
mod directives;
mod fix;
mod floats;
mod operands;
mod semicolons;

use std::cell::Cell;
use std::rc::Rc;

use self::operands::Reader;
use super::calls::{self, PLATFORM, System};
use super::registers::{self, Named};
use super::table::{self, Spelt};
use crate::asm::gnu::{Semicolon, Statement, Style, Target, Vocabulary};
use crate::asm::outline::TokenKind;
use crate::asm::{Builder, Layout, Parsed, Problem, SourceFile};
use crate::isa::nzcv::{Aliases, Condition, Pools};
use crate::isa::runtime::library;

const CODE: u64 = 0x1_0000;
const NOP: u32 = 0xE320_F000;

pub(crate) const LAYOUT: Layout = Layout {
    undefined: CODE - 4,
    nops: |gap| {
        let words = gap.rchunks_exact_mut(4);
        words.for_each(|word| word.copy_from_slice(&NOP.to_le_bytes()));
    },
    explain_undefined: advice::explain_name,
    ..Layout::starting_at(CODE)
};

pub(crate) const STYLE: Style = Style {
    hash_constants: true,
    at_comments: true,
    word_bytes: 4,
    align_is_power: true,
    instruction_alignment: 4,
    ..Style::GNU
};

pub(crate) fn style(file: &SourceFile, system: Option<System>) -> Style {
    let comments = system == Some(System::ArmSim) || semicolons::start_comments(&file.text);
    Style {
        semicolon: match comments {
            true => Semicolon::Comments,
            false => Semicolon::Separates,
        },
        ..STYLE
    }
}

pub(crate) struct Words;

impl Vocabulary for Words {
    fn is_mnemonic(&self, word: &[u8]) -> bool {
        table::spelt(word).is_some()
    }

    fn classify(&self, mnemonic: &[u8], word: &[u8]) -> Option<TokenKind> {
        const KEYWORDS: &str = "lower16 upper16 plt got got_prel gotoff target1 %function %object";
        let lower = word.to_ascii_lowercase();
        let takes_label = || {
            let spelt = table::spelt(mnemonic);
            spelt.is_none_or(|it| it.variants[0].row.parts == [table::Part::Target])
        };
        let is_status = [&b"apsr"[..], b"cpsr", b"spsr", b"fpscr"].map(|it| lower.starts_with(it));
        if registers::named(word).is_some() && (mnemonic == b".req" || !takes_label()) {
            return Some(TokenKind::Register);
        }
        let is_keyword = operands::shift_named(word).is_some()
            || is_status.contains(&true)
            || KEYWORDS.split(' ').any(|it| it.as_bytes() == lower);
        is_keyword.then_some(TokenKind::Keyword)
    }
}

#[derive(Default)]
pub(crate) struct Assembler {
    system: Option<System>,
    aliases: Aliases<Named>,
    pools: Pools,
    is_hosted: Rc<Cell<bool>>,
}

impl Assembler {
    pub(crate) fn new(system: Option<System>) -> Self {
        Self {
            system,
            is_hosted: Rc::new(Cell::new(system.is_some_and(|it| it != System::Bare))),
            ..Self::default()
        }
    }

    /// Takes the first of the mnemonic's forms that fits, or else blames the one that came nearest.
    fn encode(&mut self, spelt: Spelt, statement: &mut Statement) -> Parsed<()> {
        let mut nearest: Option<(usize, Problem)> = None;
        let condition = spelt.condition.unwrap_or(Condition::ALWAYS);
        for &variant in spelt.variants {
            statement.at = 1;
            let mut reader = Reader::new(statement, self, variant, condition);
            let Err(problem) = reader.read().map(|()| reader.emit()) else {
                return Ok(());
            };
            if nearest.as_ref().is_none_or(|(at, _)| *at < statement.at) {
                let problem = advice::with_form(problem, spelt, variant, statement);
                nearest = Some((statement.at, problem));
            }
        }
        nearest.map_or(Ok(()), |(_, problem)| Err(problem))
    }
}

impl Target for Assembler {
    fn begin_unit(&mut self, file: &SourceFile) -> Style {
        self.aliases = Aliases::default();
        style(file, self.system)
    }

    fn instruction(&mut self, statement: &mut Statement) -> Parsed<()> {
        match table::spelt(statement.mnemonic()) {
            Some(spelt) => self.encode(spelt, statement),
            // In A32 the instructions that follow carry their own conditions.
            None if is_if_then(statement.mnemonic()) => Ok(()),
            None => Err(advice::unknown(statement)),
        }
    }

    fn directive(&mut self, name: &[u8], statement: &mut Statement) -> Parsed<bool> {
        self.own_directive(name, statement)
    }

    fn end_unit(&mut self, builder: &mut Builder) {
        self.pools.place_all(builder);
        if builder.is_defined(b"main") && !builder.is_defined(b"_start") {
            self.is_hosted.set(true);
        }
    }

    fn predefined(&self) -> &'static [(&'static str, u32)] {
        &[("__arm__", 1), ("__ARM_ARCH", 7)]
    }

    fn linux_calls(&self) -> Vec<(&'static str, u64)> {
        let listed = calls::listed(Some(System::Linux)).into_iter();
        listed.map(|call| (call.name, call.number)).collect()
    }

    fn vocabulary(&self) -> &'static dyn Vocabulary {
        &Words
    }

    fn is_mnemonic(&self, name: &[u8]) -> bool {
        Words.is_mnemonic(name)
    }

    fn is_register(&self, name: &[u8]) -> bool {
        matches!(registers::named(name), Some(Named::Core(_))) && !b"aAvV".contains(&name[0])
    }

    fn library(&self, name: &str) -> Option<u64> {
        match name {
            // Each entry of the table is named by its whole address.
            "_GLOBAL_OFFSET_TABLE_" => Some(0),
            _ => library::locate(&PLATFORM, name),
        }
    }
}

fn is_if_then(word: &[u8]) -> bool {
    let word = word.to_ascii_lowercase();
    let rest = word.strip_prefix(b"it");
    rest.is_some_and(|rest| rest.len() < 4 && rest.iter().all(|letter| b"te".contains(letter)))
}
