//! The one table of instructions. It drives assembling, decoding, lowering and the handbook.

mod floats;
pub(crate) mod ieee;
mod integers;
mod media;
mod memory;
mod part;
pub(crate) mod signals;
mod spelling;

use std::sync::LazyLock;

pub(crate) use part::*;
pub(crate) use spelling::Variant;
pub(crate) use spelling::{Spelt, display, operand_list, spellings, spelt};

use crate::asm::Image;
use crate::machine::{Function, RealOp, Width};

/// What an instruction does.
#[derive(Clone, Copy)]
pub(crate) enum Action {
    /// One of the sixteen operations on a flexible operand.
    Data,
    /// The assembler puts another row's encoding in its place.
    Alias,
    MoveWide,
    MoveTop,
    Multiply,
    MultiplyLong,
    Divide,
    Extend(Width),
    ExtractField,
    InsertField,
    /// The first register gets a function of the others and, as its last argument, of the
    /// instruction itself. Bit 32 of the value sets the flag Q.
    Compute(Function),
    /// The same for the pair `rdhi:rdlo`, which is the first argument too.
    Accumulate(Function),
    /// The same as `Compute`, but bits 32 to 35 of the value are the flags GE.
    Lanes(Function),
    SelectBytes,
    Load(Width),
    LoadSigned(Width),
    Store(Width),
    LoadPair,
    StorePair,
    StoreExclusive(Width),
    Swap(Width),
    Multiple,
    Branch,
    BranchToRegister,
    Call,
    ReadStatus,
    WriteStatus,
    Nothing,
    /// It assembles, but stops a run with these words.
    Stop(&'static str),
    /// The first register gets a function of the others, of its own old value if that is asked
    /// for, and of the instruction.
    Float(Function),
    FloatOnto(Function),
    FloatBasic(RealOp),
    /// Adds a rounded product to the destination.
    FloatAccumulate,
    FloatCopy,
    FloatCompare,
    FloatTransfer,
    FloatMultiple,
    /// Between core and floating-point registers.
    FloatMove,
    FloatStatus,
}

/// What may follow the name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Suffix {
    Condition,
    /// `s` as well.
    Flags,
    /// A condition, and in the name `%` stands for 32 or 64, and `*` for `s` or `d`.
    Precision,
    None,
}

pub(crate) struct Row {
    /// Its spellings, separated by spaces, the usual one first.
    pub names: &'static str,
    pub suffix: Suffix,
    pub bits: u32,
    pub parts: &'static [Part],
    pub action: Action,
    pub summary: &'static str,
}

const fn row(
    names: &'static str,
    suffix: Suffix,
    bits: u32,
    parts: &'static [Part],
    action: Action,
    summary: &'static str,
) -> Row {
    Row {
        names,
        suffix,
        bits,
        parts,
        action,
        summary,
    }
}

const RD: Part = Part::Core("rd", 12);
const RT: Part = Part::Core("rt", 12);
const RN: Part = Part::Core("rn", 16);
const RM: Part = Part::Core("rm", 0);
const SOURCE: Part = Part::Source("rn", 16);
/// A product's registers lie elsewhere.
const PRODUCT: Part = Part::Core("rd", 16);
const FIRST: Part = Part::Core("rn", 0);
const SECOND: Part = Part::Core("rm", 8);
const ADDEND: Part = Part::Core("ra", 12);
const LONG: &[Part] = &[
    Part::Core("rdlo", 12),
    Part::Core("rdhi", 16),
    FIRST,
    SECOND,
];

pub(crate) static FAMILIES: [(&str, &[Row]); 9] = [
    ("Arithmetic and logic", integers::DATA),
    ("Products and quotients", integers::PRODUCTS),
    ("Bits", integers::BITS),
    ("Loads and stores", memory::TRANSFERS),
    ("Control", memory::CONTROL),
    ("Floating point", floats::ARITHMETIC),
    ("Floating-point moves", floats::MOVES),
    ("Saturation and halves", media::SIGNALS),
    ("Lanes", media::LANES),
];

pub(crate) fn rows() -> impl Iterator<Item = &'static Row> {
    FAMILIES.iter().flat_map(|(_, rows)| *rows)
}

impl Row {
    /// The bits that tell this instruction from all others.
    fn mask(&self) -> u32 {
        let chosen = match self.suffix {
            Suffix::None => 0,
            Suffix::Condition => 15 << 28,
            Suffix::Flags => 15 << 28 | SETS_FLAGS,
            Suffix::Precision => 15 << 28 | IS_DOUBLE,
        };
        let free = self.parts.iter().fold(chosen, |all, it| all | it.mask());
        !free | self.bits
    }

    /// Its usual name, less any types.
    pub(crate) fn stem(&self) -> &'static str {
        self.names.split([' ', '.']).next().unwrap_or(self.names)
    }
}

pub(crate) fn word_at(image: &Image, address: u64) -> Option<u32> {
    let segment = image
        .segment_at(address)
        .filter(|_| address.is_multiple_of(4))?;
    let bytes = segment.bytes.get((address - segment.base) as usize..)?;
    bytes.first_chunk().copied().map(u32::from_le_bytes)
}

pub(crate) fn decode(word: u32) -> Option<&'static Row> {
    /// A special case of a row comes before it.
    static BY_MASK: LazyLock<Vec<(u32, &Row)>> = LazyLock::new(|| {
        let real = rows().filter(|row| !matches!(row.action, Action::Alias));
        let mut all: Vec<_> = real.map(|row| (row.mask(), row)).collect();
        all.sort_by_key(|(mask, _)| mask.count_zeros());
        all
    });
    let matches = |(mask, row): &&(u32, &Row)| {
        word & mask == row.bits
            && (word >> 28 != 15 || row.suffix == Suffix::None)
            && row.parts.iter().all(|part| part.admits(word))
    };
    BY_MASK.iter().find(matches).map(|&(_, row)| row)
}
