"""A search with hypothesis for a board that a solution fails."""

import tempfile
from contextlib import suppress
from dataclasses import replace
from random import Random

from hypothesis import HealthCheck, Phase, configuration, find, settings
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample

from minejudge.grading.examiner import Examiner, Miss
from minejudge.grading.explain import explain
from minejudge.grading.sweep import Sweeper
from minejudge.grading.turns import Turns
from minejudge.kata.board import HIDDEN, Position, paint
from minejudge.kata.cases import solved
from minejudge.kata.rules import STANDARD_SIDE, play
from minejudge.kata.sweep import FRESH_CELLS, NAME
from minejudge.kata.verdict import Verdict
from minejudge.results.model import SolutionResult, Sweep
from minejudge.runner.child import StoppedError
from minejudge.runner.runner import Runner

SWEEP_SECONDS = 3.0


@st.composite
def standard_positions(draw: st.DrawFn, longest: int = STANDARD_SIDE) -> Position:
    sides = st.integers(1, min(longest, 8)) | st.integers(1, longest)
    rows, cols = draw(sides), draw(sides)
    cells = st.tuples(st.integers(0, rows - 1), st.integers(0, cols - 1))
    mines = draw(st.lists(cells, max_size=rows * cols))
    # Hypothesis draws short lists, so dense boards come from a seed instead.
    rng = Random(draw(st.integers(0, 2**16)))
    density = draw(st.sampled_from([0, 0, 0.03, 0.1, 0.3, 0.8]))
    mines += [(r, c) for r in range(rows) for c in range(cols) if rng.random() < density]
    board, (r, c) = paint(("E" * cols,) * rows, dict.fromkeys(mines, "M")), draw(cells)
    for earlier in draw(st.lists(cells, max_size=6)):
        if (later := play(board, [earlier]))[r][c] in HIDDEN:
            board = later
    return Position(board, (r, c))


class _Done(BaseException):
    """Leaves hypothesis without being taken for a failure that it should shrink."""


def fuzz(runner: Runner, sweeper: Sweeper, seconds: float, seed: int) -> SolutionResult:
    result = SolutionResult(*runner.identity, Verdict.AC)
    try:
        loaded = runner.load()
    except StoppedError as stop:
        return replace(result, verdict=stop.verdict, message=stop.message)
    examiner = Examiner(runner, Turns(1))
    # Random search is poor at the rare small board, such as the one that shows an 8.
    swept = sweeper.sweep(examiner, SWEEP_SECONDS, FRESH_CELLS)
    tried, miss = (0, swept.miss) if swept.miss else _search(examiner, seconds, seed)
    result = replace(result, notes=tuple(loaded.notes), sweep=Sweep(*[swept.run + tried] * 2))
    return explain(result, examiner, loaded, [miss], swept.cleared) if miss else result


def _search(examiner: Examiner, seconds: float, seed: int) -> tuple[int, Miss | None]:
    deadline, rng = examiner.clock() + seconds, Random(seed)
    tried, miss = 0, None

    def fails(position: Position) -> bool:
        nonlocal tried, miss
        passed, miss = examiner.first_miss([solved(NAME, position)], deadline)
        tried += passed + bool(miss)
        if not passed:
            raise _Done
        return False

    rules = settings(
        database=None,
        deadline=None,
        max_examples=500,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
        derandomize=False,
    )
    with tempfile.TemporaryDirectory() as home, suppress(_Done):
        configuration.set_hypothesis_home_dir(home)  # Or it litters the user's folder.
        while True:
            with suppress(NoSuchExample):
                find(
                    standard_positions(), fails, settings=rules, random=Random(rng.getrandbits(64))
                )
    return tried, miss
