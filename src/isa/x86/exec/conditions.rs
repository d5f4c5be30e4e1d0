//! Recording the flags, testing them, and the instructions that do nothing else.

use iced_x86::{ConditionCode, Mnemonic};

use super::Lowerer;
use super::flags::{self, ALWAYS_SET, CARRY, DIRECTION, OVERFLOW, Recipe, STATUS, Source};
use super::operand::Operand;
use crate::isa::x86::registers::{
    BACKWARDS, FLAG_LEFT, FLAG_RECIPE, FLAG_RECORD, FLAG_RIGHT, IDLE_FLAGS, RAX, RDX,
};
use crate::machine::{Alu, Cond, Precision, Slot, Test, Value, Width};

/// Nested task, and the bit whose toggling shows that `cpuid` exists.
const IDLE: u64 = 1 << 14 | 1 << 21;

/// What is certain at an instruction because of those that must have run just before it.
#[derive(Clone, Copy)]
pub(crate) struct Known {
    /// The explicit recipe also stands for an unknown one.
    pub recipe: Recipe,
    /// The register that still holds the result which set the flags.
    pub result: Option<Slot>,
    /// How `rdx` is a mere extension of `rax`, if it is.
    pub upper_half: Option<UpperHalf>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum UpperHalf {
    Zero,
    Sign(Width),
}

impl Known {
    pub(crate) const NOTHING: Self = Self {
        recipe: Recipe::EXPLICIT,
        result: None,
        upper_half: None,
    };

    pub(crate) fn unpack([recipe, result, upper_half, _]: [u64; 4]) -> Self {
        Self {
            recipe: Recipe::unpack(recipe),
            result: result.checked_sub(1).map(|slot| Slot(slot as u8)),
            upper_half: match upper_half {
                0 => None,
                1 => Some(UpperHalf::Zero),
                sign => Some(UpperHalf::Sign(Width::ALL[sign as usize % 4])),
            },
        }
    }

    pub(crate) fn packed(self) -> [u64; 4] {
        let result = self.result.map_or(0, |slot| u64::from(slot.0) + 1);
        let upper_half = match self.upper_half {
            None => 0,
            Some(UpperHalf::Zero) => 1,
            Some(UpperHalf::Sign(width)) => 4 + width as u64,
        };
        [self.recipe.packed(), result, upper_half, 0]
    }

    /// What is still certain once the registers in this set have been written.
    pub(crate) fn surviving(self, written: u64) -> Self {
        let intact = |slot: Slot| written >> slot.0 & 1 == 0;
        let still_holds =
            |half: &UpperHalf| intact(RDX) && (*half == UpperHalf::Zero || intact(RAX));
        Self {
            result: self.result.filter(|&slot| intact(slot)),
            upper_half: self.upper_half.filter(still_holds),
            ..self
        }
    }
}

/// The comparison of a subtraction's operands that a condition amounts to.
fn after_subtraction(condition: ConditionCode) -> Option<Cond> {
    Some(match condition {
        ConditionCode::e => Cond::Eq,
        ConditionCode::ne => Cond::Ne,
        ConditionCode::b => Cond::LtU,
        ConditionCode::ae => Cond::GeU,
        ConditionCode::be => Cond::LeU,
        ConditionCode::a => Cond::GtU,
        ConditionCode::l => Cond::Lt,
        ConditionCode::ge => Cond::Ge,
        ConditionCode::le => Cond::Le,
        ConditionCode::g => Cond::Gt,
        ConditionCode::o => Cond::SubOverflows,
        ConditionCode::no => Cond::SubFits,
        _ => return None,
    })
}

/// The comparison of any result with zero that a condition amounts to.
fn on_result(condition: ConditionCode) -> Option<Cond> {
    Some(match condition {
        ConditionCode::e => Cond::Eq,
        ConditionCode::ne => Cond::Ne,
        ConditionCode::s => Cond::Lt,
        ConditionCode::ns => Cond::Ge,
        _ => return None,
    })
}

fn condition_holds(recipe: u64, left: u64, right: u64, condition: u64) -> u64 {
    let condition = ConditionCode::try_from(condition as usize).unwrap_or_default();
    flags::holds(condition, flags::evaluate(recipe, left, right)).into()
}

const RECORD: [Value; 3] = [
    Value::Slot(FLAG_RECIPE),
    Value::Slot(FLAG_LEFT),
    Value::Slot(FLAG_RIGHT),
];

impl Lowerer<'_> {
    /// Sets the flags. Call it before overwriting a register that `left` or `right` stands for.
    pub(super) fn record(
        &mut self,
        source: Source,
        width: Width,
        left: impl Into<Value>,
        right: impl Into<Value>,
    ) {
        (self.after.recipe, self.after.result) = (Recipe { source, width }, None);
        self.out
            .mov(Width::W64, FLAG_RECIPE, self.after.recipe.packed());
        self.out.mov(width, FLAG_LEFT, left);
        self.out.mov(width, FLAG_RIGHT, right);
    }

    /// Sets the flags as a logical operation with this result does.
    pub(super) fn record_result(&mut self, width: Width, result: impl Into<Value>) {
        self.record(Source::Sub, width, result, 0);
    }

    pub(super) fn record_explicit(&mut self, flags: impl Into<Value>) {
        self.record(Source::Explicit, Width::W16, flags, 0);
    }

    /// Sets the flags as `record` does, unless `condition` is zero.
    pub(super) fn record_if(&mut self, condition: Slot, recipe: Recipe, left: Value, right: Value) {
        let (left, right) = (
            self.copy(recipe.width, left),
            self.copy(recipe.width, right),
        );
        let record = [recipe.packed().into(), left.into(), Value::Slot(right)];
        for (slot, value) in FLAG_RECORD.into_iter().zip(record) {
            self.out.select(Width::W64, slot, condition, value, slot);
        }
        self.after = Known::NOTHING;
    }

    pub(super) fn status_flags(&mut self) -> Slot {
        self.compute(Width::W64, &RECORD, |recipe, left, right, _| {
            flags::evaluate(recipe, left, right)
        })
    }

    /// The present flags, with those in `changed` taken from `values`.
    pub(super) fn flags_with(&mut self, changed: u64, values: impl Into<Value>) -> Slot {
        let old = self.status_flags();
        let kept = self.alu(Alu::And, Width::W32, old, !changed);
        let new = self.alu(Alu::And, Width::W32, values, changed);
        self.alu(Alu::Or, Width::W32, kept, new)
    }

    pub(super) fn change_flags(&mut self, changed: u64, values: impl Into<Value>) {
        let flags = self.flags_with(changed, values);
        self.record_explicit(flags);
    }

    /// The carry flag, as 0 or 1.
    pub(super) fn carry(&mut self) -> Slot {
        match self.before.recipe.source {
            Source::Increment | Source::Decrement => self.copy(Width::W8, FLAG_RIGHT),
            _ => self.truth(ConditionCode::b),
        }
    }

    pub(super) fn truth(&mut self, condition: ConditionCode) -> Slot {
        let (test, truth) = (self.test(condition), self.out.temporary());
        self.out.compare(truth, test);
        truth
    }

    /// Where the instruction that set the flags is known, this is mostly one plain comparison.
    pub(super) fn test(&mut self, condition: ConditionCode) -> Test {
        let Recipe { source, width } = self.before.recipe;
        if let (Some(result), Some(cond)) = (self.before.result, on_result(condition)) {
            return Test::new(cond, width, result, 0);
        }
        match (source, after_subtraction(condition), on_result(condition)) {
            (Source::Sub, Some(cond), _) => Test::new(cond, width, FLAG_LEFT, FLAG_RIGHT),
            (Source::Sub | Source::Add, _, Some(cond)) => {
                let op = if source == Source::Add {
                    Alu::Add
                } else {
                    Alu::Sub
                };
                Test::new(cond, width, self.alu(op, width, FLAG_LEFT, FLAG_RIGHT), 0)
            }
            (Source::Add, Some(cond @ (Cond::LtU | Cond::GeU)), _) => {
                let sum = self.alu(Alu::Add, width, FLAG_LEFT, FLAG_RIGHT);
                Test::new(cond, width, sum, FLAG_RIGHT)
            }
            (Source::CompareFloats, ..) => {
                let outcomes = flags::ORDERS.map(|it| flags::holds(condition, it.into()).into());
                let (precision, holds) = (
                    Precision::double_if(width == Width::W64),
                    self.out.temporary(),
                );
                self.out.order(
                    precision,
                    holds,
                    [FLAG_LEFT.into(), FLAG_RIGHT.into()],
                    outcomes,
                );
                Test::new(Cond::Ne, Width::W32, holds, 0)
            }
            (Source::Increment | Source::Decrement, _, Some(cond)) => {
                Test::new(cond, width, FLAG_LEFT, 0)
            }
            _ => {
                let [recipe, left, right] = RECORD;
                let arguments = [recipe, left, right, Value::Const(condition as u64)];
                let holds = self.compute(Width::W64, &arguments, condition_holds);
                Test::new(Cond::Ne, Width::W64, holds, 0)
            }
        }
    }

    pub(super) fn whole_flags(&mut self) -> Slot {
        let arguments = [
            self.status_flags().into(),
            BACKWARDS.into(),
            IDLE_FLAGS.into(),
        ];
        self.compute(Width::W32, &arguments, |status, backwards, idle, _| {
            status | (backwards * DIRECTION) | idle | ALWAYS_SET
        })
    }

    pub(super) fn set_whole_flags(&mut self, width: Width, flags: Slot) {
        self.record_explicit(flags);
        self.out.compare(
            BACKWARDS,
            Test::new(Cond::SomeBits, width, flags, DIRECTION),
        );
        let idle = self.alu(Alu::And, width, flags, IDLE);
        self.out.insert(width, 0, IDLE_FLAGS, idle);
    }

    pub(super) fn conditional(&mut self) -> Option<()> {
        let condition = self.instruction.condition_code();
        match self.instruction.mnemonic() {
            Mnemonic::Clc => self.change_flags(CARRY, 0),
            Mnemonic::Stc => self.change_flags(CARRY, CARRY),
            Mnemonic::Cmc => {
                let clear = self.truth(ConditionCode::ae);
                self.change_flags(CARRY, clear);
            }
            Mnemonic::Cld => self.out.mov(Width::W64, BACKWARDS, 0),
            Mnemonic::Std => self.out.mov(Width::W64, BACKWARDS, 1),
            Mnemonic::Lahf => {
                let flags = self.whole_flags();
                self.write(Operand::high_byte(RAX), flags);
            }
            Mnemonic::Sahf => {
                let flags = self.read(Operand::high_byte(RAX));
                self.change_flags(STATUS & !OVERFLOW, flags);
            }
            _ if condition == ConditionCode::None => return None,
            _ if self.instruction.op_count() == 1 => {
                let (to, test) = (self.operand(0), self.test(condition));
                self.produce(to, |this, slot| this.out.compare(slot, test));
            }
            _ if self.instruction.op_count() == 2 => {
                let (to, new) = (self.operand(0), self.read_operand(1));
                let (old, holds) = (self.read(to), self.truth(condition));
                self.produce(to, |this, slot| {
                    this.out.select(to.width(), slot, holds, new, old)
                });
            }
            _ => return None,
        }
        Some(())
    }
}
