//! Sources as people save them, in every language.

use crate::common::{Sandbox, have};

/// Each prints 1 if the lake has ice, which is right for the first fourteen lakes but `LLX` and its like.
const C: &str = "#include <stdio.h>\nint main() { int ice = 0, c; while ((c = getchar()) != EOF) ice |= c == 'X'; printf(\"%d\\n\", ice); }\n";
const PYTHON: &str = "import sys\nprint(int('X' in sys.stdin.read()))\n";
const JAVA_MAIN: &str = "public static void main(String[] args) throws Exception { System.out.println(new String(System.in.readAllBytes()).contains(\"X\") ? 1 : 0); }";

#[track_caller]
fn assert_runs(sandbox: &Sandbox, solution: &str) {
    let ran = sandbox
        .run(&format!("fuzz swans {solution} --no-replay --time-limit 9s --json"))
        .exits(1)
        .never_says("new process");
    let finding = ran.finding();
    assert_eq!(
        (sandbox.input_of(&finding).as_str(), finding["actual"].as_str()),
        ("1 3\nLLX\n", Some("1")),
        "{}",
        ran.stderr
    );
}

fn assert_language(tool: &str, name: &str, text: &str, flags: &str) {
    if have(&[tool]) {
        assert_runs(Sandbox::new().write(name, text), &format!("{name} {flags}"));
    }
}

#[test]
fn c_cpp_rust_python_java_and_javascript_run() {
    assert_language("gcc", "a.c", C, "");
    assert_language("g++", "a.cc", C, "");
    assert_language(
        "rustc",
        "3197-백조.rs",
        "fn main() { println!(\"{}\", std::io::read_to_string(std::io::stdin()).unwrap().contains('X') as u8) }",
        "",
    );
    assert_language("python3", "a.py", PYTHON, "");
    assert_language("python3", "a.txt", PYTHON, "--lang python");
    assert_language("javac", "Main.java", &format!("public class Main {{ {JAVA_MAIN} }}"), "");
    assert_language(
        "node",
        "a.js",
        "console.log(+require('fs').readFileSync('/dev/stdin').includes('X'))",
        "",
    );
}

#[cfg(feature = "full-tests")]
#[test]
fn go_and_pypy_run() {
    let go = "package main\nimport (\"bytes\"; \"fmt\"; \"io\"; \"os\")\nfunc main() { text, _ := io.ReadAll(os.Stdin); if bytes.ContainsRune(text, 'X') { fmt.Println(1) } else { fmt.Println(0) } }";
    assert_language("go", "a_test.go", go, "");
    let pypy = format!("import __pypy__\n{PYTHON}");
    assert_language("pypy3", "a.py", &pypy, "--lang pypy");
    assert_language("pypy3", "a.py", &format!("#!/usr/bin/env pypy3\n{pypy}"), "");
    let sandbox = Sandbox::new();
    sandbox
        .write("a.go", "package main\nfunc main() { var a []int; a[0] = 1 }")
        .run("replay swans 1 a.go")
        .exits(1)
        .says("runtime-error (panic)");
    sandbox
        .write("a.py", "[][0]")
        .run("replay swans 1 a.py --lang pypy")
        .exits(1)
        .says("runtime-error (IndexError)");
}

#[cfg(feature = "full-tests")]
#[test]
fn kotlin_runs_warm_with_fresh_globals() {
    let kotlin = "package boj\nvar runs = 0\nfun main() {\n    readln()\n    val lake = generateSequence(::readLine).joinToString()\n    \
                  println(runs++ + if ('X' in lake) 1 else 0)\n    kotlin.system.exitProcess(0)\n}\n";
    assert_language("kotlinc", "my-lake.kt", kotlin, "");
    let sandbox = Sandbox::new();
    sandbox.write("a.kt", "fun main() {\n    IntArray(0)[1]\n}\n");
    sandbox.run("replay swans 1 a.kt").exits(1).says("ArrayIndexOutOfBoundsException").says("a.kt:2");
    sandbox.write("a.kt", "fun start() {}\n").run("replay swans 1 a.kt").exits(2).says("exactly one `main`");
}

#[test]
fn java_takes_any_file_class_and_package() {
    if !have(&["javac"]) {
        return;
    }
    for (name, text) in [
        ("3197 백조의 호수.java", format!("package boj.골드;\npublic class 백조의_호수 {{ {JAVA_MAIN} }}")),
        ("Other.java", format!("class Point {{}}\nclass Solver {{ {JAVA_MAIN} }}")),
        ("Main.java", format!("public class Problem {{ static class Inner {{ {JAVA_MAIN} }} }}")),
    ] {
        let sandbox = Sandbox::new().with_env("LC_ALL", "C");
        assert_runs(sandbox.write(name, text), &format!("'{name}'"));
    }
    Sandbox::new()
        .write("A.java", "class A {}")
        .run("fuzz swans A.java")
        .exits(2)
        .says("public static void main");
}

#[test]
fn java_s_garbage_does_not_pass_the_memory_limit_on_a_large_machine() {
    if !have(&["javac"]) {
        return;
    }
    let sandbox = Sandbox::new();
    let run_flags = "['-XX:MaxRAM=64g', '-XX:+UseSerialGC', '-XX:NewRatio=6', '-XX:MinHeapFreeRatio=20']";
    sandbox.write(".config/banrye/languages.toml", format!("[java]\nrun_flags = {run_flags}"));
    let churn = "int[][] live = new int[320][]; for (int i = 0; i < 20000; i++) live[i % 320] = new int[1 << 14]; System.out.println(live[0][0]);";
    sandbox.write(
        "Main.java",
        format!("public class Main {{ public static void main(String[] a) {{ {churn} }} }}"),
    );
    sandbox.run("replay swans tiny-2-0 Main.java --memory-limit 128M --time-limit 30s").exits(0);
}

#[test]
fn every_encoding_and_line_end_builds() {
    // "// 호수" and "# 호수", with the word in CP949.
    let cp949 = |comment: &str, text: &str| {
        [comment.as_bytes(), b" \xc8\xa3\xbc\xf6\r\n", text.replace('\n', "\r\n").as_bytes()].concat()
    };
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let java = format!("public class Main {{ {JAVA_MAIN} }}");
    for (tool, name, comment, text) in [
        ("gcc", "a.c", "//", C),
        ("python3", "a.py", "# -*- coding: cp949 -*-\n#", PYTHON),
        ("javac", "Main.java", "//", &java),
    ] {
        for bytes in [cp949(comment, text), utf16(text), format!("\u{feff}{text}").into_bytes()]
            .into_iter()
            .filter(|_| have(&[tool]))
        {
            let (sandbox, name) =
                (Sandbox::new().with_env("LC_ALL", "C"), format!("내 \"풀이\"/it's {name}"));
            assert_runs(sandbox.write(&name, bytes), &shell_words::quote(&name));
        }
    }
}

#[test]
fn two_programs_with_one_file_name_never_share_a_build() {
    if !have(&["javac"]) {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("a/Main.java", format!("public class Main {{ {JAVA_MAIN} }}"));
    sandbox.write(
        "b/Main.java",
        "public class Main { public static void main(String[] a) { System.out.println(0); } }",
    );
    assert_runs(&sandbox, "a/Main.java --ref b/Main.java");
}

#[test]
fn only_a_changed_source_header_or_flag_builds_again() {
    if !have(&["g++"]) {
        return;
    }
    let sandbox = Sandbox::new().with_own_cache();
    sandbox.write(
        "my code/a.cpp",
        "#include <cstdio> // encoding: utf-8\n#include \"lib/answer.h\" // not <answer.h>\nint main() { printf(\"%d\", ANSWER); }",
    );
    let replay = || sandbox.run("replay swans tiny-2-0 'my code/a.cpp'");
    sandbox
        .write("my code/lib/answer.h", "#include \"deep.h\"")
        .write("my code/lib/deep.h", "#define ANSWER 0");
    replay().exits(0).says("building");
    replay().exits(0).never_says("building");
    sandbox.write("my code/lib/deep.h", "#define ANSWER 7");
    replay().exits(1).says("building");
    sandbox.write(".config/banrye/languages.toml", "[cpp]\nflags = ['-O1']");
    replay().exits(1).says("building");
    assert_eq!(sandbox.tree("my code").len(), 3);
}

#[test]
fn modules_beside_the_source_are_found() {
    if !have(&["rustc", "python3"]) {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox
        .write("src/a.rs", "mod util; // helpers\nfn main() { println!(\"{}\", util::ANSWER) }")
        .write("src/util.rs", "pub const ANSWER: u8 = 0;");
    sandbox.run("replay swans tiny-2-0 src/a.rs").exits(0);
    sandbox.write("src/util.rs", "pub const ANSWER: u8 = 1;").run("replay swans tiny-2-0 src/a.rs").exits(1);
    assert_runs(sandbox.write("src/a.py", "import util").write("src/util.py", PYTHON), "src/a.py");
    assert_eq!(sandbox.tree("src").len(), 4);
    sandbox.run("fuzz swans src/a.py --cases 1 --no-replay --run night").exits(0);
    sandbox
        .write("src/util.py", "print(1)")
        .run("fuzz swans src/a.py --run night")
        .exits(2)
        .says("the solution has changed");
    sandbox.write("src/b.py", "print(open(__file__[:-4] + 'answer').read())").write("src/answer", "0");
    sandbox.run("replay swans tiny-2-0 src/b.py").exits(0);
}

#[test]
fn a_python_file_may_be_named_like_a_standard_module() {
    if have(&["python3"]) {
        let sandbox = Sandbox::new();
        sandbox
            .write("struct.py", "raise SystemExit(1)")
            .write("heapq.py", format!("from heapq import heappush\n{PYTHON}"));
        assert_runs(&sandbox, "heapq.py");
    }
}

#[test]
fn cpp_17_and_20_both_build_with_the_judge_s_defines() {
    if !have(&["g++"]) {
        return;
    }
    let guard = "#if !defined(ONLINE_JUDGE) || !defined(BOJ)\n#error local\n#endif\n";
    assert_runs(Sandbox::new().write("a.cpp", format!("{guard}int concept;\n{C}")), "a.cpp");
    assert_runs(
        Sandbox::new().write("a.cpp", format!("template <class T> concept Any = true;\n{C}")),
        "a.cpp",
    );
}

#[test]
fn a_compile_error_and_a_missing_compiler_exit_with_2() {
    if !have(&["g++", "python3"]) {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox
        .write("bad.cpp", "int main() { retrun 0; }")
        .run("fuzz swans bad.cpp")
        .exits(2)
        .says("bad.cpp:1:14: error");
    sandbox
        .write("bad.py", "print(")
        .run("fuzz swans bad.py")
        .exits(2)
        .says("SyntaxError")
        .says("\"bad.py\"");
    sandbox
        .with_env("PATH", "/nowhere")
        .run("fuzz swans bad.cpp")
        .exits(2)
        .says("g++")
        .says("apt install g++");
}

#[test]
fn the_table_can_be_extended() {
    let sandbox = Sandbox::new().with_env("BANRYE_LANGUAGES", "mine.toml");
    sandbox.write(
        "mine.toml",
        "[shell]\nextensions = ['sh']\ninterpreter = 'sh'\nrun = ['{interpreter}', '{source}']\n",
    );
    assert_runs(sandbox.write("a.sh", "grep -q X && echo 1 || echo 0"), "a.sh");
    sandbox
        .write("mine.toml", "[cpp]\nflag = []")
        .run("list")
        .exits(2)
        .says("mine.toml: [cpp]: unknown field `flag`");
}

#[test]
fn sanitizers_show_their_report() {
    if !have(&["g++", "rustc"]) {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("a.cpp", "#include <cstdio>\nint main(int n, char **) { int *a = new int[3](); volatile int at = n + 2; printf(\"%d\", a[at] * 0); a[at] = 1; }");
    sandbox.write("a.rs", "fn main() { println!(\"{}\", std::env::args().count() as u8 + 255) }");
    for (name, words) in [("a.cpp", "a.cpp:2"), ("a.rs", "attempt to add with overflow")] {
        sandbox.run(&format!("fuzz swans {name} --cases 2 --no-replay")).exits(0);
        sandbox
            .run(&format!("fuzz swans {name} --cases 2 --no-replay --sanitize"))
            .exits(1)
            .says(words)
            .says(&format!("{name} --sanitize"));
    }
}

#[test]
fn a_program_that_reads_a_file_is_told_so_and_then_fed() {
    if !have(&["gcc", "python3"]) {
        return;
    }
    let c = C.replace("{ int ice", "{ freopen(\"input/3197.txt\", \"r\", stdin); int ice");
    for (name, text) in [("a.c", c), ("a.py", PYTHON.replace("sys.stdin", "open('input/3197.txt')"))] {
        let sandbox = Sandbox::new();
        sandbox.write(name, text).write("input/3197.txt", "mine");
        sandbox.run(&format!("fuzz swans {name}")).exits(1).says("add --input-file input/3197.txt");
        assert_runs(&sandbox, &format!("{name} --input-file input/3197.txt"));
        assert_eq!(sandbox.read("input/3197.txt"), "mine");
    }
    let sandbox = Sandbox::new();
    sandbox.write("a.py", PYTHON.replace("()))", "()), file=open('output.txt', 'w'))"));
    sandbox.run("fuzz swans a.py").exits(1).says("add --output-file output.txt");
    assert_runs(&sandbox, "a.py --output-file output.txt");
    assert!(!sandbox.path("output.txt").exists());
    sandbox.run("fuzz swans a.py --input-file /tmp/input.txt").exits(2).says("relative");
    sandbox.write("a.py", PYTHON.replace("sys.stdin", "open('/no/input.txt')"));
    sandbox.run("fuzz swans a.py").exits(1).says("make it read standard input").never_says("--input-file");
    for name in ["dev/stdin", "./dev/stdin"] {
        sandbox.write("a.py", PYTHON.replace("sys.stdin", &format!("open('{name}')")));
        assert_runs(&sandbox, "a.py");
    }
}

#[test]
fn a_language_s_bonus_gives_way_to_exact_limits() {
    if !have(&["python3"]) {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.py",
        "import time\nkept = b'x' * (300 << 20)\nwhile time.process_time() < 1.2: pass\nprint(0)",
    );
    sandbox.run("replay swans tiny-2-0 a.py").exits(0);
    let passed =
        sandbox.run("fuzz swans a.py --cases 1 --json").exits(0).says(" of 5 s (tiny-").says(" of 544 MB");
    assert!((300 << 20..400 << 20).contains(&passed.json()["peak_bytes"].as_u64().unwrap()));
    sandbox
        .run("replay swans tiny-2-0 a.py --time-limit 1s")
        .exits(1)
        .says("endless loop")
        .never_says("pypy");
    sandbox
        .run("replay swans solid-20-0 a.py --time-limit 1s")
        .exits(1)
        .says("time-limit")
        .says("--lang pypy");
    sandbox.run("replay swans tiny-2-0 a.py --memory-limit 256M").exits(1).says("memory-limit");
}
