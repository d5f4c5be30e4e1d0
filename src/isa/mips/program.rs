//! An assembled program, as the engine sees it: instructions to lower and system calls to make.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::assembler::SYNTAX;
use super::registers::{A0, V0, float, integer};
use super::step::Step;
use super::{Branches, Dialect, advice, coprocessor};
use crate::asm::{Image, Loc};
use crate::isa::services::{Convention, FloatRegister, Service, Style};
use crate::machine::{FaultKind, Guest, Lowering, Program, Stop, Width};

pub(crate) struct Code {
    pub(super) image: Arc<Image>,
    pub(super) dialect: Dialect,
    branches: Branches,
    /// The lines that use a name which nothing defines. SPIM minds only if it gets to one.
    unfinished: FxHashMap<Loc, String>,
}

impl Code {
    pub(super) fn new(image: Arc<Image>, dialect: Dialect, branches: Branches) -> Self {
        let undefined = image.undefined.iter();
        Self {
            unfinished: undefined
                .map(|used| (used.loc, used.name.clone()))
                .collect(),
            image,
            dialect,
            branches,
        }
    }

    fn undefined_name_at(&self, pc: u64) -> Option<&String> {
        if self.unfinished.is_empty() {
            return None;
        }
        self.unfinished.get(&self.image.line_at(pc)?.loc)
    }

    /// Lowers the word at `pc` as if `next` were the address after it.
    pub(super) fn lower_word(
        &self,
        pc: u64,
        next: u64,
        dialect: Dialect,
        out: &mut Lowering,
    ) -> Result<(), Stop> {
        let decoded = SYNTAX.table.fetch(&self.image, pc)?;
        if let Some(name) = self.undefined_name_at(pc) {
            let message = format!("this line uses `{name}`, which is not defined");
            let fault = Stop::fault(FaultKind::BadAddress, message);
            return Err(fault.with_help(advice::on_name(name)));
        }
        (decoded.instruction.action)(&mut Step {
            out,
            values: decoded.values,
            next,
            dialect,
        });
        Ok(())
    }
}

impl Program for Code {
    fn lower(&self, pc: u64, out: &mut Lowering) -> Result<(), Stop> {
        match self.branches {
            Branches::AtOnce => self.lower_word(pc, pc.wrapping_add(4), self.dialect, out),
            Branches::Delayed => self.lower_with_slots(pc, out),
        }
    }

    fn trap(&self, trap: u32, guest: &mut Guest<'_>) -> Result<(), Stop> {
        if trap != 0 {
            coprocessor::trap(trap, guest);
            return Ok(());
        }
        let number = guest.get(integer(V0), Width::W32);
        let Some(service) = Service::numbered(number) else {
            let message = format!(
                "there is no system call {}, which `$v0` asks for",
                number as i32
            );
            let help = "put the call's number in `$v0` before each `syscall`: 1 prints an integer, \
                        4 prints a string, 5 reads an integer and 10 exits";
            return Err(Stop::fault(FaultKind::BadCall, message).with_help(help.to_owned()));
        };
        service.run(guest, &convention(self.dialect))
    }
}

/// Where a system call finds its arguments and leaves its result.
pub(crate) fn convention(dialect: Dialect) -> Convention {
    Convention {
        style: match dialect {
            Dialect::Mars => Style::Java,
            Dialect::Spim => Style::C,
        },
        word: Width::W32,
        arguments: [A0, A0 + 1, A0 + 2].map(integer),
        result: integer(V0),
        float_argument: FloatRegister::Pair(float(12)),
        float_result: FloatRegister::Pair(float(0)),
    }
}
