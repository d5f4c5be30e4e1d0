//! What an instruction takes at each position, and where in its word the value goes.

/// A set of registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bank {
    Integer,
    Float,
}

/// How an operand was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Given {
    Register(Bank),
    /// A register in parentheses. The operand before it is its offset.
    Base,
    Constant,
    /// An expression that involves a label.
    Label,
    /// A number with a point or an exponent. The value is its bits as a double.
    Real,
    Keyword,
    /// Not written: the offset of `(reg)`, or a slot's default.
    Omitted,
}

#[derive(Clone, Copy, Debug)]
pub struct Operand {
    /// A register's number, or a number as a signed 32-bit value if it has no more bits than that.
    pub value: i64,
    pub given: Given,
}

impl Operand {
    pub(crate) const fn omitted(value: i64) -> Self {
        Self {
            value,
            given: Given::Omitted,
        }
    }

    pub fn is_register(self) -> bool {
        matches!(self.given, Given::Register(_))
    }

    pub(crate) fn is_omitted(self) -> bool {
        self.given == Given::Omitted
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Register(Bank),
    /// An even floating-point register, which holds a double together with the next.
    Pair,
    /// A register in parentheses, after a slot for its offset.
    Base,
    /// A number from `min` to `max`, or an address that lies there.
    Constant {
        min: i64,
        max: i64,
    },
    /// An integer register, or any 32-bit number or address.
    Source,
    /// A label, encoded as its signed distance from `bias` bytes past the instruction.
    Relative {
        bias: i64,
    },
    /// An address in code, of which only the low bits are encoded.
    Absolute,
    /// Any number, whole or not.
    Real,
    /// One of these words, or a number that fits the slot's bits.
    Keyword(&'static [(&'static str, i64)]),
}

impl Kind {
    pub const fn signed(bits: u32) -> Self {
        let half = 1 << (bits - 1);
        Self::Constant {
            min: -half,
            max: half - 1,
        }
    }

    pub const fn unsigned(bits: u32) -> Self {
        Self::Constant {
            min: 0,
            max: (1 << bits) - 1,
        }
    }
}

/// `width` bits of a value, from bit `from`, placed at bit `at` of the word.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    from: u32,
    at: u32,
    width: u32,
}

pub(crate) const fn piece(from: u32, at: u32, width: u32) -> Piece {
    Piece { from, at, width }
}

impl Piece {
    const fn ones(self) -> u32 {
        u32::MAX >> (32 - self.width)
    }
}

/// What stands for an operand that is left out. A row has at most one slot that may be.
#[derive(Clone, Copy, Debug)]
pub enum Absent {
    Refused,
    Value(i64),
    /// The first operand again, as when `add a, b` means `add a, a, b`.
    First,
}

#[derive(Clone, Copy, Debug)]
pub struct Slot {
    /// What the manual and the messages call it.
    pub name: &'static str,
    pub kind: Kind,
    pub absent: Absent,
    /// Words that may stand for a constant, from 0 up.
    pub words: &'static [&'static str],
    pieces: &'static [Piece],
}

impl Slot {
    /// A slot that only pseudo-instructions use needs no pieces.
    pub const fn new(name: &'static str, kind: Kind, pieces: &'static [Piece]) -> Self {
        Self {
            name,
            kind,
            absent: Absent::Refused,
            words: &[],
            pieces,
        }
    }

    pub const fn with_words(self, words: &'static [&'static str]) -> Self {
        Self { words, ..self }
    }

    pub const fn or(self, absent: Absent) -> Self {
        Self { absent, ..self }
    }

    pub(crate) fn is_optional(&self) -> bool {
        !matches!(self.absent, Absent::Refused)
    }

    /// The bits of the word that this slot fills.
    pub(super) const fn mask(&self) -> u32 {
        let (mut mask, mut index) = (0, 0);
        while index < self.pieces.len() {
            mask |= self.pieces[index].ones() << self.pieces[index].at;
            index += 1;
        }
        mask
    }

    /// How many bits of a value the pieces span, from bit 0.
    pub(super) fn width(&self) -> u32 {
        let ends = self.pieces.iter().map(|piece| piece.from + piece.width);
        ends.max().unwrap_or(32)
    }

    /// The values that can be encoded; for a `Relative` slot, the distances.
    pub(super) fn range(&self) -> std::ops::RangeInclusive<i64> {
        match self.kind {
            Kind::Register(_) | Kind::Pair | Kind::Base => 0..=31,
            Kind::Constant { min, max } => min..=max,
            Kind::Source | Kind::Absolute => i32::MIN.into()..=i32::MAX.into(),
            Kind::Relative { .. } => -(1 << (self.width() - 1))..=(1 << (self.width() - 1)) - 1,
            Kind::Real => i64::MIN..=i64::MAX,
            Kind::Keyword(_) => 0..=(1 << self.width()) - 1,
        }
    }

    pub(super) fn insert(&self, value: i64) -> u32 {
        let placed = |piece: &Piece| ((value >> piece.from) as u32 & piece.ones()) << piece.at;
        self.pieces.iter().map(placed).fold(0, |all, one| all | one)
    }

    /// This slot's value in the instruction `word` at `address`. A target comes as an address.
    pub(super) fn extract(&self, word: u32, address: u32) -> i64 {
        let taken = |piece: &Piece| (word >> piece.at & piece.ones()) << piece.from;
        let raw = self.pieces.iter().map(taken).fold(0, |all, one| all | one);
        let spare = 32 - self.width();
        let signed = (raw << spare) as i32 >> spare;
        match self.kind {
            Kind::Constant { min, .. } if min < 0 => signed.into(),
            Kind::Relative { bias } => address.wrapping_add_signed(signed + bias as i32).into(),
            Kind::Absolute => (address & !(u32::MAX >> spare) | raw).into(),
            _ => raw.into(),
        }
    }
}
