//! Floating point, on single values and on vectors.

use super::super::immediates::unpack_real;
use super::super::registers::high;
use super::super::table::Inputs;
use super::{A, D, Lower, M, N, NONE, reals, width_of};
use crate::isa::nzcv::ORDERS;
use crate::machine::Width::{W32, W64};
use crate::machine::{Alu, Function, Precision, Real, RealOp, Slot, Value, Width};

impl Lower<'_> {
    fn double(&self) -> Value {
        u64::from(self.bit(22)).into()
    }

    fn precision(&self) -> Width {
        width_of(2 + self.field(22, 1))
    }

    pub(super) fn computed(&mut self, arguments: [Value; 4], function: Function) -> Value {
        let to = self.out.temporary();
        self.out.compute(W64, to, &arguments, function);
        to.into()
    }

    fn upper_single(&mut self, pair: Value) -> Value {
        self.step(Alu::Shr, W64, pair, 32).into()
    }

    fn joined(&mut self, lower: Value, upper: Value) -> Value {
        let upper = self.step(Alu::Shl, W64, upper, 32);
        self.step(Alu::Or, W64, lower, upper).into()
    }

    pub(super) fn real(&mut self, function: Function, inputs: Inputs) {
        let ([n, m, a], double) = (self.inputs(inputs, 2 + self.field(22, 1)), self.double());
        if self.bit(28) {
            let to = self.float_result();
            // The width tells whoever watches how much of each register is used. A conversion has two.
            let converts = self.word & 0xFFBF_7C00 == 0x1E22_4000;
            let width = if converts { W64 } else { self.precision() };
            return self
                .out
                .compute(width, to, &[n[0], m[0], a[0], double], function);
        }
        let mut result = [NONE; 2];
        for half in 0..self.halves() {
            result[half] = self.computed([n[half], m[half], a[half], double], function);
            if !self.bit(22) {
                let [n, m, a] = [n, m, a].map(|source| self.upper_single(source[half]));
                let upper = self.computed([n, m, a, double], function);
                result[half] = self.joined(result[half], upper);
            }
        }
        self.set_vector(result);
    }

    pub(super) fn real_basic(&mut self, op: RealOp) {
        let arguments = [
            self.float(N).into(),
            self.float(M).into(),
            NONE,
            self.double(),
        ];
        let (precision, to) = (Precision::double_if(self.bit(22)), self.float_result());
        self.out
            .real(Real { op, precision }, to, &arguments, reals::nan_of_two);
    }

    pub(super) fn real_copy(&mut self) {
        let to = self.float_result();
        self.out.mov(self.precision(), to, self.float(N));
    }

    pub(super) fn addend(&self) -> Value {
        self.float(A).into()
    }

    pub(super) fn real_constant(&mut self) {
        let bits = reals::write(unpack_real(self.field(13, 8)), self.bit(22).into());
        self.set_vector([bits.into(), NONE]);
    }

    fn order(&mut self, right: Value) -> Slot {
        let (found, sources) = (self.out.temporary(), [self.float(N).into(), right]);
        self.out
            .order(Precision::double_if(self.bit(22)), found, sources, ORDERS);
        found
    }

    pub(super) fn real_compare(&mut self) {
        let found = self.order(if self.bit(3) {
            NONE
        } else {
            self.float(M).into()
        });
        self.flags.record_explicit(self.out, found.into());
    }

    pub(super) fn real_compare_if(&mut self) {
        let (truth, found) = (self.truth(), self.order(self.float(M).into()));
        self.flags_if(truth, found);
    }

    pub(super) fn real_select(&mut self) {
        let (truth, to) = (self.truth(), self.float_result());
        self.out
            .select(self.precision(), to, truth, self.float(N), self.float(M));
    }

    fn convert(&mut self, to: Slot, from: Slot, function: Function) {
        let fraction_bits = if self.bit(21) {
            0
        } else {
            64 - self.field(10, 6)
        };
        let mode = if self.bit(18) { 4 } else { self.field(19, 2) };
        let kind = u64::from(mode) << 2
            | (reals::WIDE * u64::from(self.bit(31)))
            | (reals::SIGNED * u64::from(!self.bit(16)));
        let arguments = [
            from.into(),
            u64::from(fraction_bits).into(),
            kind.into(),
            self.double(),
        ];
        self.out
            .compute(self.width().max(self.precision()), to, &arguments, function);
    }

    pub(super) fn real_to_integer(&mut self) {
        self.convert(self.register(D), self.float(N), reals::to_integer);
    }

    pub(super) fn integer_to_real(&mut self) {
        let to = self.float_result();
        self.convert(to, self.register(N), reals::from_integer);
    }

    pub(super) fn real_scaled(&mut self) {
        let (width, to) = (self.precision(), self.float_result());
        let fraction_bits = 2 * width.bits() - self.field(16, 7);
        let kind = reals::TOWARDS_ZERO
            | (reals::WIDE * u64::from(self.bit(22)))
            | (reals::SIGNED * u64::from(!self.bit(29)));
        let arguments = [
            self.float(N).into(),
            u64::from(fraction_bits).into(),
            kind.into(),
            self.double(),
        ];
        let function = if self.bit(11) {
            reals::to_integer
        } else {
            reals::from_integer
        };
        self.out.compute(width, to, &arguments, function);
    }

    pub(super) fn move_bits(&mut self) {
        let (to, from) = match (self.bit(16), self.bit(19)) {
            (false, false) => (self.register(D), self.float(N)),
            (false, true) => (self.register(D), high(self.field(N, 5))),
            (true, false) => (self.float_result(), self.register(N)),
            (true, true) => (high(self.field(D, 5)), self.register(N)),
        };
        self.out.mov(self.width(), to, from);
    }

    pub(super) fn real_pair(&mut self, function: Function) {
        let [lower, upper] = self.vector(N);
        let result = self.computed([lower, upper, NONE, self.double()], function);
        self.set_vector([result, NONE]);
    }

    pub(super) fn real_lengthen(&mut self) {
        let pair = self.vector(N)[usize::from(self.bit(30))];
        let (lower, upper) = (self.out.temporary(), self.upper_single(pair));
        self.out.mov(W32, lower, pair);
        let result =
            [lower.into(), upper].map(|it| self.computed([it, NONE, NONE, NONE], reals::convert));
        self.set_vector(result);
    }

    pub(super) fn real_narrow(&mut self) {
        let source = self.vector(N);
        let narrowed = |it| self.computed([it, NONE, NONE, 1.into()], reals::convert);
        let [lower, upper] = source.map(narrowed);
        let pair = self.joined(lower, upper);
        self.set_half(pair);
    }
}
