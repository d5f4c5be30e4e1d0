//! Turns addresses and slots into the student's own lines and names.

use std::ops::Range;

use super::{Datum, Excerpt, Finding, Placed};
use crate::asm::outline::{Statement, TokenKind};
use crate::asm::{Image, LineKind, Loc, Role, Sources, Symbol};
use crate::isa::Abi;
use crate::machine::{Instruction, Part, Slot, State};

/// One running of an instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Moment {
    pub pc: u64,
    /// How many instructions had run before it.
    pub step: u64,
}

#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub sources: &'a Sources,
    pub image: &'a Image,
    pub abi: &'static Abi,
    pub values: &'a [Placed],
}

pub(crate) fn excerpt(sources: &Sources, loc: Loc) -> Excerpt {
    Excerpt {
        file: sources.file(loc.file).name.clone(),
        line: loc.line,
        source: sources.line_text(loc).into_owned(),
        columns: None,
    }
}

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `1 byte`, `2 bytes`.
pub fn counted(number: u64, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        grouped(number),
        if number == 1 { "" } else { "s" }
    )
}

impl Scene<'_> {
    /// Where the instruction at `pc` stands, if the student wrote it.
    pub(crate) fn loc(&self, pc: u64) -> Option<Loc> {
        self.image
            .line_at(pc)
            .filter(|line| line.role == Role::Submission)
            .map(|line| line.loc)
    }

    /// The student's line at `pc`. The lab's own code is never quoted.
    pub(crate) fn excerpt(&self, pc: u64) -> Option<Excerpt> {
        self.loc(pc).map(|loc| excerpt(self.sources, loc))
    }

    /// Makes a finding name the line that ran at a moment.
    pub(crate) fn blame(&self, finding: Finding, moment: impl Into<Option<Moment>>) -> Finding {
        let moment = moment.into();
        let at = moment.and_then(|moment| self.excerpt(moment.pc));
        Finding {
            step: moment.map(|moment| moment.step),
            ..finding.at(at)
        }
    }

    /// A byte address as `fact`, `fact+8` or, far from any label, as a number.
    pub(crate) fn address_name(&self, address: u64) -> String {
        match self.image.nearest_label(address) {
            Some(label) if label.address == address => label.name.clone(),
            Some(label) => format!(
                "{}+{}",
                label.name,
                self.abi.addressing.units(address - label.address)
            ),
            None => self.hex(address),
        }
    }

    /// A byte address as the program would write it.
    pub(crate) fn hex(&self, address: u64) -> String {
        self.abi.addressing.show(address)
    }

    /// Of several labels at one address, the last: those before it end the function above.
    pub(super) fn function_at(&self, entry: u64) -> Option<&Symbol> {
        let labels = self.image.labels();
        let from = &labels[labels.partition_point(|label| label.address < entry)..];
        let here = from.iter().take_while(|label| label.address == entry);
        here.max_by_key(|label| (!label.name.contains('.'), label.global, label.loc))
    }

    /// A function, for use in a sentence.
    pub(super) fn function_name(&self, entry: u64) -> String {
        match (self.function_at(entry), self.loc(entry)) {
            (Some(label), _) => format!("`{}`", label.name),
            (None, Some(loc)) => format!("the code at line {}", loc.line),
            (None, None) => "a library function".to_owned(),
        }
    }

    /// A register as the line at `pc` spells it, or else by its usual name.
    pub(crate) fn register_name(&self, slot: Slot, pc: u64) -> String {
        let loc = self.loc(pc);
        let outline = loc
            .map(|loc| self.sources.line_outline(loc))
            .unwrap_or_default();
        let tokens = outline.statements.iter().flat_map(Statement::tokens);
        let spelled = tokens
            .filter(|token| token.kind == TokenKind::Register)
            .map(|token| self.sources.spanned(token.span))
            .rfind(|name| self.abi.field(name).is_some_and(|field| field.slot == slot));
        let prefix = self.register_prefix(pc);
        match (spelled, self.abi.register(slot)) {
            (Some(spelled), _) => spelled.into_owned(),
            (None, Some(register)) => format!("{prefix}{}", register.names[0]),
            (None, None) => "a register".to_owned(),
        }
    }

    fn register_prefix(&self, pc: u64) -> &'static str {
        let notation = self.sources.notation(self.loc(pc).unwrap_or_default().file);
        notation.map_or("", |notation| notation.register_prefix())
    }

    /// Whether the line at `pc` is in AT&T's syntax, where a number or label without `$` is memory.
    pub(super) fn marks_immediates(&self, pc: u64) -> bool {
        self.register_prefix(pc) == "%"
    }

    /// A number, in hex if it is most likely an address or junk.
    pub(crate) fn number(&self, value: u64) -> String {
        Datum::guess(value, self.abi, self.image).to_string()
    }

    /// A distance in bytes, told in the ISA's unit.
    pub(super) fn distance(&self, bytes: u64) -> String {
        let addressing = self.abi.addressing;
        counted(addressing.units(bytes), addressing.noun())
    }
}

/// Follows the student's line that ran last, which answers for the lab's code and for libraries.
pub(super) struct Position {
    own_code: Vec<Range<u64>>,
    pub last: Option<Moment>,
    /// Whether the instruction now running is the student's.
    pub is_own: bool,
}

impl Position {
    pub(crate) fn new(image: &Image) -> Self {
        let mut own_code: Vec<Range<u64>> = Vec::new();
        let mut in_run = false;
        for line in image
            .lines()
            .iter()
            .filter(|line| line.kind == LineKind::Instruction)
        {
            let is_own = line.role == Role::Submission;
            match own_code.last_mut() {
                Some(run) if is_own && in_run => run.end = line.end(),
                _ if is_own => own_code.push(line.address..line.end()),
                _ => {}
            }
            in_run = is_own;
        }
        Self {
            own_code,
            last: None,
            is_own: false,
        }
    }

    #[inline]
    pub(crate) fn advance(&mut self, state: &State, instruction: &Instruction) {
        self.is_own = self
            .own_code
            .iter()
            .any(|range| range.contains(&instruction.pc));
        if self.is_own {
            self.last = Some(Moment {
                pc: instruction.pc,
                // A delayed branch takes effect after it and its slot have been counted.
                step: match instruction.part {
                    Part::Tail => state.instructions().saturating_sub(2),
                    _ => state.instructions(),
                },
            });
        }
    }

    pub(crate) fn now(&self) -> Moment {
        self.last.unwrap_or_default()
    }
}
