//! Scalar VFP.

use super::Lowerer;
use super::memory::aligned_word;
use crate::isa::arm::registers::{FPSCR, PC, d, s};
use crate::isa::arm::table::{Part, Seat, Size, ieee};
use crate::isa::nzcv::ORDERS;
use crate::machine::Width::{W32, W64};
use crate::machine::{
    Address, Alu, Cond, Failure, FaultKind, Function, Mode, Place, Precision, Real, RealOp, Slot,
    Test, Value,
};

static OTHER_MODE: Failure = Failure {
    kind: FaultKind::BadCall,
    message: "this asks for short vectors, flushing to zero or another rounding, which are not offered",
    help: Some("leave bits 16 to 25 of `fpscr` clear"),
};

#[derive(Clone, Copy)]
struct Register {
    number: u32,
    is_double: bool,
}

impl Register {
    fn single(number: u32) -> Self {
        Self {
            number,
            is_double: false,
        }
    }
}

impl Lowerer<'_> {
    fn seated(&self, size: Size, seat: Seat) -> Register {
        let is_double = size.is_double(self.word);
        Register {
            number: seat.decode(self.word, is_double),
            is_double,
        }
    }

    /// The instruction's floating-point registers, in the order that they are written.
    fn float_operands(&self) -> Vec<Register> {
        let register = |part: &Part| match *part {
            Part::Float(size, seat) => Some(self.seated(size, seat)),
            Part::FloatSource => Some(self.seated(Size::Either, Seat::N)),
            Part::FloatPartner => Some(Register::single(Seat::M.decode(self.word, false) + 1)),
            Part::Lane => {
                let whole = Seat::N.decode(self.word, true);
                Some(Register::single(2 * whole + self.field(21, 1)))
            }
            _ => None,
        };
        self.row.parts.iter().filter_map(register).collect()
    }

    fn read_float(&mut self, register: Register) -> Slot {
        if register.is_double {
            return d(register.number);
        }
        let (half, value) = (s(register.number), self.out.temporary());
        match half.shift {
            0 => self.out.mov(W32, value, half.slot),
            _ => self.out.alu(Alu::Shr, W64, value, half.slot, 32),
        }
        value
    }

    fn write_float(&mut self, register: Register, value: impl Into<Value>) {
        let half = s(register.number);
        match register.is_double {
            true => self.out.mov(W64, d(register.number), value),
            false => self.out.insert(W32, half.shift, half.slot, value),
        }
    }

    fn arguments(&mut self, registers: &[Register]) -> [Value; 4] {
        let mut arguments = [0, 0, 0, self.word.into()].map(Value::Const);
        for (argument, &register) in arguments.iter_mut().zip(registers) {
            *argument = self.read_float(register).into();
        }
        arguments
    }

    pub(super) fn float(&mut self, function: Function, reads_destination: bool) {
        let registers = self.float_operands();
        let mut arguments = self.arguments(&registers[1..]);
        if reads_destination {
            arguments[2] = self.read_float(registers[0]).into();
        }
        let value = self.out.temporary();
        self.out.compute(W64, value, &arguments, function);
        self.write_float(registers[0], value);
    }

    fn precision(&self) -> Precision {
        Precision::double_if(Size::Either.is_double(self.word))
    }

    fn real(&mut self, op: RealOp, a: Slot, b: Slot) -> Slot {
        let (precision, value) = (self.precision(), self.out.temporary());
        let arguments = [a.into(), b.into(), 0.into(), Value::Const(self.word.into())];
        self.out
            .real(Real { op, precision }, value, &arguments, ieee::nan_of_two);
        value
    }

    /// The first register, and the result of an operation on the other two.
    fn combine_floats(&mut self, op: RealOp) -> (Register, Slot) {
        let registers = self.float_operands();
        let [a, b] = [1, 2].map(|index| self.read_float(registers[index]));
        (registers[0], self.real(op, a, b))
    }

    pub(super) fn float_basic(&mut self, op: RealOp) {
        let (to, value) = self.combine_floats(op);
        self.write_float(to, value);
    }

    pub(super) fn accumulate_float(&mut self) {
        let (to, product) = self.combine_floats(RealOp::Mul);
        let before = self.read_float(to);
        let sum = self.real(RealOp::Add, before, product);
        self.write_float(to, sum);
    }

    pub(super) fn copy_float(&mut self) {
        let registers = self.float_operands();
        let value = self.read_float(registers[1]);
        self.write_float(registers[0], value);
    }

    pub(super) fn compare_floats(&mut self) {
        let [a, b, ..] = self.arguments(&self.float_operands());
        let flags = self.out.temporary();
        self.out.order(self.precision(), flags, [a, b], ORDERS);
        let kept = self.alu(Alu::And, W32, FPSCR, 0x0FFF_FFFF);
        let placed = self.alu(Alu::Shl, W32, flags, 28);
        self.out.alu(Alu::Or, W32, FPSCR, kept, placed);
    }

    fn transfer(&mut self, register: Register, address: Address) {
        let place = match register.is_double {
            true => Place {
                address,
                width: W64,
                mode: Mode::Plain,
            },
            false => aligned_word(address),
        };
        if self.is_set(20) {
            let value = self.out.temporary();
            self.out.load(value, place);
            self.write_float(register, value);
        } else {
            let value = self.read_float(register);
            self.out.store(place, value);
        }
    }

    pub(super) fn transfer_float(&mut self) {
        let address = self.based(self.directed(4 * self.field(0, 8)));
        self.transfer(self.seated(Size::Either, Seat::D), address);
    }

    pub(super) fn transfer_floats(&mut self) {
        let (first, words) = (self.seated(Size::Either, Seat::D), self.field(0, 8));
        let (lowest, step) = self.block(4 * words);
        let size = if first.is_double { 2 } else { 1 };
        for (number, index) in (first.number..32).zip(0..words / size) {
            let address = lowest.plus((4 * size * index).into());
            self.transfer(Register { number, ..first }, address);
        }
        self.move_base(step);
    }

    pub(super) fn move_float(&mut self) {
        for (register, at) in self.float_operands().into_iter().zip([12, 16]) {
            match (self.is_set(20), register.is_double) {
                (true, true) => self.set_pair(d(register.number)),
                (true, false) => {
                    let value = self.read_float(register);
                    self.out.mov(W32, self.slot(at), value);
                }
                (false, true) => {
                    let value = self.pair();
                    self.write_float(register, value);
                }
                (false, false) => self.write_float(register, self.read(at)),
            }
        }
    }

    pub(super) fn float_status(&mut self) {
        if !self.is_set(20) {
            let asks_for_more = Test::new(Cond::SomeBits, W32, self.read(12), 0x03F7_0000);
            self.out.fault_if(asks_for_more, &OTHER_MODE);
            self.out.mov(W32, FPSCR, self.read(12));
        } else if self.field(12, 4) == PC {
            let flags = self.alu(Alu::Shr, W32, FPSCR, 28);
            self.flags.record_explicit(self.out, flags.into());
        } else {
            self.out.mov(W32, self.slot(12), FPSCR);
        }
    }
}
