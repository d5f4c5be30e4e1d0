//! One level of cache. It starts sparse, and is packed once a run has used it enough to repay that.

use super::names::Names;
use super::packed::Packed;
use super::sparse::Sparse;
use super::{Access, Geometry};
use crate::machine::{CacheShape, Level};

/// The look-ups for each set that cost about as much as packing does.
const LOOK_UPS_BEFORE_PACKING: usize = 4;

#[derive(Clone, Debug)]
pub(super) struct Cache {
    pub level: Level,
    pub geometry: Geometry,
    /// Empty while there is a packed form.
    sparse: Sparse,
    packed: Option<Packed>,
    /// The look-ups that are left before it is packed, if it is to be.
    patience: Option<usize>,
}

impl Cache {
    pub(super) fn new(level: Level, shape: CacheShape) -> Self {
        let geometry = Geometry {
            sets: shape.sets() as usize,
            ways: shape.ways as usize,
            line_shift: shape.line.trailing_zeros(),
        };
        let mut cache = Self {
            level,
            geometry,
            sparse: Sparse::new(geometry),
            packed: None,
            patience: None,
        };
        cache.empty();
        cache
    }

    pub(super) fn empty(&mut self) {
        self.sparse.empty();
        self.packed = None;
        self.patience =
            Packed::suits(self.geometry).then_some(LOOK_UPS_BEFORE_PACKING * self.geometry.sets);
    }

    /// Looks up each access in turn, moves those that miss to the front, and counts them.
    pub(super) fn filter(&mut self, accesses: &mut [Access], names: &Names) -> usize {
        if let Some(patience) = self.patience {
            self.patience = patience.checked_sub(accesses.len());
            if self.patience.is_none() {
                self.refill(names, Some(Packed::new(self.geometry)));
            }
        }
        match &mut self.packed {
            Some(packed) => packed.filter(self.geometry, accesses),
            None => self.sparse.filter(self.geometry, accesses, names),
        }
    }

    /// The address of each line that it holds, by set and then oldest first. Using them in that
    /// order makes an empty cache equal to this one.
    pub(super) fn lines(&self, names: &Names) -> Vec<u64> {
        match &self.packed {
            Some(packed) => packed.lines(self.geometry, names),
            None => self.sparse.lines(self.geometry),
        }
    }

    #[cold]
    fn refill(&mut self, names: &Names, packed: Option<Packed>) {
        let lines = self.lines(names).into_iter();
        let mut accesses: Vec<Access> = lines.map(|line| names.access(line)).collect();
        self.sparse.empty();
        (self.packed, self.patience) = (packed, None);
        self.filter(&mut accesses, names);
    }

    /// Keeps it sparse until it is emptied.
    pub(super) fn unpack(&mut self, names: &Names) {
        self.patience = None;
        if self.packed.is_some() {
            self.refill(names, None);
        }
    }
}
