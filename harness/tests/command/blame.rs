//! A failure that was seen is never dropped, and it is laid at the right door.

use serde_json::json;

use crate::common::{Dice, Sandbox, have};

const ECHO: &str = "#include <stdio.h>\nint main() { int x; scanf(\"%d\", &x); printf(\"%d\\n\", x); }";

/// Echoes a number. If `PARTY` is the culprit, its `NTH` run is wrong or crashes.
const ONCE_C: &str = r#"#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
int main() {
    int x, is_due = 0;
    scanf("%d", &x);
    if (!strcmp(getenv("CULPRIT"), PARTY)) {
        int runs = open(getenv("RUNS"), O_WRONLY | O_APPEND | O_CREAT, 0600);
        is_due = write(runs, "x", 1) && lseek(runs, 0, SEEK_CUR) == atol(getenv("NTH"));
    }
    if (is_due && !strcmp(getenv("FAULT"), "crash")) abort();
    printf("%d\n", x + is_due);
}"#;

const ONCE_CHECKER: &str = "import os, sys
output, answer = (open(name).read().split() for name in sys.argv[2:])
runs = os.open(os.environ['RUNS'], os.O_WRONLY | os.O_APPEND | os.O_CREAT)
os.write(runs, b'x')
if os.lseek(runs, 0, os.SEEK_CUR) == int(os.environ['NTH']):
    sys.exit(1) if os.environ['FAULT'] == 'wrong' else os.abort()
sys.exit(output != answer)";

/// A problem whose answer is its input.
fn echo() -> Option<Sandbox> {
    let sandbox = have(&["gcc", "python3"]).then(Sandbox::new)?;
    sandbox.write("input.fmt", "x: 0..100").write("ref.c", ECHO);
    Some(sandbox)
}

fn failing_once(culprit: &str, fault: &str, nth: u64) -> Option<Sandbox> {
    let sandbox = echo()?;
    for party in ["sol", "ref"] {
        sandbox.write(&format!("{party}.c"), format!("#define PARTY \"{party}\"\n{ONCE_C}"));
    }
    if culprit == "checker" {
        sandbox.write("checker.py", ONCE_CHECKER).write("problem.toml", "checker_style = 'testlib'");
    }
    let runs = sandbox.path("runs").display().to_string();
    Some(
        sandbox
            .with_env("RUNS", &runs)
            .with_env("CULPRIT", culprit)
            .with_env("FAULT", fault)
            .with_env("NTH", &nth.to_string()),
    )
}

#[test]
fn one_random_failure_is_always_mentioned_and_never_laid_on_another() {
    let mut dice = Dice(12);
    for culprit in ["sol", "ref", "checker"] {
        for fault in ["wrong", "crash"] {
            for flags in ["--jobs 1", "--jobs 2", "--jobs 1 --cold", "--jobs 2 --cold"] {
                // A checker's first run is on nonsense, which it may reject or crash on.
                let nth = 1 + u64::from(culprit == "checker") + dice.below(12);
                let Some(sandbox) = failing_once(culprit, fault, nth) else { return };
                let ran = sandbox.run(&format!(
                    "fuzz . --cases 20 --seed 1 --shrink-runs 2 --time-limit 20s --json {flags}"
                ));
                let scene = format!("{culprit} {fault} in run {nth}, {flags}\n{}", ran.stderr);
                let summary = ran.json();
                assert!(!ran.has("No case failed"), "{scene}");
                if culprit != "sol" {
                    let error = summary["error"].as_str().unwrap_or_default();
                    assert!(ran.code == 3 && error.contains(&format!(" {culprit}.")), "{scene}");
                    assert_eq!(summary["findings"], json!([]), "{scene}");
                } else if flags.starts_with("--jobs 2") && ran.code == 0 {
                    // It was a new process that failed, beside another.
                    assert!(summary["unconfirmed"] == 1, "{scene}");
                    assert!(summary["warnings"][0].as_str().unwrap().contains("-1-"), "{scene}");
                } else {
                    assert!(ran.code == 1 && ran.finding()["verdict"] == "flaky", "{scene}");
                }
            }
        }
    }
}

#[test]
fn one_random_crash_of_a_script_that_shares_a_process_is_flaky() {
    let python = "import os\nx = input()\nwith open(os.environ['RUNS'], 'a') as runs: runs.write('x')\n\
                  assert os.stat(os.environ['RUNS']).st_size != 5\nprint(x)";
    let javascript = "const fs = require('fs'), x = fs.readFileSync(0, 'utf8');\n\
                      fs.appendFileSync(process.env.RUNS, 'x');\n\
                      if (fs.statSync(process.env.RUNS).size == 5) null.crash;\nconsole.log(x)";
    for (tool, name, text) in [("python3", "sol.py", python), ("node", "sol.js", javascript)] {
        let Some(sandbox) = echo().filter(|_| have(&[tool])) else { continue };
        let runs = sandbox.path("runs").display().to_string();
        let sandbox = sandbox.with_env("RUNS", &runs);
        let command = "fuzz . --cases 20 --seed 1 --shrink-runs 2 --time-limit 20s --json --jobs 1";
        assert_eq!(sandbox.write(name, text).run(command).exits(1).finding()["verdict"], "flaky");
    }
}

#[test]
fn test_is_as_strict_as_fuzz() {
    for flags in ["--cold", ""] {
        let Some(sandbox) = failing_once("sol", "wrong", 3) else { return };
        for x in 1..=4 {
            sandbox.pipe("corpus add .", format!("{x}\n")).exits(0);
        }
        assert_eq!(
            sandbox.run(&format!("test . --jobs 1 --json {flags}")).exits(1).finding()["verdict"],
            "flaky"
        );
    }
}

#[test]
fn a_failure_that_builds_up_in_a_runner_is_the_runner_s() {
    let Some(sandbox) = echo() else { return };
    // Forks share their parent, and with it a file that is named after it.
    let text = "import os\nx = int(input())\nwith open(f'{os.environ[\"MARKS\"]}/{os.getppid()}', 'a') as marks:\n    marks.write('x')\n    print(x + ('fork.py' in open('/proc/self/cmdline').read() and marks.tell() == 100))";
    let marks = sandbox.path("").display().to_string();
    let ran =
        sandbox.with_env("MARKS", &marks).write("sol.py", text).run("fuzz . --cases 105 --jobs 1 --json");
    assert_eq!(ran.exits(0).says("new process for every case").json()["unconfirmed"], 0);
}

#[test]
fn cases_that_disturb_each_other_accuse_nobody() {
    let Some(sandbox) = echo() else { return };
    let shared = sandbox.path("shared").display().to_string();
    let text = format!(
        "#include <stdio.h>\n#include <sys/stat.h>\n#include <unistd.h>\nint main() {{ int x; scanf(\"%d\", &x);
        if (mkdir({shared:?}, 0700)) x++; else usleep(5000), rmdir({shared:?}); printf(\"%d\\n\", x); }}"
    );
    let ran = sandbox.write("sol.c", text).run("fuzz . --cases 200 --jobs 2 --json").exits(0);
    assert_eq!(ran.says("one at a time").never_says("No case failed").json()["unconfirmed"], 1);
}

#[test]
fn a_program_that_is_seeded_by_the_clock_is_flaky_or_its_reference_is_named() {
    let by_the_clock =
        format!("#include <time.h>\n{}", ECHO.replace(", x)", ", x + 1 + (int)(time(0) % 3))"));
    let Some(sandbox) = echo() else { return };
    sandbox.write("clock.c", by_the_clock);
    assert_eq!(sandbox.run("replay . 1 clock.c --json").exits(1).finding()["verdict"], "flaky");
    sandbox
        .run("replay . 1 ref.c --ref clock.c")
        .exits(3)
        .says("the reference clock.c does not repeat itself");
}

#[test]
fn a_lone_reference_is_named_as_possibly_wrong() {
    let Some(sandbox) = echo() else { return };
    sandbox.run("replay . 1 --cmd 'echo -1'").exits(1).says("only ref.c says what is expected");
    sandbox.run("replay swans 1 --cmd 'echo -1'").exits(1).never_says("may be the wrong one");
}

#[test]
fn a_failed_role_shows_and_keeps_its_input() {
    for (file, text, words) in [
        ("ref.py", "x = int(input())\nprint(x + 0 // (x < 50))", "failed with ZeroDivisionError"),
        ("checker.py", "import sys\nassert int(open(sys.argv[1]).read()) < 50", "an uncaught exception"),
    ] {
        let Some(sandbox) = echo() else { return };
        let flag = file.split('.').next().unwrap();
        let ran = sandbox
            .write("sol.c", ECHO)
            .write(&format!("x{file}"), text)
            .run(&format!("fuzz . --{flag} x{file} --cases 500 --seed 1"));
        let kept = sandbox.tree("corpus");
        let (path, input) = kept.first_key_value().unwrap();
        let input = String::from_utf8_lossy(input);
        assert!(kept.len() == 1 && input.trim().parse::<u32>().unwrap() >= 50, "{kept:?}");
        ran.exits(3).says(words).says(&format!("kept in corpus/{path}:\n    {input}"));
        sandbox.run("fuzz . --cases 5").exits(0).never_says("saved case");
    }
}

#[test]
fn a_score_below_the_expected_answer_s_is_a_wrong_answer() {
    // What the checker says of the expected answer, and of any other.
    for (best, other, code) in [
        ("ok", "partially correct (0) far off", 1),
        ("ok", "partially correct (60) near", 1),
        ("ok", "points 0 far off", 1),
        ("ok", "points 100 as good", 0),
        ("points 3.5", "points 3.25", 1),
        ("points 3.5", "points 3.5", 0),
        ("points 3.5", "points 4 better", 0),
    ] {
        let Some(sandbox) = echo() else { return };
        let checker = format!(
            "import re, sys\nsaid = {best:?} if open(sys.argv[2]).read() == open(sys.argv[3]).read() else {other:?}
print(said, file=sys.stderr)\nsys.exit(7 if 'points' in said else int(re.sub(r'\\D', '', said) or 0))"
        );
        // Wrong only after the first cases, which a new process checks anyway.
        sandbox.write("checker.py", checker).write("sol.c", ECHO.replace(", x)", ", x + (x % 10 == 7))"));
        let ran = sandbox.run("fuzz . --cases 60 --seed 1 --shrink-runs 1 --jobs 1").exits(code);
        assert!(code == 0 || ran.has("wrong-answer") && ran.has(other), "{ran:?}");
    }
}

#[test]
fn a_case_of_another_problem_is_left_out_unless_something_accepts_it() {
    let Some(sandbox) = echo() else { return };
    std::fs::remove_file(sandbox.path("input.fmt")).unwrap();
    sandbox.write("a_gen.py", "print(-1)").write("a_ref.py", "print(1)").write("a.py", "print(2)");
    sandbox
        .write("b_gen.py", "print(5)")
        .write("b_ref.py", "print(abs(int(input())))")
        .write("b.py", "print(input())");
    let run = |name: &str, flags: &str| {
        sandbox.run(&format!(
            "fuzz . {name}.py --gen {name}_gen.py --ref {name}_ref.py --cases 2 --shrink-runs 1 {flags}"
        ))
    };
    run("a", "").exits(1);
    run("b", "").exits(0).says("left out 1 case of another problem");
    sandbox.write("no.py", "assert int(input()) > 0").write("yes.py", "");
    run("b", "--validator no.py").exits(0).says("left out 1 case");
    run("b", "--validator yes.py").exits(1);
    sandbox.run("test . a.py --ref ./a_ref.py").exits(1);
}

#[test]
fn a_generator_s_last_line_is_ended_and_its_seeds_are_spread() {
    let Some(sandbox) = echo() else { return };
    std::fs::remove_file(sandbox.path("input.fmt")).unwrap();
    // The first draw of `std::default_random_engine`, from 1 to 8.
    sandbox.write(
        "gen.py",
        "import sys\nprint(1 + int(sys.argv[1]) * 16807 % (2**31 - 1) * 8 // (2**31 - 1), end='')",
    );
    assert_eq!(sandbox.run("gen . gen-1-20000").exits(0).stdout, "2\n");
    for x in [1, 8] {
        sandbox.write("sol.c", ECHO.replace(", x)", &format!(", x + (x == {x}))")));
        sandbox.run("fuzz . --cases 100 --seed 1 --shrink-runs 1 --no-replay").exits(1).never_says("warning");
    }
}

#[test]
fn a_draw_that_cannot_meet_its_conditions_is_skipped() {
    let Some(sandbox) = echo() else { return };
    sandbox.write("sol.c", ECHO).write("input.fmt", "x: 1..60000\nrequire x % 5000 = 1234");
    let run = |flags: &str| sandbox.run(&format!("fuzz . --seed 1 --json {flags}"));
    let summary = run("--cases 60").exits(0).json();
    let [cases, skipped] = ["cases", "skipped"].map(|field| summary[field].as_u64().unwrap());
    assert!(cases > 0 && skipped > 0 && cases + skipped == 60, "{summary}");
    run("--cases 30 --run night").exits(0);
    assert_eq!(run("--cases 60 --run night").exits(0).json()["cases"], cases);
    sandbox.write("input.fmt", "x: 1..9\nrequire x * x = 2");
    for budget in ["--cases 3", ""] {
        run(budget).exits(3).says("only 0 of").says("line 2");
    }
}
