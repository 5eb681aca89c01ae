"""Generated standard cases: every small position, and a fixed choice of larger ones."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, product
from math import prod
from random import Random
from typing import TypeVar

from minejudge.kata.board import HIDDEN, Grid, Position, find, paint
from minejudge.kata.cases import Case, generated
from minejudge.kata.families import SEED, scatter
from minejudge.kata.rules import STANDARD_SIDE, play

FRESH_CELLS = 9  # Every unplayed board with up to this many cells is tried.
MIDGAME_CELLS = 6  # Every board that play can reach with up to this many cells is tried.

T = TypeVar("T")


def every_case(cells: int) -> list[Case]:
    """List every position with this many cells: unplayed ones by their mines, then mid-game
    ones.
    """
    cases: list[Case] = []
    boards = [board for mines in range(cells + 1) for board in _layouts(cells, mines)]
    seen = set(boards)
    for board in boards:  # The list grows: each safe click leads to a mid-game board.
        for click in find(board, HIDDEN):
            case = generated(Position(board, click))
            cases.append(case)
            is_safe = case.position.clicked == "E"
            if cells <= MIDGAME_CELLS and is_safe and case.expected not in seen:
                seen.add(case.expected)
                boards.append(case.expected)
    return cases


def _layouts(cells: int, mines: int) -> Iterator[Grid]:
    for cols in range(cells, 0, -1):
        if cells % cols == 0:
            for mined in combinations(reversed(range(cells)), mines):
                text = "".join(["M" if at in mined else "E" for at in range(cells)])
                yield tuple(text[at : at + cols] for at in range(0, cells, cols))


def seeded_cases() -> list[Case]:
    """List larger boards of all shapes, smallest first. A few are at LeetCode's limits."""
    rng, top = Random(SEED), STANDARD_SIDE
    shapes = [(pick(rng, range(2, 9)), pick(rng, range(2, 9))) for _ in range(300)]
    shapes += [(pick(rng, range(8, 21)), pick(rng, range(8, 21))) for _ in range(30)]
    for long in range(10, top + 1):
        short = pick(rng, range(1, 5))
        shapes += [(long, short), (short, long)]
    shapes += [(pick(rng, range(20, top)), pick(rng, range(20, top))) for _ in range(8)]
    shapes += [(top, 1), (1, top), (top, 2), (2, top), (top, 12), (12, top), (top, top)] * 2
    positions = [random_position(rows, cols, rng) for rows, cols in shapes]
    for rows, cols in [(top, 1), (1, top), (top, 3), (3, top), (top, top)]:
        positions += empty_positions(rows, cols)[1:3]
    positions.sort(key=lambda position: len("".join(position.board)))
    return [generated(position) for position in positions]


@cache
def small_cases() -> list[Case]:
    """Return a few hundred small boards of every kind, on which most mistakes show.

    A diagnosis observes a solution on them, and repairs are screened on them. The simplest come
    first, so that a wrong version fails early.
    """
    cases = [*every_case(1), *every_case(2), *every_case(3)[::3], *every_case(4)[::9]]
    positions = [case.position for case in cases]
    for rows, cols in [(2, 2), (2, 3), (3, 2), (3, 3)]:
        positions += empty_positions(rows, cols)
    one_mine = {cell: paint(("EEE",) * 3, {cell: "M"}) for cell in find(("EEE",) * 3, "E")}
    for (r, c), board in one_mine.items():
        positions += [Position(board, (1, 1)), Position(board, (2 - r, 2 - c))]
    positions += [Position((top, "MEM", "MMM"), (1, 1)) for top in ("MMM", "MEM", "EME", "EEE")]
    rng, sides = Random(SEED), range(1, 7)
    shapes = [*product(sides, sides)] * 4 + [(side, side) for side in range(3, 8)] * 12
    shapes.sort(key=prod)
    positions += [random_position(rows, cols, rng) for rows, cols in shapes]
    for board in [*one_mine.values(), ("EEM", "EEE", "MEE"), ("MEE", "EEE", "EEM")]:
        positions += [Position(board, click) for click in find(board, HIDDEN)]
    for rows, cols in product(range(1, 5), repeat=2):
        positions += empty_positions(rows, cols)
    positions.append(empty_positions(10, 10)[0])
    return [generated(position) for position in dict.fromkeys(positions)]


def empty_positions(rows: int, cols: int) -> list[Position]:
    """List clicks on a board with no mines: a corner, the middle, and the other three corners."""
    clicks = [(0, 0), (rows // 2, cols // 2), (rows - 1, cols - 1), (0, cols - 1), (rows - 1, 0)]
    return [Position(("E" * cols,) * rows, click) for click in dict.fromkeys(clicks)]


def random_position(rows: int, cols: int, rng: Random) -> Position:
    """Make a standard position, unplayed or mid-game, whose click usually opens an area."""
    board = scatter(rows, cols, pick(rng, [0.02, 0.04, 0.07, 0.1, 0.15, 0.3, 0.6]), rng)
    r, c = pick(rng, range(rows)), pick(rng, range(cols))
    if rng.random() < 0.6:
        near = [(i, j) for i in (r - 1, r, r + 1) for j in (c - 1, c, c + 1)]
        board = paint(board, {(i, j): "E" for i, j in near if 0 <= i < rows and 0 <= j < cols})
    for _ in range(pick(rng, [0, 0, 0, 1, 3, 6])):
        later = play(board, [(pick(rng, range(rows)), pick(rng, range(cols)))])
        if later[r][c] in HIDDEN:
            board = later
    return Position(board, (r, c))


def pick(rng: Random, choices: Sequence[T]) -> T:
    """Choose an item as `Random.choice` does, but in the same way on every Python."""
    return choices[int(rng.random() * len(choices))]
