//! What watching a run shows of one row.

#[derive(Clone, Copy, Default)]
pub(crate) struct Seen {
    /// How often it ran, and how often anything made use of what it did.
    pub runs: u32,
    pub uses: u32,
    /// Whether its branch was ever taken, and ever not.
    pub jumps: bool,
    pub falls: bool,
    /// Whether it reached outside the value or the data that it was working on.
    pub strays: bool,
    /// The registers that it read before anything had set them.
    pub unset: u128,
    /// Bit `n` is set if it gives a value to, or takes one from, the row that is `n + 1` away.
    pub neighbours: u8,
    /// For data: whether the first byte was reached, and the last.
    pub ends: [bool; 2],
}

impl Seen {
    pub(crate) fn ran(&self) -> bool {
        self.runs > 0
    }

    pub(crate) fn matters(&self) -> bool {
        self.uses > 0
    }

    pub(crate) fn add(&mut self, other: &Self) {
        self.runs += other.runs;
        self.uses += other.uses;
        self.jumps |= other.jumps;
        self.falls |= other.falls;
        self.strays |= other.strays;
        self.unset |= other.unset;
        self.neighbours |= other.neighbours;
        self.ends = [0, 1].map(|end| self.ends[end] || other.ends[end]);
    }
}

/// What a row has to do with a failure. Sets of registers may hold [`FLAGS`].
///
/// [`FLAGS`]: crate::grading::edits::FLAGS
#[derive(Clone, Copy, Default)]
pub(crate) struct Part {
    /// Whether it ran before the failure was past mending.
    pub is_in_time: bool,
    /// From 0 to 1: how closely the failure depends on it.
    pub bearing: f32,
    /// The registers whose values were yet to be read, at some time that it started, and ended.
    pub live_before: u128,
    pub live_after: u128,
    /// The registers that held a value at some time that it started.
    pub set: u128,
}
