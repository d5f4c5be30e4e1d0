//! Fuses neighbouring cells of the commonest kinds, which halves the cost of dispatch.

use std::any::TypeId;

use super::actions::{
    Arithmetic, Block, Branch, Choose, Compare, Constant, Copy, Extend, FaultIf, Field, Form, Goto,
    Jump, Lea, Load, Masked, Signed, Store, WITHIN, WatchStack,
};
use super::cell::Cell;
use super::run::{Fed, Run, Then, handler};
use super::thread::Handler;
use crate::machine::{Alu, Cond, Width};

macro_rules! numbers {
    ($($name:ident = $variant:path),* $(,)?) => { $(const $name: usize = $variant as usize;)* };
}

numbers! {
    W8 = Width::W8, W16 = Width::W16, W32 = Width::W32, W64 = Width::W64,
    ADD = Alu::Add, SUB = Alu::Sub, MUL = Alu::Mul, AND = Alu::And, OR = Alu::Or, XOR = Alu::Xor,
    EQ = Cond::Eq, NE = Cond::Ne, LT = Cond::Lt, GE = Cond::Ge, LTU = Cond::LtU, GEU = Cond::GeU,
    OVERFLOWS = Cond::AddOverflows,
    BASED = Form::Based, INDEXED = Form::Indexed, DOUBLED = Form::Doubled,
}

type Add<const WIDTH: usize> = Arithmetic<ADD, WIDTH, false>;
type AddConstant<const WIDTH: usize> = Arithmetic<ADD, WIDTH, true>;
type Reserve<const WIDTH: usize> = Then<AddConstant<WIDTH>, WatchStack<false>>;

// The sorts of code. Two runs are fused only if some sort has both.
const HALFWORDS: u8 = 1;
/// With no flags and no indexing. At 64 bits, a result of 32 is extended by its sign.
const PLAIN_32: u8 = 1 << 1;
const PLAIN_64: u8 = 1 << 2;
const FLAGS_32: u8 = 1 << 3;
const FLAGS_64: u8 = 1 << 4;
/// The first and last instructions of a function.
const FRAME_32: u8 = 1 << 5;
const FRAME_64: u8 = 1 << 6;

const PLAIN: u8 = PLAIN_32 | PLAIN_64;
const FLAGS: u8 = FLAGS_32 | FLAGS_64;
const FRAMES: u8 = FRAME_32 | FRAME_64;
const WIDE: u8 = PLAIN_64 | FLAGS_64;
/// Whatever computes in 32 bits, and leaves the rest clear.
const WORDS: u8 = PLAIN_32 | FLAGS;
const USUAL: u8 = PLAIN | FLAGS;
const ALL: u8 = u8::MAX;

struct Common {
    first: TypeId,
    matches: fn(&[TypeId], &[Cell]) -> bool,
    cells: usize,
    alone: Handler,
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

        const fn pairs_from<First: Run>(sorts: u8) -> [Option<Handler>; COMMON.len()] {
            [$(if sorts & $sorts == 0 { None } else { Some(handler::<Then<First, $run>>) }),*]
        }

        static PAIRS: [[Option<Handler>; COMMON.len()]; COMMON.len()] =
            [$(pairs_from::<$run>($sorts)),*];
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

    ALL => Constant, Copy, Goto, Jump;
    USUAL => Field, Masked<SUB>, Masked<MUL>, Masked<OR>;
    USUAL | HALFWORDS => Masked<AND>, Masked<XOR>;
    FLAGS => Lea;
    HALFWORDS => Add<W16>, AddConstant<W16>;
    WORDS => Add<W32>;
    WORDS | FRAME_32 => AddConstant<W32>;
    WIDE => Add<W64>, Extend;
    WIDE | FRAME_64 => AddConstant<W64>;
    PLAIN_64 => Signed<ADD, false>, Signed<ADD, true>, Signed<SUB, false>, Signed<MUL, false>;
    PLAIN_32 => Compare<LT, W32, false>;
    WORDS => Compare<WITHIN, W32, true>;
    FLAGS => Choose<LT, W32, false>, Choose<LTU, W32, false>, Choose<WITHIN, W32, true>;

    HALFWORDS => Load<W16, DOUBLED, false>, Store<W16, DOUBLED, false>;
    USUAL => Load<W8, BASED, false>, Store<W8, BASED, false>, Store<W32, BASED, false>;
    WORDS => Load<W32, BASED, false>;
    PLAIN_64 => Load<W32, BASED, true>;
    WIDE | FRAME_64 => Load<W64, BASED, false>, Store<W64, BASED, false>;
    FLAGS => Load<W8, INDEXED, false>, Store<W8, INDEXED, false>,
        Load<W32, INDEXED, false>, Store<W32, INDEXED, false>;
    FLAGS_64 => Load<W64, INDEXED, false>, Store<W64, BASED, true>;
    FLAGS_32 => Store<W32, BASED, true>;
    FRAME_32 => Block<W32, 2, false>, Block<W32, 3, false>, Block<W32, 4, false>,
        Block<W32, 5, false>, Block<W32, 2, true>, Block<W32, 3, true>, Block<W32, 4, true>,
        Block<W32, 5, true>;
    FRAME_64 => Block<W64, 2, false>, Block<W64, 3, false>, Block<W64, 4, false>,
        Block<W64, 5, false>, Block<W64, 2, true>, Block<W64, 3, true>, Block<W64, 4, true>,
        Block<W64, 5, true>;

    HALFWORDS => Branch<WITHIN, W16, true>;
    WORDS | FRAMES => Branch<WITHIN, W32, true>;
    WIDE | FRAME_64 => Branch<WITHIN, W64, true>;
    WORDS => Branch<EQ, W32, false>, Branch<NE, W32, false>, Branch<LT, W32, false>,
        Branch<GE, W32, false>, Branch<LTU, W32, false>, Branch<GEU, W32, false>;
    WIDE => Branch<EQ, W64, false>, Branch<NE, W64, false>, Branch<LTU, W64, false>,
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
    for (index, cell) in cells.iter_mut().enumerate() {
        if let Some(first) = kinds[index] {
            let second = kinds[index + COMMON[first].cells];
            let both = second.and_then(|second| PAIRS[first][second]);
            cell.handler = both.unwrap_or(COMMON[first].alone);
        }
    }
}
