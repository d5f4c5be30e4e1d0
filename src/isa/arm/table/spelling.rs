//! Takes a mnemonic apart: its name, an `s`, a condition and types.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{IS_DOUBLE, Part, Row, SETS_FLAGS, Suffix, rows};
use crate::asm::packed;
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

/// By [`packed`] name.
type Spellings = FxHashMap<u128, (String, SmallVec<[Variant; 2]>)>;

static SPELLINGS: LazyLock<Spellings> = LazyLock::new(|| {
    let mut all = Spellings::default();
    for variant in rows().flat_map(Row::variants) {
        for name in variant.names() {
            let known = all.entry(packed(name.as_bytes()));
            known.or_insert((name, SmallVec::new())).1.push(variant);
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
    let mut all: Vec<&str> = SPELLINGS.values().map(|(name, _)| name.as_str()).collect();
    all.sort_unstable();
    all
}

/// In any letter case. Unified syntax ends the name with the condition, and the old one puts the
/// condition before `s`, a size or a direction: `addeqs`, `ldreqb`, `ldmeqfd`.
pub(crate) fn spelt(mnemonic: &[u8]) -> Option<Spelt> {
    let word = (mnemonic.len() <= size_of::<u128>()).then(|| packed(mnemonic))?;
    let find = |name: u128, condition| {
        let (name, variants) = SPELLINGS.get(&name)?;
        Some(Spelt {
            name,
            variants,
            condition,
        })
    };
    find(word, None).or_else(|| {
        let end = mnemonic.iter().position(|&byte| byte == b'.');
        let end = end.unwrap_or(mnemonic.len());
        let with_condition_at = |at: usize| {
            let condition = Condition::named(word.to_le_bytes()[..end].get(at..at + 2)?)?;
            let before = (1 << (8 * at)) - 1;
            find(word & before | word >> 16 & !before, Some(condition))
                .filter(|found| found.variants[0].row.suffix != Suffix::None)
        };
        [end.saturating_sub(2), 3, 5]
            .into_iter()
            .find_map(with_condition_at)
    })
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
