//! The nearest cache. Each way holds the time of its last use, so a line never changes its way,
//! and a hit on a way that is already known is one store.

use super::sets::Sets;

/// Enough bits for the index of a way in its set.
const INDEX_BITS: u32 = 22;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Way {
    tag: u64,
    pub used: u64,
}

/// Where a line now lies.
#[derive(Clone, Copy)]
pub struct Placement {
    pub way: u32,
    /// On a miss, the address of the line that made room; nonsense if the way was empty.
    pub evicted: Option<u64>,
}

impl Sets<Way> {
    #[inline(always)]
    pub fn touch(&mut self, address: u64, now: u64) -> Placement {
        let (tag, end) = self.locate(address);
        let start = end - self.ways_in_set;
        let ways = &mut self.ways[start..end];
        // With the usual number of ways known to the compiler, the searches unroll.
        let index = match ways.as_array::<8>() {
            Some(ways) => choose(ways, tag),
            None => choose(ways, tag),
        };
        let old = std::mem::replace(&mut ways[index], Way { tag, used: now });
        Placement {
            way: (start + index) as u32,
            evicted: (old.tag != tag).then_some(self.address_of(old.tag)),
        }
    }
}

/// The way that holds the tag, or else the one that was used longest ago.
#[inline(always)]
fn choose(ways: &[Way], tag: u64) -> usize {
    let mut least = u64::MAX;
    for (index, way) in ways.iter().enumerate() {
        if way.tag == tag {
            return index;
        }
        least = least.min(way.used << INDEX_BITS | index as u64);
    }
    (least % (1 << INDEX_BITS)) as usize
}
