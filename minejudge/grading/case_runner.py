"""Runs cases on one solution, and makes sure that a time-out is the solution's own doing."""

from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

from minejudge.grading.failed_case import Cause, FailedCase, run_in_new_worker
from minejudge.grading.patience import Patience
from minejudge.grading.slots import WorkerSlots
from minejudge.kata.cases import Case, generated
from minejudge.kata.verdict import Verdict
from minejudge.runner import protocol
from minejudge.runner.limits import Stopwatch
from minejudge.runner.outcome import Fault, Outcome
from minejudge.runner.runner import Runner, Transcript, read_plain

MAX_TIME_OUTS = 2
MAX_CRASHES = 5
BRIEF_SHARE = 0.05  # The share of the time limit that a case gets after grading has stopped.


class EncodedCases(NamedTuple):
    """Cases as protocol lines, so that thousands of replies can be checked in one comparison."""

    requests: list[bytes]
    answers: list[bytes]  # The plain reply that a right solution gives to each.
    stored: Sequence[Case] = ()  # Generated cases are not kept: they are made again when needed.

    @classmethod
    def of(cls, cases: Sequence[Case]) -> "EncodedCases":
        requests = [protocol.request(case.position) for case in cases]
        return cls(requests, [protocol.plain_reply(case.expected) for case in cases], cases)

    def part(self, start: int, end: int) -> "EncodedCases":
        span = slice(start, end)
        return EncodedCases(self.requests[span], self.answers[span], self.stored[span])

    def case(self, number: int) -> Case:
        if self.stored:
            return self.stored[number]
        return generated(protocol.position_in(self.requests[number]))


@dataclass
class Tally:
    passed: int = 0
    failed_cases: list[FailedCase] = field(default_factory=list)
    time_outs: int = 0
    crashes: int = 0
    seconds: float = 0.0

    @property
    def run(self) -> int:
        return self.passed + len(self.failed_cases)

    def add(self, failed_case: FailedCase) -> None:
        self.failed_cases.append(failed_case)
        if failed_case.outcome.verdict is Verdict.TLE:
            self.time_outs += MAX_TIME_OUTS if failed_case.outcome.is_beyond_doubt else 1
        if failed_case.outcome.stopped or failed_case.verdict in (Verdict.MLE, Verdict.OLE):
            self.crashes += 1


def has_a_failure(tally: Tally) -> bool:
    return bool(tally.failed_cases)


def is_too_costly(tally: Tally) -> bool:
    return tally.time_outs >= MAX_TIME_OUTS or tally.crashes >= MAX_CRASHES


class CaseRunner:
    def __init__(
        self,
        runner: Runner,
        slots: WorkerSlots | None = None,
        patience: Patience | None = None,
        batched: bool = False,
    ) -> None:
        """With no `slots`, a time-out stands without a retry. For `batched`, see the runner."""
        self.runner, self.slots = runner, slots
        self._patience, self._batched = patience, batched
        self._has_failed = False  # After a failure, no time-out can change the verdict.

    def another(self) -> "CaseRunner":
        """Make a copy with a worker and a stopwatch of its own, for use on another thread."""
        runner = self.runner.another()
        runner.stopwatch = Stopwatch()
        patience = self._patience.with_(runner) if self._patience and not self._has_failed else None
        other = CaseRunner(runner, self.slots, patience)
        other._has_failed = self._has_failed
        return other

    def ask(self, encoded: EncodedCases, seconds: float, until: Callable[[Tally], bool]) -> Tally:
        """Run cases in order. Stop after `seconds`, or when `until` holds after a failure."""
        tally, stopwatch = Tally(), self.runner.stopwatch
        start = stopwatch.read()
        with closing(self._results(encoded)) as results:
            for result in results:
                if isinstance(result, int):
                    tally.passed += result
                else:
                    tally.add(result)
                    if until(tally):
                        break
                if stopwatch.read() - start >= seconds:
                    break
        tally.seconds = stopwatch.read() - start
        return tally

    def ask_in_a_hurry_once_failed(
        self, encoded: EncodedCases, seconds: float, moment: float
    ) -> Tally:
        """Run cases in order. After a failure, stop at the first that needs more than `moment`."""
        with ExitStack() as stack:

            def is_over(tally: Tally) -> bool:
                if len(tally.failed_cases) == 1:
                    stack.enter_context(self.runner.hurried(moment))
                elif tally.failed_cases[-1].verdict is Verdict.TLE:
                    tally.failed_cases.pop()  # It was cut short, so it counts as not run.
                    return True
                return tally.crashes >= MAX_CRASHES

            return self.ask(encoded, seconds, is_over)

    def passed_among_the_rest(self, encoded: EncodedCases, tally: Tally) -> int:
        """Count the remaining cases that pass, with a short time limit for each."""
        rest = EncodedCases.of(encoded.stored[tally.run :])
        with self.runner.another(seconds=self.runner.limits.seconds * BRIEF_SHARE) as brief:
            return CaseRunner(brief).ask(rest, inf, lambda _: False).passed

    def _results(self, encoded: EncodedCases) -> Generator[int | FailedCase]:
        """Yield, in order, each failed case or the number of cases that passed in a row."""
        done = 0
        while done < len(encoded.requests):
            doubtful = None
            with closing(self._first_tries(encoded, done)) as results:
                for result in results:
                    done += result if isinstance(result, int) else 1
                    if isinstance(result, FailedCase):
                        if _may_not_be_the_boards_doing(result) and not self._has_failed:
                            doubtful = result
                            break
                        self._note_failure()
                    yield result
            if doubtful:
                yield self._retry_alone(doubtful) or 1

    def _note_failure(self) -> None:
        self._has_failed = True
        if self._patience:
            self._patience.run_out()

    def _first_tries(self, encoded: EncodedCases, done: int) -> Generator[int | FailedCase]:
        requests = encoded.requests[done:]
        with closing(self.runner.replies(requests, self._patience, self._batched)) as replies:
            for reply in replies:
                run: Sequence[bytes | Outcome] = [reply] if isinstance(reply, Outcome) else reply
                if run == encoded.answers[done : done + len(run)]:
                    yield len(run)
                else:
                    asked_before = len(self.runner.answered) - len(run)
                    for offset, answer in enumerate(run):
                        transcript = Transcript(self.runner.answered, asked_before + offset + 1)
                        yield _check(encoded, done + offset, answer, transcript)
                done += len(run)

    def _retry_alone(self, failed_case: FailedCase) -> FailedCase | None:
        """Run a case that timed out again, with nothing else running. Return None if it passes."""
        if self.slots is None or self._is_slow_for_certain(failed_case):
            self._note_failure()
            return failed_case
        with self.slots.alone():
            again = run_in_new_worker(self.runner, failed_case.case)
            if again is None and self._hangs_after_earlier_calls(failed_case):
                again = failed_case._replace(cause=Cause.EARLIER_CALL)
        if again:
            self._note_failure()
        return again

    def _is_slow_for_certain(self, failed_case: FailedCase) -> bool:
        """Whether a time-out needs no retry: only an earlier call could make the board quick."""
        if not failed_case.outcome.is_beyond_doubt:
            return False
        if failed_case.transcript is None or failed_case.transcript.length < 2:
            return True
        with self.runner.hurried(self.runner.limits.seconds * BRIEF_SHARE):
            return run_in_new_worker(self.runner, failed_case.case) is not None

    def _hangs_after_earlier_calls(self, failed_case: FailedCase) -> bool:
        if failed_case.transcript is None or failed_case.transcript.length < 2:
            return False
        self.runner.close()
        requests = failed_case.transcript.requests[: failed_case.transcript.length]
        with closing(self.runner.replies(requests)) as replies:
            return any(
                isinstance(reply, Outcome) and reply.verdict is Verdict.TLE for reply in replies
            )


def _may_not_be_the_boards_doing(failed_case: FailedCase) -> bool:
    """Whether a busy machine, or an earlier call, could have caused a failure."""
    return failed_case.verdict is Verdict.TLE or failed_case.outcome.fault is Fault.KILLED


def _check(
    encoded: EncodedCases, number: int, reply: bytes | Outcome, transcript: Transcript
) -> int | FailedCase:
    answer = encoded.answers[number]
    if reply == answer:
        return 1
    if isinstance(reply, bytes):
        reply = read_plain(reply, encoded.requests[number])
    if not reply.verdict and reply.board and protocol.plain_reply(reply.board) == answer:
        return 1
    return FailedCase(encoded.case(number), reply, transcript)
