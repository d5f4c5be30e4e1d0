//! Scalar VFP, under its unified names and its old ones.

use super::Action::{
    Alias, Float, FloatAccumulate, FloatBasic, FloatCompare, FloatCopy, FloatMove, FloatMultiple,
    FloatOnto, FloatStatus, FloatTransfer,
};
use super::Part::{
    Address, Base, Core, FloatAgain, FloatConstant, FloatList, FloatPartner, FloatSource, Fraction,
    Keyword, Lane, Zero,
};
use super::Size::{Double, Either, Single};
use super::Suffix::{Condition, Precision};
use super::ieee::{
    add, constant, from_fixed, from_integer, fused, multiply, negate, sign, square_root, to_fixed,
    to_integer,
};
use super::{Part, RT, Reach, Row, Seat, row};
use crate::machine::RealOp;

const FD: Part = Part::Float(Either, Seat::D);
const FN: Part = Part::Float(Either, Seat::N);
const FM: Part = Part::Float(Either, Seat::M);
const SD: Part = Part::Float(Single, Seat::D);
const SN: Part = Part::Float(Single, Seat::N);
const SM: Part = Part::Float(Single, Seat::M);
const DD: Part = Part::Float(Double, Seat::D);
const DM: Part = Part::Float(Double, Seat::M);
const RT2: Part = Core("rt2", 16);
const BINARY: &[Part] = &[FD, FloatSource, FM];
const ONTO: &[Part] = &[FD, FN, FM];
const FIXED: &[Part] = &[FD, FloatAgain, Fraction];

#[rustfmt::skip]
pub(crate) const ARITHMETIC: &[Row] = &[
    row("vadd.f% fadd*", Precision, 0x0E30_0A00, BINARY, FloatBasic(RealOp::Add), "Adds."),
    row("vsub.f% fsub*", Precision, 0x0E30_0A40, BINARY, FloatBasic(RealOp::Sub), "Subtracts."),
    row("vmul.f% fmul*", Precision, 0x0E20_0A00, BINARY, FloatBasic(RealOp::Mul), "Multiplies."),
    row("vdiv.f% fdiv*", Precision, 0x0E80_0A00, BINARY, FloatBasic(RealOp::Div), "Divides."),
    row("vnmul.f% fnmul*", Precision, 0x0E20_0A40, BINARY, Float(|n, m, _, w| negate(multiply(n, m, w), w)), "Multiplies, and negates the product."),
    row("vmla.f% fmac*", Precision, 0x0E00_0A00, ONTO, FloatAccumulate, "Adds the product to the destination."),
    row("vmls.f% fnmac*", Precision, 0x0E00_0A40, ONTO, FloatOnto(|n, m, d, w| add(d, negate(multiply(n, m, w), w), w)), "Subtracts the product from the destination."),
    row("vnmls.f% fmsc*", Precision, 0x0E10_0A00, ONTO, FloatOnto(|n, m, d, w| add(negate(d, w), multiply(n, m, w), w)), "Adds the product to the negated destination."),
    row("vnmla.f% fnmsc*", Precision, 0x0E10_0A40, ONTO, FloatOnto(|n, m, d, w| add(negate(d, w), negate(multiply(n, m, w), w), w)), "Subtracts the product from the negated destination."),
    row("vfma.f%", Precision, 0x0EA0_0A00, ONTO, FloatOnto(fused), "As `vmla`, but rounds once."),
    row("vfms.f%", Precision, 0x0EA0_0A40, ONTO, FloatOnto(|n, m, d, w| fused(negate(n, w), m, d, w)), "As `vmls`, but rounds once."),
    row("vfnms.f%", Precision, 0x0E90_0A00, ONTO, FloatOnto(|n, m, d, w| fused(n, m, negate(d, w), w)), "As `vnmls`, but rounds once."),
    row("vfnma.f%", Precision, 0x0E90_0A40, ONTO, FloatOnto(|n, m, d, w| fused(negate(n, w), m, negate(d, w), w)), "As `vnmla`, but rounds once."),
    row("vabs.f% fabs*", Precision, 0x0EB0_0AC0, &[FD, FM], Float(|m, _, _, w| m & !sign(w)), "Takes the magnitude."),
    row("vneg.f% fneg*", Precision, 0x0EB1_0A40, &[FD, FM], Float(|m, _, _, w| negate(m, w)), "Negates."),
    row("vsqrt.f% fsqrt*", Precision, 0x0EB1_0AC0, &[FD, FM], Float(square_root), "Takes the square root."),
    row("vcmp.f% fcmp*", Precision, 0x0EB4_0A40, &[FD, FM], FloatCompare, "Compares, for `vmrs APSR_nzcv, fpscr` to bring to the flags."),
    row("vcmp.f%", Precision, 0x0EB5_0A40, &[FD, Zero], FloatCompare, "Compares with zero."),
    row("vcmpe.f% fcmpe*", Precision, 0x0EB4_0AC0, &[FD, FM], FloatCompare, "Compares, as `vcmp` does."),
    row("vcmpe.f%", Precision, 0x0EB5_0AC0, &[FD, Zero], FloatCompare, "Compares with zero."),
    row("fcmpz* fcmpez*", Precision, 0x0EB5_0A40, &[FD], Alias, "Compares with zero."),
    row("vcvt.f64.f32 fcvtds", Condition, 0x0EB7_0AC0, &[DD, SM], Float(|m, _, _, _| f64::from(f32::from_bits(m as u32)).to_bits()), "Turns a single into a double."),
    row("vcvt.f32.f64 fcvtsd", Condition, 0x0EB7_0BC0, &[SD, DM], Float(|m, _, _, _| (f64::from_bits(m) as f32).to_bits().into()), "Turns a double into a single."),
    row("vcvt.f%.s32 fsito*", Precision, 0x0EB8_0AC0, &[FD, SM], Float(from_integer), "Turns the signed integer in sm into a float."),
    row("vcvt.f%.u32 fuito*", Precision, 0x0EB8_0A40, &[FD, SM], Float(from_integer), "Turns the unsigned integer in sm into a float."),
    row("vcvt.s32.f% ftosiz*", Precision, 0x0EBD_0AC0, &[SD, FM], Float(to_integer), "Turns a float into a signed integer, rounded towards zero."),
    row("vcvt.u32.f% ftouiz*", Precision, 0x0EBC_0AC0, &[SD, FM], Float(to_integer), "Turns a float into an unsigned integer, rounded towards zero."),
    row("vcvtr.s32.f% ftosi*", Precision, 0x0EBD_0A40, &[SD, FM], Float(to_integer), "Turns a float into the nearest signed integer."),
    row("vcvtr.u32.f% ftoui*", Precision, 0x0EBC_0A40, &[SD, FM], Float(to_integer), "Turns a float into the nearest unsigned integer."),
    row("vcvt.f%.s32", Precision, 0x0EBA_0AC0, FIXED, FloatOnto(from_fixed), "Turns a signed fixed-point number into a float."),
    row("vcvt.f%.u32", Precision, 0x0EBB_0AC0, FIXED, FloatOnto(from_fixed), "Turns an unsigned fixed-point number into a float."),
    row("vcvt.s32.f%", Precision, 0x0EBE_0AC0, FIXED, FloatOnto(to_fixed), "Turns a float into a signed fixed-point number."),
    row("vcvt.u32.f%", Precision, 0x0EBF_0AC0, FIXED, FloatOnto(to_fixed), "Turns a float into an unsigned fixed-point number."),
];

#[rustfmt::skip]
pub(crate) const MOVES: &[Row] = &[
    row("vmov.f% vmov fcpy*", Precision, 0x0EB0_0A40, &[FD, FM], FloatCopy, "Copies."),
    row("vmov vmov.f32 vmov.32 fmsr", Condition, 0x0E00_0A10, &[SN, RT], FloatMove, "sn = the bits of rt."),
    row("vmov vmov.f32 vmov.32 fmrs", Condition, 0x0E10_0A10, &[RT, SN], FloatMove, "rt = the bits of sn."),
    row("vmov vmov.f64 fmdrr", Condition, 0x0C40_0B10, &[DM, RT, RT2], FloatMove, "dm = the bits of rt2:rt."),
    row("vmov vmov.f64 fmrrd", Condition, 0x0C50_0B10, &[RT, RT2, DM], FloatMove, "rt2:rt = the bits of dm."),
    row("vmov", Condition, 0x0C40_0A10, &[SM, FloatPartner, RT, RT2], FloatMove, "Two singles in a row = the bits of rt and rt2."),
    row("vmov", Condition, 0x0C50_0A10, &[RT, RT2, SM, FloatPartner], FloatMove, "rt and rt2 = the bits of two singles in a row."),
    row("vmov.32 vmov", Condition, 0x0E00_0B10, &[Lane, RT], FloatMove, "Half of dn = the bits of rt."),
    row("vmov.32 vmov", Condition, 0x0E10_0B10, &[RT, Lane], FloatMove, "rt = the bits of half of dn."),
    row("vmov.f% vmov", Precision, 0x0EB0_0A00, &[FD, FloatConstant], Float(constant), "Loads a simple constant, such as 0.5 or 10.0."),
    row("vldr vldr.% vldr.f% fld*", Precision, 0x0D10_0A00, &[FD, Address(Reach::Float)], FloatTransfer, "Loads from the address."),
    row("vstr vstr.% vstr.f% fst*", Precision, 0x0D00_0A00, &[FD, Address(Reach::Float)], FloatTransfer, "Stores at the address."),
    row("vpush vpush.% vpush.f%", Precision, 0x0D2D_0A00, &[FloatList], Alias, "Puts registers in a row on the stack."),
    row("vpop vpop.% vpop.f%", Precision, 0x0CBD_0A00, &[FloatList], Alias, "Takes registers in a row off the stack."),
    row("vldm vldmia vldm.% vldmia.% fldmia* fldmfd*", Precision, 0x0C90_0A00, &[Base, FloatList], FloatMultiple, "Loads registers in a row from rn upwards."),
    row("vldmdb vldmdb.% fldmdb*", Precision, 0x0D30_0A00, &[Base, FloatList], FloatMultiple, "Loads registers in a row from below rn."),
    row("vstm vstmia vstm.% vstmia.% fstmia*", Precision, 0x0C80_0A00, &[Base, FloatList], FloatMultiple, "Stores registers in a row from rn upwards."),
    row("vstmdb vstmdb.% fstmdb* fstmfd*", Precision, 0x0D20_0A00, &[Base, FloatList], FloatMultiple, "Stores registers in a row below rn."),
    row("vmrs", Condition, 0x0EF1_FA10, &[Keyword("APSR_nzcv"), Keyword("fpscr")], FloatStatus, "Brings the outcome of `vcmp` to the flags."),
    row("vmrs fmrx", Condition, 0x0EF1_0A10, &[RT, Keyword("fpscr")], FloatStatus, "rt = the floating-point status register."),
    row("vmsr fmxr", Condition, 0x0EE1_0A10, &[Keyword("fpscr"), RT], FloatStatus, "The floating-point status register = rt."),
    row("fmstat", Condition, 0x0EF1_FA10, &[], Alias, "Brings the outcome of `vcmp` to the flags."),
];
