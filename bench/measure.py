#!/usr/bin/env python3
"""Measures the built-in solvers and the cases a second, each as a ratio within this one run.

It needs g++, javac, node and GNU time.
The peer is `stressed` if it is on PATH (cargo install stressed --version 1.1.2).
"""

import argparse
import json
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from large import print_table as print_large_cases

BASELINES = Path(__file__).resolve().parent / "baselines"
SOLVERS = {"swans": ["fast", "bisect", "naive"], "garden": ["fast", "dfs", "naive"]}
# An N that is a multiple of 4 gives a square grid, and in a garden ten sites.
# These gardens have 3+4 fluids, which give the most placements, except the last: its 5+5 give few.
FULL_SIZE = {
    "swans": ["solid-1500-4", "noise-1500-0", "open-1500-0", "snake-1500-0", "spiral-1500-0", "maze-1500-0"],
    "garden": ["open-50-4", "ponds-50-20", "corridor-50-4", "maze-50-0", "open-50-8"],
}
LADDERS = {"swans": ("solid", [10, 30, 100, 300, 1500]), "garden": ("open", [5, 12, 25, 50])}
SMALL_LAKES = ["--family", "uniform", "--max-size", "20"]
EDITS = 5

Command = list[str | Path]


class Bench:
    def __init__(self, banrye: Path, folder: Path) -> None:
        self.banrye, self.folder = banrye, folder

    def output(self, command: Command) -> str:
        return subprocess.run(command, cwd=self.folder, check=True, capture_output=True, text=True).stdout

    def compiled(self, name: str) -> Path:
        self.output(["g++", "-O2", "-w", BASELINES / f"{name}.cpp", "-o", name])
        return self.folder / name

    def case(self, problem: str, seed: str) -> Path:
        path = self.folder / "input"
        path.write_text(self.output([self.banrye, "gen", problem, seed]))
        return path

    def medians_ms(self, commands: list[Command], case: Path, rounds: int) -> list[float]:
        """Whole processes, taking turns so that noise falls on all alike. They must give one answer."""
        times: list[list[float]] = [[] for _ in commands]
        answers: set[bytes] = set()
        for _ in range(rounds):
            for command, own in zip(commands, times, strict=True):
                with open(case) as source:
                    start = time.perf_counter()
                    answers.add(subprocess.run(command, stdin=source, stdout=subprocess.PIPE, check=True).stdout)
                    own.append((time.perf_counter() - start) * 1000)
        if len(answers) != 1:
            raise SystemExit(f"the answers differ: {answers}")
        return [statistics.median(own) for own in times]

    def peak_mb(self, arguments: Command) -> float:
        """Through GNU time, since a child's peak starts at its parent's and Python's is larger."""
        self.output(["/usr/bin/time", "-f", "%M", "-o", "peak", self.banrye, *arguments])
        return int((self.folder / "peak").read_text()) / 1024

    def rate(self, arguments: Command, seconds: int) -> float:
        self.output([self.banrye, "fuzz", *arguments, "--cases", "1"])
        start = time.perf_counter()
        summary = json.loads(self.output([self.banrye, "fuzz", *arguments, "--for", str(seconds), "--json"]))
        return float(summary["cases"] / (time.perf_counter() - start))

    def launcher(self, name: str, command: Command) -> Path:
        path = self.folder / name
        path.write_text(f"#!/bin/sh\nexec {shlex.join(map(str, command))}\n")
        path.chmod(0o755)
        return path


def solvers(bench: Bench) -> None:
    print("| Input | C++ ms | fast ms | Ratio | Peak MB |\n|---|---|---|---|---|")
    for problem, seeds in FULL_SIZE.items():
        baseline, ratios = bench.compiled(problem), []
        for seed in seeds:
            case = bench.case(problem, seed)
            theirs, ours = bench.medians_ms([[baseline], [bench.banrye, "solve", problem]], case, 15)
            ratios.append(theirs / ours)
            peak = bench.peak_mb(["solve", problem, case])
            print(f"| {problem} `{seed}` | {theirs:.1f} | {ours:.1f} | {ratios[-1]:.1f}x | {peak:.1f} |")
        print(f"| {problem}, geometric mean | | | {statistics.geometric_mean(ratios):.1f}x | |")


def growth(bench: Bench) -> None:
    print("| Input | fast ms | bisect or dfs ms | naive ms |\n|---|---|---|---|")
    for problem, (family, sizes) in LADDERS.items():
        for size in sizes:
            commands: list[Command] = [[bench.banrye, "solve", problem, "--solver", name] for name in SOLVERS[problem]]
            seed = f"{family}-{size}-4"
            times = bench.medians_ms(commands, bench.case(problem, seed), 1 if size > 300 else 5)
            print(f"| {problem} `{seed}` | " + " | ".join(f"{ms:,.1f}" for ms in times) + " |")


def folder_of_programs(bench: Bench) -> Path:
    """A problem folder with the generator and the reference that the peer is given."""
    folder = bench.folder / "programs"
    folder.mkdir()
    shutil.copyfile(BASELINES / "swans_gen.cpp", folder / "gen.cpp")
    shutil.copyfile(BASELINES / "swans.cpp", folder / "ref.cpp")
    return folder


def rates(bench: Bench) -> None:
    generator, native, peer = bench.compiled("swans_gen"), bench.compiled("swans"), shutil.which("stressed")
    bench.output(["javac", "-d", ".", BASELINES / "Swans.java"])
    python = bench.launcher("python", [sys.executable, "-S", BASELINES / "swans.py"])
    java = bench.launcher("java", ["java", "-XX:+UseSerialGC", "-cp", bench.folder, "Swans"])
    node = bench.launcher("node", ["node", BASELINES / "swans.js"])

    def on_lakes(*solution: str | Path) -> Command:
        return ["swans", *solution, *SMALL_LAKES]

    races: list[tuple[str, Command, Path, int]] = [
        ("`fast` against `naive`", on_lakes("fast"), native, 1500),
        ("C++", on_lakes(BASELINES / "swans.cpp"), native, 1500),
        ("C++ generator, reference and solution", [folder_of_programs(bench), BASELINES / "swans.cpp"], native, 1500),
        ("Python", on_lakes(BASELINES / "swans.py"), python, 400),
        ("Java", on_lakes(BASELINES / "Swans.java"), java, 100),
        ("JavaScript", on_lakes(BASELINES / "swans.js"), node, 150),
    ]
    if pypy := shutil.which("pypy3"):
        program = bench.launcher("pypy", [pypy, "-S", BASELINES / "swans.py"])
        races.append(("PyPy", on_lakes(BASELINES / "swans.py", "--lang", "pypy"), program, 100))
    print("| Solution | banrye | `--cold` | stressed | Ratio |\n|---|---|---|---|---|")
    for label, arguments, program, cases in races:
        # Long enough for the builds that a run makes in the background.
        bench.rate(arguments, 5)
        warm = bench.rate(arguments, 10)
        cold = bench.rate([*arguments, "--cold"], 2)
        beside = "not installed | "
        if peer:
            start = time.perf_counter()
            bench.output([peer, "-s", generator, "-c", native, program, "-n", str(cases), "--no-progress"])
            theirs = cases / (time.perf_counter() - start)
            beside = f"{theirs:,.0f} | {warm / theirs:.0f}x"
        print(f"| {label} | {warm:,.0f} | {cold:,.0f} | {beside} |")


def scaling(bench: Bench) -> None:
    lakes: Command = ["swans", "fast", *SMALL_LAKES]
    one, two = (bench.rate([*lakes, "--jobs", jobs], 4) for jobs in "12")
    print(f"Two jobs give {two / one:.2f}x the cases of one.")
    few, many = (bench.peak_mb(["fuzz", *lakes, "--cases", cases]) for cases in ("200000", "2000000"))
    print(f"The harness's peak memory is {few:.1f} MB after 200,000 cases and {many:.1f} MB after 2,000,000.")


def building(bench: Bench) -> None:
    """From an edit to the end of the first case, with and without a precompiled header."""
    source = "#include <bits/stdc++.h>\n" + (BASELINES / "swans.cpp").read_text()
    tables = {"plain": "[cpp]\nprecompile = []\n", "precompiled": ""}
    times: dict[str, list[float]] = {name: [] for name in tables}
    for edit in range(1 + EDITS):
        for name, table in tables.items():
            (bench.folder / "languages.toml").write_text(table)
            (bench.folder / "edited.cpp").write_text(f"{source}// {name} {edit}\n")
            settings: Command = ["env", "BANRYE_LANGUAGES=languages.toml", f"BANRYE_CACHE=cache-{name}"]
            start = time.perf_counter()
            bench.output([*settings, bench.banrye, "fuzz", "swans", "edited.cpp", "--cases", "1"])
            times[name].append(time.perf_counter() - start)
    print("| Build | Plain s | Precompiled s | Ratio |\n|---|---|---|---|")
    for label, runs in (("The first on a machine", slice(0, 1)), ("After an edit", slice(1, None))):
        plain, precompiled = (statistics.median(own[runs]) for own in times.values())
        print(f"| {label} | {plain:.2f} | {precompiled:.2f} | {precompiled / plain:.2f} |")


def large(bench: Bench) -> None:
    print_large_cases(bench.banrye, bench.folder)


def main() -> None:
    parts = {part.__name__: part for part in (solvers, growth, rates, scaling, building, large)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("banrye", type=Path)
    parser.add_argument("--only", choices=list(parts), action="append")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in args.only or parts:
            parts[name](Bench(args.banrye.resolve(), Path(folder)))
            print(flush=True)


if __name__ == "__main__":
    main()
