//! Watches one run of a version, for what it shows of each row.

use super::seen::{Part, Seen};
use super::tracer::Tracer;
use super::trials::Trials;
use super::work;
use crate::diagnose::Stage;
use crate::grading::binding::program::Program;
use crate::grading::case::run::{Run, play};
use crate::grading::edits::{Listing, RowKind};
use crate::machine::Machine;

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
