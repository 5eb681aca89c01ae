"""One grade: load the file, run the stored cases and the generated ones, and confirm a failure.

This is the one definition of "accepted". Every command that gives a verdict calls `grade`.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from math import inf

from minejudge.grading.case_runner import CaseRunner, EncodedCases, Tally
from minejudge.grading.failed_case import worst
from minejudge.grading.failures import Failures, GradedRun, concluded, refused
from minejudge.grading.long_runs import Progress, TimeBudget, no_progress
from minejudge.grading.plan import Extent, GradingPlan
from minejudge.grading.rule_boards import shares_met
from minejudge.grading.sweeper import Sweeper, SweepResult
from minejudge.kata.english import plural
from minejudge.kata.large_boards import cases_up_to
from minejudge.kata.verdict import Verdict
from minejudge.reading.building import Build
from minejudge.results.grade import Grade, Sweep
from minejudge.results.solution import SolutionResult
from minejudge.runner.limits import Stopwatch
from minejudge.runner.outcome import Fault, StoppedError
from minejudge.runner.protocol import Mode
from minejudge.runner.runner import Runner

MAX_CRASHES = 5  # Each costs a new worker, so a reader's grade runs no more stored cases than this.
WITHOUT_CHECKS = "Too slow with the checks on memory, so some boards were run without them."
SLOW_ONCE = "A call was slow the first time only, as with a JIT, so that was counted as loading."
IN_PLACE_OF_YOURS = "These come with minejudge, as no solution of yours was found here."


def grade(
    build: Build, runner: Runner, plan: GradingPlan, progress: Progress = no_progress
) -> GradedRun:
    """Grade a solution, while holding one of the plan's slots. Raises NoVerdictError."""
    try:
        loaded = runner.load()
        so_far, failures = _run(runner, plan, TimeBudget(plan.total_seconds, progress))
        if failures.cases and loaded.refusal:
            raise loaded.refusal
    except StoppedError as stop:
        run = refused(stop)
        refusal = replace(run.grade, total=len(plan.deciding.requests))
        return run._replace(grade=refusal.noting(build.source.note))
    so_far = replace(so_far, left_out=loaded.left_out, caveat=loaded.caveat).noting(
        IN_PLACE_OF_YOURS if build.source.solution.is_a_stand_in else None,
        build.source.note,
        *loaded.notes,
    )
    if not failures.cases:
        return on_large_boards(so_far, build, runner, plan) or _accepted(
            so_far, build, runner, plan
        )
    if plan.extent is Extent.VERDICT_ONLY:
        return GradedRun(replace(so_far, verdict=worst(failures.cases).verdict))
    with runner.another() as other, ThreadPoolExecutor(1) as pool:
        other.stopwatch = Stopwatch()
        shares = pool.submit(shares_met, other, plan) if plan.sweeper else None
        run = concluded(so_far, failures, build, runner, plan)
        plan.announce(SolutionResult(build.source.file(), run.grade))
        return run.with_the_rules(shares.result() if shares else None)


def _run(runner: Runner, plan: GradingPlan, budget: TimeBudget) -> tuple[Grade, Failures]:
    """Run the boards of the kata's size: all of them, or as many as settle the verdict."""
    case_runner, total = CaseRunner(runner, plan.slots), len(plan.deciding.requests)
    stored = _run_stored_cases(case_runner, plan, budget)
    budget.spent += stored.seconds
    unknown = 0 if plan.extent is Extent.EVERY_CASE else len(stored.cut_short)
    so_far = Grade(
        Verdict.AC, passed=stored.passed, total=total, not_run=total - stored.run + unknown
    )
    failures = Failures(stored.failed_cases)
    if plan.sweeper and (swept := _sweep(plan.sweeper, case_runner, plan, stored, budget)):
        so_far = replace(so_far, sweep=Sweep(swept.run, plan.sweeper.total))
        failures = Failures(stored.failed_cases + swept.failed_cases, swept.cleared_cells)
    is_complete = stored.run == total and (so_far.sweep is None or so_far.sweep.is_complete)
    if not (failures.cases or is_complete):
        raise budget.exceeded()
    return so_far, failures


def _run_stored_cases(case_runner: CaseRunner, plan: GradingPlan, budget: TimeBudget) -> Tally:
    def is_over(tally: Tally) -> bool:
        if plan.extent is Extent.EVERY_CASE and tally.failed_cases:
            return False
        if plan.extent is Extent.VERDICT_ONLY and tally.failed_cases:
            return True
        crashes = sum(
            failed.outcome.stopped or not failed.is_wrong for failed in tally.failed_cases
        )
        return bool(tally.cut_short) or crashes >= MAX_CRASHES or budget.is_used_up(tally)

    # After a wrong answer the sweep decides the verdict, and the other cases only add to a count.
    is_a_mere_count = plan.sweeper and plan.extent is not Extent.EVERY_CASE
    hurry_after = [Verdict.TLE, Verdict.WA, Verdict.RE] if is_a_mere_count else [Verdict.TLE]
    return case_runner.ask(plan.deciding, is_over, hurry_after)


def _sweep(
    sweeper: Sweeper, case_runner: CaseRunner, plan: GradingPlan, stored: Tally, budget: TimeBudget
) -> SweepResult | None:
    """Run the generated boards: all of them, or after a wrong answer only the smaller ones."""
    if stored.failed_cases and plan.extent is Extent.VERDICT_ONLY:
        return None
    wrong = [
        failed for failed in stored.failed_cases if failed.is_wrong and not failed.case.extended
    ]
    if wrong:
        return sweeper.smallest_first(case_runner, budget, min(failed.cells for failed in wrong))
    if stored.cut_short or stored.run < len(plan.deciding.requests):
        return None
    return sweeper.sweep(case_runner, budget)


def on_large_boards(
    so_far: Grade, build: Build, runner: Runner, plan: GradingPlan
) -> GradedRun | None:
    """Run the boards that `--size` adds. Return None if they all pass."""
    with runner.another(plan.roomy_limits) as roomy:
        case_runner = CaseRunner(roomy, plan.slots)
        for case in cases_up_to(plan.size) if plan.size else ():
            if failed_cases := case_runner.ask(EncodedCases.of([case])).failed_cases:
                failing = replace(so_far, verdict=failed_cases[0].verdict, size=plan.size)
                if plan.extent is Extent.VERDICT_ONLY:
                    return GradedRun(failing)
                return concluded(failing, Failures(failed_cases), build, roomy, plan)
    return None


def _accepted(so_far: Grade, build: Build, runner: Runner, plan: GradingPlan) -> GradedRun:
    return GradedRun(
        so_far.noting(
            SLOW_ONCE if runner.patience.warm_up_calls else None,
            WITHOUT_CHECKS if runner.unchecked_from < inf else None,
            _depth_note(build, runner, plan),
            _left_out_note(plan),
        )
    )


def _depth_note(build: Build, runner: Runner, plan: GradingPlan) -> str | None:
    """Run the largest openings again, with no more stack than the language gives by default."""
    if Mode.SHALLOW not in build.language.modes:
        return None
    for case in plan.largest_openings:
        if runner.call(case.position, Mode.SHALLOW).fault is Fault.STACK:
            owner = build.language.title
            return f"Would overflow {owner}'s default recursion limit; fine on LeetCode."
    return None


def _left_out_note(plan: GradingPlan) -> str | None:
    """Say so if some of the cases that were asked for with `--cases` were not run."""
    left_out = len(plan.cases) - len(plan.deciding.requests)
    if plan.sweeper or not left_out:
        return None
    return f"Not run: {plural(left_out, 'case')} beyond the kata. Those count only with --strict."
