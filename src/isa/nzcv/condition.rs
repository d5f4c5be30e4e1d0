//! The conditions that an instruction may carry.

use crate::machine::{Cond, Slot, Test, Width};

/// The flags, as the four bits that they are in an encoding and at the top of a status register.
pub(crate) const N: u64 = 8;
pub(crate) const Z: u64 = 4;
pub(crate) const C: u64 = 2;
pub(crate) const V: u64 = 1;
/// After comparing floats that are less, equal, greater or unordered.
pub(crate) const ORDERS: [u8; 4] = [N as u8, (Z | C) as u8, C as u8, (C | V) as u8];

/// By its four bits. Each stands beside its opposite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Condition(pub u8);

/// Each one's name, and when it holds.
const WORDS: [(&str, &str); 15] = [
    ("eq", "equal (Z is set)"),
    ("ne", "not equal (Z is clear)"),
    ("cs", "higher or the same, unsigned (C is set)"),
    ("cc", "lower, unsigned (C is clear)"),
    ("mi", "negative (N is set)"),
    ("pl", "not negative (N is clear)"),
    ("vs", "overflowed (V is set)"),
    ("vc", "not overflowed (V is clear)"),
    ("hi", "higher, unsigned"),
    ("ls", "lower or the same, unsigned"),
    ("ge", "greater or equal, signed"),
    ("lt", "less, signed"),
    ("gt", "greater, signed"),
    ("le", "less or equal, signed"),
    ("al", "anything"),
];

impl Condition {
    pub(crate) const CARRY_SET: Self = Self(2);
    pub(crate) const ALWAYS: Self = Self(14);

    /// Every spelling.
    pub(crate) fn names() -> impl Iterator<Item = &'static str> + Clone {
        WORDS.iter().map(|&(name, _)| name).chain(["hs", "lo"])
    }

    /// `name` is in lower case.
    pub(crate) fn named(name: &[u8]) -> Option<Self> {
        match <&[u8; 2]>::try_from(name).ok()? {
            b"hs" => Some(Self(2)),
            b"lo" => Some(Self(3)),
            name => (0..15).map(Self).find(|it| it.name().as_bytes() == name),
        }
    }

    pub(crate) fn name(self) -> &'static str {
        WORDS[usize::from(self.0.min(14))].0
    }

    /// What the last comparison must have found.
    pub(crate) fn meaning(self) -> &'static str {
        WORDS[usize::from(self.0.min(14))].1
    }

    pub(crate) fn is_always(self) -> bool {
        self.0 >= 14
    }

    pub(crate) fn opposite(self) -> Self {
        Self(self.0 ^ 1)
    }

    pub(crate) fn holds(self, flags: u64) -> bool {
        let is_set = |flag: u64| flags & flag != 0;
        let first_of_pair = match self.0 >> 1 {
            0 => is_set(Z),
            1 => is_set(C),
            2 => is_set(N),
            3 => is_set(V),
            4 => is_set(C) && !is_set(Z),
            5 => is_set(N) == is_set(V),
            6 => is_set(N) == is_set(V) && !is_set(Z),
            _ => return true,
        };
        first_of_pair == (self.0 & 1 == 0)
    }

    fn paired(self, first: Cond) -> Cond {
        if self.0 & 1 == 0 {
            first
        } else {
            first.negated()
        }
    }

    /// The test of a slot that holds the flags, if it looks at only one.
    pub(super) fn of_one_flag(self, flags: Slot) -> Option<Test> {
        let flag = *[Z, C, N, V].get(usize::from(self.0 >> 1))?;
        Some(Test::new(
            self.paired(Cond::SomeBits),
            Width::W32,
            flags,
            flag,
        ))
    }

    /// The comparison of a subtraction's operands that it amounts to.
    pub(super) fn after_subtraction(self) -> Option<Cond> {
        Some(self.paired(match self.0 >> 1 {
            0 => Cond::Eq,
            1 => Cond::GeU,
            3 => Cond::SubOverflows,
            4 => Cond::GtU,
            5 => Cond::Ge,
            6 => Cond::Gt,
            _ => return None,
        }))
    }

    /// The comparison of any result with zero that it amounts to.
    pub(super) fn on_result(self) -> Option<Cond> {
        match self.0 >> 1 {
            0 => Some(self.paired(Cond::Eq)),
            2 => Some(self.paired(Cond::Lt)),
            _ => None,
        }
    }
}
