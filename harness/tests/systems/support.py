"""Runs the `banrye` that is on PATH, in a folder of its own."""

import atexit
import json
import os
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[3]
FIXTURES = PROJECT / "harness/tests/fixtures"
IS_WINDOWS = os.name == "nt"
# Every path has Hangul and a space in it, as under the home of a Korean user.
HOME = Path(tempfile.mkdtemp(prefix="홍 길동"))
atexit.register(shutil.rmtree, HOME, ignore_errors=True)

NUMBERS = "n: 1..6\na[n]: 0..9\n"
SUM = "input()\nprint(sum(map(int, input().split())))\n"
# Its smallest counterexample is two ones.
SUM_OF_DISTINCT = "input()\nprint(sum(set(map(int, input().split()))))\n"
TWO_ONES = b"2\n1 1\n"


def wait_until(what, condition):
    """The deadline is only there to end a broken test."""
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.05)


class Ran:
    def __init__(self, process):
        stdout, stderr = process.communicate(timeout=600)
        self.code, self.stdout, self.stderr = process.returncode, stdout.decode(), stderr.decode()
        self.text = self.stdout + self.stderr
        assert "panicked at harness" not in self.text, self.text

    def exits(self, code):
        assert self.code == code, f"exit {self.code}, not {code}:\n{self.text}"
        return self

    def says(self, words):
        assert words in self.text, f"no {words!r} in:\n{self.text}"
        return self

    def never_says(self, words):
        assert words not in self.text, f"{words!r} in:\n{self.text}"
        return self

    def json(self):
        return json.loads(self.stdout)

    def finding(self):
        return self.exits(1).json()["findings"][0]


class Sandbox:
    def __init__(self, folder=None):
        root = Path(tempfile.mkdtemp(dir=HOME))
        self.folder, self.temporary = Path(folder or root / "내 풀이"), root / "tmp"
        self.folder.mkdir(exist_ok=True)
        self.temporary.mkdir()
        (root / "languages.toml").write_text("")
        self.env = os.environ | dict.fromkeys(["TMPDIR", "TMP", "TEMP"], str(self.temporary))
        self.env |= {"BANRYE_CACHE": str(HOME / "cache"), "BANRYE_LANGUAGES": str(root / "languages.toml")}

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(text.encode())
        return self

    def read(self, name):
        return (self.folder / name).read_bytes()

    def with_sums(self):
        return self.write("input.fmt", NUMBERS).write("brute.py", SUM)

    def start(self, *words, **options):
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        program = shutil.which(words[0]) or words[0]
        return subprocess.Popen(
            [program, *map(str, words[1:])], cwd=self.folder, **{"env": self.env} | streams | options
        )

    def run(self, *arguments):
        return Ran(self.start("banrye", *arguments))

    def compile(self, source, name, *flags):
        """As a user would, outside banrye."""
        self.write("built.c", source)
        # MinGW cannot spell the sandbox's temporary folder.
        Ran(self.start("gcc", "-O1", "built.c", "-o", "built.exe", *flags, env=os.environ)).exits(0)
        (self.folder / "built.exe").replace(self.folder / name)
        (self.folder / "built.c").unlink()
        return self


class Scene(unittest.TestCase):
    def setUp(self):
        self.box = Sandbox()

    def need(self, *tools):
        for tool in tools:
            if not shutil.which(tool):
                assert "CI" not in os.environ, f"{tool} is not installed, and CI skips nothing"
                self.skipTest(f"needs {tool}")
