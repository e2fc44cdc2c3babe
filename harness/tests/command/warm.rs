//! Warm runners give each case a fresh start, and never change a verdict.

use crate::common::{Ran, Sandbox, fixture_text, have};

/// Enough to pass the first three cases that are run again in a new process: the 1st, 8th and 64th.
const CASES: usize = 80;

/// A problem whose answer is its input: one number.
fn echo_in(sandbox: &Sandbox, name: &str, text: &str, flags: &str) -> Ran {
    sandbox
        .write("input.fmt", "x: 0..1000")
        .write("ref", "#!/bin/sh\nexec cat\n")
        .write(name, text)
        .shell("chmod +x ref")
        .exits(0);
    let ran = sandbox.run(&format!("fuzz . {name} --cases {CASES} --jobs 1 --time-limit 20s {flags}"));
    assert_eq!(sandbox.processes(), [0; 0]);
    ran
}

fn echo(name: &str, text: &str) -> Ran {
    echo_in(&Sandbox::new(), name, text, "")
}

fn java(members: &str, body: &str) -> Ran {
    let start = "import java.io.*; import java.util.*;\npublic class Main {\n";
    echo(
        "Main.java",
        &format!("{start}{members}\npublic static void main(String[] args) throws Exception {{ {body} }} }}"),
    )
}

#[track_caller]
fn stays_warm(ran: Ran) {
    ran.exits(0).never_says("new process");
}

#[track_caller]
fn falls_back(ran: Ran) {
    assert_eq!(ran.exits(0).stderr.matches("gets a new process for every case").count(), 1);
}

#[derive(Debug)]
struct Runs {
    warm: usize,
    cold: usize,
}

/// Fuzzes a program of `fixtures/warm`. Each of its runs adds a line to $RUN_LOG that says how it was started.
fn count_runs(name: &str, flags: &str) -> Runs {
    let sandbox = Sandbox::new();
    let log = sandbox.path("runs.log").display().to_string();
    let sandbox = sandbox.with_env("RUN_LOG", &log);
    echo_in(&sandbox, name, &fixture_text(&format!("warm/{name}")), flags).exits(0);
    let log = sandbox.read("runs.log");
    Runs { warm: log.matches("warm").count(), cold: log.matches("cold").count() }
}

#[track_caller]
fn runs_warm_unless_told_otherwise(name: &str) {
    let usual = count_runs(name, "");
    // New processes take the sample, and any case that a busy machine holds up. A quarter is ample for both.
    assert!(usual.warm >= CASES * 3 / 4 && usual.cold <= CASES / 4, "{usual:?}");
    // Fewer cases, since each starts a whole interpreter or JVM.
    let cold_cases = 10;
    let told = count_runs(name, &format!("--cold --cases {cold_cases}"));
    assert!(told.warm == 0 && told.cold >= cold_cases, "{told:?}");
}

#[test]
fn native_programs_run_warm() {
    if have(&["gcc"]) {
        runs_warm_unless_told_otherwise("logs.c");
    }
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn a_native_generator_reference_and_solution_each_keep_one_process() {
    if !have(&["gcc"]) {
        return;
    }
    let sandbox = Sandbox::new();
    let log = sandbox.path("runs.log").display().to_string();
    let sandbox = sandbox.with_env("RUN_LOG", &log);
    let text = fixture_text("warm/logs_process.c");
    for name in ["gen", "ref", "sol"] {
        sandbox.write(&format!("{name}.c"), format!("#define NAME \"{name}\"\n{text}"));
    }
    let cases = 400;
    sandbox.run(&format!("fuzz . sol.c --cases {cases} --jobs 1 --time-limit 20s")).exits(0);
    let log = sandbox.read("runs.log");
    for name in ["gen", "ref", "sol"] {
        let runs: Vec<&str> = log.lines().filter(|line| line.starts_with(name)).collect();
        let processes = std::collections::HashSet::<&&str>::from_iter(&runs).len();
        // New processes take the sample, and the checks before the search.
        assert!(runs.len() >= cases && processes <= cases / 8, "{name}: {} runs in {processes}", runs.len());
    }
}

#[test]
fn python_programs_run_warm() {
    if have(&["python3"]) {
        runs_warm_unless_told_otherwise("logs.py");
    }
}

#[test]
fn java_programs_run_warm() {
    if have(&["javac"]) {
        runs_warm_unless_told_otherwise("Logs.java");
    }
}

#[test]
fn native_programs_start_fresh_with_real_descriptors() {
    if !have(&["g++"]) {
        return;
    }
    for text in [
        "#include <iostream>\nint total; struct Early { Early() { int x; std::cin >> x; total += x; } ~Early() { std::cout << total; } } early; int main() {}",
        "#include <sys/mman.h>\n#include <sys/stat.h>\n#include <unistd.h>\nint main() { struct stat s; fstat(0, &s); _exit(write(1, mmap(0, s.st_size, PROT_READ, MAP_PRIVATE, 0, 0), s.st_size) < 0); }",
        "#include <cstdio>\n#include <cstdlib>\n#include <thread>\nint main() { std::thread([] { int x; fscanf(fopen(\"/dev/stdin\", \"r\"), \"%d\", &x); printf(\"%d\", x); exit(0); }).join(); }",
    ] {
        stays_warm(echo("a.cpp", text));
    }
}

#[test]
fn python_programs_start_fresh_and_end_as_usual() {
    if !have(&["python3"]) {
        return;
    }
    for text in [
        "import math\nmath.total = getattr(math, 'total', 0) + int(input())\nif __name__ == '__main__': print(math.total, end=''); exit()",
        "import os\nos.write(1, os.read(0, 99))",
        "out = open(1, 'w')\nout.write(open('/dev/stdin').read())",
        "import threading, time\nthreading.Thread(target=lambda: (time.sleep(0.002), print(input()))).start()",
        "import atexit, sys\natexit.register(print, input())\nsys.exit(0)",
        "import os\nx = input()\nassert not os.path.exists('left')\nos.mkdir('left')\nprint(x)",
    ] {
        stays_warm(echo("a.py", text));
    }
}

#[test]
fn python_s_hash_seed_is_fixed() {
    if have(&["python3"]) {
        let hashes = [(); 2].map(|()| {
            echo("a.py", "print(hash('swan'))")
                .exits(1)
                .stdout
                .lines()
                .find(|line| line.contains("actual"))
                .unwrap()
                .to_owned()
        });
        assert_eq!(hashes[0], hashes[1]);
    }
}

#[test]
fn java_programs_start_fresh_and_end_as_usual() {
    if !have(&["javac"]) {
        return;
    }
    let statics =
        "static BufferedReader in = new BufferedReader(new InputStreamReader(System.in)); static int total;";
    stays_warm(java(
        statics,
        "total += Integer.parseInt(in.readLine()); in.close(); try (var out = new PrintWriter(System.out)) { out.print(total); }",
    ));
    stays_warm(java(
        statics,
        "try { System.out.println(in.readLine()); System.exit(0); } finally { System.out.println(-1); }",
    ));
    stays_warm(java(
        "",
        "new Thread(null, () -> System.out.println(new Scanner(new FileInputStream(FileDescriptor.in)).next()), \"\", 1 << 26).start();",
    ));
    java(statics, "new PrintWriter(System.out).println(in.readLine());").exits(1).says("printed nothing");
    java(statics, "System.out.println(in.readLine()); System.exit(4);").exits(1).says("exit code 4");
}

#[test]
fn what_a_runner_cannot_reset_gets_new_processes() {
    if !have(&["javac", "gcc"]) {
        return;
    }
    falls_back(java(
        "",
        "String x = new Scanner(System.in).next(); Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println(x)));",
    ));
    falls_back(java(
        "",
        "try (var out = new FileOutputStream(FileDescriptor.out)) { System.in.transferTo(out); }",
    ));
    // A failure that only a warm runner shows is no finding.
    falls_back(echo(
        "a.c",
        "#include <stdio.h>\n#include <stdlib.h>\nint main() { int x; scanf(\"%d\", &x); printf(\"%d\", x + !!getenv(\"BANRYE_WARM\")); }",
    ));
}

#[test]
fn a_failure_that_only_a_new_process_shows_is_found_by_the_sample() {
    if have(&["gcc"]) {
        let text = "#include <stdio.h>\n#include <stdlib.h>\nint main() { int x; scanf(\"%d\", &x); printf(\"%d\", x + !getenv(\"BANRYE_WARM\")); }";
        echo("a.c", text).exits(1).says("wrong-answer");
    }
}

/// Rare enough that the cases which are run again in a new process anyway do not show the fault.
const IS_FAULTY: &str = "x % 10 == 7";

#[test]
fn what_python_does_at_its_end_counts() {
    if !have(&["python3"]) {
        return;
    }
    for text in [
        "out = open(1, 'w')\ndef solve(x):\n    if FAULTY: out.write('-1')\n    print(x)\nsolve(int(input()))",
        "import typing\nout = open(1, 'w')\nclass A:\n    def f(self): pass\ntyping.List[A]\nx = int(input())\nprint(x)\nif FAULTY: out.write('-1')",
        "def f():\n    try: yield\n    finally: print(-1)\nx = int(input())\nprint(x)\nif FAULTY: g = f(); next(g)",
    ] {
        fails_warm_as_cold("a.py", &text.replace("FAULTY", IS_FAULTY), "");
    }
}

#[test]
fn python_loads_nothing_that_the_program_does_not_import() {
    if have(&["python3"]) {
        let text = "import sys\nfractions = x = int(input())\nif FAULTY: sys.modules['fractions']\nprint(x)";
        fails_warm_as_cold("a.py", &text.replace("FAULTY", IS_FAULTY), "");
    }
}

#[test]
fn what_java_writes_after_its_exit_does_not_count() {
    if have(&["javac"]) {
        let body = format!(
            "try (var out = new java.io.PrintWriter(\"out.txt\")) {{ out.println(x); if ({IS_FAULTY}) System.exit(0); }}"
        );
        fails_warm_as_cold("Main.java", &java_reading_x(&body), "--output-file out.txt");
    }
}

#[test]
fn java_s_memory_counts() {
    if have(&["javac"]) {
        let body = format!(
            "int[][] kept = new int[{IS_FAULTY} ? 440 : 1][1 << 16]; System.out.println(x + kept[0][5]);"
        );
        fails_warm_as_cold("Main.java", &java_reading_x(&body), "--memory-limit 128M").says("memory-limit");
    }
}

fn java_reading_x(body: &str) -> String {
    format!(
        "public class Main {{ public static void main(String[] args) throws Exception {{\n\
         int x = new java.util.Scanner(System.in).nextInt(); {body} }} }}"
    )
}

/// The first faulty case is the one that is reported, so no warm run has passed one.
#[track_caller]
fn fails_warm_as_cold(name: &str, text: &str, flags: &str) -> Ran {
    let flags = format!("{flags} --seed 1 --shrink-runs 1");
    let first_failure = |flags: &str| echo_in(&Sandbox::new(), name, text, flags).exits(1);
    let warm = first_failure(&format!("{flags} --json"));
    let cold = first_failure(&format!("{flags} --json --cold"));
    assert!(cold.finding()["seed"].is_string());
    assert_eq!(warm.finding()["seed"], cold.finding()["seed"]);
    warm
}

#[test]
fn a_case_that_is_run_again_in_a_new_process_is_not_the_slowest() {
    if !have(&["python3"]) {
        return;
    }
    let sandbox = Sandbox::new();
    let log = sandbox.path("runs.log").display().to_string();
    let sandbox = sandbox.with_env("RUN_LOG", &log);
    let program = fixture_text("warm/slow_start.py");
    let summary = echo_in(&sandbox, "sol.py", &program, "--json").exits(0).json();
    assert_eq!(sandbox.read("runs.log").lines().count(), 3);
    assert!(summary["slowest"][0]["seconds"].as_f64().unwrap() < 0.2, "{}", summary["slowest"]);
}
