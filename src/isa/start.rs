//! Where a whole program starts.

use super::survey::Survey;
use super::{Abi, Link, Process};
use crate::asm::{Image, LineKind, Role};
use crate::machine::State;

/// The labels at which a program starts with nothing to return to, best first.
const BARE: [&str; 2] = ["_start", "__start"];
const MAIN: &str = "main";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// A function, which may return.
    Main(u64),
    Bare(u64),
    /// There is no instruction at all.
    Empty,
}

impl Start {
    /// At the lab's driver, or else at `_start`, `__start`, `main` or the first instruction. With
    /// `prelude_first`, a first instruction with no label comes before `main`.
    pub fn of(image: &Image, prelude_first: bool) -> Self {
        let label = |name| image.symbol(name).map(|symbol| symbol.address);
        let first = image.first_instruction().map(|line| line.address);
        let prelude = first.filter(|&first| prelude_first && image.label_at(first).is_none());
        let bare = BARE.into_iter().find_map(label).or(prelude);
        Self::of_driver(image)
            .or(bare.map(Self::Bare))
            .or(label(MAIN).map(Self::Main))
            .unwrap_or(first.map_or(Self::Empty, Self::Bare))
    }

    /// Where the lab wants the run to start, whatever the submission holds: at its `entry`, or else
    /// at a starting label of `support`.
    pub(crate) fn of_driver(image: &Image) -> Option<Self> {
        let in_support = |name| {
            let symbol = image.symbol_in(Role::Support, name)?;
            (image.line_at(symbol.address)?.kind != LineKind::Data).then_some(symbol)
        };
        let symbol = match &image.entry {
            Some(name) => image.symbol(name)?,
            None => BARE.into_iter().chain([MAIN]).find_map(in_support)?,
        };
        Some(match BARE.contains(&symbol.name.as_str()) {
            true => Self::Bare(symbol.address),
            false => Self::Main(symbol.address),
        })
    }

    /// Sets `pc` and the link register. Code that is named neither `main` nor `_start` may be
    /// written as either, so it may return.
    pub(crate) fn enter(state: &mut State, image: &Image, abi: &Abi) {
        let start = Self::of(image, false).address();
        state.pc = start.unwrap_or(abi.return_address);
        let is_bare = image
            .symbol("_start")
            .is_some_and(|it| it.address == state.pc);
        if let (false, Link::Register(link)) = (is_bare, abi.link) {
            state.set(link, abi.return_address);
        }
    }

    pub fn address(self) -> Option<u64> {
        match self {
            Self::Main(address) | Self::Bare(address) => Some(address),
            Self::Empty => None,
        }
    }
}

impl Process {
    /// The first instruction, if it begins labelled code that is no function: nothing calls it,
    /// it never returns, and it falls, jumps or calls into `main`.
    pub(super) fn find_lead_in(&mut self) -> Option<u64> {
        if !self.isa.runs_from_top() || Start::of_driver(&self.image).is_some() {
            return None;
        }
        let top = self.image.first_instruction()?.address;
        let Start::Main(main) = Start::of(&self.image, true) else {
            return None;
        };
        if top == main {
            return None;
        }
        let from_top = Survey::from(self, top, Some(main));
        let falls_in = from_top.falls_into_goal;
        if from_top.returns || !from_top.reaches(main) {
            return None;
        }
        // What `main` branches to, and what jumps back, is a handler. Set-up code falls in.
        let from_main = Survey::from(self, main, None);
        let is_used = from_main.may_call(top) || !falls_in && from_main.reaches(top);
        (!is_used).then_some(top)
    }

    /// Where a whole program starts, and the submission's first instruction, if nothing leads from
    /// the one to the other. It resets the machine.
    pub fn passed_over(&mut self) -> Option<(u64, u64)> {
        let first = self.image.first_instruction();
        let top = first.filter(|line| line.role == Role::Submission)?.address;
        self.reset(Some(&[]));
        self.start();
        let pc = self.state().pc;
        // A run may begin in the C library, which goes on to `main`.
        let start = match self.image.line_at(pc) {
            Some(_) => pc,
            None => Start::of(&self.image, false).address()?,
        };
        (top < start && !Survey::from(self, start, None).may_use(top)).then_some((start, top))
    }
}
