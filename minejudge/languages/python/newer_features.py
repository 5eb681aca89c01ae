"""Syntax that a newer Python has. Only this excuses a syntax error."""

import sys
from typing import TYPE_CHECKING

from minejudge.syntax.outline import Diagnostic, ErrorKind
from minejudge.syntax.trees import ancestors, parse_with, text_of, walk

if TYPE_CHECKING:
    from tree_sitter import Node

GRAMMAR = ("tree_sitter_python", "language")


def as_a_lack(text: str, first_line: int, error_line: int) -> Diagnostic | None:
    """Explain an error in a piece of code by syntax on its line that this Python lacks."""
    for node in walk(parse_with(GRAMMAR, text)):
        is_there = node.start_point.row <= error_line - first_line <= node.end_point.row
        feature, version = _feature(node) if is_there else ("", (0, 0))
        if sys.version_info < version:
            needed = "{}.{}".format(*version)
            words = (
                f"it uses {feature}, which Python {needed} has and {sys.version.split()[0]} lacks: "
                f"run minejudge with Python {needed} or newer"
            )
            return Diagnostic(error_line, words, ErrorKind.LACKING)
    return None


def _feature(node: "Node") -> tuple[str, tuple[int, int]]:
    """Name the new syntax that a node is, with the version that brought it."""
    if node.type == "type_parameter" and _declares_type_parameters(node):
        if any(inner.type == "=" for inner in walk(node)):
            return "a default for a type parameter", (3, 13)
        return "a type parameter", (3, 12)
    if node.type == "type_alias_statement" and not node.has_error:
        return "a `type` statement", (3, 12)
    if node.type == "string_start" and "t" in text_of(node).lower():
        return "a template string", (3, 14)
    if node.type == "string" and not node.has_error and _has_a_free_expression(node):
        return "the same quotes, a backslash or a line break inside an f-string's braces", (3, 12)
    return "", (0, 0)


def _declares_type_parameters(node: "Node") -> bool:
    owners = [outer.type for outer in ancestors(node)]
    is_of_an_alias = owners[2:3] == ["type_alias_statement"]
    return is_of_an_alias or owners[0] in ("function_definition", "class_definition")


def _has_a_free_expression(string: "Node") -> bool:
    quotes = text_of(string.children[-1])
    forbidden = [quotes, "\\", *(["\n"] if len(quotes) == 1 else [])]
    inside = [text_of(part) for part in string.children if part.type == "interpolation"]
    is_commented = any(node.type == "comment" for node in walk(string))
    return is_commented or any(sign in code for code in inside for sign in forbidden)
