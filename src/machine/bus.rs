//! The path of a load or store: permission, the bytes, and word to the caches.
//!
//! It has three speeds. An access to the newest line of its set changes no cache, and is settled by
//! one comparison with a [`LineWindow`]. One in a page that was seen lately is settled by a
//! [`PageWindow`]. The rest go to the regions and the page table.

use std::ops::Range;

use super::memory::PAGE;
use super::{
    CacheModel, CacheOptions, Caches, FaultKind, Hierarchy, Memory, Mode, Permission, Reach,
    Resource, Stack, Stop, Width,
};

/// The bytes that a line window spans. Shorter lines get no such windows.
const SPAN: u64 = 64;
const PAGE_WINDOWS: usize = 1024;
/// The widest access. A page window ends on a multiple of it, so one test serves every width.
const WIDEST: u64 = Width::W64.bytes();

#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
struct LineWindow {
    /// Its address, for reading and for writing; no address where that is not allowed.
    keys: [u64; 2],
    /// Added to an address, it gives a place in the memory's bytes.
    shift: u32,
}

const CLOSED: LineWindow = LineWindow {
    keys: [u64::MAX; 2],
    shift: 0,
};

/// The usable part of a page.
#[derive(Clone, Copy, Debug, Default)]
struct PageWindow {
    start: u64,
    /// For reading and for writing.
    lengths: [u16; 2],
    shift: u32,
}

impl PageWindow {
    #[inline(always)]
    fn admits(&self, address: u64, write: bool) -> bool {
        address.wrapping_sub(self.start) < self.lengths[usize::from(write)].into()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Bus {
    pub(super) caches: Caches,
    /// With this, no window opens, and `caches` and `accesses` mean nothing.
    pub(super) model: Option<Box<CacheModel>>,
    pub(super) memory: Memory,
    pub(super) stack: Stack,
    /// The engines count these, but for the second line of an access that spans two.
    pub(super) accesses: u64,
    memory_limit: u64,
    has_line_windows: bool,
    /// Picks a set's entry of `opened` from a line window's index. Sets may share an entry.
    set_mask: u8,
    /// The one line window that may be open for each set.
    opened: [u8; 256],
    line_windows: [LineWindow; 256],
    page_windows: [PageWindow; PAGE_WINDOWS],
}

#[inline(always)]
fn line_index(address: u64) -> u8 {
    (address / SPAN) as u8
}

#[inline(always)]
fn page_index(address: u64) -> usize {
    (address / PAGE) as usize % PAGE_WINDOWS
}

impl Bus {
    pub(super) fn new(hierarchy: &Hierarchy, memory_limit: u64) -> Self {
        let caches = Caches::new(hierarchy);
        Self {
            has_line_windows: caches.line() >= SPAN,
            set_mask: line_index(caches.set_bits()),
            caches,
            model: (hierarchy.cache_options != CacheOptions::default())
                .then(|| Box::new(CacheModel::new(hierarchy))),
            memory: Memory::default(),
            stack: Stack::default(),
            accesses: 0,
            memory_limit,
            opened: [0; _],
            line_windows: [CLOSED; _],
            page_windows: [PageWindow::default(); _],
        }
    }

    pub(super) fn reset(&mut self) {
        self.close_windows(0..u64::MAX);
        self.memory.clear();
        self.caches.empty();
        self.model.iter_mut().for_each(|model| model.empty());
        (self.stack, self.accesses) = (Stack::default(), 0);
    }

    /// Windows open only on pages that exist, so this costs no more than what was touched.
    fn close_windows(&mut self, range: Range<u64>) {
        for page in self.memory.pages_in(range) {
            self.page_windows[page_index(page)] = PageWindow::default();
            self.line_windows[line_index(page).into()..][..(PAGE / SPAN) as usize].fill(CLOSED);
        }
    }

    pub(super) fn set_permission(&mut self, range: Range<u64>, permission: Option<Permission>) {
        if permission != Some(Permission::ReadWrite) {
            self.close_windows(range.clone());
        }
        self.memory.set(range, permission);
    }

    /// A load, or a store of `stored`, if it is aligned and a line window admits it.
    #[inline(always)]
    pub(super) fn in_newest_line(
        &mut self,
        address: u64,
        width: Width,
        stored: Option<u64>,
    ) -> Option<u64> {
        let window = &self.line_windows[usize::from(line_index(address))];
        if address & (!(SPAN - 1) | (width.bytes() - 1))
            != window.keys[usize::from(stored.is_some())]
        {
            return None;
        }
        Some(transfer(
            bytes_at(&mut self.memory, address, window.shift, width)?,
            width,
            stored,
        ))
    }

    /// Likewise, if a page window admits it.
    #[inline(always)]
    pub(super) fn in_known_page(
        &mut self,
        address: u64,
        width: Width,
        stored: Option<u64>,
    ) -> Option<u64> {
        let window = self.page_windows[page_index(address)];
        if !window.admits(address, stored.is_some()) || !address.is_multiple_of(width.bytes()) {
            return None;
        }
        let bytes = bytes_at(&mut self.memory, address, window.shift, width)?;
        self.caches.try_access(address)?;
        let value = transfer(bytes, width, stored);
        self.make_newest(address, window);
        Some(value)
    }

    /// Moves the set's line window to the line that has just been used.
    #[inline(always)]
    fn make_newest(&mut self, address: u64, page: PageWindow) {
        let (index, start) = (line_index(address), address & !(SPAN - 1));
        let before = std::mem::replace(&mut self.opened[usize::from(index & self.set_mask)], index);
        self.line_windows[usize::from(before)].keys = CLOSED.keys;
        let is_whole = page.admits(start, false) && page.admits(start + SPAN - 1, false);
        if self.has_line_windows && is_whole {
            let keys = [
                start,
                if page.lengths[1] == 0 {
                    CLOSED.keys[1]
                } else {
                    start
                },
            ];
            self.line_windows[usize::from(index)] = LineWindow {
                keys,
                shift: page.shift,
            };
        }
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
        match mode
            .is_counted()
            .then(|| self.in_newest_line(address, width, stored))
            .flatten()
        {
            Some(value) => Ok(value),
            None => self.access_slowly(address, width, mode, stored),
        }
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
        if mode == Mode::Aligned && !address.is_multiple_of(size) {
            return Err(self.misaligned(reach));
        }
        if self.model.is_some() {
            return self.access_modelled(reach, width, mode, stored);
        }
        let window = self.page_windows[page_index(address)];
        let is_admitted =
            window.admits(address, reach.write) && window.admits(address + size - 1, reach.write);
        let value = match bytes_at(&mut self.memory, address, window.shift, width)
            .filter(|_| is_admitted)
        {
            Some(bytes) => transfer(bytes, width, stored),
            None => {
                self.check(reach)?;
                self.open_window(address);
                stored.inspect(|&value| self.memory.poke_number(address, size, value));
                self.memory.peek_number(address, size)
            }
        };
        let in_line = self.caches.line() - 1;
        let mut next = match mode {
            Mode::Free => return Ok(value),
            Mode::Continued => (address + in_line) & !in_line,
            Mode::Plain | Mode::Aligned => address,
        };
        while next < address + size {
            self.accesses += u64::from(next != address || mode == Mode::Continued);
            self.caches.access(next);
            self.make_newest(next, self.page_windows[page_index(next)]);
            next = (next | in_line) + 1;
        }
        Ok(value)
    }

    /// A wild pointer is the graver fault, so it is named first.
    #[cold]
    fn misaligned(&self, reach: Reach) -> Stop {
        match self.memory.region_at(reach.address) {
            Some(_) => Stop::reaching(FaultKind::Misaligned, reach),
            None => Stop::reaching(self.stack.fault_at(reach.address), reach),
        }
    }

    fn open_window(&mut self, address: u64) {
        let page = address & !(PAGE - 1);
        let offset = self.memory.locate(page) as u64;
        // With shorter lines, even an aligned access may span two.
        if let Some(region) = self
            .memory
            .region_at(address)
            .filter(|_| self.caches.line() >= WIDEST)
        {
            let start = region.range.start.max(page);
            let length =
                (region.range.end.min(page + PAGE) / WIDEST * WIDEST).saturating_sub(start) as u16;
            let lengths = [
                length,
                if region.permission == Permission::ReadWrite {
                    length
                } else {
                    0
                },
            ];
            self.page_windows[page_index(address)] = PageWindow {
                start,
                lengths,
                shift: offset.wrapping_sub(page) as u32,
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
        let is_on_stack = || self.stack.depth_at(reach.address).unsigned_abs() <= self.stack.limit;
        let grows =
            || (reach.size > PAGE || self.memory.find(reach.address).is_none()) && !is_on_stack();
        if reach.size > self.memory_limit || self.memory.touched() >= self.memory_limit && grows() {
            return Err(Stop::Limit(Resource::Memory));
        }
        Ok(())
    }
}

#[inline(always)]
fn bytes_at(memory: &mut Memory, address: u64, shift: u32, width: Width) -> Option<&mut [u8]> {
    let at = (address as u32).wrapping_add(shift) as usize;
    memory.bytes.get_mut(at..at + width.bytes() as usize)
}

/// Loads the bytes, or stores there.
#[inline(always)]
pub(super) fn transfer(bytes: &mut [u8], width: Width, stored: Option<u64>) -> u64 {
    #[inline(always)]
    fn sized<const SIZE: usize>(bytes: &mut [u8], stored: Option<u64>) -> u64 {
        let mut value = stored.unwrap_or(0).to_le_bytes();
        match stored {
            Some(_) => bytes[..SIZE].copy_from_slice(&value[..SIZE]),
            None => value[..SIZE].copy_from_slice(&bytes[..SIZE]),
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
