//! Packages of testcase.ac, Library Checker and Polygon open as they are, and broken ones are refused.
//!
//! Each holds the same problem: print the sum of two numbers from 0 to 50.

use std::os::unix::fs::symlink;

use crate::common::{Sandbox, have};

/// Stands in for the real header, which takes seconds to compile.
const TESTLIB: &str = r#"#include <stdio.h>
#include <stdlib.h>
static struct {
    unsigned state;
    int next(int count) { state = state * 1103515245 + 12345; return (state >> 16) % count; }
} rnd;
static void registerGen(int argc, char** argv) {
    for (int i = 1; i < argc; i++) for (char* c = argv[i]; *c; c++) rnd.state = rnd.state * 31 + *c;
}
static int number_in(const char* path) { int value = -1; fscanf(fopen(path, "r"), "%d", &value); return value; }
"#;
const VALIDATOR: &str = r#"#include "testlib.h"
int main() { int a, b; char more; return scanf("%d %d %c", &a, &b, &more) != 2 || a < 0 || b < 0 || a > 50 || b > 50; }
"#;
/// It allows either sign, so a negative sum passes only where the checker is used.
const CHECKER: &str = r#"#include "testlib.h"
int main(int, char** argv) { return abs(number_in(argv[2])) != number_in(argv[3]); }
"#;
const RIGHT: &str = "print(sum(map(int, input().split())))\n";
const NEGATIVE: &str = "print(-sum(map(int, input().split())))\n";
/// Right on every stored test.
const WRONG: &str = "a, b = map(int, input().split())\nprint(a + b + (a > 20))\n";
const SUM_IN_CPP: &str = r#"#include <stdio.h>
int main() { int a, b; scanf("%d %d", &a, &b); printf("%d\n", a + b); }
"#;
const GENERATOR: &str =
    "import random, sys\nrandom.seed(sys.argv[1])\nprint(random.randint(0, 50), random.randint(0, 50))\n";

const BOJ: &str = "repo/testcase/boj/77";
const LIBRARY: &str = "repo/math/sum";

fn sandbox() -> Option<Sandbox> {
    if !have(&["g++", "python3"]) {
        return None;
    }
    let sandbox = Sandbox::new();
    sandbox.write("right.py", RIGHT).write("negative.py", NEGATIVE).write("wrong.py", WRONG);
    sandbox.write("repo/.git/HEAD", "");
    Some(sandbox)
}

fn write_all(sandbox: &Sandbox, folder: &str, files: &[(&str, &str)]) {
    for (name, text) in files {
        sandbox.write(&format!("{folder}/{name}"), text);
    }
}

/// Without a validator, and so without a C++ build.
fn testcase_ac(sandbox: &Sandbox, metadata: &str) {
    let files = [
        ("metadata.yaml", metadata),
        ("correct_a.py", RIGHT),
        ("generator_any-pair.py", GENERATOR),
        ("sample_1.in", "1 2\n"),
        ("sample_1.out", "3\n"),
    ];
    write_all(sandbox, BOJ, &files);
}

const INFO: &str = r#"timelimit = 1.5
tests = [
    { name = "example.in", number = 1 },
    { name = "random.cpp", number = 2 },
    { name = "edge.cpp", number = 2 },
]
solutions = [{ name = "wa.py", expect = "WA" }, { name = "piece.cpp", function = true }]
[params]
MOST = 50
"#;

fn library_checker(sandbox: &Sandbox) {
    let random = r#"#include "testlib.h"
#include "../params.h"
int main(int, char** argv) { srand(atoi(argv[1])); printf("%lld %lld\n", rand() % MOST / 4, rand() % MOST); }
"#;
    let edge = r#"#include "testlib.h"
int main(int, char** argv) { printf("%d 7\n", 40 * atoi(argv[1])); }
"#;
    sandbox.write("repo/common/testlib.h", TESTLIB);
    let files = [
        ("info.toml", INFO),
        ("checker.cpp", CHECKER),
        ("verifier.cpp", VALIDATOR),
        ("gen/example_00.in", "1 2\n"),
        ("gen/random.cpp", random),
        ("gen/edge.cpp", edge),
        ("sol/correct.cpp", SUM_IN_CPP),
        ("sol/wa.py", WRONG),
    ];
    write_all(sandbox, LIBRARY, &files);
}

const DESCRIPTOR: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<problem short-name="two-numbers">
  <judging input-file="" output-file="">
    <testset name="tests">
      <time-limit>2500</time-limit>
      <memory-limit>134217728</memory-limit>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests><test method="manual" sample="true"/><test method="generated" cmd="pair 50"/><test method="manual"/></tests>
    </testset>
  </judging>
  <files><executables>
    <executable><source path="files/pair.cpp" type="cpp.g++17"/><binary path="files/pair.exe"/></executable>
  </executables></files>
  <assets>
    <checker type="testlib"><source path="files/check.cpp" type="cpp.g++17"/></checker>
    <validators><validator><source path="files/valid.cpp" type="cpp.g++17"/></validator></validators>
    <solutions>
      <solution tag="accepted"><source path="solutions/other.py" type="python.3"/></solution>
      <solution tag="main"><source path="solutions/main.cpp" type="cpp.g++17"/></solution>
      <solution tag="accepted"><source path="solutions/old.pas" type="pas.fpc"/></solution>
    </solutions>
  </assets>
</problem>
"#;

fn polygon(sandbox: &Sandbox, descriptor: &str) {
    let pair = r#"#include "testlib.h"
int main(int argc, char** argv) { registerGen(argc, argv); printf("%d 1\n", rnd.next(atoi(argv[1]))); }
"#;
    let files = [
        ("problem.xml", descriptor),
        ("files/testlib.h", TESTLIB),
        ("files/pair.cpp", pair),
        ("files/check.cpp", CHECKER),
        ("files/valid.cpp", VALIDATOR),
        ("solutions/main.cpp", SUM_IN_CPP),
        ("solutions/other.py", RIGHT),
        ("solutions/old.pas", "begin end."),
        ("tests/01", "1 2\r\n"),
        ("tests/01.a", "3\r\n"),
    ];
    write_all(sandbox, "repo/p", &files);
}

#[test]
fn a_testcase_ac_problem_finds_a_fault_and_gains_only_a_corpus() {
    let Some(sandbox) = sandbox() else { return };
    testcase_ac(
        &sandbox,
        "title: Sum\ntimeLimitMs: 1500\nmemoryLimitMb: 128\ncodes:\n  correct_z.txt: cpp14\n",
    );
    let files =
        [("validator.cpp", VALIDATOR), ("correct_z.txt", SUM_IN_CPP), ("correct_k.swift", "print(0)")];
    write_all(&sandbox, BOJ, &files);
    sandbox.write("repo/third_party/testlib/testlib.h", TESTLIB);
    let before = sandbox.tree("repo");

    let listing = sandbox.run(&format!("list {BOJ}")).exits(0).says("boj-77; 1.5 s, 128 MB");
    listing
        .says("generator_any_pair")
        .says("correct_k.swift is left out")
        .never_says("correct_z.txt is left out");
    sandbox.run(&format!("fuzz {BOJ} right.py --family generator_any_pair --cases 5")).exits(0);
    let finding = sandbox.run(&format!("fuzz {BOJ} wrong.py --json --shrink-runs 5")).exits(1).finding();
    let first: u32 = sandbox.input_of(&finding).split(' ').next().unwrap().parse().unwrap();
    assert!((21..=50).contains(&first), "{first}");
    sandbox.run(&format!("corpus verify --corpus {BOJ}/corpus")).exits(0).never_says("only its files");

    let mut after = sandbox.tree("repo");
    after.retain(|name, _| !name.starts_with("testcase/boj/77/corpus/"));
    assert_eq!(after, before);
}

#[test]
fn testcase_ac_s_tests_are_samples_fixed_inputs_and_single_generators() {
    let Some(sandbox) = sandbox() else { return };
    testcase_ac(&sandbox, "");
    std::fs::remove_file(sandbox.path(&format!("{BOJ}/metadata.yaml"))).unwrap();
    let files =
        [("testcase_1.txt", "4 4\n"), ("singlegen_a.py", "print(30, 1)"), ("singlegen_a.py.out", "31\n")];
    write_all(&sandbox, BOJ, &files);
    sandbox
        .run(&format!("test {BOJ}"))
        .exits(0)
        .says("sample_1.in")
        .says("testcase_1.txt")
        .says("singlegen_a.py");
    sandbox.run(&format!("test {BOJ} wrong.py --no-replay")).exits(0).never_says("testcase_1.txt");
    sandbox.run(&format!("test {BOJ} wrong.py")).exits(1).says("singlegen_a.py");
}

#[test]
fn testcase_ac_takes_a_line_s_end_for_a_space_and_counts_spaces() {
    let Some(sandbox) = sandbox() else { return };
    write_all(&sandbox, BOJ, &[("metadata.yaml", "outputOnly: true"), ("correct.py", "print(' * *')")]);
    sandbox.run(&format!("test {BOJ}")).exits(2).says("the problem is outputOnly");
    write_all(&sandbox, BOJ, &[("metadata.yaml", ""), ("sample_1.in", "2\n")]);
    for (output, code) in [(r" *\n* \n", 0), ("* *", 1), (" *  *", 1)] {
        sandbox.write("drawing.py", format!("print('{output}')"));
        sandbox.run(&format!("test {BOJ} drawing.py")).exits(code);
    }
}

#[test]
fn a_special_judge_without_a_checker_accuses_nobody() {
    let Some(sandbox) = sandbox() else { return };
    testcase_ac(&sandbox, "isSpecialJudge: true");
    sandbox.run(&format!("test {BOJ} negative.py")).exits(2).says("there is no checker.cpp");
    sandbox.run(&format!("test {BOJ} right.py --compare float")).exits(0);
}

#[test]
fn a_missing_testlib_is_explained_and_can_be_named() {
    let Some(sandbox) = sandbox() else { return };
    testcase_ac(&sandbox, "isSpecialJudge: true");
    // This one lies outside the repository.
    sandbox.write(&format!("{BOJ}/checker.cpp"), CHECKER).write("common/testlib.h", TESTLIB);
    sandbox.run(&format!("test {BOJ} negative.py")).exits(2).says("Get testlib.h from");
    sandbox.run(&format!("test {BOJ} negative.py -I common")).exits(0);

    sandbox.write(&format!("{BOJ}/correct_a.py"), "(");
    sandbox.run(&format!("test {BOJ} right.py -I common")).exits(2).says("its checker needs answers");
}

#[test]
fn a_library_checker_problem_has_its_headers_checker_and_numbered_tests() {
    let Some(sandbox) = sandbox() else { return };
    library_checker(&sandbox);
    let listing = sandbox.run(&format!("list {LIBRARY}")).exits(0).says("sum; 1.5 s, 1024 MB");
    listing.says("random.cpp {seed}").says("a family for edge is left out").says("sol/piece.cpp is left out");
    sandbox.run(&format!("fuzz {LIBRARY} negative.py --family random --cases 5")).exits(0);
    sandbox.run(&format!("test {LIBRARY} wrong.py --no-replay")).exits(0).says("example_00.in");
    sandbox.run(&format!("test {LIBRARY} wrong.py")).exits(1).says("edge.cpp 1");
}

#[test]
fn a_solution_gets_library_checker_s_headers_alike_on_every_machine() {
    let Some(sandbox) = sandbox() else { return };
    library_checker(&sandbox);
    sandbox.write("mine.cpp", format!("#include \"params.h\"\nstatic_assert(MOST == 50);\n{SUM_IN_CPP}"));
    sandbox.run(&format!("fuzz {LIBRARY} mine.cpp --family random --cases 3 --run night")).exits(0);
    let run: Vec<u8> = sandbox.tree("night").into_values().flatten().collect();
    let run = String::from_utf8_lossy(&run);
    assert!(run.contains("-O2") && !run.contains("-I/"), "{run}");
}

#[test]
fn a_polygon_package_varies_its_command_lines() {
    let Some(sandbox) = sandbox() else { return };
    polygon(&sandbox, DESCRIPTOR);
    let listing = sandbox.run("list repo/p").exits(0).says("two-numbers; 2.5 s, 128 MB");
    let listing = listing.says("reference: repo/p/solutions/main.cpp").says("pair.cpp 50 {seed}");
    listing.says("old.pas is left out").says("the test tests/03 is left out");
    sandbox.run("test repo/p negative.py").exits(0).says("tests/01").says("pair.cpp 50");
    sandbox
        .run("fuzz repo/p wrong.py --no-replay --family pair --shrink-runs 5")
        .exits(1)
        .says("wrong-answer");
}

#[test]
fn no_command_line_is_varied_without_a_working_validator() {
    let Some(sandbox) = sandbox() else { return };
    polygon(&sandbox, DESCRIPTOR);
    sandbox.write("repo/p/files/valid.cpp", "#error only for Windows\n");
    sandbox.run("list repo/p").exits(0).says("valid.cpp is left out").never_says("{seed}");
}

#[test]
fn the_next_accepted_solution_stands_in_for_one_that_does_not_build() {
    let Some(sandbox) = sandbox() else { return };
    polygon(&sandbox, DESCRIPTOR);
    sandbox.write("repo/p/solutions/main.cpp", "#error only for Windows\n");
    sandbox.run("test repo/p --no-replay").exits(0).says("main.cpp is left out").says("other.py");
}

#[test]
fn polygon_s_input_and_output_files_are_used() {
    let Some(sandbox) = sandbox() else { return };
    let with_files = DESCRIPTOR
        .replace(r#"input-file="" output-file="""#, r#"input-file="sum.in" output-file="sum.out""#)
        .replace("solutions/main.cpp", "solutions/main.py");
    polygon(&sandbox, &with_files);
    let solution = "print(sum(map(int, open('sum.in').read().split())), file=open('sum.out', 'w'))";
    sandbox.write("repo/p/solutions/main.py", solution);
    sandbox.run("test repo/p --no-replay").exits(0);
}

#[test]
fn a_plain_folder_is_never_taken_for_a_package() {
    let Some(sandbox) = sandbox() else { return };
    for settings in ["problem.yaml", "problem.xml", "info.toml", "metadata.yaml"] {
        let folder = settings.replace('.', "_");
        write_all(&sandbox, &folder, &[(settings, "[ notes"), ("correct.py", RIGHT), ("g.py", GENERATOR)]);
        let flags = format!("--gen {folder}/g.py --ref {folder}/correct.py");
        sandbox.run(&format!("fuzz {folder} right.py --cases 2 {flags}")).exits(0);
        write_all(&sandbox, &folder, &[("gen.py", GENERATOR), ("ref.py", RIGHT), ("generator.py", "(")]);
        sandbox.run(&format!("fuzz {folder} right.py --cases 2")).exits(0).never_says("left out");
    }
    // Spaces count for testcase.ac, and not in a plain folder.
    write_all(
        &sandbox,
        "bare",
        &[("correct.py", &format!("print(end=' ')\n{RIGHT}")), ("generator.py", GENERATOR)],
    );
    sandbox.run("fuzz bare right.py --cases 2 --gen bare/generator.py --ref bare/correct.py").exits(0);
}

#[test]
fn broken_and_huge_settings_are_refused_by_name() {
    let huge = "#".repeat(2 << 20);
    let deep = |start: &str, level: &str| format!("{start}{}", level.repeat(200_000));
    let cases = [
        ("metadata.yaml", "timeLimitMs: soon".to_owned(), "line 1"),
        ("metadata.yaml", deep("title: ", "["), "line 1"),
        ("metadata.yaml", huge.clone(), "MB"),
        ("info.toml", "title = 'x'".to_owned(), "timelimit"),
        ("info.toml", "timelimit = nan".to_owned(), "the time limit must be"),
        ("info.toml", INFO.replace("number = 2", "number = 4000000000"), "more than 10000 tests"),
        ("info.toml", deep("a = ", "["), "line 1"),
        ("info.toml", huge.clone(), "MB"),
        ("problem.xml", "<problem/>".to_owned(), "has no <judging>"),
        ("problem.xml", DESCRIPTOR.replace("2500", "-1"), "<time-limit> must be"),
        ("problem.xml", DESCRIPTOR.replace("input-file=\"", "input-file=\"../x"), "must be a plain name"),
        ("problem.xml", "<!DOCTYPE a [<!ENTITY b 'c'>]><a>&b;</a>".to_owned(), "DTD"),
        ("problem.xml", deep("", "<a>"), "nest more than"),
        ("problem.xml", huge, "MB"),
    ];
    for (name, text, cause) in cases {
        let sandbox = Sandbox::new();
        sandbox.write(&format!("p/{name}"), text);
        let refusal = sandbox.run("list p").exits(2).says(&format!("p/{name}")).says(cause);
        assert!(refusal.stderr.len() < 500, "{name}: {cause}");
    }
}

#[test]
fn links_that_loop_and_paths_that_leave_are_refused() {
    let Some(sandbox) = sandbox() else { return };
    polygon(&sandbox, &DESCRIPTOR.replace("solutions/other.py", "../../right.py"));
    sandbox.run("list repo/p").exits(2).says("leads out of the package");

    library_checker(&sandbox);
    sandbox.write(&format!("{LIBRARY}/info.toml"), INFO.replace("wa.py", "../../../../wrong.py"));
    sandbox.run(&format!("list {LIBRARY}")).exits(2).says("leads out of the package");

    testcase_ac(&sandbox, "");
    let link = sandbox.path(&format!("{BOJ}/sample_2.in"));
    for (target, cause) in
        [("../../../../right.py", "leads out"), ("sample_2.in", "symbolic links"), (".", "a loop")]
    {
        symlink(target, &link).unwrap();
        sandbox.run(&format!("list {BOJ}")).exits(2).says("sample_2.in").says(cause);
        std::fs::remove_file(&link).unwrap();
    }
}
