//! Takes a [`View`] of the present step, and says what a value stands for.

use std::ops::Range;

use super::tracker::Access;
use super::{Code, Ending, Held, LastLine, Mark, Meaning, Replay, Room, Served, Site, View};
use crate::asm::{Line, LineKind};
use crate::diagnose::{Datum, Target};
use crate::isa::{Register, junk};
use crate::machine::{Stop, Width};

/// A smaller value is taken for a number, though some label may lie at that address.
const LOWEST_NAMED: u64 = 1 << 16;

impl Replay {
    pub fn view(&self, room: Room) -> View {
        let (abi, state) = (self.process.abi(), self.state());
        let output = &state.output.stdout;
        let output = &output[output.len().saturating_sub(room.output_bytes)..];
        let ending = (self.step() == self.leg().last).then(|| self.ending());
        let has_left = matches!(self.leg().stop, Stop::Exit(_) | Stop::Returned);
        let here = self
            .scene()
            .loc(state.pc)
            .filter(|_| ending.is_none() || !has_left);
        View {
            step: self.step(),
            steps_in_call: state.instructions() - self.leg().after,
            line: here.or(self.tracker.latest.map(|latest| latest.loc)),
            addressing: abi.addressing,
            registers: self.register_rows(),
            flags: self.process.isa.flags(state),
            stack_pointer: abi
                .register(abi.stack_pointer)
                .map(|pointer| pointer.names[0]),
            stack: self.stack_rows(room.stack_rows),
            memory: self.memory_rows(room.list_rows),
            output: String::from_utf8_lossy(output).into_owned(),
            last_line: self.last_line(),
            cost: ending.map_or_else(|| state.cost(), |_| self.leg().cost),
            ending,
        }
    }

    /// Whether the run stands where it asks for more input than it has.
    pub(crate) fn is_waiting(&self) -> bool {
        self.step() == self.leg().last && self.ending() == Ending::Waiting
    }

    fn ending(&self) -> Ending {
        match self.leg().stop {
            Stop::Exit(status) => Ending::Exit(status),
            Stop::Returned => Ending::Returned,
            Stop::Reached => Ending::Stopped,
            Stop::Paused => Ending::Waiting,
            Stop::Fault(_) => Ending::Fault,
            Stop::EndlessLoop { .. } => Ending::EndlessLoop,
            Stop::Limit(_) => Ending::Limit,
        }
    }

    fn last_line(&self) -> Option<LastLine> {
        let latest = self.tracker.latest?;
        let served = |access: &Access| {
            let address = access.reach.address;
            Some(Served {
                address,
                write: access.reach.write,
                level: access.level?,
                site: match self.cell_name(address) {
                    Some(name) => Site::Cell(name),
                    None if self.words().holds(address) => Site::Stack,
                    None => Site::Unnamed,
                },
            })
        };
        let now = self.state().served();
        let prices = self.state().hierarchy().prices();
        let (cost, before) = (self.state().cost(), latest.counts_before.priced(&prices));
        Some(LastLine {
            line: latest.loc.line,
            cycles: cost.cycles - before.cycles,
            stalls: cost.stalls - before.stalls,
            flushes: cost.flushes - before.flushes,
            accesses: self.tracker.latest_accesses().filter_map(served).collect(),
            served: std::array::from_fn(|level| now[level] - latest.served_before[level]),
            in_support: latest.in_support,
        })
    }

    pub(super) fn mark_of(&self, range: &Range<u64>) -> Mark {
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

    pub(super) fn held_in(&self, range: Range<u64>, bits: u64, meaning: Meaning) -> Held {
        Held {
            bits,
            meaning,
            mark: self.mark_of(&range),
            target: Target::Memory(range),
        }
    }

    /// A value of which nothing is known.
    pub(super) fn guess(&self, bits: u64, width: Width) -> Meaning {
        let plain = || Meaning::Plain(Datum::guess(bits, self.process.abi(), &self.process.image));
        self.recognise(bits, width).unwrap_or_else(plain)
    }

    /// What a value is, if it is junk or the address of something.
    pub(super) fn recognise(&self, bits: u64, width: Width) -> Option<Meaning> {
        let (scene, abi) = (self.scene(), self.process.abi());
        let is_junk = |register: &Register| junk(register.slot) & width.mask() == bits;
        let address = abi.addressing.address(bits);
        let starts_code = |line: &Line| line.kind != LineKind::Data && line.address == address;
        // The junk of a narrow register is an everyday number, outside a call test.
        let may_be_junk = abi.convention.starts_with_junk
            && (abi.word > Width::W16 || self.state().stack().start != 0);
        if self.points_into_stack(bits) {
            Some(Meaning::Plain(Datum::Bits(bits)))
        } else if may_be_junk && abi.registers.iter().any(is_junk) {
            Some(Meaning::Junk)
        } else if address < LOWEST_NAMED.min(abi.word.mask() / 8)
            || abi.addressing.pointer(address) != bits
        {
            None
        } else if address == abi.return_address
            || scene.image.line_at(address).is_some_and(starts_code)
        {
            Some(Meaning::Code(self.code_at(address)))
        } else {
            let label = || Some(scene.image.label_at(address)?.name.clone());
            let place = self.survey.places.at(address);
            let text = place.filter(|place| place.range.start == address && self.holds_text(place));
            let name = text
                .map(|text| text.name.clone())
                .or_else(|| self.cell_name(address));
            name.or_else(label).map(Meaning::Pointer)
        }
    }

    /// Only the part in use counts, since on x86 its addresses are also small negative numbers.
    /// In a flat memory they are small numbers too.
    fn points_into_stack(&self, bits: u64) -> bool {
        let (words, pointer) = (self.words(), self.state().stack_pointer());
        let addressing = self.process.abi().addressing;
        let address = addressing.span(bits);
        bits == pointer
            || !addressing.is_flat()
                && words.holds(address)
                && words.index(address) < words.depth(pointer)
    }

    pub(super) fn code_at(&self, address: u64) -> Code {
        let scene = self.scene();
        match (scene.image.nearest_label(address), scene.loc(address)) {
            _ if address == scene.abi.return_address => Code::Caller,
            (label, Some(loc)) if label.is_none_or(|label| label.address != address) => {
                Code::Line(loc.line)
            }
            (Some(label), _) => Code::Label {
                name: label.name.clone(),
                offset: scene.abi.addressing.units(address - label.address),
            },
            (None, _) => Code::Address(address),
        }
    }

    fn cell_name(&self, address: u64) -> Option<String> {
        Some(self.cell_at(address)?.name)
    }
}
