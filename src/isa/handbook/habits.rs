//! The slips that people make in one syntax, as tables. The search for suspects undoes them.
//!
//! A weight is how readily a person makes the slip: 1 for `blt` in place of `ble`. Lists of names
//! are separated by spaces, and lists of statements by ` | `. What an assembler refuses is passed
//! over, so a table may hold more than one dialect has.

/// What is wrong with a line, or what a missing line was for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slip {
    Signedness,
    /// Of an element of an array.
    Size,
    /// Of a value.
    Width,
    Call,
    Operation,
    Condition,
    /// An address for what it holds, or the reverse.
    Address,
    /// A constant for a register or a cell, or the reverse.
    Cell,
    Operand,
    OffByOne,
    Character,
    Service,
    Stack,
    NoStart,
    NoStep,
    NoCopy,
    NoStore,
    NoConversion,
    NoExit,
    NoGuard,
    NoStack,
    NoLine,
}

/// Families separated by commas, in which any mnemonic or keyword is written for any other.
pub type Families = (&'static str, f32, Slip);

/// For these mnemonics, or any if there are none, with operands of this pattern: what may have been
/// meant. `{0}` to `{3}` stand for parts of the operands, and `{op}` for the mnemonic.
pub type Rewrite = (&'static str, &'static str, &'static str, f32, Slip);

/// Statements that a program may lack. `{r}` is a register or variable that is set, `{s}` another,
/// `{m}` a place in memory, `{l}` a label, `{f}` and `{g}` floating-point registers, `{d}` the name
/// of some data, `{u}` a function that nothing calls, `{c}` a constant that the
/// function has, and `{w}` a word's size.
pub type Phrase = (&'static str, f32, Slip);

/// The outcomes of a comparison for which a condition holds.
pub const LESS: u8 = 1;
pub const EQUAL: u8 = 2;
pub const MORE: u8 = 4;
/// With these, the comparison is of unsigned numbers.
pub const UNSIGNED: u8 = 8;

/// Mnemonics that are made of a start, a condition and an ending.
pub struct Conditionals {
    pub starts: &'static str,
    pub endings: &'static [&'static str],
    /// Of several names for one condition, the usual one is first.
    pub conditions: &'static [(&'static str, u8)],
    /// Whether a start alone is the same instruction, done always.
    pub is_optional: bool,
}

/// One width of operand, and how a statement asks for it.
#[derive(Clone, Copy)]
pub struct Size {
    pub bits: u32,
    /// What follows the mnemonic.
    pub suffix: &'static str,
    /// What stands before a place in memory.
    pub keyword: &'static str,
}

/// The moves that can widen what they move.
pub struct Widening {
    /// What their mnemonics start with, and then those of them that widen already.
    pub stem: &'static str,
    pub widening_stems: &'static [&'static str],
    pub source_first: bool,
    pub mnemonic: fn(signed: bool, from: Size, to: Size) -> String,
}

pub struct Habits {
    pub families: &'static [&'static [Families]],
    /// Pairs of endings that make one operation take another sort of operand.
    pub endings: &'static [(&'static str, &'static str, Slip)],
    pub conditionals: &'static [Conditionals],
    /// Whether some conditions have no mnemonic, and are written with the operands swapped.
    pub swaps_comparisons: bool,
    pub rewrites: &'static [&'static [Rewrite]],
    /// Pairs separated by commas, in which each mnemonic undoes the other.
    pub opposites: &'static str,
    /// The mnemonics that copy one operand to the other.
    pub copies: &'static str,
    /// Those whose operand must be prepared in a register that they do not name.
    pub divisions: &'static str,
    /// What fills a delay slot and does nothing.
    pub filler: &'static str,
    pub lines: &'static [&'static [Phrase]],
    /// Each way to push `{r}`, with the way to pop it.
    pub pushes: &'static [(&'static str, &'static str)],
    /// How to store `{r}` at the offset `{k}` of a frame, and to load it.
    pub frame: Option<(&'static str, &'static str)>,
    /// What goes round an operand to make an address of a value, or a value of an address.
    pub wrappers: &'static [(&'static str, &'static str)],
    /// What an index `{r}` becomes if it is scaled by `{k}`, or shifted by `{n}`: beside a base,
    /// and alone.
    pub scaled: Option<[&'static str; 2]>,
    /// What the last part `{a}` of an address becomes with the offset `{k}`, or `{+k}` with a sign.
    pub displaced: Option<&'static str>,
    /// The widths, where the mnemonic alone does not settle them.
    pub sizes: &'static [Size],
    pub widening: Option<Widening>,
}

impl Habits {
    pub const NONE: Self = Self {
        families: &[],
        endings: &[],
        conditionals: &[],
        swaps_comparisons: false,
        rewrites: &[],
        opposites: "",
        copies: "",
        divisions: "",
        filler: "",
        lines: &[],
        pushes: &[],
        frame: None,
        wrappers: &[],
        scaled: None,
        displaced: None,
        sizes: &[],
        widening: None,
    };
}
