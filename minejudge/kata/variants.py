"""Variants of a board, which keep a timed call from being answered out of a cache."""

from collections.abc import Iterator
from itertools import count, product
from typing import NamedTuple

from minejudge.kata.board import FACES, Cell, Grid, Position, neighbours, paint, shape

_ROOM = 6  # On a narrower board, a mine and its digits could cut the opening in two.


class Variant(NamedTuple):
    position: Position
    expected: Grid


def variants(position: Position, expected: Grid) -> Iterator[Variant]:
    """Yield boards that differ by one mine, for ever. When they run out, the click moves too."""
    rows, cols = shape(expected)
    for lap in count():
        found = False
        # From the last row up: there an odd row splits no block of equal rows.
        for cell in product(reversed(range(rows)), reversed(range(cols))):
            if variant := _with_mine_toggled(position, expected, cell):
                found = True
                yield _clicked_elsewhere(variant, lap)
        if not found:
            yield _clicked_elsewhere(Variant(position, expected), lap)


def _with_mine_toggled(position: Position, expected: Grid, cell: Cell) -> Variant | None:
    """Add or remove one mine, if the new answer follows from the old without flooding again."""
    board, click = position
    before, after = board[cell[0]][cell[1]], expected[cell[0]][cell[1]]
    around = neighbours(board, cell)
    if click in (cell, *around) or any(board[r][c] not in "EM" for r, c in [cell, *around]):
        return None
    if after == "B" and _is_deep_in_the_opening(position, expected, cell):
        symbol, digits = "M", dict.fromkeys(around, "1")
    elif after == before:  # It stays hidden, so the opened cells beside it are digits.
        symbol, step = ("M", 1) if before == "E" else ("E", -1)
        opened = [(r, c) for r, c in around if expected[r][c] in FACES]
        digits = {(r, c): str(int(expected[r][c]) + step) for r, c in opened}
        if "0" in digits.values():
            return None
    else:
        return None
    changed = Position(paint(board, {cell: symbol}), click)
    return Variant(changed, paint(expected, {cell: symbol, **digits}))


def _is_deep_in_the_opening(position: Position, expected: Grid, cell: Cell) -> bool:
    """Whether a ring of blanks leads round the cell's neighbours, and touches them all."""
    if any(at in (1, side - 2) for at, side in zip(cell, shape(expected), strict=True)):
        return False
    if min(shape(expected)) < _ROOM:
        return False
    rows = slice(max(cell[0] - 2, 0), cell[0] + 3)
    cols = slice(max(cell[1] - 2, 0), cell[1] + 3)
    was_hidden = all(set(row[cols]) == {"E"} for row in position.board[rows])
    return was_hidden and all(set(row[cols]) == {"B"} for row in expected[rows])


def _clicked_elsewhere(variant: Variant, lap: int) -> Variant:
    if lap == 0:
        return variant
    (board, click), expected = variant
    cells = product(*map(range, shape(board)))
    blanks = [(r, c) for r, c in cells if board[r][c] == "E" and expected[r][c] == "B"]
    if not blanks:
        return variant
    elsewhere = blanks[(blanks.index(click) + lap) % len(blanks)]
    return Variant(Position(board, elsewhere), expected)
