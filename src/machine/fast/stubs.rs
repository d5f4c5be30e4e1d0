//! Moves the writes of flags that only a side exit needs off the trace's path, into a stub that the
//! exit goes through. Otherwise a loop that is followed by a return would record them every round.

use super::trace::Step;
use crate::machine::{Op, Slot, Value};

/// What one side exit does before it leaves.
#[derive(Default)]
pub(super) struct Stub {
    /// The latest first.
    pub steps: Vec<Step>,
    /// The flags that it needs, and whose last writes have yet to be met.
    wanted: u64,
    /// The registers that are written between the step in hand and the exit.
    overwritten: u128,
}

/// Is told of a trace's steps from the last to the first.
#[derive(Default)]
pub(super) struct Stubs {
    pub all: Vec<Stub>,
    /// The first stub that still wants anything.
    open: usize,
}

impl Stubs {
    /// Gives the number of a new stub, for an exit that needs these flags.
    pub(super) fn meet_exit(&mut self, wanted: u64) -> Option<u16> {
        (wanted != 0).then(|| {
            self.all.push(Stub {
                wanted,
                ..Stub::default()
            });
            self.all.len() as u16 - 1
        })
    }

    /// Takes over a write that only exits need, if it can. Says whether an exit needs it to stay.
    pub(super) fn meet_write(&mut self, step: &Step, to: Slot, stays_anyway: bool) -> bool {
        let can_wait = |stub: &Stub| match step.op {
            Op::Move { from, .. } => match from {
                Value::Const(_) => true,
                Value::Slot(from) => from.register_bit() & !stub.overwritten != 0,
            },
            _ => false,
        };
        let wants = |stub: &Stub| stub.wanted & to.flag_bit() != 0;
        let open = &mut self.all[self.open..];
        let is_needed = open
            .iter()
            .any(|stub| wants(stub) && (stays_anyway || !can_wait(stub)));
        for stub in open {
            if wants(stub) && !is_needed {
                stub.steps.push(*step);
            }
            stub.wanted &= !to.flag_bit();
            stub.overwritten |= to.register_bit();
        }
        self.open += (self.all[self.open..].iter())
            .take_while(|stub| stub.wanted == 0)
            .count();
        is_needed
    }
}
