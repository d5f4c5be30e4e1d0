//! Looks for edits that mend a submission, the most urgent first.

use super::mend::{Changes, Found};
use super::proofs::{Base, Proofs, RIVAL};
use super::sieve::{Effect, Sieve};
use super::trials::Trials;
use super::version::Version;
use super::work::{self, FIRST_ROUND};
use crate::asm::Loc;
use crate::grading::edits::{Edit, Reference, edits};

/// A program of fewer rows gets less work.
const FULL_SIZE: u64 = 60;
/// The work for the edits whose runs were cut short, and the least urgency of such an edit.
const PATIENCE: u64 = 4_000_000;
const WORTH_PATIENCE: f32 = 0.1;
/// The work of a round that has found a mend of weight 1. A slighter mend buys more.
const AFTER_A_MEND: u64 = 600_000;

/// How many edits share a bench. Its branches must reach across all their lines.
const BATCH: usize = 384;
/// It takes the place of [`RIVAL`] once the work that the best mend buys is spent.
const CLOSE_RIVAL: f32 = 0.3;
/// With a mend of this weight, no second slip is looked for.
pub(super) const CONVINCING: f32 = 0.03;
/// The least urgency of the edits that are made at first, and of those that are made if none of
/// them convinces.
const FLOORS: [f32; 2] = [0.02, 0.000_5];

pub(crate) struct Search<'s> {
    pub(super) trials: &'s Trials<'s>,
    pub(super) original: &'s Version,
    pub(super) reference: &'s Reference,
    /// Findings name these lines.
    pub(super) named: &'s [Loc],
    pub(super) proofs: Proofs<'s>,
}

pub(super) type Tried = Vec<(Edit, Effect)>;

impl<'s> Search<'s> {
    pub(crate) fn run(trials: &'s Trials<'s>, original: &'s Version, named: &[Loc]) -> Found {
        let reference = &Reference::new(trials.grader.isa(), &original.submission.files[0]);
        let mut search = Search {
            trials,
            original,
            reference,
            named,
            proofs: Proofs::new(trials, original),
        };
        let base = Base {
            version: original,
            leads: original.leads(trials, named),
            changes: Changes::default(),
            weight: 1.0,
            origin: &|loc| loc,
        };
        let tried = search.round(&base, &FLOORS, search.bound(FIRST_ROUND));
        let gains = search.second_round(&tried);
        search.pairs(&base, &tried);
        Found {
            mends: search.proofs.finish(),
            gains,
            suspicions: base.leads.rows,
        }
    }

    pub(super) fn bound(&self, full: u64) -> u64 {
        let rows = self.original.listing.code as u64;
        full / FULL_SIZE * FULL_SIZE.min(rows + 10)
    }

    pub(super) fn is_convinced(&self) -> bool {
        self.proofs.best() > CONVINCING
    }

    /// Tries single edits until the work reaches `end`, and gives what each did.
    pub(super) fn round(&mut self, base: &Base<'_>, floors: &[f32], end: u64) -> Tried {
        let (trials, listing, mut tried) = (self.trials, &base.version.listing, Vec::new());
        let Some(mut sieve) = Sieve::new(trials, base.version, self.reference, &base.leads) else {
            return tried;
        };
        let start = trials.spent();
        let is_over = |urgency: f32, best: f32| {
            let enough = start + (AFTER_A_MEND as f32 / best.max(0.01)) as u64;
            let share = if trials.spent() > enough {
                CLOSE_RIVAL
            } else {
                RIVAL
            };
            trials.spent() > end || base.weight * urgency < share * best
        };
        // Where no run ends, nothing says how long a right one is, so patience comes early.
        let is_blind = base.version.outcomes.iter().all(|it| !it.1.ended);
        let (mut owes_patience, mut ceiling) = (base.changes.pointers.is_empty(), f32::MAX);
        'tiers: for &floor in floors {
            if is_over(ceiling, self.proofs.best()) {
                break;
            }
            let floor = floor.max(RIVAL * self.proofs.best() / base.weight / 2.0);
            let all = edits(listing, self.reference, &base.leads, floor..ceiling);
            trials.spend(work::editing(listing.rows.len() as u64, all.len() as u64));
            ceiling = floor;
            for batch in all.chunks(BATCH) {
                let mut bench = None;
                for edit in batch {
                    let is_due = is_blind && edit.urgency < WORTH_PATIENCE;
                    let is_due = is_due && std::mem::take(&mut owes_patience);
                    if is_over(edit.urgency, self.proofs.best())
                        || is_due && self.patiently(base, &mut sieve, &mut tried)
                    {
                        break 'tiers;
                    }
                    let changes = batch.iter().flat_map(|edit| &edit.changes);
                    let bench = bench.get_or_insert_with(|| sieve.bench(changes));
                    let effect = sieve.effect(bench.as_mut(), &edit.changes);
                    self.proofs.consider(base, &[edit], effect);
                    if !matches!(effect, Effect::Harms | Effect::None) {
                        tried.push((edit.clone(), effect));
                    }
                }
            }
        }
        if owes_patience {
            self.patiently(base, &mut sieve, &mut tried);
        }
        tried
    }

    /// Gives more time to the likeliest edits whose runs were cut short, and says whether that has
    /// found a convincing mend.
    fn patiently(&mut self, base: &Base<'_>, sieve: &mut Sieve<'_>, tried: &mut Tried) -> bool {
        if self.is_convinced() {
            return false;
        }
        let end = self.trials.spent() + self.bound(PATIENCE);
        for (edit, effect) in tried.iter_mut().filter(|it| it.1 == Effect::Unknown) {
            let least = WORTH_PATIENCE.max(self.proofs.best() / 2.0);
            if self.trials.spent() > end || edit.urgency < least {
                break;
            }
            *effect = sieve.effect_in_source(&edit.changes, self.trials.patience / 4);
            self.proofs.consider(base, &[edit], *effect);
        }
        self.is_convinced()
    }
}
