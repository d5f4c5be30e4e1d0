//! Which memory a whole run uses when, and where it misses.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::ControlFlow;

use rustc_hash::FxHashMap;

use crate::diagnose::{ArrayId, Arrays, Follower, MissKind, Spot};
use crate::machine::{Instruction, Observer, Op, Reach, State, Transfer};

const MOST_COLUMNS: u64 = 24;
/// With its heading, the map then fits a small terminal.
const MOST_BANDS: usize = 7;

pub(crate) struct AccessMap {
    /// The instructions that one column stands for.
    pub slice: u64,
    pub columns: u64,
    /// In order of address.
    pub bands: Vec<Band>,
    /// The run touched too many lines, and only its start is here.
    pub is_partial: bool,
}

/// Neighbouring cache lines of one array.
pub(crate) struct Band {
    /// Its first element.
    pub name: String,
    pub marks: Marks,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Marks {
    /// A bit for each column: of hits, and then by [`MissKind`].
    columns: [u32; 4],
    pub misses: u64,
    visits: u64,
}

impl Marks {
    /// Nothing if there was no access then, or else the worst miss if there was any.
    pub(crate) fn at(&self, column: u64) -> Option<Option<MissKind>> {
        let has = |index: usize| self.columns[index] >> column & 1 == 1;
        let worst = MissKind::ALL.into_iter().rfind(|&it| has(it as usize + 1));
        worst.map(Some).or(has(0).then_some(None))
    }

    fn joined(self, other: Self) -> Self {
        Self {
            columns: std::array::from_fn(|index| self.columns[index] | other.columns[index]),
            misses: self.misses + other.misses,
            visits: self.visits + other.visits,
        }
    }
}

pub(super) struct Mapper<'a> {
    follower: Follower,
    arrays: &'a Arrays,
    slice: u64,
    columns: u64,
    /// With a use of each, by array and line.
    lines: FxHashMap<(ArrayId, u64), (Spot, Marks)>,
}

impl<'a> Mapper<'a> {
    /// For a run of so many instructions, which `follower` stands at the start of.
    pub(super) fn new(follower: Follower, arrays: &'a Arrays, instructions: u64) -> Self {
        let slice = instructions.div_ceil(MOST_COLUMNS).max(1);
        Self {
            follower,
            arrays,
            slice,
            columns: instructions.div_ceil(slice).max(1),
            lines: FxHashMap::default(),
        }
    }

    pub(super) fn has_given_up(&self) -> bool {
        self.follower.has_given_up()
    }

    /// The arrays that are used most each get a band, and the largest get those that are left.
    pub(super) fn finish(self) -> AccessMap {
        let mut by_array = BTreeMap::<ArrayId, Vec<(Spot, Marks)>>::new();
        for (&(array, _), &line) in &self.lines {
            by_array.entry(array).or_default().push(line);
        }
        let sum = |lines: &[(Spot, Marks)]| {
            let marks = lines.iter().map(|line| line.1);
            marks.fold(Marks::default(), Marks::joined)
        };
        let mut shown: Vec<_> = by_array.into_values().map(|lines| (lines, 1)).collect();
        shown.sort_by_cached_key(|(lines, _)| Reverse(sum(lines).visits));
        shown.truncate(MOST_BANDS);
        for _ in shown.len()..MOST_BANDS {
            let widest = shown.iter_mut().max_by_key(|it| it.0.len().div_ceil(it.1));
            widest.into_iter().for_each(|(_, bands)| *bands += 1);
        }
        let (line, mut bands) = (self.follower.sets().shape.line, BTreeMap::new());
        for (mut lines, count) in shown {
            lines.sort_by_key(|(spot, _)| spot.address);
            for part in lines.chunks(lines.len().div_ceil(count)) {
                let (name, marks) = (self.arrays.first_in_line(part[0].0, line), sum(part));
                bands.insert(part[0].0.address, Band { name, marks });
            }
        }
        AccessMap {
            slice: self.slice,
            columns: self.columns,
            bands: bands.into_values().collect(),
            is_partial: self.has_given_up(),
        }
    }
}

impl Observer for Mapper<'_> {
    fn before(&mut self, state: &State, instruction: &Instruction) {
        self.follower.before(state, instruction);
    }

    fn op(&mut self, state: &State, op: &Op) {
        self.follower.op(state, op);
    }

    fn accessed(&mut self, state: &State, reach: Reach) {
        self.follower.accessed(state, reach);
        let column = (state.instructions() / self.slice).min(self.columns - 1);
        while let Some(visit) = self.follower.visits.pop() {
            let (spot, miss) = (visit.spot, visit.verdict.miss);
            let line = self.follower.sets().line_of(spot.address);
            let entry = self.lines.entry((self.arrays.at(spot.address), line));
            let (_, marks) = entry.or_insert((spot, Marks::default()));
            marks.columns[miss.map_or(0, |kind| kind as usize + 1)] |= 1 << column;
            marks.misses += u64::from(miss.is_some());
            marks.visits += 1;
        }
    }

    fn after(&mut self, _: &State, _: &Instruction, _: Option<Transfer>) -> ControlFlow<()> {
        match self.has_given_up() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    }
}
