"""What a program did: while it loaded, and in each call."""

from enum import StrEnum
from typing import NamedTuple, TypeVar

from minejudge.kata.board import Cell, Grid, describe_difference
from minejudge.kata.mistakes import Mistake
from minejudge.kata.verdict import Verdict


class Fault(StrEnum):
    """The kind of an exception or a crash, whatever its language calls it."""

    INDEX = "index"
    STACK = "stack"
    MEMORY = "memory"
    OTHER = "other"
    KILLED = "killed"  # From outside, as a system does when its memory runs out; or by itself.
    LACKING = "lacking"  # This machine lacks something that LeetCode has.


class Clocks(NamedTuple):
    """Several readings of one piece of work. The first three are in seconds."""

    wall: float
    cpu: float  # Of all its threads and finished children.
    waited: float  # Ready to run, but kept off the processor.
    blocked: bool  # It slept, or waited for something.
    shared: bool  # Other threads or processes of its own took part.
    paces: tuple[float, ...] = ()  # The calibrations that were taken while it ran.


class Weight(NamedTuple):
    added: int  # Bytes.


class Usage(NamedTuple):
    """How a call used a board that records it."""

    reads: int
    writes: int
    negative: bool  # Whether any index was below zero.
    order: tuple[tuple[int, int, str], ...] = ()


class LineTimes(NamedTuple):
    seconds: dict[tuple[str, int], float]  # Or runs. By a helper's name or "", and a line.


class Screened(NamedTuple):
    passed: int  # Boards that a version solved, before one that it did not.


Finding = Clocks | Weight | Usage | LineTimes | Screened  # One for each way to call.
F = TypeVar("F", bound=Finding)


class Outcome(NamedTuple):
    """What one call did. With no `verdict`, it returned a well-formed `board`, right or wrong."""

    board: Grid | None = None
    verdict: Verdict | None = None
    mistyped: tuple[Cell, ...] = ()  # Of that board: they may look right, as 1 does for "1".
    message: str = ""
    fault: Fault | None = None
    line: int | None = None  # Of the solution's file.
    related_line: int | None = None  # A second line that `message` mentions.
    traceback: str = ""
    output: str = ""
    seconds: float = 0.0  # By the wall clock; 0 for a call too short to matter.
    mistake: Mistake | None = None  # One that the error gives away.
    finding: Finding | None = None
    is_endless: bool = False  # It timed out in a loop that is known to be stuck.
    stopped: bool = False  # The worker was killed or died, so the next call gets a new one.

    def found(self, kind: type[F]) -> F | None:
        return self.finding if isinstance(self.finding, kind) else None

    def against(self, expected: Grid) -> Verdict:
        if self.verdict:
            return self.verdict
        return Verdict.AC if self.board == expected else Verdict.WA

    def complaint(self, expected: Grid) -> str:
        """In words, for a call that is not AC against this board."""
        if self.verdict or self.board is None:
            return self.message
        return describe_difference(expected, self.board)


class Loaded(NamedTuple):
    """What its reading, its build and its worker say of a file that has loaded."""

    call: str = ""  # How its language calls the solution, such as `Solution().updateBoard`.
    imports: str = ""  # What the file lacks to run by itself.
    notes: tuple[str, ...] = ()
    needed_skip: tuple[int, str] | None = None  # A line that it needs, and why that was skipped.
    left_out: tuple[str, ...] = ()  # Skipped imports and decorators, which may bear on its speed.
    refusal: Exception | None = None  # Stands if it fails: it may need a line that was refused.
    caveat: str = ""  # Set where what is graded is not the file's newest version.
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
    related_line: int | None = None,
) -> StoppedError:
    """Make the error for a file that gets the verdict CE."""
    outcome = Outcome(verdict=Verdict.CE, message=message, line=line, related_line=related_line)
    return StoppedError(outcome._replace(mistake=mistake))


class CancelledError(BaseException):
    """The run is being abandoned."""
