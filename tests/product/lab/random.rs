//! Random inputs, and shrinking them.

use asmgrade::lab::{Draws, Generator, Lab, Origin, shrink};
use proptest::prelude::*;

fn generator(args: &str) -> Generator {
    let spec = format!(
        "title = 't'\nisa = 'mips'\n[[test]]\ncall = 'f'\nargs = {args}\nexpect.return = 0"
    );
    Generator::of(
        &Lab::parse("t", Origin::BuiltIn, spec.as_bytes())
            .unwrap()
            .spec
            .tests[0],
    )
}

/// A change here would change the grades of every course that uses random tests.
#[test]
fn the_numbers_are_fixed_for_good() {
    let generator = generator("[{ random = [-99, 99], count = 4 }]");
    let drawn = [(0, "a", 0), (1, "a", 0), (0, "b", 0), (0, "a", 1)]
        .map(|(seed, name, repeat)| generator.draw(seed, name, repeat).to_string());
    assert_eq!(
        drawn,
        [
            "-23,-92,-52,-5",
            "66,72,-49,78",
            "-97,2,24,39",
            "-38,-1,78,36"
        ]
    );
}

#[test]
fn every_number_of_a_range_comes_up_about_as_often() {
    let generator = generator("[{ random = [3, 8] }]");
    let mut counts = [0; 6];
    for repeat in 0..6000 {
        counts[generator.draw(0, "t", repeat).0[0] as usize - 3] += 1;
    }
    assert!(
        counts.iter().all(|count| (880..1120).contains(count)),
        "{counts:?}"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::with_cases(64) })]

    #[test]
    fn shrinking_keeps_to_the_generator_and_finds_the_boundary(seed: u64, least in 6_i128..900) {
        let generator = generator("[{ random = [5, 1000] }, { random = [-50, -2], count = 6 }]");
        let mut start = generator.draw(seed, "t", 0);
        start.0[0] = 1000;
        let found = shrink(&generator, start, |draws| {
            assert!(generator.admits(draws));
            Some(draws.0[0] >= least)
        });
        prop_assert_eq!(found.0, [least, -2, -2, -2, -2, -2, -2]);
    }

    #[test]
    fn draws_read_back_as_written(numbers in prop::collection::vec(-2_i128..2, 0..30)) {
        let draws = Draws(numbers);
        prop_assert_eq!(draws.to_string().parse(), Ok(draws));
    }
}
