"""Syntax trees by tree-sitter, and cutting a text that does not parse into parts that do.

The parser's own recovery may glue prose to the definition below it. So a text is first cut by
its indentation, and a piece is then grown for as long as the parser says that it is unfinished.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Node

GROWTH_PER_CHARACTER = 6  # How much may be parsed in growing, so that time stays in proportion.
SPARE_GROWTH = 500_000

Change = tuple[int, int, str]  # A span of bytes, and what replaces it.
Parse = Callable[[str], "Node"]

_GOES_ON = re.compile(r"[{})\].;?]|(?:else|catch|extends|implements) |(?:public|private) *:")
_MAY_RUN_ON = re.compile(r'''[{`]|/\*|"""|R"|# *if|[(\[,]\s*$''')


class Part(NamedTuple):
    start: int  # The index of its first line,
    end: int  # and of the one after its last.
    nodes: list["Node"]
    shift: int = 0  # What to add to a node's row, to have its line's index.
    is_unclosed: bool = False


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


def cut(text: str, parse: Parse) -> list[Part]:
    root = parse(text)
    if not _are_sound([root, *root.children]):
        return list(_Cutter(text, parse).parts())
    parts: list[Part] = []
    for node in root.children:
        if not parts or parts[-1].end <= node.start_point.row:
            parts.append(Part(node.start_point.row, 0, []))
        parts[-1].nodes.append(node)
        parts[-1] = parts[-1]._replace(end=_end_of(node))
    return parts


def _are_sound(nodes: list["Node"]) -> bool:
    """`Better:` above a class parses as a label, but is prose."""
    return not any(node.has_error or node.type == "labeled_statement" for node in nodes)


def _end_of(node: "Node") -> int:
    row, column = node.end_point  # A directive takes its line break with it.
    return row + 1 if column else row


def open_braces(root: "Node") -> int:
    kinds = [node.type for node in walk(root) if not node.is_missing]
    return kinds.count("{") + kinds.count("${") - kinds.count("}")


class _Cutter:
    def __init__(self, text: str, parse: Parse) -> None:
        self._lines, self._parse = text.split("\n"), parse
        self._filled = [at for at, line in enumerate(self._lines) if line.strip()]
        self._allowance = SPARE_GROWTH + GROWTH_PER_CHARACTER * len(text)

    def parts(self) -> Iterator[Part]:
        start = self._next_filled(-1)
        while start < len(self._lines):
            part = self._part_at(start)
            yield part._replace(end=self._filled[bisect_right(self._filled, part.end - 1) - 1] + 1)
            start = self._next_filled(part.end - 1)

    def _part_at(self, start: int) -> Part:
        end = self._piece_end(start, start)
        root = self._parse(text := self._text(start, end))
        if _are_sound([root, *root.children]):
            return Part(start, end, root.children, start)
        unclosed = max(0, open_braces(root)) if "{" in text else 0
        if grown := self._grown(start, end, is_open=unclosed > 0):
            return grown
        if unclosed:  # With its braces closed, the parser can tell what it defines.
            return Part(start, end, self._parse(text + "}" * unclosed).children, start, True)
        head, second = self._lines[start].rstrip(), self._next_filled(start)
        if second < end and "{" not in head + self._lines[second].lstrip()[:1] and "(" not in head:
            return Part(start, start + 1, self._parse(head).children, start)  # Prose, above code.
        return Part(start, end, root.children, start)

    def _grown(self, start: int, end: int, is_open: bool) -> Part | None:
        """Errors are allowed between braces that do close: they may be macros, or true slips."""
        may_run_on = _MAY_RUN_ON.search(self._text(start, end))
        window = self._piece_end(start, self._piece_end(start, end))
        if not may_run_on and not re.search("[{;]", self._text(end, window)):
            return None
        while self._allowance > 0:
            self._allowance -= len(text := self._text(start, window))
            nodes = [n for n in self._parse(text).children if n.start_point.row < end - start]
            if nodes and start + _end_of(nodes[-1]) > end:
                is_closed = is_open and not any(n.is_error or open_braces(n) for n in nodes)
                if _are_sound(nodes) or is_closed:
                    last = start + _end_of(nodes[-1]) - 1
                    return Part(start, self._piece_end(start, last), nodes, start)
            if window >= len(self._lines) or not may_run_on:
                break
            window = self._piece_end(start, 2 * window - start)
        return None

    def _piece_end(self, start: int, after: int) -> int:
        """The next line past `after` that begins something, no deeper than the one at `start`."""
        depth = _indent(self._lines[start])
        while (after := self._next_filled(after)) < len(self._lines):
            line = self._lines[after]
            if _indent(line) <= depth and not _GOES_ON.match(line.lstrip()):
                break
        return after

    def _next_filled(self, after: int) -> int:
        place = bisect_right(self._filled, after)
        return self._filled[place] if place < len(self._filled) else len(self._lines)

    def _text(self, start: int, end: int) -> str:
        return "\n".join(self._lines[start:end]) + "\n"


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
