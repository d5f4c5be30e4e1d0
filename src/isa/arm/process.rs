//! Starting a program, and calling a function by the AAPCS with floats in registers.

use super::calls::{BREAK_LIMIT, PLATFORM, System};
use super::registers::{ABI, ARGUMENTS, LR, SP, d, r, s};
use crate::asm::{Image, Line, LineKind, SegmentKind};
use crate::isa::risc::place_arguments;
use crate::isa::runtime::linux::Break;
use crate::isa::runtime::{PAGE, library};
use crate::isa::{Argument, Class, Field, Piece, Record, Returned, Scalar, Start, map_stack};
use crate::machine::{Permission, Slot, State, Width};

const STACK_TOP: u64 = 0x7F00_0000;
/// What lies above a called function's arguments, in place of its callers' frames.
const CALLERS_FRAMES: u64 = 256;
const STACK_ALIGNMENT: u64 = 8;
/// The DE1-SoC's memory, less the vectors, where a null pointer leads.
const BOARD_MEMORY: std::ops::Range<u64> = 0x20..0x4000_0000;

pub(crate) fn boot(state: &mut State, image: &Image, system: System, argv: Option<&[Vec<u8>]>) {
    let has_main = matches!(Start::of(image, false), Start::Main(_));
    if system == System::Bare && argv.is_some() && !has_main {
        state.map(BOARD_MEMORY, Permission::ReadWrite);
    }
    let start = map_segments(state, image, system);
    *state.world.kept() = Break { start, size: 0 };
    state.world.heap_end = BREAK_LIMIT;
    let (mut pointer, mut environment) = (STACK_TOP - CALLERS_FRAMES, STACK_TOP - 4);
    if let Some(argv) = argv.filter(|_| has_main || system == System::Linux) {
        let texts = [&b"./program"[..]]
            .into_iter()
            .chain(argv.iter().map(Vec::as_slice));
        let texts: Vec<&[u8]> = texts.collect();
        pointer = place_arguments(state, &ABI, &texts, pointer..STACK_TOP);
        environment = pointer + 4 * (texts.len() as u64 + 2);
        if has_main {
            state.set(r(2), environment);
            pointer -= pointer % STACK_ALIGNMENT;
        } else {
            ARGUMENTS.into_iter().for_each(|slot| state.set(slot, 0));
        }
    }
    map_stack(state, &ABI, pointer, STACK_TOP);
    if !image.library_uses.is_empty() {
        library::initialise(state, &PLATFORM, environment);
    }
}

/// Where the board is only a guess, another's devices must not pass for its memory.
pub(crate) fn unmap_devices(state: &mut State) {
    if has_board_memory(state) {
        for &(first, last, _) in ABI.idioms.devices {
            state.unmap(first..last + 1);
        }
    }
}

pub(crate) fn has_board_memory(state: &State) -> bool {
    state.memory().region_at(BOARD_MEMORY.end - 1).is_some()
}

/// Maps each segment to the end of its last page, and gives the page after them all. Only Linux
/// guards the data that lies among the code.
fn map_segments(state: &mut State, image: &Image, system: System) -> u64 {
    let mut end = PAGE;
    for segment in &image.segments {
        end = segment.end().next_multiple_of(PAGE);
        let permission = match system == System::Linux && segment.kind != SegmentKind::Data {
            true => Permission::ReadOnly,
            false => Permission::ReadWrite,
        };
        state.map(segment.base..end, permission);
    }
    let goes_on = |one: &Line, next: &Line| {
        one.end() == next.address && is_fixed(image, one) == is_fixed(image, next)
    };
    for run in image.lines().chunk_by(goes_on) {
        if is_fixed(image, &run[0]) {
            state.map(
                run[0].address..run[run.len() - 1].end(),
                Permission::ReadOnly,
            );
        }
    }
    end
}

/// Whether a line is an instruction, or the padding after one.
pub(crate) fn is_fixed(image: &Image, line: &Line) -> bool {
    let is_code = |line: &Line| line.kind == LineKind::Instruction;
    let before = || image.line_at(line.address.wrapping_sub(1));
    is_code(line) || line.kind == LineKind::Padding && before().is_some_and(is_code)
}

pub(crate) fn start(state: &mut State, image: &Image) {
    Start::enter(state, image, &ABI);
    library::start(state, &PLATFORM, image);
}

fn whole(slot: Slot, width: Width) -> Field {
    Field {
        slot,
        width,
        shift: 0,
    }
}

/// The argument registers that are still free.
#[derive(Clone, Copy)]
struct Free {
    next_core: u32,
    /// A bit for each of `s0` to `s15`. A single may fill the gap that a double has left.
    singles: u32,
}

impl Free {
    const ALL: Self = Self {
        next_core: 0,
        singles: 0xFFFF,
    };

    /// The registers for an argument, lowest part first. With none, it goes on the stack.
    fn take(&mut self, scalar: Scalar) -> Vec<Field> {
        let words = 1 + u32::from(matches!(scalar, Scalar::Long | Scalar::F64));
        match scalar {
            Scalar::Stacked => Vec::new(),
            Scalar::Word | Scalar::Long => {
                let first = self.next_core.next_multiple_of(words);
                self.next_core = first + words;
                let numbers = first..self.next_core.min(4);
                numbers.map(|number| whole(r(number), Width::W32)).collect()
            }
            Scalar::F32 | Scalar::F64 => {
                let wanted = (1 << words) - 1;
                let mut places = (0..16).step_by(words as usize);
                let found = places.find(|at| self.singles >> at & wanted == wanted);
                self.singles &= found.map_or(0, |at| !(wanted << at));
                let field = |at| {
                    if words == 1 {
                        s(at)
                    } else {
                        whole(d(at / 2), Width::W64)
                    }
                };
                found.map(field).into_iter().collect()
            }
        }
    }
}

pub(crate) fn pass(state: &mut State, arguments: &[Argument]) {
    let (mut free, mut stacked) = (Free::ALL, Vec::new());
    for &Argument { scalar, bits } in arguments {
        let fields = free.take(scalar);
        for (field, shift) in fields.iter().zip([0, 32]) {
            field.write(state, bits >> shift);
        }
        if fields.is_empty() {
            let size = if matches!(scalar, Scalar::Long | Scalar::F64) {
                8
            } else {
                4
            };
            stacked.resize(stacked.len().next_multiple_of(size), 0);
            stacked.extend(&bits.to_le_bytes()[..size]);
        }
    }
    let pointer = state.stack_pointer() - (stacked.len() as u64).next_multiple_of(STACK_ALIGNMENT);
    state.memory_mut().poke(pointer, &stacked);
    state.set(SP, pointer);
    state.set(LR, ABI.return_address);
}

/// A result comes back where a first argument of its type would go.
pub(crate) fn returned(state: &State, scalar: Scalar) -> Returned {
    let scalar = if scalar == Scalar::Stacked {
        Scalar::Word
    } else {
        scalar
    };
    Returned::in_fields(state, { Free::ALL }.take(scalar))
}

/// The members of a structure that holds only one to four floats of one size.
fn as_floats(record: &Record) -> Option<Vec<Piece>> {
    let size = record.members.first()?.size;
    let mut members = record.members.iter();
    let is_uniform = members.all(|it| it.class == Class::Float && it.size == size);
    let scalar = if size == 4 { Scalar::F32 } else { Scalar::F64 };
    (is_uniform && record.members.len() <= 4).then(|| record.cut(size, |_| scalar))
}

/// Floats go in registers in a row, or else all on the stack. Any other structure goes word by
/// word, and may start in registers and end on the stack if nothing is there yet.
pub(crate) fn split(record: &Record, before: &[Argument]) -> Vec<Piece> {
    let mut free = Free::ALL;
    let stacked = before.iter().filter(|it| free.take(it.scalar).is_empty());
    let has_stacked = stacked.count() > 0;
    let fits = |pieces: &[Piece]| {
        let mut free = free;
        pieces.iter().all(|it| !free.take(it.scalar).is_empty())
    };
    let (pieces, skipped, scalar) = match as_floats(record) {
        Some(floats) => {
            let gap = u32::from(free.singles >> free.singles.trailing_zeros().min(16) & 3 == 1);
            let gap = gap * u32::from(floats.len() > 1 && floats[0].size == 4);
            let fits = fits(&floats) && free.singles.count_ones() - gap >= floats.len() as u32;
            let skipped = if fits { gap } else { free.singles.count_ones() };
            (floats, skipped, Scalar::F32)
        }
        None => {
            let words = record.in_words();
            let left = 4_u32.saturating_sub(free.next_core);
            let skipped = if has_stacked && !fits(&words) {
                left
            } else {
                0
            };
            (words, skipped, Scalar::Word)
        }
    };
    // An empty piece uses up a register that must be passed over.
    let filler = Piece {
        offset: 0,
        size: 0,
        scalar,
    };
    [vec![filler; skipped as usize], pieces].concat()
}

pub(crate) fn record_result(record: &Record) -> Option<Vec<(Piece, Field)>> {
    let pieces = as_floats(record).or_else(|| (record.size <= 4).then(|| record.in_words()))?;
    let mut free = Free::ALL;
    let place = |piece: Piece| Some((piece, free.take(piece.scalar).pop()?));
    pieces.into_iter().map(place).collect()
}
