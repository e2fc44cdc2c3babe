"""Moves a problem with its corpus and a run folder between systems: `leave FOLDER` on one, `arrive FOLDER` on another.

`paste FOLDER` gives PowerShell the commands that a run on Windows has printed.
"""

import json
import os
import sys
from pathlib import Path

from support import SUM, TWO_ONES, Ran, Sandbox

SOLUTION = "it's $x, 풀이.py"
FIRST_CASES, ALL_CASES = 60, 120
# The changed samples and the module take part in what a journal knows the run by.
FILES = {
    "합/gen.py": "import sys\nseed = int(sys.argv[1])\nprint(2)\nprint(seed % 2, seed // 2 % 2)\n",
    "합/validator.py": "n = int(input())\nassert len(input().split()) == n >= 1\n",
    "합/brute.py": SUM,
    "합/tests/1.in": "3\n1 2 3\n",
    "합/tests/1.out": "6\n",
    "adding.py": "def total(words):\n    return sum(set(map(int, words)))\n",
    SOLUTION: "from adding import total\ninput()\nprint(total(input().split()))\n",
}


def fuzz(box, run, cases):
    return box.run("fuzz", "합", SOLUTION, "--seed", 3, "--keep-going", "--json", "--run", run, "--cases", cases)


def leave(box):
    for name, text in FILES.items():
        box.write(name, text)
    fuzz(box, "run", FIRST_CASES).exits(1)


def arrive(box):
    saved = sorted(box.folder.glob("합/corpus/*/*.in"))
    assert TWO_ONES in [path.read_bytes().replace(b"\r\n", b"\n") for path in saved], saved
    box.run("corpus", "verify", "합").exits(0)
    box.run("test", "합", SOLUTION).exits(1).says("wrong-answer").never_says("warning")
    box.run("test", "합", "합/brute.py").exits(0)
    for finding in box.run("report", "run", "--json").exits(0).json()["findings"]:
        assert (box.folder / finding["path"]).is_file(), finding
        quoted = "'it''s $x, 풀이.py'" if os.name == "nt" else r"'it'\''s $x, 풀이.py'"
        assert quoted in finding["retest"], finding
    box.run("corpus", "merge", "run", "--corpus", "합/corpus").exits(0)
    assert sorted(box.folder.glob("합/corpus/*/*.in")) == saved, "a converted case was taken for a new one"

    def results(ran):
        summary = ran.exits(1).json()
        return summary["cases"], summary["cells"], [group["count"] for group in summary["groups"]]

    continued = results(fuzz(box, "run", ALL_CASES).says("continuing"))
    assert continued == results(fuzz(box, "whole", ALL_CASES)), continued


def paste(box):
    finding = json.loads(box.read("run/journal.json"))["summary"]["findings"][0]
    for command in (finding["replay"], finding["retest"]):
        Ran(box.start("pwsh", "-NoProfile", "-Command", command)).exits(1).says("wrong-answer")


{"leave": leave, "arrive": arrive, "paste": paste}[sys.argv[1]](Sandbox(Path(sys.argv[2])))
