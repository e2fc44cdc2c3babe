//! Long runs: the journal, kills, shards, reports and failing disks.

use std::io::Read;
use std::process::Child;

use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::common::{BANRYE, Dice, Ran, Sandbox, fixture, fixture_text, have, signal, wait_until};

/// Wrong on every lake with an even answer above 0, and crashing on some others: about a third of all cases.
fn with_faulty() -> Sandbox {
    let sandbox = Sandbox::new();
    let text = fixture_text("correct/swans.c")
        .replace("return printf(\"%d\\n\", day), 0", "return printf(\"%d\\n\", day ? day | 1 : 0), day == 3");
    sandbox.write("faulty.c", text + &fixture_text("counted.c"));
    sandbox
}

const RUN: &str = "fuzz swans faulty.c --seed 7 --max-size 40 --keep-going --time-limit 20s --json";

/// What must not depend on how a run was broken up.
fn essence(summary: &Value) -> Value {
    let families: Vec<Value> = summary["families"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| json!([row["family"], row["by_size"]]))
        .collect();
    let mut groups: Vec<String> = summary["groups"]
        .as_array()
        .unwrap()
        .iter()
        .map(|group| format!("{} {} {}", group["verdict"], group["cause"], group["count"]))
        .collect();
    groups.sort();
    json!([summary["cases"], summary["cells"], families, groups])
}

/// More than the lives below may search together, so that each kill meets an unfinished run.
const NIGHT_CASES: u64 = 12_000;
/// A short life has fewer runs of the solution than this. It ends in confirming, shrinking or searching.
const SHORT_LIFE_RUNS: u64 = 100;
/// About two findings' worth of shrinking, so that the short lives after it meet a later finding.
const LONG_LIFE_RUNS: u64 = 1500;
/// Far beyond the last finding, which comes in the first few hundred cases.
const SEARCHING_LIFE_CASES: u64 = 3000;
/// The harness works on while the test polls, so that a kill can also land between runs, as in a write.
const SPARE_RUNS: u64 = 50;

/// What a harness gets to do before it is killed. The solution holds back later runs, so it cannot do more.
enum Life {
    /// Its first message.
    StartUp,
    /// This many runs of the solution.
    Runs(u64),
    /// A checkpoint with more than `cases`.
    Checkpoint { cases: u64, runs_allowed: u64 },
}

/// Starts a harness whose solution adds a byte to `log` for each run.
fn spawn_counted(sandbox: &Sandbox, arguments: &str, log: &NamedTempFile, runs_allowed: u64) -> Child {
    let mut command = sandbox.command(arguments);
    command.env("RUN_LOG", log.path()).env("RUNS_ALLOWED", runs_allowed.to_string());
    command.spawn().unwrap()
}

fn runs_in(log: &NamedTempFile) -> u64 {
    log.path().metadata().unwrap().len()
}

/// Nothing before the first journal is written.
fn journalled_cases(sandbox: &Sandbox) -> Option<u64> {
    let text = std::fs::read(sandbox.path("night/journal.json")).ok()?;
    let journal: Value = serde_json::from_slice(&text).expect("a journal is always whole");
    journal["summary"]["cases"].as_u64()
}

fn live_and_die(sandbox: &Sandbox, arguments: &str, life: Life) {
    let runs_allowed = match life {
        Life::StartUp => SPARE_RUNS,
        Life::Runs(runs) => runs + SPARE_RUNS,
        Life::Checkpoint { runs_allowed, .. } => runs_allowed,
    };
    let log = NamedTempFile::new().unwrap();
    let mut harness = spawn_counted(sandbox, arguments, &log, runs_allowed);
    match life {
        Life::StartUp => harness.stderr.as_mut().unwrap().read_exact(&mut [0]).unwrap(),
        Life::Runs(runs) => wait_until("the solution has had its runs", || runs_in(&log) >= runs),
        Life::Checkpoint { cases, .. } => {
            wait_until("a checkpoint has the cases", || journalled_cases(sandbox) > Some(cases));
        }
    }
    harness.kill().unwrap();
    assert_eq!(harness.wait().unwrap().code(), None, "it ended before the kill");
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "long; `just test-all` runs it")]
fn thirty_kills_lose_nothing_and_count_nothing_twice() {
    if !have(&["gcc"]) {
        return;
    }
    let (whole, broken) = (with_faulty(), with_faulty());
    // Workers try proposals ahead, so the numbers of runs above hold only for a fixed number of workers.
    let command = format!("{RUN} --cases {NIGHT_CASES} --jobs 2 --run night");
    let log = NamedTempFile::new().unwrap();
    let expected = Ran::of(spawn_counted(&whole, &command, &log, u32::MAX.into())).exits(1).json();
    let shrinking_runs = runs_in(&log) - NIGHT_CASES;
    let findings = expected["findings"].as_array().unwrap();
    let last_finding = findings.last().unwrap()["found_at_case"].as_u64().unwrap();

    let mut dice = Dice(6);
    let mut progress = Vec::new();
    for kill in 0..30 {
        let life = match kill {
            0 | 10 | 20 => Life::StartUp,
            4 | 9 | 14 => Life::Runs(LONG_LIFE_RUNS),
            // After the last finding only the search writes checkpoints. The last ten lives go on from one.
            19 => {
                Life::Checkpoint { cases: last_finding, runs_allowed: shrinking_runs + SEARCHING_LIFE_CASES }
            }
            _ => Life::Runs(dice.below(SHORT_LIFE_RUNS)),
        };
        live_and_die(&broken, &command, life);
        if journalled_cases(&broken).is_some() {
            progress.push(broken.run("report night --json").exits(0).json()["cases"].as_u64().unwrap());
        }
    }
    assert!(progress.is_sorted(), "{progress:?}");
    assert!((last_finding + 1..NIGHT_CASES).contains(progress.last().unwrap()), "{progress:?}");
    let actual = broken.run(&command).exits(1).json();
    assert_eq!(essence(&actual), essence(&expected));
    assert_eq!(actual["findings"], expected["findings"]);
    broken.run("corpus verify").exits(0);
    let visible = |sandbox: &Sandbox| {
        sandbox.tree("corpus").into_iter().filter(|(name, _)| !name.contains("/.")).collect::<Vec<_>>()
    };
    assert_eq!(visible(&broken), visible(&whole));
}

#[test]
fn failures_are_grouped_and_few_are_saved() {
    if !have(&["gcc"]) {
        return;
    }
    let sandbox = with_faulty();
    let summary = sandbox.run(&format!("{RUN} --cases 1500")).exits(1).json();
    let groups = summary["groups"].as_array().unwrap();
    assert_eq!(
        groups.iter().map(|group| group["cause"].as_str()).collect::<std::collections::BTreeSet<_>>(),
        [None, Some("exit code 1")].into()
    );
    assert!(groups.iter().all(
        |group| group["count"].as_u64().unwrap() > 20 && group["families"].as_array().unwrap().len() == 5
    ));
    assert_eq!((summary["findings"].as_array().unwrap().len(), sandbox.tree("corpus").len()), (10, 6));
}

#[test]
fn three_shards_make_the_whole_run() {
    if !have(&["gcc"]) {
        return;
    }
    let sandbox = with_faulty();
    let whole = sandbox.run(&format!("{RUN} --cases 1000 --corpus whole")).exits(1).json();
    for shard in 1..=3 {
        sandbox.run(&format!("{RUN} --cases 1000 --shard {shard}/3 --run s{shard} --exit-zero")).exits(0);
    }
    sandbox.shell("cp -r s2 again && rm -r corpus").exits(0);
    let merged = sandbox.run("report s3 s1 again s2 --json").exits(0).json();
    assert_eq!((essence(&merged), &merged["missing_shards"]), (essence(&whole), &json!([])));
    sandbox
        .run("report s1 again s2")
        .exits(0)
        .says("missing shard: 3/3")
        .says("counted once")
        .says("LXXXL")
        .says("replay swans")
        .says("Slowest");
    sandbox.run("corpus merge s1 s2 s3").exits(0);
    assert!(sandbox.tree("corpus").keys().eq(sandbox.tree("whole").keys()));

    sandbox.run("fuzz swans faulty.c --seed 8 --cases 3 --shard 1/3 --run other --no-replay").exits(0);
    sandbox.run("report s2 other").exits(2).says("different runs").says("the seed is 8, but was 7");
}

#[test]
fn a_run_is_continued_only_as_it_was_started() {
    let sandbox = Sandbox::new();
    sandbox.write("a.sh", "echo 0");
    let run = |flags: &str| sandbox.run(&format!("fuzz swans --cmd 'sh a.sh' --run r --json {flags}"));
    let first = run("--cases 1").exits(0).json();
    let second = run("--cases 2").exits(0).says("continuing r").json();
    assert_eq!((&second["seed"], &second["cases"]), (&first["seed"], &json!(2)));
    assert_eq!(run("--cases 2").exits(0).json()["cells"], 4);
    assert_eq!(run("--for 1ns").exits(0).json()["cases"], 2);
    run("--cases 3 --max-size 9").exits(2).says("--max-size is 9, but was not set");
    run("--cases 3 --time-limit 3s").exits(2).says("the time limit is 3s");
    sandbox.write("a.sh", "echo 0 # edited");
    run("--cases 3").exits(2).says("the solution has changed");
    sandbox.write("r/journal.json", "{").run("report r").exits(2).says("journal.json is damaged");
}

#[test]
fn a_running_folder_is_refused_reported_and_stopped_in_order() {
    for number in [libc::SIGINT, libc::SIGTERM] {
        let sandbox = Sandbox::new();
        let command = "fuzz swans fast --for 80s --run 'my run' --json";
        let harness = sandbox.spawn(command);
        wait_until("a checkpoint has cases", || {
            let report = sandbox.run("report 'my run' --json");
            report.code == 0 && report.json()["cases"] != 0
        });
        sandbox.run("report 'my run'").exits(0).says("is still running");
        sandbox.run(command).exits(2).says("another banrye is running");
        signal(&harness, number);
        let summary = Ran::of(harness).exits(130).says(&format!("To continue: {BANRYE} {command}")).json();
        assert_eq!(
            (&summary["interrupted"], &summary["cases"]),
            (&json!(true), &sandbox.run("report 'my run' --json").json()["cases"])
        );
    }
}

/// Wrong on lakes of 9 columns or more. While $SIGNAL is set, it answers none below 17 columns, and sends
/// that signal to the harness at the first of them: after some cuts were adopted, and before the last.
const SIGNALS_HALFWAY: &str = r#"read rows cols
if [ -n "$SIGNAL" ] && [ $cols -lt 17 ]; then
    mkdir signalled && kill -s $SIGNAL $HARNESS
    exec sleep 60
fi
[ $cols -lt 9 ] && echo 0"#;

/// Shrinks a lake of 300 columns until the signal with this name arrives.
fn shrink_until(sandbox: &Sandbox, signal_name: &str) -> Ran {
    sandbox.write("a.sh", SIGNALS_HALFWAY);
    sandbox.write("wide.txt", format!("1 300\nLL{}\n", ".".repeat(298)));
    // By `exec`, the harness has the shell's process id.
    let start = format!("export SIGNAL={signal_name} HARNESS=$$; exec '{BANRYE}'");
    let ran = sandbox.shell(&format!("{start} shrink swans --cmd 'sh a.sh' wide.txt --jobs 1 --json"));
    assert!(sandbox.path("signalled").exists(), "{ran:?}");
    ran
}

#[test]
fn an_interrupt_saves_the_best_so_far() {
    let sandbox = Sandbox::new();
    let finding = shrink_until(&sandbox, "INT").exits(130).finding();
    assert!(
        finding["smallest"] == "budget" && (17..300).contains(&finding["cells"].as_u64().unwrap()),
        "{finding}"
    );
    assert_eq!(sandbox.tree("corpus").len(), 3);
}

#[test]
fn the_next_run_picks_up_a_killed_one_s_finding() {
    for (solution, code, columns) in [("--cmd 'sh a.sh'", 1, 9), ("fast", 0, 300)] {
        let sandbox = Sandbox::new();
        // A process that a signal ended has no exit code.
        shrink_until(&sandbox, "KILL").exits(-1);
        assert!(sandbox.tree("corpus").keys().all(|name| name.starts_with(".pending/swans/")));
        sandbox.run(&format!("fuzz swans {solution} --cases 1 --shrink-runs 300")).exits(code);
        let cases: Vec<Vec<u8>> = sandbox
            .tree("corpus")
            .into_iter()
            .filter(|(name, _)| name.ends_with(".in"))
            .map(|(_, text)| text)
            .collect();
        assert!(cases.len() == 1 && cases[0].starts_with(format!("1 {columns}\n").as_bytes()), "{cases:?}");
    }
}

#[test]
fn a_failed_write_exits_with_3_and_shows_the_finding() {
    let sandbox = Sandbox::new();
    // A file in the way fails even for root, as a read-only disk would.
    sandbox.write("corpus", "");
    let ran = sandbox
        .run("fuzz swans --cmd 'echo 0' --json")
        .exits(3)
        .says("cannot write corpus/")
        .says("LXL")
        .says("tiny-12-5");
    assert_eq!((&ran.finding()["seed"], &ran.finding()["path"]), (&json!("tiny-12-5"), &json!(null)));
    sandbox.run("fuzz swans --run corpus/night").exits(3).says("cannot write corpus/night");
    sandbox
        .shell(&format!("ulimit -f 1; exec '{BANRYE}' fuzz swans --run full --corpus none"))
        .exits(3)
        .says("cannot write full/journal.json");
}

#[test]
fn a_solution_that_often_hangs_is_cut_short() {
    if !have(&["gcc"]) {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.c",
        fixture_text("correct/swans.c")
            .replace("int *now", "for (volatile int on = day == 1; on;) {}\nint *now"),
    );
    // Each further worker would start a hang with the whole limit before the first one has been counted.
    // With one, a whole limit must be earned by dozens of short ones, and a busy machine slows both alike.
    let flags = "--jobs 1 --time-limit 500ms";
    let summary = sandbox
        .run(&format!("fuzz swans a.c --keep-going --cases 150 --max-size 9 --seed 1 {flags} --json"))
        .exits(1)
        .json();
    let (full, short) =
        (summary["groups"][0]["count"].as_u64().unwrap(), summary["cut_short"].as_u64().unwrap());
    // Whether a second family gets a whole limit, and so a finding, depends on the time that the search has had.
    let findings = summary["findings"].as_array().unwrap().len();
    assert!(summary["cases"] == 150 && (1..=2).contains(&findings) && short > 2 * full, "{summary}");
}

#[test]
fn what_format_1_stored_still_opens() {
    let sandbox = Sandbox::new();
    sandbox.copy_in(&fixture("formats/1"), ".");
    let report = sandbox.run("report run --json").exits(0).json();
    assert_eq!((&report["cases"], &report["groups"][0]["verdict"]), (&json!(20), &json!("wrong-answer")));
    sandbox.run("report run").says("LXL");
    sandbox.run("corpus verify").exits(0).says("verified 1 case");
    sandbox.run("corpus list").says("wrong-answer  echo 0  tiny-12-5");
    if have(&["python3"]) {
        sandbox.run("fuzz problem --cases 20 --family wide").exits(0).says("1 saved case");
    }
    for (file, command, code) in
        [("run/journal.json", "report run", 2), ("corpus/swans/2fb30ad6e373.json", "corpus verify", 3)]
    {
        sandbox
            .write(file, sandbox.read(file).replacen("\"format\": 1", "\"format\": 2", 1))
            .run(command)
            .exits(code)
            .says("later release");
    }
    sandbox
        .write("problem/problem.toml", "format = 2\nnew_key = 1")
        .run("fuzz problem")
        .exits(2)
        .says("upgrade banrye");
}
