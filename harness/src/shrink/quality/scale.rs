//! Large inputs shrink far in a few runs, and tiny ones end soon.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use generator::{CaseSeed, Family, Kind, Sizing};

use super::{described, problem, rows, seed, shown, shrunk_within, word_count};
use crate::judge::Origin;
use crate::model::error::Result;
use crate::model::finding::Smallest;
use crate::problem::{Derived, Generator, Problem};
use crate::run::fake::{Fake, prints};
use crate::run::{Mode, Worker};
use crate::shrink::Shrunk;

fn from_file(
    source: &str,
    input: String,
    runs: u64,
    fails: impl Fn(&[u8]) -> bool + Send + Sync + 'static,
) -> Shrunk {
    let problem = Problem { inputs: Some(described(source)), ..problem() };
    shrunk_within(problem, &Origin::File("start".into()), input.into(), runs, fails)
}

fn from_seed(problem: Problem, seed: CaseSeed, runs: u64, fails: fn(&[u8]) -> bool) -> Shrunk {
    let input = problem.generate(&mut Worker::default(), &seed, Mode::Warm).unwrap();
    shrunk_within(problem, &Origin::Generated { seed, number: 1 }, input, runs, fails)
}

fn first_number(input: &[u8]) -> usize {
    shown(input).split_whitespace().next().unwrap().parse().unwrap()
}

/// A count, and as many values.
fn counted(count: usize) -> String {
    format!("{count}\n{}7\n", "7 ".repeat(count - 1))
}

#[test]
fn a_length_that_matters_is_bisected() {
    let shrunk =
        from_file("n: 1..2e5\na[n]: 1..9", counted(200_000), 24, |input| first_number(input) > 30_000);
    assert!((30_001..32_000).contains(&first_number(&shrunk.best.input)), "{}", shown(&shrunk.best.input));
}

#[test]
fn a_large_graph_loses_most_edges_at_once() {
    let edges: String = (2..=60_000).map(|vertex| format!("1 {vertex} 5\n")).collect();
    let source = "n: 2..2e5, m: 1..3e5\ngraph(n, m) simple directed, w: 1..1e9";
    let shrunk = from_file(source, format!("60000 59999\n{edges}"), 2, |input| word_count(input) > 30);
    assert!(word_count(&shrunk.best.input) < 200);
}

#[test]
fn a_shape_that_cuts_break_is_generated_smaller() {
    let fails: fn(&[u8]) -> bool = |input| {
        let text = input.trim_ascii_end();
        text.len() > 2000 && text.iter().zip(text.iter().rev()).filter(|(a, b)| a != b).count() <= 2
    };
    let problem = Problem { inputs: Some(described("s[1..1e5]: \"a-z\"")), ..problem() };
    let shrunk = from_seed(problem, seed("palindrome", 100_000, 0), 16, fails);
    assert!(shrunk.best.input.len() < 2400, "{}", shrunk.best.input.len());
}

#[test]
fn a_generator_s_size_is_bisected() {
    let program = Fake::new("gen", |run| prints(counted(run.arguments[0].parse().unwrap())));
    let arguments = vec!["{size}".to_owned()];
    let generator =
        Generator { name: "gen".into(), solver: program.solver, arguments, may_refuse_seeds: false };
    let problem = Problem { generators: vec![generator], ..problem() };
    let shrunk = from_seed(problem, seed("gen", 100_000, 9), 22, |input| first_number(input) >= 12_345);
    assert_eq!(first_number(&shrunk.best.input), 12_345);
}

struct Counted;

impl Derived for Counted {
    fn families(&self) -> Vec<Family> {
        vec![Family::new("counted", "", Kind::Shaped)]
    }

    fn sizing(&self) -> Sizing {
        Sizing::new(1, 100_000)
    }

    fn attempts(&self) -> u32 {
        1
    }

    fn propose(&self, _: &mut Worker, seed: &CaseSeed, _: u32) -> Result<Option<Vec<u8>>> {
        Ok(Some(counted(seed.size as usize).into()))
    }

    fn identity(&self) -> String {
        String::new()
    }
}

#[test]
fn a_derived_family_s_size_is_bisected() {
    let problem = Problem { derived: vec![Box::new(Counted)], ..problem() };
    let shrunk = from_seed(problem, seed("counted", 100_000, 0), 22, |input| first_number(input) >= 4321);
    assert_eq!(first_number(&shrunk.best.input), 4321);
}

#[test]
fn a_few_large_values_end_soon() {
    let runs = Arc::new(AtomicU64::new(0));
    let counter = Arc::clone(&runs);
    let points = "-123456789 -234567891\n876543210 765432107\n876543209 765432106\n";
    let shrunk = from_file("repeat 3: x y: -1e9..1e9", points.into(), 50_000, move |input| {
        counter.fetch_add(1, Relaxed);
        let [x, y, x1, y1, x2, y2] = rows(input).concat()[..] else { return false };
        let (left, right) = ((x1 - x) * (y2 - y), (x2 - x) * (y1 - y));
        left != right && left as f64 == right as f64
    });
    assert_eq!(shrunk.smallest, Smallest::Local);
    assert!(runs.load(Relaxed) < 8000, "{runs:?}");
}

#[test]
fn only_a_finished_proof_counts_and_an_unfinished_one_is_not_cut_short() {
    let smallest = |runs: u64, fails: fn(&[u8]) -> bool| {
        let shrunk = from_file("x: 1..1e18", "1500\n".into(), runs, fails);
        (first_number(&shrunk.best.input), shrunk.smallest)
    };
    assert_eq!(smallest(5000, |input| matches!(first_number(input), 1500 | 613)), (613, Smallest::Proven));
    assert_eq!(smallest(300, |input| matches!(first_number(input), 1500 | 613)), (1500, Smallest::Local));
    assert_eq!(smallest(3, |input| first_number(input) == 1500), (1500, Smallest::Budget));
}
