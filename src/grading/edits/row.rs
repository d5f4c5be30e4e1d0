//! One label or statement of a program, as it is written and as it acts.

use std::ops::Range;

use crate::asm::Span;
use crate::asm::outline::{Operand, Token, TokenKind};
use crate::isa::Process;
use crate::machine::{Flow, Op, Part, Value};

/// In a set of registers, it stands for any flag.
pub(crate) const FLAGS: u128 = 1 << 127;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RowKind {
    /// A label in code.
    Label,
    Instruction,
    /// Data or a named constant, with its name.
    Data,
}

pub(crate) struct Row {
    pub kind: RowKind,
    /// A label has its colon, and an instruction leaves out its labels.
    pub span: Span,
    pub text: String,
    /// `None` for a label, and for a line that can only be taken whole.
    pub head: Option<Span>,
    pub operands: Vec<Operand>,
    /// The last ordinary label, to which local ones belong.
    pub scope: String,
    pub acts: Acts,
}

/// What a row's machine instructions do, taken together.
#[derive(Clone, Default)]
pub(crate) struct Acts {
    pub addresses: Range<u64>,
    pub reads: u128,
    pub writes: u128,
    /// Where it branches, jumps or calls, if it names the place.
    pub target: Option<u64>,
    pub flow: Flow,
    /// Whether the next row never follows it.
    pub leaves: bool,
    /// Whether the next row is in its delay slot.
    pub has_slot: bool,
    pub traps: bool,
    pub stores: bool,
    pub loads: bool,
    /// Whether it reads or writes any.
    pub flags: bool,
    pub loads_from_stack: bool,
}

impl Acts {
    /// A macro can make any number of instructions, and its first few tell enough.
    const MOST_READ: usize = 64;

    pub(crate) fn of(process: &Process, addresses: Range<u64>) -> Self {
        let at = |pc| process.machine.instruction_at(pc).ok();
        let instructions = std::iter::successors(at(addresses.start), |instruction| {
            at(instruction.following()).filter(|next| next.pc < addresses.end)
        });
        let mut acts = Self::default();
        for instruction in instructions.take(Self::MOST_READ) {
            acts.reads |= instruction.reads & !acts.writes;
            acts.writes |= instruction.writes;
            acts.flow = instruction.flow;
            acts.has_slot |= instruction.part == Part::Head;
            acts.flags |= instruction.flags != 0;
            let (is_plain, mut may_pass) = (instruction.flow == Flow::Plain, false);
            for op in &instruction.ops {
                match *op {
                    Op::Branch { target, .. } => (acts.target, may_pass) = (Some(target), true),
                    Op::Jump { target } => {
                        acts.leaves = !may_pass && instruction.flow != Flow::Call;
                        if let Value::Const(target) = target {
                            acts.target = Some(target);
                        }
                    }
                    Op::Halt => acts.leaves = true,
                    Op::Trap { .. } => acts.traps = true,
                    Op::Store { .. } => acts.stores |= is_plain,
                    Op::Load { place, .. } => {
                        acts.loads = true;
                        acts.loads_from_stack |=
                            is_plain && place.address.base == process.abi().stack_pointer;
                    }
                    _ => {}
                }
            }
        }
        Self { addresses, ..acts }
    }

    /// Whether it calls a function or the system.
    pub(crate) fn calls(&self) -> bool {
        self.flow == Flow::Call || self.traps
    }

    /// Whether the next row always follows it at once.
    pub(crate) fn runs_straight(&self) -> bool {
        self.flow == Flow::Plain && self.target.is_none() && !self.leaves && !self.traps
    }

    pub(crate) fn only_sets_registers(&self) -> bool {
        self.runs_straight() && !self.stores
    }

    /// The registers that it may change.
    pub(crate) fn set(&self) -> u128 {
        self.writes | if self.flags { FLAGS } else { 0 }
    }

    pub(crate) fn jumps_back(&self) -> bool {
        let is_back = |target| target <= self.addresses.start;
        self.flow == Flow::Plain && self.target.is_some_and(is_back)
    }
}

impl Row {
    fn within(&self, span: Span) -> Range<usize> {
        (span.start - self.span.start) as usize..(span.end - self.span.start) as usize
    }

    /// A part of its text.
    pub(crate) fn spelt(&self, span: Span) -> &str {
        &self.text[self.within(span)]
    }

    /// Its text with some parts replaced. They must be in order.
    pub(crate) fn with(&self, parts: &[(Span, &str)]) -> String {
        let mut text = self.text.clone();
        for &(span, new) in parts.iter().rev() {
            text.replace_range(self.within(span), new);
        }
        text
    }

    /// In lower case.
    pub(crate) fn mnemonic(&self) -> String {
        let head = self.head.map(|head| self.spelt(head));
        head.unwrap_or_default().to_ascii_lowercase()
    }

    /// A label's name.
    pub(crate) fn name(&self) -> &str {
        self.text.trim_end_matches(':')
    }

    /// The name of a label, or of a row of data that has one.
    pub(crate) fn defined(&self) -> Option<&str> {
        match self.kind {
            RowKind::Label => Some(self.name()),
            RowKind::Data if self.head?.start > self.span.start => {
                self.text.split([':', ' ', '\t', '=']).next()
            }
            _ => None,
        }
    }

    pub(crate) fn tokens(&self) -> impl Iterator<Item = &Token> {
        self.operands.iter().flat_map(|operand| &operand.tokens)
    }

    /// The text of each token of a kind.
    pub(crate) fn words(&self, kind: TokenKind) -> impl Iterator<Item = &str> {
        let tokens = self.tokens().filter(move |token| token.kind == kind);
        tokens.map(|token| self.spelt(token.span))
    }

    /// Whether an operand is an address in brackets.
    pub(crate) fn is_bracketed(&self, operand: &Operand) -> bool {
        self.spelt(operand.span).ends_with([')', ']', '!'])
    }
}
