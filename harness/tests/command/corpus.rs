//! Keeping a corpus: adding, verifying and merging.

use crate::common::Sandbox;

fn add(sandbox: &Sandbox, corpus: &str, lake: &str) -> String {
    sandbox
        .pipe(&format!("corpus add swans --corpus {corpus}"), lake)
        .exits(0)
        .stdout
        .trim()
        .trim_end_matches(".in")
        .to_owned()
}

#[test]
fn verify_names_every_damaged_case_and_test_goes_on_past_them() {
    let sandbox = Sandbox::new();
    let names = [3, 4, 5, 6, 7, 8]
        .map(|length| add(&sandbox, "corpus", &format!("1 {length}\nL{}L\n", "X".repeat(length - 2))));
    sandbox.run("corpus verify").exits(0).says("verified 6 cases");
    sandbox.write(&format!("{}.out", names[0]), "9\n").write(&format!("{}.in", names[1]), "1 4\nLX");
    sandbox
        .write(&format!("{}.json", names[2]), "{\"form")
        .write(&format!("{}.in", names[3]), "1 6\nLXXX.L\n");
    std::fs::remove_file(sandbox.path(&format!("{}.out", names[4]))).unwrap();
    let ran = sandbox.run("corpus verify").exits(3).says("5 damaged").never_says(&names[5]);
    for (name, words) in names.iter().zip([
        "saved answer is \"9\"",
        "row is short",
        "json is damaged",
        "not the one",
        "no .out",
    ]) {
        assert!(
            ran.stdout.lines().any(|line| line.starts_with(name) && line.contains(words)),
            "{words}: {}",
            ran.stdout
        );
    }
    // A wrong saved answer accuses nobody, and passes nobody.
    assert_eq!(sandbox.run("test swans --json").exits(3).json()["findings"], serde_json::json!([]));
    assert_eq!(
        sandbox.run("test swans --cmd 'echo 9' --json").exits(1).json()["findings"].as_array().unwrap().len(),
        5
    );
    assert_eq!(sandbox.run("fuzz swans --cases 10 --json").exits(3).json()["cases"], 10);
    sandbox.run("corpus list").exits(0).says("damaged").says("8 cells");
}

#[test]
fn nothing_overwrites_a_saved_case() {
    let sandbox = Sandbox::new();
    let name = add(&sandbox, "corpus", "1 3\nLXL\n");
    let before = sandbox.tree("corpus");
    sandbox.run("fuzz swans --cmd 'echo 0'").exits(1).says(&name);
    assert_eq!(sandbox.tree("corpus"), before);
    sandbox.write(&format!("{name}.in"), "1 2\nLL\n");
    assert_ne!(add(&sandbox, "corpus", "1 3\nLXL\n"), name);
    assert_eq!(sandbox.read(&format!("{name}.in")), "1 2\nLL\n");
}

#[test]
fn merging_is_safe_to_repeat_and_independent_of_order() {
    let sandbox = Sandbox::new();
    // Both find the same input, and record another solution with it.
    sandbox.run("fuzz swans --cmd 'echo 0' --corpus a").exits(1);
    sandbox.run("fuzz swans --cmd 'echo  0' --corpus b").exits(1);
    add(&sandbox, "a", "1 2\nLL\n");
    sandbox.write("b/garden/mine.in", "2 2 1 1\r\n2 1\r\n1 2\r\n").write("b/garden/mine.ans", "2");
    sandbox.run("corpus merge a b --corpus x").exits(0).says("added 3 cases");
    for sources in ["b", "a", "a b y"] {
        sandbox.run(&format!("corpus merge {sources} --corpus y")).exits(0);
    }
    assert_eq!(sandbox.tree("x"), sandbox.tree("y"));
    let before = sandbox.tree("b");
    sandbox.run("corpus merge a/swans --corpus b").exits(0).says("added 1 case");
    assert!(before.iter().all(|(name, content)| sandbox.tree("b")[name] == *content));

    sandbox.write("c/swans/wrong.in", "1 5\nLXXXL\n").write("c/swans/wrong.out", "1\n");
    add(&sandbox, "c", "2 1\nL\nL\n");
    sandbox.run("corpus merge c --corpus x").exits(3).says("wrong.in").says("added 1 case");
    sandbox.run("corpus verify --corpus x").exits(0).says("verified 4 cases");
}
