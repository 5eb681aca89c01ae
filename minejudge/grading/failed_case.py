"""A case that did not pass, and what brought that about."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from minejudge.kata.board import area
from minejudge.kata.cases import Case
from minejudge.kata.verdict import Verdict
from minejudge.results.grade import Failure
from minejudge.runner.outcome import Outcome
from minejudge.runner.runner import Runner, Transcript


class Cause(Enum):
    BOARD = auto()  # As far as is known, this board fails whenever it is tried.
    EARLIER_CALL = auto()
    SCRATCH_CALL = auto()  # A call that the file makes itself, as it loads.
    CHANCE = auto()


_WORDS = {
    Cause.EARLIER_CALL: (
        "state leaks between calls: this board is solved on its own, but not after another"
    ),
    Cause.SCRATCH_CALL: (
        "state leaks between calls: this board is solved on its own, but not after the call that "
        "the file makes as it loads"
    ),
}


class FailedCase(NamedTuple):
    case: Case
    outcome: Outcome
    transcript: Transcript | None = None
    cause: Cause = Cause.BOARD

    @property
    def calls_so_far(self) -> list[bytes]:
        """The requests that its worker had answered, this one last."""
        return self.transcript.requests[: self.transcript.length] if self.transcript else []

    @property
    def is_leak(self) -> bool:
        return self.cause in (Cause.EARLIER_CALL, Cause.SCRATCH_CALL)

    @property
    def verdict(self) -> Verdict:
        return Verdict.WA if self.is_leak else self.outcome.against(self.case.expected)

    @property
    def is_wrong(self) -> bool:
        """Whether this is a wrong answer or an error, as opposed to a broken limit."""
        return self.verdict in (Verdict.WA, Verdict.RE)

    @property
    def cells(self) -> int:
        return area(self.case.expected)

    @property
    def message(self) -> str:
        if self.verdict is Verdict.AC:
            return ""
        complaint = self.outcome.complaint(self.case.expected)
        if self.cause is Cause.CHANCE:
            return f"the failure does not repeat: at other times this passes. Once, {complaint}"
        return _WORDS.get(self.cause, complaint)

    def failure(self) -> Failure:
        return Failure(
            case=self.case.name,
            board=self.case.position.board,
            click=self.case.position.click,
            expected=self.case.expected,
            actual=self.outcome.board,
            output=self.outcome.output,
            message=self.message,
            traceback=self.outcome.traceback,
            mistyped=self.outcome.mistyped,
        )


def worst(failed_cases: Sequence[FailedCase]) -> FailedCase:
    """Choose the failure that decides the verdict. A stored case wins a tie, as it has a name."""
    return min(
        failed_cases,
        key=lambda failed_case: (
            failed_case.verdict.rank,
            failed_case.case.is_generated,
            failed_case.cells,
        ),
    )


def run_in_new_worker(runner: Runner, case: Case) -> FailedCase | None:
    """Run a case as the first call of a new worker. Return None if it passes."""
    runner.close()
    failed_case = FailedCase(case, runner.call(case.position))
    return None if failed_case.verdict is Verdict.AC else failed_case
