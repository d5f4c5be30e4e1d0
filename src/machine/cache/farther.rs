//! A cache behind the nearest. Its tags stand newest first, and it takes accesses in batches, which
//! lets the host overlap their memory traffic.

use super::sets::Sets;

impl Sets<u64> {
    /// Looks up each address in turn, and leaves those that missed.
    pub fn filter(&mut self, addresses: &mut Vec<u64>) {
        let mut missed = 0;
        for index in 0..addresses.len() {
            let address = addresses[index];
            let (tag, end) = self.locate(address);
            let tags = &mut self.ways[end - self.ways_in_set..end];
            let hit = match tags.as_mut_array::<8>() {
                Some(tags) => make_newest(tags, tag),
                None => make_newest(tags, tag),
            };
            addresses[missed] = address;
            missed += usize::from(!hit);
        }
        addresses.truncate(missed);
    }
}

/// Says whether the tag was there before.
#[inline(always)]
fn make_newest(tags: &mut [u64], tag: u64) -> bool {
    let mut carried = tag;
    for way in tags {
        carried = std::mem::replace(way, carried);
        if carried == tag {
            return true;
        }
    }
    false
}
