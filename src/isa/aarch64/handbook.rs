//! The table, as a handbook.

use super::registers::ABI;
use super::sentences::SENTENCES;
use super::syntax::{STYLE, describe, is_optional};
use super::table::{self, Arg, Bitfield, Size, TABLE};
use crate::isa::handbook::{
    self, DirectiveHelp, DirectiveKind, Form, Habits, Handbook, Operand, OperandKind, RegisterHelp,
    SystemCall, look_up,
};
use crate::isa::runtime::linux::{Numbering, SERVICES};

#[rustfmt::skip]
const NOTES: &[(&str, &str)] = &[
    ("x8", "It holds a system call's number, or the address for a large result."),
    ("x9 x10 x11 x12 x13 x14 x15", "For temporary values."),
    ("x16 x17", "A linker may use it on the way into a function."),
    ("x19 x20 x21 x22 x23 x24 x25 x26 x27 x28", "For values that must outlast a call."),
    ("x29", "The frame pointer."),
    ("d0 d1 d2 d3 d4 d5 d6 d7", "It carries a floating-point argument."),
];

#[rustfmt::skip]
const DIRECTIVES: [handbook::Row; 4] = [
    (".xword", "value, …", DirectiveKind::Integers(8), "Stores each value in 8 bytes."),
    (".req", "register", DirectiveKind::Other, "Makes the name before it another name for a register."),
    (".unreq", "name", DirectiveKind::Other, "Forgets a name that `.req` gave."),
    (".ltorg", "", DirectiveKind::Other, "Stores here the values of each `ldr` with `=` so far."),
];

pub(crate) struct Reference;

/// The operands that one entry of the table stands for, where its registers have `bits` bits.
fn operands(arg: Arg, bits: u32) -> Vec<Operand> {
    let register = |bits, float| OperandKind::Register { bits, float };
    let constant = |min, max| OperandKind::Constant { min, max };
    let word = |text: &str| OperandKind::Word(text.to_owned());
    let last = i64::from(bits) - 1;
    let kinds = match arg {
        Arg::Int(_, Size::W) => vec![register(32, false)],
        Arg::Int(_, Size::X) | Arg::Link => vec![register(64, false)],
        Arg::Int(..) | Arg::IntOrSp(..) => vec![register(bits, false)],
        Arg::Extended => vec![register(32, false), word("sxtw")],
        Arg::Float(_) => vec![register(bits, true)],
        Arg::Scalar(_, size) => vec![register(8 << size, true)],
        Arg::Unsigned(_, count) => vec![constant(0, (1 << count) - 1)],
        Arg::Addend => vec![constant(-4095, 4095)],
        Arg::Mask | Arg::InvertedMask => vec![constant(1, i64::MAX >> (64 - bits))],
        Arg::Half => vec![constant(0, 0xFFFF)],
        Arg::Whole { .. } => vec![constant(-0x10000, 0xFFFF)],
        Arg::Bits(Bitfield::Raw) => vec![constant(0, last); 2],
        Arg::Bits(Bitfield::Insert | Bitfield::Extract) => {
            vec![constant(0, last), constant(1, last + 1)]
        }
        Arg::Bits(_) | Arg::BitNumber => vec![constant(0, last)],
        Arg::FractionBits => vec![constant(1, last + 1)],
        Arg::Target(..) | Arg::Near | Arg::Page => vec![OperandKind::Label],
        Arg::RealConstant => vec![OperandKind::Real],
        Arg::RealZero => vec![word("0.0")],
        Arg::Shifted { .. } => vec![word("lsl 1")],
        Arg::Cond(_) | Arg::OppositeCond => {
            let names = crate::isa::nzcv::Condition::names().filter(|name| *name != "al");
            return vec![Operand::new("cond", names.map(word).collect())];
        }
        Arg::Keyword(all, _) => {
            return vec![Operand::new(
                all[0].0,
                all.iter().map(|it| word(it.0)).collect(),
            )];
        }
        _ => vec![OperandKind::Memory { bytes: None }],
    };
    let names = describe(arg).0;
    let each = names.split(", ").zip(kinds).map(|(name, kind)| {
        let name = match (name.split_at(1), &kind) {
            (("R" | "F", role), &OperandKind::Register { bits, float }) => {
                format!(
                    "{}{role}",
                    [["W", "X"], ["S", "D"]][usize::from(float)][bits as usize / 64]
                )
            }
            _ => name.to_owned(),
        };
        Operand {
            is_optional: is_optional(arg),
            ..Operand::new(name, vec![kind])
        }
    });
    each.collect()
}

/// Vectors are left to compilers.
fn is_listed(form: &table::Form) -> bool {
    let is_rare = |arg: &Arg| {
        matches!(
            arg,
            Arg::Sizes(..)
                | Arg::Vector(..)
                | Arg::Element(..)
                | Arg::ListLane
                | Arg::Scalar(_, 0 | 1 | 4)
        )
    };
    !form.args.iter().any(is_rare)
}

impl Handbook for Reference {
    fn mnemonics(&self) -> Vec<String> {
        let mut names = TABLE.mnemonics();
        names.retain(|name| TABLE.named(name).iter().any(is_listed));
        names
    }

    fn describe(&self, mnemonic: &str) -> Option<String> {
        let name = mnemonic.to_ascii_lowercase();
        if let Some(condition) = super::branch_condition(&name) {
            return Some(format!(
                "Goes to the label if the last comparison found {}.",
                condition.meaning()
            ));
        }
        let of_vectors = || {
            TABLE
                .named(&name)
                .first()
                .map(|_| "Works on the lanes of NEON's vectors.")
        };
        look_up(SENTENCES, &name)
            .or_else(of_vectors)
            .map(String::from)
    }

    fn forms(&self, mnemonic: &str) -> Vec<Form> {
        let mut forms: Vec<Form> = Vec::new();
        let listed = TABLE
            .named(&mnemonic.to_ascii_lowercase())
            .iter()
            .filter(|it| is_listed(it));
        for (row, bits) in listed.flat_map(|row| [(row, 64), (row, 32)]) {
            let all = row.args.iter().flat_map(|&arg| operands(arg, bits));
            let mut form = Form::new(&row.name, all.collect(), ", ");
            if let Some(last) = form.operands.last().filter(|it| it.is_optional) {
                let start = form.display.len() - last.name.len();
                form.display = format!("{}[{}]", &form.display[..start], last.name);
            }
            if forms.iter().all(|known| known.display != form.display) {
                forms.push(form);
            }
        }
        forms
    }

    fn directives(&self) -> Vec<DirectiveHelp> {
        [
            handbook::gnu_directives(&STYLE),
            handbook::directives(DIRECTIVES.into_iter()),
        ]
        .concat()
    }

    fn habits(&self) -> &'static Habits {
        &super::habits::HABITS
    }

    fn registers(&self) -> Vec<RegisterHelp> {
        let zero = [("xzr", 64), ("wzr", 32)].map(|(name, bits)| RegisterHelp {
            names: vec![name.to_owned()],
            bits,
            float: false,
            field: None,
            summary: "It always holds zero, whatever is written to it.".to_owned(),
        });
        handbook::registers(&ABI, "", NOTES)
            .into_iter()
            .chain(zero)
            .collect()
    }

    fn system_calls(&self) -> Vec<SystemCall> {
        let registers = ["x0", "x0", "x1", "x2"].map(String::from);
        let calls = SERVICES.iter().filter_map(|service| {
            Some(SystemCall {
                instruction: "svc 0",
                register: "x8".to_owned(),
                number: service.numbers[Numbering::Generic as usize]?.into(),
                name: service.name,
                summary: handbook::linux::describe(service.name, &registers),
            })
        });
        calls.collect()
    }
}
