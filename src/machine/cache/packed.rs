//! A cache of a usual shape, whose sets are searched and reordered by a few vector instructions.
//!
//! Its sets span whole pages, so a set and a page's name identify a line. A set is one or two rows
//! of names, newest first. An empty way holds 0, as does any lane beyond the ways.

use wide::bytemuck::{cast, cast_slice, pod_read_unaligned};
use wide::{i8x16, i16x8};

use super::names::Names;
use super::{Access, Geometry};
use crate::machine::memory::PAGE;

pub(super) const LAST_NAME: u32 = u16::MAX as u32;
/// Without them, a sparse cache does less work.
const HAS_VECTORS: bool = cfg!(any(
    target_feature = "sse2",
    target_feature = "neon",
    target_feature = "simd128"
));
const LANES: usize = 8;
const MOST_ROWS: usize = 2;
const MOST_WAYS: usize = LANES * MOST_ROWS;

/// Byte `n` from `31 - 2 * way` on is set if byte `n` of a set lies past that way.
static PAST: [u8; 64] = {
    let mut bytes = [u8::MAX; _];
    *bytes.first_chunk_mut().unwrap() = [0; 33];
    bytes
};

#[derive(Clone, Debug)]
pub(super) struct Packed {
    rows: Vec<i16x8>,
    /// Nearly all of the last batch missed, so the host can predict a branch on it.
    expects_misses: bool,
}

fn rows_in_set(geometry: Geometry) -> usize {
    geometry.ways.div_ceil(LANES)
}

impl Packed {
    pub(super) fn suits(geometry: Geometry) -> bool {
        HAS_VECTORS
            && geometry.ways <= MOST_WAYS
            && geometry.sets.is_power_of_two()
            && geometry.line() <= PAGE
            && (PAGE..1 << 32).contains(&(geometry.line() * geometry.sets as u64))
    }

    pub(super) fn new(geometry: Geometry) -> Self {
        Self {
            rows: vec![i16x8::ZERO; geometry.sets * rows_in_set(geometry)],
            expects_misses: false,
        }
    }

    /// Looks up each access in turn, moves those that miss to the front, and counts them.
    pub(super) fn filter(&mut self, geometry: Geometry, accesses: &mut [Access]) -> usize {
        let missed = match (rows_in_set(geometry), self.expects_misses) {
            (1, false) => filter::<1, false>(&mut self.rows, geometry, accesses),
            (1, true) => filter::<1, true>(&mut self.rows, geometry, accesses),
            (_, false) => filter::<MOST_ROWS, false>(&mut self.rows, geometry, accesses),
            (_, true) => filter::<MOST_ROWS, true>(&mut self.rows, geometry, accesses),
        };
        // That way of handling a miss moves every lane along.
        self.expects_misses =
            geometry.ways.is_multiple_of(LANES) && accesses.len() - missed <= accesses.len() / 10;
        missed
    }

    /// The address of each line that it holds, by set and then oldest first.
    pub(super) fn lines(&self, geometry: Geometry, names: &Names) -> Vec<u64> {
        let sets = cast_slice::<_, u16>(&self.rows).chunks(LANES * rows_in_set(geometry));
        let each = sets.zip(0..).flat_map(|(set, number): (&[u16], u64)| {
            let held = set[..geometry.ways].iter().rev();
            held.filter(|&&name| name != 0)
                .map(move |&name| names.address(Access::new(number * geometry.line(), name.into())))
        });
        each.collect()
    }
}

#[inline(never)]
fn filter<const ROWS: usize, const EXPECTS_MISSES: bool>(
    rows: &mut [i16x8],
    geometry: Geometry,
    accesses: &mut [Access],
) -> usize {
    let sets = rows.as_chunks_mut::<ROWS>().0;
    let Some(last_set) = sets.len().checked_sub(1) else {
        return accesses.len();
    };
    // A miss reorders a set as a hit in its last way does.
    let last_way = 1 << (2 * (geometry.ways - 1)) | 1 << (2 * (MOST_WAYS - 1));
    let mut missed = 0;
    for index in 0..accesses.len() {
        let access = accesses[index];
        let set = &mut sets[access.low as usize >> geometry.line_shift & last_set];
        let (found, mut aged) = look_up(set, access.page as i16);
        if !EXPECTS_MISSES || found != 0 {
            let past = &PAST[(found | last_way).trailing_zeros() as usize ^ 31..];
            for row in 0..ROWS {
                let stays: i16x8 = pod_read_unaligned(&past[2 * LANES * row..][..2 * LANES]);
                aged[row] ^= (aged[row] ^ set[row]) & stays;
            }
        }
        *set = aged;
        accesses[missed] = access;
        missed += usize::from(found == 0);
    }
    missed
}

/// Two bits for each lane that holds the name, and the set as it is after a miss.
#[inline(always)]
fn look_up<const ROWS: usize>(set: &[i16x8; ROWS], name: i16) -> (u32, [i16x8; ROWS]) {
    let (mut found, mut aged, mut carried) = (0, *set, name);
    for row in 0..ROWS {
        let matches: i8x16 = cast(set[row].simd_eq(i16x8::splat(name)));
        found |= matches.to_bitmask() << (2 * LANES * row);
        let [a, b, c, d, e, f, g, oldest] = set[row].to_array();
        aged[row] = i16x8::from_array([carried, a, b, c, d, e, f, g]);
        carried = oldest;
    }
    (found, aged)
}
