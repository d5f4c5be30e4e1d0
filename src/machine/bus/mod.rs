//! The path of a load or store: permission, the bytes, and word to the caches.
//!
//! An access to the newest line of its set changes no cache, and is settled by one comparison with
//! a line window. One in a page that was seen lately is settled by a page window. The rest go to
//! the regions and the page table.

mod quick;
mod windows;

use std::ops::Range;

use self::quick::bytes_at;
pub(super) use self::quick::{Attempt, key_mask, transfer};
use self::windows::Windows;
use super::cache::Access;
use super::memory::PAGE;
use super::{
    CacheModel, CacheOptions, Caches, FaultKind, Hierarchy, Memory, Mode, Permission, Reach,
    Resource, Stack, Stop, Width,
};

#[derive(Clone, Debug)]
#[repr(C)]
pub(crate) struct Bus {
    windows: Windows,
    pub(super) caches: Caches,
    /// With this, no window opens, and `caches` and `accesses` mean nothing.
    pub(super) model: Option<Box<CacheModel>>,
    pub(super) memory: Memory,
    pub(super) stack: Stack,
    /// The engines count these, but for the second line of an access that spans two.
    pub(super) accesses: u64,
    memory_limit: u64,
}

impl Bus {
    pub(super) fn new(hierarchy: &Hierarchy, memory_limit: u64) -> Self {
        let caches = Caches::new(hierarchy);
        Self {
            windows: Windows::new(&caches),
            caches,
            model: (hierarchy.cache_options != CacheOptions::default())
                .then(|| Box::new(CacheModel::new(hierarchy))),
            memory: Memory::default(),
            stack: Stack::default(),
            accesses: 0,
            memory_limit,
        }
    }

    pub(super) fn reset(&mut self) {
        self.close_windows(0..u64::MAX);
        self.windows.shrink();
        self.memory.clear();
        self.caches.empty();
        self.model.iter_mut().for_each(|model| model.empty());
        (self.stack, self.accesses) = (Stack::default(), 0);
    }

    /// Windows open only on pages that exist, so this costs no more than what was touched.
    fn close_windows(&mut self, range: Range<u64>) {
        self.windows.close(&self.memory.pages_in(range));
    }

    pub(super) fn set_permission(&mut self, range: Range<u64>, permission: Option<Permission>) {
        if permission != Some(Permission::ReadWrite) {
            self.close_windows(range.clone());
        }
        self.memory.set(range, permission);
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
        let attempt = Attempt {
            sum: address,
            key_mask: key_mask(Width::W64, width),
            width,
            write: stored.is_some(),
            must_be_aligned: mode == Mode::Aligned,
        };
        if mode.is_counted()
            && let Some(bytes) = self.in_newest_line(attempt)
        {
            return Ok(transfer(bytes, width, stored));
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
        if mode == Mode::Aligned && !address.is_multiple_of(size) {
            return Err(self.misaligned(reach));
        }
        if self.model.is_some() {
            return self.access_modelled(reach, width, mode, stored);
        }
        let window = self.windows.page(address);
        let is_admitted = window.admits(address, size, reach.write);
        let value =
            match bytes_at(&mut self.memory, address, window.shift, size).filter(|_| is_admitted) {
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
            self.use_line(next);
            next = (next | in_line) + 1;
        }
        Ok(value)
    }

    fn use_line(&mut self, address: u64) {
        let window = self.windows.page(address);
        let page = match window.admits(address, 1, false) {
            true => window.name,
            false => self.caches.name_page(address),
        };
        self.caches.access(Access::new(address, page));
        self.windows.make_newest(address, window);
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
        let shift = (self.memory.locate(page) as u64).wrapping_sub(page) as u32;
        if let Some(region) = self.memory.region_at(address) {
            self.windows.make_room(self.memory.touched());
            let name = self.caches.name_page(page);
            self.windows.open_page(page, region, shift, name);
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
