"""Judging many solutions side by side."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import replace
from typing import Generic, Self, TypeVar

from minejudge.grading.long_runs import Progress
from minejudge.grading.plan import GradingPlan
from minejudge.grading.slots import WorkerSlots
from minejudge.judging.judge import opened
from minejudge.kata.errors import NoVerdictError, as_no_verdict
from minejudge.reading.building import Build
from minejudge.reading.source import Solution, Source, Ungraded
from minejudge.runner.limits import Limits
from minejudge.runner.outcome import StoppedError
from minejudge.runner.runner import Runner

LOOK_SECONDS = 0.05
# The main thread waits this long for the first worker, so as not to slow it.
HEAD_START_SECONDS = 0.06

Result = TypeVar("Result")


class ParallelJudge(Generic[Result]):
    """Works in the background. Leaving the `with` block abandons what is left.

    The first workers start at once, so that they are ready by the time the cases have been read.
    """

    def __init__(
        self,
        solutions: Sequence[Solution],
        limits: Limits,
        jobs: int | None,
        work: Callable[[Build, Runner, GradingPlan, Progress], Result],
    ) -> None:
        self._work = work
        self._limits = replace(limits, cancel=threading.Event())
        self._plan: Future[GradingPlan] = Future()
        self._slots = WorkerSlots(jobs)
        self._pool = ThreadPoolExecutor(self._slots.jobs)
        self._cores_for_each = self._slots.jobs // max(1, len(solutions))
        self._shares: dict[Solution, float] = {}  # How much of each slow sweep is done.
        self._has_started = threading.Event()
        self._futures = [self._pool.submit(self._grade, solution) for solution in solutions]
        self._has_started.wait(HEAD_START_SECONDS)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._limits.cancel.set()
        self._plan.cancel()
        self._pool.shutdown(cancel_futures=True)

    def begin(self, plan: GradingPlan) -> None:
        """Hand over the cases, for which the first workers are already waiting."""
        self._plan.set_result(replace(plan, limits=self._limits, slots=self._slots))
        if plan.sweeper:
            plan.sweeper.fetch()

    def _grade(self, solution: Solution) -> Result | Ungraded:
        def progress(done: float, total: float) -> None:
            self._shares[solution] = done / total

        try:
            with (
                as_no_verdict(),
                self._slots.shared(),
                opened(Source(solution), self._limits, self._cores_for_each) as (build, runner),
            ):
                with suppress(StoppedError):  # The runner raises it again for the grade.
                    runner.load(on_start=self._has_started.set)
                return self._work(build, runner, self._plan.result(), progress)
        except NoVerdictError as error:
            return Ungraded(solution, str(error))
        finally:
            self._shares.pop(solution, None)

    def results(self, progress: Progress) -> list[Result | Ungraded]:
        """Wait for every grade. `progress` is called often, and may raise to abandon the rest."""
        total, waiting = len(self._futures), set(self._futures)
        while waiting:
            progress(total - len(waiting) + sum(self._shares.copy().values()), total)
            _, waiting = wait(waiting, LOOK_SECONDS)
        return [future.result() for future in self._futures]
