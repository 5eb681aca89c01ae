"""How a well-formed answer differs from the right one."""

from minejudge.kata.board import HIDDEN, Grid, differences


def describe_difference(expected: Grid, actual: Grid) -> str:
    """One sentence, for two unequal boards of one shape."""
    cells = list(differences(expected, actual))
    r, c = cells[0]
    first = f"cell {[r, c]} is {actual[r][c]!r} and should be {expected[r][c]!r}"
    if len(cells) == 1:
        return first
    if all(actual[r][c] == "E" for r, c in cells):
        return f"{len(cells):,} cells stay hidden that should open: {first}"
    if all(expected[r][c] in HIDDEN for r, c in cells):
        return f"{len(cells):,} cells open that should stay hidden: {first}"
    return f"{len(cells):,} cells differ: {first}"
