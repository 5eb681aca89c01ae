"""A wrong answer or an error that was met while timing: its grade, and where it leaves a result."""

from dataclasses import replace

from minejudge.grading.failed_case import FailedCase
from minejudge.kata.board import dimensions
from minejudge.kata.cases import Case
from minejudge.kata.rules import STANDARD_SIDE, is_oversized
from minejudge.kata.verdict import Verdict
from minejudge.results.grade import Grade
from minejudge.results.solution import SolutionResult, Timing
from minejudge.timing.rounds import RoundError

LARGEST_KEPT = 500  # The side of the largest failing board that is shrunk, or goes into a report.


def failed(error: RoundError, graded: bool) -> Grade:
    """Grade a call that failed while it was timed."""
    outcome, (position, expected) = error.outcome, error.variant
    grade = Grade(error.verdict, error.message, outcome.line, graded=graded)
    if error.verdict is Verdict.CE:
        return grade
    failure = FailedCase(Case(error.board.label, position, expected), outcome).failure()
    kept = failure if error.board.size <= LARGEST_KEPT else None
    return replace(grade, message=str(error), failure=kept, size=error.board.size)


def fails_only_beyond_the_kata(result: SolutionResult) -> bool:
    """Whether a timed solution has failed, and only on a board larger than the kata's."""
    if result.shown:
        return is_oversized(result.shown.board)
    return result.grade.size > STANDARD_SIDE


def accepted_despite(failure: SolutionResult, accepted: SolutionResult) -> SolutionResult:
    """Add to an accepted solution's result that it fails beyond the kata's boards."""
    size = failure.grade.size
    board = dimensions(failure.shown.board) if failure.shown else f"{size}x{size}"
    note = (
        f"Fails beyond {STANDARD_SIDE}x{STANDARD_SIDE}, the kata's largest board: "
        f"{failure.verdict.words.lower()} on a {board} board."
    )
    timing = replace(
        accepted.timing, notes=(note,), beyond_the_kata=replace(failure, timing=Timing())
    )
    return replace(accepted, timing=timing)
