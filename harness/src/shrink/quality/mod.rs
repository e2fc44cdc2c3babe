//! The shrinker reaches known minima, from many starts. A fault is a function that says whether an input fails.

mod described;
mod scale;
mod validated;

use std::num::NonZero;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use generator::{CaseSeed, Inputs};

use super::{Budget, Shrunk, shrink};
use crate::judge::{Answers, Counterexample, Judge, Origin};
use crate::model::event::Silent;
use crate::model::limits::Limits;
use crate::problem::{Problem, Reference};
use crate::run::{Pool, Solver, Worker};

/// What the shipped shrinker makes of a failing input.
fn shrunk(problem: Problem, input: Vec<u8>, fails: impl Fn(&[u8]) -> bool + Send + Sync + 'static) -> String {
    shown(
        &shrunk_within(problem, &Origin::File("start".into()), input, Budget::default().runs, fails)
            .best
            .input,
    )
}

/// The budget is in runs only, so that the result is the same on a loaded machine.
fn shrunk_within(
    mut problem: Problem,
    origin: &Origin,
    input: Vec<u8>,
    runs: u64,
    fails: impl Fn(&[u8]) -> bool + Send + Sync + 'static,
) -> Shrunk {
    let reference = Solver::function("reference", Limits::USUAL, |_| Ok(false.to_string()));
    let solution = Solver::function("solution", Limits::USUAL, move |input| Ok(fails(input).to_string()));
    problem.references = vec![Reference::always(reference)];
    let judge = Arc::new(Judge::new(Arc::new(problem), solution));
    let judged = judge.judge(&mut Worker::default(), &input, judge.trial(), &mut Answers::default());
    let failure = *judged.unwrap().failure.unwrap();
    let start = Counterexample { input: input.into(), failure };
    let pool = &mut Pool::new(NonZero::new(1));
    let shrunk =
        shrink(pool, &judge, origin, start, Budget { runs, time: Duration::from_secs(3600) }, &mut Silent);
    assert!(shrunk.stopped.is_none());
    shrunk
}

fn problem() -> Problem {
    Problem::new("problem", "problem", Limits::USUAL)
}

fn described(source: &str) -> Box<dyn Inputs> {
    generator::describe(source).unwrap()
}

/// The text of an example's description.
fn example(folder: &str) -> String {
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/problems");
    std::fs::read_to_string(examples.join(folder).join("input.fmt")).unwrap()
}

fn seed(family: &str, size: u32, n: u64) -> CaseSeed {
    CaseSeed { family: family.to_owned(), size, n }
}

/// `count` cases of every family.
fn cases(inputs: &dyn Inputs, size: u32, count: u64) -> impl Iterator<Item = Vec<u8>> {
    let size = size.clamp(inputs.sizing().min, inputs.sizing().max);
    let families = inputs.families();
    let seeds: Vec<CaseSeed> =
        (0..count).flat_map(|n| families.iter().map(move |family| seed(&family.name, size, n))).collect();
    seeds.into_iter().map(|seed| inputs.generate(&seed).unwrap_or_else(|error| panic!("{seed}: {error}")))
}

fn shown(input: &[u8]) -> String {
    String::from_utf8_lossy(&input[..input.len().min(400)]).into_owned()
}

/// The numbers of each line.
fn rows(input: &[u8]) -> Vec<Vec<i64>> {
    let numbers = |line: &str| line.split(' ').filter_map(|word| word.parse().ok()).collect();
    String::from_utf8_lossy(input).lines().map(numbers).collect()
}

fn word_count(input: &[u8]) -> usize {
    String::from_utf8_lossy(input).split_whitespace().count()
}
