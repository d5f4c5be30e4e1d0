//! Turns each instruction into micro-operations.

mod changed;
mod control;
mod data;
mod floats;
mod memory;
mod products;

use std::sync::Arc;

use super::calls::{self, PLATFORM, System};
use super::process::is_fixed;
use super::registers::{PC, r};
use super::table::{self, Action, Row, word_at};
use crate::asm::{Image, LineKind};
use crate::isa::nzcv::{Condition, Flags};
use crate::isa::runtime::Runtime;
use crate::machine::Width::W32;
use crate::machine::{Alu, FaultKind, Guest, Lowering, Program, Slot, StandIn, Stop, Value, Width};

/// A trap's number has this for a library function, above its address. Otherwise it is an `svc`'s.
const LIBRARY: u32 = 1 << 31;
/// The trap that carries out a word as it stands in memory. No `svc` has so large a number.
const AS_IT_STANDS: u32 = 1 << 30;
/// `b .`
const BRANCH_TO_ITSELF: u32 = 0xEAFF_FFFE;

pub(crate) struct Code {
    image: Arc<Image>,
    system: System,
    runtime: Runtime,
    /// The address of the last instruction.
    last: u64,
    stand_in: Option<StandIn>,
}

impl Code {
    pub(crate) fn new(image: Arc<Image>, system: System) -> Self {
        let mut lines = image.lines().iter();
        let last = lines.rfind(|line| line.kind == LineKind::Instruction);
        let last = last.map_or(0, |line| line.address);
        let first = image.lines().first().map_or(0, |line| line.address);
        let stand_in = StandIn {
            trap: AS_IT_STANDS,
            length: 4,
            only_for: Some([first, last + 3]),
        };
        Self {
            runtime: Runtime::new(&PLATFORM, &image),
            last,
            stand_in: (system == System::Bare && is_whole_program(&image)).then_some(stand_in),
            image,
            system,
        }
    }

    /// Data lies among ARM's instructions as a rule, and much of it looks like one. Only a small
    /// number runs, as the `andeq` that it is, on the way to more code.
    /// It gives `None` for such a word if a store may have changed it.
    fn fetch(&self, pc: u64) -> Result<Option<u32>, Stop> {
        let nothing = || Stop::of_kind(FaultKind::BadJump);
        let line = self.image.line_at(pc).ok_or_else(nothing)?;
        let is_code = line.kind == LineKind::Instruction;
        if is_code && pc % 4 == 1 {
            let message = "this goes to an odd address, which asks for Thumb";
            let help = "Thumb is not offered: an A32 instruction's address is a multiple of 4";
            return Err(Stop::fault(FaultKind::BadJump, message).with_help(help.to_owned()));
        }
        let word = word_at(&self.image, pc).ok_or_else(nothing)?;
        let is_passed = line.kind == LineKind::Padding || is_harmless(word);
        if !(is_code || pc < self.last && is_passed) {
            return Err(nothing());
        }
        Ok((self.system == System::Linux || is_fixed(&self.image, line)).then_some(word))
    }

    fn lower_word(&self, pc: u64, word: u32, out: &mut Lowering) -> Result<(), Stop> {
        let row = table::decode(word).ok_or_else(|| {
            let message =
                format!("the program ran into {word:#010x}, which is no instruction here");
            Stop::fault(FaultKind::BadJump, message)
        })?;
        let mut lowerer = Lowerer {
            flags: Flags::from_memo(out.memo),
            out,
            word,
            row,
            pc,
            system: self.system,
        };
        lowerer.instruction()?;
        out.memo = lowerer.flags.memo();
        Ok(())
    }
}

/// Whether data does next to nothing when it runs.
fn is_harmless(word: u32) -> bool {
    word < 1 << 20 && word & 0x90 != 0x90 && word >> 12 & 15 != PC
}

/// Only such code is let change itself, since being ready for that slows every store.
fn is_whole_program(image: &Image) -> bool {
    let mut words = image
        .lines()
        .iter()
        .map(|line| word_at(image, line.address));
    image.symbol("_start").is_some() || words.any(|word| word == Some(BRANCH_TO_ITSELF))
}

impl Program for Code {
    fn lower(&self, pc: u64, out: &mut Lowering) -> Result<(), Stop> {
        if self.runtime.lower(pc, LIBRARY | pc as u32, out)? {
            return Ok(());
        }
        let Some(word) = self.fetch(pc)? else {
            out.trap(AS_IT_STANDS);
            return Ok(());
        };
        self.lower_word(pc, word, out)
    }

    fn trap(&self, number: u32, guest: &mut Guest<'_>) -> Result<(), Stop> {
        match number {
            AS_IT_STANDS => changed::step(self, guest),
            ..LIBRARY => calls::supervisor_call(guest, self.system, number),
            _ => self.runtime.reach(guest, (number ^ LIBRARY).into()),
        }
    }

    fn stand_in(&self) -> Option<StandIn> {
        self.stand_in
    }
}

/// One instruction, as it is lowered.
struct Lowerer<'a> {
    out: &'a mut Lowering,
    word: u32,
    row: &'static Row,
    pc: u64,
    flags: Flags,
    system: System,
}

impl Lowerer<'_> {
    fn instruction(&mut self) -> Result<(), Stop> {
        let condition = Condition((self.word >> 28) as u8);
        if condition.is_always() {
            return self.carry_out();
        }
        let test = self.flags.test(self.out, condition);
        match self.row.action {
            Action::Branch if !self.is_set(24) => self.out.branch(test, self.target()),
            Action::Data if self.is_plain_data() => self.select_data(test),
            _ => {
                self.out.branch(test.negated(), self.pc + 4);
                self.carry_out()?;
            }
        }
        Ok(())
    }

    fn carry_out(&mut self) -> Result<(), Stop> {
        if !matches!(self.row.action, Action::Data | Action::Branch) || self.is_call() {
            self.flags.result = None;
        }
        match self.row.action {
            Action::Data => self.data(),
            Action::MoveWide => self.out.mov(W32, self.slot(12), self.wide_constant()),
            Action::MoveTop => self.move_top(),
            Action::Multiply => self.multiply(),
            Action::MultiplyLong => self.multiply_long(),
            Action::Divide => self.divide(),
            Action::Extend(width) => self.extend(width),
            Action::ExtractField => self.extract_field(),
            Action::InsertField => self.insert_field(),
            Action::Compute(function) => self.compute_with_overflow(function),
            Action::Accumulate(function) => self.accumulate(function),
            Action::Lanes(function) => self.lanes(function),
            Action::SelectBytes => self.select_bytes(),
            Action::Load(width) => self.load(width, false),
            Action::LoadSigned(width) => self.load(width, true),
            Action::Store(width) => self.store(width),
            Action::LoadPair => self.load_pair(),
            Action::StorePair => self.store_pair(),
            Action::StoreExclusive(width) => self.store_exclusive(width),
            Action::Swap(width) => self.swap(width),
            Action::Multiple => self.multiple(),
            Action::Branch => self.branch(),
            Action::BranchToRegister => self.branch_to_register(),
            Action::Call => self.out.trap(self.field(0, 24)),
            Action::ReadStatus => self.read_status(),
            Action::WriteStatus => self.write_status(),
            Action::Nothing | Action::Alias => {}
            Action::Stop(message) => return Err(Stop::fault(FaultKind::BadCall, message)),
            Action::Float(function) => self.float(function, false),
            Action::FloatOnto(function) => self.float(function, true),
            Action::FloatBasic(op) => self.float_basic(op),
            Action::FloatAccumulate => self.accumulate_float(),
            Action::FloatCopy => self.copy_float(),
            Action::FloatCompare => self.compare_floats(),
            Action::FloatTransfer => self.transfer_float(),
            Action::FloatMultiple => self.transfer_floats(),
            Action::FloatMove => self.move_float(),
            Action::FloatStatus => self.float_status(),
        }
        Ok(())
    }

    fn field(&self, at: u32, bits: u32) -> u32 {
        self.word >> at & ((1 << bits) - 1)
    }

    fn is_set(&self, bit: u32) -> bool {
        self.field(bit, 1) == 1
    }

    /// The register whose number lies at this bit.
    fn slot(&self, at: u32) -> Slot {
        r(self.field(at, 4))
    }

    fn read(&self, at: u32) -> Value {
        self.register(self.field(at, 4))
    }

    /// `pc` reads as two instructions further on.
    fn register(&self, number: u32) -> Value {
        match number {
            PC => Value::Const(self.pc + 8),
            _ => r(number).into(),
        }
    }

    fn alu(&mut self, op: Alu, width: Width, a: impl Into<Value>, b: impl Into<Value>) -> Slot {
        let to = self.out.temporary();
        self.out.alu(op, width, to, a, b);
        to
    }
}
