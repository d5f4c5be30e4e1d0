//! A line that is added, or that is put in place of one that sets the same register.

use std::ops::Range;
use std::sync::Arc;

use smallvec::smallvec;

use super::offers::{MOST_WORDS, Offers, distinct};
use super::place::Place;
use super::{Change, Idea, Row, RowKind, ideas};
use crate::asm::outline::TokenKind;

/// How many of the program's own lines are tried again elsewhere.
const MOST_COPIED: usize = 80;

struct Addition {
    text: Arc<str>,
    weight: f32,
    idea: &'static Idea,
    /// The register that it is about.
    subject: u128,
    /// The rows that it is a copy of.
    copied: Vec<usize>,
}

impl<'a> Offers<'a> {
    pub(super) fn additions(&mut self, function: &Range<usize>) {
        if self.leads.gaps[function.start..=function.end]
            .iter()
            .all(|&gap| gap == 0.0)
        {
            return;
        }
        let rows = &self.listing.rows;
        let mut all = self.phrased(&rows[function.clone()]);
        for index in function.clone() {
            self.in_place_of(index, &all);
        }
        all.extend(self.copies(function));
        let loops: Vec<_> = rows[function.clone()]
            .iter()
            .filter(|row| row.acts.jumps_back())
            .filter_map(|row| row.acts.target)
            .collect();
        let first = function.start + usize::from(rows[function.start].kind == RowKind::Label);
        for gap in first..=function.end {
            if self.leads.gaps[gap] == 0.0 || gap > 0 && rows[gap - 1].acts.leaves {
                continue;
            }
            let place = Place::of(
                &rows[function.start..gap],
                &rows[gap..function.end],
                &loops,
                self.reference,
            );
            for addition in &all {
                let weight =
                    addition.weight * place.suits(addition.idea) * self.likeness(addition, gap);
                let suspicion = self.leads.gaps[gap] * self.need_of(addition.subject);
                self.offer(weight, suspicion, addition.idea, || {
                    let text = addition.text.clone();
                    smallvec![Change::Insert { gap, text }]
                });
            }
        }
    }

    fn in_place_of(&mut self, index: usize, all: &[Addition]) {
        let acts = &self.listing.rows[index].acts;
        for addition in all {
            let is_exit = addition.idea == ideas::NO_EXIT;
            let (share, idea) = match acts.target {
                _ if is_exit && (acts.leaves || acts.target.is_some()) => (0.15, ideas::TARGET),
                None if !is_exit && addition.subject & acts.writes != 0 => (0.4, ideas::OPERATION),
                _ => continue,
            };
            self.offer(
                addition.weight * share,
                self.leads.rows[index],
                idea,
                || {
                    let text = addition.text.clone();
                    smallvec![Change::Replace { row: index, text }]
                },
            );
        }
    }

    /// The registers and variables that a function works with.
    pub(super) fn holders(&self, function: &'a [Row]) -> Vec<&'a str> {
        let (reference, abi) = (self.reference, self.reference.abi);
        if abi.idioms.immediate_form.is_some() {
            let registers = function
                .iter()
                .flat_map(|row| row.words(TokenKind::Register));
            return distinct(self.data_names.iter().copied().chain(registers), MOST_WORDS);
        }
        let used = distinct(
            function
                .iter()
                .flat_map(|row| row.words(TokenKind::Register)),
            2 * MOST_WORDS,
        );
        let known = used.iter().fold(0, |all, name| all | reference.bit(name));
        let others = self
            .conventional()
            .into_iter()
            .filter(|slot| known & slot.register_bit() == 0);
        let all = used
            .into_iter()
            .chain(others.filter_map(|slot| reference.name_of(slot, None)));
        all.filter(|name| reference.bit(name) != 0)
            .take(MOST_WORDS + 4)
            .collect()
    }

    fn phrased(&self, function: &'a [Row]) -> Vec<Addition> {
        let (reference, abi) = (self.reference, self.reference.abi);
        let is_float = |name: &&str| reference.register(name).is_some_and(|it| it.float);
        let (floats, mut holders): (Vec<_>, Vec<_>) =
            self.holders(function).into_iter().partition(is_float);
        holders.retain(|name| reference.bit(name) & abi.stack_pointer.register_bit() == 0);
        let places = function.iter().flat_map(|row| {
            let bracketed = row.operands.iter().filter(|it| row.is_bracketed(it));
            bracketed.map(|it| row.spelt(it.span))
        });
        let places = distinct(places, MOST_WORDS / 2);
        let labels = function
            .iter()
            .filter(|row| row.kind == RowKind::Label)
            .map(Row::name);
        let labels = distinct(labels, MOST_WORDS);
        let entries = self
            .listing
            .functions
            .iter()
            .filter_map(|rows| self.listing.rows[rows.start].defined());
        let uncalled = distinct(
            entries.filter(|name| self.unused_names.contains(name)),
            MOST_WORDS,
        );
        let touched = function
            .iter()
            .fold(0, |all, row| all | row.acts.reads | row.acts.writes);
        let choices = [
            ("{r}", &holders),
            ("{f}", &floats),
            ("{s}", &holders),
            ("{g}", &floats),
            ("{m}", &places),
            ("{l}", &labels),
            ("{d}", &self.data_names),
            ("{u}", &uncalled),
        ];
        let mut all = Vec::new();
        for &(phrases, weight, slip) in reference.habits.lines.iter().copied().flatten() {
            let idea = Idea::of(slip);
            for phrase in phrases.split(" | ") {
                let phrase = phrase.replace("{w}", &abi.word.bytes().to_string());
                let mut texts = vec![(phrase.clone(), "")];
                for (hole, words) in choices.iter().filter(|(hole, _)| phrase.contains(hole)) {
                    let filled = texts.iter().flat_map(|(text, first): &(String, &'a str)| {
                        let others = words.iter().filter(move |word| *word != first);
                        others.map(move |&word| {
                            (
                                text.replace(hole, word),
                                if first.is_empty() { word } else { *first },
                            )
                        })
                    });
                    texts = filled.collect();
                }
                all.extend(texts.into_iter().map(|(text, first)| {
                    Addition {
                        subject: match first {
                            "" => text
                                .split([' ', ','])
                                .map(|word| reference.bit(word))
                                .fold(0, |all, it| all | it),
                            _ => reference.bit(first),
                        },
                        weight: match phrase.contains("{d}") {
                            true => text
                                .split([' ', ',', '[', ']', '$'])
                                .map(|word| self.want_of(word))
                                .fold(1.0, f32::max)
                                .powi(2),
                            false => 1.0,
                        } * if idea == ideas::NO_START
                            && touched & reference.bit(first) != reference.bit(first)
                        {
                            weight * 0.4
                        } else {
                            weight
                        },
                        text: text.into(),
                        idea,
                        copied: Vec::new(),
                    }
                }));
            }
        }
        all
    }

    /// The program's own lines again, and those that undo them.
    fn copies(&self, function: &Range<usize>) -> Vec<Addition> {
        let rows = self.listing.code();
        let plain = |row: &Row| Vec::from_iter(row.text.split_whitespace()).join(" ");
        let is_portable = |&at: &usize| {
            let row = &rows[at];
            row.kind == RowKind::Instruction
                && (function.contains(&at) || row.acts.target.is_none() || row.acts.calls())
        };
        let mut all: Vec<Addition> = Vec::new();
        for at in function
            .clone()
            .chain(0..function.start)
            .chain(function.end..rows.len())
            .filter(is_portable)
        {
            let (row, text, is_own) = (&rows[at], plain(&rows[at]), function.contains(&at));
            if let Some(known) = all.iter_mut().find(|known| *known.text == text) {
                known.copied.push(at);
                continue;
            } else if all.len() >= MOST_COPIED {
                break;
            }
            let on_stack = (row.acts.reads | row.acts.writes)
                & self.reference.abi.stack_pointer.register_bit()
                != 0;
            let idea = if on_stack && !row.acts.calls() {
                ideas::NO_STACK
            } else {
                ideas::NO_LINE
            };
            let mut add = |text: String, weight, copied| {
                all.push(Addition {
                    text: text.into(),
                    weight,
                    idea,
                    subject: row.acts.writes,
                    copied,
                });
            };
            add(text, if is_own { 0.05 } else { 0.02 }, vec![at]);
            if let Some(undoing) = self.undoing(row).filter(|_| is_own) {
                add(undoing, if on_stack { 0.3 } else { 0.05 }, Vec::new());
            }
        }
        all
    }

    fn undoing(&self, row: &Row) -> Option<String> {
        let (head, mnemonic) = (row.head?, row.mnemonic());
        let stem = self.reference.stem(&mnemonic);
        let habits = self.reference.habits;
        let number = row
            .operands
            .last()
            .filter(|it| !row.is_bracketed(it))
            .and_then(|it| super::numbers_in(row, it).next());
        match (&row.operands[..], number) {
            ([_, _, _], Some(number)) => Some(number.changed(row, -number.value)),
            ([a, b], None) if self.reference.is_among(row, habits.copies) => {
                Some(row.with(&[(a.span, row.spelt(b.span)), (b.span, row.spelt(a.span))]))
            }
            _ => {
                let mut pairs = habits
                    .opposites
                    .split(", ")
                    .filter_map(|it| it.split_once(' '));
                let (one, other) = pairs.find(|&(one, other)| one == stem || other == stem)?;
                let other = if one == stem { other } else { one };
                Some(
                    row.with(&[(
                        head,
                        &self
                            .reference
                            .spelling(&format!("{other}{}", &mnemonic[stem.len()..]))?,
                    )]),
                )
            }
        }
    }

    /// A copy is likelier among the sort of lines that its original stands among.
    fn likeness(&self, addition: &Addition, gap: usize) -> f32 {
        let rows = self.listing.code();
        let head = |at: usize| rows.get(at).and_then(|row| Some(row.spelt(row.head?)));
        let alike = |a, b| head(a).is_some() && head(a) == head(b);
        let likeness = |&at: &usize| match alike(at.wrapping_sub(1), gap.wrapping_sub(1)) as u8
            + alike(at + 1, gap) as u8
        {
            _ if at == gap || at + 1 == gap => 0.3,
            0 => 1.0,
            1 => 2.5,
            _ => 6.0,
        };
        addition
            .copied
            .iter()
            .take(8)
            .map(likeness)
            .reduce(f32::max)
            .unwrap_or(1.0)
    }
}
