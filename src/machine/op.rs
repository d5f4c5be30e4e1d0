//! The micro-operations that every instruction is lowered to.

use smallvec::{SmallVec, smallvec};

use super::{Alu, Cond, FaultKind, Real, Slot, Slots, Width};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Slot(Slot),
    Const(u64),
}

impl From<Slot> for Value {
    fn from(slot: Slot) -> Self {
        Value::Slot(slot)
    }
}

impl From<u64> for Value {
    fn from(constant: u64) -> Self {
        Value::Const(constant)
    }
}

impl Value {
    #[inline(always)]
    pub fn read(self, slots: &Slots) -> u64 {
        match self {
            Value::Slot(slot) => slots[slot],
            Value::Const(constant) => constant,
        }
    }
}

/// `base + (index << shift) + offset`, wrapped to `width`, which is `W32` or `W64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Address {
    pub base: Slot,
    pub index: Slot,
    pub shift: u8,
    pub offset: u64,
    pub width: Width,
}

impl Address {
    pub fn new(width: Width, base: Slot, offset: i64) -> Self {
        Self {
            base,
            index: Slot::ZERO,
            shift: 0,
            offset: offset as u64,
            width,
        }
    }

    pub fn indexed(self, index: Slot, shift: u8) -> Self {
        Self {
            index,
            shift,
            ..self
        }
    }

    pub fn plus(self, bytes: i64) -> Self {
        Self {
            offset: self.offset.wrapping_add_signed(bytes),
            ..self
        }
    }

    #[inline(always)]
    pub(crate) fn resolve(&self, slots: &Slots) -> u64 {
        Self::sum(
            self.width,
            slots[self.base],
            slots[self.index] << self.shift,
            self.offset,
        )
    }

    #[inline(always)]
    pub(super) fn sum(width: Width, base: u64, scaled_index: u64, offset: u64) -> u64 {
        base.wrapping_add(scaled_index).wrapping_add(offset) & width.mask()
    }
}

/// How a load or store is checked and counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Any address will do.
    Plain,
    /// The address must be a multiple of the width.
    Aligned,
    /// More of the access just before, as in the upper half of 16 bytes. It costs nothing unless
    /// it reaches a further cache line.
    Continued,
    /// Costs nothing and leaves the caches alone, as when a partial store reads what it keeps.
    Free,
}

impl Mode {
    /// Whether an access is always counted, whichever lines it touches.
    pub(super) fn is_counted(self) -> bool {
        matches!(self, Mode::Plain | Mode::Aligned)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub address: Address,
    pub width: Width,
    pub mode: Mode,
}

impl Place {
    /// What a load makes of the value that it finds here.
    #[inline(always)]
    pub(super) fn extended(self, value: u64, signed: Option<Width>) -> u64 {
        signed.map_or(value, |into| self.width.signed(value) as u64 & into.mask())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Test {
    pub cond: Cond,
    pub width: Width,
    pub a: Value,
    pub b: Value,
}

impl Test {
    pub(crate) const ALWAYS: Test = Test {
        cond: Cond::Eq,
        width: Width::W64,
        a: Value::Const(0),
        b: Value::Const(0),
    };

    pub fn new(cond: Cond, width: Width, a: impl Into<Value>, b: impl Into<Value>) -> Self {
        Self {
            cond,
            width,
            a: a.into(),
            b: b.into(),
        }
    }

    pub(crate) fn negated(self) -> Self {
        Self {
            cond: self.cond.negated(),
            ..self
        }
    }

    #[inline(always)]
    pub fn holds(&self, slots: &Slots) -> bool {
        self.cond
            .holds(self.width, self.a.read(slots), self.b.read(slots))
    }
}

/// A pure function, for whatever is too rare for an operation of its own: square roots, vector
/// lanes, odd flags. A closure that captures nothing will do. It must not panic.
pub type Function = fn(u64, u64, u64, u64) -> u64;

/// A fault that an instruction can raise, in words for a student.
#[derive(Debug, PartialEq, Eq)]
pub struct Failure {
    pub kind: FaultKind,
    pub message: &'static str,
    pub help: Option<&'static str>,
}

#[derive(Clone, Copy, Debug)]
pub enum Op {
    /// Zero-extends from `width`.
    Move {
        to: Slot,
        from: Value,
        width: Width,
    },
    /// Sign-extends from `width` to `into`.
    Extend {
        to: Slot,
        from: Value,
        width: Width,
        into: Width,
    },
    /// Replaces `width` bits of `to`, from bit `shift` up, and keeps the rest.
    Insert {
        to: Slot,
        from: Value,
        width: Width,
        shift: u8,
    },
    Alu {
        op: Alu,
        width: Width,
        to: Slot,
        a: Value,
        b: Value,
    },
    Lea {
        to: Slot,
        address: Address,
    },
    /// Writes 1 or 0.
    Compare {
        to: Slot,
        test: Test,
    },
    /// Writes `yes` unless `condition` is zero. `width` is that of `yes` and `no`.
    Select {
        to: Slot,
        condition: Slot,
        yes: Value,
        no: Value,
        width: Width,
    },
    /// The arguments and the result are all cut to `width`.
    Compute {
        to: Slot,
        /// With this, the function is asked only about NaNs.
        real: Option<Real>,
        function: Function,
        args: [Value; 4],
        width: Width,
    },
    /// Zero-extends, or sign-extends to the width in `signed`.
    Load {
        to: Slot,
        place: Place,
        signed: Option<Width>,
    },
    Store {
        from: Value,
        place: Place,
    },
    /// Skips the rest of the instruction if it is taken.
    Branch {
        test: Test,
        target: u64,
    },
    /// Ends the instruction.
    Jump {
        target: Value,
    },
    FaultIf {
        test: Test,
        failure: &'static Failure,
    },
    /// Calls [`super::Program::trap`], and ends the instruction.
    Trap {
        number: u32,
    },
    /// Ends the program with status 0.
    Halt,
    /// Records the stack's depth. The engine adds one to whatever moves the stack pointer.
    WatchStack,
}

type Values<'a> = SmallVec<[(&'a mut Value, Width); 4]>;

impl Op {
    pub fn written(&self) -> Option<Slot> {
        let mut op = *self;
        op.written_mut().copied()
    }

    pub(super) fn written_mut(&mut self) -> Option<&mut Slot> {
        match self {
            Op::Move { to, .. }
            | Op::Extend { to, .. }
            | Op::Insert { to, .. }
            | Op::Alu { to, .. }
            | Op::Lea { to, .. }
            | Op::Compare { to, .. }
            | Op::Select { to, .. }
            | Op::Compute { to, .. }
            | Op::Load { to, .. } => Some(to),
            _ => None,
        }
    }

    /// The same on other slots.
    pub(super) fn renamed(mut self, mut rename: impl FnMut(Slot) -> Slot) -> Self {
        let mut change = |slot: &mut Slot| *slot = rename(*slot);
        let (values, address) = self.operands();
        for (value, _) in values {
            if let Value::Slot(slot) = value {
                change(slot);
            }
        }
        if let Some(Address { base, index, .. }) = address {
            change(base);
            change(index);
        }
        if let Op::Select { condition, .. } = &mut self {
            change(condition);
        }
        self.written_mut().map(change);
        self
    }

    /// The width that its result is zero-extended from, if it replaces a whole slot.
    pub(super) fn result_width(&self) -> Option<Width> {
        match *self {
            Op::Move { width, .. }
            | Op::Alu { width, .. }
            | Op::Select { width, .. }
            | Op::Compute { width, .. } => Some(width),
            Op::Extend { into, .. } => Some(into),
            Op::Lea { address, .. } => Some(address.width),
            Op::Compare { .. } => Some(Width::W8),
            Op::Load { place, signed, .. } => Some(signed.unwrap_or(place.width)),
            _ => None,
        }
    }

    /// Each slot that is read, and how much of it. `Insert` does not list the slot that it keeps.
    pub fn read(&self) -> SmallVec<[(Slot, Width); 4]> {
        let mut slots = smallvec![];
        let mut op = *self;
        let (values, address) = op.operands();
        for (value, width) in values {
            if let Value::Slot(slot) = *value {
                slots.push((slot, width));
            }
        }
        if let Some(address) = address {
            slots.extend([
                (address.base, address.width),
                (address.index, address.width),
            ]);
        }
        if let Op::Select { condition, .. } = *self {
            slots.push((condition, Width::W64));
        }
        slots.retain(|(slot, _)| *slot != Slot::ZERO);
        slots
    }

    /// The values that are read, each with the width that matters, and the address if any.
    pub(super) fn operands(&mut self) -> (Values<'_>, Option<&mut Address>) {
        match self {
            Op::Move { from, width, .. }
            | Op::Extend { from, width, .. }
            | Op::Insert { from, width, .. } => (smallvec![(from, *width)], None),
            Op::Alu { a, b, width, .. }
            | Op::Select {
                yes: a,
                no: b,
                width,
                ..
            } => (smallvec![(a, *width), (b, *width)], None),
            Op::Compare { test, .. } | Op::Branch { test, .. } | Op::FaultIf { test, .. } => (
                smallvec![(&mut test.a, test.width), (&mut test.b, test.width)],
                None,
            ),
            Op::Compute { args, width, .. } => {
                (args.iter_mut().map(|arg| (arg, *width)).collect(), None)
            }
            Op::Lea { address, .. } => (smallvec![], Some(address)),
            Op::Load { place, .. } => (smallvec![], Some(&mut place.address)),
            Op::Store { from, place } => (smallvec![(from, place.width)], Some(&mut place.address)),
            Op::Jump { target } => (smallvec![(target, Width::W64)], None),
            Op::Trap { .. } | Op::Halt | Op::WatchStack => (smallvec![], None),
        }
    }

    /// What the operation writes, if it does nothing but compute that from slots.
    #[inline(always)]
    pub(crate) fn evaluate(&self, slots: &Slots) -> Option<(Slot, u64)> {
        Some(match *self {
            Op::Move { to, from, width } => (to, from.read(slots) & width.mask()),
            Op::Extend {
                to,
                from,
                width,
                into,
            } => (to, width.signed(from.read(slots)) as u64 & into.mask()),
            Op::Insert {
                to,
                from,
                width,
                shift,
            } => {
                let mask = width.mask() << shift;
                (to, slots[to] & !mask | from.read(slots) << shift & mask)
            }
            Op::Alu {
                op,
                width,
                to,
                a,
                b,
            } => (to, op.apply(width, a.read(slots), b.read(slots))),
            Op::Lea { to, address } => (to, address.resolve(slots)),
            Op::Compare { to, test } => (to, u64::from(test.holds(slots))),
            Op::Select {
                to,
                condition,
                yes,
                no,
                width,
            } => {
                let chosen = if slots[condition] != 0 { yes } else { no };
                (to, chosen.read(slots) & width.mask())
            }
            Op::Compute {
                to,
                real,
                function,
                args,
                width,
            } => {
                let [a, b, c, d] = args.map(|arg| arg.read(slots) & width.mask());
                let usual = real.and_then(|real| real.apply(a, b, c));
                (
                    to,
                    usual.unwrap_or_else(|| function(a, b, c, d)) & width.mask(),
                )
            }
            _ => return None,
        })
    }
}
