"""Recorded values are text. This reads them back, and works out indices from them."""

import ast
import operator
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from minejudge.kata.board import Cell
from minejudge.languages import syntax
from minejudge.languages.trees import text_of

if TYPE_CHECKING:
    from tree_sitter import Node

_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "%": operator.mod}
_OPERATORS |= {"/": operator.floordiv, "//": operator.floordiv}
_MEMBERS = {"first": 0, "second": 1}
_PAIR = re.compile(r"[(\[{](?:'?\w+'?[:=] ?)?(-?\d+), (?:'?\w+'?[:=] ?)?(-?\d+)[,)\]}]")


@lru_cache(maxsize=4096)
def parsed(text: str) -> Any:
    """None for what is no number or list."""
    try:
        return ast.literal_eval(text) if text[:1] in "-0123456789[(" else None
    except (ValueError, SyntaxError, RecursionError, MemoryError):
        return None


def cells_in(text: str) -> list[Cell]:
    """The pairs of numbers in a queue, a stack or a set."""
    return [(int(row), int(col)) for row, col in _PAIR.findall(text[1:])]


def look_up(name: str, values: Mapping[str, str]) -> str:
    spellings = (name, f"self.{name}", f"this.{name}", f"this->{name}")
    return next((values[each] for each in spellings if each in values), "")


def evaluate(node: "Node", values: Mapping[str, str]) -> Any:
    """None where that would take more than sums and look-ups."""
    try:
        return _value(syntax.unbracketed(node), values)
    except (TypeError, LookupError, ArithmeticError, RecursionError):
        return None


def _value(node: "Node", values: Mapping[str, str]) -> Any:
    if node.type in syntax.NUMBERS:
        return parsed(text_of(node))
    if node.type in syntax.INDEXINGS:
        whole, indices = syntax.indexed(node)
        value = evaluate(whole, values)
        for index in indices:
            value = value[evaluate(index, values)]
        return value
    if node.type in syntax.MEMBERS and syntax.last_name(node) in _MEMBERS:
        return evaluate(node.children[0], values)[_MEMBERS[syntax.last_name(node)]]
    if node.type in syntax.NAMES or node.type in syntax.MEMBERS:
        return parsed(look_up(text_of(node), values))
    if node.type not in syntax.BINARIES and node.type not in syntax.UNARIES:
        return None
    operands = [evaluate(each, values) for each in syntax.parts(node)]
    if not all(type(each) is int for each in operands):
        return None
    return _OPERATORS[syntax.operator_of(node)](*[0, *operands][-2:])
