//! One version of a submission, as it was handed in or with an edit, and how it fares.

use super::input::{Outcome, Progress};
use super::seen::Seen;
use super::trace::Trace;
use super::trials::Trials;
use super::work;
use crate::grading::binding::program::Submission;
use crate::grading::edits::Listing;

/// The instructions that are watched: of a run that is looked into, and of all the others.
const WATCHED_IN_FOCUS: u64 = 12_000;
const WATCHED_ELSEWHERE: u64 = 6_000;
/// With so many runs that never end, the tests that are left are not tried.
const MOST_ENDLESS: usize = 3;
/// The work after which they are not tried either.
const MOST_WORK: u64 = 5_000_000;
/// A run of no more of the starter's rows than this is one of a function that is yet to be written.
const LONGEST_STUB: usize = 3;

pub(crate) struct Version {
    pub submission: Submission,
    pub listing: Listing,
    /// Each input that was tried. A test's last is its first to fail, if any does.
    pub outcomes: Vec<(usize, Outcome)>,
    /// The failure to look into: the shortest of the first function to fail.
    pub focus: Option<Focus>,
    /// Over all the runs that were watched.
    pub seen: Vec<Seen>,
    /// Whether each row ran in a test that passed.
    pub in_passing: Vec<bool>,
    /// Whether that function has a failure in which the row has no part.
    pub has_alibi: Vec<bool>,
}

pub(crate) struct Focus {
    pub input: usize,
    pub outcome: Outcome,
    pub trace: Trace,
    pub printed: Vec<u8>,
    /// Where that goes wrong.
    pub misprint: Option<Progress>,
}

impl Version {
    pub(crate) fn new(trials: &Trials<'_>, submission: Submission) -> Option<Self> {
        let mut program = trials.build(&submission)?;
        let listing = Listing::of(&program, submission.files.len());
        let rows = listing.rows.len();
        trials.spend(work::ROW * rows as u64);
        let mut this = Self {
            submission,
            listing,
            outcomes: Vec::new(),
            focus: None,
            seen: vec![Seen::default(); rows],
            in_passing: vec![false; rows],
            has_alibi: vec![false; rows],
        };
        let (mut left, end) = (WATCHED_ELSEWHERE, trials.spent() + MOST_WORK);
        for (input, tried) in trials.inputs.iter().enumerate() {
            let last = this.outcomes.last();
            let in_test = last.filter(|it| trials.inputs[it.0].test == tried.test);
            let endless = this.outcomes.iter().filter(|it| it.1.was_cut_short).count();
            if in_test.is_some_and(|it| !it.1.is_right) {
                continue;
            } else if endless == MOST_ENDLESS || trials.spent() > end {
                break;
            }
            let opens_test = in_test.is_none();
            let run = trials.run(&mut program, input, trials.patience >> (2 * endless));
            let outcome = trials.outcome(&program.process, input, run.as_ref());
            this.outcomes.push((input, outcome));
            let Some(run) = run else { continue };
            let is_focus = !outcome.is_right && this.prefers(trials, input, outcome);
            let most = match is_focus {
                true => WATCHED_IN_FOCUS / if outcome.was_cut_short { 4 } else { 1 },
                false if left > 0 || opens_test => left.clamp(200, WATCHED_ELSEWHERE / 2),
                false => continue,
            };
            left = left.saturating_sub(u64::from(!is_focus) * (outcome.length.min(most) + 100));
            let printed = program.process.state().output.stdout.clone();
            let trace = Trace::of(trials, &mut program, &this.listing, (input, &run), most);
            if !outcome.is_right && is_stub(trials, &this.listing, &trace) {
                continue;
            }
            let is_akin = (this.focus.as_ref()).is_none_or(|it| trials.call_alike(it.input, input));
            this.take_in(&trace, outcome.is_right, is_akin);
            if is_focus {
                this.focus = Some(Focus {
                    input,
                    outcome,
                    trace,
                    misprint: tried.first_wrong(&printed),
                    printed,
                });
            }
        }
        Some(this)
    }

    /// Whether a failure is a better one to look into than any so far.
    fn prefers(&self, trials: &Trials<'_>, input: usize, outcome: Outcome) -> bool {
        self.focus.as_ref().is_none_or(|known| {
            let is_shorter = match outcome.was_cut_short {
                true => {
                    known.outcome.was_cut_short
                        && trials.inputs[input].values < trials.inputs[known.input].values
                }
                false => outcome.length < known.outcome.length * 3 / 4,
            };
            is_shorter
                && (outcome.ended || !known.outcome.ended)
                && trials.call_alike(known.input, input)
        })
    }

    fn take_in(&mut self, trace: &Trace, is_right: bool, is_akin: bool) {
        for (row, seen) in trace.rows.iter().enumerate() {
            self.seen[row].add(seen);
            self.in_passing[row] |= is_right && seen.ran();
            self.has_alibi[row] |=
                !is_right && is_akin && trace.is_whole && !trace.parts[row].is_in_time;
        }
    }

    pub(crate) fn failures(&self) -> usize {
        self.outcomes.iter().filter(|it| !it.1.is_right).count()
    }

    /// How many tests it is known to pass.
    pub(crate) fn passes(&self, trials: &Trials<'_>) -> usize {
        let test = |input: usize| trials.inputs[input].test;
        let tried = self.outcomes.chunk_by(|a, b| test(a.0) == test(b.0));
        tried.count() - self.failures()
    }
}

fn is_stub(trials: &Trials<'_>, listing: &Listing, trace: &Trace) -> bool {
    let rows = listing.rows.iter().zip(&trace.rows);
    let mut ran = rows.filter(|(_, seen)| seen.ran());
    let starters = &trials.grader.lab.starters;
    let is_given = |text: &str| {
        starters
            .iter()
            .any(|it| memchr::memmem::find(&it.bytes, text.as_bytes()).is_some())
    };
    ran.clone().count() <= LONGEST_STUB && ran.all(|(row, _)| is_given(&row.text))
}
