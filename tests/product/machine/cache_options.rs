//! The general model of the caches: equal to the fast one where they overlap, and on both engines.

use asmgrade::machine::{
    Address, CacheOptions, CacheShape, Hierarchy, Mode, Op, Place, Policy, Replacement, Slot, Stop,
    Value, Width, Writes,
};
use proptest::prelude::*;

use super::{DATA, hierarchy, machine, restart};
use crate::common::seeded;

/// Loads and stores of every width and mode, some across lines and pages.
fn program() -> impl Strategy<Value = Vec<Vec<Op>>> {
    let offset = prop_oneof![
        0..256_u64,
        (0..60_u64).prop_map(|n| n * 256),
        4000..4200_u64
    ];
    let modes = [Mode::Plain, Mode::Plain, Mode::Continued, Mode::Free];
    let access = (
        offset,
        prop::sample::select(&Width::ALL[..]),
        prop::sample::select(modes.to_vec()),
        any::<Option<u8>>(),
    );
    let op = access.prop_map(|(offset, width, mode, stored)| {
        let address = Address::new(Width::W64, Slot::ZERO, (DATA.start + offset) as i64);
        let place = Place {
            address,
            width,
            mode,
        };
        match stored {
            Some(value) => Op::Store {
                from: Value::Const(u64::from(value) * 0x0101_0101_0101),
                place,
            },
            None => Op::Load {
                to: Slot(0),
                place,
                signed: None,
            },
        }
    });
    prop::collection::vec(op.prop_map(|op| vec![op]), 1..300)
}

fn replacement() -> impl Strategy<Value = Replacement> {
    let random = any::<u64>().prop_map(|seed| Replacement::Random { seed });
    prop_oneof![Just(Replacement::Lru), Just(Replacement::Fifo), random]
}

fn options() -> impl Strategy<Value = CacheOptions> {
    let writes = vec![
        Writes::Free,
        Writes::Back { cycles: 7 },
        Writes::Through { cycles: 3 },
    ];
    let policy = (replacement(), prop::sample::select(writes), any::<bool>());
    let policy = policy.prop_map(|(replacement, writes, writes_around)| Policy {
        replacement,
        writes,
        writes_around,
    });
    let shape = CacheShape {
        size: 64,
        ways: 2,
        line: 16,
        cycles: 1,
    };
    let icache = prop::option::of((Just(shape), replacement()));
    (prop::array::uniform3(policy), icache).prop_map(|(policies, instruction_cache)| CacheOptions {
        policies,
        instruction_cache,
        ..CacheOptions::default()
    })
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn an_option_that_does_nothing_changes_no_figure(plain in hierarchy(), program in program()) {
        // These programs' stack has no memory set aside.
        let cache_options = CacheOptions { ignores_stack: true, ..CacheOptions::default() };
        let mut fast = machine(&program, plain, 10_000);
        let mut general = machine(&program, Hierarchy { cache_options, ..plain }, 10_000);
        prop_assert!(fast.state.cache_model().is_none() && general.state.cache_model().is_some());
        prop_assert_eq!([fast.run(), general.run()], [Stop::Exit(0), Stop::Exit(0)]);
        prop_assert_eq!(fast.state.cost(), general.state.cost());
        prop_assert!(fast.state.slots == general.state.slots);
        prop_assert!(fast.state.memory() == general.state.memory());
    }

    #[test]
    fn both_engines_and_every_run_count_alike(plain in hierarchy(), cache_options in options(), program in program()) {
        let mut machine = machine(&program, Hierarchy { cache_options, ..plain }, 10_000);
        prop_assert_eq!(machine.run(), Stop::Exit(0));
        let first = machine.state.clone();
        restart(&mut machine);
        prop_assert_eq!(machine.observe(u64::MAX, &mut ()), Stop::Exit(0));
        prop_assert_eq!(first.cost(), machine.state.cost());
        prop_assert!(first.cache_model() == machine.state.cache_model());
    }
}
