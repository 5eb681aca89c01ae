"""Adding probes to a copy of a solution, to record each step. Every line keeps its number.

A step names the variables that are sure to have a value there: the function's own, and those
from outside it that it mentions. Code that the parser is unsure of is left as it is, and is not
recorded.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from minejudge.syntax import expressions, grammar
from minejudge.syntax.grammar import BLOCKS, FUNCTIONS, LOOPS, bound_by, function_of
from minejudge.syntax.trees import Splice, ancestors, field, spliced_in_place, text_of, walk

if TYPE_CHECKING:
    from tree_sitter import Node

_DO_NOTHING = ("preproc_", "class_", "record_", "interface_", "enum_", "type_", "empty_", "ERROR")

_PLAIN_GRID = grammar.NAMES | grammar.MEMBERS | {"this"}  # Naming it a second time does no harm.
_NO_NUMBERS = ("slice", "initializer_list", "comma_expression", "sequence_expression", "list_splat")


class Probes(ABC):
    """How one language calls its probe."""

    tick: str  # A statement that counts one step against the limit for screening.
    leave = ""  # What closes a function's body, after `enter` has opened it.
    declares_by_assigning = False

    @abstractmethod
    def enter(self, function: str, names: Sequence[str]) -> str: ...

    @abstractmethod
    def step(self, line: int, column: int, names: Sequence[str]) -> str: ...

    @abstractmethod
    def can_record(self, function: "Node") -> bool: ...

    @abstractmethod
    def index(self, axis: str, grid: str, site: int) -> str:
        """Open the call that notes a `row` or a `col` of some grid. The index and `)` follow."""

    def starts_unset(self, declaration: "Node", declarator: "Node") -> bool:
        """Whether a local variable may not be read until something is assigned to it."""
        return False

    def can_show(self, declaration: "Node", declarator: "Node", is_outside: bool) -> bool:
        return True


def instrumented(text: str, root: "Node", probes: Probes) -> str:
    """Return the code with a probe before each statement, and at the start of each function."""
    instrumenter = _Instrumenter(probes)
    functions = (node for node in walk(root) if node.type in FUNCTIONS)
    changes = [change for function in functions for change in instrumenter.changes(function)]
    return spliced_in_place(text, changes + index_probes(root, probes.index, probes.can_record))


def index_probes(
    root: "Node", opening: Callable[[str, str, int], str], can_record: Callable[["Node"], bool]
) -> list[Splice]:
    """Pass both indices of every `grid[r][c]` through a probe, which returns them unchanged.

    The probe is also told the grid, and the offset in the text at which the expression starts.
    """
    changes = []
    for node in filter(expressions.is_a_cell, walk(root)):
        grid, indices = grammar.indexed(node)
        function = function_of(node)
        is_plain = all(part.type in _PLAIN_GRID or not part.is_named for part in walk(grid))
        is_in_a_text = any(ancestor.type in grammar.TEXTS for ancestor in ancestors(node))
        if not (function and can_record(function) and is_plain) or node.has_error or is_in_a_text:
            continue
        for axis, index in zip(("row", "col"), indices, strict=True):
            if index.type not in _NO_NUMBERS:
                call = opening(axis, "".join(text_of(grid).split()), node.start_byte)
                changes += [_at(index.start_byte, call), _at(index.end_byte, ")")]
    return changes


def with_step_limit(text: str, root: "Node", probes: Probes) -> str:
    """Return the code with a tick in every call and loop, so that a count can end an endless
    run.
    """
    changes = []
    for node in walk(root):
        body = field(node, "body") if node.type in LOOPS or node.type in FUNCTIONS else None
        function = body and (node if node.type in FUNCTIONS else function_of(node))
        if body and (not function or probes.can_record(function)):
            if body.type in BLOCKS:
                changes.append(_at(body.start_byte + 1, probes.tick))
            elif node.type in LOOPS:
                changes += [_at(body.start_byte, "{" + probes.tick), _at(body.end_byte, "}")]
    return spliced_in_place(text, changes)


class _Instrumenter:
    def __init__(self, probes: Probes) -> None:
        self._probes = probes
        self._from_outside = cache(self._find_from_outside)
        self._declared = cache(self._find_declared)

    def changes(self, function: "Node") -> Iterator[Splice]:
        body = field(function, "body")
        if not body or body.type not in BLOCKS or _is_a_macro(function):
            return
        if self._probes.can_record(function):
            parameters = [text_of(name) for name in bound_by(grammar.parameters_of(function))]
            yield _at(
                body.start_byte + 1, self._probes.enter(grammar.name_of(function), parameters)
            )
            yield from self._inside(body, function)
            yield _at(body.end_byte - 1, self._probes.leave)

    def _inside(self, node: "Node", function: "Node") -> Iterator[Splice]:
        """Yield the probes inside a node, in the order of the text. Splices at one place rely
        on that.
        """
        statements, bodies = grammar.statements_in(node), grammar.bodies(node)
        for child in grammar.parts(node):
            if child.type == "else_clause" and grammar.parts(child):
                child = grammar.parts(child)[-1]
            is_another_scope = child.type in FUNCTIONS or child.type in grammar.TOPS
            if is_another_scope and not _is_a_macro(child):
                continue
            needs_braces = child in bodies and not node.has_error
            if needs_braces:
                yield _at(child.start_byte, "{")
            if needs_braces and node.type in LOOPS:  # Each round begins with the loop's own line.
                yield self._step(node, child, function)
            if child in statements and _is_a_step(child) and (needs_braces or not bodies):
                yield self._step(child, child, function)
            yield from self._inside(child, function)
            if needs_braces:
                yield _at(child.end_byte, "}")

    def _step(self, statement: "Node", before: "Node", function: "Node") -> Splice:
        row, column = statement.start_point
        names = [*self._own_variables(before, function), *self._from_outside(function)]
        return _at(before.start_byte, self._probes.step(row + 1, column, names))

    def _own_variables(self, place: "Node", function: "Node") -> list[str]:
        is_set = {text_of(node): True for node in bound_by(grammar.parameters_of(function))}
        path = [place, *ancestors(place)]
        for inner in reversed(path[: path.index(function)]):
            scope = inner.parent or inner
            if scope.type in LOOPS and inner == field(scope, "body"):
                is_set |= {text_of(node): True for node in bound_by(grammar.loop_variables(scope))}
            for earlier in (
                child for child in scope.children if child.end_byte <= inner.start_byte
            ):
                is_set |= self._declared(earlier, is_outside=False)
                is_set |= {name: True for name in _assigned_by(earlier) if name in is_set}
        return [name for name in is_set if is_set[name] and name != "_"]

    def _find_declared(self, node: "Node", is_outside: bool) -> dict[str, bool]:
        """Map each name that a declaration introduces to whether it can be read at once."""
        node = field(node, "declaration") or node  # Past an `export`.
        if node.type not in grammar.DECLARATIONS or node.has_error:
            return {}
        return {
            text_of(name): is_outside or not self._probes.starts_unset(node, declarator)
            for declarator in grammar.declarators(node)
            if self._probes.can_show(node, declarator, is_outside)
            for name in bound_by(declarator)
        }

    def _find_from_outside(self, function: "Node") -> list[str]:
        nodes = list(walk(function))
        outside: set[str] = set()
        for scope in ancestors(function):
            if scope.type in FUNCTIONS:
                outside.update(map(text_of, bound_by(grammar.parameters_of(scope))))
            for child in scope.children:
                if not child.start_byte <= function.start_byte < child.end_byte:
                    outside.update(self._declared(child, is_outside=True))
        if self._probes.declares_by_assigning:
            outside.update(name for node in nodes for name in _assigned_by(node))
        outside -= {name for node in nodes for name in _brought_in_by(node)}
        names = [text_of(n) for n in nodes if _is_a_variable(n) and text_of(n) in outside]
        members = [n for n in nodes if _is_of_this(n) and function_of(n) == function]
        return list(dict.fromkeys([*names, *map(text_of, members)]))


def _at(place: int, text: str) -> Splice:
    return Splice(place, place, text)


def _is_a_macro(node: "Node") -> bool:
    """Whether a node is a macro such as `rep(i, n) { ... }`, which parses as a nested function."""
    return node.type == "function_definition" and bool(node.parent and node.parent.type in BLOCKS)


def _is_a_step(statement: "Node") -> bool:
    """Whether a probe may go before a statement. After a parse error, it may be a macro's body."""
    before = statement.prev_sibling
    while before and "comment" in before.type:
        before = before.prev_sibling
    is_whole = not before or not before.has_error or text_of(before).endswith((";", "}"))
    return is_whole and not statement.type.startswith(_DO_NOTHING)


def _assigned_by(node: "Node") -> list[str]:
    if node.type == "expression_statement" and node.named_children:
        node = node.named_children[0]
    is_plain = node.type in grammar.ASSIGNMENTS and grammar.operator_of(node) == "="
    return [text_of(name) for name in bound_by(field(node, "left"))] if is_plain else []


def _brought_in_by(node: "Node") -> Iterator[str]:
    patterns: list[Node | None] = []
    if node.type in grammar.DECLARATIONS:
        patterns += grammar.declarators(node)
    elif node.type in FUNCTIONS:
        patterns.append(grammar.parameters_of(node))
    elif node.type in LOOPS:
        patterns.append(grammar.loop_variables(node))
    return (text_of(name) for pattern in patterns for name in bound_by(pattern))


def _is_a_variable(node: "Node") -> bool:
    is_a_member = node.parent and node == field(node.parent, "field", "name")
    return node.type == "identifier" and not is_a_member


def _is_of_this(node: "Node") -> bool:
    is_called = node.parent and node == field(node.parent, "function")
    return node.type in grammar.MEMBERS and node.children[0].type == "this" and not is_called
