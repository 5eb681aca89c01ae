"""Boards as the judge holds them: an immutable tuple of row strings."""

from collections.abc import Iterator
from typing import NamedTuple

Grid = tuple[str, ...]
Cell = tuple[int, int]

HIDDEN = "EM"
MINES = "MX"
FACES = "B12345678"  # What an opened cell shows, by the number of mines beside it.
SYMBOLS = "EMX" + FACES
AROUND = tuple((dr, dc) for dr in (-1, 0, 1) for dc in (-1, 0, 1) if dr or dc)


class Position(NamedTuple):
    """The arguments of one call of `update_board`."""

    board: Grid
    click: Cell

    @property
    def clicked(self) -> str:
        return self.board[self.click[0]][self.click[1]]


def shape(board: Grid) -> tuple[int, int]:
    return len(board), len(board[0])


def area(board: Grid) -> int:
    return len(board) * len(board[0])


def dimensions(board: Grid) -> str:
    return f"{len(board)}x{len(board[0])}"


def count(board: Grid, symbols: str) -> int:
    return sum(map("".join(board).count, symbols))


def count_opened(before: Grid, after: Grid) -> int:
    return count(before, "E") - count(after, "E")


def find(board: Grid, symbols: str) -> list[Cell]:
    return [(r, c) for r, row in enumerate(board) for c, s in enumerate(row) if s in symbols]


def neighbours(board: Grid, cell: Cell) -> list[Cell]:
    (rows, cols), (r, c) = shape(board), cell
    return [(r + dr, c + dc) for dr, dc in AROUND if 0 <= r + dr < rows and 0 <= c + dc < cols]


def paint(board: Grid, changes: dict[Cell, str]) -> Grid:
    """Return a copy of the board with these cells changed."""
    rows = list(board)
    for (r, c), symbol in changes.items():
        rows[r] = rows[r][:c] + symbol + rows[r][c + 1 :]
    return tuple(rows)


def transpose(board: Grid) -> Grid:
    return tuple(map("".join, zip(*board, strict=True)))


def differences(one: Grid, other: Grid) -> Iterator[Cell]:
    """Yield the cells where two boards differ, among those that both of them have."""
    for r, (mine, yours) in enumerate(zip(one, other, strict=False)):
        if mine != yours:
            pairs = enumerate(zip(mine, yours, strict=False))
            yield from ((r, c) for c, (a, b) in pairs if a != b)


def describe_difference(expected: Grid, actual: Grid) -> str:
    """Say in one sentence how an answer differs from the expected board of the same shape."""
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
