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
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

from minejudge.files.pasted_code import retyped

if TYPE_CHECKING:
    from minejudge.languages.python.loading.statements import Statement

_PRINT = r"(?m)(^[ \t]*|[:;][ \t]*)print\b[ \t]*+(?:>>[^,\n]*,[ \t]*+)?(?=[^\s(=.#])"
_EXCEPT = r"(?m)^([ \t]*except [\w.]+), *(\w+):"
_MODULES = {"Queue": "queue", "StringIO": "io", "cStringIO": "io"}
_METHODS = {"iteritems": "items", "iterkeys": "keys", "itervalues": "values"}
_METHODS["has_key"] = "__contains__"
_OWN_NAMES = {"xrange", "raw_input", "unichr", "basestring", "izip", "imap", "ifilter", "__print__"}
_LEETCODE_TEMPLATE = ("class Solution(object)", ":rtype:")
_SIGNS = (*_OWN_NAMES, *_METHODS, *_LEETCODE_TEMPLATE, "print ", "maxint", "len(filter", "len(map")


class _Printer:
    """`print x, y` becomes an assignment, which like the statement needs no closing bracket."""

    def __setattr__(self, name: str, value: object) -> None:
        print(*value if isinstance(value, tuple) else [value])


def readings(text: str) -> Iterator[str]:
    """The text, then other ways to read it if it does not parse. Each keeps the lines in place."""
    yield text
    spaced = text.replace("\u00a0", " ").replace("\u3000", "  ").replace("\u200b", "")
    for each in dict.fromkeys([spaced, retyped(text)]):
        each = re.sub(_PRINT, r"\1__print__.line = ", each)
        each = re.sub(_EXCEPT, r"\1 as \2:", each).replace("<>", "!=")
        yield each.expandtabs(8)
        if "\t" in each:
            yield each.expandtabs(4)


def install(names: dict[str, object], source: str) -> None:
    lazy = {"izip": zip, "imap": map, "ifilter": filter}
    names.update(lazy, xrange=range, raw_input=input, long=int, unichr=chr)
    names.update(unicode=str, basestring=str, __print__=_Printer())
    vars(itertools).update(lazy)
    vars(sys)["maxint"] = sys.maxsize
    for old, new in _MODULES.items():
        if f"import {old}" in source or f"from {old} " in source:
            sys.modules[old] = importlib.import_module(new)


def is_evident(source: str, statements: "list[Statement]") -> bool:
    """Whether its code has something that only Python 2 has, and nothing that only 3 has."""
    if not any(sign in source for sign in _SIGNS):
        return False
    nodes = [node for each in statements if each.tree for node in ast.walk(each.tree)]
    if any(map(_is_python3, nodes)):
        return False
    return all(part in source for part in _LEETCODE_TEMPLATE) or any(map(_is_python2, nodes))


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
        case ast.Name(id="xrange", ctx=ast.Store()):  # It provides for running on 3.
            return True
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
