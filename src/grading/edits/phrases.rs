//! The ISA's everyday statements, filled in with one function's registers and names.

use super::offers::{MOST_WORDS, Offers, distinct};
use super::place::Addition;
use super::{Idea, Row, RowKind, numbers_in};
use crate::asm::outline::TokenKind;
use crate::isa::handbook::habits::Slip;

/// What can fill one hole of a phrase.
struct Word {
    text: String,
    register: u128,
    /// How much likelier than another it is to be meant.
    weight: f32,
}

/// A phrase with some of its holes filled.
#[derive(Clone, Copy)]
struct Filling<'w> {
    words: [Option<&'w Word>; HOLES.len()],
    weight: f32,
}

const HOLES: [&str; 9] = [
    "{r}", "{f}", "{s}", "{g}", "{m}", "{l}", "{d}", "{u}", "{c}",
];

impl<'a> Offers<'a> {
    /// The registers and variables that a function works with.
    pub(super) fn holders(&self, function: &'a [Row]) -> Vec<&'a str> {
        let (reference, abi) = (self.reference, self.reference.abi);
        let registers = function
            .iter()
            .flat_map(|row| row.words(TokenKind::Register));
        if abi.idioms.immediate_form.is_some() {
            let names = function.iter().flat_map(|row| row.words(TokenKind::Name));
            let own = names.filter(|name| self.data_names.contains(name));
            let all = own.chain(registers).chain(self.data_names.iter().copied());
            return distinct(all, MOST_WORDS);
        }
        let used = distinct(registers, 2 * MOST_WORDS);
        let known = used.iter().fold(0, |all, name| all | reference.bit(name));
        let others = self.conventional().into_iter();
        let others = others.filter(|slot| known & slot.register_bit() == 0);
        let others = others.filter_map(|slot| reference.name_of(slot, None));
        let all = used.into_iter().chain(others);
        let all = all.filter(|name| reference.bit(name) != 0);
        all.take(MOST_WORDS + 4).collect()
    }

    /// The words for each of [`HOLES`].
    fn words(&self, function: &'a [Row]) -> [Vec<Word>; HOLES.len()] {
        let (reference, rows) = (self.reference, &self.listing.rows);
        let is_float = |name: &&str| reference.register(name).is_some_and(|it| it.float);
        let (floats, mut holders): (Vec<_>, Vec<_>) =
            self.holders(function).into_iter().partition(is_float);
        holders.retain(|it| reference.bit(it) & reference.abi.stack_pointer.register_bit() == 0);
        let operands = || {
            function
                .iter()
                .flat_map(|row| row.operands.iter().map(move |it| (row, it)))
        };
        let places = operands().filter(|(row, it)| row.is_bracketed(it));
        let places = distinct(places.map(|(row, it)| row.spelt(it.span)), MOST_WORDS / 2);
        let labels = function.iter().filter(|row| row.kind == RowKind::Label);
        let labels = distinct(labels.map(Row::name), MOST_WORDS);
        let entries = self.listing.functions.iter();
        let entries = entries.filter_map(|function| rows[function.start].defined());
        let uncalled = entries.filter(|name| self.unused_names.contains(name));
        let numbers = operands().filter(|(row, it)| !row.is_bracketed(it));
        let numbers = numbers.flat_map(|(row, it)| numbers_in(row, it).map(|it| it.value));
        let numbers = distinct(numbers.filter(|it| *it > 1), MOST_WORDS / 4);
        let numbers = Vec::from_iter(numbers.iter().map(i128::to_string));
        let words = |names: &[&str], weight: &dyn Fn(&str) -> f32| {
            let word = |&name: &&str| Word {
                text: name.to_owned(),
                register: reference.bit(name),
                weight: weight(name),
            };
            names.iter().map(word).collect()
        };
        let wanted = |name: &str| self.want_of(name) * self.want_of(name);
        [
            words(&holders, &|_| 1.0),
            words(&floats, &|_| 1.0),
            words(&holders, &|_| 1.0),
            words(&floats, &|_| 1.0),
            words(&places, &|_| 1.0),
            words(&labels, &|it| {
                if function[0].name() == it {
                    0.3
                } else {
                    wanted(it)
                }
            }),
            words(&self.data_names, &wanted),
            words(&distinct(uncalled, MOST_WORDS), &|_| 1.0),
            words(&Vec::from_iter(numbers.iter().map(|it| &**it)), &|_| 1.0),
        ]
    }

    /// Those that could be urgent enough at a gap of this `suspicion`.
    pub(super) fn phrased(&self, function: &'a [Row], suspicion: f32) -> Vec<Addition> {
        let (reference, words) = (self.reference, self.words(function));
        let acts = function.iter().map(|row| row.acts.reads | row.acts.writes);
        let touched = acts.fold(0, |all, it| all | it);
        let size = reference.abi.word.bytes().to_string();
        let mut all = Vec::new();
        for &(phrases, weight, slip) in reference.habits.lines.iter().copied().flatten() {
            for phrase in phrases.replace("{w}", &size).split(" | ") {
                let named = phrase.split([' ', ',']).map(|word| reference.bit(word));
                let named = named.fold(0, |all, it| all | it);
                let only_sets = phrase.contains("{r}")
                    && match slip {
                        Slip::NoStart | Slip::NoStep | Slip::NoConversion => true,
                        _ => slip == Slip::NoCopy && phrase.contains("{s}"),
                    };
                for Filling { words, weight } in fillings(phrase, weight, &words) {
                    let registers = || words.iter().flatten().map(|word| word.register);
                    let subject = registers().next().unwrap_or(named);
                    let sources = registers().skip(usize::from(only_sets));
                    let is_new = slip == Slip::NoStart && only_sets && subject & !touched != 0;
                    let weight = weight * if is_new { 0.4 } else { 1.0 };
                    let sources = sources.fold(0, |all, it| all | it);
                    let need = self.need_of(subject).max(self.use_for(sources));
                    if self.is_urgent(weight * need * suspicion) {
                        let filled = HOLES.iter().zip(words);
                        let filled = filled.filter_map(|(hole, word)| Some((hole, &word?.text)));
                        let fill =
                            |text: String, (hole, word): (_, &String)| text.replace(hole, word);
                        all.push(Addition {
                            text: filled.fold(phrase.to_owned(), fill).into(),
                            weight,
                            need,
                            idea: Idea::of(slip),
                            subject,
                            only_sets: only_sets && subject != 0,
                            copied: Vec::new(),
                        });
                    }
                }
            }
        }
        all
    }
}

/// Each way to fill a phrase's holes with different words.
fn fillings<'w>(phrase: &str, weight: f32, words: &'w [Vec<Word>]) -> Vec<Filling<'w>> {
    let mut all = vec![Filling {
        words: [None; HOLES.len()],
        weight,
    }];
    for hole in (0..HOLES.len()).filter(|&hole| phrase.contains(HOLES[hole])) {
        let further = all.iter().flat_map(|&so_far| {
            let is_new =
                move |word: &&Word| so_far.words.iter().flatten().all(|it| it.text != word.text);
            words[hole].iter().filter(is_new).map(move |word| {
                let mut filling = so_far;
                filling.words[hole] = Some(word);
                filling.weight *= word.weight;
                filling
            })
        });
        all = further.collect();
    }
    all
}
