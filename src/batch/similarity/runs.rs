//! Reduces a source to the runs of instructions in it, in a form that disguises do not change.
//!
//! It reads the text and not the assembled program, so that a copy which does not assemble is
//! found too. Within a run, each name stands as the number of its first appearance there, which
//! no consistent renaming of labels or registers can alter.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use crate::asm::SourceFile;

/// Instructions in a run.
pub const RUN: usize = 4;
/// Instructions of a submission that are compared.
const MAX_INSTRUCTIONS: usize = 2_000;
const MAX_OPERAND_WORDS: usize = 12;
/// Words that start or follow a name on a line that is no instruction.
const DIRECTIVES: [&str; 20] = [
    "section", "segment", "global", "extern", "default", "bits", "align", "times", "equ", "db",
    "dw", "dd", "dq", "resb", "resw", "resd", "resq", "nop", "org", "struc",
];

pub struct Run {
    pub print: u32,
    /// The file and line of each instruction.
    pub lines: [(usize, u32); RUN],
}

#[derive(Clone, Copy, PartialEq, Hash)]
enum Word {
    Mnemonic(u64),
    Number(u64),
    Name(u64),
}

pub fn runs(files: &[SourceFile], isa: &str) -> Vec<Run> {
    let mut words = Vec::new();
    let mut instructions = Vec::new();
    for (file, source) in files.iter().enumerate() {
        let mut in_comment = false;
        for (line, text) in (1..).zip(source.lines()) {
            let start = words.len();
            instruction(code(text, &mut in_comment), isa, &mut words);
            if words.len() > start {
                instructions.push((start..words.len(), (file, line)));
            }
            if instructions.len() >= MAX_INSTRUCTIONS {
                break;
            }
        }
    }
    let mut names = Vec::new();
    let run = |window: &[(std::ops::Range<usize>, (usize, u32))]| {
        let mut hasher = FxHasher::default();
        names.clear();
        for &word in &words[window[0].0.start..window[RUN - 1].0.end] {
            let Word::Name(name) = word else {
                word.hash(&mut hasher);
                continue;
            };
            let first = names.iter().position(|&known| known == name);
            Word::Name(first.unwrap_or(names.len()) as u64).hash(&mut hasher);
            names.extend(first.is_none().then_some(name));
        }
        Run {
            print: hasher.finish() as u32,
            lines: std::array::from_fn(|at| window[at].1),
        }
    };
    instructions.windows(RUN).map(run).collect()
}

/// A line without its comment. Code before a block comment is kept, or else code after one.
fn code<'a>(mut line: &'a [u8], in_comment: &mut bool) -> &'a [u8] {
    let find = |line: &[u8], mark: &[u8]| line.windows(2).position(|pair| pair == mark);
    let mut code: &[u8] = &[];
    loop {
        if *in_comment {
            let Some(end) = find(line, b"*/") else {
                return code;
            };
            (*in_comment, line) = (false, &line[end + 2..]);
        }
        let starts_comment = |&at: &usize| {
            matches!(
                line[at..],
                [b'#' | b';' | b'"', ..] | [b'/', b'/' | b'*', ..]
            )
        };
        let end = (0..line.len()).find(starts_comment).unwrap_or(line.len());
        if code.trim_ascii().is_empty() {
            code = &line[..end];
        }
        let Some(rest) = line[end..].strip_prefix(b"/*") else {
            return code;
        };
        (*in_comment, line) = (true, rest);
    }
}

/// Adds the words of the instruction on a line, if it has one.
fn instruction(code: &[u8], isa: &str, words: &mut Vec<Word>) {
    let is_word =
        |byte: &u8| byte.is_ascii_alphanumeric() || *byte > 0x7f || b"_.$%@:".contains(byte);
    let spelt = code.split(|byte| !is_word(byte));
    let spelt = spelt.flat_map(|word| word.split_inclusive(|&byte| byte == b':'));
    let is_label = |word: &&[u8]| word.is_empty() || word.ends_with(b":") || word.ends_with(b".");
    let mut spelt = spelt.skip_while(is_label).filter(|word| !word.is_empty());
    let Some(mnemonic) = spelt.next().filter(|word| word[0].is_ascii_alphabetic()) else {
        return;
    };
    let is_directive = |word: &[u8]| {
        let mut directives = DIRECTIVES.iter();
        directives.any(|directive| word.eq_ignore_ascii_case(directive.as_bytes()))
    };
    let defines = code.contains(&b'=') || spelt.clone().next().is_some_and(is_directive);
    if defines || is_directive(mnemonic) {
        return;
    }
    words.push(Word::Mnemonic(folded(mnemonic)));
    words.extend(spelt.take(MAX_OPERAND_WORDS).map(|word| operand(word, isa)));
}

fn operand(word: &[u8], isa: &str) -> Word {
    let number = || {
        let word = str::from_utf8(word).ok()?;
        // `$8` is a register on MIPS, and in `tiny` an address stands for a variable.
        let word = word
            .strip_prefix('$')
            .filter(|_| isa != "mips")
            .unwrap_or(word);
        match word.strip_prefix("0x").or(word.strip_prefix("0X")) {
            Some(_) if isa == "tiny" => None,
            Some(hexadecimal) => u64::from_str_radix(hexadecimal, 16).ok(),
            None => word.parse().ok(),
        }
    };
    number().map_or_else(|| Word::Name(folded(word)), Word::Number)
}

fn folded(word: &[u8]) -> u64 {
    let mut hasher = FxHasher::default();
    word.iter()
        .for_each(|byte| hasher.write_u8(byte.to_ascii_lowercase()));
    hasher.finish()
}
