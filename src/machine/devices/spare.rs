//! Memory that a simulator lets a program use without asking, as bitmap programs do. It is mapped
//! a page at a time as it is reached, so that the first such access is known.

use super::Devices;
use crate::machine::memory::PAGE;
use crate::machine::{Permission, Reach, Resource, State, Stop};

/// More than the simulators' display takes as it is first set up.
const LARGE: u64 = 512 << 10;
/// A run is still spreading if it reached a new page in its last part of this share.
const RECENT_SHARE: u64 = 8;
/// An address from here on is more likely a small negative number.
const LAST_PAGE: u64 = (1 << 32) - PAGE;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Spare {
    is_fenced: bool,
    first: Option<Stray>,
    opened: u64,
    /// The count of instructions when the last page was opened.
    latest: u64,
}

/// The first access to memory that the program never asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stray {
    pub pc: u64,
    pub step: u64,
    pub reach: Reach,
    /// What the program was using just below, if anything.
    pub beyond: Option<Beyond>,
    pub simulator: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Beyond {
    Data,
    Heap,
    Display,
}

impl Devices {
    /// Refuses the spare memory, as any other that is not the program's.
    pub(crate) fn fence_if(&mut self, is_fenced: bool) {
        self.spare.is_fenced = is_fenced;
    }

    pub(crate) fn stray(&self) -> Option<Stray> {
        self.spare.first
    }
}

impl State {
    /// The first address of an access that is not mapped, and the spare part of its page.
    fn spare_page(&self, reach: Reach) -> Option<(u64, std::ops::Range<u64>)> {
        let (devices, memory) = (&self.world.devices, self.memory());
        let ranges = devices.board.filter(|_| !devices.spare.is_fenced)?.spare;
        let refused = memory.first_refused(reach.address, reach.size, false)?;
        let range = ranges.iter().find(|range| range.contains(&refused))?;
        let page = refused & !(PAGE - 1);
        let part = range.start.max(page)..range.end.min(page + PAGE);
        (refused < LAST_PAGE || devices.spare.first.is_some()).then_some((refused, part))
    }

    pub(super) fn is_spare(&self, reach: Reach) -> bool {
        self.spare_page(reach).is_some()
    }

    /// Maps the spare memory that an access needs, and says whether there was any.
    #[cold]
    pub(in crate::machine) fn open_spare(&mut self, reach: Reach) -> bool {
        let before = self.world.devices.spare.opened;
        while let Some((refused, part)) = self.spare_page(reach) {
            let stray = Stray {
                pc: self.pc,
                step: self.instructions,
                reach,
                beyond: self.used_below(refused),
                simulator: self.world.devices.board.map_or("", |it| it.simulator),
            };
            let spare = &mut self.world.devices.spare;
            spare.first.get_or_insert(stray);
            (spare.opened, spare.latest) = (spare.opened + PAGE, self.instructions);
            self.map_gaps(part);
        }
        self.world.devices.spare.opened > before
    }

    /// As the bus's own check, but spare memory will do.
    pub(in crate::machine) fn admit(&mut self, reach: Reach) -> Result<(), Stop> {
        self.bus
            .check(reach)
            .or_else(|stop| match self.open_spare(reach) {
                true => self.bus.check(reach),
                false => Err(stop),
            })
    }

    /// Makes usable whatever of a range is not mapped yet.
    pub(super) fn map_gaps(&mut self, range: std::ops::Range<u64>) {
        let mut at = range.start;
        while let Some(start) = self.memory().first_refused(at, range.end - at, false) {
            let mut starts = self.memory().regions().iter().map(|it| it.range.start);
            at = starts
                .find(|&next| next > start)
                .map_or(range.end, |next| next.min(range.end));
            self.map(start..at, Permission::ReadWrite);
        }
    }

    fn used_below(&self, address: u64) -> Option<Beyond> {
        let (memory, world) = (self.memory(), &self.world);
        let mut ends = memory.regions().iter().map(|region| region.range.end);
        let end = ends.rfind(|&end| end <= address)?;
        let is_used = address - end < PAGE && memory.find(end - 1).is_some();
        is_used.then(|| match world.devices.display {
            Some(display) if display.range().end == end => Beyond::Display,
            _ if world.has_heap() && end.abs_diff(world.heap_end) < PAGE => Beyond::Heap,
            _ => Beyond::Data,
        })
    }

    /// Whether a run that ended so had walked off its own memory, and was never going to stop.
    pub(crate) fn has_overrun(&self, stop: &Stop) -> bool {
        let Devices { spare, board, .. } = &self.world.devices;
        let is_spreading = self.instructions - spare.latest <= self.instructions / RECENT_SHARE;
        let is_past_end = |reach: Reach| {
            let mut ranges = board.iter().flat_map(|board| board.spare);
            ranges.any(|range| (range.end..range.end + PAGE).contains(&reach.address))
        };
        spare.first.is_some_and(|first| first.beyond.is_some())
            && match stop {
                Stop::Fault(fault) => fault.reach.is_some_and(is_past_end),
                Stop::Limit(Resource::Instructions) => is_spreading && spare.opened > LARGE,
                Stop::Limit(_) => is_spreading,
                _ => false,
            }
    }
}
