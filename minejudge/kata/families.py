"""The boards that solutions are timed on.

Only `Random.random` is used: it is the one stream that Python keeps the same in every version.
"""

from collections.abc import Callable
from functools import partial
from random import Random

from minejudge.kata.board import Grid, Position, paint, transpose
from minejudge.kata.rules import play

MAX_SIZE = 5000
SEED = 529


def scatter(rows: int, cols: int, density: float, rng: Random) -> Grid:
    """Make a board on which each cell is a mine with the probability `density`."""
    draw = rng.random
    return tuple(
        "".join(["M" if draw() < density else "E" for _ in range(cols)]) for _ in range(rows)
    )


def empty(size: int) -> Position:
    return Position(("E" * size,) * size, (size // 2, size // 2))


def mined(density: float, size: int) -> Position:
    """Make a board of random mines, with a clearing of 9x9 round the click in the middle."""
    middle = size // 2
    near = range(max(middle - 4, 0), min(middle + 5, size))
    board = scatter(size, size, density, Random(SEED))
    return Position(paint(board, {(r, c): "E" for r in near for c in near}), (middle, middle))


def serpentine(size: int) -> Position:
    """Make one winding corridor: upright lanes, joined at the bottom and the top in turn."""
    columns = ["E" * size] * size
    for wall, col in enumerate(range(3, size - 3, 4)):
        columns[col] = "EEE" + "M" * (size - 3) if wall % 2 else "M" * (size - 3) + "EEE"
    return Position(transpose(tuple(columns)), (0, 0))


def switchback(size: int) -> Position:
    return Position(transpose(serpentine(size).board), (0, 0))


def spiral(size: int) -> Position:
    """Make one corridor that winds from the top left corner to the middle."""
    cells = [bytearray(b"E" * size) for _ in range(size)]
    r, c, dr, dc = 3, -1, 0, 1
    lengths = [size - 3, *(n for n in range(size - 7, 0, -4) for _ in range(2))]
    for length in lengths if size > 6 else []:
        for _ in range(length):
            r, c = r + dr, c + dc
            cells[r][c] = ord("M")
        dr, dc = dc, -dr
    return Position(tuple(row.decode() for row in cells), (0, 0))


def midgame(size: int) -> Position:
    """Make a sparse board with a wall across it, and open the part above the wall."""
    board, click = mined(0.01, size)
    if size < 12:
        return Position(board, click)
    wall = size // 3
    board = ("E" * size,) * 2 + board[2:wall] + ("M" * size,) + board[wall + 1 :]
    return Position(play(board, [(0, 0)]), click)


FAMILIES: dict[str, Callable[[int], Position]] = {
    "empty": empty,
    "sparse": partial(mined, 0.01),
    "percolation": partial(mined, 0.08),
    "dense": partial(mined, 0.2),
    "serpentine": serpentine,
    "switchback": switchback,
    "spiral": spiral,
    "midgame": midgame,
}
SMALL_OPENING = "dense"  # The family on which a click opens little, as most real clicks do.
# The boards that every table, race and benchmark has unless it is asked for others.
HEADLINE_FAMILIES = ("empty", "sparse", "serpentine", SMALL_OPENING)
HEADLINE_SIZE = 200
HEADLINE = tuple((family, HEADLINE_SIZE) for family in HEADLINE_FAMILIES)


def title(family: str, size: int, is_short: bool = False) -> str:
    """Name a board that was timed. The name of a user's own board has its shape in it already."""
    if family not in FAMILIES:
        return family
    return f"{family} {size}" if is_short else f"{family} {size}x{size}"
