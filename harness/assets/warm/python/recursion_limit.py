"""Gives a warm program no deeper a recursion than it has in a new process."""

from __future__ import annotations

import sys
from types import FrameType

C_INT_MAX = 2**31 - 1
# A module that is already loaded, or a pattern that is already compiled, saves a call some frames: 11 were seen.
# So a warm case gets this many fewer, and one that overflows goes to a new process.
SPARED_FRAMES = 50
# A program that names one of these may catch an overflow, or have one that a new process does not repeat.
NEEDS_EXACT_LIMIT = {"RecursionError", "RuntimeError", "datetime", "random", "secrets", "time", "urandom"}


class RecursionLimit:
    """Stands in for the functions of `sys`, so that the runner's frames do not count against the program."""

    def __init__(self, names: set[str]) -> None:
        self.set_real = sys.setrecursionlimit
        self.initial = self.shown = sys.getrecursionlimit()
        self.spared_frames = 0 if names & NEEDS_EXACT_LIMIT else SPARED_FRAMES
        self.hidden_frames = 0
        vars(sys).update(setrecursionlimit=self.set, getrecursionlimit=self.get)

    def get(self) -> int:
        return self.shown

    def set(self, limit: int, /) -> None:
        self.set_real(limit)  # It raises what a bad limit deserves.
        self.shown = limit.__index__()
        given = max(self.shown - self.spared_frames, self.shown // 2)
        self.set_real(min(given + self.hidden_frames, C_INT_MAX))

    def start_from(self, frame: FrameType | None) -> None:
        """`frame` is the one that calls the program."""
        self.hidden_frames = 0
        while frame is not None:
            self.hidden_frames += 1
            frame = frame.f_back
        self.set(self.initial)

    def lift(self) -> None:
        self.set_real(self.initial)

    def may_have_caused(self, error: BaseException | None) -> bool:
        return self.spared_frames > 0 and isinstance(error, RecursionError)
