"""Edits to names: the wrong one, or two the wrong way round."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cache
from itertools import combinations, pairwise

from tree_sitter import Node

from minejudge.editing.file import Cost, Edit, File, edit
from minejudge.editing.scopes import FUNCTION, VALUE, Names, names_of, role_at
from minejudge.syntax import expressions, grammar
from minejudge.syntax.trees import Splice, field, quote, replacing, swapping, text_of

_CONFUSED = {
    "append": "extend add",
    "extend": "append",
    "add": "append update push",
    "push": "append",
    "pop": "popleft shift",
    "popleft": "pop",
    "includes": "has",
    "min": "max",
    "max": "min",
    "any": "sum all",
    "all": "any",
    "len": "sum",
    "sum": "len",
    "some": "every",
    "every": "some",
    "find": "filter",
    "map": "filter",
    "filter": "map",
    "first": "second",
    "second": "first",
    "front": "back",
    "back": "front",
    "int": "str",
    "size": "length",
    "length": "size",
    "lenght": "length",
    "ceil": "floor",
    "round": "floor",
    "range": "rangeClosed",
    "rangeClosed": "range",
    "getKey": "getValue",
    "getValue": "getKey",
}


@cache
def _are_alike(one: str, other: str) -> bool:
    is_shuffled = sorted(one) == sorted(other) or one.lower() == other.lower()
    return is_shuffled or (len(one) > 2 and SequenceMatcher(None, one, other).ratio() > 0.7)


def _why(node: Node, is_known: bool = True) -> str:
    if not is_known:
        return f"{quote(node)} looks like a mistake for another name"
    return f"{quote(node)} is the wrong name to use in {quote(_context(node))}"


def _context(node: Node) -> Node:
    holder = node.parent or node
    is_a_list = holder.type in grammar.ARGUMENTS or holder.type == "subscript_argument_list"
    return holder.parent or holder if is_a_list else holder


def other_names(file: File) -> Iterator[Edit]:
    """Replace a variable with another that is in scope."""
    names = names_of(file)
    partners = {frozenset(map(text_of, pair)) for pair in names.pairs}
    for node in (use for use in names.uses if text_of(use) != "self"):
        own, known = text_of(node), names.in_view(node)
        signs = expressions.signs(node.parent or node)
        beside = [text_of(operand) for left, _, right in signs for operand in (left, right)]
        cost_of = _cost_of_another_name if own in known else _cost_of_a_known_name
        for name in (name for name in known if name not in (own, *beside)):
            if cost := cost_of(names, node, name, {own, name} in partners):
                yield edit(cost, _why(node, own in known), replacing(node, name))
    for node in () if file.dialect.has_braces else names.bindings:
        for name in names.in_view(node):  # A misspelt assignment makes a new variable.
            if _are_alike(text_of(node), name):
                yield edit(Cost.OBVIOUS, _why(node, is_known=False), replacing(node, name))


def _cost_of_another_name(names: Names, node: Node, name: str, are_partners: bool) -> float | None:
    """Price a swap of one variable for another. None if it makes no sense."""
    own, parent, is_unused = text_of(node), node.parent or node, names.role(name) is None
    are_twins = are_partners or _are_alike(own, name)
    is_assigned_to = parent.type in grammar.ASSIGNMENTS and node == field(parent, "left")
    if not _can_be(names, name, names.role(own)) or (
        is_assigned_to and not (are_twins or is_unused)
    ):
        return None
    # A name that is never read must have been meant for something.
    return _unlikeness(names, node, name, are_twins) - (Cost.COMMON - Cost.OBVIOUS) * is_unused


def _cost_of_a_known_name(names: Names, node: Node, name: str, are_partners: bool) -> float | None:
    """Price a name in place of one that is not in scope, and so cannot be right."""
    own, role = text_of(node), role_at(node)
    if _are_alike(own, name):
        return Cost.CERTAIN
    if role == FUNCTION or own[0].isupper() or not _can_be(names, name, role):
        return None
    return _unlikeness(names, node, name, are_partners) - (Cost.COMMON - Cost.CERTAIN)


def _can_be(names: Names, name: str, role: str | None) -> bool:
    return names.role(name) == role or (names.role(name) is None and role != FUNCTION)


def _unlikeness(names: Names, node: Node, name: str, are_twins: bool) -> float:
    cost = Cost.POSSIBLE if len(name) == len(text_of(node)) else Cost.UNLIKELY
    return (Cost.COMMON if are_twins else cost) - Cost.STEP * names.suits_its_place(name, node)


def other_members(file: File) -> Iterator[Edit]:
    """Replace a method or a member with one that it is often confused with."""
    members = [found.children[-1] for found in file.all(grammar.MEMBERS)]
    called = [field(found, "name", "function") for found in file.all(grammar.CALLS)]
    holders: dict[str, list[str]] = {}  # What is asked of each object.
    for node in file.all(grammar.MEMBERS):
        holders.setdefault(text_of(node.children[0]), []).append(text_of(node.children[-1]))
    holders["self"] = [*holders.get("self", []), *names_of(file).functions]
    for node in dict.fromkeys(
        [*members, *(node for node in called if node and node.type in grammar.NAMES)]
    ):
        own, owner = text_of(node), node.parent or node
        others = _CONFUSED.get(own, "").split()
        if owner.type in grammar.MEMBERS:
            others += holders[text_of(owner.children[0])]
        for name in dict.fromkeys(others):
            cost = (
                Cost.OBVIOUS
                if _are_alike(own, name)
                else Cost.PLAUSIBLE
                if own in _CONFUSED
                else Cost.POSSIBLE
            )
            yield edit(cost, _why(node), replacing(node, name))


def other_pairs(file: File) -> Iterator[Edit]:
    """Swap a row and a column, or replace both with those of another cell."""
    names = names_of(file)
    for row, col in names.pairs:
        both = f"{quote(row)} and {quote(col)}"
        leaning = names.leaning(row, col)  # A swap that goes against the file only cancels another.
        cost = Cost.OBVIOUS if leaning < 0 else Cost.COMMON if leaning == 0 else Cost.POSSIBLE
        yield edit(cost, f"{both} are the wrong way round: a row comes first", swapping(row, col))
        for new_row, new_col in names.pairs_in_view(row) if row not in names.bindings else ():
            cost = Cost.COMMON if (new_row + new_col).isidentifier() else Cost.PLAUSIBLE
            if (new_col, new_row) != (text_of(row), text_of(col)):
                why = f"{both} are those of another cell"
                yield edit(cost, why, replacing(row, new_row), replacing(col, new_col))
    for node in file.all(grammar.CHOICES):
        if len(sides := expressions.outcomes(node)) == 2:
            why = f"the two sides of {quote(node)} are the wrong way round"
            yield edit(Cost.COMMON, why, swapping(*sides))


def crossed_indices(file: File) -> Iterator[Edit]:
    """Swap the indices in `r = click[1]` and `c = click[0]`."""
    picks = [node for node in file.all(grammar.INDEXINGS) if text_of(node).endswith(("[0]", "[1]"))]
    for one, other in pairwise(picks):
        if (text_of(one)[:-3], text_of(one)[-2], text_of(other)[-2]) == (
            text_of(other)[:-3],
            "1",
            "0",
        ):
            why = f"{quote(one)} and {quote(other)} are the wrong way round: a row comes first"
            yield edit(Cost.OBVIOUS, why, swapping(one, other))


def crossed_bounds(file: File) -> Iterator[Edit]:
    """Swap two limits in a condition, where each index is compared with the other's limit."""
    for node in expressions.conditions(file.nodes):
        tests = [
            comparison
            for part in expressions.operands(node)
            for comparison in expressions.signs(part)
        ]
        limits = [
            right for _, _, right in tests if right.type not in grammar.NUMBERS | grammar.TEXTS
        ]
        for one, other in combinations(limits, 2):
            why = f"{quote(one)} and {quote(other)} have changed places"
            yield edit(Cost.COMMON, why, swapping(one, other))


def dimensions(file: File) -> Iterator[Edit]:
    """Use the number of columns in place of the number of rows, or the other way round."""
    for node in file.all(grammar.NAMES, grammar.INDEXINGS, grammar.MEMBERS):
        sized, size = text_of(node), file.dialect.size.format(text_of(node)).encode()
        start = node.start_byte - size.index(node.text or b"", file.dialect.size.index("{"))
        if file.data.startswith(size, max(0, start)):
            is_a_row = node.type in grammar.INDEXINGS
            other = text_of(grammar.parts(node)[0]) if is_a_row else f"{sized}[0]"
            counts = "columns, and not rows" if is_a_row else "rows, and not columns"
            yield edit(Cost.LIKELY, f"`{size.decode()}` counts {counts}", replacing(node, other))


def arguments(file: File) -> Iterator[Edit]:
    """Add or remove an argument in a call of one of the file's own functions."""
    names = names_of(file)
    for call in file.all(grammar.CALLS):
        function, given = (
            names.functions.get(grammar.callee(call)[1]),
            expressions.arguments_of(call),
        )
        if not function or not given:
            continue
        texts, wanted = list(map(text_of, given)), names.parameters(function)
        why = f"{quote(call)} does not pass what `{grammar.name_of(function)}` takes"
        for at in range(len(texts) + 1) if len(texts) != len(wanted) else ():
            others = [[]] if len(texts) > len(wanted) else [[name] for name in names.in_view(call)]
            for new in others:
                fits = not new or (names.role(new[0]) or VALUE) == (names.role(wanted[at]) or VALUE)
                text = ", ".join([*texts[:at], *new, *texts[at + (not new) :]])
                if fits:
                    cost = Cost.OBVIOUS if new == wanted[at : at + 1] else Cost.COMMON
                    yield edit(cost, why, (Splice(given[0].start_byte, given[-1].end_byte, text),))


KINDS = (
    other_names,
    other_members,
    other_pairs,
    crossed_indices,
    crossed_bounds,
    dimensions,
    arguments,
)
