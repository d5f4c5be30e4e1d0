//! What an ISA can tell of itself, as data: its instructions, directives, registers and calls.

mod directives;
mod form;
pub mod habits;
mod library;
pub(super) mod linux;
mod registers;

pub(super) use directives::{Row, directives, gnu_directives};
pub use form::{Form, Operand, OperandKind};
pub use habits::Habits;
pub use library::library_function;
pub(super) use registers::registers;

use crate::asm::{Image, Line};

/// An ISA's reference, in one dialect and one syntax. Names are found in any letter case.
pub trait Handbook {
    /// Tells apart the handbooks of one dialect, where it reads several syntaxes.
    fn syntax(&self) -> &'static str {
        ""
    }

    /// The instructions and pseudo-instructions that can run, as this syntax spells them. The list
    /// is worked out at each call, so keep it.
    fn mnemonics(&self) -> Vec<String>;

    /// One sentence. `None` for what is unknown, or assembles but cannot run.
    fn describe(&self, mnemonic: &str) -> Option<String>;

    /// The ways to write it, the plainest first.
    fn forms(&self, mnemonic: &str) -> Vec<Form>;

    /// The machine instructions that a line became, written out, where the ISA has
    /// pseudo-instructions.
    fn expansion(&self, _image: &Image, _line: &Line) -> Vec<String> {
        Vec::new()
    }

    /// The words that shape a memory operand.
    fn memory_words(&self) -> &'static [MemoryWord] {
        &[]
    }

    /// The common ones.
    fn directives(&self) -> Vec<DirectiveHelp> {
        Vec::new()
    }

    fn registers(&self) -> Vec<RegisterHelp>;

    fn system_calls(&self) -> Vec<SystemCall> {
        Vec::new()
    }

    /// The slips that people make in it. With none, suspects are found by general means alone.
    fn habits(&self) -> &'static Habits {
        &Habits::NONE
    }

    fn directive(&self, name: &str) -> Option<DirectiveHelp> {
        let mut all = self.directives().into_iter();
        all.find(|directive| directive.name.eq_ignore_ascii_case(name))
    }

    fn register(&self, name: &str) -> Option<RegisterHelp> {
        let mut all = self.registers().into_iter();
        all.find(|register| {
            register
                .names
                .iter()
                .any(|it| it.eq_ignore_ascii_case(name))
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryWord {
    /// Such as `dword` or `rel`.
    pub word: &'static str,
    /// Whether it stands inside the brackets, and not before them.
    pub is_inside: bool,
    pub summary: &'static str,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DirectiveHelp {
    pub name: &'static str,
    /// Such as `.space count`.
    pub display: String,
    pub summary: &'static str,
    pub kind: DirectiveKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DirectiveKind {
    /// It stores integers of so many bytes.
    Integers(u8),
    Floats(u8),
    Text,
    /// It sets aside items of so many bytes.
    Space(u8),
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RegisterHelp {
    /// As this syntax spells them, the usual one first.
    pub names: Vec<String>,
    pub bits: u32,
    pub float: bool,
    /// Its place in the machine. `None` for one that is no everyday operand, such as `hi`.
    pub field: Option<super::Field>,
    pub summary: String,
}

impl RegisterHelp {
    /// Whether it can stand where a form asks for `kind`.
    pub fn is(&self, kind: &OperandKind) -> bool {
        match *kind {
            OperandKind::Register { bits, float } => {
                self.field.is_some() && (self.bits, self.float) == (bits, float)
            }
            OperandKind::Word(ref word) => self.names.contains(word),
            _ => false,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SystemCall {
    /// What makes the call, such as `ecall` or `int 0x80`.
    pub instruction: &'static str,
    /// Where the number goes.
    pub register: String,
    pub number: u64,
    pub name: &'static str,
    /// It names the registers of the arguments and of the result.
    pub summary: String,
}

/// Puts registers' names in a sentence, for `{0}`, `{1}` and so on.
pub(super) fn with_registers(sentence: &str, names: &[String]) -> String {
    let fill = |text: String, (index, name): (usize, &String)| {
        text.replace(&format!("{{{index}}}"), &format!("`{name}`"))
    };
    names.iter().enumerate().fold(sentence.to_owned(), fill)
}

/// What a table says of a name. Each row has names separated by spaces.
pub(super) fn look_up(table: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    let has_it = |(names, _): &&(&str, _)| names.split(' ').any(|known| known == name);
    table.iter().find(has_it).map(|&(_, text)| text)
}
