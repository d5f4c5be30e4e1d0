//! Takes a mnemonic apart: its name, an `s`, a condition and types.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{IS_DOUBLE, Part, Row, SETS_FLAGS, Suffix, rows};
use crate::isa::nzcv::Condition;

/// A row, and the bits that one of its spellings adds.
#[derive(Clone, Copy)]
pub(crate) struct Variant {
    pub row: &'static Row,
    pub extra: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Spelt {
    /// Less the condition.
    pub name: &'static str,
    pub variants: &'static [Variant],
    pub condition: Option<Condition>,
}

type Spellings = FxHashMap<String, SmallVec<[Variant; 2]>>;

static SPELLINGS: LazyLock<Spellings> = LazyLock::new(|| {
    let mut all = Spellings::default();
    for variant in rows().flat_map(Row::variants) {
        for name in variant.names() {
            all.entry(name).or_default().push(variant);
        }
    }
    all
});

impl Row {
    pub(crate) fn variants(&'static self) -> impl Iterator<Item = Variant> {
        let added = match self.suffix {
            Suffix::Flags => Some(SETS_FLAGS),
            Suffix::Precision => Some(IS_DOUBLE),
            Suffix::Condition | Suffix::None => None,
        };
        let extras = std::iter::once(0).chain(added);
        extras.map(move |extra| Variant { row: self, extra })
    }
}

impl Variant {
    /// The usual one first.
    pub(crate) fn names(self) -> impl Iterator<Item = String> {
        let spell = move |name: &str| match (self.row.suffix, self.extra) {
            (Suffix::Flags, SETS_FLAGS) => format!("{name}s"),
            (Suffix::Precision, 0) => name.replace('%', "32").replace('*', "s"),
            (Suffix::Precision, _) => name.replace('%', "64").replace('*', "d"),
            _ => name.to_owned(),
        };
        self.row.names.split(' ').map(spell)
    }

    pub(crate) fn bits(self) -> u32 {
        self.row.bits | self.extra
    }
}

impl Spelt {
    /// The mnemonic in unified syntax, under this condition.
    pub(crate) fn under(self, condition: &str) -> String {
        let (stem, types) = self
            .name
            .split_at(self.name.find('.').unwrap_or(self.name.len()));
        format!("{stem}{condition}{types}")
    }
}

/// Every mnemonic that has no condition, in order.
pub(crate) fn spellings() -> Vec<&'static str> {
    let mut all: Vec<&str> = SPELLINGS.keys().map(String::as_str).collect();
    all.sort_unstable();
    all
}

/// In any letter case. Unified syntax ends the name with the condition, and the old one puts the
/// condition before `s`, a size or a direction: `addeqs`, `ldreqb`, `ldmeqfd`.
pub(crate) fn spelt(mnemonic: &[u8]) -> Option<Spelt> {
    let word: SmallVec<[u8; 24]> = mnemonic.iter().map(u8::to_ascii_lowercase).collect();
    let word = &word[..];
    let find = |name: &[u8], condition| {
        let (name, variants) = SPELLINGS.get_key_value(str::from_utf8(name).ok()?)?;
        Some(Spelt {
            name,
            variants,
            condition,
        })
    };
    let end = word.iter().position(|&byte| byte == b'.');
    let end = end.unwrap_or(word.len());
    let with_condition_at = |at: usize| {
        let condition = Condition::named(word[..end].get(at..at + 2)?)?;
        let mut name = SmallVec::<[u8; 24]>::from_slice(&word[..at]);
        name.extend_from_slice(&word[at + 2..]);
        find(&name, Some(condition)).filter(|found| found.variants[0].row.suffix != Suffix::None)
    };
    let places = [end.saturating_sub(2), 3, 5];
    find(word, None).or_else(|| places.into_iter().find_map(with_condition_at))
}

pub(crate) fn operand_list(variant: Variant) -> String {
    let show = |part: &Part| match (part.is_optional(), part.name(variant.bits())) {
        (true, name) => format!("[{name}]"),
        (false, name) => name,
    };
    variant
        .row
        .parts
        .iter()
        .map(show)
        .collect::<Vec<_>>()
        .join(", ")
}

/// Such as `add rd, [rn], operand`.
pub(crate) fn display(mnemonic: &str, variant: Variant) -> String {
    format!("{mnemonic} {}", operand_list(variant))
        .trim_end()
        .to_owned()
}
