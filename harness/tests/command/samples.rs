//! Tests that exist: a folder's samples, those under `--tests`, and the new cases that come from changing them.

use serde_json::json;

use crate::common::{Sandbox, have};

const RIGHT: &str = "input()\nprint(max(map(int, input().split())))";
/// Wrong where all are negative.
const WRONG: &str = "input()\nprint(max(0, *map(int, input().split())))";
const VALIDATOR: &str = "import sys
n, a = sys.stdin.read().splitlines()
assert 50 >= int(n) == len(a.split()) > 0 and all(-99 <= int(x) <= 99 for x in a.split())";
const INPUT: &str = "3\n4 7 5\n";

fn folder() -> Option<Sandbox> {
    let sandbox = have(&["python3"]).then(Sandbox::new)?;
    sandbox.write("sol.py", RIGHT);
    Some(sandbox)
}

fn tests_passed(sandbox: &Sandbox, flags: &str) -> u64 {
    sandbox.run(&format!("test . sol.py --json {flags}")).exits(0).json()["tests"].as_u64().unwrap()
}

fn cph(source: &str, answer: &str) -> String {
    let tests = json!([{"input": INPUT.trim_end(), "output": answer}, {"input": "", "output": ""}]);
    json!({"srcPath": format!("c:\\contest\\{source}"), "tests": tests}).to_string()
}

#[test]
fn samples_are_found_in_each_usual_place() {
    let Some(sandbox) = folder() else { return };
    for (name, extension) in
        [("1", "out"), ("test/a", "ans"), ("tests/sample-1", "out"), ("samples/sol", "out")]
    {
        sandbox.write(&format!("{name}.in"), INPUT).write(&format!("{name}.{extension}"), "7\n");
    }
    sandbox.write(".cph/.sol.py_0f.prob", cph("sol.py", "7")).write("lone.in", INPUT);
    assert_eq!(tests_passed(&sandbox, ""), 5);

    sandbox.write("tests/2.in", "2\r\n-3 -4\r\n").write("tests/2.ans", "-3\r\n").write("tests/2.out", "0\n");
    assert_eq!(tests_passed(&sandbox, ""), 6);
    let finding = sandbox.write("wrong.py", WRONG).run("test . wrong.py --json").exits(1).finding();
    assert_eq!((&finding["origin"], &finding["expected"]), (&json!("tests/2.in"), &json!("-3")));
}

#[test]
fn what_a_run_by_hand_left_accuses_nobody() {
    let Some(sandbox) = folder() else { return };
    sandbox.write("1.in", INPUT).write("1.out", "7\n").write("old.py", "open('cow.out', 'w')");
    for name in ["sol", "input", "cow"] {
        sandbox.write(&format!("{name}.in"), INPUT).write(&format!("{name}.out"), "stale\n");
    }
    sandbox.write("a.in", INPUT).write("a.out", b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x03");
    sandbox.write(".cph/.old.py_0f.prob", cph("old.py", "another problem's"));
    sandbox.write(".cph/.gone.py_0f.prob", cph("gone.py", "another problem's"));
    sandbox.write(".cph/.sol.py_0f.prob", "{");
    assert_eq!(tests_passed(&sandbox, ""), 1);

    sandbox.write("hay.in", INPUT).write("hay.out", "stale\n");
    sandbox.write("sol.py", format!("import sys\nsys.stdin = open('hay' + '.in')\n{RIGHT}"));
    assert_eq!(tests_passed(&sandbox, "--input-file hay.in"), 1);
}

#[test]
fn a_folder_of_tests_is_read_at_any_depth() {
    let Some(sandbox) = folder() else { return };
    for (input, answer) in [("a/b/01", "a/b/01.a"), ("input1.txt", "output1.txt"), ("in/2.txt", "out/2.txt")]
    {
        sandbox.write(&format!("data/{input}"), INPUT).write(&format!("data/{answer}"), "7\n");
    }
    sandbox.shell("ln -s .. data/a/up && ln -s ../.. data/a/out_of_it && ln -s itself data/itself").exits(0);
    sandbox.write("beside/9.in", INPUT).write("beside/9.out", "8\n");
    assert_eq!(tests_passed(&sandbox, "--tests data"), 3);

    sandbox.write("data/no_answer.in", "1\n-5\n").write("wrong.py", WRONG);
    let finding = sandbox.run("test . wrong.py --tests data --ref sol.py --json").exits(1).finding();
    assert_eq!(finding["expected"], json!("-5"));
}

#[test]
fn a_folder_without_tests_is_an_error() {
    let Some(sandbox) = folder() else { return };
    sandbox.write("notes/README.md", "none");
    sandbox.run("test . --tests notes").exits(2).says("there is no test in notes");
    sandbox.run("test . --tests missing").exits(2).says("there is no folder missing");
    sandbox.run("test . --tests sol.py").exits(2).says("sol.py is a file");
}

#[test]
fn a_sample_and_a_validator_are_enough_to_search() {
    let Some(sandbox) = folder() else { return };
    sandbox.write("1.in", INPUT.replace('\n', "\r\n")).write("1.out", "7\n");
    sandbox.write("validator.py", VALIDATOR).write("brute.py", RIGHT).write("wrong.py", WRONG);
    let finding = sandbox.run("fuzz . wrong.py --seed 1 --cases 500 --json").exits(1).finding();
    assert_eq!(sandbox.input_of(&finding), "1\n-1\n");
    let seed = finding["seed"].as_str().unwrap();
    assert!(seed.starts_with("changed-"), "{seed}");
    let input = sandbox.run(&format!("gen . {seed}")).exits(0).stdout;
    assert!(sandbox.pipe("solve .", input).exits(0).stdout.starts_with('-'));
    sandbox.run("fuzz . sol.py --seed 1 --cases 40 --max-size 20").exits(0);
}
