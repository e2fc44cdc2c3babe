//! The HTML pages in headless Chromium, after their script has run.

use serde_json::{Value, json};

use crate::common::{Ran, Sandbox, have};

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                     --disable-component-update --disable-sync --dump-dom";
const MARKUP: &str = "</pre></script><img src=x onerror=document.body.remove()>";

/// What a test's expression may use. A cell is known by the colour of its corner, through the legend.
const PROBE: &str = r#"
const all = selector => [...document.querySelectorAll(selector)];
const text = selector => document.querySelector(selector).textContent;
function slide(time) {
  const slider = document.querySelector("input[type=range]");
  slider.value = time;
  slider.dispatchEvent(new Event("input"));
  return text("output");
}
function symbol(canvas, x, y) {
  const [red, green, blue] = canvas.getContext("2d").getImageData(x, y, 1, 1).data;
  return all(".keys b").find(key => key.style.backgroundColor === `rgb(${red}, ${green}, ${blue})`).textContent;
}
function drawn(columns) {
  const canvas = document.querySelector("canvas.grid"), side = canvas.width / columns;
  const row = (_, y) => Array.from({ length: columns }, (_, x) => symbol(canvas, x * side + 1, y * side + 1)).join("");
  return Array.from({ length: canvas.height / side }, row).join("/");
}
"#;

/// The value of an expression in a page that has loaded.
fn evaluate(sandbox: &Sandbox, page: &str, expression: &str) -> Value {
    let probe = format!(
        "<script>{{{PROBE} let value; try {{ value = {expression}; }} catch (error) {{ value = `${{error}}`; }}\n\
         document.documentElement.textContent = JSON.stringify(value).replaceAll('<', '\\\\u003c')\
         .replaceAll('>', '\\\\u003e').replaceAll('&', '\\\\u0026'); }}</script></body>"
    );
    sandbox.write("probed.html", sandbox.read(page).replace("</body>", &probe));
    let mut chromium = sandbox.program("chromium");
    chromium
        .args(FLAGS.split_whitespace())
        .arg(format!("--user-data-dir={}", sandbox.path("user").display()));
    // Chromium's sandbox refuses root, and every other user keeps it.
    chromium.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    let dom = Ran::of(chromium.arg(sandbox.path("probed.html")).spawn().unwrap()).exits(0).stdout;
    let value = dom.split(['<', '>']).nth(4).unwrap_or_default();
    serde_json::from_str(value).unwrap_or_else(|_| panic!("the probe did not run:\n{dom:.2000}"))
}

#[test]
fn a_finding_is_drawn_and_its_slider_changes_the_frame() {
    if !have(&["chromium"]) {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.run("fuzz swans --cmd 'echo 0' --seed 1 --run run").exits(1);
    sandbox.run("report run --html run.html").exits(0);
    assert_eq!(
        evaluate(&sandbox, "run.html", "[drawn(3), slide(0), drawn(3), slide(1), all('button').length]"),
        json!(["L@L", "day 0 of 1: apart", "LXL", "day 1 of 1: they meet", 3])
    );
}

#[test]
fn markup_in_output_and_in_names_stays_text() {
    if !have(&["chromium"]) {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.run(&format!("fuzz swans --cmd \"echo '{MARKUP}'\" --corpus '<img src=y>' --run run")).exits(1);
    sandbox.run("report run --html run.html").exits(0);
    let probe =
        "[all('img').length, all('dd pre')[1].textContent, text('h1'), text('.command code').slice(0, 11)]";
    assert_eq!(
        evaluate(&sandbox, "run.html", probe),
        json!([0, MARKUP, format!("echo '{MARKUP}' on swans"), "<img src=y>"])
    );
}

#[test]
fn a_full_lake_has_a_map_and_a_closer_look() {
    if !have(&["chromium"]) {
        return;
    }
    let (sandbox, ice) = (Sandbox::new(), "X".repeat(1499));
    let lake = format!("1500 1500\nL{ice}\n{}{ice}L\n", format!("{ice}X\n").repeat(1498));
    sandbox.pipe("explain swans --html lake.html", lake).exits(0);
    let ground = "symbol(all('canvas.map')[0], 100, 100)";
    let probe = format!(
        "[{ground}, drawn(25).split('@').length - 1, slide(500), {ground}, /^[X\\/]+$/.test(drawn(25))]"
    );
    assert_eq!(
        evaluate(&sandbox, "lake.html", &probe),
        json!([".", 1, "day 500 of 1499: 1,002 melted", "X", true])
    );
}

#[test]
fn a_garden_blooms_and_a_profile_is_plotted() {
    if !have(&["chromium"]) {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.pipe("explain garden --html garden.html", "2 3 1 1\n2 1 2\n0 0 0\n").exits(0);
    let frames = evaluate(&sandbox, "garden.html", "[drawn(3), slide(0), drawn(3)]");
    assert_eq!(frames, json!(["G*R/~~~", "second 0 of 1: sown", "G.R/~~~"]));
    sandbox.run("profile swans --family solid --max-size 30 --html profile.html").exits(0);
    let probe = "all('.line').map(line => line.getBBox().width > 100)";
    assert_eq!(evaluate(&sandbox, "profile.html", probe), json!([true, true]));
}
