"""Grading many solutions side by side, and gathering their results into a report."""

import os
import platform
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, Self

from minejudge.files.walking import Skipped
from minejudge.files.workspace import shown
from minejudge.grading.grade import grade, unloadable
from minejudge.grading.long_runs import Progress
from minejudge.grading.plan import GradingPlan
from minejudge.grading.slots import WorkerSlots
from minejudge.kata.errors import NoVerdictError, as_no_verdict
from minejudge.reading.source import Solution, Source, Ungraded
from minejudge.results.model import (
    FORMAT,
    TIMING_METHOD,
    Benchmark,
    Machine,
    Report,
    SkippedFile,
    SolutionResult,
)
from minejudge.runner.limits import Limits
from minejudge.runner.outcome import StoppedError
from minejudge.runner.runner import Runner
from minejudge.runner.sandbox import guards
from minejudge.runner.system import system

LOOK_SECONDS = 0.05
# The main thread waits this long for the first worker, so as not to slow it.
HEAD_START_SECONDS = 0.06

Grader = Callable[[Source, Runner, GradingPlan, Progress], SolutionResult]


class ParallelGrader:
    """Grades in the background. Leaving the `with` block abandons what is left.

    The first workers start at once, so that they are ready by the time the cases have been read.
    """

    def __init__(
        self,
        solutions: Sequence[Solution],
        limits: Limits,
        jobs: int | None,
        grader: Grader = grade,
        for_unloadable: Callable[[Source, StoppedError, GradingPlan], SolutionResult] = unloadable,
    ) -> None:
        self._grader, self._for_unloadable = grader, for_unloadable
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

    def _grade(self, solution: Solution) -> SolutionResult | Ungraded:
        try:
            with as_no_verdict():
                return self._grade_source(Source(solution))
        except NoVerdictError as error:
            return Ungraded(solution, str(error))
        finally:
            self._shares.pop(solution, None)

    def _grade_source(self, source: Source) -> SolutionResult:
        def progress(done: float, total: float) -> None:
            self._shares[source.solution] = done / total

        with (
            self._slots.shared(),
            source.building_ahead(self._limits, self._cores_for_each),
            source.runner(self._limits) as runner,
        ):
            try:
                runner.load(on_start=self._has_started.set)
            except StoppedError as stop:
                return self._for_unloadable(source, stop, self._plan.result())
            return self._grader(source, runner, self._plan.result(), progress)

    def results(self, progress: Progress) -> list[SolutionResult | Ungraded]:
        """Wait for every grade. `progress` is called often, and may raise to abandon the rest."""
        total, waiting = len(self._futures), set(self._futures)
        while waiting:
            progress(total - len(waiting) + sum(self._shares.copy().values()), total)
            _, waiting = wait(waiting, LOOK_SECONDS)
        return [future.result() for future in self._futures]


def new_report(
    results: Sequence[SolutionResult | Ungraded],
    skipped: Sequence[Skipped] = (),
    benchmarks: Sequence[Benchmark] = (),
) -> Report:
    """Make a report of these results. A solution with no verdict is listed as skipped."""
    ungraded = [ungraded for ungraded in results if isinstance(ungraded, Ungraded)]
    skipped = [
        *skipped,
        *(Skipped(solution.path, f"no verdict: {why}") for solution, why in ungraded),
    ]
    return Report(
        format=FORMAT,
        datetime=datetime.now(UTC).isoformat(timespec="seconds"),
        machine_info=this_machine(),
        solutions=tuple(result for result in results if isinstance(result, SolutionResult)),
        benchmarks=tuple(benchmarks),
        skipped=tuple(SkippedFile(shown(path), reason) for path, reason in skipped),
        timing_method=TIMING_METHOD,
        missing_guards=guards.missing(),
        **(_for_pytest_benchmark() if benchmarks else {}),
    )


def _for_pytest_benchmark() -> dict[str, Any]:
    import pytest_benchmark
    from pytest_benchmark.utils import get_commit_info

    return {"version": pytest_benchmark.__version__, "commit_info": get_commit_info()}


def this_machine() -> Machine:
    return Machine(
        cpu_model=system.cpu_model(),
        cores=os.cpu_count() or 1,
        system=platform.system(),
        machine=platform.machine(),
        python_implementation=platform.python_implementation(),
        python_version=platform.python_version(),
    )


def insist_on_verdicts(results: Sequence[SolutionResult | Ungraded]) -> None:
    """Raise NoVerdictError if a file that was named has no verdict, or if no file has one."""
    ungraded = [ungraded for ungraded in results if isinstance(ungraded, Ungraded)]
    owed = [
        missing
        for missing in ungraded
        if missing.solution.is_named or len(ungraded) == len(results)
    ]
    if owed:
        lines = (f"{shown(solution.path)}: no verdict: {why}" for solution, why in owed[:20])
        raise NoVerdictError("\n".join(lines))
