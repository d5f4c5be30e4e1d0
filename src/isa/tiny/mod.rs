//! The course's own machine: 65,536 cells of 32 bits, with cell *n* at byte 4*n*.

mod assemble;
mod encode;
mod habits;
mod handbook;
mod layout;
mod lower;
mod notation;
mod parse;
mod table;

use std::sync::Arc;

use self::table::FORMS;
use super::handbook::Handbook;
use super::{
    Abi, Addressing, Argument, Convention, Duty, Idioms, Isa, Link, Numbers, Register, Returned,
    Scalar,
};
use crate::asm::outline::Notation;
use crate::asm::{Analysis, Image, Line, LineKind, Options, SourceFile, Sources};
use crate::machine::{Permission, Program, Slot, Stack, State, Width};

const CELL: Width = Width::W32;
const CELLS: u32 = 0x1_0000;
const REGISTERS: u32 = 32;
const INSTRUCTION_CELLS: u32 = 4;

const RETURN_ADDRESS_CELL: u32 = 0x07;
const LOW_CODE: u32 = 0x08;
const STACK_POINTER_CELL: u32 = 0x82;
const STACK_START: u32 = 0x500;
/// The stack may grow past this, but programs keep their own cells from here on.
const USUAL_DATA: u32 = 0x1000;
const STACK_END: u32 = 0x8000;
const HIGH_CODE: u32 = 0x8010;
/// Code and named cells lie below this, and a test's lists above it.
const PROGRAM_END: u32 = 0xC000;
const HARNESS_RETURN: u32 = 0xF_FFF0;

/// Mirrors the stack pointer's cell.
const STACK_POINTER: Slot = Slot(Slot::FIRST_FLAG);

const fn bytes(cells: u32) -> u64 {
    cells as u64 * CELL.bytes()
}

macro_rules! registers {
    ($($number:literal)*) => {
        &[$(Register {
            names: &[concat!("r", $number)],
            slot: Slot($number),
            width: CELL,
            duty: Duty::Scratch,
            float: false,
        }),*]
    };
}

static ABI: Abi = Abi {
    word: CELL,
    addressing: Addressing::of_words(CELL, "cell").flat(CELLS as u64),
    registers: registers!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31),
    parts: &[],
    stack_pointer: STACK_POINTER,
    link: Link::Memory(bytes(RETURN_ADDRESS_CELL)),
    arguments: &[],
    red_zone: 0,
    convention: Convention {
        starts_with_junk: false,
        keeps_promises: false,
        result_on_stack: true,
        pops_arguments: true,
        pushes_in_order: true,
        ..Convention::C
    },
    numbers: Numbers {
        widest: CELL,
        has_floats: false,
        strictest_alignment: CELL.bytes(),
    },
    has_console: false,
    idioms: Idioms {
        keep_link: Some("`PUSH 0x07`, then `POP 0x07`"),
        jump_through_link: Some("`JMP 0x07`"),
        set_link: Some("`ADDd 0 back 0x07`"),
        immediate_form: Some("the form of the instruction that ends in `i`"),
        ..Idioms::NONE
    },
    return_address: bytes(HARNESS_RETURN),
    values: bytes(PROGRAM_END)..bytes(CELLS),
};

pub(crate) struct Tiny;

fn peek(state: &State, cell: u32) -> u32 {
    state.memory().peek_number(bytes(cell), CELL.bytes()) as u32
}

fn poke(state: &mut State, cell: u32, value: u64) {
    state
        .memory_mut()
        .poke_number(bytes(cell), CELL.bytes(), value);
}

/// Brings the mirror up to date with what the harness has written.
fn mirror_stack_pointer(state: &mut State) {
    let is_code = state
        .memory()
        .first_refused(bytes(STACK_POINTER_CELL), 1, true)
        .is_some();
    let pointer = if is_code {
        STACK_START
    } else {
        peek(state, STACK_POINTER_CELL)
    };
    state.set(STACK_POINTER, pointer.into());
}

impl Isa for Tiny {
    fn name(&self) -> &'static str {
        "tiny"
    }

    fn abi(&self) -> &'static Abi {
        &ABI
    }

    fn assemble(&self, sources: &mut Sources, options: Options) -> Analysis {
        assemble::assemble(sources, options)
    }

    fn notation(&self, _: &SourceFile) -> Arc<dyn Notation> {
        Arc::new(notation::TinyNotation)
    }

    fn handbook(&self, _: &SourceFile) -> Box<dyn Handbook> {
        Box::new(handbook::TinyHandbook)
    }

    fn program(&self, image: Arc<Image>) -> Arc<dyn Program> {
        Arc::new(lower::Listing(image))
    }

    fn boot(&self, state: &mut State, image: &Image, _: Option<&[Vec<u8>]>) {
        let mut free = 0;
        for segment in &image.segments {
            state.map(free..segment.base, Permission::ReadWrite);
            free = segment.end();
        }
        state.map(free..bytes(CELLS), Permission::ReadWrite);
        if image.segment_at(bytes(STACK_POINTER_CELL)).is_none() {
            poke(state, STACK_POINTER_CELL, STACK_START.into());
        }
        let limit = u64::from(STACK_END - STACK_START).min(state.limits().stack / CELL.bytes());
        *state.stack_mut() = Stack {
            pointer: STACK_POINTER,
            grows_up: true,
            start: STACK_START.into(),
            limit,
            bytes: (bytes(STACK_START), bytes(USUAL_DATA)),
            ..Stack::default()
        };
        mirror_stack_pointer(state);
    }

    fn start(&self, state: &mut State, image: &Image) {
        let instructions = image
            .lines()
            .iter()
            .filter(|line| line.kind == LineKind::Instruction);
        let first = instructions.min_by_key(|line| line.loc);
        let driver = super::Start::of_driver(image).and_then(super::Start::address);
        state.pc = driver.or(first.map(|line| line.address)).unwrap_or(0);
        mirror_stack_pointer(state);
    }

    fn status_on_return(&self, _: &State) -> i32 {
        0
    }

    fn pass(&self, state: &mut State, arguments: &[Argument]) {
        mirror_stack_pointer(state);
        arguments
            .iter()
            .for_each(|argument| self.push(state, argument.bits));
        poke(state, RETURN_ADDRESS_CELL, HARNESS_RETURN.into());
    }

    fn returned(&self, state: &State, _: Scalar) -> Returned {
        let top = (state.stack_pointer() as u32).wrapping_sub(1);
        Returned {
            bits: peek(state, top).into(),
            fields: Vec::new(),
        }
    }

    fn push(&self, state: &mut State, value: u64) {
        let top = peek(state, STACK_POINTER_CELL);
        poke(state, top, value);
        self.set_stack_pointer(state, u64::from(top) + 1);
    }

    fn set_stack_pointer(&self, state: &mut State, value: u64) {
        poke(state, STACK_POINTER_CELL, value);
        mirror_stack_pointer(state);
    }

    fn mnemonics(&self) -> Vec<String> {
        FORMS.iter().map(|form| form.name.to_lowercase()).collect()
    }

    fn decoded_mnemonics(&self, image: &Image, line: &Line) -> Vec<String> {
        let name = |cells: [u32; 4]| FORMS[cells[0] as usize].name.to_lowercase();
        lower::decode(image, line).map(name).into_iter().collect()
    }

    fn forbids(&self, rule: &str, mnemonic: &str) -> bool {
        let family = table::opcode(mnemonic, true).map(|opcode| FORMS[opcode].family());
        [Some(mnemonic), family]
            .iter()
            .flatten()
            .any(|name| name.eq_ignore_ascii_case(rule))
    }

    fn opposite_branch(&self, mnemonic: &str) -> Option<String> {
        // There is no `BGE` or `BGT`, so the order comparisons can only move their boundary.
        const PAIRS: [(&str, &str); 4] = [
            ("beq", "bne"),
            ("bne", "beq"),
            ("blt", "ble"),
            ("ble", "blt"),
        ];
        let mnemonic = mnemonic.to_ascii_lowercase();
        PAIRS
            .iter()
            .find_map(|(from, to)| Some(format!("{to}{}", mnemonic.strip_prefix(from)?)))
    }
}
