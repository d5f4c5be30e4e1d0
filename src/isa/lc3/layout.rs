//! Gives each statement and label its address, in words.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::lexer::{Kind, Word};
use super::parse::{Directive, Meaning, Statement};
use crate::asm::{Diagnostic, Diagnostics, FileId, Loc, Role, Sources};

const MEMORY: u32 = super::DEVICES as u32;
/// How many labels of one file may differ in nothing but letter case.
const MOST_SPELLINGS: usize = 8;

pub(crate) struct Item<'a> {
    pub statement: &'a Statement<'a>,
    /// From the start of its block.
    pub offset: u32,
    pub size: u32,
}

/// What one `.ORIG` begins.
pub(crate) struct Block<'a> {
    pub loc: Loc,
    pub start: u32,
    pub size: u32,
    pub items: Vec<Item<'a>>,
}

impl Block<'_> {
    fn overlaps(&self, other: &Self) -> bool {
        self.start.max(other.start) < (self.start + self.size).min(other.start + other.size)
    }
}

pub(crate) struct Label<'a> {
    pub word: Word<'a>,
    pub loc: Loc,
    pub address: u32,
    /// The words up to the next label, or to the end of the block.
    pub reserved: u32,
}

pub(crate) struct Layout<'a> {
    sources: &'a Sources,
    pub blocks: Vec<Block<'a>>,
    pub labels: Vec<Label<'a>>,
    /// Indices of `labels`, in the order of their units.
    by_name: FxHashMap<Vec<u8>, SmallVec<[usize; 1]>>,
    /// What stands outside every block.
    pub dropped: Vec<&'a Statement<'a>>,
}

impl<'a> Layout<'a> {
    pub(crate) fn new(
        sources: &'a Sources,
        units: &'a [Vec<Statement<'a>>],
        errors: &mut Diagnostics,
    ) -> Self {
        let mut layout = Self {
            sources,
            blocks: Vec::new(),
            labels: Vec::new(),
            by_name: FxHashMap::default(),
            dropped: Vec::new(),
        };
        for unit in units {
            for block in layout.cut(unit, errors) {
                if !errors.is_full() {
                    layout.place(block, errors);
                }
            }
        }
        layout
    }

    fn cut(&mut self, unit: &'a [Statement<'a>], errors: &mut Diagnostics) -> Vec<Block<'a>> {
        let begin = |loc, start| Block {
            loc,
            start,
            size: 0,
            items: Vec::new(),
        };
        let (mut blocks, mut is_open, mut has_warned) = (Vec::new(), false, false);
        let is_origin = |it: &Statement<'_>| it.directive() == Some(Directive::Origin);
        if let Some(first) = unit.first().filter(|_| !unit.iter().any(is_origin)) {
            let help = "put `.ORIG x3000` above this line, and `.END` after the last";
            let error = Diagnostic::error(first.loc, "no `.ORIG` says where this code goes");
            errors.push(error.with_help(help.to_owned()));
            blocks.push(begin(first.loc, super::USER_SPACE.into()));
            is_open = true;
        }
        for statement in unit {
            let directive = statement.directive();
            if is_origin(statement) {
                let start = count(statement, "an address, as in `.ORIG x3000`", errors);
                blocks.push(begin(statement.loc, start));
                (is_open, has_warned) = (true, false);
            }
            if let Some(block) = blocks.last_mut().filter(|_| is_open) {
                let (offset, size) = (block.size, size(statement, errors));
                block.items.push(Item {
                    statement,
                    offset,
                    size,
                });
                block.size = (offset + size).min(2 * MEMORY);
                is_open = directive != Some(Directive::End);
            } else if !matches!(directive, Some(Directive::End | Directive::External)) {
                self.dropped.push(statement);
                if !std::mem::replace(&mut has_warned, true) {
                    let message =
                        "this is not between an `.ORIG` and its `.END`, so it is left out";
                    errors.push(Diagnostic::warning(statement.loc, message));
                }
            }
        }
        blocks
    }

    fn place(&mut self, mut block: Block<'a>, errors: &mut Diagnostics) {
        let other = |block: &Block<'a>| self.blocks.iter().find(|other| other.overlaps(block));
        // A private unit was written for the addresses that the program now has.
        while self.sources.graft().is_private(block.loc.file)
            && let Some(other) = other(&block)
        {
            block.start = other.start + other.size;
        }
        let fault = match other(&block) {
            _ if block.start + block.size > MEMORY => {
                Some("this block runs past xFDFF, where memory ends".to_owned())
            }
            Some(other) => Some(format!(
                "this block overlaps that of {}, line {}, which fills x{:04X} to x{:04X}",
                self.sources.file(other.loc.file).name,
                other.loc.line,
                other.start,
                other.start + other.size - 1
            )),
            None => None,
        };
        self.define_labels(&block, errors);
        match fault {
            Some(message) => errors.push(Diagnostic::error(block.loc, message)),
            None if block.size > 0 => self.blocks.push(block),
            None => {}
        }
    }

    fn define_labels(&mut self, block: &Block<'a>, errors: &mut Diagnostics) {
        let first = self.labels.len();
        for item in &block.items {
            let (Some(word), loc) = (item.statement.label, item.statement.loc) else {
                continue;
            };
            let namesakes = self.by_name.entry(word.key()).or_default();
            let all = namesakes.iter().rev().map(|&index| &self.labels[index]);
            let own: Vec<_> = all.take_while(|old| old.loc.file == loc.file).collect();
            let same = own.iter().find(|old| old.word.text == word.text);
            if let Some(old) = same.or(own.get(MOST_SPELLINGS - 1)) {
                let (name, line) = (word.shown(), old.loc.line);
                let message = format!("`{name}` is already defined, on line {line}");
                errors.push(item.statement.error(&word, message));
                continue;
            } else if let Some(old) = own.first() {
                let message = format!(
                    "`{}` differs only in letter case from the label of line {}, and lc3tools would take them for one",
                    word.shown(),
                    old.loc.line
                );
                errors.push(Diagnostic::warning(loc, message).at(word.columns()));
            }
            namesakes.push(self.labels.len());
            let address = block.start + item.offset;
            self.labels.push(Label {
                word,
                loc,
                address,
                reserved: 0,
            });
        }
        let (mut end, mut next) = (block.start + block.size, block.start + block.size);
        for label in self.labels[first..].iter_mut().rev() {
            if label.address < next {
                (end, next) = (next, label.address);
            }
            label.reserved = end - label.address;
        }
    }

    /// A unit's own label, or else another's, the last unit first since that is `support`.
    pub(crate) fn label(&self, word: &Word<'_>, unit: FileId) -> Option<&Label<'a>> {
        let graft = self.sources.graft();
        let indices = self.by_name.get(&word.key())?;
        let all = || indices.iter().rev().map(|&index| &self.labels[index]);
        let role = |label: &Label<'_>| -> Role { self.sources.file(label.loc.file).role };
        let is_across = |label: &&Label<'_>| match graft.is_private(unit) {
            true => graft.crosses(word.text, unit) && !graft.is_private(label.loc.file),
            false => graft.crosses(label.word.text, unit) && graft.is_private(label.loc.file),
        };
        let is_own = |label: &&Label<'_>| label.loc.file == unit;
        (all().find(is_across))
            .or_else(|| {
                all()
                    .filter(is_own)
                    .find(|label| label.word.text == word.text)
            })
            .or_else(|| all().find(is_own))
            .or_else(|| all().find(|label| graft.sees(unit, label.loc.file, role(label))))
    }
}

fn size(statement: &Statement<'_>, errors: &mut Diagnostics) -> u32 {
    match statement.head.map(|(_, meaning)| meaning) {
        Some(Meaning::Directive(Directive::Block)) => {
            count(statement, "a number of words, as in `.BLKW 10`", errors)
        }
        Some(Meaning::Directive(Directive::Text)) => {
            let text = statement
                .operands
                .first()
                .filter(|word| word.kind == Kind::Text);
            text.map_or(0, |word| word.characters().len() as u32) + 1
        }
        Some(Meaning::Instruction(_) | Meaning::Unknown | Meaning::Directive(Directive::Fill)) => 1,
        _ => 0,
    }
}

/// A directive's first operand, which must be a number from 0 to xFFFF.
fn count(statement: &Statement<'_>, wanted: &str, errors: &mut Diagnostics) -> u32 {
    let first = statement.operands.first();
    if let Some(Kind::Number(number @ 0..=0xFFFF)) = first.map(|word| word.kind) {
        return number as u32;
    }
    if let Some((head, _)) = &statement.head {
        let message = format!("`{}` takes {wanted}", head.shown());
        errors.push(statement.error(first.unwrap_or(head), message));
    }
    0
}
