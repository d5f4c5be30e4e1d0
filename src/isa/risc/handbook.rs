//! A table's rows as a handbook.

use super::manual::operand_list;
use super::table::Encoding;
use super::{Bank, Decoded, Kind, Slot, Syntax};
use crate::asm::gnu::Style;
use crate::asm::{Image, Line, Mnemonic};
use crate::isa::handbook::{
    DirectiveHelp, Form, Habits, Handbook, Operand, OperandKind, RegisterHelp, SystemCall,
    gnu_directives, look_up,
};

pub(crate) struct TableHandbook<A: 'static> {
    pub syntax: &'static Syntax<A>,
    /// For mnemonics whose row tells of several at once, or builds on another row.
    pub sentences: &'static [(&'static str, &'static str)],
    pub habits: &'static Habits,
    pub style: Style,
    /// The width of a floating-point register.
    pub float_bits: u32,
    pub registers: Vec<RegisterHelp>,
    pub system_calls: Vec<SystemCall>,
}

impl<A> Handbook for TableHandbook<A> {
    fn mnemonics(&self) -> Vec<String> {
        let mut names: Vec<_> = self
            .syntax
            .table
            .index()
            .keys()
            .map(|&it| it.to_owned())
            .collect();
        names.sort_unstable();
        names
    }

    fn describe(&self, mnemonic: &str) -> Option<String> {
        let own = look_up(self.sentences, &mnemonic.to_ascii_lowercase());
        own.map(sentence)
            .or_else(|| self.forms(mnemonic).into_iter().next()?.summary)
    }

    fn forms(&self, mnemonic: &str) -> Vec<Form> {
        let name = Mnemonic::new(mnemonic.as_bytes());
        let rows = self
            .syntax
            .table
            .index()
            .get(name.as_str())
            .into_iter()
            .flatten();
        let form = |row: &super::table::Form| Form {
            display: format!("{} {}", name.as_str(), operand_list(row.slots))
                .trim_end()
                .to_owned(),
            operands: (row
                .slots
                .chunk_by(|_, next| matches!(next.kind, Kind::Base)))
            .map(|slots| self.operand(slots))
            .collect(),
            is_pseudo: matches!(row.encoding, Encoding::Expansion(_)),
            summary: Some(sentence(row.summary)),
        };
        rows.map(form).collect()
    }

    fn expansion(&self, image: &Image, line: &Line) -> Vec<String> {
        let words = (line.address..line.end()).step_by(4);
        let decoded = words.map_while(|address| self.syntax.table.fetch(image, address).ok());
        decoded.map(|it| self.written_out(&it, image)).collect()
    }

    fn directives(&self) -> Vec<DirectiveHelp> {
        gnu_directives(&self.style)
    }

    fn habits(&self) -> &'static Habits {
        self.habits
    }

    fn registers(&self) -> Vec<RegisterHelp> {
        self.registers.clone()
    }

    fn system_calls(&self) -> Vec<SystemCall> {
        self.system_calls.clone()
    }
}

impl<A> TableHandbook<A> {
    fn written_out(&self, decoded: &Decoded<A>, image: &Image) -> String {
        let mut text = decoded.instruction.name.to_owned();
        let mut separator = " ";
        for (slot, &value) in decoded.instruction.slots.iter().zip(&decoded.values) {
            let operand = self.value(slot, value, image);
            text += &match slot.kind {
                Kind::Base => format!("({operand})"),
                _ => format!("{separator}{operand}"),
            };
            separator = ", ";
        }
        text
    }

    fn value(&self, slot: &Slot, value: i64, image: &Image) -> String {
        let register = |bank| {
            let mut names = self.registers.iter().map(|register| &register.names[0]);
            let wanted = Some((bank, value as u8));
            names.find(|name| (self.syntax.register)(name.as_bytes()) == wanted)
        };
        let name = match slot.kind {
            Kind::Register(bank) => register(bank).map(String::as_str),
            Kind::Base => register(Bank::Integer).map(String::as_str),
            Kind::Pair => register(Bank::Float).map(String::as_str),
            Kind::Relative { .. } | Kind::Absolute => {
                image.label_at(value as u64).map(|label| &*label.name)
            }
            Kind::Keyword(words) => words.iter().find(|it| it.1 == value).map(|it| it.0),
            _ => None,
        };
        match name {
            Some(name) => name.to_owned(),
            // So large a field is most likely a part of an address.
            None if value >= 0x1000 => format!("{value:#x}"),
            None => value.to_string(),
        }
    }

    /// One slot, or an offset and its base.
    fn operand(&self, slots: &[Slot]) -> Operand {
        let memory = OperandKind::Memory { bytes: None };
        let kinds = match slots {
            [slot] => self.kinds(slot),
            [_, base] if base.is_optional() => vec![memory, OperandKind::Label],
            _ => vec![memory],
        };
        Operand {
            name: operand_list(slots),
            kinds,
            is_optional: slots.iter().all(Slot::is_optional),
        }
    }

    fn kinds(&self, slot: &Slot) -> Vec<OperandKind> {
        let register = |float| OperandKind::Register {
            bits: if float {
                self.float_bits
            } else {
                self.syntax.table.word.bits()
            },
            float,
        };
        let (min, max) = slot.range().into_inner();
        let constant = OperandKind::Constant { min, max };
        match slot.kind {
            Kind::Register(bank) => vec![register(bank == Bank::Float)],
            Kind::Pair => vec![register(true)],
            Kind::Base => vec![OperandKind::Memory { bytes: None }],
            // Any address fits in a whole word.
            Kind::Constant { .. } if max >= i32::MAX.into() => vec![constant, OperandKind::Label],
            Kind::Constant { .. } => vec![constant],
            Kind::Source => vec![register(false), constant],
            Kind::Relative { .. } | Kind::Absolute => vec![OperandKind::Label],
            Kind::Real => vec![OperandKind::Real],
            Kind::Keyword(words) => {
                let word = |&(word, _): &(&str, i64)| OperandKind::Word(word.to_owned());
                words.iter().map(word).collect()
            }
        }
    }
}

/// With a full stop, and a capital unless it starts with an operand, as `rd = rs` does.
fn sentence(summary: &str) -> String {
    let mut text = format!("{}.", summary.trim_end_matches('.'));
    if summary.split(' ').nth(1) != Some("=")
        && let Some(first) = text.get_mut(..1)
    {
        first.make_ascii_uppercase();
    }
    text
}
