//! `profile`. Nothing here asserts a time, but for one growth that is beyond doubt.

use serde_json::Value;

use crate::common::{Ran, Sandbox, fixture, have, signal, wait_until};

fn names(list: &Value, key: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap().to_owned()).collect()
}

#[test]
fn an_exponential_program_is_named_and_stopped_at_the_limit() {
    if !have(&["gcc"]) {
        return;
    }
    let (sandbox, program) = (Sandbox::new(), fixture("profile/requeue.c"));
    let ran =
        sandbox.run(&format!("profile garden '{program}' --family open --time-limit 1s --for 5m --json"));
    let profile = ran.exits(1).says("faster than any power of the size").json();
    assert_eq!(profile["growth"][0]["class"], "explosive");
    let top = profile["ladders"][0]["rungs"].as_array().unwrap().last().unwrap();
    assert_eq!(top["failure"]["verdict"], "time-limit");
    assert_eq!(profile["worst"]["step"], top["step"]);
    assert!(sandbox.input_of(&profile["worst"]).starts_with(&format!("{0} {0} 1 1\n", top["step"])));
    sandbox.run("corpus verify").exits(0).says("verified 1 case");
}

#[test]
fn the_garden_has_ladders_over_fluids_and_sites_too() {
    let sandbox = Sandbox::new();
    let profile = sandbox.run("profile garden dfs --max-size 6 --for 5m --json").exits(0).json();
    assert_eq!(profile["solver"], "dfs");
    assert_eq!(names(&profile["growth"], "axis"), ["size", "G+R", "sites"]);
    for ladder in profile["ladders"].as_array().unwrap() {
        let top = ladder["rungs"].as_array().unwrap().last().unwrap();
        assert_eq!(top["step"], if ladder["axis"] == "size" { 6 } else { 10 }, "{ladder}");
        assert!(top["peak_bytes"].as_u64().unwrap() > 0, "every run is a process");
    }
    sandbox.run("test garden").exits(0);
}

#[test]
fn a_problem_folder_is_profiled_and_keeps_its_worst_input() {
    if !have(&["python3"]) {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.run("new pairs").exits(0);
    sandbox
        .run("profile pairs --family uniform --max-size 20")
        .exits(0)
        .says("start-up")
        .says("pairs/corpus/");
    sandbox.run("corpus verify pairs").exits(0).says("verified 1 case");
}

#[test]
fn a_hang_and_a_crash_are_not_called_growth() {
    let sandbox = Sandbox::new();
    let hang = "profile swans --cmd 'sleep 20' --family solid --time-limit 100ms --json";
    assert_eq!(sandbox.run(hang).exits(1).json()["growth"][0]["class"], "sudden");
    let crash = sandbox.run("profile swans --cmd false --family solid --exit-zero --json").exits(0).json();
    assert_eq!(crash["growth"][0]["class"], "unknown");
    assert_eq!(crash["worst"]["failure"]["verdict"], "runtime-error");
}

#[test]
fn an_interrupt_prints_what_there_is() {
    let sandbox = Sandbox::new();
    let mark = sandbox.path("mark").display().to_string();
    sandbox
        .write("slow.sh", format!("read rows columns; [ $rows -lt 100 ] || {{ touch '{mark}'; sleep 60; }}"));
    let command = format!("sh {}", sandbox.path("slow.sh").display());
    let child =
        sandbox.spawn(&format!("profile swans --cmd '{command}' --family solid --time-limit 60s --json"));
    wait_until("it reaches a large lake", || sandbox.path("mark").exists());
    signal(&child, libc::SIGINT);
    let profile = Ran::of(child).exits(130).says("interrupted").json();
    assert_eq!(profile["interrupted"], true);
    assert!(profile["ladders"][0]["rungs"].as_array().unwrap().len() > 2);
    assert!(sandbox.input_of(&profile["worst"]).contains('L'));
}

#[test]
fn bad_flags_are_errors_and_no_time_is_no_verdict() {
    let sandbox = Sandbox::new();
    sandbox.run("profile swans --family soild").exits(2).says("did you mean \"solid\"");
    sandbox.run("profile swans --max-size 1").exits(2).says("at least 2");
    sandbox.run("profile garden --for 1ns").exits(2).says("raise --for");
}
