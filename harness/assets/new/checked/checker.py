"""Judges an output. It is called as: checker INPUT OUTPUT ANSWER. Exit code 0 accepts, and 1 rejects."""

import sys
from pathlib import Path
from typing import NoReturn


def reject(reason: str) -> NoReturn:
    print(reason, file=sys.stderr)
    sys.exit(1)


def sum_of(words: list[str], a: list[int]) -> int:
    """An output that cannot be read must be rejected, since an exception counts as the checker's own failure."""
    try:
        first, last = map(int, words)
    except ValueError:
        reject("expected two numbers")
    if not 1 <= first <= last <= len(a):
        reject(f"{first} to {last} is no segment")
    return sum(a[first - 1 : last])


def main() -> None:
    given, output, answer = (Path(name).read_text(errors="replace").split() for name in sys.argv[1:4])
    a: list[int] = list(map(int, given[1:]))
    found: int = sum_of(output, a)
    # The answer is empty where a case is too large for the reference.
    if answer and found != sum_of(answer, a):
        reject(f"the segment's sum is {found}, and the reference's is {sum_of(answer, a)}")


main()
