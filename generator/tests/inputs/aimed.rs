//! The aimed families are offered where they apply, keep every rule, and reach what they aim at.

use crate::format_support::{SAMPLES, described, rows, seed, shown};
use banrye_generator::{Clues, Inputs};

fn names(inputs: &dyn Inputs) -> Vec<String> {
    inputs.families().into_iter().map(|family| family.name).collect()
}

fn heavy(source: &str, family: &str, size: u32) -> Vec<Vec<i64>> {
    rows(&described(source).generate(&seed(family, size, 0)).unwrap())
}

/// How many of 200 small cases have a property.
fn hits(inputs: &dyn Inputs, family: &str, holds: impl Fn(&[u8]) -> bool) -> usize {
    (0..200).filter(|&n| holds(&inputs.generate(&seed(family, 9, n)).unwrap())).count()
}

#[test]
fn attacks_keep_every_rule_when_large() {
    for source in SAMPLES.iter().filter(|source| !source.contains("2^n") && !source.contains("[n][")) {
        let inputs = described(source);
        for family in inputs.families().iter().filter(|family| family.attack.is_some()) {
            let input = inputs.generate(&seed(&family.name, inputs.sizing().max.min(2100), 0)).unwrap();
            assert_eq!(inputs.check(&input), Ok(()), "{} {source}\n{}", family.name, shown(&input));
        }
    }
}

#[test]
fn a_family_is_offered_only_where_it_applies() {
    let table = [
        ("s[1..1e5]: \"a-z\"", "words antihash morse", "primes collisions maximum convex"),
        ("n: 1..1e5\na[n]: 1..1e9", "collisions pivot sums", "words clues convex many stale"),
        ("n: 1..1e5\np[n]: permutation", "median", "collisions runs sums"),
        ("n: 1..50\na[n]: 1..1e9 sorted", "powers", "collisions pivot runs"),
        ("repeat 3: x y: -1e9..1e9", "collinear", "fibonacci"),
        ("a b: 1..1e18", "primes magnitudes", "collinear sums"),
        ("n m: 1..1e5\ngraph(n, m)", "diamonds unions", "stale"),
        ("t: 1..1e4\nrepeat t\n  n: 1..1e5\n  a[n]: 1..9", "many single", "powers"),
    ];
    for (source, offered, absent) in table {
        let names = names(&*described(source));
        assert!(offered.split(' ').all(|name| names.iter().any(|own| own == name)), "{source}: {names:?}");
        assert!(absent.split(' ').all(|name| names.iter().all(|own| own != name)), "{source}: {names:?}");
    }
}

#[test]
fn clues_come_back_nearly_right() {
    let mut inputs = described("s[1..99]: \"a-z\"\nk: 1..1e9");
    inputs.set_clues(&Clues::of_source("ref.py", "print('purr' in s, k % 86400)"));
    let has = |word: &'static str| move |input: &[u8]| shown(input).contains(word);
    for (family, word) in [("words", "purr"), ("words", "ppurr"), ("words", "prur"), ("clues", "\n86399\n")] {
        assert!(hits(&*inputs, family, has(word)) > 0, "{word}");
    }
}

#[test]
fn a_sum_is_planted_before_or_after_its_terms() {
    for (source, sum_row, terms_row) in
        [("n: 3..9\nk: 1..1e12\na[n]: 1e6..1e9", 1, 2), ("n: 3..9\na[n]: 1e6..1e9\nk: 1..1e12", 2, 1)]
    {
        let is_sum_of_least_three = |input: &[u8]| {
            let mut rows = rows(input);
            rows[terms_row].sort_unstable();
            rows[terms_row][..3].iter().sum::<i64>() == rows[sum_row][0]
        };
        assert!(hits(&*described(source), "sums", is_sum_of_least_three) >= 3);
    }
}

#[test]
fn tests_come_as_many_tiny_ones_and_as_one_huge_one() {
    let source = "t: 1..1e4\nrepeat t\n  n: 3..6000\n  a[n]: 1..9\nrequire sum(n) <= 6000";
    assert_eq!(heavy(source, "many", 6000)[..2], [[2000], [3]]);
    assert_eq!(heavy(source, "single", 6000)[..2], [[1], [6000]]);
}

#[test]
fn the_maximum_has_the_widest_ranges() {
    let rows = heavy("n q: 1..9\na[n]: 1..1e9\nrepeat q: l r: 1..n sorted", "maximum", 2);
    assert_eq!(rows, [[2, 2], [1_000_000_000; 2], [1, 2], [1, 2]]);
}

#[test]
fn stale_entries_cost_quadratic_work_from_the_named_source() {
    let rows =
        heavy("n m: 2..1e5\ngraph(n, m) simple directed from 0, w: 0..1e9\ns t: 0..n-1", "stale", 2000);
    let (source, target) = (rows[2001][0] as usize, rows[2001][1] as usize);
    let mut out = vec![Vec::new(); 2000];
    rows[1..2001].iter().for_each(|edge| out[edge[0] as usize].push((edge[1] as usize, edge[2])));
    let mut distances = vec![i64::MAX; 2000];
    distances[source] = 0;
    let mut queue = std::collections::BinaryHeap::from([(0, source)]);
    let mut work = 0;
    while let Some((_, from)) = queue.pop().filter(|&(_, from)| from != target) {
        for &(to, weight) in &out[from] {
            work += 1;
            if distances[from] + weight < distances[to] {
                distances[to] = distances[from] + weight;
                queue.push((-distances[to], to));
            }
        }
    }
    assert!(work > 400_000, "{work}");
}

#[test]
fn literals_are_found_outside_comments_and_formats() {
    let python = "import re  # 77\nM = 10**9 + 7  # 'no'\n'''doc 55'''\nprint(f'{a} x', n // 12, 'yes sir', 0xff, 2.5)";
    let cpp = "#include \"lib5.h\"\n#define N 200'000\nll a5 = (1LL << 40) - 1; // 9\nif (c == 'o' || c == 'k') puts(\"%d\");";
    let table: [(&str, &str, &[&str], &[i64]); 2] = [
        ("a.py", python, &["yes", "sir"], &[1_000_000_007, 12, 255]),
        ("a.cpp", cpp, &["ok"], &[200_000, (1 << 40) - 1]),
    ];
    for (name, source, words, numbers) in table {
        let clues = Clues::of_source(name, source);
        assert_eq!(clues.words, words.iter().map(|word| word.as_bytes()).collect::<Vec<_>>());
        assert_eq!(clues.numbers, numbers);
        // A source may end anywhere.
        assert!((0..source.len()).all(|end| Clues::of_source(name, &source[..end]).words.len() < 5));
    }
}

#[test]
fn a_repeated_part_of_a_sample_is_its_best_clue() {
    let clues = Clues::of_samples([&b"31 onepapayatwopapayas\n"[..], b"-40\n"]);
    assert_eq!(clues.words[0], b"papaya");
    assert_eq!(clues.numbers, [31, -40]);
}
