//! Guest memory: ranges that may be used, over pages that exist once they are touched.

use std::ops::Range;

use rustc_hash::FxHashMap;

pub(super) const PAGE: u64 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Permission {
    ReadOnly,
    ReadWrite,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Region {
    pub range: Range<u64>,
    pub permission: Permission,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Memory {
    /// Ordered and disjoint.
    regions: Vec<Region>,
    /// Where each touched page lies in `bytes`.
    pages: FxHashMap<u64, u32>,
    pub(super) bytes: Vec<u8>,
}

impl Memory {
    pub(crate) fn regions(&self) -> &[Region] {
        &self.regions
    }

    pub(crate) fn region_at(&self, address: u64) -> Option<&Region> {
        /// Among so few, the host's guesses beat a binary search.
        const FEW: usize = 8;
        let is_before = |region: &Region| region.range.end <= address;
        let after = match self.regions.len() {
            ..=FEW => self.regions.iter().position(|region| !is_before(region))?,
            _ => self.regions.partition_point(is_before),
        };
        self.regions
            .get(after)
            .filter(|region| region.range.start <= address)
    }

    /// The first address of `size` bytes that may not be used so.
    pub(crate) fn first_refused(&self, address: u64, size: u64, write: bool) -> Option<u64> {
        let mut at = address;
        while at - address < size {
            match self.region_at(at) {
                Some(region) if !write || region.permission == Permission::ReadWrite => {
                    at = region.range.end
                }
                _ => return Some(at),
            }
        }
        None
    }

    /// Reads whatever is there, mapped or not, at no cost. Untouched memory is zero.
    pub fn peek(&self, address: u64, buffer: &mut [u8]) {
        for (at, part) in by_page(address, buffer.len()) {
            let part = &mut buffer[part];
            match self.find(at) {
                Some(offset) => part.copy_from_slice(&self.bytes[offset..][..part.len()]),
                None => part.fill(0),
            }
        }
    }

    /// A little-endian number of up to 8 bytes.
    pub(crate) fn peek_number(&self, address: u64, size: u64) -> u64 {
        let mut bytes = [0; 8];
        match self.find(address).filter(|_| address % PAGE <= PAGE - 8) {
            // A copy of a fixed size is no call.
            Some(offset) => bytes.copy_from_slice(&self.bytes[offset..][..8]),
            None => self.peek(address, &mut bytes),
        }
        u64::from_le_bytes(bytes) & !u64::MAX.unbounded_shl(8 * size as u32)
    }

    pub(crate) fn peek_bytes(&self, address: u64, size: u64) -> Vec<u8> {
        let mut bytes = vec![0; size as usize];
        self.peek(address, &mut bytes);
        bytes
    }

    /// Writes anywhere, at no cost.
    pub(crate) fn poke(&mut self, address: u64, data: &[u8]) {
        for (at, part) in by_page(address, data.len()) {
            let offset = self.locate(at);
            self.bytes[offset..][..part.len()].copy_from_slice(&data[part]);
        }
    }

    pub(crate) fn poke_number(&mut self, address: u64, size: u64, value: u64) {
        self.poke(address, &value.to_le_bytes()[..size as usize]);
    }

    /// The bytes of all pages that have been touched.
    pub fn touched(&self) -> u64 {
        self.bytes.len() as u64
    }

    /// Gives a range a permission, or takes it away, whatever it had before.
    pub(super) fn set(&mut self, range: Range<u64>, permission: Option<Permission>) {
        if range.is_empty() {
            return;
        }
        let first = self
            .regions
            .partition_point(|region| region.range.end < range.start);
        let last = self
            .regions
            .partition_point(|region| region.range.start <= range.end);
        let touching = &self.regions[first..last];
        let before = touching
            .first()
            .map(|old| (old.range.start..range.start, old.permission));
        let after = touching
            .last()
            .map(|old| (range.end..old.range.end, old.permission));
        let parts = [
            before,
            permission.map(|permission| (range, permission)),
            after,
        ];
        let mut merged: Vec<Region> = Vec::new();
        for (range, permission) in parts
            .into_iter()
            .flatten()
            .filter(|part| !part.0.is_empty())
        {
            match merged.last_mut() {
                Some(last) if last.range.end == range.start && last.permission == permission => {
                    last.range.end = range.end
                }
                _ => merged.push(Region { range, permission }),
            }
        }
        self.regions.splice(first..last, merged);
    }

    /// The addresses of the touched pages that overlap a range, in no order.
    pub(super) fn pages_in(&self, range: Range<u64>) -> Vec<u64> {
        let numbers = range.start / PAGE..range.end.div_ceil(PAGE);
        let found: Vec<u64> = if numbers.end.saturating_sub(numbers.start) < self.pages.len() as u64
        {
            numbers
                .filter(|number| self.pages.contains_key(number))
                .collect()
        } else {
            self.pages
                .keys()
                .copied()
                .filter(|number| numbers.contains(number))
                .collect()
        };
        found.into_iter().map(|number| number * PAGE).collect()
    }

    /// The addresses of the pages that are new or differ, in the order that they were first touched.
    pub(super) fn pages_changed_since(&self, earlier: &Self) -> Vec<u64> {
        let differs = |&(_, &start): &(&u64, &u32)| {
            let page = start as usize..start as usize + PAGE as usize;
            self.bytes.get(page.clone()) != earlier.bytes.get(page)
        };
        let mut changed: Vec<_> = self.pages.iter().filter(differs).collect();
        changed.sort_by_key(|&(_, start)| start);
        changed
            .into_iter()
            .map(|(number, _)| number * PAGE)
            .collect()
    }

    /// Writes a part of a program, with no page for what is all zeros. It gives up, with `None`,
    /// once more than `most` bytes are touched.
    pub(super) fn load(&mut self, address: u64, data: &[u8], most: u64) -> Option<()> {
        for (at, part) in by_page(address, data.len()) {
            if data[part.clone()] != [0; PAGE as usize] {
                self.poke(at, &data[part]);
                (self.touched() <= most).then_some(())?;
            }
        }
        Some(())
    }

    pub(super) fn clear(&mut self) {
        self.regions.clear();
        self.pages.clear();
        self.bytes.clear();
    }

    pub(super) fn find(&self, address: u64) -> Option<usize> {
        let page = *self.pages.get(&(address / PAGE))?;
        Some(page as usize + (address % PAGE) as usize)
    }

    /// Where `address` lies in `bytes`, once its page exists.
    pub(super) fn locate(&mut self, address: u64) -> usize {
        let page = *self.pages.entry(address / PAGE).or_insert_with(|| {
            let start = self.bytes.len();
            self.bytes.resize(start + PAGE as usize, 0);
            start as u32
        });
        page as usize + (address % PAGE) as usize
    }
}

/// Cuts `size` bytes at page boundaries: each part's address, and its place among the bytes.
fn by_page(address: u64, size: usize) -> impl Iterator<Item = (u64, Range<usize>)> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let at = address.wrapping_add(done as u64);
        let part = done..size.min(done + (PAGE - at % PAGE) as usize);
        done = part.end;
        (!part.is_empty()).then_some((at, part))
    })
}
