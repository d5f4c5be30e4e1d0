//! An assembled program: its bytes, its names and the line that made each byte.

use std::ops::Range;

use super::{Diagnostic, FileId, Loc, Role};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SegmentKind {
    Code,
    ReadOnly,
    Data,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Segment {
    pub kind: SegmentKind,
    pub base: u64,
    pub bytes: Vec<u8>,
    /// How many zero bytes follow `bytes`.
    pub zeros: u64,
}

impl Segment {
    pub fn end(&self) -> u64 {
        self.base + self.bytes.len() as u64 + self.zeros
    }

    pub fn contains(&self, address: u64) -> bool {
        (self.base..self.end()).contains(&address)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    Label,
    Constant,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub name: String,
    /// A label's address, or a constant's value.
    pub address: u64,
    pub kind: SymbolKind,
    pub unit: FileId,
    pub role: Role,
    /// Where it is defined.
    pub loc: Loc,
    /// Whether its unit exports it, which settles a tie between units.
    pub global: bool,
    /// The bytes from a label up to the next one, or to the end of its unit's section.
    pub reserved: u64,
}

/// A statement's first word as it was written, in lower case. It is cut short if it is very long.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Mnemonic([u8; 16]);

impl Mnemonic {
    #[inline]
    pub fn new(word: &[u8]) -> Self {
        Self(packed(word).to_le_bytes())
    }

    #[inline]
    pub fn as_str(&self) -> &str {
        let unused = u128::from_le_bytes(self.0).leading_zeros() / 8;
        let bytes = &self.0[..16 - unused as usize];
        let valid_part = |_| bytes.utf8_chunks().next().map_or("", |text| text.valid());
        str::from_utf8(bytes).unwrap_or_else(valid_part)
    }
}

/// The first 16 bytes of a word in lower case, lowest first, as a key that is quick to compare.
#[inline]
pub(crate) fn packed(word: &[u8]) -> u128 {
    let half = |bytes: &[u8]| {
        let add = |half: u64, byte: &u8| half << 8 | u64::from(byte.to_ascii_lowercase());
        u128::from(bytes[..bytes.len().min(8)].iter().rev().fold(0, add))
    };
    half(word) | word.get(8..).map_or(0, half) << 64
}

impl std::fmt::Debug for Mnemonic {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(self.as_str())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    Instruction,
    Data,
    /// What an alignment directive put in: no-ops in code, and zeros elsewhere.
    Padding,
}

/// One statement that takes up memory. A pseudo-instruction is one entry, however it expands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    pub address: u64,
    pub size: u32,
    /// The statement's line or, inside a macro, the line that used the macro.
    pub loc: Loc,
    /// The macro's own line, if the statement is inside one.
    pub in_macro: Option<Loc>,
    pub mnemonic: Mnemonic,
    pub kind: LineKind,
    pub role: Role,
}

impl Line {
    pub fn end(&self) -> u64 {
        self.address + u64::from(self.size)
    }
}

/// A place where a name that no unit defines is used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NameUse {
    pub name: String,
    pub loc: Loc,
    /// The macro's own line, if the use is inside one.
    pub in_macro: Option<Loc>,
    pub role: Role,
}

#[derive(Clone, Debug, Default)]
pub struct Image {
    /// In order of address, and never overlapping.
    pub segments: Vec<Segment>,
    /// Uses of names that nothing defines, where that was allowed.
    pub undefined: Vec<NameUse>,
    /// Uses of the names that the ISA supplies, such as C library functions.
    pub library_uses: Vec<NameUse>,
    /// The units that may use those names.
    pub library_units: Vec<FileId>,
    /// The sections that list constructors and destructors, by name, in the order of the source.
    pub tables: Vec<(String, Range<u64>)>,
    /// In a program with private units: what each name on a line of the lab's stands for, in order.
    pub references: Vec<(Loc, u64)>,
    pub warnings: Vec<Diagnostic>,
    /// The label at which a whole program must start, if one was asked for.
    pub entry: Option<String>,
    /// Whether a name means the same in any letter case.
    pub ignores_case: bool,
    symbols: Vec<Symbol>,
    /// Indices of `symbols`, ordered by name.
    by_name: Vec<u32>,
    lines: Vec<Line>,
}

impl Image {
    /// The lists may be in any order.
    pub fn new(mut segments: Vec<Segment>, mut symbols: Vec<Symbol>, mut lines: Vec<Line>) -> Self {
        segments.sort_by_key(|segment| segment.base);
        symbols.sort_by_key(|symbol| (symbol.kind == SymbolKind::Constant, symbol.address));
        // Sorting takes room even where it has nothing to do.
        if !lines.is_sorted_by_key(|line| line.address) {
            lines.sort_by_key(|line| line.address);
        }
        let mut by_name: Vec<u32> = (0..symbols.len() as u32).collect();
        by_name.sort_by_key(|&index| sort_key(&symbols[index as usize].name));
        Self {
            segments,
            symbols,
            by_name,
            lines,
            ..Self::default()
        }
    }

    pub fn segment_at(&self, address: u64) -> Option<&Segment> {
        self.segments
            .iter()
            .find(|segment| segment.contains(address))
    }

    /// The stored bytes of a line, which leave out any part in a segment's zero tail.
    pub fn bytes_of(&self, line: &Line) -> &[u8] {
        self.segment_at(line.address).map_or(&[], |segment| {
            let offset =
                |address: u64| ((address - segment.base) as usize).min(segment.bytes.len());
            &segment.bytes[offset(line.address)..offset(line.end())]
        })
    }

    /// The labels in order of address, and then the constants.
    pub fn symbols(&self) -> &[Symbol] {
        &self.symbols
    }

    /// The labels in order of address.
    pub fn labels(&self) -> &[Symbol] {
        let is_label = |symbol: &Symbol| symbol.kind == SymbolKind::Label;
        &self.symbols[..self.symbols.partition_point(is_label)]
    }

    /// A name as a test sees it: in `support` first, and then in the submission.
    pub fn symbol(&self, name: &str) -> Option<&Symbol> {
        self.symbol_in(Role::Support, name)
            .or_else(|| self.symbol_in(Role::Submission, name))
    }

    /// A name in the submission alone, or in `support` alone.
    pub fn symbol_in(&self, role: Role, name: &str) -> Option<&Symbol> {
        let symbol = |&index: &u32| &self.symbols[index as usize];
        let first = self
            .by_name
            .partition_point(|index| sort_key(&symbol(index).name) < sort_key(name));
        self.by_name[first..]
            .iter()
            .map(symbol)
            .take_while(|symbol| symbol.name == name)
            .filter(|symbol| symbol.role == role)
            .min_by_key(|symbol| (!symbol.global, symbol.unit))
            .or_else(|| {
                let is_it = |it: &&Symbol| it.role == role && it.name.eq_ignore_ascii_case(name);
                self.ignores_case.then(|| self.symbols.iter().find(is_it))?
            })
    }

    /// The label that stands exactly at `address`.
    pub(crate) fn label_at(&self, address: u64) -> Option<&Symbol> {
        self.nearest_label(address)
            .filter(|label| label.address == address)
    }

    /// The last label at or before `address` in the same segment. Of several at one address, a
    /// compiler's `.L` labels come last.
    pub(crate) fn nearest_label(&self, address: u64) -> Option<&Symbol> {
        let labels = self.labels();
        let before = &labels[..labels.partition_point(|label| label.address <= address)];
        let found = before.last()?.address;
        let together = |segment: &Segment| segment.base <= found && address <= segment.end();
        if found != address && !self.segments.iter().any(together) {
            return None;
        }
        before[before.partition_point(|label| label.address < found)..]
            .iter()
            .min_by_key(|label| {
                (
                    label.name.starts_with('.'),
                    label.reserved == 0,
                    !label.global,
                )
            })
    }

    /// Every statement that takes up memory, in order of address.
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// The statement that made the byte at `address`.
    pub fn line_at(&self, address: u64) -> Option<&Line> {
        let after = self.lines.partition_point(|line| line.address <= address);
        self.lines[..after]
            .last()
            .filter(|line| address < line.end())
    }

    /// The instruction with the lowest address.
    pub(crate) fn first_instruction(&self) -> Option<&Line> {
        self.lines
            .iter()
            .find(|line| line.kind == LineKind::Instruction)
    }
}

/// Most names differ in length, which is quicker to compare.
fn sort_key(name: &str) -> (usize, &str) {
    (name.len(), name)
}
