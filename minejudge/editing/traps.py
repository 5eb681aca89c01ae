"""Code that is hardly ever what its author meant, with the edit that would cure it.

These are the checks that linters make, on the one syntax tree that every language has here. A trap
is only a suspicion, and is named only once a run has borne it out.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from tree_sitter import Node

from minejudge.kata.mistakes import Mistake, MistakeKind
from minejudge.syntax import expressions, grammar
from minejudge.syntax.expressions import BOTH, EITHER, operands, sign_of, signs
from minejudge.syntax.grammar import function_of, parts
from minejudge.syntax.trees import (
    Splice,
    field,
    inserting,
    quote,
    replacing,
    swapping,
    text_of,
    walk,
)

_ORDERINGS = ("<", "<=", ">", ">=")
_LITERALS = grammar.TEXTS | grammar.NUMBERS


class Trap(NamedTuple):
    node: Node
    mistake: Mistake
    edit: tuple[Splice, ...]  # What the code should be changed to.

    @property
    def line(self) -> int:
        return self.node.start_point.row + 1


Check = Callable[[Sequence[Node]], Iterator[Trap]]


def traps_in(root: Node) -> list[Trap]:
    """Find the traps in a syntax tree, in the order of the text."""
    nodes = [node for node in walk(root) if node.is_named and not node.has_error]
    found = (trap for check in _CHECKS for trap in check(nodes))
    return sorted(found, key=lambda trap: trap.node.start_byte)


def strings_for_characters(nodes: Sequence[Node]) -> Iterator[Trap]:
    """Find `"M"` for `'M'` in C++ or Java. It is a trap only where the compiler has refused it."""
    for node in _of_type(nodes, "string_literal"):
        if text_of(node)[1:-1] in tuple("MEBX0"):
            mistake = MistakeKind.STRING_FOR_CHARACTER.described(code=quote(node))
            yield Trap(node, mistake, replacing(node, f"'{text_of(node)[1]}'"))


def misplaced_brackets(nodes: Sequence[Node]) -> Iterator[Trap]:
    """Find `board[click[0][click[1]]]`, whose first bracket closes too late."""
    for node in _of_type(nodes, *grammar.INDEXINGS):
        inner = grammar.indexed(node)[1][-1:]
        if inner and expressions.is_a_cell(inner[0]):
            pair, (first, second) = grammar.indexed(inner[0])
            if text_of(second).startswith(f"{text_of(pair)}["):
                meant = f"{text_of(parts(node)[0])}[{text_of(pair)}[{text_of(first)}]]"
                mistake = MistakeKind.MISPLACED_BRACKET.described(
                    code=f"`{text_of(pair)}[{text_of(first)}]`"
                )
                yield Trap(node, mistake, replacing(node, f"{meant}[{text_of(second)}]"))


def _of_type(nodes: Sequence[Node], *types: str) -> Iterator[Node]:
    return (node for node in nodes if node.type in types)


def _odd_assignments(nodes: Sequence[Node]) -> Iterator[Trap]:
    """Find `n = n++` and `n =+ 1`."""
    for target, sign, value in expressions.assignments(nodes):
        node, name = sign.parent or sign, text_of(target)
        if sign.type != "=":
            continue
        if text_of(value) in (f"{name}++", f"{name}--"):
            mistake = MistakeKind.SELF_INCREMENT.described(code=quote(node), name=quote(target))
            yield Trap(node, mistake, replacing(node, text_of(value)))
        elif text_of(value).startswith("+ ") and value.start_byte == sign.end_byte:
            mistake = MistakeKind.PLUS_AFTER_EQUALS.described(code=quote(node))
            yield Trap(node, mistake, replacing(node, f"{name} += {text_of(value)[2:]}"))


def assignments_as_tests(nodes: Sequence[Node]) -> Iterator[Trap]:
    """Find `if (cell = 'M')`."""
    tests = [test for node in nodes if (test := expressions.test_of(node))]
    tests += [part for node in expressions.conditions(nodes) for part in operands(node)]
    tested = set(map(grammar.unbracketed, tests))
    for _, sign, value in expressions.assignments(nodes):
        node = sign.parent or sign
        if sign.type == "=" and node in tested and _starts_with_a_literal(value):
            mistake = MistakeKind.ASSIGNMENT_AS_TEST.described(code=quote(node))
            yield Trap(node, mistake, replacing(sign, "=="))


def _starts_with_a_literal(value: Node) -> bool:
    return any(
        node.type in _LITERALS for node in walk(value) if node.start_byte == value.start_byte
    )


def _unused_results(nodes: Sequence[Node]) -> Iterator[Trap]:
    """Find a comparison or a sum that stands alone."""
    for node in filter(
        None, map(expressions.expression_in, _of_type(nodes, "expression_statement"))
    ):
        for left, sign, _ in list(signs(node))[:1]:
            meant = {"==": "=", "===": "=", "+": "+=", "-": "-="}.get(sign.type)
            if meant and left.type in expressions.ATOMS - grammar.CALLS and function_of(node):
                mistake = MistakeKind.RESULT_UNUSED.described(code=quote(node))
                yield Trap(node, mistake, replacing(sign, meant))


def _chained_comparisons(nodes: Sequence[Node]) -> Iterator[Trap]:
    """Find `0 <= r < rows`, which only Python reads as two tests."""
    for node in _of_type(nodes, "binary_expression"):
        for left, sign, right in signs(node):
            if sign.type in _ORDERINGS and sign_of(left) in _ORDERINGS:
                kind = MistakeKind.CHAINED_COMPARISON
                middle = text_of(parts(left)[-1])
                mistake = kind.described(code=quote(node), name=quote(right))
                yield Trap(node, mistake, inserting(left.end_byte, f" && {middle}"))


def _constant_tests(nodes: Sequence[Node]) -> Iterator[Trap]:
    """Find `cell == 'M' or 'X'`, `r < 0 and r >= rows` and `r >= 0 or r < rows`."""
    for node in expressions.conditions(nodes):
        own, word = operands(node), sign_of(node)
        compares_a_text = any(
            sign.type in ("==", "===", "!=", "!==") and right.type in grammar.TEXTS
            for _, sign, right in signs(own[-2])
        )
        if own[-1].type in grammar.TEXTS and compares_a_text:
            mistake = MistakeKind.CONSTANT_TEST.described(
                code=quote(own[-1]), truth="true, as it is compared with nothing"
            )
            yield Trap(own[-1], mistake, _spelt_out(own[-2], own[-1], word))
        if _bounds_an_index_in_vain(own, word):
            truth, other = ("false", EITHER) if word in BOTH else ("true", BOTH)
            swaps = [
                replacing(part.prev_sibling or part, other[not word.isalpha()])[0]
                for part in own[1:]
            ]
            yield Trap(
                node,
                MistakeKind.CONSTANT_TEST.described(code=quote(node), truth=truth),
                tuple(swaps),
            )


def _bounds_an_index_in_vain(tests: Sequence[Node], word: str) -> bool:
    """Whether `and` joins two ways to be off the board, or `or` two halves of being on it."""
    lower, upper = (("<",), (">=", ">")) if word in BOTH else ((">=",), ("<", "<="))
    found = [test for part in tests for test in signs(part)]
    below = {text_of(a) for a, sign, b in found if sign.type in lower and text_of(b) == "0"}
    above = (a for a, sign, b in found if sign.type in upper and expressions.number_in(b) is None)
    return not below.isdisjoint(map(text_of, above))


def _spelt_out(test: Node, bare: Node, word: str) -> tuple[Splice, ...]:
    left, sign, first = next(signs(test))
    is_unequal = sign.type.startswith("!")
    if word.isalpha():
        membership = "not in" if is_unequal else "in"
        text = f"{text_of(left)} {membership} ({text_of(first)}, {text_of(bare)})"
    else:
        joint = "&&" if is_unequal else "||"
        text = f"({text_of(test)} {joint} {text_of(left)} {sign.type} {text_of(bare)})"
    return (Splice(test.start_byte, bare.end_byte, text),)


def _empty_bodies(nodes: Sequence[Node]) -> Iterator[Trap]:
    """Find a `;` straight after an `if`, or between a loop and a block."""
    for owner in _of_type(nodes, *grammar.BRANCHES, *grammar.LOOPS - {"do_statement"}):
        body, after = (
            field(owner, "consequence", "body") or owner.children[-1],
            owner.next_named_sibling,
        )
        is_before_a_block = after is not None and after.type in grammar.BLOCKS
        is_a_lone_if = owner.type in grammar.BRANCHES and not field(owner, "alternative")
        if text_of(body) == ";" and (is_a_lone_if or is_before_a_block):
            mistake = MistakeKind.EMPTY_BODY.described(word=text_of(owner.children[0]))
            yield Trap(owner, mistake, replacing(body, ""))


def _hidden_fields(nodes: Sequence[Node]) -> Iterator[Trap]:
    """Find a local that hides a field or a global, which another function reads and none sets."""
    declarations = list(_of_type(nodes, *grammar.DECLARATIONS))
    unset = _fields_never_set(declarations, nodes)
    for declaration in filter(function_of, declarations):
        own = grammar.declarators(declaration)
        names = grammar.changed_by(declaration)
        if own and all(name in unset for name in names) and all(field(one, "value") for one in own):
            name = unset[names[0]]
            mistake = MistakeKind.HIDDEN_FIELD.described(
                name=quote(name), line=name.start_point.row + 1
            )
            yield Trap(
                declaration, mistake, (Splice(declaration.start_byte, own[0].start_byte, ""),)
            )


def _fields_never_set(declarations: list[Node], nodes: Sequence[Node]) -> dict[str, Node]:
    changed = {
        name
        for node in _of_type(nodes, *grammar.ASSIGNMENTS, "update_expression")
        for name in grammar.changed_by(node)
    }
    return {
        text_of(name): name
        for declaration in declarations
        if not function_of(declaration) and not field(declaration, "default_value")
        for declarator in grammar.declarators(declaration)
        if not field(declarator, "value") and declarator.type != "function_declarator"
        for name in grammar.bound_by(declarator)
        if text_of(name) not in changed and _is_read_as_a_field(text_of(name), nodes)
    }


def _is_read_as_a_field(name: str, nodes: Sequence[Node]) -> bool:
    """Whether some function uses this bare name, and has no variable of its own by that name."""
    for function in (node for node in _of_type(nodes, *grammar.FUNCTIONS) if not function_of(node)):
        inner = list(walk(function))
        own = [*map(text_of, grammar.bound_by(grammar.parameters_of(function)))]
        own += [changed for node in inner for changed in grammar.changed_by(node)]
        uses = [node for node in _of_type(inner, "identifier") if text_of(node) == name]
        if name not in own and any(
            use.parent and use.parent.type not in grammar.MEMBERS - {"field_access"} for use in uses
        ):
            return True
    return False


def _uninitialised_counts(nodes: Sequence[Node]) -> Iterator[Trap]:
    """Find a local of C++ or JavaScript that has no value when it is first added to."""
    for declaration in filter(function_of, _of_type(nodes, *grammar.DECLARATIONS)):
        is_a_number = text_of(field(declaration, "type")) in ("int", "long", "short", "char", "")
        if not is_a_number or text_of(declaration.children[0]) == "static":
            continue
        for declarator in grammar.declarators(declaration):
            name = text_of(declarator)
            later = (
                node
                for node in walk(declaration.parent or declaration)
                if node.start_byte >= declarator.end_byte
            )
            first = next(
                (node for node in later if node.type == "identifier" and text_of(node) == name),
                None,
            )
            use = first and first.parent
            if use and grammar.operator_of(use) in ("++", "+=") and parts(use)[0] == first:
                mistake = MistakeKind.UNINITIALISED.described(name=quote(declarator))
                yield Trap(declaration, mistake, inserting(declarator.end_byte, " = 0"))


def _shared_rows(nodes: Sequence[Node]) -> Iterator[Trap]:
    """Find a grid that is made of one row, and whose cells are then written."""
    cells = (
        target for target, _, _ in expressions.assignments(nodes) if expressions.is_a_cell(target)
    )
    written = set(map(grammar.last_name, cells))
    for target, value in expressions.initial_values(nodes):
        if grammar.last_name(target) in written and (rows := _with_a_row_each(value)):
            yield Trap(
                value, MistakeKind.SHARED_ROWS.described(code=quote(value)), replacing(value, rows)
            )


def _with_a_row_each(value: Node) -> str | None:
    for rows, sign, count in signs(value):
        if sign.type == "*" and rows.type == "list" and [*map(sign_of, parts(rows))] == ["*"]:
            return f"[{text_of(parts(rows)[0])} for _ in range({text_of(count)})]"
    if value.type == "call_expression" and grammar.callee(value)[1] == "fill":
        for row in (row for row in expressions.arguments_of(value)[:1] if row.named_child_count):
            return f"{text_of(field(value, 'function'))}().map(() => {text_of(row)})"
    return None


def _loops_over_indices(nodes: Sequence[Node]) -> Iterator[Trap]:
    """Find JavaScript's `for (x in list)` where `x` is then taken apart, as only an item can be."""
    for loop in _of_type(nodes, "for_in_statement"):
        variable = field(loop, "left") or loop
        indexed = {text_of(parts(node)[0]) for node in walk(loop) if node.type in grammar.INDEXINGS}
        if variable.type == "array_pattern" or text_of(variable) in indexed:
            for word in _of_type(loop.children, "in"):
                yield Trap(loop, MistakeKind.LOOP_OVER_INDICES.described(), replacing(word, "of"))


def _reductions_without_a_start(nodes: Sequence[Node]) -> Iterator[Trap]:
    """Find a `reduce` that adds up pairs into a number, but starts from the first pair."""
    for call in _of_type(nodes, "call_expression"):
        given = expressions.arguments_of(call)
        if grammar.callee(call)[1] == "reduce" and len(given) == 1:
            parameters = parts(grammar.parameters_of(given[0]) or given[0])
            if [text_of(parameter)[:1] == "[" for parameter in parameters] == [False, True]:
                mistake = MistakeKind.REDUCE_WITHOUT_START.described()
                yield Trap(call, mistake, inserting(given[0].end_byte, ", 0"))


def _swapped_pairs(nodes: Sequence[Node]) -> Iterator[Trap]:
    """Find `b, a = f()` where `f` returns `a, b`."""
    returned: dict[tuple[str, ...], Node] = {}  # By the function, and its two values reversed.
    for node in _of_type(nodes, "return_statement"):
        value, function = expressions.expression_in(node), function_of(node)
        if value and function and value.type in grammar.LISTS and len(parts(value)) == 2:
            returned[grammar.name_of(function), *map(text_of, reversed(parts(value)))] = node
    for target, value in expressions.initial_values(nodes):
        if target.type in grammar.LISTS and value.type in grammar.CALLS:
            names = parts(target)
            origin = returned.get((grammar.callee(value)[1], *map(text_of, names)))
            if origin and text_of(names[0]) != text_of(names[1]):
                mistake = MistakeKind.SWAPPED_PAIR.described(
                    code=quote(target), line=origin.start_point.row + 1
                )
                yield Trap(target, mistake, swapping(*names))


_CHECKS = (
    *(_odd_assignments, _unused_results, _chained_comparisons, _constant_tests, _empty_bodies),
    *(_hidden_fields, _uninitialised_counts, _shared_rows, _loops_over_indices),
    *(_reductions_without_a_start, _swapped_pairs, misplaced_brackets, assignments_as_tests),
)
