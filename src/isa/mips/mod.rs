//! MIPS32 as SPIM, MARS and mipsy run it: little-endian, and with no delay slots unless asked.

mod advice;
mod assembler;
mod calls;
mod coprocessor;
mod delay;
mod habits;
mod handbook;
mod memory;
mod program;
mod pseudo;
mod registers;
mod slots;
mod step;
mod table;
mod traps;

use std::sync::Arc;

use self::assembler::SYNTAX;
use self::registers::{A0, RA, REGISTERS, SP, integer};
use super::handbook::Handbook;
use super::{
    Abi, Addressing, Argument, Convention, Dialects, Idioms, Isa, Link, Numbers, Returned, Scalar,
    risc,
};
use crate::asm::outline::Notation;
use crate::asm::{Analysis, Image, Line, Options, SourceFile, Sources, gnu};
use crate::machine::{Program, State, Width};

const ABI: Abi = Abi {
    word: Width::W32,
    addressing: Addressing::of_bytes(Width::W32),
    registers: REGISTERS,
    parts: &[],
    stack_pointer: integer(SP),
    link: Link::Register(integer(RA)),
    arguments: &[
        integer(A0),
        integer(A0 + 1),
        integer(A0 + 2),
        integer(A0 + 3),
    ],
    red_zone: 0,
    convention: Convention {
        home_area: 16,
        steady: &[registers::integer(registers::GP)],
        ..Convention::C
    },
    numbers: Numbers::C,
    has_console: true,
    idioms: Idioms::NONE,
    return_address: 0x003F_F000,
    values: memory::VALUES..memory::VALUES + 0x1000_0000,
};

/// The fifth argument lies at `0($sp)`.
const NO_HOME_AREA: Abi = Abi {
    convention: Convention {
        home_area: 0,
        ..ABI.convention
    },
    ..ABI
};

/// The first argument lies at `0($sp)`.
const ALL_STACKED: Abi = Abi {
    arguments: &[],
    ..NO_HOME_AREA
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Dialect {
    Mars,
    Spim,
}

pub struct Mips(Dialect, &'static Abi, Branches);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Branches {
    AtOnce,
    Delayed,
}

static WITH_SLOTS: [Mips; 6] = [
    Mips(Dialect::Mars, &ABI, Branches::Delayed),
    Mips(Dialect::Mars, &NO_HOME_AREA, Branches::Delayed),
    Mips(Dialect::Mars, &ALL_STACKED, Branches::Delayed),
    Mips(Dialect::Spim, &ABI, Branches::Delayed),
    Mips(Dialect::Spim, &NO_HOME_AREA, Branches::Delayed),
    Mips(Dialect::Spim, &ALL_STACKED, Branches::Delayed),
];

pub const MARS: Mips = Mips(Dialect::Mars, &ABI, Branches::AtOnce);

macro_rules! argument_styles {
    ($dialect:expr) => {
        &[
            ("o32", &Mips($dialect, &ABI, Branches::AtOnce)),
            (
                "no-home-area",
                &Mips($dialect, &NO_HOME_AREA, Branches::AtOnce),
            ),
            ("stack", &Mips($dialect, &ALL_STACKED, Branches::AtOnce)),
        ]
    };
}

impl Mips {
    /// The manual's list of instructions, in Markdown.
    pub fn manual() -> String {
        SYNTAX.table.manual()
    }

    /// Each machine instruction's name, and the slots of its operands.
    pub fn instructions() -> impl Iterator<Item = (&'static str, &'static [risc::Slot])> {
        SYNTAX.table.instructions().map(|row| (row.name, row.slots))
    }
}

/// A mnemonic less the `.s` or `.d` that gives its precision.
fn stem(mnemonic: &str) -> &str {
    let stem = mnemonic.strip_suffix(".s").or(mnemonic.strip_suffix(".d"));
    stem.unwrap_or(mnemonic)
}

impl Isa for Mips {
    fn name(&self) -> &'static str {
        "mips"
    }

    fn dialects(&self) -> Dialects {
        &[
            ("mars", &MARS),
            ("spim", &Mips(Dialect::Spim, &ABI, Branches::AtOnce)),
        ]
    }

    fn argument_styles(&self) -> Dialects {
        match self.0 {
            Dialect::Mars => argument_styles!(Dialect::Mars),
            Dialect::Spim => argument_styles!(Dialect::Spim),
        }
    }

    fn with_delay_slots(&self) -> Option<&'static dyn Isa> {
        let traits = |isa: &Self| (isa.0, isa.1.arguments, isa.1.convention.home_area);
        let alike = WITH_SLOTS.iter().find(|it| traits(it) == traits(self));
        alike.map(|isa| isa as &dyn Isa)
    }

    fn has_keyboard(&self) -> bool {
        true
    }

    fn abi(&self) -> &'static Abi {
        self.1
    }

    fn assemble(&self, sources: &mut Sources, options: Options) -> Analysis {
        assembler::assemble(sources, self.0, self.2, options)
    }

    fn notation(&self, _: &SourceFile) -> Arc<dyn Notation> {
        gnu::notation(assembler::style(self.0), &SYNTAX)
    }

    fn handbook(&self, _: &SourceFile) -> Box<dyn Handbook> {
        Box::new(handbook::handbook(self.0))
    }

    fn program(&self, image: Arc<Image>) -> Arc<dyn Program> {
        Arc::new(program::Code::new(image, self.0, self.2))
    }

    fn boot(&self, state: &mut State, image: &Image, argv: Option<&[Vec<u8>]>) {
        memory::boot(state, image, self.0, argv);
    }

    fn start(&self, state: &mut State, image: &Image) {
        risc::start(state, image, &ABI);
    }

    fn runs_from_top(&self) -> bool {
        self.0 == Dialect::Mars
    }

    fn status_on_return(&self, _: &State) -> i32 {
        0
    }

    fn pass(&self, state: &mut State, arguments: &[Argument]) {
        calls::pass(state, self.1, arguments);
    }

    fn returned(&self, state: &State, scalar: Scalar) -> Returned {
        calls::returned(state, scalar)
    }

    fn mnemonics(&self) -> Vec<String> {
        let mut names: Vec<&str> = SYNTAX
            .table
            .mnemonics()
            .flat_map(|name| [name, stem(name)])
            .collect();
        names.sort_unstable();
        names.dedup();
        names.into_iter().map(String::from).collect()
    }

    fn decoded_mnemonics(&self, image: &Image, line: &Line) -> Vec<String> {
        // Zeros decode as a shift, but a `nop` breaks no rule against shifting.
        if image.bytes_of(line).iter().all(|&byte| byte == 0) {
            return Vec::new();
        }
        SYNTAX.table.decoded_mnemonics(image, line)
    }

    fn forbids(&self, rule: &str, mnemonic: &str) -> bool {
        let family: &[&str] = match rule {
            "mul" => &["mul", "madd", "msub"],
            "div" => &["div", "rem", "mod"],
            _ => &[],
        };
        rule == mnemonic
            || rule == stem(mnemonic)
            || family.iter().any(|start| mnemonic.starts_with(start))
    }

    fn opposite_branch(&self, mnemonic: &str) -> Option<String> {
        const OPPOSITES: [[&str; 2]; 9] = [
            ["beq", "bne"],
            ["beqz", "bnez"],
            ["blt", "bge"],
            ["bltu", "bgeu"],
            ["bltz", "bgez"],
            ["bgt", "ble"],
            ["bgtu", "bleu"],
            ["bgtz", "blez"],
            ["bc1t", "bc1f"],
        ];
        let both_ways = OPPOSITES.into_iter().flat_map(|[a, b]| [(a, b), (b, a)]);
        let mut found = both_ways.filter(|(name, _)| name.eq_ignore_ascii_case(mnemonic));
        found.next().map(|(_, opposite)| opposite.into())
    }
}
