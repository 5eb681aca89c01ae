"""The known mistakes, each a sentence and a test of behaviour. The first that fits is given.

To add one, add an entry to `mistakes`. `acts_like` is the strict kind of test: a misreading of the
rules must give the solution's very answer on every board. `always` is for mistakes whose exact
answers depend on the order of the flood: something must hold on every board that fails.
"""

from collections.abc import Callable, Iterator
from itertools import combinations, permutations, product
from typing import Any

from minejudge.grading.evidence import (
    Evidence,
    Trial,
    floods_exponentially,
    recurses_over_the_same_cells,
)
from minejudge.grading.examiner import Miss
from minejudge.grading.misreading import Bounds, Misreading, Steps, on_board
from minejudge.kata.board import AROUND, FACES, Cell, shape, transpose
from minejudge.kata.verdict import Verdict
from minejudge.runner.runner import Runner

Test = Callable[[Evidence], bool]

LEAKING = (
    "state leaks between calls: a global, a class attribute or a default argument "
    "remembers the last board"
)
MARKS_LATE = (
    "the queue marks cells too late, so each is queued again and again; mark a cell when it is "
    "put in, not when it is taken out"
)
NEVER_ENDS = (
    "the recursion comes back to cells that it has visited, and never ends; write a cell before "
    "recursing, and recurse only into cells that are still E"
)
WRAPS = "negative indices wrap round to the far side of the board: check row >= 0 and col >= 0"
STRAIGHT = tuple(step for step in AROUND if 0 in step)
EDGES = ("the top row", "the left column", "the bottom row", "the right column")
WAYS = ("up-left", "up", "up-right", "left", "right", "down-left", "down", "down-right")


def diagnose(runner: Runner, miss: Miss) -> str | None:
    if miss.leaked:
        return LEAKING
    if miss.verdict in (Verdict.TLE, Verdict.MLE):
        return MARKS_LATE if miss.cells > 9 and floods_exponentially(runner) else None
    if miss.outcome.kind == "RecursionError":
        return NEVER_ENDS if recurses_over_the_same_cells(runner) else None
    if miss.is_wrong and (evidence := Evidence(runner, miss)).is_enough():
        return next((sentence for sentence, fits in mistakes() if fits(evidence)), None)
    return None


def mistakes() -> Iterator[tuple[str, Test]]:
    yield "the flood goes 4 ways; it must go 8, diagonals included", acts_like(flood_steps=STRAIGHT)
    yield (
        "mines are counted 4 ways; count all 8, diagonals included",
        acts_like(count_steps=STRAIGHT),
    )
    yield (
        "the flood and the mine count go 4 ways; both must go 8, diagonals included",
        acts_like(count_steps=STRAIGHT, flood_steps=STRAIGHT),
    )
    yield "a cell with no mine beside it is written 0; it must be B", acts_like(blank="0")
    yield (
        "the click is read as [col, row]: rows and columns are swapped",
        acts_like(is_square, swaps_click=True),
    )
    yield (
        "the count looks at board[col][row]: rows and columns are swapped",
        acts_like(is_square, counted=lambda cell, _: (cell[1], cell[0])),
    )
    yield (
        "a click on a mine changes other cells; it must only turn that mine into X",
        always(
            lambda t: (
                t.slips
                and all(slip.expected != "X" for slip in t.slips)
                and t.position.clicked == "M"
            )
        ),
    )
    yield (
        "the flood sets off mines: only a mine that is clicked becomes X, the others stay M",
        always(lambda t: any(slip.expected == "M" and slip.actual == "X" for slip in t.slips)),
    )
    yield (
        "the flood reveals mines as if they were empty cells; they must stay M",
        always(lambda t: any(slip.expected == "M" and slip.actual in FACES for slip in t.slips)),
    )
    yield (
        "the flood passes through digits; it must stop at a cell with a mine beside it",
        either(acts_like(spreads=lambda *_: True), acts_like(spreads=lambda m, d: not m or not d)),
    )
    yield (
        "the flood stops early: only the clicked cell opens, but a B must open its neighbours too",
        acts_like(spreads=lambda *_: False),
    )
    yield (
        "rows and columns are swapped in the bounds check",
        bounded_by(lambda at, step, size: on_board(at, step, (size[1], size[0]))),
    )
    yield (
        "a square board is assumed: the number of rows is used for the columns too",
        bounded_by(lambda at, step, size: on_board(at, step, (size[0], size[0]))),
    )
    yield (
        "a square board is assumed: the number of columns is used for the rows too",
        bounded_by(lambda at, step, size: on_board(at, step, (size[1], size[1]))),
    )
    for edges in (each for n in range(1, 5) for each in combinations(EDGES, n)):
        yield (
            f"an edge is skipped ({listed(edges)}): a bounds check is off by one",
            either(bounded_by(skipping(edges, False)), bounded_by(skipping(edges, True))),
        )
    for steps, fault in faulty_directions():
        yield f"in the mine count, {fault}", acts_like(count_steps=steps)
        if len(set(steps)) == len(steps):  # A flood is none the worse for going somewhere twice.
            yield f"in the flood, {fault}", acts_like(flood_steps=steps)
        yield f"among the 8 neighbours, {fault}", acts_like(count_steps=steps, flood_steps=steps)
    yield (
        WRAPS,
        acts_like(is_digit, count_bounds=lambda at, _, size: at[0] < size[0] and at[1] < size[1]),
    )
    yield WRAPS, fails_only_below_zero
    yield (
        "indices wrap round the board in every direction; a cell on the edge has fewer neighbours",
        acts_like(
            is_digit,
            count_bounds=lambda *_: True,
            counted=lambda at, size: (at[0] % size[0], at[1] % size[1]),
        ),
    )
    yield (
        "the board comes back unchanged: was a copy updated, or == written for =?",
        lambda evidence: all(t.outcome.board == t.position.board for t in evidence.trials),
    )
    yield (
        "the clicked mine is not marked: it must become X",
        always(lambda t: any(slip.expected == "X" for slip in t.slips)),
    )
    yield (
        "cells revealed by earlier clicks are lost; they must come back as they were",
        always(lambda t: any(slip.before in FACES for slip in t.slips)),
    )
    yield (
        "the answer comes back transposed: rows and columns are swapped",
        lambda evidence: all(map(is_transposed, evidence.trials)),
    )
    yield (
        "only square boards work: rows and columns are swapped, or a square board is assumed",
        fails_only_off_square,
    )
    yield (
        "an index runs past the last row or column: check row < rows and col < cols",
        often(lambda t: t.outcome.kind == "IndexError" and touches(t, -1)),
    )
    yield (
        "the flood stops early: the digits round the edge of the opening stay hidden",
        often(lambda t: stays_hidden(t, FACES[1:])),
    )
    yield (
        "the flood stops early: every B must open all of its hidden neighbours",
        often(lambda t: stays_hidden(t, FACES)),
    )


def acts_like(among: Callable[[Trial], bool] = lambda _: True, **changes: Any) -> Test:
    """Also allows for the two habits that only show once something else is wrong."""
    habits = list(product((False, True), repeat=2))
    return lambda evidence: evidence.predicted_by(
        (Misreading(checks_click=a, sets_off_mines=b, **changes) for a, b in habits), among
    )


def always(holds: Callable[[Trial], object]) -> Test:
    return lambda evidence: evidence.every_failure(holds)


def often(holds: Callable[[Trial], object]) -> Test:
    """For broad symptoms, which a rare quirk has too: boards of many shapes must show them."""
    return lambda evidence: (
        evidence.every_failure(holds) and len({shape(t.expected) for t in evidence.failures}) >= 8
    )


def either(*tests: Test) -> Test:
    return lambda evidence: any(test(evidence) for test in tests)


def bounded_by(bounds: Bounds) -> Test:
    both = acts_like(count_bounds=bounds, flood_bounds=bounds)
    return either(both, acts_like(count_bounds=bounds), acts_like(flood_bounds=bounds))


def skipping(edges: tuple[str, ...], only_outwards: bool) -> Bounds:
    def bounds(at: Cell, step: Cell, size: Cell) -> bool:
        on = (at[0] == 0, at[1] == 0, at[0] == size[0] - 1, at[1] == size[1] - 1)
        outwards = (step[0] < 0, step[1] < 0, step[0] > 0, step[1] > 0)
        return on_board(at, step, size) and not any(
            on[i] and (outwards[i] or not only_outwards) for i in map(EDGES.index, edges)
        )

    return bounds


def faulty_directions() -> Iterator[tuple[Steps, str]]:
    def named(steps: Steps) -> str:
        return listed(tuple(f"{WAYS[AROUND.index(step)]} {step}" for step in steps))

    for gone in (each for n in range(1, 7) for each in combinations(AROUND, n)):
        subject = "a direction is" if len(gone) == 1 else f"{len(gone)} directions are"
        yield (
            tuple(step for step in AROUND if step not in gone),
            f"{subject} missing: {named(gone)}",
        )
    for twice in AROUND:
        yield (*AROUND, twice), f"a direction is doubled: {named((twice,))} is counted twice"
    for lost, twice in permutations(AROUND, 2):
        steps = tuple(twice if step == lost else step for step in AROUND)
        yield steps, f"the direction {named((twice,))} is doubled and {named((lost,))} is missing"


def listed(words: tuple[str, ...]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def is_square(trial: Trial) -> bool:
    return len(trial.expected) == len(trial.expected[0])


def is_digit(trial: Trial) -> bool:
    """Such a click shows the count with no flood, whose order could matter."""
    r, c = trial.position.click
    return trial.expected[r][c].isdigit()


def touches(trial: Trial, end: int) -> bool:
    """Whether the opening reaches the first (0) or the last (-1) row or column."""
    row, col = (range(side)[end] for side in shape(trial.expected))
    return any(r == row or c == col for r, c in trial.opened)


def stays_hidden(trial: Trial, faces: str) -> bool:
    slips = trial.slips
    return bool(slips) and all(
        slip.actual == "E" and slip.expected in faces and slip.cell != trial.position.click
        for slip in slips
    )


def is_transposed(trial: Trial) -> bool:
    if is_square(trial):
        return trial.outcome.board == transpose(trial.expected)
    return trial.outcome.verdict is Verdict.WA


def fails_only_below_zero(evidence: Evidence) -> bool:
    if not evidence.every_failure(lambda trial: touches(trial, 0)):
        return False
    uses = [(trial, (trial.outcome.trace or {}).get("negative")) for trial in evidence.traced]
    # A solution may use board[-1] on purpose, but then it does so away from the edge too.
    return bool(uses) and all(
        touches(trial, 0) if negative else not trial.failed for trial, negative in uses
    )


def fails_only_off_square(evidence: Evidence) -> bool:
    shapes = {shape(trial.expected) for trial in evidence.failures}
    oblongs = [size for size in shapes if min(size) > 1]
    return all(rows != cols for rows, cols in shapes) and len(oblongs) >= 4
