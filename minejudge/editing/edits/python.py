"""Slips that only Python allows."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from minejudge.editing.edits.unloadable import broken_lines
from minejudge.editing.file import Cost, Dialect, Edit, File, edit
from minejudge.editing.scopes import names_of
from minejudge.syntax import expressions, grammar
from minejudge.syntax.grammar import function_of, parts
from minejudge.syntax.trees import Splice, ancestors, field, inserting, quote, replacing, text_of

_HABITS = {  # Mostly from other languages.
    rb"(?<![=!<>+\-])=(?!=)": "==",
    rb"=>": ">=",
    rb"=<": "<=",
    rb"else\s+if": "elif",
    rb"&&": "and",
    rb"\|\|": "or",
    rb"\+\+": " += 1",
    rb";$": ":",
}


def habits(file: File) -> Iterator[Edit]:
    """Replace syntax from other languages, and mend indentation."""
    for start, code in broken_lines(file):
        for pattern, meant in _HABITS.items():
            for found in re.finditer(pattern, code):
                why = f"`{found[0].decode()}` is not how Python says this"
                yield edit(
                    Cost.CERTAIN, why, (Splice(start + found.start(), start + found.end(), meant),)
                )
        margin = len(code) - len(code.lstrip())
        for change in (-4, -3, -2, -1, 1, 2, 3, 4):
            moved = Splice(start, start + margin, " " * (margin + change))
            yield edit(Cost.OBVIOUS, "its indentation matches no block", (moved,))


def selves(file: File) -> Iterator[Edit]:
    """Add or remove `self`."""
    names = names_of(file)
    own = [found for found in file.all("attribute") if text_of(found.children[0]) == "self"]
    methods = [found for found in file.all("function_definition") if _is_in_a_class(found)]
    members = {*map(grammar.name_of, methods), *map(grammar.last_name, own)}
    members |= {
        text_of(to) for to, _ in expressions.initial_values(file.nodes) if _is_in_a_class(to)
    }
    for node in (found for found in file.all("identifier") if text_of(found) in members):
        if node in names.uses or node in names.bindings:
            why = f"{quote(node)} belongs to the object, and a bare name does not find it"
            yield edit(Cost.CERTAIN, why, inserting(node.start_byte, "self."))
    for node in own:
        reason = f"{quote(node)} is not part of the object"
        yield edit(Cost.LIKELY, reason, replacing(node, grammar.last_name(node)))
    yield from _self_parameters(methods)


def _self_parameters(methods: list[Node]) -> Iterator[Edit]:
    for method in methods:
        for first in parts(field(method, "parameters") or method)[:1]:
            if text_of(first) != "self":
                why = "a method is handed its object first, and this one has no parameter for it"
                yield edit(Cost.CERTAIN, why, inserting(first.start_byte, "self, "))


def _is_in_a_class(node: Node) -> bool:
    scopes = (
        ancestor.type for ancestor in ancestors(node) if ancestor.type.endswith("_definition")
    )
    return next(scopes, "") == "class_definition"


def sharing(file: File) -> Iterator[Edit]:
    """Give each row its own list, in place of one that is repeated."""
    values = {text_of(to): text_of(value) for to, value in expressions.initial_values(file.nodes)}
    for node in file.all("binary_operator"):
        for left, sign, right in expressions.signs(node):
            for rows, count in (left, right), (right, left):
                if sign.type == "*" and rows.type == "list" and parts(rows):
                    row = values.get(text_of(parts(rows)[0]), text_of(parts(rows)[0]))
                    why = f"{quote(node)} holds one and the same row again and again"
                    yield edit(
                        Cost.CERTAIN,
                        why,
                        replacing(node, f"[{row} for _ in range({text_of(count)})]"),
                    )
    yield from _copies(file, values)


def _copies(file: File, values: dict[str, str]) -> Iterator[Edit]:
    lists = [field(found, "body") for found in file.all("list_comprehension")]
    lists += [
        argument
        for call in file.all("call")
        for argument in expressions.arguments_of(call)
        if grammar.callee(call)[1] == "append"
    ]
    for item in (node for node in lists if node and "[" in values.get(text_of(node), "")):
        reason = f"every row is the very same list, {quote(item)}"
        yield edit(Cost.OBVIOUS, reason, inserting(item.end_byte, "[:]"))
    for _, value in expressions.initial_values(file.nodes):
        source = text_of(value).removesuffix(".copy()").removesuffix("[:]")
        if source.isidentifier():
            why = f"{quote(value)} shares its rows with the original"
            yield edit(Cost.POSSIBLE, why, replacing(value, f"[row[:] for row in {source}]"))


def made_once(file: File) -> Iterator[Edit]:
    """Create afresh in each call what a default argument or a class attribute would keep."""
    for function in file.all("function_definition"):
        [first, *_] = grammar.statements_in(field(function, "body") or function) or [function]
        for parameter in parts(field(function, "parameters") or function):
            name, default = text_of(field(parameter, "name")), field(parameter, "value")
            if default and default.children:
                why = f"the default for `{name}` is made once, and shared by every call"
                fresh = file.when(f"{name} is None", f"{name} = {text_of(default)}")
                yield edit(Cost.CERTAIN, why, replacing(default, "None"), file.before(first, fresh))
        for target, value in expressions.initial_values(file.nodes):
            if _is_in_a_class(target):
                why = f"{quote(target)} belongs to the class, so every call shares it"
                yield edit(
                    Cost.COMMON,
                    why,
                    file.before(first, f"self.{text_of(target)} = {text_of(value)}"),
                )


def nonlocals(file: File) -> Iterator[Edit]:
    for target, sign, _ in expressions.assignments(file.nodes):
        function = function_of(target)
        if function and function_of(function) and sign.type != "=" and target.type == "identifier":
            why = f"assigning to {quote(target)} makes it a new variable of the inner function"
            for first in grammar.statements_in(field(function, "body") or function)[:1]:
                yield edit(Cost.COMMON, why, file.before(first, f"nonlocal {text_of(target)}"))


def narrower_try(file: File) -> Iterator[Edit]:
    """Move a `try` that is round a loop inside it."""
    for node in file.all("try_statement"):
        loops, inner = [], grammar.statements_in(field(node, "body") or node)
        while len(inner) == 1 and inner[0].type == "for_statement":
            loops.append(
                f"for {text_of(field(inner[0], 'left'))} in {text_of(field(inner[0], 'right'))}"
            )
            inner = grammar.statements_in(field(inner[0], "body") or node)
        if loops and inner and (handlers := parts(node)[1:]):
            code = f"{file.under('try', file.block(*inner))}\n{file.block(*handlers)}"
            for head in reversed(loops):
                code = file.under(head, code)
            why = "the `try` is round the whole loop, so the first error ends all the rounds"
            yield edit(Cost.COMMON, why, file.rewriting([node], code))


def clamps(file: File) -> Iterator[Edit]:
    """Stop the start of a range or a slice from going below zero."""
    ranges = [node for node in file.all("call") if grammar.callee(node)[1] == "range"]
    for start, *_ in filter(
        None, [*map(expressions.arguments_of, ranges), *map(parts, file.all("slice"))]
    ):
        if expressions.sign_of(start) == "-":
            why = f"{quote(start)} can be -1, which Python takes for the far end"
            yield edit(Cost.COMMON, why, replacing(start, f"max({text_of(start)}, 0)"))


def taking(file: File) -> Iterator[Edit]:
    """Remove the item that is read from a queue or a stack."""
    for _, value in expressions.initial_values(file.nodes):
        items, _, index = text_of(value).removesuffix("]").rpartition("[")
        for method in {"0": ["pop(0)", "popleft()"], "-1": ["pop()"]}.get(index, []):
            why = f"{quote(value)} looks at an item, but leaves it there"
            yield edit(Cost.LIKELY, why, replacing(value, f"{items}.{method}"))


def collections(file: File) -> Iterator[Edit]:
    for call in file.all("call"):
        if len(given := expressions.arguments_of(call)) == 2:
            why = f"{quote(call)} passes two values where one pair is wanted"
            yield edit(
                Cost.COMMON,
                why,
                inserting(given[0].start_byte, "("),
                inserting(given[1].end_byte, ")"),
            )
    for clause in file.all("for_in_clause"):
        cell, grid = parts(field(clause, "left") or clause), names_of(file).grid_at(clause)
        if len(cell) == 2 and grid and clause.parent:
            last, (row, col) = parts(clause.parent)[-1], map(text_of, cell)
            word = "and" if last.type == "if_clause" else "if"
            test = f" {word} {grid}[{row}][{col}] == {file.symbol('E')}"
            reason = "it takes cells that are open already, too"
            yield edit(Cost.UNLIKELY, reason, inserting(last.end_byte, test))


DIALECT = Dialect(
    kinds=(
        habits,
        selves,
        sharing,
        made_once,
        nonlocals,
        narrower_try,
        clamps,
        taking,
        collections,
    ),
    taking=taking,
    budget=9_000_000,
    first_batch=200,
    size="len({})",
    digit="str({})",
    choice="{one} if {test} else {other}",
    both="and",
    either="or",
    negation="not ",
    else_if="elif",
    end="",
    has_braces=False,
)
