"""Syntax trees by tree-sitter, and cutting a text that does not parse into parts that do.

The parser's own recovery may glue prose to the definition below it. So a text is first cut by
its indentation, and a piece is then grown for as long as the parser says that it is unfinished.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node

Change = tuple[int, int, str]  # A span of bytes, and what replaces it.


def text_of(node: "Node | None") -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def walk(*tops: "Node") -> Iterator["Node"]:
    """In the order of the text."""
    waiting = list(reversed(tops))
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(node.children)


def ancestors(node: "Node") -> Iterator["Node"]:
    while node.parent:
        yield (node := node.parent)


def field(node: "Node", *names: str) -> "Node | None":
    """The first of these that it has."""
    return next(filter(None, map(node.child_by_field_name, names)), None)


def spliced(text: str, changes: list[Change]) -> str:
    """Lines that a change removes are made up. One that lies within another is passed over."""
    data, pieces, done = text.encode(errors="replace"), [], 0
    for start, end, new in sorted(changes, key=lambda change: change[:2]):
        if start < done:
            continue
        lost = data.count(b"\n", start, end) - new.count("\n")
        pieces += [data[done:start].decode(), new, "\n" * lost]
        done = end
    return "".join([*pieces, data[done:].decode()])


def flaws(root: "Node") -> int:
    """The places where the parser gave up, or made up a token."""
    count, waiting = 0, [root]
    while waiting:
        node = waiting.pop()
        count += node.is_error or node.is_missing
        waiting += (each for each in node.children if each.has_error)
    return count


def open_braces(root: "Node") -> int:
    kinds = [node.type for node in walk(root) if not node.is_missing]
    return kinds.count("{") + kinds.count("${") - kinds.count("}")
