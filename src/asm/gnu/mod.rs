//! The statements of GNU as, and of the teaching simulators that took after it: labels,
//! directives, macros and includes. An ISA plugs in as a [`Target`], which does the instructions.

mod arguments;
mod conditions;
mod data;
mod defines;
mod directives;
mod dispatch;
mod driver;
mod expression;
mod files;
mod lexer;
mod literal;
mod macros;
mod notation;
mod preprocess;
mod sections;
mod statement;
mod template;
mod words;

pub(crate) use driver::read_units;
pub(crate) use expression::OperandHook;
pub(crate) use lexer::tokenize;
pub(crate) use lexer::{Kind, Token};
pub(crate) use notation::{Vocabulary, notation};
pub(crate) use statement::Statement;

use super::limits::ExpansionBudget;
use super::{Analysis, Builder, Layout, Options, Parsed, SourceFile, Sources};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Semicolon {
    Separates,
    Comments,
}

/// Where the syntaxes differ. `//`, `/* */` and a `#` that starts a statement are comments in all.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Style {
    pub semicolon: Semicolon,
    /// Whether `#` marks a constant among operands, and so starts no comment there. `{` and `}`
    /// are then tokens too.
    pub hash_constants: bool,
    /// Whether `@` starts a comment.
    pub at_comments: bool,
    /// Whether `$` can start a name, as in `$t0`. Otherwise it is a token of its own.
    pub dollar_names: bool,
    /// Whether `@` can stand anywhere in a name, but for the suffix `@plt`.
    pub at_names: bool,
    /// Whether operators bind as in C, and not as in GNU as.
    pub c_precedence: bool,
    /// Whether `010` is 8.
    pub octal: bool,
    /// Whether `"\q"` keeps its backslash.
    pub keep_unknown_escapes: bool,
    /// The size of a `.word`.
    pub word_bytes: usize,
    /// Whether `.align n` means 2ⁿ bytes, and not n.
    pub align_is_power: bool,
    /// Whether `.half`, `.word`, `.float` and `.double` align themselves, and they and `.align`
    /// take along the labels just before.
    pub auto_align: bool,
    /// Whether `.org` gives an address, and not an offset in the section.
    pub org_is_address: bool,
    /// What every instruction's address and size is a multiple of.
    pub instruction_alignment: u64,
    /// The habits of MARS and its kin: commas are optional, a list may go on over lines,
    /// `value:count` repeats, `.data` takes an address, an unknown directive is only a warning,
    /// and an instruction must be in a code section.
    pub teaching: bool,
    /// Whether the unit may use the names that the ISA supplies, as it stands at the unit's end.
    pub library: bool,
    /// Whether a compiler wrote the unit, as a `.file` shows. Its labels may be named like registers.
    pub compiled: bool,
    /// A bit for the number of each register whose name the unit gives to a label.
    pub labelled_registers: u32,
    /// Whether the code is written for delay slots, as MIPS's `.set noreorder` says.
    pub fills_slots: bool,
}

impl Style {
    /// GNU as for x86.
    pub(crate) const GNU: Self = Self {
        semicolon: Semicolon::Separates,
        hash_constants: false,
        at_comments: false,
        dollar_names: false,
        at_names: false,
        c_precedence: false,
        octal: true,
        keep_unknown_escapes: false,
        word_bytes: 2,
        align_is_power: false,
        auto_align: false,
        org_is_address: false,
        instruction_alignment: 1,
        teaching: false,
        library: true,
        compiled: false,
        labelled_registers: 0,
        fills_slots: false,
    };

    /// MARS and RARS.
    pub(crate) const TEACHING: Self = Self {
        dollar_names: true,
        word_bytes: 4,
        align_is_power: true,
        auto_align: true,
        instruction_alignment: 4,
        teaching: true,
        ..Self::GNU
    };
}

/// What an ISA adds to the shared statements.
pub(crate) trait Target {
    /// Starts a unit, and says how it is written.
    fn begin_unit(&mut self, file: &SourceFile) -> Style;

    /// Parses the whole statement, and gives its bytes, or a [`super::Deferred`], to its builder.
    /// The statement has been marked already.
    fn instruction(&mut self, statement: &mut Statement) -> Parsed<()>;

    /// Sees each directive first, by its name in lower case with its dot, and says whether it
    /// took it. Tokens that it leaves are ignored. For `name .req value`, the first word is the name.
    fn directive(&mut self, _name: &[u8], _statement: &mut Statement) -> Parsed<bool> {
        Ok(false)
    }

    /// Emits what must follow the unit's last statement, such as a pool of literals.
    fn end_unit(&mut self, _builder: &mut Builder) {}

    fn vocabulary(&self) -> &'static dyn Vocabulary;

    fn is_mnemonic(&self, name: &[u8]) -> bool;

    fn is_register(&self, name: &[u8]) -> bool;

    /// What its compiler defines, for `#if` to tell it by.
    fn predefined(&self) -> &'static [(&'static str, u32)] {
        &[]
    }

    /// Linux's calls with their numbers, for a file that includes the header of those.
    fn linux_calls(&self) -> Vec<(&'static str, u64)> {
        Vec::new()
    }

    /// The address of a name that the ISA supplies where no unit defines it.
    fn library(&self, _name: &str) -> Option<u64> {
        None
    }
}

/// Assembles and links every unit.
pub(crate) fn assemble(
    sources: &mut Sources,
    options: Options,
    layout: Layout,
    target: &mut dyn Target,
) -> Analysis {
    let refusals = sources.refusals();
    if !refusals.is_empty() {
        return Analysis::refused(refusals);
    }
    let mut builder = Builder::new(layout, options);
    let units = sources.units().collect();
    read_units(
        sources,
        units,
        &mut builder,
        target,
        &mut ExpansionBudget::default(),
    );
    builder.finish(sources, &|name| target.library(name))
}
