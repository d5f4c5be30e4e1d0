//! Proves the edits that seem to help on their real source, and keeps those that do.

use std::collections::BTreeSet;

use super::mend::{Changes, Mend, discount};
use super::sieve::Effect;
use super::trials::Trials;
use super::version::Version;
use super::work::PAIRS;
use crate::asm::Loc;
use crate::diagnose::Kind;
use crate::grading::binding::program::Submission;
use crate::grading::edits::{Change, Edit, Leads};
use crate::grading::result::{Certainty, Graded};

/// How likely a second slip is, and that one lurks behind a test that still fails.
pub(super) const SECOND_SLIP: f32 = 0.15;
const UNEXPLAINED: f32 = 0.02;
/// Edits that are this much less urgent than the best mend are left untried.
pub(super) const RIVAL: f32 = 0.05;
/// How many mends of one row are proven.
const MOST_FOR_A_ROW: usize = 4;
/// At the end, the best mends of so many lines are graded, while the work allows.
const MOST_GRADED: usize = 5;
const ALL_WORK: u64 = PAIRS + 4_000_000;
/// What a line with a note adds to a mend's oddness, and a missed budget or rule.
const NOTE: f32 = 0.7;
const MISSED: f32 = 1.0;
/// A mend runs more of the program than a failure did, so it may be this much odder for nothing.
const FORGIVEN: f32 = 1.5;

/// A version to edit, and how it came from the original.
pub(super) struct Base<'b> {
    pub version: &'b Version,
    pub leads: Leads,
    pub changes: Changes,
    pub weight: f32,
    pub origin: &'b dyn Fn(Loc) -> Loc,
}

struct Proof {
    /// Until it is graded, it claims no more than what the trials show.
    mend: Mend,
    weight: f32,
    /// See [`rarity`].
    rarity: f32,
    oddness: f32,
    /// The source that passes every trial, until it has been graded.
    ungraded: Option<Submission>,
    notes: Option<usize>,
    /// Whether it passes more trials than the original, which may fail on a rule alone.
    gains: bool,
}

pub(super) struct Proofs<'p> {
    trials: &'p Trials<'p>,
    /// Of the submission as it is.
    passes: usize,
    oddness: f32,
    all: Vec<Proof>,
}

impl<'p> Proofs<'p> {
    pub(super) fn new(trials: &'p Trials<'p>, original: &Version) -> Self {
        Self {
            trials,
            passes: original.passes(trials).max(trials.passed),
            oddness: original.oddness(),
            all: Vec::new(),
        }
    }

    /// How urgent an edit must be to rival the best mend so far.
    pub(super) fn best(&self) -> f32 {
        let best = self.all.first();
        best.map_or(0.0, |it| (it.mend.worth / it.rarity.sqrt()).min(1.0))
    }

    /// Proves edits that seem to help, if they could change the ranking.
    pub(super) fn consider(&mut self, base: &Base<'_>, edits: &[&Edit], effect: Effect) {
        let reach = match effect {
            Effect::MendsAll => 1.0,
            Effect::Mends(1.0) => 0.5,
            Effect::Mends(share) => UNEXPLAINED * share,
            _ => return,
        };
        let weights = edits.iter().map(|edit| belief(edit) * SECOND_SLIP);
        let weight = base.weight * reach / SECOND_SLIP * weights.product::<f32>();
        if weight < RIVAL / 4.0 * self.best() {
            return;
        }
        let changes = edits.iter().fold(base.changes.clone(), |all, edit| {
            all.and(base.version, edit, base.origin)
        });
        let is_rival = |proof: &&Proof| {
            proof.mend.changes.pointers[0].loc == changes.pointers[0].loc && proof.weight >= weight
        };
        let most = if reach < 0.5 { 1 } else { MOST_FOR_A_ROW };
        if self.all.iter().filter(is_rival).count() >= most {
            return;
        }
        let all: Vec<Change> = edits.iter().flat_map(|it| it.changes.clone()).collect();
        let edited = base.version.listing.edited(&base.version.submission, &all);
        let Some(version) = Version::new(self.trials, edited.submission) else {
            return;
        };
        let gains = version.passes(self.trials) > self.passes;
        let is_clean = version.failures() == 0;
        let weight = if is_clean { weight / reach } else { weight };
        if is_clean || gains {
            self.all.push(Proof {
                mend: Mend {
                    changes,
                    reach: Certainty::MendsSome,
                    worth: 0.0,
                },
                weight,
                rarity: edits.iter().map(|edit| rarity(edit)).product(),
                oddness: version.oddness(),
                ungraded: is_clean.then_some(version.submission),
                notes: None,
                gains,
            });
            self.weigh();
            self.grade_best(1);
        }
    }

    /// Puts the worthiest first. A mend counts for less if it is odder than another, or than the
    /// submission.
    fn weigh(&mut self) {
        let fewest = self.all.iter().filter_map(|it| it.notes).min().unwrap_or(0);
        let oddness = |it: &Proof| it.oddness + NOTE * (it.notes.unwrap_or(fewest) - fewest) as f32;
        let usual = self
            .all
            .iter()
            .map(oddness)
            .fold(self.oddness + FORGIVEN, f32::min);
        for proof in &mut self.all {
            proof.mend.worth = proof.weight * proof.rarity * discount(oddness(proof) - usual);
        }
        self.all
            .sort_by(|a, b| b.mend.worth.total_cmp(&a.mend.worth));
    }

    /// Grades the best mend of each of the best `lines` lines.
    fn grade_best(&mut self, lines: usize) {
        loop {
            let mut met = BTreeSet::new();
            let all = self.all.iter().enumerate();
            let best = all.filter(|(_, it)| met.insert(it.mend.changes.pointers[0].loc));
            let found = best.take(lines).find(|(_, it)| it.ungraded.is_some());
            let is_first = self.all.iter().all(|it| it.notes.is_none());
            let may_work = self.trials.spent() < ALL_WORK * if is_first { 2 } else { 1 };
            let Some((at, _)) = found.filter(|_| may_work) else {
                return;
            };
            let proof = &mut self.all[at];
            let graded = self
                .trials
                .grade(&proof.ungraded.take().unwrap_or_default());
            proof.notes = Some(notes(&graded));
            if graded.passed() {
                proof.mend.reach = Certainty::MendsAll;
            } else if proof.gains && has_right_answers(&graded) {
                proof.mend.reach = Certainty::MendsAnswers;
                proof.oddness += MISSED;
            } else {
                self.all.remove(at);
            }
            self.weigh();
        }
    }

    pub(super) fn finish(mut self) -> Vec<Mend> {
        self.grade_best(MOST_GRADED);
        let sound = self
            .all
            .into_iter()
            .filter(|it| it.gains || it.notes.is_some());
        sound.map(|proof| proof.mend).collect()
    }
}

/// An edit's weight, times the suspicion of its place to the power of three quarters.
fn belief(edit: &Edit) -> f32 {
    let root = (edit.urgency / edit.weight).sqrt();
    edit.weight * root * root.sqrt()
}

/// A line can be added or moved in so many ways that one of them passes more often by luck.
fn rarity(edit: &Edit) -> f32 {
    match edit.changes[0] {
        Change::Insert { .. } => 0.25,
        Change::Move { .. } => 0.35,
        Change::Replace { .. } | Change::Drop { .. } => 1.0,
    }
}

/// How many lines earn a note.
fn notes(graded: &Graded) -> usize {
    let all = graded.tests.iter().flat_map(|test| &test.notes);
    let lines = all.filter_map(|note| Some((note.kind, note.at.as_ref()?.line)));
    lines.collect::<BTreeSet<_>>().len()
}

/// Whether no test has a problem but a budget or a rule.
fn has_right_answers(graded: &Graded) -> bool {
    let mut problems = graded.tests.iter().flat_map(|test| &test.problems);
    problems.all(|found| found.kind == Kind::OverBudget || graded.problems.contains(found))
}
