//! Moving data, and the stack.

use iced_x86::{Code, Mnemonic};

use super::Lowerer;
use super::conditions::UpperHalf;
use super::flags::{Source, ZERO};
use super::operand::{Operand, argument_width, plain, repeats_register, width_argument};
use crate::isa::x86::registers::{RAX, RBP, RBX, RCX, RDX, RSP};
use crate::machine::{Address, Alu, Cond, Place, Slot, Test, Value, Width};

impl Lowerer<'_> {
    pub(super) fn movement(&mut self) -> Option<()> {
        use Mnemonic::*;
        match self.instruction.mnemonic() {
            Mov | Movzx | Movnti => self.move_zero_extended(),
            Movsx | Movsxd => self.move_sign_extended(),
            Lea => self.load_address(),
            Push => {
                let value = self.read_operand(0);
                self.push(self.stack_item(1), value);
            }
            Pop => self.pop_operand(),
            Pushf | Pushfd | Pushfq => {
                let flags = self.whole_flags();
                self.push(self.stack_item(1), flags);
            }
            Popf | Popfd | Popfq => {
                let flags = self.pop(self.stack_item(1));
                self.set_whole_flags(self.stack_item(1), flags);
            }
            Pusha | Pushad => self.push_all(),
            Popa | Popad => self.pop_all(),
            Enter if self.instruction.code() != Code::Enterw_imm16_imm8 => self.enter(),
            Leave if self.instruction.code() != Code::Leavew => {
                let saved = self.load(plain(Address::new(self.word, RBP, 0), self.word));
                self.out
                    .alu(Alu::Add, self.word, RSP, RBP, self.word.bytes());
                self.out.mov(self.word, RBP, saved);
            }
            Cbw => self.double_accumulator(Width::W8, Width::W16),
            Cwde => self.double_accumulator(Width::W16, Width::W32),
            Cdqe => self.double_accumulator(Width::W32, Width::W64),
            Cwd => self.spread_sign(Width::W16),
            Cdq => self.spread_sign(Width::W32),
            Cqo => self.spread_sign(Width::W64),
            Xchg => self.exchange(),
            Cmpxchg => self.compare_and_exchange(),
            Cmpxchg8b => self.compare_and_exchange_pair(),
            Bswap => self.swap_bytes(0),
            Movbe => self.swap_bytes(1),
            Xlatb => {
                let index = self.copy(Width::W8, RAX);
                let entry = Address::new(self.word, RBX, 0).indexed(index, 0);
                let byte = self.load(plain(entry, Width::W8));
                self.write(Operand::register(RAX, Width::W8), byte);
            }
            _ => return None,
        }
        Some(())
    }

    fn move_zero_extended(&mut self) {
        let (to, from) = (self.operand(0), self.operand(1));
        match from {
            Operand::Memory(place) => _ = self.produce(to, |this, slot| this.out.load(slot, place)),
            _ if self.instruction.mnemonic() == Mnemonic::Movzx => {
                let value = self.read(from);
                self.produce(to, |this, slot| this.out.mov(from.width(), slot, value));
            }
            _ => {
                let value = self.read(from);
                self.write(to, value);
                self.notice_constant(to, value);
            }
        }
    }

    /// Remembers that `rdx` was cleared, which makes a division that follows a simple one.
    pub(super) fn notice_constant(&mut self, to: Operand, value: Value) {
        if to.whole_slot() == Some(RDX) && value == Value::Const(0) {
            self.after.upper_half = Some(UpperHalf::Zero);
        }
    }

    fn move_sign_extended(&mut self) {
        let (to, from) = (self.operand(0), self.operand(1));
        self.produce(to, |this, slot| match from {
            Operand::Memory(place) => this.out.load_signed(to.width(), slot, place),
            _ => {
                let value = this.read(from);
                this.out.extend(from.width(), to.width(), slot, value);
            }
        });
    }

    fn load_address(&mut self) {
        let (to, mut address) = (self.operand(0), self.offset());
        address.width = address.width.min(to.width().max(Width::W32));
        self.produce(to, |this, slot| this.out.lea(slot, address));
    }

    /// The width of each of the `count` items that the instruction pushes or pops.
    fn stack_item(&self, count: u64) -> Width {
        let bytes = u64::from(self.instruction.stack_pointer_increment().unsigned_abs());
        Width::of_bytes(bytes / count).unwrap_or(self.word)
    }

    pub(super) fn on_stack(&self, offset: i64, width: Width) -> Place {
        plain(Address::new(self.word, RSP, offset), width)
    }

    pub(super) fn move_stack(&mut self, bytes: i64) {
        self.out.alu(Alu::Add, self.word, RSP, RSP, bytes as u64);
    }

    pub(super) fn push(&mut self, width: Width, value: impl Into<Value>) {
        let down = -(width.bytes() as i64);
        self.out.store(self.on_stack(down, width), value);
        self.move_stack(down);
    }

    fn pop(&mut self, width: Width) -> Slot {
        let value = self.load(self.on_stack(0, width));
        self.move_stack(width.bytes() as i64);
        value
    }

    fn pop_operand(&mut self) {
        let (width, to) = (self.stack_item(1), self.operand(0));
        if let Some(slot) = to.whole_slot().filter(|&slot| slot != RSP) {
            self.out.load(slot, self.on_stack(0, width));
            self.move_stack(width.bytes() as i64);
        } else {
            let value = self.pop(width);
            self.write(to, value);
        }
    }

    fn push_all(&mut self) {
        let width = self.stack_item(8);
        let size = width.bytes() as i64;
        for number in 0..8 {
            self.out.store(
                self.on_stack(-size * (i64::from(number) + 1), width),
                Slot(number),
            );
        }
        self.move_stack(-8 * size);
    }

    fn pop_all(&mut self) {
        let width = self.stack_item(8);
        let size = width.bytes() as i64;
        for slot in (0..8).rev().map(Slot).filter(|&slot| slot != RSP) {
            let place = self.on_stack(size * (7 - i64::from(slot.0)), width);
            self.produce(Operand::register(slot, width), |this, to| {
                this.out.load(to, place)
            });
        }
        self.move_stack(8 * size);
    }

    fn enter(&mut self) {
        let (word, size) = (self.word, self.word.bytes() as i64);
        let nesting = (self.immediate(1) % 32) as i64;
        self.push(word, RBP);
        let frame = self.copy(word, RSP);
        for level in 1..nesting {
            let outer = self.load(plain(Address::new(word, RBP, -size * level), word));
            self.push(word, outer);
        }
        if nesting > 0 {
            self.push(word, frame);
        }
        self.out.mov(word, RBP, frame);
        self.move_stack(-(self.immediate(0) as i64));
    }

    fn double_accumulator(&mut self, from: Width, into: Width) {
        self.produce(Operand::register(RAX, into), |this, to| {
            this.out.extend(from, into, to, RAX)
        });
    }

    fn spread_sign(&mut self, width: Width) {
        let top_bit = u64::from(width.bits() - 1);
        self.alu_into(
            Operand::register(RDX, width),
            Alu::Sar,
            RAX.into(),
            top_bit.into(),
        );
        self.after.upper_half = Some(UpperHalf::Sign(width));
    }

    fn exchange(&mut self) {
        let (first, second) = (self.operand(0), self.operand(1));
        // Assemblers pad with `xchg ax, ax`, which must not count as a use of the register.
        if repeats_register(self.instruction) && first.width() != Width::W32 {
            return;
        }
        let (old, new) = (self.read(first), self.read(second));
        let old = self.copy(first.width(), old);
        self.write(first, new);
        self.write(second, old);
    }

    /// Writes `new` unless `condition` is zero. Then a register keeps even its upper half.
    fn write_if(&mut self, condition: Slot, to: Operand, new: Value, old: Value) {
        let (width, chosen) = (to.width(), self.out.temporary());
        if let Some(slot) = to.whole_slot() {
            self.out.mov(width, chosen, new);
            self.out.select(Width::W64, slot, condition, chosen, slot);
        } else {
            self.out.select(width, chosen, condition, new, old);
            self.write(to, chosen);
        }
    }

    fn equal(&mut self, width: Width, a: impl Into<Value>, b: impl Into<Value>) -> [Slot; 2] {
        let (test, same) = (Test::new(Cond::Eq, width, a, b), self.out.temporary());
        self.out.compare(same, test);
        [same, self.alu(Alu::Xor, Width::W32, same, 1)]
    }

    fn compare_and_exchange(&mut self) {
        let (to, new) = (self.operand(0), self.read_operand(1));
        let (width, old) = (to.width(), self.read(to));
        let old = self.copy(width, old);
        self.record(Source::Sub, width, RAX, old);
        let [same, differs] = self.equal(width, RAX, old);
        self.write_if(same, to, new, old.into());
        self.write_if(
            differs,
            Operand::register(RAX, width),
            old.into(),
            RAX.into(),
        );
    }

    fn joined(&mut self, high: Slot, low: Slot) -> Slot {
        let pair = self.copy(Width::W32, low);
        self.out.insert(Width::W32, 32, pair, high);
        pair
    }

    fn compare_and_exchange_pair(&mut self) {
        let to = self.operand(0);
        let (old, expected, new) = (self.read(to), self.joined(RDX, RAX), self.joined(RCX, RBX));
        let [same, differs] = self.equal(Width::W64, expected, old);
        self.write_if(same, to, new.into(), old);
        let high = self.alu(Alu::Shr, Width::W64, old, 32);
        self.write_if(differs, Operand::register(RAX, Width::W32), old, RAX.into());
        self.write_if(
            differs,
            Operand::register(RDX, Width::W32),
            high.into(),
            RDX.into(),
        );
        let zero = self.alu(Alu::Mul, Width::W32, same, ZERO);
        self.change_flags(ZERO, zero);
    }

    fn swap_bytes(&mut self, source: u32) {
        let (to, value) = (self.operand(0), self.read_operand(source));
        let arguments = [value, width_argument(to.width())];
        let swapped = self.compute(to.width(), &arguments, |value, width, _, _| {
            value.swap_bytes() >> (64 - argument_width(width).bits())
        });
        self.write(to, swapped);
    }
}
