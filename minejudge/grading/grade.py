"""One grade: load the file, run the stored cases and the generated ones, and explain a failure.

This is the one definition of "accepted". Every command that gives a verdict calls `grade`.
"""

from contextlib import suppress
from dataclasses import replace
from math import inf

from minejudge.grading.case_runner import (
    CaseRunner,
    EncodedCases,
    Tally,
    has_a_failure,
    is_too_costly,
)
from minejudge.grading.failed_case import FailedCase, worst
from minejudge.grading.long_runs import Progress, TimeBudget, TooSlowError, no_progress
from minejudge.grading.patience import Patience
from minejudge.grading.plan import GradingPlan
from minejudge.grading.sweeper import SweepResult
from minejudge.kata.board import Position
from minejudge.kata.english import plural
from minejudge.kata.large_boards import cases_up_to
from minejudge.kata.verdict import Verdict
from minejudge.languages.language import Purpose
from minejudge.reading.source import Source
from minejudge.results.model import SolutionResult, Sweep
from minejudge.runner.outcome import Fault, StoppedError
from minejudge.runner.protocol import Mode
from minejudge.runner.runner import Runner

WITHOUT_CHECKS = "Too slow with the checks on memory, so it was graded without them, as when timed."


def grade(
    source: Source, runner: Runner, plan: GradingPlan, progress: Progress = no_progress
) -> SolutionResult:
    """Grade a solution, while holding one of the plan's slots. Raises NoVerdictError.

    C++ that is too slow only with the sanitizers is graded again without them.
    """
    if not source.language.has_slow_checks:
        return _grade(source, runner, plan, progress)
    result = None
    with suppress(TooSlowError):
        result = _grade(source, runner, plan, progress)
    if result and result.verdict is not Verdict.TLE:
        return result
    with source.runner(plan.limits, Purpose.TIMING) as plain:
        if result and result.failure:
            failed, limits = result.failure, plan.large_limits if result.size else plan.limits
            with plain.another(seconds=limits.seconds) as once:
                if once.call(Position(failed.board, failed.click)).board != failed.expected:
                    return result
        return _grade(source, plain, plan, progress).noting(WITHOUT_CHECKS)


def grade_alone(
    source: Source, plan: GradingPlan, progress: Progress = no_progress
) -> SolutionResult:
    with plan.slots.shared(), source.runner(plan.limits) as runner:
        return grade(source, runner, plan, progress)


def unloadable(source: Source, stop: StoppedError, plan: GradingPlan) -> SolutionResult:
    """Make the result of a file that does not load."""
    return replace(source.refusal(stop), total=len(plan.deciding.requests))


def _grade(source: Source, runner: Runner, plan: GradingPlan, progress: Progress) -> SolutionResult:
    try:
        loaded = runner.load()
    except StoppedError as stop:
        return unloadable(source, stop, plan)

    case_runner = CaseRunner(runner, plan.slots, Patience(source, runner))
    budget = TimeBudget(plan.total_seconds, progress)
    result, stored = _run_stored_cases(source, case_runner, plan, budget)
    result = replace(result, notes=loaded.notes, left_out=loaded.left_out, caveat=loaded.caveat)
    swept = _sweep(case_runner, plan, stored, budget)
    if swept and plan.sweeper:
        result = replace(result, sweep=Sweep(swept.run, plan.sweeper.total))
    failed_cases = stored.failed_cases + (swept.failed_cases if swept else [])
    if not failed_cases:
        if stored.run < result.total or (result.sweep and not result.sweep.is_complete):
            raise budget.exceeded()
        notes = _one_off_note(runner), _depth_note(source, runner, plan), _left_out_note(plan)
        return on_large_boards(result, source, runner, plan) or result.noting(*notes)

    if isinstance(loaded.refusal, StoppedError):
        return unloadable(source, loaded.refusal, plan)
    if loaded.refusal:
        raise loaded.refusal
    if not plan.explains:
        failed_case = worst(failed_cases)
        return replace(result, verdict=failed_case.verdict, failure=failed_case.failure())
    from minejudge.explaining.explain import GradingFailures, explain

    cleared_cells = swept.cleared_cells if swept else 0
    failures = GradingFailures(failed_cases, plan.sweeper is not None, cleared_cells)
    return explain(result, source, runner, loaded, failures)


def _run_stored_cases(
    source: Source, case_runner: CaseRunner, plan: GradingPlan, budget: TimeBudget
) -> tuple[SolutionResult, Tally]:
    total, until = len(plan.deciding.requests), is_too_costly if plan.explains else has_a_failure
    stored = case_runner.ask(plan.deciding, budget.left, until)
    budget.spent += stored.seconds
    result = replace(source.result(), passed=stored.passed, total=total)
    if stored.failed_cases and plan.runs_every_case:
        more = case_runner.passed_among_the_rest(plan.deciding, stored)
        return replace(result, passed=stored.passed + more), stored
    return replace(result, not_run=total - stored.run), stored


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


def on_large_boards(
    result: SolutionResult, source: Source, runner: Runner, plan: GradingPlan
) -> SolutionResult | None:
    """Run the boards that `--size` adds. Return None if they all pass."""
    if not plan.size:
        return None
    limits = plan.large_limits
    with runner.another(seconds=limits.seconds, memory_mb=limits.memory_mb) as roomy:
        case_runner = CaseRunner(roomy, plan.slots, Patience(source, roomy))
        for case in cases_up_to(plan.size):
            tally = case_runner.ask(EncodedCases.of([case]), inf, has_a_failure)
            for failed_case in tally.failed_cases:
                result = replace(result, verdict=failed_case.verdict, size=plan.size)
                return (
                    explain_large(result, source, roomy, failed_case) if plan.explains else result
                )
    return None


def explain_large(
    result: SolutionResult, source: Source, runner: Runner, failed_case: FailedCase
) -> SolutionResult:
    """Shrink and explain a failure on a board with sides of up to `result.size`."""
    from minejudge.explaining.explain import GradingFailures, explain

    failures = GradingFailures([failed_case], may_search=True, longest_side=result.size)
    return explain(result, source, runner, runner.load(), failures)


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
