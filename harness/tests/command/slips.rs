//! Slips that people make: each is named, loses nothing, and neither passes nor accuses a solution wrongly.

use crate::common::{Sandbox, have};

/// The folder that `new` writes, in the sandbox itself.
fn folder() -> Option<Sandbox> {
    let sandbox = have(&["python3"]).then(Sandbox::new)?;
    sandbox.run("new .").exits(0);
    Some(sandbox)
}

#[test]
fn a_page_never_replaces_another_kind_of_file() {
    let sandbox = Sandbox::new();
    sandbox.write("lake.txt", "1 2\nLL\n").write("old.html", "old");
    for command in ["explain swans lake.txt", "profile swans", "report run"] {
        sandbox.run(&format!("{command} --html lake.txt")).exits(2).says("is not a page");
    }
    assert_eq!(sandbox.read("lake.txt"), "1 2\nLL\n");
    sandbox.run("explain swans lake.txt --html old.html").exits(0);
    assert!(sandbox.read("old.html").starts_with("<!doctype"));
}

#[test]
fn swapped_arguments_and_missing_units_are_named() {
    let sandbox = Sandbox::new();
    sandbox.write("lake.txt", "1 2\nLL\n").write("sol.py", "");
    for (command, words) in [
        ("replay swans sol.py line-3-1", "PROBLEM SEED SOLUTION"),
        ("shrink swans lake.txt sol.py", "PROBLEM SOLUTION FILE"),
        ("corpus add lake.txt swans", "the problem comes first"),
        ("explain lake.txt", "the problem comes first"),
        ("fuzz swans --time-limit 1000", "1000ms or 1000s"),
    ] {
        sandbox.run(command).exits(2).says(words);
    }
}

#[test]
fn an_answer_saved_by_a_faulty_reference_passes_nobody() {
    let Some(sandbox) = folder() else { return };
    let right = sandbox.read("brute.py");
    let case =
        sandbox.write("brute.py", sandbox.read("sol.py")).pipe("corpus add .", "1\n-1\n").exits(0).stdout;
    sandbox.write("brute.py", right);
    let answer = sandbox.path(case.trim()).with_extension("out");
    sandbox.run("test . brute.py").exits(0).says("the reference has been edited");
    assert_eq!(sandbox.run("test . sol.py --json").exits(1).finding()["expected"], "-1");
    sandbox.run("corpus verify .").exits(0);
    assert_eq!(std::fs::read_to_string(&answer).unwrap(), "0\n");
    sandbox.run(&format!("corpus add . {case}")).exits(0);
    assert_eq!(std::fs::read_to_string(&answer).unwrap(), "-1\n");
    sandbox.run("test . brute.py").exits(0).never_says("edited");
}

#[test]
fn an_answer_that_differs_from_an_unedited_reference_s_is_damaged() {
    let Some(sandbox) = folder() else { return };
    let case = sandbox.pipe("corpus add .", "1\n-1\n").exits(0).stdout;
    let answer = sandbox.path(case.trim()).with_extension("out");
    std::fs::write(&answer, "0\n").unwrap();
    for solution in ["sol.py", "brute.py"] {
        let ran = sandbox.run(&format!("test . {solution} --json")).exits(3);
        assert_eq!(
            ran.says("\"0\", but the reference gives \"-1\"").json()["findings"],
            serde_json::json!([])
        );
    }
    std::fs::remove_file(answer).unwrap();
    sandbox.run(&format!("corpus add . {case}")).exits(0);
    sandbox.run("corpus verify .").exits(0);
    sandbox.run("test . sol.py").exits(1);
}

#[test]
fn sizes_that_the_brute_force_rules_out_are_named_and_profiled() {
    let Some(sandbox) = folder() else { return };
    sandbox.write(
        "short.py",
        sandbox.read("brute.py").replace("print(", "assert n < 5000\nprint(0 if n > 100 else "),
    );
    sandbox.write("problem.toml", "max_size = 9\n[limits.reference]\ntime = '1s'");
    sandbox
        .run("fuzz . short.py --cases 200 --seed 1")
        .exits(0)
        .says("sizes up to 9 of 200,000")
        .never_says("too slow");
    sandbox.run("profile . short.py --family equal").exits(1).says("AssertionError").says("saved");
    sandbox.run("corpus verify .").exits(0);
    sandbox.write("problem.toml", "").run("test . short.py").exits(1).says("brute.py gives no answer");
}

#[test]
fn a_difference_in_form_alone_names_the_comparison_that_allows_it() {
    let Some(sandbox) = folder() else { return };
    sandbox.write("brute.py", "print('Yes', 0.333333333, 10**7)");
    let replay =
        |output: &str, flags: &str| sandbox.run(&format!("replay . 1 --cmd 'echo {output}' {flags}"));
    replay("YES 0.333333333 10000000", "").exits(1).says("--compare caseless");
    replay("YES 0.333333333 10000000", "--compare caseless").exits(0);
    replay("No 0.333333333 10000000", "--compare caseless").exits(1).never_says("differ only");
    replay("Yes 0.3333333333333 10000000", "").exits(1).says("--compare float");
    sandbox.write("brute.py", "print(10**7)");
    replay("10000001", "").exits(1).never_says("differ only");
}

#[test]
fn a_replay_that_passes_doubts_the_generator() {
    let Some(sandbox) = folder() else { return };
    sandbox.write("gen.py", "import random\nprint(1)\nprint(random.randrange(10**9))");
    sandbox.run("replay . gen-1-5 sol.py").exits(0).says("will not replay");
}

#[test]
fn a_crashing_checker_is_shown_what_it_was_given() {
    let Some(sandbox) = folder() else { return };
    sandbox.write("checker.py", "assert False");
    sandbox.run("replay . 1 --cmd 'echo 77'").exits(3).says("the output \"77\"").says("exit with 1 or 43");
}

#[test]
fn a_command_without_its_problem_says_what_it_judges() {
    let Some(sandbox) = folder() else { return };
    sandbox.run("fuzz --cases 5").exits(0).says("add a dot");
    Sandbox::new().run("fuzz --cases 5").exits(0).never_says("add a dot");
}

#[test]
fn a_renamed_folder_judges_each_case_once() {
    let Some(sandbox) = folder() else { return };
    sandbox.write("corpus/former/old.in", "1\n-1\n").pipe("corpus add .", "1\n-1\n").exits(0);
    assert_eq!(sandbox.run("test . --json").exits(1).json()["saved_cases"], 1);
}

#[test]
fn a_folder_of_runs_merges_and_a_finished_run_points_to_its_finding() {
    let sandbox = Sandbox::new();
    for _ in 0..2 {
        sandbox.run("fuzz swans --cmd 'echo 0' --run runs/night/one").exits(1).says("report runs/night/one");
    }
    sandbox.run("corpus merge runs --corpus merged").exits(0).says("added 1 case");
}
