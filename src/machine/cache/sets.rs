//! The sets of one cache.

use crate::machine::CacheShape;

/// A set gets its ways when it is first used, so a cache costs what a run touches to make, to
/// copy and to empty, however large it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sets<Way> {
    pub line_shift: u32,
    pub ways_in_set: usize,
    pub ways: Vec<Way>,
    count: u64,
    /// For each set, where it ends in `ways`; 0 if it is unused.
    ends: Vec<u32>,
    used: Vec<u32>,
}

impl<Way: Clone + Default> Sets<Way> {
    pub fn new(shape: CacheShape) -> Self {
        let count = shape.size / (shape.ways * shape.line);
        Self {
            line_shift: shape.line.trailing_zeros(),
            ways_in_set: shape.ways as usize,
            ways: Vec::new(),
            count,
            ends: vec![0; count as usize],
            used: Vec::new(),
        }
    }

    /// The tag of an address, which is never zero, and where its set ends in `ways`.
    #[inline(always)]
    pub fn locate(&mut self, address: u64) -> (u64, usize) {
        let line = address >> self.line_shift;
        let set = if self.count & (self.count - 1) == 0 {
            line & (self.count - 1)
        } else {
            line % self.count
        };
        let end = match self.ends[set as usize] {
            0 => self.open(set as usize),
            end => end as usize,
        };
        (line + 1, end)
    }

    #[inline(always)]
    pub fn address_of(&self, tag: u64) -> u64 {
        tag.wrapping_sub(1) << self.line_shift
    }

    #[cold]
    fn open(&mut self, set: usize) -> usize {
        self.ways
            .resize(self.ways.len() + self.ways_in_set, Way::default());
        self.ends[set] = self.ways.len() as u32;
        self.used.push(set as u32);
        self.ways.len()
    }

    pub fn empty(&mut self) {
        for set in self.used.drain(..) {
            self.ends[set as usize] = 0;
        }
        self.ways.clear();
    }
}
