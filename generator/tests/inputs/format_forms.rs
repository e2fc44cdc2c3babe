//! Richer values and built conditions: what they mean, and that every use of a description keeps them.

use std::collections::HashSet;

use crate::format_support::{FORMS, cases, described, rows, seed, shown};
use banrye_generator::Clues;

/// The numbers on each line of one case. N is 0, so it is as large as the size allows.
fn heavy(source: &str, family: &str, size: u32) -> Vec<Vec<i64>> {
    rows(&described(source).generate(&seed(family, size, 0)).unwrap_or_else(|error| panic!("{error}")))
}

#[test]
fn whatever_is_generated_proposed_or_varied_is_accepted() {
    for source in FORMS {
        let inputs = described(source);
        let check = |input: &Vec<u8>| assert_eq!(inputs.check(input), Ok(()), "{source}\n{}", shown(input));
        for size in [1, 3, 9] {
            for input in cases(&*inputs, size, 3) {
                check(&input);
                assert!(inputs.measure(&input).size <= size.max(4), "{source}\n{}", shown(&input));
            }
        }
        let (mut proposals, mut variants) = (0, 0);
        for input in cases(&*inputs, 6, 1).skip(1).step_by(7) {
            for pass in inputs.passes(&input) {
                let indices = (0..pass.count()).step_by(1 + pass.count() / 12);
                proposals += indices.filter_map(|index| pass.propose(index)).inspect(check).count();
            }
            for varied in (0..20).filter_map(|n| inputs.vary(&input, 9, &Clues::default(), n)) {
                check(&varied);
                inputs.between(&input, &varied).iter().for_each(check);
                variants += 1;
            }
        }
        assert!(proposals > 20 && variants > 20, "{proposals} proposals, {variants} variants of {source}");
    }
}

#[test]
fn each_form_accepts_what_it_says_and_no_more() {
    let (way, ways) =
        ("g[2][3]: \".#SG\"\nrequire \"S\" reaches \"G\" through \".\"", "graph(3, 2) directed");
    let names = "n: 2..3\nrepeat n distinct: w[1..3]: \"a-z\"\ntree(n) named w";
    #[rustfmt::skip]
    let table: &[(&str, &[&str], &[&str])] = &[
        ("x: -1.00..1", &["-1.00", "-0.05", "0.00", "1.00"], &["1.01", "-1.01", "0.5", "-0.00", "0.-5", "."]),
        ("x: 0..1e-3, y: x..0.5", &["0.001 0.500"], &["0.002 0.500", "0.001 0.000"]),
        ("x: 0.0..9, k: 1..9\nrequire 2*x < k", &["1.4 3"], &["1.5 3"]),
        ("w[2]: \"no\" | \"yes\" distinct", &["yes no"], &["no no", "no y"]),
        ("w: /[A-G]#?[0-9]/ # a note", &["C#4", "A0", "G#9"], &["C#", "H4", "C44", "c4"]),
        ("k: 1..9, s[1..5]: \"ab \"", &["1 a b", "1 a   b"], &["1 a b ", "1 a b ab", "1 a\nb"]),
        ("s[1..9]: \"ab\" matching /(ab)+/", &["ab", "abab"], &["aba", "ba"]),
        ("x: -2^64..1e19+1", &["-18446744073709551616", "0", "10000000000000000001"],
            &["-18446744073709551617", "10000000000000000002", "-0", "00", "-", "1-1"]),
        ("l r: -1e20..1e20 sorted", &["9 10", "-10 -9", "-1 0", "5 5"], &["10 9", "-9 -10", "0 -1"]),
        ("a[0..2]: 1..9, \"->\", b: 1..9", &["-> 1", "1 2 -> 3"], &["1 2 3 -> 4", "1 ->"]),
        ("i: 1..j, j: 1..n, 0, n: 1..3", &["1 2 0 3", "3 3 0 3"], &["2 1 0 3", "1 3 0 2", "1 2 3 0"]),
        ("repeat 0..2 until 0 0: a b: 0..9", &["0 0", "0 1\n1 0\n0 0"], &["0 1", "0 0\n0 0", "1 1\n1 1\n1 1\n0 0"]),
        ("repeat 2: x y: 1..9\nrequire distinct(x)", &["1 1\n2 1"], &["1 1\n1 2"]),
        ("repeat 2 distinct: a[1..2]: 1..9", &["1\n1 1", "1 2\n2 1"], &["1 2\n1 2"]),
        (names, &["3\nann\nbo\ncy\nbo ann\ncy bo"], &["2\nann\nbo\nann ann", "2\nann\nbo\nann cy"]),
        ("g[2][2]: \"#.\"\nr c: 1..2\nrequire g[r][c] = \".\"", &["#.\n##\n1 2"], &["#.\n##\n2 1"]),
        ("repeat 3: t: 1..9\nrequire all i in 2..3: t[i-1] < t[i]", &["1\n2\n9"], &["1\n2\n2"]),
        ("a[3]: 1..3\nrequire count(i in 1..3: a[i] = i) < 2", &["2 1 3", "2 3 1"], &["1 2 1"]),
        ("repeat 2\n  repeat 2: y: 1..9\n  require sum(y) = 3", &["1\n2\n2\n1"], &["1\n1\n2\n2"]),
        (&format!("{ways}\nrequire 1 reaches 3"), &["2 3\n1 2", "1 3\n2 2"], &["3 2\n2 1"]),
        (&format!("{ways}\nrequire 1 reaches all"), &["1 3\n1 2"], &["1 3\n2 3"]),
        (way, &["S#G\n...", "SG#\n###"], &["S#G\n.#.", "S#.\n#G.", "SG#\n##G"]),
    ];
    for &(source, valid, invalid) in table {
        let inputs = described(source);
        let check = |input: &str| inputs.check(format!("{input}\n").as_bytes());
        valid.iter().for_each(|input| assert_eq!(check(input), Ok(()), "{source}\n{input}"));
        invalid.iter().for_each(|input| assert!(check(input).is_err(), "{source}\n{input}"));
    }
}

#[test]
fn a_decimal_is_read_with_any_number_of_places() {
    let read = described("a[5]: -9.00..9.00").read(b"1 .5 -0.5 2.2500 3.");
    assert_eq!(read.map(|exact| shown(&exact)), Ok("1.00 0.50 -0.50 2.25 3.00\n".to_owned()));
}

#[test]
fn rounds_are_distinct_even_if_they_take_nearly_every_place() {
    let pairs = heavy("n: 2500..2500\nrepeat n distinct: x y: 1..50", "equal", 2500);
    assert_eq!(pairs[1..].iter().collect::<HashSet<_>>().len(), 2500);
    // Five positions have fifteen ranges, so the count has to give way.
    let ranges = heavy("m: 1..1e5\nrepeat m distinct: l r: 1..5 sorted", "largest", 1000);
    assert_eq!((ranges[0][0], ranges[1..].iter().collect::<HashSet<_>>().len()), (15, 15));
}

#[test]
fn conditions_are_built_at_a_size_that_luck_does_not_reach() {
    let n = 20_000;
    let p = &heavy("n: 2..2e5\np[n]: permutation\nrequire all i in 1..n: p[i] != i", "sorted", n)[1];
    assert_eq!(p.iter().collect::<HashSet<_>>().len(), n as usize);
    assert!(p.iter().zip(1..).all(|(&value, place)| value != place));

    let y = heavy("n: 1..2e5\nrepeat n: y: 1..1e9\nrequire sum(y) = 1e9", "largest", n);
    assert_eq!((y.len() - 1, y[1..].iter().map(|row| row[0]).sum::<i64>()), (n as usize, 1_000_000_000));
    let a = &heavy("n: 1..2e5\na[n]: 1..1e9 distinct\nrequire sum(a) = 1e9", "few_built", n)[1];
    assert_eq!((a.iter().collect::<HashSet<_>>().len(), a.iter().sum::<i64>()), (n as usize, 1_000_000_000));

    let rising = "require all i in 1..n, j in 2..n: g[i][j-1] < g[i][j]\n\
                  require all i in 2..n, j in 1..n: g[i-1][j] < g[i][j]";
    let g = &heavy(&format!("n: 1..500\ng[n][n]: 1..1e9\n{rising}"), "extremes", 60)[1..];
    assert!(g.len() == 60 && g.iter().all(|row| row.is_sorted_by(|a, b| a < b)));
    assert!(g.is_sorted_by(|above, below| above.iter().zip(below.iter()).all(|(a, b)| a < b)));
}

#[test]
fn a_path_is_built_in_every_kind_of_graph() {
    for options in ["directed", "simple sorted", "directed simple sorted", "directed acyclic"] {
        for (target, counts) in [("n", "300, 200"), ("all", "300, 299")] {
            let source = format!("n: 300..300\ngraph({counts}) {options}\nrequire 1 reaches {target}");
            let edges = &heavy(&source, "uniform", 1)[1..];
            let mut reached = HashSet::from([1]);
            let steps = |edge: &Vec<i64>| {
                let back = (!options.contains("directed")).then_some([edge[1], edge[0]]);
                back.into_iter().chain([[edge[0], edge[1]]])
            };
            while let Some([_, next]) =
                edges.iter().flat_map(steps).find(|[a, b]| reached.contains(a) && !reached.contains(b))
            {
                reached.insert(next);
            }
            assert!(reached.contains(&300) && (target == "n" || reached.len() == 300), "{source}");
        }
    }
}

#[test]
fn released_seeds_of_an_array_with_a_sum_keep_their_bytes() {
    let inputs = described("n: 1..2e5, m: 1..1e9\na[n]: 0..1e9\nrequire sum(a) = m");
    let released = [
        ("uniform", 5, 1, "2 1000000000\n0 1000000000\n"),
        ("mixed", 9, 0, "9 2\n0 0 1 0 0 0 0 1 0\n"),
        ("powers", 9, 3, "9 12\n2 0 1 2 0 2 0 3 2\n"),
        ("tiny", 9, 30, "2 4\n3 1\n"),
    ];
    for (family, size, n, bytes) in released {
        assert_eq!(shown(&inputs.generate(&seed(family, size, n)).unwrap()), bytes);
    }
}
