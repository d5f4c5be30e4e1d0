//! What the floating-point instructions compute.
//!
//! Most programs never look at `fcsr`. For them the host's own arithmetic does, since it rounds
//! to the nearest; the others get [`crate::isa::ieee`], with every mode and flag.

use std::ops::RangeInclusive;

use super::registers::{FLOAT_FLAGS, ROUNDING_MODE, f, x};
use super::table::DYNAMIC;
use crate::isa::ieee::{Format, INEXACT, INVALID, Magnitude, Number, Rounding};
use crate::machine::{
    Alu, Cond, Failure, FaultKind, Function, Lowering, Precision, Real, RealOp, Slot, Test, Value,
    Width,
};
use Operation::*;

/// The upper half of a register that holds a `float`.
pub(crate) const BOX: u64 = !0 << 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    SquareRoot,
    MultiplyAdd,
    MultiplySubtract,
    NegatedMultiplySubtract,
    NegatedMultiplyAdd,
    Minimum,
    Maximum,
    CopySign,
    CopyOppositeSign,
    MultiplySign,
    Equal,
    Less,
    LessOrEqual,
    Classify,
    ToSigned,
    ToUnsigned,
    FromSigned,
    FromUnsigned,
    FromOtherFormat,
    ToLong,
    ToUnsignedLong,
    FromLong,
    FromUnsignedLong,
}

#[rustfmt::skip]
const OPERATIONS: [Operation; 27] = [
    Add, Subtract, Multiply, Divide, SquareRoot, MultiplyAdd, MultiplySubtract,
    NegatedMultiplySubtract, NegatedMultiplyAdd, Minimum, Maximum, CopySign, CopyOppositeSign,
    MultiplySign, Equal, Less, LessOrEqual, Classify, ToSigned, ToUnsigned, FromSigned,
    FromUnsigned, FromOtherFormat, ToLong, ToUnsignedLong, FromLong, FromUnsignedLong,
];

static NO_SUCH_MODE: Failure = Failure {
    kind: FaultKind::BadCall,
    message: "the rounding mode is not one of the five that exist",
    help: Some("`frm` must hold a number from 0 to 4"),
};

impl Operation {
    fn sources(self) -> usize {
        match self {
            MultiplyAdd | MultiplySubtract | NegatedMultiplySubtract | NegatedMultiplyAdd => 3,
            SquareRoot | Classify | ToSigned | ToUnsigned | FromSigned | FromUnsigned
            | FromOtherFormat | ToLong | ToUnsignedLong | FromLong | FromUnsignedLong => 1,
            _ => 2,
        }
    }

    fn gives_integer(self) -> bool {
        matches!(
            self,
            Equal | Less | LessOrEqual | Classify | ToSigned | ToUnsigned | ToLong | ToUnsignedLong
        )
    }
}

/// `operands` are the result, the sources and the rounding mode, which is zero if there is none.
pub(crate) fn lower(
    out: &mut Lowering,
    operation: Operation,
    format: Format,
    operands: [i64; 5],
    uses_fcsr: bool,
) {
    let count = operation.sources();
    let source = if matches!(
        operation,
        FromSigned | FromUnsigned | FromLong | FromUnsignedLong
    ) {
        x
    } else {
        f
    };
    let mut arguments = [Value::Const(0); 4];
    for (argument, &number) in arguments.iter_mut().zip(&operands[1..=count]) {
        *argument = source(number).into();
    }
    let to = if operation.gives_integer() {
        x(operands[0])
    } else {
        f(operands[0])
    };
    let mode: Value = match operands[count + 1] {
        DYNAMIC if uses_fcsr => ROUNDING_MODE.into(),
        DYNAMIC => 0.into(),
        mode => (mode as u64).into(),
    };
    if operation == CopySign && format == Format::Double && operands[1] == operands[2] {
        return out.mov(Width::W64, to, arguments[0]);
    }
    if !uses_fcsr && mode == 0.into() && on_host(out, operation, format, to, arguments).is_some() {
        return;
    }
    if !matches!(mode, Value::Const(0..=4)) {
        out.fault_if(Test::new(Cond::GtU, Width::W32, mode, 4), &NO_SUCH_MODE);
    }
    // A micro-operation's function can capture nothing, so its last argument says what to do.
    let request = out.temporary();
    out.alu(
        Alu::Or,
        Width::W32,
        request,
        mode,
        (operation as u64) << 4 | (format as u64) << 3,
    );
    arguments[3] = request.into();
    if uses_fcsr {
        let raised = out.temporary();
        out.compute(Width::W64, raised, &arguments, |a, b, c, request| {
            exact([a, b, c], request).1
        });
        out.alu(Alu::Or, Width::W32, FLOAT_FLAGS, FLOAT_FLAGS, raised);
    }
    out.compute(Width::W64, to, &arguments, |a, b, c, request| {
        exact([a, b, c], request).0
    });
}

/// A register that lacks the ones above its `float` reads as NaN.
fn unboxed(register: u64, format: Format) -> u64 {
    match format {
        Format::Single if register & BOX != BOX => format.canonical_nan(),
        Format::Single => register & !BOX,
        Format::Double => register,
    }
}

fn single(register: u64) -> f32 {
    f32::from_bits(unboxed(register, Format::Single) as u32)
}

fn from_single(value: f32) -> u64 {
    BOX | if value.is_nan() {
        Format::Single.canonical_nan()
    } else {
        value.to_bits().into()
    }
}

fn from_double(value: f64) -> u64 {
    if value.is_nan() {
        Format::Double.canonical_nan()
    } else {
        value.to_bits()
    }
}

/// Lowers an operation that rounds to the nearest and raises no flags, if the host has its like.
fn on_host(
    out: &mut Lowering,
    operation: Operation,
    format: Format,
    to: Slot,
    arguments: [Value; 4],
) -> Option<()> {
    let (precision, nan): (_, Function) = match format {
        Format::Single => (Precision::Boxed, |_, _, _, _| from_single(f32::NAN)),
        Format::Double => (Precision::Double, |_, _, _, _| from_double(f64::NAN)),
    };
    let (real, [a, b, ..]) = (|op| Real { op, precision }, arguments);
    match operation {
        Add => out.real(real(RealOp::Add), to, &[a, b], nan),
        Subtract => out.real(real(RealOp::Sub), to, &[a, b], nan),
        Multiply => out.real(real(RealOp::Mul), to, &[a, b], nan),
        Divide => out.real(real(RealOp::Div), to, &[a, b], nan),
        Equal => out.order(precision, to, [a, b], [0, 1, 0, 0]),
        Less => out.order(precision, to, [a, b], [1, 0, 0, 0]),
        LessOrEqual => out.order(precision, to, [a, b], [1, 1, 0, 0]),
        _ => out.compute(Width::W64, to, &arguments, native(operation, format)?),
    }
    Some(())
}

fn native(operation: Operation, format: Format) -> Option<Function> {
    macro_rules! in_type {
        ($read:path, $write:path) => {
            match operation {
                SquareRoot => |a, _, _, _| $write($read(a).sqrt()),
                MultiplyAdd => |a, b, c, _| $write($read(a).mul_add($read(b), $read(c))),
                MultiplySubtract => |a, b, c, _| $write($read(a).mul_add($read(b), -$read(c))),
                NegatedMultiplySubtract => {
                    |a, b, c, _| $write((-$read(a)).mul_add($read(b), $read(c)))
                }
                FromSigned => |a, _, _, _| $write(a as i32 as _),
                FromLong => |a, _, _, _| $write(a as i64 as _),
                _ => return None,
            }
        };
    }
    Some(match format {
        Format::Single => in_type!(single, from_single),
        Format::Double => in_type!(f64::from_bits, from_double),
    })
}

/// The result as a register holds it, and the flags that are raised.
fn exact(registers: [u64; 3], request: u64) -> (u64, u64) {
    use Rounding::{Down, NearestAway, NearestEven, TowardsZero, Up};
    let operation = OPERATIONS[(request >> 4) as usize % OPERATIONS.len()];
    let (format, other) = match request & 8 {
        0 => (Format::Single, Format::Double),
        _ => (Format::Double, Format::Single),
    };
    let rounding = [NearestEven, TowardsZero, Down, Up, NearestAway][(request & 7).min(4) as usize];
    let bits = registers.map(|register| unboxed(register, format));
    let [a, b, c] = bits.map(|bits| format.unpack(bits));
    let rounded = |number| format.pack(number, rounding);
    let with_sign = |negative: bool| {
        (
            bits[0] & !format.sign() | (format.sign() * u64::from(negative)),
            0,
        )
    };
    let (result, flags) = match operation {
        Add => rounded(a.plus(b, rounding)),
        Subtract => rounded(a.plus(b.negated(), rounding)),
        Multiply => rounded(a.times(b)),
        Divide => format.divide(a, b, rounding),
        SquareRoot => rounded(a.square_root()),
        MultiplyAdd => rounded(a.times(b).plus(c, rounding)),
        MultiplySubtract => rounded(a.times(b).plus(c.negated(), rounding)),
        NegatedMultiplySubtract => rounded(a.times(b).negated().plus(c, rounding)),
        NegatedMultiplyAdd => rounded(a.times(b).negated().plus(c.negated(), rounding)),
        CopySign => with_sign(b.negative),
        CopyOppositeSign => with_sign(!b.negative),
        MultiplySign => with_sign(a.negative != b.negative),
        Minimum | Maximum | Equal | Less | LessOrEqual => {
            compare(operation, format, [bits[0], bits[1]])
        }
        Classify => (1 << class(a, format), 0),
        ToSigned => to_integer(a, rounding, i32::MIN.into()..=i32::MAX.into()),
        ToUnsigned => to_integer(a, rounding, 0..=u32::MAX.into()),
        FromSigned => rounded(Number::of_integer((registers[0] as i32).into())),
        FromUnsigned => rounded(Number::of_integer((registers[0] as u32).into())),
        ToLong => to_integer(a, rounding, i64::MIN.into()..=i64::MAX.into()),
        ToUnsignedLong => to_integer(a, rounding, 0..=u64::MAX.into()),
        FromLong => rounded(Number::of_integer(registers[0] as i64)),
        FromUnsignedLong => rounded(Number {
            negative: false,
            magnitude: Magnitude::Finite {
                digits: registers[0].into(),
                exponent: 0,
            },
        }),
        FromOtherFormat => rounded(other.unpack(unboxed(registers[0], other))),
    };
    let boxed = format == Format::Single && !operation.gives_integer();
    (if boxed { BOX | result } else { result }, flags)
}

fn compare(operation: Operation, format: Format, bits: [u64; 2]) -> (u64, u64) {
    let [a, b] = bits.map(|bits| format.unpack(bits));
    let signalled = a.flags() | b.flags();
    let [left, right] = bits.map(|bits| {
        let size = (bits & !format.sign()) as i64;
        if bits & format.sign() == 0 {
            size
        } else {
            -size
        }
    });
    // Of two zeros, the negative one counts as the lesser.
    let first_is_lesser = (left, !a.negative) < (right, !b.negative);
    match (operation, a.is_nan(), b.is_nan()) {
        (Minimum | Maximum, true, true) => (format.canonical_nan(), signalled),
        (Minimum | Maximum, true, false) => (bits[1], signalled),
        (Minimum | Maximum, false, true) => (bits[0], signalled),
        (Minimum | Maximum, ..) => (
            bits[usize::from(first_is_lesser != (operation == Minimum))],
            0,
        ),
        (Equal, false, false) => (u64::from(left == right), 0),
        (Less, false, false) => (u64::from(left < right), 0),
        (_, false, false) => (u64::from(left <= right), 0),
        (Equal, ..) => (0, signalled),
        _ => (0, INVALID),
    }
}

/// From minus infinity (0) up to plus infinity (7), and then the signalling and the quiet NaN.
fn class(number: Number, format: Format) -> u32 {
    let size = match number.magnitude {
        Magnitude::NotANumber(flags) => return if flags == INVALID { 8 } else { 9 },
        Magnitude::Finite { digits: 0, .. } => 0,
        Magnitude::Finite { digits, .. } if digits >> format.fraction_bits() == 0 => 1,
        Magnitude::Finite { .. } => 2,
        Magnitude::Infinite => 3,
    };
    if number.negative { 3 - size } else { 4 + size }
}

fn to_integer(number: Number, rounding: Rounding, range: RangeInclusive<i128>) -> (u64, u64) {
    let mask = (range.end() - range.start()) as u64;
    let word = |value: i128| value as u64 & mask;
    if let Magnitude::Finite {
        digits,
        exponent: exponent @ ..64,
    } = number.magnitude
    {
        let (size, inexact) = rounding.shorten(digits, -exponent, number.negative);
        let value = if number.negative {
            -(size as i128)
        } else {
            size as i128
        };
        if range.contains(&value) {
            return (word(value), if inexact { INEXACT } else { 0 });
        }
    }
    let is_low = number.negative && !number.is_nan();
    (
        word(if is_low { *range.start() } else { *range.end() }),
        INVALID,
    )
}
