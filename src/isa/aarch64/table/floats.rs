//! Floating point, on single values and on vectors.

use super::super::lower::reals;
use super::Action::*;
use super::Inputs::{Accumulated, Indexed, IndexedAccumulated, One, Three, Two};
use super::arg::Arg::{
    Element, Float, FractionBits, LaneReal, OneLane, RealZero, Scalar, Sizes, Vector,
};
use super::arg::{
    A, Arg, COND, Code, D, FD, FM, FN, Lane, M, N, NZCV, RD, RN, Shape, VD, VM, VN, WD, WN, XD, XN,
};
use super::{Row, row};
use crate::machine::RealOp;

const FLOATS: Arg = Sizes(0b1100, Code::Precision);
const SINGLES: Arg = Sizes(0b0100, Code::Nowhere);
const UNARY: &[Arg] = &[FD, FN];
const BINARY: &[Arg] = &[FD, FN, FM];
const FUSED: &[Arg] = &[FD, FN, FM, Float(A)];
const SCALED: &[Arg] = &[
    OneLane(D, 0),
    OneLane(N, 0),
    Arg::LaneShift { left: false },
    Sizes(0b1100, Code::Nowhere),
];
const EACH: &[Arg] = &[VD, VN, FLOATS];
const EACH_PAIR: &[Arg] = &[VD, VN, VM, FLOATS];
const BY_LANE: &[Arg] = &[VD, VN, Element(M, Lane::Multiplier), FLOATS];
const ONE_BY_LANE: &[Arg] = &[
    OneLane(D, 0),
    OneLane(N, 0),
    Element(M, Lane::Multiplier),
    FLOATS,
];

#[rustfmt::skip]
pub(crate) const ROWS: &[Row] = &[
    row("fmov", 0x1E20_4000, 0, UNARY, RealCopy),
    row("fmov", 0x1E20_1000, 0, &[FD, Arg::RealConstant], RealConstant),
    row("fmov", 0x1E26_0000, 0, &[WD, Scalar(N, 2)], MoveBits),
    row("fmov", 0x1E27_0000, 0, &[Scalar(D, 2), WN], MoveBits),
    row("fmov", 0x9E66_0000, 0, &[XD, Scalar(N, 3)], MoveBits),
    row("fmov", 0x9E67_0000, 0, &[Scalar(D, 3), XN], MoveBits),
    row("fmov", 0x9EAE_0000, 0, &[XD, Element(N, Lane::Upper)], MoveBits),
    row("fmov", 0x9EAF_0000, 0, &[Element(D, Lane::Upper), XN], MoveBits),
    row("fabs", 0x1E20_C000, 0, UNARY, Real(reals::magnitude, One)),
    row("fneg", 0x1E21_4000, 0, UNARY, Real(reals::negate, One)),
    row("fsqrt", 0x1E21_C000, 0, UNARY, Real(reals::square_root, One)),
    row("fcvt", 0x1E22_C000, 0, &[Scalar(D, 3), Scalar(N, 2)], Real(reals::convert, One)),
    row("fcvt", 0x1E62_4000, 0, &[Scalar(D, 2), Scalar(N, 3)], Real(reals::convert, One)),
    row("frintn", 0x1E24_4000, 0, UNARY, Real(reals::round::<0>, One)),
    row("frintp", 0x1E24_C000, 0, UNARY, Real(reals::round::<1>, One)),
    row("frintm", 0x1E25_4000, 0, UNARY, Real(reals::round::<2>, One)),
    row("frintz", 0x1E25_C000, 0, UNARY, Real(reals::round::<3>, One)),
    row("frinta", 0x1E26_4000, 0, UNARY, Real(reals::round::<4>, One)),
    row("frintx frinti", 0x1E27_4000, 1 << 15, UNARY, Real(reals::round::<0>, One)),

    row("fmul", 0x1E20_0800, 0, BINARY, RealBasic(RealOp::Mul)),
    row("fdiv", 0x1E20_1800, 0, BINARY, RealBasic(RealOp::Div)),
    row("fadd", 0x1E20_2800, 0, BINARY, RealBasic(RealOp::Add)),
    row("fsub", 0x1E20_3800, 0, BINARY, RealBasic(RealOp::Sub)),
    row("fmax", 0x1E20_4800, 0, BINARY, Real(reals::extreme::<true>, Two)),
    row("fmin", 0x1E20_5800, 0, BINARY, Real(reals::extreme::<false>, Two)),
    row("fmaxnm", 0x1E20_6800, 0, BINARY, Real(reals::extreme_number::<true>, Two)),
    row("fminnm", 0x1E20_7800, 0, BINARY, Real(reals::extreme_number::<false>, Two)),
    row("fnmul", 0x1E20_8800, 0, BINARY, Real(reals::negated_product, Two)),
    row("fabd", 0x7EA0_D400, 0, BINARY, Real(reals::distance, Two)),
    row("fmadd", 0x1F00_0000, 0, FUSED, Real(reals::fused::<false, false>, Three)),
    row("fmsub", 0x1F00_8000, 0, FUSED, Real(reals::fused::<true, false>, Three)),
    row("fnmadd", 0x1F20_0000, 0, FUSED, Real(reals::fused::<true, true>, Three)),
    row("fnmsub", 0x1F20_8000, 0, FUSED, Real(reals::fused::<false, true>, Three)),

    row("fcmp fcmpe", 0x1E20_2000, 16, &[FN, FM], RealCompare),
    row("fcmp fcmpe", 0x1E20_2008, 16, &[FN, RealZero], RealCompare),
    row("fccmp fccmpe", 0x1E20_0400, 16, &[FN, FM, NZCV, COND], RealCompareIf),
    row("fcsel", 0x1E20_0C00, 0, &[FD, FN, FM, COND], RealSelect),

    row("fcvtns fcvtnu - - fcvtas fcvtau - - fcvtps fcvtpu", 0x1E20_0000, M, &[RD, FN], RealToInteger),
    row("fcvtms fcvtmu - - - - - - fcvtzs fcvtzu", 0x1E30_0000, M, &[RD, FN], RealToInteger),
    row("fcvtzs fcvtzu", 0x1E18_0000, M, &[RD, FN, FractionBits], RealToInteger),
    row("scvtf ucvtf", 0x1E22_0000, M, &[FD, RN], IntegerToReal),
    row("scvtf ucvtf", 0x1E02_0000, M, &[FD, RN, FractionBits], IntegerToReal),
    row("scvtf ucvtf", 0x5F00_E400, 1 << 29, SCALED, RealScaled),
    row("fcvtzs fcvtzu", 0x5F00_FC00, 1 << 29, SCALED, RealScaled),
    row("scvtf", 0x5E21_D800, 0, UNARY, Real(reals::from_lane::<true>, One)),
    row("ucvtf", 0x7E21_D800, 0, UNARY, Real(reals::from_lane::<false>, One)),
    row("fcvtzs", 0x5EA1_B800, 0, UNARY, Real(reals::to_lane::<true>, One)),
    row("fcvtzu", 0x7EA1_B800, 0, UNARY, Real(reals::to_lane::<false>, One)),

    row("fmov", 0x0F00_F400, 0, &[VD, LaneReal], Alias),
    row("fadd", 0x0E20_D400, 0, EACH_PAIR, Real(reals::add, Two)),
    row("fsub", 0x0EA0_D400, 0, EACH_PAIR, Real(reals::subtract, Two)),
    row("fmul", 0x2E20_DC00, 0, EACH_PAIR, Real(reals::multiply, Two)),
    row("fdiv", 0x2E20_FC00, 0, EACH_PAIR, Real(reals::divide, Two)),
    row("fabd", 0x2EA0_D400, 0, EACH_PAIR, Real(reals::distance, Two)),
    row("fmaxnm", 0x0E20_C400, 0, EACH_PAIR, Real(reals::extreme_number::<true>, Two)),
    row("fminnm", 0x0EA0_C400, 0, EACH_PAIR, Real(reals::extreme_number::<false>, Two)),
    row("fmla", 0x0E20_CC00, 0, EACH_PAIR, Real(reals::fused::<false, false>, Accumulated)),
    row("fmls", 0x0EA0_CC00, 0, EACH_PAIR, Real(reals::fused::<true, false>, Accumulated)),
    row("fmul", 0x0F80_9000, 0, BY_LANE, Real(reals::multiply, Indexed)),
    row("fmla", 0x0F80_1000, 0, BY_LANE, Real(reals::fused::<false, false>, IndexedAccumulated)),
    row("fmls", 0x0F80_5000, 0, BY_LANE, Real(reals::fused::<true, false>, IndexedAccumulated)),
    row("fmul", 0x5F80_9000, 0, ONE_BY_LANE, Real(reals::multiply, Indexed)),
    row("fmla", 0x5F80_1000, 0, ONE_BY_LANE, Real(reals::fused::<false, false>, IndexedAccumulated)),
    row("fabs", 0x0EA0_F800, 0, EACH, Real(reals::magnitude, One)),
    row("fneg", 0x2EA0_F800, 0, EACH, Real(reals::negate, One)),
    row("fsqrt", 0x2EA1_F800, 0, EACH, Real(reals::square_root, One)),
    row("scvtf", 0x0E21_D800, 0, EACH, Real(reals::from_lane::<true>, One)),
    row("ucvtf", 0x2E21_D800, 0, EACH, Real(reals::from_lane::<false>, One)),
    row("fcvtzs", 0x0EA1_B800, 0, EACH, Real(reals::to_lane::<true>, One)),
    row("fcvtzu", 0x2EA1_B800, 0, EACH, Real(reals::to_lane::<false>, One)),
    row("faddp", 0x7E70_D800, 0, &[Scalar(D, 3), Vector(N, Shape::Long), SINGLES], RealPair(reals::add)),
    row("fcvtl fcvtl2", 0x0E61_7800, 1 << 30, &[Vector(D, Shape::Long), Vector(N, Shape::Half), SINGLES], RealLengthen),
    row("fcvtn fcvtn2", 0x0E61_6800, 1 << 30, &[Vector(D, Shape::Half), Vector(N, Shape::Long), SINGLES], RealNarrow),
];
