//! Testing, finding and counting bits.

use iced_x86::Mnemonic;

use super::Lowerer;
use super::flags::{self, CARRY, ZERO, flag_if};
use super::operand::{Operand, argument_width, width_argument};
use crate::isa::x86::registers::RDX;
use crate::machine::{Address, Alu, Function, Value, Width};

/// The positions of a mask's set bits, each with its rank among them.
fn set_bits(mask: u64) -> impl Iterator<Item = (usize, u32)> {
    (0..64).filter(move |bit| mask >> bit & 1 == 1).enumerate()
}

fn deposit(value: u64, mask: u64, _: u64, _: u64) -> u64 {
    set_bits(mask)
        .map(|(rank, bit)| (value >> rank & 1) << bit)
        .sum()
}

fn extract(value: u64, mask: u64, _: u64, _: u64) -> u64 {
    set_bits(mask)
        .map(|(rank, bit)| (value >> bit & 1) << rank)
        .sum()
}

fn low_bits(value: u64, count: u64) -> u64 {
    value & !u64::MAX.unbounded_shl(u32::from(count as u8))
}

fn field(value: u64, control: u64, _: u64, _: u64) -> u64 {
    low_bits(value.unbounded_shr(u32::from(control as u8)), control >> 8)
}

fn checksum(so_far: u64, data: u64, width: u64, _: u64) -> u64 {
    const CASTAGNOLI: u64 = 0x82f6_3b78;
    let start = so_far & Width::W32.mask() ^ data;
    (0..argument_width(width).bits())
        .fold(start, |sum, _| sum >> 1 ^ flag_if(sum & 1 == 1, CASTAGNOLI))
}

const NO_CARRY: Function = |_, _, _, _| 0;
const CARRY_IF_ZERO: Function = |value, _, _, _| (value == 0).into();

impl Lowerer<'_> {
    pub(super) fn bitwise(&mut self) -> Option<()> {
        use Mnemonic::*;
        match self.instruction.mnemonic() {
            Bt => self.test_bit(None),
            Bts => self.test_bit(Some(Alu::Or)),
            Btr => self.test_bit(Some(Alu::And)),
            Btc => self.test_bit(Some(Alu::Xor)),
            Bsf => self.scan_bits(|value, _, _, _| value.trailing_zeros().into()),
            Bsr => self.scan_bits(|value, _, _, _| value.checked_ilog2().unwrap_or(0).into()),
            Popcnt => {
                let (to, value) = (self.operand(0), self.read_operand(1));
                let count = self.compute(to.width(), &[value], |value, _, _, _| {
                    value.count_ones().into()
                });
                let flags = self.compute(Width::W8, &[count.into()], |count, _, _, _| {
                    flag_if(count == 0, ZERO)
                });
                self.record_explicit(flags);
                self.write(to, count);
            }
            Tzcnt => self.manipulate(CARRY_IF_ZERO, |value, _, width, _| {
                value
                    .trailing_zeros()
                    .min(argument_width(width).bits())
                    .into()
            }),
            Lzcnt => self.manipulate(CARRY_IF_ZERO, |value, _, width, _| {
                (value.leading_zeros() + argument_width(width).bits() - 64).into()
            }),
            Andn => self.manipulate(NO_CARRY, |a, b, _, _| !a & b),
            Bextr => self.manipulate(NO_CARRY, field),
            Blsr => self.manipulate(CARRY_IF_ZERO, |value, _, _, _| {
                value & value.wrapping_sub(1)
            }),
            Blsmsk => self.manipulate(CARRY_IF_ZERO, |value, _, _, _| {
                value ^ value.wrapping_sub(1)
            }),
            Blsi => self.manipulate(
                |value, _, _, _| (value != 0).into(),
                |value, _, _, _| value & value.wrapping_neg(),
            ),
            Bzhi => self.manipulate(
                |_, count, width, _| {
                    (u32::from(count as u8) >= argument_width(width).bits()).into()
                },
                |value, count, _, _| low_bits(value, count),
            ),
            Crc32 => {
                let (to, from) = (self.operand(0), self.operand(1));
                let data = self.read(from);
                let arguments = [
                    self.read(to),
                    self.copy(from.width(), data).into(),
                    width_argument(from.width()),
                ];
                self.produce(to, |this, slot| {
                    this.out.compute(to.width(), slot, &arguments, checksum)
                });
            }
            Pdep => self.gather_or_scatter(deposit),
            Pext => self.gather_or_scatter(extract),
            Mulx => {
                let (high, low, factor) = (self.operand(0), self.operand(1), self.read_operand(2));
                let upper = self.alu(Alu::MulHighU, high.width(), RDX, factor);
                self.alu_into(low, Alu::Mul, RDX.into(), factor);
                self.write(high, upper);
            }
            _ => return None,
        }
        Some(())
    }

    fn test_bit(&mut self, change: Option<Alu>) {
        let (mut to, position) = (self.operand(0), self.read_operand(1));
        let width = to.width();
        // A position in a register may lie outside the operand, in either direction.
        if let (Operand::Memory(place), Value::Slot(_)) = (&mut to, position) {
            let (start, far) = (self.out.temporary(), self.widen(width, position));
            self.out.lea(start, place.address);
            let items = self.alu(Alu::Sar, Width::W64, far, u64::from(width.bits().ilog2()));
            place.address = Address::new(place.address.width, start, 0).indexed(items, width as u8);
        }
        let value = self.read(to);
        let position = self.alu(Alu::And, Width::W8, position, u64::from(width.bits() - 1));
        let shifted = self.alu(Alu::Shr, width, value, position);
        self.change_flags(CARRY, shifted);
        if let Some(op) = change {
            let mask = self.alu(
                Alu::Rol,
                width,
                if op == Alu::And { !1 } else { 1 },
                position,
            );
            self.alu_into(to, op, value, mask.into());
        }
    }

    /// With no bit to find, processors leave the whole destination as it was.
    fn scan_bits(&mut self, find: Function) {
        let (to, value) = (self.operand(0), self.read_operand(1));
        let (width, Operand::Register(register)) = (to.width(), to) else {
            return;
        };
        let (value, position) = (self.copy(width, value), self.compute(width, &[value], find));
        self.record_result(width, value);
        if to.whole_slot().is_some() {
            self.out
                .select(Width::W64, register.slot, value, position, register.slot);
        } else {
            self.out
                .select(width, position, value, position, register.slot);
            self.write(to, position);
        }
    }

    /// The destination, and as arguments one or two sources and the width.
    fn sources(&mut self) -> (Operand, [Value; 3]) {
        let (to, first) = (self.operand(0), self.read_operand(1));
        let second = if self.instruction.op_count() > 2 {
            self.read_operand(2)
        } else {
            0.into()
        };
        (to, [first, second, width_argument(to.width())])
    }

    fn manipulate(&mut self, carry: Function, function: Function) {
        let (to, arguments) = self.sources();
        let result = self.compute(to.width(), &arguments, function);
        let carry = self.compute(to.width(), &arguments, carry);
        let outcome = [result.into(), carry.into(), width_argument(to.width())];
        let flags = self.compute(Width::W64, &outcome, |result, carry, width, _| {
            flags::of_result(result, argument_width(width)) | carry
        });
        self.record_explicit(flags);
        self.write(to, result);
    }

    fn gather_or_scatter(&mut self, function: Function) {
        let (to, arguments) = self.sources();
        self.produce(to, |this, slot| {
            this.out.compute(to.width(), slot, &arguments, function)
        });
    }
}
