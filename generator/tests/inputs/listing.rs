//! A description's smallest inputs are listed in order, and a list of simpler inputs leaves none out.

use std::collections::{BTreeSet, HashSet};

use crate::format_support::{SAMPLES, described, rows, seed, shown};
use banrye_generator::{Inputs, Kind};

fn tiny(inputs: &dyn Inputs, size: u32) -> Vec<Vec<u8>> {
    let size = size.min(inputs.sizing().max);
    (0..inputs.exhaustive_count(size)).map(|n| inputs.generate(&seed("tiny", size, n)).unwrap()).collect()
}

fn simpler(inputs: &dyn Inputs, input: &[u8]) -> Option<Vec<String>> {
    let pass = inputs.every_smaller(input)?;
    Some((0..pass.count()).map(|index| shown(&pass.propose(index).unwrap())).collect())
}

/// The valid ones among all texts of up to `most` of these words, the simplest first. Only the reader is asked.
fn by_brute_force(inputs: &dyn Inputs, words: &str, most: usize) -> Vec<Vec<u8>> {
    let mut texts = vec![String::new()];
    let mut valid = BTreeSet::new();
    for _ in 0..most {
        texts = texts
            .iter()
            .flat_map(|text| words.split(' ').map(move |word| format!("{text} {word}")))
            .collect();
        let exact = texts.iter().filter_map(|text| inputs.read(text.as_bytes()).ok());
        valid.extend(exact.map(|input| (inputs.rank(&input), input)));
    }
    valid.into_iter().map(|(_, input)| input).collect()
}

#[test]
fn the_simpler_inputs_are_those_that_brute_force_finds() {
    #[rustfmt::skip]
    let descriptions = [
        ("n: 0..1e5\na[n]: -1..2", "-1 0 1 2 3 4", 5),
        ("a: -3..1, b: a..2, c: -2..-1\nrequire (a + b) % 2 = 0", "-3 -2 -1 0 1 2", 3),
        ("k: 1..4, n: 4-k..4\na[n]: 1..k sorted distinct", "0 1 2 3 4", 6),
        ("k: -2..2\na[k*k] b[2-k]: 0..1 descending", "-2 -1 0 1 2", 6),
        ("k: 1..4\na[4/k]: 1..2\nb[2^(k%2)]: 2..2", "1 2 3 4", 7),
        ("n: 1..9\np[n]: permutation\nq[n-1]: parents", "1 2 3", 8),
        ("a[2]: 0..2\nrepeat 4-sum(a): x: min(a)..2", "0 1 2", 6),
        ("n m: 1..9\ng[n][m]: 0..2 with 1..2 of 2 and 1 of 1", "0 1 2 3 4", 6),
        ("n: 1..3, m: 0..1e5\ngraph(n, m) directed acyclic", "0 1 2 3", 7),
        ("n: 1..1e5\ntree(n) from 0", "0 1 2 3", 6),
        ("t: 1..9\nrepeat t\n  n: 0..9, a[n]: 1..2\nrequire sum(n) <= 2", "0 1 2 3 4", 5),
        ("q: 1..9\nrepeat q\n  either \"x\", l r: 1..2 sorted\n  or \"y\"", "1 2 3 4 5 x y", 6),
        ("s[1..2]: \"ba\"\nrepeat count(s, \"b\"): c: \"ab\"\nk: 0..2 size", "a b aa ab ba bb 0 1 2", 4),
        ("k: 1..n, n: 1..2, x: -0.1..0.1, w: \"up\" | \"down\"", "1 2 0.0 0.1 -0.1 up down", 4),
        ("n: 0..9\nrepeat n distinct: w: /[ab]c?/", "0 1 2 3 4 a b ac bc", 4),
        ("repeat 0..9 until 0: x: -1..2", "-1 0 1 2", 4),
        ("n: 2..9\np[n]: permutation\nrequire all i in 1..n: p[i] != i", "1 2 3 4", 5),
        ("n m: 1..4\nrepeat n: y: 1..m\nrequire sum(y) = m", "1 2 3 4", 5),
        ("n: 2..3, m: 0..9\ngraph(n, m) directed\nrequire 1 reaches n", "0 1 2 3", 6),
    ];
    for (source, words, most) in descriptions {
        let inputs = described(source);
        let all = by_brute_force(&*inputs, words, most);
        assert!(all.len() >= 10, "{source}: {}", all.len());
        for place in (0..all.len()).step_by(1 + all.len() / 40).chain([all.len() - 1]) {
            let expected: Vec<String> = all[..place].iter().map(|input| shown(input)).collect();
            assert_eq!(simpler(&*inputs, &all[place]), Some(expected), "{source}\n{}", shown(&all[place]));
        }
    }
}

#[test]
fn wide_ranges_leave_a_list_only_below_plain_inputs() {
    let count =
        |source: &str, input: &str| simpler(&*described(source), input.as_bytes()).map(|all| all.len());
    let array = "n: 1..2e5\na[n]: 1..1e9";
    assert_eq!(count(array, "1\n778\n"), Some(777));
    assert_eq!(count(array, "1\n1000000\n"), None);
    assert_eq!(count(array, "2\n1 1\n"), None);
    let basket = "n: 1..1e5, money: 1..1e14\nprice[n]: 1e6..1e9";
    assert_eq!(count(basket, "1 3\n1000000\n"), Some(5));
    let points = "repeat 3: x y: -1e9..1e9";
    assert_eq!(count(points, "0 0\n0 0\n0 0\n"), Some(0));
    assert_eq!(count(points, "1 0\n0 0\n0 0\n"), Some(6));
    assert_eq!(count(points, "0 0\n94906265 94906266\n94906266 94906267\n"), None);
    // Valid inputs lie below these, though no search gets to them.
    assert_eq!(count("x: 1..1e18\nrequire x % 1e9 = 0", "2000000000\n"), None);
    assert_eq!(count("n: 0..1\nrepeat 1e6*(1-n): a[0]: 0..1", "1\n"), None);
}

#[test]
fn tiny_inputs_are_valid_different_and_within_the_size() {
    let mut listed = 0;
    for source in SAMPLES {
        let inputs = described(source);
        let has_tiny = inputs.families().iter().any(|family| family.kind == Kind::Exhaustive);
        let all = tiny(&*inputs, u32::MAX);
        assert_eq!(has_tiny, !all.is_empty(), "{source}");
        assert_eq!(all.iter().collect::<HashSet<_>>().len(), all.len(), "{source}");
        all.iter().for_each(|input| assert_eq!(inputs.check(input), Ok(()), "{source}"));
        let small: Vec<_> = all.iter().filter(|input| inputs.measure(input).size <= 4).cloned().collect();
        assert_eq!(tiny(&*inputs, 4), small, "{source}");
        listed += usize::from(all.len() > 200);
    }
    assert!(listed + 2 >= SAMPLES.len(), "{listed}");
}

#[test]
fn tiny_widens_values_and_sizes_together() {
    let all = tiny(&*described("n: 1..2e5\na[n]: 1..1e9"), 100);
    let first: Vec<String> = all[..7].iter().map(|input| shown(input)).collect();
    assert_eq!(first, ["1\n1\n", "1\n2\n", "1\n3\n", "2\n1 1\n", "1\n4\n", "2\n1 2\n", "2\n2 1\n"]);
    let arrays: Vec<Vec<i64>> = all.iter().map(|input| rows(input).swap_remove(1)).collect();
    assert!(arrays.iter().filter(|array| array.len() == 1).count() < 20);
    assert!(arrays.contains(&vec![4, 3, 2, 1]) && arrays.contains(&vec![1, 2, 1, 2, 1, 2]));
}

#[test]
fn tiny_lists_all_of_few_inputs_and_none_of_huge_ones() {
    let few = described("n: 2..3\ns[n]: \"ab\"");
    assert_eq!([1, 2, 3].map(|size| few.exhaustive_count(size)), [4, 4, 12]);
    assert_eq!(few.generate(&seed("tiny", 3, 12)).unwrap(), b"2\naa\n");
    for source in ["a[1e6]: 0..1", "repeat 1e6: \"x\"", "n: 1e8..1e9 size", "x: 1..1e18\nrequire x % 1e9 = 0"]
    {
        let inputs = described(source);
        assert!(inputs.families().iter().all(|family| family.name != "tiny"), "{source}");
        assert_eq!(inputs.exhaustive_count(1), 0);
        assert!(inputs.generate(&seed("tiny", 1, 0)).is_err());
    }
}
