//! Seeded properties of varied inputs, and of inputs between two others.

use crate::format_support::{SAMPLES, cases, described, rows, seed, shown};
use banrye_generator::{Clues, Inputs, garden, swans};

/// Far more than halving needs on these inputs.
const MOST_HALVINGS: usize = 400;

fn clues() -> Clues {
    let mut clues = Clues::default();
    clues.words = ["YES", "banana", "", "ab"].map(|word| word.as_bytes().to_vec()).to_vec();
    clues.numbers = vec![64, 998_244_353, 7, i64::MIN, i64::MAX];
    clues
}

fn all_inputs() -> impl Iterator<Item = (&'static str, Box<dyn Inputs>)> {
    SAMPLES
        .iter()
        .map(|&source| (source, described(source)))
        .chain([("swans", swans()), ("garden", garden())])
}

fn variants(inputs: &dyn Inputs, input: &str, size: u32) -> Vec<String> {
    let clues = clues();
    (0..2000).filter_map(|n| inputs.vary(input.as_bytes(), size, &clues, n)).map(|new| shown(&new)).collect()
}

/// The two inputs at which halving ends. `is_high` must hold for the second only.
fn bisect(
    inputs: &dyn Inputs,
    mut ends: [Vec<u8>; 2],
    mut is_high: impl FnMut(&[u8]) -> bool,
) -> [Vec<u8>; 2] {
    for _ in 0..MOST_HALVINGS {
        let Some(middle) = inputs.between(&ends[0], &ends[1]) else { return ends };
        assert_eq!(inputs.check(&middle), Ok(()), "{}", shown(&middle));
        assert!(!ends.contains(&middle), "{}", shown(&middle));
        let side = usize::from(is_high(&middle));
        ends[side] = middle;
    }
    panic!("halving does not end between\n{}and\n{}", shown(&ends[0]), shown(&ends[1]));
}

#[test]
fn a_varied_input_is_valid_new_and_within_the_size() {
    let clues = clues();
    for (source, inputs) in all_inputs() {
        let (mut tries, mut hits) = (0, 0);
        for mut input in [2, 9].into_iter().flat_map(|size| cases(&*inputs, size, 1)) {
            for _ in 0..40 {
                tries += 1;
                let Some(varied) = inputs.vary(&input, 12, &clues, tries) else { continue };
                assert_eq!(inputs.check(&varied), Ok(()), "{source}\n{}", shown(&varied));
                assert!(
                    varied != input && inputs.measure(&varied).size <= 12,
                    "{source}\n{}",
                    shown(&varied)
                );
                hits += 1;
                input = varied;
            }
        }
        assert!(hits * 10 >= tries * 9, "{hits} of {tries} for {source}");
    }
}

#[test]
fn each_kind_of_change_occurs() {
    #[rustfmt::skip]
    let expected: [(&str, &str, &[&str]); 5] = [
        ("n: 1..9, k: 1..1e9\na[n]: 1..1e9", "3 5\n100 20 3000\n", &[
            "3 6\n100 20 3000\n", "3 5\n100 100 3000\n", "3 1000000000\n100 20 3000\n", "3 65\n100 20 3000\n",
            "3 3120\n100 20 3000\n", "3 5\n100 20 3008\n", "3 5\n200 20 3000\n", "3 5\n100 20 1500\n", "3 5\n3000 20 100\n",
            "2 5\n100 3000\n", "4 5\n100 20 20 3000\n", "6 5\n100 20 3000 100 20 3000\n",
        ]),
        ("s[1..20]: \"a-z\"", "xy\n", &["banana\n", "xbananay\n", "banbanana\n", "xyxy\n"]),
        ("n: 1..9\ntree(n)", "3\n1 2\n2 3\n", &["3\n1 2\n1 3\n", "6\n1 2\n2 3\n4 5\n5 6\n3 4\n"]),
        ("n: 1..9, m: 0..9\ngraph(n, m) simple, w: 5..9", "2 0\n", &["2 1\n1 2 5\n"]),
        ("t: 1..9\nrepeat t\n  either 1, x: 3..9\n  or 2", "1\n2\n", &["2\n2\n2\n", "1\n1 3\n"]),
    ];
    for (source, input, wanted) in expected {
        let variants = variants(&*described(source), input, 20);
        for wanted in wanted {
            assert!(variants.iter().any(|variant| variant == wanted), "no {wanted:?} from {input:?}");
        }
    }
    let lakes = variants(&*swans(), "2 3\nLX.\n..L\n", 64);
    for wanted in [
        "2 3\nL..\n..L\n",
        "2 3\n.X.\nL.L\n",
        "2 2\nL.\n.L\n",
        "2 4\nLXX.\n...L\n",
        "3 3\nLX.\nXXX\n..L\n",
        "2 64\n",
    ] {
        assert!(lakes.iter().any(|lake| lake.starts_with(wanted)), "no {wanted:?}");
    }
}

#[test]
fn a_shift_moves_one_value_by_exactly_its_distance_and_within_its_bounds() {
    let inputs = described("n: 1..99\na[n]: 1..100");
    let shifts = (0..200).filter_map(|n| inputs.shift(b"2\n10 95\n", 99, 20, n)).map(|new| shown(&new));
    let shifts: std::collections::BTreeSet<String> = shifts.collect();
    assert_eq!(Vec::from_iter(shifts), ["2\n10 75\n", "2\n30 95\n"]);
}

#[test]
fn keeping_the_larger_variant_climbs_to_the_size() {
    let sources =
        ["n: 1..1e5\na[n]: permutation", "n: 1..1e5\ntree(n), w: 1..9", "n: 2..1e5\np[n-1]: parents"];
    for inputs in sources.map(described).into_iter().chain([swans()]) {
        let mut input = inputs.generate(&seed("uniform", 3, 1)).unwrap();
        for n in 0..400 {
            let varied = inputs.vary(&input, 300, &Clues::default(), n);
            input =
                varied.filter(|new| inputs.measure(new).size > inputs.measure(&input).size).unwrap_or(input);
        }
        assert_eq!(inputs.measure(&input).size, 300);
    }
}

#[test]
fn halving_stays_valid_and_ends() {
    for (_, inputs) in all_inputs() {
        let all: Vec<Vec<u8>> = [3, 9].into_iter().flat_map(|size| cases(&*inputs, size, 2)).collect();
        let mut dice = crate::format_support::Dice(4);
        for _ in 0..60 {
            let ends = [0; 2].map(|_| all[dice.below(all.len())].clone());
            bisect(&*inputs, ends, |_| dice.below(2) == 0);
        }
    }
}

#[test]
fn halving_finds_where_a_sum_passes_a_bound() {
    let inputs = described("n: 1..1e5, money: 1..1e14\nprice[n]: 1e6..1e9");
    let can_pay = |input: &[u8]| rows(input)[0][1] >= rows(input)[1].iter().sum();
    let ends = ["5 17\n1000000 7000000 3000000 900000000 5000000\n", "2 99999999999\n4000000 2000000\n"];
    let [low, high] = bisect(&*inputs, ends.map(|end| end.into()), can_pay).map(|end| rows(&end).concat());
    assert_eq!(low.len(), high.len());
    assert_eq!(low.iter().zip(&high).map(|(low, high)| low.abs_diff(*high)).sum::<u64>(), 1);
}

#[test]
fn halving_two_lakes_finds_the_cell_that_matters() {
    let ends = ["3 4\nL...\n....\n...L\n", "3 4\nXXLX\nXXXX\nLXXX\n"];
    let [low, high] = bisect(&*swans(), ends.map(|end| end.into()), |lake| lake[10] == b'X');
    assert_eq!((0..low.len()).filter(|&at| low[at] != high[at]).collect::<Vec<_>>(), [10]);
}
