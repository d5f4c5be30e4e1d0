//! `malloc` and its kin, with their arguments from register `a{first}` on. What they know of the
//! blocks is kept outside the guest's memory, where no stray store can damage it.

use std::collections::{BTreeMap, BTreeSet};

use super::argument;
use crate::machine::{FaultKind, Guest, Stop};

const ALIGNMENT: u64 = 16;
/// The work that a call is charged, which bounds the number of blocks.
const BOOKKEEPING: u64 = 64;

#[derive(Clone, Debug, Default, PartialEq)]
struct Blocks {
    /// Sizes, by address.
    in_use: BTreeMap<u64, u64>,
    /// Sizes and addresses.
    freed: BTreeSet<(u64, u64)>,
}

fn blocks<'g>(guest: &'g mut Guest<'_>) -> &'g mut Blocks {
    guest.world().kept()
}

/// Gives zero for a size that is not positive, as Venus does.
fn allocate(guest: &mut Guest<'_>, size: u64) -> Result<u64, Stop> {
    if !(1..1 << 31).contains(&size) {
        return Ok(0);
    }
    guest.work(BOOKKEEPING)?;
    let size = size.next_multiple_of(ALIGNMENT);
    let freed = &mut blocks(guest).freed;
    let address = match freed.range((size, 0)..).next().copied() {
        Some((found, address)) => {
            freed.remove(&(found, address));
            freed.extend((found > size).then_some((found - size, address + size)));
            address
        }
        None => {
            let gap = guest.world().heap_end.wrapping_neg() % ALIGNMENT;
            guest.grow_heap(gap + size)? + gap
        }
    };
    blocks(guest).in_use.insert(address, size);
    Ok(address)
}

/// Gives the size that the block had.
fn release(guest: &mut Guest<'_>, address: u64) -> Result<u64, Stop> {
    if address == 0 {
        return Ok(0);
    }
    let blocks = blocks(guest);
    let size = blocks.in_use.remove(&address).ok_or_else(|| {
        let message = format!(
            "{address:#x} cannot be freed: `malloc` did not return it, or it was freed before"
        );
        Stop::fault(FaultKind::BadAddress, message)
    })?;
    blocks.freed.insert((size, address));
    Ok(size)
}

pub fn malloc(guest: &mut Guest<'_>, first: usize) -> Result<u64, Stop> {
    let size = argument(guest, first);
    allocate(guest, size)
}

pub fn calloc(guest: &mut Guest<'_>, first: usize) -> Result<u64, Stop> {
    let size = argument(guest, first) * argument(guest, first + 1);
    let address = allocate(guest, size)?;
    if address != 0 {
        guest.write(address, &vec![0; size as usize])?;
    }
    Ok(address)
}

pub fn realloc(guest: &mut Guest<'_>, first: usize) -> Result<u64, Stop> {
    let (old, size) = (argument(guest, first), argument(guest, first + 1));
    let new = allocate(guest, size)?;
    if new != 0 || size == 0 {
        let kept = release(guest, old)?.min(size);
        let data = guest.read(old, kept)?;
        guest.write(new, &data)?;
    }
    Ok(new)
}

pub fn free(guest: &mut Guest<'_>, first: usize) -> Result<(), Stop> {
    let address = argument(guest, first);
    release(guest, address).map(drop)
}

pub fn blocks_in_use(guest: &mut Guest<'_>) -> u64 {
    blocks(guest).in_use.len() as u64
}
