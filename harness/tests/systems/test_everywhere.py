"""The main jobs, as they must work on every system."""

import json
import os
import shutil

from support import FIXTURES, PROJECT, SUM, SUM_OF_DISTINCT, TWO_ONES, Ran, Scene, wait_until

C_SUM_OF_DISTINCT = """#include <stdio.h>
int main(void) {
    int n, value, sum = 0, seen[10] = {0};
    for (scanf("%d", &n); n--; seen[value] = 1) scanf("%d", &value), sum += seen[value] ? 0 : value;
    printf("%d\\n", sum);
}
"""
# Each prints the sum as contestants would.
WARM = {
    "a.py": ("python", SUM),
    "a.js": (
        "node",
        "const file = process.platform === 'linux' ? '/dev/stdin' : './input.txt';\n"
        "const [, line] = require('fs').readFileSync(file, 'utf8').split('\\n');\n"
        "console.log(line.split(' ').reduce((sum, word) => sum + Number(word), 0));\n",
    ),
    "A.java": (
        "javac",
        "public class A { public static void main(String[] args) {\n"
        "java.util.Scanner in = new java.util.Scanner(System.in); int sum = 0;\n"
        "for (int n = in.nextInt(); n > 0; n--) sum += in.nextInt();\n"
        "System.out.println(sum); System.exit(0); } }\n",
    ),
}


class Everywhere(Scene):
    def assert_found_shrunk_saved_and_replayed(self, name):
        finding = self.box.run("fuzz", ".", name, "--cases", 300, "--seed", 1, "--json").finding()
        self.assertEqual((finding["verdict"], self.box.read(finding["path"])), ("wrong-answer", TWO_ONES))
        self.assertEqual(self.box.read(finding["path"].removesuffix("in") + "out"), b"2\n")
        self.box.run("replay", ".", finding["seed"], name).exits(1).says("wrong-answer")
        self.box.run("test", ".", name).exits(1)
        self.box.run("test", ".", "brute.py").exits(0)

    def test_the_built_in_solvers_agree(self):
        summary = self.box.run("fuzz", "--cases", 3000, "--max-size", 100, "--json").exits(0).json()
        self.assertEqual((summary["cases"], summary["findings"]), (3000, []))

    def test_a_faulty_python_solution_with_a_hangul_name(self):
        self.box.with_sums().write("합.py", SUM_OF_DISTINCT.replace("\n", "\r\n"))
        self.assert_found_shrunk_saved_and_replayed("합.py")

    def test_a_faulty_executable(self):
        self.need("gcc")
        self.box.with_sums().compile(C_SUM_OF_DISTINCT, "틀린 풀이.exe")
        self.assert_found_shrunk_saved_and_replayed("틀린 풀이.exe")

    def test_a_faulty_cpp_source_with_headers_beside_it(self):
        self.need("g++")
        self.box.with_sums().write("read.h", "int next() { int value; std::cin >> value; return value; }\n")
        self.box.write("library/all", "#define ALL(range) range.begin(), range.end()\n")
        self.box.write(
            "합.cpp",
            '#include <bits/stdc++.h>\n#include <library/all>\n#include "read.h"\n'
            "int main() { std::set<int> seen; for (int n = next(); n--;) seen.insert(next());\n"
            'printf("%.0Lf\\n", std::accumulate(ALL(seen), 0.0L) * std::__gcd(1, 2)); }\n',
        )
        self.assert_found_shrunk_saved_and_replayed("합.cpp")
        self.box.run("test", ".", "합.cpp").never_says("building")
        self.box.write("read.h", "int next() { return 0; }\n").run("test", ".", "합.cpp").says("building")

    def test_the_stack_is_the_judge_s(self):
        self.need("gcc")
        self.box.write(
            "deep.c",
            "#include <stdio.h>\n"
            "int down(int n) { volatile char a[1000]; a[n % 1000] = 0; return n ? down(n - 1) + a[n % 1000] : 0; }\n"
            'int main(void) { printf("%d\\n", down(100000)); }\n',
        )
        replay = ["replay", "swans", "tiny-2-0", "deep.c", "--time-limit", "20s"]
        self.box.run(*replay).exits(0)
        self.box.run(*replay, "--stack", "8M").exits(1)

    def test_a_problem_folder_of_programs(self):
        self.need("gcc")
        generator = "import random, sys\nrandom.seed(sys.argv[1])\nn = random.randint(1, 5)\n"
        self.box.write("합/gen.py", generator + "print(n)\nprint(*random.choices(range(4), k=n))\n")
        self.box.write("합/validator.py", "import sys\nassert b'\\r' not in sys.stdin.buffer.read()\n")
        self.box.write("합/brute.py", SUM).write("합/sol.py", SUM_OF_DISTINCT)
        self.box.write(
            "합/checker.c",
            "#include <stdio.h>\n"
            'int number(char *path) { int value = -1; fscanf(fopen(path, "r"), "%d", &value); return value; }\n'
            "int main(int count, char **paths) { return number(paths[2]) != number(paths[3]); }\n",
        )
        finding = self.box.run("fuzz", "합", "--cases", 100, "--seed", 1, "--json").finding()
        self.assertEqual(finding["verdict"], "wrong-answer")
        self.assertNotIn(b"\r", self.box.read(finding["path"]))
        self.box.run("fuzz", "합", "합/brute.py", "--cases", 20).exits(0)

    def test_line_ends_are_no_difference_even_to_an_exact_comparison(self):
        self.box.write("a.py", "print(1)\nprint(2)\n").write("a1.in", "0\n").write("a1.out", "1\n2\n")
        self.box.run("test", "a.py", "--compare", "exact").exits(0)

    def test_runners_that_need_no_fork_stay_warm(self):
        self.box.with_sums()
        for name, (tool, text) in WARM.items():
            with self.subTest(name):
                self.need(tool)
                self.box.write(name, text)
                ran = self.box.run("fuzz", ".", name, "--cases", 100, "--time-limit", "20s", "--json").exits(0)
                self.assertEqual(ran.never_says("new process").json()["cases"], 100)

    def test_a_warm_python_keeps_its_process(self):
        self.box.write("input.fmt", "x: 0..1000000\n")
        self.box.write("a.py", "print(input())\n").write("brute.py", "print(int(input()))\n")
        hook = "import os\nwith open(os.environ['STARTS'], 'a') as log: log.write('.')\n"
        self.box.write("hooks/sitecustomize.py", hook)
        self.box.env |= {"PYTHONPATH": str(self.box.folder / "hooks"), "STARTS": str(self.box.folder / "starts")}
        self.box.run("fuzz", ".", "a.py", "--cases", 300, "--jobs", 1, "--time-limit", "20s").exits(0)
        self.assertLess(len(self.box.read("starts")), 30)

    def test_an_interactive_pair(self):
        self.box.run("new", "놀이", "--interactor").exits(0)
        finding = self.box.run("fuzz", "놀이", "놀이/sol.py", "--cases", 200, "--seed", 1, "--json").finding()
        self.assertEqual(finding["verdict"], "wrong-answer")
        shutil.copy(FIXTURES / "interactive/interactor.py", self.box.folder)
        self.box.write("input.fmt", "secret: 50..50\n")
        pairs = [
            ("input()\nprint(50, flush=True)\ninput()\n", 0, "passed"),
            ("input()\n", 1, "wrong-answer"),
            ("input()\nprint(49, flush=True)\ninput()\n[][0]\n", 1, "IndexError"),
            ("import os\ninput()\nout = open(os.dup(1), 'w')\nout.write('50\\n')\ninput()\n", 1, "flush"),
        ]
        for text, code, words in pairs:
            with self.subTest(text):
                self.box.write("a.py", text).run("replay", ".", 1, "a.py", "--time-limit", "2s").exits(code).says(words)

    def test_a_killed_run_goes_on_where_it_was(self):
        slow = "import time\ntime.sleep(0.02)\n" + SUM
        self.box.with_sums().write("a.py", slow)
        command = ["fuzz", ".", "a.py", "--run", "밤", "--seed", 5, "--json"]
        journal = self.box.folder / "밤/journal.json"

        def cases():
            try:
                return json.loads(journal.read_bytes())["summary"]["cases"]
            except OSError:
                return 0

        harness = self.box.start("banrye", *command, "--cases", 1000000)
        wait_until("some cases are in the journal", cases)
        self.box.run(*command, "--cases", 1000000).exits(2).says("another banrye is running")
        self.box.run("report", "밤").says("is still running")
        harness.kill()
        Ran(harness)
        done = cases()
        ran = self.box.run(*command, "--cases", done + 20).exits(0).says("continuing")
        self.assertEqual(ran.json()["cases"], done + 20)
        wait_until("the scratch folders are gone", lambda: not os.listdir(self.box.temporary))

    def test_the_first_commands_of_the_readme(self):
        self.need("g++")
        shutil.copytree(
            PROJECT / "examples/contest", self.box.folder, copy_function=shutil.copyfile, dirs_exist_ok=True
        )
        self.box.run("test", "a.cpp").exits(0)
        draft = self.box.run("draft", "a.txt", "a1.in", "a2.in").exits(0).stdout
        # Windows PowerShell redirects in UTF-16.
        (self.box.folder / "a.fmt").write_text(draft, encoding="utf-16")
        finding = self.box.run("fuzz", "a.cpp", "--seed", 1, "--cases", 500, "--json").finding()
        self.assertEqual(finding["verdict"], "wrong-answer")
