//! Fuses neighbouring cells of the commonest kinds, which halves the cost of dispatch.

use std::any::TypeId;

use super::actions::{
    Arithmetic, Block, Branch, Choose, Compare, Constant, Copy, Extend, FaultIf, Field, Float,
    Form, Goto, Guarded, Insert, Join, Jump, Lea, Load, Masked, Signed, Split, Store, TakeFrom,
    WITHIN, WatchStack,
};
use super::cell::Cell;
use super::run::{Fed, Run, Then, UNFED, handler, is_fed};
use super::thread::Handler;
use crate::machine::{Alu, Cond, Precision, RealOp, Width};

macro_rules! numbers {
    ($($name:ident = $variant:path),* $(,)?) => { $(const $name: usize = $variant as usize;)* };
}

numbers! {
    W8 = Width::W8, W16 = Width::W16, W32 = Width::W32, W64 = Width::W64,
    ADD = Alu::Add, SUB = Alu::Sub, MUL = Alu::Mul, AND = Alu::And, OR = Alu::Or, XOR = Alu::Xor,
    EQ = Cond::Eq, NE = Cond::Ne, LT = Cond::Lt, GE = Cond::Ge, LTU = Cond::LtU, GEU = Cond::GeU,
    DIVU = Alu::DivU, REMU = Alu::RemU, DIV = Alu::Div, REM = Alu::Rem,
    OVERFLOWS = Cond::AddOverflows, SOME_BITS = Cond::SomeBits, NO_BITS = Cond::NoBits,
    PLUS = RealOp::Add, MINUS = RealOp::Sub, TIMES = RealOp::Mul, ORDER = RealOp::Order,
    WIDEN = RealOp::Widen,
    SINGLE = Precision::Single, BOXED = Precision::Boxed, DOUBLE = Precision::Double,
    BASED = Form::Based, INDEXED = Form::Indexed, DOUBLED = Form::Doubled,
}

type Add<const WIDTH: usize> = Arithmetic<ADD, WIDTH, false>;
type AddConstant<const WIDTH: usize> = Arithmetic<ADD, WIDTH, true>;
type Double<const OP: usize> = Float<OP, DOUBLE>;
/// Into one lane of a register.
type Lane<const OP: usize> = Fed<Float<OP, SINGLE>, Insert>;
/// Where each double lies in two registers.
type Paired<const OP: usize> = Fed<Double<OP>, Split>;
type SetAndBranch<const COND: usize, const CONSTANT: bool> =
    Fed<Compare<COND, W32, CONSTANT>, Branch<WITHIN, W32, true>>;
type Divide<const QUOTIENT: usize, const REMAINDER: usize> =
    Then<Arithmetic<QUOTIENT, W32, false>, Arithmetic<REMAINDER, W32, false>>;
type Reserve<const WIDTH: usize> = Then<AddConstant<WIDTH>, WatchStack<false>>;

// The sorts of code. Two runs are fused only if some sort has both.
const HALFWORDS: u16 = 1;
/// With no flags and no indexing. At 64 bits, a result of 32 is extended by its sign.
const PLAIN_32: u16 = 1 << 1;
const PLAIN_64: u16 = 1 << 2;
const FLAGS_32: u16 = 1 << 3;
const FLAGS_64: u16 = 1 << 4;
/// The first and last instructions of a function.
const FRAME_32: u16 = 1 << 5;
const FRAME_64: u16 = 1 << 6;
const DOUBLES: u16 = 1 << 7;
const SINGLES: u16 = 1 << 8;
const BOXED_SINGLES: u16 = 1 << 9;

const PLAIN: u16 = PLAIN_32 | PLAIN_64;
const FLAGS: u16 = FLAGS_32 | FLAGS_64;
const FRAMES: u16 = FRAME_32 | FRAME_64;
const WIDE: u16 = PLAIN_64 | FLAGS_64;
/// Whatever computes in 32 bits, and leaves the rest clear.
const WORDS: u16 = PLAIN_32 | FLAGS;
const USUAL: u16 = PLAIN | FLAGS;
const REALS: u16 = DOUBLES | SINGLES | BOXED_SINGLES;
const ALL: u16 = u16::MAX;

struct Common {
    first: TypeId,
    matches: fn(&[TypeId], &[Cell]) -> bool,
    cells: usize,
    alone: Handler,
}

/// The handlers of two runs, by the operand that is fed.
type Pair = [Option<Handler>; UNFED + 1];

const fn pair<A: Run, B: Run>() -> Pair {
    // They would add much to the page's download.
    let feeds = A::GIVES && !cfg!(target_family = "wasm");
    let mut pair: Pair = [None, None, Some(handler::<Then<A, B>>)];
    if feeds && B::TAKES[0] {
        pair[0] = Some(handler::<Then<A, B, 0>>);
    }
    if feeds && B::TAKES[1] {
        pair[1] = Some(handler::<Then<A, B, 1>>);
    }
    pair
}

/// Every ordered pair of a sort gets a handler, so each run that is added costs more than the last.
macro_rules! common {
    ($($sorts:expr => $($run:ty),+;)*) => { common!(@each $($(($sorts, $run))+)*); };
    (@each $(($sorts:expr, $run:ty))*) => {
        const COMMON: &[Common] = &[$(Common {
            first: <$run>::FIRST,
            matches: <$run>::matches,
            cells: <$run>::CELLS,
            alone: handler::<$run>,
        }),*];

        const fn pairs_from<First: Run>(sorts: u16) -> [Pair; COMMON.len()] {
            [$(if sorts & $sorts == 0 { [None; 3] } else { pair::<First, $run>() }),*]
        }

        static PAIRS: [[Pair; COMMON.len()]; COMMON.len()] = [$(pairs_from::<$run>($sorts)),*];
    };
}

// The first that matches is taken, so the longer runs come first.
common! {
    // The two ways to record flags.
    FLAGS | FRAMES => Then<Constant, Then<Copy, Constant>>, Then<Constant, Then<Copy, Copy>>;
    PLAIN_32 | FLAGS_32 | FRAME_32 => Reserve<W32>;
    WIDE | FRAME_64 => Reserve<W64>;
    PLAIN_32 => Then<FaultIf<OVERFLOWS, W32, true>, AddConstant<W32>>,
        Then<FaultIf<OVERFLOWS, W32, false>, Add<W32>>;
    HALFWORDS => Fed<AddConstant<W16>, Copy>, Fed<Add<W16>, Copy>;
    USUAL => Fed<Field, Masked<XOR>>;
    WORDS => Fed<Field, Add<W32>>, Fed<Masked<MUL>, Add<W32>>;
    WIDE => Fed<Field, Add<W64>>;
    PLAIN_64 => Fed<Signed<MUL, false>, Signed<ADD, false>>;

    USUAL => Fed<Masked<MUL>, TakeFrom>;
    PLAIN_32 => SetAndBranch<LT, false>, SetAndBranch<LTU, false>, SetAndBranch<WITHIN, true>;
    WORDS => Divide<DIVU, REMU>, Divide<DIV, REM>;

    // The x87 notes a push, and a pop.
    DOUBLES => Fed<Add<W32>, Masked<OR>>, Then<AddConstant<W16>, Field>;
    DOUBLES => Paired<PLUS>, Paired<MINUS>, Paired<TIMES>, Fed<Load<W64, BASED, false>, Split>;
    DOUBLES => Then<FaultIf<SOME_BITS, W32, true>, Load<W64, BASED, false>>;
    DOUBLES => Double<PLUS>, Double<MINUS>, Double<TIMES>, Double<ORDER>, Float<WIDEN, SINGLE>;
    SINGLES => Lane<PLUS>, Lane<MINUS>, Lane<TIMES>;
    SINGLES => Float<PLUS, SINGLE>, Float<MINUS, SINGLE>, Float<TIMES, SINGLE>, Insert;
    BOXED_SINGLES => Float<PLUS, BOXED>, Float<MINUS, BOXED>, Float<TIMES, BOXED>;
    DOUBLES | SINGLES | PLAIN_32 => Join;
    DOUBLES => Split;
    PLAIN_32 => Fed<Add<W64>, Split>, Then<Extend, Extend>;
    DOUBLES => Branch<SOME_BITS, W32, true>, Branch<NO_BITS, W32, true>;

    ALL => Constant, Copy, Goto, Jump;
    USUAL | DOUBLES | SINGLES => Field;
    USUAL => Masked<SUB>, TakeFrom, Masked<MUL>;
    USUAL | DOUBLES | BOXED_SINGLES => Masked<OR>;
    FLAGS => Guarded<false, W32>, Guarded<true, W32>;
    USUAL | HALFWORDS => Masked<AND>, Masked<XOR>;
    FLAGS => Lea;
    HALFWORDS => Add<W16>;
    HALFWORDS | DOUBLES => AddConstant<W16>;
    WORDS => Add<W32>;
    WORDS | FRAME_32 | REALS => AddConstant<W32>;
    WIDE => Add<W64>, Extend;
    WIDE | FRAME_64 | REALS => AddConstant<W64>;
    PLAIN_64 => Signed<ADD, false>, Signed<ADD, true>, Signed<SUB, false>, Signed<MUL, false>;
    WORDS => Compare<WITHIN, W32, true>;
    FLAGS => Choose<LT, W32, false>, Choose<LTU, W32, false>;
    FLAGS | DOUBLES => Choose<WITHIN, W32, true>;

    HALFWORDS => Load<W16, DOUBLED, false>, Store<W16, DOUBLED, false>;
    USUAL => Load<W8, BASED, false>, Store<W8, BASED, false>;
    USUAL | SINGLES | BOXED_SINGLES => Store<W32, BASED, false>;
    WORDS | REALS => Load<W32, BASED, false>;
    PLAIN_64 => Load<W32, BASED, true>;
    WIDE | FRAME_64 | DOUBLES => Load<W64, BASED, false>, Store<W64, BASED, false>;
    FLAGS => Load<W8, INDEXED, false>, Store<W8, INDEXED, false>,
        Load<W32, INDEXED, false>, Store<W32, INDEXED, false>;
    FLAGS_64 | DOUBLES => Load<W64, INDEXED, false>;
    FLAGS_64 => Store<W64, BASED, true>;
    FLAGS_32 => Store<W32, BASED, true>;
    FRAME_32 => Block<W32, 2, false>, Block<W32, 3, false>, Block<W32, 4, false>,
        Block<W32, 5, false>, Block<W32, 2, true>, Block<W32, 3, true>, Block<W32, 4, true>,
        Block<W32, 5, true>;
    FRAME_64 => Block<W64, 2, false>, Block<W64, 3, false>, Block<W64, 4, false>,
        Block<W64, 5, false>, Block<W64, 2, true>, Block<W64, 3, true>, Block<W64, 4, true>,
        Block<W64, 5, true>;

    HALFWORDS => Branch<WITHIN, W16, true>;
    WORDS | FRAMES | DOUBLES => Branch<WITHIN, W32, true>;
    WIDE | FRAME_64 => Branch<WITHIN, W64, true>;
    WORDS | REALS => Branch<EQ, W32, false>;
    WIDE | REALS => Branch<EQ, W64, false>;
    WORDS => Branch<NE, W32, false>, Branch<LT, W32, false>,
        Branch<GE, W32, false>, Branch<LTU, W32, false>, Branch<GEU, W32, false>;
    WIDE => Branch<NE, W64, false>, Branch<LTU, W64, false>,
        Branch<GEU, W64, false>;
    PLAIN_64 => Branch<LT, W64, false>, Branch<GE, W64, false>;
}

/// Every cell gets a handler that starts with its own action, since a slow path can go on from any.
pub(crate) fn fuse(cells: &mut [Cell], actions: &[TypeId]) {
    let common_at = |start: usize| {
        let first = *actions.get(start)?;
        COMMON.iter().position(|common| {
            common.first == first && (common.matches)(&actions[start..], &cells[start..])
        })
    };
    let kinds: Vec<Option<usize>> = (0..=actions.len()).map(common_at).collect();
    // From each cell on, the least that the handlers can cost: each counts two, or one if it is fed.
    let mut costs = vec![0; cells.len() + 1];
    for index in (0..cells.len()).rev() {
        let Some(first) = kinds[index] else {
            costs[index] = costs[index + 1] + 2;
            continue;
        };
        let middle = index + COMMON[first].cells;
        let both = kinds[middle].and_then(|second| {
            (0..=UNFED).find_map(|operand| {
                let handler = PAIRS[first][second][operand]?;
                let cost = costs[middle + COMMON[second].cells] + 1 + usize::from(operand == UNFED);
                is_fed(&cells[middle - 1], &cells[middle], operand).then_some((cost, handler))
            })
        });
        let alone = (costs[middle] + 2, COMMON[first].alone);
        (costs[index], cells[index].handler) = both.filter(|it| it.0 <= alone.0).unwrap_or(alone);
    }
}
