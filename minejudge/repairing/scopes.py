"""The names of a file: which can be seen where, and what each is used as."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from itertools import pairwise

from tree_sitter import Node

from minejudge.repairing.file import File
from minejudge.syntax import expressions, grammar
from minejudge.syntax.expressions import Pair
from minejudge.syntax.grammar import bound_by, function_of
from minejudge.syntax.trees import ancestors, field, text_of, walk

FUNCTION, HOLDER, VALUE = "function", "holder", "value"


@lru_cache(maxsize=4)
def names_of(file: File) -> "Names":
    return Names(file)


class Names:
    def __init__(self, file: File) -> None:
        self._file = file
        self._declared_in = cache(self._find_declared_in)
        self.bindings = {each for node in file.nodes for each in _bound_at(node)}
        self.functions = {grammar.name_of(each): each for each in file.all(grammar.FUNCTIONS)}
        self.uses = [each for each in file.all("identifier") if _is_a_use(each, self.bindings)]
        self.times_read = Counter(map(text_of, self.uses))
        roles: dict[str, set[str]] = defaultdict(set)
        for node in self.uses:
            roles[text_of(node)].add(role_at(node))
        self._roles = {name: min(found) for name, found in roles.items()}

    def role(self, name: str) -> str | None:
        """None for one that is never read."""
        return FUNCTION if name in self.functions else self._roles.get(name)

    def in_view(self, place: Node) -> list[str]:
        """The nearest first."""
        names = []
        for scope in ancestors(place):
            is_in_order = self._file.dialect.has_braces and scope.type not in grammar.TOPS
            for name, start in self._declared_in(scope):
                if not is_in_order or start < place.start_byte:
                    names.append(name)
        return [each for each in dict.fromkeys(names) if each not in ("self", "_", "lambda")]

    def _find_declared_in(self, scope: Node) -> list[tuple[str, int]]:
        """Each name, with the place from which it can be seen."""
        inner = [scope, *scope.named_children]
        if not self._file.dialect.has_braces and scope.type in grammar.FUNCTIONS:
            inner = [each for each in walk(scope) if scope in (each, function_of(each))]
        elif scope.type == "module":
            inner += [each for child in inner[1:] for each in child.named_children[:1]]
        found = []
        for node in inner:
            if node.type in grammar.FUNCTIONS and node != scope:
                found.append((grammar.name_of(node), 0))
            elif (
                node == scope or node.type not in grammar.LOOPS or not self._file.dialect.has_braces
            ):
                found += [(text_of(each), each.end_byte) for each in _bound_at(node)]
        return found

    def parameters(self, place: Node) -> list[str]:
        function = place if place.type in grammar.FUNCTIONS else function_of(place)
        own = map(text_of, bound_by(function and grammar.parameters_of(function)))
        return [each for each in own if each != "self"]

    @cached_property
    def pairs(self) -> list[Pair]:
        """Those that may be a row and a column."""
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
            used = {text_of(each) for each in walk(row, col) if each.type == "identifier"}
            if function_of(row) == function and used <= visible:
                found.append((text_of(row), text_of(col)))
        return [pair for pair in dict.fromkeys(found) if len("".join(pair)) < 30]

    @cached_property
    def _axes(self) -> Counter[str]:
        """Above zero for a name that mostly stands where a row does, and below for a column."""
        votes: Counter[str] = Counter()
        for row, col in self.pairs:
            votes.update(_names_in(row))
            votes.subtract(_names_in(col))
        return votes

    def leaning(self, row: Node, col: Node) -> int:
        """Below zero if the rest of the file has these two the other way round."""
        if text_of(row).endswith("[1]") and text_of(col).endswith("[0]"):
            return -1
        own = [(name, 1) for name in _names_in(row)] + [(name, -1) for name in _names_in(col)]
        return sum(side * (self._axes[name] - side) for name, side in own)

    def suits_its_place(self, name: str, place: Node) -> int:
        """1 for a row's name where a row stands, or a column's for a column; -1 if crossed."""
        side = next(filter(None, map(self._sides.get, (place, *ancestors(place)))), 0)
        return max(-1, min(1, side * self._axes[name]))

    @cached_property
    def _sides(self) -> dict[Node, int]:
        return {node: side for pair in self.pairs for node, side in zip(pair, (1, -1), strict=True)}

    @cached_property
    def grid(self) -> str | None:
        """What the file compares with a cell's symbol, or else indexes twice the most."""
        votes: Counter[str] = Counter()
        for cell in filter(expressions.is_a_cell, self._file.nodes):
            has_a_symbol = any(expressions.mentions(cell.parent, each) for each in "MEB")
            votes[text_of(grammar.indexed(cell)[0])] += 10 if has_a_symbol else 1
        return next((name for name, _ in votes.most_common(1)), None)

    def grid_at(self, place: Node) -> str | None:
        """Each function may have a name of its own for the board."""
        cells = (each for each in walk(function_of(place) or place) if expressions.is_a_cell(each))
        own = [text_of(grammar.indexed(each)[0]) for each in cells]
        return self.grid if self.grid in own or not own else own[0]


def role_at(node: Node) -> str:
    parent = node.parent or node
    if parent.type in grammar.CALLS and node == field(parent, "function", "name"):
        return FUNCTION
    is_opened = parent.type in grammar.INDEXINGS | grammar.MEMBERS | grammar.CALLS
    is_looped_over = parent.type in grammar.LOOPS or parent.type == "for_in_clause"
    is_measured = parent.parent is not None and grammar.callee(parent.parent)[1] == "len"
    is_a_holder = (is_opened and node == parent.children[0]) or is_measured
    return (
        HOLDER
        if is_a_holder or (is_looped_over and node == field(parent, "right", "value"))
        else VALUE
    )


def _names_in(node: Node) -> list[str]:
    return [text_of(each) for each in walk(node) if each.type == "identifier"]


def _bound_at(node: Node) -> Iterator[Node]:
    if node.type in grammar.FUNCTIONS:
        yield from bound_by(grammar.parameters_of(node))
    elif node.type in grammar.DECLARATIONS:
        yield from (name for each in grammar.declarators(node) for name in bound_by(each))
    elif node.type in grammar.LOOPS or node.type in ("assignment", "for_in_clause"):
        yield from bound_by(grammar.loop_variables(node))


def _is_a_use(node: Node, bindings: set[Node]) -> bool:
    parent = node.parent or node
    is_a_member = node == field(parent, "attribute", "field") or (
        node == field(parent, "name")
        and (parent.type not in grammar.CALLS or bool(field(parent, "object")))
    )
    return node not in bindings and not is_a_member and parent.type != "function_declarator"
