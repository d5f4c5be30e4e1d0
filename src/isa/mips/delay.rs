//! Delay slots: which words have one, how they run, and what is worth a warning.

use super::Dialect;
use super::assembler::SYNTAX;
use super::memory::TEXT;
use super::program::Code;
use super::registers::integer;
use crate::asm::{Diagnostic, Image, Line, LineKind, Role};
use crate::machine::Width::W32;
use crate::machine::delay::{Delayed, LENGTH, MARK};
use crate::machine::{Alu, Cond, Failure, FaultKind, Lowering, Stop, Test};

const MOST_WARNINGS: usize = 3;
/// The bits that tell a marked address in the first 4 MiB of code from all others.
const MARKED_BITS: u64 = 0xFFC0_0000 | MARK;

static BRANCH_IN_SLOT: Failure = Failure {
    kind: FaultKind::BadJump,
    message: "the delay slot of this branch holds another branch, which MIPS does not allow",
    help: Some("the instruction after a branch or jump always runs: put a `nop` between the two"),
};

static INTO_THE_MIDDLE: Failure = Failure {
    kind: FaultKind::BadJump,
    message: "this jumps into the middle of an instruction",
    help: Some("the address of an instruction is a multiple of 4"),
};

pub(super) fn is_branch(mnemonic: &str) -> bool {
    mnemonic.starts_with(['b', 'j']) && mnemonic != "break"
}

fn branches_at(image: &Image, pc: u64) -> bool {
    let decoded = SYNTAX.table.fetch(image, pc);
    decoded.is_ok_and(|decoded| is_branch(decoded.instruction.name))
}

/// The branch with which `div` and its like pass over their `break` takes effect at once.
fn is_delayed(image: &Image, pc: u64) -> bool {
    let is_inner = |line: &Line| line.kind == LineKind::Instruction && line.end() > pc + LENGTH;
    branches_at(image, pc) && !image.line_at(pc).is_some_and(is_inner)
}

/// What is in the slot of the branch at `pc`. The lab's code never fills a student's slot.
fn slot_of(image: &Image, pc: u64) -> Option<&Line> {
    let role = image.line_at(pc)?.role;
    image.line_at(pc + LENGTH).filter(|line| line.role == role)
}

impl Code {
    /// Does the work of [`crate::machine::Program::lower`].
    pub(super) fn lower_with_slots(&self, pc: u64, out: &mut Lowering) -> Result<(), Stop> {
        let (image, word) = (&*self.image, pc & !MARK);
        match pc & MARK {
            0 if is_delayed(image, pc) => {
                if slot_of(image, pc).is_some() && branches_at(image, pc + LENGTH) {
                    out.fault_if(Test::ALWAYS, &BRANCH_IN_SLOT);
                }
                self.delayed(pc)?.lower_head(out);
            }
            MARK if is_delayed(image, word) => self.delayed(word)?.lower_tail(out),
            MARK if is_delayed(image, word.wrapping_sub(LENGTH)) => {
                let tail = out.fill_slot();
                self.lower_word(word, tail, self.dialect, out)?;
            }
            _ => self.lower_word(pc, pc.wrapping_add(LENGTH), self.dialect, out)?,
        }
        Ok(())
    }

    fn delayed(&self, pc: u64) -> Result<Delayed, Stop> {
        let (mut plain, next) = (Lowering::default(), pc + 2 * LENGTH);
        let decoded = SYNTAX.table.fetch(&self.image, pc)?;
        if let Some(operand) = ["jr", "jalr"]
            .iter()
            .position(|&it| it == decoded.instruction.name)
        {
            // A program must not be let into a slot or a tail.
            let bits = plain.temporary();
            plain.alu(
                Alu::And,
                W32,
                bits,
                integer(decoded.values[operand]),
                MARKED_BITS,
            );
            plain.fault_if(
                Test::new(Cond::Eq, W32, bits, TEXT | MARK),
                &INTO_THE_MIDDLE,
            );
        }
        // As on the hardware, a call with a condition links in any case.
        self.lower_word(pc, next, Dialect::Spim, &mut plain)?;
        let slot = slot_of(&self.image, pc).map(|_| {
            let mut slot = Lowering::default();
            // If it is no instruction, the run faults on coming to it.
            _ = self.lower_word(pc + LENGTH, next, self.dialect, &mut slot);
            slot
        });
        Ok(Delayed::new(plain, next, slot))
    }
}

/// The first slots that seem not to hold what was meant.
pub(super) fn warnings(image: &Image) -> impl Iterator<Item = Diagnostic> {
    let own = image
        .lines()
        .iter()
        .filter(|line| line.role == Role::Submission);
    let code =
        own.filter(|line| line.kind == LineKind::Instruction && u64::from(line.size) >= LENGTH);
    let warning = |branch: &Line| {
        let pc = branch.end() - LENGTH;
        let slot = slot_of(image, pc).filter(|_| is_delayed(image, pc))?;
        let (message, help) = if u64::from(slot.size) > LENGTH && slot.kind == LineKind::Instruction
        {
            (
                "this line becomes several instructions, and only the first is in the delay slot of the branch above",
                "move it above the branch, and put a `nop` in the slot",
            )
        } else {
            let is_nop = image.bytes_of(slot).iter().all(|&byte| byte == 0);
            image.label_at(slot.address).filter(|_| !is_nop)?;
            (
                "this line has a label, but it is also in the delay slot of the branch above, so it runs even if that is taken",
                "if that is not meant, put a `nop` after the branch",
            )
        };
        Some(Diagnostic::warning(slot.loc, message).with_help(help.to_owned()))
    };
    code.filter_map(warning).take(MOST_WARNINGS)
}
