//! The memory map, and what a program finds in memory and registers when it starts.

use std::ops::Range;

use super::registers::{A0, GP, V0, integer};
use super::{ABI, Dialect, coprocessor};
use crate::asm::Image;
use crate::isa::map_stack;
use crate::isa::risc::{map_statics, place_arguments};
use crate::machine::State;

pub(crate) const TEXT: u64 = 0x0040_0000;
pub(crate) const EXTERN: u64 = 0x1000_0000;
const GLOBAL_POINTER: u64 = 0x1000_8000;
pub(crate) const DATA: u64 = 0x1001_0000;
/// A test's own values lie from here on.
pub(crate) const VALUES: u64 = 0x5000_0000;
const STACK_TOP: u64 = 0x8000_0000;
pub(crate) const KERNEL_TEXT: u64 = 0x8000_0000;
pub(crate) const KERNEL_DATA: u64 = 0x9000_0000;

/// The data segments, and what the devices leave of their own.
pub(super) const SPARE_IN_MARS: &[Range<u64>] = &[
    EXTERN..0x1040_0000,
    KERNEL_DATA..0x9040_0000,
    0xFFFF_0028..1 << 32,
];

const WORD: u64 = 4;

pub(crate) fn boot(state: &mut State, image: &Image, dialect: Dialect, argv: Option<&[Vec<u8>]>) {
    let (usual_heap, usual_stack) = match dialect {
        Dialect::Mars => (0x1004_0000, 0x7FFF_EFFC),
        Dialect::Spim => (0x1002_0000, 0x7FFF_FFA4),
    };
    map_statics(state, image, &ABI, EXTERN..usual_heap);
    state.set(integer(GP), GLOBAL_POINTER);
    coprocessor::boot(state, dialect);

    let name = (dialect == Dialect::Spim).then_some(b"program".as_slice());
    let arguments: Vec<&[u8]> = match argv {
        Some(argv) => name
            .into_iter()
            .chain(argv.iter().map(Vec::as_slice))
            .collect(),
        None => Vec::new(),
    };
    let pointer = place_arguments(state, &ABI, &arguments, usual_stack..STACK_TOP);
    if dialect == Dialect::Spim && argv.is_some() {
        // SPIM's start-up code leaves these behind: the environment, and the size of `argv`.
        let size = WORD * arguments.len() as u64;
        state.set(integer(A0 + 2), pointer + size + 2 * WORD);
        state.set(integer(V0), size);
    }
    map_stack(state, &ABI, pointer, STACK_TOP);
}
