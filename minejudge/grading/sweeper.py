"""Grading beyond the stored cases.

A survey of all sizes comes first, so that a solution too slow for the whole sweep still meets
large boards. The other small boards follow. After any miss, the boards are asked again from the
smallest up, to find the smallest that fails.
"""

import marshal
import sys
import threading
from bisect import bisect_right
from pathlib import Path
from random import Random
from typing import NamedTuple

from minejudge import kata
from minejudge.files import cache
from minejudge.grading.examiner import Examiner, Questions, Tally, has_a_miss
from minejudge.grading.failed_case import Miss
from minejudge.kata.families import SEED
from minejudge.kata.sweep import FRESH_CELLS, every_case, seeded_cases
from minejudge.runner import protocol, wire
from minejudge.runner.outcome import Fault

SURVEY_STEP = 97  # The survey has every seeded board, and one small board in this many.


class Swept(NamedTuple):
    run: int
    misses: list[Miss]
    cleared_cells: int  # Every small case with at most this many cells passed.


class _Boards(NamedTuple):
    by_size: Questions  # The small boards by their cells, and then the seeded ones.
    ends: list[int]  # Where the small boards of 1, 2, 3... cells end.
    survey_first: Questions


class Sweeper:
    """Holds the generated boards for all solutions. They are fetched when first needed."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._fetched: _Boards | None = None

    def fetch(self) -> _Boards:
        with self._lock:
            self._fetched = self._fetched or _fetch()
        return self._fetched

    @property
    def total(self) -> int:
        return len(self.fetch().by_size.requests)

    @property
    def questions(self) -> Questions:
        return self.fetch().survey_first

    def sweep(self, examiner: Examiner, seconds: float) -> Swept:
        """For a solution that has not failed yet."""
        tally = _ask_in_a_hurry(examiner, self.fetch().survey_first, seconds)
        if not tally.misses:
            return Swept(tally.run, [], FRESH_CELLS if tally.run == self.total else 0)
        [miss] = tally.misses
        if miss.is_leak:
            return Swept(tally.run, [miss], 0)
        most_cells = miss.cells if miss.is_wrong else min(miss.cells - 1, FRESH_CELLS)
        smaller = self.smallest_first(examiner, seconds, most_cells)
        return Swept(max(tally.run, smaller.run), [*smaller.misses, miss], smaller.cleared_cells)

    def smallest_first(self, examiner: Examiner, seconds: float, most_cells: int) -> Swept:
        """Up to the first miss. Past the small boards, `most_cells` sets no bound."""
        (requests, answers, _), ends, _ = self.fetch()
        end = [0, *ends][most_cells] if most_cells <= FRESH_CELLS else len(requests)
        tally = examiner.ask(Questions(requests[:end], answers[:end]), seconds, until=has_a_miss)
        return Swept(tally.run, tally.misses, bisect_right(ends, tally.passed))


def _ask_in_a_hurry(examiner: Examiner, questions: Questions, seconds: float) -> Tally:
    """Only an answer can be trusted to be its own board's. After anything else, start over."""
    runner = examiner.runner
    hurried = Examiner(runner, batched=True).ask(questions, seconds, until=has_a_miss)
    if all(miss.is_wrong and not miss.outcome.stopped for miss in hurried.misses):
        return hurried
    runner.close()
    careful = examiner.ask(questions, seconds, until=has_a_miss)
    has_crashed_once = hurried.misses[0].outcome.fault not in (None, Fault.KILLED)
    return hurried if has_crashed_once and not careful.misses else careful


def _fetch() -> _Boards:
    makers = [*Path(kata.__file__).parent.glob("*.py"), __file__, protocol.__file__, wire.__file__]
    sources = (Path(path).read_bytes() for path in sorted(map(str, makers)))
    name = f"boards-{cache.key(sys.version, *sources)}"
    by_size, ends, survey_first = marshal.loads(cache.load(name) or cache.store(name, _make()))
    return _Boards(Questions(*by_size), ends, Questions(*survey_first))


def _make() -> bytes:
    requests: list[bytes] = []
    answers: list[bytes] = []
    ends = []
    for cells in range(1, FRESH_CELLS + 2):
        stage = Questions.of(every_case(cells) if cells <= FRESH_CELLS else seeded_cases())
        requests += stage.requests
        answers += stage.answers
        ends.append(len(requests))
    *ends, total = ends

    rng = Random(SEED)
    survey = [*range(0, ends[-1], SURVEY_STEP), *range(ends[-1], total)]
    survey.sort(key=lambda _: rng.random())
    order = survey + [number for number in range(ends[-1]) if number % SURVEY_STEP]
    survey_first = [requests[number] for number in order], [answers[number] for number in order]
    return marshal.dumps(((requests, answers), ends, survey_first))
