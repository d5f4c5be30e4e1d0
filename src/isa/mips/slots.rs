//! The operands that MIPS instructions take.

use crate::isa::risc::{Absent, Bank, Kind, Piece, Slot, piece};

const AT_21: &[Piece] = &[piece(0, 21, 5)];
const AT_16: &[Piece] = &[piece(0, 16, 5)];
const AT_11: &[Piece] = &[piece(0, 11, 5)];
const AT_6: &[Piece] = &[piece(0, 6, 5)];
const LOW_HALF: &[Piece] = &[piece(0, 0, 16)];

const INTEGER: Kind = Kind::Register(Bank::Integer);
const FLOAT: Kind = Kind::Register(Bank::Float);

pub(crate) const RS: Slot = Slot::new("rs", INTEGER, AT_21);
pub(crate) const RT: Slot = Slot::new("rt", INTEGER, AT_16);
pub(crate) const RD: Slot = Slot::new("rd", INTEGER, AT_11);
pub(crate) const RS_OR_FIRST: Slot = RS.or(Absent::First);
pub(crate) const RT_OR_FIRST: Slot = RT.or(Absent::First);
/// `clz` and `clo` hold their destination in two fields.
pub(crate) const RD_TWICE: Slot = Slot::new("rd", INTEGER, &[piece(0, 11, 5), piece(0, 16, 5)]);
pub(crate) const LINK: Slot = RD.or(Absent::Value(31));
/// A coprocessor's own register, which is written as the general register of that number.
pub(crate) const CONTROL: Slot = Slot::new("control", INTEGER, AT_11);

pub(crate) const FS: Slot = Slot::new("fs", FLOAT, AT_11);
pub(crate) const FT: Slot = Slot::new("ft", FLOAT, AT_16);
pub(crate) const FD: Slot = Slot::new("fd", FLOAT, AT_6);
pub(crate) const DS: Slot = Slot::new("ds", Kind::Pair, AT_11);
pub(crate) const DT: Slot = Slot::new("dt", Kind::Pair, AT_16);
pub(crate) const DD: Slot = Slot::new("dd", Kind::Pair, AT_6);
/// SPIM lets `$2` stand for `$f2` where a value moves to or from the coprocessor.
pub(crate) const FS_BY_NUMBER: Slot = Slot::new("number", INTEGER, AT_11);

const fn flag(pieces: &'static [Piece]) -> Slot {
    const NAMES: &[&str] = &[
        "$fcc0", "$fcc1", "$fcc2", "$fcc3", "$fcc4", "$fcc5", "$fcc6", "$fcc7",
    ];
    Slot::new("flag", Kind::unsigned(3), pieces)
        .with_words(NAMES)
        .or(Absent::Value(0))
}
pub(crate) const FLAG_SET: Slot = flag(&[piece(0, 8, 3)]);
pub(crate) const FLAG_TESTED: Slot = flag(&[piece(0, 18, 3)]);

pub(crate) const SIGNED: Slot = Slot::new("i16", Kind::signed(16), LOW_HALF);
pub(crate) const UNSIGNED: Slot = Slot::new("u16", Kind::unsigned(16), LOW_HALF);
pub(crate) const SHIFT: Slot = Slot::new("bits", Kind::unsigned(5), AT_6);
pub(crate) const HINT: Slot = Slot::new("hint", Kind::unsigned(5), AT_16);
pub(crate) const OFFSET: Slot = Slot::new("offset", Kind::signed(16), LOW_HALF);
pub(crate) const BASE: Slot = Slot::new("base", Kind::Base, AT_21);

const fn code(bits: u32, pieces: &'static [Piece]) -> Slot {
    Slot::new("code", Kind::unsigned(bits), pieces).or(Absent::Value(0))
}
/// GNU as keeps a code's low ten bits in the upper half of the field.
pub(crate) const BREAK_CODE: Slot = code(20, &[piece(0, 16, 10), piece(10, 6, 10)]);
pub(crate) const TRAP_CODE: Slot = code(10, &[piece(0, 6, 10)]);
pub(crate) const SYNC_CODE: Slot = code(5, AT_6);

pub(crate) const NEAR: Slot = Slot::new("label", Kind::Relative { bias: 4 }, &[piece(2, 0, 16)]);
pub(crate) const FAR: Slot = Slot::new("label", Kind::Absolute, &[piece(2, 0, 26)]);

pub(crate) const A: Slot = Slot::new("a", Kind::Source, &[]);
pub(crate) const B: Slot = Slot::new("b", Kind::Source, &[]);
pub(crate) const A_OR_FIRST: Slot = A.or(Absent::First);
pub(crate) const VALUE: Slot = Slot::new("value", Kind::signed(32), &[]);
pub(crate) const REAL: Slot = Slot::new("number", Kind::Real, &[]);
pub(crate) const ADDRESS: Slot = Slot::new("address", Kind::signed(32), &[]);
pub(crate) const ANY_BASE: Slot = BASE.or(Absent::Value(0));
