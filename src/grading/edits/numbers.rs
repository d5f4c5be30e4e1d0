//! Another number: a constant, an offset, a scale or the number of a system call.

use super::offers::{Offers, distinct};
use super::{Idea, Row, ideas};
use crate::asm::Span;
use crate::asm::outline::{Operand, TokenKind};
use crate::isa::handbook::SystemCall;

/// A number as a reader sees it: in `[rbp-8]` it is -8.
#[derive(Clone, Copy)]
pub(crate) struct Number {
    span: Span,
    pub value: i128,
    has_sign: bool,
    is_character: bool,
}

impl Number {
    /// The text of its row, with another value in its place.
    pub(crate) fn changed(self, row: &Row, value: i128) -> String {
        let letter = u8::try_from(value).ok().filter(u8::is_ascii_graphic);
        let written = match letter.filter(|it| self.is_character && !b"'\\".contains(it)) {
            Some(letter) => format!("'{}'", char::from(letter)),
            None if self.has_sign => format!("{value:+}"),
            None => value.to_string(),
        };
        row.with(&[(self.span, &written)])
    }
}

pub(crate) fn numbers_in<'r>(
    row: &'r Row,
    operand: &'r Operand,
) -> impl Iterator<Item = Number> + 'r {
    operand
        .tokens
        .iter()
        .enumerate()
        .filter_map(|(index, token)| {
            let (TokenKind::Number(number)
            | TokenKind::Address(number)
            | TokenKind::Character(number)) = token.kind
            else {
                return None;
            };
            let before = operand.tokens[..index].last().map(|token| token.span);
            let minus =
                before.filter(|&span| span.end == token.span.start && row.spelt(span) == "-");
            Some(Number {
                span: minus.map_or(token.span, |minus| minus.through(token.span)),
                value: i128::from(number) * if minus.is_some() { -1 } else { 1 },
                has_sign: minus.is_some(),
                is_character: matches!(token.kind, TokenKind::Character(_)),
            })
        })
}

pub(super) type Guess = (i128, f32, &'static Idea);

/// The numbers that programs are full of.
const USUAL: [i128; 17] = [
    2, 3, 4, 5, 7, 8, 9, 10, 15, 16, 26, 31, 32, 64, 100, 255, -1,
];
const CHARACTERS: &[u8] = b"09AZaz \n-+*/,.";
/// The start of a handbook's list holds the everyday system calls.
const USUAL_SERVICES: usize = 14;

/// What a plain constant could have been.
pub(super) fn near(value: i128) -> Vec<Guess> {
    let mut all = vec![
        (value + 1, 0.4, ideas::OFF_BY_ONE),
        (value - 1, 0.4, ideas::OFF_BY_ONE),
        (-value, 0.5, ideas::DIRECTION),
        (0, 0.25, ideas::CONSTANT),
        (1, 0.2, ideas::CONSTANT),
        (value + 2, 0.06, ideas::CONSTANT),
        (value - 2, 0.06, ideas::CONSTANT),
    ];
    let is_size = value.unsigned_abs().is_power_of_two() && value.abs() <= 8;
    for (factor, weight) in [(2, 0.25), (4, 0.5), (8, 0.2)] {
        let (weight, idea) = if is_size {
            (weight, ideas::SIZE)
        } else {
            (weight / 2.0, ideas::CONSTANT)
        };
        all.push((value * factor, weight, idea));
        all.extend((value % factor == 0).then_some((value / factor, weight, idea)));
    }
    all
}

fn of_constant(number: Number, others: &[i128]) -> Vec<Guess> {
    let value = number.value;
    let sign = if value < 0 { -1 } else { 1 };
    let mut all = near(value);
    let as_hexadecimal = i128::from_str_radix(&value.to_string(), 16).ok();
    let as_decimal = format!("{:x}", value.abs()).parse::<i128>().ok();
    let misread = as_hexadecimal
        .into_iter()
        .chain(as_decimal.map(|it| it * sign));
    all.extend(misread.map(|other| (other, 0.2, ideas::CONSTANT)));
    let digit = if value.abs() < 10 { 0.2 } else { 0.03 };
    all.extend([
        (value + 48 * sign, digit, ideas::CHARACTER),
        (value - 48 * sign, 0.1, ideas::CHARACTER),
    ]);
    all.extend([-32, -10, 10, 32].map(|by| (value + by, 0.04, ideas::CONSTANT)));
    all.extend([value * 10, value / 10].map(|other| (other, 0.05, ideas::CONSTANT)));
    all.extend([-4, 4].map(|by| (value + by, 0.06, ideas::CONSTANT)));
    let letters = if number.is_character || value.abs() >= 10 {
        0.06
    } else {
        0.015
    };
    all.extend(
        CHARACTERS
            .iter()
            .map(|&it| (i128::from(it) * sign, letters, ideas::CHARACTER)),
    );
    all.extend(USUAL.map(|other| (other * sign, 0.025, ideas::CONSTANT)));
    all.extend(others.iter().map(|&other| (other, 0.03, ideas::CONSTANT)));
    let extremes = [i32::MAX.into(), i32::MIN.into(), i64::MAX, i64::MIN];
    all.extend(extremes.map(|other| {
        (
            other.into(),
            if value == 0 { 0.3 } else { 0.05 },
            ideas::CONSTANT,
        )
    }));
    // A right program is more often made of round numbers.
    let is_round = |number: i128| {
        matches!(number, -1 | 0 | 1 | 10 | 48 | -48) || number > 0 && number.count_ones() == 1
    };
    for guess in all
        .iter_mut()
        .filter(|guess| is_round(value) && !is_round(guess.0) && guess.0 != -value)
    {
        guess.1 *= 0.6;
    }
    all
}

fn of_offset(value: i128, word: i128, idea: &'static Idea) -> Vec<Guess> {
    let mut all = vec![(-value, 0.5, idea), (0, 0.3, idea)];
    let steps = [
        (word, 0.5),
        (4, 0.4),
        (2 * word, 0.25),
        (1, 0.08),
        (3 * word, 0.1),
        (4 * word, 0.1),
    ];
    for (step, weight) in steps {
        all.extend([(value + step, weight, idea), (value - step, weight, idea)]);
    }
    all.extend([2, 4, 8].map(|factor| (value * factor, 0.4, idea)));
    all.extend([2, 4].map(|factor| (value / factor, 0.15, idea)));
    all
}

impl Offers<'_> {
    pub(super) fn other_numbers(&mut self, index: usize) {
        let (listing, abi) = (self.listing, self.reference.abi);
        let (row, word) = (&listing.rows[index], i128::from(abi.stack_step()));
        let around = &listing.rows[listing.function_of(index)];
        let all = around
            .iter()
            .flat_map(|row| row.operands.iter().flat_map(move |it| numbers_in(row, it)));
        let others = distinct(all.map(|number| number.value), 12);
        let on_stack = (row.acts.reads | row.acts.writes) & abi.stack_pointer.register_bit() != 0;
        let traps_soon = listing.rows[index..]
            .iter()
            .take(7)
            .any(|row| row.acts.traps);
        let is_service = traps_soon && row.acts.writes & self.reference.service_registers != 0;
        for operand in &row.operands {
            for number in numbers_in(row, operand) {
                let value = number.value;
                let before = row.spelt(Span {
                    end: number.span.start,
                    ..operand.span
                });
                let is_scale = before.trim_end().ends_with(['*', ',']);
                let guesses = match row.is_bracketed(operand) {
                    true if is_scale => [1, 2, 4, 8].map(|it| (it, 0.7, ideas::SIZE)).into(),
                    true if on_stack => of_offset(value, word, ideas::STACK),
                    true => of_offset(value, word, ideas::OFFSET),
                    false if on_stack && !row.acts.stores => of_offset(value, word, ideas::STACK),
                    false if is_service => self.services(value),
                    false => [of_constant(number, &others), self.expected_characters()].concat(),
                };
                self.guess(index, number, guesses);
            }
        }
    }

    fn services(&self, old: i128) -> Vec<Guess> {
        const EVERYDAY: [&str; 5] = ["exit", "exit2", "read", "write", "print_hex"];
        let known = &self.reference.services;
        let own = known.iter().find(|call| i128::from(call.number) == old);
        let verb = |call: &SystemCall| call.name.split(['_', ' ']).next();
        let usual = known
            .iter()
            .enumerate()
            .filter(|(at, call)| *at < USUAL_SERVICES || EVERYDAY.contains(&call.name));
        let guess = |(_, call): (_, &SystemCall)| {
            let is_akin = own.is_none_or(|own| verb(own) == verb(call));
            (
                call.number.into(),
                if is_akin { 0.6 } else { 0.25 },
                ideas::SERVICE,
            )
        };
        usual
            .map(guess)
            .chain(near(old).into_iter().map(|it| (it.0, it.1 / 4.0, it.2)))
            .collect()
    }

    /// The character that the output first lacks.
    fn expected_characters(&self) -> Vec<Guess> {
        let texts = self.leads.output.iter();
        let wrong = texts.filter_map(|(expected, actual)| {
            let mut pairs = expected.bytes().zip(actual.bytes());
            pairs.find(|(a, b)| a != b)
        });
        wrong
            .map(|(wanted, _)| (wanted.into(), 0.1, ideas::CHARACTER))
            .collect()
    }

    /// Offers each value once, with its greatest weight.
    pub(super) fn guess(&mut self, index: usize, number: Number, mut guesses: Vec<Guess>) {
        guesses.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
        guesses.dedup_by_key(|guess| guess.0);
        for (value, weight, idea) in guesses.into_iter().filter(|it| it.0 != number.value) {
            self.replace(
                index,
                weight,
                idea,
                number.changed(&self.listing.rows[index], value),
            );
        }
    }
}
