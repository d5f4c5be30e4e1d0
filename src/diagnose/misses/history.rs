//! What has become of every line that a cache was asked for, and so why it misses.

use rustc_hash::FxHashMap;

use super::arrays::Spot;
use crate::machine::{CacheShape, Outcome};

/// The lines that are followed, in some 40 MB.
const MOST_LINES: usize = 1 << 19;
const NONE: u32 = u32::MAX;

/// In order of how much a program can do about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum MissKind {
    /// The line has never been in the cache.
    Cold,
    /// It would miss too in an LRU cache of the same size with one set.
    Capacity,
    /// It would not.
    Conflict,
}

impl MissKind {
    pub(crate) const ALL: [Self; 3] = [Self::Cold, Self::Capacity, Self::Conflict];

    pub(crate) fn name(self) -> &'static str {
        ["cold", "capacity", "conflict"][self as usize]
    }
}

/// One use of a line.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Use {
    pub spot: Spot,
    /// The student's instruction that answers for it.
    pub pc: u64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Verdict {
    /// `None` for a hit.
    pub miss: Option<MissKind>,
    /// The last use of this line before it was evicted, and the use that evicted it.
    pub lost: Option<(Spot, Use)>,
    /// The last use of the line that made room for this one.
    pub evicted: Option<Spot>,
}

#[derive(Clone, Debug)]
struct Record {
    last: Spot,
    evictor: Use,
    /// Its neighbours in the cache with one set, while it is there.
    newer: u32,
    older: u32,
    is_recent: bool,
}

#[derive(Clone, Debug)]
pub(super) struct History {
    shape: CacheShape,
    places: FxHashMap<u64, u32>,
    records: Vec<Record>,
    newest: u32,
    oldest: u32,
    /// The free lines of the cache with one set.
    room: u64,
}

impl History {
    pub(super) fn new(shape: CacheShape) -> Self {
        Self {
            shape,
            places: FxHashMap::default(),
            records: Vec::new(),
            newest: NONE,
            oldest: NONE,
            room: shape.size / shape.line,
        }
    }

    /// From then on it gives no verdict.
    pub(super) fn is_full(&self) -> bool {
        self.records.len() >= MOST_LINES
    }

    pub(super) fn bytes(&self) -> usize {
        self.records.len() * (size_of::<Record>() + 24)
    }

    pub(super) fn last_use(&self, line: u64) -> Option<Spot> {
        Some(self.records[*self.places.get(&line)? as usize].last)
    }

    #[inline]
    pub(super) fn note(&mut self, now: Use, outcome: Outcome) -> Option<Verdict> {
        if self.is_full() {
            return None;
        }
        let line = now.spot.address >> self.shape.line.trailing_zeros();
        let place = self.places.get(&line).copied();
        let record = place.map(|place| &self.records[place as usize]);
        let miss = match record {
            _ if outcome == Outcome::Hit => None,
            None => Some(MissKind::Cold),
            // With one set, only FIFO or chance can lose a recent line, and no set is to blame.
            Some(record) if record.is_recent && self.shape.sets() > 1 => Some(MissKind::Conflict),
            Some(_) => Some(MissKind::Capacity),
        };
        let lost = miss.and(record).map(|record| (record.last, record.evictor));
        let is_recent = record.is_some_and(|record| record.is_recent);
        if outcome != Outcome::Bypassed || is_recent {
            let place = place.unwrap_or_else(|| self.add(line));
            self.make_newest(place);
            if outcome != Outcome::Bypassed {
                self.records[place as usize].last = now.spot;
            }
        }
        let mut evicted = None;
        if let Outcome::Filled(Some(victim)) = outcome {
            let victim = &mut self.records[*self.places.get(&victim)? as usize];
            (victim.evictor, evicted) = (now, Some(victim.last));
        }
        Some(Verdict {
            miss,
            lost,
            evicted,
        })
    }

    fn add(&mut self, line: u64) -> u32 {
        let place = self.records.len() as u32;
        self.places.insert(line, place);
        self.records.push(Record {
            last: Spot::default(),
            evictor: Use::default(),
            newer: NONE,
            older: NONE,
            is_recent: false,
        });
        place
    }

    fn make_newest(&mut self, place: u32) {
        match self.records[place as usize].is_recent {
            _ if place == self.newest => return,
            true => self.unlink(place),
            false if self.room == 0 => self.unlink(self.oldest),
            false => self.room -= 1,
        }
        let older = std::mem::replace(&mut self.newest, place);
        let record = &mut self.records[place as usize];
        (record.newer, record.older, record.is_recent) = (NONE, older, true);
        match self.records.get_mut(older as usize) {
            Some(record) => record.newer = place,
            None => self.oldest = place,
        }
    }

    fn unlink(&mut self, place: u32) {
        let record = &mut self.records[place as usize];
        record.is_recent = false;
        let Record { newer, older, .. } = *record;
        match self.records.get_mut(newer as usize) {
            Some(record) => record.older = older,
            None => self.newest = older,
        }
        match self.records.get_mut(older as usize) {
            Some(record) => record.newer = newer,
            None => self.oldest = newer,
        }
    }
}
