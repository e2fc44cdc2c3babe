//! A testlib validator, run backwards: as a generator, and in the shrinker.

mod common;

use std::collections::BTreeSet;

use common::{Sandbox, fixture_text, have};
use sha2::{Digest, Sha256};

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

fn first_two(input: &str) -> (u32, u32) {
    let mut numbers = input.split_whitespace().map(|word| word.parse().unwrap());
    (numbers.next().unwrap(), numbers.next().unwrap())
}

#[test]
fn draws_trees_of_every_size_and_shrinks_one() {
    if !have(&["g++", "python3"]) {
        return;
    }
    let sandbox = with_validator(&fixture_text("backwards/tree.cpp"));
    let draw = |seed: &str| draw(&sandbox, &format!("drawn-{seed}"));
    let small: BTreeSet<String> = (0..8).map(|n| draw(&format!("5-{n}"))).collect();
    assert!(small.len() >= 7, "{small:?}");
    assert!(small.iter().all(|input| first_two(input).0 <= 5), "{small:?}");
    assert!(small.iter().any(|input| first_two(input).1 > 5), "SIZE bounds only counts: {small:?}");
    assert!(small.contains(&draw("5-3")));
    assert!(first_two(&draw("5000-0")).0 > 4900);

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
}

#[test]
fn studies_a_validator_once_and_again_if_the_result_is_damaged() {
    if !have(&["g++", "python3"]) {
        return;
    }
    let sandbox = with_validator(&fixture_text("backwards/tree.cpp")).with_own_cache();
    let first = draw(&sandbox, "drawn-9-2");
    let studies = || sandbox.shell("find \"$BANRYE_CACHE\" -name '*.study'").exits(0).stdout;
    let path = studies().trim().to_owned();
    let study = std::fs::read_to_string(&path).unwrap();

    // A new study would write the file again, without the blank line.
    std::fs::write(&path, format!("{study}\n")).unwrap();
    assert_eq!(draw(&sandbox, "drawn-9-2"), first);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), format!("{study}\n"));

    std::fs::write(&path, &study[..study.len() / 2]).unwrap();
    assert_eq!(draw(&sandbox, "drawn-9-2"), first);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), study);
}

/// Add a row whenever the revision rises, and never change one.
const DIGESTS: [(&str, &str); 1] = [("2", "31d24ac00ead2c5d c5a5992e6d16816b")];

fn digest_of(validator: &str, seeds: &[&str]) -> String {
    let sandbox = with_validator(&fixture_text(&format!("backwards/{validator}.cpp")));
    let inputs: String = seeds.iter().map(|seed| draw(&sandbox, seed)).collect();
    format!("{:x}", Sha256::digest(inputs))[..16].to_owned()
}

#[test]
fn seeds_of_the_first_revision_give_what_they_gave() {
    if !have(&["g++", "python3"]) {
        return;
    }
    let seeds = ["drawn-5-0", "drawn-5-1", "drawn-9-2", "drawn-40-7", "drawn-5000-0", "drawn-5000-3"];
    assert_eq!(digest_of("tree", &seeds), "09dccac7ebcb7613");
}

#[test]
fn the_revision_fixes_the_bytes_of_a_seed() {
    if !have(&["g++", "python3"]) {
        return;
    }
    let source = include_str!("../src/problem/drawn/mod.rs");
    let is_current = |revision: &str| source.contains(&format!("const REVISION: &str = \"{revision}\";"));
    let pinned = DIGESTS.iter().find(|(revision, _)| is_current(revision)).map(|&(_, digest)| digest);
    let digests = [
        digest_of("conditions", &["drawn-7-1", "drawn-12-2", "drawn-3000-0"]),
        digest_of("rounds", &["drawn-9-2", "drawn-2000-4"]),
    ];
    assert_eq!(Some(digests.join(" ").as_str()), pinned, "raise REVISION, and add its row to DIGESTS");
}
