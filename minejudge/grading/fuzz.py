"""A search with hypothesis for a board that a solution fails."""

import tempfile
from contextlib import suppress
from dataclasses import replace
from math import inf
from random import Random

from hypothesis import HealthCheck, Phase, configuration, find, settings
from hypothesis.errors import NoSuchExample

from minejudge.explaining.explain import GradingFailures, explain
from minejudge.grading.case_runner import CaseRunner, EncodedCases, has_a_failure
from minejudge.grading.failed_case import FailedCase
from minejudge.grading.grade import failures_on_large_boards, with_a_large_failure
from minejudge.grading.long_runs import TimeBudget
from minejudge.grading.patience import Patience
from minejudge.grading.plan import GradingPlan
from minejudge.kata.board import Position
from minejudge.kata.cases import generated
from minejudge.kata.rules import STANDARD_SIDE
from minejudge.kata.strategies import standard_positions
from minejudge.kata.sweep import FRESH_CELLS
from minejudge.reading.source import Source
from minejudge.results.model import SolutionResult, Sweep
from minejudge.runner.outcome import StoppedError
from minejudge.runner.runner import Runner

SWEEP_SECONDS = 3.0


class _Done(BaseException):
    """Ends the search, without Hypothesis taking it for a failure to shrink."""


def fuzz(source: Source, plan: GradingPlan, seconds: float, seed: int) -> SolutionResult:
    assert plan.sweeper
    with plan.slots.shared(), source.runner(plan.limits) as runner:
        try:
            loaded = runner.load()
        except StoppedError as stop:
            return source.refusal(stop)
        # Random search is poor at the rare small board, such as the one that shows an 8.
        case_runner = CaseRunner(runner, plan.slots, Patience(source, runner))
        swept = plan.sweeper.smallest_first(case_runner, TimeBudget(SWEEP_SECONDS), FRESH_CELLS)
        result = replace(source.result(), notes=loaded.notes, sweep=Sweep(swept.run, swept.run))
        longest = max(plan.size, STANDARD_SIDE)
        failures = GradingFailures(swept.failed_cases, True, swept.cleared_cells, longest)
        if swept.failed_cases:
            return explain(result, source, runner, failures)
        for failed_case in failures_on_large_boards(source, runner, plan):
            return with_a_large_failure(result, source, runner, plan, failed_case)

        with tempfile.TemporaryDirectory() as home:
            configuration.set_hypothesis_home_dir(home)  # Keep its files out of the user's folder.
            searched = on_random_boards(source, runner, plan, seed, seconds, swept.cleared_cells)
    tried = swept.run + (searched.sweep.run if searched.sweep else 0)
    return replace(searched, sweep=Sweep(tried, tried))


def on_random_boards(
    source: Source,
    runner: Runner,
    plan: GradingPlan,
    seed: int,
    seconds: float = inf,
    cleared_cells: int = 0,
    most_boards: float = inf,
) -> SolutionResult:
    """Run random boards until one fails, or the time or the boards run out."""
    longest = max(plan.size, STANDARD_SIDE)
    limits = plan.large_limits if longest > STANDARD_SIDE else plan.limits
    with runner.another(seconds=limits.seconds, memory_mb=limits.memory_mb) as searcher:
        case_runner = CaseRunner(searcher, plan.slots, Patience(source, searcher))
        tried, failed_cases = _search(case_runner, seconds, most_boards, seed, longest)
        result = replace(source.result(), notes=searcher.loaded.notes, sweep=Sweep(tried, tried))
        if not failed_cases:
            return result
        failures = GradingFailures(failed_cases, True, cleared_cells, longest)
        return explain(replace(result, is_found_by_grade=False), source, searcher, failures)


def _search(
    case_runner: CaseRunner, seconds: float, most_boards: float, seed: int, longest: int
) -> tuple[int, list[FailedCase]]:
    stopwatch, rng = case_runner.runner.stopwatch, Random(seed)
    deadline = stopwatch.read() + seconds
    tried = 0
    failed_cases: list[FailedCase] = []

    def fails(position: Position) -> bool:
        nonlocal tried
        tally = case_runner.ask(
            EncodedCases.of([generated(position)]), seconds, until=has_a_failure
        )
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
