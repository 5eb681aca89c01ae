"""The one way to call a solution. Grading, timing, explaining and the game all use it."""

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cache, partial
from typing import Any, NamedTuple, Protocol, Self

from minejudge.kata.board import Position
from minejudge.kata.errors import NoVerdictError
from minejudge.kata.verdict import Verdict
from minejudge.runner import protocol
from minejudge.runner.child import GARBLED, TOO_MANY_PROCESSES, Child, over_limit
from minejudge.runner.limits import MAX_PROCESSES, MB, Limits, Stopwatch
from minejudge.runner.outcome import Activity, Fault, Loaded, Outcome, StoppedError
from minejudge.runner.program import Program
from minejudge.runner.protocol import Mode, ProtocolError, Reply
from minejudge.runner.system import system
from minejudge.runner.worker import Loader, Replies

SLACK_SECONDS = 0.1  # The worker's own clock decides a time-out. The judge waits this much longer.
SECONDS_PER_BYTE = 1e-6  # It also allows for sending the board, which takes longer for a large one.

# Nearly every call returns a board and has nothing more to report. Such replies are passed on in
# runs, as the lines they came in, so that grading can check thousands with one comparison.
PlainReplies = list[bytes]


class Overtime(Protocol):
    """Decides about a call that runs past the time limit. See `grading/patience.py`."""

    def extension(self, request: bytes, look: Callable[[], Activity]) -> float:
        """Return how many more seconds to wait for a call that has just reached the limit."""

    def forgives(self, request: bytes, seconds: float) -> bool:
        """Whether a call that returned late should be made again, in a new worker."""

    def timed_out(self, request: bytes, outcome: Outcome) -> Outcome:
        """Take note of a time-out, and add what is known about it."""


class Transcript(NamedTuple):
    """The first `length` requests that one worker answered. The list may have grown since."""

    requests: list[bytes]
    length: int


class Runner:
    """Calls one solution within its limits. It keeps a worker running, and replaces a dead one."""

    def __init__(
        self,
        build: Callable[[], Program],
        limits: Limits,
        is_a_trial: Callable[[int], bool] = lambda _: False,
    ) -> None:
        self.limits, self.loader = limits, Loader(is_a_trial)
        self.stopwatch = Stopwatch()
        self.answered: list[bytes] = []  # The requests that the latest worker has answered.
        self.tape = b""  # The recording that the last worker left when it ended.
        self._program = cache(build)
        self._child: Child | None = None
        self.loaded = Loaded()  # What the latest worker said as it loaded.

    @property
    def is_running(self) -> bool:
        return self._child is not None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End the worker. The next call gets a fresh one."""
        if self._child:
            self._child.close()
            self.tape, self._child = self._child.tape, None

    def freeze(self, frozen: bool) -> None:
        if self._child and self._child.worker:
            system.freeze(self._child.worker, frozen)

    def pin(self, core: int | None) -> None:
        if self._child and self._child.worker:
            system.pin(self._child.worker, core)

    @contextmanager
    def hurried(self, seconds: float) -> Iterator[None]:
        """Lower the time limit for a while, even for calls that have been sent already."""
        usual = self.limits
        self.limits = replace(usual, seconds=min(seconds, usual.seconds))
        try:
            yield
        finally:
            self.limits = usual

    def another(
        self,
        seed: int = 0,
        skipping: Mapping[int, str] = {},
        program: Program | None = None,
        **limits: Any,
    ) -> "Runner":
        """Make a second runner of this solution, with another seed, build, limit or skipped line.

        The two share only the stopwatch, which has to be read often to keep running.
        """
        build = (lambda: program) if program else self._program
        other = Runner(build, replace(self.limits, **limits))
        other.stopwatch = self.stopwatch
        other.loader = replace(
            self.loader,
            seed=seed,
            skipped_lines={**self.loader.skipped_lines, **skipping},
            warm_up_calls=dict(self.loader.warm_up_calls),
        )
        return other

    def load(self, on_start: Callable[[], None] = lambda: None) -> Loaded:
        """Start a worker unless one is running. Raises StoppedError if the file does not load."""
        self._worker(on_start)
        return self.loaded

    def call(
        self, position: Position, mode: Mode = Mode.SOLVE, overtime: Overtime | None = None
    ) -> Outcome:
        [outcome] = self.outcomes([protocol.request(position, mode)], overtime)
        return outcome

    def run(self, positions: Iterable[Position], mode: Mode = Mode.SOLVE) -> Generator[Outcome]:
        return self.outcomes([protocol.request(position, mode) for position in positions])

    def outcomes(
        self, requests: Sequence[bytes], overtime: Overtime | None = None, batched: bool = False
    ) -> Generator[Outcome]:
        """Yield one outcome for each request. Closing the generator early ends the worker.

        Batched calls are twice as quick, but the limits then hold for whole groups of them. So a
        broken limit, a crash or a print may be put down to the wrong call.
        """
        asked = iter(requests)
        with closing(self.replies(requests, overtime, batched)) as replies:
            for reply in replies:
                if isinstance(reply, Outcome):
                    next(asked)
                    yield reply
                else:
                    yield from (read_plain(line, next(asked)) for line in reply)

    def replies(
        self, requests: Sequence[bytes], overtime: Overtime | None = None, batched: bool = False
    ) -> Generator[PlainReplies | Outcome]:
        """Do as `outcomes` does, but leave the plain replies as the lines that they came in."""
        done = 0
        while done < len(requests):
            try:
                exchange = self._exchange(self._worker(), requests[done:], overtime, batched)
                with closing(exchange):
                    for reply in exchange:
                        count = 1 if isinstance(reply, Outcome) else len(reply)
                        self.answered += requests[done : done + count]
                        done += count
                        yield reply
            except StoppedError as stop:
                self.close()
                self.answered.append(requests[done])
                done += 1
                yield stop.outcome

    def _worker(self, on_start: Callable[[], None] = lambda: None) -> Child:
        """Return the running worker, or start one and have it load the solution."""
        while self._child is None:
            self._child = Child(self._program(), self.limits, self.stopwatch)
            self.answered, loaded = [], None
            try:
                on_start()
                loaded = self.loader.load(self._child, self._program())
            finally:
                if loaded is None:
                    self.close()
                else:
                    self.loaded = loaded
        return self._child

    def _exchange(
        self, child: Child, requests: Sequence[bytes], overtime: Overtime | None, batched: bool
    ) -> Generator[PlainReplies | Outcome]:
        """Send requests to one worker and yield its replies, until it has to be replaced."""
        replies = Replies(child, requests)
        sending = SECONDS_PER_BYTE * replies.longest_request
        self.stopwatch.read()
        paused_before = self.stopwatch.paused
        child.pipes.send(protocol.held(requests) if batched else requests)
        try:
            while replies.owed and self._child is child:
                asked, core_wait = replies.due, self.stopwatch.core_wait
                slack = min(SLACK_SECONDS, self.limits.seconds / 4) + sending
                reply = self._next_reply(child, replies, self.limits.seconds + slack, overtime)
                if not isinstance(reply, Reply):
                    yield reply
                    continue
                if reply.outcome.fault is Fault.LACKING:
                    raise NoVerdictError(reply.outcome.message)
                if reply.outcome.fault is Fault.OTHER:
                    child.blame_a_full_disk()
                seconds = reply.outcome.seconds - (self.stopwatch.paused - paused_before)
                seconds -= self.stopwatch.core_wait - core_wait
                if seconds <= self.limits.seconds:
                    yield self._within_limits(reply)
                elif overtime and overtime.forgives(asked, seconds):
                    self.close()
                else:
                    if reply.leftovers:
                        self.close()
                    yield self._time_out(asked, reply.outcome, overtime)
        finally:
            if replies.owed and self._child is child:
                self.close()

    def _next_reply(
        self, child: Child, replies: Replies, seconds: float, overtime: Overtime | None
    ) -> PlainReplies | Reply:
        """Wait for a reply. Whatever stops a worker after its time is up counts as a time-out."""
        asked, deadline = replies.due, self.stopwatch.read() + seconds
        try:
            return replies.next(deadline, partial(overtime.extension, asked) if overtime else None)
        except ProtocolError:
            raise child.stop(GARBLED) from None
        except StoppedError as stop:
            if self.stopwatch.read() > deadline:
                raise StoppedError(self._time_out(asked, stop.outcome, overtime)) from None
            raise

    def _time_out(self, request: bytes, late: Outcome, overtime: Overtime | None) -> Outcome:
        outcome = over_limit(Verdict.TLE, self.limits)
        outcome = outcome._replace(output=late.output, stopped=late.stopped)
        return overtime.timed_out(request, outcome) if overtime else outcome

    def _within_limits(self, reply: Reply) -> Outcome:
        """Hold what the worker measured during a call against the other limits."""
        outcome = reply.outcome
        if reply.processes > MAX_PROCESSES:
            outcome = TOO_MANY_PROCESSES._replace(output=outcome.output, stopped=True)
        elif outcome.verdict is Verdict.MLE or reply.peak > self.limits.memory_mb * MB:
            outcome = over_limit(Verdict.MLE, self.limits, outcome)
        elif reply.printed > self.limits.output_mb * MB:
            outcome = over_limit(Verdict.OLE, self.limits, outcome)
        if reply.leftovers or outcome.stopped or outcome.verdict is Verdict.MLE:
            self.close()
        return outcome


def read_plain(line: bytes, request: bytes) -> Outcome:
    """Parse a reply that is only a board."""
    try:
        return protocol.read_reply([line], request).outcome
    except ProtocolError:
        return GARBLED
