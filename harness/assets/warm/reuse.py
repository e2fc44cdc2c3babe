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
import operator
import os
import sys
from collections.abc import Callable, Iterable, Mapping
from importlib.machinery import SourceFileLoader
from itertools import chain
from types import CodeType, FrameType, FunctionType, ModuleType


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# The functions of these keep no state that a program could see, but for what `settings_of` puts back.
WHOLE_MODULES = words("""
    __future__ abc argparse array base64 binascii bisect cmath collections collections.abc contextlib copy dataclasses
    datetime decimal enum fractions functools graphlib hashlib heapq io itertools json math numbers operator os.path
    pathlib pprint queue random re statistics string struct textwrap typing unicodedata
""")
# But these members take an attribute's name or some code as a string, or change the process.
UNSAFE_MEMBERS = words("attrgetter chdir get_type_hints global_enum methodcaller")
STREAMS = words("stdin stdout stderr __stdin__ __stdout__ __stderr__")
# Of these modules, only the members named are safe.
PARTIAL_MODULES = {
    "calendar": words("isleap leapdays monthrange weekday"),
    "gc": words("collect disable enable isenabled set_threshold"),
    "os": words("""
        environ fdopen fstat getcwd getenv linesep listdir makedirs mkdir name path read remove sep stat urandom write
    """),
    "sys": STREAMS | words("""
        argv byteorder exc_info exit float_info get_int_max_str_digits getrecursionlimit getsizeof hexversion intern
        maxsize maxunicode platform set_int_max_str_digits setrecursionlimit version version_info
    """),
    "time": words("""
        gmtime localtime mktime monotonic monotonic_ns perf_counter perf_counter_ns sleep strftime strptime time time_ns
    """),
    "types": words("GeneratorType SimpleNamespace"),
}  # fmt: skip
# With the exceptions, these are the built-in names that reach nothing which the program's text does not name.
SAFE_BUILTINS = words("""
    Ellipsis NotImplemented __debug__ __doc__ __name__ abs all any ascii bin bool bytearray bytes callable chr
    classmethod complex dict dir divmod enumerate exit filter float format frozenset hasattr hash hex id input int
    isinstance issubclass iter len list map max memoryview min next object oct open ord pow print property quit range
    repr reversed round set slice sorted staticmethod str sum super tuple type zip
""")
# Other attributes with two underscores, such as `__globals__` and `__subclasses__`, lead anywhere.
SAFE_SPECIAL_ATTRIBUTES = STREAMS | {
    f"__{name}__"
    for name in words("""
        abs add and bool call class contains delitem doc eq floordiv ge getitem gt hash iadd imul init invert isub iter
        le len lshift lt matmul missing mod mul name ne neg new next or pow radd repr reversed rmul rshift rsub setitem
        str sub truediv wrapped xor
    """)
}
# The frames lead to the runner's own variables, and `register` changes an abstract class for good.
UNSAFE_ATTRIBUTES = words("ag_frame cr_frame gi_frame tb_frame register")
CONSTANT_TYPES = (type(None), int, float, complex, str, bytes, tuple, frozenset)
# The instances that these modules define are constants too.
MODULES_OF_CONSTANTS = words("__future__ dataclasses datetime typing")
# `Py_TPFLAGS_HEAPTYPE`. The attributes of other classes cannot be set.
HEAP_TYPE = 1 << 9

RAN, UNFIT, DECLINED = range(3)
MAX_REQUEST_BYTES = 4096
# A request starts with its length.
LENGTH_BYTES = 4
C_INT_MAX = 2**31 - 1
# A peak this far above the runner's own size is forgotten after its case. Less does not matter to any limit.
NOTABLE_GROWTH_KB = 4 << 10
# A runner that stays this much larger than it began would overstate each case's peak, so it ends.
RETIRING_GROWTH_KB = 32 << 10


class Unfit(Exception):
    """The program does something that this runner cannot undo."""


class Declined(Exception):
    """Only a new process can tell how this case ends."""


class Survey:
    """The names in a program's text. Scopes are ignored, which can only add to what it seems to use."""

    def __init__(self, tree: ast.AST) -> None:
        self.nodes = list(ast.walk(tree))
        self.accesses = [node for node in self.nodes if isinstance(node, ast.Attribute)]
        self.attributes = {node.attr for node in self.accesses}
        self.changed_attributes = {node.attr for node in self.accesses if not isinstance(node.ctx, ast.Load)}
        # A class pattern of `match` reads attributes too.
        self.attributes.update(name for node in self.nodes for name in getattr(node, "kwd_attrs", ()))
        calls = [node for node in self.nodes if isinstance(node, ast.Call)]
        self.import_calls = {call.func: module for call in calls if (module := imported_by(call))}
        variables = [node for node in self.nodes if isinstance(node, ast.Name) and node not in self.import_calls]
        reads = [node for node in variables if not isinstance(node.ctx, ast.Store)]
        self.names = {node.id for node in reads}
        owners = {node.value for node in self.accesses}
        self.names_passed_on = {node.id for node in reads if node not in owners}

    def attributes_of(self, name: str) -> set[str]:
        """Those that the program may take from the value of this variable."""
        # An import in the body of a class makes an attribute.
        if name in self.names_passed_on or name in self.attributes:
            return self.attributes
        return {node.attr for node in self.accesses if isinstance(node.value, ast.Name) and node.value.id == name}

    def require_plain_attributes(self) -> None:
        special = {name for name in self.attributes if is_special(name)}
        unsafe = self.attributes & UNSAFE_ATTRIBUTES
        unsafe |= special - SAFE_SPECIAL_ATTRIBUTES
        unsafe |= special & self.changed_attributes
        if unsafe:
            raise Unfit(f"it uses the attribute {min(unsafe)}")

    def require_no_finalisers(self) -> None:
        """When they run depends on the collector, and on the order in which the interpreter ends."""
        for node in self.nodes:
            if any(getattr(node, field, None) == "__del__" for field in ("name", "id", "arg", "value")):
                raise Unfit("it has a finaliser")
            if type(node).__name__ in ("Try", "TryStar", "With", "AsyncWith"):
                is_suspended = any(isinstance(part, (ast.Yield, ast.YieldFrom, ast.Await)) for part in ast.walk(node))
                if is_suspended and not ignores_closing(node):
                    raise Unfit("a generator cleans up when it is freed")


def imported_by(call: ast.Call) -> str | None:
    """The module of a call such as `__import__("sys")`."""
    if getattr(call.func, "id", None) != "__import__" or len(call.args) != 1 or call.keywords:
        return None
    name = call.args[0].value if isinstance(call.args[0], ast.Constant) else None
    return name if isinstance(name, str) and name.isidentifier() else None


def is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def ignores_closing(block: ast.AST) -> bool:
    """Whether the `GeneratorExit` that closes a generator passes through this block and runs nothing."""
    if not isinstance(block, ast.Try) or block.finalbody:
        return False
    caught = [getattr(builtins, getattr(handler.type, "id", ""), None) for handler in block.handlers]
    return all(isinstance(kind, type) and issubclass(kind, Exception) for kind in caught)


class Reach:
    """Loads a program's modules, and finds every object of theirs that its names lead to."""

    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self.modules: set[str] = set()
        # Of the classes, functions and other objects that it reaches.
        self.namespaces: list[Mapping[str, object]] = []
        self.visited: dict[int, object] = {}
        for node in survey.nodes:
            if isinstance(node, ast.Import):
                self.follow_import(node)
            elif isinstance(node, ast.ImportFrom):
                self.follow_import_from(node)
        for module in survey.import_calls.values():
            self.follow_members(module, survey.attributes)
        for name in survey.names:
            self.follow_builtin(name)

    def follow_import(self, node: ast.Import) -> None:
        for alias in node.names:
            self.load(alias.name)
            module = alias.name if alias.asname else alias.name.split(".")[0]
            self.follow_members(module, self.survey.attributes_of(alias.asname or module))

    def follow_import_from(self, node: ast.ImportFrom) -> None:
        name = "." * node.level + (node.module or "")
        members = vars(self.load(name))
        for alias in node.names:
            if alias.name == "*":
                public = members.get("__all__") or [member for member in members if not member.startswith("_")]
                self.follow_members(name, self.survey.names.intersection(public))
            elif alias.name in members:
                self.follow_members(name, [alias.name])
            else:
                raise Unfit(f"it imports {name}.{alias.name}")

    def follow_builtin(self, name: str) -> None:
        value = vars(builtins).get(name)
        is_exception = isinstance(value, type) and issubclass(value, BaseException)
        if name in SAFE_BUILTINS or is_exception:
            self.follow(value, name)
        elif name in vars(builtins) or name == "__builtins__":
            raise Unfit(f"it uses {name}")

    def load(self, name: str) -> ModuleType:
        if name not in WHOLE_MODULES and name not in PARTIAL_MODULES:
            raise Unfit(f"it imports {name}")
        self.modules.add(name)
        return importlib.import_module(name)

    def follow_members(self, module: str, names: Iterable[str]) -> None:
        members = vars(self.load(module))
        for name in members.keys() & names:
            title = f"{module}.{name}"
            if module in PARTIAL_MODULES:
                is_safe = name in PARTIAL_MODULES[module]
            else:
                is_safe = name not in UNSAFE_MEMBERS and (module == "heapq" or not name.startswith("_"))
            if not is_safe:
                raise Unfit(f"it uses {title}")
            if title == "os.path":
                self.follow_members(title, self.survey.attributes)
            elif title == "os.environ":
                self.namespaces += [vars(os.environ), vars(os.environ)["_data"]]
            elif module != "sys":  # Its safe members are constants, or are made anew for each case.
                self.follow(members[name], title)

    def follow(self, thing: object, title: str) -> None:
        if id(thing) in self.visited:
            return
        self.visited[id(thing)] = thing
        if not is_inert(thing):
            raise Unfit(f"it could change {title}")
        namespace = getattr(thing, "__dict__", None)
        is_fixed = isinstance(thing, type) and not thing.__flags__ & HEAP_TYPE
        if namespace is not None and not is_fixed:
            self.namespaces.append(namespace)
            for name in namespace.keys() & self.survey.attributes:
                self.follow(namespace[name], f"{title}.{name}")
        for kind in thing.__mro__ if isinstance(thing, type) else [type(thing)]:
            self.follow(kind, title)


def is_inert(thing: object) -> bool:
    """Whether it can be changed only by setting an attribute."""
    is_code = callable(thing) or hasattr(type(thing), "__get__")
    return is_code or isinstance(thing, CONSTANT_TYPES) or type(thing).__module__ in MODULES_OF_CONSTANTS


class Watch:
    """Tells whether a program has added, replaced or removed an attribute of anything within its reach."""

    MISSING = object()

    def __init__(self, reach: Reach) -> None:
        self.views = [namespace.values() for namespace in reach.namespaces]
        # A module sets some variables of its own on first use, so only those that the program may set are watched.
        names = reach.survey.changed_attributes
        self.variables = [(vars(sys.modules[module]), name) for module in reach.modules for name in names]
        self.before = self.values()

    def values(self) -> list[object]:
        values = [namespace.get(name, self.MISSING) for namespace, name in self.variables]
        values += chain.from_iterable(self.views)
        return values

    def require_no_change(self) -> None:
        now = self.values()
        if len(now) != len(self.before) or not all(map(operator.is_, now, self.before)):
            raise Unfit("it changed a standard module or class")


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


class RecursionLimit:
    """Stands in for the functions of `sys`, so that the runner's frames do not count against the program."""

    def __init__(self) -> None:
        self.set_real = sys.setrecursionlimit
        self.initial = self.shown = sys.getrecursionlimit()
        self.hidden_frames = 0
        vars(sys).update(setrecursionlimit=self.set, getrecursionlimit=self.get)

    def get(self) -> int:
        return self.shown

    def set(self, limit: int, /) -> None:
        self.set_real(limit)  # It raises what a bad limit deserves.
        self.shown = operator.index(limit)
        self.set_real(min(self.shown + self.hidden_frames, C_INT_MAX))

    def start_from(self, frame: FrameType | None) -> None:
        self.hidden_frames = 0
        while frame is not None:
            self.hidden_frames += 1
            frame = frame.f_back
        self.set(self.initial)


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
        self.recursion_limit = RecursionLimit()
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
            exit_code = report_end(error)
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
            self.recursion_limit.set_real(self.recursion_limit.initial)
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


def streams_besides(settled: list[object]) -> list[io.IOBase]:
    """Among the objects of the current case."""
    # `io.IOBase` is abstract, which makes the test slow.
    base = io.IOBase.__mro__[1]
    things = gc.get_objects()
    kinds = {kind for kind in set(map(type, things)) if issubclass(kind, base)}
    known = set(map(id, settled))
    return [thing for thing in things if type(thing) in kinds and id(thing) not in known]


def hides_a_standard_module() -> bool:
    """Whether a file of the user's has a standard module's name."""
    standard = os.path.dirname(os.__file__)
    earlier = sys.path[: sys.path.index(standard)] if standard in sys.path else sys.path[:1]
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


class Meter:
    """Measures the whole process, whose peak is at least what the case would need alone."""

    def __init__(self) -> None:
        self.resource = importlib.import_module("resource")
        self.cpu_micros, self.first_peak_kb = self.totals()

    def totals(self) -> tuple[int, int]:
        usage = self.resource.getrusage(self.resource.RUSAGE_SELF)
        peak_kb = usage.ru_maxrss >> 10 if sys.platform == "darwin" else usage.ru_maxrss
        return int((usage.ru_utime + usage.ru_stime) * 1e6), peak_kb

    def read(self) -> tuple[int, int]:
        """The CPU microseconds since the last reading, and the peak kilobytes."""
        earlier_micros = self.cpu_micros
        self.cpu_micros, peak_kb = self.totals()
        return max(self.cpu_micros - earlier_micros, 0), peak_kb

    def recovers_from(self, peak_kb: int) -> bool:
        """Whether later cases can still be measured. Only Linux can forget a peak."""
        if peak_kb < self.first_peak_kb + NOTABLE_GROWTH_KB:
            return True
        try:
            with open("/proc/self/clear_refs", "wb", buffering=0) as control:
                control.write(b"5")
        except OSError:
            pass
        return self.totals()[1] < self.first_peak_kb + RETIRING_GROWTH_KB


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


def main() -> None:
    requests, replies = map(int, os.environ.pop("BANRYE_WARM").split())
    stderr = os.dup(2)
    try:
        serve(requests, replies)
    except BaseException as reason:
        os.write(stderr, f"unfit: {reason!r}\n".encode())
        reply(replies, UNFIT)
    # What is left of a case must not write after the reply.
    os._exit(0)


main()
