//! Turns each instruction into micro-operations.

mod control;
mod floats;
mod integer;
pub(crate) mod lanes;
mod memory;
pub(crate) mod reals;
mod shuffles;
mod vectors;

use super::program::SYSTEM_CALL;
use super::registers::{high, low, x};
use super::table::Action;
use crate::isa::nzcv::{Condition, Flags};
use crate::machine::{FaultKind, Lowering, Slot, Stop, Value, Width};

/// Where the registers' numbers lie in an instruction.
const D: u32 = 0;
const N: u32 = 5;
const A: u32 = 10;
const M: u32 = 16;

struct Lower<'a> {
    out: &'a mut Lowering,
    pc: u64,
    word: u32,
    flags: Flags,
}

pub(crate) fn lower(out: &mut Lowering, pc: u64, word: u32, action: Action) -> Result<(), Stop> {
    let mut flags = Flags::from_memo(out.memo);
    // Only a branch that comes straight after it looks at the result which set the flags.
    let result = flags.result.take();
    let mut it = Lower {
        out,
        pc,
        word,
        flags,
    };
    match action {
        Action::Alias | Action::Nothing => {}
        Action::SumImmediate => it.sum_immediate(),
        Action::SumShifted => it.sum_shifted(),
        Action::SumExtended => it.sum_extended(),
        Action::SumWithCarry => it.sum_with_carry(),
        Action::LogicImmediate => it.logic_immediate(),
        Action::LogicShifted => it.logic_shifted(),
        Action::MoveHalf => it.move_half(),
        Action::Bitfield => it.bitfield(),
        Action::Extract => it.extract(),
        Action::Shift => it.shift(),
        Action::Divide => it.divide(),
        Action::MultiplyAdd => it.multiply_add(),
        Action::MultiplyHigh => it.multiply_high(),
        Action::Unary(function) => it.unary(function),
        Action::Select => it.select(),
        Action::CompareIf => it.compare_if(),
        Action::Address => it.address(),
        Action::Branch => it.branch(),
        Action::BranchIf => it.branch_if(result),
        Action::BranchOnZero => it.branch_on_zero(),
        Action::BranchOnBit => it.branch_on_bit(),
        Action::BranchToRegister => it.branch_to_register(),
        Action::SystemCall => it.out.trap(SYSTEM_CALL),
        Action::Breakpoint => {
            let message = "the program reached a breakpoint, which ends it outside a debugger";
            return Err(Stop::fault(FaultKind::BadCall, message));
        }
        Action::SystemRegister => it.system_register(),
        Action::Transfer => it.transfer(),
        Action::TransferPair => it.transfer_pair(),
        Action::LoadLiteral => it.load_literal(),
        Action::TransferOrdered => it.transfer_ordered(),
        Action::TransferLists => it.transfer_lists(),
        Action::TransferLane => it.transfer_lane(),
        Action::LoadRepeated => it.load_repeated(),
        Action::Real(function, inputs) => it.real(function, inputs),
        Action::RealBasic(op) => it.real_basic(op),
        Action::RealCopy => it.real_copy(),
        Action::RealConstant => it.real_constant(),
        Action::RealCompare => it.real_compare(),
        Action::RealCompareIf => it.real_compare_if(),
        Action::RealSelect => it.real_select(),
        Action::RealToInteger => it.real_to_integer(),
        Action::IntegerToReal => it.integer_to_real(),
        Action::RealScaled => it.real_scaled(),
        Action::MoveBits => it.move_bits(),
        Action::RealPair(function) => it.real_pair(function),
        Action::RealLengthen => it.real_lengthen(),
        Action::RealNarrow => it.real_narrow(),
        Action::Lanes(function, inputs) => it.lanes(function, inputs),
        Action::Long(function, inputs) => it.long(function, inputs),
        Action::Wide(function) => it.wide(function),
        Action::ShiftLanes(function) => it.shift_lanes(function),
        Action::ShiftLong => it.shift_long(),
        Action::ShiftNarrow => it.shift_narrow(),
        Action::Narrow => it.narrow(it.vector(N), it.field(22, 2)),
        Action::Across(function) => it.across(function),
        Action::SumLong => it.sum_long(),
        Action::Pairwise(function) => it.pairwise(function),
        Action::Permute => it.permute(),
        Action::Reverse => it.reverse(),
        Action::Window => it.window(),
        Action::LookUp => it.look_up(),
        Action::CopyLane => it.copy_lane(),
        Action::LaneConstant => it.lane_constant(),
    }
    it.out.memo = it.flags.memo();
    Ok(())
}

/// The two halves of a vector, low first.
type Halves = [Value; 2];
const NONE: Value = Value::Const(0);

/// The width of `1 << size` bytes.
fn width_of(size: u32) -> Width {
    Width::ALL[size.min(3) as usize]
}

impl Lower<'_> {
    fn field(&self, at: u32, bits: u32) -> u32 {
        self.word >> at & ((1 << bits) - 1)
    }

    fn signed(&self, at: u32, bits: u32) -> i64 {
        i64::from((self.word << (32 - at - bits)) as i32 >> (32 - bits))
    }

    fn bit(&self, at: u32) -> bool {
        self.field(at, 1) == 1
    }

    fn width(&self) -> Width {
        width_of(2 + self.field(31, 1))
    }

    fn register(&self, at: u32) -> Slot {
        match self.field(at, 5) {
            31 => Slot::ZERO,
            number => x(number),
        }
    }

    fn register_or_sp(&self, at: u32) -> Slot {
        x(self.field(at, 5))
    }

    fn float(&self, at: u32) -> Slot {
        low(self.field(at, 5))
    }

    fn vector(&self, at: u32) -> Halves {
        [low, high].map(|half| half(self.field(at, 5)).into())
    }

    /// The destination, for a result of 64 bits or less, which clears the rest of the register.
    /// Call it once the upper half has been read.
    fn float_result(&mut self) -> Slot {
        self.out.mov(Width::W64, high(self.field(D, 5)), NONE);
        self.float(D)
    }

    /// Neither half may be the other half of the destination.
    fn set_vector(&mut self, [lower, upper]: Halves) {
        self.out.mov(Width::W64, self.float(D), lower);
        self.out.mov(Width::W64, high(self.field(D, 5)), upper);
    }

    /// 1 if the instruction's condition holds, or else 0.
    fn truth(&mut self) -> Slot {
        let condition = Condition(self.field(12, 4) as u8);
        self.flags.truth(self.out, condition)
    }

    /// Sets the flags to `found` if `truth` is 1, or else to the instruction's own.
    fn flags_if(&mut self, truth: Slot, found: Slot) {
        let otherwise = u64::from(self.field(0, 4));
        self.out.select(Width::W32, found, truth, found, otherwise);
        self.flags.record_explicit(self.out, found.into());
    }
}
