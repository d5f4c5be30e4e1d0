//! Conversions between integers, singles and doubles.

use iced_x86::Mnemonic;

use super::Lowerer;
use super::lanes::{Lane, TRUNCATE, narrow, to_integer, widen, zip};
use crate::isa::x86::exec::operand::{argument_width, width_argument};
use crate::isa::x86::registers::MXCSR;
use crate::machine::{Alu, Function, Value, Width};

const WIDEN: Function = |single, _, _, _| widen(single & Width::W32.mask()).to_bits();

fn singles_to_integers(half: u64, mode: u64, _: u64, _: u64) -> u64 {
    zip(half, 0, |single: u32, _| {
        to_integer(widen(single.into()), mode, Width::W32) as u32
    })
}

fn doubles_to_integers(low: u64, high: u64, mode: u64, _: u64) -> u64 {
    let [low, high] = [low, high].map(|half| to_integer(f64::from_bits(half), mode, Width::W32));
    high << 32 | low
}

impl Lowerer<'_> {
    pub(super) fn convert(&mut self) -> Option<()> {
        use Mnemonic::*;
        use Width::{W32, W64};
        let mnemonic = self.instruction.mnemonic();
        let mode = match mnemonic {
            Cvtss2si | Cvtsd2si | Cvtps2dq | Cvtpd2dq => self.vector_rounding(),
            _ => TRUNCATE.into(),
        };
        match mnemonic {
            Cvtsi2ss => {
                self.integer_to_float(W32, |integer, _, _, _| (integer as i64 as f32).to_lane())
            }
            Cvtsi2sd => {
                self.integer_to_float(W64, |integer, _, _, _| (integer as i64 as f64).to_lane())
            }
            Cvtss2si | Cvttss2si => self.float_to_integer(W32, mode, |single, mode, width, _| {
                to_integer(widen(single), mode, argument_width(width))
            }),
            Cvtsd2si | Cvttsd2si => self.float_to_integer(W64, mode, |double, mode, width, _| {
                to_integer(f64::from_bits(double), mode, argument_width(width))
            }),
            Cvtss2sd => {
                let single = self.lowest_lane(W32);
                self.convert_lowest(single, W64, WIDEN)
            }
            Cvtsd2ss => {
                let double = self.lowest_lane(W64);
                self.convert_lowest(double, W32, |double, _, _, _| narrow(double))
            }
            Cvtdq2ps => self.map_halves(mode, |half, _, _, _| {
                zip(half, 0, |integer: i32, _| (integer as f32).to_bits() as i32)
            }),
            Cvtps2dq | Cvttps2dq => self.map_halves(mode, singles_to_integers),
            Cvtps2pd => self.spread_low_half(WIDEN),
            Cvtdq2pd => {
                self.spread_low_half(|integer, _, _, _| f64::from(integer as i32).to_bits())
            }
            Cvtpd2ps => {
                self.shrink_source(mode, |low, high, _, _| narrow(high) << 32 | narrow(low))
            }
            Cvtpd2dq | Cvttpd2dq => self.shrink_source(mode, doubles_to_integers),
            _ => None,
        }
    }

    pub(super) fn vector_rounding(&mut self) -> Value {
        self.alu(Alu::Shr, Width::W32, MXCSR, 13).into()
    }

    fn lowest_lane(&mut self, width: Width) -> Value {
        let [low, _] = self.halves(1);
        self.copy(width, low).into()
    }

    fn convert_lowest(&mut self, from: Value, width: Width, function: Function) -> Option<()> {
        let [to, _] = self.vector_register(0)?;
        if width == Width::W64 {
            self.out.compute(width, to, &[from], function);
        } else {
            let result = self.compute(Width::W64, &[from], function);
            self.out.insert(width, 0, to, result);
        }
        Some(())
    }

    fn integer_to_float(&mut self, width: Width, function: Function) -> Option<()> {
        let from = self.operand(1);
        let integer = self.read(from);
        let integer = self.widen(from.width(), integer);
        self.convert_lowest(integer.into(), width, function)
    }

    fn float_to_integer(&mut self, width: Width, mode: Value, function: Function) -> Option<()> {
        let (to, float) = (self.operand(0), self.lowest_lane(width));
        let arguments = [float, mode, width_argument(to.width())];
        self.out
            .compute(Width::W64, to.whole_slot()?, &arguments, function);
        Some(())
    }

    fn spread_low_half(&mut self, function: Function) -> Option<()> {
        let ([to_low, to_high], [from, _]) = (self.vector_register(0)?, self.halves(1));
        let second = self.alu(Alu::Shr, Width::W64, from, 32);
        self.out.compute(Width::W64, to_low, &[from], function);
        self.out
            .compute(Width::W64, to_high, &[second.into()], function);
        Some(())
    }

    pub(super) fn shrink_source(&mut self, mode: Value, function: Function) -> Option<()> {
        let (to, [low, high]) = (self.vector_register(0)?, self.halves(1));
        let result = self.compute(Width::W64, &[low, high, mode], function);
        self.set_halves(to, [result.into(), 0.into()]);
        Some(())
    }
}
