"""Slips that only Java allows."""

from collections.abc import Iterator

from minejudge.editing.file import Cost, Dialect, Edit, File, edit
from minejudge.syntax import expressions, grammar
from minejudge.syntax.trees import field, quote, replacing, text_of


def sets_of_arrays(file: File) -> Iterator[Edit]:
    """Turn a set of arrays into a set of lists, which are equal if their items are."""
    for declaration in file.all(grammar.DECLARATIONS):
        kind = field(declaration, "type")
        if not kind or "Set<int[]>" not in text_of(kind):
            continue
        splices = [
            replacing(declaration, text_of(declaration).replace("<int[]>", "<List<Integer>>"))
        ]
        for call in file.all(grammar.CALLS):
            if grammar.callee(call)[0] in grammar.changed_by(declaration):
                for cell in expressions.arguments_of(call):
                    items = text_of(field(cell, "value"))[1:-1] or "{0}[0], {0}[1]".format(
                        text_of(cell)
                    )
                    splices.append(replacing(cell, f"List.of({items})"))
        why = f"a {quote(kind)} tells arrays apart by identity, so it never finds a cell again"
        yield edit(Cost.OBVIOUS, why, *splices)


def casts(file: File) -> Iterator[Edit]:
    for _, value in expressions.initial_values(file.nodes):
        for part in expressions.outcomes(value):
            if expressions.mentions(part, "0"):
                why = f"{quote(part)} is an int, and a cell is a char"
                yield edit(Cost.OBVIOUS, why, replacing(part, f"(char) ({text_of(part)})"))


def taking(file: File) -> Iterator[Edit]:
    """Remove the item that is read from a queue or a stack."""
    for call in file.all("method_invocation"):
        if (method := field(call, "name")) and text_of(method).startswith("peek"):
            why = f"{quote(call)} looks at an item, but leaves it there"
            for taker in text_of(method).replace("peek", "poll"), "pop":
                yield edit(Cost.LIKELY, why, replacing(method, taker))


DIALECT = Dialect(
    kinds=(sets_of_arrays, casts, taking),
    taking=taking,
    budget=3_000_000,
    first_batch=80,
    size="{}.length",
    digit="(char) ('0' + {})",
)
