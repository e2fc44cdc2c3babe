"""Makes the standard streams anew for each case, and settles those that a case leaves open."""

from __future__ import annotations

import gc
import io
import os
import sys

from reuse_allowed import Unfit


class StandardStream:
    """Opens one standard stream as the interpreter did at its start."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.original_name = f"__{name}__"
        self.model: io.TextIOWrapper = getattr(sys, name)
        self.descriptor = self.model.fileno()
        # `open(0)` closes the descriptor when it is freed.
        self.spare = os.dup(self.descriptor)
        self.mode = self.model.mode
        self.buffering = -1 if hasattr(self.model.buffer, "raw") else 0
        newline = None if os.name == "nt" else "\n"
        model = self.model
        self.text_options = (model.encoding, model.errors, newline, model.line_buffering, model.write_through)

    def open(self) -> list[object]:
        """Puts a new stream in `sys`, and returns its layers."""
        binary = open(self.descriptor, self.mode + "b", self.buffering, closefd=False)
        raw = getattr(binary, "raw", binary)
        vars(raw)["name"] = self.model.name
        text = io.TextIOWrapper(binary, *self.text_options)
        vars(text)["mode"] = self.mode
        self.install(text)
        return [text, binary, raw]

    def install(self, stream: io.TextIOWrapper) -> None:
        setattr(sys, self.name, stream)
        setattr(sys, self.original_name, stream)


def flush_standard_streams() -> None:
    for stream in (sys.stderr, sys.stdout):
        if not getattr(stream, "closed", False):
            stream.flush()


def is_open(stream: io.IOBase) -> bool:
    try:
        return not stream.closed
    except ValueError:  # It was detached.
        return False


def extent(descriptor: int) -> tuple[int, int] | None:
    """Changes with each write."""
    try:
        return os.fstat(descriptor).st_size, os.lseek(descriptor, 0, os.SEEK_CUR)
    except OSError:  # Another file object has closed it.
        return None


def close_files(streams: list[io.IOBase], outputs: list[int]) -> None:
    """Whether the interpreter's exit writes or loses what waits in a stream depends on the collector's past."""
    files = [stream for stream in streams if isinstance(stream, io.FileIO) and is_open(stream)]
    descriptors = outputs + [file.fileno() for file in files]
    before = list(map(extent, descriptors))
    for stream in filter(is_open, streams):
        stream.flush()
    if list(map(extent, descriptors)) != before:
        raise Unfit("it leaves output unflushed")
    for file in files:
        try:
            file.close()
        except OSError:  # As above.
            pass


def streams_besides(settled: list[object]) -> list[io.IOBase]:
    """Among the objects of the current case."""
    # `io.IOBase` is abstract, which makes the test slow.
    base = io.IOBase.__mro__[1]
    things = gc.get_objects()
    kinds = {kind for kind in set(map(type, things)) if issubclass(kind, base)}
    known = set(map(id, settled))
    return [thing for thing in things if type(thing) in kinds and id(thing) not in known]
