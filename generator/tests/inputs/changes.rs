//! New inputs from changed tests, judged by strict validators of several kinds of format.

use std::collections::BTreeSet;
use std::convert::Infallible;

use banrye_generator::{CaseSeed, Changes};

const ATTEMPTS: u32 = 8;
const SEEDS: u64 = 200;

/// Gives the input's greatest count, if it is valid.
type Validator = fn(&mut Input) -> Option<i64>;

struct Input<'a>(std::str::Lines<'a>);

impl Input<'_> {
    fn numbers(&mut self, count: i64, low: i64, high: i64) -> Option<Vec<i64>> {
        let parse = |word: &str| word.parse().ok().filter(|value| (low..=high).contains(value));
        let values: Vec<i64> = self.0.next()?.split(' ').map(parse).collect::<Option<_>>()?;
        (values.len() as i64 == count).then_some(values)
    }

    fn number(&mut self, low: i64, high: i64) -> Option<i64> {
        Some(self.numbers(1, low, high)?[0])
    }
}

fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

fn greatest_count(validator: Validator, text: &[u8]) -> Option<i64> {
    let mut input = Input(std::str::from_utf8(text).ok()?.lines());
    validator(&mut input).filter(|_| input.0.next().is_none() && !text.contains(&b'\r'))
}

/// The valid inputs of this size, with their greatest counts.
fn cases(tests: &[impl AsRef<[u8]>], validator: Validator, size: u32) -> Vec<(String, i64)> {
    let changes = Changes::new(tests);
    let accepts = |text: &[u8]| Ok::<_, Infallible>(greatest_count(validator, text).is_some());
    let case = |n| {
        let seed = CaseSeed { family: "changed".to_owned(), size, n };
        (0..ATTEMPTS).find_map(|attempt| {
            let text = changes.propose(&seed, attempt, accepts).unwrap()?;
            let count = greatest_count(validator, &text)?;
            Some((String::from_utf8(text).unwrap(), count))
        })
    };
    (0..SEEDS).filter_map(case).collect()
}

/// Nearly every seed gives a valid input, few are equal, and counts both fall and rise to SIZE.
fn assert_varied(tests: &[&str], validator: Validator) -> Vec<String> {
    let mut all = Vec::new();
    for size in [3, 30] {
        let (texts, counts): (Vec<String>, Vec<i64>) = cases(tests, validator, size).into_iter().unzip();
        assert!(texts.len() as u64 >= SEEDS * 9 / 10, "{} valid at size {size}", texts.len());
        assert_eq!(counts.iter().max(), Some(&i64::from(size)));
        assert!(texts.iter().all(|text| !tests.contains(&text.as_str())));
        // A format may have only a handful of tiny inputs.
        let distinct = BTreeSet::from_iter(&texts).len();
        assert!(size == 3 || distinct >= texts.len() * 3 / 4, "{distinct} distinct of {}", texts.len());
        all.extend(texts);
    }
    all
}

fn array(input: &mut Input) -> Option<i64> {
    let length = input.number(1, 1000)?;
    input.numbers(length, -1_000_000_000, 1_000_000_000).map(|_| length)
}

#[test]
fn an_array_reaches_limits_that_no_test_shows() {
    let texts = assert_varied(&["5\n3 1 4 1 6\n"], array);
    let words: BTreeSet<&str> = texts.iter().flat_map(|text| text.split_whitespace()).collect();
    for word in ["1000000000", "-1000000000", "0", "-1"] {
        assert!(words.contains(word), "{word}");
    }
    let counts = cases(&["5\n3 1 4 1 6\n"], array, 5000).into_iter().map(|(_, count)| count);
    assert_eq!(counts.max(), Some(1000));
}

#[test]
fn several_tests_in_one_input_keep_their_own_counts() {
    let texts = assert_varied(&["2\n4\n7 8 9 7\n2\n5 5\n"], |input| {
        let tests = input.number(1, 100)?;
        (0..tests).try_fold(tests, |greatest, _| Some(greatest.max(array(input)?)))
    });
    assert!(texts.iter().any(|text| text.starts_with("30\n")));
}

#[test]
fn a_permutation_stays_one() {
    assert_varied(&["4\n2 4 1 3\n"], |input| {
        let length = input.number(1, 1000)?;
        require(BTreeSet::from_iter(input.numbers(length, 1, length)?).len() as i64 == length)
            .map(|()| length)
    });
}

#[test]
fn a_tree_stays_one() {
    assert_varied(&["5\n1 2\n1 3\n3 4\n5 3\n"], |input| {
        let vertices = input.number(2, 1000)?;
        let mut pieces: Vec<i64> = (0..=vertices).collect();
        for _ in 1..vertices {
            let ends = input.numbers(2, 1, vertices)?;
            let (from, to) = (pieces[ends[0] as usize], pieces[ends[1] as usize]);
            require(from != to)?;
            pieces.iter_mut().filter(|piece| **piece == from).for_each(|piece| *piece = to);
        }
        Some(vertices)
    });
}

#[test]
fn ranges_point_into_their_array() {
    assert_varied(&["4 2\n10 30 20 10\n1 3\n2 4\n"], |input| {
        let counts = input.numbers(2, 1, 1000)?;
        input.numbers(counts[0], 0, 100)?;
        (0..counts[1]).try_for_each(|_| require(input.numbers(2, 1, counts[0])?.is_sorted()))?;
        counts.into_iter().max()
    });
}

#[test]
fn a_grid_keeps_its_one_start() {
    assert_varied(&["2 4\n.#S.\n..#.\n", "3 2\nS.\n##\n..\n"], |input| {
        let sides = input.numbers(2, 1, 100)?;
        let rows: Vec<&str> = input.0.by_ref().collect();
        require(rows.len() as i64 == sides[0] && rows.iter().all(|row| row.len() as i64 == sides[1]))?;
        require(rows.concat().replace(['.', '#'], "") == "S")?;
        sides.into_iter().max()
    });
}

#[test]
fn decimals_keep_their_places() {
    assert_varied(&["2\n0.25\n1.50\n"], |input| {
        let count = input.number(1, 100)?;
        for _ in 0..count {
            let line = input.0.next()?;
            require(line.split_once('.')?.1.len() == 2 && line.parse::<f64>().ok()?.abs() <= 10.0)?;
        }
        Some(count)
    });
}

#[test]
fn a_range_that_the_validator_does_not_check_stays_as_it_was_seen() {
    let any_digits: Validator = |input| {
        let length = input.number(1, 1000)?;
        require(input.0.next()?.split(' ').count() as i64 == length).map(|()| length)
    };
    let cases = cases(&["4\n13 17 13 15\n"], any_digits, 10);
    let values = cases.iter().flat_map(|(text, _)| text.split_whitespace().skip(1));
    assert_eq!(BTreeSet::from_iter(values), BTreeSet::from(["13", "14", "15", "16", "17"]));
}

#[test]
fn a_seed_gives_the_same_bytes_whatever_the_encoding_and_whatever_came_before() {
    let utf16: Vec<u8> = "\u{feff}3\r\n7 8 7\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let (fresh, used) = (Changes::new(&[utf16]), Changes::new(&["3\n7 8 7\n"]));
    let guess = |changes: &Changes, size, n| {
        let seed = CaseSeed { family: "changed".to_owned(), size, n };
        changes.propose(&seed, 0, |text| Ok::<_, Infallible>(greatest_count(array, text).is_some())).unwrap()
    };
    assert!(guess(&used, 5000, 0).is_some());
    for n in 0..50 {
        assert_eq!(guess(&fresh, 12, n), guess(&used, 12, n));
    }
}

#[test]
fn any_text_and_any_validator_give_no_panic() {
    let words = [
        "0",
        "1",
        "2",
        "3",
        "-1",
        "",
        "\n",
        "\n",
        "\n",
        "ab",
        "가",
        "0.5",
        "-0",
        "007",
        "9223372036854775807",
    ];
    let mut state = 1_u64;
    let mut below = |count: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % count
    };
    let mut guesses = 0;
    for round in 0..300 {
        let mut text = || (0..below(14)).map(|_| words[below(words.len())]).collect::<Vec<&str>>().join(" ");
        let changes = Changes::new(&[text().replace("\n ", "\n"), text().replace("\n ", "\n")]);
        let accepts = |text: &[u8]| Ok::<_, Infallible>(!text.len().is_multiple_of(1 + round % 5));
        for n in 0..24 {
            let seed = CaseSeed { family: "changed".to_owned(), size: n as u32 / 2, n };
            guesses += changes.propose(&seed, n as u32 % ATTEMPTS, accepts).unwrap().into_iter().count();
        }
    }
    assert!(guesses > 3000, "{guesses}");
}
