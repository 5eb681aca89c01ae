"""Mistakes that show in a solution's behaviour as a whole. The first test that fits wins.

With `acts_like`, a model of the mistake must give exactly the solution's answer on every board.
That says more than one board can: that all four diagonals are missing, and not only this one.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations, permutations, product
from typing import Any

from minejudge.explaining.misreading import Bounds, Directions, Misreading, on_board
from minejudge.explaining.small_boards import (
    Behaviour,
    Trial,
    changes_nothing,
    is_digit,
    is_square,
    leaves_only_digits_hidden,
    transposes,
)
from minejudge.kata.board import AROUND, SYMBOLS, Cell
from minejudge.kata.english import listed
from minejudge.kata.mistakes import Mistake, MistakeKind

Test = Callable[[Behaviour], bool]

STRAIGHT = tuple(step for step in AROUND if 0 in step)
EDGES = ("the top row", "the left column", "the bottom row", "the right column")
WAYS = ("up-left", "up", "up-right", "left", "right", "down-left", "down", "down-right")


MistakeTests = Iterator[tuple[Mistake, Test]]


def mistake_tests() -> MistakeTests:
    yield from _misread_rules()
    yield from _misread_bounds()
    yield from _misread_directions()
    yield from _in_every_answer()


def _misread_rules() -> MistakeTests:
    yield MistakeKind.FLOOD_4_WAYS.described(), acts_like(flood_steps=STRAIGHT)
    yield MistakeKind.COUNT_4_WAYS.described(), acts_like(count_steps=STRAIGHT)
    yield MistakeKind.BOTH_4_WAYS.described(), acts_like(count_steps=STRAIGHT, flood_steps=STRAIGHT)
    yield MistakeKind.COUNT_ALWAYS_ZERO.described(), acts_like(count_steps=())
    yield MistakeKind.COUNT_STOPS_AT_ONE.described(), acts_like(digit=lambda _: "1")
    yield MistakeKind.COUNTS_EVERY_NEIGHBOUR.described(), acts_like(counts=SYMBOLS)
    yield MistakeKind.CLICK_SWAPPED.described(), acts_like(is_square, swaps_click=True)
    counts_across_the_diagonal = acts_like(is_square, counted=lambda cell, _: cell[::-1])
    yield MistakeKind.COUNT_SWAPPED.described(), counts_across_the_diagonal
    for spreads in (lambda mines, depth: True, lambda mines, depth: not mines or not depth):
        test = acts_like(spreads=spreads, sets_off_mines=False)
        yield MistakeKind.FLOOD_PASSES_DIGITS.described(), test
    yield MistakeKind.NO_FLOOD.described(), acts_like(spreads=lambda mines, depth: False)


def _misread_bounds() -> MistakeTests:
    test = bounded_by(lambda cell, step, size: on_board(cell, step, (size[1], size[0])))
    yield MistakeKind.BOUNDS_SWAPPED.described(), test
    test = bounded_by(lambda cell, step, size: on_board(cell, step, (size[0], size[0])))
    yield MistakeKind.SQUARE_ASSUMED.described(used="rows", other="columns"), test
    test = bounded_by(lambda cell, step, size: on_board(cell, step, (size[1], size[1])))
    yield MistakeKind.SQUARE_ASSUMED.described(used="columns", other="rows"), test
    for how_many in range(1, len(EDGES) + 1):
        for edges, only_outwards in product(combinations(EDGES, how_many), (False, True)):
            test = bounded_by(skipping(edges, only_outwards))
            yield MistakeKind.EDGE_SKIPPED.described(edges=listed(edges)), test


def _misread_directions() -> MistakeTests:
    for steps, describe in faulty_directions():
        yield describe(place="in the mine count"), acts_like(count_steps=steps)
        if len(set(steps)) == len(steps):  # Going the same way twice does a flood no harm.
            yield describe(place="in the flood"), acts_like(flood_steps=steps)
        in_both = acts_like(count_steps=steps, flood_steps=steps)
        yield describe(place="among the 8 neighbours"), in_both


def _in_every_answer() -> MistakeTests:
    def round_the_edges(cell: Cell, size: Cell) -> Cell:
        return cell[0] % size[0], cell[1] % size[1]

    wraps = acts_like(is_digit, count_bounds=lambda *_: True, counted=round_the_edges)
    yield MistakeKind.BOARD_WRAPS.described(), wraps
    yield MistakeKind.BOARD_UNCHANGED.described(), changes_nothing
    yield MistakeKind.ANSWER_TRANSPOSED.described(), transposes
    yield MistakeKind.DIGITS_STAY_HIDDEN.described(), leaves_only_digits_hidden


def acts_like(among: Callable[[Trial], bool] = lambda _: True, **changes: object) -> Test:
    """Make a test that the solution answers exactly as the rules would with these changes.

    It also allows for two harmless habits that show only once something else is wrong.
    """

    def test(behaviour: Behaviour) -> bool:
        habits: Iterator[dict[str, Any]] = (
            {"checks_click": checks, "sets_off_mines": sets_off} | changes
            for checks, sets_off in product((False, True), repeat=2)
        )
        return behaviour.predicted_by((Misreading(**habit) for habit in habits), among)

    return test


def either(*tests: Test) -> Test:
    return lambda behaviour: any(test(behaviour) for test in tests)


def bounded_by(bounds: Bounds) -> Test:
    """Make a test for a wrong bounds check: in the count, in the flood or in both."""
    both = acts_like(count_bounds=bounds, flood_bounds=bounds)
    return either(both, acts_like(count_bounds=bounds), acts_like(flood_bounds=bounds))


def skipping(edges: tuple[str, ...], only_outwards: bool) -> Bounds:
    """Make a bounds check that wrongly leaves out these edges of the board."""

    def bounds(at: Cell, step: Cell, size: Cell) -> bool:
        is_on = (at[0] == 0, at[1] == 0, at[0] == size[0] - 1, at[1] == size[1] - 1)
        is_outwards = (step[0] < 0, step[1] < 0, step[0] > 0, step[1] > 0)
        for edge in map(EDGES.index, edges):
            if is_on[edge] and (is_outwards[edge] or not only_outwards):
                return False
        return on_board(at, step, size)

    return bounds


def faulty_directions() -> Iterator[tuple[Directions, Callable[..., Mistake]]]:
    """Yield each wrong list of directions, with a function that words it for a given place."""

    def named(*steps: Cell) -> str:
        return listed([f"{WAYS[AROUND.index(step)]} {step}" for step in steps])

    for count in range(1, 7):
        how_many = "a direction is" if count == 1 else f"{count} directions are"
        describe = partial(MistakeKind.DIRECTION_MISSING.described, how_many=how_many)
        for missing in combinations(AROUND, count):
            steps = tuple(step for step in AROUND if step not in missing)
            yield steps, partial(describe, missing=named(*missing))
    for twice in AROUND:
        yield (*AROUND, twice), partial(MistakeKind.DIRECTION_DOUBLED.described, twice=named(twice))
    for lost, twice in permutations(AROUND, 2):
        steps = tuple(twice if step == lost else step for step in AROUND)
        details = {"twice": named(twice), "missing": named(lost)}
        yield steps, partial(MistakeKind.DIRECTION_MISTYPED.described, **details)
