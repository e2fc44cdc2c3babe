//! Drafts from statements in many notations, and from samples alone.

use banrye_generator::{CaseSeed, DraftError, describe, draft, is_statement};

/// Each with the lines of its draft, without comments, and the number of its unused sentences.
const STATEMENTS: [(&str, &str, usize); 9] = [
    (
        include_str!("../statements/codeforces.txt"),
        "t: 1..10000/repeat t/n: 1..2e5, k: 1..n/require sum(n) <= 2e5/a[n]: -1e9..1e9 distinct/s[n]: \"a-z\"",
        1,
    ),
    (include_str!("../statements/mathjax.txt"), "n q: 1..2e5/a[n]: 0..1e9/repeat q: l: 1..n, r: l..n", 0),
    (include_str!("../statements/katex.txt"), "N: 1..2e5/A[N]: 1..1e9", 0),
    (include_str!("../statements/kattis.txt"), "N: 1..100, M: 1..1000/s[N][M]: \".#\"", 1),
    (include_str!("../statements/page.html"), "N: 2..1e5/tree(N) sorted", 0),
    (include_str!("../statements/korean.txt"), "N: 1..1000/A[N]: 1..1000/S[5..100]: \"a-z\"/K: 1..1000", 0),
    (
        include_str!("../statements/japanese.txt"),
        "N: 2..2e5, K: 1..N/S[N]: \"a-z\"/A[N]: -1e9..1e9 distinct",
        0,
    ),
    (include_str!("../statements/russian.txt"), "n: 1..1e5/tree(n)/k: 1..100", 0),
    (
        include_str!("../statements/chinese.txt"),
        "n m: 1..5e5/a[n]: 0..100/repeat m/either 1, x: 1..n, k: -1000..1000/or 2, l: 1..n, r: l..n, p: 0..min(1, m-1)",
        3,
    ),
];

/// In a sample, `/` is a line end.
fn drafted(samples: &[&str], statement: Option<&str>) -> String {
    let samples: Vec<String> = samples.iter().map(|sample| sample.replace('/', "\n") + "\n").collect();
    let text = draft(&samples, statement).unwrap();
    let inputs = describe(&text).unwrap();
    for sample in &samples {
        inputs.read(sample.as_bytes()).unwrap();
    }
    text
}

fn without_comments(text: &str) -> String {
    let lines = text.lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| line.split("# guess:").next().unwrap().trim()).collect::<Vec<_>>().join("/")
}

/// In the constraints and the picture, `;` is a line end.
fn pictured(constraints: &str, picture: &str, sample: &str) -> String {
    let statement = format!("Constraints;{constraints};Input;{picture};Output;").replace(';', "\n");
    drafted(&[sample], Some(&statement)).trim_end().replace('\n', "/")
}

#[test]
fn statements_give_names_and_bounds() {
    for (statement, lines, unused) in STATEMENTS {
        assert!(is_statement(statement), "{statement}");
        let text = drafted(&[], Some(statement));
        assert_eq!(without_comments(&text), lines, "{text}");
        assert_eq!(text.matches("# unused:").count(), unused, "{text}");
    }
}

#[test]
fn constraints_become_bounds_and_conditions() {
    for (constraints, picture, sample, expected) in [
        ("0 ≤ X < M ≤ 200,000", "X M", "1 2", "X: 0..2e5-1, M: X+1..2e5"),
        (
            r"1 \le N \le 2.5 \times 10^{5};0 \leq K \leq \frac{N(N-1)}{2}",
            "N K",
            "3 1",
            "N: 1..250000, K: 0..N*(N-1)/2",
        ),
        (
            "A and B are integers between 1 and 16.;A+B is at most 16.",
            "A B",
            "1 2",
            "A B: 1..16/require A+B <= 16",
        ),
        (
            "2 ≤ N ≤ 9;1 ≤ a_1 < … < a_N ≤ 99",
            "N;a_1;:;a_N",
            "2/4/7",
            "N: 2..9/a[N]: 1..99 sorted distinct lines",
        ),
        (
            "2 ≤ N ≤ 9;p is a permutation.;p_i ≠ i",
            "N;p_1 … p_N",
            "2/2 1",
            "N: 2..9/p[N]: permutation/require all i in 1..N: p[i] != i",
        ),
        (
            "1 ≤ N ≤ 9;|x_i|, |y_i| ≤ 5;(x_i, y_i) ≠ (x_j, y_j) (i ≠ j)",
            "N;x_1 y_1;:;x_N y_N",
            "1/0 0",
            "N: 1..9/repeat N distinct: x y: -5..5",
        ),
        (
            "1 ≤ H, W ≤ 9;c_{ij} is # or ..;c_{11} = .",
            "H W;c_{11}…c_{1W};:;c_{H1}…c_{HW}",
            "2 2/.#/#.",
            "H W: 1..9/c[H][W]: \".#\"/require c[1][1] = \".\"",
        ),
        ("1 ≤ N ≤ 50;|S| = N;S_i is 0 or 1.", "S", "101", "S[1..50]: \"01\""),
        ("0 ≤ B < 10", "B", "1.25", "B: 0.00..9.99"),
        ("All values in input are integers between -5 and 50.;1 ≤ N ≤ 9", "N X", "1 2", "N: 1..9, X: -5..50"),
        ("A, B ≥ 0;A + B ≤ 900", "A B", "1 2", "A B: 0..900/require A+B <= 900"),
        (
            "1 ≤ N ≤ 9;|S| = |T| = N;S and T consist of a and b.;S ≠ T",
            "N;S T",
            "2/ab bb",
            "N: 1..9/S[N]: \"ab\", T[len(S)]: \"ab\"/require S != T",
        ),
        (
            "1 ≤ N ≤ 9;0 ≤ U_i < 2^{64}",
            "N;U_1 … U_N",
            "1/5",
            "N: 1..9/U[N]: 0..9223372036854775807/# unused: 0 ≤ U_i < 2^{64}",
        ),
        (
            "1 ≤ N ≤ 9;S_i is AC, WA, or RE.",
            "N;S_1;:;S_N",
            "1/WA",
            "N: 1..9/repeat N: S: \"AC\" | \"WA\" | \"RE\"",
        ),
    ] {
        assert_eq!(pictured(constraints, picture, sample), expected);
    }
}

#[test]
fn a_constraint_that_is_not_used_in_full_is_quoted() {
    for sentence in [
        "N is prime.",
        "N ≤ M",
        "N ≤ θ",
        "Some N of them have an even sum.",
        "If N is odd, N ≤ 5.",
        "N ≥ 8",
        "N ≤ 99, and no cat is hungry.",
        "gcd(N, 6) = 1",
    ] {
        let text = pictured(&format!("1 ≤ N ≤ 99;{sentence}"), "N", "7");
        assert_eq!(text, format!("N: 1..99/# unused: {sentence}"));
    }
}

#[test]
fn a_bound_that_is_not_told_stays_within_the_samples_and_is_marked() {
    let text = drafted(&["3 40", "9 12"], Some("Constraints\nK ≥ 1\nInput\nK X\n"));
    assert_eq!(text, "K: 1..9, X: 12..40  # guess: upper bound of K, range of X from the samples\n");
}

#[test]
fn samples_alone_give_the_layout() {
    for (samples, expected) in [
        (&["3/70 20 70", "4/50 20 20 90"][..], "n: 3..4/a[n]: 20..90"),
        (&["2 3/S.#/..G", "3 2/#S/../G#"], "n k: 2..3/s[n][k]: \".GS#\" with 1 of \"G\" and 1 of \"S\""),
        (&["4/1 2/3 2/2 4", "3/3 1/2 1"], "n: 3..4/tree(n)"),
        (
            &["4 5/2 1 90/2 3 70/3 4 80/4 1 70/1 3 90"],
            "k: 4..4, n: 5..5/graph(k, n) simple connected, z: 70..90",
        ),
        (&["4/add 50/pop/add 70/pop"], "n: 4..4/repeat n/either \"add\", x: 50..70/or \"pop\""),
        (&["2/3/70 80 70/4/90 70 70 80"], "t: 2..2/repeat t/n: 3..4/a[n]: 70..90"),
        (&["70 20/90 10/80 30/0 0", "80 20/0 0"], "repeat 1..3 until 0 0: x: 70..90, y: 10..30"),
        (
            &["4/1 70 a/2 90 80/1 80 b/2 80 70"],
            "n: 4..4/repeat n/either 1, x: 70..80, s: \"ab\"/or 2, y: 80..90, z: 70..80",
        ),
        (&["4/0110", "5/10011"], "k: 4..5/s[k]: \"01\""),
    ] {
        let text = drafted(samples, None);
        assert_eq!(without_comments(&text), expected, "{text}");
        assert!(text.starts_with("# guess: the layout"), "{text}");
        assert!(!samples.iter().any(|sample| is_statement(&sample.replace('/', "\n"))));
    }
}

#[test]
fn edges_keep_their_lower_end_first() {
    let inputs = describe(&drafted(&[], Some(include_str!("../statements/page.html")))).unwrap();
    assert!(inputs.read(b"3\n3 1\n2 3\n").is_err());
    for family in inputs.families() {
        let input = inputs.generate(&CaseSeed { family: family.name, size: 9, n: 4 }).unwrap();
        for edge in String::from_utf8(input).unwrap().lines().skip(1) {
            let (u, v) = edge.split_once(' ').unwrap();
            assert!(u < v, "{edge}");
        }
    }
}

#[test]
fn a_long_sample_keeps_its_layout() {
    let edges: String = (2..=3000).map(|vertex| format!("/{vertex} {}", vertex / 2)).collect();
    assert_eq!(without_comments(&drafted(&[&format!("3000{edges}")], None)), "n: 3000..3000/tree(n)");
}

#[test]
fn a_number_of_millions_of_digits_is_a_string() {
    let text = drafted(&["1234567890123456789012345"], Some("Constraints\n1 ≤ N < 10^{3000000}\nInput\nN\n"));
    assert_eq!(without_comments(&text).replace('/', ""), "N[1..3e6]: \"0-9\" matching [1-9][0-9]*");
}

#[test]
fn there_is_no_draft_without_a_sample() {
    assert_eq!(draft(&[" \n".to_owned()], Some("Input\nN\n")), Err(DraftError::NoSample));
}

#[test]
fn a_damaged_statement_still_gives_a_draft_that_accepts_the_sample() {
    let whole =
        "Constraints\n1 ≤ N ≤ 2×10^{5}\n|A_i| ≤ \\min(N, 10⁹)\nS is `a` or `b`.\nInput\nN S\nA_{1} … A_{N}\n";
    for (at, character) in whole.char_indices() {
        let (start, rest) = (&whole[..at], &whole[at + character.len_utf8()..]);
        let stray = ["", "(", "^", "_", "…", "|", "<", "9"][at % 8];
        let text = drafted(&["2 a/1 -2"], Some(&format!("{start}{stray}{rest}")));
        assert!(describe(&text).unwrap().read(b"2 a\n1\n").is_err(), "{text}");
    }
}
