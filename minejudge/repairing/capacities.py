"""Versions of a file with more room, for code that outgrows a fixed size such as `seen[50][50]`.

Other edits are first tried on small boards. Those fit in any such size, so they cannot tell
whether a larger one helps.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from tree_sitter import Node

from minejudge.editing.file import Edited, File
from minejudge.kata.board import Grid, shape
from minejudge.syntax import grammar
from minejudge.syntax.trees import quote, replacing, text_of

SMALLEST_CAPACITY = 10  # A smaller number is an offset or a count of neighbours.
CHARACTER_CODES = {ord(symbol) for symbol in "0BEMX"}
BORDER = 2  # Some solutions put a ring of cells round the board.
MAX_CAPACITIES = 3


def roomier_versions(file: File, failing_board: Grid, longest_side: int) -> Iterator[Edited]:
    """Yield versions of a file with larger fixed sizes, the likeliest first.

    A size becomes the side of the largest board that must pass, or its number of cells.
    """
    places = _capacities_in(file)
    rows, cols = shape(failing_board)
    if not places or min(places) > (rows + BORDER) * (cols + BORDER):
        return
    side = longest_side + BORDER
    olds = sorted(places)[:MAX_CAPACITIES]
    choices = [[old, *(new for new in (side, side**2) if new > old)] for old in olds]
    changes = [
        {old: new for old, new in zip(olds, news, strict=True) if new != old}
        for news in product(*choices)
    ]

    def unlikeliness(change: dict[int, int]) -> tuple[bool, int]:
        """Sort last a change that turns a likely side, such as 50, into a number of cells."""
        return any(old < side < new for old, new in change.items()), len(change)

    for change in sorted(filter(None, changes), key=unlikeliness):
        splices = [replacing(node, str(change[old])) for old in change for node in places[old]]
        if text := file.applied(tuple(splice for part in splices for splice in part)):
            yield Edited(text, tuple(_why(places[old][0], longest_side) for old in change))


def _capacities_in(file: File) -> dict[int, list[Node]]:
    """Map each number that may be a fixed size to the places where it is written."""
    places = defaultdict(list)
    for node in file.all(grammar.NUMBERS, "preproc_arg"):
        digits = text_of(node).strip()
        value = int(digits) if digits.isdecimal() and len(digits) < 10 else 0
        if value >= SMALLEST_CAPACITY and value not in CHARACTER_CODES:
            places[value].append(node)
    return places


def _why(number: Node, side: int) -> str:
    return (
        f"the fixed size {quote(number)} is too small for a board of {side}x{side}; "
        "a size that is worked out from the board always fits"
    )
