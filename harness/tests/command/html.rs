//! The HTML pages as files. What their script does is tested in `browser.rs`.

use crate::common::{Sandbox, have};

const MARKUP: &str = "</script><img src=x onerror=alert(1)>";

fn assert_self_contained(page: &str) {
    assert!(page.starts_with("<!doctype html>") && page.contains("default-src 'none'"));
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
    let order = ["class=\"story\"", "expected", "replay", "by family and size", "<svg"];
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
    assert!(page.contains(&format!("<pre>\n{}</pre>", sandbox.input_of(&finding).trim_end())));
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
