//! A source in the problem's place, among the files of a whole contest.

use crate::common::{BANRYE, Sandbox, have};

const SUM: &str = "print(sum(map(int, input().split())))\n";
const SUM_BELOW_10: &str = "print(sum(map(int, input().split())) % 10)\n";
const PRODUCT: &str = "a, b = map(int, input().split())\nprint(a * b)\n";
const PAIR: &str = "a b: 1..20\n";

fn contest() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.py", SUM_BELOW_10).write("a1.in", "1 2\n").write("a1.out", "3\n");
    sandbox.write("b.py", PRODUCT).write("b-1.in", "2 3\n").write("b-1.ans", "6\n");
    sandbox
}

#[test]
fn samples_alone_are_judged_and_two_lines_say_what_a_search_needs() {
    if !have(&["python3"]) {
        return;
    }
    let sandbox = contest();
    for command in ["test", "fuzz"] {
        let ran = sandbox.run(&format!("{command} a.py")).exits(0).says("1 test").never_says("no reference");
        assert_eq!(ran.stderr.lines().next(), Some("taking a.py with 1 sample (a1.in)"));
        ran.says("`banrye draft STATEMENT.txt a1.in > a.fmt`, or a generator a_gen.*\n")
            .says("named a_brute.*");
    }
    sandbox.write("tests/a_2.in", "5 5\n").write("tests/a_2.out", "10\n");
    sandbox.run("test a.py").exits(1).says("tests/a_2.in");
    sandbox.write("b2.in", "1 1\n").run("test b.py").exits(0).says("a .out or .ans file: b2.in\n");
    sandbox.write("c.py", SUM).run("fuzz c.py").exits(2).says("c.py has no c.fmt and no c_gen.*");
}

#[test]
fn a_fault_is_found_kept_and_judged_again_by_the_printed_commands() {
    if !have(&["python3"]) {
        return;
    }
    let sandbox = contest();
    sandbox.write("a.fmt", PAIR).write("a-brute.py", SUM);
    let ran = sandbox.run("fuzz a.py --seed 1 --json").exits(1);
    let first_line = "taking a.py with the reference a-brute.py, the description a.fmt, 1 sample (a1.in)";
    assert_eq!(ran.stderr.lines().next(), Some(first_line));
    let finding = ran.finding();
    assert!(finding["path"].as_str().unwrap().starts_with("corpus/a/"));
    assert_eq!(finding["retest"], format!("{BANRYE} test a.py"));
    for command in ["replay", "retest"] {
        sandbox.shell(finding[command].as_str().unwrap()).exits(1);
    }
    sandbox.write("big.txt", "20 19\n").run("shrink a.py big.txt").exits(1);
    sandbox.pipe("shrink a.py", "1 1\n").exits(0).says("nothing to shrink");
    sandbox.run("corpus verify").exits(0).never_says("only its files");
    sandbox.run("profile a.py --for 1s --family uniform").exits(0).says("a.py on a");

    // The saved case is no other problem's, also where the folder is taken as one.
    sandbox.run("test b.py").exits(0).never_says("saved case");
    sandbox.write("slow.py", PRODUCT);
    std::fs::remove_file(sandbox.path("a1.in")).unwrap();
    sandbox.run("test . b.py --ref slow.py").exits(0).never_says("saved case");
    sandbox.write("a.py", SUM).run("test a.py").exits(0).says("saved case");
}

#[test]
fn the_folder_s_own_files_count_only_beside_one_problem() {
    if !have(&["python3"]) {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("x/a.py", SUM_BELOW_10).write("x/input.fmt", PAIR).write("x/brute.py", SUM);
    sandbox.write("x/1.in", "1 2\n").write("x/1.out", "3\n").write("x/a.in", "1 1\n").write("x/a.out", "7\n");
    sandbox.run("fuzz x/a.py --seed 1").exits(1).says("1 sample (x/1.in)").says("x/corpus/a/");
    sandbox.run("test x/brute.py").exits(0).says("saved case").never_says("the reference");

    sandbox.write("x/b.py", PRODUCT);
    let ran = sandbox.run("fuzz x/b.py").exits(2);
    ran.says("not taken, since x/a.py may solve another problem: x/brute.py, x/input.fmt, x/1.in");
    sandbox.run("test x/a.py --gen x/b.py").exits(1).says("the description x/input.fmt");
}

#[test]
fn the_samples_of_a_task_without_a_solution_are_left_alone() {
    if !have(&["python3"]) {
        return;
    }
    let sandbox = contest();
    std::fs::remove_file(sandbox.path("b.py")).unwrap();
    let cph = r#"{"srcPath": "C:\\cp\\a.py", "tests": [{"input": "2 2", "output": "4"}]}"#;
    sandbox.write(".cph/.a.py_1f.prob", cph).run("test a.py").exits(0).says("2 tests").never_says("b-1.in");
}

#[test]
fn a_search_within_guessed_bounds_is_no_pass() {
    if !have(&["python3"]) {
        return;
    }
    let sandbox = contest();
    sandbox.write("a_brute.py", SUM).write("a.fmt", sandbox.run("draft a1.in").exits(0).stdout);
    sandbox.run("fuzz a.py --cases 9").exits(0).says("inconclusive").says("what is guessed at a.fmt:1");
    sandbox.write("a.fmt", "a b: 1..4\n# unused: They are twins.\n");
    sandbox.run("fuzz a.py --cases 9").exits(0).says("passed").never_says("guessed");
}

#[test]
fn more_solutions_follow_the_first_and_a_problem_does_not() {
    if !have(&["python3"]) {
        return;
    }
    let sandbox = contest();
    sandbox.write("a.fmt", PAIR).write("a_ref.py", SUM).write("second.py", SUM);
    let ran = sandbox.run("fuzz a.py second.py a_ref.py --cases 200 --seed 1").exits(1);
    ran.never_says("no finding for a_ref.py").says("a.py fails a").says("no finding for second.py");
    sandbox.run("fuzz a.py swans").exits(2).says("the problem comes first");
    sandbox.run("fuzz a_ref.py a.py").exits(2).says("the solution comes first");
    sandbox.run("shrink swans").exits(2).says("name the solution too");
}

#[test]
fn new_writes_a_checker_or_an_interactor_whose_planted_fault_can_be_mended() {
    if !have(&["python3"]) {
        return;
    }
    let sandbox = Sandbox::new();
    let examples = [
        ("checker", "the segment's sum is", "ending_here = 0  #", "ending_here, first = 0, last  #"),
        ("interactor", "too many guesses", "low = guess  #", "low = guess + 1  #"),
    ];
    for (role, reason, faulty, mended) in examples {
        sandbox.run(&format!("new {role} --{role}")).exits(0).says(&format!("{role}.py"));
        sandbox.run(&format!("fuzz {role} --seed 1 --max-size 9 --shrink-runs 9")).exits(1).says(reason);
        let solution = format!("{role}/sol.py");
        sandbox.write(&solution, sandbox.read(&solution).replace(faulty, mended));
        sandbox.run(&format!("fuzz {role} --seed 1 --max-size 9 --cases 20")).exits(0);
    }
    sandbox.run("new pairs").exits(0);
    let solution = sandbox.read("pairs/sol.py");
    sandbox.run("new pairs --checker").exits(0).says("wrote pairs/checker.py");
    assert_eq!(sandbox.read("pairs/sol.py"), solution);
    sandbox.run("new pairs --checker").exits(2).says("exists already");
}
