"""A wrong answer or an error that was met while timing: recording it, and shrinking its board."""

from contextlib import suppress
from dataclasses import replace

from minejudge.grading.failed_case import run_in_new_worker
from minejudge.grading.grade import explain_large, grade_alone
from minejudge.grading.long_runs import Progress
from minejudge.grading.plan import GradingPlan
from minejudge.kata.board import dimensions
from minejudge.kata.cases import solved
from minejudge.kata.errors import NoVerdictError
from minejudge.kata.rules import STANDARD_SIDE, is_oversized
from minejudge.kata.verdict import Verdict
from minejudge.languages.language import Purpose
from minejudge.reading.source import Source
from minejudge.results.model import Failure, SolutionResult
from minejudge.runner.limits import limits_for
from minejudge.timing.rounds import RoundError

LARGEST_KEPT = 500  # The side of the largest failing board that is shrunk, or goes into a report.
PASSES_ALONE = "This board passes as a first call, so state may leak from one call to the next."


def failed(result: SolutionResult, error: RoundError) -> SolutionResult:
    """Put a failure during timing into a result."""
    outcome, (position, expected) = error.outcome, error.variant
    result = replace(result, verdict=error.verdict, line=outcome.line, message=error.message)
    if error.verdict is Verdict.CE:
        return result
    failure = Failure(
        case=error.board.label,
        board=position.board,
        click=position.click,
        expected=expected,
        actual=outcome.board,
        output=outcome.output,
        message=error.message,
        traceback=outcome.traceback,
    )
    kept = failure if error.board.size <= LARGEST_KEPT else None
    return replace(result, message=str(error), failure=kept, size=error.board.size)


def shrunk(
    result: SolutionResult, source: Source, plan: GradingPlan, progress: Progress
) -> SolutionResult:
    """Follow up a result that `failed` made, with the grade that `--size` would give.

    If that grade finds nothing, the board that failed is shrunk in the build that was timed.
    """
    if not result.size or result.verdict not in (Verdict.WA, Verdict.RE):
        return result
    size = min(result.size, LARGEST_KEPT)
    plan = replace(plan, size=size, large_limits=limits_for(size))
    with suppress(NoVerdictError):
        graded = grade_alone(source, plan, progress)
        if graded.verdict in (Verdict.WA, Verdict.RE):
            return replace(graded, sources=result.sources)
        if result.failure:
            return _shrunk_as_timed(result, result.failure, source, plan)
    return result


def _shrunk_as_timed(
    result: SolutionResult, failure: Failure, source: Source, plan: GradingPlan
) -> SolutionResult:

    result = replace(result, is_found_by_grade=False)
    case = solved(failure.case, failure.position)
    with source.runner(plan.large_limits, Purpose.TIMING) as runner:
        again = run_in_new_worker(runner, case)
        if again is None or not again.is_wrong:
            return result.noting(PASSES_ALONE)
        return explain_large(result, source, runner, again)


def fails_only_beyond_the_kata(result: SolutionResult) -> bool:
    """Whether a timed solution has failed, and only on a board larger than the kata's."""
    if result.shown:
        return is_oversized(result.shown.board)
    return result.size > STANDARD_SIDE


def accepted_despite(failure: SolutionResult, accepted: SolutionResult) -> SolutionResult:
    """Add to an accepted solution's result that it fails beyond the kata's boards."""
    board = dimensions(failure.shown.board) if failure.shown else f"{failure.size}x{failure.size}"
    note = (
        f"Fails beyond {STANDARD_SIDE}x{STANDARD_SIDE}, the kata's largest board: "
        f"{failure.verdict.words.lower()} on a {board} board."
    )
    return replace(accepted.noting(note), beyond_the_kata=replace(failure, sources={}))
