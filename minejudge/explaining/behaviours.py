"""The known mistakes, each an id, a sentence and a test of behaviour. The first that fits is given.

`acts_like` is the strict kind of test: a misreading of the rules must give the solution's very
answer on every board. Those come first, because a symptom may have another cause. `always` is for
mistakes whose exact answers depend on the order of the flood: something must hold on every board
that fails. Scripts rely on the ids, so an id is never changed.
"""

from collections.abc import Callable, Iterator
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
from minejudge.kata.verdict import Mistake

Test = Callable[[Evidence], bool]

STRAIGHT = tuple(step for step in AROUND if 0 in step)
EDGES = ("the top row", "the left column", "the bottom row", "the right column")
WAYS = ("up-left", "up", "up-right", "left", "right", "down-left", "down", "down-right")


Known = Iterator[tuple[Mistake, Test]]

WRAPS = Mistake(
    "negative-index-wraps",
    "negative indices wrap round to the far side of the board: check row >= 0 and col >= 0",
)


def mistakes() -> Known:
    yield from _misread_rules()
    yield from _misread_bounds()
    yield from _misread_directions()
    yield from _symptoms()


def _misread_rules() -> Known:
    words = "the flood goes 4 ways; it must go 8, diagonals included"
    yield Mistake("flood-4-ways", words), acts_like(flood_steps=STRAIGHT)

    words = "mines are counted 4 ways; count all 8, diagonals included"
    yield Mistake("count-4-ways", words), acts_like(count_steps=STRAIGHT)

    words = "the flood and the mine count go 4 ways; both must go 8, diagonals included"
    yield Mistake("both-4-ways", words), acts_like(count_steps=STRAIGHT, flood_steps=STRAIGHT)

    words = "the mine count is always 0, so no cell gets a digit"
    yield Mistake("count-always-zero", words), acts_like(count_steps=())

    words = "the mine count never gets past 1: each mine must add to it"
    yield Mistake("count-stops-at-one", words), acts_like(digit=lambda _: "1")

    words = "the count takes every neighbour for a mine"
    yield Mistake("counts-every-neighbour", words), acts_like(counts=SYMBOLS)

    for blank in "0b ":
        words = f"a cell with no mine beside it is written {blank.strip() or 'as a space'}"
        name = "zero-for-blank" if blank == "0" else "wrong-blank"
        yield Mistake(name, f"{words}; it must be B"), acts_like(blank=blank)

    words = "a digit is written as the character with that code; add '0' to the count"
    yield Mistake("digit-as-code", words), acts_like(digit=chr)

    words = "the click is read as [col, row]: rows and columns are swapped"
    yield Mistake("click-swapped", words), acts_like(is_square, swaps_click=True)

    words = "the count looks at board[col][row]: rows and columns are swapped"
    yield Mistake("count-swapped", words), acts_like(is_square, counted=lambda at, _: at[::-1])

    words = "the flood passes through digits; it must stop at a cell with a mine beside it"
    passing = [lambda mines, depth: True, lambda mines, depth: not mines or not depth]
    tests = [acts_like(spreads=each, sets_off_mines=False) for each in passing]
    yield Mistake("flood-passes-digits", words), either(*tests)

    words = (
        "the flood stops early: only the clicked cell opens, but a B must open its neighbours too"
    )
    yield Mistake("no-flood", words), acts_like(spreads=lambda mines, depth: False)


def _misread_bounds() -> Known:
    words = "rows and columns are swapped in the bounds check"
    test = bounded_by(lambda at, step, size: on_board(at, step, (size[1], size[0])))
    yield Mistake("bounds-swapped", words), test

    words = "a square board is assumed: the number of rows is used for the columns too"
    test = bounded_by(lambda at, step, size: on_board(at, step, (size[0], size[0])))
    yield Mistake("square-assumed", words), test

    words = "a square board is assumed: the number of columns is used for the rows too"
    test = bounded_by(lambda at, step, size: on_board(at, step, (size[1], size[1])))
    yield Mistake("square-assumed", words), test

    for edges in (each for n in range(1, 5) for each in combinations(EDGES, n)):
        words = f"an edge is skipped ({listed(edges)}): a bounds check is off by one"
        always_skips = bounded_by(skipping(edges, only_outwards=False))
        skips_outwards = bounded_by(skipping(edges, only_outwards=True))
        yield Mistake("edge-skipped", words), either(always_skips, skips_outwards)


def _misread_directions() -> Known:
    for steps, (name, fault) in faulty_directions():
        yield Mistake(name, f"in the mine count, {fault}"), acts_like(count_steps=steps)
        if len(set(steps)) == len(steps):  # A flood is none the worse for going somewhere twice.
            yield Mistake(name, f"in the flood, {fault}"), acts_like(flood_steps=steps)
        both = acts_like(count_steps=steps, flood_steps=steps)
        yield Mistake(name, f"among the 8 neighbours, {fault}"), both


def _symptoms() -> Known:
    words = "a click on a mine changes other cells; it must only turn that mine into X"
    yield Mistake("mine-click-spreads", words), always(mine_click_spreads)

    words = "the flood sets off mines: only a mine that is clicked becomes X, the others stay M"
    yield Mistake("flood-sets-off-mines", words), flood_turns_mines_into("X")

    words = "the flood reveals mines as if they were empty cells; they must stay M"
    yield Mistake("flood-reveals-mines", words), flood_turns_mines_into(FACES)

    def has_no_lower_bound(at: Cell, step: Cell, size: Cell) -> bool:
        return at[0] < size[0] and at[1] < size[1]

    yield WRAPS, acts_like(is_digit, count_bounds=has_no_lower_bound)
    yield WRAPS, fails_only_below_zero

    def round_the_edges(at: Cell, size: Cell) -> Cell:
        return at[0] % size[0], at[1] % size[1]

    words = (
        "indices wrap round the board in every direction; a cell on the edge has fewer neighbours"
    )
    test = acts_like(is_digit, count_bounds=lambda *_: True, counted=round_the_edges)
    yield Mistake("board-wraps", words), test

    words = "the board comes back unchanged: was a copy updated, or == written for =?"
    yield Mistake("board-unchanged", words), changes_nothing

    words = "the clicked mine is not marked: it must become X"
    yield Mistake("mine-not-marked", words), always(leaves_the_mine_unmarked)

    words = "the clicked cell is never written; it must get its B or its digit like any other"
    yield Mistake("click-not-written", words), always(leaves_only_the_click_hidden)

    words = "cells revealed by earlier clicks are lost; they must come back as they were"
    yield Mistake("revealed-cells-lost", words), always(loses_revealed_cells)

    words = "the answer comes back transposed: rows and columns are swapped"
    yield Mistake("answer-transposed", words), transposes

    words = "only square boards work: rows and columns are swapped, or a square board is assumed"
    yield Mistake("only-squares-work", words), fails_only_off_square

    words = "an index runs past the last row or column: check row < rows and col < cols"
    yield Mistake("index-past-end", words), often(runs_off_the_end)

    words = "an index goes below zero: check row >= 0 and col >= 0"
    yield Mistake("index-below-zero", words), often(runs_off_the_start)

    words = "the flood stops early: the digits round the edge of the opening stay hidden"
    yield Mistake("digits-stay-hidden", words), often(leaves_hidden(FACES[1:]))

    words = "the flood stops early: every B must open all of its hidden neighbours"
    yield Mistake("flood-stops-early", words), often(leaves_hidden(FACES))


def acts_like(among: Callable[[Trial], bool] = lambda _: True, **changes: Any) -> Test:
    """Also allows for the two habits that only show once something else is wrong."""

    def test(evidence: Evidence) -> bool:
        habits: Iterator[dict[str, Any]] = (
            {"checks_click": checks, "sets_off_mines": sets_off}
            for checks, sets_off in product((False, True), repeat=2)
        )
        return evidence.predicted_by((Misreading(**(each | changes)) for each in habits), among)

    return test


def always(holds: Callable[[Trial], object]) -> Test:
    return lambda evidence: evidence.every_failure(holds)


def often(holds: Callable[[Trial], object]) -> Test:
    """For broad symptoms, which a rare quirk has too: boards of many shapes must show them."""

    def test(evidence: Evidence) -> bool:
        shapes = {shape(trial.expected) for trial in evidence.failures}
        return len(shapes) >= 8 and evidence.every_failure(holds)

    return test


def either(*tests: Test) -> Test:
    return lambda evidence: any(test(evidence) for test in tests)


def bounded_by(bounds: Bounds) -> Test:
    both = acts_like(count_bounds=bounds, flood_bounds=bounds)
    return either(both, acts_like(count_bounds=bounds), acts_like(flood_bounds=bounds))


def skipping(edges: tuple[str, ...], only_outwards: bool) -> Bounds:
    def bounds(at: Cell, step: Cell, size: Cell) -> bool:
        is_on = (at[0] == 0, at[1] == 0, at[0] == size[0] - 1, at[1] == size[1] - 1)
        is_outwards = (step[0] < 0, step[1] < 0, step[0] > 0, step[1] > 0)
        for edge in map(EDGES.index, edges):
            if is_on[edge] and (is_outwards[edge] or not only_outwards):
                return False
        return on_board(at, step, size)

    return bounds


def faulty_directions() -> Iterator[tuple[Directions, Mistake]]:
    def named(*steps: Cell) -> str:
        return listed([f"{WAYS[AROUND.index(step)]} {step}" for step in steps])

    for gone in (each for n in range(1, 7) for each in combinations(AROUND, n)):
        subject = "a direction is" if len(gone) == 1 else f"{len(gone)} directions are"
        steps = tuple(step for step in AROUND if step not in gone)
        yield steps, Mistake("direction-missing", f"{subject} missing: {named(*gone)}")
    for twice in AROUND:
        words = f"a direction is doubled: {named(twice)} is counted twice"
        yield (*AROUND, twice), Mistake("direction-doubled", words)
    for lost, twice in permutations(AROUND, 2):
        steps = tuple(twice if step == lost else step for step in AROUND)
        words = f"the direction {named(twice)} is doubled and {named(lost)} is missing"
        yield steps, Mistake("direction-mistyped", words)
