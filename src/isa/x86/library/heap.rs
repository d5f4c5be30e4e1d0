//! `malloc` and its kin.
//!
//! A block has a 16-byte header: its size, then a seal that says whether it is in use. Freed blocks
//! are chained through their first word, in a list for each small size and one for all the rest.

use super::Function;
use super::Value;
use crate::isa::x86::call::Call;
use crate::isa::x86::call::{Outcome, bad_address};
use crate::isa::x86::exec::flags::sign_bit;
use crate::isa::x86::layout::{FREE_LISTS, HEAP};
use crate::machine::Width;
use crate::machine::{Resource, Stop};

const HEADER: u64 = 16;
const LARGEST_SMALL: u64 = 1024;
const IN_USE: u64 = 0xa110_ca7e_d0b1_0c00;
const FREED: u64 = 0xf4ee_d0b1_0c00_0000;

pub const FUNCTIONS: &[Function] = &[
    ("malloc", |call| {
        call.pointer()
            .and_then(|size| allocate(call, size))
            .map(Value::Word)
    }),
    ("calloc", calloc),
    ("realloc", realloc),
    ("aligned_alloc", aligned_alloc),
    ("free", |call| {
        call.pointer()
            .and_then(|block| release(call, block))
            .map(|()| Value::Nothing)
    }),
];

fn list_for(size: u64) -> u64 {
    FREE_LISTS + 8 * (size.min(LARGEST_SMALL + 16) / 16)
}

fn label(call: &mut Call, block: u64, size: u64, state: u64) -> Outcome<()> {
    call.store(block - 16, Width::W64, size)?;
    call.store(block - 8, Width::W64, state ^ block ^ size << 32)
}

/// The size of the block at this address, if there is one in this state.
fn size_if(call: &mut Call, block: u64, state: u64) -> Option<u64> {
    let size = call
        .load(block.checked_sub(16)?, Width::W64)
        .ok()
        .filter(|&size| size < 1 << 32)?;
    (call.load(block - 8, Width::W64).ok()? == state ^ block ^ size << 32).then_some(size)
}

fn damaged(call: &Call) -> Stop {
    bad_address(format!(
        "`{}` found the heap damaged: the program wrote past the end of a block, or to one that \
         it had freed",
        call.name
    ))
}

/// Takes fresh memory from the end of the heap.
fn claim(call: &mut Call, size: u64, alignment: u64) -> Outcome<u64> {
    let end = call.guest.world().heap_end;
    let start = end.next_multiple_of(alignment);
    if start.saturating_add(size) > HEAP.end {
        return Err(Stop::Limit(Resource::Memory));
    }
    call.guest.grow_heap(start - end + size).map(|_| start)
}

/// Gives zero for a size that no machine could grant.
pub fn allocate(call: &mut Call, size: u64) -> Outcome<u64> {
    if size >= sign_bit(call.word) {
        return Ok(0);
    }
    let size = size.max(1).next_multiple_of(16);
    let mut link = list_for(size);
    loop {
        let block = call.load(link, Width::W64)?;
        if block == 0 {
            let block = claim(call, HEADER + size, 16)? + HEADER;
            return label(call, block, size, IN_USE).map(|()| block);
        }
        let found = size_if(call, block, FREED).ok_or_else(|| damaged(call))?;
        if found >= size {
            let next = call.load(block, Width::W64)?;
            call.store(link, Width::W64, next)?;
            return take_part(call, block, found, size).map(|()| block);
        }
        link = block;
    }
}

/// Puts the first `wanted` bytes of a block in use, and frees the rest if that is worth having.
fn take_part(call: &mut Call, block: u64, size: u64, wanted: u64) -> Outcome<()> {
    if size - wanted <= HEADER {
        return label(call, block, size, IN_USE);
    }
    label(call, block, wanted, IN_USE)?;
    chain(call, block + wanted + HEADER, size - wanted - HEADER)
}

fn chain(call: &mut Call, block: u64, size: u64) -> Outcome<()> {
    label(call, block, size, FREED)?;
    let next = call.load(list_for(size), Width::W64)?;
    call.store(block, Width::W64, next)?;
    call.store(list_for(size), Width::W64, block)
}

fn size_in_use(call: &mut Call, block: u64) -> Outcome<u64> {
    size_if(call, block, IN_USE).ok_or_else(|| {
        let why = match size_if(call, block, FREED) {
            Some(_) => "which was already freed",
            None => "which `malloc` did not return, or the block before it was overrun",
        };
        bad_address(format!("`{}` was given {block:#x}, {why}", call.name))
    })
}

pub fn release(call: &mut Call, block: u64) -> Outcome<()> {
    if block == 0 {
        return Ok(());
    }
    let size = size_in_use(call, block)?;
    chain(call, block, size)
}

pub fn reallocate(call: &mut Call, block: u64, wanted: u64) -> Outcome<u64> {
    if block == 0 || wanted >= sign_bit(call.word) {
        return allocate(call, wanted);
    }
    let size = size_in_use(call, block)?;
    if wanted == 0 {
        return chain(call, block, size).map(|()| 0);
    }
    if wanted <= size {
        return Ok(block);
    }
    if block + size == call.guest.world().heap_end {
        let wanted = wanted.next_multiple_of(16);
        claim(call, wanted - size, 16)?;
        return label(call, block, wanted, IN_USE).map(|()| block);
    }
    // Room to spare keeps a block that grows a little at a time from moving each time.
    let moved = allocate(call, wanted.max(size + size / 2))?;
    call.copy(moved, block, size)?;
    chain(call, block, size).map(|()| moved)
}

fn realloc(call: &mut Call) -> Outcome<Value> {
    let [block, size] = call.pointers()?;
    reallocate(call, block, size).map(Value::Word)
}

fn calloc(call: &mut Call) -> Outcome<Value> {
    let [count, size] = call.pointers()?;
    let size = count.saturating_mul(size);
    let block = allocate(call, size)?;
    if block != 0 {
        call.fill(block, size, 0)?;
    }
    Ok(Value::Word(block))
}

fn aligned_alloc(call: &mut Call) -> Outcome<Value> {
    let [alignment, size] = call.pointers()?;
    if !alignment.is_power_of_two() || (alignment | size) >= sign_bit(call.word) / 2 {
        return Ok(Value::Word(0));
    }
    let (alignment, size) = (alignment.max(HEADER), size.max(1).next_multiple_of(16));
    let block = claim(call, alignment + size, alignment)? + alignment;
    label(call, block, size, IN_USE).map(|()| Value::Word(block))
}
