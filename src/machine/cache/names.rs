//! Numbers the pages that a run uses, so that few bits tell apart the lines of a set.

use rustc_hash::FxHashMap;

use super::Access;
use crate::machine::memory::PAGE;

#[derive(Clone, Debug, Default)]
pub(super) struct Names {
    by_page: FxHashMap<u64, u32>,
    /// The page that is named `n` is at `n - 1`.
    pages: Vec<u64>,
}

impl Names {
    /// The name of the page that holds an address. It is never 0.
    pub(super) fn give(&mut self, address: u64) -> u32 {
        *self.by_page.entry(address / PAGE).or_insert_with(|| {
            self.pages.push(address / PAGE);
            self.pages.len() as u32
        })
    }

    /// For an address whose page has been given a name.
    pub(super) fn access(&self, address: u64) -> Access {
        Access::new(address, self.by_page[&(address / PAGE)])
    }

    #[inline(always)]
    pub(super) fn address(&self, access: Access) -> u64 {
        self.pages[access.page as usize - 1] * PAGE + u64::from(access.low) % PAGE
    }

    pub(super) fn clear(&mut self) {
        self.by_page.clear();
        self.pages.clear();
    }
}
