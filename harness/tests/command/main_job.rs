//! Fuzz, diff, shrink, save and replay, through the real binary.

use serde_json::json;

use crate::common::{Sandbox, fixture, have, project};

#[test]
fn the_optimised_solvers_pass_against_naive() {
    let summary = Sandbox::new()
        .run("fuzz --cases 1200 --seed 1 --json")
        .exits(0)
        .says("no proof")
        .says("run seed 1")
        .json();
    assert_eq!(
        (&summary["format"], &summary["seed"], &summary["cases"]),
        (&json!(1), &json!("1"), &json!(1200))
    );
    for (subject, solvers) in
        summary["problems"].as_array().unwrap().iter().zip([["fast", "bisect"], ["fast", "dfs"]])
    {
        assert_eq!(subject["solvers"], json!(solvers));
        let counts: Vec<u64> =
            subject["references"].as_array().unwrap().iter().map(|pair| pair[1].as_u64().unwrap()).collect();
        assert!(counts[0] > 550 && counts.iter().sum::<u64>() == 600, "{subject}");
    }
    let families = summary["families"].as_array().unwrap();
    assert!(families.iter().all(|family| family["cases"].as_u64().unwrap() > 0));
    assert!(families.iter().any(|family| family["largest"] == 1500));
}

#[test]
fn the_project_s_corpus_passes_and_verifies() {
    let (sandbox, corpus) = (Sandbox::new(), project("corpus"));
    for solution in ["", "swans naive", "garden naive"] {
        assert!(
            sandbox.run(&format!("test {solution} --corpus '{corpus}' --json")).exits(0).json()["saved_cases"]
                .as_u64()
                .unwrap() > 0
        );
    }
    sandbox.run(&format!("corpus verify --corpus '{corpus}'")).exits(0).says("0 damaged");
}

#[test]
fn a_fault_is_found_shrunk_saved_and_replayed() {
    if !have(&["rustc", "cc"]) {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("my 'swans'.rs", std::fs::read(project("examples/swans/faulty.rs")).unwrap());
    let finding = sandbox
        .run("fuzz swans \"my 'swans'.rs\" --family maze --seed 3 --time-limit 9s --json")
        .exits(1)
        .finding();
    assert_eq!(sandbox.input_of(&finding), "1 6\nLX.XXL\n");
    assert_eq!(
        [
            &finding["verdict"],
            &finding["cause"],
            &finding["expected"],
            &finding["actual"],
            &finding["smallest"],
            &finding["path"]
        ],
        [
            &json!("wrong-answer"),
            &json!(null),
            &json!("1"),
            &json!("2"),
            &json!("proven"),
            &json!(format!("corpus/swans/{}.in", finding["name"].as_str().unwrap()))
        ]
    );
    let stem = finding["path"].as_str().unwrap().trim_end_matches(".in");
    assert_eq!(sandbox.read(&format!("{stem}.out")), "1\n");
    assert!(sandbox.read(&format!("{stem}.json")).contains(finding["seed"].as_str().unwrap()));
    assert_eq!(sandbox.tree("corpus").len(), 3);

    sandbox.shell(finding["replay"].as_str().unwrap()).exits(1).says("wrong-answer");
    sandbox.shell(finding["retest"].as_str().unwrap()).exits(1).says("LX.XXL");
    // The saved case fails before any is generated, unless the corpus or its size is left out.
    let again = sandbox.run("fuzz swans \"my 'swans'.rs\" --cases 1 --json").exits(1);
    assert_eq!((&again.json()["cases"], &again.finding()["seed"]), (&json!(0), &json!(null)));
    sandbox.run("fuzz swans \"my 'swans'.rs\" --cases 1 --no-replay").exits(0);
    sandbox.run("fuzz swans \"my 'swans'.rs\" --cases 1 --max-size 5").exits(0);
    sandbox.run("test swans \"my 'swans'.rs\" --exit-zero").exits(0).says("wrong-answer");
}

#[test]
fn the_first_finding_is_the_same_with_any_jobs_warm_or_cold() {
    if !have(&["g++"]) {
        return;
    }
    let results = ["--jobs 1", "--jobs 4", "--jobs 2 --cold"].map(|flags| {
        let sandbox = Sandbox::new();
        let faulty = project("examples/swans/faulty.cpp");
        let summary = sandbox.run(&format!("fuzz swans '{faulty}' --seed 5 --cases 5000 --time-limit 9s --shrink-runs 1500 --json {flags}")).exits(1).json();
        // The printed commands repeat the flag, and nothing else may differ.
        let findings = summary["findings"].to_string().replace(" --cold", "");
        (findings, summary["cases"].clone(), sandbox.tree("corpus"))
    });
    assert!(results[0].0.contains(r#""cells":257,"#));
    assert_eq!(results[0], results[1]);
    assert_eq!(results[0], results[2]);
}

#[test]
fn a_full_size_failure_shrinks_and_is_shown_in_excerpt() {
    if !have(&["g++"]) {
        return;
    }
    let (sandbox, faulty) = (Sandbox::new(), project("examples/swans/faulty.cpp"));
    let ran = sandbox
        .run(&format!("replay swans solid-1500-4 '{faulty}' --time-limit 9s"))
        .exits(1)
        .says("more lines");
    assert!(ran.stdout.len() < 5000);
    sandbox.write("big.txt", sandbox.run("gen swans solid-1500-4").stdout);
    let finding = sandbox
        .run(&format!("shrink swans '{faulty}' big.txt --time-limit 9s --shrink-runs 1500 --json"))
        .exits(1)
        .finding();
    assert_eq!(
        (&finding["cells_before"], &finding["cells"], &finding["seed"]),
        (&json!(2_250_000), &json!(257), &json!(null))
    );
    sandbox.pipe(&format!("shrink swans '{faulty}'"), "1 3\nLXL").exits(0).says("nothing to shrink");
}

#[test]
fn a_correct_program_passes_up_to_full_size() {
    if !have(&["gcc"]) {
        return;
    }
    let ran = Sandbox::new()
        .run(&format!("fuzz swans '{}' --cases 1500 --seed 2 --time-limit 9s", fixture("correct/swans.c")));
    ran.exits(0).says("sizes up to 1,500").never_says("new process");
}

#[test]
fn an_executable_a_command_and_another_reference_are_taken() {
    let sandbox = Sandbox::new();
    sandbox.write("zero", "#!/bin/sh\necho 0\n").write("zero.sh", "echo 0\n").shell("chmod +x zero").exits(0);
    for solution in ["zero", "--cmd 'sh zero.sh'"] {
        let finding = sandbox.run(&format!("fuzz swans {solution} --no-replay --json")).exits(1).finding();
        assert_eq!(sandbox.input_of(&finding), "1 3\nLXL\n");
        sandbox.shell(finding["replay"].as_str().unwrap()).exits(1);
    }
    sandbox.run("fuzz swans zero --ref zero --cases 50").exits(0);
    let finding = sandbox
        .run("fuzz swans fast --ref zero --corpus other --json")
        .exits(1)
        .says("probably in the --ref")
        .finding();
    assert_eq!(finding["overrides"], json!({"ref": "zero"}));
    assert!(finding["replay"].as_str().unwrap().ends_with("fast --ref zero"));
    // Its wrong answer is on record as that reference's, and accuses nobody later.
    sandbox.run("test swans --corpus other").exits(0);
}

#[test]
fn an_executable_that_vanishes_mid_run_leaves_a_summary() {
    let sandbox = Sandbox::new();
    let (own, turns) =
        (sandbox.path("zero").display().to_string(), sandbox.path("turns").display().to_string());
    let script = format!("#!/bin/sh\necho 0; sleep 0.1; [ -e {turns} ] && rm {own}; touch {turns}\n");
    sandbox.write("zero", script).shell("chmod +x zero").exits(0);
    assert_eq!(sandbox.run("fuzz swans zero --jobs 1 --json").exits(3).says("cannot run").json()["cases"], 2);
}

#[test]
fn the_uniform_family_stays_at_the_largest_size_and_tiny_ends() {
    let sandbox = Sandbox::new();
    let summary =
        sandbox.run("fuzz swans fast --family uniform --max-size 20 --cases 3000 --json").exits(0).json();
    assert!((100..120).contains(&(summary["cells"].as_u64().unwrap() / 3000)), "{summary}");
    // 1 x 2, 2 x 1, and the 24 lakes of 2 x 2.
    assert_eq!(sandbox.run("fuzz swans --family tiny --max-size 2 --json").exits(0).json()["cases"], 26);
}

#[test]
fn a_bare_number_is_a_small_case() {
    let sandbox = Sandbox::new();
    let lakes: Vec<String> = (0..8).map(|n| sandbox.run(&format!("gen 3197 {n}")).exits(0).stdout).collect();
    assert!(lakes.iter().all(|lake| lake.len() < 200 && sandbox.pipe("solve swans", lake).code == 0));
    assert_eq!(sandbox.run("gen swans 3").stdout, lakes[3]);
    assert_ne!(lakes[0], lakes[1]);
    sandbox.run("replay garden 7").exits(0);
}

#[test]
fn mistakes_exit_with_2_and_say_what_was_meant() {
    let sandbox = Sandbox::new();
    sandbox.write("sol.py", "").write("notes.txt", "");
    for (arguments, words) in [
        ("fuzz swan", "did you mean \"swans\""),
        ("fuzz sol.py swans", "the problem comes first"),
        ("fuzz notes.txt", "the problem comes first"),
        ("fuzz swans bisekt", "did you mean \"bisect\""),
        ("fuzz swans sol.pu", "did you mean \"sol.py\""),
        ("fuzz swans notes.txt", "--lang"),
        ("fuzz swans --family mase", "did you mean \"maze\""),
        ("fuzz swans --max-size 1", "the least size"),
        ("fuzz swans --cases 0", "--cases"),
        ("fuzz swans --for soon", "such as 500ms"),
        ("fuzz swans --shard 1/2", "--seed"),
        ("fuzz swans --seed 1 --shard 3/2", "I/N"),
        ("fuzz swans fast --cmd true", "only one"),
        ("fuzz swans --cmd no-such-program", "no executable"),
        ("fuzz swans --cmd 'sh -e slo.py'", "no file slo.py"),
        ("fuzz swans --run sol.py", "is a file"),
        ("fuzz .", "no sol.*"),
        ("gen swans maze-1501-1", "from 2 to 1500"),
        ("gen swans maze", "FAMILY-SIZE-N"),
        ("replay garden spirel-9-1", "did you mean \"spiral\""),
        ("solve garden --solver bisect", "naive, dfs, fast"),
        ("solve swans missing.txt", "missing.txt"),
        ("test", "no saved case"),
        ("report .", "not a run folder"),
    ] {
        let sandbox = if arguments == "fuzz ." { &Sandbox::new() } else { &sandbox };
        assert_eq!(sandbox.run(arguments).exits(2).says(words).stdout, "");
    }
}

#[test]
fn every_command_has_examples_and_completions() {
    let sandbox = Sandbox::new();
    let help = sandbox.run("--help").exits(0).stdout;
    let lines =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<&str> = lines
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next())
        .filter(|name| *name != "help")
        .collect();
    assert!(commands.len() >= 11, "{commands:?}");
    for command in commands.into_iter().chain(["corpus list", "corpus add", "corpus verify", "corpus merge"])
    {
        sandbox.run(&format!("{command} --help")).exits(0).says("Examples:\n  ");
    }
    sandbox.run("completions bash").exits(0).says("--keep-going");
    sandbox.run("list").exits(0).says("naive, bisect, fast").says("corridor").says("--lang pypy");
}
