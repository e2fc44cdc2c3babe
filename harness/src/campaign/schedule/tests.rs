use super::{REVISION, Schedule};
use crate::campaign::{Plan, RunSeed};
use crate::model::digest;
use crate::model::limits::Limits;
use crate::problem::{Generator, Problem};
use crate::run::fake::Fake;
use crate::run::{Solver, Worker};

/// A row may be added, and never changed.
const DIGESTS_BY_REVISION: &[(u32, &str)] = &[(1, "094624f7dbea61460f3171e1")];

/// A scored grid, a description, and a user's generator.
fn problems() -> [Problem; 3] {
    let [mut grid, mut described, mut generated] =
        [(); 3].map(|()| Problem::new("problem", "problem", Limits::USUAL));
    grid.inputs = Some(generator::garden());
    let sites = |input: &[u8]| Ok(input.iter().filter(|&&cell| cell == b'2').count().to_string());
    grid.abilities.score = Some(Solver::function("score", Limits::USUAL, sites));
    described.inputs = Some(generator::describe("n: 1..1e5 size").unwrap());
    let arguments = vec!["{seed}".to_owned(), "{size}".to_owned()];
    generated.generators =
        vec![Generator { name: "gen".to_owned(), solver: Fake::always("gen", "1\n").solver, arguments }];
    [grid, described, generated]
}

fn seeds(problem: &Problem, plan: &Plan) -> Vec<String> {
    let schedule = Schedule::new(0, problem, plan).unwrap();
    // Across every change of phase and of the small sizes.
    let numbers = (0..4400).chain(65_300..65_900).chain(3_999_900..4_000_300);
    let worker = &mut Worker::default();
    numbers.map(|number| schedule.generate(problem, worker, number).unwrap().seed.to_string()).collect()
}

#[test]
fn the_cases_of_a_run_seed_change_only_with_the_revision() {
    let mut all = Vec::new();
    for problem in problems() {
        for (seed, max_size) in [(1, None), (u64::MAX, Some(20))] {
            all.extend(seeds(&problem, &Plan { seed: RunSeed::Chosen(seed), max_size, ..Plan::default() }));
        }
    }
    assert_eq!(
        DIGESTS_BY_REVISION.last(),
        Some(&(REVISION, digest::of_parts(all).as_str())),
        "the schedule has changed: raise REVISION, and add a row"
    );
}

#[test]
fn no_seed_comes_twice() {
    for problem in problems() {
        let all = seeds(&problem, &Plan { seed: RunSeed::Chosen(7), ..Plan::default() });
        assert_eq!(all.iter().collect::<std::collections::HashSet<_>>().len(), all.len());
    }
}
