"""The warm runner for Python: compiles the program once, then forks a loaded interpreter for each case."""

from __future__ import annotations

import _ast
import atexit
import gc
import io
import os
import resource  # noqa: F401  # os.wait4 would import it later, and that must not look like the program's doing
import sys
from types import CodeType, FunctionType, GeneratorType, ModuleType

from recursion_limit import RecursionLimit

# Importing these has no effect that a program could tell from importing them itself.
PRELOADED = {
    "__future__", "abc", "argparse", "array", "atexit", "base64", "binascii", "bisect", "calendar", "cmath", "codecs",
    "collections", "collections.abc", "contextlib", "copy", "csv", "dataclasses", "datetime", "decimal", "difflib",
    "enum", "fileinput", "fractions", "functools", "gc", "graphlib", "hashlib", "heapq", "io", "ipaddress", "itertools",
    "json", "math", "numbers", "operator", "os", "os.path", "pathlib", "pprint", "queue", "random", "re", "resource",
    "secrets", "signal", "statistics", "string", "struct", "sys", "textwrap", "threading", "time", "timeit",
    "traceback", "types", "typing", "unicodedata", "warnings", "weakref", "zlib",
}  # fmt: skip
# The standard functions with these names import a module when they are first called.
IMPORTED_BY_A_CALL = {
    "ArgumentParser": ("locale", "shutil"),
    "most_common": ("heapq",),
    "strptime": ("_strptime",),
}
# With any of these, output may wait in an object that only the interpreter's own exit flushes.
NEEDS_FULL_EXIT = {
    "FileType", "__del__", "__stderr__", "__stdout__", "_io", "atexit", "codecs", "detach", "fdopen", "io", "open",
    "threading", "weakref",
}  # fmt: skip
# With any of these, the program's text does not tell what it uses.
DYNAMIC = {"__import__", "eval", "exec", "modules"}
# The built-in names that -S leaves out, but for `exit` and `quit`.
FROM_SITE = {"copyright", "credits", "help", "license"}
# A case ends itself with this signal, SIGVTALRM on Linux and macOS, if only a new process can judge it.
NEEDS_NEW_PROCESS = 26
RAN, UNFIT, DECLINED = range(3)


def walk(root: _ast.AST) -> list[_ast.AST]:
    """As `ast.walk`, whose module would load others that the program might then use without importing them."""
    nodes = [root]
    for node in nodes:
        for field in node._fields:
            value = getattr(node, field, None)
            nodes += [child for child in (value if isinstance(value, list) else [value]) if isinstance(child, _ast.AST)]
    return nodes


def survey(text: bytes) -> tuple[set[str], bool]:
    """The modules that a program imports, and whether a generator of it may have cleaning up to do at the end."""
    nodes = walk(compile(text, "", "exec", _ast.PyCF_ONLY_AST, dont_inherit=True))
    imported = {alias.name for node in nodes if isinstance(node, _ast.Import) for alias in node.names}
    imported |= {node.module or "" for node in nodes if isinstance(node, _ast.ImportFrom)}
    guarded = [inner for node in nodes if type(node).__name__ in ("Try", "TryStar", "With") for inner in walk(node)]
    return imported, any(isinstance(node, (_ast.Yield, _ast.YieldFrom, _ast.Await)) for node in guarded)


def names_in(code: CodeType) -> set[str]:
    """With its strings, since `getattr` makes a name of any."""
    names = set(code.co_names)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            names |= names_in(constant)
        elif isinstance(constant, str):
            names.add(constant)
    return names


def leave_site_out() -> None:
    """Starts again with -S, since the start-up hooks of installed packages slow each fork."""
    command: list[str] = getattr(sys, "orig_argv", [])
    if command:
        os.execv(sys.executable, [sys.executable, "-S", *command[1:]])


def hides_a_standard_module() -> bool:
    """Whether a file of the user's has a standard module's name. Loading it early would run it only once."""
    standard = os.path.dirname(os.__file__)
    earlier = sys.path[: sys.path.index(standard)] if standard in sys.path else sys.path[:1]
    own = {name.split(".")[0] for folder in earlier if os.path.isdir(folder) for name in os.listdir(folder)}
    taken = PRELOADED | {name.split(".")[0] for name in os.listdir(standard)}
    return bool(own & taken - {"", "__pycache__"})


def may_lack_an_import(imported: set[str], names: set[str]) -> bool:
    """Several modules load `collections.abc`, which a program can then reach without an import of its own."""
    return "abc" in names and "collections" in imported and "collections.abc" not in imported


def preload(imported: set[str], names: set[str]) -> None:
    late = {module for name in names & IMPORTED_BY_A_CALL.keys() for module in IMPORTED_BY_A_CALL[name]}
    for module in sorted(PRELOADED & imported | late):
        try:
            __import__(module)
        except ImportError:  # This version lacks it, as the program will find.
            pass


def reply(descriptor: int, *integers: int) -> None:
    """The wait status, CPU microseconds, peak kilobytes, and the kind of reply."""
    os.write(descriptor, b"".join([integer.to_bytes(8, sys.byteorder) for integer in integers]))


def serve() -> bytes:
    """Returns only in a child, with the case's arguments."""
    requests, replies = map(int, os.environ.pop("BANRYE_WARM").split())
    reply(replies, 0, 0, 0, RAN)
    while request := os.read(requests, 4096):
        child = os.fork()
        if child == 0:
            os.close(requests)
            os.close(replies)
            return request[4:]
        _, status, usage = os.wait4(child, 0)
        try:
            os.waitpid(-1, os.WNOHANG)
            kind = UNFIT
        except ChildProcessError:
            kind = DECLINED if status == NEEDS_NEW_PROCESS else RAN
        peak_kb = usage.ru_maxrss >> 10 if sys.platform == "darwin" else usage.ru_maxrss
        reply(replies, status, int((usage.ru_utime + usage.ru_stime) * 1e6), peak_kb, kind)
    os._exit(0)


def layers_below(stream: object) -> list[object]:
    inner = getattr(stream, "buffer", None) or getattr(stream, "raw", None)
    return [] if inner is None or inner is stream else [inner, *layers_below(inner)]


def acts_when_freed(thing: object) -> bool:
    if isinstance(thing, GeneratorType):
        return generators_clean_up and thing.gi_frame is not None
    if type(thing) in (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom) and isinstance(thing, io.IOBase):
        try:
            return not thing.closed and thing.writable()
        except ValueError:  # It was detached.
            return False
    return type(thing).__module__ != "_io"


def prepare_finalisers() -> None:
    """Runs last of the exit functions. What the interpreter then frees may still write."""
    things = gc.get_objects()
    kinds = {kind for kind in set(map(type, things)) if hasattr(kind, "__del__")}
    acting = [thing for thing in things if type(thing) in kinds and acts_when_freed(thing)] if kinds else []
    # The interpreter flushes its own streams at a fixed point, and each stream flushes the layers below it.
    standard: list[object] = [sys.stdin, sys.stdout, sys.stderr]
    settled = standard + [layer for stream in standard + acting for layer in layers_below(stream)]
    pending = set(map(id, acting)) - set(map(id, settled))
    if len(pending) > 1 or (pending and not gc.isenabled()):
        # Their order depends on when the collector has run, which differs in a new process.
        os.kill(os.getpid(), NEEDS_NEW_PROCESS)
    if pending:
        # A frozen cycle would keep it alive.
        gc.unfreeze()


def end_quickly_if_possible() -> None:
    """Tearing the interpreter down takes longer than most cases, so it is skipped where it has nothing to do."""
    stdout, stderr = sys.stdout, sys.stderr
    is_as_before = len(sys.modules) == module_count and stdout is sys.__stdout__ and stderr is sys.__stderr__
    if quick_exit and is_as_before and not stdout.closed and not stderr.closed:
        atexit.unregister(prepare_finalisers)
        atexit._run_exitfuncs()
        stdout.flush()
        stderr.flush()
        os._exit(0)


path = sys.argv[1]
sys.argv, sys.path[0] = [path], os.path.dirname(path)
with open(path, "rb") as source:
    text = source.read()
program = compile(text, path, "exec", dont_inherit=True)
names = names_in(program)
imported, generators_clean_up = survey(text)
sees_what_is_loaded = "modules" in names or may_lack_an_import(imported, names)
needs_site = not imported <= PRELOADED or bool(names & (DYNAMIC | FROM_SITE))
if sys.flags.no_site:
    __import__("site").setquit()
elif not needs_site and not sees_what_is_loaded:
    leave_site_out()
if not sees_what_is_loaded and not hides_a_standard_module():
    preload(imported, names)
# Another thread would gain a frame from this, and PyPy's limit is not in frames.
recursion_limit = None
if not needs_site and "threading" not in imported and sys.implementation.name == "cpython":
    recursion_limit = RecursionLimit(names)
    recursion_limit.start_from(sys._getframe())
# The program may have a module of this name.
del sys.modules["recursion_limit"]
quick_exit = not names & (NEEDS_FULL_EXIT | DYNAMIC) and not generators_clean_up
runner = sys.modules["__main__"]
main_globals = {"__file__": path, "__cached__": None, "__builtins__": sys.modules["builtins"]}
module_count = len(sys.modules)
# PyPy has no `freeze`, and frees nothing at its end.
if hasattr(gc, "freeze"):
    atexit.register(prepare_finalisers)
    gc.collect()
    gc.freeze()

arguments = serve()
if arguments:
    # Not `os.fsdecode`, which ignores the UTF-8 mode in PyPy.
    encoding = "utf-8" if sys.flags.utf8_mode else sys.getfilesystemencoding()
    sys.argv += arguments.decode(encoding, "surrogateescape").split("\0")[:-1]
# Made after the freeze, and held by nothing of the runner's, so that it is freed as in a new process.
sys.modules["__main__"] = ModuleType("__main__")
vars(sys.modules["__main__"]).update(main_globals)
try:
    # Unlike `exec`, a plain call takes only one frame of the limit on recursion.
    FunctionType(program, vars(sys.modules["__main__"]))()
except SystemExit as stop:
    if stop.code is None or (isinstance(stop.code, int) and stop.code == 0):
        end_quickly_if_possible()
    raise
except RecursionError as error:
    if recursion_limit and recursion_limit.may_have_caused(error):
        os.kill(os.getpid(), NEEDS_NEW_PROCESS)
    raise
end_quickly_if_possible()
