//! What an instruction does. The lowering takes the details from its bits.

use crate::machine::{Function, RealOp};

/// What the function of a floating-point or vector instruction is given, before the lanes' size.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Inputs {
    /// The first source, and zero.
    One,
    Two,
    /// Two sources, and the addend that is named last.
    Three,
    /// Two sources, and the destination.
    Accumulated,
    /// The second source is one lane of a register.
    Indexed,
    IndexedAccumulated,
}

#[derive(Clone, Copy)]
pub(crate) enum Action {
    /// Another form has these bits.
    Alias,
    SumImmediate,
    SumShifted,
    SumExtended,
    SumWithCarry,
    LogicImmediate,
    LogicShifted,
    MoveHalf,
    Bitfield,
    Extract,
    Shift,
    Divide,
    MultiplyAdd,
    MultiplyHigh,
    /// A function of one register, and of its width in bits.
    Unary(Function),
    Select,
    CompareIf,
    Address,
    Branch,
    BranchIf,
    BranchOnZero,
    BranchOnBit,
    BranchToRegister,
    SystemCall,
    Breakpoint,
    SystemRegister,
    Nothing,
    Transfer,
    TransferPair,
    LoadLiteral,
    TransferOrdered,
    TransferLists,
    TransferLane,
    LoadRepeated,
    /// On a float, or on each in a vector.
    Real(Function, Inputs),
    /// On two floats.
    RealBasic(RealOp),
    RealCopy,
    RealConstant,
    RealCompare,
    RealCompareIf,
    RealSelect,
    RealToInteger,
    IntegerToReal,
    /// Between a float and a fixed-point number, both in float registers.
    RealScaled,
    /// `fmov` between the two banks.
    MoveBits,
    RealPair(Function),
    RealLengthen,
    RealNarrow,
    /// On each integer of 64 bits of a vector.
    Lanes(Function, Inputs),
    /// On lanes that are first lengthened.
    Long(Function, Inputs),
    /// Only the second source is lengthened.
    Wide(Function),
    ShiftLanes(Function),
    ShiftLong,
    ShiftNarrow,
    Narrow,
    Across(Function),
    SumLong,
    Pairwise(Function),
    Permute,
    Reverse,
    Window,
    LookUp,
    CopyLane,
    LaneConstant,
}
