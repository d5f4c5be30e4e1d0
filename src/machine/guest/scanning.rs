//! Walking over memory whose end is not known beforehand. Looking is free and has no effect; what
//! was needed is then accounted for as one range.

use super::Guest;
use crate::machine::{Reach, Stop};

/// How much is fetched at a time. Most texts are short.
const PIECE: usize = 64;

impl Guest<'_> {
    /// The bytes from `address` on, as far as a call could read them.
    pub(crate) fn bytes_from(&self, address: u64) -> impl Iterator<Item = u8> {
        self.pieces_from(address)
            .flat_map(|(piece, size)| piece.into_iter().take(size))
    }

    /// Each piece comes with the count of its bytes that are there.
    fn pieces_from(&self, address: u64) -> impl Iterator<Item = ([u8; PIECE], usize)> {
        let (memory, limits) = (self.state.memory(), self.state.limits());
        let end = address
            .saturating_add(limits.memory)
            .saturating_add(limits.stack);
        let mut at = address;
        std::iter::from_fn(move || {
            let region = memory.region_at(at).filter(|_| at <= end)?;
            let mut piece = [0; PIECE];
            let size = (region.range.end - at).min(PIECE as u64) as usize;
            memory.peek(at, &mut piece[..size]);
            at += size as u64;
            Some((piece, size))
        })
    }

    /// Accounts for `size` bytes of [`Self::bytes_from`], and faults at the first that it lacked.
    pub(crate) fn looked_at(&mut self, address: u64, size: u64) -> Result<(), Stop> {
        self.reach_as_far_as(address, size)?;
        // Testing each byte is slower than moving a block.
        self.work(2 * size)
    }

    fn reach_as_far_as(&mut self, address: u64, size: u64) -> Result<(), Stop> {
        if let Some(refused) = self.state.memory().first_refused(address, size, false) {
            self.state.admit(Reach {
                address: refused,
                size: 1,
                write: false,
            })?;
        }
        self.reach(address, size, false)
    }

    /// The address of the first wanted byte among `most`, and that byte.
    pub fn find(
        &mut self,
        start: u64,
        most: u64,
        wanted: impl Fn(u8) -> bool,
    ) -> Result<Option<(u64, u8)>, Stop> {
        let mut passed = 0;
        let found = self.bytes_from(start).take(most as usize).find(|&byte| {
            let is_wanted = wanted(byte);
            passed += u64::from(!is_wanted);
            is_wanted
        });
        self.looked_at(start, most.min(passed + 1))?;
        Ok(found.map(|byte| (start + passed, byte)))
    }

    /// Like [`Self::read_text`], but only a look.
    pub(crate) fn peek_text(&self, address: u64, most: u64) -> Vec<u8> {
        let mut text = Vec::new();
        for (piece, size) in self.pieces_from(address) {
            let part = &piece[..(most - text.len() as u64).min(size as u64) as usize];
            let zero = memchr::memchr(0, part);
            text.extend(&part[..zero.unwrap_or(part.len())]);
            if zero.is_some() || text.len() as u64 == most {
                break;
            }
        }
        text
    }

    /// The bytes before the first zero, or the first `most` of them.
    pub(crate) fn read_text(&mut self, address: u64, most: u64) -> Result<Vec<u8>, Stop> {
        let text = self.peek_text(address, most);
        self.reach_as_far_as(address, most.min(text.len() as u64 + 1))?;
        Ok(text)
    }
}
