//! Arithmetic and comparison of floats, scalar and packed.

use iced_x86::Mnemonic;

use super::lanes::{self, Float, nan_of, pairs, predicate, settled, zip};
use super::{Lowerer, lanewise};
use crate::isa::x86::exec::flags::Source;
use crate::machine::{Function, Precision, Real, RealOp, Value, Width};

/// Which lanes an instruction works on.
#[derive(Clone, Copy)]
enum Lanes {
    Lowest(Width),
    All,
}

fn compare<T: Float>(a: u64, b: u64, which: u64, _: u64) -> u64 {
    zip(a, b, |a: T, b| predicate(a, b, which))
}

fn round_singles(half: u64, mode: u64, _: u64, _: u64) -> u64 {
    let rounded = |single: u32, _| lanes::round(lanes::widen(single.into()), mode);
    zip(half, 0, |single, unused| {
        lanes::narrow(rounded(single, unused).to_bits()) as u32
    })
}

fn round_double(half: u64, mode: u64, _: u64, _: u64) -> u64 {
    lanes::round(f64::from_bits(half), mode).to_bits()
}

fn sum<T: Float>(a: T, b: T) -> T {
    settled(a, b, a + b)
}

fn difference<T: Float>(a: T, b: T) -> T {
    settled(a, b, a - b)
}

fn product<T: Float>(a: T, b: T) -> T {
    settled(a, b, a * b)
}

fn least<T: Float>(a: u64, b: u64, _: u64, _: u64) -> u64 {
    zip(a, b, |a: T, b| if a < b { a } else { b })
}

fn greatest<T: Float>(a: u64, b: u64, _: u64, _: u64) -> u64 {
    zip(a, b, |a: T, b| if a > b { a } else { b })
}

/// Multiplies lanes, and clears those that are not in `mask`.
fn multiply<T: Float>(a: u64, b: u64, mask: u64, _: u64) -> u64 {
    zip(a, b, product::<T>) & mask
}

/// Puts the sum of a whole register's lanes in each lane of `mask`.
fn total<T: Float>(low: u64, high: u64, mask: u64, _: u64) -> u64 {
    let total = lanes::split::<T>(pairs(low, high, sum::<T>)).reduce(sum::<T>);
    zip(0, 0, |zero: T, _| total.unwrap_or(zero)) & mask
}

impl Lowerer<'_> {
    pub(super) fn float_lanes(&mut self) -> Option<()> {
        use Lanes::{All, Lowest};
        use Mnemonic::*;
        use Width::{W32, W64};
        let root: [Function; 2] = [
            lanewise!(|a: f32, _| settled(a, a, a.sqrt())),
            lanewise!(|a: f64, _| settled(a, a, a.sqrt())),
        ];
        // Processors only estimate these two, and each in its own way.
        let reciprocal: Function = lanewise!(|a: f32, _| settled(a, a, a.recip()));
        let reciprocal_root: Function = lanewise!(|a: f32, _| settled(a, a, a.sqrt().recip()));
        let none = Value::Const(0);
        match self.instruction.mnemonic() {
            Sqrtps => self.unary(All, none, root[0]),
            Sqrtss => self.unary(Lowest(W32), none, root[0]),
            Sqrtpd => self.unary(All, none, root[1]),
            Sqrtsd => self.unary(Lowest(W64), none, root[1]),
            Rcpps => self.unary(All, none, reciprocal),
            Rcpss => self.unary(Lowest(W32), none, reciprocal),
            Rsqrtps => self.unary(All, none, reciprocal_root),
            Rsqrtss => self.unary(Lowest(W32), none, reciprocal_root),
            Roundps => self.round(All, round_singles),
            Roundss => self.round(Lowest(W32), round_singles),
            Roundpd => self.round(All, round_double),
            Roundsd => self.round(Lowest(W64), round_double),
            Cmpps => self.binary(All, compare::<f32>),
            Cmpss => self.binary(Lowest(W32), compare::<f32>),
            Cmppd => self.binary(All, compare::<f64>),
            Cmpsd => self.binary(Lowest(W64), compare::<f64>),
            Addss => self.basic(RealOp::Add, W32),
            Subss => self.basic(RealOp::Sub, W32),
            Mulss => self.basic(RealOp::Mul, W32),
            Divss => self.basic(RealOp::Div, W32),
            Addsd => self.basic(RealOp::Add, W64),
            Subsd => self.basic(RealOp::Sub, W64),
            Mulsd => self.basic(RealOp::Mul, W64),
            Divsd => self.basic(RealOp::Div, W64),
            Comiss | Ucomiss => self.compare_into_flags(W32),
            Comisd | Ucomisd => self.compare_into_flags(W64),
            Haddps => self.shrink_both(|low, high, _, _| pairs(low, high, sum::<f32>)),
            Haddpd => self.shrink_both(|low, high, _, _| pairs(low, high, sum::<f64>)),
            Hsubps => self.shrink_both(|low, high, _, _| pairs(low, high, difference::<f32>)),
            Hsubpd => self.shrink_both(|low, high, _, _| pairs(low, high, difference::<f64>)),
            Dpps => self.dot_product(W32, multiply::<f32>, total::<f32>),
            Dppd => self.dot_product(W64, multiply::<f64>, total::<f64>),
            Addps => self.binary(All, lanewise!(sum::<f32>)),
            Addpd => self.binary(All, lanewise!(sum::<f64>)),
            Subps => self.binary(All, lanewise!(difference::<f32>)),
            Subpd => self.binary(All, lanewise!(difference::<f64>)),
            Mulps => self.binary(All, lanewise!(product::<f32>)),
            Mulpd => self.binary(All, lanewise!(product::<f64>)),
            Divps => self.binary(All, lanewise!(|a: f32, b| settled(a, b, a / b))),
            Divpd => self.binary(All, lanewise!(|a: f64, b| settled(a, b, a / b))),
            Minps => self.binary(All, least::<f32>),
            Minss => self.binary(Lowest(W32), least::<f32>),
            Minpd => self.binary(All, least::<f64>),
            Minsd => self.binary(Lowest(W64), least::<f64>),
            Maxps => self.binary(All, greatest::<f32>),
            Maxss => self.binary(Lowest(W32), greatest::<f32>),
            Maxpd => self.binary(All, greatest::<f64>),
            Maxsd => self.binary(Lowest(W64), greatest::<f64>),
            _ => None,
        }
    }

    fn basic(&mut self, op: RealOp, width: Width) -> Option<()> {
        let ([to, _], [from, _]) = (self.vector_register(0)?, self.halves(1));
        let precision = Precision::double_if(width == Width::W64);
        let (real, arguments) = (Real { op, precision }, [to.into(), from]);
        if width == Width::W64 {
            self.out.real(real, to, &arguments, nan_of::<f64>);
        } else {
            let result = self.out.temporary();
            self.out.real(real, result, &arguments, nan_of::<f32>);
            self.out.insert(width, 0, to, result);
        }
        Some(())
    }

    fn binary(&mut self, lanes: Lanes, function: Function) -> Option<()> {
        let extra = self.immediate(2).into();
        let Lanes::Lowest(width) = lanes else {
            return self.by_halves(extra, function);
        };
        let ([to, _], [from, _]) = (self.vector_register(0)?, self.halves(1));
        self.set_scalar(to, width, &[to.into(), from, extra], function);
        Some(())
    }

    fn unary(&mut self, lanes: Lanes, extra: Value, function: Function) -> Option<()> {
        let Lanes::Lowest(width) = lanes else {
            return self.map_halves(extra, function);
        };
        let ([to, _], [from, _]) = (self.vector_register(0)?, self.halves(1));
        self.set_scalar(to, width, &[from, extra], function);
        Some(())
    }

    fn round(&mut self, lanes: Lanes, function: Function) -> Option<()> {
        let mode = match self.immediate(2) {
            given if given & 4 == 0 => given.into(),
            _ => self.vector_rounding(),
        };
        self.unary(lanes, mode, function)
    }

    fn dot_product(&mut self, width: Width, multiply: Function, total: Function) -> Option<()> {
        let (to, from, control) = (self.vector_register(0)?, self.halves(1), self.immediate(2));
        let per_half = 8 / width.bytes();
        let mask = |chosen: u64, half: usize| {
            let lanes =
                (0..per_half).filter(|lane| chosen >> (half as u64 * per_half + lane) & 1 == 1);
            Value::Const(
                lanes
                    .map(|lane| width.mask() << (lane * u64::from(width.bits())))
                    .sum(),
            )
        };
        let [low, high] = [0, 1].map(|half| {
            let arguments = [to[half].into(), from[half], mask(control >> 4, half)];
            self.compute(Width::W64, &arguments, multiply).into()
        });
        for (half, to) in to.into_iter().enumerate() {
            self.out
                .compute(Width::W64, to, &[low, high, mask(control, half)], total);
        }
        Some(())
    }

    fn compare_into_flags(&mut self, width: Width) -> Option<()> {
        let ([left, _], [right, _]) = (self.halves(0), self.halves(1));
        self.record(Source::CompareFloats, width, left, right);
        Some(())
    }
}
