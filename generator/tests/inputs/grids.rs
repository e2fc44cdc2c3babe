//! Seeded properties of the built-in problems' inputs.

use std::collections::HashSet;

use banrye_generator::{CaseSeed, Inputs, Kind, garden, swans};

fn seed(family: &str, size: u32, n: u64) -> CaseSeed {
    CaseSeed { family: family.to_owned(), size, n }
}

fn assert_valid(inputs: &dyn Inputs, input: &[u8], origin: &CaseSeed) {
    if let Err(error) = inputs.check(input) {
        panic!("{origin}: {error}\n{}", String::from_utf8_lossy(&input[..input.len().min(400)]));
    }
}

#[test]
fn every_generated_case_is_valid_and_has_its_size() {
    for inputs in [swans(), garden()] {
        let max = inputs.sizing().max;
        for family in inputs.families() {
            for (size, count) in (2..=20).map(|size| (size, 200)).chain([(33, 40), (50, 40), (max, 4)]) {
                for seed in (0..count).map(|n| seed(&family.name, size, n)) {
                    let input = inputs.generate(&seed).unwrap();
                    assert_valid(&*inputs, &input, &seed);
                    let measured = inputs.measure(&input).size;
                    assert!(
                        if family.kind == Kind::Shaped { measured == size } else { measured <= size },
                        "{seed}"
                    );
                }
            }
        }
    }
}

#[test]
fn every_shrinking_step_is_valid() {
    for inputs in [swans(), garden()] {
        let mut proposals = 0;
        let pass_count = inputs.passes(&inputs.generate(&seed("tiny", 2, 0)).unwrap()).len();
        for family in inputs.families() {
            for (size, n) in [(2, 0), (3, 1), (4, 2), (7, 3), (12, 4), (40, 5), (50, 6)] {
                let seed = seed(&family.name, size, n);
                let passes = inputs.passes(&inputs.generate(&seed).unwrap());
                assert_eq!(passes.len(), pass_count);
                for pass in passes {
                    let indices = (0..pass.count()).step_by(1 + pass.count() / 300);
                    for proposal in indices.filter_map(|index| pass.propose(index)) {
                        assert_valid(&*inputs, &proposal, &seed);
                        proposals += 1;
                    }
                }
            }
        }
        assert!(proposals > 50_000, "only {proposals} proposals");
    }
}

#[test]
fn the_tiny_family_lists_each_input_once_in_order_of_cells() {
    // Lakes: the divisors of n, times C(n, 2) places for the swans, times 2^(n-2), summed over n up to 7.
    // Gardens: 54 of 2 x 2, and 2 x C(6, 2) x 3^4 of six cells.
    for (inputs, cells, count) in [(swans(), 7, 2550), (garden(), 6, 2484)] {
        let all: Vec<_> = (0..=count).map(|n| inputs.generate(&seed("tiny", 12, n)).unwrap()).collect();
        let sizes: Vec<_> = all.iter().map(|input| inputs.measure(input).cells).collect();
        assert!(sizes.is_sorted());
        assert_eq!(sizes[count as usize - 1..], [cells, 8]);
        assert_eq!(all.iter().collect::<HashSet<_>>().len(), all.len());
        let smaller = inputs.every_smaller(&all[count as usize]).unwrap();
        assert_eq!(smaller.count() as u64, count);
        assert_eq!(smaller.propose(100).as_ref(), Some(&all[100]));
    }
}

/// Every pass counts. One with many proposals has to keep them small, so that a sweep stays cheap.
#[test]
fn a_full_lake_gets_few_proposals() {
    const MANY_PROPOSALS: usize = 300;
    const MOST_LAKES_OF_WORK: usize = 300;
    let inputs = swans();
    let lake = inputs.generate(&seed("noise", 1500, 0)).unwrap();
    let small_bytes = lake.len() / 100;
    let mut large_proposals = 0;
    let mut total_bytes = 0;
    for (number, pass) in inputs.passes(&lake).iter().enumerate() {
        for proposal in (0..pass.count()).filter_map(|index| pass.propose(index)) {
            total_bytes += proposal.len();
            if proposal.len() > small_bytes {
                large_proposals += 1;
                assert!(
                    pass.count() < MANY_PROPOSALS,
                    "pass {number} has {} proposals, one of {} bytes",
                    pass.count(),
                    proposal.len()
                );
            }
        }
    }
    assert!(large_proposals >= 50, "only {large_proposals} proposals keep much of the lake");
    assert!(total_bytes < MOST_LAKES_OF_WORK * lake.len(), "a sweep proposes {total_bytes} bytes");
}

#[test]
fn bad_seeds_are_errors() {
    for word in ["", "maze", "maze-40", "-40-1", "maze-x-1", "maze-40-1-2", "maze-40--1"] {
        assert!(word.parse::<CaseSeed>().is_err(), "{word}");
    }
    for seed in [seed("maze", 1, 0), seed("maze", 1501, 0), seed("labyrinth", 9, 0)] {
        assert!(swans().generate(&seed).is_err(), "{seed}");
    }
}
