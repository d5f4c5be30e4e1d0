//! Puts a cache's misses into a finding about a budget.

use super::{Conflict, MissCount, MissKind, Misses};
use crate::diagnose::{Excerpt, Finding, Inquiry, Profile, Scene, counted, grouped};
use crate::machine::{CacheId, Cost, Hierarchy, Measure};

const ARRAYS_TOLD: usize = 3;
const CONFLICTS_TOLD: usize = 2;
/// So few misses are only the cold start.
const FEW_MISSES: u64 = 8;

/// The misses that put a run over a budget.
pub(crate) struct Excess {
    misses: Misses,
    /// Whether the run touches too many lines, in whatever order.
    is_cold: bool,
}

impl Inquiry<'_> {
    /// `None` if no cache is to blame for the run's having more of `measure` than `allowed`.
    pub(crate) fn excess(
        &mut self,
        measure: Measure,
        allowed: u64,
        run: &Profile,
    ) -> Option<Excess> {
        let misses = self.misses(match measure {
            Measure::Cycles => costly_cache(&run.total, &run.hierarchy)?,
            _ => CacheId::missed_in(measure)?,
        })?;
        let (cold, again) = (misses.total.cold, misses.total.again());
        let is_cold = match measure {
            Measure::Cycles if cold > 2 * again => return None,
            Measure::Cycles => false,
            _ => cold > allowed.max(again) || again == 0,
        };
        (cold + again > 0).then_some(Excess { misses, is_cold })
    }
}

impl Excess {
    /// The misses of a line that another order of the accesses could save.
    pub(crate) fn avoidable_at(&self, at: &Excerpt) -> u64 {
        let count = self.misses.of_line(at).filter(|_| !self.is_cold);
        count.map_or(0, |count| count.again())
    }

    pub(crate) fn add_to(self, mut finding: Finding, scene: &Scene<'_>) -> Finding {
        let Self { misses, is_cold } = self;
        let own = finding.at.iter().zip(&mut finding.label);
        let others = finding.related.iter_mut().map(|it| (&it.at, &mut it.label));
        for (at, label) in own.chain(others) {
            if let Some(count) = misses.of_line(at).filter(|_| !misses.is_partial) {
                *label += &format!(" (misses: {})", count.by_kind());
            }
        }
        finding.details.push(misses.summary());
        let arrays = misses.arrays.iter().take(ARRAYS_TOLD);
        let arrays = arrays.map(|it| format!("{}: {}", in_sentence(&it.name), it.count.by_kind()));
        finding.details.push(arrays.collect::<Vec<_>>().join("; "));
        finding.details.extend(misses.rivalries(CONFLICTS_TOLD));
        Finding {
            help: Some(misses.advice(is_cold, &scene.distance(misses.stride))),
            misses: Some(misses.into()),
            ..finding
        }
    }
}

/// The nearest cache whose misses cost the most, if that is a quarter of the cycles.
fn costly_cache(cost: &Cost, hierarchy: &Hierarchy) -> Option<CacheId> {
    use Measure::{L2, L2Fetches, L3, L3Fetches, Ram, RamFetches};
    let prices = hierarchy.prices();
    let lost = |cache: CacheId| -> u64 {
        let beyond: &[Measure] = match cache {
            CacheId::Icache => &[L2Fetches, L3Fetches, RamFetches],
            _ => &[L2, L3, Ram][cache as usize..],
        };
        let charges = cost.charges(&prices);
        let charges = charges.filter(|charge| beyond.contains(&charge.measure));
        charges.map(|charge| charge.cycles()).sum()
    };
    CacheId::nearest(hierarchy)
        .filter(|cache| cost.of(cache.misses()) > FEW_MISSES)
        .max_by_key(|&cache| lost(cache))
        .filter(|&cache| lost(cache) >= cost.cycles / 4)
}

/// No label has a space in it, and all other names do.
fn in_sentence(name: &str) -> String {
    match name.contains(' ') {
        true => name.to_owned(),
        false => format!("`{name}`"),
    }
}

impl MissCount {
    /// Such as `2 cold, 14 conflict`.
    pub(crate) fn by_kind(&self) -> String {
        let counts = [self.cold, self.capacity, self.conflict];
        let kinds = MissKind::ALL.into_iter().zip(counts);
        let kinds = kinds.filter(|&(_, count)| count > 0);
        let told = kinds.map(|(kind, count)| format!("{} {}", grouped(count), kind.name()));
        told.collect::<Vec<_>>().join(", ")
    }
}

impl Misses {
    fn of_line(&self, at: &Excerpt) -> Option<MissCount> {
        let mut lines = self.lines.iter();
        let line = lines.find(|line| (&line.at.file, line.at.line) == (&at.file, at.line));
        line.map(|line| line.count)
    }

    /// Such as `L1 missed 16 times in 32: 2 cold, 14 conflict`.
    pub(crate) fn summary(&self) -> String {
        let (name, total) = (self.cache.name(), self.total);
        let visits = grouped(total.hits + total.misses());
        let (missed, kinds) = (counted(total.misses(), "time"), total.by_kind());
        match (total.misses(), self.is_partial) {
            (0, _) => format!("{name} never missed"),
            (_, false) => format!("{name} missed {missed} in {visits}: {kinds}"),
            (_, true) => format!(
                "{name} missed {missed} in its first {visits}: {kinds}; the rest of the run touches too many lines to follow"
            ),
        }
    }

    /// A sentence for each of the pairs of arrays that evict each other most.
    pub(crate) fn rivalries(&self, most: usize) -> impl Iterator<Item = String> {
        let all = &self.conflicts;
        let told = all.iter().enumerate().filter_map(|(index, one)| {
            let is_reverse =
                |other: &Conflict| (&other.by, &other.evicted) == (&one.evicted, &one.by);
            let reverse = all[index + 1..].iter().find(|other| is_reverse(other));
            (!all[..index].iter().any(is_reverse)).then(|| rivalry(one, reverse))
        });
        told.take(most)
    }

    /// For the kind of miss that there is most to be gained on.
    fn advice(&self, is_cold: bool, apart: &str) -> String {
        let (total, is_code) = (self.total, self.cache == CacheId::Icache);
        let advice = match (total.conflict > total.capacity, is_code) {
            (_, true) if is_cold => {
                "most misses are the first fetch of a cache line: run less code"
            }
            (_, false) if is_cold => {
                "most misses are the first use of a cache line: touch less memory, or keep what you use closer together"
            }
            (true, true) => "put code that runs together side by side",
            (true, false) => "finish with one cache line before using another of its set",
            (false, true) => {
                "the loop does not fit in the cache: make it shorter, or split it in two"
            }
            (false, false) => {
                "cache lines are evicted before they are used again: walk memory in the order that it is laid out, and finish with each part before going on"
            }
        };
        match total.conflict > total.capacity && !is_cold {
            true => {
                format!("the cache has room, but addresses {apart} apart share a set: {advice}")
            }
            false => advice.to_owned(),
        }
    }
}

fn rivalry(one: &Conflict, reverse: Option<&Conflict>) -> String {
    let (first, [evicted, by]) = (
        &one.first,
        [&one.evicted, &one.by].map(|it| in_sentence(it)),
    );
    let misses = one.misses + reverse.map_or(0, |other| other.misses);
    let deed = match reverse {
        Some(_) => format!("{evicted} and {by} evict each other"),
        None if evicted == by => format!("{by} evicts its own lines"),
        None => format!("{by} evicts {evicted}"),
    };
    let line = first.at.as_ref();
    let line = line.map_or_else(String::new, |at| format!(", first by line {}", at.line));
    format!(
        "`{}` and `{}` share set {}: {deed} ({} {}{line})",
        first.evicted,
        first.by,
        first.set,
        grouped(misses),
        if misses == 1 { "miss" } else { "misses" },
    )
}
