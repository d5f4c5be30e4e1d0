//! Expected and actual state, written out for a report to set side by side.

use serde::{Deserialize, Serialize};

use super::Pictures;

/// A part of the final state that is not as expected.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Difference {
    /// One thing that reads as a line: `result`, `$t0`, `exit status`, a string in RAM, or a
    /// linked structure such as `3 → 4 → null`.
    Value {
        name: String,
        expected: String,
        actual: String,
    },
    /// A list in RAM, or all the single values that a test expects there.
    Ram {
        name: String,
        #[serde(flatten)]
        cells: Cells,
    },
    /// The stack, oldest first, to the length of the longer of the two.
    Stack {
        expected_depth: usize,
        actual_depth: usize,
        /// The stack pointer at the end, such as `$sp = 0x7fffeff8`.
        pointer: String,
        #[serde(flatten)]
        cells: Cells,
    },
    /// `output` or a file's name, with both texts as they were compared.
    Text {
        name: String,
        expected: String,
        actual: String,
    },
    Picture(Pictures),
}

/// The cells worth showing out of a sequence. Gaps between their indexes are folded runs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cells {
    pub length: usize,
    /// How many of the whole sequence are wrong. Those not shown lie after the last wrong one shown.
    pub wrong: usize,
    pub shown: Vec<Cell>,
}

/// One place in RAM or on the stack.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cell {
    /// Set by [`Cells::fold`], as is `wrong`.
    pub index: usize,
    pub wrong: bool,
    /// `C`, `list[3]` or an address.
    pub place: String,
    /// What the test put there, if anything.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub before: Option<String>,
    /// `?` for anything, a label for a return address, and `None` past the end of that stack.
    pub expected: Option<String>,
    pub actual: Option<String>,
}

impl Cells {
    /// A sequence this short is shown whole.
    const WHOLE: usize = 10;
    const MOST_WRONG: usize = 8;

    pub(crate) fn has_before(&self) -> bool {
        self.shown.iter().any(|cell| cell.before.is_some())
    }

    /// Keeps both ends, the first wrong cells and their neighbours. Only those are described.
    pub fn fold(
        length: usize,
        is_wrong: impl Fn(usize) -> bool,
        mut describe: impl FnMut(usize) -> Cell,
    ) -> Self {
        let mut wrong = (0..length).filter(|&index| is_wrong(index));
        let first: Vec<usize> = wrong.by_ref().take(Self::MOST_WRONG).collect();
        let mut kept: Vec<usize> = if length <= Self::WHOLE {
            (0..length).collect()
        } else {
            let around = |&index: &usize| index.saturating_sub(1)..length.min(index + 2);
            let ends = [0, length - 1];
            first.iter().flat_map(around).chain(ends).collect()
        };
        kept.sort_unstable();
        kept.dedup();
        let cell = |index| Cell {
            index,
            wrong: is_wrong(index),
            ..describe(index)
        };
        Self {
            length,
            wrong: first.len() + wrong.count(),
            shown: kept.into_iter().map(cell).collect(),
        }
    }
}
