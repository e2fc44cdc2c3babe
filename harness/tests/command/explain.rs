//! `explain`: what it draws is replayed here by the problems' rules, and must give the answer.

use std::collections::BTreeMap;

use crate::common::Sandbox;

type Grid = Vec<Vec<u8>>;

fn grid_of(input: &str) -> Grid {
    input.lines().skip(1).map(|line| line.bytes().filter(|&cell| cell != b' ').collect()).collect()
}

/// Each frame that was drawn, by its time. A frame starts in the column of its title.
fn frames(text: &str, unit: &str, rows: usize) -> BTreeMap<usize, Grid> {
    let (lines, mut frames): (Vec<&str>, _) = (text.lines().collect(), BTreeMap::new());
    for (place, titles) in lines.iter().enumerate().filter(|(_, line)| line.starts_with(unit)) {
        let starts: Vec<usize> = titles.match_indices(unit).map(|(start, _)| start).collect();
        for (index, &start) in starts.iter().enumerate() {
            let width = starts.get(index + 1).map_or(usize::MAX, |next| next - start);
            let row =
                |line: &&str| line.bytes().skip(start).take(width).filter(|&cell| cell != b' ').collect();
            let time = titles[start..].split(' ').nth(1).unwrap().replace(',', "").parse().unwrap();
            frames.insert(time, lines[place + 2..][..rows].iter().map(row).collect());
        }
    }
    frames
}

fn cells(grid: &Grid, symbols: &[u8]) -> Vec<(usize, usize)> {
    let all = (0..grid.len()).flat_map(|row| (0..grid[0].len()).map(move |column| (row, column)));
    all.filter(|&(row, column)| symbols.contains(&grid[row][column])).collect()
}

fn touches(cell: (usize, usize), others: &[(usize, usize)]) -> bool {
    others.iter().any(|other| cell.0.abs_diff(other.0) + cell.1.abs_diff(other.1) == 1)
}

fn swans_meet(lake: &Grid, open: &[u8]) -> bool {
    let (swans, mut water) = (cells(lake, b"L"), cells(lake, open));
    let mut reached = vec![swans[0]];
    while let Some(place) = water.iter().position(|&cell| touches(cell, &reached)) {
        reached.push(water.swap_remove(place));
    }
    reached.contains(&swans[1])
}

fn replaced(grid: &Grid, from: &[u8], to: &[u8]) -> Grid {
    let replace = |cell: &u8| from.iter().position(|old| old == cell).map_or(*cell, |place| to[place]);
    grid.iter().map(|row| row.iter().map(replace).collect()).collect()
}

/// Inputs of these families, each with its answer and what `explain` prints.
fn explained(problem: &str, families: &[&str]) -> Vec<(String, usize, String)> {
    let (sandbox, mut all) = (Sandbox::new(), Vec::new());
    for (family, (size, n)) in
        families.iter().flat_map(|name| [(3, 1), (6, 2), (9, 4), (14, 6)].map(|at| (name, at)))
    {
        let input = sandbox.run(&format!("gen {problem} {family}-{size}-{n}")).exits(0).stdout;
        let answer = sandbox.pipe(&format!("solve {problem} --solver naive"), &input).exits(0).stdout;
        let text = sandbox.pipe(&format!("explain {problem}"), &input).exits(0).stdout;
        all.push((input, answer.trim().parse().unwrap(), text));
    }
    all
}

#[test]
fn the_drawn_lake_melts_by_the_rules_and_the_route_joins_the_swans() {
    for (input, answer, text) in
        explained("swans", &["uniform", "line", "solid", "open", "maze", "detour", "spring"])
    {
        let mut lake = grid_of(&input);
        let drawn = frames(&text, "day", lake.len());
        assert_eq!(drawn.keys().last(), Some(&answer), "{text}");
        assert!(swans_meet(&drawn[&answer], b"L*@"), "{text}");
        for day in 0..=answer {
            assert_eq!(swans_meet(&lake, b"L.o"), day == answer, "{text}");
            if let Some(frame) = drawn.get(&day) {
                assert_eq!(replaced(frame, b"*@", b".o"), lake, "day {day} of\n{text}");
            }
            lake = replaced(&lake, b"o", b".");
            let water = cells(&lake, b"L.");
            for (row, column) in cells(&lake, b"X").into_iter().filter(|&ice| touches(ice, &water)) {
                lake[row][column] = b'o';
            }
        }
    }
}

#[test]
fn the_drawn_placement_spreads_by_the_rules_and_gives_the_answer() {
    for (input, answer, text) in
        explained("garden", &["uniform", "ponds", "islands", "pinch", "bloom", "maze"])
    {
        let ground = replaced(&grid_of(&input), b"012", b"~._");
        let drawn = frames(&text, "second", ground.len());
        let mut garden = drawn[&0].clone();
        assert_eq!(replaced(&garden, b"GR", b"__"), ground, "{text}");
        let fluids = format!(" {} {}", cells(&garden, b"G").len(), cells(&garden, b"R").len());
        assert!(input.lines().next().unwrap().ends_with(&fluids), "{text}");
        let last = *drawn.keys().last().unwrap();
        for second in 1..=last + 1 {
            let (green, red) = (cells(&garden, b"Gg"), cells(&garden, b"Rr"));
            garden = replaced(&garden, b"gr", b"+-");
            for cell in cells(&garden, b"._") {
                garden[cell.0][cell.1] = match (touches(cell, &green), touches(cell, &red)) {
                    (true, true) => b'*',
                    (true, false) => b'g',
                    (false, true) => b'r',
                    (false, false) => continue,
                };
            }
            assert!(drawn.get(&second).is_none_or(|frame| *frame == garden), "second {second} of\n{text}");
        }
        assert_eq!((cells(&garden, b"gr").len(), cells(&garden, b"*").len()), (0, answer), "{text}");
        assert!(text.contains(&format!("gives {answer} flower")), "{text}");
    }
}

#[test]
fn a_full_lake_is_cropped_to_where_the_swans_meet() {
    let ice = "X".repeat(1499);
    let lake = format!("1500 1500\nL{ice}\n{}{ice}L\n", format!("{ice}X\n").repeat(1498));
    let text = Sandbox::new().pipe("explain swans", lake).exits(0).says("on day 1,499").stdout;
    assert!(text.lines().count() < 100 && text.lines().all(|line| line.len() <= 100), "{text}");
    let drawn = frames(&text, "day", 15);
    assert_eq!(cells(&drawn[&1499], b"@").len(), 1, "{text}");
    assert!(drawn.values().filter(|frame| cells(frame, b"o").is_empty()).count() <= 1, "{text}");
}

#[test]
fn the_map_calls_no_block_ice_that_is_half_water() {
    let (ice, stripes) = ("X".repeat(100), "X.".repeat(50));
    let lake = format!("2 200\nLL{}{stripes}\n{ice}{stripes}\n", &ice[2..]);
    let map = format!("\nL{}{}\n", "X".repeat(19), ":".repeat(20));
    Sandbox::new().pipe("explain swans", lake).exits(0).says(&map).says(": mixed");
}

#[test]
fn colour_adds_nothing_but_colour() {
    let plain = Sandbox::new().pipe("explain 3197 -", "\u{feff}1 3\r\nLXL").exits(0).says("L @ L").stdout;
    let coloured = Sandbox::new().with_env("CLICOLOR_FORCE", "1").with_env("NO_COLOR", "");
    let coloured = coloured.pipe("explain swans", "1 3\nLXL\n").says("\x1b[").stdout;
    assert_eq!(anstream::adapter::strip_str(&coloured).to_string(), plain);
}

#[test]
fn a_small_counterexample_explains_itself() {
    let sandbox = Sandbox::new();
    sandbox.run("fuzz swans --cmd 'echo 0' --seed 1").exits(1).says("meet on day 1").says("L @ L");
    sandbox.run("replay swans solid-30-4 --cmd 'echo 0'").exits(1).never_says("meet on day");
}

#[test]
fn it_refuses_what_it_cannot_draw() {
    let sandbox = Sandbox::new();
    sandbox.run("new pairs").exits(0);
    sandbox.run("explain pairs").exits(2).says("only the built-in problems");
    sandbox.run("explain swan").exits(2).says("did you mean \"swans\"");
    sandbox.pipe("explain swans", "1 3\nLXX\n").exits(2).says("standard input: line");
    sandbox.pipe("explain garden", "").exits(2);
}
