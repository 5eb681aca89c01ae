"""A file that is being edited: its syntax tree, and the splices that keep its layout."""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Node

from minejudge.kata.mistakes import Mistake
from minejudge.languages.language import Language
from minejudge.syntax import grammar
from minejudge.syntax.outline import Block, entries_in, names_needed
from minejudge.syntax.trees import Splice, ancestors, field, inserting, spliced, text_of

_MERE_WORDS = ("type", "type_annotation", "comment", "line_comment", "block_comment")


Splices = tuple[Splice, ...]


class Cost:
    """How unlikely an edit is to be the one that a teacher would write. Cheap edits go first."""

    CERTAIN = 0.2  # The old code cannot be what was meant, as `count + 1` on a line of its own.
    OBVIOUS = 0.5  # A well-known trap with one right edit, as a board that is passed by value.
    LIKELY = 0.8
    COMMON = 1.0  # An everyday slip that could be anywhere, as `<` for `<=`.
    PLAUSIBLE = 1.15
    POSSIBLE = 1.3
    UNLIKELY = 1.5
    FAR_FETCHED = 1.9  # It may well pass by hiding the fault, as dropping part of a test.

    NUDGE = 0.02  # Orders two edits that would otherwise cost the same.
    STEP = 0.15  # For one piece of evidence for or against an edit.


class Edit(NamedTuple):
    cost: float  # See `Cost`.
    splices: Splices
    why: str  # What was wrong. It does not spell out the change.
    # The edit switches code on or off, so it counts only in a whole repair.
    may_hide_a_fault: bool = False
    mistake: Mistake | None = None  # The known mistake that this edit would cure.
    starts_at: int = 0  # The first line of the faulty code, if that may be above the splices.


class Edited(NamedTuple):
    """A file's text after some edits."""

    text: str
    whys: tuple[str, ...]  # For each edit, what was wrong.


EditKind = Callable[["File"], Iterator[Edit]]


class Dialect(NamedTuple):
    """What the search needs to know about one language."""

    kinds: tuple[EditKind, ...]  # The kinds of edit that only this language has.
    taking: EditKind  # The one among them that takes an item out of a queue.
    budget: int  # The budget of one search, in characters of the versions screened.
    first_batch: int  # The number of versions in the first build. Later builds have more.
    size: str  # A format for the length of a list.
    digit: str  # A format that turns a count into a cell's digit.
    choice: str = "{test} ? {one} : {other}"
    both: str = "&&"
    either: str = "||"
    negation: str = "!"
    equal: str = "=="
    unequal: str = "!="
    else_if: str = "else if"
    end: str = ";"  # What ends a statement.
    may_lack_ends: bool = False
    has_braces: bool = True


def edit(cost: float, why: str, *parts: Splices) -> Edit:
    return Edit(cost, tuple(splice for part in parts for splice in part), why)


def cure(cost: float, mistake: Mistake, *parts: Splices) -> Edit:
    return edit(cost, mistake.words, *parts)._replace(mistake=mistake)


class File:
    def __init__(self, text: str, language: Language, dialect: Dialect) -> None:
        self.text, self.data = text, text.encode(errors="replace")
        goes_without = dialect.may_lack_ends and ";\n" not in text
        self.language, self.dialect = (
            language,
            dialect._replace(end="") if goes_without else dialect,
        )
        self.root, self.blocks = language.parse(text), language.blocks(text)
        self.nodes = list(self._nodes_that_matter())

    def _nodes_that_matter(self) -> Iterator[Node]:
        """Yield the nodes of the solution and what it uses, without scratch code, types or
        comments.
        """
        idle = {line for block in _unused(self.blocks) for line in block.lines}
        waiting = [child for child in self.root.children if child.start_point.row + 1 not in idle]
        while waiting:
            node = waiting.pop(0)
            is_main = node.type in grammar.FUNCTIONS and grammar.name_of(node) == "main"
            is_a_docstring = node.type == "expression_statement" and is_text(node.children[0])
            if not (is_main or is_a_docstring or node.type in _MERE_WORDS):
                yield node
                waiting[:0] = [] if is_text(node) else node.named_children

    def all(self, *kinds: frozenset[str] | str) -> list[Node]:
        wanted = {
            kind for group in kinds for kind in ([group] if isinstance(group, str) else group)
        }
        return [node for node in self.nodes if node.type in wanted]

    @cached_property
    def bodies(self) -> list[list[Node]]:
        """Every run of statements inside a function. A body with no braces is a run of one."""
        runs = [grammar.statements_in(node) for node in self.all(grammar.BLOCKS, grammar.CASES)]
        for owner in self.all(grammar.BRANCHES, grammar.LOOPS):
            runs += [
                [statement]
                for statement in grammar.statements_in(owner)
                if not is_an_else_if(statement)
            ]
        return [run for run in runs if run and grammar.function_of(run[0])]

    @cached_property
    def statements(self) -> list[Node]:
        return [node for body in self.bodies for node in body]

    def statement_of(self, node: Node) -> Node | None:
        known = self._statement_set
        return next((outer for outer in (node, *ancestors(node)) if outer in known), None)

    @cached_property
    def _statement_set(self) -> set[Node]:
        return set(self.statements)

    # Code, as this file would write it

    @cached_property
    def step(self) -> str:
        """One level of indentation."""
        for function in self.all(grammar.FUNCTIONS):
            for first in grammar.statements_in(field(function, "body") or function)[:1]:
                if extra := self.indent(first).removeprefix(self.indent(function)):
                    return extra
        return "    "

    def symbol(self, letter: str) -> str:
        """Write a cell's symbol in the quotes that this file uses."""
        cells = (text_of(node) for node in self.all(grammar.TEXTS) if len(text_of(node)) == 3)
        mark = next(cells, "'")[0]
        return f"{mark}{letter}{mark}"

    def when(self, test: str, code: str, word: str = "if") -> str:
        head = f"{word} ({test})" if self.dialect.has_braces else f"{word} {test}"
        return self.under(head, code)

    def under(self, head: str, code: str) -> str:
        body = textwrap.indent(code, self.step)
        if not self.dialect.has_braces:
            return f"{head}:\n{body}"
        return f"{head} {{\n{body}\n}}" if "\n" in code else f"{head} {code}"

    # Places and layout

    def _line_start(self, node: Node) -> int:
        return node.start_byte - node.start_point.column

    def _line_end(self, node: Node) -> int:
        found = self.data.find(b"\n", node.end_byte)
        return len(self.data) if found < 0 else found

    def indent(self, node: Node) -> str:
        head = self.data[self._line_start(node) : node.start_byte]
        return head[: len(head) - len(head.lstrip())].decode()

    def begins_its_line(self, node: Node) -> bool:
        return len(self.indent(node)) == node.start_point.column

    def _ends_its_line(self, node: Node) -> bool:
        rest = self.data[node.end_byte : self._line_end(node)].strip()
        return not rest or rest.startswith((b"#", b"//"))

    def block(self, *run: Node) -> str:
        """Return the text of some statements, without their indentation."""
        text = self.data[run[0].start_byte : run[-1].end_byte].decode()
        return text.replace("\n" + self.indent(run[0]), "\n")

    def _laid_out(self, code: str, place: Node) -> str:
        return code.replace("\n", "\n" + self.indent(place))

    def _gap(self, node: Node) -> str:
        """Return what must stand between a statement and a new one beside it."""
        if self.begins_its_line(node):
            return "\n" + self.indent(node)
        return " " if text_of(node).endswith((";", "}")) else "; "

    # Splices

    def rewriting(self, run: list[Node], code: str) -> Splices:
        return (Splice(run[0].start_byte, run[-1].end_byte, self._laid_out(code, run[0])),)

    def before(self, node: Node, code: str) -> Splices:
        new = inserting(node.start_byte, self._laid_out(code, node) + self._gap(node))
        return self._with_braces(node, new)

    def after(self, node: Node, code: str) -> Splices:
        has_its_lines = self.begins_its_line(node) and self._ends_its_line(node)
        place = self._line_end(node) if has_its_lines else node.end_byte
        return self._with_braces(
            node, inserting(place, self._gap(node) + self._laid_out(code, node))
        )

    def _with_braces(self, node: Node, new: Splices) -> Splices:
        owner, head = node.parent, node.prev_sibling
        if not owner or not head or owner.type in grammar.BLOCKS | grammar.CASES:
            return new
        if not self.begins_its_line(node):
            return inserting(head.end_byte, " {") + new + inserting(node.end_byte, " }")
        place = self._line_end(node) if self._ends_its_line(node) else node.end_byte
        closing = inserting(place, f"\n{self.indent(owner)}}}")
        return inserting(head.end_byte, " {") + new + closing

    def removing(self, *run: Node) -> Splices:
        if self.begins_its_line(run[0]) and self._ends_its_line(run[-1]):
            return (Splice(self._line_start(run[0]) - 1, self._line_end(run[-1]), ""),)
        return (Splice(run[0].start_byte, run[-1].end_byte, ""),)

    def applied(self, splices: Splices) -> str | None:
        """Return the text after these splices, or None if two of them overlap."""
        spans = sorted(splice[:2] for splice in splices)
        if any(start < end for (_, end), (start, _) in pairwise(spans)):
            return None
        return spliced(self.text, splices)

    def line_of(self, splice: Splice) -> int:
        return self.data.count(b"\n", 0, splice.start + (splice.start < splice.end)) + 1


def is_text(node: Node) -> bool:
    return node.type in grammar.TEXTS


def is_an_else_if(node: Node) -> bool:
    is_after_else = node.prev_sibling is not None and node.prev_sibling.type == "else"
    return node.type == "elif_clause" or (node.type == "if_statement" and is_after_else)


def _unused(blocks: Sequence[Block]) -> list[Block]:
    """List the blocks that the solution does not depend on, such as scratch code."""
    if not entries_in(blocks):
        return [block for block in blocks if block.is_a_trial]
    needed = names_needed({n for block in blocks if block.entries for n in block.uses}, blocks)
    return [block for block in blocks if not block.entries and not block.binds & needed]
