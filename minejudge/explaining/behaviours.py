"""How to recognise each known mistake from a solution's answers. The first test that fits wins.

`acts_like` is the strict kind of test: a model of the mistake must give exactly the solution's
answer on every board. Those tests come first, because a symptom may have another cause.
`always` is for mistakes whose exact answers depend on the order of the flood: a symptom must
show on every board that fails.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations, permutations, product
from typing import Any

from minejudge.explaining.evidence import (
    Evidence,
    Trial,
    changes_nothing,
    fails_only_below_zero,
    fails_only_off_square,
    flood_turns_mines_into,
    is_digit,
    is_square,
    leaves_hidden,
    leaves_only_the_click_hidden,
    leaves_the_mine_unmarked,
    loses_revealed_cells,
    mine_click_spreads,
    runs_off_the_end,
    runs_off_the_start,
    transposes,
)
from minejudge.explaining.misreading import Bounds, Directions, Misreading, on_board
from minejudge.kata.board import AROUND, FACES, SYMBOLS, Cell, shape
from minejudge.kata.english import listed
from minejudge.kata.mistakes import Mistake, MistakeKind

Test = Callable[[Evidence], bool]

STRAIGHT = tuple(step for step in AROUND if 0 in step)
EDGES = ("the top row", "the left column", "the bottom row", "the right column")
WAYS = ("up-left", "up", "up-right", "left", "right", "down-left", "down", "down-right")


MistakeTests = Iterator[tuple[Mistake, Test]]


def mistake_tests() -> MistakeTests:
    yield from _misread_rules()
    yield from _misread_bounds()
    yield from _misread_directions()
    yield from _symptoms()


def _misread_rules() -> MistakeTests:
    yield MistakeKind.FLOOD_4_WAYS.described(), acts_like(flood_steps=STRAIGHT)
    yield MistakeKind.COUNT_4_WAYS.described(), acts_like(count_steps=STRAIGHT)
    yield MistakeKind.BOTH_4_WAYS.described(), acts_like(count_steps=STRAIGHT, flood_steps=STRAIGHT)
    yield MistakeKind.COUNT_ALWAYS_ZERO.described(), acts_like(count_steps=())
    yield MistakeKind.COUNT_STOPS_AT_ONE.described(), acts_like(digit=lambda _: "1")
    yield MistakeKind.COUNTS_EVERY_NEIGHBOUR.described(), acts_like(counts=SYMBOLS)
    yield MistakeKind.ZERO_FOR_BLANK.described(), acts_like(blank="0")
    yield MistakeKind.WRONG_BLANK.described(written="b"), acts_like(blank="b")
    yield MistakeKind.WRONG_BLANK.described(written="as a space"), acts_like(blank=" ")
    yield MistakeKind.DIGIT_AS_CODE.described(), acts_like(digit=chr)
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


def _symptoms() -> MistakeTests:
    def has_no_lower_bound(cell: Cell, step: Cell, size: Cell) -> bool:
        return cell[0] < size[0] and cell[1] < size[1]

    def round_the_edges(cell: Cell, size: Cell) -> Cell:
        return cell[0] % size[0], cell[1] % size[1]

    tests = {
        MistakeKind.MINE_CLICK_SPREADS: always(mine_click_spreads),
        MistakeKind.FLOOD_SETS_OFF_MINES: flood_turns_mines_into("X"),
        MistakeKind.FLOOD_REVEALS_MINES: flood_turns_mines_into(FACES),
        MistakeKind.NEGATIVE_INDEX_WRAPS: either(
            acts_like(is_digit, count_bounds=has_no_lower_bound), fails_only_below_zero
        ),
        MistakeKind.BOARD_WRAPS: acts_like(
            is_digit, count_bounds=lambda *_: True, counted=round_the_edges
        ),
        MistakeKind.BOARD_UNCHANGED: changes_nothing,
        MistakeKind.MINE_NOT_MARKED: always(leaves_the_mine_unmarked),
        MistakeKind.CLICK_NOT_WRITTEN: always(leaves_only_the_click_hidden),
        MistakeKind.REVEALED_CELLS_LOST: always(loses_revealed_cells),
        MistakeKind.ANSWER_TRANSPOSED: transposes,
        MistakeKind.ONLY_SQUARES_WORK: fails_only_off_square,
        MistakeKind.INDEX_PAST_END: often(runs_off_the_end),
        MistakeKind.INDEX_BELOW_ZERO: often(runs_off_the_start),
        MistakeKind.DIGITS_STAY_HIDDEN: often(leaves_hidden(FACES[1:])),
        MistakeKind.FLOOD_STOPS_EARLY: often(leaves_hidden(FACES)),
    }
    for kind, test in tests.items():
        yield kind.described(), test


def acts_like(among: Callable[[Trial], bool] = lambda _: True, **changes: Any) -> Test:
    """Make a test that the solution answers exactly as the rules would with these changes.

    It also allows for two harmless habits that show only once something else is wrong.
    """

    def test(evidence: Evidence) -> bool:
        habits: Iterator[dict[str, Any]] = (
            {"checks_click": checks, "sets_off_mines": sets_off}
            for checks, sets_off in product((False, True), repeat=2)
        )
        return evidence.predicted_by((Misreading(**(habit | changes)) for habit in habits), among)

    return test


def always(holds: Callable[[Trial], object]) -> Test:
    """Make a test that a symptom shows on every board that fails."""
    return lambda evidence: evidence.every_failure(holds)


def often(holds: Callable[[Trial], object]) -> Test:
    """Make a test for a broad symptom, which must also show on boards of many shapes."""

    def test(evidence: Evidence) -> bool:
        shapes = {shape(trial.expected) for trial in evidence.failures}
        return len(shapes) >= 8 and evidence.every_failure(holds)

    return test


def either(*tests: Test) -> Test:
    return lambda evidence: any(test(evidence) for test in tests)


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
