"""The judge's side of one worker: having it load the solution, and reading its replies."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from minejudge.kata.errors import NoVerdictError
from minejudge.kata.verdict import Verdict
from minejudge.runner import protocol
from minejudge.runner.child import GARBLED, Child, Extension, over_limit
from minejudge.runner.limits import MB, Limits
from minejudge.runner.outcome import Fault, Loaded, LoadInterruptedError, StoppedError
from minejudge.runner.program import Program
from minejudge.runner.protocol import BOARD, ENDS_A_REPLY, ProtocolError, Reply

MAX_DETAILS = 20_000  # Lines in one reply.
MAX_FATAL_LINES = 5  # Top-level statements that may be skipped for killing a worker.
LONGEST_RUN = 500
_NOT_A_BOARD = re.compile(b"\n(?!%b)" % BOARD)
MANY = 100  # With more replies than this to come, they are read in bulk.


class Replies:
    """Cuts the lines that a worker sends into its replies to a list of requests."""

    def __init__(self, child: Child, requests: Sequence[bytes]) -> None:
        self._child, self._requests = child, requests
        self._lines: list[bytes] = []
        self._at = 0  # The first line that has not been read.
        self.owed = len(requests)
        self.longest_request = max(map(len, requests))
        child.pipes.longest_line = 2**22 + 16 * self.longest_request

    @property
    def due(self) -> bytes:
        """The request that the next reply answers."""
        return self._requests[-self.owed]

    def next(self, deadline: float, extension: Extension | None = None) -> list[bytes] | Reply:
        """Read a run of plain replies, or one reply with details.

        Raises ProtocolError or StoppedError.
        """
        self._child.pipes.is_streaming = self.owed > MANY
        if self._at == len(self._lines):
            self._lines, self._at = self._child.receive(deadline, extension), 0
        reply = self._plain_run() or self._whole_reply(max(deadline, self._child.now() + 1))
        self.owed -= 1 if isinstance(reply, Reply) else len(reply)
        return reply

    def _wait_for_a_line(self, deadline: float) -> None:
        if self._at == len(self._lines):
            self._lines, self._at = self._child.receive(deadline), 0

    def _plain_run(self) -> list[bytes]:
        if not self._lines[self._at].startswith(BOARD):
            return []
        unread = self._lines[self._at : self._at + min(self.owed, LONGEST_RUN)]
        text = b"\n".join(unread)
        other = _NOT_A_BOARD.search(text)
        run = unread[: text.count(b"\n", 0, other.end())] if other else unread
        self._at += len(run)
        return run

    def _whole_reply(self, deadline: float) -> Reply:
        lines: list[bytes] = []
        while len(lines) < MAX_DETAILS:
            self._wait_for_a_line(deadline)
            lines.append(self._lines[self._at])
            self._at += 1
            if lines[-1].startswith(ENDS_A_REPLY):
                return protocol.read_reply(lines, self.due, self._child.limits.kept_bytes)
        raise ProtocolError("a reply without an end")


@dataclass
class Loader:
    """Has each new worker load the solution, without the statements that killed earlier ones."""

    seed: int = 0  # For the solution's random numbers.
    skipped_lines: dict[int, str] = field(default_factory=dict)  # With the reason for each.

    def load(self, child: Child, program: Program, warm_up_calls: Iterable[bytes]) -> Loaded | None:
        """Load the solution into a worker. Return None if a new worker should try again.

        Raises StoppedError if the file does not load, and NoVerdictError if its runtime fails.
        """
        settings = {**program.settings, "seed": str(self.seed)}
        child.pipes.send(
            [
                *(protocol.setting(name, value) for name, value in settings.items()),
                *(protocol.skip(line, reason) for line, reason in self.skipped_lines.items()),
                protocol.LOAD,
            ]
        )
        said: list[bytes] = []
        try:
            _listen_until_loaded(child, said)
        except StoppedError as stop:
            is_before_the_solution = not said and stop.verdict is not Verdict.MLE
            if is_before_the_solution or stop.outcome.fault is Fault.KILLED:
                raise _did_not_start(stop, child.limits) from None
            self._skip_or_raise(stop, _last_number(said, b"loading "), program, child.limits)
            return None
        child.blame_a_full_disk()
        if (_last_number(said, b"peak ") or 0) > child.limits.memory_mb * MB:
            raise child.stop(over_limit(Verdict.MLE, child.limits))
        try:
            loaded = protocol.read_loaded(said, program.described)
            for request in warm_up_calls:
                child.pipes.send([request])
                Replies(child, [request]).next(child.now() + 2 * child.limits.load_seconds)
        except ProtocolError:
            raise child.stop(GARBLED._replace(verdict=Verdict.CE)) from None
        return loaded

    def _skip_or_raise(
        self, stop: StoppedError, line: int | None, program: Program, limits: Limits
    ) -> None:
        """Skip a top-level line that stopped the worker, if it is only scratch code."""
        cause = stop.outcome.message
        if stop.verdict is Verdict.TLE:
            cause = f"did not finish within {limits.load_seconds:g} s"
        may_skip = line not in self.skipped_lines and len(self.skipped_lines) < MAX_FATAL_LINES
        if line and may_skip and (stop.verdict is Verdict.RE or program.is_a_trial(line)):
            self.skipped_lines[line] = cause
            return
        verdict = stop.verdict if stop.verdict in (Verdict.MLE, Verdict.OLE) else Verdict.CE
        place = f"while loading line {line}" if line else "while loading"
        failed = stop.outcome._replace(verdict=verdict, message=f"{place}: {cause}")
        raise LoadInterruptedError(failed._replace(line=line or failed.line), cause) from None


def _listen_until_loaded(child: Child, said: list[bytes]) -> None:
    """Collect a worker's lines in `said`. Its first line starts the solution's time to load."""
    said += child.receive(child.now() + child.limits.start_seconds)
    deadline = child.now() + child.limits.load_seconds
    while not said[-1].startswith(protocol.ENDS_LOADING):
        said += child.receive(deadline)
        if child.now() > deadline + 1:  # It keeps sending lines, so `receive` never times out.
            raise child.stop(GARBLED)


def _did_not_start(stop: StoppedError, limits: Limits) -> NoVerdictError:
    if stop.verdict is Verdict.TLE:
        return NoVerdictError(f"its runtime did not start within {limits.start_seconds:g} s")
    last_words = stop.outcome.output.strip().rpartition("\n")[2][:200]
    return NoVerdictError(f"its runtime did not start: it {stop}. {last_words}".strip(". "))


def _last_number(lines: Sequence[bytes], word: bytes) -> int | None:
    for line in reversed(lines):
        number = line.removeprefix(word)
        if line.startswith(word) and number.isdigit() and len(number) <= 18:
            return int(number)
    return None
