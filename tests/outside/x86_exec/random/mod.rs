//! Seeded random instruction sequences leave the same registers, defined flags and memory as they
//! do on the processor that runs the test. `X86_SEED` picks other sequences.

mod pool;
mod sequence;

use iced_x86::RflagsBits;
use rand_core::Rng;
use rand_pcg::Pcg32;

use super::{Bits, output_of};
use crate::common::{Folder, GRADE};
use pool::{Encoded, Family};
use sequence::{Sequence, X87_DEPTH};

const BUFFER_SIZE: usize = 128;
/// A state is 16 registers, the flags, the x87's status and 8 values, 16 vectors and the buffer.
const FLAGS: usize = 16;
const X87_STATUS: usize = 17;
const X87_VALUES: usize = 18;
const VECTORS: usize = 26;
const BUFFER: usize = 58;
const STATE_WORDS: usize = BUFFER + BUFFER_SIZE / 8;

const REGISTERS: [&str; 16] = [
    "ax", "cx", "dx", "bx", "sp", "bp", "si", "di", "8", "9", "10", "11", "12", "13", "14", "15",
];

pub struct Dice(Pcg32);

impl Dice {
    fn below(&mut self, end: u64) -> u64 {
        self.0.next_u64() % end
    }

    fn one_in(&mut self, odds: u64) -> bool {
        self.below(odds) == 0
    }

    fn byte(&mut self) -> u8 {
        self.0.next_u32() as u8
    }

    fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.below(choices.len() as u64) as usize]
    }

    /// Often small, or at the edge of a width.
    fn number(&mut self) -> u64 {
        match self.below(4) {
            0 => self.below(40).wrapping_sub(4),
            1 => (1u64 << self.pick(&[7, 8, 15, 16, 31, 32, 63])).wrapping_sub(self.below(2)),
            _ => self.0.next_u64(),
        }
    }

    fn ordinary_float(&mut self) -> f64 {
        (self.below(4001) as f64 - 2000.0) / *self.pick(&[1.0, 2.0, 7.0, 1000.0, 1e-6])
    }

    fn float(&mut self) -> f64 {
        const SPECIAL: [f64; 8] = [
            0.0,
            -0.0,
            f64::INFINITY,
            f64::NEG_INFINITY,
            f64::NAN,
            1e-310,
            2147483648.0,
            1e19,
        ];
        if self.one_in(4) {
            *self.pick(&SPECIAL)
        } else {
            self.ordinary_float()
        }
    }

    fn word(&mut self, family: Family) -> u64 {
        match (family, self.below(3)) {
            (Family::X87, _) => self.ordinary_float().to_bits(),
            (Family::Vector, 0) => self.float().to_bits(),
            (Family::Vector, 1) => [0, 32]
                .map(|shift| u64::from((self.float() as f32).to_bits()) << shift)
                .iter()
                .sum(),
            _ => self.number(),
        }
    }
}

/// Macros that load the state from `state` and save it there, and code that prints it.
fn frame(bits: Bits) -> String {
    let (prefix, count) = bits.choose(("e", 8), ("r", 16));
    let at = |word: usize| format!("[state + {}]", 8 * word);
    let general = || {
        (0..count)
            .filter(|&number| number != 4)
            .map(|number| (format!("{prefix}{}", REGISTERS[number]), at(number)))
    };
    let vectors = || (0..count).map(|number| (format!("xmm{number}"), at(VECTORS + 2 * number)));
    let load: String = (general().map(|(name, place)| format!("mov {name}, {place}\n")))
        .chain(vectors().map(|(name, place)| format!("movups {name}, {place}\n")))
        .chain(
            (0..X87_DEPTH as usize).map(|index| format!("fld qword {}\n", at(X87_VALUES + index))),
        )
        .collect();
    let save: String = (general().map(|(name, place)| format!("mov {place}, {name}\n")))
        .chain(vectors().map(|(name, place)| format!("movups {place}, {name}\n")))
        .collect();
    format!(
        "%define STACK_POINTER {prefix}sp\n%define ACCUMULATOR {prefix}ax\n%define SOURCE {prefix}si\n%define TARGET {prefix}di\n\
         %define SIZE {size}\n%define FLAGS {flags}\n%define POINTER {pointer}\n%define STATUS {status}\n\
         %define VALUES {values}\n%define BUFFER {buffer}\n\
         section .text\nload_registers:\n{load}ret\nsave_registers:\n{save}ret\n{}",
        include_str!("frame.asm"),
        size = 8 * STATE_WORDS,
        flags = at(FLAGS),
        pointer = at(4),
        status = at(X87_STATUS),
        values = 8 * X87_VALUES,
        buffer = 8 * BUFFER,
    )
}

/// The bits of each word of the state that must agree.
fn defined_bits(sequence: &Sequence, word: usize) -> u64 {
    use RflagsBits as F;
    let positions: &[(u32, u32)] = match word {
        FLAGS => &[
            (F::CF, 0),
            (F::PF, 2),
            (F::AF, 4),
            (F::ZF, 6),
            (F::SF, 7),
            (F::DF, 10),
            (F::OF, 11),
        ],
        X87_STATUS => &[
            (F::C0, 8),
            (F::C2, 10),
            (0, 11),
            (0, 12),
            (0, 13),
            (F::C3, 14),
        ],
        _ => return u64::MAX,
    };
    positions
        .iter()
        .filter(|(flag, _)| sequence.undefined & flag == 0)
        .map(|(_, bit)| 1 << bit)
        .sum()
}

/// Every form starts some sequences, and instructions that read the flags often follow.
fn sequences(dice: &mut Dice, bits: Bits, family: Family) -> Vec<Sequence> {
    let forms = pool::pool(dice, bits, family);
    assert!(forms.len() > 80, "only {} forms were found", forms.len());
    let reads_flags = |form: &&Vec<Encoded>| form[0].instruction.rflags_read() != 0;
    let readers: Vec<_> = forms.iter().filter(reads_flags).collect();
    let starts = forms.iter().cycle().take(6 * forms.len());
    let sequence = |first: &Vec<Encoded>| {
        let mut sequence = Sequence::new(bits);
        if family == Family::Integer && dice.one_in(8) {
            sequence.add_division(dice);
        }
        let mut form = first;
        for _ in 0..=dice.below(5) {
            let encoded = dice.pick(form);
            sequence.add(dice, encoded);
            form = if !readers.is_empty() && dice.one_in(2) {
                *dice.pick(&readers)
            } else {
                dice.pick(&forms)
            };
        }
        sequence
    };
    starts.map(sequence).collect()
}

fn compare(bits: Bits, family: Family) {
    let seed = std::env::var("X86_SEED").map_or(1, |seed| seed.parse().unwrap());
    let dice = &mut Dice(Pcg32::new(seed, bits as u64));
    let sequences = sequences(dice, bits, family);
    let (mut code, mut starts) = (frame(bits), Vec::new());
    for (index, sequence) in sequences.iter().enumerate() {
        let mut start: Vec<u64> = (0..STATE_WORDS).map(|_| dice.word(family)).collect();
        start[X87_VALUES..VECTORS].fill_with(|| dice.word(Family::X87));
        start[FLAGS] = dice.0.next_u64() & 0xcd5;
        let words: Vec<String> = start.iter().map(|word| format!("{word:#x}")).collect();
        code += &format!("section .data\nstart{index}: dq {}\n", words.join(", "));
        code += &format!(
            "section .text\nbegin start{index}\n{}finish {}\n",
            sequence.source, sequence.x87_depth
        );
        starts.push(start);
    }
    code += "mov eax, 1\nxor ebx, ebx\nint 0x80\n";

    let folder = Folder::new();
    folder.write("test.asm", code);
    let ours = output_of(
        &folder,
        GRADE,
        &["run", "test.asm", "--isa", bits.isa()],
        "",
    );
    output_of(
        &folder,
        "nasm",
        &["-w-all", "-f", bits.choose("elf32", "elf64"), "test.asm"],
        "",
    );
    // Addresses end up in registers, so the linker must put the buffer where we do.
    let state = format!("-Tbss={:#x}", words(ours.lines().next().unwrap())[4]);
    let emulation = bits.choose("elf_i386", "elf_x86_64");
    output_of(
        &folder,
        "ld",
        &[
            "-m",
            emulation,
            &state,
            "-Tdata=0x20000000",
            "test.o",
            "-o",
            "native",
        ],
        "",
    );
    let theirs = super::native_output(&folder, "");

    assert_eq!(
        [ours.lines().count(), theirs.lines().count()],
        [sequences.len() + 1; 2]
    );
    let ends = ours.lines().zip(theirs.lines()).skip(1);
    let mut differences = Vec::new();
    for ((sequence, start), (ours, theirs)) in sequences.iter().zip(starts).zip(ends) {
        let (ours, theirs) = (words(ours), words(theirs));
        let differs =
            |&word: &usize| (ours[word] ^ theirs[word]) & defined_bits(sequence, word) != 0;
        differences.extend((0..STATE_WORDS).find(differs).map(|word| {
            let (start, ours, theirs) = (start[word], ours[word], theirs[word]);
            format!(
                "{}word {word}: {start:#x} became {ours:#x}, not {theirs:#x}\n",
                sequence.source
            )
        }));
    }
    assert!(
        differences.is_empty(),
        "{} differ:\n{}",
        differences.len(),
        differences[..differences.len().min(12)].join("\n")
    );
}

/// Each half byte is printed as a letter, the lowest first.
fn words(line: &str) -> Vec<u64> {
    let word = |letters: &[u8]| {
        letters
            .iter()
            .rev()
            .fold(0, |word, letter| word << 4 | u64::from(letter - b'@'))
    };
    line.as_bytes().chunks(16).map(word).collect()
}

#[test]
fn integers_32() {
    compare(Bits::B32, Family::Integer);
}

#[test]
fn integers_64() {
    compare(Bits::B64, Family::Integer);
}

#[test]
fn vectors_32() {
    compare(Bits::B32, Family::Vector);
}

#[test]
fn vectors_64() {
    compare(Bits::B64, Family::Vector);
}

#[test]
fn x87_32() {
    compare(Bits::B32, Family::X87);
}

#[test]
fn x87_64() {
    compare(Bits::B64, Family::X87);
}
