//! Another mnemonic for an instruction, or another keyword among its operands.

use super::Reference;
use super::ideas::{self, Idea};
use super::offers::{Offers, distinct};
use crate::asm::outline::TokenKind;
use crate::isa::handbook::habits::{Conditionals, EQUAL, LESS, MORE, UNSIGNED};

type Kin = (String, f32, &'static Idea);

/// How readily one condition is written for another.
fn confusion(own: u8, other: u8) -> (f32, &'static Idea) {
    const OPPOSITE: u8 = LESS | EQUAL | MORE;
    const MIRRORED: u8 = LESS | MORE;
    match own ^ other {
        UNSIGNED if other < UNSIGNED => (1.5, ideas::SIGNEDNESS),
        UNSIGNED => (0.5, ideas::SIGNEDNESS),
        EQUAL => (1.0, ideas::BOUNDARY),
        OPPOSITE => (0.8, ideas::CONDITION),
        MIRRORED => (0.6, ideas::CONDITION),
        LESS | MORE => (0.4, ideas::CONDITION),
        apart if apart < UNSIGNED => (0.3, ideas::CONDITION),
        _ => (0.03, ideas::CONDITION),
    }
}

/// What could stand for the condition `own`, which is empty in an instruction that has none.
fn other_conditions(table: &Conditionals, own: &str) -> Vec<Kin> {
    let first = |outcomes| table.conditions.iter().find(|it| it.1 == outcomes);
    let usual = table.conditions.iter().filter(|it| first(it.1) == Some(it));
    let always = |name: &str, weight| (name.to_owned(), weight, ideas::CONDITION);
    match table.conditions.iter().find(|it| it.0 == own) {
        Some(&(_, own)) => {
            let others = usual.filter(|it| it.1 != own).map(|&(name, other)| {
                let (weight, idea) = confusion(own, other);
                (name.to_owned(), weight, idea)
            });
            let none = table.is_optional.then(|| always("", 0.2));
            others.chain(none).collect()
        }
        None if own.is_empty() && table.is_optional => usual.map(|it| always(it.0, 0.08)).collect(),
        None => Vec::new(),
    }
}

impl Reference {
    fn conditionals(&self, mnemonic: &str) -> Vec<Kin> {
        let mut all = Vec::new();
        for table in self.habits.conditionals {
            for start in table.starts.split(' ') {
                for ending in table.endings {
                    let rest = mnemonic.strip_prefix(start);
                    let own = rest.and_then(|rest| rest.strip_suffix(ending));
                    let others = own.into_iter().flat_map(|it| other_conditions(table, it));
                    all.extend(others.map(|it| (format!("{start}{}{ending}", it.0), it.1, it.2)));
                }
            }
        }
        all
    }

    fn families(&self, word: &str, suffix: &str) -> Vec<Kin> {
        let mut all = Vec::new();
        let rows = self.habits.families.iter().copied().flatten();
        for &(families, weight, slip) in rows.filter(|row| row.0.contains(word)) {
            let families = families.split(',').map(str::split_ascii_whitespace);
            for family in families.filter(|family| family.clone().any(|name| name == word)) {
                all.extend(family.map(|name| (format!("{name}{suffix}"), weight, Idea::of(slip))));
            }
        }
        all
    }

    /// The same operation for another sort of operand.
    pub(super) fn twins(&self, mnemonic: &str) -> Vec<Kin> {
        let endings = self.habits.endings.iter();
        let both_ways = endings.flat_map(|&(a, b, slip)| [(a, b, slip), (b, a, slip)]);
        let twin = |(old, new, slip)| {
            let stem = mnemonic.strip_suffix(old)?;
            Some((format!("{stem}{new}"), 0.8, Idea::of(slip)))
        };
        both_ways.filter_map(twin).collect()
    }
}

/// Each name but `own` once, with its greatest weight.
fn likeliest(mut all: Vec<Kin>, own: &str) -> Vec<Kin> {
    all.sort_by(|a, b| b.1.total_cmp(&a.1));
    let names = distinct(all.iter().map(|kin| &kin.0), usize::MAX).into_iter();
    let first = |name: &String| all.iter().find(|kin| kin.0 == *name).cloned();
    names.filter(|it| *it != own).filter_map(first).collect()
}

impl Offers<'_> {
    pub(super) fn other_mnemonics(&mut self, index: usize) {
        let (row, reference) = (&self.listing.rows[index], self.reference);
        let Some(head) = row.head else { return };
        let mnemonic = row.mnemonic();
        let (stem, conditions) = (reference.stem(&mnemonic), reference.conditionals(&mnemonic));
        let all = [
            conditions.clone(),
            reference.families(&mnemonic, ""),
            reference.families(stem, &mnemonic[stem.len()..]),
            reference.twins(&mnemonic),
        ];
        for (name, weight, idea) in likeliest(all.concat(), &mnemonic) {
            if let Some(spelt) = reference.spelling(&name) {
                self.replace(index, weight, idea, row.with(&[(head, &spelt)]));
            }
        }
        if let ([a, b, _], true) = (&row.operands[..], reference.habits.swaps_comparisons) {
            let swapped = [(a.span, row.spelt(b.span)), (b.span, row.spelt(a.span))];
            for spelt in conditions.iter().filter_map(|it| reference.spelling(&it.0)) {
                let parts = [(head, &*spelt), swapped[0], swapped[1]];
                self.replace(index, 0.4, ideas::CONDITION, row.with(&parts));
            }
        }
    }

    /// Such as a shift or a condition that is written as an operand.
    pub(super) fn other_keywords(&mut self, index: usize) {
        let (row, reference) = (&self.listing.rows[index], self.reference);
        for token in row.tokens().filter(|it| it.kind == TokenKind::Keyword) {
            let word = row.spelt(token.span).to_ascii_lowercase();
            let tables = reference.habits.conditionals.iter();
            let conditions = tables.flat_map(|table| other_conditions(table, &word));
            let all = conditions.chain(reference.families(&word, "")).collect();
            for (name, weight, idea) in likeliest(all, &word) {
                self.replace(index, weight, idea, row.with(&[(token.span, &name)]));
            }
        }
    }
}
