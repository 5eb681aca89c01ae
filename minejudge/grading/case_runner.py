"""Runs cases on one solution, and makes sure that a time-out is the solution's own doing."""

from collections.abc import Callable, Collection, Generator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from typing import NamedTuple

from minejudge.grading.failed_case import Cause, FailedCase, run_in_new_worker
from minejudge.grading.slots import WorkerSlots
from minejudge.kata.cases import Case, generated
from minejudge.kata.verdict import Verdict
from minejudge.runner import protocol
from minejudge.runner.outcome import Fault, Outcome
from minejudge.runner.runner import Asking, Runner, Transcript, read_plain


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
    cut_short: list[Case] = field(default_factory=list)  # They needed more than a hurry gave.
    seconds: float = 0.0

    @property
    def run(self) -> int:
        return self.passed + len(self.failed_cases) + len(self.cut_short)


def has_a_failure(tally: Tally) -> bool:
    return bool(tally.failed_cases)


class CaseRunner:
    def __init__(self, runner: Runner, slots: WorkerSlots | None = None) -> None:
        """With no `slots`, a time-out stands without a retry."""
        self.runner, self._slots = runner, slots
        self._has_failed = False  # After a failure, no time-out can change the verdict.

    def ask(
        self,
        encoded: EncodedCases,
        until: Callable[[Tally], bool] = has_a_failure,
        hurry_after: Collection[Verdict] = (Verdict.TLE,),
        how: Asking = Asking.SINGLY,
    ) -> Tally:
        """Run cases in order, until `until` holds or they are all done.

        Once a case has failed with a verdict in `hurry_after`, slow cases are cut short.
        """
        tally, stopwatch = Tally(), self.runner.stopwatch
        start = stopwatch.read()
        with closing(self._results(encoded, how)) as results, ExitStack() as stack:
            for result in results:
                if isinstance(result, int):
                    tally.passed += result
                elif result.outcome.is_cut_short:
                    tally.cut_short.append(result.case)
                else:
                    tally.failed_cases.append(result)
                    self._has_failed |= how is Asking.SINGLY
                    if result.outcome.against(result.case.expected) in hurry_after:
                        stack.enter_context(self.runner.hurried())
                tally.seconds = stopwatch.read() - start
                if until(tally):
                    break
        return tally

    def _results(self, encoded: EncodedCases, how: Asking) -> Generator[int | FailedCase]:
        """Yield, in order, each failed case or the number of cases that passed in a row."""
        done = 0
        while done < len(encoded.requests):
            doubtful = None
            with closing(self._first_tries(encoded, done, how)) as results:
                for result in results:
                    done += result if isinstance(result, int) else 1
                    if isinstance(result, FailedCase) and self._needs_a_retry(result, how):
                        doubtful = result
                        break
                    yield result
            if doubtful:
                yield self._retry_alone(doubtful) or 1

    def _first_tries(
        self, encoded: EncodedCases, done: int, how: Asking
    ) -> Generator[int | FailedCase]:
        with closing(self.runner.replies(encoded.requests[done:], how)) as replies:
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

    def _needs_a_retry(self, failed_case: FailedCase, how: Asking) -> bool:
        """Whether a busy machine, or an earlier call, may have caused the first failure."""
        may_be_flaky = (
            failed_case.verdict is Verdict.TLE or failed_case.outcome.fault is Fault.KILLED
        )
        return may_be_flaky and how is Asking.SINGLY and not self._has_failed

    def _retry_alone(self, failed_case: FailedCase) -> FailedCase | None:
        """Run a case that timed out again, with nothing else running. Return None if it passes."""
        if self._slots is None or self._is_slow_for_certain(failed_case):
            return failed_case
        with self._slots.alone():
            again = run_in_new_worker(self.runner, failed_case.case)
            if again is None and self._hangs_after_earlier_calls(failed_case):
                return failed_case._replace(cause=Cause.EARLIER_CALL)
        return again

    def _is_slow_for_certain(self, failed_case: FailedCase) -> bool:
        """Whether a time-out needs no retry: only an earlier call could make the board quick."""
        if not failed_case.outcome.is_beyond_doubt:
            return False
        if len(failed_case.calls_so_far) < 2:
            return True
        with self.runner.hurried():
            return run_in_new_worker(self.runner, failed_case.case) is not None

    def _hangs_after_earlier_calls(self, failed_case: FailedCase) -> bool:
        if len(failed_case.calls_so_far) < 2:
            return False
        self.runner.close()
        with closing(self.runner.replies(failed_case.calls_so_far)) as replies:
            return any(
                isinstance(reply, Outcome) and reply.verdict is Verdict.TLE for reply in replies
            )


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
