//! A role runs no more often than it must, and warm. No accusation rests on that.

use crate::common::{Sandbox, have};

/// Notes each run in `RUNS`: a small letter for a warm one, whose command line lacks its arguments, or else a capital.
const NOTE: &str = "import os, sys
def note(letter):
    is_warm = not all(word in open('/proc/self/cmdline').read().split(chr(0)) for word in sys.argv[1:])
    with open(os.environ['RUNS'], 'a') as runs:
        runs.write(letter if is_warm else letter.upper())
    return is_warm and open(os.environ['RUNS']).read().count(letter)
";

const KATTIS_CHECKER: &str = "note('c')
is_right = input() == open(sys.argv[2]).read().strip()
with open(sys.argv[3] + 'judgemessage.txt', 'a') as message:
    message.write('fine' if is_right else 'no good')
sys.exit(42 if is_right else 43)";

fn with_programs(programs: &[(&str, &str)]) -> Option<Sandbox> {
    let sandbox = have(&["python3"]).then(Sandbox::new)?;
    for (name, text) in programs {
        sandbox.write(name, format!("{NOTE}{text}"));
    }
    let runs = sandbox.path("runs").display().to_string();
    Some(sandbox.with_env("RUNS", &runs))
}

fn runs(sandbox: &Sandbox, letter: char) -> usize {
    sandbox.read("runs").matches(letter).count()
}

#[test]
fn an_input_that_comes_again_runs_the_solution_and_seldom_a_role() {
    let programs = [
        ("sol.py", "note('s')\nprint(input())"),
        ("ref.py", "note('r')\nprint(input())"),
        ("validator.py", "note('v')"),
        ("checker.py", KATTIS_CHECKER),
    ];
    let Some(sandbox) = with_programs(&programs) else { return };
    sandbox.write("input.fmt", "x: 1..2");
    assert_eq!(sandbox.run("fuzz . --cases 60 --seed 1 --jobs 1 --json").exits(0).json()["cases"], 60);
    let all_runs = |letter: char| runs(&sandbox, letter) + runs(&sandbox, letter.to_ascii_uppercase());
    assert!(all_runs('s') >= 60);
    for role in ['r', 'v', 'c'] {
        assert!((4..15).contains(&all_runs(role)), "{role}: {}", sandbox.read("runs"));
    }
}

#[test]
fn a_kattis_checker_accepts_warm_and_rejects_in_a_new_process() {
    let programs = [
        ("gen.py", "print(sys.argv[1])"),
        ("sol.py", "print(input())"),
        ("wrong.py", "print(0)"),
        ("ref.py", "print(input())"),
        ("checker.py", KATTIS_CHECKER),
    ];
    let Some(sandbox) = with_programs(&programs) else { return };
    sandbox.write("problem.toml", "checker_style = 'kattis'");
    sandbox.run("fuzz . sol.py --cases 20 --seed 1 --jobs 1").exits(0);
    assert!(runs(&sandbox, 'c') == 20 && runs(&sandbox, 'C') < 5, "{}", sandbox.read("runs"));
    sandbox.run("replay . gen-1-5 wrong.py").exits(1).says("no good").never_says("no goodno good");
}

#[test]
fn an_input_that_only_a_warm_generator_gives_accuses_nobody() {
    let programs = [
        ("gen.py", "print(0 if note('g') == 4 else 1 + int(sys.argv[1]))"),
        ("sol.py", "print(1 // int(input()))"),
        ("ref.py", "print(0)"),
    ];
    for validator in [None, Some("sys.exit(input() == '0')")] {
        let programs =
            Vec::from_iter(programs.into_iter().chain(validator.map(|text| ("validator.py", text))));
        let Some(sandbox) = with_programs(&programs) else { return };
        sandbox.run("fuzz . --family gen --cases 6 --seed 1 --jobs 1").exits(0);
        assert_eq!(runs(&sandbox, 'g'), 6);
    }
}
