//! The HTML pages in headless Chromium, worked by keyboard as a user would.

mod chromium;

use serde_json::json;

use self::chromium::Browser;
use crate::common::Sandbox;

const MARKUP: &str = "</pre></script><img src=x onerror=document.body.remove()>";
const PHONE_WIDTH: u32 = 360;

/// Writes `run.html`, the page of a run on one test of a described problem, which the solution fails.
fn report_on(sandbox: &Sandbox, description: &str, input: &str) {
    sandbox.write("p/input.fmt", description).write("p/1.in", input).write("p/1.out", "0\n");
    sandbox.run("fuzz p --cmd 'echo 1' --cases 1 --shrink-runs 0 --run run").exits(1);
    sandbox.run("report run --html run.html").exits(0);
}

#[test]
fn the_slider_changes_the_frame_and_agrees_with_it_after_back() {
    let sandbox = Sandbox::new();
    let Some(mut browser) = Browser::start(&sandbox) else { return };
    sandbox.run("fuzz swans --cmd 'echo 0' --seed 1 --run run").exits(1);
    sandbox.write("other.html", "").run("report run --html run.html").exits(0);
    let state = "[all('input')[0].value, text('output'), drawn(3)]";
    let frames = [json!(["0", "day 0 of 1: apart", "LXL"]), json!(["1", "day 1 of 1: they meet", "L@L"])];
    browser.open("run.html");
    assert_eq!(browser.value(state), frames[1]);
    browser.tab_to("input[type=range]");
    browser.press("ArrowLeft");
    assert_eq!(browser.value(state), frames[0]);
    browser.open("other.html");
    browser.go_back_to("run.html");
    let state = browser.value(state);
    assert!(frames.contains(&state), "{state}");
}

#[test]
fn markup_in_output_and_in_names_stays_text() {
    let sandbox = Sandbox::new();
    let Some(mut browser) = Browser::start(&sandbox) else { return };
    sandbox.run(&format!("fuzz swans --cmd \"echo '{MARKUP}'\" --corpus '<img src=y>' --run run")).exits(1);
    sandbox.run("report run --html run.html").exits(0);
    browser.open("run.html");
    let probe =
        "[all('img').length, texts('.outputs pre')[1], text('h1'), text('.command code').slice(0, 11)]";
    assert_eq!(browser.value(probe), json!([0, MARKUP, format!("echo '{MARKUP}' on swans"), "<img src=y>"]));
}

#[test]
fn a_full_lake_is_explored_by_keyboard_and_by_mouse() {
    let (sandbox, ice) = (Sandbox::new(), "X".repeat(1499));
    let Some(mut browser) = Browser::start(&sandbox) else { return };
    let lake = format!("1500 1500\nL{ice}\n{}{ice}L\n", format!("{ice}X\n").repeat(1498));
    sandbox.pipe("explain swans --html lake.html", lake).exits(0);
    browser.open("lake.html");
    let ground = "symbol(all('canvas.map')[0], 100, 100)";
    assert_eq!(browser.value(&format!("[{ground}, drawn(25).split('@').length - 1]")), json!([".", 1]));
    browser.tab_to("input[type=range]");
    browser.press("Home");
    assert_eq!(browser.value(ground), "X");
    browser.tab_to(".views");
    for (keys, place, swan) in [
        ("Home ArrowUp", "rows 1 to 25, columns 1 to 25", 0),
        ("ArrowDown Shift+ArrowRight ArrowLeft", "rows 2 to 26, columns 25 to 49", -1),
        ("End ArrowRight", "rows 1476 to 1500, columns 1476 to 1500", 25 * 26 - 2),
    ] {
        browser.press(keys);
        assert_eq!(browser.value("[text('.place'), drawn(25).indexOf('L')]"), json!([place, swan]), "{keys}");
    }
    browser.click("canvas.map");
    let offsets = "middle('.lens').map((place, axis) => Math.abs(place - middle('canvas.map')[axis]) < 2)";
    assert_eq!(browser.value(offsets), json!([true, true]));
    assert_eq!(browser.value(r"/^rows 73\d to 76\d, columns 73\d/.test(text('.place'))"), true);
}

#[test]
fn the_map_of_a_maze_shows_no_block_of_ice() {
    let sandbox = Sandbox::new();
    let Some(mut browser) = Browser::start(&sandbox) else { return };
    sandbox.pipe("explain swans --html maze.html", sandbox.run("gen swans maze-1500-0").stdout).exits(0);
    for width in [1200, 590, PHONE_WIDTH] {
        browser.resize(width);
        browser.open("maze.html");
        // Its walls are three cells thick, and a pixel has at least three to a side.
        assert!(browser.value("largestBlock('X')").as_u64().unwrap() <= 1, "at a width of {width}");
    }
}

#[test]
fn a_garden_blooms() {
    let sandbox = Sandbox::new();
    let Some(mut browser) = Browser::start(&sandbox) else { return };
    sandbox.pipe("explain garden --html garden.html", "2 3 1 1\n2 1 2\n0 0 0\n").exits(0);
    browser.open("garden.html");
    assert_eq!(browser.value("drawn(3)"), "G*R/~~~");
    browser.press("Tab Home");
    assert_eq!(browser.value("[text('output'), drawn(3)]"), json!(["second 0 of 1: sown", "G.R/~~~"]));
}

#[test]
fn a_profile_keeps_its_largest_size_in_view_on_a_phone() {
    let sandbox = Sandbox::new();
    let Some(mut browser) = Browser::start(&sandbox) else { return };
    sandbox.run("profile swans --family solid --max-size 300 --for 5m --html profile.html").exits(0);
    browser.resize(PHONE_WIDTH);
    browser.open("profile.html");
    assert_eq!(browser.value("all('.line').map(line => line.getBBox().width > 100)"), json!([true, true]));
    let largest = "[text('th + th'), box('th + th').right <= box('.wide').right, box('table').width > box('.wide').width]";
    assert_eq!(browser.value(largest), json!(["300", true, true]));
    browser.tab_to(".wide");
    browser.press("ArrowRight");
    browser.wait_for("all('.wide')[0].scrollLeft > 0");
    assert_eq!(browser.value("document.documentElement.scrollWidth <= innerWidth"), true);
}

#[test]
fn an_input_is_copied_whole_though_only_a_part_is_shown() {
    let sandbox = Sandbox::new();
    let Some(mut browser) = Browser::start(&sandbox) else { return };
    let input = format!("{}\n{}", "<".repeat(500), "</script>&amp;\n".repeat(300));
    report_on(&sandbox, "s[500]: \"<\"\nrepeat 300: \"</script>&amp;\"", &input);
    let path = sandbox.run("report run --json").finding()["path"].as_str().unwrap().to_owned();
    // The second time there is no Clipboard API, as on a page that comes by plain HTTP.
    for preparation in ["0", "delete Navigator.prototype.clipboard"] {
        for (button, expected) in [(".input button", &input), (".command button", &path)] {
            browser.open("run.html");
            assert_eq!(
                browser.value("text('.input summary')"),
                "input: 301 lines, of which only a part is shown"
            );
            browser.value(preparation);
            browser.tab_to(button);
            browser.press("Enter");
            browser.wait_for("document.activeElement.textContent === 'copied'");
            assert_eq!(browser.pasted(), *expected);
        }
    }
}

#[test]
fn a_graph_is_drawn_with_the_edges_of_its_input_in_light_and_dark_on_a_phone() {
    let sandbox = Sandbox::new();
    let Some(mut browser) = Browser::start(&sandbox) else { return };
    let input = "5 6\n1 2 10\n2 1 20\n1 2 30\n3 3 40\n4 2 50\n3 4 60\n";
    report_on(&sandbox, "n m: 1..9\ngraph(n, m) directed, w: 1..99", input);
    browser.resize(PHONE_WIDTH);
    browser.open("run.html");
    assert_eq!(browser.value("edges()"), json!(["1 2", "1 2", "2 1", "3 3", "3 4", "4 2"]));
    assert_eq!(browser.value("texts('.weight').sort()"), json!(["10", "20", "30", "40", "50", "60"]));
    assert_eq!(browser.value("[all('.vertex').length, all('.arrow').length]"), json!([5, 6]));
    assert_eq!(browser.value("document.documentElement.scrollWidth <= innerWidth"), true);
    let is_light = "['.vertex', '.vertex + text'].map(part => getComputedStyle(all(part)[0]).fill.match(/\\d+/)[0] > 128)";
    for (colours, expected) in [("light", [true, false]), ("dark", [false, true])] {
        browser.prefer(colours);
        assert_eq!(browser.value(is_light), json!(expected));
    }
}

#[test]
fn the_overview_leads_to_each_group_by_keyboard() {
    let sandbox = Sandbox::new();
    let Some(mut browser) = Browser::start(&sandbox) else { return };
    sandbox
        .write("sol", "#!/bin/sh\nread rows columns; [ $rows -lt 2 ] || exit 7; echo 0\n")
        .shell("chmod +x sol");
    sandbox.run("fuzz swans ./sol --seed 1 --cases 60 --keep-going --shrink-runs 20 --run run").exits(1);
    sandbox.run("report run --html run.html").exits(0);
    browser.open("run.html");
    assert_eq!(
        browser.value("texts('.overview a').sort()"),
        json!(["runtime-error (exit code 7)", "wrong-answer"])
    );
    browser.tab_to(".overview tr:last-child a");
    browser.press("Enter");
    browser.wait_for("document.activeElement.matches('.finding')");
    let arrived =
        "[text(':target h3').startsWith(text('.overview tr:last-child a')), box(':target').top < 20]";
    assert_eq!(browser.value(arrived), json!([true, true]));
}
