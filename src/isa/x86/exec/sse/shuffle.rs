//! Instructions that only rearrange lanes.

use iced_x86::Mnemonic;

use super::Lowerer;
use super::lanes::zip;
use crate::isa::x86::registers::xmm;
use crate::machine::{Alu, Slot, Value, Width};

/// Where a lane of the result comes from.
#[derive(Clone, Copy)]
enum Pick {
    Destination(u64),
    Source(u64),
    Zero,
}
use Pick::{Destination, Source, Zero};

fn interleave(first: u64) -> impl Fn(u64) -> Pick {
    move |lane| [Destination, Source][lane as usize % 2](first + lane / 2)
}

/// The number of the byte that a lane takes, with the destination standing above the source.
fn byte_of_both(byte: u64) -> Pick {
    match byte {
        0..16 => Source(byte),
        16..32 => Destination(byte - 16),
        _ => Zero,
    }
}

fn chosen_bytes(low: u64, high: u64, choices: u64, _: u64) -> u64 {
    let bytes = (u128::from(high) << 64 | u128::from(low)).to_le_bytes();
    zip(choices, 0, |choice: u8, _| {
        if choice < 0x80 {
            bytes[usize::from(choice % 16)]
        } else {
            0
        }
    })
}

impl Lowerer<'_> {
    pub(super) fn shuffle(&mut self) -> Option<()> {
        use Mnemonic::*;
        use Width::{W8, W16, W32, W64};
        let control = self.immediate(self.instruction.op_count().checked_sub(1)?);
        let field = |lane: u64| control >> (2 * (lane % 4)) & 3;
        let blend = |lane: u64| {
            if control >> lane & 1 == 1 {
                Source(lane)
            } else {
                Destination(lane)
            }
        };
        match self.instruction.mnemonic() {
            Punpcklbw => self.permute(W8, interleave(0)),
            Punpckhbw => self.permute(W8, interleave(8)),
            Punpcklwd => self.permute(W16, interleave(0)),
            Punpckhwd => self.permute(W16, interleave(4)),
            Punpckldq | Unpcklps => self.permute(W32, interleave(0)),
            Punpckhdq | Unpckhps => self.permute(W32, interleave(2)),
            Punpcklqdq | Unpcklpd => self.permute(W64, interleave(0)),
            Punpckhqdq | Unpckhpd => self.permute(W64, interleave(1)),
            Pshufd => self.permute(W32, |lane| Source(field(lane))),
            Pshuflw => self.permute(W16, |lane| {
                Source(if lane < 4 { field(lane) } else { lane })
            }),
            Pshufhw => self.permute(W16, |lane| {
                Source(if lane < 4 { lane } else { 4 + field(lane) })
            }),
            Shufps => self.permute(W32, |lane| {
                [Destination, Source][lane as usize / 2](field(lane))
            }),
            Shufpd => self.permute(W64, |lane| {
                [Destination, Source][lane as usize](control >> lane & 1)
            }),
            Movddup => self.permute(W64, |_| Source(0)),
            Movsldup => self.permute(W32, |lane| Source(lane & !1)),
            Movshdup => self.permute(W32, |lane| Source(lane | 1)),
            Pslldq => self.permute(W8, |lane| {
                lane.checked_sub(control).map_or(Zero, Destination)
            }),
            Psrldq => self.permute(W8, |lane| byte_of_both(16 + lane + control)),
            Palignr => self.permute(W8, |lane| byte_of_both(lane + control)),
            Insertps => {
                let taken = if self.is_memory(1) { 0 } else { field(3) };
                self.permute(W32, |lane| match lane {
                    _ if control >> lane & 1 == 1 => Zero,
                    _ if lane == field(2) => Source(taken),
                    _ => Destination(lane),
                })
            }
            Pblendw => self.permute(W16, blend),
            Blendps => self.permute(W32, blend),
            Blendpd => self.permute(W64, blend),
            Pblendvb => self.blend_by_signs(W8),
            Blendvps => self.blend_by_signs(W32),
            Blendvpd => self.blend_by_signs(W64),
            Pmovzxbw => self.extend_lanes(W8, W16, false),
            Pmovzxbd => self.extend_lanes(W8, W32, false),
            Pmovzxbq => self.extend_lanes(W8, W64, false),
            Pmovzxwd => self.extend_lanes(W16, W32, false),
            Pmovzxwq => self.extend_lanes(W16, W64, false),
            Pmovzxdq => self.extend_lanes(W32, W64, false),
            Pmovsxbw => self.extend_lanes(W8, W16, true),
            Pmovsxbd => self.extend_lanes(W8, W32, true),
            Pmovsxbq => self.extend_lanes(W8, W64, true),
            Pmovsxwd => self.extend_lanes(W16, W32, true),
            Pmovsxwq => self.extend_lanes(W16, W64, true),
            Pmovsxdq => self.extend_lanes(W32, W64, true),
            Pshufb => {
                let (to @ [low, high], choices) = (self.vector_register(0)?, self.halves(1));
                let results = choices.map(|choices| {
                    self.compute(W64, &[low.into(), high.into(), choices], chosen_bytes)
                        .into()
                });
                self.set_halves(to, results);
                Some(())
            }
            _ => None,
        }
    }

    /// Puts one lane of a vector in the low bits of `to`.
    fn take_lane(&mut self, to: Slot, vector: [Value; 2], width: Width, lane: u64) {
        let bit = lane * u64::from(width.bits());
        self.out.alu(
            Alu::Shr,
            Width::W64,
            to,
            vector[bit as usize / 64],
            bit % 64,
        );
    }

    /// Builds the destination from lanes that `make` puts, one at a time, in the slot it is given.
    fn build(&mut self, width: Width, make: impl Fn(&mut Self, Slot, u64)) -> Option<()> {
        let to = self.vector_register(0)?;
        let (results, scratch) = (
            [0, 0].map(|zero| self.copy(Width::W64, zero)),
            self.out.temporary(),
        );
        for lane in 0..16 / width.bytes() {
            make(self, scratch, lane);
            let bit = lane * u64::from(width.bits());
            self.out
                .insert(width, (bit % 64) as u8, results[bit as usize / 64], scratch);
        }
        self.set_halves(to, results.map(Value::Slot));
        Some(())
    }

    fn permute(&mut self, width: Width, pick: impl Fn(u64) -> Pick) -> Option<()> {
        let (destination, source) = (self.halves(0), self.halves(1));
        self.build(width, |this, to, lane| match pick(lane) {
            Destination(lane) => this.take_lane(to, destination, width, lane),
            Source(lane) => this.take_lane(to, source, width, lane),
            Zero => this.out.mov(width, to, 0),
        })
    }

    fn extend_lanes(&mut self, from: Width, into: Width, signed: bool) -> Option<()> {
        let source = self.halves(1);
        self.build(into, |this, to, lane| {
            this.take_lane(to, source, from, lane);
            if signed {
                this.out.extend(from, into, to, to)
            } else {
                this.out.mov(from, to, to)
            }
        })
    }

    /// The signs of the lanes of `xmm0` choose between the destination and the source.
    fn blend_by_signs(&mut self, width: Width) -> Option<()> {
        let (destination, source) = (self.halves(0), self.halves(1));
        let (sign, other) = (self.out.temporary(), self.out.temporary());
        self.build(width, |this, to, lane| {
            this.take_lane(sign, xmm(0).map(Value::Slot), width, lane);
            this.out
                .alu(Alu::Shr, width, sign, sign, u64::from(width.bits() - 1));
            this.take_lane(to, destination, width, lane);
            this.take_lane(other, source, width, lane);
            this.out.select(width, to, sign, other, to);
        })
    }
}
