//! What AArch64 adds to the shared assembler: its operands, and a few directives.

mod advice;
mod constants;
mod encode;
mod memory;
mod operands;
mod vectors;
mod wording;

pub(crate) use wording::describe;
pub(crate) use wording::is_optional;

use self::operands::{Operand, Pending, WrittenList};
use super::platform::PLATFORM;
use super::registers::{self, Named};
use super::table::{Arg, Form, TABLE};
use crate::asm::gnu::{Kind, Statement, Style, Target, Vocabulary};
use crate::asm::outline::TokenKind;
use crate::asm::{
    Builder, Deferred, Layout, LineKind, Mnemonic, Parsed, Place, Problem, SourceFile, Value,
};
use crate::isa::nzcv::{Aliases, Condition, Pools};
use crate::isa::runtime::library;
use crate::isa::runtime::linux::Numbering;

pub(crate) const STYLE: Style = Style {
    hash_constants: true,
    word_bytes: 4,
    align_is_power: true,
    instruction_alignment: 4,
    ..Style::GNU
};

const CODE: u64 = 0x0040_0000;
const NOP: [u8; 4] = 0xD503_201F_u32.to_le_bytes();

pub(crate) const LAYOUT: Layout = Layout {
    section_alignment: 8,
    undefined: CODE - 8,
    nops: |gap| {
        gap.rchunks_exact_mut(4)
            .for_each(|word| word.copy_from_slice(&NOP));
    },
    explain_undefined: advice::explain_name,
    ..Layout::starting_at(CODE)
};

#[derive(Default)]
pub(crate) struct Assembler {
    aliases: Aliases<Named>,
    literals: Pools,
    /// The addresses that `:got:` asks for. No `.ltorg` may part an `adrp` from its `ldr`.
    offset_table: Pools,
}

/// An instruction that depends on an address, its own or a label's.
struct Waiting {
    forms: &'static [Form],
    written: Box<[operands::Written]>,
    pending: Vec<Pending>,
}

impl Deferred for Waiting {
    fn encode(&self, place: &Place, out: &mut Vec<u8>) -> Parsed<()> {
        let mut written = WrittenList::from(&self.written[..]);
        for (index, expr) in &self.pending {
            let mut value = place.value(expr)?;
            // GNU as takes this slip in silence.
            if value.is_address() && self.forms[0].name == "add" {
                let help = "after `adrp`, write `:lo12:` before the label".to_owned();
                let problem = Problem::new("`add` holds only the low 12 bits of this address");
                place.warn(problem.at(written[*index].columns.clone()).with_help(help));
                value = Value::constant(value.number & 0xFFF);
            }
            written[*index].operand.settle(value);
        }
        out.extend(encode::encode(self.forms, &written, place.address)?.to_le_bytes());
        Ok(())
    }
}

impl Target for Assembler {
    fn begin_unit(&mut self, _: &SourceFile) -> Style {
        self.aliases = Aliases::default();
        STYLE
    }

    fn instruction(&mut self, statement: &mut Statement) -> Parsed<()> {
        let name = Mnemonic::new(statement.mnemonic());
        let forms = TABLE.named(name.as_str());
        if forms.is_empty() {
            return Err(advice::unknown(statement, name.as_str()));
        }
        let mut pending = Vec::new();
        let written = self.operands(statement, forms, &mut pending)?;
        if pending.is_empty() {
            let word = encode::encode(forms, &written, 0)?;
            statement.builder.bytes(&word.to_le_bytes());
        } else {
            let written = written[..].into();
            statement.builder.defer_fixed(
                4,
                Waiting {
                    forms,
                    written,
                    pending,
                },
            );
        }
        Ok(())
    }

    fn directive(&mut self, name: &[u8], statement: &mut Statement) -> Parsed<bool> {
        match name {
            b".req" => self.aliases.define(statement, registers::named)?,
            b".unreq" => self.aliases.remove(statement)?,
            b".ltorg" | b".pool" => self.literals.place(statement.builder)?,
            b".inst" => {
                statement.builder.align_instruction(4)?;
                statement.builder.mark(name, LineKind::Data);
                while statement.skip_commas() {
                    let word = statement.expr()?;
                    statement.builder.integer(4, word);
                }
            }
            b".arch_extension" | b".cpu" | b".endfunc" | b".func" | b".variant_pcs" => {}
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn end_unit(&mut self, builder: &mut Builder) {
        self.literals.place_all(builder);
        self.offset_table.place_all(builder);
    }

    fn predefined(&self) -> &'static [(&'static str, u32)] {
        &[("__aarch64__", 1), ("__ARM_ARCH", 8), ("__LP64__", 1)]
    }

    fn linux_calls(&self) -> Vec<(&'static str, u64)> {
        Numbering::Generic.calls()
    }

    fn vocabulary(&self) -> &'static dyn Vocabulary {
        &Words
    }

    fn is_mnemonic(&self, name: &[u8]) -> bool {
        Words.is_mnemonic(name)
    }

    fn is_register(&self, name: &[u8]) -> bool {
        self.register(name).is_some()
    }

    fn library(&self, name: &str) -> Option<u64> {
        library::locate(&PLATFORM, name)
    }
}

impl Assembler {
    fn register(&self, name: &[u8]) -> Option<Named> {
        registers::named(name).or_else(|| self.aliases.get(name))
    }

    fn take_register(&self, statement: &mut Statement) -> Option<Named> {
        let register = self.register(statement.text(statement.peek()))?;
        statement.eat(Kind::Name).then_some(register)
    }
}

/// A condition or another keyword, if one of the forms has a use for it.
fn keyword<'a>(args: impl Iterator<Item = &'a Arg>, word: &[u8]) -> Option<Operand> {
    let word = Mnemonic::new(word);
    args.copied().find_map(|arg| match arg {
        // It holds always, as `al` does.
        Arg::Cond(_) if word.as_str() == "nv" => Some(Operand::Condition(Condition(15))),
        Arg::Cond(_) | Arg::OppositeCond => {
            Condition::named(word.as_str().as_bytes()).map(Operand::Condition)
        }
        Arg::Keyword(all, _) => {
            let found = all.iter().find(|(name, _)| *name == word.as_str());
            found.map(|&(name, _)| Operand::Keyword(name))
        }
        _ => None,
    })
}

/// The words of the table, for the outline of a file.
pub(crate) struct Words;

impl Vocabulary for Words {
    fn is_mnemonic(&self, word: &[u8]) -> bool {
        !TABLE.named(Mnemonic::new(word).as_str()).is_empty()
    }

    fn classify(&self, mnemonic: &[u8], word: &[u8]) -> Option<TokenKind> {
        let stem = word.split(|&byte| byte == b'.').next()?;
        let is_vector = matches!(registers::named(stem), Some(Named::Vector { .. }));
        if is_vector || registers::named(word).is_some() {
            return Some(TokenKind::Register);
        }
        let forms = TABLE.named(Mnemonic::new(mnemonic).as_str());
        let is_keyword = operands::is_operator(word)
            || keyword(forms.iter().flat_map(|form| form.args), word).is_some();
        (is_keyword && !forms.is_empty()).then_some(TokenKind::Keyword)
    }
}
