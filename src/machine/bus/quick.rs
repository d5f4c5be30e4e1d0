//! The accesses that a window settles. Each way tells the caches and gives the bytes, or else gives
//! `None` and changes nothing.

use std::hint::cold_path;

use super::Bus;
use super::windows::{PARTIAL, SPAN};
use crate::machine::cache::Access;
use crate::machine::memory::PAGE;
use crate::machine::{Memory, Width};

/// A load or store at an address that has yet to be wrapped to its width.
#[derive(Clone, Copy)]
pub(crate) struct Attempt {
    pub sum: u64,
    /// From [`key_mask`].
    pub key_mask: u64,
    pub width: Width,
    pub write: bool,
    pub must_be_aligned: bool,
}

/// Wraps an address, and keeps of it only its line and whatever makes an access misaligned.
#[inline(always)]
pub(crate) fn key_mask(address: Width, access: Width) -> u64 {
    address.mask() & (!(SPAN - 1) | (access.bytes() - 1))
}

impl Attempt {
    #[inline(always)]
    fn address(self) -> u64 {
        self.sum & (self.key_mask | (SPAN - 1))
    }
}

impl Bus {
    /// The shift of the line window that admits an access, if one does.
    #[inline(always)]
    fn newest_line(&self, sum: u64, key_mask: u64, write: bool) -> Option<u32> {
        let window = self.windows.line(sum);
        if sum & key_mask != window.keys[usize::from(write)] {
            cold_path();
            return None;
        }
        Some(window.shift)
    }

    #[inline(always)]
    pub(crate) fn in_newest_line(&mut self, it: Attempt) -> Option<&mut [u8]> {
        let shift = self.newest_line(it.sum, it.key_mask, it.write)?;
        bytes_at(&mut self.memory, it.sum, shift, it.width.bytes())
    }

    /// For `count` accesses side by side from this one up, which span no more than two lines.
    #[inline(always)]
    pub(crate) fn in_newest_lines(&mut self, it: Attempt, count: usize) -> Option<&mut [u8]> {
        let Attempt {
            sum,
            key_mask,
            width,
            write,
            ..
        } = it;
        let size = count as u64 * width.bytes();
        let shift = self.newest_line(sum, key_mask, write)?;
        if self.newest_line(sum.wrapping_add(size - width.bytes()), key_mask, write)? != shift {
            return None;
        }
        bytes_at(&mut self.memory, sum, shift, size)
    }

    /// Where the page is not whole, it tries the newest line again.
    #[inline(always)]
    pub(crate) fn in_whole_page(&mut self, it: Attempt) -> Option<&mut [u8]> {
        let key = it.sum & it.key_mask;
        let page = *self.windows.whole_page(key)?;
        if key & !(PAGE - SPAN) != page.key {
            cold_path();
            return self.in_part_of_newest_line(it);
        }
        self.caches.try_access(Access::new(it.sum, page.name))?;
        self.windows.open_line(key, page.shift, true);
        // This cannot fail, and last it needs the fewest of the host's registers.
        bytes_at(&mut self.memory, it.sum, page.shift, it.width.bytes())
    }

    /// Small programs keep most of their data in such a line.
    #[inline(always)]
    fn in_part_of_newest_line(&mut self, it: Attempt) -> Option<&mut [u8]> {
        let window = self.windows.line(it.sum);
        let ([start, end], size) = (window.part.map(u64::from), it.width.bytes());
        let is_newest = it.sum & it.key_mask | PARTIAL == window.keys[usize::from(it.write)];
        if !is_newest || it.sum % SPAN < start || it.sum % SPAN + size > end {
            return None;
        }
        bytes_at(&mut self.memory, it.sum, window.shift, size)
    }

    #[inline(always)]
    pub(crate) fn in_known_page(&mut self, it: Attempt) -> Option<&mut [u8]> {
        let address = it.address();
        let window = self.windows.page(address);
        let size = it.width.bytes();
        let is_in_one_line = || address ^ address.wrapping_add(size - 1) < self.windows.cache_line;
        let lies_well = address.is_multiple_of(size) || !it.must_be_aligned && is_in_one_line();
        if !window.admits(address, size, it.write) || !lies_well {
            return None;
        }
        let bytes = bytes_at(&mut self.memory, address, window.shift, size)?;
        self.caches.try_access(Access::new(address, window.name))?;
        self.windows.make_newest(address, window);
        Some(bytes)
    }
}

#[inline(always)]
pub(super) fn bytes_at(
    memory: &mut Memory,
    address: u64,
    shift: u32,
    size: u64,
) -> Option<&mut [u8]> {
    let at = (address as u32).wrapping_add(shift) as usize;
    let bytes = memory.bytes.get_mut(at..at + size as usize);
    if bytes.is_none() {
        cold_path();
    }
    bytes
}

/// Loads the bytes, or stores there.
#[inline(always)]
pub(crate) fn transfer(bytes: &mut [u8], width: Width, stored: Option<u64>) -> u64 {
    #[inline(always)]
    fn sized<const SIZE: usize>(bytes: &mut [u8], stored: Option<u64>) -> u64 {
        let mut value = stored.unwrap_or(0).to_le_bytes();
        if let (Some(bytes), Some(low)) = (bytes.first_chunk_mut(), value.first_chunk_mut::<SIZE>())
        {
            match stored {
                Some(_) => *bytes = *low,
                None => *low = *bytes,
            }
        }
        u64::from_le_bytes(value)
    }
    match width {
        Width::W8 => sized::<1>(bytes, stored),
        Width::W16 => sized::<2>(bytes, stored),
        Width::W32 => sized::<4>(bytes, stored),
        Width::W64 => sized::<8>(bytes, stored),
    }
}
