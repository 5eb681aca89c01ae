"""Links the steps of a recording to the code: their statements, names and cells."""

import ast
import operator
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from tree_sitter import Node

from minejudge.explaining.recording.tape import Frame, Recording, Step
from minejudge.kata.board import Cell
from minejudge.syntax import expressions, grammar
from minejudge.syntax.expressions import Pair
from minejudge.syntax.trees import PYTHON_PARSER_LOCK, ancestors, field, text_of, walk

TAKES = frozenset(
    ("pop", "popleft", "poll", "pollFirst", "pollLast", "shift", "remove", "removeFirst")
) | frozenset(("removeLast", "pop_back", "pop_front", "dequeue", "get_nowait", "peek", "front"))
PUTS = frozenset(("push", "push_back", "append", "extend", "add", "offer", "emplace", "insert"))
_TAKE_NO_CELL = ("range", "max", "min", "slice")


_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "%": operator.mod}
_OPERATORS |= {"/": operator.floordiv, "//": operator.floordiv}
_MEMBERS = {"first": 0, "second": 1}
_PAIR = re.compile(r"[(\[{](?:'?\w+'?[:=] ?)?(-?\d+), (?:'?\w+'?[:=] ?)?(-?\d+)[,)\]}]")
_TRUE_LENGTH = re.compile(r"\.\.\. (\d+) in all\]$")


class CodeMap:
    """A solution's statements, by line."""

    def __init__(self, root: Node) -> None:
        self.root = root
        self.wraps_negative_indices = root.type == "module"  # As only Python does.
        nodes = list(walk(root))
        self.statements = [inner for node in nodes for inner in grammar.statements_in(node)]
        self.statements.sort(key=lambda node: node.start_byte)
        self._on_line: dict[int, list[Node]] = defaultdict(list)
        for statement in self.statements:
            for row in sorted({inner.start_point.row for inner in grammar.head_of(statement)}):
                self._on_line[row + 1].append(statement)
        calls = [grammar.callee(inner) for inner in nodes if inner.type in grammar.CALLS]
        self.worklists = {owner for owner, method in calls if method in TAKES and owner}
        self.head = cache(grammar.head_of)
        self.names = cache(self._find_names)
        self.assigned = cache(self._find_assigned)
        self._pairs = cache(self._find_pairs)

    def statement(self, step: Step) -> Node:
        found = self._on_line.get(step.line) or [self.root]
        return next((node for node in found if node.start_point.column == step.column), found[0])

    @cached_property
    def sites(self) -> dict[int, Node]:
        """Every expression with two indices, by the offset at which it starts."""
        return {node.start_byte: node for node in walk(self.root) if expressions.is_a_cell(node)}

    @cached_property
    def has_a_flood(self) -> bool:
        """Whether anything in the code could repeat from cell to cell. In doubt, it could."""
        nodes = list(walk(self.root))
        calls = {grammar.callee(node)[1] for node in nodes if node.type in grammar.CALLS}
        if not calls.isdisjoint(PUTS | TAKES) or any(node.type in grammar.WHILES for node in nodes):
            return True
        if any(
            node.type == "for_statement" and not field(node, "update", "increment", "left")
            for node in nodes
        ):
            return True
        uses: dict[str, set[str]] = defaultdict(set)
        for function in (node for node in nodes if node.type in grammar.FUNCTIONS):
            uses[grammar.name_of(function)].update(
                names_in(*walk(field(function, "body") or function))
            )
        try:
            TopologicalSorter(uses).prepare()
        except CycleError:
            return True
        return False

    def is_a(self, step: Step, kinds: frozenset[str]) -> bool:
        return self.statement(step).type in kinds

    def mentions(self, statement: Node, symbol: str) -> bool:
        texts = (node for node in self.head(statement) if node.type in grammar.TEXTS)
        return any(text_of(text)[1:-1] == symbol for text in texts)

    def _find_names(self, statement: Node) -> list[str]:
        return names_in(*self.head(statement))

    def _find_assigned(self, statement: Node) -> set[str]:
        return {name for node in self.head(statement) for name in grammar.changed_by(node)}

    def pairs_in(self, statement: Node) -> list[Pair]:
        """List the pairs of expressions in a statement that may be a row and a column."""
        return [pair for node in self.head(statement) for pair in _cells_read_by(node)]

    def _find_pairs(self, statement: Node) -> list[Pair]:
        """List a statement's own pairs, or else its function's pairs whose names it uses."""
        function = grammar.function_of(statement) or statement
        others = list(pairwise(grammar.bound_by(grammar.parameters_of(function))))[:3]
        others += [pair for node in walk(function) for pair in _cells_read_by(node)]
        own = set(self.names(statement))
        spelt = {(text_of(row), text_of(col)): (row, col) for row, col in others}
        named = [pair for pair in spelt.values() if set() < set(names_in(*walk(*pair))) <= own]
        return self.pairs_in(statement) or ([] if self.assigned(statement) & own else named)

    def cells(self, step: Step) -> list[Cell]:
        """List the cells that a step's line refers to, on the board or off it."""
        found: list[Cell] = []
        for pair in self._pairs(self.statement(step)):
            row, col = (evaluate(node, step.values) for node in pair)
            if type(row) is int and type(col) is int:
                found.append((row, col))
        return found

    def loops_round(self, statement: Node) -> list[Node]:
        """List the loops round a statement in its own function, the innermost first."""
        function = grammar.function_of(statement)
        loops = [node for node in (statement, *ancestors(statement)) if node.type in grammar.LOOPS]
        return [loop for loop in loops if grammar.function_of(loop) == function]


def names_in(*nodes: Node) -> list[str]:
    return list(dict.fromkeys(text_of(node) for node in nodes if node.type in grammar.NAMES))


def _cells_read_by(node: Node) -> list[Pair]:
    """Keep those of a node's pairs of values that may say which cell a step is working on."""
    pairs = expressions.pairs_in(node)
    if node.type in grammar.INDEXINGS:
        return [(row, col) for row, col in pairs if col.type not in grammar.NUMBERS]
    call = node.parent if node.type in grammar.ARGUMENTS else None
    is_assigned_to = node.type.endswith(("pattern", "pattern_list", "declarator"))
    if is_assigned_to or (call and grammar.callee(call)[1] in _TAKE_NO_CELL):
        return []
    return [pair for pair in pairs if all(map(_may_be_an_index, pair))][:2]


def _may_be_an_index(node: Node) -> bool:
    return any(inner.type in grammar.NAMES for inner in walk(node))


def current_cells(recording: Recording, code: CodeMap) -> Iterator[Cell | None]:
    """Yield the cell that each step works on, which may be off the board.

    A line that refers to no cell keeps the last one.
    """
    latest: dict[Frame, Cell | None] = {}
    for step in recording.steps:
        latest[step.frame] = _current_cell(step, code) or latest.get(step.frame)
        yield latest[step.frame]


def cells_of_calls(recording: Recording, cells: Sequence[Cell | None]) -> dict[Frame, Cell]:
    """Find the cell that each call is for: one that its arguments name, and that it works on."""
    found: dict[Frame, Cell] = {}
    for step, current in zip(recording.steps, cells, strict=True):
        if current and step.frame.caller and step.frame not in found:
            given = step.frame.arguments.values()
            if current in (*pairwise(map(parsed, given)), *cells_in(" " + " ".join(given))[:1]):
                found[step.frame] = current
    return found


def _current_cell(step: Step, code: CodeMap) -> Cell | None:
    if len(step.writes) == 1:
        return step.writes[0].cell
    return next(reversed(code.cells(step)), None)


@lru_cache(maxsize=4096)
def parsed(text: str) -> object:
    """Turn a recorded value back into a number or a list. Return None for anything else."""
    try:
        with PYTHON_PARSER_LOCK:
            return ast.literal_eval(text) if text[:1] in "-0123456789[(" else None
    except (ValueError, SyntaxError, RecursionError, MemoryError):
        return None


def cells_in(text: str) -> list[Cell]:
    """List the pairs of numbers in a recorded queue, stack or set."""
    return [(int(row), int(col)) for row, col in _PAIR.findall(text[1:])]


@lru_cache(maxsize=4096)
def length_of(text: str) -> int | None:
    """Count the items in a recorded list or queue. A long one ends with its true length."""
    if cut_short := _TRUE_LENGTH.search(text):
        return int(cut_short[1])
    if text[:1] + text[-1:] != "[]":
        return None
    depth = commas = 0
    for symbol in text[1:-1]:
        depth += (symbol in "([{") - (symbol in ")]}")
        commas += symbol == "," and depth == 0
    return commas + (text != "[]")


def look_up(name: str, values: Mapping[str, str]) -> str:
    """Return a variable's recorded text, whether it is a local or a member."""
    spellings = (name, f"self.{name}", f"this.{name}", f"this->{name}")
    return next((values[spelling] for spelling in spellings if spelling in values), "")


def evaluate(node: Node, values: Mapping[str, str]) -> object:
    """Work out an expression from recorded values. Return None if it needs more than arithmetic."""
    try:
        return _value(grammar.unbracketed(node), values)
    except (TypeError, LookupError, ArithmeticError, RecursionError):
        return None


def _value(node: Node, values: Mapping[str, str]) -> object:
    if node.type in grammar.NUMBERS:
        return parsed(text_of(node))
    if node.type in grammar.INDEXINGS:
        whole, indices = grammar.indexed(node)
        value = evaluate(whole, values)
        for index in indices:
            value = _item(value, evaluate(index, values))
        return value
    if node.type in grammar.MEMBERS and grammar.last_name(node) in _MEMBERS:
        return _item(evaluate(node.children[0], values), _MEMBERS[grammar.last_name(node)])
    if node.type in grammar.NAMES or node.type in grammar.MEMBERS:
        return parsed(look_up(text_of(node), values))
    if node.type not in grammar.BINARIES and node.type not in grammar.UNARIES:
        return None
    operands = [evaluate(part, values) for part in grammar.parts(node)]
    if not all(type(operand) is int for operand in operands):
        return None
    return _OPERATORS[grammar.operator_of(node)](*[0, *operands][-2:])


def _item(whole: object, index: object) -> object:
    return whole[index] if isinstance(whole, list | tuple) and isinstance(index, int) else None
