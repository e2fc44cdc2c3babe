//! Programs that misbehave: each gets one right verdict, warm and cold, and leaves nothing behind.

enum Program {
    /// A mode of `fixtures/misbehaving/program.c`.
    C(&'static str),
    /// A file's name and its text.
    Source(&'static str, &'static str),
}
use Program::{C, Source};

use crate::common::{Ran, Sandbox, fixture_text, have, is_portable, signal, wait_until};

const PASSES: &str = "passes";

/// The program, its verdict on the simplest lake, the cause, and words that the report must have.
#[rustfmt::skip]
const TABLE: &[(Program, &str, Option<&str>, &str)] = &[
    (C("loops"), "time-limit", None, "of CPU time"),
    (C("ignores_sigterm"), "time-limit", None, "of CPU time"),
    (C("loops_with_children"), "time-limit", None, "of CPU time"),
    (C("sleeps"), "time-limit", None, "slept or was blocked"),
    (C("stops_itself"), "time-limit", None, "slept or was blocked"),
    (C("leaves_children"), PASSES, None, "passed"),
    (C("never_reads"), PASSES, None, "passed"),
    (C("chatters"), PASSES, None, "passed"),
    (C("floods_stdout"), "output-limit", None, "8 MB of output"),
    (C("floods_stderr"), "output-limit", None, "256 MB of standard error"),
    (C("echoes"), "wrong-answer", None, "yyyy..."),
    (C("closes_streams"), "wrong-answer", None, "printed nothing"),
    (C("silent"), "wrong-answer", None, "printed nothing"),
    (C("invalid_utf8"), "wrong-answer", None, r"\xff\xfe\x1b[2J\x07"),
    (C("crashes_after_answer"), "runtime-error", Some("SIGSEGV"), "raise(SIGSEGV);"),
    (C("overflows_stack"), "runtime-error", Some("SIGSEGV"), "probably a stack overflow"),
    (C("fails_assert"), "runtime-error", Some("SIGABRT"), "Assertion"),
    (C("exits_with_3"), "runtime-error", Some("exit code 3"), "simplest input"),
    (C("allocates"), "memory-limit", None, "the limit is 128 MB"),
    (Source("a.cpp", "#include <vector>\nint main() { return std::vector<int>().at(1); }"), "runtime-error", Some("std::out_of_range"), ": vector"),
    (Source("a.rs", "fn main() { panic!(\"no swan\") }"), "runtime-error", Some("panic"), "no swan"),
    (Source("a.py", "print([][0])"), "runtime-error", Some("IndexError"), "File \"a.py\", line 1"),
    (Source("a.py", "def f(): f()\nf()"), "runtime-error", Some("RecursionError"), "recursion"),
    (Source("a.py", "print('queue:', [1])\nprint(0)"), "wrong-answer", None, "probably debug prints"),
    (Source("a.py", "kept = [bytearray(b'x') * 2**20 for _ in range(1024)]"), "memory-limit", None, "stopped at"),
    (Source("a.py", "import os\nn = int(os.urandom(4).hex(), 16)\nprint(n if n % 4 else 0)"), "flaky", None, "runs on this input failed"),
    (Source("a.js", "null.x"), "runtime-error", Some("TypeError"), "a.js"),
    (Source("A.java", "class A { public static void main(String[] a) { a[0] = \"\"; } }"),
        "runtime-error", Some("java.lang.ArrayIndexOutOfBoundsException"), "at A.main"),
    (Source("A.java", "class A { public static void main(String[] a) { main(a); } }"),
        "runtime-error", Some("java.lang.StackOverflowError"), "Exception in thread"),
    (Source("A.java", "class A { public static void main(String[] a) { var l = new long[1024][]; for (int i = 0; i < 1024; i++) l[i] = new long[1 << 17]; } }"),
        "memory-limit", None, "the limit is 128 MB"),
];

fn write(sandbox: &Sandbox, program: &Program) -> &'static str {
    let (name, text) = match program {
        C(mode) => {
            ("program.c", format!("#define MODE \"{mode}\"\n{}", fixture_text("misbehaving/program.c")))
        }
        Source(name, text) => (*name, (*text).to_owned()),
    };
    sandbox.write(name, text);
    name
}

fn check_table(flags: &str) {
    for (program, verdict, cause, words) in TABLE {
        let tool = match program {
            Source("a.py", _) => "python3",
            Source("a.js", _) => "node",
            Source("A.java", _) => "javac",
            _ => "g++",
        };
        if !have(&[tool]) {
            continue;
        }
        let sandbox = Sandbox::new();
        let name = write(&sandbox, program);
        let time = if *verdict == "time-limit" { "300ms" } else { "10s" };
        // The first two lakes have the answer 0. A flaky program needs more to be seen failing.
        let cases = if *verdict == "flaky" { "--cases 200 --family open --max-size 2" } else { "--cases 2" };
        let ran = sandbox.run(&format!(
            "fuzz swans {name} {cases} --time-limit {time} --memory-limit 128M --stack 16M --json {flags}"
        ));
        let ran = ran.exits(i32::from(*verdict != PASSES)).says(words).never_says("\x1b").never_says("\x07");
        if *verdict != PASSES {
            let finding = ran.finding();
            assert_eq!(
                (finding["verdict"].as_str().unwrap(), finding["cause"].as_str()),
                (*verdict, *cause),
                "{}",
                ran.stderr
            );
            assert!(*verdict == "flaky" || sandbox.input_of(&finding) == "1 2\nLL\n", "{}", ran.stderr);
            assert!(ran.stdout.len() + ran.stderr.len() < 20_000, "{}", ran.stderr);
        }
        assert_eq!(sandbox.processes(), [0; 0], "{}", ran.stderr);
        assert_eq!(std::fs::read_dir(sandbox.tmp()).unwrap().count(), 0, "{}", ran.stderr);
    }
}

#[test]
fn each_gets_its_verdict_warm() {
    check_table("");
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "long; `just test-all` runs it")]
fn each_gets_its_verdict_cold() {
    check_table("--cold");
}

const ROLE_FAILS: &str = "the interactor fails";
const PYTHON_INTERACTOR: Program =
    Source("interactor.py", include_str!("../fixtures/interactive/interactor.py"));
const JAVA_START: &str = "var in = new java.util.Scanner(System.in); in.next();";

/// A solution, an interactor, the verdict for the secret 50, and words that the report must have. `C` is a mode of
/// a file in `fixtures/interactive`. A Java text is the body of `main`, after it has read the first line.
#[rustfmt::skip]
const PAIRS: &[(Program, Program, &str, &str)] = &[
    (C("right"), C("testlib"), PASSES, "passed"),
    (C("reads_to_the_end"), C("kattis"), PASSES, "passed"),
    (C("leaves_a_child"), C("kattis"), PASSES, "passed"),
    (C("right"), C("thinks"), PASSES, "passed"),
    (C("right"), C("dozes"), PASSES, "passed"),
    (C("quits"), C("testlib"), "wrong-answer", "the interactor says: no guess"),
    (C("quits"), PYTHON_INTERACTOR, "wrong-answer", "the output ended while it waited for more"),
    (C("crashes"), C("kattis"), "runtime-error", "SIGABRT"),
    (C("crashes"), C("testlib"), "runtime-error", "interactor: yes"),
    (C("rejected_then_exits"), C("kattis"), "wrong-answer", "out of range"),
    (C("rejected_then_reads"), C("testlib"), "wrong-answer", "out of range"),
    (C("rejected_then_loops"), C("kattis"), "wrong-answer", "out of range"),
    (C("accepted_then_fails"), C("kattis"), "runtime-error", "exit code 42"),
    (C("accepted_then_loops"), C("kattis"), "time-limit", "of CPU time"),
    (C("loops"), C("kattis"), "time-limit", "of CPU time"),
    (C("sleeps"), C("kattis"), "time-limit", "slept or was blocked"),
    (C("never_flushes"), C("testlib"), "time-limit", "a flush is probably missing"),
    (C("floods_blanks"), C("kattis"), "output-limit", "1 MB of output"),
    (C("floods_guesses"), C("kattis"), "wrong-answer", "too many guesses"),
    (C("prints_codes"), C("testlib"), "wrong-answer", r"solution:   \x1b[2J\x07\xff"),
    (C("right"), C("crashes"), ROLE_FAILS, "the interactor interactor.c failed with SIGABRT"),
    (C("right"), C("gives_up"), ROLE_FAILS, "failed with exit code 3"),
    (C("right"), C("sleeps"), ROLE_FAILS, "exceeded its time limit"),
    (C("right"), C("loops"), ROLE_FAILS, "exceeded its time limit"),
    (C("quits"), C("floods"), ROLE_FAILS, "exceeded its output limit"),
    (C("right"), Source("interactor.py", "print(100, flush=True)\ninput()\n[][0]"), ROLE_FAILS, "IndexError"),
    (Source("a.py", "input()\nprint(49)\ninput()\n[][0]"), PYTHON_INTERACTOR, "runtime-error", "IndexError"),
    (Source("a.py", "import os\ninput()\nout = open(os.dup(1), 'w')\nout.write('50\\n')\ninput()"), PYTHON_INTERACTOR,
        "time-limit", "a flush is probably missing"),
    (Source("a.py", "import threading\ninput()\nthreading.Timer(0.2, lambda: print(50, flush=True)).start()\ninput()"),
        C("testlib"), PASSES, "passed"),
    (Source("a.js", "process.stdin.once('data', () => setTimeout(() => console.log(50), 200))"), C("testlib"), PASSES, "passed"),
    (Source("a.js", "process.stdin.on('data', () => {})"), C("kattis"), "time-limit", "a flush is probably missing"),
    (Source("A.java", "new java.io.PrintWriter(System.out).println(50); in.next();"), C("kattis"),
        "time-limit", "a flush is probably missing"),
    (Source("A.java", "System.out.println(0); in.next(); in.next();"), C("kattis"), "wrong-answer", "out of range"),
];

fn write_party(sandbox: &Sandbox, program: &Program, file: &'static str) -> Option<&'static str> {
    let (name, text, tool) = match *program {
        C(mode) => {
            let text = fixture_text(&format!("interactive/{file}"));
            (file, format!("#define MODE \"{mode}\"\n{text}"), "gcc")
        }
        Source("A.java", body) => {
            let text = format!("class A {{ public static void main(String[] a) {{ {JAVA_START} {body} }} }}");
            ("A.java", text, "javac")
        }
        Source(name, text) => (name, text.to_owned(), if name.ends_with("js") { "node" } else { "python3" }),
    };
    sandbox.write(name, text);
    have(&[tool]).then_some(name)
}

#[test]
fn each_interactive_pair_gets_its_verdict() {
    for (solution, interactor, verdict, words) in PAIRS {
        // The portable back end cannot tell a sleep from a wait for the other.
        let sleeps = matches!(solution, C("sleeps")) || matches!(interactor, C("sleeps"));
        let (verdict, words) = if sleeps && is_portable() {
            (&"time-limit", &"each waited for the other")
        } else {
            (verdict, words)
        };
        let sandbox = Sandbox::new();
        let Some(name) = write_party(&sandbox, solution, "solution.c") else { continue };
        let Some(_) = write_party(&sandbox, interactor, "interactor.c") else { continue };
        sandbox.write("input.fmt", "secret: 50..50\n");
        let settings = match interactor {
            C("sleeps" | "loops") => "[limits.interactor]\ntime = \"200ms\"",
            // One flood is enough.
            C("floods") => "checker_style = \"testlib\"",
            _ => "output_limit = \"1M\"",
        };
        sandbox.write("problem.toml", settings);
        let waits_out_the_limit = *verdict == "time-limit" && !words.contains("flush");
        // A deadlock must be called without the wait for this limit. The fixtures end themselves before it.
        let time = if waits_out_the_limit || matches!(interactor, C("thinks" | "dozes")) {
            "200ms"
        } else if is_portable() && *verdict == "time-limit" {
            "1s"
        } else {
            "100s"
        };
        let ran = sandbox.run(&format!("replay . 1 {name} --time-limit {time} --json"));
        let code = match *verdict {
            PASSES => 0,
            ROLE_FAILS => 3,
            _ => 1,
        };
        let ran = ran.exits(code).says(words).never_says("\x1b").never_says("\x07");
        if code == 1 {
            assert_eq!(ran.finding()["verdict"], *verdict, "{}", ran.stderr);
        }
        assert!(ran.stdout.len() + ran.stderr.len() < 20_000, "{}", ran.stderr);
        assert_eq!(sandbox.processes(), [0; 0], "{}", ran.stderr);
        assert_eq!(std::fs::read_dir(sandbox.tmp()).unwrap().count(), 0, "{}", ran.stderr);
    }
}

#[test]
fn the_default_stack_is_the_memory_limit() {
    if !have(&["gcc"]) {
        return;
    }
    let sandbox = Sandbox::new();
    let deep = "#include <stdio.h>\nint f(int n) { volatile char a[1000]; a[n % 1000] = 0; return n ? f(n - 1) + a[n % 1000] : 0; }\n";
    sandbox.write("deep.c", format!("{deep}int main() {{ printf(\"%d\", f(40000)); }}"));
    sandbox.run("replay swans tiny-2-0 deep.c --time-limit 10s").exits(0);
    sandbox.run("replay swans tiny-2-0 deep.c --stack 8M").exits(1).says("SIGSEGV").says("--stack 8M");
    let name = write(&sandbox, &C("overflows_stack"));
    sandbox
        .run(&format!("replay swans tiny-2-0 {name} --time-limit 10s"))
        .exits(1)
        .says("runtime-error (SIGSEGV)");
}

#[test]
fn a_stack_overflow_in_java_is_no_memory_limit() {
    if !have(&["javac"]) {
        return;
    }
    Sandbox::new()
        .write("A.java", "class A { public static void main(String[] a) { main(a); } }")
        .run("replay swans tiny-2-0 A.java --time-limit 20s")
        .exits(1)
        .says("runtime-error (java.lang.StackOverflowError)");
}

#[test]
fn allocation_is_stopped_near_the_limit() {
    if !have(&["gcc"]) {
        return;
    }
    let sandbox = Sandbox::new();
    let name = write(&sandbox, &C("allocates"));
    let finding =
        sandbox.run(&format!("replay swans 1 {name} --memory-limit 64M --time-limit 10s --json")).finding();
    let stopped_at: u32 = finding["detail"].as_str().unwrap().rsplit(' ').nth(1).unwrap().parse().unwrap();
    assert!((64..400).contains(&stopped_at), "{finding}");
}

#[test]
fn no_signal_to_the_harness_leaves_a_program_running() {
    if !have(&["gcc"]) {
        return;
    }
    for (number, code) in
        [(libc::SIGINT, 130), (libc::SIGTERM, 130), (libc::SIGHUP, 130), (libc::SIGKILL, -1)]
    {
        let sandbox = Sandbox::new();
        let name = write(&sandbox, &C("loops_with_children"));
        let harness = sandbox.spawn(&format!("fuzz swans {name} --time-limit 50s --jobs 2 --cold"));
        // Each worker has a helper, a program and two children.
        wait_until("all run", || sandbox.processes().len() == 8);
        signal(&harness, number);
        let ran = Ran::of(harness).exits(code);
        assert!(code == -1 || ran.has("interrupted"), "{ran:?}");
        let start = std::time::Instant::now();
        wait_until("all are gone", || sandbox.processes().is_empty());
        // The fixture would end by itself after a minute.
        assert!(start.elapsed().as_secs() < 30);
        assert_eq!(std::fs::read_dir(sandbox.tmp()).unwrap().count(), 0);
    }
}

#[test]
fn a_suspended_run_gives_no_false_time_limit() {
    if !have(&["gcc"]) {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("a.c", fixture_text("misbehaving/suspended.c"));
    // Cold, so that the program's parent is the process that times it.
    let mut command = sandbox.command("replay swans tiny-2-0 a.c --time-limit 1s --cold --json");
    let harness = command.env("MARKS", sandbox.path("")).spawn().unwrap();
    wait_until("the program has stopped its parent", || sandbox.path("stopped").exists());

    // Everything stops, as when a laptop's lid is closed.
    let pids = sandbox.processes().into_iter().chain([harness.id()]);
    let all = pids.map(|pid| pid.to_string()).collect::<Vec<String>>().join(" ");
    // A limit of 1 s allows 1.5 s of idling. A busy machine only makes the suspension longer.
    sandbox.shell(&format!("kill -STOP {all}; sleep 2.5; touch resumed; kill -CONT {all}"));

    assert_eq!(Ran::of(harness).exits(0).json()["findings"], serde_json::json!([]));
    assert!(sandbox.path("finished").exists(), "the suspended run was cut short");
}

#[test]
fn a_limit_that_is_passed_only_under_load_is_no_finding() {
    if !have(&["python3"]) {
        return;
    }
    let sandbox = Sandbox::new();
    let mark = sandbox.path("was-slow").display().to_string();
    sandbox.write("once.py", format!("import os\nif not os.path.exists({mark:?}):\n    os.mkdir({mark:?})\n    while True: pass\nprint(0)"));
    let ran = sandbox
        .run("fuzz swans once.py --cases 2 --jobs 1 --cold --time-limit 1s --json")
        .exits(0)
        .says("not alone");
    assert_eq!(ran.json()["unconfirmed"], 1);
}

#[test]
fn a_wrong_answer_that_never_recurs_counts_only_if_it_ran_alone() {
    for (jobs, code, words) in [(1, 1, "runs on this input failed"), (2, 0, "one at a time from now on")] {
        let sandbox = Sandbox::new();
        sandbox.write("once.sh", "mkdir was-wrong 2>/dev/null && echo 9 || echo 0");
        sandbox
            .run(&format!("fuzz swans --cmd 'sh once.sh' --cases 2 --jobs {jobs}"))
            .exits(code)
            .says(words);
    }
}

#[test]
fn the_harness_s_memory_never_counts() {
    if !have(&["gcc"]) {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("small.c", "#include <stdio.h>\nint main() { while (getchar() != EOF) {} puts(\"0\"); }");
    for side in [1500, 1499] {
        let lake =
            format!("{side} 1500\nLL{}\n{}", ".".repeat(1498), (".".repeat(1500) + "\n").repeat(side - 1));
        sandbox.pipe("corpus add swans", lake).exits(0);
    }
    assert_eq!(
        sandbox.run("fuzz swans small.c --cases 2 --memory-limit 4M --time-limit 10s --json").exits(0).json()
            ["saved_cases"],
        2
    );
}

#[test]
fn an_endless_loop_on_a_large_input_shrinks_to_the_smallest() {
    if !have(&["gcc"]) {
        return;
    }
    let sandbox = Sandbox::new();
    let text =
        "#include <stdio.h>\nint main() { int ice = 0, c; while ((c = getchar()) != EOF) ice += c == 'X';\n";
    sandbox.write("hangs.c", format!("{text} for (volatile int on = ice > 2; on;) {{}} puts(\"0\"); }}"));
    let lake = sandbox.run("gen swans solid-200-0").stdout;
    let finding = sandbox.pipe("shrink swans hangs.c --json", lake).exits(1).finding();
    assert_eq!(
        (&finding["verdict"], sandbox.input_of(&finding).as_str()),
        (&"time-limit".into(), "1 5\nLLXXX\n")
    );
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "long; `just test-all` runs it")]
fn a_slow_case_shrinks_though_it_would_crash_after_the_limit() {
    if !have(&["gcc"]) {
        return;
    }
    let sandbox = Sandbox::new();
    let source = "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\nint main() { int r, c; scanf(\"%d %d\", &r, &c);
        while (clock() < (r * c >= 8 ? 520000 : r * c >= 4 ? 150000 : 0)); if (r * c >= 8) abort(); }";
    sandbox.write("a.c", source).write("in", format!("1 16\nLL{}\n", ".".repeat(14)));
    let finding =
        sandbox.run("shrink swans a.c in --time-limit 400ms --shrink-for 48s --json").exits(1).finding();
    assert_eq!(finding["verdict"], "time-limit");
    assert_eq!(finding["cells"], 8);
}

#[test]
fn gen_into_a_closed_pipe_ends_quietly() {
    let ran = Sandbox::new().shell(&format!(
        "{{ '{}' gen swans solid-1500-0; echo \"code $?\" >&2; }} | head -n 1",
        crate::common::BANRYE
    ));
    assert_eq!((ran.stdout.as_str(), ran.stderr.as_str()), ("1500 1500\n", "code 0\n"));
}
