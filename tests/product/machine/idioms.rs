//! Sequences that the fast engine rewrites or fuses, which random operations would seldom make.

use asmgrade::machine::{
    Address, Alu, Cond, Mode, Op, Place, Precision, Real, RealOp, Slot, Test, Value, Width,
};
use proptest::prelude::*;
use proptest::sample::select;

use super::engines::{LENGTH, TEMPORARY, slot, value, width};
use super::{DATA, RING};

pub fn alu(op: Alu, width: Width, to: Slot, a: impl Into<Value>, b: impl Into<Value>) -> Op {
    let (a, b) = (a.into(), b.into());
    Op::Alu {
        op,
        width,
        to,
        a,
        b,
    }
}

/// With the constants at which a comparison is always or never true, at every width.
fn edgy_test() -> impl Strategy<Value = Test> {
    let edge = (width(), any::<bool>(), -1..=1_i64).prop_map(|(width, signed, by)| {
        Value::Const((width.mask() >> u32::from(signed)).wrapping_add_signed(by))
    });
    (
        select(&Cond::ALL[..]),
        width(),
        slot(),
        prop_oneof![edge, value()],
    )
        .prop_map(|(cond, width, a, b)| Test::new(cond, width, a, b))
}

/// An operation and its second operand; with none, an extension.
fn link() -> impl Strategy<Value = (Option<Alu>, Width, Value)> {
    use Alu::{Add, And, Mul, Sar, Shl, Shr, Sub, Xor};
    let op = select(&[Shl, Shl, Shr, Sar, Mul, Add, Sub, Xor, And][..]);
    let second = prop_oneof![(0..70_u64).prop_map(Value::Const), value()];
    (prop::option::weighted(0.7, op), width(), second)
}

/// The second operation takes the result of the first.
fn chain() -> impl Strategy<Value = Vec<Op>> {
    let between = prop_oneof![Just(TEMPORARY), slot()];
    (link(), link(), slot(), between, slot()).prop_map(|(first, second, from, between, to)| {
        let op = |(op, width, b), to, from: Slot| match op {
            Some(op) => alu(op, width, to, from, b),
            None => Op::Extend {
                to,
                from: from.into(),
                width,
                into: Width::W64,
            },
        };
        vec![op(first, between, from), op(second, to, between)]
    })
}

fn conditional_move() -> impl Strategy<Value = Vec<Op>> {
    let condition = prop_oneof![3 => Just(TEMPORARY), 1 => slot()];
    (edgy_test(), condition, slot(), value(), value(), width()).prop_map(
        |(test, condition, to, yes, no, width)| {
            vec![
                Op::Compare {
                    to: condition,
                    test,
                },
                Op::Select {
                    to,
                    condition,
                    yes,
                    no,
                    width,
                },
            ]
        },
    )
}

/// Flags are recorded, a register changes, and a branch follows.
fn recorded_branch() -> impl Strategy<Value = Vec<Op>> {
    (value(), value(), width(), slot(), edgy_test(), 0..LENGTH).prop_map(
        |(left, right, width, counter, test, index)| {
            vec![
                Op::Move {
                    to: Slot(128),
                    from: left,
                    width,
                },
                Op::Move {
                    to: Slot(129),
                    from: right,
                    width,
                },
                alu(Alu::Add, width, counter, counter, 1),
                Op::Branch {
                    test,
                    target: 4 * index,
                },
            ]
        },
    )
}

/// Words side by side, in any order, near the end of a line, of a page or of the data.
fn block() -> impl Strategy<Value = Vec<Op>> {
    let order = (2..8_u64).prop_flat_map(|count| Just(Vec::from_iter(0..count)).prop_shuffle());
    let end = prop_oneof![8 => Just(64), 8 => Just(4096), 1 => Just(DATA.end - DATA.start)];
    let widths = prop::array::uniform2(select(&[Width::W32, Width::W64][..]));
    (
        order,
        prop::array::uniform8(slot()),
        (end, 0..10_u64),
        widths,
        any::<bool>(),
    )
        .prop_map(|(order, slots, (end, before), [width, wide], stores)| {
            let lowest = DATA.start + end - 4 * before;
            // Some offsets need more than 32 bits.
            let far = u64::from(before == 5) << 40;
            let access = |index: u64| {
                let offset = (lowest + index * width.bytes()).wrapping_sub(far);
                let address = Address::new(wide, TEMPORARY, offset as i64);
                let (place, slot) = (
                    Place {
                        address,
                        width,
                        mode: Mode::Plain,
                    },
                    slots[index as usize],
                );
                match stores {
                    true => Op::Store {
                        from: slot.into(),
                        place,
                    },
                    false => Op::Load {
                        to: slot,
                        place,
                        signed: None,
                    },
                }
            };
            let base = [
                alu(Alu::And, Width::W64, TEMPORARY, slots[7], 8),
                alu(Alu::Add, Width::W64, TEMPORARY, TEMPORARY, far),
            ];
            base.into_iter()
                .chain(order.into_iter().map(access))
                .collect()
        })
}

fn mov(width: Width, to: Slot, from: Slot) -> Op {
    let from = from.into();
    Op::Move { to, from, width }
}

fn insert(shift: u8, to: Slot, from: Slot) -> Op {
    let (from, width) = (from.into(), Width::W32);
    Op::Insert {
        to,
        from,
        width,
        shift,
    }
}

/// Values are split into halves, joined from them, and put in one half of a register.
fn halves() -> impl Strategy<Value = Vec<Op>> {
    use Width::{W32, W64};
    let shuffle = (0..5, slot(), slot(), slot()).prop_map(|(kind, a, b, c)| match kind {
        0 => vec![mov(W32, a, c), alu(Alu::Shr, W64, b, c, 32)],
        1 => vec![
            mov(W32, TEMPORARY, a),
            insert(32, TEMPORARY, b),
            alu(Alu::Mul, W64, c, TEMPORARY, 0x1_0000_0003),
        ],
        2 => vec![
            alu(Alu::Shr, W64, TEMPORARY, a, 32),
            alu(Alu::Add, W32, TEMPORARY, TEMPORARY, b),
            insert(32, c, TEMPORARY),
        ],
        3 => vec![alu(Alu::Sub, W32, TEMPORARY, a, b), insert(0, c, TEMPORARY)],
        _ => vec![
            alu(Alu::Sub, W64, TEMPORARY, a, 7),
            mov(W32, b, TEMPORARY),
            alu(Alu::Shr, W64, c, TEMPORARY, 32),
            mov(W32, a, b),
            insert(32, a, c),
        ],
    });
    prop::collection::vec(shuffle, 1..4).prop_map(|all| all.concat())
}

fn float() -> impl Strategy<Value = Vec<Op>> {
    let real = (select(&RealOp::ALL[..]), select(&Precision::ALL[..]));
    let bits = [0.5_f64, -3.0, f64::INFINITY].map(f64::to_bits).into_iter();
    let singles = [1.5_f32, -0.0].map(|it| u64::from(it.to_bits()) | !0 << 32);
    let operand = prop_oneof![
        value(),
        select(Vec::from_iter(bits.chain(singles))).prop_map(Value::Const)
    ];
    (real, slot(), slot(), operand).prop_map(|((op, precision), to, a, b)| {
        vec![Op::Compute {
            to,
            real: Some(Real { op, precision }),
            function: |a, b, _, _| a ^ b.rotate_left(9),
            args: [a.into(), b, 0x0403_0201.into(), 0.into()],
            width: Width::W64,
        }]
    })
}

/// A quotient that is zero unless some register is not.
fn guarded_quotient() -> impl Strategy<Value = Vec<Op>> {
    let op = select(&[Alu::Div, Alu::DivU][..]);
    (op, width(), prop::array::uniform4(slot())).prop_map(|(op, width, [to, a, b, condition])| {
        let (yes, no) = (TEMPORARY.into(), 0.into());
        vec![
            alu(op, width, TEMPORARY, a, b),
            Op::Select {
                to,
                condition,
                yes,
                no,
                width,
            },
        ]
    })
}

fn turn() -> impl Strategy<Value = Vec<Op>> {
    (1..=2_u32, 0..8_u8, slot(), any::<bool>()).prop_map(|(number, place, other, fills)| {
        let member = Slot(RING.0 + place);
        let (to, from) = if fills {
            (member, other)
        } else {
            (other, member)
        };
        vec![Op::Trap { number }, alu(Alu::Add, Width::W64, to, from, 1)]
    })
}

pub fn idiom() -> impl Strategy<Value = Vec<Op>> {
    prop_oneof![
        4 => chain(),
        2 => conditional_move(),
        1 => recorded_branch(),
        2 => block(),
        3 => halves(),
        2 => float(),
        1 => guarded_quotient(),
        2 => turn(),
    ]
}
