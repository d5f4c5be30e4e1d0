//! Arithmetic on packed integers.

use iced_x86::Mnemonic;

use super::lanes::{Lane, all_ones_if, pack, pairs, split, zip};
use super::{Lowerer, lanewise};
use crate::machine::{Function, Value, Width};

fn equal<T: Lane>(a: T, b: T) -> T {
    all_ones_if(a == b)
}

fn greater<T: Lane>(a: T, b: T) -> T {
    all_ones_if(a > b)
}

fn binary(mnemonic: Mnemonic) -> Option<Function> {
    use Mnemonic::*;
    Some(match mnemonic {
        Paddb => lanewise!(u8::wrapping_add),
        Paddw => lanewise!(u16::wrapping_add),
        Paddd => lanewise!(u32::wrapping_add),
        Paddq => lanewise!(u64::wrapping_add),
        Psubb => lanewise!(u8::wrapping_sub),
        Psubw => lanewise!(u16::wrapping_sub),
        Psubd => lanewise!(u32::wrapping_sub),
        Psubq => lanewise!(u64::wrapping_sub),
        Paddsb => lanewise!(i8::saturating_add),
        Paddsw => lanewise!(i16::saturating_add),
        Paddusb => lanewise!(u8::saturating_add),
        Paddusw => lanewise!(u16::saturating_add),
        Psubsb => lanewise!(i8::saturating_sub),
        Psubsw => lanewise!(i16::saturating_sub),
        Psubusb => lanewise!(u8::saturating_sub),
        Psubusw => lanewise!(u16::saturating_sub),
        Pcmpeqb => lanewise!(equal::<u8>),
        Pcmpeqw => lanewise!(equal::<u16>),
        Pcmpeqd => lanewise!(equal::<u32>),
        Pcmpeqq => lanewise!(equal::<u64>),
        Pcmpgtb => lanewise!(greater::<i8>),
        Pcmpgtw => lanewise!(greater::<i16>),
        Pcmpgtd => lanewise!(greater::<i32>),
        Pcmpgtq => lanewise!(greater::<i64>),
        Pminub => lanewise!(u8::min),
        Pminuw => lanewise!(u16::min),
        Pminud => lanewise!(u32::min),
        Pminsb => lanewise!(i8::min),
        Pminsw => lanewise!(i16::min),
        Pminsd => lanewise!(i32::min),
        Pmaxub => lanewise!(u8::max),
        Pmaxuw => lanewise!(u16::max),
        Pmaxud => lanewise!(u32::max),
        Pmaxsb => lanewise!(i8::max),
        Pmaxsw => lanewise!(i16::max),
        Pmaxsd => lanewise!(i32::max),
        Pavgb => lanewise!(|a: u8, b| (a | b) - ((a ^ b) >> 1)),
        Pavgw => lanewise!(|a: u16, b| (a | b) - ((a ^ b) >> 1)),
        Pmullw => lanewise!(u16::wrapping_mul),
        Pmulld => lanewise!(u32::wrapping_mul),
        Pmulhw => lanewise!(|a: i16, b| ((i32::from(a) * i32::from(b)) >> 16) as i16),
        Pmulhuw => lanewise!(|a: u16, b| ((u32::from(a) * u32::from(b)) >> 16) as u16),
        Pmuludq => lanewise!(|a: u64, b| u64::from(a as u32) * u64::from(b as u32)),
        Pmuldq => lanewise!(|a: i64, b| i64::from(a as i32) * i64::from(b as i32)),
        Pmaddwd => lanewise!(|a: i32, b| {
            (i32::from(a as i16) * i32::from(b as i16)).wrapping_add((a >> 16) * (b >> 16))
        }),
        Pmaddubsw => lanewise!(|a: i16, b| {
            (i16::from(a as u8) * i16::from(b as i8)).saturating_add((a >> 8 & 0xff) * (b >> 8))
        }),
        Pmulhrsw => lanewise!(|a: i16, b| ((i32::from(a) * i32::from(b) + 0x4000) >> 15) as i16),
        Psignb => lanewise!(|a: i8, b| a.wrapping_mul(b.signum())),
        Psignw => lanewise!(|a: i16, b| a.wrapping_mul(b.signum())),
        Psignd => lanewise!(|a: i32, b| a.wrapping_mul(b.signum())),
        Psadbw => |a, b, _, _| split(zip(a, b, u8::abs_diff)).map(u8::to_lane).sum(),
        _ => return None,
    })
}

fn shift_left<T: Lane>(half: u64, count: u64, _: u64, _: u64) -> u64 {
    zip(half, 0, |lane: T, _| {
        T::from_lane(lane.to_lane().unbounded_shl(count.min(64) as u32))
    })
}

fn shift_right<T: Lane>(half: u64, count: u64, _: u64, _: u64) -> u64 {
    zip(half, 0, |lane: T, _| {
        T::from_lane(lane.to_lane().unbounded_shr(count.min(64) as u32))
    })
}

fn shift_signed<T: Lane + Into<i64>>(half: u64, count: u64, _: u64, _: u64) -> u64 {
    zip(half, 0, |lane: T, _| {
        T::from_lane((lane.into() >> count.min(63)) as u64)
    })
}

impl Lowerer<'_> {
    pub(super) fn integer_lanes(&mut self) -> Option<()> {
        use Mnemonic::*;
        let none = Value::Const(0);
        match self.instruction.mnemonic() {
            Psllw => self.shift_lanes(shift_left::<u16>),
            Pslld => self.shift_lanes(shift_left::<u32>),
            Psllq => self.shift_lanes(shift_left::<u64>),
            Psrlw => self.shift_lanes(shift_right::<u16>),
            Psrld => self.shift_lanes(shift_right::<u32>),
            Psrlq => self.shift_lanes(shift_right::<u64>),
            Psraw => self.shift_lanes(shift_signed::<i16>),
            Psrad => self.shift_lanes(shift_signed::<i32>),
            Pabsb => self.map_halves(none, lanewise!(|a: i8, _| a.wrapping_abs())),
            Pabsw => self.map_halves(none, lanewise!(|a: i16, _| a.wrapping_abs())),
            Pabsd => self.map_halves(none, lanewise!(|a: i32, _| a.wrapping_abs())),
            Packsswb => self.shrink_both(|low, high, _, _| pack::<i16, i8>(low, high, -128, 127)),
            Packuswb => self.shrink_both(|low, high, _, _| pack::<i16, u8>(low, high, 0, 255)),
            Packssdw => {
                self.shrink_both(|low, high, _, _| pack::<i32, i16>(low, high, -32768, 32767))
            }
            Packusdw => self.shrink_both(|low, high, _, _| pack::<i32, u16>(low, high, 0, 65535)),
            Phaddw => self.shrink_both(|low, high, _, _| pairs(low, high, u16::wrapping_add)),
            Phaddd => self.shrink_both(|low, high, _, _| pairs(low, high, u32::wrapping_add)),
            Phaddsw => self.shrink_both(|low, high, _, _| pairs(low, high, i16::saturating_add)),
            Phsubw => self.shrink_both(|low, high, _, _| pairs(low, high, u16::wrapping_sub)),
            Phsubd => self.shrink_both(|low, high, _, _| pairs(low, high, u32::wrapping_sub)),
            Phsubsw => self.shrink_both(|low, high, _, _| pairs(low, high, i16::saturating_sub)),
            Phminposuw => self.shrink_source(none, |low, high, _, _| {
                let least = split::<u16>(low).chain(split(high)).zip(0u64..).min();
                least.map_or(0, |(value, index)| index << 16 | u64::from(value))
            }),
            mnemonic => self.by_halves(none, binary(mnemonic)?),
        }
    }

    fn shift_lanes(&mut self, function: Function) -> Option<()> {
        let (to, [count, _]) = (self.vector_register(0)?, self.halves(1));
        // The high half goes first, since the count may be the low one.
        for half in to.into_iter().rev() {
            self.out
                .compute(Width::W64, half, &[half.into(), count], function);
        }
        Some(())
    }
}
