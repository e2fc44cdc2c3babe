//! Inputs that have a description.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::{cases, described, example, problem, rows, seed, shrunk, word_count};
use crate::problem::Problem;

fn with_description(source: &str) -> Problem {
    Problem { inputs: Some(described(source)), ..problem() }
}

/// What the first few failing cases of several sizes shrink to.
fn minima(source: &str, fails: fn(&[u8]) -> bool) -> Vec<String> {
    let inputs = described(source);
    let starts =
        [8, 40].into_iter().flat_map(|size| cases(&*inputs, size, 200).filter(|input| fails(input)).take(5));
    let minima: Vec<String> = starts.map(|input| shrunk(with_description(source), input, fails)).collect();
    assert!(minima.len() >= 5, "the fault was found {} times", minima.len());
    minima
}

fn assert_text(source: &str, expected: &str, fails: fn(&[u8]) -> bool) {
    minima(source, fails).iter().for_each(|minimum| assert_eq!(minimum, expected));
}

fn assert_words(source: &str, expected: usize, fails: fn(&[u8]) -> bool) {
    minima(source, fails)
        .iter()
        .for_each(|minimum| assert_eq!(word_count(minimum.as_bytes()), expected, "{minimum}"));
}

/// The distances from one vertex, where a line of two numbers is an edge of length 1.
fn distances(edges: &[Vec<i64>], vertices: i64, from: i64) -> Vec<i64> {
    let mut distances: Vec<i64> =
        (0..=vertices).map(|vertex| if vertex == from { 0 } else { 1 << 60 }).collect();
    for edge in edges.iter().cycle().take(edges.len() * vertices as usize) {
        let (u, v, weight) = (edge[0] as usize, edge[1] as usize, edge.get(2).unwrap_or(&1));
        distances[u] = distances[u].min(distances[v] + weight);
        distances[v] = distances[v].min(distances[u] + weight);
    }
    distances.split_off(1)
}

#[test]
fn values_reach_their_thresholds() {
    let inputs = "n: 1..1e5\na[n]: -1e9..1e9";
    assert_text(inputs, "1\n123457\n", |input| rows(input)[1].iter().any(|&value| value > 123_456));
    assert_text(inputs, "2\n1000 1000\n", |input| {
        rows(input)[1].windows(2).any(|pair| pair[0] == pair[1] && pair[0] > 999)
    });
    assert_text(inputs, "3\n0 1 0\n", |input| rows(input)[1].windows(3).any(|a| a[0] < a[1] && a[1] > a[2]));
    assert_words(inputs, 4, |input| rows(input)[1].iter().sum::<i64>() > i32::MAX.into());
    let inputs = "a b: 1..1e18";
    assert_text(
        inputs,
        "1000 1001\n",
        |input| matches!(rows(input)[0][..], [a, b] if a >= 1000 && b == a + 1),
    );
}

#[test]
fn permutations_and_parents_stay_whole() {
    let inputs = "n: 1..1e5\np[n]: permutation";
    assert_text(inputs, "3\n3 2 1\n", |input| rows(input)[1].windows(3).any(|a| a[0] > a[1] && a[1] > a[2]));
    let inputs = "n: 1..1e5\np[n-1]: parents";
    assert_text(inputs, "5\n1 2 2 2\n", |input| {
        let parents = &rows(input)[1];
        parents
            .iter()
            .any(|&parent| parent > 1 && parents.iter().filter(|&&other| other == parent).count() >= 3)
    });
}

#[test]
fn tests_are_cut() {
    assert_text(&example("array"), "2\n1\n1\n1\n1\n", |input| {
        let arrays: Vec<Vec<i64>> = rows(input).into_iter().skip(2).step_by(2).collect();
        (1..arrays.len())
            .any(|test| arrays[..test].iter().flatten().any(|value| arrays[test].contains(value)))
    });
}

#[test]
fn strings_lose_characters() {
    assert_text(&example("string"), "aaa\naa\n", |input| {
        let input = String::from_utf8_lossy(input);
        let (text, pattern) = input.trim_end().split_once('\n').unwrap();
        (0..text.len()).filter(|&start| text[start..].starts_with(pattern)).count()
            != text.matches(pattern).count()
    });
}

#[test]
fn grids_keep_their_counted_cells() {
    assert_text(&example("grid"), "1 3\nS#E\n", |input| {
        let position = |wanted: u8| input.iter().position(|&byte| byte == wanted).unwrap();
        input
            .get(position(b'S')..position(b'E'))
            .is_some_and(|between| between.contains(&b'#') && !between.contains(&b'\n'))
    });
    assert_words(&example("garden"), 8, |input| rows(input)[0][2] == 2);
}

#[test]
fn trees_are_contracted() {
    assert_words(&example("tree"), 11, |input| {
        let (rows, n) = (rows(input), rows(input)[0][0]);
        let from_root = distances(&rows[1..], n, 1);
        let far = (1..=n).max_by_key(|&vertex| from_root[vertex as usize - 1]).unwrap();
        let from_far = distances(&rows[1..], n, far);
        let through_root =
            (0..n as usize).filter(|&vertex| from_far[vertex] == from_far[0] + from_root[vertex]);
        through_root.map(|vertex| from_far[vertex]).max() < from_far.iter().copied().max()
    });
}

#[test]
fn graphs_lose_vertices_and_edges() {
    assert_words(&example("graph"), 11, |input| {
        let (rows, n) = (rows(input), rows(input)[0][0]);
        let shortest = distances(&rows[1..], n, 1);
        rows[1..].iter().any(|edge| {
            (shortest[edge[0] as usize - 1] - shortest[edge[1] as usize - 1]).abs() < edge[2] - 1
                && edge[2] > 2
        })
    });
}

#[test]
fn queries_follow_their_elements() {
    assert_words(&example("queries"), 12, |input| {
        let rows = rows(input);
        let (mut right, mut wrong) = (rows[1].clone(), rows[1].clone());
        rows[2..].iter().any(|query| {
            let (first, second) = (query[1] as usize - 1, query[2]);
            if query[0] == 1 {
                right[first] = second;
                wrong[first] += second - rows[1][first];
            }
            query[0] == 2
                && right[first..second as usize].iter().sum::<i64>()
                    != wrong[first..second as usize].iter().sum::<i64>()
        })
    });
}

#[test]
fn a_huge_input_takes_few_runs() {
    static LARGE_RUNS: AtomicU32 = AtomicU32::new(0);
    let source = example("queries");
    let inputs = described(&source);
    let input = inputs.generate(&seed("extremes", 200_000, 0)).unwrap();
    assert!(inputs.passes(&input).iter().map(|pass| pass.count()).sum::<usize>() < 3000);
    let minimum = shrunk(with_description(&source), input, |input| {
        LARGE_RUNS.fetch_add((input.len() > 10_000).into(), Relaxed);
        String::from_utf8_lossy(input).lines().skip(2).any(|line| line.ends_with(" 999999999"))
    });
    assert_eq!(minimum, "1 1\n0\n1 1 999999999\n");
    assert!(LARGE_RUNS.load(Relaxed) < 100, "{LARGE_RUNS:?}");
}
