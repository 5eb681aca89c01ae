"""What a program did: while it loaded, and in each call."""

from enum import StrEnum
from typing import NamedTuple, TypeVar

from minejudge.kata.board import Cell, Grid, describe_difference, paint
from minejudge.kata.mistakes import Mistake
from minejudge.kata.verdict import Verdict


class Fault(StrEnum):
    """The kind of an exception or a crash, whatever its language calls it."""

    INDEX = "index"
    STACK = "stack"
    MEMORY = "memory"
    OTHER = "other"
    KILLED = "killed"  # By SIGKILL: from the system when memory runs out, or from itself.
    LACKING = "lacking"  # This machine lacks something that LeetCode has.


class Clocks(NamedTuple):
    """Several clocks' readings for one piece of work. Times are in seconds."""

    wall: float
    cpu: float  # For all its threads and finished child processes.
    waited: float  # The time that it was ready to run, but had no core.
    blocked: bool  # It slept, or waited for something.
    shared: bool  # Other threads or processes of its own took part.
    paces: tuple[float, ...] = ()  # The calibrations that were taken while it ran.


class MemoryAdded(NamedTuple):
    added: int  # The bytes that one call added to the process's peak memory.


class Usage(NamedTuple):
    """How a call used a board that counts its reads and writes."""

    reads: int
    writes: int
    order: tuple[tuple[int, int, str], ...] = ()


class LineTimes(NamedTuple):
    # By a helper's file name (or "") and a line. In COUNT mode these are runs.
    seconds: dict[tuple[str, int], float]


class ScreenResult(NamedTuple):
    passed: int  # The boards that an edited version solved before its first failure.


# What a worker measures, in each mode of calling.
Measurement = Clocks | MemoryAdded | Usage | LineTimes | ScreenResult
F = TypeVar("F", bound=Measurement)


class Outcome(NamedTuple):
    """What one call did. With no `verdict`, it returned a well-formed `board`, right or wrong."""

    board: Grid | None = None
    verdict: Verdict | None = None
    mistyped: tuple[Cell, ...] = ()  # Cells of `board` that are not strings, such as 1 for "1".
    message: str = ""
    fault: Fault | None = None
    line: int | None = None  # In the solution's file.
    related_lines: tuple[int, ...] = ()  # Other lines that `message` mentions.
    traceback: str = ""
    output: str = ""
    seconds: float = 0.0  # By the wall clock; 0 for a call too short to matter.
    mistake: Mistake | None = None  # A mistake that the exception gives away.
    measurement: Measurement | None = None
    is_beyond_doubt: bool = False  # It timed out through its own work, on a quiet machine.
    is_cut_short: bool = False  # It ran past a shortened time limit only.
    stopped: bool = False  # The worker was killed or died, so the next call gets a new one.

    def measured(self, kind: type[F]) -> F | None:
        """Return this call's measurement, if it is of the given kind."""
        return self.measurement if isinstance(self.measurement, kind) else None

    @property
    def strict_board(self) -> Grid | None:
        """The answer with `?` in each cell of the wrong type, so that it never looks right."""
        return self.board and paint(self.board, dict.fromkeys(self.mistyped, "?"))

    def against(self, expected: Grid) -> Verdict:
        """Give the verdict on this call."""
        if self.verdict:
            return self.verdict
        return Verdict.AC if self.board == expected else Verdict.WA

    def complaint(self, expected: Grid) -> str:
        """Say what is wrong with a call that was not accepted."""
        if self.verdict or self.board is None:
            return self.message
        return describe_difference(expected, self.board)


class Activity(NamedTuple):
    """What a worker was doing when a call reached its time limit."""

    is_computing: bool  # If not, it has mostly been asleep, or waiting for something.
    stacks: str  # A few samples of its call stack, if its runtime can give them.


class Loaded(NamedTuple):
    """What is known about a file that has loaded: how to call it, and what was left out."""

    call: str = ""  # How its language calls the solution, such as `Solution().updateBoard`.
    imports: str = ""  # What the file needs at its top to run outside LeetCode.
    notes: tuple[str, ...] = ()
    needed_skip: tuple[int, str] | None = None  # A line that it needs, and why that was skipped.
    left_out: tuple[str, ...] = ()  # Skipped imports and decorators, which may affect its speed.
    # The error in a dropped line that it may need. It is reported if a case fails.
    refusal: Exception | None = None
    caveat: str = ""  # Set if a later copy of the solution is damaged, and was passed over.
    scratch_lines: tuple[int, ...] = ()  # Top-level code that tries the solution out.


class StoppedError(Exception):
    """A program cannot be built or loaded, or has broken a limit or died."""

    def __init__(self, outcome: Outcome) -> None:
        super().__init__(outcome.message)
        self.outcome = outcome._replace(stopped=True)
        self.verdict = outcome.verdict or Verdict.RE


class LoadInterruptedError(StoppedError):
    """A file's top-level code crashed or broke a limit. `cause` says how, without the place."""

    def __init__(self, outcome: Outcome, cause: str) -> None:
        super().__init__(outcome)
        self.cause = cause


def cannot_load(
    message: str,
    line: int | None = None,
    mistake: Mistake | None = None,
    related_lines: tuple[int, ...] = (),
) -> StoppedError:
    """Make the error for a file that gets the verdict CE."""
    outcome = Outcome(verdict=Verdict.CE, message=message, line=line, related_lines=related_lines)
    return StoppedError(outcome._replace(mistake=mistake))


class CancelledError(BaseException):
    """The run is being abandoned."""
