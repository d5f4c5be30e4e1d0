//! Loops that only count, whose rounds a run passes over.

use asmgrade::machine::{
    Address, Alu, Cond, Hierarchy, Mode, Op, Place, Resource, Slot, Stop, Test, Value, Width,
};
use proptest::prelude::*;
use proptest::sample::select;

use super::engines::visible;
use super::idioms::alu;
use super::{DATA, hierarchy, machine};
use crate::common::{seeded, short_test};

const LIMIT: u64 = 450_000;
const COUNTERS: [Slot; 2] = [Slot(0), Slot(1)];
const OTHERS: [Slot; 2] = [Slot(2), Slot(128)];
const START: u64 = 4;
const BEYOND_END: u64 = 4000;

/// Near zero, or so near to where a sign changes or a value wraps that a run may get there.
fn edge() -> impl Strategy<Value = u64> {
    let edges = select(&[0, 1 << 31, 1 << 32, 1 << 63][..]);
    (edges, -400_000..400_000_i64).prop_map(|(edge, by): (u64, _)| edge.wrapping_add_signed(by))
}

fn step() -> impl Strategy<Value = Op> {
    let slot = || select([COUNTERS, OTHERS].concat());
    let operand = prop_oneof![slot().prop_map(Value::Slot), edge().prop_map(Value::Const)];
    let width = select(&[Width::W16, Width::W32, Width::W32, Width::W64, Width::W64][..]);
    let alus = select(&[Alu::Add, Alu::Sub, Alu::Mul, Alu::Xor, Alu::Shr][..]);
    let parts = (
        0..10,
        select(&OTHERS[..]),
        slot(),
        operand,
        width,
        alus,
        select(&Cond::ALL[..]),
    );
    parts.prop_map(|(kind, to, a, b, width, op, cond)| {
        let (from, test) = (a.into(), Test::new(cond, width, a, b));
        let place = Place {
            address: Address::new(Width::W64, Slot::ZERO, DATA.start as i64),
            width,
            mode: Mode::Plain,
        };
        let address = Address::new(width.max(Width::W32), a, 5).indexed(COUNTERS[0], 1);
        match kind {
            0 => Op::Move { to, from, width },
            1 => Op::Extend {
                to,
                from,
                width,
                into: Width::W64,
            },
            2 => Op::Compare { to, test },
            3 => Op::Lea { to, address },
            4 => Op::Load {
                to,
                place,
                signed: None,
            },
            5 => Op::Store { from: b, place },
            6 | 7 => alu(op, width, to, a, b),
            _ => Op::Branch {
                test,
                target: BEYOND_END,
            },
        }
    })
}

fn counting_loop() -> impl Strategy<Value = Vec<Vec<Op>>> {
    let counter = || (edge(), -3..=3_i64, select(&[Width::W32, Width::W64][..]));
    let body = prop::collection::vec(step(), 1..5);
    ([counter(), counter()], body).prop_map(|(counters, body)| {
        let (mut starts, mut steps) = (Vec::new(), Vec::new());
        for (to, (start, by, width)) in COUNTERS.into_iter().zip(counters) {
            starts.push(alu(Alu::Add, width, to, Slot::ZERO, start));
            steps.push(alu(Alu::Add, width, to, to, by as u64));
        }
        let back = vec![Op::Jump {
            target: START.into(),
        }];
        [starts, body, steps, back].into()
    })
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_run_ends_as_if_every_round_had_run(program in counting_loop(), hierarchy in hierarchy()) {
        let hierarchy = Hierarchy { pipeline: None, ..hierarchy };
        let (mut whole, mut brief) = (machine(&program, hierarchy, LIMIT), machine(&program, hierarchy, LIMIT));
        let ending = brief.run();
        if !matches!(ending, Stop::EndlessLoop { .. }) {
            prop_assert_eq!(whole.run_until(u64::MAX), ending);
            prop_assert_eq!(visible(&brief), visible(&whole));
            prop_assert!(brief.state.caches() == whole.state.caches());
        }
    }
}

/// No host could run so many instructions.
#[test]
fn a_loop_that_only_counts_comes_to_any_limit() {
    const FAR: u64 = 3_000_000_000_000_000;
    let count = alu(Alu::Add, Width::W64, Slot(0), Slot(0), 3);
    let program = [vec![count], vec![Op::Jump { target: 0.into() }]];
    let mut machine = machine(&program, Hierarchy::default(), FAR);
    assert_eq!(machine.run(), Stop::Limit(Resource::Instructions));
    assert_eq!(machine.state.instructions(), FAR);
    assert_eq!(machine.state.slots[Slot(0)], FAR / 2 * 3);
}

#[test]
fn a_count_that_ends_just_within_the_limit_passes() {
    let sources = [
        (
            "riscv",
            "f: li t0, 0 | l: addi t0, t0, 1 | bne t0, a0, l | mv a0, t0 | ret",
        ),
        (
            "x86-64",
            "f: xor eax, eax | l: inc eax | cmp eax, edi | jne l | ret",
        ),
    ];
    for ((isa, source), most) in sources.into_iter().zip([4_999_998, 3_333_332]) {
        for (count, passes) in [(most, true), (most + 1, false)] {
            let test = format!("call = 'f'\nargs = [{count}]\nexpect.return = {count}");
            assert_eq!(
                short_test(isa, "", &test, source)["passed"],
                passes,
                "{isa} {count}"
            );
        }
    }
}
