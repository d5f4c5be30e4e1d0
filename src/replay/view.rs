//! One step as data. It holds no wording: `report::step` has that, for whatever draws text.
//!
//! Addresses count bytes, and [`View::addressing`] turns them into the program's own.

use serde::Serialize;

use crate::asm::Loc;
use crate::diagnose::{Datum, Target};
use crate::isa::Addressing;
use crate::machine::{Cost, Level};

/// How much of the state a view holds.
#[derive(Clone, Copy)]
pub struct Room {
    pub stack_rows: usize,
    pub list_rows: u64,
    /// Of the end of the output.
    pub output_bytes: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct View {
    pub step: u64,
    /// Since the present call of the test began.
    pub steps_in_call: u64,
    /// The line that runs next or, at the end, the one where the run stopped.
    pub line: Option<Loc>,
    pub addressing: Addressing,
    pub registers: Vec<RegisterRow>,
    /// Each condition flag that the ISA has, and whether it is set.
    pub flags: Vec<(&'static str, bool)>,
    /// The register that points to the stack, unless the pointer is kept in memory.
    pub stack_pointer: Option<&'static str>,
    /// The newest first.
    pub stack: Vec<StackRow>,
    pub memory: Vec<MemoryRow>,
    pub output: String,
    pub last_line: Option<LastLine>,
    pub cost: Cost,
    /// How the run or the call ended, once it has.
    pub ending: Option<Ending>,
}

/// What a register or some memory holds.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Held {
    /// Those of a text are left zero.
    pub bits: u64,
    pub meaning: Meaning,
    pub mark: Mark,
    /// What to ask [`super::Replay::last_write`] about.
    #[serde(skip)]
    pub target: Target,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Meaning {
    Plain(Datum),
    /// What a register holds until it is set.
    Junk,
    /// The address of an instruction.
    Code(Code),
    /// The address of the cell or label of this name.
    Pointer(String),
}

/// What the last line did to a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    #[default]
    Plain,
    Read,
    Written,
}

/// A point in the code, by the best name that it has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    /// `offset` counts in the units of a pointer.
    Label {
        name: String,
        offset: u64,
    },
    Line(u32),
    Address(u64),
    /// The harness, which a tested function returns to.
    Caller,
    /// The entry of a whole program.
    Program,
    Library,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RegisterRow {
    pub name: &'static str,
    pub held: Held,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct MemoryRow {
    /// As a report names the same cell.
    pub name: String,
    pub address: u64,
    pub size: u64,
    pub held: Held,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum StackRow {
    /// It heads the words of one call.
    Frame {
        function: Code,
        called_at: Option<u32>,
    },
    /// It heads the words that belong to no open call.
    Leftovers,
    Word {
        address: u64,
        /// From the stack pointer, in its own units.
        offset: i64,
        held: Held,
        role: Option<Role>,
    },
    /// So many are left out here.
    FoldedWords(u64),
    FoldedFrames(u64),
    /// The stack pointer has left the stack, so there is nothing to show.
    Astray,
}

/// What a word of the stack is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    ReturnAddress,
    FormerReturnAddress,
    /// With its number, counted from 1, where that is certain.
    Argument(Option<u64>),
    /// It keeps this register for the caller.
    Saved(&'static str),
    /// With the register that it was stored from.
    Local(Option<&'static str>),
    /// An argument of a call that this function makes.
    Passed,
    Unset,
    BeyondTop,
}

/// The line that ran last.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct LastLine {
    pub line: u32,
    pub cycles: u64,
    /// Those of its cycles that the pipeline lost.
    pub stalls: u64,
    pub flushes: u64,
    /// Its latest accesses to memory, oldest first.
    pub accesses: Vec<Served>,
    /// How many of all its accesses each [`Level`] served.
    pub served: [u64; 4],
    /// The steps that it took in the lab's own code.
    pub in_support: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Served {
    pub address: u64,
    pub write: bool,
    pub site: Site,
    pub level: Level,
}

/// What lies at an address.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Site {
    Cell(String),
    Stack,
    Unnamed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    Exit(i32),
    Returned,
    /// By the test's `stop_at`.
    Stopped,
    /// For more input.
    Waiting,
    Fault,
    EndlessLoop,
    Limit,
}
