//! What system and library calls have done for a program, for the rules of a lab to judge.

use smallvec::SmallVec;

/// What a program could have done for it at no cost, mostly along with input and output, or unseen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Favour {
    /// It was told the length of what it printed.
    Count,
    /// It got something back from a file of its own making.
    Recall,
    /// Text was copied or scanned from one place in its memory to another.
    Text,
    /// It ran an instruction that it had stored itself, and that its source does not show.
    Rewrite,
}

#[derive(Clone, Debug, Default)]
pub struct Errands {
    /// How many library functions were called, and the name of the last.
    pub calls: u64,
    pub latest: &'static str,
    /// Each function that was called, once.
    pub functions: SmallVec<[&'static str; 8]>,
    favours: [u64; Favour::ALL.len()],
    /// Makes every [`Favour::Count`] wrong, which shows whether a result rests on one.
    pub miscounts: bool,
}

impl Favour {
    pub const ALL: [Self; 4] = [Self::Count, Self::Recall, Self::Text, Self::Rewrite];
}

impl Errands {
    pub fn done(&self, favour: Favour) -> u64 {
        self.favours[favour as usize]
    }

    /// It grows with every call and every favour.
    pub fn total(&self) -> u64 {
        self.calls + self.favours.iter().sum::<u64>()
    }

    pub(super) fn add_call(&mut self, name: &'static str) {
        if self.latest != name && !self.functions.contains(&name) {
            self.functions.push(name);
        }
        (self.calls, self.latest) = (self.calls + 1, name);
    }

    pub(super) fn add(&mut self, favour: Favour) {
        self.favours[favour as usize] += 1;
    }
}
