//! Random numbers from the generator that `java.util.Random` specifies, so that a program which
//! sets a seed draws what it draws in MARS and RARS.

use std::collections::BTreeMap;

use super::{Call, Precision};
use crate::machine::{FaultKind, Stop};

/// Programs often leave junk where a stream's number goes, so further ones share a last stream.
const MAX_STREAMS: usize = 1024;
const MULTIPLIER: u64 = 0x5_DEEC_E66D;
const STATE_BITS: u32 = 48;
const STATE_MASK: u64 = (1 << STATE_BITS) - 1;

#[derive(Clone, Debug, Default, PartialEq)]
struct Streams(BTreeMap<u64, Stream>);

/// The stream that the first argument names. Until it is seeded, its number decides its draws.
fn stream<'a>(call: &'a mut Call) -> &'a mut Stream {
    // Any value will do here, so one that was never set is no mistake.
    let mut number = call.guest.state().slots[call.convention.arguments[0]];
    let streams = &mut call.guest.world().kept::<Streams>().0;
    if streams.len() >= MAX_STREAMS && !streams.contains_key(&number) {
        number = u64::MAX;
    }
    streams
        .entry(number)
        .or_insert(Stream::seeded(scrambled(number)))
}

/// Streams with nearby seeds start alike, which would show in a program that uses several.
fn scrambled(number: u64) -> i64 {
    (number.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 16) as i64
}

pub(super) fn seed(call: &mut Call) -> Result<(), Stop> {
    let seed = call.signed(1);
    *stream(call) = Stream::seeded(seed.into());
    Ok(())
}

pub(super) fn int(call: &mut Call) -> Result<(), Stop> {
    let value = stream(call).int();
    call.give_in(0, value)
}

pub(super) fn below(call: &mut Call) -> Result<(), Stop> {
    let bound = call.signed(1);
    if bound <= 0 {
        let message = format!("a random number's upper bound must be positive, but it is {bound}");
        return Err(Stop::fault(FaultKind::BadCall, message));
    }
    let value = stream(call).below(bound as u32);
    call.give_in(0, value)
}

pub(super) fn float(call: &mut Call, precision: Precision) -> Result<(), Stop> {
    let bits = match precision {
        Precision::Single => stream(call).single().to_bits().into(),
        Precision::Double => stream(call).double().to_bits(),
    };
    call.give_float(precision, bits)
}

#[derive(Clone, Debug, PartialEq)]
struct Stream(u64);

impl Stream {
    fn seeded(seed: i64) -> Self {
        Self((seed as u64 ^ MULTIPLIER) & STATE_MASK)
    }

    fn bits(&mut self, count: u32) -> u64 {
        self.0 = self.0.wrapping_mul(MULTIPLIER).wrapping_add(11) & STATE_MASK;
        self.0 >> (STATE_BITS - count)
    }

    fn int(&mut self) -> u32 {
        self.bits(32) as u32
    }

    /// A number from zero up to, but not including, a positive `bound`.
    fn below(&mut self, bound: u32) -> u32 {
        let bound = u64::from(bound);
        if bound.is_power_of_two() {
            return ((bound * self.bits(31)) >> 31) as u32;
        }
        // Draws from the last, partial run of `bound` values would favour small results.
        let fair = (1 << 31) / bound * bound;
        loop {
            let draw = self.bits(31);
            if draw < fair {
                return (draw % bound) as u32;
            }
        }
    }

    fn single(&mut self) -> f32 {
        self.bits(24) as f32 / (1 << 24) as f32
    }

    fn double(&mut self) -> f64 {
        let high = self.bits(26) << 27;
        (high + self.bits(27)) as f64 / (1_u64 << 53) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn draws_what_java_draws() {
        let mut stream = Stream::seeded(42);
        assert_eq!(stream.int() as i32, -1_170_105_035);
        assert_eq!(stream.below(100), 63);
        assert_eq!(stream.below(64), 43);
        assert_eq!(stream.single(), 0.047_939_3);
        assert_eq!(stream.double(), 0.308_719_455_332_659_76);
    }
}
