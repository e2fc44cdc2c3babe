//! Answers are compared as far as the reference keeps up, and larger cases run without it.

use serde_json::{Value, json};

use crate::common::{Sandbox, have};

const DESCRIPTION: &str = "n: 1..1e5\na[n]: 1..1e5\n";

/// A C program that prints the sum of the list, with these parts.
fn sum(array: &str, total: &str, first: &str) -> String {
    format!(
        "#include <assert.h>\n#include <stdio.h>\n#include <stdlib.h>\n{array};\nint main() {{\n    int n;\n    \
         {total};\n    scanf(\"%d\", &n);\n    {first};\n    for (int i = 0; i < n; i++) scanf(\"%d\", &a[i]);\n    \
         for (int i = 0; i < n; i++) total += a[i];\n    printf(\"%lld\\n\", (long long)total);\n}}\n"
    )
}

fn right(first: &str) -> String {
    sum("int a[100000]", "long long total = 0", first)
}

/// Its brute force refuses more than 200 values.
fn folder() -> Option<Sandbox> {
    have(&["gcc"]).then(|| {
        let sandbox = Sandbox::new();
        sandbox
            .write("input.fmt", DESCRIPTION)
            .write("brute.c", right("assert(n <= 200)"))
            .write("sol.c", right(""));
        sandbox
    })
}

/// Enough cases for one family to reach full size a few times.
const SEARCH: &str = "fuzz . --seed 1 --cases 260 --family largest --shrink-runs 40 --json";

fn record_of(sandbox: &Sandbox, finding: &Value) -> Value {
    serde_json::from_str(&sandbox.read(&finding["path"].as_str().unwrap().replace(".in", ".json"))).unwrap()
}

#[test]
fn a_right_solution_passes_and_the_pass_says_how_far_answers_were_compared() {
    let Some(sandbox) = folder() else { return };
    let ran = sandbox.run(SEARCH).exits(0);
    let summary = ran.json();
    assert!(summary["unchecked"].as_u64() > Some(0) && summary["sanitized"].as_u64() > Some(0), "{summary}");
    assert_eq!((&summary["skipped"], &summary["warnings"]), (&json!(0), &json!([])));
    assert!(summary["families"][0]["largest_checked"].as_u64() <= Some(200));
    ran.says("passed").says("answers were compared up to size").says("up to size 100,000 ran with no answer");
}

#[test]
fn a_slow_reference_is_not_waited_for() {
    let Some(sandbox) = folder() else { return };
    sandbox.write("brute.c", right("for (volatile int spin = n > 200; spin;)"));
    sandbox.write("problem.toml", "[limits.reference]\ntime = '300ms'\n");
    sandbox.run(SEARCH).exits(0).says("brute.c was too slow").says("passed");
}

#[test]
fn a_reference_that_fails_among_the_sizes_that_it_answers_is_broken() {
    let Some(sandbox) = folder() else { return };
    sandbox.write("brute.c", right("if (n == 3) return 7"));
    sandbox.run("fuzz . --seed 1 --cases 150").exits(3).says("brute.c failed with exit code 7");
    sandbox.write("brute.c", right("return 7"));
    sandbox.run("fuzz . --seed 1 --cases 2").exits(3).says("brute.c failed with exit code 7");
}

#[test]
fn a_reference_that_overflows_quietly_accuses_nobody() {
    let Some(sandbox) = folder() else { return };
    sandbox.write("brute.c", sum("int a[100000]", "int total = 0", ""));
    sandbox.run(SEARCH).exits(0).says("undefined behaviour at brute.c:11");
}

#[test]
fn a_reference_that_reads_too_few_bits_or_has_too_short_a_table_accuses_nobody_and_is_not_broken() {
    if !have(&["gcc", "python3"]) {
        return;
    }
    let narrow = "#include <stdio.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", n % 7); }\n";
    let table = "print([n % 7 for n in range(101)][int(input())])\n";
    for (name, reference, cause) in [("brute.c", narrow, "32 bits"), ("brute.py", table, "IndexError")] {
        let sandbox = Sandbox::new();
        sandbox.write("input.fmt", "n: 1..1e18\n").write(name, reference);
        sandbox.write("sol.py", "print(int(input()) % 7)\n");
        sandbox.run("fuzz . --seed 1 --cases 120").exits(0).says("ran with no answer").says(cause);
    }
}

#[test]
fn an_output_that_wraps_around_is_brought_within_the_reference_s_reach_or_warned_of() {
    if !have(&["python3"]) {
        return;
    }
    let wraps = "input()\ntotal = sum(map(int, input().split()))\nprint((total + 2**31) % 2**32 - 2**31)\n";
    let sums_up_to =
        |most: u32| format!("assert int(input()) <= {most}\nprint(sum(map(int, input().split())))\n");
    let sandbox = Sandbox::new();
    sandbox.write("input.fmt", "n: 1..40000\na[n]: 99999..1e5\n").write("sol.py", wraps);
    let search = "fuzz . --seed 1 --cases 260 --family largest --shrink-runs 1 --no-replay --json";

    // The sum wraps from 21,475 values on.
    sandbox.write("brute.py", sums_up_to(23_000));
    let finding = sandbox.run(search).exits(1).finding();
    assert_eq!(finding["verdict"], "wrong-answer");
    sandbox.shell(finding["replay"].as_str().unwrap()).exits(1);

    sandbox.write("brute.py", sums_up_to(200));
    sandbox.run(search).exits(0).says("That may be an overflow");
}

#[test]
fn a_crash_at_full_size_is_saved_with_no_answer_and_every_command_honours_that() {
    let Some(sandbox) = folder() else { return };
    sandbox.write("bad.c", right("if (n > 70000) return 5"));
    let finding = sandbox.run(&SEARCH.replace("fuzz .", "fuzz . bad.c")).exits(1).finding();
    assert_eq!((&finding["cause"], &finding["expected"]), (&json!("exit code 5"), &Value::Null));
    assert_eq!(record_of(&sandbox, &finding)["no_answer"], true);
    sandbox.shell(finding["replay"].as_str().unwrap()).exits(1).says("exit code 5");
    sandbox.run("test . bad.c").exits(1);
    sandbox.run("test . sol.c").exits(0).says("1 saved case ran with no answer");
    sandbox.run("corpus verify .").exits(0);
    sandbox.run("corpus merge corpus --corpus merged").exits(0);
    sandbox.run("corpus verify . --corpus merged").exits(0);
}

#[test]
fn an_overflow_and_an_overrun_beyond_the_reference_are_findings_with_their_lines() {
    let Some(sandbox) = folder() else { return };
    let faults = [
        ("narrow.c", sum("int a[100000]", "int total = 0", ""), "narrow.c:11: signed integer overflow"),
        ("short.c", sum("int a[99990]", "long long total = 0", ""), "short.c:10: global-buffer-overflow"),
    ];
    for (name, source, detail) in faults {
        sandbox.write(name, source);
        let corpus = format!("--corpus of-{name}");
        let search = SEARCH.replace("--shrink-runs 40", "--shrink-runs 8");
        let finding = sandbox.run(&format!("{search} {corpus} {name}")).exits(1).finding();
        assert_eq!(finding["verdict"], "runtime-error");
        assert!(finding["detail"].as_str().unwrap().starts_with(detail), "{finding}");
        assert_eq!(record_of(&sandbox, &finding)["sanitize"], true);
        let replay = finding["replay"].as_str().unwrap();
        assert!(replay.ends_with("--sanitize"), "{replay}");
        sandbox.shell(replay).exits(1);
        sandbox.run(&format!("test . sol.c {corpus}")).exits(0);
    }
    sandbox.run("test . narrow.c --corpus of-narrow.c --jobs 1").exits(1).says("signed integer overflow");
}

#[test]
fn an_overflow_that_does_no_harm_is_only_a_warning() {
    let Some(sandbox) = folder() else { return };
    sandbox.write("sol.c", right("volatile int hash = 1; for (int i = 0; i < n; i++) hash = hash * 31 + 7"));
    let ran = sandbox.run(SEARCH).exits(0);
    assert!(ran.json()["warnings"][0].as_str().unwrap().contains("sol.c:9"));
    ran.says("passed");
}

#[test]
fn memory_that_was_never_set_gives_a_wrong_answer_under_sanitizers() {
    let Some(sandbox) = folder() else { return };
    // A block this large comes straight from the system, and so holds zeros.
    sandbox.write("sol.c", right("total += *(volatile int *)malloc(1 << 20)"));
    let finding = sandbox.run("fuzz . --seed 1 --cases 2000 --max-size 9 --json").exits(1).finding();
    assert_eq!((&finding["verdict"], &finding["sanitize"]), (&json!("wrong-answer"), &json!(true)));
    assert_eq!(sandbox.input_of(&finding), "1\n1\n");
    assert!(finding["notes"][0].as_str().unwrap().contains("never set"));
    sandbox.shell(finding["replay"].as_str().unwrap()).exits(1).says("wrong-answer");
    sandbox.run("test .").exits(1).says("never set");
}

#[test]
fn a_checker_judges_without_an_answer_what_is_wrong_whatever_that_is() {
    let Some(sandbox) = folder().filter(|_| have(&["python3"])) else { return };
    let checker = "import sys\noutput, answer = (open(path).read().split() for path in sys.argv[2:4])\n\
                   sys.exit(output != answer or output == ['0'])\n";
    sandbox.write("checker.py", checker).write("bad.c", right("if (n > 70000) n = 0"));
    sandbox.run(SEARCH).exits(0);
    let finding = sandbox.run(&format!("{SEARCH} bad.c")).exits(1).finding();
    assert_eq!((&finding["verdict"], &finding["expected"]), (&json!("wrong-answer"), &Value::Null));
}

#[test]
fn a_pass_that_rests_on_max_size_warns_of_it() {
    let Some(sandbox) = folder() else { return };
    sandbox.write("problem.toml", "max_size = 9\n");
    sandbox.run("fuzz . --cases 20").exits(0).says("max_size in problem.toml keeps every case at size 9");
}

#[test]
fn a_guided_case_finds_the_solution_s_own_magic_number_and_is_kept_for_replay() {
    let Some(sandbox) = folder() else { return };
    sandbox
        .write("input.fmt", "n: 1..5\na[n]: 1..1e8\n")
        .write("sol.c", right("").replace("a[i];", "a[i] + (a[i] == 73190284);"));
    let ran = sandbox.run("fuzz . --seed 1 --for 10m --run run --json").exits(1);
    let finding = ran.finding();
    assert_eq!((&finding["seed"], sandbox.input_of(&finding).as_str()), (&Value::Null, "1\n73190284\n"));
    assert!(sandbox.read(finding["origin"].as_str().unwrap()).contains("73190284"));
    assert!(ran.json()["guided"].as_u64() > Some(0) && sandbox.read("run/guides.json").contains("by_answer"));
    sandbox.shell(finding["replay"].as_str().unwrap()).exits(1).says("wrong-answer");
    sandbox.run("report run").exits(0).says("a guided case");
    assert_eq!(sandbox.run("fuzz . --seed 1 --cases 500 --no-replay --json").exits(0).json()["guided"], 0);
}

#[test]
fn a_value_that_makes_the_reference_slow_is_a_size_without_a_mark() {
    let Some(sandbox) = folder() else { return };
    let echo = "#include <stdio.h>\nint main() { long long x; scanf(\"%lld\", &x); WAIT; printf(\"%lld\\n\", x); }\n";
    sandbox.write("input.fmt", "x: 1..1e18\n").write("sol.c", echo.replace("WAIT", ""));
    sandbox.write("brute.c", echo.replace("WAIT", "for (volatile int spin = x > 1000000; spin;)"));
    sandbox.write("problem.toml", "[limits.reference]\ntime = '250ms'\n");
    let summary = sandbox.run("fuzz . --seed 1 --cases 150 --json").exits(0).json();
    assert!((10..140).contains(&summary["unchecked"].as_u64().unwrap()), "{summary}");
}

#[test]
fn a_package_s_only_reference_accuses_nobody_under_an_attack() {
    let Some(sandbox) = folder() else { return };
    let palindrome = "#include <stdio.h>\n#include <string.h>\nchar s[5000];\nint main() {\n    \
        scanf(\"%s\", s);\n    unsigned long long n = strlen(s), a = 0, b = 0, same = 1;\n    \
        for (int i = 0; i < n; i++) a = a * 131 + s[i], b = b * 131 + s[n - 1 - i], same &= s[i] == s[n - 1 - i];\n    \
        printf(\"%d\\n\", (int)(ANSWER));\n}\n";
    sandbox
        .write("p/problem.yaml", "")
        .write("p/data/sample/1.in", "aba\n")
        .write("p/data/sample/1.ans", "1\n");
    sandbox.write("p/submissions/accepted/hash.c", palindrome.replace("ANSWER", "a == b"));
    sandbox.write("sol.c", palindrome.replace("ANSWER", "same")).write("word.fmt", "s[1..4096]: \"ab\"\n");
    let search = "fuzz p sol.c --fmt word.fmt --family antihash --seed 1 --cases 300 --time-limit 20s --json";
    let ran = sandbox.run(search).exits(3).says("disagreement").says("nobody is accused");
    assert_eq!(ran.json()["findings"], json!([]));
}
