//! Sequences that the fast engine rewrites or fuses, which random operations would seldom make.

use asmgrade::machine::{Address, Alu, Cond, Mode, Op, Place, Slot, Test, Value, Width};
use proptest::prelude::*;
use proptest::sample::select;

use super::DATA;
use super::engines::{LENGTH, TEMPORARY, slot, value, width};

fn alu(op: Alu, width: Width, to: Slot, a: impl Into<Value>, b: impl Into<Value>) -> Op {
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

pub fn idiom() -> impl Strategy<Value = Vec<Op>> {
    prop_oneof![4 => chain(), 2 => conditional_move(), 1 => recorded_branch(), 2 => block()]
}
