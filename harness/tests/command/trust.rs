//! Samples and validators check a folder's own parts, and what they leave out is counted.

use serde_json::json;

use crate::common::{Sandbox, have};

const RIGHT: &str = "print(sum(map(int, input().split())))\n";
const DESCRIPTION: &str = "a b: 0..50\n";
const ASCENDING: &str = "import sys\na, b = map(int, input().split())\nsys.exit(a > b)\n";
/// Right on every input that `ASCENDING` accepts.
const NEEDS_ASCENDING: &str = "a, b = map(int, input().split())\nprint(2 * a + abs(b - a))\n";

fn folder() -> Option<Sandbox> {
    have(&["python3"]).then(|| {
        let sandbox = Sandbox::new();
        sandbox.write("input.fmt", DESCRIPTION).write("brute.py", RIGHT).write("sol.py", RIGHT);
        sandbox
    })
}

#[test]
fn a_reference_that_fails_a_sample_accuses_nobody() {
    let Some(sandbox) = folder() else { return };
    sandbox.write("brute.py", "print(0)\n").write("sample1.in", "1 2\n").write("sample1.out", "3\n");
    let ran = sandbox.run("fuzz . --cases 20 --json").exits(3);
    assert_eq!(ran.json()["findings"], json!([]));
    ran.says(r#"fails a sample: it gives "0", and the sample has "3""#).says("sample1.in");
}

#[test]
fn a_description_that_refuses_a_sample_makes_the_run_inconclusive() {
    let Some(sandbox) = folder() else { return };
    sandbox.write("sample1.in", "1 99\n").write("sample1.out", "100\n");
    let ran = sandbox.run("fuzz . --cases 20 --json").exits(0);
    assert!(ran.json()["warnings"][0].as_str().unwrap().contains("sample1.in"));
    ran.says("inconclusive");
}

#[test]
fn a_test_of_the_samples_alone_says_when_there_is_none() {
    let Some(sandbox) = folder() else { return };
    sandbox.run("test . --no-replay").exits(2).says("no sample");
}

#[test]
fn a_validator_filters_a_looser_description_and_its_refusals_are_counted() {
    let Some(sandbox) = folder() else { return };
    sandbox.write("sol.py", NEEDS_ASCENDING);
    sandbox.run("fuzz . --cases 200 --seed 1 --corpus unfiltered").exits(1);
    sandbox.write("validator.py", ASCENDING);
    let ran = sandbox.run("fuzz . --cases 200 --seed 1 --json").exits(0);
    let count = |field: &str| ran.json()[field].as_u64().unwrap();
    let refused = count("refused");
    assert!(refused > 20 && count("cases") > 20);
    assert_eq!(refused + count("cases"), 200);
    ran.says(&format!("skipped {refused} seeds whose input the validator refused"));
}

#[test]
fn a_validator_that_is_only_sampled_still_sees_each_draw_that_goes_wrong() {
    if !have(&["python3"]) {
        return;
    }
    // It is slow, and refuses only one value, which comes long after its time is used up.
    let validator = "import time\nn = int(input())\ntime.sleep(0.05)\nassert n != 90\n";
    let fails_on_it = "n = int(input())\nassert n != 90\nprint(n)\n";
    let right = "print(input())\n";
    for (reference, solution) in [(right, fails_on_it), (fails_on_it, right)] {
        let sandbox = Sandbox::new();
        sandbox.write("input.fmt", "n: 1..100\n").write("validator.py", validator);
        sandbox.write("brute.py", reference).write("sol.py", solution);
        let summary = sandbox.run("fuzz . --family tiny --cases 100 --for 5m --json").exits(0).json();
        assert_eq!((summary["cases"].as_u64(), summary["refused"].as_u64()), (Some(99), Some(1)));
    }
}

#[test]
fn a_changed_test_that_crashes_the_reference_is_skipped_and_counted() {
    if !have(&["python3"]) {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("validator.py", "a, b = map(int, input().split())\nassert 0 <= a <= 50 and 0 <= b <= 50\n");
    sandbox.write("brute.py", "a, b = map(int, input().split())\nassert a < 10\nprint(a + b)\n");
    sandbox.write("sample1.in", "1 2\n").write("sample1.out", "3\n").write("sol.py", RIGHT);
    let summary = sandbox.run("fuzz . --cases 60 --seed 1 --json").exits(0).json();
    let count = |field: &str| summary[field].as_u64().unwrap();
    assert!(count("beyond_reference") > 0 && count("cases") > 0, "{summary}");
    assert_eq!(count("cases") + count("skipped"), 60);
    sandbox.write("sol.py", "a, b = map(int, input().split())\nprint(a + b + (b > 9))\n");
    sandbox.run("fuzz . --cases 200 --seed 1 --shrink-runs 5").exits(1).says("vouches");
}

#[test]
fn a_validator_that_refuses_everything_is_no_pass() {
    let Some(sandbox) = folder() else { return };
    sandbox.write("validator.py", "import sys\nsys.exit(1)\n");
    sandbox.run("fuzz . --cases 20 --seed 1").exits(3).says("validator");
}

#[test]
fn a_description_that_a_flag_names_takes_the_place_of_the_folder_s_own() {
    let Some(sandbox) = folder() else { return };
    sandbox
        .write("sol.py", NEEDS_ASCENDING)
        .write("rising.fmt", "a b: 0..50 sorted\n")
        .write("wide.fmt", DESCRIPTION);
    sandbox.write("input.fmt", "not a description\n").run("fuzz . --fmt rising.fmt --cases 60").exits(0);
    sandbox.run("fuzz . --fmt wide.fmt --cases 60 --seed 1").exits(1).says("--fmt wide.fmt");
    sandbox.run("fuzz . --fmt missing.fmt").exits(2).says("missing.fmt");
    sandbox.run("fuzz swans --fmt wide.fmt").exits(2).says("takes no --fmt");
}
