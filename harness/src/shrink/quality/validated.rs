//! Inputs whose structure only a validator knows. A description stands in for it.

use super::{cases, described, example, problem, rows, seed, shown, shrunk, word_count};
use crate::model::limits::Limits;
use crate::problem::{Problem, Validator};
use crate::run::Solver;

fn cut(source: &str, input: Vec<u8>, fails: fn(&[u8]) -> bool) -> String {
    let inputs = described(source);
    let check = move |input: &[u8]| inputs.check(input).map(|()| String::new()).map_err(|error| error.cause);
    let validator = Validator::new(Solver::function("validator", Limits::USUAL, check), Vec::new());
    shrunk(Problem { validators: vec![validator], ..problem() }, input, fails)
}

fn assert_words(source: &str, expected: usize, fails: fn(&[u8]) -> bool) {
    let starts: Vec<Vec<u8>> =
        cases(&*described(source), 12, 30).filter(|input| fails(input)).take(12).collect();
    assert!(starts.len() >= 4);
    for start in starts {
        let minimum = cut(source, start.clone(), fails);
        assert_eq!(word_count(minimum.as_bytes()), expected, "{}\nended as\n{minimum}", shown(&start));
    }
}

fn has_big(values: &[i64]) -> bool {
    values.iter().any(|&value| value > 777)
}

#[test]
fn arrays_lose_words_and_numbers_fall() {
    let validator = "n: 1..1e6, k: 1..9\na[n]: 1..1e9";
    let input = described(validator).generate(&seed("largest", 50_000, 0)).unwrap();
    assert_eq!(cut(validator, input, |input| has_big(&rows(input)[1])), "1 1\n778\n");
    assert_words("n: 1..99\na[n]: 1..1e9\nb[n]: 1..9", 3, |input| has_big(&rows(input)[1]));
    assert_words("n: 1..99\np[n]: permutation", 3, |input| !rows(input)[1].is_sorted());
}

#[test]
fn lines_and_tests_go_with_their_counts() {
    let has_big_line: fn(&[u8]) -> bool = |input| rows(input).iter().any(|row| has_big(row));
    assert_words("n: 1..99\nrepeat n: x y: 1..1e9", 3, has_big_line);
    assert_words(&example("array"), 3, has_big_line);
    assert_words(&example("queries"), 6, |input| rows(input)[2..].iter().any(|row| has_big(row)));
}

#[test]
fn grids_lose_rows_and_columns() {
    let input = b"3 4\n.X.L\nXX..\nL.X.\n".to_vec();
    assert_eq!(cut(&example("swans"), input, |_| true).len(), "2 2\n.L\nL.\n".len());
    assert_words("n m: 1..99\ng[n][m]: 0..1e9", 3, |input| rows(input).iter().any(|row| has_big(row)));
    let square = "n: 1..99\ng[n][n]: \"01\"";
    assert_eq!(cut(square, b"3\n100\n110\n001\n".to_vec(), |input| input[2..].contains(&b'1')), "1\n1\n");
    assert_eq!(cut(&example("string"), b"hello\nell\n".to_vec(), |input| input.len() > 4), "aa\na\n");
}

#[test]
fn vertices_are_renumbered() {
    assert_words(&example("tree"), 7, |input| {
        let ends = rows(input)[1..].concat();
        ends.iter().any(|end| ends.iter().filter(|&other| other == end).count() >= 3)
    });
    assert_words(&example("graph"), 5, |input| rows(input)[1..].iter().any(|edge| edge[2] > 777));
}
