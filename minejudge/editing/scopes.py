"""The names of a file: which can be seen where, and what each is used as."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from itertools import pairwise

from tree_sitter import Node

from minejudge.editing.file import File
from minejudge.syntax import expressions, grammar
from minejudge.syntax.expressions import Pair
from minejudge.syntax.grammar import bound_by, function_of
from minejudge.syntax.trees import ancestors, field, text_of, walk

FUNCTION, CONTAINER, VALUE = "function", "container", "value"


@lru_cache(maxsize=4)
def names_of(file: File) -> "Names":
    return Names(file)


class Names:
    def __init__(self, file: File) -> None:
        self._file = file
        self._declared_in = cache(self._find_declared_in)
        self.bindings = {name for node in file.nodes for name in _bound_at(node)}
        self.functions = {grammar.name_of(inner): inner for inner in file.all(grammar.FUNCTIONS)}
        self.uses = [inner for inner in file.all("identifier") if _is_a_use(inner, self.bindings)]
        roles: dict[str, set[str]] = defaultdict(set)
        for node in self.uses:
            roles[text_of(node)].add(role_at(node))
        self._roles = {name: min(found) for name, found in roles.items()}

    def role(self, name: str) -> str | None:
        """Say whether a name is used as a function, a container or a value. None if it is never
        read.
        """
        return FUNCTION if name in self.functions else self._roles.get(name)

    def in_view(self, place: Node) -> list[str]:
        """List the names that are in scope at a node, the nearest first."""
        names = []
        for scope in ancestors(place):
            is_in_order = self._file.dialect.has_braces and scope.type not in grammar.TOPS
            for name, start in self._declared_in(scope):
                if not is_in_order or start < place.start_byte:
                    names.append(name)
        return [name for name in dict.fromkeys(names) if name not in ("self", "_", "lambda")]

    def _find_declared_in(self, scope: Node) -> list[tuple[str, int]]:
        """List each name that a scope declares, with the offset from which it can be seen."""
        inner = [scope, *scope.named_children]
        if not self._file.dialect.has_braces and scope.type in grammar.FUNCTIONS:
            inner = [node for node in walk(scope) if scope in (node, function_of(node))]
        elif scope.type == "module":
            inner += [part for child in inner[1:] for part in child.named_children[:1]]
        found = []
        for node in inner:
            if node.type in grammar.FUNCTIONS and node != scope:
                found.append((grammar.name_of(node), 0))
            elif (
                node == scope or node.type not in grammar.LOOPS or not self._file.dialect.has_braces
            ):
                found += [(text_of(name), name.end_byte) for name in _bound_at(node)]
        return found

    def parameters(self, place: Node) -> list[str]:
        function = place if place.type in grammar.FUNCTIONS else function_of(place)
        own = map(text_of, bound_by(function and grammar.parameters_of(function)))
        return [name for name in own if name != "self"]

    @cached_property
    def pairs(self) -> list[Pair]:
        """The pairs of expressions that may be a row and a column."""
        found = [pair for node in self._file.nodes for pair in expressions.pairs_in(node)]
        return [pair for pair in found if all(map(self._may_be_an_index, pair))]

    def _may_be_an_index(self, node: Node) -> bool:
        if node.type in grammar.NAMES:
            return self.role(text_of(node)) in (VALUE, None)
        is_a_sum = expressions.sign_of(node) in ("+", "-")
        return is_a_sum or (
            node.type in grammar.INDEXINGS | grammar.MEMBERS and not expressions.is_a_cell(node)
        )

    def pairs_in_view(self, place: Node) -> list[tuple[str, str]]:
        function, visible = function_of(place), set(self.in_view(place))
        found = [
            pair
            for pair in pairwise(self.parameters(place))
            if {*map(self.role, pair)} <= {VALUE, None}
        ]
        for row, col in self.pairs:
            used = {text_of(node) for node in walk(row, col) if node.type == "identifier"}
            if function_of(row) == function and used <= visible:
                found.append((text_of(row), text_of(col)))
        return [pair for pair in dict.fromkeys(found) if len("".join(pair)) < 30]

    @cached_property
    def _axes(self) -> Counter[str]:
        """A score for each name: above zero if it mostly stands for a row, below zero for a
        column.
        """
        votes: Counter[str] = Counter()
        for row, col in self.pairs:
            votes.update(_names_in(row))
            votes.subtract(_names_in(col))
        return votes

    def axis(self, node: Node) -> int:
        """Score an expression: above zero if it stands for a row, below zero for a column."""
        return sum(self._axes[name] for name in _names_in(node))

    def leaning(self, row: Node, col: Node) -> int:
        """Score a pair's order: below zero if the rest of the file has it the other way round."""
        if text_of(row).endswith("[1]") and text_of(col).endswith("[0]"):
            return -1
        own = [(name, 1) for name in _names_in(row)] + [(name, -1) for name in _names_in(col)]
        return sum(side * (self._axes[name] - side) for name, side in own)

    def suits_its_place(self, name: str, place: Node) -> int:
        """Return 1 if a name suits this side of a (row, column) pair, or -1 if it suits the
        other.
        """
        side = next(filter(None, map(self._sides.get, (place, *ancestors(place)))), 0)
        return max(-1, min(1, side * self._axes[name]))

    @cached_property
    def _sides(self) -> dict[Node, int]:
        return {node: side for pair in self.pairs for node, side in zip(pair, (1, -1), strict=True)}

    @cached_property
    def grid(self) -> str | None:
        """The board's name: what the file compares with a symbol, or else indexes twice the
        most.
        """
        votes: Counter[str] = Counter()
        for cell in filter(expressions.is_a_cell, self._file.nodes):
            has_a_symbol = any(expressions.mentions(cell.parent, symbol) for symbol in "MEB")
            votes[text_of(grammar.indexed(cell)[0])] += 10 if has_a_symbol else 1
        return next((name for name, _ in votes.most_common(1)), None)

    def grid_at(self, place: Node) -> str | None:
        """Return the board's name at a node, as each function may have its own name for it."""
        cells = (node for node in walk(function_of(place) or place) if expressions.is_a_cell(node))
        own = [text_of(grammar.indexed(cell)[0]) for cell in cells]
        return self.grid if self.grid in own or not own else own[0]


def role_at(node: Node) -> str:
    parent = node.parent or node
    if parent.type in grammar.CALLS and node == field(parent, "function", "name"):
        return FUNCTION
    is_opened = parent.type in grammar.INDEXINGS | grammar.MEMBERS | grammar.CALLS
    is_looped_over = parent.type in grammar.LOOPS or parent.type == "for_in_clause"
    is_measured = parent.parent is not None and grammar.callee(parent.parent)[1] == "len"
    is_a_container = (is_opened and node == parent.children[0]) or is_measured
    return (
        CONTAINER
        if is_a_container or (is_looped_over and node == field(parent, "right", "value"))
        else VALUE
    )


def _names_in(node: Node) -> list[str]:
    return [text_of(inner) for inner in walk(node) if inner.type == "identifier"]


def _bound_at(node: Node) -> Iterator[Node]:
    if node.type in grammar.FUNCTIONS:
        yield from bound_by(grammar.parameters_of(node))
    elif node.type in grammar.DECLARATIONS:
        yield from (
            name for declarator in grammar.declarators(node) for name in bound_by(declarator)
        )
    elif node.type in grammar.LOOPS or node.type in ("assignment", "for_in_clause"):
        yield from bound_by(grammar.loop_variables(node))


def _is_a_use(node: Node, bindings: set[Node]) -> bool:
    parent = node.parent or node
    is_a_member = node == field(parent, "attribute", "field") or (
        node == field(parent, "name")
        and (parent.type not in grammar.CALLS or bool(field(parent, "object")))
    )
    return node not in bindings and not is_a_member and parent.type != "function_declarator"
