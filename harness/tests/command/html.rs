//! The HTML pages as files. What their script does is tested in `browser.rs`.

use crate::common::{Sandbox, fixture, have};

const MARKUP: &str = "</script><img src=x onerror=alert(1)>";

fn assert_self_contained(page: &str) {
    assert!(page.starts_with("<!doctype html>") && page.contains("default-src 'none'"));
    let page = page.replace(" href=\"#", "");
    for reference in ["http:", "https:", " href=", " src=\"", "url(", "@import", "<img", "innerHTML"] {
        assert!(!page.contains(reference), "{reference}");
    }
}

#[test]
fn findings_come_first_and_output_stays_text() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("fuzz swans --cmd \"echo '{MARKUP}'\" --seed 1 --run run")).exits(1);
    sandbox.run("report run --html pages/run.html --json").exits(0).says("wrote pages/run.html").finding();
    let page = sandbox.read("pages/run.html");
    assert_self_contained(&page);
    assert!(page.contains("&lt;/script&gt;&lt;img src=x onerror=alert(1)&gt;"));
    let order = ["class=\"overview\"", "class=\"story\"", "expected", "replay", "by family and size", "<svg"];
    assert!(order.map(|part| page.find(part).unwrap()).is_sorted());
}

#[test]
fn a_run_without_findings_says_so() {
    let sandbox = Sandbox::new();
    sandbox.run("fuzz --cases 200 --max-size 8 --run run").exits(0);
    sandbox.run("report run --html run.html").exits(0);
    let page = sandbox.read("run.html");
    assert!(["No case failed", "Cases of swans", "Cases of garden"].iter().all(|part| page.contains(part)));
}

#[test]
fn a_folder_shows_its_input_as_text_even_under_a_built_in_name() {
    if !have(&["python3"]) {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("own/swans/gen.py", "print('1 3\\nLXL')").write("own/swans/ref.py", "print(7)");
    let finding = sandbox.run("fuzz own/swans --cmd 'echo 0' --run run --json").exits(1).finding();
    sandbox.run("report run --html run.html").exits(0);
    let page = sandbox.read("run.html");
    assert!(page.contains(&format!(">\n{}</pre>", sandbox.input_of(&finding).trim_end())));
    assert!(!page.contains("class=\"story\""));
}

#[test]
fn a_lost_input_is_named_as_missing() {
    let sandbox = Sandbox::new();
    sandbox.run("fuzz swans --cmd 'echo 0' --run run").exits(1);
    sandbox.shell("rm -r corpus run/corpus").exits(0);
    sandbox.run("report run --html run.html").exits(0);
    assert!(sandbox.read("run.html").contains("the file is missing"));
}

#[test]
fn explain_and_profile_write_pages_and_a_full_lake_stays_small() {
    let sandbox = Sandbox::new();
    sandbox.write("<img>.in", sandbox.run("gen swans noise-1500-8").stdout);
    sandbox.run("explain swans '<img>.in' --html lake.html").exits(0);
    sandbox.run("profile swans --family solid --max-size 30 --html profile.html").exits(0);
    assert!(sandbox.read("lake.html").len() < 3 << 20 && sandbox.read("profile.html").contains("limit: 1 s"));
    ["lake.html", "profile.html"].into_iter().for_each(|page| assert_self_contained(&sandbox.read(page)));
    sandbox.run("explain swans '<img>.in' --html lake.html/inside.html").exits(3).says("cannot write");
}

#[track_caller]
fn assert_has(page: &str, parts: &[&str]) {
    let body = page.split("<main>").nth(1).unwrap().split("</main>").next().unwrap();
    for part in parts {
        assert!(body.contains(part), "no {part:?} in\n{body}");
    }
}

#[test]
fn stored_drawings_are_shown_without_the_problem() {
    let sandbox = Sandbox::new();
    sandbox.copy_in(&fixture("formats/drawings-1"), "run").run("report run --html run.html").exits(0);
    let page = sandbox.read("run.html");
    assert_self_contained(&page);
    let graph =
        "A directed graph of 2 vertices and 2 edges. On each edge: w. Beside the i-th vertex: the i-th of c.";
    assert_has(&page, &[graph, ">-7</text>", ">B</text>", ">2: (40, 30)</text>", "g: 2 x 2", ">#</td>"]);
}

#[test]
fn a_page_names_the_failing_test_and_the_faulty_line() {
    if !have(&["python3"]) {
        return;
    }
    let sandbox = Sandbox::new();
    let description = "t: 1..3\nrepeat t\n  n: 2..3\n  tree(n)\n";
    let solution = "for _ in range(int(input())):\n    n = int(input())\n    assert n < 3\n    print(input()[0], flush=True)\n";
    sandbox.write("p/input.fmt", description).write("sol.py", solution);
    sandbox.write("p/brute.py", solution.replace("assert n < 3", "[input() for _ in range(n - 2)]"));
    sandbox.write("p/1.in", "2\n2\n1 2\n3\n1 2\n1 3\n").write("p/1.out", "1\n1\n");
    sandbox.run("fuzz p sol.py --cases 1 --shrink-runs 0 --run run").exits(1);
    sandbox.run("report run --html run.html").exits(0);
    let trees =
        ["Test 1 of 2. A tree of 2 vertices.", "Test 2 of 2, the first to fail. A tree of 3 vertices."];
    assert_has(&sandbox.read("run.html"), &trees);
    assert_has(
        &sandbox.read("run.html"),
        &["2 of 2 is the first to fail", "sol.py:3", "3 | assert n &lt; 3"],
    );
}

#[test]
fn long_outputs_are_shown_around_their_difference_and_guesses_are_quoted() {
    let sandbox = Sandbox::new();
    sandbox
        .write("p/input.fmt", "n: 1..9  # guess: from <the> samples")
        .write("p/ref", "#!/bin/sh\nseq 184\n");
    sandbox.write("sol", "#!/bin/sh\nseq 184 | sed 's/^97/<b>/'\n").shell("chmod +x sol p/ref");
    sandbox.run("fuzz p ./sol --cases 1 --shrink-runs 0 --run run").exits(1);
    sandbox.run("report run --html run.html").exits(0);
    let parts =
        ["expected: lines 94 to 101 of 184", "<mark>97</mark>", "<mark>&lt;b&gt;</mark>", "<dt>output</dt>"];
    assert_has(&sandbox.read("run.html"), &parts);
    assert_has(&sandbox.read("run.html"), &["# guess: from &lt;the&gt; samples"]);
    // As on another machine, where the file with the whole output is not.
    sandbox.shell("rm -r p").exits(0);
    sandbox.run("report run --html run.html").exits(0).never_says("\n  output ");
    assert_has(&sandbox.read("run.html"), &parts[..3]);
    assert!(!sandbox.read("run.html").contains(parts[3]));
}

#[test]
fn a_profile_says_what_unfinished_means() {
    let sandbox = Sandbox::new();
    // It never ends on a lake of nine rows, however quick the machine is.
    sandbox
        .write("sol", "#!/bin/sh\nread rows columns; [ $rows -lt 9 ] || exec sleep 60\n")
        .shell("chmod +x sol");
    let flags = "--family solid --max-size 20 --for 3s --time-limit 60s --html profile.html";
    let why = "Time ran out below the top of 1 of 1 ladder";
    sandbox.run(&format!("profile swans ./sol {flags}")).exits(0).says("unfinished").says(why);
    assert_has(&sandbox.read("profile.html"), &["unfinished", why]);
}
