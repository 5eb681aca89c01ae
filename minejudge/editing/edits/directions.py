"""Edits to the eight directions.

They may be written as a table of pairs, as two tables side by side, or as one statement for
each.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, product

from tree_sitter import Node

from minejudge.editing.file import Cost, Edit, File, Splices, edit
from minejudge.kata.english import listed
from minejudge.syntax import expressions, grammar
from minejudge.syntax.expressions import Pair, number_in
from minejudge.syntax.grammar import parts
from minejudge.syntax.trees import inserting, replacing, text_of, walk

Offset = tuple[int, int]

AROUND = set(product((-1, 0, 1), (-1, 0, 1))) - {(0, 0)}


def _split(node: Node) -> tuple[str, int] | None:
    """Split an expression such as `r - 1` into its name and its offset."""
    if (number := number_in(node)) is not None:
        return "", number
    for left, sign, right in expressions.signs(node):
        if sign.type in "+-" and (number := number_in(right)) is not None:
            return text_of(left), number if sign.type == "+" else -number
    return (text_of(node), 0) if node.type in grammar.NAMES else None


def _offset(pair: Pair) -> Offset | None:
    row, col = map(_split, pair)
    return (row[1], col[1]) if row and col else None


def _spelt(node: Node, number: int) -> str:
    base = (_split(node) or ("", 0))[0]
    if not base:
        return str(number)
    return f"{base} {'+' if number > 0 else '-'} {abs(number)}" if number else base


def _turned(pair: Pair, to: Offset) -> Splices:
    """Make the splices that point a pair in another direction."""
    changed = zip(pair, _offset(pair) or to, to, strict=True)
    return tuple(
        s for node, old, new in changed if old != new for s in replacing(node, _spelt(node, new))
    )


def _missing(pairs: Sequence[Pair]) -> list[Offset]:
    offsets = [offset for offset in map(_offset, pairs) if offset]
    is_a_table = len(offsets) == len(pairs) and len(AROUND.intersection(offsets)) >= 3
    return sorted(AROUND.difference(offsets)) if is_a_table else []


def _mistyped(pairs: Sequence[Pair]) -> Iterator[Edit]:
    times = Counter(map(_offset, pairs))
    for pair, lacking in product(reversed(pairs), _missing(pairs)):
        own = _offset(pair)
        if times[own] > 1 or own not in AROUND:
            how = "is there twice" if times[own] > 1 else "is no neighbour"
            why = f"the direction {own} {how}, so one of the eight is never visited"
            splices = _turned(pair, lacking)
            yield edit(Cost.CERTAIN - Cost.NUDGE / len(splices), why, splices)


def _lack(missing: list[Offset]) -> str:
    return f"of the eight directions, it never goes to {listed(list(map(str, missing)))}"


def _copy(file: File, whole: Node, pair: Pair, to: Offset) -> str:
    """Copy an item or a statement, with its pair pointed in another direction."""
    text = file.applied(_turned(pair, to)) or ""
    kept_after = len(file.data) - whole.end_byte
    data = text.encode(errors="replace")
    return data[whole.start_byte : len(data) - kept_after].decode(errors="replace")


def _pair_in(node: Node) -> Pair | None:
    """Find the last pair in a node that may be a direction."""
    pairs = [pair for inner in walk(node) for pair in expressions.pairs_in(inner) if _offset(pair)]
    return next((pair for pair in pairs if _offset(pair) != (0, 0)), pairs[-1] if pairs else None)


def tables(file: File) -> Iterator[Edit]:
    for table in file.all(grammar.LISTS, grammar.ARGUMENTS):
        items = parts(table)
        pairs = list(filter(None, map(_pair_in, items))) if 3 <= len(items) <= 12 else []
        if len(pairs) == len(items) and (missing := _missing(pairs)):
            yield from _mistyped(pairs)
            more = "".join(f", {_copy(file, items[-1], pairs[-1], offset)}" for offset in missing)
            added = inserting(items[-1].end_byte, more)
            yield from _lengthening(file, len(items), missing, added)


def tables_side_by_side(file: File) -> Iterator[Edit]:
    lists = [parts(node) for node in file.all(grammar.LISTS)]
    columns = [items for items in lists if len(items) >= 3 and None not in map(number_in, items)]
    for rows, cols in pairwise(columns):
        pairs = list(zip(rows, cols, strict=False))
        if len(rows) == len(cols) and (missing := _missing(pairs)):
            yield from _mistyped(pairs)
            added = inserting(rows[-1].end_byte, "".join(f", {dr}" for dr, _ in missing))
            added += inserting(cols[-1].end_byte, "".join(f", {dc}" for _, dc in missing))
            yield from _lengthening(file, len(rows), missing, added)


def _lengthening(file: File, length: int, missing: list[Offset], added: Splices) -> Iterator[Edit]:
    """Add directions to a table, with and without changing the numbers that give its length."""
    yield edit(Cost.LIKELY, _lack(missing), added)
    if sizes := [node for node in file.all(grammar.NUMBERS) if number_in(node) == length]:
        longer = [replacing(node, str(length + len(missing))) for node in sizes]
        yield edit(Cost.LIKELY + Cost.NUDGE, _lack(missing), added, *longer)


def statements(file: File) -> Iterator[Edit]:
    for body in file.bodies:
        for _, alike in groupby(body, key=lambda node: text_of(node).partition("(")[0]):
            run = list(alike)
            pairs = list(filter(None, map(_pair_in, run)))
            if len(pairs) == len(run) and (missing := _missing(pairs)):
                yield from _mistyped(pairs)
                more = "\n".join(_copy(file, run[-1], pairs[-1], offset) for offset in missing)
                yield edit(Cost.LIKELY, _lack(missing), file.after(run[-1], more))


KINDS = (tables, tables_side_by_side, statements)
