//! The memory map, and what a program finds in memory and registers when it starts.

use super::registers::{A0, GP, V0, integer};
use super::{ABI, Dialect};
use crate::asm::{Image, SegmentKind};
use crate::isa::map_stack;
use crate::machine::{Permission, State};

pub const TEXT: u64 = 0x0040_0000;
pub const EXTERN: u64 = 0x1000_0000;
const GLOBAL_POINTER: u64 = 0x1000_8000;
pub const DATA: u64 = 0x1001_0000;
/// A test's own values lie from here on.
pub const VALUES: u64 = 0x5000_0000;
const STACK_TOP: u64 = 0x8000_0000;
pub const KERNEL_TEXT: u64 = 0x8000_0000;
pub const KERNEL_DATA: u64 = 0x9000_0000;

const PAGE: u64 = 4096;
const WORD: u64 = 4;

pub fn boot(state: &mut State, image: &Image, dialect: Dialect, argv: Option<&[Vec<u8>]>) {
    let (usual_heap, usual_stack) = match dialect {
        Dialect::Mars => (0x1004_0000, 0x7FFF_EFFC),
        Dialect::Spim => (0x1002_0000, 0x7FFF_FFA4),
    };
    let data = image
        .segments
        .iter()
        .filter(|segment| segment.kind == SegmentKind::Data);
    let data_end = data
        .map(|segment| segment.end())
        .filter(|&end| end < VALUES)
        .max();
    let heap = data_end.unwrap_or(0).next_multiple_of(PAGE).max(usual_heap);
    let mut free = EXTERN;
    for segment in image
        .segments
        .iter()
        .filter(|segment| (EXTERN..heap).contains(&segment.base))
    {
        state.map(free..segment.base, Permission::ReadWrite);
        free = segment.end();
    }
    state.map(free..heap, Permission::ReadWrite);
    state.world.heap_end = heap;
    state.set(integer(GP), GLOBAL_POINTER);

    let name = (dialect == Dialect::Spim).then_some(b"program".as_slice());
    let arguments: Vec<&[u8]> = match argv {
        Some(argv) => name
            .into_iter()
            .chain(argv.iter().map(Vec::as_slice))
            .collect(),
        None => Vec::new(),
    };
    let pointer = place_arguments(state, &arguments, usual_stack);
    if dialect == Dialect::Spim && argv.is_some() {
        // SPIM's start-up code leaves these behind: the environment, and the size of `argv`.
        let size = WORD * arguments.len() as u64;
        state.set(integer(A0 + 2), pointer + size + 2 * WORD);
        state.set(integer(V0), size);
    }
    map_stack(state, &ABI, pointer, STACK_TOP);
}

/// Puts the texts at the top of the stack, and their count and addresses at the stack pointer,
/// which it gives.
fn place_arguments(state: &mut State, arguments: &[&[u8]], usual_pointer: u64) -> u64 {
    if arguments.is_empty() {
        return usual_pointer;
    }
    let count = arguments.len() as u64;
    let texts: u64 = arguments.iter().map(|text| text.len() as u64 + 1).sum();
    let mut text_address = STACK_TOP - texts;
    // The count comes first, and a null pointer ends both the addresses and the environment.
    let pointer = usual_pointer.min((text_address / WORD - (count + 3)) * WORD);
    let memory = state.memory_mut();
    memory.poke_number(pointer, WORD, count);
    for (index, text) in (1..).zip(arguments) {
        memory.poke_number(pointer + WORD * index, WORD, text_address);
        memory.poke(text_address, text);
        text_address += text.len() as u64 + 1;
    }
    state.set(integer(A0), count);
    state.set(integer(A0 + 1), pointer + WORD);
    pointer
}
