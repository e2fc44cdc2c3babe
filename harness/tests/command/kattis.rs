//! Kattis packages, legacy and current, through the real binary.

use std::os::unix::process::ExitStatusExt;

use crate::common::{Sandbox, have, signal, wait_until};

const DOUBLE: &str = "#!/usr/bin/env python3\nprint('Twice', 2 * int(input()))\n";
const VALIDATOR: &str =
    "#!/usr/bin/env python3\nimport sys\nsys.exit(42 if int(input()) <= int(sys.argv[1]) else 0)\n";
const QUICK: &str = "--time-limit 20s --jobs 1";

/// A legacy package, in `p`, whose solutions double a number.
fn package(settings: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("p/problem.yaml", settings)
        .write("p/data/sample/1.in", "1\n")
        .write("p/data/sample/1.ans", "Twice 2\n")
        .write("p/data/secret/group/deep/big.in", "500\n")
        .write("p/data/secret/group/deep/big.ans", "Twice 1000\n")
        .write("p/submissions/accepted/double.py", DOUBLE);
    sandbox
}

/// Its PATH has Python 3, and neither Python 2 nor checktestdata.
fn with_only_python_3(sandbox: Sandbox) -> Sandbox {
    sandbox
        .shell("mkdir bin && ln -s \"$(python3 -c 'import sys; print(sys.executable)')\" bin/python3")
        .exits(0);
    let folder = sandbox.path("bin").display().to_string();
    sandbox.with_env("PATH", &folder)
}

#[test]
fn the_default_validator_follows_its_flags() {
    if !have(&["python3"]) {
        return;
    }
    for (flags, printed, code) in [
        ("", "'TWICE ', 2 * n", 0),
        ("", "'Twice', 2.0 * n", 1),
        ("case_sensitive", "'TWICE', 2 * n", 1),
        ("space_change_sensitive", "'Twice ', 2 * n", 1),
        ("float_relative_tolerance 1e-3", "'TWICE', 2.001 * n", 0),
        ("float_absolute_tolerance 1e-2", "'Twice', 2.001 * n", 1),
    ] {
        let sandbox = with_only_python_3(package(&format!("validator_flags: {flags}\n")));
        sandbox.write("mine.py", format!("n = int(input())\nprint({printed})\n"));
        sandbox.run(&format!("test p mine.py {QUICK}")).exits(code);
    }
}

#[test]
fn a_legacy_package_has_folders_for_programs_and_stays_unwritten() {
    if !have(&["python3", "gcc", "javac"]) {
        return;
    }
    let sandbox = package("validation: custom\nvalidator_flags: Twice\n");
    let checker = "import sys\nexpected = open(sys.argv[2]).read().split()[1]\n\
                   sys.exit(42 if input().split() == [sys.argv[4], expected] else 43)\n";
    let java = "public class Main { public static void main(String[] a) {\n\
                System.out.println(\"Twice \" + Twice.of(new java.util.Scanner(System.in).nextInt())); } }\n";
    sandbox
        .write("p/output_validators/check/build", "cp check.txt check.py\n")
        .write(
            "p/output_validators/check/run",
            "#!/bin/sh\nexec python3 \"$(dirname \"$0\")/check.py\" \"$@\"\n",
        )
        .write("p/output_validators/check/check.txt", checker)
        .write("p/submissions/accepted/z/twice.h", "int twice(int);\n")
        .write("p/submissions/accepted/z/twice.c", "int twice(int n) { return 2 * n; }\n")
        .write(
            "p/submissions/accepted/z/start.c",
            "#include <stdio.h>\n#include \"twice.h\"\n\
             int main() { int n; scanf(\"%d\", &n); printf(\"Twice %d\\n\", twice(n)); }\n",
        )
        .write("p/submissions/accepted/j/Main.java", java)
        .write(
            "p/submissions/accepted/j/Twice.java",
            "public class Twice { static int of(int n) { return 2 * n; } }\n",
        );
    let before = sandbox.tree("p");
    let test = |solution: &str| sandbox.run(&format!("test p {solution} {QUICK} --corpus saved"));
    test("").exits(0).says("submissions/accepted/z");
    test("p/submissions/accepted/j").exits(0);
    assert_eq!(sandbox.tree("p"), before);

    sandbox.write("p/submissions/accepted/z/twice.c", "int twice(int n) { return n < 500 ? 2 * n : 0; }\n");
    test("p/submissions/accepted/z --ref p/submissions/accepted/double.py").exits(1).says("big.in");
}

#[test]
fn a_current_package_has_constants_included_code_and_declarations() {
    if !have(&["python3"]) {
        return;
    }
    let settings =
        "problem_format_version: 2025-09\nlimits:\n  time_limit: 20\nconstants:\n  most: 500\n  factor: 2\n";
    let sandbox = with_only_python_3(package(settings));
    sandbox
        .write("p/data/secret/test_group.yaml", "input_validator_args: ['{{most}}']\n")
        .write("p/data/sample/test_group.yaml", "input_validator_args: {check: [500]}\n")
        .write("p/input_validators/check.py", VALIDATOR)
        .write("p/include/python3/__main__.py", "import work\nprint('Twice', work.twice(int(input())))\n")
        .write("p/submissions/accepted/work.py", "def twice(n): return {{factor}} * n\n")
        .write("p/submissions/other/low/work.py", "def twice(n): return min(2 * n, 9)\n")
        .write("p/submissions/submissions.yaml", "other/l*:\n  permitted: [AC, WA]\n  required: [WA]\n");
    std::fs::remove_file(sandbox.path("p/submissions/accepted/double.py")).unwrap();
    let audit =
        sandbox.run("audit p --cases 20 --jobs 1 --json").exits(0).never_says("states no time limit").json();
    let declared: Vec<&str> =
        audit["solutions"].as_array().unwrap().iter().map(|row| row["declared"].as_str().unwrap()).collect();
    assert_eq!(declared, ["accepted", "wrong-answer"]);

    // The validator refuses with 0, which only the format tells from a yes.
    sandbox.write("over.in", "501\n");
    sandbox.run("shrink p p/submissions/other/low over.in").exits(2).says("rejects");
}

#[test]
fn a_time_limit_is_derived_once_and_has_no_bonus() {
    if !have(&["python3"]) {
        return;
    }
    let sandbox = with_only_python_3(package("limits:\n  time_resolution: 70\n  time_multiplier: 1\n"))
        .with_own_cache();
    let runs = sandbox.path("runs").display().to_string();
    sandbox.write("p/submissions/accepted/other.py", format!("{DOUBLE}open({runs:?}, 'a').write('x')\n"));
    sandbox.write("mine.py", "print('Twice 2')\n");
    sandbox.run(&format!("test p {QUICK}")).exits(0).never_says("states no time limit");
    for _ in 0..2 {
        sandbox.run("test p --jobs 1").exits(0).says("states no time limit; it is 70");
        assert_eq!(sandbox.read("runs"), "xx");
    }
    sandbox.write("p/data/secret/new.in", "3\n").write("p/data/secret/new.ans", "Twice 6\n");
    sandbox.run("test p --jobs 1").exits(0);
    assert_eq!(sandbox.read("runs"), "xxxxx");

    let summary = sandbox.run("test p mine.py --jobs 1 --json").exits(1).json();
    assert_eq!(summary["problems"][0]["limits"]["cpu_seconds"], 70.0, "{summary}");
}

#[test]
fn an_interactive_package_is_timed_and_judged_in_dialogues() {
    if !have(&["python3"]) {
        return;
    }
    let settings = "validation: custom interactive\nlimits:\n  time_resolution: 70\n  time_multiplier: 1\n";
    let interactor = "#!/usr/bin/env python3\nimport sys\nprint(open(sys.argv[1]).read(), end='', flush=True)\n\
        sys.exit(42 if input() == open(sys.argv[2]).read().strip() else 43)\n";
    let sandbox = with_only_python_3(package(settings));
    sandbox.write("p/output_validators/talk.py", interactor).write("mine.py", "print('Twice 2')\n");
    // The time is the solution's own, and no Python starts in none.
    sandbox
        .run("test p --jobs 1")
        .exits(0)
        .says("it is 70")
        .never_says("takes 0.00 ms")
        .never_says("warning");
    let finding = sandbox.run("test p mine.py --jobs 1 --json").exits(1).finding();
    assert_eq!(finding["origin"], "p/data/secret/group/deep/big.in");
}

#[test]
fn timing_can_be_interrupted() {
    if !have(&["python3"]) {
        return;
    }
    let sandbox = package("");
    let started = sandbox.path("started");
    let sleeper = format!("#!/usr/bin/env python3\nimport time\nopen({started:?}, 'w')\ntime.sleep(50)\n");
    sandbox.write("p/submissions/accepted/double.py", sleeper);
    let child = sandbox.spawn("test p");
    wait_until("the solution runs", || started.exists());
    signal(&child, libc::SIGINT);
    assert_eq!(child.wait_with_output().unwrap().status.signal(), Some(libc::SIGINT));
    wait_until("the solution is gone", || sandbox.processes().is_empty());
}

#[test]
fn what_cannot_be_used_is_named() {
    if !have(&["python3"]) {
        return;
    }
    let sandbox = with_only_python_3(package("type: scoring\n"));
    sandbox
        .write("p/input_validators/a.ctd", "INT(1, 500) NEWLINE\n")
        .write("p/input_validators/b.viva", "<n>;\n")
        .write("p/submissions/accepted/a_old.py", "print('Twice %s' % (4 * int(input()) / 2))\n")
        .write("p/submissions/accepted/b_plain.py", "print('Twice %d' % (2 * int(input())))\n")
        .write("p/data/secret/loose/testdata.yaml", "output_validator_flags: float_tolerance 1\n")
        .write("p/data/secret/loose/1.in", "2\n")
        .write("p/data/secret/loose/1.ans", "Twice 4.5\n");
    let ran = sandbox.run(&format!("test p {QUICK}")).exits(0).says("the scoring is left out");
    let ran = ran.says("pip install checktestdata").says("b.viva is left out").says("has other flags");
    ran.says("a_old.py is left out: python2 needs python2")
        .says("b_plain.py")
        .never_says("b_plain.py is left out");
}

#[test]
fn a_bad_package_is_refused_with_the_cause() {
    let mut bomb = "a0: &a0 [x, x]\n".to_owned();
    for level in 1..40 {
        bomb += &format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1);
    }
    for (settings, cause) in [
        ("limits: [1", "problem.yaml"),
        (&"#".repeat(2 << 20), "problem.yaml"),
        (&format!("{bomb}validator_flags: *a39\n"), "problem.yaml"),
        ("limits:\n  memory: -1\n", "a limit must be between"),
        ("limits:\n  time_limit: 1e300\n", "a limit must be between"),
        ("validator_flags: float_tolerance\n", "needs a number"),
        ("validator_flags: lenient\n", "no flag \"lenient\""),
        ("problem_format_version: 2025-09\ntype: [multi-pass]\n", "a multi-pass problem"),
        ("validation: custom\n", "calls for an output validator"),
    ] {
        package(settings).run(&format!("test p {QUICK}")).exits(2).says(cause);
    }
    for (link, cause) in [
        ("ln -s .. p/data/secret/group/up", "a loop"),
        ("ln -s self p/submissions/accepted/self", "accepted/self"),
        ("ln -s ../../../outside p/data/sample/2.in", "leads out of the package"),
        (
            "mkdir -p p/input_validators/v && ln -s ../../../outside p/input_validators/v/v.py",
            "leads out of the package",
        ),
    ] {
        let sandbox = package("");
        sandbox.write("outside", "1\n").shell(link).exits(0);
        sandbox.run(&format!("test p {QUICK}")).exits(2).says(cause);
    }
}
