//! A testlib validator, run backwards: as a generator, and in the shrinker.

use std::collections::BTreeSet;

use sha2::{Digest, Sha256};

use crate::common::{Sandbox, fixture_text, have};

/// The forward header lies beside the validator, where a compiler looks first.
fn with_validator(source: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("testlib.h", fixture_text("backwards/testlib.h"));
    sandbox.write("validator.cpp", source);
    sandbox.write("brute.py", "print(0)\n");
    sandbox
}

fn draw(sandbox: &Sandbox, seed: &str) -> String {
    sandbox.run(&format!("gen . {seed}")).exits(0).stdout
}

/// The revision, a validator, and the digest of some of its seeds. Add rows whenever the revision rises.
const DIGESTS: [(&str, &str, &str); 3] = [
    ("2", "conditions", "83eac76958f84186"),
    ("2", "rounds", "c5a5992e6d16816b"),
    ("2", "tests", "02c49b767ea2a520"),
];

fn digest_of(sandbox: &Sandbox, seeds: &[&str]) -> String {
    let inputs: String = seeds.iter().map(|seed| draw(sandbox, seed)).collect();
    format!("{:x}", Sha256::digest(inputs))[..16].to_owned()
}

fn assert_pinned(sandbox: &Sandbox, validator: &str, seeds: &[&str]) {
    let source = include_str!("../../src/problem/drawn/mod.rs");
    let is_current = |revision: &str| source.contains(&format!("const REVISION: &str = \"{revision}\";"));
    let row = DIGESTS.iter().find(|&&(revision, name, _)| is_current(revision) && name == validator);
    let digest = digest_of(sandbox, seeds);
    assert_eq!(Some(digest.as_str()), row.map(|row| row.2), "raise REVISION, and add rows to DIGESTS");
}

fn assert_studied_once_and_again_if_damaged(sandbox: &Sandbox) {
    let first = draw(sandbox, "drawn-9-2");
    let path = sandbox.shell("find \"$BANRYE_CACHE\" -name '*.study'").exits(0).stdout.trim().to_owned();
    let study = std::fs::read_to_string(&path).unwrap();

    // A new study would write the file again, without the blank line.
    std::fs::write(&path, format!("{study}\n")).unwrap();
    assert_eq!(draw(sandbox, "drawn-9-2"), first);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), format!("{study}\n"));

    std::fs::write(&path, &study[..study.len() / 2]).unwrap();
    assert_eq!(draw(sandbox, "drawn-9-2"), first);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), study);
}

fn first_two(input: &str) -> (u32, u32) {
    let mut numbers = input.split_whitespace().map(|word| word.parse().unwrap());
    (numbers.next().unwrap(), numbers.next().unwrap())
}

#[test]
fn draws_trees_of_every_size_and_shrinks_one() {
    if !have(&["g++", "python3"]) {
        return;
    }
    let sandbox = with_validator(&fixture_text("backwards/tree.cpp")).with_own_cache();
    let draw = |seed: &str| draw(&sandbox, &format!("drawn-{seed}"));
    let small: BTreeSet<String> = (0..8).map(|n| draw(&format!("5-{n}"))).collect();
    assert!(small.len() >= 7, "{small:?}");
    assert!(small.iter().all(|input| first_two(input).0 <= 5), "{small:?}");
    assert!(small.iter().any(|input| first_two(input).1 > 5), "SIZE bounds only counts: {small:?}");
    assert!(small.contains(&draw("5-3")));
    assert!(first_two(&draw("5000-0")).0 > 4900);

    let released = ["drawn-5-0", "drawn-5-1", "drawn-9-2", "drawn-40-7", "drawn-5000-0", "drawn-5000-3"];
    assert_eq!(digest_of(&sandbox, &released), "09dccac7ebcb7613", "released seeds must keep their inputs");
    assert_studied_once_and_again_if_damaged(&sandbox);

    let edges: String = (2..=9).map(|vertex| format!("{vertex} {}\n", vertex / 2)).collect();
    sandbox.write("large.in", format!("9 777\n{edges}abacabbca\n"));
    sandbox.write("sol.py", "print(int(open(0).read().count('c') > 1))\n");
    let finding = sandbox.run("shrink . sol.py large.in --json").exits(1).finding();
    let shrunk = sandbox.input_of(&finding);
    assert!(["2 1\n1 2\ncc\n", "2 1\n2 1\ncc\n"].contains(&shrunk.as_str()), "{shrunk}");
}

#[test]
fn names_a_validator_that_does_not_build_backwards() {
    if !have(&["g++", "python3"]) {
        return;
    }
    let source = "#include \"testlib.h\"\nint main() { registerValidation(0, 0); inf.onlyForwards(); }\n";
    let sandbox = with_validator(source);
    sandbox.write("gen.py", "print(1)\n");
    sandbox.run("gen . gen-1-1").exits(0).says("the family drawn").says("onlyForwards");
}

#[test]
fn meets_conditions_on_letters_signs_and_remainders_at_every_size() {
    if !have(&["g++", "python3"]) {
        return;
    }
    let sandbox = with_validator(&fixture_text("backwards/conditions.cpp"));
    let small: Vec<String> = (0..8).map(|n| draw(&sandbox, &format!("drawn-12-{n}"))).collect();
    for (line, what) in [(0, "tags"), (2, "steps"), (7, "prices")] {
        let values: BTreeSet<&str> = small.iter().filter_map(|input| input.lines().nth(line)).collect();
        assert!(values.len() >= 4, "few {what}: {small:?}");
    }
    assert!(small.iter().all(|input| input.lines().count() <= 9 + 12), "{small:?}");
    assert_eq!(draw(&sandbox, "drawn-3000-0").lines().nth(8), Some("3000"));
    assert_pinned(&sandbox, "conditions", &["drawn-7-1", "drawn-12-2", "drawn-300-0"]);
}

#[test]
fn reaches_a_bound_that_only_a_condition_states() {
    if !have(&["g++", "python3"]) {
        return;
    }
    let sandbox = with_validator(&fixture_text("backwards/rounds.cpp"));
    let input = draw(&sandbox, "drawn-5000-0");
    assert_eq!(input.lines().count(), 2001);
    assert!(input.lines().collect::<BTreeSet<&str>>().len() > 100, "the rounds repeat each other");
    assert_pinned(&sandbox, "rounds", &["drawn-9-2", "drawn-2000-4"]);
}

#[test]
fn aims_at_lists_trees_and_tests_and_offers_nothing_else() {
    if !have(&["g++", "python3"]) {
        return;
    }
    let sandbox = with_validator(&fixture_text("backwards/tests.cpp"));
    let numbers = |seed: &str| -> Vec<u64> {
        draw(&sandbox, seed).split_whitespace().map(|word| word.parse().unwrap()).collect()
    };
    assert_eq!(numbers("drawn_many_tests-5000-0")[0], 1000);

    let chain = numbers("drawn_chain-5000-0");
    assert_eq!(chain[..2], [1, 5000], "one huge test");
    assert!(chain[2 + 5000..].chunks(2).all(|edge| edge[0].abs_diff(edge[1]) == 1));

    let strides = numbers("drawn_strides-5000-0");
    let keys: BTreeSet<u64> = strides[2..2 + 5000].iter().copied().collect();
    assert_eq!(keys.len(), 5000);
    assert!(keys.iter().all(|key| key % (1 << 14) == 0));

    // It has no text, no points and no weights.
    for family in ["morse", "convex", "stale"] {
        sandbox.run(&format!("gen . drawn_{family}-5-0")).exits(2).says("there is no family");
    }
    assert_pinned(&sandbox, "tests", &["drawn-9-2", "drawn_extremes-40-0", "drawn_many_tests-40-0"]);
}
