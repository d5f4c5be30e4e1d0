//! The LC-3 of Patt and Patel's textbook: 65,536 words of 16 bits, with word *n* at byte 2*n*.

mod assemble;
mod conventions;
mod devices;
mod encode;
mod habits;
mod handbook;
mod interpret;
mod layout;
mod lexer;
mod lower;
mod notation;
mod parse;
mod table;
mod traps;

use std::sync::Arc;

use self::conventions::{
    FRAMES, HARNESS_RETURN, IN_REGISTERS, OVERFLOW_ZONE, SAVING_FRAMES, STACK_END,
};
use self::table::{Action, Decoded, ROWS};
use super::handbook::Handbook;
use super::{Abi, Argument, Dialects, Field, Isa, Returned, Scalar, Start, distinct};
use crate::asm::outline::Notation;
use crate::asm::{Analysis, Image, Line, LineKind, Options, Role, SourceFile, Sources};
use crate::machine::{Permission, Program, Slot, Stack, State, Width};

const WORD: Width = Width::W16;
const USER_SPACE: u16 = 0x3000;
/// Memory ends here.
const DEVICES: u16 = 0xFE00;

const STACK_POINTER: Slot = Slot(6);
const LINK: Slot = Slot(7);
/// The value that last set the condition codes, which a branch compares with zero.
const LAST_RESULT: Slot = Slot(Slot::FIRST_FLAG);
const IS_SUPERVISOR: Slot = Slot(Slot::FIRST_FLAG + 1);
/// `R6` of the mode that the machine is not in.
const OTHER_STACK: Slot = Slot(Slot::FIRST_FLAG + 2);

const fn bytes(words: u16) -> u64 {
    words as u64 * WORD.bytes()
}

/// `N`, `Z` and `P`, from bit 2 down.
fn condition_codes(state: &State) -> u16 {
    match WORD.signed(state.slots[LAST_RESULT]) {
        ..0 => 0b100,
        0 => 0b010,
        _ => 0b001,
    }
}

/// A line's first word.
fn word_of(image: &Image, line: &Line) -> Option<u16> {
    Some(u16::from_le_bytes(*image.bytes_of(line).first_chunk()?))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Edition {
    Second,
    Third,
}

impl Edition {
    fn sets_codes(self, action: Action) -> bool {
        matches!(action, Action::Operate(_) | Action::Not | Action::Load(_))
            || action == Action::TakeAddress && self == Self::Second
    }
}

pub struct Lc3 {
    edition: Edition,
    abi: &'static Abi,
}

macro_rules! styles {
    ($edition:expr) => {
        [
            (
                "stack",
                &Lc3 {
                    edition: $edition,
                    abi: &FRAMES,
                },
            ),
            (
                "callee-saved",
                &Lc3 {
                    edition: $edition,
                    abi: &SAVING_FRAMES,
                },
            ),
            (
                "registers",
                &Lc3 {
                    edition: $edition,
                    abi: &IN_REGISTERS,
                },
            ),
        ]
    };
}

pub static THIRD: Lc3 = Lc3 {
    edition: Edition::Third,
    abi: &FRAMES,
};
static SECOND: Lc3 = Lc3 {
    edition: Edition::Second,
    abi: &FRAMES,
};
static EDITIONS: [(&str, &dyn Isa); 2] = [("3rd", &THIRD), ("2nd", &SECOND)];
static THIRD_STYLES: [(&str, &dyn Isa); 3] = styles!(Edition::Third);
static SECOND_STYLES: [(&str, &dyn Isa); 3] = styles!(Edition::Second);

/// The start of the first block that has an instruction, or else of the first block.
fn origin(image: &Image) -> Option<u64> {
    let lines = image.lines();
    let rank = |&index: &usize| {
        let line = &lines[index];
        (
            line.kind != LineKind::Instruction,
            line.role == Role::Support,
            line.loc,
        )
    };
    let mut first = (0..lines.len()).min_by_key(rank)?;
    while let [.., before, line] = &lines[..=first]
        && before.end() == line.address
        && before.loc.file == line.loc.file
        && before.loc < line.loc
    {
        first -= 1;
    }
    Some(lines[first].address)
}

impl Isa for Lc3 {
    fn name(&self) -> &'static str {
        "lc3"
    }

    fn dialects(&self) -> Dialects {
        &EDITIONS
    }

    fn argument_styles(&self) -> Dialects {
        match self.edition {
            Edition::Second => &SECOND_STYLES,
            Edition::Third => &THIRD_STYLES,
        }
    }

    fn abi(&self) -> &'static Abi {
        self.abi
    }

    fn assemble(&self, sources: &mut Sources, options: Options) -> Analysis {
        assemble::assemble(sources, options)
    }

    fn notation(&self, _: &SourceFile) -> Arc<dyn Notation> {
        Arc::new(notation::Lc3Notation)
    }

    fn handbook(&self, _: &SourceFile) -> Box<dyn Handbook> {
        Box::new(handbook::Lc3Handbook(self.abi))
    }

    fn program(&self, image: Arc<Image>) -> Arc<dyn Program> {
        let edition = self.edition;
        Arc::new(lower::Code { image, edition })
    }

    fn boot(&self, state: &mut State, image: &Image, argv: Option<&[Vec<u8>]>) {
        let mut free = 0;
        for segment in &image.segments {
            state.map(free..segment.base, Permission::ReadWrite);
            free = segment.end();
        }
        state.map(free..bytes(DEVICES), Permission::ReadWrite);
        state.set(OTHER_STACK, USER_SPACE.into());
        // A whole program makes its own stack, or uses `R6` for anything else.
        let (start, zone) = match argv {
            Some(_) => (0, 0),
            None => (DEVICES, OVERFLOW_ZONE),
        };
        state.set(STACK_POINTER, start.into());
        *state.stack_mut() = Stack {
            pointer: STACK_POINTER,
            start: start.into(),
            limit: u64::from(DEVICES - STACK_END).min(state.limits().stack / WORD.bytes()),
            flat_zone: Some(zone.into()),
            bytes: (bytes(STACK_END), bytes(DEVICES)),
            ..Stack::default()
        };
    }

    fn start(&self, state: &mut State, image: &Image) {
        let driver = Start::of_driver(image);
        if let Some(Start::Main(_)) = driver {
            state.set(LINK, HARNESS_RETURN.into());
        }
        let entry = driver.and_then(Start::address).or_else(|| origin(image));
        state.pc = entry.unwrap_or(bytes(USER_SPACE));
        if state.pc < bytes(USER_SPACE) {
            state.set(IS_SUPERVISOR, 1);
            if state.stack_pointer() == 0 {
                state.set(STACK_POINTER, USER_SPACE.into());
            }
        }
    }

    fn status_on_return(&self, _: &State) -> i32 {
        0
    }

    fn pass(&self, state: &mut State, arguments: &[Argument]) {
        for (&slot, argument) in self.abi.arguments.iter().zip(arguments) {
            state.set(slot, argument.bits & WORD.mask());
        }
        for argument in arguments.iter().skip(self.abi.arguments.len()).rev() {
            self.push(state, argument.bits);
        }
        state.set(LINK, HARNESS_RETURN.into());
    }

    fn returned(&self, state: &State, _: Scalar) -> Returned {
        if let Some(&slot) = self.abi.arguments.first() {
            return Returned::in_fields(
                state,
                vec![Field {
                    slot,
                    width: WORD,
                    shift: 0,
                }],
            );
        }
        let top = bytes(state.stack_pointer() as u16);
        Returned {
            bits: state.memory().peek_number(top, WORD.bytes()),
            fields: Vec::new(),
        }
    }

    fn push(&self, state: &mut State, value: u64) {
        if state.stack_pointer() == 0 {
            state.set(STACK_POINTER, DEVICES.into());
            state.stack_mut().start = DEVICES.into();
        }
        let top = (state.stack_pointer() as u16).wrapping_sub(1);
        state.set(STACK_POINTER, top.into());
        state
            .memory_mut()
            .poke_number(bytes(top), WORD.bytes(), value);
    }

    fn flags(&self, state: &State) -> Vec<(&'static str, bool)> {
        let codes = condition_codes(state);
        vec![
            ("N", codes == 0b100),
            ("Z", codes == 0b010),
            ("P", codes == 0b001),
        ]
    }

    fn mnemonics(&self) -> Vec<String> {
        distinct(ROWS.iter().map(|row| row.name.to_lowercase()))
    }

    fn decoded_mnemonics(&self, image: &Image, line: &Line) -> Vec<String> {
        let words = image.bytes_of(line).as_chunks().0.iter();
        let decoded = words.filter_map(|&word| Decoded::new(u16::from_le_bytes(word), 0));
        distinct(decoded.map(|decoded| decoded.row.name.to_lowercase()))
    }

    fn forbids(&self, rule: &str, mnemonic: &str) -> bool {
        let [rule, used] = [rule, mnemonic].map(|name| table::named(name.as_bytes()).next());
        rule.zip(used).is_some_and(|(rule, used)| match rule.name {
            "BR" => used.action == Action::Branch && !used.fields.is_empty(),
            "TRAP" => used.action == Action::Trap,
            _ => rule.bits == used.bits,
        })
    }

    fn opposite_branch(&self, mnemonic: &str) -> Option<String> {
        table::opposite(mnemonic).map(|row| row.name.to_lowercase())
    }

    fn listing_group(&self) -> Width {
        WORD
    }
}
