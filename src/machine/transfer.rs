//! What a branch, jump, call or return really did, when it ran.

use super::{Flow, Instruction, Op, Part, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Transfer {
    /// What its form says that it is, taken or not.
    pub kind: Flow,
    /// False if it has a condition that did not hold.
    pub taken: bool,
    pub route: Route,
    /// Where it comes back to, if it is a call or turns out to serve as one.
    pub returns_to: u64,
}

/// How the next address was chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// By a test, between two fixed addresses.
    Branch,
    Direct,
    /// From a register or from memory.
    Computed,
    /// By a system or library call.
    Trap,
}

impl Transfer {
    /// `exit` is the operation that ended the instruction, if one did, and `to` is where it led.
    #[inline(always)]
    pub(super) fn of(instruction: &Instruction, exit: Option<&Op>, to: u64) -> Option<Self> {
        let declined = to == instruction.untaken.unwrap_or(instruction.next);
        let (route, taken) = match exit {
            _ if instruction.part == Part::Head => return None,
            Some(Op::Jump {
                target: Value::Slot(_),
            }) => (Route::Computed, true),
            Some(Op::Jump { .. }) if instruction.untaken != Some(to) => (Route::Direct, true),
            Some(Op::Trap { .. }) if declined && instruction.flow == Flow::Plain => return None,
            Some(Op::Trap { .. }) => (Route::Trap, true),
            Some(_) => (Route::Branch, !declined),
            None if instruction.branches => (Route::Branch, false),
            None => return None,
        };
        Some(Self {
            kind: instruction.flow,
            taken,
            route,
            returns_to: instruction.next,
        })
    }

    /// The call or return that was made, if one was.
    #[inline]
    pub fn made(transfer: Option<Self>) -> Flow {
        let taken = transfer.filter(|transfer| transfer.taken);
        taken.map_or(Flow::Plain, |transfer| transfer.kind)
    }

    /// Whether it goes to an address that its instruction does not name.
    pub(crate) fn is_indirect(self) -> bool {
        matches!(self.route, Route::Computed | Route::Trap)
    }
}
