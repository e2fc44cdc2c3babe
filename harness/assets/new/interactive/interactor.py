"""Talks to the solution through the standard streams. Its first argument is the input's file.

As with Kattis, exit code 42 accepts and 43 rejects.
"""

import sys
from pathlib import Path
from typing import NoReturn

MOST_GUESSES: int = 30


def reject(reason: str) -> NoReturn:
    print(reason, file=sys.stderr)
    sys.exit(43)


def read_guess() -> int:
    """What cannot be read must be rejected, since an exception counts as the interactor's own failure."""
    try:
        return int(input())
    except (EOFError, ValueError):
        reject("expected a number")


def main() -> None:
    n, secret = map(int, Path(sys.argv[1]).read_text().split())
    print(n, flush=True)
    for _ in range(MOST_GUESSES):
        guess: int = read_guess()
        if guess == secret:
            print("right", flush=True)
            sys.exit(42)
        print("more" if guess < secret else "less", flush=True)
    reject("too many guesses")


main()
