//! The path of a load or store: permission, caches, then the bytes.
//!
//! It has three speeds. A hit in the nearest cache is settled by one comparison with a
//! [`LineWindow`]. A miss in a page that was seen lately is settled by a [`PageWindow`]. The rest
//! goes to the regions and the page table.

use std::ops::Range;

use super::memory::{CHUNK, PAGE};
use super::{
    Caches, FaultKind, Hierarchy, Memory, Mode, Permission, Reach, Resource, Stack, Stop, Width,
};

const LINE_WINDOWS: usize = 2048;
const PAGE_WINDOWS: usize = 1024;
/// Lines shorter than this get no windows. It is more than the widest access, so that every key
/// mask clears a bit, and no address can match a closed key.
const SHORTEST_SPAN: u64 = 16;

/// A line, or a chunk of a longer one, that is wholly usable and lies in the nearest cache.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct LineWindow {
    /// Its address, for reading and for writing; `CLOSED` where that is not allowed.
    keys: [u64; 2],
    chunk: u32,
    way: u32,
}

const CLOSED: LineWindow = LineWindow {
    keys: [u64::MAX; 2],
    chunk: 0,
    way: 0,
};

/// The usable part of a page.
#[derive(Clone, Copy, Debug, Default)]
struct PageWindow {
    page: u64,
    /// Offsets in the page.
    start: u16,
    /// For reading and for writing.
    ends: [u16; 2],
    first_chunk: u32,
}

impl PageWindow {
    #[inline(always)]
    fn admits(&self, address: u64, size: u64, write: bool) -> bool {
        let offset = address % PAGE;
        self.page == address / PAGE
            && offset >= self.start.into()
            && offset + size <= self.ends[usize::from(write)].into()
    }

    #[inline(always)]
    fn chunk_of(&self, address: u64) -> u32 {
        self.first_chunk + (address % PAGE / CHUNK) as u32
    }
}

#[derive(Clone, Debug)]
pub struct Bus {
    /// For each width, the bits of an address that must equal a window's key. Those that would make
    /// it misaligned are among them.
    key_masks: [u64; 4],
    /// The bytes that one line window spans.
    span: u64,
    pub(super) caches: Caches,
    pub(super) memory: Memory,
    pub(super) stack: Stack,
    memory_limit: u64,
    line_windows: [LineWindow; LINE_WINDOWS],
    page_windows: [PageWindow; PAGE_WINDOWS],
}

#[inline(always)]
fn line_index(address: u64) -> usize {
    (address / CHUNK) as usize % LINE_WINDOWS
}

#[inline(always)]
fn page_index(address: u64) -> usize {
    (address / PAGE) as usize % PAGE_WINDOWS
}

impl Bus {
    pub(super) fn new(hierarchy: &Hierarchy, memory_limit: u64) -> Self {
        let caches = Caches::new(hierarchy);
        let span = caches.line().min(CHUNK);
        Self {
            key_masks: Width::ALL.map(|width| !(span.max(SHORTEST_SPAN) - 1) | (width.bytes() - 1)),
            span,
            caches,
            memory: Memory::default(),
            stack: Stack::default(),
            memory_limit,
            line_windows: [CLOSED; LINE_WINDOWS],
            page_windows: [PageWindow::default(); PAGE_WINDOWS],
        }
    }

    pub(super) fn reset(&mut self) {
        self.close_windows(0..u64::MAX);
        self.memory.clear();
        self.caches.empty();
        self.stack = Stack::default();
    }

    /// Windows open only on pages that exist, so this costs no more than what was touched.
    fn close_windows(&mut self, range: Range<u64>) {
        for page in self.memory.pages_in(range) {
            self.page_windows[page_index(page)] = PageWindow::default();
            self.line_windows[line_index(page)..][..(PAGE / CHUNK) as usize].fill(CLOSED);
        }
    }

    pub(super) fn set_permission(&mut self, range: Range<u64>, permission: Option<Permission>) {
        if permission != Some(Permission::ReadWrite) {
            self.close_windows(range.clone());
        }
        self.memory.set(range, permission);
    }

    /// A load, or a store of `stored`, if a line window admits it.
    #[inline(always)]
    pub(super) fn hit(
        &mut self,
        address: u64,
        width: Width,
        stored: Option<u64>,
        hits: &mut usize,
    ) -> Option<u64> {
        let window = &self.line_windows[line_index(address)];
        if address & self.key_masks[width as usize] != window.keys[usize::from(stored.is_some())] {
            return None;
        }
        let chunk = self.memory.chunks.get_mut(window.chunk as usize)?;
        self.caches.hit(window.way, hits)?;
        Some(transfer(chunk, address, width, stored))
    }

    /// An aligned load or store, if a page window admits it.
    #[inline(always)]
    pub(super) fn in_known_page(
        &mut self,
        address: u64,
        width: Width,
        stored: Option<u64>,
    ) -> Option<u64> {
        let (window, size) = (&self.page_windows[page_index(address)], width.bytes());
        if !window.admits(address, size, stored.is_some())
            || !address.is_multiple_of(size)
            || size > self.span
        {
            return None;
        }
        let value = transfer(
            self.memory
                .chunks
                .get_mut(window.chunk_of(address) as usize)?,
            address,
            width,
            stored,
        );
        self.touch(address);
        Some(value)
    }

    /// Any load, or a store of `stored`.
    #[inline(always)]
    pub(super) fn access(
        &mut self,
        address: u64,
        width: Width,
        mode: Mode,
        stored: Option<u64>,
    ) -> Result<u64, Stop> {
        let mut hits = self.caches.hit_count;
        if mode.is_counted()
            && let Some(value) = self.hit(address, width, stored, &mut hits)
        {
            self.caches.hit_count = hits;
            return Ok(value);
        }
        self.access_slowly(address, width, mode, stored)
    }

    #[inline(never)]
    fn access_slowly(
        &mut self,
        address: u64,
        width: Width,
        mode: Mode,
        stored: Option<u64>,
    ) -> Result<u64, Stop> {
        let size = width.bytes();
        let reach = Reach {
            address,
            size,
            write: stored.is_some(),
        };
        let is_aligned = address.is_multiple_of(size);
        if mode == Mode::Aligned && !is_aligned {
            return Err(self.misaligned(reach));
        }
        if !self.page_windows[page_index(address)].admits(address, size, reach.write) {
            self.check(reach)?;
            self.open_page(address);
        }
        let value = if is_aligned {
            let chunk = self.page_windows[page_index(address)].chunk_of(address);
            transfer(
                &mut self.memory.chunks[chunk as usize],
                address,
                width,
                stored,
            )
        } else {
            stored.inspect(|&value| self.memory.poke_number(address, size, value));
            self.memory.peek_number(address, size)
        };
        let in_line = self.caches.line() - 1;
        let mut next = match mode {
            Mode::Free => return Ok(value),
            Mode::Continued => (address + in_line) & !in_line,
            Mode::Plain | Mode::Aligned => address,
        };
        while next < address + size {
            self.touch(next);
            next = (next | in_line) + 1;
        }
        Ok(value)
    }

    /// Counts an access, and keeps the line windows true to the nearest cache.
    #[inline(never)]
    fn touch(&mut self, address: u64) {
        let placement = self.caches.access(address);
        if let Some(evicted) = placement.evicted {
            let mut close = |address: u64| {
                let window = &mut self.line_windows[line_index(address)];
                if window.way == placement.way {
                    window.keys = CLOSED.keys;
                }
            };
            close(evicted);
            if self.caches.line() > CHUNK {
                let parts = (self.caches.line() / CHUNK).min(LINE_WINDOWS as u64);
                (1..parts).for_each(|part| close(evicted.wrapping_add(part * CHUNK)));
            }
        }
        let (page, start) = (
            &self.page_windows[page_index(address)],
            address & !(self.span - 1),
        );
        if self.span >= SHORTEST_SPAN && page.admits(start, self.span, false) {
            let write_key = if page.ends[1] == 0 {
                CLOSED.keys[1]
            } else {
                start
            };
            self.line_windows[line_index(address)] = LineWindow {
                keys: [start, write_key],
                chunk: page.chunk_of(address),
                way: placement.way,
            };
        }
    }

    /// A wild pointer is the graver fault, so it is named first.
    #[cold]
    fn misaligned(&self, reach: Reach) -> Stop {
        match self.memory.region_at(reach.address) {
            Some(_) => Stop::reaching(FaultKind::Misaligned, reach),
            None => Stop::reaching(self.stack.fault_at(reach.address), reach),
        }
    }

    fn open_page(&mut self, address: u64) {
        let base = address & !(PAGE - 1);
        let first_chunk = (self.memory.locate(base) as u64 / CHUNK) as u32;
        if let Some(region) = self.memory.region_at(address) {
            let offset = |address: u64| address.saturating_sub(base).min(PAGE) as u16;
            let (start, end) = (offset(region.range.start), offset(region.range.end));
            let ends = [
                end,
                if region.permission == Permission::ReadWrite {
                    end
                } else {
                    0
                },
            ];
            self.page_windows[page_index(address)] = PageWindow {
                page: address / PAGE,
                start,
                ends,
                first_chunk,
            };
        }
    }

    /// Whether the guest may make this access, and has the memory for it.
    pub(super) fn check(&self, reach: Reach) -> Result<(), Stop> {
        if let Some(refused) = self
            .memory
            .first_refused(reach.address, reach.size, reach.write)
        {
            let kind = match self.memory.region_at(refused) {
                Some(_) => FaultKind::BadAddress,
                None => self.stack.fault_at(refused),
            };
            return Err(Stop::reaching(kind, reach));
        }
        let grows = || reach.size > PAGE || self.memory.find(reach.address).is_none();
        if reach.size > self.memory_limit || self.memory.touched() >= self.memory_limit && grows() {
            return Err(Stop::Limit(Resource::Memory));
        }
        Ok(())
    }
}

/// Loads an aligned value from its chunk, or stores one there.
#[inline(always)]
fn transfer(
    chunk: &mut [u8; CHUNK as usize],
    address: u64,
    width: Width,
    stored: Option<u64>,
) -> u64 {
    #[inline(always)]
    fn sized<const SIZE: usize>(
        chunk: &mut [u8; CHUNK as usize],
        address: u64,
        stored: Option<u64>,
    ) -> u64 {
        let bytes = &mut chunk.as_chunks_mut::<SIZE>().0[(address % CHUNK) as usize / SIZE];
        let mut value = stored.unwrap_or(0).to_le_bytes();
        match stored {
            Some(_) => bytes.copy_from_slice(&value[..SIZE]),
            None => value[..SIZE].copy_from_slice(bytes),
        }
        u64::from_le_bytes(value)
    }
    match width {
        Width::W8 => sized::<1>(chunk, address, stored),
        Width::W16 => sized::<2>(chunk, address, stored),
        Width::W32 => sized::<4>(chunk, address, stored),
        Width::W64 => sized::<8>(chunk, address, stored),
    }
}
