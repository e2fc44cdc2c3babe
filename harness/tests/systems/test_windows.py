"""What only Windows has: jobs, status codes, launchers, its console, and files that cannot be replaced while open."""

import ctypes
import json
import os
import signal
import subprocess
import sys
import time
import unittest
from pathlib import Path

from support import FIXTURES, IS_WINDOWS, SUM, SUM_OF_DISTINCT, Ran, Scene, wait_until

PASSES = None
# A mode of the fixture, its verdict on the simplest lake, the cause, and words that the report must have.
MISBEHAVING = [
    ("loops", "time-limit", None, "exceeded the limit of 1 s"),
    ("loops_with_children", "time-limit", None, "exceeded the limit of 1 s"),
    ("sleeps", "time-limit", None, "the limit of 1 s"),
    ("stops_itself", "time-limit", None, "the limit of 1 s"),
    ("leaves_children", PASSES, None, "passed"),
    ("locks_a_file", PASSES, None, "passed"),
    ("never_reads", PASSES, None, "passed"),
    ("floods_stdout", "output-limit", None, "8 MB of output"),
    ("floods_stderr", "output-limit", None, "256 MB of standard error"),
    ("echoes", "wrong-answer", None, "yyyy..."),
    ("closes_streams", "wrong-answer", None, "printed nothing"),
    ("silent", "wrong-answer", None, "printed nothing"),
    ("invalid_utf8", "wrong-answer", None, r"\xff\xfe\x1b[2J\x07"),
    ("crashes_after_answer", "runtime-error", "STATUS_ACCESS_VIOLATION", "simplest input"),
    ("divides_by_zero", "runtime-error", "STATUS_INTEGER_DIVIDE_BY_ZERO", "simplest input"),
    ("overflows_stack", "runtime-error", "STATUS_STACK_OVERFLOW", "probably a stack overflow"),
    ("exits_with_3", "runtime-error", "exit code 3", "simplest input"),
    ("exits_with_minus_1", "runtime-error", "exit code -1", "simplest input"),
    ("allocates", "memory-limit", None, "the limit is 128 MB"),
    ("child_allocates", "memory-limit", None, "the limit is 128 MB"),
]


def is_wine():
    return hasattr(ctypes.WinDLL("ntdll"), "wine_get_version")


def is_alive(pid):
    synchronize, timed_out = 0x100000, 0x102
    kernel = ctypes.WinDLL("kernel32")
    handle = kernel.OpenProcess(synchronize, False, pid)
    try:
        return bool(handle) and kernel.WaitForSingleObject(handle, 0) == timed_out
    finally:
        kernel.CloseHandle(handle)


@unittest.skipUnless(IS_WINDOWS, "needs Windows")
class Windows(Scene):
    def build_the_misbehaving(self, *flags):
        self.need("gcc")
        self.box.compile((FIXTURES / "misbehaving/windows.c").read_text(), "bad.exe", "-std=gnu11", *flags)
        self.box.env["PIDS"] = str(self.box.write("pids", "").folder / "pids")

    def pids(self):
        return [int(word) for word in self.box.read("pids").split()]

    def fuzz(self, mode, *flags):
        limits = ["--memory-limit", "128M", "--stack", "16M", "--no-replay"]
        return ["fuzz", "swans", "--cmd", rf".\bad.exe {mode}", "--cases", 2, *limits, *flags]

    def test_each_misbehaving_program_gets_its_verdict_and_leaves_nothing(self):
        self.build_the_misbehaving(f"-Wl,--stack,{16 << 20}")
        for mode, verdict, cause, words in MISBEHAVING:
            with self.subTest(mode):
                self.box.write("pids", "")
                time_limit = "1s" if verdict == "time-limit" else "20s"
                ran = self.box.run(*self.fuzz(mode, "--time-limit", time_limit, "--json"))
                ran.exits(0 if verdict is PASSES else 1).says(words).never_says("\x1b")
                if verdict:
                    finding = ran.finding()
                    self.assertEqual((finding["verdict"], finding["cause"]), (verdict, cause), ran.stderr)
                self.assertTrue(self.pids())
                self.assertEqual(list(filter(is_alive, self.pids())), [])
                self.assertEqual(os.listdir(self.box.temporary), [])
        self.box.run(*self.fuzz("fails_assert", "--time-limit", "20s")).exits(1).says("runtime-error").says("Assertion")

    def test_nothing_outlives_a_killed_banrye(self):
        self.build_the_misbehaving()
        harness = self.box.start("banrye", *self.fuzz("loops_with_children", "--time-limit", "50s", "--jobs", 1))
        wait_until("the program has its children", lambda: len(self.pids()) >= 3)
        self.assertTrue(all(map(is_alive, self.pids())))
        harness.kill()
        killed = time.monotonic()
        Ran(harness)
        wait_until("all are gone", lambda: not any(map(is_alive, self.pids())))
        self.assertLess(time.monotonic() - killed, 30, "the fixture ends by itself after a minute")

    def test_an_overflow_of_the_linker_s_small_stack_is_no_verdict(self):
        self.build_the_misbehaving()
        ran = self.box.run(*self.fuzz("overflows_stack", "--time-limit", "20s"))
        ran.exits(3).says("2048 KB that its executable was linked with").never_says("runtime-error")

    def test_a_recursion_that_node_s_own_stack_cannot_hold_is_no_verdict(self):
        self.need("node")
        self.box.write("a.js", "const down = (n) => (n ? down(n - 1) + 0 : 0);\nconsole.log(down(1000000));\n")
        replay = ["replay", "swans", "tiny-2-0", "a.js", "--time-limit", "20s"]
        self.box.run(*replay).exits(3).says("that its executable was linked with")
        self.box.run(*replay, "--stack", "512K").exits(1).says("RangeError")

    def test_a_missing_dll_is_no_verdict(self):
        self.need("gcc")
        self.box.compile("int answer(void) { return 0; }", "gone.dll", "-shared")
        self.box.compile("int answer(void);\nint main(void) { return answer(); }", "a.exe", "gone.dll")
        (self.box.folder / "gone.dll").unlink()
        self.box.run("replay", "swans", 1, "a.exe").exits(2).says("a DLL that it needs is missing")

    def test_the_console_s_interrupts_stop_a_run_in_order(self):
        self.build_the_misbehaving()
        # Wine cannot send Ctrl-Break.
        for event in [signal.CTRL_C_EVENT] + ([] if is_wine() else [signal.CTRL_BREAK_EVENT]):
            with self.subTest(event):
                self.box.write("pids", "")
                command = self.fuzz("loops", "--time-limit", "50s", "--jobs", 1, "--run", f"run{event}")
                console = [sys.executable, Path(__file__).with_name("console.py"), "interrupt", int(event)]
                ran = Ran(self.box.start(*console, "banrye", *command, creationflags=subprocess.CREATE_NO_WINDOW))
                ran.exits(130).says("interrupted").says("banrye fuzz swans").never_says("time-limit:")
                self.assertEqual(list(filter(is_alive, self.pids())), [])

    def test_the_console_gets_colours_and_hangul(self):
        self.box.with_sums().write("합.py", SUM_OF_DISTINCT)
        self.box.env.pop("NO_COLOR", None)
        console = [sys.executable, Path(__file__).with_name("console.py"), "show"]
        command = ["banrye", "fuzz", ".", "합.py", "--cases", 300, "--seed", 1]
        screen = Ran(self.box.start(*console, *command, creationflags=subprocess.CREATE_NO_WINDOW)).exits(1).json()
        self.assertIn("합", screen["text"])
        if is_wine():
            # Its console claims to know escape codes, and then shows them.
            self.assertIn("\x1b[31mwrong-answer", screen["text"])
        else:
            self.assertNotIn("\x1b", screen["text"])
            self.assertIn("wrong-answer", screen["red"])

    def test_python_is_found_through_its_launcher_behind_the_store_s_stand_in(self):
        self.need("gcc")
        self.box.with_sums().write("a.py", SUM_OF_DISTINCT).write("bin/py.bat", f'@"{sys.executable}" %*\r\n')
        self.box.compile("int main(void) { return 9009; }", "bin/python.exe")
        self.box.env["PATH"] = str(self.box.folder / "bin")
        self.box.run("fuzz", ".", "a.py", "--cases", 300, "--seed", 1).exits(1).says("wrong-answer")
        (self.box.folder / "bin/py.bat").unlink()
        self.box.run("fuzz", ".", "a.py").exits(2).says("python or py or python3, which is not on PATH")

    def test_arguments_reach_a_program_and_a_batch_file_whole(self):
        self.box.write("input.fmt", "x: 0..1\n").write("tests/1.in", "0\n").write(
            "echo.py", "import json, sys\nprint(json.dumps(sys.argv[1:]))\n"
        )
        self.box.write("echo.bat", f'@"{sys.executable}" echo.py %*\r\n')
        lines = {
            """python echo.py 'a "b' 'c d\\' '' 한글 *""": ['a "b', "c d\\", "", "한글", "*"],
            r".\echo.bat 'a & b' 'c>d'": ["a & b", "c>d"],
        }
        for line, words in lines.items():
            self.box.write("tests/1.out", json.dumps(words))
            self.box.run("test", ".", "--cmd", line, "--time-limit", "20s").exits(0)
        self.box.run("test", ".", "--cmd", r".\echo.bat %PATH%").exits(2).says("safely")

    def test_wildcards_are_expanded(self):
        self.box.write("a1.in", "1\n5\n").write("a2.in", "2\n5 6\n")
        expanded = self.box.run("draft", "a*.in").exits(0).stdout
        self.assertEqual(expanded, self.box.run("draft", "a1.in", "a2.in").stdout)

    def test_a_journal_is_replaced_although_it_is_open_for_a_while(self):
        self.box.with_sums().write("a.py", SUM)
        command = ["fuzz", ".", "a.py", "--run", "run", "--json"]
        self.box.run(*command, "--cases", 5).exits(0)
        with open(self.box.folder / "run/journal.json", "rb"):
            harness = self.box.start("banrye", *command, "--cases", 10)
            wait_until("it waits with its draft", lambda: list(self.box.folder.glob("run/.draft-*")))
        self.assertEqual(Ran(harness).exits(0).json()["cases"], 10)
        self.assertEqual(json.loads(self.box.read("run/journal.json"))["summary"]["cases"], 10)

    def test_the_clock_is_named_and_a_narrow_long_is_pointed_out(self):
        self.need("gcc")
        self.box.write("input.fmt", "x: 100000..100000\n").write("brute.py", "print(int(input()) ** 2)\n")
        self.box.write(
            "a.c", '#include <stdio.h>\nint main(void) { long x; scanf("%ld", &x); printf("%ld", x * x); }\n'
        )
        ran = self.box.run("fuzz", ".", "a.c", "--cases", 5).exits(1).says("32 bits on Windows")
        self.assertEqual("the wall clock is used" in ran.stderr, is_wine())
