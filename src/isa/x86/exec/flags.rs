//! The status flags, kept lazily.
//!
//! An instruction that sets flags only records what it did: a [`Recipe`] and two operands. The
//! flags are worked out from that record where something reads them.

use iced_x86::ConditionCode;

use crate::machine::Width;

pub(crate) const CARRY: u64 = 1;
pub(crate) const PARITY: u64 = 1 << 2;
pub(crate) const ADJUST: u64 = 1 << 4;
pub(crate) const ZERO: u64 = 1 << 6;
pub(crate) const SIGN: u64 = 1 << 7;
pub(crate) const DIRECTION: u64 = 1 << 10;
pub(crate) const OVERFLOW: u64 = 1 << 11;
pub(crate) const STATUS: u64 = CARRY | PARITY | ADJUST | ZERO | SIGN | OVERFLOW;
/// The bits that a user process always reads as set: bit 1, and interrupts enabled.
pub(crate) const ALWAYS_SET: u64 = 0x202;

pub(crate) const NAMES: [(&str, u64); 7] = [
    ("ZF", ZERO),
    ("SF", SIGN),
    ("CF", CARRY),
    ("OF", OVERFLOW),
    ("PF", PARITY),
    ("AF", ADJUST),
    ("DF", DIRECTION),
];

/// What last set the flags, and so what its two recorded operands mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    /// The first operand holds the flags themselves.
    Explicit,
    Add,
    /// Follows `Add`, so that adding the carry to a recipe chooses between them.
    AddWithCarry,
    /// Also logical operations, whose flags are those of comparing the result with zero.
    Sub,
    /// Follows `Sub` for the same reason.
    SubWithBorrow,
    /// The result, and the carry from before.
    Increment,
    Decrement,
    /// The value, and a count that is not zero.
    ShiftLeft,
    ShiftRight,
    ShiftSigned,
    Multiply,
    MultiplySigned,
    CompareFloats,
}

const SOURCES: [Source; 13] = [
    Source::Explicit,
    Source::Add,
    Source::AddWithCarry,
    Source::Sub,
    Source::SubWithBorrow,
    Source::Increment,
    Source::Decrement,
    Source::ShiftLeft,
    Source::ShiftRight,
    Source::ShiftSigned,
    Source::Multiply,
    Source::MultiplySigned,
    Source::CompareFloats,
];

/// A source and its operands' width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Recipe {
    pub source: Source,
    pub width: Width,
}

impl Recipe {
    /// What a zero unpacks to.
    pub(crate) const EXPLICIT: Self = Self {
        source: Source::Explicit,
        width: Width::W8,
    };

    pub(crate) fn packed(self) -> u64 {
        self.source as u64 | (self.width as u64) << 8
    }

    pub(crate) fn unpack(packed: u64) -> Self {
        let source = SOURCES.get(usize::from(packed as u8)).copied();
        Self {
            source: source.unwrap_or(Source::Explicit),
            width: Width::ALL[(packed >> 8) as usize % 4],
        }
    }
}

pub(crate) fn sign_bit(width: Width) -> u64 {
    1 << (width.bits() - 1)
}

pub(crate) fn flag_if(condition: bool, flag: u64) -> u64 {
    if condition { flag } else { 0 }
}

/// The zero, sign and parity flags of a result.
pub(crate) fn of_result(result: u64, width: Width) -> u64 {
    flag_if(result & width.mask() == 0, ZERO)
        | flag_if(result & sign_bit(width) != 0, SIGN)
        | flag_if((result as u8).count_ones().is_multiple_of(2), PARITY)
}

fn of_sum(left: u64, right: u64, carry: u64, width: Width) -> u64 {
    let result = left.wrapping_add(right).wrapping_add(carry);
    let carries = (left & right) | ((left | right) & !result);
    of_result(result, width)
        | flag_if(carries & sign_bit(width) != 0, CARRY)
        | flag_if(
            (left ^ result) & (right ^ result) & sign_bit(width) != 0,
            OVERFLOW,
        )
        | (left ^ right ^ result) & ADJUST
}

/// Subtraction adds the complement, which turns both carries round.
fn of_difference(left: u64, right: u64, borrow: u64, width: Width) -> u64 {
    of_sum(left, !right, 1 - borrow, width) ^ (CARRY | ADJUST)
}

fn of_shift(source: Source, value: u64, count: u64, width: Width) -> u64 {
    let all_but_last = count.wrapping_sub(1) & 63;
    let (before, result, carry) = if source == Source::ShiftLeft {
        let before = value << all_but_last;
        (before, before << 1, before & sign_bit(width) != 0)
    } else if source == Source::ShiftRight {
        let before = (value & width.mask()) >> all_but_last;
        (before, before >> 1, before & 1 != 0)
    } else {
        let before = width.signed(value) >> all_but_last;
        (before as u64, (before >> 1) as u64, before & 1 != 0)
    };
    of_result(result, width)
        | flag_if(carry, CARRY)
        | flag_if((before ^ result) & sign_bit(width) != 0, OVERFLOW)
}

fn of_product(source: Source, left: u64, right: u64, width: Width) -> u64 {
    let low = left.wrapping_mul(right);
    let fits = if source == Source::Multiply {
        u128::from(left & width.mask()) * u128::from(right & width.mask())
            <= u128::from(width.mask())
    } else {
        width.signed(left).checked_mul(width.signed(right)) == Some(width.signed(low))
    };
    of_result(low, width) | flag_if(!fits, CARRY | OVERFLOW)
}

/// The flags after comparing floats that are less, equal, greater or unordered.
pub(crate) const ORDERS: [u8; 4] = [CARRY as u8, ZERO as u8, 0, (ZERO | PARITY | CARRY) as u8];

pub(crate) fn of_floats(left: f64, right: f64) -> u64 {
    let order = left.partial_cmp(&right);
    ORDERS[order.map_or(3, |order| order as isize + 1) as usize].into()
}

/// The six status flags that a record stands for.
pub(crate) fn evaluate(recipe: u64, left: u64, right: u64) -> u64 {
    let Recipe { source, width } = Recipe::unpack(recipe);
    let keeping_carry = |flags: u64| flags & !CARRY | right & CARRY;
    match source {
        Source::Explicit => left & STATUS,
        Source::Add => of_sum(left, right, 0, width),
        Source::AddWithCarry => of_sum(left, right, 1, width),
        Source::Sub => of_difference(left, right, 0, width),
        Source::SubWithBorrow => of_difference(left, right, 1, width),
        Source::Increment => keeping_carry(of_sum(left.wrapping_sub(1), 1, 0, width)),
        Source::Decrement => keeping_carry(of_difference(left.wrapping_add(1), 1, 0, width)),
        Source::ShiftLeft | Source::ShiftRight | Source::ShiftSigned => {
            of_shift(source, left, right, width)
        }
        Source::Multiply | Source::MultiplySigned => of_product(source, left, right, width),
        Source::CompareFloats if width == Width::W32 => of_floats(
            f32::from_bits(left as u32).into(),
            f32::from_bits(right as u32).into(),
        ),
        Source::CompareFloats => of_floats(f64::from_bits(left), f64::from_bits(right)),
    }
}

/// Whether a condition holds, given the flags.
pub(crate) fn holds(condition: ConditionCode, flags: u64) -> bool {
    let any = |wanted: u64| flags & wanted != 0;
    let less = any(SIGN) != any(OVERFLOW);
    match condition {
        ConditionCode::None => true,
        ConditionCode::o => any(OVERFLOW),
        ConditionCode::no => !any(OVERFLOW),
        ConditionCode::b => any(CARRY),
        ConditionCode::ae => !any(CARRY),
        ConditionCode::e => any(ZERO),
        ConditionCode::ne => !any(ZERO),
        ConditionCode::be => any(CARRY | ZERO),
        ConditionCode::a => !any(CARRY | ZERO),
        ConditionCode::s => any(SIGN),
        ConditionCode::ns => !any(SIGN),
        ConditionCode::p => any(PARITY),
        ConditionCode::np => !any(PARITY),
        ConditionCode::l => less,
        ConditionCode::ge => !less,
        ConditionCode::le => less || any(ZERO),
        ConditionCode::g => !less && !any(ZERO),
    }
}
