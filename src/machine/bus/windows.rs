//! What the bus remembers of lines and pages, so that most accesses need no search.

use crate::machine::memory::{PAGE, Region};
use crate::machine::{Caches, Permission, Width};

/// The bytes that a line window spans. Shorter lines get no such windows.
pub(super) const SPAN: u64 = 64;
const LINES: usize = (PAGE / SPAN) as usize;
const FEWEST_PAGES: usize = 256;
/// The page windows that there may be for each page in use, when a program's pages lie far apart.
const MOST_FOR_A_PAGE: usize = 16;
/// The widest access.
const WIDEST: u64 = Width::W64.bytes();
/// A key with this bit equals no address that has been cut down to its line and its misalignment.
const BARRED: u64 = WIDEST;
/// As does one with this, which is that of a line where a region starts or ends.
pub(super) const PARTIAL: u64 = 2 * WIDEST;

/// The newest line of a set. It is as large as that line, so an address needs no shift to pick it.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct LineWindow {
    /// Its address, for reading and for writing; barred where that is not allowed.
    pub keys: [u64; 2],
    /// Added to an address, it gives a place in the memory's bytes.
    pub shift: u32,
    /// With [`PARTIAL`] keys, the offsets at which its usable bytes start and end.
    pub part: [u8; 2],
}

/// A page all of which may be written, on a machine where each set has a line window to itself.
#[derive(Clone, Copy, Debug)]
pub(super) struct WholePage {
    pub key: u64,
    pub shift: u32,
    pub name: u32,
}

/// The usable part of any page.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PageWindow {
    start: u64,
    /// For reading and for writing.
    lengths: [u16; 2],
    pub shift: u32,
    pub name: u32,
}

const CLOSED_LINE: LineWindow = LineWindow {
    keys: [BARRED; 2],
    shift: 0,
    part: [0; 2],
};

const CLOSED_PAGE: WholePage = WholePage {
    key: BARRED,
    shift: 0,
    name: 0,
};

impl PageWindow {
    #[inline(always)]
    pub(super) fn admits(&self, address: u64, size: u64, write: bool) -> bool {
        let length = u64::from(self.lengths[usize::from(write)]);
        address.wrapping_sub(self.start) < length.saturating_sub(size - 1)
    }
}

#[derive(Clone, Debug)]
#[repr(C)]
pub(super) struct Windows {
    lines: [LineWindow; LINES],
    /// The one line window that may be open for each set.
    opened: [u8; LINES],
    /// Picks a set's entry of `opened` from a line window's index. Sets may share an entry.
    set_mask: usize,
    pub cache_line: u64,
    /// These two have the same length, a power of two.
    whole_pages: Vec<WholePage>,
    pages: Vec<PageWindow>,
    /// How many page windows have been opened since their number last changed.
    openings: usize,
}

#[inline(always)]
fn line_index(address: u64) -> usize {
    (address / SPAN) as usize % LINES
}

#[inline(always)]
fn page_index<T>(windows: &[T], address: u64) -> usize {
    (address / PAGE) as usize & windows.len().wrapping_sub(1)
}

impl Windows {
    pub(super) fn new(caches: &Caches) -> Self {
        Self {
            lines: [CLOSED_LINE; _],
            opened: std::array::from_fn(|index| index as u8),
            set_mask: line_index(caches.set_bits()),
            cache_line: caches.line(),
            whole_pages: vec![CLOSED_PAGE; FEWEST_PAGES],
            pages: vec![PageWindow::default(); FEWEST_PAGES],
            openings: 0,
        }
    }

    #[inline(always)]
    pub(super) fn line(&self, address: u64) -> &LineWindow {
        &self.lines[line_index(address)]
    }

    #[inline(always)]
    pub(super) fn whole_page(&self, address: u64) -> Option<&WholePage> {
        self.whole_pages.get(page_index(&self.whole_pages, address))
    }

    #[inline(always)]
    pub(super) fn page(&self, address: u64) -> PageWindow {
        let window = self.pages.get(page_index(&self.pages, address));
        window.copied().unwrap_or_default()
    }

    #[inline(always)]
    pub(super) fn open_line(&mut self, start: u64, shift: u32, is_writable: bool) {
        let window = &mut self.lines[line_index(start)];
        window.keys = [start, if is_writable { start } else { BARRED }];
        window.shift = shift;
    }

    /// Moves the set's line window to the line that has just been used.
    #[inline(always)]
    pub(super) fn make_newest(&mut self, address: u64, page: PageWindow) {
        if self.cache_line < SPAN {
            return;
        }
        let (index, start) = (line_index(address), address & !(SPAN - 1));
        let before = std::mem::replace(&mut self.opened[index & self.set_mask], index as u8);
        self.lines[usize::from(before) % LINES].keys = CLOSED_LINE.keys;
        let is_writable = page.lengths[1] != 0;
        if page.admits(start, SPAN, false) {
            self.open_line(start, page.shift, is_writable);
        } else if page.admits(address, 1, false) {
            self.open_line(start | PARTIAL, page.shift, is_writable);
            let bounds = [page.start, page.start + u64::from(page.lengths[0])];
            self.lines[index].part = bounds.map(|at| at.saturating_sub(start).min(SPAN) as u8);
        }
    }

    /// Opens the part of a page that lies in a region.
    pub(super) fn open_page(&mut self, page: u64, region: &Region, shift: u32, name: u32) {
        // With shorter lines, even an aligned access may span two.
        if self.cache_line < WIDEST {
            return;
        }
        let start = region.range.start.max(page);
        let length = region.range.end.min(page + PAGE) - start;
        let is_writable = region.permission == Permission::ReadWrite;
        let window = PageWindow {
            start,
            lengths: [length as u16, length as u16 * u16::from(is_writable)],
            shift,
            name,
        };
        let index = page_index(&self.pages, page);
        self.pages[index] = window;
        let is_whole = is_writable && length == PAGE;
        if is_whole && self.cache_line == SPAN && self.set_mask == LINES - 1 {
            self.whole_pages[index] = WholePage {
                key: page,
                shift,
                name,
            };
        }
        self.openings += 1;
    }

    /// Doubles the page windows if pages have been driving each other out.
    pub(super) fn make_room(&mut self, bytes_in_use: u64) {
        let count = self.pages.len();
        if self.openings > count && count < MOST_FOR_A_PAGE * (bytes_in_use / PAGE) as usize {
            self.whole_pages = vec![CLOSED_PAGE; 2 * count];
            self.pages = vec![PageWindow::default(); 2 * count];
            self.openings = 0;
        }
    }

    /// Closes these pages, and every line.
    pub(super) fn close(&mut self, pages: &[u64]) {
        for &page in pages {
            let index = page_index(&self.pages, page);
            (self.whole_pages[index], self.pages[index]) = (CLOSED_PAGE, PageWindow::default());
        }
        if !pages.is_empty() {
            for window in &mut self.lines {
                window.keys = CLOSED_LINE.keys;
            }
        }
    }

    /// Gives back the room that a run took, once all are closed.
    pub(super) fn shrink(&mut self) {
        self.whole_pages.truncate(FEWEST_PAGES);
        self.pages.truncate(FEWEST_PAGES);
        self.openings = 0;
    }
}
