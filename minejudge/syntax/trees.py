"""Helpers for tree-sitter's syntax trees, and for editing the text that a tree was parsed from."""

import textwrap
import threading
from collections.abc import Iterable, Iterator
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Node


class Splice(NamedTuple):
    """A span of bytes in a text, and what replaces it."""

    start: int
    end: int
    text: str


# Python's own parser keeps one count of its depth for all threads, and fails if two use it at once.
PYTHON_PARSER_LOCK = threading.Lock()


def text_of(node: "Node | None") -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def walk(*tops: "Node") -> Iterator["Node"]:
    """Yield these nodes and all that they hold, in the order of the text."""
    waiting = list(reversed(tops))
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(node.children)


def ancestors(node: "Node") -> Iterator["Node"]:
    while node.parent:
        yield (node := node.parent)


def depth_of(nodes: Iterable["Node"]) -> int:
    """Measure how deeply some nodes are nested. Each must come after its parent."""
    depths: dict[Node, int] = {}
    for node in nodes:
        depths |= dict.fromkeys(node.children, depths.setdefault(node, 1) + 1)
    return max(depths.values(), default=0)


def field(node: "Node", *names: str) -> "Node | None":
    """Return the child in the first of these fields that the node has."""
    return next(filter(None, map(node.child_by_field_name, names)), None)


def quote(node: "Node") -> str:
    """Quote a node's code for a sentence, shortened if it is long."""
    return f"`{textwrap.shorten(text_of(node), 50, placeholder=' ...')}`"


def replacing(node: "Node", text: str) -> tuple[Splice, ...]:
    return (Splice(node.start_byte, node.end_byte, text),)


def swapping(one: "Node", other: "Node") -> tuple[Splice, ...]:
    return replacing(one, text_of(other)) + replacing(other, text_of(one))


def inserting(place: int, text: str) -> tuple[Splice, ...]:
    return (Splice(place, place, text),)


def spliced(text: str, splices: Iterable[Splice]) -> str:
    """Apply splices. Those at one place keep their order, and one inside another is passed over."""
    data, pieces, done = text.encode(errors="replace"), [], 0
    for start, end, new in sorted(splices, key=lambda splice: splice[:2]):
        if start >= done:
            pieces += [data[done:start], new.encode(errors="replace")]
            done = end
    return b"".join([*pieces, data[done:]]).decode(errors="replace")


def spliced_in_place(text: str, splices: Iterable[Splice]) -> str:
    """Apply splices, padding each with line breaks so that later lines keep their numbers."""
    data, padded = text.encode(errors="replace"), []
    for start, end, new in splices:
        lost = data.count(b"\n", start, end) - new.count("\n")
        padded.append(Splice(start, end, new + "\n" * lost))
    return spliced(text, padded)


def flaws(root: "Node") -> int:
    """Count the places where the parser gave up, or made up a token."""
    count, waiting = 0, [root]
    while waiting:
        node = waiting.pop()
        count += node.is_error or node.is_missing
        waiting += (child for child in node.children if child.has_error)
    return count


def open_braces(root: "Node") -> int:
    kinds = [node.type for node in walk(root) if not node.is_missing]
    return kinds.count("{") + kinds.count("${") - kinds.count("}")


def parse_with(grammar: tuple[str, str], text: str) -> "Node":
    """Parse a text, given a tree-sitter module and its function that returns the grammar."""
    import tree_sitter

    module, function = grammar
    language = tree_sitter.Language(getattr(import_module(module), function)())
    return tree_sitter.Parser(language).parse(text.encode(errors="replace")).root_node
