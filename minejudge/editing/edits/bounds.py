"""The cures for a bounds check that is there, but wrong. Each changes every copy of one test."""

from collections import defaultdict
from collections.abc import Iterator

from tree_sitter import Node

from minejudge.editing.file import Cost, Edit, File, cure
from minejudge.editing.scopes import names_of
from minejudge.kata.mistakes import Mistake, MistakeKind
from minejudge.syntax import expressions, grammar
from minejudge.syntax.trees import replacing, text_of

Comparison = tuple[Node, Node, Node]
_OFF_BY_ONE = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}


def checks_in(file: File) -> dict[tuple[str, str, str], list[Comparison]]:
    """Find the comparisons of a row or a column with a limit, by the texts of their three parts."""
    found, axis = defaultdict(list), names_of(file).axis
    for node in file.all(grammar.BINARIES):
        for left, sign, right in expressions.signs(node):
            if sign.type in _OFF_BY_ONE and axis(right if text_of(left) == "0" else left):
                found[text_of(left), sign.type, text_of(right)].append((left, sign, right))
    return found


def one_too_far(file: File) -> Iterator[Edit]:
    """Change `r > 0` to `r >= 0`, and `r <= rows` to `r < rows`."""
    for (left, sign, right), copies in checks_in(file).items():
        code, (first, _, last) = f"`{left} {sign} {right}`", copies[0]
        axis = "row" if names_of(file).axis(last if left == "0" else first) > 0 else "column"
        if (sign, right) in ((">", "0"), ("<=", "0")) or (left, sign) == ("0", "<"):
            words = f"{code} takes {axis} 0 to be off the board"
            mistake = Mistake(MistakeKind.EDGE_SKIPPED, words)
        elif sign in ("<=", ">") and _is_a_size(last) and left != "0":
            words = f"{code} is off by one, and lets an index go past the last {axis}"
            mistake = Mistake(MistakeKind.INDEX_PAST_END, words)
        else:
            continue
        splices = (replacing(node, _OFF_BY_ONE[sign]) for _, node, _ in copies)
        yield cure(Cost.COMMON, mistake, *splices)


def other_limits(file: File) -> Iterator[Edit]:
    """Compare a column with the number of columns, and a row with the number of rows."""
    names = names_of(file)
    for (index, sign, limit), copies in checks_in(file).items():
        (left, _, right), grid = copies[0], names.grid_at(copies[0][0])
        if grid and sign in ("<", ">=") and _is_a_size(right) and index != "0":
            axis, sized = ("row", grid) if names.axis(left) > 0 else ("column", f"{grid}[0]")
            size = file.dialect.size.format(sized)
            words = f"`{index}` is a {axis}, but its limit `{limit}` is not the number of {axis}s"
            splices = (replacing(node, size) for _, _, node in copies if size not in limit)
            yield cure(Cost.PLAUSIBLE, Mistake(MistakeKind.SQUARE_ASSUMED, words), *splices)


def _is_a_size(node: Node) -> bool:
    return node.type not in grammar.BINARIES and expressions.number_in(node) is None


KINDS = (one_too_far, other_limits)
