"""A grade: what running a solution has shown. Nothing in it is a guess."""

from dataclasses import dataclass, replace
from typing import Literal, Self

from minejudge.kata.board import Cell, Grid, Position
from minejudge.kata.verdict import Verdict


@dataclass(frozen=True)
class Failure:
    """One call of a solution, with the expected and the actual board."""

    case: str
    board: Grid
    click: Cell
    expected: Grid
    actual: Grid | None
    output: str = ""
    message: str = ""
    traceback: str = ""
    mistyped: tuple[Cell, ...] = ()  # Cells of `actual` that are not strings, such as 1 for "1".

    @property
    def position(self) -> Position:
        return Position(self.board, self.click)


@dataclass(frozen=True)
class Counterexample(Failure):
    """The smallest failing board that was found, with code to reproduce the failure."""

    # Which smaller boards are known to pass: all standard ones, all fresh ones, or those tried.
    smallest: Literal["proven", "proven_fresh", "found"] = "found"
    imports: str = ""  # What the file needs at its top to run outside LeetCode.
    leetcode: str = ""
    reproduction: str = ""  # Code that calls the solution on this board, in its own language.


@dataclass(frozen=True)
class Sweep:
    """How many of the generated boards were run."""

    run: int
    total: int

    @property
    def is_complete(self) -> bool:
        return self.run >= self.total


@dataclass(frozen=True)
class Grade:
    """A solution's verdict, with the counts and the board that bear it out."""

    verdict: Verdict
    message: str = ""
    line: int | None = None  # Where the compiler or an exception put the failure.
    related_lines: tuple[int, ...] = ()  # Other lines that `message` mentions.
    passed: int = 0
    total: int = 0
    not_run: int = 0  # Stored cases that grading never reached. They did not fail.
    sweep: Sweep | None = None
    failure: Failure | None = None
    counterexample: Counterexample | None = None
    rules_met: tuple[str, ...] | None = None  # For a failure, if known: the rules that work.
    notes: tuple[str, ...] = ()
    caveat: str = ""  # Set if a later copy of the solution is damaged, and was passed over.
    left_out: tuple[str, ...] = ()  # Skipped imports and decorators, which affect speed.
    graded: bool = True  # False if it was only run on the boards that it was timed on.
    size: int = 0  # If set, it takes `--size` with this number to see the failure.
    is_found_by_grade: bool = True  # False for a failure that only `fuzz` or timing has met.

    @property
    def is_accepted(self) -> bool:
        return self.verdict is Verdict.AC

    @property
    def shown(self) -> Failure | None:
        """The one failure that `message`, the explanation and every view are about."""
        return self.counterexample or self.failure

    @property
    def full_message(self) -> str:
        return "; ".join(filter(None, [self.caveat, self.message]))

    def noting(self, *notes: str | None) -> Self:
        """Return a copy with these notes added, leaving out None and repeats."""
        return replace(self, notes=tuple(dict.fromkeys(filter(None, [*self.notes, *notes]))))
