//! What a build depends on, what it can find, and a cache that cannot be trusted.

use crate::common::{Ran, Sandbox, have};

/// A problem whose answer is always 0.
fn problem() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("input.fmt", "x: 1..9\n").write("ref.c", printing("", "0"));
    sandbox
}

fn printing(head: &str, value: &str) -> String {
    format!("#include <stdio.h>\n{head}\nint main() {{ printf(\"%d\\n\", {value}); }}\n")
}

fn replay(sandbox: &Sandbox, variables: &[(&str, &str)], words: &str) -> Ran {
    let mut command = sandbox.command(&format!("replay . 1 {words} --time-limit 20s"));
    Ran::of(command.envs(variables.iter().copied()).spawn().unwrap())
}

#[test]
fn an_edited_or_shadowed_header_on_any_path_builds_again() {
    if !have(&["gcc"]) {
        return;
    }
    for variable in ["C_INCLUDE_PATH", "CPATH"] {
        let sandbox = problem();
        sandbox
            .write("a.c", printing("#include <my/step.h>", "STEP"))
            .write("late/my/step.h", "#define STEP 0");
        sandbox.write("other/my/step.h", "#define STEP 3");
        let run = |path| replay(&sandbox, &[(variable, path)], "a.c");
        run("early:late").exits(0);
        run("early:late").exits(0).never_says("building");
        run("other").exits(1);
        sandbox.write("late/my/step.h", "#define STEP 1");
        run("early:late").exits(1);
        sandbox.write("early/my/step.h", "#define STEP 0");
        run("early:late").exits(0);
    }
}

#[test]
fn a_header_that_appears_for_has_include_builds_again() {
    if have(&["gcc"]) {
        let sandbox = problem();
        let head = "#if __has_include(\"debug.h\")\n#define STEP 1\n#else\n#define STEP 0\n#endif";
        replay(sandbox.write("a.c", printing(head, "STEP")), &[], "a.c").exits(0);
        replay(sandbox.write("debug.h", ""), &[], "a.c").exits(1);
    }
}

#[test]
fn a_variable_that_rust_read_builds_again() {
    if have(&["gcc", "rustc"]) {
        let sandbox = problem();
        sandbox.write("a.rs", "fn main() { println!(env!(\"STEP\")) }");
        replay(&sandbox, &[("STEP", "0")], "a.rs").exits(0);
        replay(&sandbox, &[("STEP", "1")], "a.rs").exits(1);
    }
}

#[test]
fn java_s_class_path_is_used_and_watched() {
    if !have(&["gcc", "javac"]) {
        return;
    }
    let sandbox = problem();
    sandbox.write(
        "a.java",
        "class Main { public static void main(String[] a) { System.out.println(my.Step.get()); } }",
    );
    for step in [0, 1] {
        let text =
            format!("package my; public class Step {{ public static int get() {{ return {step}; }} }}");
        sandbox.write("Step.java", text).shell("javac -d lib Step.java").exits(0);
        replay(&sandbox, &[("CLASSPATH", "lib")], "a.java").exits(step).never_says("runtime-error");
    }
}

#[test]
fn a_journal_notices_an_edited_module_of_a_package() {
    if !have(&["gcc", "python3"]) {
        return;
    }
    let sandbox = problem().with_env("PYTHONPATH", "lib");
    sandbox.write("a.py", "from my import (\n    outer,\n)\nprint(outer.STEP)");
    sandbox.write("lib/my/outer.py", "from .inner import STEP").write("lib/my/inner.py", "STEP = 0");
    sandbox.run("fuzz . a.py --cases 1 --run night").exits(0);
    sandbox.write("lib/my/inner.py", "STEP = 1");
    sandbox.run("fuzz . a.py --cases 2 --run night").exits(2).says("the solution has changed");
}

#[test]
fn a_damaged_cache_is_built_again() {
    if !have(&["gcc", "python3"]) {
        return;
    }
    let sandbox = problem().with_own_cache();
    sandbox.write("a.py", "print(0)");
    let fuzz = || sandbox.run("fuzz . a.py --cases 3 --jobs 1").exits(0).never_says("new process");
    fuzz();
    for damage in [
        "-name program -exec truncate -s 100 {} +",
        "-name program -exec chmod -x {} +",
        "-name '*.py' -exec sed -i s/0/1/ {} +",
        "'(' -name program -o -name warm.o -o -name reuse.py ')' -delete",
        "-exec truncate -s 0 {} +",
    ] {
        sandbox.shell(&format!("find \"$BANRYE_CACHE\" -type f {damage}")).exits(0);
        fuzz().says("building");
    }
    fuzz().never_says("building");
}

/// `testlib.h` stands for the heavy headers, since one of our own writing is quick to precompile.
#[test]
fn a_header_that_is_often_built_is_precompiled_and_changes_no_result() {
    if !have(&["gcc", "g++"]) {
        return;
    }
    let sandbox = problem().with_own_cache();
    let header =
        |step: u32| format!("#ifndef GUARD\n#define GUARD\nint step() {{ return {step}; }}\n#endif\n");
    let source = |value: &str| format!("#include \"testlib.h\"\n{}", printing("", value));
    let precompiled = || sandbox.shell("find \"$BANRYE_CACHE\" -name '*.gch'").stdout.lines().count();
    sandbox.write("testlib.h", header(0));
    for (factor, headers) in [(1, 0), (2, 0), (3, 1), (4, 1)] {
        sandbox.write("a.cpp", source(&format!("{factor} * step()")));
        replay(&sandbox, &[], "a.cpp").exits(0);
        assert_eq!(precompiled(), headers, "build {factor}");
    }
    // The last build used it, and still depends on the header.
    sandbox.write("testlib.h", header(1));
    assert_eq!(replay(&sandbox, &[], "a.cpp --json").exits(1).finding()["actual"], "4");

    sandbox.write("testlib.h", header(0)).write("a.cpp", source("step(1)"));
    replay(&sandbox, &[], "a.cpp").exits(2).says("a.cpp:4").never_says("preamble");
    sandbox.shell("find \"$BANRYE_CACHE\" -name '*.gch' -exec truncate -s 1000 {} +").exits(0);
    sandbox.write("a.cpp", source("5 * step()"));
    replay(&sandbox, &[], "a.cpp").exits(0);
}

#[test]
fn programs_are_compiled_once_each_even_if_one_is_refused() {
    if !have(&["gcc"]) {
        return;
    }
    let sandbox = problem().with_own_cache();
    let ran = replay(sandbox.write("a.c", "int main( {"), &[], "a.c").exits(2).says("a.c does not compile");
    for name in ["a.c", "ref.c"] {
        assert_eq!(ran.stderr.matches(&format!("building {name}")).count(), 1, "{}", ran.stderr);
    }
}

#[test]
fn a_library_beside_the_source_is_found_and_shadows_only_quoted_names() {
    if !have(&["gcc", "g++"]) {
        return;
    }
    let sandbox = problem();
    sandbox.write(
        "a.cpp",
        printing("#include <climits>\n#include <lib/all>\n#include \"error.h\"", "STEP + OWN"),
    );
    sandbox
        .write("climits", "\x7fELF")
        .write("error.h", "#define OWN 0")
        .write("lib/all", "#include <lib/step.h>");
    for step in [0, 1] {
        replay(sandbox.write("lib/step.h", format!("#define STEP {step}")), &[], "a.cpp").exits(step);
    }
}

#[test]
fn include_folders_and_defines_reach_every_build_and_the_journal() {
    if !have(&["gcc"]) {
        return;
    }
    let sandbox = problem();
    sandbox
        .write("-lib/step.h", "#define STEP (BASE + 1)")
        .write("-r.c", printing("#include <step.h>", "STEP"));
    sandbox.write("a.c", printing("#include <step.h>", "BASE * 2"));
    sandbox.run("fuzz . a.c").exits(2).says("-I DIR");
    sandbox.run("fuzz . a.c -I nowhere").exits(2).says("no such folder");
    sandbox.run("fuzz . a.c -D 1=2").exits(2).says("a macro's name");
    let fuzz = |more: &str| sandbox.run(&format!("fuzz . a.c --ref=-r.c -I=-lib --cases 2 {more}"));
    fuzz("-DBASE=1 --run night").exits(0);
    fuzz("-DBASE=2 --run night").exits(2).says("changed");
    let finding = fuzz("-D BASE=2 --cold --json").exits(1).finding();
    let command = finding["replay"].as_str().unwrap();
    assert!(command.contains("--cold"), "{command}");
    sandbox.shell(command).exits(1).says("wrong-answer");
}

#[test]
fn cpp_14_and_a_program_that_links_only_dynamically_build() {
    if !have(&["gcc", "g++"]) {
        return;
    }
    let sandbox = problem();
    sandbox.write("a.cpp", printing("int zero() throw(int) { return 0; }", "zero()"));
    replay(&sandbox, &[], "a.cpp").exits(0);
    let bare = "#include <unistd.h>\nint main;\nvoid __libc_start_main() { write(1, \"0\", 1); _exit(0); }";
    replay(sandbox.write("a.c", bare), &[("LANGUAGE", "de")], "a.c").exits(0);
}

#[test]
fn java_25_s_mains_run_or_ask_for_java_25() {
    if !have(&["gcc", "javac"]) {
        return;
    }
    let sandbox = problem();
    let version = sandbox.shell("javac -version").stdout;
    let major: u32 = version.split([' ', '.', '-', '\n']).nth(1).unwrap().parse().unwrap();
    let main = "void main() { System.out.println(0); }";
    for text in [main.to_owned(), format!("class Solver {{ {main} }}")] {
        let ran = replay(sandbox.write("a.java", text), &[], "a.java");
        if major >= 25 {
            ran.exits(0);
        } else {
            ran.exits(2).says("Java 25");
        }
    }
}

#[test]
fn the_advice_for_another_language_or_a_cargo_project_works() {
    if !have(&["gcc", "bash", "cargo"]) {
        return;
    }
    let sandbox = problem();
    replay(sandbox.write("a.sh", "echo 0"), &[], "a.sh").exits(2).says("--cmd 'bash a.sh'");
    replay(&sandbox, &[], "--cmd 'bash a.sh'").exits(0);

    sandbox.write("p/Cargo.toml", "[package]\nname = 'zero'\nedition = '2021'\n[workspace]\n");
    sandbox.write("p/src/lib.rs", "pub const ZERO: u8 = 0;");
    sandbox.write("p/src/main.rs", "fn main() { println!(\"{}\", zero::ZERO) }");
    let build = "cargo build --release --manifest-path p/Cargo.toml --target-dir p/target";
    for word in ["p", "p/Cargo.toml", "p/src/main.rs"] {
        replay(&sandbox, &[], word).exits(2).says(build).says("p/target/release/zero");
    }
    sandbox.shell(build).exits(0);
    replay(&sandbox, &[], "p/target/release/zero").exits(0);
}
