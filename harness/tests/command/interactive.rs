//! Interactive problems, from the search to the corpus. The verdicts of misbehaving pairs are in `misbehaving.rs`.

use crate::common::{Ran, Sandbox, fixture_text, have, signal, wait_until};

/// Guesses 1, 2, 3 and so on.
const COUNTS_UP: &str =
    "input()\nfor guess in range(1, 101):\n    print(guess)\n    if input() == 'yes': break\n";

fn c_program(file: &str, mode: &str) -> String {
    format!("#define MODE \"{mode}\"\n{}", fixture_text(&format!("interactive/{file}")))
}

fn game(interactor: &str, solution: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("input.fmt", "secret: 1..100\n");
    sandbox.write("interactor.c", c_program("interactor.c", interactor));
    sandbox.write("sol.c", c_program("solution.c", solution));
    sandbox
}

/// With the Python interactor, changed by one replacement, and a reference.
fn python_game(old: &str, new: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("input.fmt", "secret: 50..50\n").write("slow.py", COUNTS_UP);
    sandbox.write("interactor.py", fixture_text("interactive/interactor.py").replace(old, new));
    sandbox.write("ref.c", c_program("solution.c", "right"));
    sandbox
}

#[test]
fn a_fault_is_found_shrunk_saved_and_replayed_in_both_styles() {
    if !have(&["gcc"]) {
        return;
    }
    for style in ["testlib", "kattis"] {
        let sandbox = game(style, "misses_the_top");
        sandbox.write("ref.c", c_program("solution.c", "right"));
        let finding = sandbox.run("fuzz . --cases 500 --seed 1 --json").exits(1).finding();
        assert_eq!(finding["verdict"], "wrong-answer");
        assert_eq!(finding["detail"], "the interactor says: too many guesses");
        assert_eq!(sandbox.input_of(&finding), "92\n");
        let dialogue = finding["dialogue"].as_str().unwrap();
        assert!(dialogue.starts_with("interactor: 100\nsolution:   50\ninteractor: more\n"), "{dialogue}");

        sandbox.run("test .").exits(1).says("solution:   90");
        sandbox.pipe("corpus add .", "7\n").exits(0);
        sandbox.run("corpus verify .").exits(0);
        sandbox.run("test . ref.c").exits(0);
        let shrunk = sandbox.pipe("shrink . sol.c --json", "99\n").exits(1).finding();
        assert_eq!(sandbox.input_of(&shrunk), "92\n");
    }
}

#[test]
fn an_interactor_alone_is_a_judge() {
    if !have(&["gcc"]) {
        return;
    }
    let sandbox = game("kattis", "right");
    std::fs::rename(sandbox.path("interactor.c"), sandbox.path("judge.c")).unwrap();
    sandbox
        .run("fuzz . --interactor judge.c --cases 50")
        .exits(0)
        .says("judged by the interactor")
        .never_says("warning")
        .never_says("no answer");
}

#[test]
fn what_needs_a_batch_run_is_refused() {
    if !have(&["gcc"]) {
        return;
    }
    let sandbox = game("testlib", "right");
    sandbox.write("ref.c", c_program("solution.c", "right"));
    sandbox.pipe("solve .", "5\n").exits(2).says("is interactive");
    sandbox.run("profile .").exits(2).says("is interactive");
    sandbox.run("fuzz . --checker interactor.c").exits(2).says("Pass it as --interactor");
    sandbox.run("fuzz swans --interactor interactor.c fast --cases 1").exits(2).says("cannot talk");
}

#[test]
fn a_checker_reads_the_interactor_s_output_beside_the_reference_s() {
    if !have(&["gcc", "python3"]) {
        return;
    }
    let sandbox = python_game("100, flush", "100,  flush");
    sandbox.run("replay . 1 slow.py").exits(0);
    let checker = "import sys\nused, best = (int(open(path).read()) for path in sys.argv[2:])\n\
                   if used > best: sys.exit(f'{used} guesses, not {best}')\n";
    sandbox.write("checker.py", checker).write("problem.toml", "checker_style = \"testlib\"\n");
    sandbox.run("replay . 1 ref.c").exits(0);
    sandbox.run("replay . 1 slow.py").exits(1).says("the checker says: 50 guesses, not 1").says("more lines");
}

#[test]
fn fewer_points_than_the_reference_s_are_wrong() {
    if !have(&["gcc", "python3"]) {
        return;
    }
    let sandbox = python_game("sys.exit(0)", "print('points', 60 - guesses, file=sys.stderr); sys.exit(7)");
    sandbox.run("replay . 1 ref.c").exits(0);
    sandbox.run("replay . 1 slow.py").exits(1).says("points 10; the expected answer earns 59");
}

#[test]
fn a_test_s_answer_is_the_answer_file() {
    if !have(&["gcc", "python3"]) {
        return;
    }
    let sandbox = Sandbox::new();
    let interactor = "import sys\nprint(open(sys.argv[1]).read(), end='', flush=True)\n\
                      sys.exit(42 if input() == open(sys.argv[2]).read().strip() else 43)\n";
    sandbox.write("interactor.py", interactor).write("tests/1.in", "4\n").write("tests/1.ans", "8\n");
    sandbox.write("twice.py", "print(2 * int(input()))").write("same.py", "print(input())");
    sandbox.run("test . twice.py").exits(0);
    sandbox.run("test . same.py").exits(1).says("the interactor rejects it");
}

#[test]
fn nobody_is_accused_where_the_reference_is_rejected_too() {
    if !have(&["gcc"]) {
        return;
    }
    let sandbox = game("kattis", "crashes");
    sandbox.write("ref.c", c_program("solution.c", "quits"));
    sandbox.run("replay . 1").exits(3).says("the reference ref.c is rejected").says("interactor: 100");
    sandbox.write("ref.c", c_program("solution.c", "never_flushes"));
    sandbox.run("replay . 1").exits(3).says("a flush is probably missing in one");
}

#[test]
fn an_interactor_that_varies_accuses_nobody() {
    if !have(&["python3"]) {
        return;
    }
    let sandbox = Sandbox::new();
    let mark = sandbox.path("has-rejected").display().to_string();
    let interactor = format!(
        "import os, sys\ninput()\nif os.path.exists({mark:?}): sys.exit(42)\nos.mkdir({mark:?})\nsys.exit(43)"
    );
    sandbox.write("interactor.py", interactor).write("input.fmt", "n: 1..9\n").write("sol.py", "print(1)");
    sandbox
        .run("fuzz . --cases 5 --jobs 1")
        .exits(3)
        .says("the interactor interactor.py does not repeat itself");
}

#[test]
fn no_signal_leaves_either_side_running() {
    if !have(&["gcc"]) {
        return;
    }
    for (number, code) in [(libc::SIGINT, 130), (libc::SIGKILL, -1)] {
        let sandbox = game("kattis", "sleeps");
        let harness = sandbox.spawn("replay . 1 --time-limit 50s --jobs 1");
        // Each side has a helper.
        wait_until("both run", || sandbox.processes().len() == 4);
        signal(&harness, number);
        Ran::of(harness).exits(code);
        wait_until("all are gone", || sandbox.processes().is_empty());
        assert_eq!(std::fs::read_dir(sandbox.tmp()).unwrap().count(), 0);
    }
}
