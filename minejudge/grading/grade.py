"""One grade: load the file, run the stored cases and the generated ones, and explain a failure.

This is the one definition of "accepted". Every command that gives a verdict calls `grade`.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from math import inf
from typing import NamedTuple

from minejudge.grading.case_runner import (
    CaseRunner,
    EncodedCases,
    Tally,
    has_a_failure,
    is_too_costly,
)
from minejudge.grading.failed_case import FailedCase, run_in_new_worker, worst
from minejudge.grading.long_runs import Progress, TimeBudget, TooSlowError, no_progress
from minejudge.grading.patience import Patience
from minejudge.grading.plan import GradingPlan
from minejudge.grading.sweeper import SweepResult
from minejudge.kata.english import plural
from minejudge.kata.large_boards import cases_up_to
from minejudge.kata.verdict import Verdict
from minejudge.languages.language import Purpose
from minejudge.reading.source import Source
from minejudge.results.model import SolutionResult, Sweep
from minejudge.runner.limits import Stopwatch
from minejudge.runner.outcome import Fault, StoppedError
from minejudge.runner.protocol import Mode
from minejudge.runner.runner import Runner

WITHOUT_CHECKS = "Too slow with the checks on memory, so it was graded without them, as when timed."
CHECKED_SHARE = 0.15  # The share of the time limit after which slow checks are tried without.
HURRIED_SHARE = 0.1  # The share of it that a stored case gets once another has failed.


class _Findings(NamedTuple):
    """What running the boards has shown, before any of it is explained."""

    result: SolutionResult
    failed_cases: list[FailedCase]
    cleared_cells: int = 0
    is_on_a_large_board: bool = False
    too_slow: TooSlowError | None = None

    @property
    def has_timed_out(self) -> bool:
        return bool(self.failed_cases) and worst(self.failed_cases).verdict is Verdict.TLE


def grade(
    source: Source, runner: Runner, plan: GradingPlan, progress: Progress = no_progress
) -> SolutionResult:
    """Grade a solution, while holding one of the plan's slots. Raises NoVerdictError."""
    try:
        runner.load()
    except StoppedError as stop:
        return unloadable(source, stop, plan)
    if source.language.has_slow_checks:
        return _grade_with_slow_checks(source, runner, plan, progress)
    return _conclude(_run(source, runner, plan, progress), source, runner, plan)


def grade_alone(
    source: Source, plan: GradingPlan, progress: Progress = no_progress
) -> SolutionResult:
    with (
        plan.slots.shared(),
        source.building_ahead(plan.limits, plan.slots.jobs if plan.explains else 1),
        source.runner(plan.limits) as runner,
    ):
        return grade(source, runner, plan, progress)


def unloadable(source: Source, stop: StoppedError, plan: GradingPlan) -> SolutionResult:
    """Make the result of a file that does not load."""
    result = replace(source.refusal(stop), total=len(plan.deciding.requests))
    if result.mistake or not plan.explains:
        return result

    from minejudge.explaining.explain import with_a_hint_for_the_compile_error

    return with_a_hint_for_the_compile_error(result, source)


def _grade_with_slow_checks(
    source: Source, checked: Runner, plan: GradingPlan, progress: Progress
) -> SolutionResult:
    """Grade C++, whose sanitizers must not cause a time-out.

    A slow call is tried without them first, because a time-out there settles the verdict.
    """
    with checked.hurried(inf if plan.runs_every_case else plan.limits.seconds * CHECKED_SHARE):
        found = _run(source, checked, plan, progress)
    if not (found.has_timed_out or found.too_slow):
        return _conclude(found, source, checked, plan)
    with source.runner(plan.limits, Purpose.TIMING) as plain:
        unchecked = _run(source, plain, plan, progress)
        if unchecked.has_timed_out:
            return _conclude(unchecked, source, plain, plan)
        if found.has_timed_out and not found.is_on_a_large_board:
            found = _run(source, checked, plan, progress)
        if found.too_slow or (found.has_timed_out and _solves(plain, found, plan)):
            return _conclude(unchecked, source, plain, plan).noting(WITHOUT_CHECKS)
    return _conclude(found, source, checked, plan)


def _solves(runner: Runner, found: _Findings, plan: GradingPlan) -> bool:
    """Whether another build solves the case that timed out."""
    with _with_room(runner, plan) if found.is_on_a_large_board else runner.another() as once:
        return run_in_new_worker(once, worst(found.failed_cases).case) is None


def _run(source: Source, runner: Runner, plan: GradingPlan, progress: Progress) -> _Findings:
    """Run every board that decides the verdict, or as many as it takes to settle it."""
    case_runner = CaseRunner(runner, plan.slots, Patience(source, runner))
    budget = TimeBudget(plan.total_seconds, progress)
    result, stored = _run_stored_cases(source, case_runner, plan, budget)
    if stored.failed_cases:
        source.start_building_ahead()
    else:
        source.stop_building_ahead()  # It is probably right, and the sweep needs the cores.
    swept = _sweep(case_runner, plan, stored, budget)
    if swept and plan.sweeper:
        result = replace(result, sweep=Sweep(swept.run, plan.sweeper.total))
    if failed_cases := stored.failed_cases + (swept.failed_cases if swept else []):
        return _Findings(result, failed_cases, swept.cleared_cells if swept else 0)
    if stored.run < result.total or (result.sweep and not result.sweep.is_complete):
        return _Findings(result, [], too_slow=budget.exceeded())
    failed_cases = failures_on_large_boards(source, runner, plan)
    return _Findings(result, failed_cases, is_on_a_large_board=bool(failed_cases))


def _conclude(
    found: _Findings, source: Source, runner: Runner, plan: GradingPlan
) -> SolutionResult:
    """Give the verdict, and explain a failure."""
    if found.too_slow:
        raise found.too_slow
    loaded = runner.loaded
    result = replace(
        found.result.noting(*loaded.notes), left_out=loaded.left_out, caveat=loaded.caveat
    )
    if not found.failed_cases:
        return result.noting(
            _one_off_note(runner), _depth_note(source, runner, plan), _left_out_note(plan)
        )
    failed_case = worst(found.failed_cases)
    if found.is_on_a_large_board:
        return with_a_large_failure(result, source, runner, plan, failed_case)
    if isinstance(loaded.refusal, StoppedError):
        return unloadable(source, loaded.refusal, plan)
    if loaded.refusal:
        raise loaded.refusal
    if not plan.explains:
        return replace(result, verdict=failed_case.verdict, failure=failed_case.failure())

    from minejudge.explaining.explain import GradingFailures, explain
    from minejudge.grading.rule_boards import rules_met

    failures = GradingFailures(found.failed_cases, plan.sweeper is not None, found.cleared_cells)
    if plan.sweeper is None:
        return explain(result, source, runner, failures, plan.announce)
    with runner.another() as other, ThreadPoolExecutor(1) as pool:
        other.stopwatch = Stopwatch()
        met = pool.submit(rules_met, other)
        result = explain(result, source, runner, failures, plan.announce)
        return replace(result, rules_met=met.result())


def _run_stored_cases(
    source: Source, case_runner: CaseRunner, plan: GradingPlan, budget: TimeBudget
) -> tuple[SolutionResult, Tally]:
    if not plan.explains:
        stored = case_runner.ask(plan.deciding, budget.left, has_a_failure)
    elif plan.sweeper and not plan.runs_every_case:
        moment = plan.limits.seconds * HURRIED_SHARE
        stored = case_runner.ask_in_a_hurry_once_failed(plan.deciding, budget.left, moment)
    else:
        stored = case_runner.ask(plan.deciding, budget.left, is_too_costly)
    budget.spent += stored.seconds
    result = replace(source.result(), passed=stored.passed, total=len(plan.deciding.requests))
    if stored.failed_cases and plan.runs_every_case:
        more = case_runner.passed_among_the_rest(plan.deciding, stored)
        return replace(result, passed=stored.passed + more), stored
    return replace(result, not_run=result.total - stored.run), stored


def _sweep(
    case_runner: CaseRunner, plan: GradingPlan, stored: Tally, budget: TimeBudget
) -> SweepResult | None:
    """Run the generated boards: all of them, or after a wrong answer only the smaller ones."""
    if plan.sweeper is None or (stored.failed_cases and not plan.explains):
        return None
    wrong = [
        failed_case.cells
        for failed_case in stored.failed_cases
        if failed_case.is_wrong and not failed_case.case.extended
    ]
    if wrong:
        return plan.sweeper.smallest_first(case_runner, budget, min(wrong))
    if stored.run < len(plan.deciding.requests):
        return None
    return plan.sweeper.sweep(case_runner, budget)


def failures_on_large_boards(source: Source, runner: Runner, plan: GradingPlan) -> list[FailedCase]:
    """Run the boards that `--size` adds, until one fails."""
    if not plan.size:
        return []
    with _with_room(runner, plan) as roomy:
        case_runner = CaseRunner(roomy, plan.slots, Patience(source, roomy))
        for case in cases_up_to(plan.size):
            tally = case_runner.ask(EncodedCases.of([case]), inf, has_a_failure)
            if tally.failed_cases:
                return tally.failed_cases
    return []


def with_a_large_failure(
    result: SolutionResult, source: Source, runner: Runner, plan: GradingPlan, failed: FailedCase
) -> SolutionResult:
    """Add to a result a failure on one of the boards that `--size` adds."""
    result = replace(result, verdict=failed.verdict, size=plan.size)
    with _with_room(runner, plan) as roomy:
        return explain_large(result, source, roomy, failed) if plan.explains else result


def _with_room(runner: Runner, plan: GradingPlan) -> Runner:
    return runner.another(seconds=plan.large_limits.seconds, memory_mb=plan.large_limits.memory_mb)


def explain_large(
    result: SolutionResult, source: Source, runner: Runner, failed_case: FailedCase
) -> SolutionResult:
    """Shrink and explain a failure on a board with sides of up to `result.size`."""
    from minejudge.explaining.explain import GradingFailures, explain

    failures = GradingFailures([failed_case], may_search=True, longest_side=result.size)
    runner.load()
    return explain(result, source, runner, failures)


def _one_off_note(runner: Runner) -> str | None:
    if not runner.loader.warm_up_calls:
        return None
    return "A call was slow the first time only, as with a JIT, so that was counted as loading."


def _depth_note(source: Source, runner: Runner, plan: GradingPlan) -> str | None:
    """Run the largest openings again, with no more stack than the language gives by default."""
    if Mode.SHALLOW not in source.language.modes:
        return None
    for case in plan.largest_openings:
        if runner.call(case.position, Mode.SHALLOW).fault is Fault.STACK:
            owner = source.language.title
            return f"Would overflow {owner}'s default recursion limit; fine on LeetCode."
    return None


def _left_out_note(plan: GradingPlan) -> str | None:
    """Say so if some of the cases that were asked for with `--cases` were not run."""
    left_out = len(plan.cases) - len(plan.deciding.requests)
    if plan.sweeper or not left_out:
        return None
    return f"Not run: {plural(left_out, 'case')} beyond the kata. Those count only with --strict."
