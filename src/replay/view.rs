//! One step, written out for whatever draws it.

use std::ops::Range;

use super::Replay;
use super::survey::extent;
use super::tracker::Access;
use crate::asm::{Line, LineKind, Loc};
use crate::diagnose::{Target, counted};
use crate::grading::Place;
use crate::isa::{Register, junk};
use crate::machine::{Cost, Stop, Width};

/// A smaller value is taken for a number, though some label may lie at that address.
const LOWEST_NAMED: u64 = 1 << 16;
const ACCESSES_TOLD: usize = 3;

/// How much of the state a view holds.
#[derive(Clone, Copy)]
pub struct Room {
    pub stack_rows: usize,
    pub list_rows: u64,
    /// Of the end of the output.
    pub output_bytes: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub step: u64,
    /// The line that runs next or, at the end, the one where the run stopped.
    pub line: Option<Loc>,
    pub registers: Vec<Item>,
    /// The newest first.
    pub stack: Vec<Item>,
    pub memory: Vec<Item>,
    pub output: String,
    /// What the last line cost, and the level that served each of its last accesses.
    pub access: Option<String>,
    pub cost: Cost,
    /// How the run or the call ended, once it has.
    pub ending: Option<String>,
}

/// A row of a list: a value, or a heading such as a frame's.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Item {
    pub name: String,
    pub value: String,
    pub note: String,
    pub mark: Mark,
    /// What to ask [`Replay::last_write`] about.
    pub target: Option<Target>,
}

/// What the last line did to a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mark {
    #[default]
    Plain,
    Read,
    Written,
    Heading,
}

impl Item {
    pub(super) fn heading(name: impl Into<String>, note: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            note: note.into(),
            mark: Mark::Heading,
            ..Self::default()
        }
    }
}

impl Replay {
    pub fn view(&self, room: Room) -> View {
        let state = self.state();
        let output = &state.output.stdout;
        let has_ended = self.step() == self.leg().last;
        let faults_here = matches!(
            self.leg().stop,
            Stop::Fault(_) | Stop::EndlessLoop { .. } | Stop::Limit(_) | Stop::Reached
        );
        let here = self
            .scene()
            .loc(state.pc)
            .filter(|_| !has_ended || faults_here);
        View {
            step: self.step(),
            line: here.or(self.tracker.latest.map(|latest| latest.loc)),
            registers: self.register_items(),
            stack: self.stack_items(room.stack_rows),
            memory: self.memory_items(room.list_rows),
            output: String::from_utf8_lossy(
                &output[output.len().saturating_sub(room.output_bytes)..],
            )
            .into_owned(),
            access: self.last_line_told(),
            cost: state.cost(),
            ending: has_ended.then(|| self.ending()),
        }
    }

    fn ending(&self) -> String {
        match &self.leg().stop {
            Stop::Exit(status) => format!("The program has ended, with status {status}."),
            Stop::Returned => "The function has returned.".to_owned(),
            Stop::Reached | Stop::Paused => "The test stops the run here.".to_owned(),
            Stop::Fault(_) => "The run ends here with a fault.".to_owned(),
            Stop::EndlessLoop { .. } => {
                "From here the run would repeat itself for ever.".to_owned()
            }
            Stop::Limit(_) => "The run has reached a limit.".to_owned(),
        }
    }

    fn last_line_told(&self) -> Option<String> {
        let latest = self.tracker.latest?;
        let cycles = counted(self.state().cost().cycles - latest.cycles_before, "cycle");
        let tell = |access: &Access| {
            let verb = if access.reach.write { "wrote" } else { "read" };
            Some(format!(
                "{verb} {} ({})",
                self.data_name(access.reach.address),
                access.level?.name()
            ))
        };
        let told: Vec<_> = self.tracker.latest_accesses().filter_map(tell).collect();
        let untold = told.len().saturating_sub(ACCESSES_TOLD);
        let lead = match (told.len(), untold) {
            (0, _) => "",
            (_, 0) => ": ",
            _ => ": …, ",
        };
        Some(format!(
            "Line {} took {cycles}{lead}{}",
            latest.loc.line,
            told[untold..].join(", ")
        ))
    }

    pub(super) fn mark(&self, range: &Range<u64>) -> Mark {
        let reaches = self.tracker.latest_accesses().map(|access| access.reach);
        let overlapping = reaches.filter(|reach| {
            reach.address < range.end && range.start < reach.address.saturating_add(reach.size)
        });
        match overlapping.map(|reach| reach.write).max() {
            Some(true) => Mark::Written,
            Some(false) => Mark::Read,
            None => Mark::Plain,
        }
    }

    /// A value as a number or, where it is the address of something, as that thing's name.
    pub(super) fn number(&self, bits: u64, width: Width) -> String {
        let (scene, abi) = (self.scene(), self.process.abi());
        let is_junk = |register: &Register| junk(register.slot) & width.mask() == bits;
        match width.signed(bits) {
            _ if self.points_into_stack(bits) => format!("{bits:#x}"),
            _ if abi.has_conventions && abi.registers.iter().any(is_junk) => "junk".to_owned(),
            _ if let Some(name) = self.pointer_name(bits.wrapping_mul(abi.unit)) => name,
            signed if abi.unit > 1 => signed.to_string(),
            _ => scene.number(bits),
        }
    }

    /// Only the part in use counts, since on x86 its addresses are also small negative numbers.
    fn points_into_stack(&self, bits: u64) -> bool {
        let (words, pointer) = (self.words(), self.state().stack_pointer());
        let has_bytes = self.process.abi().unit == 1;
        bits == pointer
            || has_bytes && words.holds(bits) && words.index(bits) < words.depth(pointer)
    }

    fn pointer_name(&self, address: u64) -> Option<String> {
        let scene = self.scene();
        let starts_code = |line: &Line| line.kind != LineKind::Data && line.address == address;
        if address < LOWEST_NAMED {
            None
        } else if address == scene.abi.return_address
            || scene.image.line_at(address).is_some_and(starts_code)
        {
            Some(self.code_name(address))
        } else if self.place_at(address).is_some() {
            Some(format!("&{}", self.data_name(address)))
        } else {
            Some(format!("&{}", scene.image.label_at(address)?.name))
        }
    }

    pub(super) fn code_name(&self, address: u64) -> String {
        let scene = self.scene();
        match (scene.image.label_at(address), scene.loc(address)) {
            _ if address == scene.abi.return_address => "the caller".to_owned(),
            (None, Some(loc)) => format!("line {}", loc.line),
            _ => scene.address_name(address),
        }
    }

    fn place_at(&self, address: u64) -> Option<&Place> {
        self.survey
            .places
            .iter()
            .find(|place| extent(place).contains(&address))
    }

    fn data_name(&self, address: u64) -> String {
        match self.place_at(address) {
            Some(place) if place.count > 1 => {
                format!("{}[{}]", place.name, (address - place.address) / place.size)
            }
            Some(place) => place.name.clone(),
            None if self.process.abi().unit == 1 && self.words().holds(address) => {
                "the stack".to_owned()
            }
            None => self.scene().hex(address),
        }
    }
}
