"""Puts questions to one solution, and makes sure that a time-out is the solution's own doing."""

import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

from minejudge.grading.failed_case import Cause, Miss, afresh
from minejudge.grading.patience import Patience
from minejudge.kata.cases import Case, generated
from minejudge.kata.verdict import Verdict
from minejudge.runner import protocol
from minejudge.runner.outcome import Fault, Outcome
from minejudge.runner.runner import Runner, Transcript, read_plain

MOST_TIME_OUTS = 2
MOST_CRASHES = 5
SHARE_OF_A_MOMENT = 0.05  # Of the time limit.


class Turns:
    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._seats = threading.Semaphore(jobs)
        self._door = threading.Lock()  # Held while someone gathers all the seats.

    @contextmanager
    def shared(self) -> Iterator[None]:
        with self._door:
            self._seats.acquire()
        try:
            yield
        finally:
            self._seats.release()

    @contextmanager
    def alone(self) -> Iterator[None]:
        """From inside `shared`: wait until all the others have finished or are waiting too."""
        self._seats.release()
        with self._door:
            for _ in range(self._jobs):
                self._seats.acquire()
            try:
                yield
            finally:
                for _ in range(self._jobs - 1):
                    self._seats.release()


class Questions(NamedTuple):
    requests: list[bytes]
    answers: list[bytes]  # The plain reply that a right solution gives to each.
    stored: Sequence[Case] = ()  # Generated cases are not kept: they are made again when needed.

    @classmethod
    def of(cls, cases: Sequence[Case]) -> "Questions":
        requests = [protocol.request(case.position) for case in cases]
        return cls(requests, [protocol.plain_reply(case.expected) for case in cases], cases)

    def case(self, number: int) -> Case:
        if self.stored:
            return self.stored[number]
        return generated(protocol.position_in(self.requests[number]))


@dataclass
class Tally:
    passed: int = 0
    misses: list[Miss] = field(default_factory=list)
    time_outs: int = 0
    crashes: int = 0

    @property
    def run(self) -> int:
        return self.passed + len(self.misses)

    def add(self, miss: Miss) -> None:
        self.misses.append(miss)
        if miss.outcome.verdict is Verdict.TLE:
            self.time_outs += MOST_TIME_OUTS if miss.outcome.is_endless else 1
        if miss.outcome.stopped or miss.verdict in (Verdict.MLE, Verdict.OLE):
            self.crashes += 1


def has_a_miss(tally: Tally) -> bool:
    return bool(tally.misses)


def is_too_costly(tally: Tally) -> bool:
    return tally.time_outs >= MOST_TIME_OUTS or tally.crashes >= MOST_CRASHES


class Examiner:
    def __init__(
        self,
        runner: Runner,
        turns: Turns | None = None,
        patience: Patience | None = None,
        batched: bool = False,
    ) -> None:
        """With no `turns`, a time-out stands without a retry. For `batched`, see the runner."""
        self.runner = runner
        self._turns, self._patience, self._batched = turns, patience, batched
        self._has_failed = False  # From then on, no time-out can change the verdict.

    def ask(self, questions: Questions, seconds: float, until: Callable[[Tally], bool]) -> Tally:
        """Ends early once the solution has had these seconds, or `until` holds after a miss."""
        tally, stopwatch = Tally(), self.runner.stopwatch
        deadline = stopwatch.read() + seconds
        with closing(self._marks(questions)) as marks:
            for mark in marks:
                if isinstance(mark, int):
                    tally.passed += mark
                else:
                    tally.add(mark)
                    if until(tally):
                        break
                if stopwatch.read() >= deadline:
                    break
        return tally

    def passed_among_the_rest(self, questions: Questions, tally: Tally) -> int:
        """Of those that `ask` did not reach. Each gets a moment, which a right answer needs."""
        rest = Questions.of(questions.stored[tally.run :])
        with self.runner.another(seconds=self.runner.limits.seconds * SHARE_OF_A_MOMENT) as brief:
            return Examiner(brief).ask(rest, inf, lambda _: False).passed

    def _marks(self, questions: Questions) -> Generator[int | Miss]:
        """In order: a miss, or how many in a row passed."""
        done = 0
        while done < len(questions.requests):
            doubtful = None
            with closing(self._first_tries(questions, done)) as marks:
                for mark in marks:
                    done += mark if isinstance(mark, int) else 1
                    if isinstance(mark, Miss):
                        if _may_be_the_machines(mark) and not self._has_failed:
                            doubtful = mark
                            break
                        self._note_failure()
                    yield mark
            if doubtful:
                yield self._retry_alone(doubtful) or 1

    def _note_failure(self) -> None:
        self._has_failed = True
        self._patience = None

    def _first_tries(self, questions: Questions, done: int) -> Generator[int | Miss]:
        requests = questions.requests[done:]
        with closing(self.runner.replies(requests, self._patience, self._batched)) as replies:
            for reply in replies:
                run: Sequence[bytes | Outcome] = [reply] if isinstance(reply, Outcome) else reply
                if run == questions.answers[done : done + len(run)]:
                    yield len(run)
                else:
                    asked_before = len(self.runner.answered) - len(run)
                    for offset, each in enumerate(run):
                        transcript = Transcript(self.runner.answered, asked_before + offset + 1)
                        yield _mark(questions, done + offset, each, transcript)
                done += len(run)

    def _retry_alone(self, miss: Miss) -> Miss | None:
        if self._turns is None:
            self._note_failure()
            return miss
        with self._turns.alone():
            again = afresh(self.runner, miss.case)
            if again is None and self._hangs_after_earlier_calls(miss):
                again = miss._replace(cause=Cause.EARLIER_CALL)
        if again:
            self._note_failure()
        return again

    def _hangs_after_earlier_calls(self, miss: Miss) -> bool:
        if miss.transcript is None or miss.transcript.length < 2:
            return False
        self.runner.close()
        requests = miss.transcript.requests[: miss.transcript.length]
        with closing(self.runner.replies(requests)) as replies:
            return any(
                isinstance(reply, Outcome) and reply.verdict is Verdict.TLE for reply in replies
            )


def _may_be_the_machines(miss: Miss) -> bool:
    is_slow = miss.verdict is Verdict.TLE and not miss.outcome.is_endless
    return is_slow or miss.outcome.fault is Fault.KILLED


def _mark(
    questions: Questions, number: int, reply: bytes | Outcome, transcript: Transcript
) -> int | Miss:
    answer = questions.answers[number]
    if reply == answer:
        return 1
    if isinstance(reply, bytes):
        reply = read_plain(reply, questions.requests[number])
    if not reply.verdict and reply.board and protocol.plain_reply(reply.board) == answer:
        return 1
    return Miss(questions.case(number), reply, transcript)
