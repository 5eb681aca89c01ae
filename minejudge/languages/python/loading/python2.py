"""The Python 2 habits that old solutions still have.

Those that Python 3 has no other use for are always there. Those that it does differently (`/`,
and the builtins that returned lists) are brought back only where the file is evidently Python 2.
"""

import ast
import copy
import importlib
import itertools
import re
import sys
from collections.abc import Callable, Iterable
from typing import Any

_PRINT = r"(?m)(^[ \t]*|[:;][ \t]*)print\b[ \t]*+(?:>>[^,\n]*,[ \t]*+)?(?=[^\s(=.#])"
_EXCEPT = r"(?m)^([ \t]*except [\w.]+), *(\w+):"
_MODULES = {"Queue": "queue", "StringIO": "io", "cStringIO": "io"}
_METHODS = {"iteritems": "items", "iterkeys": "keys", "itervalues": "values"}
_METHODS["has_key"] = "__contains__"
_OWN_NAMES = {"xrange", "raw_input", "unichr", "basestring", "izip", "imap", "ifilter", "__print__"}
_SIGNS = (*_OWN_NAMES, *_METHODS, ":rtype:", "maxint", "len(filter", "len(map")


class _Printer:
    """`print x, y` becomes an assignment, which like the statement needs no closing bracket."""

    def __setattr__(self, name: str, value: object) -> None:
        print(*value if isinstance(value, tuple) else [value])


def in_todays_syntax(text: str) -> str:
    """Rewrite the `print` statement, `except A, b` and `<>`, which Python 3 cannot parse."""
    text = re.sub(_PRINT, r"\1__print__.line = ", text)
    return re.sub(_EXCEPT, r"\1 as \2:", text).replace("<>", "!=")


def install(names: dict[str, object], source: str) -> None:
    """Add the names that only Python 2 has to a solution's globals."""
    lazy = {"izip": zip, "imap": map, "ifilter": filter}
    names.update(lazy, xrange=range, raw_input=input, long=int, unichr=chr)
    names.update(unicode=str, basestring=str, __print__=_Printer())
    vars(itertools).update(lazy)
    vars(sys)["maxint"] = sys.maxsize
    for old, new in _MODULES.items():
        if f"import {old}" in source or f"from {old} " in source:
            sys.modules[old] = importlib.import_module(new)


def is_evident(source: str, tree: ast.Module) -> bool:
    """Whether the code has something that only Python 2 has, and nothing that only 3 has."""
    if not any(sign in source for sign in _SIGNS):
        return False
    nodes = list(ast.walk(tree))
    if any(map(_is_python3, nodes)):
        return False
    is_leetcodes_template = any(map(_has_the_old_class_line, nodes)) and ":rtype:" in source
    return is_leetcodes_template or any(map(_is_python2, nodes))


def _has_the_old_class_line(node: ast.AST) -> bool:
    match node:
        case ast.ClassDef(name="Solution", bases=[ast.Name(id="object")]):
            return True
    return False


def _is_python2(node: ast.AST) -> bool:
    match node:
        case ast.Name(id=name, ctx=ast.Load()):
            return name in _OWN_NAMES
        case ast.Attribute(attr=name):
            return name in _METHODS or name == "maxint"
        case ast.Call(func=ast.Name(id="len"), args=[ast.Call(func=ast.Name(id="filter" | "map"))]):
            return True
    return False


def _is_python3(node: ast.AST) -> bool:
    match node:
        case ast.JoinedStr() | ast.Nonlocal() | ast.AnnAssign() | ast.NamedExpr() | ast.YieldFrom():
            return True
        case ast.arg(annotation=ast.expr()) | ast.FunctionDef(returns=ast.expr()):
            return True
        case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name) | ast.FunctionDef(name=name):
            return name in _OWN_NAMES or name in _METHODS  # The file defines that name itself.
        case ast.Call(func=ast.Name(id="next"), args=[ast.Call(func=ast.Name(id=name)), *_]):
            return name in BUILTINS
    return False


def _as_list(lazy: Callable[..., Iterable[Any]]) -> Callable[..., list[Any]]:
    return lambda *arguments: list(lazy(*arguments))


def _divide(left: Any, right: Any) -> Any:
    return left // right if isinstance(left, int) and isinstance(right, int) else left / right


BUILTINS = {
    "filter": _as_list(filter),
    "map": _as_list(map),
    "range": _as_list(range),
    "zip": _as_list(zip),
    "__divide__": _divide,
}


def translated(tree: ast.stmt, namespace: dict[str, Any]) -> ast.stmt:
    """Give a statement Python 2's division and dictionary methods."""
    translator = _Translator(true_division="division" in namespace)
    result: ast.stmt = translator.visit(copy.deepcopy(tree))
    return ast.fix_missing_locations(result)


class _Translator(ast.NodeTransformer):
    def __init__(self, true_division: bool) -> None:
        self._true_division = true_division

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        node.attr = _METHODS.get(node.attr, node.attr)
        return self.generic_visit(node)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if self._true_division or not isinstance(node.op, ast.Div):
            return node
        return ast.copy_location(_division(node.left, node.right), node)

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        self.generic_visit(node)
        if self._true_division or not isinstance(node.op, ast.Div):
            return node
        before = copy.copy(node.target)
        before.ctx = ast.Load()
        return ast.copy_location(ast.Assign([node.target], _division(before, node.value)), node)


def _division(left: ast.expr, right: ast.expr) -> ast.expr:
    return ast.Call(ast.Name("__divide__", ast.Load()), [left, right], [])
