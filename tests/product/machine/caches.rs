use asmgrade::machine::{
    Address, Hierarchy, Mode, Op, Permission, Place, Slot, Stop, Value, Width,
};
use proptest::prelude::*;

use super::{DATA, hierarchy, machine};
use crate::common::seeded;

/// The model as the manual words it: each level is a list of lines, the newest last.
fn naive(hierarchy: &Hierarchy, trace: &[(u64, Width, bool)]) -> [u64; 4] {
    let mut held: [Vec<u64>; 3] = Default::default();
    let mut served = [0; 4];
    let nearest_line = hierarchy
        .caches
        .iter()
        .flatten()
        .next()
        .map_or(64, |shape| shape.line);
    for &(address, width, _) in trace {
        for byte in (address..address + width.bytes())
            .filter(|byte| *byte == address || byte % nearest_line == 0)
        {
            let hit = (0..3).find(|&level| {
                let Some(shape) = hierarchy.caches[level] else {
                    return false;
                };
                let (lines, line, sets) = (
                    &mut held[level],
                    byte / shape.line,
                    shape.size / shape.line / shape.ways,
                );
                let was_there = lines.contains(&line);
                lines.retain(|&old| old != line);
                let rivals: Vec<u64> = lines
                    .iter()
                    .copied()
                    .filter(|old| old % sets == line % sets)
                    .collect();
                if rivals.len() as u64 == shape.ways {
                    lines.retain(|&old| old != rivals[0]);
                }
                lines.push(line);
                was_there
            });
            served[hit.unwrap_or(3)] += 1;
        }
    }
    served
}

fn access() -> impl Strategy<Value = (u64, Width, bool)> {
    let offset = prop_oneof![
        0..256_u64,
        (0..32_u64).prop_map(|n| n * 8),
        (0..60_u64).prop_map(|n| n * 256),
        0..16_000_u64
    ];
    (
        offset.prop_map(|offset| DATA.start + offset),
        prop::sample::select(&Width::ALL[..]),
        any::<bool>(),
    )
}

/// Far apart, and alike in their low bits.
const AREAS: [u64; 3] = [0x20_0000, 0x7_0020_0000, 0xffff_8000_0020_0000];
const AREA: u64 = 64 << 20;

/// Rounds of accesses at one stride, enough to fill sets and to have the caches packed.
fn sweep() -> impl Strategy<Value = Vec<(u64, Width, bool)>> {
    let stride = prop_oneof![(6..=20_u32).prop_map(|bits| 1 << bits), 1..9000_u64];
    (0..AREAS.len(), access(), stride, 1..40_u64, 1..30_u64).prop_map(
        |(area, (start, width, write), stride, count, rounds)| {
            let address = |step| AREAS[area] + start + step % count * stride;
            (0..count * rounds)
                .map(|step| (address(step), width, write))
                .collect()
        },
    )
}

fn equals_the_naive_model(hierarchy: Hierarchy, trace: &[(u64, Width, bool)]) {
    let instruction = |&(address, width, write): &(u64, Width, bool)| {
        let place = Place {
            address: Address::new(Width::W64, Slot::ZERO, address as i64),
            width,
            mode: Mode::Plain,
        };
        vec![if write {
            Op::Store {
                from: Value::Const(1),
                place,
            }
        } else {
            Op::Load {
                to: Slot(0),
                place,
                signed: None,
            }
        }]
    };
    let mut machine = machine(
        &trace.iter().map(instruction).collect::<Vec<_>>(),
        hierarchy,
        100_000,
    );
    let wanted = naive(&hierarchy, trace);
    // The second run shows that a reset leaves the caches cold.
    for _ in 0..2 {
        for start in AREAS {
            machine
                .state
                .map(start..start + AREA, Permission::ReadWrite);
        }
        assert_eq!(machine.run(), Stop::Exit(0));
        assert_eq!(machine.state.served(), wanted);
        super::restart(&mut machine);
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_caches_equal_a_naive_model(hierarchy in hierarchy(), trace in prop::collection::vec(access(), 1..400)) {
        equals_the_naive_model(hierarchy, &trace);
    }
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn so_do_caches_that_are_used_hard(hierarchy in hierarchy(), sweeps in prop::collection::vec(sweep(), 1..10)) {
        equals_the_naive_model(hierarchy, &sweeps.concat());
    }
}
