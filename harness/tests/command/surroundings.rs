//! The machine, its variables and our own settings are not a solution's fault.

use crate::common::{Sandbox, have};

const ECHO_C: &str = "#include <stdio.h>\nint main() { int x; scanf(\"%d\", &x); printf(\"%d\\n\", x); }\n";

/// A problem whose answer is its input.
fn problem() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("input.fmt", "x: 1..99\n").write("ref.c", ECHO_C);
    sandbox
}

#[test]
fn variables_that_change_a_runtime_do_not_reach_it_and_others_do() {
    if !have(&["gcc", "python3", "node", "javac"]) {
        return;
    }
    let sandbox = problem()
        .with_env("FORCE_COLOR", "1")
        .with_env("NODE_OPTIONS", "--require=/no/such")
        .with_env("PYTHONOPTIMIZE", "1")
        .with_env("PYTHONIOENCODING", "utf-16")
        .with_env("_JAVA_OPTIONS", "-verbose:gc")
        .with_env("MALLOC_PERTURB_", "7")
        .with_env("MINE", "0");
    let java = "class Main { public static void main(String[] a) { System.out.println(new java.util.Scanner(System.in).nextInt()); } }";
    let c = format!(
        "#include <stdlib.h>\n{}",
        ECHO_C.replace(", x)", ", x + *(volatile char *)malloc(1 << 20))")
    );
    for (name, text) in [
        ("a.js", "console.log(Number(require('fs').readFileSync(0, 'utf8')))"),
        ("a.py", "import os\nprint(int(input()) * __debug__ + int(os.environ['MINE']))"),
        ("a.java", java),
        ("a.c", &c),
    ] {
        sandbox
            .write(name, text)
            .run(&format!("fuzz . {name} --cases 3 --jobs 1"))
            .exits(0)
            .never_says("new process");
    }
}

#[test]
fn a_missing_module_is_an_error_and_no_finding() {
    if !have(&["gcc", "python3", "node"]) {
        return;
    }
    let sandbox = problem();
    for (name, text, mend) in [
        ("a.py", "input()\nimport absent_here", "pip install"),
        ("a.js", "require('absent_here')", "npm install"),
        ("a.mjs", "import 'absent_here'", "npm install"),
    ] {
        sandbox.write(name, text);
        for words in [name.to_owned(), format!("ref.c --ref {name}")] {
            let ran = sandbox.run(&format!("fuzz . {words} --cases 3 --jobs 1"));
            ran.exits(2).says("absent_here").says(mend).never_says("runtime-error");
        }
    }
    sandbox.write("a.py", "try: import absent_here\nexcept ImportError: print(input())");
    sandbox.run("fuzz . a.py --cases 3").exits(0);
    sandbox.write("a.py", "try: import absent_here\nexcept ImportError: [][0]");
    sandbox.run("replay . 1 a.py").exits(1).says("IndexError");
}

#[test]
fn a_missing_shared_library_or_class_is_an_error_and_no_finding() {
    if !have(&["gcc", "javac"]) {
        return;
    }
    let sandbox = problem();
    sandbox
        .write("gone.c", "int gone() { return 0; }")
        .write("a.c", "int gone(); int main() { return gone(); }");
    sandbox
        .shell("gcc -shared -fPIC gone.c -o libgone.so && gcc a.c -L. -lgone -o a && rm libgone.so")
        .exits(0);
    sandbox.run("replay . 1 ./a").exits(2).says("libgone.so").says("LD_LIBRARY_PATH");
    sandbox.write("A.java", "class Gone {} class A { public static void main(String[] a) { new Gone(); } }");
    sandbox.shell("javac A.java && rm Gone.class").exits(0);
    sandbox.run("replay . 1 --cmd 'java -cp . A' --time-limit 20s").exits(2).says("Gone").says("CLASSPATH");
}

#[test]
fn a_time_limit_is_confirmed_without_our_tuning() {
    if !have(&["gcc"]) {
        return;
    }
    let sandbox = problem().with_env("BANRYE_LANGUAGES", "mine.toml");
    sandbox.write("mine.toml", "[c]\ntuned.env = { SMALL_HEAP = '1' }\n");
    let program = |untuned: &str| {
        let body = format!("int x; while (getenv(\"SMALL_HEAP\")) {{}} {untuned};");
        format!("#include <stdlib.h>\n{}", ECHO_C.replace("int x;", &body))
    };
    let replay = || sandbox.run("replay . 1 a.c --time-limit 400ms --memory-limit 16M --cold");
    sandbox.write(
        "a.c",
        program(
            "volatile char *garbage = malloc(1 << 25); for (x = 0; x < 1 << 25; x += 4096) garbage[x] = 1",
        ),
    );
    replay().exits(0);
    sandbox.write("a.c", program("for (;;) {}"));
    replay().exits(1).says("time-limit");
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "long; `just test-all` runs it")]
fn java_s_untuned_heap_has_a_judge_s_young_generation() {
    if !have(&["gcc", "javac"]) {
        return;
    }
    let sandbox = problem();
    let body = "while (Runtime.getRuntime().totalMemory() < 600 << 20) {} System.out.println(new java.util.Scanner(System.in).nextInt());";
    sandbox.write("a.java", format!("class Main {{ public static void main(String[] a) {{ {body} }} }}"));
    sandbox.run("replay . 1 a.java --time-limit 2s --cold").exits(0);
}

#[test]
fn files_beside_the_source_are_served_and_the_user_s_stay_untouched() {
    if !have(&["gcc", "python3", "node"]) {
        return;
    }
    let sandbox = problem();
    sandbox.write("src/in.txt", "mine").write("src/out.txt", "mine").write("src/zero.dat", "0");
    sandbox.write("src/place.py", "from pathlib import Path\nHERE = Path(__file__).resolve().parent");
    sandbox.write(
        "src/a.py",
        "from place import HERE\nread = lambda name: int((HERE / name).read_text())\n\
         (HERE / 'out.txt').write_text(str(read('in.txt') + read('zero.dat')))",
    );
    sandbox.write("src/a.js", "require('fs').copyFileSync(__dirname + '/in.txt', __dirname + '/out.txt')");
    let before = sandbox.tree("src");
    for words in ["src/a.py", "src/a.js --ref src/a.py"] {
        sandbox
            .run(&format!("fuzz . {words} --input-file in.txt --output-file out.txt --cases 6 --jobs 2"))
            .exits(0);
    }
    assert_eq!(sandbox.tree("src"), before);
}
