"""Edits to whole statements: one that is in the wrong place, ends too soon, or is not there."""

from collections.abc import Iterator
from itertools import pairwise

from tree_sitter import Node

from minejudge.editing.file import Cost, Edit, File, edit, is_an_else_if
from minejudge.editing.scopes import FUNCTION, names_of
from minejudge.syntax import expressions, grammar
from minejudge.syntax.grammar import JUMPS, function_of
from minejudge.syntax.outline import NAMES
from minejudge.syntax.trees import (
    Splice,
    ancestors,
    field,
    inserting,
    quote,
    replacing,
    text_of,
    walk,
)

_LEAVES = {
    "return_statement": "leaves the whole function",
    "break_statement": "leaves the whole loop",
    "continue_statement": "only goes on to the next round",
}
_NO_RETURN = "the function ends here without giving its answer back"


def _movable(file: File) -> Iterator[tuple[list[Node], int, Node]]:
    for body in file.bodies:
        yield from (
            (body, at, node) for at, node in enumerate(body) if node.type not in grammar.FUNCTIONS
        )


def _jumps(file: File, node: Node) -> list[str]:
    """List the `return`, `continue` and `break` statements that are valid at a node."""
    function = function_of(node) or node
    returns = [
        inner
        for inner in walk(function)
        if inner.type == "return_statement" and function_of(inner) == function
    ]
    values = [
        text_of(value)
        for value in map(expressions.expression_in, returns)
        if value and value.type in grammar.NAMES
    ]
    if is_the_solution(function):
        values += names_of(file).parameters(function)[:1]
    words = [f"return {value}" for value in dict.fromkeys(values)] or ["return"]
    words += ["continue", "break"] if expressions.is_in_a_loop(node) else []
    return [word + file.dialect.end for word in words]


def is_the_solution(function: Node) -> bool:
    return grammar.name_of(function) in NAMES


def other_jumps(file: File) -> Iterator[Edit]:
    for node in file.all(JUMPS):
        value = expressions.expression_in(node)
        for jump in _jumps(file, node):
            stays_a_return = jump.startswith("return") and node.type == "return_statement"
            how = "does not give the answer back" if stays_a_return else _LEAVES[node.type]
            yield edit(Cost.LIKELY, f"{quote(node)} {how}", replacing(node, jump))
        if value and value.type in grammar.CALLS:
            call, why = (
                text_of(value) + file.dialect.end,
                f"{quote(node)} ends the function with that call's result",
            )
            yield edit(Cost.OBVIOUS, why, replacing(node, call))
            yield from (
                edit(Cost.COMMON, why, replacing(node, call), file.after(node, jump))
                for jump in _jumps(file, node)[:1]
            )


def missing_jumps(file: File) -> Iterator[Edit]:
    for body in file.bodies:
        last, owner = body[-1], body[-1].parent or body[-1]
        ruler = owner.parent if owner.type in grammar.BLOCKS else owner
        # A jump at the end of a loop's body would stop it from looping.
        if last.type in JUMPS or (ruler and ruler.type in grammar.LOOPS):
            continue
        ends_a_function = owner.parent == function_of(last)
        for jump in _jumps(file, last):
            why = (
                _NO_RETURN
                if ends_a_function
                else f"after {quote(last)} it runs on into code that is for other cases"
            )
            yield edit(Cost.PLAUSIBLE, why, file.after(last, jump))
        for name in names_of(file).in_view(last)[:12] if ends_a_function else ():
            if names_of(file).role(name) != FUNCTION:
                yield edit(
                    Cost.POSSIBLE, _NO_RETURN, file.after(last, f"return {name}{file.dialect.end}")
                )
    yield from _values_not_returned(file)


def _values_not_returned(file: File) -> Iterator[Edit]:
    for node in file.all("expression_statement"):
        if (value := expressions.expression_in(node)) and not node.next_named_sibling:
            is_printed = value.type in grammar.CALLS and grammar.callee(value)[1] in (
                "print",
                "log",
            )
            for argument in expressions.arguments_of(value)[:1] if is_printed else [value]:
                why = f"{quote(node)} does not give its value back to the caller"
                if argument.type not in grammar.ASSIGNMENTS:
                    cost = Cost.LIKELY if is_printed else Cost.PLAUSIBLE
                    yield edit(cost, why, replacing(value, f"return {text_of(argument)}"))


def every_return(file: File) -> Iterator[Edit]:
    """Return the board on every way out of a solution that only changes it."""
    for function in filter(is_the_solution, file.all(grammar.FUNCTIONS)):
        body = grammar.statements_in(field(function, "body") or function)
        returns = [node for node in file.all("return_statement") if function_of(node) == function]
        for board in names_of(file).parameters(function)[:1] if body else ():
            jump = f"return {board}{file.dialect.end}"
            bare = [
                statement
                for statement in returns
                if text_of(expressions.expression_in(statement)) in ("", "None")
            ]
            splices = [replacing(node, jump) for node in bare]
            splices += [] if body[-1].type == "return_statement" else [file.after(body[-1], jump)]
            why = "it changes the board, but does not give it back"
            yield edit(Cost.OBVIOUS, why, *splices)
            for branch in (node for node in body if node.type == "if_statement"):
                for run in expressions.statements_under(branch)[:1]:
                    yield edit(Cost.LIKELY, why, file.after(run[-1], jump), *splices)


def branches(file: File) -> Iterator[Edit]:
    """Change between `if`, `else if` and `while`."""
    for node in file.all(grammar.BRANCHES):
        word, before = node.children[0], node.prev_named_sibling
        if is_an_else_if(node):
            start = (node.prev_sibling or node).start_byte if word.type == "if" else word.start_byte
            reason = "this test is skipped whenever the one above it holds"
            yield edit(Cost.POSSIBLE, reason, (Splice(start, word.end_byte, "if"),))
            continue
        if before and before.type == "if_statement":
            why = "this test is made even after the one above it has held"
            yield edit(Cost.PLAUSIBLE, why, replacing(word, file.dialect.else_if))
        if not field(node, "alternative"):
            reason = "`if` runs this only once, where it has to repeat"
            yield edit(Cost.UNLIKELY, reason, replacing(word, "while"))


def nesting(file: File) -> Iterator[Edit]:
    """Move the last statements of a block out of it, or the statements after a block into it."""
    for body in file.bodies:
        for at, owner in enumerate(body):
            word = owner.children[0].type if owner.children else ""
            runs = expressions.statements_under(owner)
            for run in runs:
                for start in range(1, len(run)):
                    why = f"{quote(run[start])} is inside the `{word}`, and belongs after it"
                    moved = file.removing(*run[start:]), file.after(owner, file.block(*run[start:]))
                    yield edit(Cost.COMMON, why, *moved)
            following = [body[at + 1 : at + 2], body[at + 1 : -1], body[at + 1 :]]
            for run in filter(None, following) if runs else ():
                why, code = (
                    f"{quote(run[0])} is after the `{word}`, and belongs inside it",
                    file.block(*run),
                )
                yield edit(Cost.PLAUSIBLE, why, file.after(runs[-1][-1], code), file.removing(*run))
                if owner.type == "if_statement" and len(runs) == 1:
                    why = f"{quote(run[0])} runs whether or not the test above it held"
                    yield edit(Cost.POSSIBLE, why, file.rewriting(run, file.under("else", code)))


def moves(file: File) -> Iterator[Edit]:
    """Move a simple statement past a neighbour, or into or out of the top of a block."""
    for body, at, node in _movable(file):
        if grammar.bodies(node) or len(body) == 1:
            continue
        code, gone = file.block(node), file.removing(node)
        outer = [
            ancestor
            for ancestor in ancestors(node)
            if ancestor in file.statements and function_of(ancestor) == function_of(node)
        ]
        for other in [*body[max(0, at - 4) : at], *outer[:2]]:
            reason = f"{quote(node)} comes too late"
            yield edit(Cost.UNLIKELY, reason, file.before(other, code), gone)
        for later in body[at + 1 : at + 4]:
            reason = f"{quote(node)} comes too early"
            yield edit(Cost.UNLIKELY, reason, file.after(later, code), gone)
            for run in expressions.statements_under(later):
                how = (
                    "runs once, and not in each round"
                    if later.type in grammar.LOOPS
                    else "runs in every case"
                )
                yield edit(Cost.POSSIBLE, f"{quote(node)} {how}", file.before(run[0], code), gone)
    for one, other in (pair for body in file.bodies for pair in pairwise(body)):
        if one.type == other.type == "if_statement":
            why = f"{quote(expressions.test_of(one) or one)} relies on the test that comes after it"
            yield edit(
                Cost.LIKELY,
                why,
                file.rewriting([one, other], f"{file.block(other)}\n{file.block(one)}"),
            )


def removals(file: File) -> Iterator[Edit]:
    for body, _, node in _movable(file):
        if len(body) > 1 and node.type not in grammar.DECLARATIONS:
            how = _LEAVES.get(node.type, "does harm, and is not needed")
            cost = Cost.POSSIBLE if node.type in JUMPS else Cost.FAR_FETCHED
            why = f"{quote(node)} {how}"
            yield edit(cost, why, file.removing(node))


def counters(file: File) -> Iterator[Edit]:
    """Add the missing step to a `while` loop's counter."""
    for loop in file.all("while_statement"):
        for left, sign, _ in expressions.signs(expressions.test_of(loop) or loop):
            for run in expressions.statements_under(loop)[:1] if sign.type in ("<", "<=") else ():
                why, step = (
                    f"nothing in the loop moves {quote(left)} on",
                    f"{text_of(left)} += 1{file.dialect.end}",
                )
                yield edit(Cost.PLAUSIBLE, why, file.after(run[-1], step))
                yield edit(Cost.PLAUSIBLE, why, file.after(run[0], step))
                for use in (node for node in walk(run[0]) if text_of(node) == text_of(left)):
                    if file.dialect.has_braces:
                        yield edit(Cost.COMMON, why, inserting(use.end_byte, "++"))


def fresh_starts(file: File) -> Iterator[Edit]:
    """Empty a collection that outlives a call, at the start of each call."""
    owners = {grammar.callee(node)[0] for node in file.all(grammar.CALLS)} - {""}
    for function in filter(is_the_solution, file.all(grammar.FUNCTIONS)):
        for first in grammar.statements_in(field(function, "body") or function)[:1]:
            for name in sorted(owners.intersection(names_of(file).in_view(function))):
                why = f"`{name}` is made once, so it still holds what the last call left in it"
                yield edit(
                    Cost.COMMON, why, file.before(first, f"{name}.clear(){file.dialect.end}")
                )


KINDS = (
    *(other_jumps, missing_jumps, every_return, branches, nesting),
    *(moves, removals, counters, fresh_starts),
)
