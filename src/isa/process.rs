//! A program on a machine: loading it, and starting it whole or at a function.

use std::sync::Arc;

use super::{Abi, Argument, Duty, Fittings, Isa};
use crate::asm::{Image, SegmentKind};
use crate::machine::{Hierarchy, Limits, Machine, Permission, Program, Slot, State};

/// A test goes: [`Self::reset`], `given.stack` and the other givens, then [`Self::start`] or
/// [`Self::call`], then a run of `machine`.
pub struct Process {
    pub isa: &'static dyn Isa,
    pub image: Arc<Image>,
    pub machine: Machine,
    pub fittings: Fittings,
    /// Labelled code above `main` at which a whole program starts.
    lead_in: Option<u64>,
    /// The functions that private units supply, in place of the program's own.
    pub lent: Vec<String>,
    /// The same program with other functions lent.
    understudies: Vec<Self>,
}

impl Process {
    pub fn new(
        isa: &'static dyn Isa,
        image: Arc<Image>,
        hierarchy: Hierarchy,
        limits: Limits,
    ) -> Self {
        let program = isa.program(image.clone());
        Self::running(isa, image, program, hierarchy, limits)
    }

    pub(super) fn running(
        isa: &'static dyn Isa,
        image: Arc<Image>,
        program: Arc<dyn Program>,
        hierarchy: Hierarchy,
        limits: Limits,
    ) -> Self {
        let machine = Machine::new(program, isa.abi().return_address, hierarchy, limits);
        let mut process = Self {
            isa,
            image,
            machine,
            fittings: Fittings::default(),
            lead_in: None,
            lent: Vec::new(),
            understudies: Vec::new(),
        };
        process.lead_in = process.find_lead_in();
        process
    }

    pub(crate) fn add_understudy(&mut self, mut understudy: Self) {
        understudy.fittings.clone_from(&self.fittings);
        self.understudies.push(understudy);
    }

    /// Becomes the program to which these functions are lent or, if there is none, the plain one.
    pub(crate) fn cast(&mut self, lent: &[String]) {
        let with = |lent: &[String]| {
            self.understudies
                .iter()
                .position(|other| other.lent == lent)
        };
        if self.lent != lent
            && let Some(index) = with(lent).or_else(|| with(&[]))
        {
            let mut others = std::mem::take(&mut self.understudies);
            std::mem::swap(self, &mut others[index]);
            self.understudies = others;
        }
    }

    pub fn abi(&self) -> &'static Abi {
        self.isa.abi()
    }

    pub fn state(&self) -> &State {
        &self.machine.state
    }

    pub fn state_mut(&mut self) -> &mut State {
        &mut self.machine.state
    }

    /// A freshly loaded program, with an empty stack. `argv` leaves out the program's own name,
    /// and is `None` if only functions will be called.
    pub fn reset(&mut self, argv: Option<&[Vec<u8>]>) {
        let state = &mut *self.machine.state;
        state.reset();
        for segment in &self.image.segments {
            let permission = match segment.kind {
                SegmentKind::Code | SegmentKind::ReadOnly => Permission::ReadOnly,
                SegmentKind::Data => Permission::ReadWrite,
            };
            state.map(segment.base..segment.end(), permission);
            state.load(segment.base, &segment.bytes);
        }
        self.isa.boot(state, &self.image, argv);
    }

    /// Pushes one word.
    pub fn push(&mut self, value: u64) {
        self.isa.push(&mut self.machine.state, value);
    }

    /// Gets the whole program ready to run.
    pub fn start(&mut self) {
        self.isa.start(&mut self.machine.state, &self.image);
        if let Some(top) = self.lead_in {
            self.machine.state.pc = top;
        }
        self.machine.state.record_depth();
    }

    /// Fills the registers that a called function may assume nothing about. Each value differs, and
    /// is neither zero nor a valid address.
    pub(crate) fn scatter_junk(&mut self) {
        let abi = self.abi();
        let judged = |duty| matches!(duty, Duty::Saved | Duty::Scratch | Duty::Result);
        for register in abi
            .registers
            .iter()
            .filter(|register| abi.convention.starts_with_junk && judged(register.duty))
        {
            self.state_mut()
                .set(register.slot, junk(register.slot) & register.width.mask());
        }
    }

    /// Gets a call of the function at byte address `target` ready to run.
    pub fn call(&mut self, target: u64, arguments: &[Argument]) {
        let pops_arguments = self.abi().convention.pops_arguments;
        let state = &mut *self.machine.state;
        self.isa.pass(state, arguments);
        state.pc = target;
        // Arguments that the caller keeps are no part of the function's use of the stack.
        if !pops_arguments {
            let pointer = state.stack_pointer();
            let stack = state.stack_mut();
            stack.limit = stack
                .limit
                .saturating_add_signed(-stack.depth_at(pointer).min(0));
            stack.start = pointer;
        }
    }
}

/// The fixed junk for a slot. No ISA maps its low 32 bits, nor all 64.
pub(crate) fn junk(slot: Slot) -> u64 {
    0x0BAD_F00D_DEAD_0000 + (u64::from(slot.0) + 1) * 0x104
}

/// Maps a stack that grows down from `pointer`, and that may be used up to `top`.
pub(crate) fn map_stack(state: &mut State, abi: &Abi, pointer: u64, top: u64) {
    /// Room for the arguments that the harness pushes, which the limit does not count.
    const ARGUMENT_ROOM: u64 = 4096;
    let limit = state.limits().stack;
    let bottom = pointer.saturating_sub(limit + abi.red_zone + ARGUMENT_ROOM);
    state.map(bottom..top, Permission::ReadWrite);
    state.set(abi.stack_pointer, pointer);
    let stack = state.stack_mut();
    (stack.pointer, stack.start, stack.limit) = (abi.stack_pointer, pointer, limit);
    stack.bytes = (bottom, top);
}
