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
    """Each operator of a binary expression, between its operands. Python can chain them."""
    if node.type in grammar.BINARIES:
        own = [
            each
            for each in node.children
            if "comment" not in each.type and each.type != "line_continuation"
        ]
        yield from zip(own[:-2:2], own[1::2], own[2::2], strict=False)


def sign_of(node: Node | None) -> str:
    return next((sign.type for _, sign, _ in signs(node)), "") if node else ""


def operands(node: Node) -> list[Node]:
    """Of a whole run of one operator: `a and b and c` has three."""
    left, sign, right = next(signs(node))
    return [*(operands(left) if sign_of(left) == sign.type else [left]), right]


def conditions(nodes: Iterable[Node]) -> list[Node]:
    """The whole runs of `and`, and of `or`."""
    joined = [each for each in nodes if sign_of(each) in BOTH + EITHER]
    return [each for each in joined if sign_of(each.parent) != sign_of(each)]


def test_of(node: Node) -> Node | None:
    if node.type in grammar.CHOICES and not field(node, "condition"):
        return parts(node)[1]
    test = field(node, "condition")
    return test and grammar.unbracketed(test)


def outcomes(value: Node) -> list[Node]:
    """What an expression may give: the two sides of a choice, or else itself."""
    inner = grammar.unbracketed(value)
    if inner.type not in grammar.CHOICES:
        return [value]
    return [
        each
        for each in parts(inner)
        if grammar.unbracketed(each) != grammar.unbracketed(test_of(inner) or inner)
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
    """The target, the sign and the value."""
    for node in (node for node in nodes if node.type in grammar.ASSIGNMENTS):
        target, value = field(node, "left"), field(node, "right")
        if target and value and value.prev_sibling:
            yield target, value.prev_sibling, value


def initial_values(nodes: Sequence[Node]) -> Iterator[Pair]:
    """Each name or pattern that is declared or assigned, with its value."""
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
        each.type for each in ancestors(node) if each.type in grammar.LOOPS | grammar.FUNCTIONS
    )
    return next(nearest, "") in grammar.LOOPS


def statements_under(owner: Node) -> list[list[Node]]:
    """The runs of statements that a branch or a loop rules over."""
    runs = []
    for body in grammar.bodies(owner):
        if body.type in grammar.BRANCHES and body != field(owner, "consequence", "body"):
            runs += statements_under(body)
        else:
            runs.append(grammar.statements_in(body) if body.type in grammar.BLOCKS else [body])
    return [each for each in runs if each]


def pairs_in(node: Node) -> list[Pair]:
    """Two values that go together, as a row and a column do: `[r][c]`, `(r, c)`, `f(r, c)`."""
    if is_a_cell(node):
        row, col = grammar.indexed(node)[1]
        return [(row, col)]
    is_a_list = node.type in grammar.LISTS or node.type in grammar.ARGUMENTS
    return list(pairwise(parts(node))) if is_a_list and len(parts(node)) <= 7 else []


def mentions(node: Node | None, letter: str) -> bool:
    texts = (each for each in walk(node) if each.type in grammar.TEXTS) if node else ()
    return any(text_of(each)[1:-1] == letter for each in texts)
