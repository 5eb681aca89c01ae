"""Grading beyond the stored cases, smallest boards first."""

import threading
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from minejudge.grading.examiner import Examiner, Miss
from minejudge.kata.cases import Case
from minejudge.kata.sweep import FRESH_CELLS, every_case, seeded_cases


class Swept(NamedTuple):
    run: int
    miss: Miss | None
    cleared: int  # Every small case with at most this many cells passed.


class Sweeper:
    """Makes the generated cases once for all solutions, and ahead of need in the background."""

    def __init__(self) -> None:
        self._makers: list[Callable[[], list[Case]]] = [
            *(partial(every_case, cells) for cells in range(1, FRESH_CELLS + 1)),
            seeded_cases,
        ]
        self._locks = [threading.Lock() for _ in self._makers]
        self._stages: dict[int, list[Case]] = {}
        threading.Thread(target=self._make_all, daemon=True).start()

    def _make_all(self) -> None:
        for number in range(len(self._makers)):
            self._stage(number)

    def _stage(self, number: int) -> list[Case]:
        with self._locks[number]:
            if number not in self._stages:
                self._stages[number] = self._makers[number]()
            return self._stages[number]

    def sweep(self, examiner: Examiner, seconds: float, most_cells: int | None = None) -> Swept:
        """Stops at the first miss, when the time is up, or past `most_cells`."""
        deadline, run, cleared, miss = examiner.clock() + seconds, 0, 0, None
        for number in range(len(self._makers))[:most_cells]:
            cases = self._stage(number)
            passed, miss = examiner.first_miss(cases, deadline)
            run += passed + bool(miss)
            if passed < len(cases):
                break
            cleared = min(number + 1, FRESH_CELLS)
        return Swept(run, miss, cleared)

    def total(self) -> int:
        return sum(len(self._stage(number)) for number in range(len(self._makers)))
