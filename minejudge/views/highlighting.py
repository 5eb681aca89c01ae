"""Code in coloured pieces, by its syntax tree."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from minejudge.languages import syntax
from minejudge.languages.language import Language
from minejudge.views.words import safe

if TYPE_CHECKING:
    from tree_sitter import Node

Piece = tuple[str, str]  # A style, which may be empty, and a text.

_WORDS = ("true", "false", "none", "null", "this", "auto")
_TYPES = ("primitive_type", "boolean_type", "void_type", "predefined_type")


def highlighted(code: str, language: Language) -> list[list[Piece]]:
    """Line by line."""
    data, done = code.encode(errors="replace"), 0
    lines: list[list[Piece]] = [[]]

    def take(style: str, part: bytes) -> None:
        for number, text in enumerate(part.decode(errors="replace").split("\n")):
            if number:
                lines.append([])
            if text:
                lines[-1].append((style, safe(text)))

    for style, node in _styled(language.parse(code)):
        take("", data[done : node.start_byte])
        take(style, data[node.start_byte : node.end_byte])
        done = node.end_byte
    take("", data[done:].rstrip())
    return lines


def _styled(root: "Node") -> Iterator[tuple[str, "Node"]]:
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if style := _style(node):
            yield style, node
        else:
            waiting += reversed(node.children)


def _style(node: "Node") -> str:
    if "comment" in node.type:
        return "comment"
    if not node.is_named:
        return "keyword" if node.type.lstrip("#").isalpha() else ""
    if node.type in syntax.TEXTS or node.type in syntax.NUMBERS:
        return "literal"
    return "keyword" if node.type in _WORDS or node.type in _TYPES else ""
