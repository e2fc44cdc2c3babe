//! Seeded properties of descriptions: they accept what they generate and propose, and never panic.

use crate::format_support::{
    Dice, SAMPLES, all_samples, cases, described, example, project_file, rows, seed, shown,
};
use banrye_generator::{Clues, Inputs, Kind, SeedError, describe, garden, swans};

fn assert_valid(inputs: &dyn Inputs, input: &[u8], source: &str) {
    if let Err(error) = inputs.check(input) {
        panic!("{source}\n{error}\n{}", shown(input));
    }
}

#[test]
fn whatever_is_generated_is_accepted() {
    for source in SAMPLES {
        let inputs = described(source);
        for (size, count) in [(1, 8), (2, 20), (3, 20), (5, 20), (9, 12), (13, 4)] {
            for input in cases(&*inputs, size, count) {
                assert_valid(&*inputs, &input, source);
                assert!(inputs.measure(&input).size <= size.max(4), "{source}\n{}", shown(&input));
            }
        }
    }
}

#[test]
fn the_greatest_size_can_be_generated() {
    for source in SAMPLES {
        let inputs = described(source);
        let input = inputs.generate(&seed("mixed", inputs.sizing().max, 0));
        assert_valid(&*inputs, &input.unwrap_or_else(|error| panic!("{source}\n{error}")), source);
    }
}

#[test]
fn whatever_is_proposed_is_accepted() {
    for source in SAMPLES {
        let (inputs, mut proposals) = (described(source), 0);
        let mut efforts = None;
        for input in [1, 4, 9].into_iter().flat_map(|size| cases(&*inputs, size, 1).skip(1).step_by(2)) {
            let passes = inputs.passes(&input);
            let these: Vec<_> = passes.iter().map(|pass| pass.effort()).collect();
            assert_eq!(efforts.get_or_insert(these.clone()), &these);
            for pass in passes {
                let indices = (0..pass.count()).step_by(1 + pass.count() / 40);
                for proposal in indices.filter_map(|index| pass.propose(index)) {
                    assert_valid(&*inputs, &proposal, source);
                    proposals += 1;
                }
            }
        }
        assert!(proposals > 20, "only {proposals} proposals for {source}");
    }
}

#[test]
fn mutated_descriptions_never_panic() {
    #[rustfmt::skip]
    let pieces = [
        "", "", "0", "1", "9", "-", "n", "m", " ", "\n", "\n  ", "..", ",", ":", "(", ")", "[n]", "\"", "^", "/0", "*n", "-n",
        "2^63", "1e30", "é", "≤", " sorted", " distinct", " size", " with n of 1", "repeat n\n ", "require ", "tree(n)\n",
        "/", " | ", ".5", "[1]", " until 0", "1..",
    ];
    let (mut dice, mut parsed) = (Dice(1), 0);
    for (round, sample) in all_samples().cycle().take(12_000).enumerate() {
        let source = dice.mutate(sample.as_bytes(), &pieces);
        let source = String::from_utf8_lossy(&source);
        let inputs = match describe(&source) {
            Ok(inputs) => inputs,
            Err(error) => {
                assert!((1..=source.lines().count().max(1)).contains(&error.line), "{error}\n{source}");
                continue;
            }
        };
        parsed += 1;
        let families = inputs.families();
        let seed = seed(&families[dice.below(families.len())].name, inputs.sizing().max.min(3), round as u64);
        // Descriptions that cannot be met take the longest, and have a test of their own.
        if parsed % 4 == 0
            && let Ok(input) = inputs.generate(&seed)
        {
            assert_valid(&*inputs, &input, &source);
            for pass in inputs.passes(&input).iter().filter(|pass| pass.count() > 0 && input.len() < 1000) {
                let proposals = (0..4).filter_map(|_| pass.propose(dice.below(pass.count())));
                proposals.for_each(|proposal| assert_valid(&*inputs, &proposal, &source));
            }
            for n in (0..8).filter(|_| input.len() < 1000) {
                let Some(varied) = inputs.vary(&input, 9, &Clues::default(), n) else { continue };
                assert_valid(&*inputs, &varied, &source);
                inputs
                    .between(&input, &varied)
                    .iter()
                    .for_each(|middle| assert_valid(&*inputs, middle, &source));
            }
        }
    }
    assert!(parsed > 500, "only {parsed} parsed");
}

#[test]
fn mutated_inputs_are_refused_or_read_into_the_exact_form() {
    let pieces =
        ["", "0", "1", "2", "-", " ", "\n", "\r\n", "a", "#", "é", "\0", "99999", "9223372036854775807"];
    let mut dice = Dice(2);
    for source in SAMPLES {
        let inputs = described(source);
        for input in cases(&*inputs, 4, 20) {
            let mutated = dice.mutate(&input, &pieces);
            let exact = inputs.read(&mutated);
            exact.iter().for_each(|exact| assert_valid(&*inputs, exact, source));
            assert_eq!(inputs.check(&mutated).is_ok(), exact.as_ref() == Ok(&mutated));
            let _ = (inputs.measure(&mutated), inputs.rank(&mutated), inputs.passes(&mutated));
        }
    }
}

#[test]
fn swans_and_garden_accept_what_the_built_in_problems_accept() {
    let pieces = ["", "0", "1", "2", "3", "6", ".", "X", "L", "l", " ", "\n", "\r\n", "+", "2 2", "LL"];
    for (folder, built_in) in [("swans", swans()), ("garden", garden())] {
        assert!(project_file(&format!("examples/problems/{folder}/input.fmt")).lines().count() <= 5);
        let (inputs, mut dice, mut verdicts) = (example(folder), Dice(3), [0; 2]);
        assert_eq!(inputs.sizing().max, built_in.sizing().max);
        let tiny = (0..3000).map(|n| built_in.generate(&seed("tiny", 12, n)).unwrap());
        let drawn = [2, 3, 5, 50]
            .into_iter()
            .flat_map(|size| cases(&*built_in, size, 8).chain(cases(&*inputs, size, 8)));
        for input in tiny.chain(drawn) {
            assert_eq!((inputs.check(&input), built_in.check(&input)), (Ok(()), Ok(())), "{}", shown(&input));
            assert_eq!(inputs.measure(&input).size, built_in.measure(&input).size);
            for mutated in (0..8).map(|_| dice.mutate(&input, &pieces)) {
                let is_valid = built_in.check(&mutated).is_ok();
                assert_eq!(inputs.check(&mutated).is_ok(), is_valid, "{}", shown(&mutated));
                verdicts[usize::from(is_valid)] += 1;
            }
        }
        assert!(verdicts.iter().all(|&count| count > 300), "{verdicts:?}");
    }
    for (cols, is_valid) in [(1500, true), (1501, false)] {
        let lake = format!("1 {cols}\nLL{}\n", ".".repeat(cols - 2));
        assert_eq!(
            [example("swans"), swans()].map(|inputs| inputs.check(lake.as_bytes()).is_ok()),
            [is_valid; 2]
        );
    }
}

#[test]
fn every_documented_description_generates() {
    let page = project_file("docs/input-format.md");
    let mut sources: Vec<String> =
        page.split("```fmt").skip(1).filter_map(|rest| Some(rest.split_once("```")?.0.to_owned())).collect();
    assert!(sources.len() >= 5);
    sources.push(project_file("harness/assets/new/input.fmt"));
    let folders = ["array", "string", "grid", "tree", "graph", "queries"];
    sources.extend(folders.map(|folder| project_file(&format!("examples/problems/{folder}/input.fmt"))));
    for source in sources {
        let inputs = described(&source);
        [1, 6, 40]
            .into_iter()
            .flat_map(|size| cases(&*inputs, size, 4))
            .for_each(|input| assert_valid(&*inputs, &input, &source));
    }
}

/// People keep such files. Whatever changes in the language, this must keep its meaning.
#[test]
fn version_1_keeps_its_meaning() {
    let source = r##"format 1
t: 1..10 # tests
repeat t
  n m: 2..1_000, k: 0..min(n, 2.5e1)
  a[n]: -10^9..1e9 sorted distinct
  p[n]: permutation from 0
  up[n-1]: parents
  s[1..n]: "a-c#", c: 'LR'
  g[2][n]: ".X" with 1..2 of "X"
  tree(n), w: 1..9
  graph(n, m) directed acyclic simple from 0
  repeat k
    either 1, l r: 1..n sorted
    or "ask"
  require n + m != 7 and sum(a) < 100
require sum(n) <= 3
"##;
    let input = "1\n3 2 2\n-4 0 7\n2 0 1\n1 2\nc# R\n.X.\n...\n1 2 9\n3 2 1\n2 0\n0 1\nask\n1 2 2\n";
    let inputs = described(source);
    assert_eq!(inputs.check(input.as_bytes()), Ok(()));
    #[rustfmt::skip]
    let breaches = [
        ("-4 0", "0 0"), ("0 7", "0 700"), ("2 0 1", "2 3 1"), ("\n1 2\n", "\n2 1\n"), ("c#", "d#"), ("c#", "cccc"),
        (".X.", "..."), ("3 2 1", "1 2 1"), ("0 1\nask", "0 2\nask"), ("1 2 2", "1 3 2"), ("ask", "2"),
    ];
    for (old, new) in breaches {
        assert!(inputs.check(input.replacen(old, new, 1).as_bytes()).is_err(), "{new}");
    }
}

#[test]
fn reading_forgives_spacing_and_encoding() {
    let inputs = described("n: 1..9\na[n]: -9..9\ng[2][n]: \".#\"");
    let pasted = "\u{feff}\r\n 2 \r\n\r\n+3\u{a0}\t-04\r\n. #\r\n##";
    let utf16: Vec<u8> = pasted.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for pasted in [pasted.as_bytes(), &utf16] {
        assert_eq!(inputs.read(pasted).unwrap(), b"2\n3 -4\n.#\n##\n");
        assert!(inputs.check(pasted).is_err());
    }
}

#[test]
fn size_caps_counts_but_not_values() {
    let inputs = described("n: 3..2e5\na[n]: 1..1e9");
    assert_eq!((inputs.sizing().min, inputs.sizing().max), (1, 200_000));
    assert!(cases(&*inputs, 1, 4).all(|input| rows(&input)[0] == [3]));
    assert_eq!(rows(&inputs.generate(&seed("sorted", 77, 0)).unwrap())[0], [77]);
    let greatest: Vec<i64> =
        cases(&*inputs, 5, 50).map(|input| rows(&input)[1].iter().copied().fold(0, i64::max)).collect();
    assert!(greatest.contains(&1_000_000_000));
    assert!(greatest.iter().filter(|&&value| value <= 11).count() > greatest.len() / 4);
    assert!(matches!(inputs.generate(&seed("uniform", 200_001, 0)), Err(SeedError::Size { .. })));
    assert!(matches!(inputs.generate(&seed("maze", 5, 0)), Err(SeedError::UnknownFamily(_))));
}

#[test]
fn a_heavy_case_fills_a_bounded_product() {
    let inputs = described("n m: 1..1e5\nrequire n*m <= 1e4\ng[n][m]: \"01\"");
    let cells =
        (0..20).map(|n| inputs.measure(&inputs.generate(&seed("noise", 100_000, 4 * n)).unwrap()).cells);
    assert!(cells.filter(|&cells| cells > 5000).count() >= 10);
}

#[test]
fn sizes_give_way_to_later_lines() {
    let inputs = described("n: 1..1e6\na[n]: 1..26 distinct");
    assert!(cases(&*inputs, 1_000_000, 20).all(|input| inputs.check(&input).is_ok()));
}

#[test]
fn only_the_families_that_matter_are_offered() {
    let families = example("tree").families();
    let names: Vec<&str> = families.iter().map(|family| family.name.as_str()).collect();
    assert_eq!(
        names,
        ["tiny", "uniform", "mixed", "path", "star", "caterpillar", "binary", "chain", "unions"]
    );
    assert!(families.iter().all(|family| (family.kind == Kind::Uniform) == (family.name == "uniform")));
}
