"""Grading many solutions side by side."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import replace
from typing import Self

from minejudge.grading.exam import Exam
from minejudge.grading.examiner import Turns
from minejudge.grading.grade import grade, unloadable
from minejudge.kata.errors import NoVerdictError, our_own_trouble
from minejudge.reading.source import Solution, Source, Ungraded
from minejudge.results.model import SolutionResult
from minejudge.runner.limits import Limits
from minejudge.runner.outcome import StoppedError
from minejudge.runner.runner import Runner

LOOK_SECONDS = 0.1
HEAD_START_SECONDS = 0.06  # Until the first worker is on its way, this thread would only hinder it.

Grader = Callable[[Source, Runner, Exam, Turns], SolutionResult]


class Batch:
    """Grades in the background. Leaving the `with` block abandons what is left.

    The first workers start at once, so that they are ready by the time the exam has been read.
    """

    def __init__(
        self,
        solutions: Sequence[Solution],
        limits: Limits,
        jobs: int | None,
        grader: Grader = grade,
        for_unloadable: Callable[[Source, StoppedError, Exam], SolutionResult] = unloadable,
    ) -> None:
        self._grader, self._for_unloadable = grader, for_unloadable
        jobs = max(1, min(jobs or usable_cores(), len(solutions)))
        self._limits = replace(limits, cancel=threading.Event())
        self._exam: Future[Exam] = Future()
        self._turns = Turns(jobs)
        self._pool = ThreadPoolExecutor(jobs)
        self._has_started = threading.Event()
        self._futures = [self._pool.submit(self._grade, solution) for solution in solutions]
        self._has_started.wait(HEAD_START_SECONDS)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._limits.cancel.set()
        self._exam.cancel()
        self._pool.shutdown(cancel_futures=True)

    def begin(self, exam: Exam) -> None:
        self._exam.set_result(replace(exam, limits=self._limits))
        if exam.sweeper:
            exam.sweeper.fetch()

    def _grade(self, solution: Solution) -> SolutionResult | Ungraded:
        try:
            with our_own_trouble():
                return self._grade_source(Source(solution))
        except NoVerdictError as error:
            return Ungraded(solution, str(error))

    def _grade_source(self, source: Source) -> SolutionResult:
        with self._turns.shared(), source.runner(self._limits) as runner:
            try:
                runner.load(on_start=self._has_started.set)
            except StoppedError as stop:
                return self._for_unloadable(source, stop, self._exam.result())
            return self._grader(source, runner, self._exam.result(), self._turns)

    def results(self, progress: Callable[[int, int], None]) -> list[SolutionResult | Ungraded]:
        """`progress` is called often, and may raise to abandon the batch."""
        total, waiting = len(self._futures), set(self._futures)
        while waiting:
            progress(total - len(waiting), total)
            _, waiting = wait(waiting, LOOK_SECONDS)
        return [future.result() for future in self._futures]


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1
