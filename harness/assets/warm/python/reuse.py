"""The fastest warm runner for Python: one process runs every case, each with new code, globals and streams.

The standard modules are all that two cases share. A program is served only if its text shows which of their objects
it can reach, and each of those is either put back after a case or watched for a change.
"""

from __future__ import annotations

import ast
import builtins
import gc
import importlib
import io
import os
import sys
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from types import CodeType, FunctionType, ModuleType

from recursion_limit import C_INT_MAX, RecursionLimit
from reuse_allowed import WHOLE_MODULES, Unfit
from reuse_meter import Meter
from reuse_reach import Reach, Watch
from reuse_streams import StandardStream, close_files, extent, flush_standard_streams, streams_besides
from reuse_survey import Survey

RAN, UNFIT, DECLINED = range(3)
MAX_REQUEST_BYTES = 4096
# A request starts with its length.
LENGTH_BYTES = 4


class Declined(Exception):
    """Only a new process can tell how this case ends."""


def settings_of(modules: set[str]) -> list[Callable[[], object]]:
    """The calls that put back what these modules' own functions can change."""
    resets: list[Callable[[], object]] = []
    if hasattr(sys, "set_int_max_str_digits"):
        digits = sys.get_int_max_str_digits()
        resets.append(lambda: sys.set_int_max_str_digits(digits))
    if "gc" in modules:
        thresholds = gc.get_threshold()
        resets += [gc.enable, lambda: gc.set_threshold(*thresholds)]
    if modules & {"random", "statistics"}:
        resets.append(importlib.import_module("random").seed)
    if modules & {"decimal", "statistics"}:
        decimal = importlib.import_module("decimal")
        resets.append(lambda: decimal.setcontext(decimal.Context()))
    if "typing" in modules:
        # Its caches would keep the program's classes, and with them all its globals.
        resets += vars(sys.modules["typing"])["_cleanups"]
    return resets


def report_end(error: BaseException | None) -> int:
    """Prints what the interpreter would, and returns the exit code."""
    if error is None:
        return 0
    if isinstance(error, SystemExit):
        if error.code is None:
            return 0
        if not isinstance(error.code, int):
            print(error.code, file=sys.stderr)
            return 1
        if abs(error.code) > C_INT_MAX:
            raise Declined
        return error.code if os.name == "nt" and error.code >= 0 else error.code & 0xFF
    if isinstance(error, (KeyboardInterrupt, MemoryError)):
        raise Declined
    without_runner = error.__traceback__ and error.__traceback__.tb_next
    sys.excepthook(type(error), error.with_traceback(without_runner), without_runner)
    return 1


class Program:
    """Runs one case at a time, and leaves the process as it found it."""

    def __init__(self, path: str) -> None:
        self.path = path
        sys.path[0] = os.path.dirname(os.path.realpath(path))
        if hides_a_standard_module():
            raise Unfit("a file beside it has a standard module's name")
        self.code, tree, self.warnings = compile_file(path)
        survey = Survey(tree)
        survey.require_plain_attributes()
        survey.require_no_finalisers()
        reach = Reach(survey)
        self.resets = settings_of(reach.modules)
        self.recursion_limit = RecursionLimit(survey.names | survey.attributes | reach.modules)
        self.streams = [StandardStream(name) for name in ("stdin", "stdout", "stderr")]
        self.outputs = [stream.spare for stream in self.streams[1:]]
        self.runner = sys.modules["__main__"]
        self.arguments = sys.argv
        self.first_globals = {
            "__loader__": SourceFileLoader("__main__", path),
            "__builtins__": builtins,
            "__file__": path,
            "__cached__": None,
        }
        self.watch = Watch(reach)
        self.module_count = 0

    def freeze_modules(self) -> None:
        """The collector then sees only what a case has made, so a full collection is quick."""
        if len(sys.modules) != self.module_count:
            self.module_count = len(sys.modules)
            gc.collect()
            gc.freeze()

    def run(self, arguments: list[str]) -> int | None:
        """The exit code, or None if the case is declined."""
        exit_code, has_own_streams = self.run_to_its_end(arguments)
        before = list(map(extent, self.outputs)) if has_own_streams else []
        self.free_the_case()
        if has_own_streams:
            flush_standard_streams()
            if list(map(extent, self.outputs)) != before:
                raise Unfit("a stream writes when it is freed")
        self.watch.require_no_change()
        self.freeze_modules()
        return exit_code

    def run_to_its_end(self, arguments: list[str]) -> tuple[int | None, bool]:
        sys.argv = [self.path, *arguments]
        stdin, stdout, stderr = [stream.open() for stream in self.streams]
        if self.warnings:
            sys.stderr.write(self.warnings)
        error = self.execute()
        flush_standard_streams()
        exit_code: int | None
        try:
            exit_code = None if self.recursion_limit.may_have_caused(error) else report_end(error)
        except Declined:
            exit_code = None
        flush_standard_streams()
        is_redirected = sys.stdout is not stdout[0] or sys.stderr is not stderr[0]
        settled = stdin if is_redirected else stdin + stdout + stderr
        others = streams_besides(settled)
        if others:
            close_files(others, self.outputs)
        return exit_code, bool(others)

    def execute(self) -> BaseException | None:
        main = sys.modules["__main__"] = ModuleType("__main__")
        vars(main).update(self.first_globals, __annotations__={})
        # Unlike `exec`, a plain call takes nothing of the separate limit on recursion in C.
        body = FunctionType(fresh_copy(self.code), vars(main))
        self.recursion_limit.start_from(sys._getframe())
        try:
            body()
        except BaseException as error:
            return error
        finally:
            self.recursion_limit.lift()
        return None

    def free_the_case(self) -> None:
        sys.modules["__main__"] = self.runner
        sys.argv = self.arguments
        for stream in self.streams:
            stream.install(stream.model)
        for reset in self.resets:
            reset()
        gc.collect()
        for stream in self.streams:
            os.dup2(stream.spare, stream.descriptor)


def fresh_copy(code: CodeType) -> CodeType:
    """Code that has run is specialised, and then takes less of the recursion limit than in a new process.

    `marshal` would copy the constants too, which changes the order of a constant set.
    """
    constants = [fresh_copy(constant) if type(constant) is CodeType else constant for constant in code.co_consts]
    return code.replace(co_consts=tuple(constants))


def hides_a_standard_module() -> bool:
    """Whether a file of the user's has a standard module's name."""
    standard = os.path.dirname(os.__file__)
    earlier = sys.path[: sys.path.index(standard)] if standard in sys.path else sys.path[:1]
    # On Windows, the interpreter's own compiled modules come earlier too.
    earlier = [folder for folder in earlier if folder != os.path.join(sys.base_prefix, "DLLs")]
    own = {name.split(".")[0] for folder in earlier if os.path.isdir(folder) for name in os.listdir(folder)}
    taken = WHOLE_MODULES | {name.split(".")[0] for name in os.listdir(standard)}
    return bool(own & taken - {"", "__pycache__"})


def compile_file(path: str) -> tuple[CodeType, ast.AST, str]:
    """The code, the syntax tree, and the warnings that a new process would print first."""
    with open(path, "rb") as source:
        text = source.read()
    stderr = sys.stderr
    sys.stderr = messages = io.StringIO()
    try:
        code = compile(text, path, "exec", dont_inherit=True)
        warnings = messages.getvalue()
        return code, ast.parse(text), warnings
    finally:
        sys.stderr = stderr


def reply(descriptor: int, kind: int, exit_code: int = 0, cpu_micros: int = 0, peak_kb: int = 0) -> None:
    integers = (exit_code << 8, cpu_micros, peak_kb, kind)
    os.write(descriptor, b"".join([integer.to_bytes(8, sys.byteorder) for integer in integers]))


def serve(requests: int, replies: int) -> None:
    if sys.implementation.name != "cpython":
        # PyPy limits recursion by bytes of stack, which its compiler changes, and it frees files late.
        raise Unfit("the interpreter is not CPython")
    program = Program(sys.argv[1])
    program.freeze_modules()
    meter = Meter()
    reply(replies, RAN)
    while request := os.read(requests, MAX_REQUEST_BYTES):
        exit_code = program.run(os.fsdecode(request[LENGTH_BYTES:]).split("\0")[:-1])
        cpu_micros, peak_kb = meter.read()
        if exit_code is None:
            reply(replies, DECLINED)
        else:
            reply(replies, RAN, exit_code, cpu_micros, peak_kb)
        if not meter.recovers_from(peak_kb):
            return


def descriptor_of(address: str) -> int:
    """On Windows the address is a pipe's path."""
    return int(address) if address.isdigit() else os.open(address, os.O_RDWR | getattr(os, "O_BINARY", 0))


def main() -> None:
    requests, replies = map(descriptor_of, os.environ.pop("BANRYE_WARM").split())
    stderr = os.dup(2)
    try:
        serve(requests, replies)
    except BaseException as reason:
        os.write(stderr, f"unfit: {reason!r}\n".encode())
        reply(replies, UNFIT)
    # What is left of a case must not write after the reply.
    os._exit(0)


main()
