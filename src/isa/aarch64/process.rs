//! Starting a program, and calling a function by AAPCS64.

use super::platform::{HEAP_START, PLATFORM};
use super::registers::{ABI, ARGUMENTS, FLOAT_ARGUMENTS, LR, SP};
use crate::asm::Image;
use crate::isa::runtime::library;
use crate::isa::runtime::linux::{Break, map_last_pages, push_process_arguments};
use crate::isa::{Argument, Scalar, Start, map_stack};
use crate::machine::{State, Width};

const STACK_TOP: u64 = 0x7fff_ffff_f000;
/// What lies above the first frame, in place of those of its callers.
const CALLERS_FRAMES: u64 = 256;

pub(crate) fn boot(state: &mut State, image: &Image, argv: Option<&[Vec<u8>]>) {
    let start = map_last_pages(state, image);
    *state.world.kept() = Break { start, size: 0 };
    state.world.heap_end = HEAP_START;
    // Without `argv`, the environment is the zero at the very top.
    let mut environment = STACK_TOP - 8;
    state.set(SP, STACK_TOP - CALLERS_FRAMES);
    if let Some(argv) = argv {
        let arguments = push_process_arguments(state, &ABI, argv);
        environment = arguments[2];
        if let Start::Main(_) = Start::of(image, false) {
            for (slot, value) in ARGUMENTS.into_iter().zip(arguments) {
                state.set(slot, value);
            }
            state.set(SP, state.slots[SP] - CALLERS_FRAMES);
        }
    }
    map_stack(state, &ABI, state.slots[SP], STACK_TOP);
    if !image.library_uses.is_empty() {
        library::initialise(state, &PLATFORM, environment);
    }
}

pub(crate) fn start(state: &mut State, image: &Image) {
    Start::enter(state, image, &ABI);
    library::start(state, &PLATFORM, image);
}

/// Integers and floats each have eight registers. What is left takes 8 bytes of the stack apiece.
pub(crate) fn pass(state: &mut State, arguments: &[Argument]) {
    let (mut integers, mut floats) = (ARGUMENTS.into_iter(), FLOAT_ARGUMENTS.into_iter());
    let mut stacked = Vec::new();
    for &Argument { scalar, bits } in arguments {
        let (register, bits) = match scalar {
            Scalar::Word | Scalar::Long => (integers.next(), bits),
            Scalar::F32 => (floats.next(), bits & Width::W32.mask()),
            Scalar::F64 => (floats.next(), bits),
            Scalar::Stacked => (None, bits),
        };
        match register {
            Some(slot) => state.set(slot, bits),
            None => stacked.extend(bits.to_le_bytes()),
        }
    }
    let room = (stacked.len() as u64).next_multiple_of(16);
    let pointer = state.stack_pointer().wrapping_sub(room);
    state.memory_mut().poke(pointer, &stacked);
    state.set(SP, pointer);
    state.set(LR, ABI.return_address);
}
