//! Follows values through memory and the output.

use std::ops::Range;

use super::Tracer;
use crate::diagnose::{Placed, Target};
use crate::machine::Reach;

/// The bytes of one access that are followed.
const MOST_BYTES: u64 = 64;
/// Among more of a test's values than this, none is looked for.
const MOST_VALUES: usize = 64;

impl Tracer<'_> {
    pub(super) fn row_at(&self, address: u64) -> Option<usize> {
        let after = self.places.partition_point(|it| it.0.start <= address);
        let (addresses, row) = self.places[..after].last()?;
        addresses.contains(&address).then_some(*row)
    }

    pub(super) fn reaches(&mut self, reach: Reach) {
        let (now, end) = (self.now(), reach.address.saturating_add(reach.size));
        for address in (reach.address..end).take(MOST_BYTES as usize) {
            match reach.write {
                true => _ = self.memory.insert(address, now),
                false => self.uses(self.memory.get(&address).copied().unwrap_or(0)),
            }
        }
        let strays = match self.row_at(reach.address) {
            Some(data) => self.reaches_data(data, reach.address..end),
            None if self.abi.values.contains(&reach.address) => {
                if reach.write {
                    self.needs(now);
                }
                let holds = |it: &Placed| it.range.start <= reach.address && end <= it.range.end;
                self.values.len() < MOST_VALUES && !self.values.iter().any(holds)
            }
            None => false,
        };
        self.note(|seen| seen.strays |= strays);
    }

    /// Says whether the access has walked on from other data, or runs on into it.
    fn reaches_data(&mut self, data: usize, bytes: Range<u64>) -> bool {
        let (listing, size) = (self.listing, bytes.end - bytes.start);
        let own = &listing.rows[data].acts.addresses;
        self.event().data = Some(data);
        self.rows[data].ends[0] |= bytes.start == own.start;
        self.rows[data].ends[1] |= bytes.end >= own.end;
        let is_named = |row: usize| listing.rows[row].defined().is_some();
        let Some(row) = self.event().row else {
            return false;
        };
        let before = std::mem::replace(&mut self.reached[row], bytes.start);
        let walks_in = bytes.start == own.start && before + size == bytes.start && is_named(data);
        walks_in || bytes.end > own.end && self.row_at(own.end).is_none_or(is_named)
    }

    pub(crate) fn printer_of(&self, offset: u64) -> Option<u32> {
        let printer = self.printers.iter().find(|(end, _)| offset < *end);
        printer.map(|&(_, event)| event)
    }

    pub(crate) fn writers(&self, target: &Target) -> Vec<u32> {
        match target {
            Target::Register(field) => vec![self.slots[field.slot]],
            Target::Memory(range) => {
                let bytes = range.clone().take(16 * MOST_BYTES as usize);
                bytes
                    .filter_map(|at| self.memory.get(&at).copied())
                    .collect()
            }
            Target::Output { offset, .. } => Vec::from_iter(self.printer_of(*offset)),
        }
    }
}
