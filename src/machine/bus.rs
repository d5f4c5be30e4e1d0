//! The path of a load or store: permission, caches, then the bytes.

use std::ops::Range;

use super::memory::PAGE;
use super::{
    Caches, FaultKind, Hierarchy, Memory, Mode, Permission, Reach, Resource, Stack, Stop, Width,
};

/// Addresses that are known to be usable, and where their bytes are.
#[derive(Clone, Copy, Debug)]
struct Window {
    start: i64,
    read_end: i64,
    write_end: i64,
    /// Added to an address, it gives an index of `Memory::bytes`.
    shift: u32,
}

impl Window {
    const CLOSED: Window = Window {
        start: 0,
        read_end: 0,
        write_end: 0,
        shift: 0,
    };

    /// Only an aligned access is admitted.
    #[inline(always)]
    fn admit(&self, address: u64, width: Width, write: bool) -> Option<usize> {
        let (end, size) = (
            if write { self.write_end } else { self.read_end },
            width.bytes(),
        );
        let inside = address as i64 >= self.start && address as i64 <= end - size as i64;
        (inside && address.is_multiple_of(size))
            .then_some((address as u32).wrapping_add(self.shift) as usize)
    }

    /// The part that lies in the aligned block of `size` bytes around `address`.
    #[inline(always)]
    fn narrowed(&self, address: u64, size: u64) -> Window {
        let start = (address & !(size - 1)) as i64;
        let end = start + size as i64;
        Window {
            start: self.start.max(start),
            read_end: self.read_end.min(end),
            write_end: self.write_end.min(end),
            shift: self.shift,
        }
    }
}

const PAGE_WINDOWS: usize = 512;
/// Dividing by a constant is quicker than by the line's real size.
const USUAL_LINE: u64 = 64;

#[derive(Clone, Debug)]
pub struct Bus {
    /// For each set of the nearest cache, its newest line. An access there changes nothing in any
    /// cache, so one look settles the permission, the cost and the place of the bytes.
    newest: [Window; 256],
    line_shift: u32,
    /// Picks a set's entry from an address divided by `USUAL_LINE`. With another size of line, sets
    /// may share an entry, but no set ever has two.
    set_mask: u8,
    pub(super) memory: Memory,
    page_windows: [Window; PAGE_WINDOWS],
    pub(super) caches: Caches,
    /// Accesses by [`Level`]. The nearest level's entry is not kept: it is all the rest.
    served: [u64; 4],
    /// Counted by the engines, and here for the second line of an access that spans two.
    pub(super) accesses: u64,
    pub(super) memory_limit: u64,
    pub(super) stack: Stack,
}

impl Bus {
    pub(super) fn new(hierarchy: &Hierarchy, memory_limit: u64) -> Self {
        let caches = Caches::new(hierarchy);
        Self {
            newest: [Window::CLOSED; 256],
            line_shift: caches.line_shift(),
            set_mask: ((caches.set_mask() << caches.line_shift()) / USUAL_LINE) as u8,
            memory: Memory::default(),
            page_windows: [Window::CLOSED; PAGE_WINDOWS],
            caches,
            served: [0; 4],
            accesses: 0,
            memory_limit,
            stack: Stack::default(),
        }
    }

    pub(super) fn reset(&mut self) {
        self.memory.clear();
        self.caches.empty();
        self.close_windows();
        (self.served, self.accesses, self.stack) = ([0; 4], 0, Stack::default());
    }

    fn close_windows(&mut self) {
        self.newest.fill(Window::CLOSED);
        self.page_windows.fill(Window::CLOSED);
    }

    pub(super) fn set_permission(&mut self, range: Range<u64>, permission: Option<Permission>) {
        let first = self
            .memory
            .regions()
            .partition_point(|region| region.range.end <= range.start);
        let overlaps = self
            .memory
            .regions()
            .get(first)
            .is_some_and(|region| region.range.start < range.end);
        if overlaps && permission != Some(Permission::ReadWrite) {
            self.close_windows();
        }
        self.memory.set(range, permission);
    }

    pub(super) fn served(&self) -> [u64; 4] {
        let mut served = self.served;
        let nearest = self.caches.nearest() as usize;
        served[nearest] = 0;
        served[nearest] = self.accesses - served.iter().sum::<u64>();
        served
    }

    #[inline(always)]
    fn set_of(&self, address: u64) -> usize {
        usize::from((address / USUAL_LINE) as u8 & self.set_mask)
    }

    /// The bytes at `address`, if they lie in a line that is the newest of its set.
    #[inline(always)]
    pub(super) fn in_newest_line(
        &mut self,
        address: u64,
        width: Width,
        write: bool,
    ) -> Option<&mut [u8]> {
        let at = self.newest[self.set_of(address)].admit(address, width, write)?;
        self.memory.bytes.get_mut(at..at + width.bytes() as usize)
    }

    /// A counted load or store, if it is aligned, within one line, and in a page that was seen lately.
    #[inline(always)]
    pub(super) fn in_known_page(
        &mut self,
        address: u64,
        width: Width,
        stored: Option<u64>,
    ) -> Option<u64> {
        let window = self.page_windows[page_of(address)];
        let at = window
            .admit(address, width, stored.is_some())
            .filter(|_| width as u32 <= self.line_shift)?;
        let value = transfer(
            self.memory.bytes.get_mut(at..at + width.bytes() as usize)?,
            width,
            stored,
        );
        self.touch(address, window);
        Some(value)
    }

    /// Any load, or a store of `stored`. The caller counts it in `accesses` if it succeeds and its
    /// mode is `Plain` or `Aligned`.
    #[inline]
    pub(super) fn access(
        &mut self,
        address: u64,
        width: Width,
        mode: Mode,
        stored: Option<u64>,
    ) -> Result<u64, Stop> {
        let reach = Reach {
            address,
            size: width.bytes(),
            write: stored.is_some(),
        };
        if mode.is_counted()
            && let Some(bytes) = self.in_newest_line(address, width, reach.write)
        {
            return Ok(transfer(bytes, width, stored));
        }
        self.access_slowly(reach, width, mode, stored)
    }

    #[inline(never)]
    fn access_slowly(
        &mut self,
        reach: Reach,
        width: Width,
        mode: Mode,
        stored: Option<u64>,
    ) -> Result<u64, Stop> {
        let address = reach.address;
        if mode == Mode::Aligned && !address.is_multiple_of(reach.size) {
            return Err(self.misaligned(reach));
        }
        let page = page_of(address);
        let found = self.page_windows[page].admit(address, width, reach.write);
        let value = match found {
            Some(at) => transfer(&mut self.memory.bytes[at..], width, stored),
            None => self.access_unseen_page(reach, page, stored)?,
        };
        let (first, last) = (
            address >> self.line_shift,
            (address + reach.size - 1) >> self.line_shift,
        );
        let skip_first = match mode {
            Mode::Free => return Ok(value),
            Mode::Continued => address.wrapping_sub(1) >> self.line_shift == first,
            Mode::Plain | Mode::Aligned => false,
        };
        if !skip_first {
            self.accesses += u64::from(mode == Mode::Continued);
            self.touch(address, self.page_windows[page]);
        }
        for line in first + 1..last + 1 {
            self.accesses += 1;
            self.touch(line << self.line_shift, Window::CLOSED);
        }
        Ok(value)
    }

    #[inline(always)]
    fn touch(&mut self, address: u64, around: Window) {
        self.served[self.caches.access(address) as usize] += 1;
        self.newest[self.set_of(address)] = around.narrowed(address, 1 << self.line_shift);
    }

    /// A wild pointer is the graver fault, so it is named first.
    #[cold]
    fn misaligned(&self, reach: Reach) -> Stop {
        match self.memory.region_at(reach.address) {
            Some(_) => Stop::reaching(FaultKind::Misaligned, reach),
            None => Stop::reaching(self.stack.fault_at(reach.address), reach),
        }
    }

    #[inline(never)]
    fn access_unseen_page(
        &mut self,
        reach: Reach,
        page: usize,
        stored: Option<u64>,
    ) -> Result<u64, Stop> {
        self.check(reach)?;
        let Reach { address, size, .. } = reach;
        let at = self.memory.locate(address);
        if let Some(region) = self.memory.region_at(address) {
            let end = region.range.end as i64;
            let whole = Window {
                start: region.range.start as i64,
                read_end: end,
                write_end: if region.permission == Permission::ReadWrite {
                    end
                } else {
                    0
                },
                shift: (at as u32).wrapping_sub(address as u32),
            };
            self.page_windows[page] = whole.narrowed(address, PAGE);
        }
        if let Some(value) = stored {
            self.memory.poke_number(address, size, value);
        }
        Ok(self.memory.peek_number(address, size))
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
        let grows = reach.size > PAGE || self.memory.find(reach.address).is_none();
        if reach.size > self.memory_limit || grows && self.memory.touched() >= self.memory_limit {
            return Err(Stop::Limit(Resource::Memory));
        }
        Ok(())
    }
}

#[inline(always)]
fn page_of(address: u64) -> usize {
    (address / PAGE) as usize % PAGE_WINDOWS
}

/// Loads from the start of `bytes`, or stores there.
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
