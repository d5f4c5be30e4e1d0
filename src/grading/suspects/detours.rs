//! Runs a program that, on coming to certain addresses, goes on at others.

use std::ops::{ControlFlow, Range};

use smallvec::SmallVec;

use super::input::Progress;
use crate::machine::{
    Effect, Flow, Instruction, Machine, Observer, Op, Route, State, Stop, Transfer,
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Arrival {
    Falling,
    Jumping,
    /// To the later of two labels that have had a line put between them.
    JumpingPast,
    Returning,
}

#[derive(Clone, Copy)]
pub(crate) struct Detour {
    pub at: u64,
    pub to: u64,
    /// Whether it is a label's. If not, it follows the row that ends at `at`.
    pub is_label: bool,
}

pub(crate) struct Detours {
    /// Those that lead elsewhere are first.
    pub all: SmallVec<[Detour; 8]>,
    /// The instructions that arrive [`Arrival::JumpingPast`].
    pub passing: Vec<Range<u64>>,
}

impl Detours {
    fn from(&self, at: u64, arrival: Arrival) -> Option<u64> {
        let find = |is_label| {
            self.all
                .iter()
                .find(|it| it.at == at && it.is_label == is_label)
        };
        let detour = match arrival {
            Arrival::Falling => find(false),
            Arrival::Jumping => find(true).or_else(|| find(false)),
            Arrival::JumpingPast => None,
            Arrival::Returning => find(false).or_else(|| find(true)),
        };
        detour.map(|detour| detour.to)
    }

    pub(crate) fn follow(&self, machine: &mut Machine, most: u64, tally: &mut Tally<'_>) -> Stop {
        let mut watch = Watch {
            detours: self,
            places: Places::of(self.all.iter().map(|it| it.at)),
            tally,
            has_jumped: false,
            to: self.from(machine.state.pc, Arrival::Jumping),
        };
        loop {
            machine.state.pc = watch.to.take().unwrap_or(machine.state.pc);
            match machine.observe(most, &mut watch) {
                Stop::Paused if watch.to.is_some() => {}
                stop => return stop,
            }
        }
    }
}

/// Some addresses, held so that most others are ruled out at once.
pub(super) struct Places([bool; 256]);

impl Places {
    pub(super) fn of(addresses: impl Iterator<Item = u64>) -> Self {
        let mut places = [false; _];
        addresses.for_each(|address| places[Self::index(address)] = true);
        Self(places)
    }

    #[inline(always)]
    fn index(address: u64) -> usize {
        usize::from((address ^ address >> 8) as u8)
    }

    #[inline(always)]
    pub(super) fn may_hold(&self, address: u64) -> bool {
        self.0[Self::index(address)]
    }
}

/// Why a run is not worth finishing.
#[derive(Clone, Copy)]
pub(crate) enum Misprint {
    Sooner,
    Same,
}

/// What a run has done so far.
#[derive(Default)]
pub(crate) struct Tally<'t> {
    pub operations: u64,
    /// The output that is expected, less white space.
    pub marks: Option<&'t [u8]>,
    /// Where the output went wrong with no edit, if it did, and all of it.
    pub before: Option<(Progress, &'t [u8])>,
    pub progress: Progress,
    pub given_up: Option<Misprint>,
}

impl Tally<'_> {
    fn misprint(&mut self, printed: &[u8]) -> Option<Misprint> {
        if self.progress.advance(self.marks?, printed) {
            return None;
        }
        match self.before {
            Some((_, all)) if all.starts_with(printed) => Some(Misprint::Same),
            Some((wrong, _)) if wrong.right_marks <= self.progress.right_marks => {
                self.marks = None;
                None
            }
            _ => Some(Misprint::Sooner),
        }
    }
}

struct Watch<'d, 't> {
    detours: &'d Detours,
    places: Places,
    tally: &'d mut Tally<'t>,
    has_jumped: bool,
    to: Option<u64>,
}

impl Observer for Watch<'_, '_> {
    /// A transfer cannot tell whether a branch to the very next instruction was taken.
    #[inline(always)]
    fn op(&mut self, state: &State, op: &Op) {
        self.tally.operations += 1;
        if let Op::Branch { test, .. } = op {
            self.has_jumped = test.holds(&state.slots);
        }
    }

    fn effect(&mut self, state: &State, effect: &Effect) {
        if let Effect::Wrote { file: None, .. } = effect {
            self.tally.given_up = self.tally.misprint(&state.output.stdout);
        }
    }

    #[inline(always)]
    fn after(
        &mut self,
        state: &State,
        instruction: &Instruction,
        transfer: Option<Transfer>,
    ) -> ControlFlow<()> {
        let has_jumped = std::mem::take(&mut self.has_jumped);
        if self.tally.given_up.is_some() {
            return ControlFlow::Break(());
        } else if !self.places.may_hold(state.pc) {
            return ControlFlow::Continue(());
        }
        let passes = || {
            self.detours
                .passing
                .iter()
                .any(|it| it.contains(&instruction.pc))
        };
        let arrival = match transfer {
            Some(it) if (it.taken || has_jumped) && passes() => Arrival::JumpingPast,
            Some(it) if it.kind == Flow::Return || it.route == Route::Trap => Arrival::Returning,
            Some(it) if it.taken || has_jumped => Arrival::Jumping,
            _ => Arrival::Falling,
        };
        self.to = self.detours.from(state.pc, arrival);
        if self.to.is_some() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}
