//! Looks for two edits where no one is enough.

use super::mend::Changes;
use super::proofs::{Base, SECOND_SLIP};
use super::search::{Search, Tried};
use super::sieve::{Effect, Sieve};
use super::version::Version;
use super::work::{PAIRS, SECOND_ROUND};
use crate::asm::Loc;
use crate::grading::edits::Edit;

/// How many edits of one row get a round of their own, and how many in all.
const MOST_OF_A_ROW: usize = 2;
const MOST_SEEDS: usize = 12;
const MOST_PAIRED: usize = 160;

/// How much an effect says for an edit that is not enough by itself.
fn headway(effect: Effect) -> f32 {
    match effect {
        Effect::Mends(share) => 1.0 + 2.0 * share * share,
        Effect::Nears(gain) if gain > 0.0 => 0.05 + gain.min(1.0),
        Effect::Nears(loss) if loss > -0.1 => 0.03,
        _ => 0.0,
    }
}

impl Search<'_> {
    /// Goes on from each of the edits that help most, and gives their lines and their promise.
    pub(super) fn second_round(&mut self, tried: &Tried) -> Vec<(Loc, f32)> {
        if self.is_convinced() {
            return Vec::new();
        }
        let (trials, original, seeds) = (self.trials, self.original, self.seeds(tried));
        for (rank, &(seed, _)) in seeds.iter().take(MOST_SEEDS).enumerate() {
            let left = self.bound(SECOND_ROUND).saturating_sub(trials.spent());
            let weight = seed.weight * SECOND_SLIP;
            if left == 0 || self.proofs.best() > weight / 3.0 {
                continue;
            }
            let edited = original.listing.edited(&original.submission, &seed.changes);
            let Some(version) = Version::new(trials, edited.submission.clone()) else {
                continue;
            };
            let named = if edited.keeps_lines() {
                self.named
            } else {
                &[]
            };
            let base = Base {
                version: &version,
                leads: version.leads(trials, named),
                changes: Changes::default().and(original, seed, &|loc| loc),
                weight,
                origin: &|loc| edited.origin(loc),
            };
            let share = (left / 4).min(SECOND_ROUND / (12 + 4 * rank as u64));
            self.round(&base, &[0.03], trials.spent() + share);
        }
        let line = |seed: &Edit| original.listing.rows[seed.changes[0].row()].span.loc;
        seeds.iter().map(|it| (line(it.0), it.1)).collect()
    }

    /// The edits that may undo one slip of two, each with its promise, the greatest first.
    fn seeds<'e>(&self, tried: &'e Tried) -> Vec<(&'e Edit, f32)> {
        let promise = |(edit, effect): &'e (Edit, Effect)| {
            (edit, edit.urgency.min(2.0 * edit.weight) * headway(*effect))
        };
        let mut all: Vec<_> = tried.iter().map(promise).filter(|it| it.1 > 0.0).collect();
        all.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut counts = vec![0; self.original.listing.rows.len()];
        all.retain(|(edit, _)| {
            counts[edit.changes[0].row()] += 1;
            counts[edit.changes[0].row()] <= MOST_OF_A_ROW
        });
        all
    }

    /// Two slips can each spoil every test, so that mending one alone shows no gain.
    pub(super) fn pairs(&mut self, base: &Base<'_>, tried: &Tried) {
        let sieve = Sieve::new(self.trials, base.version, self.reference, &base.leads);
        let Some(mut sieve) = sieve.filter(|_| self.proofs.best() < SECOND_SLIP * 0.05) else {
            return;
        };
        let code = base.version.listing.code;
        let edits = tried.iter().map(|it| &it.0);
        let edits = edits.filter(|edit| matches!(&edit.changes[..], [it] if it.row() < code));
        let all: Vec<_> = edits.take(2 * MOST_PAIRED).collect();
        let mut bench = sieve.bench(all.iter().flat_map(|edit| &edit.changes));
        let mut pairs: Vec<_> = (0..all.len())
            .flat_map(|a| (0..a.min(MOST_PAIRED)).map(move |b| (a, b)))
            .collect();
        // One misunderstanding often shows in two places.
        let unlike = |a: usize, b: usize| if all[a].idea == all[b].idea { 1 } else { 3 };
        pairs.sort_by_cached_key(|&(a, b)| (a + 20) * (b + 20) * unlike(a, b));
        for pair in pairs.into_iter().map(|(a, b)| [all[b], all[a]]) {
            let changes = pair.map(|edit| edit.changes[0].clone());
            if self.trials.spent() > self.bound(PAIRS) || self.is_convinced() {
                break;
            } else if changes[0].row() != changes[1].row() {
                let effect = sieve.effect(bench.as_mut(), &changes);
                self.proofs.consider(base, &pair, effect);
            }
        }
    }
}
