"""A search with hypothesis for a board that a solution fails."""

import tempfile
from contextlib import suppress
from dataclasses import replace
from math import inf
from random import Random

from hypothesis import HealthCheck, Phase, configuration, find, settings
from hypothesis.errors import NoSuchExample

from minejudge.grading.case_runner import CaseRunner, EncodedCases
from minejudge.grading.failed_case import FailedCase
from minejudge.grading.failures import Failures, GradedRun, concluded, refused
from minejudge.grading.grade import on_large_boards
from minejudge.grading.long_runs import TimeBudget
from minejudge.grading.plan import GradingPlan
from minejudge.grading.sweeper import SweepResult
from minejudge.kata.board import Position
from minejudge.kata.cases import generated
from minejudge.kata.rules import STANDARD_SIDE
from minejudge.kata.strategies import standard_positions
from minejudge.kata.sweep import FRESH_CELLS
from minejudge.kata.verdict import Verdict
from minejudge.reading.building import Build
from minejudge.results.grade import Grade, Sweep
from minejudge.runner.outcome import StoppedError
from minejudge.runner.runner import Runner

SWEEP_SECONDS = 3.0


class _Done(BaseException):
    """Ends the search, without Hypothesis taking it for a failure to shrink."""


def fuzz(build: Build, runner: Runner, plan: GradingPlan, seconds: float, seed: int) -> GradedRun:
    """Look for a failure on the small boards, on any large ones, and then on random ones."""
    assert plan.sweeper
    try:
        loaded = runner.load()
    except StoppedError as stop:
        return refused(stop)
    # Random search is poor at the rare small board, such as the one that shows an 8.
    case_runner = CaseRunner(runner, plan.slots)
    swept = plan.sweeper.smallest_first(case_runner, TimeBudget(SWEEP_SECONDS), FRESH_CELLS)
    so_far = Grade(Verdict.AC, notes=loaded.notes, sweep=Sweep(swept.run, swept.run))
    if swept.failed_cases:
        failures = Failures(swept.failed_cases, swept.cleared_cells)
        return concluded(so_far, failures, build, runner, plan)
    if failed := on_large_boards(so_far, build, runner, plan):
        return failed
    with tempfile.TemporaryDirectory() as home:
        configuration.set_hypothesis_home_dir(home)  # Keep its files out of the user's folder.
        return on_random_boards(build, runner, plan, seed, seconds, swept=swept)


def on_random_boards(
    build: Build,
    runner: Runner,
    plan: GradingPlan,
    seed: int | str,
    seconds: float = inf,
    most_boards: float = inf,
    swept: SweepResult | None = None,
) -> GradedRun:
    """Run random boards until one fails, or the time or the boards run out."""
    longest = max(plan.size, STANDARD_SIDE)
    before, _, cleared_cells = swept or SweepResult(0, [], 0)
    with runner.another(plan.roomy_limits if longest > STANDARD_SIDE else None) as searcher:
        tried, failed = _search(
            CaseRunner(searcher, plan.slots), seconds, most_boards, seed, longest
        )
        sweep = Sweep(before + tried, before + tried)
        so_far = Grade(Verdict.AC, notes=searcher.loaded.notes, sweep=sweep)
        if not failed:
            return GradedRun(so_far)
        so_far = replace(so_far, is_found_by_grade=False)
        return concluded(so_far, Failures(failed, cleared_cells), build, searcher, plan)


def _search(
    case_runner: CaseRunner, seconds: float, most_boards: float, seed: int | str, longest: int
) -> tuple[int, list[FailedCase]]:
    stopwatch, rng = case_runner.runner.stopwatch, Random(seed)
    deadline = stopwatch.read() + seconds
    tried = 0
    failed_cases: list[FailedCase] = []

    def fails(position: Position) -> bool:
        nonlocal tried
        tally = case_runner.ask(EncodedCases.of([generated(position)]))
        tried += tally.run
        failed_cases.extend(tally.failed_cases)
        if failed_cases or tried >= most_boards or stopwatch.read() >= deadline:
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
    with suppress(_Done):
        while True:
            with suppress(NoSuchExample):
                find(
                    standard_positions(longest),
                    fails,
                    settings=rules,
                    random=Random(rng.getrandbits(64)),
                )
    return tried, failed_cases
