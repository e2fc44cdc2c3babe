"""Measures the CPU time that banrye itself spends on a large case, beside a linear C++ solution of the same cases."""

import os
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path

# The difference between a long run and a short one is free of start-up. Sanitizers would join at case 160.
FEW_CASES = 4
MANY_CASES = 104
# The places of utime and stime in /proc/PID/stat, counted from the field after the name.
OWN_TIMES = slice(11, 13)

# The solution logs its own CPU time, from the start of its process to its last output.
FRAME = """#include <algorithm>
#include <cstdio>
#include <ctime>
#include <iostream>
#include <string>
#include <vector>
using namespace std;
int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int n;
    cin >> n;
    SOLVE
    cout.flush();
    const double milliseconds = 1000.0 * clock() / CLOCKS_PER_SEC;
    fprintf(fopen("LOG", "a"), "%f\\n", milliseconds);
}
"""
FARTHEST_VERTEX = """
    vector<vector<int>> next(n + 1);
    for (int edge = 0, u, v; edge < edges; edge++) {
        cin >> u >> v;
        next[u].push_back(v);
        next[v].push_back(u);
    }
    vector<int> steps(n + 1), queue{1};
    steps[1] = 1;
    for (size_t at = 0; at < queue.size(); at++)
        for (int v : next[queue[at]])
            if (!steps[v]) steps[v] = steps[queue[at]] + 1, queue.push_back(v);
    cout << steps[queue.back()] << '\\n';"""


@dataclass(frozen=True)
class Shape:
    label: str
    # Its sizes are fixed, so that every case is a large one.
    description: str
    solve: str


SHAPES = [
    Shape(
        "An array of 200,000 numbers up to 10^9",
        "n: 2e5..2e5\na[n]: 1..1e9",
        """long long sum = 0;
    for (int at = 0, value; at < n; at++) cin >> value, sum += value;
    cout << sum << '\\n';""",
    ),
    Shape(
        "A permutation of 200,000",
        "n: 2e5..2e5\np[n]: permutation",
        """vector<int> next(n + 1);
    for (int at = 1; at <= n; at++) cin >> next[at];
    int cycles = 0;
    for (int start = 1; start <= n; start++) {
        cycles += next[start] != 0;
        for (int at = start, to; (to = next[at]); at = to) next[at] = 0;
    }
    cout << cycles << '\\n';""",
    ),
    Shape("A tree of 200,000 vertices", "n: 2e5..2e5\ntree(n)", "const int edges = n - 1;" + FARTHEST_VERTEX),
    Shape(
        "A simple connected graph of 200,000 edges",
        "n: 1e5..1e5, m: 2e5..2e5\ngraph(n, m) simple connected",
        "int edges;\n    cin >> edges;" + FARTHEST_VERTEX,
    ),
    Shape(
        "An array and 200,000 queries, each with a line of output",
        "n: 2e5..2e5\na[n]: -1e9..1e9\nrepeat n: l r: 1..n sorted",
        """vector<long long> sums(n + 1);
    for (int at = 1; at <= n; at++) cin >> sums[at], sums[at] += sums[at - 1];
    for (int query = 0, l, r; query < n; query++) cin >> l >> r, cout << sums[r] - sums[l - 1] << '\\n';""",
    ),
    Shape(
        "A string of 200,000 letters",
        'n: 2e5..2e5\ns[n]: "a-z"',
        """string text;
    cin >> text;
    vector<int> border(n);
    for (int at = 1, length = 0; at < n; at++) {
        while (length && text[at] != text[length]) length = border[length - 1];
        border[at] = length += text[at] == text[length];
    }
    cout << *max_element(border.begin(), border.end()) << '\\n';""",
    ),
]


def own_milliseconds(banrye: Path, problem: Path, cases: int) -> float:
    """Of all the threads of one run, without the processes that it starts."""
    command: list[str | Path] = [banrye, "fuzz", ".", "sol.cpp", "--cases", str(cases)]
    command += ["--seed", "1", "--jobs", "1", "--cold", "--json"]
    with subprocess.Popen(command, cwd=problem, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    if process.returncode != 0:
        raise SystemExit(f"banrye ended with {process.returncode} in {problem}")
    return 1000 * sum(map(int, fields[OWN_TIMES])) / os.sysconf("SC_CLK_TCK")


def print_table(banrye: Path, folder: Path) -> None:
    print("| Input | banrye ms | C++ ms | Ratio |\n|---|---|---|---|")
    for number, shape in enumerate(SHAPES):
        problem = folder / f"large{number}"
        problem.mkdir()
        log = problem / "times.log"
        source = FRAME.replace("SOLVE", shape.solve).replace("LOG", str(log))
        (problem / "input.fmt").write_text(shape.description + "\n")
        (problem / "sol.cpp").write_text(source)
        (problem / "ref.cpp").write_text(source + "// A reference must differ from the solution.\n")
        own_milliseconds(banrye, problem, 1)  # builds
        few = own_milliseconds(banrye, problem, FEW_CASES)
        log.unlink()
        many = own_milliseconds(banrye, problem, MANY_CASES)
        ours = (many - few) / (MANY_CASES - FEW_CASES)
        theirs = statistics.mean(map(float, log.read_text().split()))
        print(f"| {shape.label} | {ours:.1f} | {theirs:.1f} | {ours / theirs:.2f} |", flush=True)
