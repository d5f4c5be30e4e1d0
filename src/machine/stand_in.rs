//! For machines whose code can change as it runs, or whose devices lie among their addresses.
//!
//! Lowered code stays as fast as any, since it checks for neither. Code is read-only and devices are
//! unmapped, and an instruction that is refused an access is done again by a trap.

use super::{Instruction, Op, Program, Reach, State, Stop};

/// A trap that carries out the instruction before [`super::Guest::next`], as it stands in memory.
///
/// An instruction must write no register before its last access. The flags are up to date for a
/// store, but not for a load.
#[derive(Clone, Copy, Debug)]
pub struct StandIn {
    pub trap: u32,
    /// The length of every instruction, in bytes.
    pub length: u64,
    /// The first and last address of the code, if the trap is for nothing but stores into it and
    /// the instructions that those change.
    pub only_for: Option<[u64; 2]>,
}

impl StandIn {
    /// The trap that takes over from a load or store that ended so, if any does.
    #[cold]
    pub(super) fn after(program: &dyn Program, stop: Stop) -> Result<u32, Stop> {
        match (&stop, program.stand_in()) {
            (Stop::Fault(fault), Some(stand_in))
                if fault.reach.is_some_and(|reach| stand_in.takes(reach)) =>
            {
                Ok(stand_in.trap)
            }
            _ => Err(stop),
        }
    }

    fn takes(self, reach: Reach) -> bool {
        self.only_for.is_none_or(|[first, last]| {
            reach.write && reach.address <= last && first < reach.address + reach.size
        })
    }

    /// Whether the run has stored something at `pc`, where the program had no instruction.
    pub(super) fn finds_code(self, state: &State) -> bool {
        self.only_for.is_none() && state.memory().peek_number(state.pc, self.length) != 0
    }

    pub(super) fn instruction(self, pc: u64) -> Instruction {
        Instruction {
            pc,
            next: pc.wrapping_add(self.length),
            ops: vec![Op::Trap { number: self.trap }],
            count: 1,
            ..Instruction::default()
        }
    }
}
