//! A display, a keyboard, a console, timers, and the interrupts and exceptions that go to a handler.
//!
//! Lowered code checks for none of them. The display is plain memory, the registers are unmapped and
//! answer to the access that is refused, and an interrupt is an alarm on the count of instructions.

mod board;
mod display;
mod interrupts;
mod keyboard;
mod picture;
mod printer;
mod registers;
mod spare;
mod timers;

pub(crate) use self::board::{Board, Interrupter, Occasion};
pub use self::display::Display;
pub(super) use self::interrupts::{after_trap, catch, ring};
use self::keyboard::Keyboard;
pub use self::picture::Picture;
use self::printer::Printer;
pub(super) use self::registers::serve;
use self::spare::Spare;
pub(crate) use self::spare::{Beyond, Stray};
use self::timers::Timers;
use super::{State, Stop};

const NEVER: u64 = u64::MAX;

#[derive(Clone, Debug, PartialEq)]
pub struct Devices {
    /// Only a machine with a board has anything but a display.
    board: Option<&'static Board>,
    pub display: Option<Display>,
    keyboard: Keyboard,
    printer: Printer,
    timers: Timers,
    spare: Spare,
    /// The count of instructions at which an interrupt may be due.
    alarm: u64,
    /// When the program last saw something that would change with time alone. It makes the states
    /// of a loop that waits differ, so that no such loop is taken for an endless one.
    waited_at: u64,
    has_handled: bool,
}

impl Default for Devices {
    fn default() -> Self {
        Self {
            board: None,
            display: None,
            keyboard: Keyboard::default(),
            printer: Printer::default(),
            timers: Timers::default(),
            spare: Spare::default(),
            alarm: NEVER,
            waited_at: 0,
            has_handled: false,
        }
    }
}

impl Devices {
    pub(crate) fn attach(&mut self, board: &'static Board) {
        self.board = Some(board);
    }

    /// Only the exact engine may come to this count. It changes in traps and exact steps alone.
    #[inline(always)]
    pub(super) fn alarm(&self) -> u64 {
        self.alarm
    }

    /// Whether no interrupt is to come, so that a state which repeats does so for ever.
    #[inline(always)]
    pub(super) fn is_quiet(&self) -> bool {
        self.alarm == NEVER
    }

    /// Whether the program's handler has run, which keeps to no calling convention.
    pub(crate) fn has_handled(&self) -> bool {
        self.has_handled
    }
}

/// Whether the exact engine may find a way on from an operation that ended so.
#[cold]
pub(super) fn may_take(state: &State, stop: &Stop) -> bool {
    let (Stop::Fault(fault), Some(board)) = (stop, state.world.devices.board) else {
        return false;
    };
    let is_served = |reach| registers::offset_of(reach).is_some() || state.is_spare(reach);
    fault.reach.is_some_and(is_served) || (board.catches)(state)
}
