"""Small patterns in a syntax tree, whatever its language."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from tree_sitter import Node

from minejudge.syntax import grammar
from minejudge.syntax.grammar import parts
from minejudge.syntax.trees import ancestors, field, text_of, walk

Pair = tuple[Node, Node]

BOTH, EITHER = ("and", "&&"), ("or", "||")
ATOMS = grammar.NAMES | grammar.MEMBERS | grammar.CALLS | grammar.INDEXINGS | grammar.NUMBERS


def signs(node: Node) -> Iterator[tuple[Node, Node, Node]]:
    """Yield each operator of a binary expression between its operands. Python can chain several."""
    if node.type in grammar.BINARIES:
        own = [
            child
            for child in node.children
            if "comment" not in child.type and child.type != "line_continuation"
        ]
        yield from zip(own[:-2:2], own[1::2], own[2::2], strict=False)


def sign_of(node: Node | None) -> str:
    return next((sign.type for _, sign, _ in signs(node)), "") if node else ""


def operands(node: Node) -> list[Node]:
    """List the operands of a whole run of one operator: `a and b and c` has three."""
    left, sign, right = next(signs(node))
    return [*(operands(left) if sign_of(left) == sign.type else [left]), right]


def conditions(nodes: Iterable[Node]) -> list[Node]:
    """List the whole runs of `and`, and of `or`."""
    joined = [node for node in nodes if sign_of(node) in BOTH + EITHER]
    return [node for node in joined if sign_of(node.parent) != sign_of(node)]


def test_of(node: Node) -> Node | None:
    """Return the condition of a branch, a loop or a conditional expression."""
    if node.type in grammar.CHOICES and not field(node, "condition"):
        return parts(node)[1]
    test = field(node, "condition")
    return test and grammar.unbracketed(test)


def outcomes(value: Node) -> list[Node]:
    """List what an expression may give: the two sides of a conditional, or else itself."""
    inner = grammar.unbracketed(value)
    if inner.type not in grammar.CHOICES:
        return [value]
    return [
        part
        for part in parts(inner)
        if grammar.unbracketed(part) != grammar.unbracketed(test_of(inner) or inner)
    ]


def bracketed(node: Node) -> str:
    is_whole = node.type in ATOMS or node.type in grammar.BRACKETS or node.type in grammar.TEXTS
    return text_of(node) if is_whole else f"({text_of(node)})"


def number_in(node: Node) -> int | None:
    is_a_number = node.type in grammar.NUMBERS or node.type in grammar.UNARIES
    text = text_of(node).replace(" ", "")
    return int(text) if is_a_number and text.lstrip("+-").isdecimal() and len(text) < 9 else None


def arguments_of(call: Node) -> list[Node]:
    given = field(call, "arguments")
    return parts(given) if given and given.type in grammar.ARGUMENTS else []


def expression_in(statement: Node) -> Node | None:
    is_one = statement.type in ("expression_statement", "return_statement") and parts(statement)
    return parts(statement)[0] if is_one else None


def assignments(nodes: Iterable[Node]) -> Iterator[tuple[Node, Node, Node]]:
    """Yield the target, the operator and the value of each assignment."""
    for node in (node for node in nodes if node.type in grammar.ASSIGNMENTS):
        target, value = field(node, "left"), field(node, "right")
        if target and value and value.prev_sibling:
            yield target, value.prev_sibling, value


def initial_values(nodes: Sequence[Node]) -> Iterator[Pair]:
    """Yield each name or pattern that is declared or assigned, with its value."""
    yield from ((target, value) for target, sign, value in assignments(nodes) if sign.type == "=")
    declarators = ("init_declarator", "variable_declarator", "field_declaration")
    for node in (node for node in nodes if node.type in declarators):
        target, value = field(node, "name", "declarator"), field(node, "value", "default_value")
        if target and value:
            yield target, value


def is_a_cell(node: Node) -> bool:
    return node.type in grammar.INDEXINGS and len(grammar.indexed(node)[1]) == 2


def is_in_a_loop(node: Node) -> bool:
    nearest = (
        ancestor.type
        for ancestor in ancestors(node)
        if ancestor.type in grammar.LOOPS | grammar.FUNCTIONS
    )
    return next(nearest, "") in grammar.LOOPS


def statements_under(owner: Node) -> list[list[Node]]:
    """List the runs of statements inside a branch or a loop, one for each arm."""
    runs = []
    for body in grammar.bodies(owner):
        if body.type in grammar.BRANCHES and body != field(owner, "consequence", "body"):
            runs += statements_under(body)
        else:
            runs.append(grammar.statements_in(body) if body.type in grammar.BLOCKS else [body])
    return [run for run in runs if run]


def pairs_in(node: Node) -> list[Pair]:
    """List the pairs of values that may be a row and a column: `[r][c]`, `(r, c)`, `f(r, c)`."""
    if is_a_cell(node):
        row, col = grammar.indexed(node)[1]
        return [(row, col)]
    is_a_list = node.type in grammar.LISTS or node.type in grammar.ARGUMENTS
    return list(pairwise(parts(node))) if is_a_list and len(parts(node)) <= 7 else []


def mentions(node: Node | None, letter: str) -> bool:
    """Whether a node holds a string or character literal that is exactly `letter`."""
    texts = (inner for inner in walk(node) if inner.type in grammar.TEXTS) if node else ()
    return any(text_of(text)[1:-1] == letter for text in texts)
