//! What a finding shows of its outputs, its tests and its description.

use serde_json::{Value, json};

use crate::common::{BANRYE, Ran, Sandbox, have, wait_until};

/// The first `n` squares, of which the solution has the 97th wrong.
fn squares(separator: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let program =
        |term: &str| format!("print(*({term} for i in range(1, int(input()) + 1)), sep={separator:?})");
    sandbox.write("p/input.fmt", "n: 184..200\n").write("p/brute.py", program("i * i"));
    sandbox.write("sol.py", program("i * i + (i == 97)"));
    sandbox
}

#[test]
fn long_outputs_are_shown_around_their_difference_and_kept_whole() {
    if !have(&["python3"]) {
        return;
    }
    let sandbox = squares("\n");
    let ran = sandbox.run("fuzz p sol.py --cases 5 --jobs 1 --json").exits(1);
    let ran =
        ran.says("expected  184 lines\n       94 | 8836\n").says(">  97 | 9409\n").says(">  97 | 9410\n");
    let finding = ran.never_says("more lines").finding();
    assert_eq!(finding["excerpts"]["actual"]["mark"], json!({"line": 97, "start": 0, "end": 4}));
    let whole: String = (1..=184).map(|i| format!("{}\n", i * i + i32::from(i == 97))).collect();
    assert_eq!(sandbox.read(finding["actual_path"].as_str().unwrap()), whole);
}

#[test]
fn a_long_line_is_shown_around_its_differing_word_and_replay_leaves_the_folder_alone() {
    if !have(&["python3"]) {
        return;
    }
    let sandbox = squares(" ");
    let before = sandbox.write("case.txt", "190\n").tree("");
    let ran = sandbox.run("replay p case.txt sol.py --json").exits(1).says("actual    1 line\n");
    let ran =
        ran.says("> 1 | ... 8464 8649 8836 9025 9216 9410 9604 ").says(&format!("|{}^^^^\n", " ".repeat(30)));
    assert!(sandbox.read(ran.finding()["actual_path"].as_str().unwrap()).ends_with(" 36100\n"));
    assert_eq!(sandbox.tree(""), before);
}

const SEVERAL: &str = "t: 1..5\nrepeat t:\n  n: 1..4\n  repeat n: a: 1..9\n";
/// For each test its sum, and after an odd one another line.
const SUMS: &str = "for case in range(int(input())):\n    total = 0\n    \
                    for _ in range(int(input())): total += int(input())\n    \
                    print(f'Case #{case + 1}:', total)\n    if total % 2: print('odd')\n";

fn failing_test(sandbox: &Sandbox, input: &str) -> Value {
    sandbox.write("case.txt", input).run("replay p case.txt sol.py --json").exits(1).finding()["test"].clone()
}

#[test]
fn the_failing_test_is_named_with_or_without_a_description() {
    if !have(&["python3"]) {
        return;
    }
    for (name, text) in [("p/input.fmt", SEVERAL), ("p/gen.py", "print('1\\n1\\n1')")] {
        let sandbox = Sandbox::new();
        sandbox.write(name, text).write("p/brute.py", SUMS);
        // The extra line of the third test stands where the fourth one's answer is expected.
        sandbox.write("sol.py", SUMS.replace("total % 2", "total % 2 or total == 8"));
        let test = json!({"number": 3, "of": 4, "first_line": 7, "last_line": 9, "passes_alone": false});
        assert_eq!(failing_test(&sandbox, "4\n1\n3\n2\n1\n1\n2\n4\n4\n1\n5\n"), test, "{name}");
    }
}

#[test]
fn a_test_that_passes_alone_is_said_to() {
    if !have(&["python3"]) {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("p/input.fmt", SEVERAL).write("p/brute.py", SUMS);
    sandbox.write("sol.py", format!("total = 0\n{}", SUMS.replace("    total = 0\n", "")));
    let ran = sandbox.write("case.txt", "2\n1\n1\n1\n1\n").run("replay p case.txt sol.py").exits(1);
    ran.says("test      2 of 2 is the first to fail, at lines 4 to 5 of the input; it passes alone");
}

#[test]
fn the_rows_of_one_test_are_not_taken_for_tests() {
    if !have(&["python3"]) {
        return;
    }
    let sandbox = Sandbox::new();
    let sorting = "for a in sorted(int(input()) for _ in range(int(input()))): print(a)";
    sandbox.write("p/input.fmt", "n: 1..9\nrepeat n: a: 1..9\n").write("p/brute.py", sorting);
    sandbox.write("sol.py", sorting.replace("print(a)", "print(a % 7)"));
    for input in ["2\n1\n7\n", "2\n7\n7\n"] {
        assert_eq!(failing_test(&sandbox, input), Value::Null, "{input}");
    }
}

#[test]
fn a_sample_s_failing_test_is_named_without_a_reference() {
    if !have(&["python3"]) {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("p/input.fmt", "t: 1..9\nrepeat t: a: 1..9\n");
    sandbox.write("p/1.in", "4\n1\n2\n3\n4\n").write("p/1.out", "1\n4\n9\n16\n");
    sandbox.write("sol.py", "for _ in range(int(input())): a = int(input()); print(a * a - (a == 3))");
    sandbox.run("test p sol.py").exits(1).says("3 of 4 is the first to fail, at line 4 of the input\n");
}

#[test]
fn guesses_are_quoted_for_a_generated_input_and_not_for_a_sample() {
    if !have(&["python3"]) {
        return;
    }
    let sandbox = Sandbox::new();
    let description = "# A comment.\ns[2]: \"#.\"  # guess: from the samples\n# unused: s has a dot\n";
    sandbox.write("p/input.fmt", description).write("p/brute.py", "print(1)").write("sol.py", "print(2)");
    let ran = sandbox.run("fuzz p sol.py --cases 1 --jobs 1 --json").exits(1);
    let ran = ran.says("the input may be invalid, if one of these in p/input.fmt is wrong");
    let ran = ran.says("   2 | s[2]: \"#.\"  # guess: from the samples\n").never_says("A comment");
    let unused = json!({"file": "p/input.fmt", "line": 3, "text": "# unused: s has a dot", "message": "unused: s has a dot"});
    assert_eq!(ran.finding()["guesses"][1], unused);
    sandbox.run("test p sol.py").exits(1).says("may be invalid");
    sandbox.write("p/1.in", ".#\n").write("p/1.out", "1\n");
    sandbox.run("test p sol.py --no-replay").exits(1).never_says("may be invalid");
}

/// Fails on any input, and waits for a file before it answers the smallest.
fn slow_to_shrink() -> Sandbox {
    let sandbox = Sandbox::new();
    let waiting = format!(
        "import os, time\nn = int(input())\nfor _ in range(900):\n    \
         if n == 777 or os.path.exists({:?}): break\n    time.sleep(0.01)\nprint(n)\n",
        sandbox.path("go")
    );
    sandbox.write("p/input.fmt", "n: 1..1000\n").write("p/brute.py", waiting);
    sandbox.write("sol.py", "print(0)").write("case.txt", "777\n");
    sandbox
}

#[test]
fn the_first_input_is_shown_while_it_is_shrunk() {
    if !have(&["python3"]) {
        return;
    }
    let sandbox = slow_to_shrink();
    let log = std::fs::File::create(sandbox.path("log")).unwrap();
    let child = sandbox.command("shrink p sol.py case.txt --jobs 1 --json").stderr(log).spawn().unwrap();
    let preview = "1 value, before shrinking\n    777\n  expected  777\n  actual    0\n";
    wait_until("the input is shown", || sandbox.read("log").contains(preview));
    assert!(!sandbox.read("log").contains("saved"));
    sandbox.write("go", "");
    assert_eq!(sandbox.input_of(&Ran::of(child).exits(1).finding()), "1\n");
}

#[test]
fn the_progress_line_names_the_program_that_it_waits_for() {
    if !have(&["python3"]) {
        return;
    }
    let sandbox = slow_to_shrink().with_env("TERM", "xterm");
    let in_a_terminal = "import pty, sys; pty.spawn(sys.argv[1:])";
    let mut command = sandbox.program("python3");
    command.args(["-c", in_a_terminal, BANRYE, "replay", "p", "small.txt", "sol.py"]);
    sandbox.write("small.txt", "5\n");
    let child = command.stdout(std::fs::File::create(sandbox.path("screen")).unwrap()).spawn().unwrap();
    let screen = || String::from_utf8_lossy(&std::fs::read(sandbox.path("screen")).unwrap()).into_owned();
    wait_until("it is named", || screen().contains("; waiting for the reference p/brute.py"));
    sandbox.write("go", "");
    Ran::of(child).exits(0);
}

#[test]
fn the_lines_of_a_crashed_program_are_all_counted_and_those_of_a_stopped_one_are_not() {
    if !have(&["python3"]) {
        return;
    }
    let sandbox = squares("\n");
    sandbox.write("case.txt", "190\n").write("p/problem.toml", "output_limit = \"1MB\"\n");
    sandbox.write("dies.py", "import os\nprint('1\\n' * 50000, end='', flush=True)\nos.abort()\n");
    sandbox.run("replay p case.txt dies.py").exits(1).says("actual    50,000 lines\n");
    sandbox.write("floods.py", "print('1\\n' * 2000000)\n");
    sandbox.run("replay p case.txt floods.py").exits(1).says("actual    at least 32,768 lines\n");
}
