"""The one way to call a solution. Grading, timing, explaining and the game all use it."""

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from copy import deepcopy
from enum import Enum, auto
from functools import cache, partial
from math import inf
from typing import NamedTuple, Self

from minejudge.kata.board import Position
from minejudge.kata.errors import NoVerdictError
from minejudge.kata.verdict import Verdict
from minejudge.runner import protocol
from minejudge.runner.child import GARBLED, TOO_MANY_PROCESSES, Child, over_limit
from minejudge.runner.limits import MAX_PROCESSES, MB, Limits, Stopwatch
from minejudge.runner.outcome import Fault, Loaded, Outcome, StoppedError
from minejudge.runner.patience import Patience
from minejudge.runner.program import Program
from minejudge.runner.protocol import Mode, ProtocolError, Reply
from minejudge.runner.system import system
from minejudge.runner.worker import Loader, Replies

SLACK_SECONDS = 0.1  # The worker's own clock decides a time-out. The judge waits this much longer.
SECONDS_PER_BYTE = 1e-6  # It also allows for sending the board, which takes longer for a large one.

# Nearly every call returns a board and has nothing more to report. Such replies are passed on in
# runs, as the lines they came in, so that grading can check thousands with one comparison.
PlainReplies = list[bytes]


class Asking(Enum):
    """How a series of calls is made."""

    SINGLY = auto()
    NEVER_AGAIN = auto()  # Singly, but a late call is not repeated: a cache could then answer it.
    # Twice as quick, but the limits hold for whole groups of calls. So a broken limit, a crash or
    # a print may be put down to the wrong call.
    IN_BATCHES = auto()


class Transcript(NamedTuple):
    """The first `length` requests that one worker answered. The list may have grown since."""

    requests: list[bytes]
    length: int


class Runner:
    """Calls one solution within its limits. It keeps a worker running, and replaces a dead one.

    A build's slow checks never cause a time-out: such a call is repeated without them.
    """

    def __init__(self, build: Callable[[], Program], limits: Limits) -> None:
        self.limits, self.loader, self.patience = limits, Loader(), Patience()
        self.stopwatch = Stopwatch()
        self.answered: list[bytes] = []  # The requests that the latest worker has answered.
        self.tape = b""  # The recording that the last worker left when it ended.
        self.loaded = Loaded()  # What the latest worker said as it loaded.
        self.unchecked_from = inf  # A request of this length was too slow with the checks.
        self._first_build = cache(build)
        self._is_unchecked = False
        self._child: Child | None = None
        self._slowest_in_this_worker = 0.0
        self._refusal: StoppedError | None = None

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
    def hurried(self) -> Iterator[None]:
        """Cut slow calls short for a while, even those that have been sent already."""
        before, self.patience.is_hurried = self.patience.is_hurried, True
        try:
            yield
        finally:
            self.patience.is_hurried = before

    def another(
        self,
        limits: Limits | None = None,
        seed: int = 0,
        skipping: Mapping[int, str] = {},
        program: Program | None = None,
    ) -> "Runner":
        """Make a second runner of this solution, with other limits, seed, lines or build.

        The two share only the stopwatch, which has to be read often to keep running.
        """
        other = Runner((lambda: program) if program else self._first_build, limits or self.limits)
        other.stopwatch, other.patience = self.stopwatch, deepcopy(self.patience)
        other.loader = Loader(seed, {**self.loader.skipped_lines, **skipping})
        other.unchecked_from = self.unchecked_from
        return other

    def drop_checks(self) -> bool:
        """Make all further calls without the build's slow checks. Return False if it has none."""
        has_checks = bool(self._first_build().unchecked) and self.unchecked_from > 0
        if has_checks:
            self.unchecked_from = 0
        return has_checks

    def load(self, on_start: Callable[[], None] = lambda: None) -> Loaded:
        """Start a worker unless one is running. Raises StoppedError if the file does not load."""
        if self._refusal:
            raise self._refusal
        try:
            self._worker(on_start)
        except StoppedError as stop:
            self._refusal = stop
            raise
        return self.loaded

    def call(self, position: Position, mode: Mode = Mode.SOLVE) -> Outcome:
        [outcome] = self.outcomes([protocol.request(position, mode)])
        return outcome

    def run(self, positions: Iterable[Position]) -> Generator[Outcome]:
        return self.outcomes([protocol.request(position) for position in positions])

    def outcomes(
        self, requests: Sequence[bytes], how: Asking = Asking.SINGLY
    ) -> Generator[Outcome]:
        """Yield one outcome for each request. Closing the generator early ends the worker."""
        asked = iter(requests)
        with closing(self.replies(requests, how)) as replies:
            for reply in replies:
                if isinstance(reply, Outcome):
                    next(asked)
                    yield reply
                else:
                    yield from (read_plain(line, next(asked)) for line in reply)

    def replies(
        self, requests: Sequence[bytes], how: Asking = Asking.SINGLY
    ) -> Generator[PlainReplies | Outcome]:
        """Do as `outcomes` does, but leave the plain replies as the lines that they came in."""
        done = 0
        while done < len(requests):
            if self._is_unchecked != (len(requests[done]) >= self.unchecked_from):
                self.close()
                self._is_unchecked = not self._is_unchecked
            try:
                with closing(self._exchange(self._worker(), requests[done:], how)) as exchange:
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

    @property
    def _program(self) -> Program:
        first = self._first_build()
        return first.unchecked() if first.unchecked and self._is_unchecked else first

    def _worker(self, on_start: Callable[[], None] = lambda: None) -> Child:
        """Return the running worker, or start one and have it load the solution."""
        while self._child is None:
            self._child = Child(self._program, self.limits, self.stopwatch)
            self.answered, self._slowest_in_this_worker, loaded = [], 0, None
            try:
                on_start()
                loaded = self.loader.load(self._child, self._program, self.patience.warm_up_calls)
            finally:
                if loaded is None:
                    self.close()
                else:
                    self.loaded = loaded
        return self._child

    def _exchange(
        self, child: Child, requests: Sequence[bytes], how: Asking
    ) -> Generator[PlainReplies | Outcome]:
        """Send requests to one worker and yield its replies, until it has to be replaced."""
        replies = Replies(child, requests)
        self.stopwatch.read()
        paused_before = self.stopwatch.paused
        child.pipes.send(protocol.held(requests) if how is Asking.IN_BATCHES else requests)
        try:
            while replies.owed and self._child is child:
                asked, core_wait = replies.due, self.stopwatch.core_wait
                limit = self.patience.seconds(self.limits, self._slowest_in_this_worker)
                reply = self._next_reply(child, replies, limit, how)
                if not isinstance(reply, Reply):
                    yield reply
                    continue
                seconds = reply.outcome.seconds - (self.stopwatch.paused - paused_before)
                seconds -= self.stopwatch.core_wait - core_wait
                if seconds > limit or reply.outcome.verdict is Verdict.TLE:
                    yield from self._when_late(asked, reply, seconds, limit, how)
                    continue
                self._note_time(seconds, how)
                yield self._within_limits(reply)
        finally:
            if replies.owed and self._child is child:
                self.close()

    def _next_reply(
        self, child: Child, replies: Replies, limit: float, how: Asking
    ) -> PlainReplies | Reply:
        """Wait for a reply. Whatever stops a worker after its time is up counts as a time-out."""
        slack = min(SLACK_SECONDS, limit / 4) + SECONDS_PER_BYTE * replies.longest_request
        start, program = self.stopwatch.read(), self._program
        deadline = start + limit + slack
        extension = partial(self.patience.extension, replies.due, program, self.limits)
        is_patient = how is Asking.SINGLY and not program.unchecked
        # If the call is slow, the build that it would be repeated in is made meanwhile.
        timer = program.unchecked and program.unchecked.build_after(limit / 4)
        try:
            reply = replies.next(deadline, extension if is_patient else None)
        except ProtocolError:
            raise child.stop(GARBLED) from None
        except StoppedError as stop:
            if self.stopwatch.read() > deadline:
                return Reply(stop.outcome._replace(verdict=Verdict.TLE))
            self._note_time(self.stopwatch.read() - start, how)  # Reporting a crash can be slow.
            raise
        finally:
            if timer:
                timer.cancel()
        if isinstance(reply, Reply) and reply.outcome.fault is Fault.LACKING:
            raise NoVerdictError(reply.outcome.message)
        if isinstance(reply, Reply) and reply.outcome.fault is Fault.OTHER:
            child.blame_a_full_disk()
        return reply

    def _note_time(self, seconds: float, how: Asking) -> None:
        if how is Asking.SINGLY:
            self._slowest_in_this_worker = max(self._slowest_in_this_worker, seconds)
            self.patience.slowest = max(self.patience.slowest, seconds)

    def _when_late(
        self, request: bytes, reply: Reply, seconds: float, limit: float, how: Asking
    ) -> Iterator[Outcome]:
        """Yield a late call's time-out, or else end the worker so that the call is made again."""
        late, is_cut_short = reply.outcome, limit < self.limits.seconds
        counts = how is Asking.SINGLY and not is_cut_short
        if counts and self._program.unchecked:
            self.unchecked_from = min(self.unchecked_from, len(request))
            self.close()
        elif counts and not late.stopped and self.patience.forgives(request, seconds, self.limits):
            self.close()
        else:
            if reply.leftovers or late.stopped:
                self.close()
            yield over_limit(Verdict.TLE, self.limits)._replace(
                output=late.output,
                stopped=late.stopped,
                is_cut_short=is_cut_short,
                is_beyond_doubt=counts and self.patience.note_time_out(request),
            )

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
