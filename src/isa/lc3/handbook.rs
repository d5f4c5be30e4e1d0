//! The table of instructions as a handbook.

use super::table::{self, Action, Field, ROWS, Row};
use crate::isa::handbook::{
    self, DirectiveHelp, DirectiveKind, Form, Habits, Handbook, Operand, OperandKind, RegisterHelp,
};
use crate::isa::{Abi, distinct};

#[rustfmt::skip]
const DIRECTIVES: [handbook::Row; 6] = [
    (".ORIG", "address", DirectiveKind::Other, "Starts a block of code or data at this address."),
    (".END", "", DirectiveKind::Other, "Ends a block. It does not stop the program: `HALT` does."),
    (".FILL", "value", DirectiveKind::Integers(2), "Stores a number, or a label's address, in one word."),
    (".BLKW", "count", DirectiveKind::Space(2), "Sets aside so many words, filled with zeros."),
    (".STRINGZ", "\"text\"", DirectiveKind::Text, "Stores text, one character to a word, and a zero to end it."),
    (".EXTERNAL", "name", DirectiveKind::Other, "Says that a label is defined in another file."),
];

pub(crate) struct Lc3Handbook(pub &'static Abi);

impl Handbook for Lc3Handbook {
    fn mnemonics(&self) -> Vec<String> {
        let mut names = distinct(ROWS.iter().map(|row| row.name.to_owned()));
        names.sort_unstable();
        names
    }

    fn describe(&self, mnemonic: &str) -> Option<String> {
        let row = table::named(mnemonic.as_bytes()).next()?;
        Some(row.summary.to_owned())
    }

    fn forms(&self, mnemonic: &str) -> Vec<Form> {
        table::named(mnemonic.as_bytes()).map(form).collect()
    }

    fn directives(&self) -> Vec<DirectiveHelp> {
        handbook::directives(DIRECTIVES.into_iter())
    }

    fn habits(&self) -> &'static Habits {
        &super::habits::HABITS
    }

    fn registers(&self) -> Vec<RegisterHelp> {
        let notes = [
            (
                "r0",
                "The traps take their argument here, and leave a character that they read.",
            ),
            ("r5", "The frame pointer, where a function has a frame."),
        ];
        let mut registers = handbook::registers(self.0, "", &notes);
        for register in &mut registers {
            register.names.insert(0, register.names[0].to_uppercase());
        }
        registers
    }
}

pub(crate) fn form(row: &Row) -> Form {
    let operand = |&field: &Field| {
        let (min, max) = field.range();
        let kind = match field {
            Field::Register(..) => OperandKind::Register {
                bits: 16,
                float: false,
            },
            Field::Relative(_) => OperandKind::Label,
            _ => OperandKind::Constant { min, max },
        };
        let is_data =
            kind == OperandKind::Label && matches!(row.action, Action::Load(_) | Action::Store(_));
        let memory = is_data.then_some(OperandKind::Memory { bytes: None });
        Operand::new(field.name(), [kind].into_iter().chain(memory).collect())
    };
    Form {
        summary: Some(row.summary.to_owned()),
        ..Form::new(row.name, row.fields.iter().map(operand).collect(), ", ")
    }
}
