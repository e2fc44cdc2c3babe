//! Several solutions share one search, and `audit` sets each against what its package declares.
//!
//! The problem: print the sum of two numbers from 0 to 50.

use serde_json::{Value, json};

use crate::common::{Ran, Sandbox, have};

const RIGHT: &str = "print(sum(map(int, input().split())))\n";
const RIGHT_TOO: &str = "a, b = map(int, input().split())\nprint(a + b)\n";
const WRONG_ABOVE_20: &str = "a, b = map(int, input().split())\nprint(a + b + (a > 20))\n";
const WRONG_ON_THE_SECRET_TEST: &str = "a, b = map(int, input().split())\nprint(a + b + (b == 77))\n";
const CRASHES_ABOVE_40: &str = "a, b = map(int, input().split())\nassert b <= 40\nprint(a + b)\n";
const GENERATOR: &str =
    "import random, sys\nrandom.seed(sys.argv[1])\nprint(random.randint(0, 50), random.randint(0, 50))\n";
const BUDGET: &str = "--seed 1 --cases 40 --shrink-runs 5";

/// A folder of testcase.ac, with these solutions beside its reference.
fn package(solutions: &[(&str, &str)]) -> Option<Sandbox> {
    if !have(&["python3"]) {
        return None;
    }
    let sandbox = Sandbox::new();
    let files = [
        ("metadata.yaml", "timeLimitMs: 5000\n"),
        ("correct_a.py", RIGHT),
        ("generator_pair.py", GENERATOR),
        ("sample_1.in", "1 2\n"),
        ("sample_1.out", "3\n"),
        ("secret.in", "1 77\n"),
        ("secret.out", "78\n"),
    ];
    for (name, text) in files.iter().chain(solutions) {
        sandbox.write(&format!("sum/{name}"), text);
    }
    Some(sandbox)
}

/// For each solution: its file, what is declared, what was seen, and whether they fit.
fn results(ran: &Ran) -> Value {
    let summary = ran.json();
    let solutions = summary["solutions"].as_array().unwrap().iter();
    solutions.map(|one| json!([one["solver"], one["declared"], one["verdict"], one["as_declared"]])).collect()
}

#[test]
fn an_audit_says_which_wrong_solution_survives_the_tests_and_what_kills_it() {
    let solutions = [("rejected_late.py", WRONG_ABOVE_20), ("rejected_soon.py", WRONG_ON_THE_SECRET_TEST)];
    let Some(sandbox) = package(&solutions) else { return };
    let ran = sandbox.run(&format!("audit sum {BUDGET} --json")).exits(0);
    assert_eq!(
        results(&ran),
        json!([
            ["sum/correct_a.py", "accepted", "accepted", true],
            ["sum/rejected_late.py", "rejected", "wrong-answer", true],
            ["sum/rejected_soon.py", "rejected", "wrong-answer", true],
        ])
    );
    let findings = ran.json()["findings"].clone();
    assert_eq!((&findings[0]["origin"], &findings[0]["on_test"]), (&json!("sum/secret.in"), &json!(true)));
    let killer = sandbox.input_of(&findings[1]);
    assert!(killer.split(' ').next().unwrap().parse::<u32>().unwrap() > 20, "{killer}");
    ran.says("3 of 3 solutions as declared")
        .says("1 wrong solution passed the 2 tests, and failed on another input")
        .says(", which is not among the tests");
}

#[test]
fn a_wrong_solution_that_nothing_kills_fails_the_audit() {
    let Some(sandbox) = package(&[("rejected_soon.py", WRONG_ON_THE_SECRET_TEST)]) else { return };
    // Only the secret test kills it, and the search alone is asked for.
    let ran = sandbox.run(&format!("audit sum {BUDGET} --no-replay --json")).exits(1);
    assert_eq!(results(&ran)[1], json!(["sum/rejected_soon.py", "rejected", "accepted", false]));
    ran.says("1 wrong solution passed the 1 test and every other case");
}

#[test]
fn accepted_solutions_that_differ_are_a_disagreement_and_no_majority_decides() {
    let Some(sandbox) = package(&[("correct_b.py", RIGHT_TOO), ("correct_c.py", WRONG_ABOVE_20)]) else {
        return;
    };
    let ran = sandbox.run(&format!("audit sum {BUDGET} --json")).exits(1);
    let verdicts: Vec<Value> = results(&ran).as_array().unwrap().iter().map(|row| row[2].clone()).collect();
    assert_eq!(verdicts, ["disagreement"; 3]);
    let finding = ran.finding();
    let answer = |index: usize| -> u32 {
        finding["answers"][index]["answer"].as_str().unwrap().trim().parse().unwrap()
    };
    assert_eq!((answer(1), answer(2)), (answer(0), answer(0) + 1));
    assert_eq!(finding["answers"][2]["solver"], "sum/correct_c.py");
}

#[test]
fn a_search_goes_on_past_a_disagreement_and_finds_a_fault_that_is_beyond_doubt() {
    const WRONG_FROM_3: &str = "a, b = map(int, input().split())\nprint(a + b + (3 <= a <= 30))\n";
    const ALWAYS_WRONG: &str = "a, b = map(int, input().split())\nprint(a + b + (a >= 3))\n";
    let Some(sandbox) = package(&[("correct_b.py", WRONG_FROM_3)]) else { return };
    sandbox.write("mine.py", ALWAYS_WRONG);
    let ran = sandbox.run("fuzz sum mine.py --seed 1 --cases 30 --shrink-runs 1 --no-replay --json").exits(1);
    let input = sandbox.input_of(&ran.says("the accepted solutions disagree").finding());
    assert!(input.split(' ').next().unwrap().parse::<u32>().unwrap() > 30, "{input}");
}

#[test]
fn fuzz_accuses_nobody_where_the_accepted_solutions_differ_unless_one_is_named() {
    let Some(sandbox) = package(&[("correct_b.py", WRONG_ABOVE_20)]) else { return };
    sandbox.write("mine.py", WRONG_ABOVE_20);
    let ran = sandbox.run("fuzz sum mine.py --seed 1 --cases 6 --json").exits(3);
    assert_eq!(ran.json()["findings"], json!([]));
    ran.says("the accepted solutions disagree").says("sum/correct_b.py gives");
    let finding = sandbox.run(&format!("fuzz sum mine.py {BUDGET} --ref sum/correct_a.py --json")).exits(1);
    assert_eq!(finding.finding()["verdict"], "wrong-answer");
}

#[test]
fn a_second_accepted_solution_confirms_the_expected_answer() {
    let doubt = "may be the wrong one";
    let Some(sandbox) = package(&[]) else { return };
    sandbox.write("mine.py", WRONG_ABOVE_20);
    sandbox.run(&format!("fuzz sum mine.py {BUDGET} --corpus alone")).exits(1).says(doubt);
    sandbox.write("sum/correct_b.py", RIGHT_TOO);
    sandbox.run(&format!("fuzz sum mine.py {BUDGET} --corpus confirmed")).exits(1).never_says(doubt);
}

#[test]
fn several_solutions_meet_the_same_cases_which_are_generated_and_answered_once() {
    let Some(sandbox) = package(&[]) else { return };
    let counting = |name: &str, code: &str| {
        format!("open({:?}, 'a').write('.')\n{code}", sandbox.path(name).display().to_string())
    };
    sandbox.write("plain/gen.py", counting("generated", GENERATOR));
    sandbox.write("plain/ref.py", counting("answered", RIGHT));
    sandbox.write("a.py", RIGHT_TOO).write("b.py", RIGHT_TOO).write("c.py", RIGHT_TOO);
    let calls = |solutions: &str| {
        sandbox.write("generated", "").write("answered", "");
        sandbox.run(&format!("fuzz plain {solutions} {BUDGET} --jobs 1")).exits(0);
        (sandbox.read("generated").len(), sandbox.read("answered").len())
    };
    let for_one = calls("a.py");
    assert!(for_one.0 >= 40 && for_one.1 >= 40, "{for_one:?}");
    assert_eq!(calls("a.py b.py c.py"), for_one);
}

#[test]
fn each_of_several_solutions_gets_its_own_verdict() {
    let Some(sandbox) = package(&[]) else { return };
    sandbox.write("a.py", WRONG_ABOVE_20).write("b.py", RIGHT_TOO).write("c.py", CRASHES_ABOVE_40);
    let expected = json!([
        ["a.py", null, "wrong-answer", true],
        ["b.py", null, "accepted", true],
        ["c.py", null, "runtime-error", true],
    ]);
    assert_eq!(results(&sandbox.run(&format!("fuzz sum a.py b.py c.py {BUDGET} --json")).exits(1)), expected);
    assert_eq!(results(&sandbox.run("test sum a.py b.py c.py --json").exits(1)), expected);
}

#[test]
fn the_page_of_an_audit_holds_the_table_and_keeps_a_name_as_text() {
    let Some(sandbox) = package(&[("rejected_<b>.py", WRONG_ABOVE_20)]) else { return };
    sandbox.run(&format!("audit sum {BUDGET} --html audit.html")).exits(0);
    let page = sandbox.read("audit.html");
    assert!(page.contains("rejected_&lt;b&gt;.py") && !page.contains("rejected_<b>"));
    assert!(page.contains("2 of 2 solutions as declared") && page.contains("wrong-answer"));
}

#[test]
fn an_audit_needs_a_package() {
    let Some(sandbox) = package(&[]) else { return };
    sandbox.write("plain/gen.py", GENERATOR).write("plain/ref.py", RIGHT);
    sandbox.run("audit plain").exits(2).says("package");
    sandbox.run("audit swans").exits(2).says("package");
}
