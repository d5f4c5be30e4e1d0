//! System calls, fences and the control registers.

use super::Action::{self, Break, EnvironmentCall, Nothing, ReturnFromTrap, Unimplemented, Wait};
use super::Change::{self, ClearBits, SetBits, Write};
use super::slots::{AFTER, BEFORE, CSR, CSR_IMMEDIATE, RD, RS1};
use super::{Family, ZERO, bits};
use crate::isa::risc::{Absent, Emitter, Operands, Slot, instruction, pseudo};
use crate::isa::riscv::control::{self, FCSR, FFLAGS, FRM, MEPC, UEPC};

const BY_REGISTER: &[Slot] = &[RD, CSR, RS1];
const BY_CONSTANT: &[Slot] = &[RD, CSR, CSR_IMMEDIATE];
const ANY_RD: Slot = RD.or(Absent::Value(ZERO));

const fn control(change: Change, immediate: bool) -> Action {
    Action::Control { change, immediate }
}

#[rustfmt::skip]
pub(crate) const SYSTEM: Family = Family {
    title: "System",
    instructions: &[
        instruction("ecall", &[], 0x0000_0073, EnvironmentCall, "make the system call whose number is in a7 (in Venus, a0)"),
        instruction("ebreak", &[], 0x0010_0073, Break, "do nothing (in QtRvSim, end the program)"),
        instruction("unimp", &[], 0xC000_1073, Unimplemented, "fault"),
        instruction("wfi", &[], 0x1050_0073, Wait, "wait for an interrupt, if one is to come"),
        instruction("uret", &[], 0x0020_0073, ReturnFromTrap(UEPC), "leave the trap handler, for the address in uepc"),
        instruction("mret", &[], 0x3020_0073, ReturnFromTrap(MEPC), "go to the address in mepc"),
        instruction("fence", &[BEFORE, AFTER], 0x0000_000F, Nothing, "do nothing, since there is one processor"),
        instruction("fence.tso", &[], 0x8330_000F, Nothing, "do nothing"),
        instruction("fence.i", &[], 0x0000_100F, Nothing, "do nothing, since code is read-only"),
        instruction("csrrw", BY_REGISTER, bits(0x73, 1, 0), control(Write, false), "rd = csr, and csr = rs1"),
        instruction("csrrs", BY_REGISTER, bits(0x73, 2, 0), control(SetBits, false), "rd = csr, and the bits of rs1 are set in csr"),
        instruction("csrrc", BY_REGISTER, bits(0x73, 3, 0), control(ClearBits, false), "rd = csr, and the bits of rs1 are cleared in csr"),
        instruction("csrrwi", BY_CONSTANT, bits(0x73, 5, 0), control(Write, true), "rd = csr, and csr = imm"),
        instruction("csrrsi", BY_CONSTANT, bits(0x73, 6, 0), control(SetBits, true), "rd = csr, and the bits of imm are set in csr"),
        instruction("csrrci", BY_CONSTANT, bits(0x73, 7, 0), control(ClearBits, true), "rd = csr, and the bits of imm are cleared in csr"),
    ],
    pseudos: &[
        pseudo("scall", &[], |out, _| out.emit("ecall", &[]), "`ecall`"),
        pseudo("sbreak", &[], |out, _| out.emit("ebreak", &[]), "`ebreak`"),
        pseudo("fence", &[], |out, _| out.emit("fence", &[15, 15]), "`fence iorw, iorw`"),
        pseudo("csrr", &[RD, CSR], |out, [rd, csr, ..]| out.emit("csrrs", &[rd.value, csr.value, ZERO]), "rd = csr"),
        pseudo("csrw csrs csrc", &[CSR, RS1], change_control, "write csr, or set or clear bits in it"),
        pseudo("csrw csrs csrc", &[RS1, CSR], |out, [rs, csr, rest @ ..]| change_control(out, [csr, rs, rest[0], rest[1], rest[2]]), "the same, in RARS's order"),
        pseudo("csrwi csrsi csrci csrw csrs csrc", &[CSR, CSR_IMMEDIATE], change_control, "the same, with a constant"),
        pseudo("csrrw csrrs csrrc", BY_CONSTANT, |out, [rd, csr, imm, ..]| out.emit(&format!("{}i", out.mnemonic), &[rd.value, csr.value, imm.value]), "`csrrwi` and so on"),
        pseudo("frcsr frsr frrm frflags", &[RD], read_named, "rd = fcsr, frm or fflags"),
        pseudo("fscsr fssr fsrm fsflags", &[ANY_RD, RS1], swap_named, "rd = fcsr, frm or fflags, which is then set to rs1"),
        pseudo("fsrmi fsflagsi", &[ANY_RD, CSR_IMMEDIATE], swap_named, "the same, with a constant"),
        pseudo("rdcycle rdinstret rdtime", &[RD], read_named, "rd = as much of a counter as fits"),
    ],
};

fn change_control(out: &mut Emitter, [csr, source, ..]: Operands) {
    let suffix = if source.is_register() { "" } else { "i" };
    let name = format!("csrr{}{suffix}", &out.mnemonic[3..4]);
    out.emit(&name, &[ZERO, csr.value, source.value]);
}

/// The control register that a mnemonic names after its first two letters.
fn named_in(mnemonic: &str) -> i64 {
    match &mnemonic[2..] {
        "rm" | "rmi" => FRM,
        "flags" | "flagsi" => FFLAGS,
        counter => control::number(counter).unwrap_or(FCSR),
    }
}

pub(crate) fn read_named(out: &mut Emitter, [rd, ..]: Operands) {
    out.emit("csrrs", &[rd.value, named_in(out.mnemonic), ZERO]);
}

fn swap_named(out: &mut Emitter, [rd, source, ..]: Operands) {
    let name = if source.is_register() {
        "csrrw"
    } else {
        "csrrwi"
    };
    out.emit(name, &[rd.value, named_in(out.mnemonic), source.value]);
}
