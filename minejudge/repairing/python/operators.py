"""Edits to operators and constants."""

import ast
from collections.abc import Iterator
from itertools import pairwise, product

from minejudge.repairing.python.file import Edit, File, edit

_SIGNS: dict[type, str] = {
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.In: "in",
    ast.NotIn: "not in",
    ast.Is: "is",
    ast.IsNot: "is not",
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.And: "and",
    ast.Or: "or",
}
# What each sign is written for by mistake, the likeliest first.
_CONFUSED = {
    "<": "<=,>,>=",
    "<=": "<,>=,>",
    ">": ">=,<,==",
    ">=": ">,<=,<",
    "==": "!=,>,>=,<",
    "!=": "==",
    "in": "not in",
    "not in": "in",
    "is": "==,is not",
    "is not": "!=,is",
    "+": "-,*",
    "-": "+",
    "*": "+",
    "/": "//",
    "//": "%",
    "%": "//",
    "&": "and",
    "|": "or",
}
_LETTERS = "MEBX"


def _is_text(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _alternatives(operator: ast.AST) -> Iterator[tuple[float, str, str]]:
    sign = _SIGNS.get(type(operator), "")
    for rank, other in enumerate(filter(None, _CONFUSED.get(sign, "").split(","))):
        yield 0.9 + 0.4 * rank, sign, other


def comparisons(file: File) -> Iterator[Edit]:
    for node in file.all(ast.Compare):
        for operator, (left, right) in zip(
            node.ops, pairwise([node.left, *node.comparators]), strict=True
        ):
            for cost, sign, other in _alternatives(operator):
                orders_letters = other[0] in "<>" and (_is_text(left) or _is_text(right))
                if not orders_letters:  # `> 'E'` may pass, and teaches nothing.
                    yield edit(cost, file.between(left, right, sign, other))


def arithmetic(file: File) -> Iterator[Edit]:
    for node in file.all(ast.BinOp):
        for cost, sign, other in _alternatives(node.op):
            yield edit(cost, file.between(node.left, node.right, sign, other))
        if isinstance(node.op, ast.Add | ast.Sub):
            yield edit(
                0.9 if file.of(node.right) == "1" else 1.8, file.replacing(node, file.of(node.left))
            )
    for step in file.all(ast.AugAssign):
        for cost, sign, other in _alternatives(step.op):
            yield edit(cost, file.between(step.target, step.value, sign, other))


def assignments(file: File) -> Iterator[Edit]:
    """`==` for `=`, `=` or `=+` for `+=`, and a result that is thrown away."""
    for node in file.all(ast.Expr):
        match node.value:
            case ast.Compare(left=left, ops=[ast.Eq()], comparators=[right]):
                yield edit(0.2, file.between(left, right, "==", "="))
            case ast.BinOp(left=left, op=ast.Add(), right=right):
                yield edit(0.3, file.between(left, right, "+", "+="))
    for assign in file.all(ast.Assign):
        target, value = assign.targets[0], assign.value
        if isinstance(value, ast.UnaryOp) and isinstance(value.op, ast.UAdd):
            yield edit(
                0.2, file.replacing(assign, f"{file.of(target)} += {file.of(value.operand)}")
            )
        elif isinstance(target, ast.Name | ast.Attribute) and file.is_in_a_loop(assign):
            yield edit(1.0, file.between(target, value, "=", "+="))


def logic(file: File) -> Iterator[Edit]:
    for node in file.all(ast.BoolOp):
        sign, other = ("and", "or") if isinstance(node.op, ast.And) else ("or", "and")
        match node.values:
            case [
                *_,
                ast.Compare(left=left, ops=[test], comparators=[one]) as first,
                ast.Constant() as two,
            ]:
                word = "not in" if isinstance(test, ast.NotEq) else "in"
                both = f"{file.of(left)} {word} ({file.of(one)}, {file.of(two)})"
                yield edit(0.2, file.replacing(first, both)._replace(end=file.end(two)))
                continue  # `== 'M' and 'X'` would pass too.
        swaps = [file.between(*pair, sign, other) for pair in pairwise(node.values)]
        yield edit(0.9, *swaps)
        yield from (edit(1.1, swap) for swap in swaps)
        for dropped in node.values:
            rest = [_bracketed(file, each) for each in node.values if each is not dropped]
            yield edit(1.9, file.replacing(node, f" {sign} ".join(rest)))


def _bracketed(file: File, node: ast.expr) -> str:
    return f"({file.of(node)})" if isinstance(node, ast.BoolOp | ast.IfExp) else file.of(node)


def negations(file: File) -> Iterator[Edit]:
    for node in file.all(ast.UnaryOp):
        if isinstance(node.op, ast.Not):
            yield edit(1.0, file.replacing(node, _bracketed(file, node.operand)))
    tests = [node.test for node in file.nodes if isinstance(node, ast.If | ast.While | ast.IfExp)]
    for test in tests + [value for node in file.all(ast.BoolOp) for value in node.values]:
        if isinstance(test, ast.Name | ast.Call | ast.Subscript | ast.Attribute):
            yield edit(1.0, file.replacing(test, f"not {file.of(test)}"))
        elif isinstance(test, ast.BoolOp) or len(getattr(test, "ops", [])) > 1:
            yield edit(1.6, file.replacing(test, f"not ({file.of(test)})"))


def numbers(file: File) -> Iterator[Edit]:
    for constant in file.all(ast.Constant):
        node: ast.AST = constant
        value, parent = constant.value, file.parent(constant)
        if isinstance(value, bool):
            yield edit(1.0, file.replacing(node, str(not value)))
        elif isinstance(value, int):
            if isinstance(parent, ast.UnaryOp) and isinstance(parent.op, ast.USub):
                node, value = parent, -value
            for other in dict.fromkeys([value + 1, value - 1, -value]):
                yield edit(1.15, file.replacing(node, str(other)))


def off_by_one(file: File) -> Iterator[Edit]:
    """At the ends of a range, a slice or a clamp."""
    calls = [each for each in file.all(ast.Call) if file.of(each.func) in ("range", "min", "max")]
    ends = [argument for call in calls for argument in call.args]
    ends += [end for each in file.all(ast.Slice) for end in (each.lower, each.upper) if end]
    for end, sign in product(ends, "+-"):
        if isinstance(end, ast.Name | ast.Call | ast.Attribute):
            yield edit(1.4, file.replacing(end, f"{file.of(end)} {sign} 1"))


def letters(file: File) -> Iterator[Edit]:
    for node in file.all(ast.Constant):
        value, quote = node.value, file.of(node)[-1:]
        if not isinstance(value, str) or quote not in "'\"":
            continue
        if value != value.upper():
            yield edit(0.2, file.replacing(node, f"{quote}{value.upper()}{quote}"))
        if len(value) <= 2:
            for letter in _LETTERS:
                yield edit(0.95, file.replacing(node, f"{quote}{letter}{quote}"))
        if name := value.strip("{}") if value.strip("{}").isidentifier() else None:
            yield edit(0.4, file.replacing(node, f"str({name})"))
            yield edit(0.5, file.replacing(node, name))


def cells_as_text(file: File) -> Iterator[Edit]:
    """A value that is stored in a cell without `str`."""
    for node in file.all(ast.Assign):
        value = node.value
        for part in [value.body, value.orelse] if isinstance(value, ast.IfExp) else [value]:
            if isinstance(node.targets[0], ast.Subscript) and not _is_text(part):
                inner = (
                    part.args[0]
                    if file.of(part).startswith("chr(") and isinstance(part, ast.Call)
                    else part
                )
                yield edit(0.6, file.replacing(part, f"str({file.of(inner)})"))
                if file.of(part).startswith("str(") and isinstance(part, ast.Call) and part.args:
                    blank = f"{file.quote}B{file.quote}"
                    text = f"{file.of(part)} if {file.of(part.args[0])} else {blank}"
                    yield edit(1.7, file.replacing(part, text))


def tables(file: File) -> Iterator[Edit]:
    """A list of steps that lacks some of the eight."""
    for node in (each for each in file.nodes if isinstance(each, ast.List | ast.Tuple)):
        try:
            steps = {tuple(step) for step in ast.literal_eval(node)}
        except (ValueError, TypeError):
            continue
        around = set(product((-1, 0, 1), repeat=2))
        if len(steps) >= 3 and steps <= around and (missing := around - steps - {(0, 0)}):
            opening, closing = file.of(node.elts[-1])[0], file.of(node.elts[-1])[-1]
            more = "".join(f", {opening}{dr}, {dc}{closing}" for dr, dc in sorted(missing))
            yield edit(1.2, file.replacing(node.elts[-1], file.of(node.elts[-1]) + more))


KINDS = (
    comparisons,
    arithmetic,
    assignments,
    logic,
    negations,
    numbers,
    off_by_one,
    letters,
    cells_as_text,
    tables,
)
