"""Grading many solutions side by side."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Self

from minejudge.grading.exam import Exam
from minejudge.grading.grade import grade
from minejudge.grading.turns import Turns
from minejudge.languages.source import Solution, Source
from minejudge.results.model import SolutionResult
from minejudge.runner.machine import usable_cores

LOOK_SECONDS = 0.1


class Batch:
    """Starts grading at once, in the background. Leaving the `with` block abandons what is left."""

    def __init__(self, solutions: Sequence[Solution], exam: Exam, jobs: int | None = None) -> None:
        jobs = max(1, min(jobs or usable_cores(), len(solutions)))
        self._exam = exam
        self._turns = Turns(jobs)
        self._cancel = threading.Event()
        self._pool = ThreadPoolExecutor(jobs)
        self._futures = [self._pool.submit(self._grade, solution) for solution in solutions]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cancel.set()
        self._pool.shutdown(cancel_futures=True)

    def _grade(self, solution: Solution) -> SolutionResult:
        source = Source(solution)
        with self._turns.shared(), source.runner(self._exam.limits, cancel=self._cancel) as runner:
            return grade(source, runner, self._exam, self._turns)

    def results(self, progress: Callable[[int, int], None]) -> list[SolutionResult]:
        """`progress` is called often, and may raise to abandon the batch."""
        total, waiting = len(self._futures), set(self._futures)
        while waiting:
            progress(total - len(waiting), total)
            finished, waiting = wait(waiting, LOOK_SECONDS)
            for future in finished:
                future.result()  # An error of the judge's own ends the batch at once.
        return [future.result() for future in self._futures]
