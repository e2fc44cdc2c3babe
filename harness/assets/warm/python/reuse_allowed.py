"""What a program may use and still share a process with its next case."""

from __future__ import annotations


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


class Unfit(Exception):
    """The program does something that this runner cannot undo."""
