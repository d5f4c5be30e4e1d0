//! Guesses which instruction to fetch next.

use super::usage::{Steering, Usage};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Predictor {
    /// It always fetches the next instruction, even after a jump.
    #[default]
    NotTaken,
    Taken,
    BackwardTaken,
    OneBit,
    TwoBit,
}

impl Predictor {
    /// The value at which its counters saturate, if it has a table of them.
    pub(crate) fn top_count(self) -> Option<u8> {
        match self {
            Self::OneBit => Some(1),
            Self::TwoBit => Some(3),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Guesser {
    predictor: Predictor,
    top: u8,
    /// The upper half of a counter's values means taken. Each starts just below that.
    counters: Vec<u8>,
}

impl Guesser {
    pub(super) fn new(predictor: Predictor, entries: usize) -> Self {
        let top = predictor.top_count();
        Self {
            predictor,
            top: top.unwrap_or(0),
            counters: top.map_or_else(Vec::new, |top| vec![top / 2; entries]),
        }
    }

    #[inline(always)]
    fn entry(&self, usage: &Usage) -> usize {
        usage.number as usize & self.counters.len().wrapping_sub(1)
    }

    /// An instruction that stays where it is has ended the program, or is repeating.
    #[inline(always)]
    fn is_wrong(&self, usage: &Usage, to: u64) -> bool {
        let (target, is_taken) = match (usage.steering, self.predictor) {
            (Steering::Library, _) => return false,
            (Steering::SystemCall, _) => return to != usage.pc,
            (Steering::Onward | Steering::Computed, _) | (_, Predictor::NotTaken) => (0, false),
            (Steering::Jump(target), _) | (Steering::Branch(target), Predictor::Taken) => {
                (target, true)
            }
            (Steering::Branch(target), Predictor::BackwardTaken) => (target, target < usage.pc),
            (Steering::Branch(target), _) => {
                (target, self.counters[self.entry(usage)] > self.top / 2)
            }
        };
        to != if is_taken { target } else { usage.onward } && to != usage.pc
    }

    /// Says whether its guess was wrong.
    #[inline(always)]
    pub(super) fn learn(&mut self, usage: &Usage, to: u64) -> bool {
        let (is_wrong, entry) = (self.is_wrong(usage, to), self.entry(usage));
        if let (Steering::Branch(target), Some(counter)) =
            (usage.steering, self.counters.get_mut(entry))
        {
            *counter = match to == target {
                true => (*counter + 1).min(self.top),
                false => counter.saturating_sub(1),
            };
        }
        is_wrong
    }
}
