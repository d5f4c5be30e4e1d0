//! What watching a run shows of each row.

use super::tracer::Tracer;
use super::trials::Trials;
use super::work;
use crate::diagnose::Stage;
use crate::grading::binding::program::Program;
use crate::grading::case::run::{Run, play};
use crate::grading::edits::{Listing, RowKind};
use crate::machine::Machine;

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

pub(crate) struct Trace {
    pub rows: Vec<Seen>,
    /// One for each row, if the run fails.
    pub parts: Vec<Part>,
    /// Whether the run was watched for as far as an edit could make a difference.
    pub is_whole: bool,
}

impl Trace {
    /// Watches no more than `most` instructions of a run, whose end the machine must still hold.
    pub(crate) fn of(
        trials: &Trials<'_>,
        program: &mut Program,
        listing: &Listing,
        (input, run): (usize, &Run),
        most: u64,
    ) -> Self {
        let is_placed =
            |&(at, _): &(usize, _)| at < listing.code || listing.rows[at].kind == RowKind::Data;
        let rows = listing.rows.iter().enumerate().filter(is_placed);
        let places = rows.map(|(at, row)| (row.acts.addresses.clone(), at));
        let mut places: Vec<_> = places.filter(|it| !it.0.is_empty()).collect();
        places.sort_by_key(|it| it.0.start);
        let (abi, input) = (program.process.abi(), &trials.inputs[input]);
        let wrong = input.first_wrong(&program.process.state().output.stdout);
        let mut tracer = Tracer::new(abi, listing, &places, &run.setup.placed);
        // A fault is no instruction, so it takes one more to come to it.
        let until = most.min(run.cost.instructions + 1);
        play(
            &mut program.process,
            &program.sources,
            &input.case,
            run,
            &mut |machine: &mut Machine, stage: &Stage<'_>| {
                tracer.begin(&machine.state, stage);
                let stop = machine.observe(until, &mut tracer);
                tracer.end(stage);
                stop
            },
        );
        let watched = work::WATCHED_INSTRUCTION * tracer.events.len() as u64;
        trials.spend(work::RUN + work::VALUE * input.values + watched);
        trials.spend(work::traces(
            &program.process,
            &program.process.state().counts(),
        ));
        let misprint = wrong.and_then(|wrong| tracer.printer_of(wrong.offset as u64));
        let is_whole = run.cost.instructions < most || misprint.is_some();
        Self {
            parts: match run.is_right() {
                true => Vec::new(),
                false => tracer.parts(run, misprint, is_whole),
            },
            rows: tracer.rows,
            is_whole,
        }
    }
}
