"""Edits to numbers and to the symbols of cells."""

from collections.abc import Iterator

from tree_sitter import Node

from minejudge.editing.file import Cost, Edit, File, edit, is_text
from minejudge.editing.scopes import VALUE, names_of
from minejudge.syntax import expressions, grammar
from minejudge.syntax.trees import ancestors, field, quote, replacing, text_of, walk

_OPPOSITES = {"True": "False", "False": "True", "true": "false", "false": "true"}
_WITH_ENDS = ("range", "min", "max", "slice")


def numbers(file: File) -> Iterator[Edit]:
    """Flip a boolean, or change a number to a nearby one."""
    for node in file.all("true", "false"):
        why = f"{quote(node)} says the opposite of what is meant"
        yield edit(Cost.COMMON, why, replacing(node, _OPPOSITES.get(text_of(node), "")))
    for node in file.all(grammar.NUMBERS):
        holder = node.parent or node
        if expressions.number_in(holder) is not None:
            node, holder = holder, holder.parent or holder
        if (value := expressions.number_in(node)) is None:
            continue
        is_an_index = holder.type in grammar.INDEXINGS or holder.type == "subscript_argument_list"
        others = {value + 1, value - 1, -value, *([8] if value == 4 else [])} - {value}
        for other in sorted(others):
            if other >= 0 or not (is_an_index and file.dialect.has_braces):
                why = f"the {value} in {quote(holder)} is the wrong number"
                cost = (
                    Cost.POSSIBLE if other == -1 and expressions.sign_of(holder) else Cost.PLAUSIBLE
                )
                yield edit(cost, why, replacing(node, str(other)))


def off_by_one(file: File) -> Iterator[Edit]:
    """Move the end of a range, a slice, a clamp or a loop by one."""
    calls = [node for node in file.all(grammar.CALLS) if grammar.callee(node)[1] in _WITH_ENDS]
    ends = [argument for call in calls for argument in expressions.arguments_of(call)]
    ends += [end for node in file.all("slice") for end in grammar.parts(node)]
    for _, value in expressions.initial_values(file.nodes):
        statement = file.statement_of(value)
        ends += [value] if statement and statement.type == "for_statement" else []
    for test in filter(None, map(expressions.test_of, file.all("for_statement"))):
        ends += [right for _, _, right in expressions.signs(test)]
    for end in ends:
        if end.type in expressions.ATOMS - grammar.NUMBERS:
            for sign in "+-":
                why = f"{quote(end)} is off by one"
                yield edit(Cost.POSSIBLE, why, replacing(end, f"{text_of(end)} {sign} 1"))


def letters(file: File) -> Iterator[Edit]:
    """Change a cell's symbol, its case or its quotes."""
    stored = {outcome for _, value in _cell_writes(file) for outcome in expressions.outcomes(value)}
    lacks_an_x = not expressions.mentions(file.root, "X")
    for node in file.all(grammar.TEXTS):
        mark, value = text_of(node)[-1], text_of(node)[1:-1]
        if value != value.upper() and len(value) <= 4:
            why = f"{quote(node)} is in lower case, and the board's symbols are capitals"
            yield edit(Cost.CERTAIN, why, replacing(node, text_of(node).upper()))
        if len(value) == 1 and mark == '"' and file.dialect.has_braces:
            reason = f"{quote(node)} is a string, and a cell is a character"
            yield edit(Cost.OBVIOUS, reason, replacing(node, f"'{value}'"))
        if len(value) <= 2:
            yield from _other_symbols(node, node in stored, lacks_an_x)
        if (name := value.strip("${}")) in names_of(file).in_view(node):
            why = f"{quote(node)} is the word itself, and not the number that it names"
            yield edit(Cost.OBVIOUS, why, replacing(node, file.dialect.digit.format(name)))
            yield edit(Cost.OBVIOUS + Cost.NUDGE, why, replacing(node, name))


def _other_symbols(node: Node, is_stored: bool, lacks_an_x: bool) -> Iterator[Edit]:
    mark, value = text_of(node)[-1], text_of(node)[1:-1]
    why = f"{quote(node)} is the wrong symbol to {'write' if is_stored else 'use'} here"
    for letter in "MEBX" + "0" * value.isdigit():
        is_the_x = letter == "X" and (is_for_a_mine(node) or (value == "M" and lacks_an_x))
        is_apt = not is_stored or letter == "B" or is_the_x
        if is_apt or letter != "X":  # Marking with X may pass, but is bad advice.
            cost = Cost.COMMON if is_apt else Cost.FAR_FETCHED
            yield edit(cost, why, replacing(node, f"{mark}{letter}{mark}"))


def is_for_a_mine(node: Node) -> bool:
    tests = (
        expressions.test_of(ancestor) or field(ancestor, "value") for ancestor in ancestors(node)
    )
    return any(expressions.mentions(test, "M") for test in tests if test and test != node)


def _cell_writes(file: File) -> list[expressions.Pair]:
    return [
        (to, value)
        for to, _, value in expressions.assignments(file.nodes)
        if to.type in grammar.INDEXINGS
    ]


def digits(file: File) -> Iterator[Edit]:
    """Turn a stored count into its digit, or into B where it is zero."""
    names, dialect = names_of(file), file.dialect
    values = [value for _, value in _cell_writes(file)]
    values += filter(None, map(expressions.expression_in, file.all("return_statement")))
    values += [value for _, value in expressions.initial_values(file.nodes)]
    for value in values:
        is_a_cell = bool(
            value.parent
            and (left := field(value.parent, "left"))
            and left.type in grammar.INDEXINGS
        )
        if not is_a_cell and not expressions.mentions(value, "B"):
            continue
        for part in (outcome for outcome in expressions.outcomes(value) if not is_text(outcome)):
            inner = [
                node
                for node in walk(part)
                if node in names.uses and names.role(text_of(node)) == VALUE
            ]
            why = f"{quote(part)} is not the digit that spells the count"
            for count in dict.fromkeys([*map(text_of, inner[:1]), text_of(part)]):
                cost = Cost.OBVIOUS if count.isidentifier() else Cost.LIKELY
                yield edit(cost, why, replacing(part, dialect.digit.format(count)))
            for test in map(text_of, inner[:1]):
                why = f"{quote(part)} gives '0' where no mine is near, and such a cell is blank"
                text = dialect.choice.format(
                    test=f"{test} > 0", one=text_of(part), other=file.symbol("B")
                )
                yield edit(Cost.UNLIKELY, why, replacing(part, text))


KINDS = (numbers, off_by_one, letters, digits)
