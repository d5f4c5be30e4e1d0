//! Runs edits of one version, for what each does to its tests.

use rustc_hash::FxHashMap;

use super::bench::{Bench, Verdicts};
use super::input::Outcome;
use super::shortcuts::{Likeness, Shortcut, Shortcuts};
use super::trials::Trials;
use super::version::{Focus, Version};
use super::work;
use crate::grading::edits::{Change, Leads, Reference};

/// An edit's run may take this many instructions more than twice the longest that ended.
const SLACK: u64 = 500;
/// For runs longer than this, it pays to assemble each edit and use the fast engine.
const LONGEST_ON_BENCH: u64 = 8_000;

/// What an edit does to the visible tests.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Effect {
    /// It does not assemble, or it breaks what was right.
    Harms,
    /// The failure is just as it was.
    None,
    /// The failing run did not end in time.
    Unknown,
    /// The failure stays, but so much more of what it expects is there.
    Nears(f32),
    /// It mends the failure, and this part of all those of the same function.
    Mends(f32),
    MendsAll,
}

pub(crate) struct Sieve<'s> {
    trials: &'s Trials<'s>,
    version: &'s Version,
    focus: &'s Focus,
    reference: &'s Reference,
    shortcuts: Shortcuts<'s>,
    known: FxHashMap<Likeness, Effect>,
    verdicts: Verdicts,
    /// The inputs that pass, the one that an edit broke last in front.
    passing: Vec<usize>,
    /// Those that fail, or have not been tried.
    others: Vec<usize>,
    longest: u64,
    /// The instructions that an edit gets for the failing run.
    allowance: u64,
}

impl<'s> Sieve<'s> {
    pub(crate) fn new(
        trials: &'s Trials<'s>,
        version: &'s Version,
        reference: &'s Reference,
        leads: &'s Leads,
    ) -> Option<Self> {
        let focus = version.focus.as_ref()?;
        let right = version.outcomes.iter().filter(|it| it.1.is_right);
        let passing: Vec<_> = right.map(|it| it.0).collect();
        let others =
            (0..trials.inputs.len()).filter(|it| *it != focus.input && !passing.contains(it));
        let ended = version.outcomes.iter().filter(|it| it.1.ended);
        let own = u64::from(!focus.outcome.was_cut_short) * focus.outcome.length;
        let longest = (ended.map(|it| it.1.length)).fold(own.min(LONGEST_ON_BENCH / 4), u64::max);
        Some(Self {
            trials,
            version,
            focus,
            reference,
            shortcuts: Shortcuts {
                listing: &version.listing,
                parts: &focus.trace.parts,
                leads,
            },
            known: FxHashMap::default(),
            verdicts: Verdicts::default(),
            others: others.collect(),
            passing,
            longest,
            allowance: match focus.outcome.ended {
                true => SLACK + (2 * longest).min(4 * own + SLACK),
                false => 3 * SLACK + 2 * longest,
            },
        })
    }

    /// A bench for all these changes, unless the runs are too long for one.
    pub(crate) fn bench<'c>(
        &mut self,
        changes: impl Iterator<Item = &'c Change>,
    ) -> Option<Bench<'s>> {
        let (submission, listing) = (&self.version.submission, &self.version.listing);
        let changes = changes.filter(|it| Bench::takes(listing, std::slice::from_ref(it)));
        let source = (listing, self.reference);
        // A detour would part a branch from its delay slot.
        let has_slots = listing.rows.iter().any(|row| row.acts.has_slot);
        (self.allowance < 2 * LONGEST_ON_BENCH && !has_slots)
            .then(|| Bench::new(self.trials, submission, source, changes, &mut self.verdicts))?
    }

    pub(crate) fn effect(&mut self, bench: Option<&mut Bench<'_>>, changes: &[Change]) -> Effect {
        let Some(bench) = bench.filter(|_| Bench::takes(&self.version.listing, changes)) else {
            return self.effect_in_source(changes, self.allowance);
        };
        self.trials.spend(work::SHORTCUT);
        let shortcut = match changes {
            [change] => self.shortcuts.of(bench, change),
            _ => None,
        };
        let likeness = match shortcut {
            Some(Shortcut::Idle) => return Effect::None,
            Some(Shortcut::Senseless) => return Effect::Harms,
            Some(Shortcut::Like(likeness)) => Some(likeness),
            None => None,
        };
        // Gaps that are alike in the failing run may differ in another.
        match likeness.as_ref().and_then(|it| self.known.get(it)) {
            Some(Effect::Mends(_) | Effect::MendsAll) | None => {}
            Some(&effect) => return effect,
        }
        let (trials, focus) = (self.trials, self.focus);
        let Some(detours) = bench.detours(trials, changes.iter()) else {
            return Effect::Harms;
        };
        let effect = self.judge(self.allowance, |input, most| {
            bench.run(trials, &detours, input, most, focus)
        });
        self.known.extend(likeness.map(|it| (it, effect)));
        effect
    }

    /// Assembles the edit for itself, and lets its first run take `most` instructions.
    pub(crate) fn effect_in_source(&mut self, changes: &[Change], most: u64) -> Effect {
        let (trials, listing) = (self.trials, &self.version.listing);
        let in_code = changes.iter().filter(|it| it.row() < listing.code);
        let mut texts = in_code.filter_map(Change::text);
        trials.spend(work::TEXT);
        if !texts.all(|text| self.reference.admits(text)) {
            return Effect::Harms;
        }
        match trials.build(&listing.edited(&self.version.submission, changes).submission) {
            Some(mut program) => self.judge(most, |input, most| {
                Some(trials.outcome_of(&mut program, input, most))
            }),
            None => Effect::Harms,
        }
    }

    /// `run` gives nothing for a run that it has given up as worse.
    fn judge(&mut self, most: u64, mut run: impl FnMut(usize, u64) -> Option<Outcome>) -> Effect {
        /// After so many failures, the rest are taken to fail too.
        const MOST_FAILURES: usize = 4;
        let before = self.focus.outcome;
        let first = match run(self.focus.input, most) {
            None => return Effect::Harms,
            Some(first) if first.is_right => first,
            Some(first) if first.fingerprint == before.fingerprint => return Effect::None,
            Some(first) if first.was_cut_short => return Effect::Unknown,
            Some(first) => return Effect::Nears(first.closeness - before.closeness),
        };
        let most = (20 * (self.longest.max(first.length) + SLACK)).min(self.trials.patience);
        let mut passes = |input: usize| run(input, most).is_some_and(|it| it.is_right);
        if let Some(broken) = self.passing.iter().position(|&input| !passes(input)) {
            self.passing[..=broken].rotate_right(1);
            return Effect::Harms;
        }
        let test = |input: usize| self.trials.inputs[input].test;
        let (mut failed, mut mended, mut missed) = (0, 1, 0);
        for inputs in self.others.chunk_by(|&a, &b| test(a) == test(b)) {
            let is_right = failed < MOST_FAILURES && inputs.iter().all(|&input| passes(input));
            failed += usize::from(!is_right);
            if self.trials.call_alike(inputs[0], self.focus.input) {
                *if is_right { &mut mended } else { &mut missed } += 1;
            }
        }
        if failed > 0 {
            return Effect::Mends(mended as f32 / (mended + missed) as f32);
        }
        // Any other mend takes about as long as this one.
        self.allowance = self.allowance.min(2 * first.length + SLACK / 5);
        Effect::MendsAll
    }
}
