//! The table, as a reference for people and editors.

use std::fmt::Write;

use super::calls::{self, System};
use super::registers::ABI;
use super::syntax::STYLE;
use super::table::{
    self, Action, FAMILIES, Part, SETS_FLAGS, Size, Suffix, Variant, WRITES_BACK, display,
    operand_list,
};
use crate::isa::handbook::{
    self, DirectiveHelp, DirectiveKind, Form, Habits, Handbook, Operand, OperandKind, RegisterHelp,
    SystemCall,
};
use crate::isa::nzcv::Condition;

#[rustfmt::skip]
const NOTES: &[(&str, &str)] = &[
    ("r7", "Linux takes a system call's number from it."),
    ("r11", "The frame pointer, where one is kept."),
    ("r12", "For temporary values."),
    ("d0 d1 d2 d3 d4 d5 d6 d7", "It carries a floating-point argument, or two single ones."),
];

#[rustfmt::skip]
const DIRECTIVES: [handbook::Row; 3] = [
    (".ltorg .pool", "", DirectiveKind::Other, "Stores here the values of the `ldr rd, =value` lines so far."),
    (".unreq", "name", DirectiveKind::Other, "Forgets a name that `name .req register` gave."),
    (".syntax", "unified", DirectiveKind::Other, "Changes nothing, since both syntaxes are always read."),
];

pub(crate) struct Reference(pub Option<System>);

fn kinds(part: Part, word: u32) -> Vec<OperandKind> {
    let register = |bits, float| OperandKind::Register { bits, float };
    let float = |size: Size| register(if size.is_double(word) { 64 } else { 32 }, true);
    let constant = |min, max| OperandKind::Constant { min, max };
    let exactly = |text: &str| OperandKind::Word(text.to_owned());
    let core = register(32, false);
    vec![match part {
        Part::Core(..) | Part::Source(..) | Part::Last(..) => core,
        Part::Partner => exactly("r3"),
        Part::Base if word & WRITES_BACK != 0 => exactly("sp!"),
        Part::Base => core,
        Part::Flexible => return vec![core, constant(0, 255)],
        Part::Amount => return vec![core, constant(0, 31)],
        Part::Wide | Part::CallNumber | Part::Remark => constant(0, 0xFFFF),
        Part::Number(_, _, bits, least) => {
            constant(least.into(), (1 << bits) - 1 + i64::from(least))
        }
        Part::FieldEnd | Part::Fraction => constant(1, 32),
        Part::Zero => constant(0, 0),
        Part::Rotation => exactly("ror #8"),
        Part::Shift => exactly(if word & 0x40 == 0 {
            "lsl #16"
        } else {
            "asr #16"
        }),
        Part::Address(_) => OperandKind::Memory { bytes: None },
        Part::List | Part::StackList => exactly("{r4, r5}"),
        Part::FloatList => exactly(if Size::Either.is_double(word) {
            "{d8}"
        } else {
            "{s16}"
        }),
        Part::Lane => exactly("d0[1]"),
        Part::Target | Part::Near | Part::Far => OperandKind::Label,
        Part::Status | Part::StatusFields | Part::Keyword(_) | Part::Scope => {
            exactly(&part.name(word))
        }
        Part::Float(size, _) => float(size),
        Part::FloatSource | Part::FloatAgain => float(Size::Either),
        Part::FloatPartner => exactly("s3"),
        Part::FloatConstant => OperandKind::Real,
    }]
}

fn summary(variant: Variant, condition: Option<Condition>) -> String {
    let mut text = variant.row.summary.to_owned();
    if variant.extra == SETS_FLAGS {
        text += " It sets the flags.";
    }
    if let Some(condition) = condition.filter(|it| !it.is_always()) {
        let _ = write!(
            text,
            " It acts only if the flags say: {}.",
            condition.meaning()
        );
    }
    text
}

/// Every mnemonic with no condition, and then the branches with each.
pub(crate) fn mnemonics() -> Vec<String> {
    let branches = Condition::names().map(|condition| format!("b{condition}"));
    let plain = table::spellings().into_iter().map(String::from);
    plain.chain(branches).collect()
}

impl Handbook for Reference {
    fn mnemonics(&self) -> Vec<String> {
        mnemonics()
    }

    fn describe(&self, mnemonic: &str) -> Option<String> {
        let spelt = table::spelt(mnemonic.as_bytes())?;
        Some(summary(spelt.variants[0], spelt.condition))
    }

    fn forms(&self, mnemonic: &str) -> Vec<Form> {
        let Some(spelt) = table::spelt(mnemonic.as_bytes()) else {
            return Vec::new();
        };
        let form = |&variant: &Variant| {
            let operand = |&part: &Part| Operand {
                is_optional: part.is_optional(),
                ..Operand::new(part.name(variant.bits()), kinds(part, variant.bits()))
            };
            Form {
                display: display(&mnemonic.to_ascii_lowercase(), variant),
                operands: variant.row.parts.iter().map(operand).collect(),
                is_pseudo: matches!(variant.row.action, Action::Alias),
                summary: Some(summary(variant, spelt.condition)),
            }
        };
        spelt.variants.iter().map(form).collect()
    }

    fn directives(&self) -> Vec<DirectiveHelp> {
        let own = handbook::directives(DIRECTIVES.into_iter());
        [handbook::gnu_directives(&STYLE), own].concat()
    }

    fn habits(&self) -> &'static Habits {
        &super::habits::HABITS
    }

    fn registers(&self) -> Vec<RegisterHelp> {
        let mut all = handbook::registers(&ABI, "", NOTES);
        all.push(RegisterHelp {
            names: ["pc", "r15"].map(String::from).into(),
            bits: 32,
            float: false,
            field: None,
            summary: "It reads as this instruction's address plus 8, and writing it jumps."
                .to_owned(),
        });
        all
    }

    fn system_calls(&self) -> Vec<SystemCall> {
        calls::listed(self.0)
    }
}

/// A Markdown table for each family. Rows that differ only in name share a line.
pub(crate) fn manual() -> String {
    let mut page = String::new();
    for (title, rows) in FAMILIES {
        let _ = writeln!(page, "\n### {title}\n");
        page.push_str("| Instruction | Operands | Meaning |\n| --- | --- | --- |\n");
        for alike in
            rows.chunk_by(|one, next| (one.summary, one.parts) == (next.summary, next.parts))
        {
            let variants = alike.iter().map(|row| Variant { row, extra: 0 });
            let names: Vec<String> = variants.flat_map(Variant::names).collect();
            let row = &alike[0];
            let mark = if row.suffix == Suffix::Flags {
                " (`s`)"
            } else {
                ""
            };
            let operands = match operand_list(Variant { row, extra: 0 }) {
                list if list.is_empty() => list,
                list => format!("`{list}`"),
            };
            let _ = writeln!(
                page,
                "| `{}`{mark} | {operands} | {} |",
                names.join("`, `"),
                row.summary
            );
        }
    }
    page + "\n"
}
