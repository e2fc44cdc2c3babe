//! Each pattern keeps to its bounds, and has the property that it is named for.

use std::collections::{HashMap, HashSet};

use banrye_generator::{Clues, Edge, GraphSpec, HashTable, Keys, PartSeed, Pattern};

static NO_CLUES: std::sync::LazyLock<Clues> = std::sync::LazyLock::new(Clues::default);

fn seed(n: u64) -> PartSeed<'static> {
    PartSeed { n, part: 0, clues: &NO_CLUES }
}

fn graph(vertices: usize, edges: usize, is_connected: bool, is_directed: bool) -> GraphSpec {
    GraphSpec { vertices, edges, weights: 0..=1_000_000, is_connected, is_directed, is_two_way: false }
}

#[test]
fn values_keep_their_bounds_and_their_number() {
    let mut clues = Clues::default();
    clues.numbers = vec![i64::MIN, 0, 7, i64::MAX];
    clues.words = vec![b"a".to_vec(), Vec::new(), b"AB".to_vec()];
    let (least, most) = (i64::MIN, i64::MAX);
    let ranges = [0..=0, 1..=2, -9..=-3, -5..=1000, least..=most, most - 1..=most, least..=least + 1];
    for pattern in Pattern::ALL {
        let mut makes_something = pattern.edges(&graph(2, 1, true, false)).is_some();
        for (n, len) in (0..).zip([0, 1, 2, 3, 17].repeat(8).into_iter().chain([300])) {
            let seed = PartSeed { n, part: n % 3, clues: &clues };
            for range in &ranges {
                let numbers = pattern.numbers(range.clone(), len, seed);
                let points = pattern.points([range.clone(), range.clone()], len, seed);
                let xs = points.map(|points| points.iter().map(|point| point[0]).collect());
                for values in numbers.into_iter().chain(xs) {
                    assert_eq!(values.len(), len, "{pattern:?}");
                    assert!(values.iter().all(|value| range.contains(value)), "{pattern:?} {values:?}");
                    makes_something = true;
                }
            }
            for alphabet in [&b"a"[..], b"ab", b"xyz*"] {
                let Some(text) = pattern.text(alphabet, len, seed) else { continue };
                assert!(text.len() == len && text.iter().all(|letter| alphabet.contains(letter)));
                makes_something = true;
            }
        }
        assert!(makes_something, "{pattern:?}");
    }
}

fn pieces(vertices: usize, edges: &[Edge]) -> usize {
    let mut labels: Vec<usize> = (0..vertices).collect();
    for edge in edges {
        let [old, new] = edge.ends.map(|end| labels[end]);
        labels.iter_mut().filter(|label| **label == old).for_each(|label| *label = new);
    }
    labels.into_iter().collect::<HashSet<_>>().len()
}

#[test]
fn graphs_are_simple_and_connected_on_request() {
    let counts =
        (2..20).flat_map(|vertices| (0..=vertices * (vertices - 1) / 2).map(move |edges| (vertices, edges)));
    for (vertices, count) in counts {
        for (is_connected, is_directed) in [(false, true), (count + 1 >= vertices, false)] {
            let spec = graph(vertices, count, is_connected, is_directed);
            for (pattern, edges) in
                Pattern::ALL.into_iter().filter_map(|pattern| Some((pattern, pattern.edges(&spec)?)))
            {
                let pairs: HashSet<_> =
                    edges.iter().map(|&Edge { ends: [u, v], .. }| (u.min(v), u.max(v))).collect();
                assert_eq!((edges.len(), pairs.len()), (count, count), "{pattern:?} {spec:?}");
                assert!(pairs.iter().all(|&(u, v)| u < v && v < vertices), "{pattern:?} {spec:?}");
                assert!(!is_directed || edges.iter().all(|edge| edge.ends[0] < edge.ends[1]));
                assert!(!is_connected || pieces(vertices, &edges) == 1, "{pattern:?} {spec:?}");
            }
        }
    }
}

#[test]
fn antihash_words_differ_but_have_one_hash() {
    let hash =
        |text: &[u8]| text.iter().fold(0_u64, |hash, &byte| hash.wrapping_mul(131).wrapping_add(byte.into()));
    for len in [2048, 2049, 5000] {
        let [first, second] =
            [0, 1].map(|part| Pattern::Antihash.text(b"abc", len, PartSeed { part, ..seed(4) }).unwrap());
        let reversed: Vec<u8> = first.iter().rev().copied().collect();
        for other in [second, reversed] {
            assert!(first != other && hash(&first) == hash(&other));
        }
    }
}

fn turn([a, b, c]: [[i64; 2]; 3]) -> i128 {
    i128::from(b[0] - a[0]) * i128::from(c[1] - a[1]) - i128::from(b[1] - a[1]) * i128::from(c[0] - a[0])
}

#[test]
fn points_lie_as_their_pattern_says() {
    let points = |pattern: Pattern, len, n| {
        pattern.points([(); 2].map(|()| -1_000_000_000..=1_000_000_000), len, seed(n)).unwrap()
    };
    let triples =
        (0..100).map(|n| points(Pattern::Collinear, 3, n)).map(|three| [three[0], three[1], three[2]]);
    let long: Vec<i128> =
        triples.filter(|three| (three[0][0] - three[2][0]).abs() > 1 << 26).map(turn).collect();
    assert!(long.iter().all(|turn| turn.abs() <= 3) && [-1, 0, 1].iter().all(|turn| long.contains(turn)));
    for n in 0..20 {
        // Each corner of a convex polygon starts a side that has all the others on its left.
        let corners = points(Pattern::Convex, 12, n);
        let is_side = |a, b| a != b && corners.iter().all(|&c| turn([a, b, c]) >= 0);
        assert!(corners.iter().all(|&a| corners.iter().any(|&b| is_side(a, b))));
        let radii: Vec<i64> =
            points(Pattern::Circle, 5, n).iter().map(|[x, y]| (x * x + y * y).isqrt()).collect();
        assert!(radii.iter().all(|radius| (radius - radii[0]).abs() <= 1));
    }
}

#[test]
fn colliding_keys_keep_the_table_at_the_size_that_n_names() {
    let keys = Keys { count: 200_000, width: 999_999_999 };
    assert_eq!(keys.worst_buckets(&[10_273, 20_753, 42_043, 85_229, 351_061]), Some(42_043));
    for buckets in [20_753, 85_229] {
        let n = HashTable::Buckets(buckets).stamp(8);
        let different: HashSet<i64> =
            Pattern::Collisions.numbers(1..=1_000_000_000, 200_000, seed(n)).unwrap().into_iter().collect();
        assert!((buckets as usize / 2 + 1..buckets as usize).contains(&different.len()));
        let mut loads: HashMap<i64, usize> = HashMap::new();
        different.iter().for_each(|key| *loads.entry(key % i64::from(buckets)).or_default() += 1);
        assert!(loads.values().any(|&load| load > 10_000));
    }
}
