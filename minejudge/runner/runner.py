"""The one way to call a solution. Grading, timing, tracing and the game all come through here."""

import hashlib
import threading
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from time import monotonic
from typing import Any, Literal, NamedTuple, Self

from minejudge.kata.answer import describe_difference
from minejudge.kata.board import Grid, Position, area
from minejudge.kata.files import InputError, blaming, read_limited
from minejudge.kata.verdict import Verdict
from minejudge.runner.child import Child, StoppedError
from minejudge.runner.discovery import MAX_SOURCE_BYTES, Solution
from minejudge.runner.limits import MB, Limits
from minejudge.runner.system import system

Mode = Literal["solve", "time", "memory", "trace", "shallow"]

BATCH = 500
MOST_FATAL_LINES = 5
LIMIT_VERDICTS = (Verdict.TLE, Verdict.MLE, Verdict.OLE)


class Outcome(NamedTuple):
    """What one call did. With no `verdict`, it returned a well-formed `board`, right or wrong."""

    board: Grid | None = None
    verdict: Verdict | None = None
    message: str = ""
    kind: str = ""  # The name of the exception, if it raised one.
    traceback: str = ""
    output: str = ""
    seconds: float = 0.0
    calibration: Sequence[float] = ()  # Just before and just after a timed call.
    memory: int = 0
    trace: dict[str, Any] | None = None
    stopped: bool = False  # It cost the worker its life.

    def against(self, expected: Grid) -> Verdict:
        return self.verdict or (Verdict.AC if self.board == expected else Verdict.WA)

    def fault(self, expected: Grid) -> str:
        """In words, for a call that is not AC against this board."""
        return self.message or describe_difference(expected, self.board or ())


@dataclass(frozen=True)
class Loaded:
    call: str  # How plain Python calls the solution, such as `Solution().updateBoard`.
    notes: list[str]
    suspect: str
    imports: str


class Runner:
    """Keeps one warm worker, and starts another when needed, always from the same source."""

    def __init__(
        self, solution: Solution, limits: Limits, cancel: threading.Event | None = None
    ) -> None:
        self.solution, self.limits = solution, limits
        self._cancel = cancel or threading.Event()
        self._child: Child | None = None
        self._fatal_lines: dict[int, str] = {}
        self._source, self._unreadable = b"", ""
        try:
            with blaming("cannot read the file"), solution.path.open("rb") as file:
                self._source = read_limited(file, MAX_SOURCE_BYTES)
        except InputError as error:
            self._unreadable = str(error)

    @property
    def identity(self) -> tuple[str, str, str]:
        """The solution's name, its path and the hash of its source."""
        digest = hashlib.sha256(self._source).hexdigest()[:16]
        return self.solution.name, str(self.solution.path), digest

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
            self._child = None

    def load(self) -> Loaded:
        """Start a worker unless one is running. StoppedError says why the file does not load."""
        self._ready()
        return self._loaded

    def _ready(self) -> Child:
        if self._unreadable:
            raise StoppedError(Verdict.CE, self._unreadable)
        while self._child is None:
            self._child = Child(self.limits, self._cancel)
            try:
                self._load_into(self._child)
            except BaseException:
                self.close()
                raise
        return self._child

    def _load_into(self, child: Child) -> None:
        path, source = str(self.solution.path.absolute()), self._source.decode("latin-1")
        pick, fatal = self.solution.pick, list(self._fatal_lines.items())
        child.send({"do": "load", "path": path, "source": source, "pick": pick, "fatal": fatal})
        line, deadline = 0, monotonic() + self.limits.load_seconds
        try:
            child.worker = child.receive(self.limits.load_seconds)["pid"]
            while "line" in (reply := child.receive(deadline - monotonic())):
                line = reply["line"]
        except StoppedError as stop:
            if stop.verdict is Verdict.RE and line and len(fatal) < MOST_FATAL_LINES:
                self._fatal_lines[line] = stop.message  # Scratch code: load again without it.
                return self.close()
            if stop.verdict is Verdict.TLE:
                stop.message = f"did not finish within {self.limits.load_seconds:g} s"
            verdict = stop.verdict if stop.verdict in (Verdict.MLE, Verdict.OLE) else Verdict.CE
            place = f"while loading line {line}" if line else "while loading"
            raise StoppedError(verdict, f"{place}: {stop.message}", stop.output) from None
        if "verdict" in reply:
            refusal = Verdict(reply["verdict"])
            raise StoppedError(refusal, reply.get("message") or self.limits.exceeded(refusal))
        self._loaded = Loaded(reply["call"], reply["notes"], reply["suspect"], reply["imports"])
        return None

    def run(self, positions: Iterable[Position], mode: Mode = "solve") -> Generator[Outcome]:
        """One outcome for each position. Closing the generator early ends the worker."""
        waiting, done = list(positions), 0
        while done < len(waiting):
            try:
                with closing(self._run_in(self._ready(), waiting[done:], mode)) as outcomes:
                    for outcome in outcomes:
                        done += 1
                        yield outcome
            except StoppedError as stop:
                self.close()
                done += 1
                yield Outcome(None, stop.verdict, stop.message, output=stop.output, stopped=True)

    def _run_in(self, child: Child, positions: list[Position], mode: Mode) -> Generator[Outcome]:
        """Ends early if the worker has to be replaced."""
        sent = owed = cells = 0
        try:
            while self._child is child and (owed or sent < len(positions)):
                if owed <= BATCH and sent < len(positions):  # The worker always has work in hand.
                    batch = positions[sent : sent + BATCH]
                    cells = max(cells, *(area(board) for board, _ in batch))
                    child.longest_reply = MB + 16 * cells
                    child.send({"do": mode, "positions": batch})
                    sent, owed = sent + len(batch), owed + len(batch)
                # The worker's own clock decides; this one also allows for moving boards about.
                reply = child.receive(self.limits.seconds + 0.1 + cells * 1e-6)
                owed -= 1
                crowded = reply.pop("crowded", False)
                try:
                    outcome = self._outcome(reply)
                except (TypeError, ValueError, KeyError):
                    raise child.garbled() from None
                if crowded or outcome.verdict is Verdict.MLE:
                    self.close()
                yield outcome
        finally:
            if owed and self._child is child:
                self.close()

    def _outcome(self, reply: dict[str, Any]) -> Outcome:
        if len(reply) == 1 and "board" in reply:
            return Outcome(tuple(reply["board"]))
        if reply.get("seconds", 0) > self.limits.seconds:
            reply.setdefault("verdict", "TLE")
        reply["board"] = tuple(reply.get("board") or ()) or None
        if "verdict" in reply:
            verdict = reply["verdict"] = Verdict(reply["verdict"])
            if verdict in LIMIT_VERDICTS:
                reply.update(message=self.limits.exceeded(verdict), board=None)
        return Outcome(**reply)

    def call(self, position: Position, mode: Mode = "solve") -> Outcome:
        [outcome] = self.run([position], mode)
        return outcome

    def freeze(self, frozen: bool) -> None:
        if self._child and self._child.worker:
            system.freeze(self._child.worker, frozen)
