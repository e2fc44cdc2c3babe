use super::{Schedule, revision_for};
use crate::campaign::{Plan, RunSeed};
use crate::judge::Target;
use crate::model::digest;
use crate::model::limits::Limits;
use crate::problem::{Generator, Problem};
use crate::run::fake::Fake;
use crate::run::{Solver, Worker};
use crate::store::Corpus;

/// A place in `problems`, a revision, and a digest of its seeds. A row may be added, and never changed.
const DIGESTS: &[(usize, u32, &str)] = &[
    (0, 1, "fcdc4b35d825723d565de98d"),
    (1, 1, "3f6b9de7884057decfdb67fb"),
    (2, 2, "5e17a9f2d3904874cadc2510"),
    (1, 3, "a069d3215a4c7cb3938582e7"),
];

/// A scored grid, a description, and a user's generator.
fn problems() -> [Problem; 3] {
    let [mut grid, mut described, mut generated] =
        [(); 3].map(|()| Problem::new("problem", "problem", Limits::USUAL));
    grid.inputs = Some(generator::garden());
    let sites = |input: &[u8]| Ok(input.iter().filter(|&&cell| cell == b'2').count().to_string());
    grid.abilities.score = Some(Solver::function("score", Limits::USUAL, sites));
    described.inputs = Some(generator::describe("n: 1..1e5 size").unwrap());
    let arguments = vec!["{seed}".to_owned(), "{size}".to_owned()];
    generated.generators = vec![Generator {
        name: "gen".to_owned(),
        solver: Fake::always("gen", "1\n").solver,
        arguments,
        may_refuse_seeds: false,
    }];
    [grid, described, generated]
}

fn seeds(problem: &Problem, plan: &Plan) -> Vec<String> {
    let schedule = Schedule::new(0, problem, plan).unwrap();
    // Across every change of phase and of the small sizes.
    let numbers = (0..4400).chain(65_300..65_900).chain(3_999_900..4_000_300);
    let worker = &mut Worker::default();
    numbers
        .map(|number| schedule.generate(problem, worker, schedule.turn(number)).unwrap().seed.to_string())
        .collect()
}

#[test]
fn the_cases_of_a_run_seed_change_only_with_the_revision() {
    let plans = [(1, None), (u64::MAX, Some(20))].map(|(seed, max_size)| Plan {
        seed: RunSeed::Chosen(seed),
        max_size,
        ..Plan::default()
    });
    for (place, problem) in problems().into_iter().enumerate() {
        let digest = digest::of_parts(plans.iter().flat_map(|plan| seeds(&problem, plan)));
        let target = Target::new(problem, Vec::new(), Corpus::shared("corpus".as_ref(), "problem"));
        let row = (place, revision_for(&[target]), digest.as_str());
        assert!(DIGESTS.contains(&row), "{row:?} has other cases: raise its revision, and add a row");
    }
}

#[test]
fn no_seed_comes_twice() {
    for problem in problems() {
        let all = seeds(&problem, &Plan { seed: RunSeed::Chosen(7), ..Plan::default() });
        assert_eq!(all.iter().collect::<std::collections::HashSet<_>>().len(), all.len());
    }
}
