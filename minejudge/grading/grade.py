"""Grading: the stored cases, then the generated ones, for many solutions at once."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Self

from minejudge.grading.examiner import Examiner, Miss
from minejudge.grading.sweep import Sweeper
from minejudge.grading.turns import Turns
from minejudge.kata.board import count_opened, plural
from minejudge.kata.cases import Case
from minejudge.kata.verdict import Verdict
from minejudge.results.model import SolutionResult, Sweep
from minejudge.runner.child import StoppedError
from minejudge.runner.discovery import Solution
from minejudge.runner.limits import Limits
from minejudge.runner.runner import Runner

MOST_TIME_OUTS = 3  # The retry of the first one counts.
MOST_CRASHES = 5


@dataclass(frozen=True)
class Exam:
    cases: Sequence[Case]
    limits: Limits
    strict: bool = False
    generated: bool = True  # Whether boards other than `cases` may be run.
    # Seconds for each solution. Together they keep one that is merely slow to about a minute.
    stored_seconds: float = 35.0
    sweep_seconds: float = 15.0
    extended_seconds: float = 1.5


class Grading:
    """Starts grading at once, in the background. Leaving the `with` block abandons what is left."""

    def __init__(self, solutions: Sequence[Solution], exam: Exam, jobs: int) -> None:
        jobs = min(jobs, len(solutions))
        self._exam, self._turns, self._cancel = exam, Turns(jobs), threading.Event()
        self._sweeper = Sweeper() if exam.generated else None
        self._pool = ThreadPoolExecutor(jobs)
        self._futures = [self._pool.submit(self._grade, solution) for solution in solutions]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cancel.set()
        self._pool.shutdown(cancel_futures=True)

    def _grade(self, solution: Solution) -> SolutionResult:
        with self._turns.shared(), Runner(solution, self._exam.limits, self._cancel) as runner:
            return grade(Examiner(runner, self._turns), self._exam, self._sweeper)

    def results(self, progress: Callable[[int, int], None]) -> list[SolutionResult]:
        progress(0, len(self._futures))
        for done, _ in enumerate(as_completed(self._futures), 1):
            progress(done, len(self._futures))
        return [future.result() for future in self._futures]


def grade(examiner: Examiner, exam: Exam, sweeper: Sweeper | None) -> SolutionResult:
    runner = examiner.runner
    deciding = [case for case in exam.cases if exam.strict or not case.extended]
    result = SolutionResult(*runner.identity, Verdict.AC, total=len(deciding))
    try:
        loaded = runner.load()
    except StoppedError as stop:
        return replace(result, verdict=stop.verdict, message=stop.message)

    seconds = max(exam.stored_seconds, 10 * exam.limits.seconds)
    passed, misses = _run_stored(examiner, deciding, seconds)
    run = passed + len(misses)
    result = replace(result, passed=passed, notes=tuple(loaded.notes))
    if run < len(deciding):
        if not misses:
            message = f"too slow overall: {run} of {len(deciding)} cases took all of {seconds:g} s"
            return replace(result, verdict=Verdict.TLE, message=message)
        result = _noting(result, f"Grading stopped after {run} of {len(deciding)} cases.")

    cleared = 0 if sweeper else None
    wrong = [miss.cells for miss in misses if miss.is_wrong and not miss.case.extended]
    if sweeper and (wrong or run == len(deciding)):
        swept = sweeper.sweep(examiner, exam.sweep_seconds, min(wrong, default=None))
        result, cleared = replace(result, sweep=Sweep(swept.run, sweeper.total())), swept.cleared
        misses += filter(None, [swept.miss])
        if not misses and swept.run < sweeper.total():
            share = f"{swept.run:,} of {sweeper.total():,} generated boards"
            result = _noting(
                result, f"Too slow for the whole sweep: {share} in {exam.sweep_seconds:g} s."
            )
    if misses:
        from minejudge.grading.explain import explain

        return explain(result, examiner, loaded, misses, cleared)
    extended = [] if exam.strict else [case for case in exam.cases if case.extended]
    depth_note = _depth_note(runner, deciding)
    return _noting(result, depth_note, _extended_note(runner, extended, exam.extended_seconds))


def _run_stored(examiner: Examiner, cases: list[Case], seconds: float) -> tuple[int, list[Miss]]:
    passed, misses, crashes = 0, [], 0
    with closing(examiner.examine(cases, examiner.clock() + seconds)) as results:
        for miss in results:
            if miss is None:
                passed += 1
                continue
            misses.append(miss)
            crashes += miss.outcome.stopped or miss.verdict in (Verdict.MLE, Verdict.OLE)
            if crashes >= MOST_CRASHES or examiner.time_outs >= MOST_TIME_OUTS:
                break
    return passed, misses


def _depth_note(runner: Runner, cases: list[Case]) -> str | None:
    """Run the largest openings again, under Python's default recursion limit."""
    opened = {case: count_opened(case.position.board, case.expected) for case in cases}
    largest = sorted((case for case in opened if opened[case] > 200), key=opened.__getitem__)[-2:]
    if any(runner.call(case.position, "shallow").kind == "RecursionError" for case in largest):
        return "Would overflow Python's default recursion limit; fine on LeetCode."
    return None


def _extended_note(runner: Runner, cases: list[Case], seconds: float) -> str | None:
    passed, misses = _run_stored(Examiner(runner, None), cases, seconds)
    if passed == len(cases):
        return None
    first = f'; fails "{misses[0].case.name}"' if misses else " in the time allowed"
    return f"Passes {passed} of {plural(len(cases), 'extended case')}{first}. See --strict."


def _noting(result: SolutionResult, *notes: str | None) -> SolutionResult:
    return replace(result, notes=(*result.notes, *filter(None, notes)))
