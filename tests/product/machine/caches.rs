use asmgrade::machine::{Address, Hierarchy, Mode, Op, Place, Slot, Stop, Value, Width};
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

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_caches_equal_a_naive_model(hierarchy in hierarchy(), trace in prop::collection::vec(access(), 1..400)) {
        let instruction = |&(address, width, write): &(u64, Width, bool)| {
            let place = Place { address: Address::new(Width::W64, Slot::ZERO, address as i64), width, mode: Mode::Plain };
            vec![if write { Op::Store { from: Value::Const(1), place } } else { Op::Load { to: Slot(0), place, signed: None } }]
        };
        let mut machine = machine(&trace.iter().map(instruction).collect::<Vec<_>>(), hierarchy, 10_000);
        let wanted = naive(&hierarchy, &trace);
        // The second run shows that a reset leaves the caches cold.
        for _ in 0..2 {
            prop_assert_eq!(machine.run(), Stop::Exit(0));
            prop_assert_eq!(machine.state.served(), wanted);
            super::restart(&mut machine);
        }
    }
}
