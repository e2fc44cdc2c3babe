//! A testlib validator, run backwards: as a generator, and in the shrinker.

mod common;

use std::collections::BTreeSet;

use common::{Sandbox, fixture_text, have};

/// The forward header lies beside the validator, where a compiler looks first.
fn with_validator(source: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("testlib.h", fixture_text("backwards/testlib.h"));
    sandbox.write("validator.cpp", source);
    sandbox.write("brute.py", "print(0)\n");
    sandbox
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
    let draw = |seed: &str| sandbox.run(&format!("gen . drawn-{seed}")).exits(0).stdout;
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
