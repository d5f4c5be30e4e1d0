//! Weighs mends, findings and the slice against each other, and picks the lines to name.

use std::collections::BTreeMap;

use super::mend::{Found, Mend, Pointer, Side};
use super::version::Version;
use crate::asm::Loc;
use crate::diagnose::{Excerpt, Finding, Kind};
use crate::grading::binding::program::Submission;

use crate::grading::result::{Cause, Certainty, Suspect};

/// How many lines are named.
pub(crate) const MOST_NAMED: usize = 3;
/// A line with less than this part of the first one's score is not worth a student's time.
const WORTH_NAMING: f32 = 0.002;
/// What a mend still counts for other lines, once one of its own has been named.
const AFTER_NAMING: f32 = 0.05;
/// Hints count in full only beside a mend that is worth one over this.
const TRUST: f32 = 10.0;
/// The score of a line that breaks a rule.
const RULE: f32 = 100.0;
/// The score of a line that is merely on the failure's path.
const ON_PATH: f32 = 0.000_3;
/// What an edit counts for that only brings the failure nearer to passing.
const GAIN: f32 = 0.06;
/// What each further mend in the same place adds. Many are one idea, spelt in other ways.
const AGREEMENT: f32 = 0.35;

/// A finding's line, and how likely it is to be the one at fault.
pub(crate) struct Report {
    pub loc: Loc,
    weight: f32,
    certainty: Certainty,
    cause: Cause,
}

impl Report {
    /// One for each of the submission's lines that a problem or note of a failed test names.
    pub(crate) fn of(found: &Finding, is_note: bool, submission: &Submission) -> Vec<Self> {
        let (weight, cause) = match found.kind {
            Kind::OverBudget | Kind::Assembly => return Vec::new(),
            Kind::Rule if found.step.is_none() => (RULE, Cause::Rule),
            Kind::CallOrJump => (0.2, Cause::Call),
            Kind::StaleRegister => (0.02, Cause::Unsaved),
            Kind::Uninitialised => (0.01, Cause::Operand),
            Kind::LostReturnAddress | Kind::ClobberedRegister => (0.005, Cause::Unsaved),
            Kind::BelowStack | Kind::CallerFrame | Kind::StackImbalance => (0.003, Cause::Stack),
            Kind::WrongOutput => (0.000_1, Cause::Unknown),
            _ => (0.001, Cause::Unknown),
        };
        // Right programs earn notes too.
        let weight = if is_note && found.kind == Kind::ClobberedRegister {
            weight / 10.0
        } else {
            weight
        };
        let certainty = if cause == Cause::Rule {
            Certainty::Refused
        } else {
            Certainty::Reported
        };
        let own = found.at.iter().map(|at| (at, weight, certainty, cause));
        let related = found.related.iter().map(|it| {
            (
                &it.at,
                f32::min(weight / 3.0, 0.01),
                Certainty::Ran,
                Cause::Unknown,
            )
        });
        let report = |(at, weight, certainty, cause): (&Excerpt, _, _, _)| {
            let file = submission
                .files
                .iter()
                .position(|file| file.name == at.file)?;
            let loc = Loc {
                file: crate::asm::FileId(file as u32),
                line: at.line,
            };
            Some(Self {
                loc,
                weight,
                certainty,
                cause,
            })
        };
        own.chain(related.filter(|_| cause != Cause::Rule))
            .filter_map(report)
            .collect()
    }
}

pub(crate) struct Ranking<'r> {
    version: &'r Version,
    reports: &'r [Report],
    /// Each mend, with its worth.
    mends: Vec<(&'r Mend, f32)>,
    /// What each line scores with no mend.
    hints: BTreeMap<Loc, f32>,
}

impl<'r> Ranking<'r> {
    pub(crate) fn new(version: &'r Version, found: &'r Found, reports: &'r [Report]) -> Self {
        let mends = found.mends.iter().map(|mend| (mend, mend.worth));
        let rows = version.listing.rows.iter().zip(&found.suspicions);
        let on_path = rows.map(|(row, suspicion)| (row.span.loc, ON_PATH * suspicion));
        let gains = found.gains.iter().map(|&(loc, gain)| (loc, GAIN * gain));
        let reported = reports.iter().map(|report| (report.loc, report.weight));
        // However slight a mend is, one that passes every test says more than a hint does.
        let whole = found
            .mends
            .iter()
            .find(|mend| mend.reach == Certainty::MendsAll);
        let trust = whole.map_or(1.0, |mend| (TRUST * mend.worth).min(1.0));
        let mut ranking = Self {
            version,
            reports,
            mends: mends.collect(),
            hints: BTreeMap::new(),
        };
        for sort in [Vec::from_iter(on_path), gains.collect(), reported.collect()] {
            let mut best: BTreeMap<Loc, f32> = BTreeMap::new();
            for (loc, score) in sort {
                best.entry(loc)
                    .and_modify(|it| *it = it.max(score))
                    .or_insert(score);
            }
            for (loc, score) in best {
                *ranking.hints.entry(loc).or_default() +=
                    score * if score < RULE { trust } else { 1.0 };
            }
        }
        ranking
    }

    pub(crate) fn suspects(&self) -> Vec<Suspect> {
        let (mut named, mut suspects, mut least) = (Vec::new(), Vec::new(), 0.0);
        while suspects.len() < MOST_NAMED {
            let scores = self.scores(&named).into_iter().rev();
            let scores = scores.filter(|(loc, score)| !named.contains(loc) && *score > least);
            let Some((loc, score)) = scores.max_by(|a, b| a.1.total_cmp(&b.1)) else {
                break;
            };
            named.push(loc);
            suspects.extend(self.suspect(loc));
            least = f32::max(least, score.min(1.0) * WORTH_NAMING);
        }
        suspects
    }

    fn scores(&self, named: &[Loc]) -> BTreeMap<Loc, f32> {
        let mut votes: BTreeMap<(Loc, Side), Vec<f32>> = BTreeMap::new();
        for &(mend, worth) in &self.mends {
            let pointers = &mend.changes.pointers;
            let is_spent = pointers.iter().any(|it| named.contains(&it.loc));
            for (at, pointer) in pointers.iter().enumerate() {
                if pointers[..at].iter().all(|it| it.loc != pointer.loc) {
                    let vote = worth * pointer.share * if is_spent { AFTER_NAMING } else { 1.0 };
                    votes
                        .entry((pointer.loc, pointer.side))
                        .or_default()
                        .push(vote);
                }
            }
        }
        let mut scores = self.hints.clone();
        for ((loc, _), votes) in votes {
            let best = votes.iter().copied().fold(0.0, f32::max);
            *scores.entry(loc).or_default() +=
                best + AGREEMENT * (votes.iter().sum::<f32>() - best);
        }
        scores
    }

    /// `None` if nothing true and useful can be said of the line.
    fn suspect(&self, loc: Loc) -> Option<Suspect> {
        let at = excerpt(&self.version.submission, loc);
        let pointing = self.mends.iter().rev().filter_map(|&(mend, worth)| {
            let pointer = mend.changes.pointers.iter().find(|it| it.loc == loc)?;
            Some((mend, pointer, worth * pointer.share))
        });
        let best = pointing.max_by(|a, b| a.2.total_cmp(&b.2));
        let reports = self.reports.iter().rev().filter(|report| report.loc == loc);
        let report = reports.max_by(|a, b| a.weight.total_cmp(&b.weight));
        if let Some((mend, pointer, worth)) = best
            && report.is_none_or(|it| {
                it.weight < RULE && mend.reach == Certainty::MendsAll || it.weight < 10.0 * worth
            })
        {
            return Some(mended(at, mend, pointer));
        } else if let Some(report) = report.filter(|it| it.certainty != Certainty::Ran) {
            return Some(Suspect::new(at, report.certainty, report.cause));
        }
        let (rows, trace) = (
            &self.version.listing.rows,
            &self.version.focus.as_ref()?.trace,
        );
        let row = rows.iter().rposition(|row| row.span.loc == loc)?;
        let certainty = match () {
            _ if trace.parts[row].bearing > 0.0 => Certainty::OnPath,
            _ if trace.rows[row].ran() => Certainty::Ran,
            _ => return None,
        };
        Some(Suspect::new(at, certainty, Cause::Unknown))
    }
}

fn excerpt(submission: &Submission, loc: Loc) -> Excerpt {
    crate::diagnose::excerpt(&crate::asm::Sources::new(submission.files.clone()), loc)
}

fn mended(at: Excerpt, mend: &Mend, pointer: &Pointer) -> Suspect {
    let question = pointer.idea.question();
    Suspect {
        question: match pointer.side {
            Side::On => question.to_owned(),
            Side::Before => format!("something may be missing before this line: {question}"),
            Side::After | Side::Gains => {
                format!("something may be missing after this line: {question}")
            }
        },
        edit: Some(mend.changes.descriptions.join("; ")),
        ..Suspect::new(at, mend.certainty(pointer), pointer.idea.cause)
    }
}
