"""One grade: load the file, run the stored cases and the generated ones, and explain a failure."""

from dataclasses import replace

from minejudge.grading.case_runner import (
    CaseRunner,
    Tally,
    WorkerSlots,
    has_a_failure,
    is_too_costly,
)
from minejudge.grading.patience import Patience
from minejudge.grading.plan import GradingPlan
from minejudge.grading.sweeper import SweepResult
from minejudge.kata.board import Position
from minejudge.kata.english import plural
from minejudge.kata.verdict import Verdict
from minejudge.languages.language import Purpose
from minejudge.reading.source import Source
from minejudge.results.model import SolutionResult, Sweep
from minejudge.runner.outcome import Fault, StoppedError
from minejudge.runner.protocol import Mode
from minejudge.runner.runner import Runner

WITHOUT_CHECKS = "Too slow with the checks on memory, so it was graded without them, as when timed."


def grade(source: Source, runner: Runner, plan: GradingPlan, slots: WorkerSlots) -> SolutionResult:
    """Grade a solution. C++ that is too slow only with the sanitizers is graded again without
    them.
    """
    result = _grade(source, runner, plan, slots)
    if result.verdict is not Verdict.TLE or not source.language.has_slow_checks:
        return result
    with source.runner(plan.limits, Purpose.TIMING) as plain:
        failed = result.failure
        if failed and plain.call(Position(failed.board, failed.click)).board != failed.expected:
            return result
        return _grade(source, plain, plan, slots).noting(WITHOUT_CHECKS)


def _grade(source: Source, runner: Runner, plan: GradingPlan, slots: WorkerSlots) -> SolutionResult:
    total = len(plan.deciding.requests)
    try:
        loaded = runner.load()
    except StoppedError as stop:
        return unloadable(source, stop, plan)

    case_runner = CaseRunner(runner, slots, Patience(source, runner))
    seconds = max(plan.stored_seconds, 10 * plan.limits.seconds)
    stored = case_runner.ask(plan.deciding, seconds, until=is_too_costly)
    result = replace(
        source.result(),
        passed=stored.passed,
        total=total,
        notes=loaded.notes,
        left_out=loaded.left_out,
        caveat=loaded.caveat,
    )
    if stored.run < total and plan.runs_every_case:
        more = case_runner.passed_among_the_rest(plan.deciding, stored)
        result = replace(result, passed=stored.passed + more)
    elif stored.run < total:
        result = replace(result, not_run=total - stored.run)
    if stored.run < total and not stored.failed_cases:
        message = f"too slow overall: {stored.run} of {total} cases took all of {seconds:g} s"
        return replace(result, verdict=Verdict.TLE, message=message)

    swept = _sweep(case_runner, plan, stored)
    if swept and plan.sweeper:
        result = replace(result, sweep=Sweep(swept.run, plan.sweeper.total))
    failed_cases = stored.failed_cases + (swept.failed_cases if swept else [])
    if failed_cases and isinstance(loaded.refusal, StoppedError):
        return unloadable(source, loaded.refusal, plan)
    if failed_cases and loaded.refusal:
        raise loaded.refusal
    if failed_cases:
        from minejudge.explaining.explain import GradingFailures, explain

        cleared_cells = swept.cleared_cells if swept else 0
        failures = GradingFailures(failed_cases, plan.sweeper is not None, cleared_cells)
        return explain(result, source, runner, loaded, failures)
    return result.noting(
        _sweep_note(result.sweep, plan),
        _one_off_note(runner),
        _depth_note(source, runner, plan),
        _extended_note(runner, plan),
    )


def grade_alone(source: Source, plan: GradingPlan) -> SolutionResult:
    slots = WorkerSlots(1)
    with slots.shared(), source.runner(plan.limits) as runner:
        return grade(source, runner, plan, slots)


def is_accepted(source: Source, plan: GradingPlan) -> bool:
    """Whether a solution passes every stored and generated case. It stops at the first failure."""
    assert plan.sweeper
    with source.runner(plan.limits) as runner:
        case_runner = CaseRunner(runner)
        stored = case_runner.ask(plan.deciding, plan.stored_seconds, until=has_a_failure)
        if stored.passed < len(plan.deciding.requests) or runner.load().caveat:
            return False
        case_runner = CaseRunner(runner, batched=True)
        swept = case_runner.ask(plan.sweeper.encoded, plan.sweep_seconds, until=has_a_failure)
        return swept.passed == plan.sweeper.total


def unloadable(source: Source, stop: StoppedError, plan: GradingPlan) -> SolutionResult:
    """Make the result of a file that does not load."""
    return replace(source.refusal(stop), total=len(plan.deciding.requests))


def _sweep(case_runner: CaseRunner, plan: GradingPlan, stored: Tally) -> SweepResult | None:
    """Run the generated boards: all of them, or after a wrong answer only the smaller ones."""
    if plan.sweeper is None:
        return None
    wrong = [
        failed_case.cells
        for failed_case in stored.failed_cases
        if failed_case.is_wrong and not failed_case.case.extended
    ]
    if wrong:
        return plan.sweeper.smallest_first(case_runner, plan.sweep_seconds, min(wrong))
    if stored.run < len(plan.deciding.requests):
        return None
    return plan.sweeper.sweep(case_runner, plan.sweep_seconds)


def _sweep_note(sweep: Sweep | None, plan: GradingPlan) -> str | None:
    if sweep is None or sweep.is_complete:
        return None
    share = f"{sweep.run:,} of {sweep.total:,} generated boards"
    return f"Too slow for the whole sweep: {share} in {plan.sweep_seconds:g} s."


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


def _extended_note(runner: Runner, plan: GradingPlan) -> str | None:
    case_runner = CaseRunner(runner)
    total = len(plan.advisory.requests)
    tally = case_runner.ask(plan.advisory, plan.extended_seconds, until=is_too_costly)
    if tally.passed == total:
        return None
    why = (
        f'; fails "{tally.failed_cases[0].case.name}"'
        if tally.failed_cases
        else " in the time allowed"
    )
    return f"Passes {tally.passed} of {plural(total, 'extended case')}{why}. See --strict."
