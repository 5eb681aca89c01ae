"""A file that is being edited: its text, and its structure by Python's own parser."""

import ast
import textwrap
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple, TypeVar

from minejudge.languages.python import blocks
from minejudge.languages.python.loading.statements import names_used, statements_in

Node = TypeVar("Node")


class Splice(NamedTuple):
    start: int
    end: int
    text: str


class Edit(NamedTuple):
    cost: float
    splices: tuple[Splice, ...]


class File:
    def __init__(self, text: str) -> None:
        self.text, self.lines = text, text.split("\n")
        self._starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self.blocks = blocks.blocks(text)
        self.statements = statements_in(ast.Module(blocks.trees(text), []))
        self._parents: dict[ast.AST, ast.AST] = {}
        self.nodes: list[ast.AST] = []
        for tree in self._trees_that_matter():
            for node in ast.walk(tree):
                self._parents.update(dict.fromkeys(ast.iter_child_nodes(node), node))
                if not self._is_mere_words(node):
                    self.nodes.append(node)

    def _trees_that_matter(self) -> list[ast.stmt]:
        """The solution and what it uses, but no scratch code."""
        whole, homes = self.statements, [each for each in self.blocks if each.entries]
        solving = [each for each in whole if any(b.first <= each.line <= b.last for b in homes)]
        used = {name for each in solving for name in names_used(each, whole)}
        kept = [each for each in whole if each in solving or each.binds() & used or not solving]
        defining = [each for each in whole if isinstance(each.tree, ast.FunctionDef)]
        return [each.tree for each in whole if each in kept or each in defining]

    def _is_mere_words(self, node: ast.AST) -> bool:
        """Part of an annotation or a docstring."""
        for each in [node, *self.ancestors(node)]:
            parent = self._parents.get(each)
            if each in (getattr(parent, "annotation", None), getattr(parent, "returns", None)):
                return True
            if isinstance(each, ast.Expr) and isinstance(each.value, ast.Constant):
                return True
        return False

    def all(self, *kinds: type[Node]) -> list[Node]:
        return [node for node in self.nodes if isinstance(node, kinds)]

    def parent(self, node: ast.AST) -> ast.AST | None:
        return self._parents.get(node)

    def ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        while node in self._parents:
            node = self._parents[node]
            yield node

    def functions_round(self, node: ast.AST) -> list[ast.FunctionDef]:
        """The innermost first."""
        return [each for each in self.ancestors(node) if isinstance(each, ast.FunctionDef)]

    def is_in_a_loop(self, node: ast.AST) -> bool:
        kinds = (ast.For, ast.While, ast.FunctionDef)
        nearest = next((each for each in self.ancestors(node) if isinstance(each, kinds)), None)
        return isinstance(nearest, ast.For | ast.While)

    @cached_property
    def bodies(self) -> list[list[ast.stmt]]:
        """Every list of statements inside a function."""
        owners = [
            n for n in self.nodes if isinstance(n, ast.FunctionDef) or self.functions_round(n)
        ]
        lists = (getattr(node, name, None) for node in owners for name in ("body", "orelse"))
        return [each for each in lists if each and isinstance(each, list)]

    # Places and text

    def start(self, node: Any) -> int:
        return self._offset(node.lineno, node.col_offset)

    def end(self, node: Any) -> int:
        return self._offset(node.end_lineno, node.end_col_offset)

    def _offset(self, line: int, utf8_bytes: int) -> int:
        head = self.lines[line - 1].encode(errors="replace")[:utf8_bytes]
        return self._starts[line - 1] + len(head.decode(errors="ignore"))

    def line_start(self, line: int) -> int:
        return min(self._starts[line - 1], len(self.text))

    def of(self, node: ast.AST) -> str:
        return self.text[self.start(node) : self.end(node)]

    def indent(self, node: ast.stmt) -> str:
        line = self.lines[node.lineno - 1]
        return line[: len(line) - len(line.lstrip())]

    def owns_its_lines(self, node: ast.stmt) -> bool:
        is_elif = self.of(node).startswith("elif")
        return (
            self.start(node) == self.line_start(node.lineno) + len(self.indent(node))
            and not is_elif
        )

    def block(self, node: ast.stmt) -> str:
        """A statement's lines, without its indentation."""
        return textwrap.dedent("\n".join(self.lines[node.lineno - 1 : node.end_lineno]))

    @cached_property
    def step(self) -> str:
        """One level of indentation, as this file has it."""
        for function in self.all(ast.FunctionDef):
            if extra := self.indent(function.body[0]).removeprefix(self.indent(function)):
                return extra
        return "    "

    @cached_property
    def quote(self) -> str:
        return "'" if self.text.count("'") > self.text.count('"') else '"'

    # Splices

    def replacing(self, node: ast.AST, text: str) -> Splice:
        return Splice(self.start(node), self.end(node), text)

    def between(self, left: ast.AST, right: ast.AST, old: str, new: str) -> Splice:
        """For an operator, which has no place of its own in the tree."""
        start, end = self.end(left), self.start(right)
        return Splice(start, end, self.text[start:end].replace(old, new, 1))

    def before(self, node: ast.stmt, code: str) -> Splice:
        at = self.line_start(node.lineno)
        return Splice(at, at, textwrap.indent(code, self.indent(node)) + "\n")

    def after(self, node: ast.stmt, code: str, indent: str | None = None) -> Splice:
        last = node.end_lineno or node.lineno
        at = self.line_start(last) + len(self.lines[last - 1])
        return Splice(
            at, at, "\n" + textwrap.indent(code, self.indent(node) if indent is None else indent)
        )

    def removing(self, node: ast.stmt) -> Splice:
        last = node.end_lineno or node.lineno
        end = self.line_start(last) + len(self.lines[last - 1])
        return Splice(self.line_start(node.lineno) - 1, end, "")

    def rewriting(self, node: ast.stmt, code: str) -> Splice:
        indented = textwrap.indent(code, self.indent(node))
        return Splice(*self.removing(node)[:2], f"\n{indented}")

    def applied(self, edit: Edit) -> str:
        text = self.text
        for start, end, new in sorted(edit.splices, reverse=True):
            text = text[:start] + new + text[end:]
        return text

    def line_of(self, edit: Edit) -> int:
        return self.text.count("\n", 0, min(edit.splices).start + 1) + 1


def edit(cost: float, *splices: Splice) -> Edit:
    return Edit(cost, splices)
