"""Finds the objects of the standard modules that a program can reach, and watches them for a change."""

from __future__ import annotations

import ast
import builtins
import importlib
import operator
import os
import sys
from collections.abc import Iterable, Mapping
from itertools import chain
from types import ModuleType

from reuse_allowed import PARTIAL_MODULES, SAFE_BUILTINS, UNSAFE_MEMBERS, WHOLE_MODULES, Unfit, words
from reuse_survey import Survey

CONSTANT_TYPES = (type(None), int, float, complex, str, bytes, tuple, frozenset)
# The instances that these modules define are constants too.
MODULES_OF_CONSTANTS = words("__future__ dataclasses datetime typing")
# `Py_TPFLAGS_HEAPTYPE`. The attributes of other classes cannot be set.
HEAP_TYPE = 1 << 9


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
