//! A finding names the user's own line, the compiler's warnings that bear on it, and a command for the debugger.

use serde_json::Value;

use crate::common::{Sandbox, fixture_text, gcc_is_clang, have};

/// A problem whose answer is its input, with the faulty solutions of `fixtures/causes`.
fn echo() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("p/input.fmt", "n: 1..20\n").write("p/brute.py", "print(input())\n");
    for name in ["faults.cpp", "pick.h", "faults.rs", "unset.c"] {
        sandbox.write(name, fixture_text(&format!("causes/{name}")));
    }
    sandbox
}

/// The one finding of `solution` on each of these inputs, from one process.
fn findings_on(sandbox: &Sandbox, solution: &str, inputs: &[u32]) -> Vec<Value> {
    for input in inputs {
        sandbox.write(&format!("p/{input:02}.in"), format!("{input}\n"));
        sandbox.write(&format!("p/{input:02}.out"), format!("{input}\n"));
    }
    let summary = sandbox.run(&format!("test p {solution} --jobs 1 --stack 16 --json")).exits(1).json();
    let findings = summary["findings"].as_array().unwrap().clone();
    assert_eq!(findings.len(), inputs.len(), "{summary}");
    findings
}

#[track_caller]
fn assert_quotes(sandbox: &Sandbox, quotes: &Value, file: &str, text: &str, message: &str) {
    let [quote] = &quotes.as_array().unwrap_or_else(|| panic!("nothing for {text}"))[..] else {
        panic!("{quotes}")
    };
    let line =
        sandbox.read(file).lines().nth(quote["line"].as_u64().unwrap() as usize - 1).unwrap().to_owned();
    assert_eq!((&quote["file"], &quote["text"]), (&file.into(), &line.trim().into()));
    assert!(line.contains(text) && quote["message"].as_str().unwrap().contains(message), "{quote}");
}

const OUT_OF_RANGE: &str = "an index is out of range";

/// Each row has an input of `faults.cpp`, and the file, a part of the line and a part of the message of its fault.
/// Programs are run for only five findings that are alike.
fn assert_faults_in_cpp(rows: &[(u32, &str, &str, &str)]) {
    let sandbox = echo();
    let inputs: Vec<u32> = rows.iter().map(|row| row.0).collect();
    for (finding, &(_, file, text, message)) in findings_on(&sandbox, "faults.cpp", &inputs).iter().zip(rows)
    {
        assert_quotes(&sandbox, &finding["faults"], file, text, message);
        if message.contains("returning") {
            assert_quotes(&sandbox, &finding["compiler_warnings"], file, "}", "-Wreturn-type");
        } else {
            assert_eq!(finding["compiler_warnings"], Value::Null);
        }
    }
}

#[test]
fn a_fault_in_cpp_has_its_line() {
    if !have(&["g++", "python3"]) {
        return;
    }
    assert_faults_in_cpp(&[
        (5, "faults.cpp", "values.at(n)", "uncaught std::out_of_range: vector"),
        (8, "faults.cpp", "large * n", "signed integer overflow: 2000000000 * 8"),
        (10, "pick.h", "values[index]", "called from faults.cpp:39"),
        (12, "faults.cpp", "int sign(", "without returning a value"),
    ]);
    let sandbox = echo();
    sandbox.write("sound.txt", "13\n");
    sandbox.run("replay p sound.txt faults.cpp").exits(1).says("  debug  ").never_says("  fault  ");
    let ran = sandbox.pipe("shrink p faults.cpp", "4\n").exits(1);
    // Clang's library leaves the check of an index to the sanitizer.
    let message = if gcc_is_clang() { "a read outside an array" } else { OUT_OF_RANGE };
    ran.says(&format!("  fault     faults.cpp:30: {message}")).says("      30 | if (n == 1) answer");
}

#[cfg(feature = "full-tests")]
#[test]
fn the_other_kinds_of_fault_in_cpp_have_their_lines() {
    if !have(&["g++", "python3"]) {
        return;
    }
    assert_faults_in_cpp(&[
        (2, "faults.cpp", "queue[n]", OUT_OF_RANGE),
        (3, "faults.cpp", "three[n]", OUT_OF_RANGE),
        (4, "faults.cpp", "word[n]", OUT_OF_RANGE),
        (6, "faults.cpp", "assert(", "the assertion 'values.empty()' failed"),
        (7, "faults.cpp", "large / ", "division by zero"),
        (9, "faults.cpp", "depth(n + 1)", "stack overflow"),
        (11, "faults.cpp", "*nowhere", "null pointer"),
    ]);
}

#[test]
fn rust_s_panics_and_overflows_have_their_lines() {
    if !have(&["rustc", "python3"]) {
        return;
    }
    let sandbox = echo();
    let faults =
        [("values[n as", "index out of bounds"), ("* n", "multiply with overflow"), (".sum()", "add with")];
    for (finding, (text, message)) in findings_on(&sandbox, "faults.rs", &[1, 2, 3]).iter().zip(faults) {
        assert_quotes(&sandbox, &finding["faults"], "faults.rs", text, message);
    }
}

#[test]
fn an_unset_variable_is_quoted_and_kept_in_the_journal() {
    if !have(&["gcc", "python3"]) {
        return;
    }
    let sandbox = echo();
    let finding = sandbox.run("fuzz p unset.c --cases 5 --jobs 1 --run night --json").exits(1).finding();
    assert_quotes(&sandbox, &finding["compiler_warnings"], "unset.c", "sum", "uninitialized]");
    assert_eq!(
        sandbox.run("report night --json").finding()["compiler_warnings"],
        finding["compiler_warnings"]
    );
}

const OVERRUN: &str = "#include <stdio.h>\nint table[4];\nint main(void) {\n  int n, hash = 1 << 30;\n  \
                       scanf(\"%d\", &n);\n  volatile int mixed = hash * (n + 4);\n  int twice = 2 * n;\n  \
                       printf(\"%d\\n\", n < 4 ? n : -1 - (table[n] & 1) + twice % 2);\n}\n";

#[test]
fn an_overflow_that_right_answers_have_too_comes_last() {
    if !have(&["gcc", "python3"]) {
        return;
    }
    let sandbox = echo();
    sandbox.write("over.c", OVERRUN).write("p/1.in", "1\n").write("p/1.out", "1\n");
    let finding = sandbox.run("fuzz p over.c --cases 30 --jobs 1 --json").exits(1).finding();
    let faults = finding["faults"].as_array().unwrap();
    assert_eq!(faults.iter().map(|fault| &fault["line"]).collect::<Vec<_>>(), [8, 6]);
    assert!(
        faults[1]["message"].as_str().unwrap().starts_with("(also on an input that is answered rightly)")
    );
}

#[cfg(feature = "full-tests")]
#[test]
fn the_debugger_stops_at_the_user_s_line_with_its_variables() {
    if !have(&["gcc", "gdb", "python3"]) {
        return;
    }
    let cache = Sandbox::new();
    let sandbox = echo().with_env("BANRYE_CACHE", &cache.path("it's a cache").display().to_string());
    sandbox.write("my $ol.c", OVERRUN.replace("hash * ", "")).write("case.txt", "4\n");
    for flags in ["", "--sanitize"] {
        let finding = sandbox.run(&format!("replay p case.txt 'my $ol.c' --json {flags}")).exits(1).finding();
        assert_eq!(finding["faults"][0]["line"], 8);
        let session = sandbox.shell(&format!("echo 'print twice' | {}", finding["debug"].as_str().unwrap()));
        session.says("my $ol.c:8").says("$1 = 8");
    }
}

#[test]
fn a_build_with_sanitizers_that_fails_costs_only_the_diagnosis() {
    if !have(&["gcc", "python3"]) {
        return;
    }
    let sandbox = echo();
    sandbox.write(
        "shy.c",
        "#ifdef __SANITIZE_ADDRESS__\n#error not here\n#elif defined __has_feature\n#if __has_feature(address_sanitizer)\n\
         #error nor here\n#endif\n#endif\nint main(void) { return 3; }\n",
    );
    let finding = sandbox.run("fuzz p shy.c --cases 5 --jobs 1 --json").exits(1).finding();
    assert_eq!((&finding["cause"], &finding["debug"]), (&"exit code 3".into(), &Value::Null));
    assert_eq!(sandbox.input_of(&finding), "1\n");
}

#[test]
fn a_traceback_gives_the_innermost_line_that_is_the_user_s() {
    if !have(&["python3", "javac", "node"]) {
        return;
    }
    let sandbox = echo();
    let java = "import java.util.*;\npublic class Main {\n  public static void main(String[] words) {\n    \
                new ArrayList<Integer>().get(1);\n  }\n}\n";
    sandbox.write("case.txt", "1\n").write("sol.java", java);
    sandbox.write("sol.py", "import tools\nprint(tools.parse(input()))\n");
    sandbox.write("tools.py", "import json\ndef parse(text):\n    return json.loads(text + ']')\n");
    sandbox.write("sol.js", "function first(rows) {\n  return rows[0].length;\n}\n[[]].map(first);\n");
    for (solution, file, text, message) in [
        ("sol.py", "tools.py", "json.loads", "JSONDecodeError: Extra data"),
        ("sol.java", "sol.java", ".get(1)", "java.lang.IndexOutOfBoundsException: Index 1"),
        ("sol.js", "sol.js", "rows[0]", "TypeError: Cannot read"),
    ] {
        let finding = sandbox.run(&format!("replay p case.txt {solution} --cold --json")).exits(1).finding();
        assert_quotes(&sandbox, &finding["faults"], file, text, message);
    }
}

#[test]
fn an_interactive_solution_s_line_is_named_too() {
    if !have(&["gcc", "python3"]) {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("input.fmt", "n: 4..4\n").write("over.c", OVERRUN.replace("hash * ", ""));
    sandbox.write("interactor.py", "print(4, flush=True)\nraise SystemExit(input() != '4')\n");
    let finding = sandbox.run("replay . 1 over.c --json").exits(1).finding();
    assert_quotes(&sandbox, &finding["faults"], "over.c", "table[n]", "index 4 out of bounds");
    assert_eq!(finding["debug"], Value::Null);
}

#[test]
fn an_unset_variable_that_only_the_plain_build_warns_of_is_quoted() {
    // Clang does not look into the function that reads it.
    if !have(&["g++", "python3"]) || gcc_is_clang() {
        return;
    }
    let sandbox = echo();
    let source = "#include <cstdio>\n\
                  static const int& least(const int& a, const int& b) { return b < a ? b : a; }\n\
                  int main() {\n  int x;\n  int best;\n  while (scanf(\"%d\", &x) == 1) best = least(best, x);\n  \
                  printf(\"%d\\n\", -1 - (best & 1));\n}\n";
    sandbox.write("least.cpp", source);
    let finding = sandbox.run("replay p 1 least.cpp --json").exits(1).finding();
    assert_quotes(&sandbox, &finding["compiler_warnings"], "least.cpp", "best", "; see least.cpp:5");
}
