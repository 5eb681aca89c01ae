"""Edits to operators."""

from collections import Counter
from collections.abc import Iterator

from tree_sitter import Node

from minejudge.editing.file import Cost, Edit, File, edit, is_text
from minejudge.syntax import expressions, grammar
from minejudge.syntax.expressions import BOTH, EITHER, bracketed, operands, sign_of, signs
from minejudge.syntax.trees import ancestors, quote, replacing, text_of

# For each operator, those that may have been meant, the likeliest first.
_CONFUSED = {
    "<": "<=,>,>=",
    "<=": "<,>=,>",
    ">": ">=,<,==",
    ">=": ">,<=,<",
    "==": "!=,>,>=,<",
    "!=": "==",
    "===": "!==,>,>=,<",
    "!==": "===",
    "in": "not in",
    "not in": "in",
    "is": "==,is not",
    "is not": "!=,is",
    "+": "-,*",
    "-": "+",
    "*": "+",
    "/": "//,%",
    "//": "%",
    "%": "//,/",
    "+=": "-=",
    "-=": "+=",
    "++": "--",
    "--": "++",
}


def _alternatives(file: File, sign: Node) -> Iterator[tuple[float, str]]:
    others = filter(None, _CONFUSED.get(sign.type, "").split(","))
    costs = (Cost.COMMON - Cost.NUDGE, Cost.POSSIBLE, Cost.UNLIKELY, Cost.FAR_FETCHED)
    for cost, other in zip(costs, others, strict=False):
        if other != "//" or not file.dialect.has_braces:
            yield cost, other


def _why(node: Node, old: str, new: str) -> str:
    if old == f"{new}=" and new in "<>":
        return f"{quote(node)} also holds when the two sides are equal, which is one too far"
    if new == f"{old}=" and old in "<>":
        return f"{quote(node)} leaves out the case where the two sides are equal"
    if old[0] in "+-*/%":
        return f"the `{old}` in {quote(node)} works out the wrong number"
    return f"the `{old}` in {quote(node)} makes it hold for the wrong cases"


def other_signs(file: File) -> Iterator[Edit]:
    for node in file.all(grammar.BINARIES):
        for left, sign, right in signs(node):
            for cost, other in _alternatives(file, sign):
                orders_letters = other[0] in "<>" and (is_text(left) or is_text(right))
                if not orders_letters:  # `> 'E'` may pass, and teaches nothing.
                    yield edit(cost, _why(node, sign.type, other), replacing(sign, other))
            if sign.type in "+-":
                is_one = text_of(right) == "1"
                why = f"{quote(node)} is off by {'one' if is_one else quote(right)}"
                yield edit(
                    Cost.COMMON if is_one else Cost.FAR_FETCHED, why, replacing(node, text_of(left))
                )
            if sign.type in ("&", "|"):
                word = file.dialect.both if sign.type == "&" else file.dialect.either
                why = f"`{sign.type}` works on bits, and never skips its right side"
                yield edit(Cost.LIKELY, why, replacing(sign, word))
    for node in file.all(grammar.ASSIGNMENTS, "update_expression"):
        for sign in node.children:
            for cost, other in _alternatives(file, sign):
                yield edit(cost, f"{quote(node)} counts the wrong way", replacing(sign, other))


def assignments(file: File) -> Iterator[Edit]:
    tests = set(map(expressions.test_of, file.nodes))
    times_set = Counter(text_of(target) for target, _ in expressions.initial_values(file.nodes))
    for target, sign, _ in expressions.assignments(file.nodes):
        node = sign.parent or sign
        if sign.type != "=":
            continue
        if not tests.isdisjoint([node, *ancestors(node)]):
            why = f"the `=` in {quote(node)} stores a value, and compares nothing"
            yield edit(Cost.CERTAIN, why, replacing(sign, file.dialect.equal))
        why = f"{quote(node)} sets {quote(target)} afresh each time, so nothing adds up"
        if target.type in grammar.NAMES | grammar.MEMBERS and times_set[text_of(target)] > 1:
            cost = Cost.COMMON if expressions.is_in_a_loop(node) else Cost.POSSIBLE
            yield edit(cost, why, replacing(sign, "+="))


def logic(file: File) -> Iterator[Edit]:
    """Swap `and` with `or`, or drop or reorder the parts of a condition."""
    for node in expressions.conditions(file.nodes):
        own, word = operands(node), sign_of(node)
        other = file.dialect.either if word in BOTH else file.dialect.both
        if is_text(own[-1]):
            continue  # This is a trap, with a cure of its own. `== 'M' and 'X'` would pass too.
        why = f"with `{word}`, " + (
            "every part must hold" if word in BOTH else "one part is enough"
        )
        swaps = [replacing(node.prev_sibling, other) for node in own[1:] if node.prev_sibling]
        why += f" in {quote(node)}"
        yield edit(Cost.COMMON - Cost.NUDGE, why, *swaps)._replace(may_hide_a_fault=True)
        yield from (Edit(Cost.PLAUSIBLE, swap, why, may_hide_a_fault=True) for swap in swaps)
        for part in own:
            rest = [node for node in own if node != part]
            why = f"{quote(part)} has no place in this test"
            yield edit(Cost.FAR_FETCHED, why, replacing(node, f" {word} ".join(map(text_of, rest))))
            if part != own[-1]:
                why = f"{quote(part)} is looked at before the tests that make it safe"
                last = f" {word} ".join(map(text_of, [*rest, part]))
                cost = Cost.LIKELY if "[" in text_of(part) else Cost.POSSIBLE
                yield edit(cost, why, replacing(node, last))


def negations(file: File) -> Iterator[Edit]:
    for node in file.all(grammar.UNARIES):
        if grammar.operator_of(node) in ("not", "!"):
            why = f"{quote(node)} asks the opposite of what is meant"
            yield edit(Cost.COMMON, why, replacing(node, text_of(grammar.parts(node)[-1])))
    tests = [test for node in file.nodes if (test := expressions.test_of(node))]
    for test in tests + [
        operand for node in expressions.conditions(file.nodes) for operand in operands(node)
    ]:
        is_compound = sign_of(test) in BOTH + EITHER or len(list(signs(test))) > 1
        if is_compound or test.type in expressions.ATOMS:
            why = f"{quote(test)} asks the opposite of what is meant"
            negated = file.dialect.negation + bracketed(test)
            yield edit(Cost.UNLIKELY if is_compound else Cost.COMMON, why, replacing(test, negated))


KINDS = (other_signs, assignments, logic, negations)
