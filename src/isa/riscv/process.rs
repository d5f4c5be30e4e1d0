//! Starting a program, and calling a function by the ILP32D or LP64D convention.

use super::RiscV;
use super::calls::library::BREAK_START;
use super::calls::serial;
use super::dialect::Dialect;
use super::float::BOX;
use super::registers::{A, FA, GP, RA, SP};
use crate::asm::Image;
use crate::isa::risc::{map_statics, place_arguments};
use crate::isa::runtime::library;
use crate::isa::runtime::linux::Break;
use crate::isa::{Abi, Argument, Field, Returned, Scalar, map_stack};
use crate::machine::{State, Width};

const STACK_ALIGNMENT: u64 = 16;

pub(crate) fn boot(state: &mut State, image: &Image, isa: RiscV, argv: Option<&[Vec<u8>]>) {
    let (dialect, abi, word) = (isa.dialect, isa.base.abi, isa.word().bytes());
    let map = dialect.memory_map();
    map_statics(state, image, abi, map.statics);
    state.set(GP, map.global_pointer);
    match dialect {
        Dialect::Rars => super::handler::boot(state, isa.word()),
        Dialect::QtRvSim => serial::map_devices(state),
        Dialect::Venus | Dialect::Linux => {}
    }
    // A compiler's `main` expects what C promises, and one by hand what its simulator does.
    let main = image
        .symbol("main")
        .filter(|_| image.symbol("_start").is_none());
    let is_c = main.is_some_and(|main| image.library_units.contains(&main.unit));
    let mut environment = map.stack_top - word;
    let pointer = match argv {
        Some(argv) => {
            let is_named = is_c || matches!(dialect, Dialect::Venus | Dialect::Linux);
            let name = is_named.then_some(&b"program"[..]);
            let arguments: Vec<&[u8]> = name
                .into_iter()
                .chain(argv.iter().map(Vec::as_slice))
                .collect();
            let pointer = place_arguments(state, abi, &arguments, map.stack_pointer..map.stack_top);
            environment = pointer + word * (arguments.len() as u64 + 2);
            if is_c {
                state.set(A[2], environment);
                pointer / STACK_ALIGNMENT * STACK_ALIGNMENT
            } else {
                pointer
            }
        }
        None => map.stack_pointer / STACK_ALIGNMENT * STACK_ALIGNMENT,
    };
    map_stack(state, abi, pointer, map.stack_top);
    if !image.library_uses.is_empty() {
        library::initialise(state, isa.base.platform, environment);
    }
    if !image.library_uses.is_empty() || dialect == Dialect::Linux {
        *state.world.kept() = Break {
            start: BREAK_START,
            size: 0,
        };
    }
}

/// A float goes in a floating-point register while there is one. Everything else goes word by
/// word in `a0` to `a7` and then on the stack, where 64 bits start at a multiple of eight.
pub(crate) fn pass(state: &mut State, abi: &Abi, arguments: &[Argument]) {
    let (mut integers, mut floats) = (A.into_iter(), FA.into_iter());
    let mut stacked: Vec<u8> = Vec::new();
    let word = abi.word;
    for &Argument { scalar, bits } in arguments {
        let is_wide = matches!(scalar, Scalar::Long | Scalar::F64);
        if matches!(scalar, Scalar::F32 | Scalar::F64)
            && let Some(register) = floats.next()
        {
            state.set(register, if is_wide { bits } else { BOX | bits });
            continue;
        }
        if is_wide {
            stacked.resize(stacked.len().next_multiple_of(8), 0);
        }
        let parts = 1 + usize::from(is_wide && word == Width::W32);
        for part in [bits & word.mask(), bits >> 32].into_iter().take(parts) {
            match integers.next() {
                Some(register) => state.set(register, part),
                None => stacked.extend(&part.to_le_bytes()[..word.bytes() as usize]),
            }
        }
    }
    let pointer = state.stack_pointer() - (stacked.len() as u64).next_multiple_of(STACK_ALIGNMENT);
    state.memory_mut().poke(pointer, &stacked);
    state.set(SP, pointer);
    state.set(RA, abi.return_address);
}

pub(crate) fn returned(state: &State, word: Width, scalar: Scalar) -> Returned {
    let (slots, width) = match scalar {
        Scalar::Long if word == Width::W32 => (&A[..2], word),
        Scalar::Word | Scalar::Stacked | Scalar::Long => (&A[..1], word),
        Scalar::F32 => (&FA[..1], Width::W32),
        Scalar::F64 => (&FA[..1], Width::W64),
    };
    let fields = slots.iter().map(|&slot| Field {
        slot,
        width,
        shift: 0,
    });
    Returned::in_fields(state, fields.collect())
}
