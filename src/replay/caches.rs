//! What the nearest caches hold at the present step.

use super::Replay;
use super::access_map::{AccessMap, Mapper};
use crate::diagnose::{Arrays, Follower, MissKind, Spot};
use crate::grading::Place;
use crate::grading::result::Budget;
use crate::machine::{CacheId, CacheShape, Hierarchy, State};

/// What holds for a whole run whose caches are shown.
pub(super) struct CacheSurvey {
    arrays: Arrays,
    map: Option<AccessMap>,
}

/// Some of the ways of one set.
pub(crate) struct SetRow {
    pub set: u64,
    pub first_way: u64,
    /// `None` is an empty way.
    pub lines: Vec<Option<HeldLine>>,
    /// The last access came here.
    pub is_latest: bool,
}

pub(crate) struct HeldLine {
    /// Its first element.
    pub name: String,
    pub is_dirty: bool,
    /// The last access used it.
    pub is_latest: bool,
}

pub(crate) struct LastVisit {
    pub element: String,
    pub miss: Option<MissKind>,
    /// The first element of the line that made room.
    pub evicted: Option<String>,
}

pub(crate) struct SetsView {
    pub cache: CacheId,
    pub shape: CacheShape,
    pub rows: Vec<SetRow>,
    /// How many of `rows` stand side by side.
    pub abreast: u64,
    pub height: u64,
    pub last: Option<LastVisit>,
}

impl SetsView {
    const WAYS_IN_ROW: u64 = 4;
    const MOST_ROWS: u64 = 16;
    /// A small terminal has room for a column of so many.
    const FEW_SETS: u64 = 8;
}

/// A lab that leaves the caches as they are, and bounds no misses, is not about them.
pub(super) fn are_of_interest(hierarchy: &Hierarchy, budgets: &[Budget]) -> bool {
    let usual = Hierarchy::default();
    budgets
        .iter()
        .any(|it| CacheId::missed_in(it.measure).is_some())
        || hierarchy.caches != usual.caches
        || hierarchy.cache_options != usual.cache_options
}

/// One for each cache that is shown, that for data first.
pub(super) fn followers(start: &State) -> Vec<Follower> {
    let caches = CacheId::nearest(start.hierarchy());
    caches.filter_map(|it| Follower::new(it, start)).collect()
}

impl Replay {
    /// It plays the whole run once. `given` is the memory that the test names.
    pub(super) fn survey_caches(&mut self, given: Vec<Place>) -> CacheSurvey {
        self.starts.enter(0, self.process.state_mut());
        let given = given.into_iter().map(|place| (place.name, place.range));
        let arrays = Arrays::new(&self.scene(), self.state(), given);
        let mut for_data = followers(self.state()).into_iter();
        let map = for_data.find(|it| it.cache != CacheId::Icache).map(|it| {
            let mut mapper = Mapper::new(it, &arrays, self.total().instructions);
            for (index, leg) in self.legs.iter().enumerate() {
                if !mapper.has_given_up() {
                    self.starts.enter(index, self.process.state_mut());
                    let until = leg.last - index as u64;
                    self.process.machine.observe(until, &mut mapper);
                }
            }
            mapper.finish()
        });
        let map = map.filter(|map| !map.bands.is_empty());
        CacheSurvey { arrays, map }
    }

    pub(crate) fn access_map(&self) -> Option<&AccessMap> {
        self.caches.as_ref()?.map.as_ref()
    }

    /// One for each cache that is shown.
    pub(crate) fn cache_sets(&self) -> Vec<SetsView> {
        let Some(CacheSurvey { arrays, .. }) = &self.caches else {
            return Vec::new();
        };
        let followers = self.tracker.followers.iter();
        followers.map(|it| sets_of(it, arrays)).collect()
    }
}

/// Of many rows, the page that holds the last access.
fn sets_of(follower: &Follower, arrays: &Arrays) -> SetsView {
    let (sets, shape) = (follower.sets(), follower.sets().shape);
    let rows_of_set = shape.ways.div_ceil(SetsView::WAYS_IN_ROW);
    let all_rows = shape.sets() * rows_of_set;
    let latest = follower.latest.map(|it| sets.line_of(it.spot.address));
    let current = latest.map(|line| {
        let set = sets.set_of(line);
        let way = sets.held(set).iter().position(|way| way.line == line);
        set as u64 * rows_of_set + way.unwrap_or(0) as u64 / SetsView::WAYS_IN_ROW
    });
    let name = |spot: Spot| arrays.first_in_line(spot, shape.line);
    let row = |row: u64| {
        let (set, first_way) = (row / rows_of_set, row % rows_of_set * SetsView::WAYS_IN_ROW);
        let held = sets.held(set as usize);
        let line = |way: u64| {
            let way = held.get(way as usize)?;
            let (address, size) = (way.line * shape.line, 0);
            let spot = follower.last_use(way.line);
            Some(HeldLine {
                name: name(spot.unwrap_or(Spot { address, size })),
                is_dirty: way.is_dirty,
                is_latest: Some(way.line) == latest,
            })
        };
        let ways = first_way..shape.ways.min(first_way + SetsView::WAYS_IN_ROW);
        SetRow {
            set,
            first_way,
            lines: ways.map(line).collect(),
            is_latest: Some(row) == current,
        }
    };
    let abreast = match shape.ways == 1 && all_rows > SetsView::FEW_SETS {
        true => SetsView::WAYS_IN_ROW,
        false => 1,
    };
    let page = SetsView::MOST_ROWS * abreast;
    let first = current.unwrap_or(0) / page * page;
    let shown = first..all_rows.min(first + page);
    SetsView {
        cache: follower.cache,
        shape,
        rows: shown.map(row).collect(),
        abreast,
        height: all_rows.min(page).div_ceil(abreast),
        last: follower.latest.map(|visit| LastVisit {
            element: arrays.element(visit.spot),
            miss: visit.verdict.miss,
            evicted: visit.verdict.evicted.map(name),
        }),
    }
}
