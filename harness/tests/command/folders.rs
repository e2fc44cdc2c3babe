//! Problem folders: the user's own generator, reference, checker and validator, or a description.

use serde_json::json;

use crate::common::{Sandbox, have, project};

const GEN: &str = "import random, sys
seed = int(sys.argv[1])
assert 0 <= seed < 2**31
random.seed(seed)
n = random.randint(1, int(sys.argv[2]) if sys.argv[2:] else 12)
print(n)
print(*(random.randint(-9, 9) for _ in range(n)))";
const BRUTE: &str = "input()\nprint(max(map(int, input().split())))";
/// Wrong where all are negative.
const SOL: &str = "#include <cstdio>\nint main() { int n, x, best = 0; scanf(\"%d\", &n); while (n--) scanf(\"%d\", &x), best = x > best ? x : best; printf(\"%d\\n\", best); }";
const VALIDATOR: &str = "import sys\nn, a = sys.stdin.read().splitlines()\nassert int(n) == len(a.split()) > 0 and all(-9 <= int(x) <= 9 for x in a.split())";

fn folder() -> Option<Sandbox> {
    let sandbox = have(&["python3", "g++"]).then(Sandbox::new)?;
    sandbox.write("gen.py", GEN).write("brute.py", BRUTE).write("sol.cpp", SOL).write("right.py", BRUTE);
    Some(sandbox)
}

#[test]
fn a_generator_and_a_brute_force_are_enough() {
    let Some(sandbox) = folder() else { return };
    let finding = sandbox.run("fuzz . sol.cpp --seed 1 --json").exits(1).never_says("warning:").finding();
    assert_eq!((sandbox.input_of(&finding).as_str(), &finding["expected"]), ("1\n-1\n", &json!("-1")));
    sandbox.shell(finding["replay"].as_str().unwrap()).exits(1);
    let generated = sandbox.run(&format!("gen . {}", finding["seed"].as_str().unwrap())).exits(0).stdout;
    assert!(sandbox.pipe("solve .", generated).exits(0).stdout.starts_with('-'));
    sandbox.pipe("corpus add .", "\u{feff}2\r\n3 4").exits(0);
    sandbox.run("corpus verify").exits(0).says("verified 2 cases").never_says("warning");
    sandbox
        .run("fuzz . right.py --cases 100 --run night")
        .exits(0)
        .says("2 saved cases")
        .says("100 against brute.py");
    sandbox.run("report night").exits(0).says("gen");
    sandbox.run("list .").exits(0).says("reference: brute.py");

    let renamed = Sandbox::new();
    renamed
        .copy_in(sandbox.path("").to_str().unwrap(), "other name")
        .run("test 'other name' 'other name/sol.cpp'")
        .exits(1);
}

#[test]
fn a_validator_lets_a_large_input_be_cut() {
    let Some(sandbox) = folder() else { return };
    sandbox
        .write("gen.py", GEN.replace("n = random", "n = 40 + random"))
        .write("sol.cpp", SOL.replace("x > best", "x > best && x != 7"));
    sandbox.write("big.txt", format!("40\n{}7\n", "-3 2 5 ".repeat(13))).write("validator.py", VALIDATOR);
    let finding = sandbox.run("shrink . sol.cpp big.txt --json").exits(1).never_says("warning:").finding();
    let input = sandbox.input_of(&finding);
    assert!(input.starts_with("1\n") && input.split_whitespace().count() == 2, "{input}");
    sandbox.pipe("shrink . sol.cpp", "2\n1\n").exits(2).says("validator.py rejects");
    // Without it, nothing is known to be valid but what the generator prints.
    std::fs::remove_file(sandbox.path("validator.py")).unwrap();
    assert_eq!(sandbox.run("shrink . sol.cpp big.txt --json").exits(1).finding()["cells"], 41);
}

#[test]
fn a_description_shrinks_the_user_s_own_cases() {
    let Some(sandbox) = folder() else { return };
    sandbox
        .write("gen.py", "import sys\nprint(30)\nprint(f'-{int(sys.argv[1]) % 8 + 2} ' * 30)")
        .write("input.fmt", "n: 1..30\na[n]: -9..9");
    assert_eq!(sandbox.input_of(&sandbox.run("fuzz . sol.cpp --json").exits(1).finding()), "1\n-1\n");
    sandbox
        .write("input.fmt", "n: 1..29\na[n]: -9..9")
        .run("fuzz . sol.cpp --no-replay")
        .exits(3)
        .says("gen.py gave an invalid input: line 1");
    sandbox
        .write("input.fmt", "n: 1..30\na[m]: -9..9")
        .run("fuzz . sol.cpp")
        .exits(2)
        .says("input.fmt: line 2, column 3")
        .says("\n      ^");
}

#[test]
fn problem_toml_sets_families_sizes_and_limits() {
    let Some(sandbox) = folder() else { return };
    let config = "time_limit = 3\nmemory_limit = '64M'\nmax_size = 20\n[generators.sized]\nargs = '{seed} {size}'\n[generators.one]\nfile = 'gen.py'\nargs = '{seed} 1'\n";
    sandbox.write("problem.toml", config).run("list .").exits(0).says("3 s, 64 MB; sizes 1 to 20");
    assert!(sandbox.run("gen . one-9-5").stdout.starts_with("1\n"));
    sandbox.run("fuzz . right.py --cases 500 --seed 2").exits(0).says("2 families, sizes up to 20");
    sandbox
        .run("fuzz . right.py --cases 200 --seed 1 --family sized --max-size 4")
        .exits(0)
        .says("1 family, sizes up to 4");
    sandbox
        .write("problem.toml", "time_limt = 1")
        .run("fuzz . right.py")
        .exits(2)
        .says("problem.toml")
        .says("time_limt");
}

#[test]
fn outputs_are_compared_as_asked() {
    let Some(sandbox) = folder() else { return };
    sandbox.write("brute.py", "print(*range(3000), sep='\\n')\nprint(0.5, 1)");
    sandbox
        .write("near.py", "print(*range(3000), sep='\\n')\nprint(0.5000001, 1)")
        .write("spaced.py", "print(*range(3000), sep=' \\n')\nprint(0.5, 1)");
    let replay = |arguments: &str| sandbox.run(&format!("replay . 1 {arguments}"));
    assert!(
        replay("near.py")
            .exits(1)
            .says("line 3001, word 1: expected \"0.5\", found \"0.5000001\"")
            .stdout
            .len()
            < 2000
    );
    replay("near.py --compare float").exits(0);
    replay("near.py --compare float:1e-9").exits(1).says("--compare float:1e-9");
    replay("spaced.py --compare lines").exits(0);
    sandbox.write("problem.toml", "compare = 'exact'");
    replay("spaced.py").exits(1).says("line 1: expected \"0\\n\", found \"0 \\n\"");
}

#[test]
fn testlib_and_kattis_programs_work_unchanged() {
    let testlib = "import sys\n_, out, answer = (open(name).read() for name in sys.argv[1:])\nif abs(int(out)) != abs(int(answer)): sys.exit('far off')";
    let kattis = "import sys\nif abs(int(input())) == abs(int(open(sys.argv[2]).read())): sys.exit(42)\nopen(sys.argv[3] + 'judgemessage.txt', 'w').write('far off')\nsys.exit(43)";
    for (checker, ending) in [(testlib, ""), (kattis, "\nsys.exit(42)")] {
        let Some(sandbox) = folder() else { return };
        sandbox
            .write("checker.py", checker)
            .write("validator.py", format!("{VALIDATOR}{ending}"))
            .write("negated.py", BRUTE.replace("max", "-max"));
        sandbox.run("fuzz . negated.py --cases 12").exits(0);
        sandbox
            .pipe("shrink . sol.cpp --shrink-runs 3", "1\n-1\n")
            .exits(1)
            .says("the checker says: far off");
    }
}

#[test]
fn without_a_reference_it_checks_what_it_can() {
    let Some(sandbox) = folder() else { return };
    std::fs::remove_file(sandbox.path("brute.py")).unwrap();
    sandbox.run("fuzz . sol.cpp --cases 50").exits(0).says("only for crashes and limits");
    sandbox.write(
        "checker.py",
        "import sys\nsys.exit(open(sys.argv[2]).read().strip() not in open(sys.argv[1]).read().split()[1:])",
    );
    sandbox.run("fuzz . sol.cpp --seed 1 --shrink-runs 5").exits(1);
    assert!(sandbox.tree("corpus").keys().all(|name| !name.ends_with(".out")));
    sandbox.run("corpus verify .").exits(0).says("verified 1 case");
}

#[test]
fn a_failing_role_is_named_with_the_seed_and_exits_with_3() {
    for (file, text, words) in [
        ("gen.py", "1 / 0", "the generator gen.py failed with ZeroDivisionError"),
        ("gen.py", "", "the generator gen.py printed nothing"),
        ("brute.py", "raise KeyError", "the reference brute.py failed with KeyError"),
        ("brute.py", "while True: pass", "the reference brute.py exceeded its time limit of 1 s"),
        ("brute.py", "def main(): print(1)", "the reference brute.py prints nothing"),
        ("checker.py", "int('x')", "the checker checker.py failed with ValueError"),
        ("checker.py", "exit(3)", "the checker checker.py failed with exit code 3"),
        ("checker.py", "exit(1)", "the checker rejects the reference's answer"),
        ("validator.py", "exit(43)", "gen.py gave an input that the validator validator.py rejects"),
    ] {
        let Some(sandbox) = folder() else { return };
        sandbox.write(file, text).write("problem.toml", "[limits.reference]\ntime = '1s'");
        let summary = sandbox
            .run("fuzz . right.py --json")
            .exits(3)
            .says(words)
            .says("the case's seed is gen-1-")
            .json();
        assert_eq!(summary["findings"], json!([]));
    }
}

#[test]
fn the_solution_s_limit_is_not_the_other_roles() {
    let Some(sandbox) = folder() else { return };
    let slowly = |text: &str| format!("import time\nwhile time.process_time() < 0.4: pass\n{text}");
    sandbox.write("gen.py", slowly("print('1\\n5')")).write("brute.py", slowly(BRUTE));
    sandbox.run("replay . 1 sol.cpp --time-limit 200ms").exits(0);
}

#[test]
fn a_generator_that_misuses_its_seed_is_warned_of() {
    for (seeding, words) in [
        ("random.seed(1)", "ignores its seed"),
        ("print(end=' ' * random.randrange(9999))", "different inputs for one seed"),
    ] {
        let Some(sandbox) = folder() else { return };
        sandbox
            .write("gen.py", GEN.replace("random.seed(seed)", seeding))
            .run("fuzz . right.py --cases 3")
            .exits(0)
            .says(words);
    }
}

#[test]
fn a_checker_that_accepts_everything_is_warned_of_in_the_summary() {
    let Some(sandbox) = folder() else { return };
    let summary =
        sandbox.write("checker.py", "print('WA')").run("fuzz . sol.cpp --cases 3 --json").exits(0).json();
    assert!(summary["warnings"][0].as_str().unwrap().contains("accepts nonsense"), "{summary}");
}

#[test]
fn a_case_of_an_earlier_problem_accuses_nobody() {
    let Some(sandbox) = folder() else { return };
    sandbox.write("corpus/old.in", "two words\n").write("corpus/old.out", "1\n");
    sandbox
        .run("test . right.py")
        .exits(3)
        .says("the reference brute.py failed")
        .says("an earlier problem's");
}

#[test]
fn a_description_has_no_fractions() {
    Sandbox::new()
        .write("input.fmt", "x: 0.0..1.0, a[x]: 1..9")
        .run("gen . 1")
        .exits(2)
        .says("not a decimal");
}

#[test]
fn flags_replace_a_built_in_problem_s_own_roles() {
    let Some(sandbox) = folder() else { return };
    sandbox.write(
        "lakes.py",
        "import sys\nn = int(sys.argv[1]) % 9 + 9\nprint(1, n + 2)\nprint('L' + 'X' * n + 'L')",
    );
    let finding = sandbox.run("fuzz swans --cmd 'echo 0' --gen lakes.py --json").exits(1).finding();
    assert_eq!(
        (sandbox.input_of(&finding).as_str(), &finding["overrides"]),
        ("1 3\nLXL\n", &json!({"gen": "lakes.py"}))
    );
    sandbox.shell(finding["replay"].as_str().unwrap()).exits(1);
    sandbox.run("fuzz swans --gen gen.py").exits(3).says("invalid input");
}

#[test]
fn a_new_folder_runs_at_once_and_overwrites_nothing() {
    let Some(sandbox) = folder() else { return };
    sandbox.run("new pairs").exits(0);
    assert_eq!(sandbox.input_of(&sandbox.run("fuzz pairs --json").exits(1).finding()), "1\n-1\n");
    sandbox.run("fuzz pairs pairs/brute.py --cases 200 --max-size 50").exits(0);
    sandbox.run("new .").exits(2).says("brute.py exists already");
    assert!(!sandbox.path("input.fmt").exists());
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "long; `just test-all` runs it")]
fn each_example_s_fault_shrinks_to_its_stated_minimum() {
    if !have(&["python3", "g++"]) {
        return;
    }
    let table = std::fs::read_to_string(project("examples/problems/README.md")).unwrap();
    let rows = table
        .lines()
        .map(|line| line.split('|').map(|cell| cell.trim().trim_matches('`')).collect::<Vec<_>>());
    let stated: Vec<(&str, usize)> =
        rows.filter_map(|cells| Some((*cells.get(1)?, cells.get(4)?.parse().ok()?))).collect();
    assert_eq!(stated.len(), 6);
    for (name, words) in stated {
        let sandbox = Sandbox::new();
        sandbox.copy_in(&project(&format!("examples/problems/{name}")), ".");
        let faulty = sandbox.tree("").into_keys().find(|file| file.starts_with("faulty.")).unwrap();
        let finding = sandbox
            .run(&format!("fuzz . {faulty} --seed 1 --cases 2000 --no-replay --json"))
            .exits(1)
            .finding();
        assert_eq!(
            sandbox.input_of(&finding).split_whitespace().count(),
            words,
            "{name}: {}",
            sandbox.input_of(&finding)
        );
    }
}
