"""One timed round: calibrate, call on a fresh board, check the answer, calibrate again."""

import hashlib
from typing import NamedTuple

from minejudge.kata.board import Grid, Position, count_opened
from minejudge.kata.families import FAMILIES
from minejudge.kata.rules import reveal
from minejudge.kata.verdict import Verdict
from minejudge.runner.limits import Limits
from minejudge.runner.runner import Mode, Outcome, Runner

MEMORY_MB = 4096


def limits_for(size: int, seconds: float | None, memory_mb: int | None) -> Limits:
    """By default 5 s, and 10 s more for each million cells of the largest board."""
    return Limits(seconds or round(5 + size**2 / 100_000), memory_mb or MEMORY_MB)


class Track(NamedTuple):
    """A board to race on, with its answer."""

    family: str
    size: int
    position: Position
    expected: Grid

    @classmethod
    def make(cls, family: str, size: int) -> "Track":
        position = FAMILIES[family](size)
        return cls(family, size, position, reveal(position))

    @property
    def label(self) -> str:
        return f"{self.family} {self.size}x{self.size}"

    @property
    def revealed(self) -> int:
        return count_opened(self.position.board, self.expected)

    @property
    def hash(self) -> str:
        return hashlib.sha256(repr(tuple(self.position)).encode()).hexdigest()[:16]


class Round(NamedTuple):
    seconds: float
    calibration: tuple[float, float]
    process: int


class RoundError(Exception):
    """A call gave no right answer."""

    def __init__(self, track: Track, outcome: Outcome) -> None:
        self.track, self.outcome = track, outcome
        self.verdict = outcome.against(track.expected)
        self.message = outcome.fault(track.expected)
        super().__init__(f"on the {track.label} board: {self.message}")

    @property
    def ran_out_of(self) -> str | None:
        """The resource that was lacking, or None if the solution is at fault."""
        if self.outcome.kind == "RecursionError" or "Segmentation" in self.message:
            return "stack"
        return {Verdict.TLE: "time", Verdict.MLE: "memory", Verdict.OLE: "output"}.get(self.verdict)


def time_round(runner: Runner, track: Track, process: int) -> Round:
    outcome = _checked_call(runner, track, "time")
    before, after = outcome.calibration
    return Round(max(outcome.seconds, 1e-9), (before, after), process)


def memory_added(runner: Runner, track: Track) -> int:
    return _checked_call(runner, track, "memory").memory


def warm_up(runner: Runner) -> Outcome:
    """Start a worker, and make its first call off the clock: that one pays for lazy imports."""
    outcome = runner.call(Position(("EEEEEE",) * 4 + ("EEEEEM",), (0, 0)))
    runner.freeze(True)
    return outcome


def _checked_call(runner: Runner, track: Track, mode: Mode) -> Outcome:
    """Workers are frozen between their turns, so that what one left running cannot slow another."""
    if not runner.is_running and (outcome := warm_up(runner)).stopped:
        raise RoundError(track, outcome)
    runner.freeze(False)
    outcome = runner.call(track.position, mode)
    runner.freeze(True)
    if outcome.against(track.expected) is not Verdict.AC:
        raise RoundError(track, outcome)
    return outcome
