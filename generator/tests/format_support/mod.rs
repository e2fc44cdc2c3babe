//! What the tests of descriptions and cuts share: sample descriptions and mutations.

use std::path::Path;

use banrye_generator::{CaseSeed, Inputs, describe};

/// Between them and [`FORMS`], these use every part of the language. The golden table depends on both.
pub(crate) const SAMPLES: &[&str] = &[
    "a b: -2^63..2^63-1",
    "n: 0..50\na[n]: -2^63..2^63-1 distinct\nb[n]: 2^63-60..2^63-1 distinct descending",
    "n: 1..1e5, k: 1..n\na[n]: -5..1e9 sorted distinct\np[n]: permutation\nb[k]: 1..n distinct",
    "n: 1..100\na[2*n] b[n+1]: 0..n descending\nq[n-1]: parents\nr[n]: permutation from 0",
    "n: 1..20\na[2^n]: 0..1\nrequire sum(a) >= 1\nx: min(a)..max(a)+count(a, 0)",
    "s[1..1e5] t[1..9]: \"a-c+\", c: \"LR\"\nrepeat len(t): l r: 0..len(s)-1 sorted",
    "n: 1..100\ns[2*n]: \"()\" with n of \"(\" and n of \")\"\nt[n]: \"ab\" spaced sorted",
    "n m: 0..300\ng[n][m]: -3..1e9\nh[m][n]: \".#\" spaced",
    "n: 2..300\ng[n][n]: \".#SE*\" with 1 of \"S\" and 1 of \"E\" and 0..n of \"*\"\nr c: 1..n",
    "n m: 1..1e5\nrequire n*m <= 1e4\ng[n][m]: permutation",
    "n q: 1..1e5\nc[n]: 1..n\ntree(n) from 0, w: -9..9\nrepeat q: u v: 0..n-1",
    "n: 1..1e5, m: 0..2e5\ngraph(n, m)",
    "m: 0..500, n: 1..500\ngraph(n, m) loopless connected",
    "n: 1..1e5, m: 0..2e5\ngraph(n, m) simple connected, w: 1..1e9\nrequire w != 2",
    "n: 1..1e5, m: 0..2e5\ngraph(n, m) directed simple\nk: 0..n\ngraph(n, k) directed acyclic",
    "n: 1..1e5, m: 0..2e5\ngraph(n, m) directed acyclic simple connected from 0",
    "n: 1..1e5, m: 0..1e5\ngraph(n, m) acyclic",
    "n: 3..1e5\ngraph(n, n) simple connected",
    "t: 1..1e4\nrepeat t\n  n m: 1..500\n  g[n][m]: \"01\"\n  require sum(n*m) <= 25e4",
    "t: 1..100\nrepeat t\n\tn: 1..1e5\n\trepeat n\n\t\tk: 0..1e5, a[k]: 1..9\nrequire sum(k) < 1e5\nrequire sum(n) <= 1e3",
    "n: 2..1e9, q: 1..1e5\nrepeat q\n  either 1, u v: 1..n distinct\n  or -1\n  or \"?\" l r: 1..n\n    require l < r\n0 0",
    "n: 0..99\na[n]: 1..1e3 sorted distinct lines\ns[n]: \"+-*/,\" lines\nt[n]: \"()[]\"",
    "a b c: 1..1e18 size descending distinct\nrequire (a + b) % 2 = 0 or abs(a - b) > 3",
];

/// Richer values, repeats without a count, and the conditions that are built.
pub(crate) const FORMS: &[&str] = &[
    "k: 1..n, n: 1..100, x: -1.00..1.00, a[n]: x..1.5\nw: \"up\" | \"down\", notes[k]: /[CD]#?[1-9][0-9]?/",
    "l r: -1e30..10^50 sorted\ns[1..50]: \"ab \"\nt[2..50]: \"abc\" matching /(ab)+c?/",
    "repeat 1..1e5 until 0 0: a b: 0..2\nrepeat 0..99 distinct: a[0..9]: -1..1, \"->\", c: \"xy\"",
    "h w: 1..500, n: 1..2e5\nrepeat n distinct: x: 1..h, y: 1..w",
    "n: 2..1e4, m: 0..1e4\nrepeat n: name[1..9]: \"ab\", age: 1..9\nrequire distinct(name)\n\
     graph(n, m) simple named name\na b: one of name distinct",
    "n q: 1..1e5\nrepeat q\n  either 1, e: 1..n\n  require distinct(e)\n  or 2, v: 1..n",
    "n: 2..2e5, k: 1..n\np[n]: permutation\ns[n]: \"#.\"\nt[n]: \"#.\"\n\
     require all i in 1..n: p[i] != i\nrequire s[k] = \".\" and s != t",
    "n m: 1..300\ng[n][m]: 1..1e9\nrepeat n: t: 1..1e5, x: 0..t\n\
     require all i in 1..n, j in 2..m: g[i][j-1] < g[i][j]\nrequire all i in 2..n: t[i-1] < t[i]",
    "n: 1..2e5, m: 1..1e9\nrepeat n: x: 1..9, y: 1..m\nrequire sum(y) = m\np[n]: 0.000..1.000\nrequire sum(p) = 1",
    "n m: 1..1e5\nrepeat n: k: 1..m, a[k]: 1..9\nrequire sum(k) = m",
    "n: 2..1e5, m k: 1..2e5\ngraph(n, m) directed simple, w: 1..9\nrequire 1 reaches n\n\
     graph(n, k) directed acyclic simple\nrequire n reaches all",
    "n m: 4..300\ng[n][m]: \".#SG\" with 1 of \"S\" and 1 of \"G\"\nrequire \"S\" reaches \"G\" through \".\"\n\
     require count(i in 1..n, j in 1..m: (i = 1 or i = n or j = 1 or j = m) and g[i][j] != \"#\") = 1",
];

pub(crate) fn all_samples() -> impl Iterator<Item = &'static str> + Clone {
    SAMPLES.iter().chain(FORMS).copied()
}

pub(crate) fn project_file(path: &str) -> String {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path);
    std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

pub(crate) fn described(source: &str) -> Box<dyn Inputs> {
    describe(source).unwrap_or_else(|error| panic!("{error}\n{source}"))
}

pub(crate) fn example(folder: &str) -> Box<dyn Inputs> {
    described(&project_file(&format!("examples/problems/{folder}/input.fmt")))
}

pub(crate) fn seed(family: &str, size: u32, n: u64) -> CaseSeed {
    CaseSeed { family: family.to_owned(), size, n }
}

/// `count` cases of every family.
pub(crate) fn cases(inputs: &dyn Inputs, size: u32, count: u64) -> impl Iterator<Item = Vec<u8>> {
    let size = size.clamp(inputs.sizing().min, inputs.sizing().max);
    let families = inputs.families();
    let seeds: Vec<CaseSeed> =
        (0..count).flat_map(|n| families.iter().map(move |family| seed(&family.name, size, n))).collect();
    seeds.into_iter().map(|seed| inputs.generate(&seed).unwrap_or_else(|error| panic!("{seed}: {error}")))
}

pub(crate) fn shown(input: &[u8]) -> String {
    String::from_utf8_lossy(&input[..input.len().min(400)]).into_owned()
}

/// The numbers of each line.
pub(crate) fn rows(input: &[u8]) -> Vec<Vec<i64>> {
    let numbers = |line: &str| line.split(' ').filter_map(|word| word.parse().ok()).collect();
    String::from_utf8_lossy(input).lines().map(numbers).collect()
}

/// SplitMix64.
pub(crate) struct Dice(pub(crate) u64);

impl Dice {
    pub(crate) fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        ((mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb) >> 33) as usize % count
    }

    /// Replaces one or two short stretches, which may be empty, by one of the pieces.
    pub(crate) fn mutate(&mut self, text: &[u8], pieces: &[&str]) -> Vec<u8> {
        let mut text = text.to_vec();
        for _ in 0..=self.below(2) {
            let start = self.below(text.len() + 1);
            let end = (start + [0, 1, 1, 1, 2, 5][self.below(6)]).min(text.len());
            text.splice(start..end, pieces[self.below(pieces.len())].bytes());
        }
        text
    }
}
