use asmgrade::machine::{
    Address, Alu, Cond, Failure, FaultKind, Machine, Mode, Op, Place, Slot, Stop, Test, Value,
    Width,
};
use proptest::prelude::*;
use proptest::sample::select;

use super::idioms::idiom;
use super::{DATA, STACK_POINTER, hierarchy, machine, restart};
use crate::common::{seeded, short_test};

pub const LENGTH: u64 = 24;
pub const TEMPORARY: Slot = Slot(Slot::FIRST_TEMPORARY);
const FAILURE: Failure = Failure {
    kind: FaultKind::Overflow,
    message: "",
    help: None,
};

pub fn slot() -> impl Strategy<Value = Slot> {
    select(&[0, 1, 2, 3, 4, 128, 129, 255][..]).prop_map(Slot)
}

pub fn value() -> impl Strategy<Value = Value> {
    let constant = prop_oneof![0..3_u64, any::<i8>().prop_map(|n| n as u64), any::<u64>()];
    prop_oneof![2 => slot().prop_map(Value::Slot), 1 => constant.prop_map(Value::Const)]
}

pub fn width() -> impl Strategy<Value = Width> {
    select(
        &[
            Width::W8,
            Width::W16,
            Width::W32,
            Width::W32,
            Width::W32,
            Width::W64,
            Width::W64,
        ][..],
    )
}

fn test() -> impl Strategy<Value = Test> {
    (select(&Cond::ALL[..]), width(), value(), value()).prop_map(|(cond, width, a, b)| Test {
        cond,
        width,
        a,
        b,
    })
}

fn computation() -> impl Strategy<Value = Op> {
    let alu = prop_oneof![Just(Alu::Add), select(&Alu::ALL[..])];
    (
        0..11,
        slot(),
        slot(),
        width(),
        value(),
        value(),
        alu,
        test(),
    )
        .prop_map(|(kind, to, other, width, a, b, op, test)| match kind {
            0 | 1 => Op::Move { to, from: a, width },
            2 => Op::Extend {
                to,
                from: a,
                width,
                into: width.max(test.width),
            },
            3 => Op::Insert {
                to,
                from: a,
                width,
                shift: if width == Width::W8 { 8 } else { 0 },
            },
            4 => Op::Compare { to, test },
            5 => Op::Select {
                to,
                condition: other,
                yes: a,
                no: b,
                width,
            },
            6 => Op::Compute {
                real: None,
                to,
                function: |a, b, c, _| (a ^ b).rotate_left(7) | c,
                args: [a, b, other.into(), a],
                width,
            },
            7 => Op::Lea {
                to,
                address: Address::new(width.max(Width::W32), to, -3).indexed(other, 2),
            },
            _ => Op::Alu {
                op,
                width,
                to,
                a,
                b,
            },
        })
}

fn access() -> impl Strategy<Value = Vec<Op>> {
    let mode = prop_oneof![12 => Just(Mode::Plain), 1 => select(&[Mode::Aligned, Mode::Continued, Mode::Free][..])];
    (slot(), slot(), value(), width(), width(), mode, 0..8_u8).prop_map(
        |(to, from, stored, width, wide, mode, form)| {
            let near = Op::Alu {
                op: Alu::And,
                width: Width::W64,
                to: TEMPORARY,
                a: from.into(),
                b: Value::Const(0x7fc | u64::from(form / 7)),
            };
            let address = |base| Address::new(wide.max(Width::W32), base, DATA.start as i64);
            let address = if form % 2 == 0 {
                address(TEMPORARY)
            } else {
                address(Slot::ZERO).indexed(TEMPORARY, 1 + form / 4)
            };
            let place = Place {
                address,
                width,
                mode,
            };
            vec![
                near,
                if form < 4 {
                    Op::Store {
                        from: stored,
                        place,
                    }
                } else {
                    Op::Load {
                        to,
                        place,
                        signed: (form < 6).then_some(wide.max(width)),
                    }
                },
            ]
        },
    )
}

fn instruction() -> impl Strategy<Value = Vec<Op>> {
    let target = || (0..LENGTH).prop_map(|index| index * 4);
    let through_temporary = (
        select(&Alu::ALL[..]),
        width(),
        width(),
        value(),
        value(),
        slot(),
    )
        .prop_map(|(op, width, moved, a, b, to)| {
            let save = Op::Move {
                to: Slot(129),
                from: a,
                width,
            };
            vec![
                save,
                Op::Alu {
                    op,
                    width,
                    to: TEMPORARY,
                    a: Slot(129).into(),
                    b,
                },
                Op::Move {
                    to,
                    from: TEMPORARY.into(),
                    width: moved,
                },
            ]
        });
    let computed_jump = slot().prop_map(|from| {
        vec![
            Op::Alu {
                op: Alu::And,
                width: Width::W64,
                to: TEMPORARY,
                a: from.into(),
                b: Value::Const(0x3c),
            },
            Op::Jump {
                target: TEMPORARY.into(),
            },
        ]
    });
    let move_stack = (-4..4_i64).prop_map(|by| {
        vec![Op::Alu {
            op: Alu::Add,
            width: Width::W64,
            to: STACK_POINTER,
            a: STACK_POINTER.into(),
            b: Value::Const((by * 8) as u64),
        }]
    });
    prop_oneof![
        60 => prop::collection::vec(computation(), 1..3),
        20 => through_temporary,
        30 => access(),
        90 => idiom(),
        20 => (test(), target(), prop::option::weighted(0.2, computation())).prop_map(|(test, target, then)| [Op::Branch { test, target }].into_iter().chain(then).collect()),
        2 => target().prop_map(|target| vec![Op::Jump { target: target.into() }]),
        2 => computed_jump,
        6 => move_stack,
        4 => Just(vec![Op::Trap { number: 0 }]),
        1 => test().prop_map(|test| vec![Op::FaultIf { test, failure: &FAILURE }]),
    ]
}

fn program() -> impl Strategy<Value = Vec<Vec<Op>>> {
    prop::collection::vec(instruction(), LENGTH as usize).prop_map(|mut program| {
        program.push(vec![Op::Alu {
            op: Alu::Add,
            width: Width::W64,
            to: Slot(4),
            a: Slot(4).into(),
            b: Value::Const(0x9e37_79b9),
        }]);
        program.push(vec![Op::Jump {
            target: Value::Const(0),
        }]);
        program
    })
}

/// Rounds of pushes and pops, which overflow the stack or run off its top.
fn stack_traffic() -> impl Strategy<Value = Vec<Vec<Op>>> {
    let push_or_pop = (prop::bool::weighted(0.6), slot()).prop_map(|(push, slot)| {
        let by: i64 = if push { -8 } else { 8 };
        let place = Place {
            address: Address::new(Width::W64, STACK_POINTER, by.min(0)),
            width: Width::W64,
            mode: Mode::Plain,
        };
        let access = if push {
            Op::Store {
                from: slot.into(),
                place,
            }
        } else {
            Op::Load {
                to: slot,
                place,
                signed: None,
            }
        };
        vec![
            access,
            Op::Alu {
                op: Alu::Add,
                width: Width::W64,
                to: STACK_POINTER,
                a: STACK_POINTER.into(),
                b: Value::Const(by as u64),
            },
        ]
    });
    let round = prop::collection::vec(
        prop_oneof![4 => push_or_pop, 1 => instruction()],
        LENGTH as usize,
    );
    round.prop_map(|round| {
        [
            round,
            vec![vec![Op::Jump {
                target: Value::Const(0),
            }]],
        ]
        .concat()
    })
}

/// All that a grade can depend on, besides memory.
pub fn visible(machine: &Machine) -> impl PartialEq + std::fmt::Debug + use<> {
    let state = &machine.state;
    (
        state.pc,
        state.cost(),
        state.slots.0[..16].to_vec(),
        state.output.stdout.clone(),
    )
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn the_fast_engine_equals_single_stepping(program in prop_oneof![2 => program(), 1 => stack_traffic()], hierarchy in hierarchy(), limit in 1..3000_u64) {
        let mut exact = machine(&program, hierarchy, limit);
        let ending = exact.observe(u64::MAX, &mut ());
        let mut fast = machine(&program, hierarchy, limit);
        // The second run finds its traces compiled and linked.
        for _ in 0..2 {
            prop_assert_eq!(&fast.run_until(u64::MAX), &ending);
            prop_assert_eq!(visible(&fast), visible(&exact));
            prop_assert!(fast.state.memory() == exact.state.memory());
            prop_assert!(fast.state.caches() == exact.state.caches());
            restart(&mut fast);
        }
    }

    #[test]
    fn a_proven_loop_really_repeats_and_is_proven_alike_every_time(program in program(), hierarchy in hierarchy()) {
        let mut fast = machine(&program, hierarchy, 20_000);
        let (ending, cost) = (fast.run(), fast.state.cost());
        restart(&mut fast);
        prop_assert_eq!((&fast.run(), fast.state.cost()), (&ending, cost));
        if let Stop::EndlessLoop { period } = ending {
            let mut exact = machine(&program, hierarchy, u64::MAX);
            let mut state_at = |count| {
                assert_eq!(exact.observe(count, &mut ()), Stop::Paused);
                (exact.state.pc, exact.state.slots.0[..16].to_vec(), exact.state.memory().clone())
            };
            prop_assert!(state_at(cost.instructions) == state_at(cost.instructions + 3 * period));
        }
    }
}

#[test]
fn a_branch_on_the_flags_reads_no_register_on_either_engine() {
    let sources = [
        ("arm", "f: subs r0, r0, #1 | bne f | bx lr"),
        ("aarch64", "f: subs x0, x0, 1 | b.ne f | ret"),
    ];
    for (isa, source) in sources {
        // An instruction cache needs the exact engine.
        for machine in ["", "machine.icache = true"] {
            let test = "call = 'f'\nargs = [100]\nexpect.return = 0";
            let cost = &short_test(isa, machine, test, source)["cost"];
            assert_eq!(cost["registers"], 2 * 100 + 1, "{isa} {machine}");
        }
    }
}
