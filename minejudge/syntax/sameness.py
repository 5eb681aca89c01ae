"""Telling whether two texts are the same code, apart from comments and layout."""

from typing import TYPE_CHECKING

from minejudge.syntax import grammar
from minejudge.syntax.trees import text_of, walk

if TYPE_CHECKING:
    from tree_sitter import Node

_VERBATIM = grammar.TEXTS | {"raw_string_literal", "regex", "text_block"}


def are_the_same_code(one: "Node", other: "Node") -> bool:
    """Compare two syntax trees. Where the parser gave up, only the same text is the same code."""
    has_live_docstrings = any(text_of(node) in ("__doc__", "getdoc") for node in walk(one))
    waiting = [(one, other)]
    while waiting:
        left, right = waiting.pop()
        if left.type != right.type:
            return False
        if left.text != right.text:
            ours, theirs = (_parts(node, has_live_docstrings) for node in (left, right))
            is_opaque = left.type in _VERBATIM or left.is_error or not left.children
            if is_opaque or len(ours) != len(theirs):
                return False
            waiting += zip(ours, theirs, strict=True)
    return True


def _parts(node: "Node", has_live_docstrings: bool) -> list["Node"]:
    return [
        child
        for child in node.children
        if "comment" not in child.type and child.type != "line_continuation"
        if has_live_docstrings or not is_a_docstring(child)
    ]


def is_a_docstring(node: "Node") -> bool:
    """Whether a statement is a Python string that does nothing."""
    inner = node.children if node.type == "expression_statement" else []
    parts = [part.type for part in inner[0].children] if len(inner) == 1 else []
    return "string_start" in parts and "interpolation" not in parts
