"""The one way to call a solution. Grading, timing, explaining and the game all use it."""

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import closing
from copy import copy
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from typing import Any, NamedTuple, Self

from minejudge.kata.board import Position
from minejudge.kata.errors import NoVerdictError
from minejudge.kata.verdict import Verdict
from minejudge.runner import protocol
from minejudge.runner.child import GARBLED, TOO_MANY_PROCESSES, Child
from minejudge.runner.limits import MB, MOST_PROCESSES, Limits, Stopwatch
from minejudge.runner.outcome import Fault, Loaded, Outcome, StoppedError
from minejudge.runner.program import Program
from minejudge.runner.protocol import Mode, ProtocolError, Reply
from minejudge.runner.system import system
from minejudge.runner.worker import Replies

MOST_FATAL_LINES = 5
SLACK_SECONDS = 0.1  # The worker's own clock decides. The judge's also allows for moving boards,
SECONDS_PER_BYTE = 1e-6  # which takes longer for large ones.

# Nearly every call returns a board and has nothing more to report. Such replies are passed on in
# runs, as the lines they came in, so that grading can check thousands with one comparison.
PlainReplies = list[bytes]


class Pace(Enum):
    STRICT = auto()
    PATIENT = auto()  # A call that is slow only once, as with a JIT, counts as part of loading.
    # Plain calls are twice as quick, but the limits hold for whole groups of them. So a broken
    # limit, a crash or a print may be put down to the wrong call.
    HURRIED = auto()


class Transcript(NamedTuple):
    """The requests that one worker had answered, up to some moment. The list may grow on."""

    requests: list[bytes]
    length: int


class Runner:
    """Keeps one warm worker, and starts another when needed, always from the same program."""

    def __init__(
        self,
        build: Callable[[], Program],
        limits: Limits,
        is_stuck: Callable[["Runner", Position], bool] = lambda *_: False,
        is_a_trial: Callable[[int], bool] = lambda _: False,
    ) -> None:
        """`is_stuck` looks at a call that is slow. `is_a_trial` tells whether a top-level line is
        the file's own call of the solution, which is left out if it breaks a limit."""
        self.limits, self._is_stuck, self._is_a_trial = limits, is_stuck, is_a_trial
        self.tape = b""  # What the probe of the last worker to end wrote.
        self.stopwatch = Stopwatch()
        self.answered: list[bytes] = []  # By the latest worker.
        self.one_off_seconds = 0.0  # What the calls in `_one_offs` took.
        self._skipped_lines: dict[int, str] = {}  # Top-level code that later workers leave out.
        self._seed = 0  # For the random numbers of its workers.
        self._stuck: set[bytes] = set()  # The requests on which it is known to loop for ever.
        self._has_timed_out = False  # From then on, nothing is taken for a one-off.
        self._build = build
        self._program: Program | None = None
        self._child: Child | None = None
        self._loaded = Loaded()
        self._one_offs: list[bytes] = []  # Calls that were slow once, and so are part of loading.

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

    def another(
        self,
        seed: int = 0,
        skipping: Mapping[int, str] = {},
        program: Program | None = None,
        **limits: Any,
    ) -> Self:
        """The same solution: with other random numbers, lines or limits, or in another build."""
        other = copy(self)
        other._child, other._seed, other._program = None, seed, program or self._program
        other.limits = replace(self.limits, **limits)
        other._skipped_lines = {**self._skipped_lines, **skipping}
        return other

    def load(self, on_start: Callable[[], None] = lambda: None) -> Loaded:
        """Start a worker unless one is running. StoppedError says why the file does not load."""
        self._ready(on_start)
        return self._loaded

    def call(
        self, position: Position, mode: Mode = Mode.SOLVE, pace: Pace = Pace.STRICT
    ) -> Outcome:
        [outcome] = self.outcomes([protocol.request(position, mode)], pace)
        return outcome

    def run(self, positions: Iterable[Position], mode: Mode = Mode.SOLVE) -> Generator[Outcome]:
        return self.outcomes([protocol.request(position, mode) for position in positions])

    def outcomes(self, requests: Sequence[bytes], pace: Pace = Pace.STRICT) -> Generator[Outcome]:
        """One outcome for each request. Closing the generator early ends the worker."""
        asked = iter(requests)
        with closing(self.replies(requests, pace)) as replies:
            for reply in replies:
                if isinstance(reply, Outcome):
                    next(asked)
                    yield reply
                else:
                    yield from (read_plain(line, next(asked)) for line in reply)

    def replies(
        self, requests: Sequence[bytes], pace: Pace = Pace.STRICT
    ) -> Generator[PlainReplies | Outcome]:
        """As `outcomes`, but with plain replies left unread."""
        done = 0
        while done < len(requests):
            try:
                with closing(self._exchange(self._ready(), requests[done:], pace)) as replies:
                    for reply in replies:
                        count = 1 if isinstance(reply, Outcome) else len(reply)
                        self.answered += requests[done : done + count]
                        done += count
                        yield reply
            except StoppedError as stop:
                self.close()
                self.answered.append(requests[done])
                done += 1
                yield stop.outcome

    def _ready(self, on_start: Callable[[], None] = lambda: None) -> Child:
        self._program = self._program or self._build()
        while self._child is None:
            self._child = Child(self._program, self.limits, self.stopwatch)
            self.answered = []
            on_start()
            try:
                self._load_into(self._child, self._program)
            except BaseException:
                self.close()
                raise
        return self._child

    def _load_into(self, child: Child, program: Program) -> None:
        """Leaves no worker running if it is worth another try."""
        settings = {**program.settings, "seed": str(self._seed)}
        child.pipes.send(
            [
                *(protocol.setting(name, value) for name, value in settings.items()),
                *(protocol.skip(line, reason) for line, reason in self._skipped_lines.items()),
                protocol.LOAD,
            ]
        )
        said: list[bytes] = []
        deadline = self.stopwatch.read() + self.limits.start_seconds
        has_started = False  # Whether any of the solution's code may have run.
        try:
            while not (said and said[-1].startswith(protocol.ENDS_LOADING)):
                said += child.receive(deadline)
                if not has_started:
                    has_started, deadline = True, self.stopwatch.read() + self.limits.load_seconds
                if self.stopwatch.read() > deadline + 1:  # It talks on and on.
                    raise child.stop(GARBLED)
        except StoppedError as stop:
            is_ours = not has_started and stop.verdict is not Verdict.MLE
            if is_ours or stop.outcome.fault is Fault.KILLED:
                raise self._did_not_start(stop) from None
            self._recover_from(stop, _last_number(said, b"loading "))
            return
        child.blame_a_full_disk()
        if (_last_number(said, b"peak ") or 0) > self.limits.memory_mb * MB:
            raise child.stop(self._over(Verdict.MLE))
        try:
            self._loaded = protocol.read_loaded(said, program.described)
            self._pay_one_offs(child)
        except ProtocolError:
            raise child.stop(GARBLED._replace(verdict=Verdict.CE)) from None

    def _did_not_start(self, stop: StoppedError) -> NoVerdictError:
        if stop.verdict is Verdict.TLE:
            return NoVerdictError(
                f"its runtime did not start within {self.limits.start_seconds:g} s"
            )
        last_words = stop.outcome.output.strip().rpartition("\n")[2][:200]
        return NoVerdictError(f"its runtime did not start: it {stop}. {last_words}".strip(". "))

    def _recover_from(self, stop: StoppedError, line: int | None) -> None:
        """Top-level code that kills the process is scratch code: load again without it."""
        message = stop.outcome.message
        if stop.verdict is Verdict.TLE:
            message = f"did not finish within {self.limits.load_seconds:g} s"
        is_new = line not in self._skipped_lines and len(self._skipped_lines) < MOST_FATAL_LINES
        if line and is_new and (stop.verdict is Verdict.RE or self._is_a_trial(line)):
            self._skipped_lines[line] = message
            self.close()
            return
        verdict = stop.verdict if stop.verdict in (Verdict.MLE, Verdict.OLE) else Verdict.CE
        place = f"while loading line {line}" if line else "while loading"
        failed = stop.outcome._replace(verdict=verdict, message=f"{place}: {message}")
        raise StoppedError(failed._replace(line=line or failed.line)) from None

    def _pay_one_offs(self, child: Child) -> None:
        for request in self._one_offs:
            child.pipes.send([request])
            deadline = self.stopwatch.read() + 2 * self.limits.load_seconds
            Replies(child, [request]).next(deadline)

    def _exchange(
        self, child: Child, requests: Sequence[bytes], pace: Pace
    ) -> Generator[PlainReplies | Outcome]:
        """Ends early if the worker has to be replaced."""
        replies = Replies(child, requests)
        slack = SLACK_SECONDS + SECONDS_PER_BYTE * replies.longest_request
        self.stopwatch.read()
        paused_before = self.stopwatch.paused
        child.pipes.send(protocol.held(requests) if pace is Pace.HURRIED else requests)
        try:
            while replies.owed and self._child is child:
                asked, began = replies.due, self.stopwatch.read()
                crowded_out = self.stopwatch.crowded_out
                try:
                    deadline = began + self.limits.seconds + slack
                    reply = replies.next(deadline, partial(self._extension, asked, pace))
                except ProtocolError:
                    raise child.stop(GARBLED) from None
                except StoppedError as stop:
                    if self.stopwatch.read() - began > self.limits.seconds + slack:
                        late = self._time_out(stop.outcome, pace)
                        raise StoppedError(late._replace(is_endless=asked in self._stuck)) from None
                    raise
                if not isinstance(reply, Reply):
                    yield reply
                    continue
                if reply.outcome.fault is Fault.LACKING:
                    raise NoVerdictError(reply.outcome.message)
                if reply.outcome.fault is Fault.OTHER:
                    child.blame_a_full_disk()
                seconds = reply.outcome.seconds - (self.stopwatch.paused - paused_before)
                seconds -= self.stopwatch.crowded_out - crowded_out
                if seconds <= self.limits.seconds:
                    yield self._within_limits(reply)
                elif self._may_be_one_off(asked, seconds, pace):
                    self._one_offs.append(asked)
                    self.one_off_seconds += seconds
                    self.close()  # The next worker pays while it loads, and is then asked again.
                else:
                    if reply.leftovers:
                        self.close()
                    yield self._time_out(reply.outcome, pace)
        finally:
            if replies.owed and self._child is child:
                self.close()

    def _extension(self, request: bytes, pace: Pace) -> float:
        """For a call past its limit. Meanwhile a second worker looks at what it is doing."""
        if not self._may_be_one_off(request, self.limits.seconds, pace):
            return 0
        if self._is_stuck(self, protocol.position_in(request)):
            self._stuck.add(request)
            return 0
        return self.limits.one_off_seconds - self.one_off_seconds - self.limits.seconds

    def _may_be_one_off(self, request: bytes, seconds: float, pace: Pace) -> bool:
        is_patient = pace is Pace.PATIENT and not self._has_timed_out
        fits = self.one_off_seconds + seconds <= self.limits.one_off_seconds
        return is_patient and fits and request not in self._one_offs

    def _time_out(self, late: Outcome, pace: Pace) -> Outcome:
        """Whatever a call did after its time was up, it timed out; and so it is no one-off."""
        if pace is Pace.PATIENT and not self._has_timed_out:
            self._has_timed_out = True
            self._one_offs.clear()
            self.one_off_seconds = 0.0
        return self._over(Verdict.TLE)._replace(output=late.output, stopped=late.stopped)

    def _within_limits(self, reply: Reply) -> Outcome:
        outcome = reply.outcome
        if reply.processes > MOST_PROCESSES:
            outcome = TOO_MANY_PROCESSES._replace(output=outcome.output, stopped=True)
        elif outcome.verdict is Verdict.MLE or reply.peak > self.limits.memory_mb * MB:
            outcome = self._over(Verdict.MLE, outcome)
        elif reply.printed > self.limits.output_mb * MB:
            outcome = self._over(Verdict.OLE, outcome)
        if reply.leftovers or outcome.stopped or outcome.verdict is Verdict.MLE:
            self.close()
        return outcome

    def _over(self, verdict: Verdict, outcome: Outcome | None = None) -> Outcome:
        message = self.limits.exceeded(verdict)
        return (outcome or Outcome())._replace(board=None, verdict=verdict, message=message)


def read_plain(line: bytes, request: bytes) -> Outcome:
    try:
        return protocol.read_reply([line], request).outcome
    except ProtocolError:
        return GARBLED


def _last_number(lines: Sequence[bytes], word: bytes) -> int | None:
    for line in reversed(lines):
        number = line.removeprefix(word)
        if line.startswith(word) and number.isdigit() and len(number) <= 18:
            return int(number)
    return None
