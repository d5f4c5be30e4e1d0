//! The flags, kept lazily. An instruction that sets them only records what it did, in three slots.
//! Where the next instruction knows that record, a condition becomes one plain comparison.

use super::{C, Condition, N, V, Z};
use crate::machine::{Alu, Cond, Guest, Lowering, Slot, State, Test, Value, Width};

const RECIPE: Slot = Slot(Slot::FIRST_FLAG);
const LEFT: Slot = Slot(Slot::FIRST_FLAG + 1);
const RIGHT: Slot = Slot(Slot::FIRST_FLAG + 2);
const RECORD: [Value; 3] = [Value::Slot(RECIPE), Value::Slot(LEFT), Value::Slot(RIGHT)];

/// What last set the flags, and so what its two recorded operands mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    /// The first operand holds the flags themselves.
    Explicit,
    Add,
    /// Follows `Add`, so that adding the carry to a recipe chooses between them.
    AddAndOne,
    /// Comes before `Sub` for the same reason.
    SubAndOne,
    Sub,
    /// A result, which gives N and Z, and flags from which C and V are taken.
    Logical,
    /// A conditional comparison whose condition failed. The recipe itself holds the flags.
    Otherwise,
    /// One whose condition held. It follows `Otherwise`, so a recipe's lowest bit tells which.
    SubIf,
}

/// Where a recipe holds the flags for `Otherwise`.
const OTHERWISE_SHIFT: u32 = 4;

fn pack(source: Source, width: Width) -> u64 {
    source as u64 | u64::from(width == Width::W64) << 3
}

fn unpack(recipe: u64) -> (Source, Width) {
    use Source::{Add, AddAndOne, Explicit, Logical, Otherwise, Sub, SubAndOne, SubIf};
    let sources = [
        Explicit, Add, AddAndOne, SubAndOne, Sub, Logical, Otherwise, SubIf,
    ];
    let source = sources[recipe as usize & 7];
    let is_wide = recipe & 8 != 0;
    (source, if is_wide { Width::W64 } else { Width::W32 })
}

fn evaluate(recipe: u64, left: u64, right: u64) -> u64 {
    let (source, width) = unpack(recipe);
    let flag_if = |holds: bool, flag: u64| flag * u64::from(holds);
    let is_negative = |bits: u64| width.signed(bits) < 0;
    let of_result =
        |bits: u64| flag_if(is_negative(bits), N) | flag_if(bits & width.mask() == 0, Z);
    let (right, carry) = match source {
        Source::Explicit => return left & 15,
        Source::Otherwise => return recipe >> OTHERWISE_SHIFT & 15,
        Source::Logical => return of_result(left) | right & (C | V),
        Source::Add => (right, 0),
        Source::AddAndOne => (right, 1),
        Source::SubAndOne => (!right, 0),
        Source::Sub | Source::SubIf => (!right, 1),
    };
    let sum = left.wrapping_add(right).wrapping_add(carry);
    of_result(sum)
        | flag_if(is_negative(left & right | (left | right) & !sum), C)
        | flag_if(is_negative((left ^ sum) & (right ^ sum)), V)
}

/// What is certain of the flags at an instruction. It travels in [`Lowering::memo`].
#[derive(Clone, Copy)]
pub(crate) struct Flags {
    source: Option<Source>,
    width: Width,
    /// With `SubIf`, which here stands for `Otherwise` too, the flags of the latter.
    otherwise: u64,
    /// The register that still holds the result which set the flags. Clear it when that is written.
    pub result: Option<Slot>,
}

impl Flags {
    /// The first slot of its class that the record leaves free.
    pub(crate) const FIRST_FREE: u8 = RIGHT.0 + 1;
    pub(crate) const UNKNOWN: Self = Self {
        source: None,
        width: Width::W32,
        otherwise: 0,
        result: None,
    };

    pub(crate) fn from_memo([recipe, result, otherwise, is_known]: [u64; 4]) -> Self {
        let (source, width) = unpack(recipe);
        let result = result.checked_sub(1).map(|slot| Slot(slot as u8));
        Self {
            source: (is_known != 0).then_some(source),
            width,
            otherwise,
            result,
        }
    }

    pub(crate) fn memo(self) -> [u64; 4] {
        let result = self.result.map_or(0, |slot| u64::from(slot.0) + 1);
        let recipe = self.source.map_or(0, |source| pack(source, self.width));
        [recipe, result, self.otherwise, self.source.is_some().into()]
    }

    pub(crate) fn of_state(state: &State) -> u64 {
        evaluate(state.slots[RECIPE], state.slots[LEFT], state.slots[RIGHT])
    }

    /// Does the work of [`crate::isa::Isa::flags`].
    pub(crate) fn named(state: &State) -> Vec<(&'static str, bool)> {
        let flags = Self::of_state(state);
        let each = [("N", N), ("Z", Z), ("C", C), ("V", V)];
        each.map(|(name, flag)| (name, flags & flag != 0)).into()
    }

    /// Sets them from within a system or library call.
    pub(crate) fn give(guest: &mut Guest<'_>, flags: u64) {
        guest.set(RECIPE, Source::Explicit as u64);
        guest.set(LEFT, flags);
        guest.set(RIGHT, 0);
    }

    /// Sets the flags. Call it before overwriting a register that `left` or `right` stands for.
    pub(crate) fn record(
        &mut self,
        out: &mut Lowering,
        source: Source,
        width: Width,
        [left, right]: [Value; 2],
    ) {
        *self = Self {
            source: Some(source),
            width,
            ..Self::UNKNOWN
        };
        out.mov(Width::W64, RECIPE, pack(source, width));
        out.mov(width, LEFT, left);
        if right != RIGHT.into() {
            out.mov(width, RIGHT, right);
        }
    }

    pub(crate) fn record_explicit(&mut self, out: &mut Lowering, flags: Value) {
        self.record(out, Source::Explicit, Width::W32, [flags, 0.into()]);
    }

    /// As [`Self::record`] of `Add` or `SubAndOne`, with the carry (0 or 1) added in.
    pub(crate) fn record_with_carry(
        &mut self,
        out: &mut Lowering,
        (source, carry): (Source, Slot),
        width: Width,
        operands: [Value; 2],
    ) {
        self.record(out, source, width, operands);
        out.alu(Alu::Add, Width::W64, RECIPE, carry, pack(source, width));
        *self = Self::UNKNOWN;
    }

    /// As [`Self::record`] of `Sub` if `truth` is 1. If it is 0, the flags are `otherwise`.
    pub(crate) fn record_subtraction_if(
        &mut self,
        out: &mut Lowering,
        (truth, otherwise): (Slot, u64),
        width: Width,
        operands: [Value; 2],
    ) {
        self.record(out, Source::SubIf, width, operands);
        let recipe = pack(Source::Otherwise, width) | otherwise << OTHERWISE_SHIFT;
        out.alu(Alu::Add, Width::W32, RECIPE, truth, recipe);
        self.otherwise = otherwise;
    }

    /// A value whose C and V bits are those of the flags.
    pub(crate) fn carry_and_overflow(self, out: &mut Lowering) -> Slot {
        match self.source {
            Some(Source::Logical) => RIGHT,
            _ => self.all(out),
        }
    }

    /// All four, as bits.
    pub(crate) fn all(self, out: &mut Lowering) -> Slot {
        let flags = out.temporary();
        out.compute(Width::W64, flags, &RECORD, |recipe, left, right, _| {
            evaluate(recipe, left, right)
        });
        flags
    }

    /// 1 if the condition holds, or else 0.
    pub(crate) fn truth(self, out: &mut Lowering, condition: Condition) -> Slot {
        let (test, truth) = (self.test(out, condition), out.temporary());
        out.compare(truth, test);
        truth
    }

    pub(crate) fn test(self, out: &mut Lowering, condition: Condition) -> Test {
        let width = self.width;
        let on_result = condition.on_result();
        if let (Some(result), Some(cond)) = (self.result, on_result) {
            return Test::new(cond, width, out.glance_at(result), 0);
        }
        let value = out.temporary();
        match (self.source, condition.after_subtraction(), on_result) {
            (Some(Source::Explicit), ..) if let Some(test) = condition.of_one_flag(LEFT) => test,
            (Some(Source::Explicit), ..) => {
                let truths = (0..16).map(|flags| u64::from(condition.holds(flags)) << flags);
                out.alu(
                    Alu::Shr,
                    Width::W32,
                    value,
                    truths.sum::<u64>() * 0x1_0001,
                    LEFT,
                );
                Test::new(Cond::SomeBits, Width::W32, value, 1)
            }
            (Some(Source::Sub), Some(cond), _) => Test::new(cond, width, LEFT, RIGHT),
            (Some(Source::SubIf), Some(cond), _) => {
                // The usual answer is that of `otherwise`, and only a comparison can overturn it.
                let (overturns, answer) = match condition.holds(self.otherwise) {
                    true => (cond.negated(), Cond::NoBits),
                    false => (cond, Cond::SomeBits),
                };
                out.compare(value, Test::new(overturns, width, LEFT, RIGHT));
                Test::new(answer, Width::W32, RECIPE, value)
            }
            (Some(Source::Logical), _, Some(cond)) => Test::new(cond, width, LEFT, 0),
            (Some(Source::Sub | Source::Add), _, Some(cond)) => {
                let is_sum = self.source == Some(Source::Add);
                let op = if is_sum { Alu::Add } else { Alu::Sub };
                out.alu(op, width, value, LEFT, RIGHT);
                Test::new(cond, width, value, 0)
            }
            // A sum carries if it is less than what was added.
            (Some(Source::Add), Some(cond @ (Cond::GeU | Cond::LtU)), _) => {
                out.alu(Alu::Add, width, value, LEFT, RIGHT);
                Test::new(cond.negated(), width, value, RIGHT)
            }
            _ => {
                let [recipe, left, right] = RECORD;
                let arguments = [recipe, left, right, u64::from(condition.0).into()];
                out.compute(Width::W64, value, &arguments, |recipe, a, b, condition| {
                    Condition(condition as u8)
                        .holds(evaluate(recipe, a, b))
                        .into()
                });
                Test::new(Cond::Ne, Width::W32, value, 0)
            }
        }
    }
}
