"""What a step's own line says: its statement, the names in it, and the cells that it is about."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING

from minejudge.kata.board import Cell
from minejudge.languages import syntax
from minejudge.languages.trees import ancestors, text_of, walk
from minejudge.recording.tape import Step
from minejudge.recording.values import evaluate

if TYPE_CHECKING:
    from tree_sitter import Node

Pair = tuple["Node", "Node"]

TAKES = frozenset(
    ("pop", "popleft", "poll", "pollFirst", "pollLast", "shift", "remove", "removeFirst")
) | frozenset(("removeLast", "pop_back", "pop_front", "dequeue", "get_nowait", "peek", "front"))
_TAKE_NO_CELL = ("range", "max", "min", "slice")


class CodeMap:
    def __init__(self, root: "Node") -> None:
        self.root = root
        nodes = list(walk(root))
        self.statements = [each for node in nodes for each in syntax.statements_in(node)]
        self.statements.sort(key=lambda each: each.start_byte)
        self._on_line: dict[int, list[Node]] = defaultdict(list)
        for statement in self.statements:
            for row in sorted({each.start_point.row for each in syntax.head_of(statement)}):
                self._on_line[row + 1].append(statement)
        calls = [syntax.callee(each) for each in nodes if each.type in syntax.CALLS]
        self.worklists = {owner for owner, method in calls if method in TAKES and owner}
        self.head = cache(syntax.head_of)
        self.names = cache(self._find_names)
        self.assigned = cache(self._find_assigned)
        self._pairs = cache(self._find_pairs)

    def statement(self, step: Step) -> "Node":
        found = self._on_line.get(step.line) or [self.root]
        return next((each for each in found if each.start_point.column == step.column), found[0])

    def is_a(self, step: Step, kinds: frozenset[str]) -> bool:
        return self.statement(step).type in kinds

    def mentions(self, statement: "Node", symbol: str) -> bool:
        texts = (each for each in self.head(statement) if each.type in syntax.TEXTS)
        return any(text_of(each)[1:-1] == symbol for each in texts)

    def _find_names(self, statement: "Node") -> list[str]:
        return names_in(*self.head(statement))

    def _find_assigned(self, statement: "Node") -> set[str]:
        return {name for node in self.head(statement) for name in syntax.changed_by(node)}

    def pairs_in(self, statement: "Node") -> list[Pair]:
        """The expressions in it that may be a row and a column."""
        return [pair for node in self.head(statement) for pair in _pairs_of(node)]

    def _find_pairs(self, statement: "Node") -> list[Pair]:
        """Its own, and then those of its function that it has all the names of."""
        function = syntax.function_of(statement) or statement
        others = list(pairwise(syntax.bound_by(syntax.parameters_of(function))))[:3]
        others += [pair for node in walk(function) for pair in _pairs_of(node)]
        own = set(self.names(statement))
        spelt = {(text_of(row), text_of(col)): (row, col) for row, col in others}
        named = [each for each in spelt.values() if set() < set(names_in(*walk(*each))) <= own]
        return self.pairs_in(statement) or ([] if self.assigned(statement) & own else named)

    def cells(self, step: Step) -> list[Cell]:
        """Those that its line is about, on the board or off it."""
        found: list[Cell] = []
        for pair in self._pairs(self.statement(step)):
            row, col = (evaluate(each, step.values) for each in pair)
            if type(row) is int and type(col) is int:
                found.append((row, col))
        return found

    def loops_round(self, statement: "Node") -> list["Node"]:
        """In its own function, the innermost first."""
        function = syntax.function_of(statement)
        loops = [each for each in (statement, *ancestors(statement)) if each.type in syntax.LOOPS]
        return [each for each in loops if syntax.function_of(each) == function]


def names_in(*nodes: "Node") -> list[str]:
    return list(dict.fromkeys(text_of(each) for each in nodes if each.type in syntax.NAMES))


def _pairs_of(node: "Node") -> Iterator[Pair]:
    if node.type in syntax.INDEXINGS:
        _, indices = syntax.indexed(node)
        if len(indices) == 2 and indices[1].type not in syntax.NUMBERS:
            yield indices[0], indices[1]
        return
    is_a_call = node.type in syntax.ARGUMENTS and node.parent is not None
    if is_a_call and node.parent and syntax.callee(node.parent)[1] in _TAKE_NO_CELL:
        return
    is_given = node.type.endswith(("pattern", "pattern_list", "declarator"))
    if is_a_call or (node.type in syntax.LISTS and not is_given):
        pairs = [each for each in pairwise(syntax.parts(node)) if all(map(_may_be_an_index, each))]
        yield from pairs[:2]


def _may_be_an_index(node: "Node") -> bool:
    return any(each.type in syntax.NAMES for each in walk(node))
