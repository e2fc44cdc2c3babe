//! Aimed families through the command: where their clues come from, and which hash table they attack.

use crate::common::{Sandbox, have};

const WORD_FORMAT: &str = "s[1..30]: \"a-z\"\n";
const COUNTS_WORD: &str = "s = input()\nprint(sum(s.startswith('kiwi', i) for i in range(len(s))))\n";
/// It does not try the letter that broke a match as the start of the next one.
const RESTARTS_LATE: &str = "matched = count = 0
for letter in input():
    matched = matched + 1 if letter == 'kiwi'[matched] else 0
    if matched == 4:
        count, matched = count + 1, 0
print(count)
";

/// Fails on a long chain in place of being slow on it, so that no clock decides the test.
const CHECKS_CHAINS: &str = "#include <cstdio>
#include <unordered_set>
int main() {
    int n, key;
    std::scanf(\"%d\", &n);
    std::unordered_set<int> keys;
    while (n-- && std::scanf(\"%d\", &key) == 1) keys.insert(key);
    std::puts(keys.bucket_size(keys.bucket(key)) > 500 ? \"slow\" : \"quick\");
}
";

#[test]
fn a_word_of_the_reference_finds_a_fault_and_its_seed_outlives_the_solution() {
    if !have(&["python3"]) {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox
        .write("p/input.fmt", WORD_FORMAT)
        .write("p/brute.py", COUNTS_WORD)
        .write("p/sol.py", RESTARTS_LATE);
    let finding = sandbox.run("fuzz p --family words --seed 1 --cases 500 --json").exits(1).finding();
    assert_eq!(sandbox.input_of(&finding), "kkiwi\n");

    let inputs =
        || (0..4).map(|n| sandbox.run(&format!("gen p words-30-{n}")).exits(0).stdout).collect::<Vec<_>>();
    let before = inputs();
    sandbox.write("p/sol.py", "print('another', 'literal')\n");
    assert_eq!(inputs(), before);
    sandbox
        .write("p/brute.py", "print(0)\n")
        .write("p/sample1.in", "plumxplum\n")
        .write("p/sample1.out", "0\n");
    assert_ne!(inputs(), before);
}

#[test]
fn colliding_keys_fit_the_library_in_use() {
    if !have(&["g++", "python3"]) {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("p/input.fmt", "n: 6000..6000\na[n]: 1..1e9\n").write("p/brute.py", "print('quick')\n");
    sandbox.write("chains.cpp", CHECKS_CHAINS).write("wrong.py", "print('slow')\n");
    let table_for = |solution: &str| {
        let line = format!(
            "fuzz p {solution} --family collisions --seed 1 --cases 8 --shrink-runs 1 --no-replay --json"
        );
        let finding = sandbox.run(&line).exits(1).finding();
        let seed: generator::CaseSeed = finding["seed"].as_str().unwrap().parse().unwrap();
        seed.n >> 40
    };
    assert!(table_for("chains.cpp") > 1000);
    assert_eq!(table_for("wrong.py"), 1);
}
