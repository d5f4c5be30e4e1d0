//! Turns each instruction into micro-operations.

use std::sync::Arc;

use super::calls::{self, Trap, serial};
use super::dialect::Dialect;
use super::float::Operation;
use super::registers::{RA, f, x};
use super::table::{Action, Change};
use super::{RiscV, atomic, control, float, handler};
use crate::asm::{Image, SegmentKind};
use crate::isa::ieee::Format;
use crate::isa::runtime::Runtime;
use crate::machine::Width::{W32, W64};
use crate::machine::{
    Address, Alu, Cond, Failure, FaultKind, Flow, Function, Guest, Lowering, Mode, Op, Place,
    Program, Slot, Stop, Test, Value, Width,
};

static MISALIGNED_DOUBLE: Failure = Failure {
    kind: FaultKind::Misaligned,
    message: "a double's address must be a multiple of 4, and this one is not",
    help: Some(
        "step through doubles 8 bytes at a time, and put `.align 3` before a `.space` that holds them",
    ),
};

static MISALIGNED_DOUBLEWORD: Failure = Failure {
    kind: FaultKind::Misaligned,
    message: "a doubleword's address must be a multiple of 4, and this one is not",
    help: Some(
        "step through doublewords 8 bytes at a time, and put `.align 3` before a `.space` that holds them",
    ),
};

pub(crate) struct Code {
    image: Arc<Image>,
    isa: RiscV,
    /// Whether any instruction reads or writes the rounding mode or the floating-point flags.
    uses_fcsr: bool,
    uses_serial_port: bool,
    /// Only a program that may call the library has one.
    runtime: Option<Runtime>,
}

impl Code {
    pub(crate) fn new(image: Arc<Image>, isa: RiscV) -> Self {
        let words = || {
            let code = image
                .segments
                .iter()
                .filter(|segment| segment.kind == SegmentKind::Code);
            code.flat_map(|segment| segment.bytes.as_chunks().0)
                .map(|word| u32::from_le_bytes(*word))
        };
        let names_fcsr = |word: u32| {
            word & 0x7F == 0x73 && word >> 12 & 3 != 0 && (1..=3).contains(&(word >> 20))
        };
        let uses_fcsr = words().any(names_fcsr);
        let uses_serial_port = isa.dialect == Dialect::QtRvSim && words().any(serial::is_named_by);
        let runtime =
            (!image.library_units.is_empty()).then(|| Runtime::new(isa.base.platform, &image));
        Self {
            runtime,
            image,
            isa,
            uses_fcsr,
            uses_serial_port,
        }
    }

    fn place(&self, width: Width, base: i64, offset: i64) -> Place {
        let mode = if self.isa.dialect.needs_alignment() {
            Mode::Aligned
        } else {
            Mode::Plain
        };
        Place {
            address: Address::new(self.isa.word(), x(base), offset),
            width,
            mode,
        }
    }

    /// 64 bits need only lie at a multiple of four, which is all that RARS's stack gives them.
    fn checked(out: &mut Lowering, place: Place, failure: &'static Failure) -> Place {
        if place.width != W64 {
            return place;
        }
        if place.mode == Mode::Aligned {
            let mut address = place.address.base;
            if !place.address.offset.is_multiple_of(4) {
                address = out.temporary();
                out.lea(address, place.address);
            }
            out.fault_if(Test::new(Cond::SomeBits, W32, address, 3), failure);
        }
        Place {
            mode: Mode::Plain,
            ..place
        }
    }

    fn integer_place(&self, out: &mut Lowering, width: Width, base: i64, offset: i64) -> Place {
        Self::checked(out, self.place(width, base, offset), &MISALIGNED_DOUBLEWORD)
    }

    fn float_place(&self, out: &mut Lowering, format: Format, base: i64, offset: i64) -> Place {
        let width = if format == Format::Single { W32 } else { W64 };
        Self::checked(out, self.place(width, base, offset), &MISALIGNED_DOUBLE)
    }

    fn access(&self, out: &mut Lowering, pc: u64, place: Place, op: Op) {
        if self.uses_serial_port {
            serial::lower_access(out, pc + 4, place.address, op);
        } else {
            out.push(op);
        }
    }
}

impl Program for Code {
    fn lower(&self, pc: u64, out: &mut Lowering) -> Result<(), Stop> {
        if let Some(runtime) = &self.runtime
            && runtime.lower(pc, Trap::Library(pc).number(), out)?
        {
            return Ok(());
        }
        let decoded = self.isa.base.syntax.table.fetch(&self.image, pc)?;
        let [a, b, c, d, _] = decoded.values;
        let full = self.isa.word();
        let word = |value: i64| value as u64 & full.mask();
        let upper = || i64::from((b << 12) as i32);
        match decoded.instruction.action {
            Action::Compute(op) => out.alu(op, full, x(a), x(b), x(c)),
            Action::ComputeImmediate(Alu::Add) if c == 0 => out.mov(full, x(a), x(b)),
            Action::ComputeImmediate(op) => out.alu(op, full, x(a), x(b), word(c)),
            Action::ComputeWord(op) => compute_word(out, op, x(a), x(b), x(c).into()),
            Action::ComputeWordImmediate(op) => {
                compute_word(out, op, x(a), x(b), u64::from(c as u32).into());
            }
            Action::Set(cond) => out.compare(x(a), Test::new(cond, full, x(b), x(c))),
            Action::SetImmediate(cond) => out.compare(x(a), Test::new(cond, full, x(b), word(c))),
            Action::MultiplyHighMixed => {
                let function: Function = match full {
                    W64 => |a, b, _, _| ((i128::from(a as i64) * i128::from(b)) >> 64) as u64,
                    _ => |a, b, _, _| ((W32.signed(a) * b as i64) >> 32) as u64,
                };
                out.compute(full, x(a), &[x(b).into(), x(c).into()], function);
            }
            Action::LoadUpper => out.mov(full, x(a), word(upper())),
            Action::AddUpperToPc => out.mov(full, x(a), word(pc as i64 + upper())),
            Action::Branch(cond) => out.branch(Test::new(cond, full, x(a), x(b)), word(c)),
            Action::JumpAndLink => jump(out, full, pc, x(a), word(b).into()),
            Action::JumpAndLinkRegister => {
                let target = out.temporary();
                out.alu(Alu::Add, full, target, x(c), word(b));
                out.alu(Alu::And, full, target, target, word(!1));
                jump(out, full, pc, x(a), target.into());
                if (x(a), b, x(c)) == (Slot::ZERO, 0, RA) {
                    out.set_flow(Flow::Return);
                }
            }
            action @ (Action::Load(width) | Action::LoadUnsigned(width)) => {
                let place = self.integer_place(out, width, c, b);
                let signed = (matches!(action, Action::Load(_)) && width != full).then_some(full);
                self.access(
                    out,
                    pc,
                    place,
                    Op::Load {
                        to: x(a),
                        place,
                        signed,
                    },
                );
            }
            Action::Store(width) => {
                let place = self.integer_place(out, width, c, b);
                self.access(
                    out,
                    pc,
                    place,
                    Op::Store {
                        from: x(a).into(),
                        place,
                    },
                );
            }
            Action::LoadFloat(format) => {
                let place = self.float_place(out, format, c, b);
                out.load(f(a), place);
                if format == Format::Single {
                    out.alu(Alu::Or, W64, f(a), f(a), float::BOX);
                }
            }
            Action::StoreFloat(format) => {
                let place = self.float_place(out, format, c, b);
                out.store(place, f(a));
            }
            Action::Float(operation, format) => {
                float::lower(out, operation, format, decoded.values, self.uses_fcsr);
                if full == W64 && matches!(operation, Operation::ToSigned | Operation::ToUnsigned) {
                    out.extend(W32, W64, x(a), x(a));
                }
            }
            Action::LoadReserved(width) => atomic::load(out, full, width, x(a), x(c)),
            Action::StoreConditional(width) => atomic::store(out, full, width, [a, b, d].map(x)),
            Action::Atomic(update, width) => {
                atomic::update(out, full, width, update, [a, b, d].map(x))
            }
            Action::MoveToInteger(Format::Single) if full == W64 => {
                out.extend(W32, W64, x(a), f(b))
            }
            Action::MoveToInteger(_) => out.mov(full, x(a), f(b)),
            Action::MoveToFloat(Format::Double) => out.mov(W64, f(a), x(b)),
            Action::MoveToFloat(Format::Single) => out.alu(Alu::Or, W64, f(a), x(b), float::BOX),
            Action::Control { change, immediate } => {
                let source = if immediate {
                    word(c).into()
                } else {
                    x(c).into()
                };
                let writes = change == Change::Write || c != 0;
                control::lower(out, full, a, b, change, writes.then_some(source))?;
                if writes {
                    handler::lower_change(out, b);
                }
            }
            Action::EnvironmentCall => out.trap(Trap::System.number()),
            Action::Break if self.isa.dialect == Dialect::QtRvSim => out.push(Op::Halt),
            Action::Break | Action::Nothing => {}
            Action::Wait => out.trap(Trap::Wait.number()),
            Action::ReturnFromTrap(control::UEPC) => out.trap(Trap::LeaveHandler.number()),
            Action::ReturnFromTrap(csr) => out.jump(control::slot(csr)?),
            Action::Unimplemented => {
                return Err(Stop::fault(
                    FaultKind::BadJump,
                    "the program reached `unimp`, which marks a place that it should never reach",
                ));
            }
        }
        Ok(())
    }

    fn trap(&self, number: u32, guest: &mut Guest<'_>) -> Result<(), Stop> {
        calls::run(
            Trap::numbered(number),
            self.isa,
            self.runtime.as_ref(),
            guest,
        )
    }
}

/// RV64's operations on 32 bits, whose result fills the register with its sign.
fn compute_word(out: &mut Lowering, op: Alu, to: Slot, left: Slot, right: Value) {
    match (op, right) {
        (_, Value::Const(0)) => out.extend(W32, W64, to, left),
        // The sign is known to be clear.
        (Alu::Shr, Value::Const(_)) => out.alu(op, W32, to, left, right),
        _ => {
            out.alu(op, W32, to, left, right);
            out.extend(W32, W64, to, to);
        }
    }
}

fn jump(out: &mut Lowering, word: Width, pc: u64, link: Slot, target: Value) {
    if link != Slot::ZERO {
        out.mov(word, link, pc + 4);
    }
    if link == RA {
        out.set_flow(Flow::Call);
    }
    out.jump(target);
}
