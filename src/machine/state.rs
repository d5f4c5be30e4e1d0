//! Everything about a machine that changes as it runs. A clone is a checkpoint. It holds some
//! 20 KB of tables in line, where the engine reaches them fastest, so keep it in a box.

use std::ops::Range;

use super::bus::Bus;
use super::fast::Tally;
use super::{
    CacheModel, Caches, Cost, Hierarchy, Limits, Memory, Output, Permission, Pipeline, Slot, Slots,
    Stack, World,
};

#[derive(Clone, Debug)]
#[repr(C)]
pub struct State {
    /// First, so that the line windows lie at the state's own address.
    pub(super) bus: Bus,
    pub slots: Slots,
    pub pc: u64,
    pub world: World,
    pub output: Output,
    pub(super) pipeline: Option<Pipeline>,
    pub(super) instructions: u64,
    pub(super) register_accesses: u64,
    /// The fast engine's count for the slice that it is running.
    pub(super) tally: Tally,
    pub(super) work: u64,
    /// The program's code and data alone are over the limit on memory, so it cannot run.
    pub(super) is_overloaded: bool,
    pub(super) hierarchy: Hierarchy,
    pub(super) limits: Limits,
}

impl State {
    pub(super) fn new(hierarchy: Hierarchy, limits: Limits) -> Self {
        Self {
            slots: Slots::default(),
            pc: 0,
            world: World::default(),
            output: Output::default(),
            // The stack has a limit of its own.
            bus: Bus::new(&hierarchy, limits.memory.saturating_add(limits.stack)),
            pipeline: hierarchy.pipeline.map(Pipeline::new),
            instructions: 0,
            register_accesses: 0,
            tally: Tally::default(),
            work: 0,
            is_overloaded: false,
            hierarchy,
            limits,
        }
    }

    /// Back to nothing mapped, zero registers, cold caches and no cost.
    pub fn reset(&mut self) {
        self.bus.reset();
        self.pipeline = self.hierarchy.pipeline.map(Pipeline::new);
        self.is_overloaded = false;
        (self.slots, self.world, self.output) = Default::default();
        (
            self.pc,
            self.instructions,
            self.register_accesses,
            self.work,
        ) = (0, 0, 0, 0);
    }

    pub fn set(&mut self, slot: Slot, value: u64) {
        if slot != Slot::ZERO {
            self.slots[slot] = value;
        }
    }

    pub fn memory(&self) -> &Memory {
        &self.bus.memory
    }

    pub(crate) fn memory_mut(&mut self) -> &mut Memory {
        &mut self.bus.memory
    }

    /// Makes a range usable. It takes no room until it is touched.
    pub fn map(&mut self, range: Range<u64>, permission: Permission) {
        self.bus.set_permission(range, Some(permission));
    }

    /// Puts a program's own bytes in memory, as far as the limit allows.
    pub fn load(&mut self, address: u64, bytes: &[u8]) {
        let most = self.limits.memory.saturating_add(self.limits.stack);
        self.is_overloaded |= self.bus.memory.load(address, bytes, most).is_none();
    }

    pub(crate) fn unmap(&mut self, range: Range<u64>) {
        self.bus.set_permission(range, None);
    }

    pub fn stack(&self) -> &Stack {
        &self.bus.stack
    }

    pub fn stack_mut(&mut self) -> &mut Stack {
        &mut self.bus.stack
    }

    pub fn stack_pointer(&self) -> u64 {
        self.slots[self.bus.stack.pointer]
    }

    /// Takes the stack pointer into the greatest depth, and says whether it is within the limit.
    pub(crate) fn record_depth(&mut self) -> bool {
        self.bus.stack.watch(self.stack_pointer())
    }

    pub fn caches(&self) -> &Caches {
        &self.bus.caches
    }

    /// It stands in for [`Self::caches`] on a machine that has any cache option set.
    pub fn cache_model(&self) -> Option<&CacheModel> {
        self.bus.model.as_deref()
    }

    /// Whether the cost depends on what only the exact engine sees.
    pub(super) fn needs_each_instruction(&self) -> bool {
        self.hierarchy.cache_options.instruction_cache.is_some()
    }

    pub fn pipeline(&self) -> Option<&Pipeline> {
        self.pipeline.as_ref()
    }

    pub fn hierarchy(&self) -> &Hierarchy {
        &self.hierarchy
    }

    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    pub fn instructions(&self) -> u64 {
        self.instructions
    }

    /// What system and library calls have done so far, in about the bytes that they handled.
    pub(crate) fn library_work(&self) -> u64 {
        self.work
    }

    /// Accesses so far, by [`super::Level`].
    pub fn served(&self) -> [u64; 4] {
        match &self.bus.model {
            Some(model) => model.served(),
            None => self.bus.caches.served(self.bus.accesses),
        }
    }

    /// All of the cost so far but its cycles.
    #[inline]
    pub fn counts(&self) -> Cost {
        let [l1, l2, l3, ram] = self.served();
        let mut counts = Cost {
            instructions: self.instructions,
            stalls: self.pipeline().map_or(0, Pipeline::stalls),
            flushes: self.pipeline().map_or(0, Pipeline::flushes),
            registers: self.register_accesses,
            l1,
            l2,
            l3,
            ram,
            stack: self.bus.stack.deepest,
            ..Cost::default()
        };
        if let Some(model) = &self.bus.model {
            model.complete(&mut counts);
        }
        counts
    }

    pub fn cost(&self) -> Cost {
        self.counts().priced(&self.hierarchy.prices())
    }
}
