"""Following up a wrong answer or an error that was met while timing."""

from contextlib import suppress
from dataclasses import replace

from minejudge.grading.failed_case import run_in_new_worker
from minejudge.grading.failures import Failures, concluded
from minejudge.grading.long_runs import Progress
from minejudge.grading.plan import GradingPlan
from minejudge.judging.judge import explained, judge_alone
from minejudge.kata.cases import solved
from minejudge.kata.errors import NoVerdictError
from minejudge.kata.verdict import Verdict
from minejudge.languages.language import Purpose
from minejudge.reading.building import Build
from minejudge.reading.source import Source
from minejudge.results.solution import SolutionResult
from minejudge.runner.limits import limits_for
from minejudge.timing.failures import LARGEST_KEPT

PASSES_ALONE = "This board passes as a first call, so state may leak from one call to the next."


def followed_up(
    result: SolutionResult, source: Source, plan: GradingPlan, progress: Progress
) -> SolutionResult:
    """Give a solution that failed while it was timed the grade that `--size` would give.

    If that grade finds nothing, the board that failed is shrunk in the build that was timed.
    """
    if not result.grade.size or result.verdict not in (Verdict.WA, Verdict.RE):
        return result
    size = min(result.grade.size, LARGEST_KEPT)
    plan = replace(plan, size=size, large_limits=limits_for(size))
    with suppress(NoVerdictError):
        judged = judge_alone(source, plan, progress)
        if judged.verdict not in (Verdict.WA, Verdict.RE):
            judged = _shrunk_as_timed(result, source, plan)
        return replace(judged, timing=result.timing)
    return result


def _shrunk_as_timed(result: SolutionResult, source: Source, plan: GradingPlan) -> SolutionResult:
    failure = result.grade.failure
    if failure is None:
        return result
    grade, build = replace(result.grade, is_found_by_grade=False), Build(source, plan.roomy_limits)
    with build, build.runner(Purpose.TIMING) as runner:
        again = run_in_new_worker(runner, solved(failure.case, failure.position))
        if again is None or not again.is_wrong:
            return replace(result, grade=grade.noting(PASSES_ALONE))
        run = concluded(grade, Failures([again]), build, runner, plan)
        return explained(run, build, runner, plan)
