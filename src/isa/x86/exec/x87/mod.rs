//! The x87, at double precision.

mod functions;
mod packed;
pub(crate) mod stack;

use std::f64::consts;

use iced_x86::{ConditionCode, MemorySize, Mnemonic, OpKind, Register};

use super::Lowerer;
use super::flags::Source;
use super::operand::{argument_width, continued, plain, width_argument};
use super::sse::lanes::{self, TRUNCATE};
use crate::isa::ieee::extended;
use crate::isa::x86::registers::{X87_CONDITION, X87_CONTROL, X87_IN_USE, st};
use crate::machine::{Alu, Function, Precision, Real, RealOp, Slot, Value, Width};
use Width::{W16, W32, W64};
use functions::*;

const TOP: Value = Value::Slot(st(0));
const SECOND: Value = Value::Slot(st(1));

/// How many values an instruction takes off the stack when it is done.
fn pops(mnemonic: Mnemonic) -> usize {
    use Mnemonic::*;
    match mnemonic {
        Fcompp | Fucompp => 2,
        Fstp | Fistp | Fisttp | Fbstp | Ffreep | Fpatan | Fyl2x | Fyl2xp1 => 1,
        Faddp | Fsubp | Fsubrp | Fmulp | Fdivp | Fdivrp => 1,
        Fcomp | Fucomp | Ficomp | Fcomip | Fucomip => 1,
        _ => 0,
    }
}

impl Lowerer<'_> {
    pub(super) fn x87(&mut self) -> Option<()> {
        self.x87_transfer()
            .or_else(|| self.x87_arithmetic())
            .or_else(|| self.x87_control())?;
        (0..pops(self.instruction.mnemonic())).for_each(|_| self.pop_float());
        Some(())
    }

    fn x87_transfer(&mut self) -> Option<()> {
        use Mnemonic::*;
        match self.instruction.mnemonic() {
            Fld | Fild | Fbld => {
                let value = self.float_source();
                self.push_float(value);
            }
            Fldz => self.push_float(0),
            Fld1 => self.push_float(1f64.to_bits()),
            Fldpi => self.push_float(consts::PI.to_bits()),
            Fldl2e => self.push_float(consts::LOG2_E.to_bits()),
            Fldl2t => self.push_float(consts::LOG2_10.to_bits()),
            Fldlg2 => self.push_float(consts::LOG10_2.to_bits()),
            Fldln2 => self.push_float(consts::LN_2.to_bits()),
            Fstp if self.instruction.op0_register() == Register::ST0 => {}
            Fst | Fstp if self.instruction.op0_kind() == OpKind::Register => {
                self.set_float(self.float_register(0), TOP);
            }
            Fst | Fstp | Fist | Fistp | Fbstp => {
                let rounding = self.x87_rounding();
                self.store_float(rounding);
            }
            Fisttp => self.store_float(TRUNCATE.into()),
            Fxch => {
                let (other, top) = (self.float_register(1), self.copy(W64, TOP));
                self.set_float(0, st(other));
                self.set_float(other, top);
            }
            Fcmovb => self.move_float_if(ConditionCode::b),
            Fcmove => self.move_float_if(ConditionCode::e),
            Fcmovbe => self.move_float_if(ConditionCode::be),
            Fcmovu => self.move_float_if(ConditionCode::p),
            Fcmovnb => self.move_float_if(ConditionCode::ae),
            Fcmovne => self.move_float_if(ConditionCode::ne),
            Fcmovnbe => self.move_float_if(ConditionCode::a),
            Fcmovnu => self.move_float_if(ConditionCode::np),
            _ => return None,
        }
        Some(())
    }

    fn x87_arithmetic(&mut self) -> Option<()> {
        use Mnemonic::*;
        match self.instruction.mnemonic() {
            Fadd | Faddp | Fiadd => self.combine(RealOp::Add, false),
            Fsub | Fsubp | Fisub => self.combine(RealOp::Sub, false),
            Fsubr | Fsubrp | Fisubr => self.combine(RealOp::Sub, true),
            Fmul | Fmulp | Fimul => self.combine(RealOp::Mul, false),
            Fdiv | Fdivp | Fidiv => self.combine(RealOp::Div, false),
            Fdivr | Fdivrp | Fidivr => self.combine(RealOp::Div, true),
            Fchs => self.out.alu(Alu::Xor, W64, st(0), TOP, 1 << 63),
            Fabs => self.out.alu(Alu::And, W64, st(0), TOP, u64::MAX >> 1),
            Fsqrt => self.out.compute(W64, st(0), &[TOP], ROOT),
            F2xm1 => self.out.compute(W64, st(0), &[TOP], POWER_OF_TWO_LESS_ONE),
            Fscale => self.out.compute(W64, st(0), &[TOP, SECOND], SCALE),
            Fpatan => self.out.compute(W64, st(1), &[TOP, SECOND], ANGLE),
            Fyl2x => self
                .out
                .compute(W64, st(1), &[TOP, SECOND], SCALED_LOGARITHM),
            Fyl2xp1 => self
                .out
                .compute(W64, st(1), &[TOP, SECOND], SCALED_LOGARITHM_OF_NEXT),
            Fsin => self.replace_and_push(SINE, None),
            Fcos => self.replace_and_push(COSINE, None),
            Fsincos => self.replace_and_push(SINE, Some(COSINE)),
            Fptan => self.replace_and_push(TANGENT, Some(|_, _, _, _| 1f64.to_bits())),
            Fxtract => self.replace_and_push(EXPONENT, Some(SIGNIFICAND)),
            Fprem => self.remainder(REMAINDER, 0),
            Fprem1 => self.remainder(NEAREST_REMAINDER, 1),
            Frndint => {
                let arguments = [TOP, self.x87_rounding()];
                self.out
                    .compute(W64, st(0), &arguments, |value, mode, _, _| {
                        lanes::round(f64::from_bits(value), mode).to_bits()
                    });
            }
            Fcom | Fcomp | Fucom | Fucomp | Ficom | Ficomp => {
                let arguments = [TOP, self.float_source()];
                self.out.compute(W64, X87_CONDITION, &arguments, COMPARE);
            }
            Fcompp | Fucompp => self
                .out
                .compute(W64, X87_CONDITION, &[TOP, SECOND], COMPARE),
            Ftst => self.out.compute(W64, X87_CONDITION, &[TOP], COMPARE),
            Fxam => self
                .out
                .compute(W64, X87_CONDITION, &[TOP, X87_IN_USE.into()], EXAMINE),
            Fcomi | Fcomip | Fucomi | Fucomip => {
                let other = self.float_source();
                self.record(Source::CompareFloats, W64, TOP, other);
            }
            _ => return None,
        }
        Some(())
    }

    fn x87_control(&mut self) -> Option<()> {
        use Mnemonic::*;
        match self.instruction.mnemonic() {
            Fninit => stack::initial().for_each(|(slot, value)| self.out.mov(W64, slot, value)),
            Fldcw => {
                let word = self.read_operand(0);
                self.out.mov(W16, X87_CONTROL, word);
            }
            Fnstcw => {
                let to = self.operand(0);
                self.write(to, X87_CONTROL);
            }
            Fnstsw => {
                let (to, top) = (self.operand(0), self.top_field());
                self.alu_into(to, Alu::Or, X87_CONDITION.into(), top.into());
            }
            Ffree | Ffreep => self.free_float(self.float_register(0)),
            Fincstp => self.turn_stack(true),
            Fdecstp => self.turn_stack(false),
            Fnop | Fnclex => {}
            _ => return None,
        }
        Some(())
    }

    fn float_register(&self, index: u32) -> usize {
        self.instruction.op_register(index).number()
    }

    fn x87_rounding(&mut self) -> Value {
        self.alu(Alu::Shr, W32, X87_CONTROL, 10).into()
    }

    /// The last operand, as a double.
    fn float_source(&mut self) -> Value {
        let last = self.instruction.op_count() - 1;
        if self.instruction.op_kind(last) == OpKind::Register {
            return st(self.float_register(last)).into();
        }
        let (address, width) = (self.address(), self.memory_width());
        let low = self.load(plain(address, width));
        let (rest, convert): (Value, Function) = match self.instruction.memory_size() {
            MemorySize::Float64 => return low.into(),
            MemorySize::Float32 => {
                let nan: Function = |single, _, _, _| lanes::widen(single).to_bits();
                return self.change_precision(RealOp::Widen, low.into(), nan).into();
            }
            MemorySize::Float80 => (
                self.load(continued(address, W16)).into(),
                |low, high, _, _| extended::to_double(low, high),
            ),
            MemorySize::Bcd => (
                self.load(continued(address, W16)).into(),
                |low, high, _, _| packed::from_decimal(low, high),
            ),
            _ => (width_argument(width), |integer, width, _, _| {
                (argument_width(width).signed(integer) as f64).to_bits()
            }),
        };
        self.compute(W64, &[low.into(), rest], convert).into()
    }

    fn store_float(&mut self, rounding: Value) {
        let (address, width) = (self.address(), self.memory_width());
        let (low, high): (Function, Option<Function>) = match self.instruction.memory_size() {
            MemorySize::Float64 => return self.out.store(plain(address, W64), TOP),
            MemorySize::Float32 => {
                let nan: Function = |value, _, _, _| lanes::narrow(value);
                let single = self.change_precision(RealOp::Narrow, TOP, nan);
                return self.out.store(plain(address, width), single);
            }
            MemorySize::Float80 => (
                |value, _, _, _| extended::from_double(value).0,
                Some(|value, _, _, _| extended::from_double(value).1),
            ),
            MemorySize::Bcd => (
                |value, mode, _, _| packed::to_decimal(value, mode).0,
                Some(|value, mode, _, _| packed::to_decimal(value, mode).1),
            ),
            _ => (
                |value, mode, width, _| {
                    lanes::to_integer(f64::from_bits(value), mode, argument_width(width))
                },
                None,
            ),
        };
        let arguments = [TOP, rounding, width_argument(width)];
        let low = self.compute(W64, &arguments, low);
        self.out.store(plain(address, width), low);
        if let Some(high) = high {
            let high = self.compute(W64, &arguments, high);
            self.out.store(continued(address, W16), high);
        }
    }

    fn move_float_if(&mut self, condition: ConditionCode) {
        let (holds, other) = (self.truth(condition), self.float_source());
        self.out.select(W64, st(0), holds, other, TOP);
    }

    fn combine(&mut self, op: RealOp, is_reversed: bool) {
        let in_registers = self.instruction.op0_kind() == OpKind::Register;
        let to: Slot = st(if in_registers {
            self.float_register(0)
        } else {
            0
        });
        let mut arguments = [to.into(), self.float_source()];
        let mut nan: Function = lanes::nan_of::<f64>;
        if is_reversed {
            arguments.reverse();
            nan = |a, b, _, _| lanes::nan_of::<f64>(b, a, 0, 0);
        }
        let precision = Precision::Double;
        self.out.real(Real { op, precision }, to, &arguments, nan);
    }

    fn change_precision(&mut self, op: RealOp, value: Value, nan: Function) -> Slot {
        let (precision, result) = (Precision::Single, self.out.temporary());
        self.out.real(Real { op, precision }, result, &[value], nan);
        result
    }

    /// Programs test a condition bit after these, to learn that the argument was in range.
    fn replace_and_push(&mut self, replacement: Function, pushed: Option<Function>) {
        let pushed = pushed.map(|function| self.compute(W64, &[TOP], function));
        self.out.compute(W64, st(0), &[TOP], replacement);
        self.out.mov(W64, X87_CONDITION, 0);
        if let Some(value) = pushed {
            self.push_float(value);
        }
    }

    fn remainder(&mut self, function: Function, nearest: u64) {
        self.out.compute(
            W64,
            X87_CONDITION,
            &[TOP, SECOND, nearest.into()],
            QUOTIENT_BITS,
        );
        self.out.compute(W64, st(0), &[TOP, SECOND], function);
    }
}
