"""The sweep: grading on generated boards, beyond the stored cases.

A survey of all sizes comes first, as most failures show there. The other small boards follow,
from the smallest up. After a failure elsewhere, the boards are run in order of size, to find
the smallest that fails.
"""

import functools
import marshal
import sys
import threading
from bisect import bisect_right
from pathlib import Path
from random import Random
from typing import NamedTuple

from minejudge import kata
from minejudge.files import cache
from minejudge.grading.case_runner import CaseRunner, EncodedCases
from minejudge.grading.failed_case import FailedCase
from minejudge.grading.long_runs import TimeBudget, run_until_a_failure
from minejudge.kata.families import SEED
from minejudge.kata.sweep import FRESH_CELLS, every_case, seeded_cases
from minejudge.runner import protocol, wire
from minejudge.runner.runner import Asking

SURVEY_STEP = 97  # The survey has every seeded board, and one small board in this many.


class SweepResult(NamedTuple):
    run: int
    failed_cases: list[FailedCase]
    cleared_cells: int  # Every small case with at most this many cells passed.


class _Boards(NamedTuple):
    by_size: EncodedCases  # The small boards by their cells, and then the seeded ones.
    ends: list[int]  # Where the small boards of 1, 2, 3... cells end.
    survey_first: EncodedCases
    survey_size: int


class Sweeper:
    """Holds the generated boards for all solutions. They are fetched when first needed."""

    def __init__(self) -> None:
        self._lock = threading.Lock()

    def fetch(self) -> _Boards:
        with self._lock:
            return _fetch()

    @property
    def total(self) -> int:
        return len(self.encoded.requests)

    @property
    def encoded(self) -> EncodedCases:
        return self.fetch().survey_first

    def sweep(self, case_runner: CaseRunner, budget: TimeBudget) -> SweepResult:
        """Run the whole sweep, on a solution that has not given a wrong answer yet."""
        _, _, encoded, survey_size = self.fetch()
        survey, rest = encoded.part(0, survey_size), encoded.part(survey_size, self.total)
        tally = run_until_a_failure(case_runner, survey, budget, Asking.IN_BATCHES, are_small=False)
        if tally.passed == survey_size:
            tally = run_until_a_failure(case_runner, rest, budget, Asking.IN_BATCHES)
            tally.passed += survey_size
        if not tally.failed_cases:
            return SweepResult(tally.run, [], FRESH_CELLS if tally.run == self.total else 0)
        [failed_case] = tally.failed_cases
        if failed_case.is_leak:
            return SweepResult(tally.run, [failed_case], 0)
        if tally.passed >= survey_size:  # Every smaller board has passed.
            return SweepResult(tally.run, [failed_case], failed_case.cells - 1)
        most_cells = (
            failed_case.cells if failed_case.is_wrong else min(failed_case.cells - 1, FRESH_CELLS)
        )
        smaller = self.smallest_first(case_runner, budget, most_cells)
        return SweepResult(
            max(tally.run, smaller.run), [*smaller.failed_cases, failed_case], smaller.cleared_cells
        )

    def smallest_first(
        self, case_runner: CaseRunner, budget: TimeBudget, most_cells: int
    ) -> SweepResult:
        """Run boards of up to `most_cells` until one fails. Above 9 cells, all boards are run."""
        by_size, ends, _, _ = self.fetch()
        end = [0, *ends][most_cells] if most_cells <= FRESH_CELLS else len(by_size.requests)
        tally = run_until_a_failure(case_runner, by_size.part(0, end), budget, Asking.SINGLY)
        return SweepResult(tally.run, tally.failed_cases, bisect_right(ends, tally.passed))


@functools.cache
def _fetch() -> _Boards:
    """Load the generated boards from the cache, under a hash of the code that makes them."""
    makers = [*Path(kata.__file__).parent.glob("*.py"), __file__, protocol.__file__, wire.__file__]
    sources = (Path(path).read_bytes() for path in sorted(map(str, makers)))
    name = f"boards-{cache.key(sys.version, *sources)}"
    made = marshal.loads(cache.load(name) or cache.store(name, _make()))
    by_size, ends, survey_first, survey_size = made
    return _Boards(EncodedCases(*by_size), ends, EncodedCases(*survey_first), survey_size)


def _make() -> bytes:
    requests: list[bytes] = []
    answers: list[bytes] = []
    ends = []
    for cells in range(1, FRESH_CELLS + 2):
        stage = EncodedCases.of(every_case(cells) if cells <= FRESH_CELLS else seeded_cases())
        requests += stage.requests
        answers += stage.answers
        ends.append(len(requests))
    *ends, total = ends

    rng = Random(SEED)
    survey = [*range(0, ends[-1], SURVEY_STEP), *range(ends[-1], total)]
    survey.sort(key=lambda _: rng.random())
    order = survey + [number for number in range(ends[-1]) if number % SURVEY_STEP]
    survey_first = [requests[number] for number in order], [answers[number] for number in order]
    return marshal.dumps(((requests, answers), ends, survey_first, len(survey)))
