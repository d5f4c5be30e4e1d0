//! Every instruction and pseudo-instruction: its operands, bits, meaning and description.

mod atomics;
mod floats;
mod integer;
mod jumps;
mod memory;
mod slots;
mod system;
mod wide;

pub(crate) use jumps::opposite_branch;
pub(crate) use slots::DYNAMIC;

use super::float::Operation;
use super::{advice, registers};
use crate::isa::ieee::Format;
use crate::isa::risc::{self, Emitter, Syntax, Table};
use crate::machine::{Alu, Cond, Width};

/// What an instruction does with its operands, which come in the order that they are written.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Action {
    Compute(Alu),
    ComputeImmediate(Alu),
    /// On the low 32 bits, with the result's sign filling the rest.
    ComputeWord(Alu),
    ComputeWordImmediate(Alu),
    Set(Cond),
    SetImmediate(Cond),
    MultiplyHighMixed,
    LoadUpper,
    AddUpperToPc,
    Branch(Cond),
    JumpAndLink,
    JumpAndLinkRegister,
    Load(Width),
    LoadUnsigned(Width),
    Store(Width),
    LoadFloat(Format),
    StoreFloat(Format),
    Float(Operation, Format),
    MoveToInteger(Format),
    MoveToFloat(Format),
    LoadReserved(Width),
    StoreConditional(Width),
    Atomic(Update, Width),
    Control {
        change: Change,
        immediate: bool,
    },
    EnvironmentCall,
    Break,
    /// Goes to the address in this control register.
    ReturnFromTrap(i64),
    Wait,
    Unimplemented,
    Nothing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Change {
    Write,
    SetBits,
    ClearBits,
}

/// What an atomic instruction leaves in memory.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Update {
    Swap,
    Combine(Alu),
    /// The old value if it compares so with the register, and otherwise the register.
    KeepIf(Cond),
}

type Family = risc::Family<Action>;

/// Decoding tries rows in order, so the rare ones come last.
pub(crate) static SYNTAX_32: Syntax<Action> = Syntax {
    table: Table::new(&[
        integer::ARITHMETIC,
        integer::NARROW,
        integer::MULTIPLICATION,
        memory::LOADS_AND_STORES,
        jumps::BRANCHES,
        jumps::JUMPS,
        floats::SINGLE,
        floats::DOUBLE,
        system::SYSTEM,
        atomics::WORDS[0],
        atomics::WORDS[1],
        atomics::WORDS[2],
        atomics::WORDS[3],
    ]),
    register: registers::named,
    explain_name: advice::explain_name,
    advise: advice::advise_32,
};

pub(crate) static SYNTAX_64: Syntax<Action> = Syntax {
    table: Table::of_width(
        Width::W64,
        &[
            integer::ARITHMETIC,
            wide::REGISTERS,
            wide::WORDS,
            integer::MULTIPLICATION,
            memory::LOADS_AND_STORES,
            memory::WIDE,
            jumps::BRANCHES,
            jumps::JUMPS,
            floats::SINGLE,
            floats::DOUBLE,
            floats::WIDE,
            system::SYSTEM,
            atomics::WORDS[0],
            atomics::WORDS[1],
            atomics::WORDS[2],
            atomics::WORDS[3],
            atomics::DOUBLEWORDS[0],
            atomics::DOUBLEWORDS[1],
            atomics::DOUBLEWORDS[2],
            atomics::DOUBLEWORDS[3],
        ],
    ),
    register: registers::named,
    explain_name: advice::explain_name,
    advise: advice::advise_64,
};

/// For RV64, only what RV32 lacks. The orderings of an atomic instruction are left out.
pub(crate) fn manual(word: Width) -> String {
    const ADDED: &[Family] = &[
        wide::REGISTERS,
        wide::WORDS,
        memory::WIDE,
        floats::WIDE,
        atomics::DOUBLEWORDS[0],
    ];
    let narrow = SYNTAX_32.table.families;
    let families = match word {
        Width::W64 => ADDED,
        _ => &narrow[..=narrow.len() - atomics::WORDS.len()],
    };
    Table::new(families).manual()
}

const ZERO: i64 = 0;

/// An instruction's fixed fields.
const fn bits(opcode: u32, funct3: u32, funct7: u32) -> u32 {
    opcode | funct3 << 12 | funct7 << 25
}

/// `%hi`: the upper 20 bits, rounded so that [`low`] can be added to them.
pub(crate) fn high(value: i64) -> i64 {
    (value.wrapping_add(0x800) >> 12) & 0xF_FFFF
}

/// `%lo`: the lower 12 bits, with their sign.
pub(crate) fn low(value: i64) -> i64 {
    value << 52 >> 52
}

/// Puts an address near `target` in `register`, and gives the offset that is left to add.
fn approach(out: &mut Emitter, register: i64, target: i64) -> i64 {
    let distance = target - out.here();
    out.emit("auipc", &[register, high(distance)]);
    low(distance)
}
