"""Reads from a program's text which names it uses."""

from __future__ import annotations

import ast
import builtins

from reuse_allowed import SAFE_SPECIAL_ATTRIBUTES, UNSAFE_ATTRIBUTES, Unfit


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
