//! What a report says is true: how the run stands, whether its journal is sound, and the commands that it prints.

use serde_json::{Value, json};

use crate::common::{Dice, Ran, Sandbox, fixture, have};

/// Wrong on most lakes, and crashing on some.
const FAULTY: &str =
    "fuzz swans --cmd 'sh a.sh' --seed 1 --max-size 9 --keep-going --shrink-runs 1 --run run";

fn with_faulty_run() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.sh", "read rows columns; echo 0; [ $rows != 2 ]");
    sandbox.run(&format!("{FAULTY} --cases 40")).exits(1);
    sandbox
}

fn journal(sandbox: &Sandbox) -> Value {
    serde_json::from_str(&sandbox.read("run/journal.json")).unwrap()
}

fn write_changed(sandbox: &Sandbox, journal: &Value, pointer: &str, value: Value) {
    let mut changed = journal.clone();
    *changed.pointer_mut(pointer).unwrap_or_else(|| panic!("no {pointer}")) = value;
    sandbox.write("run/journal.json", changed.to_string());
}

/// The text and the page both start with the standing, and have these words before the findings.
#[track_caller]
fn assert_no_pass(sandbox: &Sandbox, standing: &str, words: &str) {
    let text = sandbox.run("report run --html page.html").exits(0).stdout;
    let page = sandbox.read("page.html");
    assert!(text.starts_with(&format!("{standing}: ")), "{text}");
    assert!(page.contains(&format!(">{standing}; run seed")) && !page.contains("class=\"good\""));
    for report in [text, page] {
        assert!(report.split("Findings").next().unwrap().contains(words), "{report}");
        assert!(!report.contains("No case failed"));
    }
}

#[test]
fn a_crashed_reference_stands_at_the_top_with_the_limits() {
    if !have(&["python3"]) {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("input.fmt", "x: 0..100").write("brute.py", "x = int(input())\nprint(x + 0 // (x < 5))");
    sandbox.run("fuzz . --cmd cat --cases 500 --time-limit 7s --run run").exits(3);
    assert_no_pass(&sandbox, "stopped", "ZeroDivisionError");
    assert_no_pass(&sandbox, "stopped", "limits: 7 s of CPU time, 256 MB of memory");
    let report = sandbox.run("report run --json").exits(0).json();
    assert!(report["error"].as_str().unwrap().contains("ZeroDivisionError"));
}

#[test]
fn only_a_whole_run_without_doubts_is_green() {
    let sandbox = Sandbox::new();
    sandbox.run("fuzz swans fast --cases 20 --run run").exits(0).says("No case failed");
    let sound = journal(&sandbox);
    let doubts = [
        ("/finished", json!(false), "unfinished", "stopped before its end"),
        ("/shard/count", json!(2), "unfinished", "missing shard: 2/2"),
        ("/summary/damaged", json!(["a.in: cut short"]), "not trusted", "a.in: cut short"),
        ("/summary/warnings", json!(["it ignores its seed"]), "inconclusive", "it ignores its seed"),
        ("/summary/unconfirmed", json!(1), "inconclusive", "1 case failed"),
        ("/summary/cut_short", json!(2), "inconclusive", "2 cases stopped early"),
    ];
    for (pointer, value, standing, words) in doubts {
        write_changed(&sandbox, &sound, pointer, value);
        assert_no_pass(&sandbox, standing, words);
    }
    write_changed(&sandbox, &sound, "/summary/unconfirmed", json!(1));
    let continued = sandbox.run("fuzz swans fast --cases 20 --run run").exits(0);
    continued.says("inconclusive: ").never_says("passed").never_says("No case failed");
    write_changed(&sandbox, &sound, "/summary/skipped", json!(3));
    sandbox.run("report run").says("passed: ").says("skipped 3 seeds").says("No case failed");
}

#[test]
fn a_journal_that_contradicts_itself_is_refused() {
    let sandbox = with_faulty_run();
    let sound = journal(&sandbox);
    let changes = [
        ("/summary/findings", json!([]), "lost a finding"),
        ("/summary/groups/0/families/0", json!("other"), "lost a finding"),
        ("/summary/groups", json!([]), "belongs to no group"),
        ("/summary/findings/0/solver", json!("other"), "belongs to no group"),
        ("/summary/problems/0/problem", json!("other"), "not among its `problems`"),
        ("/summary/cases", json!(41), "`families` and its `cases`"),
        ("/summary/cells", json!(u64::MAX), "`cells` cannot be"),
        ("/summary/seconds", json!(-1), "`seconds` cannot be"),
        ("/summary/search_seconds", json!(1e19), "`search_seconds` cannot be"),
        ("/summary/problems/0/references/0/1", json!(41), "`references` and its `cases`"),
        ("/summary/findings/0/pending", json!("../../a.in"), "`pending` cannot be"),
        ("/shard/count", json!(0), "`shard` cannot be"),
    ];
    for (pointer, value, words) in changes {
        write_changed(&sandbox, &sound, pointer, value);
        sandbox.run("report run").exits(2).says(words);
        sandbox.run(&format!("{FAULTY} --cases 50")).exits(2).says(words);
    }
}

/// The JSON pointer of everything inside a value.
fn pointers(value: &Value, start: &str) -> Vec<String> {
    let parts: Vec<(String, &Value)> = match value {
        Value::Object(fields) => fields.iter().map(|(key, part)| (format!("{start}/{key}"), part)).collect(),
        // Later items are like the first two.
        Value::Array(items) => {
            (0..2).zip(items).map(|(index, part)| (format!("{start}/{index}"), part)).collect()
        }
        _ => Vec::new(),
    };
    parts.into_iter().flat_map(|(pointer, part)| [pointers(part, &pointer), vec![pointer]].concat()).collect()
}

#[test]
fn no_changed_field_causes_a_panic_or_a_pass() {
    let sandbox = with_faulty_run();
    let sound = journal(&sandbox);
    let mut dice = Dice(12);
    for pointer in pointers(&sound, "").into_iter().filter(|pointer| !pointer.starts_with("/settings")) {
        let values = match sound.pointer(&pointer).unwrap() {
            Value::Number(_) => json!([0, -1, 1e300, u32::MAX, u64::MAX / 2, u64::MAX]),
            Value::Array(items) => json!([[], ([&items[..], &items[..]].concat()), vec![u64::MAX; 70]]),
            Value::Bool(value) => json!([!value]),
            _ => json!([null, "", "..", "'", "é\u{0}", "lost.in", "a-0-0"]),
        };
        let value = values[dice.below(values.as_array().unwrap().len() as u64) as usize].clone();
        let change = format!("{pointer} = {value}");
        write_changed(&sandbox, &sound, &pointer, value);
        let report = sandbox.run("report run --html page.html");
        assert!([0, 2].contains(&report.code) && !report.has("No case failed"), "{change}: {report:?}");
        let continued = sandbox.run(&format!("{FAULTY} --cases 41"));
        assert!([1, 2].contains(&continued.code), "{change}: {continued:?}");
    }
}

#[test]
fn a_run_with_more_causes_than_groups_opens_and_shows_every_finding() {
    let sandbox = Sandbox::new();
    sandbox.write("a.sh", "exit $(($(cksum | cut -d ' ' -f 1) % 100 + 1))");
    let summary = sandbox.run(&format!("{FAULTY} --cases 90 --json")).exits(1).json();
    assert_eq!(summary["groups"].as_array().unwrap().len(), 24);
    let report = sandbox.run("report run").exits(0);
    for finding in summary["findings"].as_array().unwrap() {
        assert!(report.has(finding["name"].as_str().unwrap()), "{finding}");
    }
}

#[test]
fn a_run_that_the_first_release_continued_under_other_names_opens() {
    let sandbox = Sandbox::new();
    sandbox.copy_in(&fixture("renamed_run"), "run");
    let report = sandbox.run("report run --json").exits(0).json();
    assert_eq!(report["groups"].as_array().unwrap().len(), 1);
    assert_eq!((&report["cases"], &report["groups"][0]["count"]), (&json!(6), &json!(6)));
}

/// What follows the label on the first line that starts with it.
#[track_caller]
fn printed(ran: &Ran, label: &str) -> String {
    let command = ran.stdout.lines().find_map(|line| line.trim_start().strip_prefix(label));
    command.unwrap_or_else(|| panic!("no {label:?} in {ran:#?}")).trim().to_owned()
}

#[test]
fn printed_commands_run_whatever_the_names() {
    if !have(&["python3"]) {
        return;
    }
    for name in ["-x", "it's a \"b\""] {
        let sandbox = Sandbox::new();
        let quoted = shell_words::quote(name);
        let new = sandbox.run(&format!("new -- {quoted}")).exits(0);
        sandbox.write(&format!("{name}/sol.py"), "print(-1)");
        let fuzz = sandbox.run(&format!("fuzz --cold --shrink-runs 1 --run={quoted}.run -- {quoted}"));
        let fuzz = fuzz.exits(1).says("the input before shrinking");
        sandbox.shell(&printed(&fuzz, "replay")).exits(1);
        sandbox.shell(&printed(&fuzz, "retest")).exits(1);
        let hint = printed(&fuzz, "The run ends at its first finding, which");
        sandbox.shell(hint.split('`').nth(1).unwrap()).exits(0).says("failed: ");
        sandbox.shell(&format!("{} --cold --shrink-runs 1", printed(&new, "Find it with:"))).exits(1);

        sandbox.write(&format!("{name}/brute.py"), "print(1 // 0)");
        let stopped =
            sandbox.run(&format!("fuzz --cold --no-replay --run={quoted}.new -- {quoted}")).exits(3);
        sandbox.shell(&printed(&stopped, "To continue:")).exits(3).says("continuing");
    }
}

#[test]
fn a_moved_run_retests_its_own_copy() {
    let sandbox = Sandbox::new();
    sandbox.run("fuzz swans --cmd 'echo 0' --corpus 'my cases' --run run").exits(1);
    sandbox.shell("rm -r 'my cases' && mv run './-moved run'").exits(0);
    let report = sandbox.run("report -- '-moved run'").exits(0);
    sandbox.shell(&printed(&report, "retest")).exits(1).says("LXL");
    let continued = sandbox.run("fuzz swans --cmd 'echo 0' '--run=-moved run' --json").exits(1).finding();
    sandbox.shell(continued["retest"].as_str().unwrap()).exits(1).says("LXL");
}

#[test]
fn a_finding_that_is_not_shrunk_yet_offers_to_shrink_it() {
    let sandbox = Sandbox::new();
    // The journal has the finding from just before shrinking starts.
    let kills =
        "[ -n \"$HARNESS\" ] && grep -q 'finding-' run/journal.json && kill -s KILL $HARNESS; echo 99";
    sandbox.write("a.sh", kills);
    let flags = "--family noise --seed 1 --jobs 1 --run run";
    let fuzz =
        format!("export HARNESS=$$; exec '{}' fuzz swans --cmd 'sh a.sh' {flags}", crate::common::BANRYE);
    sandbox.shell(&fuzz).exits(-1);
    sandbox.shell("mv run moved").exits(0);
    let report = sandbox.run("report moved").exits(0).never_says("retest").never_says("before shrinking");
    sandbox.shell(&printed(&report, "shrink ")).exits(1).says("saved     corpus/swans/");
}
