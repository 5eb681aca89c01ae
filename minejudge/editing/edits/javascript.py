"""Slips that only JavaScript and TypeScript allow."""

from collections.abc import Iterator

from minejudge.editing.file import Cost, Dialect, Edit, File, Splices, edit
from minejudge.syntax import expressions, grammar
from minejudge.syntax.trees import field, inserting, quote, replacing, text_of


def loops(file: File) -> Iterator[Edit]:
    for loop in file.all("for_in_statement"):
        for word in (child for child in loop.children if child.type == "in"):
            why = "`in` goes through the indices, as strings, and not the items"
            yield edit(Cost.CERTAIN, why, replacing(word, "of"))


def declarations(file: File) -> Iterator[Edit]:
    for node in file.all("lexical_declaration", "variable_declaration"):
        word = node.children[0]
        if word.type != "let":
            how = "cannot be changed" if word.type == "const" else "is one for the whole function"
            yield edit(Cost.POSSIBLE, f"a `{word.type}` {how}", replacing(word, "let"))
    targets = [to for to, sign, _ in expressions.assignments(file.nodes) if sign.type == "="]
    targets += [
        to
        for loop in file.all("for_in_statement")
        if not field(loop, "kind") and (to := field(loop, "left"))
    ]
    undeclared = [inner for inner in targets if inner.type in ("identifier", "array_pattern")]
    for target in undeclared:
        why = f"{quote(target)} is never declared, so every call shares it"
        yield edit(Cost.COMMON, why, inserting(target.start_byte, "let "))


def sets_of_arrays(file: File) -> Iterator[Edit]:
    keys: dict[str, Splices] = {}
    for call in file.all("call_expression"):
        owner, method = grammar.callee(call)
        for cell in expressions.arguments_of(call) if method in ("has", "add") else ():
            keys[owner] = keys.get(owner, ()) + replacing(cell, f"String({text_of(cell)})")
    for owner, splices in keys.items():
        why = f"`{owner}` tells arrays apart by identity, so it never finds a cell again"
        yield edit(Cost.OBVIOUS, why, splices)


def taking(file: File) -> Iterator[Edit]:
    """Remove the item that is read from a queue or a stack."""
    for _, value in expressions.initial_values(file.nodes):
        items, _, index = text_of(value).removesuffix("]").partition("[")
        if method := {"0": "shift", f"{items}.length - 1": "pop"}.get(index):
            why = f"{quote(value)} looks at an item, but leaves it there"
            yield edit(Cost.LIKELY, why, replacing(value, f"{items}.{method}()"))


DIALECT = Dialect(
    kinds=(loops, declarations, sets_of_arrays, taking),
    taking=taking,
    budget=6_000_000,
    first_batch=150,
    size="{}.length",
    digit="String({})",
    equal="===",
    unequal="!==",
    may_lack_ends=True,
)
