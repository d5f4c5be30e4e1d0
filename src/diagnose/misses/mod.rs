//! Why a cache missed: cold, capacity or conflict, by line and by array, and who evicted whom.

mod arrays;
mod census;
mod follower;
mod history;
mod words;

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

pub(crate) use self::arrays::{ArrayId, Arrays, Spot};
pub(crate) use self::follower::Follower;
pub(crate) use self::history::MissKind;
use super::Excerpt;
use crate::machine::CacheId;

/// The misses of one cache in one run. Each list has the worst first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Misses {
    pub cache: CacheId,
    #[serde(flatten)]
    pub total: MissCount,
    /// The run touched too many lines, and only its start is told of.
    pub is_partial: bool,
    /// Addresses this many bytes apart share a set.
    pub stride: u64,
    pub lines: Vec<LineMisses>,
    pub arrays: Vec<ArrayMisses>,
    pub conflicts: Vec<Conflict>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MissCount {
    pub hits: u64,
    pub cold: u64,
    pub capacity: u64,
    pub conflict: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LineMisses {
    #[serde(flatten)]
    pub at: Excerpt,
    #[serde(flatten)]
    pub count: MissCount,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ArrayMisses {
    /// A label, an argument such as `arg1`, or words such as `the stack`.
    pub name: String,
    #[serde(flatten)]
    pub count: MissCount,
}

/// The conflict misses of one array that another, or the same one, caused.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conflict {
    pub evicted: String,
    pub by: String,
    pub misses: u64,
    pub first: Eviction,
}

/// One element's line made room for another's, and was needed again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Eviction {
    /// Such as `A[0]`.
    pub evicted: String,
    pub by: String,
    pub set: u64,
    /// The student's line that evicted it.
    #[serde(flatten)]
    pub at: Option<Excerpt>,
}

impl MissCount {
    pub fn misses(&self) -> u64 {
        self.cold + self.capacity + self.conflict
    }

    /// The misses of lines that had been in the cache before.
    pub(crate) fn again(&self) -> u64 {
        self.capacity + self.conflict
    }

    /// `None` is a hit.
    #[inline]
    pub(crate) fn add(&mut self, miss: Option<MissKind>) {
        *match miss {
            None => &mut self.hits,
            Some(MissKind::Cold) => &mut self.cold,
            Some(MissKind::Capacity) => &mut self.capacity,
            Some(MissKind::Conflict) => &mut self.conflict,
        } += 1;
    }
}

impl AddAssign for MissCount {
    fn add_assign(&mut self, other: Self) {
        self.hits += other.hits;
        self.cold += other.cold;
        self.capacity += other.capacity;
        self.conflict += other.conflict;
    }
}

impl Misses {
    pub(crate) fn excerpts_mut(&mut self) -> impl Iterator<Item = &mut Excerpt> {
        let evictors = self.conflicts.iter_mut().flat_map(|it| &mut it.first.at);
        self.lines.iter_mut().map(|it| &mut it.at).chain(evictors)
    }
}
